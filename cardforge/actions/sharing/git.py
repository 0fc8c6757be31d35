"""Lets git merge the files under `content/` as the store does."""

import re
import shlex
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from cardforge.model.change import StoredFile
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Value
from cardforge.model.files import decode_toml, read_bytes, read_toml_text, write_bytes
from cardforge.model.game import DeckSpec, Kind
from cardforge.model.game_file import GAME_FILE, parse_game
from cardforge.store.content import sections
from cardforge.store.content.folder import decode_deck
from cardforge.store.content.repository import DRIVER, OR_BY_LINES, Repository, git
from cardforge.store.merge import merge, with_theirs
from cardforge.tables.formats.delimited import read_delimited, write_delimited
from cardforge.tables.formula_escaping import unguarded

_ATTRIBUTES = ("content/*/*.csv merge=cardforge", f"content/*/{GAME_FILE} merge=cardforge")


def set_up(root: Path, notify: Callable[[str], None]) -> Path:
    """Names the driver in this clone's settings, and returns the file that says where it holds."""
    if git(root, "rev-parse", "--show-toplevel").returncode:
        raise CardforgeError(f"{root}: is not in a git repository; run `git init` there first")
    # By its whole path, since an editor's git may not have cardforge on its own.
    python = shlex.quote(Path(sys.executable).as_posix())
    settings = {
        "merge.cardforge.name": "cardforge: by row, field and section",
        DRIVER: f"{python} -P -m cardforge git-setup --merge %O %A %B %P{OR_BY_LINES}",
    }
    for key, value in settings.items():
        if (done := git(root, "config", "--local", key, value)).returncode:
            cause = done.stderr.decode(errors="replace").strip()
            raise CardforgeError(f"git config failed: {cause}")
    for notice in Repository(root).mend_settings():
        notify(notice)
    file = root / ".gitattributes"
    lines = read_bytes(file).splitlines() if file.exists() else []
    if lacking := [line for line in map(str.encode, _ATTRIBUTES) if line not in lines]:
        write_bytes(file, b"\n".join([*lines, *lacking, b""]))
    return file


def merge_file(base: Path, current: Path, incoming: Path, path: Path) -> tuple[bool, list[str]]:
    """Merges into `current`. Returns whether that went without a conflict, and what to tell."""
    sides = [read_bytes(file) for file in (base, incoming, current)]
    try:
        data, is_clean, notes = _merged(path, sides)
    except CardforgeError as error:
        labels = ("-L", "ours", "-L", "base", "-L", "theirs")
        done = git(Path(), "merge-file", *labels, str(current), str(base), str(incoming))
        return done.returncode == 0, [f"{error.lines[0]}; merged line by line instead"]
    current.write_bytes(data)
    return is_clean, notes


def _merged(path: Path, sides: list[bytes]) -> tuple[bytes, bool, list[str]]:
    """Merges three versions. Incoming rows come last, and incoming cards give up their numbers."""
    source, game = path.as_posix(), path.parent.name
    spec = None if path.name == GAME_FILE else _spec_of(path)
    kind = spec.kind if spec else None
    base, incoming, current = (_content(data, source, spec) for data in sides)
    if base and incoming and current and kind:
        base, incoming = _escaped_like(current, base), _escaped_like(current, incoming)
        base, current = _escaped_like(incoming, base), _escaped_like(incoming, current)
    content, clashes, renamed = merge(base, incoming, current, kind)
    ours, theirs = _text(with_theirs(content, current, clashes), kind), _text(content, kind)
    if kind is None:
        if clashes:  # Merged the other way round, only the keys that clash differ.
            rows = merge(base, current, incoming, None).content.rows
            in_order = {id: rows[id] for id in (*content.rows, *rows) if id in rows}
            ours = _text(StoredFile(content.columns, in_order), None)
        else:
            parse_game(game, theirs)
    had_mark, *marks = (data.startswith(BOM_UTF8) for data in sides)
    mark = BOM_UTF8 if kind and (all(marks) if had_mark else any(marks)) else b""
    text = "".join(_with_markers(ours, theirs)) if clashes else theirs
    notes = [f"{source}: their new {each}" for each in renamed]
    return mark + text.encode(), not clashes, notes


def _spec_of(path: Path) -> DeckSpec:
    game_file = path.with_name(GAME_FILE)
    game = parse_game(path.parent.name, read_toml_text(game_file, game_file.as_posix()))
    for spec in game.specs.values():
        if spec.file == path.name:
            return spec
    raise CardforgeError(f"{path.as_posix()}: is not a deck of {game.name}")


def _content(data: bytes, source: str, spec: DeckSpec | None) -> StoredFile | None:
    if not data:
        return None
    return _cells(data, source, spec) if spec else sections.from_text(decode_toml(data, source))


def _cells(data: bytes, source: str, spec: DeckSpec) -> StoredFile:
    """Reads rows as they are spelled, since another branch may declare other columns."""
    kind = spec.kind

    def known_headers(cells: Sequence[str]) -> int:
        return sum(cell.strip().lower() == kind.key.lower() for cell in cells)

    lines = read_delimited(decode_deck(spec, data), source, known_headers).lines
    names = {name.lower(): name for name in kind.fields}
    header = lines[0].cells if lines else ()
    columns = tuple(names.get(cell.strip().lower(), cell) for cell in header)
    card, rows = kind.role("card") or "", {}
    for number, cells in lines[1:]:
        row: dict[str, Value] = dict(zip(columns, (cell or None for cell in cells), strict=False))
        if str(row.get(card)).isdecimal():
            row[card] = int(str(row[card]))
        # A row that was typed by hand, and has no id yet, is known by its text.
        id = unguarded(str(row.get(kind.key) or [*cells]))
        if id in rows or kind.key not in columns or any(cells[len(columns) :]):
            raise CardforgeError(f"{source}:{number}: is not a row with an id of its own")
        rows[id] = dict.fromkeys(columns) | row
    return StoredFile(columns, rows)


def _escaped_like(newer: StoredFile, file: StoredFile) -> StoredFile:
    """Escapes the cells that a branch in a newer format has only escaped, as that is no edit."""
    texts = {str(cell) for row in newer.rows.values() for cell in row.values()}
    escaped: dict[Value, Value] = {unguarded(t): t for t in texts if re.match("'[^']", t)}
    rows = {id: {n: escaped.get(v, v) for n, v in row.items()} for id, row in file.rows.items()}
    return file._replace(rows=rows)


def _text(content: StoredFile, kind: Kind | None) -> str:
    if kind is None:
        return sections.to_text(content)
    rows: list[list[Value]] = [[*map(row.get, content.columns)] for row in content.rows.values()]
    return write_delimited([content.columns, *rows])


def _with_markers(ours: str, theirs: str) -> Iterator[str]:
    our_lines, their_lines = (
        [f"{line}\n" for line in t.rstrip("\n").split("\n")] for t in (ours, theirs)
    )
    for tag, start, end, their_start, their_end in SequenceMatcher(
        None, our_lines, their_lines, autojunk=False
    ).get_opcodes():
        if tag == "equal":
            yield from our_lines[start:end]
        else:
            yield from ("<<<<<<< ours\n", *our_lines[start:end], "=======\n")
            yield from (*their_lines[their_start:their_end], ">>>>>>> theirs\n")
