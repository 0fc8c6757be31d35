"""Cells as a file holds them, before anything is known about their meaning."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cardforge.model.errors import CardforgeError, listed, quoted
from cardforge.model.fields import JOINER
from cardforge.model.limits import MAX_CELL_LENGTH, MAX_COLUMNS, MAX_ROWS

HEADER_SEARCH_DEPTH = 20
LONG_CELL = f"a cell is past the limit of {MAX_CELL_LENGTH:,} characters"
MANY_COLUMNS = f"past the limit of {MAX_COLUMNS:,} columns"


class UnusableCell(str):
    """A cell that is fine in an unused column, but that no field can take."""

    fault = ""


class DateCell(UnusableCell):
    fault = "which the spreadsheet holds as a date or time; format the cell as text and retype it"


class FormulaCell(UnusableCell):
    fault = "which is a formula without a result; mend it, or format the cell as text and retype it"


class NestedCell(UnusableCell):
    fault = "which is not a single value"


class JoinerCell(UnusableCell):
    fault = f"but {JOINER} only joins the entries of a list; spell it out"


class NumberCell(str):
    """A number as its sheet shows it, such as `007`."""

    bare = ""
    """The number alone, for a field that holds numbers."""


class GridRow(NamedTuple):
    number: int
    cells: Sequence[str]

    @property
    def filled(self) -> dict[int, str]:
        """The cells that hold something, by their place."""
        return {place: cell for place, cell in enumerate(self.cells) if cell.strip()}

    def at(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


class Worksheet(NamedTuple):
    name: str
    lines: list[GridRow]
    merged: list[tuple[int, int, int]]
    """The first row, last row and place of each merged cell."""
    comments: list[tuple[int, str]]
    """Each with its row."""


class ReadOptions(NamedTuple):
    language: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    mappings: Sequence[str] = ()
    """Each `COLUMN=FIELD`."""
    shape: str | None = None
    header: bool | None = None


@dataclass
class Reading:
    """How a file was read. Each step adds what it assumed."""

    sheet: str | None = None
    shape: str = "table"
    header_line: int | None = None
    has_keys: bool = False
    """Whether the keys of objects were the header."""
    may_lack_header: bool = False
    """Whether a list's first line was taken for a term only for want of a sign."""
    columns: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Each with its place."""
    advice: list[str] = field(default_factory=list)
    """What may be the real cause, if the file is refused."""

    def skipped(self, lines: Sequence[str], where: str = "") -> None:
        if lines:
            some = listed([quoted(line) for line in lines], most=1)
            self.notes.append(f"skipped {some} {where}".rstrip())

    def found_header(self, lines: Sequence[GridRow], index: int) -> None:
        self.header_line = lines[index].number or None
        self.skipped([" ".join(line.filled.values()) for line in lines[:index]], "above the header")


@dataclass(frozen=True)
class Grid:
    source: str
    lines: Sequence[GridRow]
    """Without the blank ones. A header made of keys, or by a shape, has the number 0."""
    place_format: str = "{source}:{number}"
    has_header: bool | None = None
    """None where neither the format nor the user says."""
    keys: Mapping[int, str] = field(default_factory=dict)
    """The key under which each entry of a JSON or YAML file stands."""
    reading: Reading = field(default_factory=Reading)

    def place(self, number: int) -> str:
        """0 stands for the file as a whole."""
        if not number:
            return self.source
        place = self.place_format.format(source=self.source, number=number)
        return f"{place} (at {self.keys[number][:60]!r})" if number in self.keys else place


def filled_lines(lines: Iterable[GridRow], source: str) -> list[GridRow]:
    """The lines that hold something, refusing as soon as one is past a limit."""
    filled: list[GridRow] = []
    for line in lines:
        text = "".join(line.cells)
        if len(text) > MAX_CELL_LENGTH and max(map(len, line.cells)) > MAX_CELL_LENGTH:
            raise CardforgeError(f"{source}:{line.number}: {LONG_CELL}")
        if len(line.cells) > MAX_COLUMNS:
            if "".join(line.cells[MAX_COLUMNS:]).strip():
                raise CardforgeError(f"{source}:{line.number}: {MANY_COLUMNS}")
            line = GridRow(line.number, line.cells[:MAX_COLUMNS])
        if text.strip():
            filled.append(line)
        if len(filled) > MAX_ROWS + 1:
            raise too_many_rows(source)
    return filled


def too_many_rows(source: str) -> CardforgeError:
    return CardforgeError(f"{source}: past the limit of {MAX_ROWS:,} rows; split it")


def columns_of(lines: Sequence[GridRow]) -> dict[int, list[str]]:
    """The cells of each column that holds something, by its place."""
    places = sorted({place for line in lines for place in line.filled})
    return {place: [line.at(place) for line in lines] for place in places}


def first_wide_line(grid: Grid) -> int:
    """The index of the first line that is no title, which would stand alone."""
    return next((index for index, line in enumerate(grid.lines[:6]) if len(line.filled) > 1), 0)


def some_cells(cells: Iterable[str]) -> str:
    return ", ".join(map(quoted, [cell for cell in cells if cell.strip()][:8]))


def joined(entries: Iterable[str]) -> str:
    """Several cells as the value of one list field."""
    filled = [entry for entry in entries if entry.strip()]
    for entry in filled:
        if isinstance(entry, UnusableCell):
            return entry
        if not all(map(str.strip, entry.split(JOINER))):
            return JoinerCell(entry)
    return JOINER.join(filled)
