"""Cells as a file holds them, before anything is known about their meaning."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cardforge.model.errors import CardforgeError, listed, quoted
from cardforge.model.fields import JOINER
from cardforge.model.limits import MAX_CELL_LENGTH, MAX_COLUMNS, MAX_ROWS
from cardforge.model.questions import Answer

Headings = Mapping[int, str]
"""By their depth, the outermost first."""

HEADER_SEARCH_DEPTH, TRIAL_ROWS = 20, 200
LONG_CELL = f"a cell is past the limit of {MAX_CELL_LENGTH:,} characters"
MANY_COLUMNS = f"past the limit of {MAX_COLUMNS:,} columns"
_AROUND_A_TITLE = re.compile(r"^[*_]+|^\d{1,2}[.)] +|( \(\d+ (words|terms|Wörter)\))?[*_:]*$")
_NAMES = {"--lang": "language"} | {
    f"--{name}": name for name in ("sheet", "key", "separator", "shape", "header")
}


class UnusableCell(str):
    """A cell that is fine in an unused column, but that no field can take."""

    fault = ""


class DateCell(UnusableCell):
    fault = "which the spreadsheet holds as a date or time; format the cell as text and retype it"
    shown = ""
    """As its sheet shows it, where that differs: `2-4` may have been meant as no date."""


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


class SpannedCell(str):
    """An empty cell that is merged with the one to its left."""


class GridRow(NamedTuple):
    number: int
    cells: Sequence[str]

    @property
    def filled(self) -> dict[int, str]:
        """The cells that hold something, by their place."""
        return {place: cell for place, cell in enumerate(self.cells) if cell.strip()}

    @property
    def text(self) -> str:
        return " ".join(filter(None, map(str.strip, self.cells)))

    def at(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


class Worksheet(NamedTuple):
    name: str
    lines: list[GridRow]
    merged: list[tuple[int, int, int, int]]
    """The first row, last row, place and width of each merged cell."""
    comments: list[tuple[int, str]]
    """Each with its row."""


class ReadOptions(NamedTuple):
    """What the user says of a file. All that is left open is decided by trying."""

    language: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    mappings: Sequence[str] = ()
    """Each `COLUMN=FIELD`."""
    shape: str | None = None
    header: bool | None = None
    separator: str | None = None
    key: str | None = None

    def with_answer(self, answer: Answer) -> "ReadOptions":
        """Adds options as they are typed, where these say nothing else."""
        pairs = list(zip(answer[::2], answer[1::2], strict=False))
        added: dict[str, Any] = {_NAMES[flag]: value for flag, value in pairs if flag in _NAMES}
        added |= {"header": added["header"] == "yes"} if "header" in added else {}
        added = {name: value for name, value in added.items() if getattr(self, name) is None}
        mappings = [*self.mappings, *(value for flag, value in pairs if flag == "--map")]
        return self._replace(**added, mappings=tuple(dict.fromkeys(mappings)))

    def as_answer(self) -> Answer:
        """Spells the options that choose a reading as they are typed."""
        values = self._asdict() | {"language": None}
        values["header"] = {True: "yes", False: "no", None: None}[self.header]
        pairs = [(flag, str(values[n])) for flag, n in _NAMES.items() if values[n] is not None]
        pairs += [("--map", each) for each in self.mappings]
        return tuple(word for pair in pairs for word in pair)


@dataclass(frozen=True)
class Grid:
    source: str
    lines: Sequence[GridRow]
    """Without the blank ones. A header made of keys has the number 0."""
    place_format: str = "{source}:{number}"
    has_header: bool | None = None
    """None where the format does not say."""
    headings: Mapping[int, Headings] = field(default_factory=dict)
    """Those above each line, by its number."""
    has_keys: bool = False
    """Whether the headings are keys, which may be terms themselves."""
    sheet: str | None = None
    places: Mapping[int, str] = field(default_factory=dict)
    """Where each line stands, if they come from several sheets."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """Each with its place."""

    def noting(self, *notes: str) -> "Grid":
        return replace(self, notes=(*self.notes, *notes))

    def top(self) -> "Grid":
        """Gives the first rows, on which readings are tried."""
        return replace(self, lines=self.lines[:TRIAL_ROWS])

    def place(self, number: int) -> str:
        """0 stands for the file as a whole."""
        if not number:
            return self.source
        place = self.places.get(number) or self.place_format.format(
            source=self.source, number=number
        )
        keys = [*self.headings.get(number, {}).values()] if self.has_keys else []
        return f"{place} (at {quoted(keys[-1])})" if keys else place


class View(NamedTuple):
    """One way to see a file as cells: a sheet, a branch, or text cut at a separator."""

    grid: Grid
    options: Answer = ()
    """The option that chooses it, with its value."""
    weight: float = 1.0
    """How likely it is to be meant, whatever its cells hold."""
    whole: Callable[[], Grid] | None = None
    """Reads all of it, if `grid` has only the first rows."""

    def all_rows(self) -> Grid:
        return self.whole() if self.whole else self.grid


def under(headings: Headings, depth: int, title: str | None) -> Headings:
    """Gives the headings that hold after one at this depth; without a title, the outer ones."""
    outer = {at: each for at, each in headings.items() if at < depth}
    return outer | {depth: _AROUND_A_TITLE.sub("", title) or title} if title else outer


def skipped(lines: Sequence[str], where: str = "") -> list[str]:
    """Words the note on lines that were left out, if there are any."""
    some = listed([quoted(line) for line in lines], most=1)
    return [f"skipped {some} {where}".rstrip()] if lines else []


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


def joined(entries: Iterable[str]) -> str:
    """Several cells as the value of one list field."""
    filled = [entry for entry in entries if entry.strip()]
    for entry in filled:
        if isinstance(entry, UnusableCell):
            return entry
        if not all(map(str.strip, entry.split(JOINER))):
            return JoinerCell(entry)
    return JOINER.join(filled)
