"""Reads and formats the files under `content/`. Needs no database."""

import io
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from pathlib import Path

from cardforge.model.change import StoredFile
from cardforge.model.deck import new_id
from cardforge.model.errors import CardforgeError, counted, did_you_mean, quoted
from cardforge.model.fields import BadValue, Field, Row, Value
from cardforge.model.files import decode_toml, read_bytes
from cardforge.model.game import NOTE, TAGS, DeckSpec, Game
from cardforge.model.game_file import GAME_FILE, game_of, is_game_file, parse_game
from cardforge.model.limits import MAX_ROWS, MAX_TERM_LENGTH
from cardforge.model.terms import BAR
from cardforge.store.content import old_formats, sections
from cardforge.store.content.journal import Journal
from cardforge.tables.encoding import decode
from cardforge.tables.formats.delimited import read_delimited, write_delimited
from cardforge.tables.formats.size_guard import refuse_oversized_text
from cardforge.tables.formula_escaping import failed_formula, guarded_rows, is_error_word, unguarded
from cardforge.tables.grid import Grid, GridRow, too_many_rows

_GARBLED_MARK = BOM_UTF8.decode("cp1252")
_LINES_AT_ONCE = 100  # read by column, and few enough to stay in the processor's cache


class ColumnReader:
    """Parses no cell twice, and free text only where it may not be tidy."""

    def __init__(self, field: Field, format: int) -> None:
        self.refused: dict[str, str] = {}
        """The cause, for each cell so far that has no value."""
        self._field = field
        self._format = format
        self._is_free_text = field.type in ("text", "term", "split") and not field.choices
        self._parsed: dict[str, Value] = {}

    def values(self, cells: Sequence[str]) -> Iterator[Value]:
        """Parses the cells. A refused one stands for itself."""
        new = set(cells).difference(self._parsed, self.refused)
        if self._is_free_text and _are_tidy(new - {""}):
            new &= {""}
        for cell in new:
            try:
                self._parsed[cell] = self._value(cell)
            except BadValue as cause:
                self.refused[cell] = str(cause)
        return map(self._parsed.get, cells, cells)

    def _value(self, cell: str) -> Value:
        if self._format == 1:
            return self._field.parse(cell)
        if is_error_word(cell := cell.strip()):
            cause = failed_formula(self._field.name, cell)
            raise BadValue(f"{cause}; type it with a ' in front if it is text")
        return self._field.parse(unguarded(cell, by_shape=self._format > 2))


def _are_tidy(cells: set[str]) -> bool:
    """Tells whether no cell can be escaped or need tidying."""
    text = f" {' '.join(cells)} "
    is_clean = text.isprintable() and unicodedata.is_normalized("NFC", text)
    is_plain = not any(map(text.__contains__, ("  ", " '", "#", ":")))
    return is_clean and is_plain and max(map(len, cells), default=0) <= MAX_TERM_LENGTH


class CutFile(CardforgeError):
    """A file that lacks its start or its end. `rest` is what can be saved of it."""

    def __init__(self, place: str, cause: str, rest: str) -> None:
        super().__init__(
            f"{place}: {cause}; mend it, bring it back with `cardforge sync --prefer database`, "
            "or accept what is left with `--prefer files`"
        )
        self.rest = rest.encode()


class ContentFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.path = root / "content"
        self.journal = Journal(root)

    def read(self, path: str) -> bytes | None:
        file = self.path / path
        if file.is_symlink() and not file.exists():
            raise CardforgeError(f"content/{path}: is a link to {file.readlink()}, which is gone")
        return read_bytes(file, f"content/{path}") if file.exists() else None

    def lines(self, spec: DeckSpec) -> dict[str, int]:
        """Finds the line on which each row stands, by id."""
        data = self.read(spec.path)
        rows = [] if data is None else parse_file(spec, data)[1]
        return {str(row[spec.kind.key]): number for number, row in rows}


def parse_game_file(path: str, data: bytes) -> Game:
    return parse_game(game_of(path), decode_toml(data, f"content/{path}"))


def format_file(path: str, content: StoredFile) -> bytes:
    """Gives the bytes of a deck's file or a `game.toml`, in the current format."""
    if is_game_file(path):
        return sections.to_text(old_formats.with_current_format(path, content)).encode()
    rows = [[*map(row.get, content.columns)] for row in content.rows.values()]
    return write_delimited([content.columns, *guarded_rows(rows)]).encode("utf-8-sig")


def with_ids(spec: DeckSpec, rows: Sequence[tuple[int, Row]]) -> StoredFile:
    """Keys the rows by their ids, and makes those that are missing."""
    key = spec.kind.key
    keyed = ({**row, key: new_id()} if row[key] is None else row for _, row in rows)
    return StoredFile(spec.kind.columns, {str(row[key]): row for row in keyed})


def decode_deck(spec: DeckSpec, data: bytes) -> str:
    """Decodes a deck's file: as the UTF-8 that its format asks for, else as its editor saved it."""
    is_plain = b"\0" not in data and data.decode(errors="ignore").encode() == data
    encoding = "utf-8" if data.startswith(BOM_UTF8) or is_plain else None
    return decode(data, spec.source, spec.language, encoding)[0]


