"""Reads a changed file beside what the database holds, which shows damage that it alone cannot."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardforge.model.change import NO_ROWS, StoredFile
from cardforge.model.fields import Row, Value
from cardforge.model.files import decode_toml
from cardforge.model.game import FORMAT, DeckSpec
from cardforge.store.content import old_formats, sections
from cardforge.store.content.folder import (
    CutFile,
    cut_at,
    editorial_columns,
    format_file,
    parse_file,
    with_ids,
)
from cardforge.tables.formula_escaping import retyped


class ChangedFile(NamedTuple):
    content: StoredFile | None
    lines: Mapping[str, int] = {}
    """By id."""
    needs_writing: bool = False
    """It has rows that have only now got their ids."""
    left_out: Sequence[str] = ()
    """The columns that its header lacks."""
    is_generated: bool = False
    """No row has an id, so it is a script's work and no copy of what cardforge wrote."""


def read_changed(
    path: str,
    spec: DeckSpec | None,
    data: bytes | None,
    stored: StoredFile | None,
    is_accepted: bool = False,
) -> ChangedFile:
    """Reads a deck's file or a `game.toml`. One that `is_accepted` may look damaged."""
    if data is None:
        return ChangedFile(None)
    if spec is None:
        return _read_game_file(path, data, None if is_accepted else stored)
    if stored and not is_accepted:
        _refuse_cut(spec, data, stored)
    header, rows = parse_file(spec, data)
    if stored and spec.format == 1 and not is_accepted:
        old_formats.refuse_failed_formulas(spec, rows, stored)
    lacks_ids = sum(row[spec.kind.key] is None for _, row in rows)
    content = with_ids(spec, _with_former_ids(spec, rows, stored) if lacks_ids and stored else rows)
    lines = dict(zip(content.rows, (line for line, _ in rows), strict=True))
    left_out = [name for name in spec.kind.columns if name not in header]
    return ChangedFile(content, lines, lacks_ids > 0, left_out, lacks_ids == len(rows))


def as_meant(file: ChangedFile, spec: DeckSpec | None, base: StoredFile | None) -> ChangedFile:
    """Fills in `status`, `tags` and `note` if a file leaves them out, and drops stray guards."""
    if not (file.content and spec and base):
        return file
    kept = [name for name in editorial_columns(spec) if name in file.left_out]
    rows = dict(file.content.rows)
    for id, row in file.content.rows.items():
        if (old := base.rows.get(id, row)) != row:
            rows[id] = {name: retyped(old.get(name), value) for name, value in row.items()} | {
                name: old[name] for name in kept if old.get(name) is not None
            }
    if rows == file.content.rows:
        return file
    return file._replace(content=StoredFile(file.content.columns, rows), needs_writing=True)


def _with_former_ids(
    spec: DeckSpec, rows: Sequence[tuple[int, Row]], stored: StoredFile
) -> list[tuple[int, Row]]:
    """Knows typed rows again, since an editor that stays open never sees the ids that they got."""
    key, label = spec.kind.key, spec.kind.label
    present = {row[key] for _, row in rows}
    missing: defaultdict[Value, list[str]] = defaultdict(list)
    for id, row in stored.rows.items():
        if id not in present:
            missing[row.get(label)].append(id)
    return [
        (line, {**row, key: ids.pop(0)} if not row[key] and (ids := missing[row[label]]) else row)
        for line, row in rows
    ]


def _read_game_file(path: str, data: bytes, stored: StoredFile | None) -> ChangedFile:
    text, old = decode_toml(data, f"content/{path}"), sections.to_text(stored or NO_ROWS)
    if old.strip() and not text.strip():
        raise CutFile(f"content/{path}", "is empty", "")
    if "\r" not in old:  # Notepad, and git on Windows, end every line another way.
        text = text.replace("\r\n", "\n")
    content = sections.from_text(text)
    sections.to_game(path, content)  # Refuses what is not valid.
    lines = sections.lines_of(content)
    return ChangedFile(
        old_formats.with_stored_format(path, content, stored) if stored else content, lines
    )


def _refuse_cut(spec: DeckSpec, data: bytes, stored: StoredFile) -> None:
    """Refuses a file whose last line is only the beginning of a stored row."""
    start, newline, last = data.rpartition(b"\n")
    if not last:
        return
    header = data.partition(b"\n")[0].decode("utf-8-sig", "replace").strip().split(",")
    columns = tuple(header) if set(header) <= set(stored.columns) else stored.columns
    whole = format_file(spec.path, StoredFile(columns, stored.rows))
    if spec.format < FORMAT:  # The apostrophes of escaped cells would hide the row.
        whole, last = whole.replace(b"'", b""), last.replace(b"'", b"")
    if newline and newline + last in whole and newline + last + newline not in whole:
        text = (start + newline).decode(errors="replace")
        raise cut_at(spec, text, data.count(b"\n") + 1)
