"""Reads a changed file beside what the database holds, which shows damage that it alone cannot."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardforge.model.change import NO_ROWS, StoredFile
from cardforge.model.files import decode_toml
from cardforge.model.game import DeckSpec
from cardforge.store.content import format_1, sections
from cardforge.store.content.folder import (
    CutFile,
    cut_at,
    editorial_columns,
    format_file,
    parse_file,
    with_ids,
)


class SheetFile(NamedTuple):
    sheet: StoredFile | None
    lines: Mapping[str, int] = {}
    """By id."""
    needs_writing: bool = False
    """It has rows that have only now got their ids."""
    left_out: Sequence[str] = ()
    """The editors' own columns that its header lacks."""


def read_sheet(
    path: str, spec: DeckSpec | None, data: bytes | None, stored: StoredFile | None
) -> SheetFile:
    if data is None:
        return SheetFile(None)
    if spec is None:
        return _read_game_file(path, data, stored)
    if stored:
        _refuse_cut(spec, data, stored)
    header, rows = parse_file(spec, data)
    if stored and not spec.is_escaped:
        format_1.refuse_failed_formulas(spec, rows, stored)
    sheet = with_ids(spec, rows)
    lines = dict(zip(sheet.rows, (line for line, _ in rows), strict=True))
    lacks_ids = any(row[spec.kind.key] is None for _, row in rows)
    left_out = [name for name in editorial_columns(spec) if name not in header]
    return SheetFile(sheet, lines, lacks_ids, left_out)


def with_kept_columns(file: SheetFile, base: StoredFile) -> SheetFile:
    """A script from before `status`, `tags` and `note` does not mean to empty them."""
    kept = {
        id: values
        for id, row in (base.rows.items() if file.left_out else ())
        if (values := {name: row[name] for name in file.left_out if row.get(name) is not None})
    }
    if not (file.sheet and kept):
        return file
    rows = {id: {**row, **kept.get(id, {})} for id, row in file.sheet.rows.items()}
    return file._replace(sheet=StoredFile(file.sheet.columns, rows), needs_writing=True)


def _read_game_file(path: str, data: bytes, stored: StoredFile | None) -> SheetFile:
    text, old = decode_toml(data, f"content/{path}"), sections.to_text(stored or NO_ROWS)
    if old.strip() and not text.strip():
        raise CutFile(f"content/{path}", "is empty", "")
    if "\r" not in old:  # Notepad, and git on Windows, end every line another way.
        text = text.replace("\r\n", "\n")
    sheet = sections.to_sheet(text)
    sections.to_game(path, sheet)  # Refuses what is not valid.
    lines = sections.lines_of(sheet)
    return SheetFile(format_1.with_stored_format(path, sheet, stored) if stored else sheet, lines)


def _refuse_cut(spec: DeckSpec, data: bytes, stored: StoredFile) -> None:
    """A cut in the last cell, in quotes or in the middle of a letter leaves a row's beginning."""
    start, newline, last = data.rpartition(b"\n")
    if not last:
        return
    header = data.partition(b"\n")[0].decode("utf-8-sig", "replace").strip().split(",")
    columns = tuple(header) if set(header) <= set(stored.columns) else stored.columns
    whole = format_file(spec.path, StoredFile(columns, stored.rows))
    if not spec.is_escaped:  # The apostrophes of escaped cells would hide the row.
        whole, last = whole.replace(b"'", b""), last.replace(b"'", b"")
    if newline and newline + last in whole and newline + last + newline not in whole:
        text = (start + newline).decode(errors="replace")
        raise cut_at(spec, text, data.count(b"\n") + 1)