def parse_file(spec: DeckSpec, data: bytes) -> tuple[list[str], list[tuple[int, Row]]]:
    """Reads the header, and each row with its line, in any dialect that a spreadsheet saves."""
    refuse_oversized_text(data, spec.source)
    key, term = spec.kind.key, spec.kind.role("term")
    by_header = {name.lower(): field for name, field in spec.kind.fields.items()}
    text = decode_deck(spec, data)

    def known_headers(cells: Sequence[str]) -> int:
        return sum(_heading(cell) in by_header for cell in cells)

    grid = read_delimited(text, spec.source, known_headers)
    if not (grid.lines and known_headers(grid.lines[0].cells)):
        cause = (
            "has no header in its first line" if grid.lines else "is empty, without even a header"
        )
        raise CutFile(spec.source, cause, write_delimited([spec.kind.columns]) + text)
    if len(grid.lines) > MAX_ROWS + 1:
        raise too_many_rows(spec.source)
    columns = _columns(grid, by_header)
    expected = _expected_columns(spec, columns)
    if not text.endswith(("\n", "\r")) and _is_short(grid.lines[-1], expected, 0):
        raise cut_at(spec, text, grid.lines[-1].number)
    lines = grid.lines[1:]
    faults = dict(_misshapen(lines, expected, len(columns)))
    rows = _parsed_lines(spec, lines, columns, faults)
    first_lines: dict[Value, int] = {}
    for number, row in rows:
        if number in faults:
            continue
        try:
            if term and BAR in str(row[term]):
                row |= spec.kind.with_term_and_split(row)
            first = first_lines.setdefault(row[key], number)
            if first != number and row[key] is not None:
                raise BadValue(f"line {first} has the {key} {quoted(row[key])} too; clear one")
        except BadValue as cause:
            faults[number] = str(cause)
    if faults:
        raise CardforgeError(*(f"{grid.place(each)}: {faults[each]}" for each in sorted(faults)))
    return columns, [*rows]


def editorial_columns(spec: DeckSpec) -> list[str]:
    """Lists those of `status`, `tags` and `note` that a deck's file may leave out."""
    kind = spec.kind
    names = (kind.role("status"), TAGS, NOTE) if kind.role("term") else ()
    return [name for name in kind.fields if name in names and name not in kind.printed]


def cut_at(spec: DeckSpec, text: str, line: int) -> CutFile:
    whole = "".join(list(io.StringIO(text, ""))[: line - 1])
    return CutFile(f"{spec.source}:{line}", "the file ends inside this row", whole)


def _heading(cell: str) -> str:
    """Folds a header's cell, also of a byte-order mark that a script has written back into it."""
    return cell.replace("\ufeff", "").strip().lower()


def _expected_columns(spec: DeckSpec, columns: Sequence[str]) -> Sequence[str]:
    """Lists the columns that a whole row has at least."""
    expected, optional = list(columns), editorial_columns(spec)
    while len(expected) > 1 and expected[-1] in optional:
        expected.pop()
    return expected


def _is_short(line: GridRow, columns: Sequence[str], leeway: int) -> bool:
    """Tells whether a line lacks cells. A row typed by hand has no id, and may stop anywhere."""
    is_new = columns[0] == "id" and not line.cells[0].strip()
    return len(columns) - len(line.cells) > leeway and not is_new


def _columns(grid: Grid, by_header: Mapping[str, Field]) -> list[str]:
    number, cells = grid.lines[0]
    names = list(map(_heading, cells))
    while not names[-1]:
        names.pop()
    if names[0].startswith(_GARBLED_MARK):
        raise CardforgeError(
            f"{grid.place(number)}: a spreadsheet has opened it in a Windows code page, and "
            "garbled it; `cardforge sync --prefer database` brings it back; open it as UTF-8"
        )
    for name in names:
        if name not in by_header:
            raise CardforgeError(
                f"{grid.place(number)}: {GAME_FILE} declares no field {quoted(name)}; "
                + did_you_mean(name, by_header)
            )
        if names.count(name) > 1:
            raise CardforgeError(f"{grid.place(number)}: the column '{name}' stands twice")
    for name, field in by_header.items():
        if field.required and field.default is None and name not in names:
            raise CardforgeError(f"{grid.place(number)}: the column '{name}' is missing")
    return [by_header[name].name for name in names]


def _misshapen(
    lines: Iterable[GridRow], expected: Sequence[str], width: int
) -> Iterator[tuple[int, str]]:
    """Yields the lines with too many cells or too few, each with the cause."""
    # Editors leave out the last empty cells, but a stored row cut much shorter is damaged.
    leeway = max(1, len(expected) // 3)
    for line in (line for line in lines if len(line.cells) != width):
        if _is_short(line, expected, leeway) or "".join(line.cells[width:]).strip():
            yield line.number, f"{counted(len(line.cells), 'cell')} under {width} columns"


def _parsed_lines(
    spec: DeckSpec, lines: Sequence[GridRow], columns: Sequence[str], faults: dict[int, str]
) -> list[tuple[int, dict[str, Value]]]:
    """Parses each line into its number and row, and adds its first bad cell to `faults`."""
    fields = spec.kind.fields
    defaults = {name: field.default for name, field in fields.items()}
    readers = {name: ColumnReader(fields[name], spec.format) for name in columns}
    rows: list[tuple[int, dict[str, Value]]] = []
    for start in range(0, len(lines), _LINES_AT_ONCE):
        some = lines[start : start + _LINES_AT_ONCE]
        new_rows = [defaults.copy() for _ in some]
        by_column = zip_longest(columns, *[line.cells for line in some], fillvalue="")
        for name, *cells in islice(by_column, len(columns)):
            for row, value in zip(new_rows, readers[name].values(cells), strict=True):
                row[name] = value
            if refused := readers[name].refused:
                for line, cell in zip(some, cells, strict=True):
                    if cell in refused:
                        faults.setdefault(line.number, refused[cell])
        rows += zip((line.number for line in some), new_rows, strict=True)
    return rows
