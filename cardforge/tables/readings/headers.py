"""Which column of a table holds which field."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import digits

from cardforge.model.errors import CardforgeError, did_you_mean
from cardforge.model.fields import tidy
from cardforge.model.game import TAGS, Kind
from cardforge.tables.grid import Grid, GridRow, columns_of, first_wide_line, some_cells
from cardforge.tables.readings.column_matcher import (
    LEVEL_TITLES,
    OWN_ID,
    TAG,
    Column,
    ColumnMatcher,
    plain,
)
from cardforge.tables.readings.header_line import header_index
from cardforge.tables.readings.headerless import fields_by_content
from cardforge.tables.readings.levels import field_named_by, list_field, points_field

_NUMBER_TITLES = frozenset({"#", "no", "nr", "number", "nummer", "cardid", "kartenid"})


Place = tuple[int, int]
"""A cell's row in the body, and its column."""


class UnknownColumns(CardforgeError):
    """The titles do not tell which column holds what."""


@dataclass(frozen=True)
class Header:
    columns: dict[int, Column]
    """By their place in the line."""
    body: Sequence[GridRow]
    titles: Sequence[str]
    """Empty ones, in a file without a header."""

    def cells(self, place: int) -> list[str]:
        return [line.at(place) for line in self.body]

    def places_of(self, name: str) -> list[int]:
        return [place for place, each in self.columns.items() if each.field.name == name]

    def with_cells(self, cells: Mapping[Place, str], added: int = 0) -> "Header":
        """With some cells replaced, and so many untitled columns added for them."""
        if not cells:
            return self
        width, blanks = len(self.titles), [""] * added
        rows = [[*map(line.at, range(width)), *blanks, *line.cells[width:]] for line in self.body]
        for (row, place), cell in cells.items():
            rows[row][place] = cell
        body = [GridRow(line.number, row) for line, row in zip(self.body, rows, strict=True)]
        return Header(self.columns, body, [*self.titles, *blanks])


def read_header(grid: Grid, titles: ColumnMatcher) -> Header:
    kind, index = titles.kind, header_index(grid, titles, titles.maps_rest)
    body = grid.lines if index is None else grid.lines[index + 1 :]
    first = grid.lines[index or 0]
    names = [""] * max(len(line.cells) for line in body) if index is None else first.cells
    mapped = _mapped_by_place(titles, names, first, grid.source)
    if given := _given(titles, names, body, mapped):
        used = {place: column for place, column in sorted(given.items()) if column}
    else:
        titled = [GridRow(number, cells[: len(names)]) for number, cells in body]
        used = _by_content(titled, kind, is_sure=index is not None or grid.has_header is False)
    terms = [plain(names[at]) for at, each in used.items() if each.field.name == kind.label]
    is_told = bool(mapped) or titles.maps_rest or len(set(terms)) == 1  # Blocks side by side.
    columns = _slotted(used, kind, grid.place(first.number), is_told)
    if not _names_a_row(columns, kind):
        shown = grid.lines[first_wide_line(grid)] if index is None else first
        raise _unguessable(grid, shown, kind)
    header = Header(columns, body, names)
    for guess in (_card_numbers, _levels, _choices):
        free = [place for place in range(len(names)) if place not in columns.keys() | mapped.keys()]
        columns |= guess(header, kind, free)
    _note_reading(grid, header, index)
    return header


def _given(
    titles: ColumnMatcher,
    names: Sequence[str],
    body: Sequence[GridRow],
    mapped: dict[int, Column | None],
) -> dict[int, Column | None]:
    """The columns that titles or the user name; None for one that is left out."""
    kind = titles.kind
    named = {place: each for place, name in enumerate(names) if (each := titles.column(name))}
    # A field with the alias `id` takes the sheet's own ids. An export has a column for each.
    heir = next((Column(each) for each in kind.fields.values() if kind.key in each.aliases), None)
    for place, each in named.items():
        is_free = heir and heir not in named.values() and each.field.name == kind.key
        if heir and is_free and not any(OWN_ID.fullmatch(line.at(place)) for line in body):
            named[place] = heir
    # A column that the user names replaces one that was only guessed to be the same.
    given: dict[int, Column | None] = {
        place: each
        for place, each in named.items()
        if each not in mapped.values() or each.field.type == "list"
    }
    rest = range(len(names)) if titles.maps_rest else ()
    return {**dict.fromkeys(rest, Column(kind.fields[kind.label])), **given, **mapped}


def _note_reading(grid: Grid, header: Header, index: int | None) -> None:
    reading, is_in_file = grid.reading, bool(grid.lines[0].number)
    reading.has_keys = not is_in_file and reading.shape == "table"
    if is_in_file and index is not None:
        reading.found_header(grid.lines, index)
    if reading.shape == "table" or not reading.columns:
        # The last columns may have been made of headings, and are described already.
        own = sorted(header.columns.items())[: len(header.columns) - len(reading.columns)]
        reading.columns[:0] = [
            _described(tidy(header.titles[place]) or f"column {place + 1}", column.field.name)
            for place, column in own
        ]


def _described(title: str, name: str) -> str:
    return name if title == name else f"{title} → {name}"


def _mapped_by_place(
    titles: ColumnMatcher, names: Sequence[str], first: GridRow, source: str
) -> dict[int, Column | None]:
    places = {str(place + 1): place for place in range(len(names))}
    places |= {plain(name): place for place, name in enumerate(names)}
    stems = {name.rstrip(digits) for name in places if not name.isdecimal()}
    for name in titles.mapped.keys() - places.keys() - stems - {TAG}:
        hint = did_you_mean(name, first.filled.values())
        raise CardforgeError(f"{source}: has no column '{name}'; {hint}")
    return {places[name]: column for name, column in titles.mapped.items() if name in places}


def _by_content(body: Sequence[GridRow], kind: Kind, is_sure: bool) -> dict[int, Column]:
    fields = fields_by_content(columns_of(body), kind, is_sure) if body else None
    return {place: Column(field) for place, field in sorted((fields or {}).items())}


def _slotted(
    columns: dict[int, Column], kind: Kind, place: str, is_told: bool
) -> dict[int, Column]:
    """Numbers the columns of `term,mode,term,mode,...`. Else only a list takes several."""
    repeats, seen = Counter(columns.values()), Counter[Column]()
    terms = repeats[Column(kind.fields[kind.label])]
    slotted = {}
    for index, column in columns.items():
        seen[column] += 1
        if repeats[column] == terms > 1 and (is_told or terms == kind.rows_per_card):
            slotted[index] = Column(column.field, seen[column])
        elif repeats[column] == 1 or column.field.type == "list":
            slotted[index] = column
        else:
            numbers = [str(each + 1) for each in columns if columns[each] == column]
            name = column.field.name
            may_be_list = column.field.type == "text" and name != kind.label
            raise UnknownColumns(
                f"{place}: columns {' and '.join(numbers)} both mean {name}",
                cure=f"rename one, or leave it out with --map {numbers[-1]}="
                + (
                    f'; to keep both, give {name} type = "list" in game.toml' if may_be_list else ""
                ),
            )
    return slotted


def _names_a_row(columns: Mapping[int, Column], kind: Kind) -> bool:
    return any(
        field.name == kind.label or (slot is None and field.name in (kind.key, kind.role("split")))
        for field, slot in columns.values()
    )


def _card_numbers(header: Header, kind: Kind, free: Sequence[int]) -> dict[int, Column]:
    """Where a row is a card, a column such as `No.` numbers the cards."""
    name = kind.role("card")
    if not name or header.places_of(name) or not any(c.slot for c in header.columns.values()):
        return {}
    for place in free:
        if (plain(header.titles[place]) or header.titles[place].strip()) in _NUMBER_TITLES:
            numbers = set(header.cells(place))
            if len(numbers) == len(header.body) and all(map(kind.fields[name].accepts, numbers)):
                return {place: Column(kind.fields[name])}
    return {}


def _levels(header: Header, kind: Kind, free: Sequence[int]) -> dict[int, Column]:
    """Where no column has points, one such as `difficulty` gives them; unknown levels are tags."""
    points = points_field(kind)
    if not points or header.places_of(points.name):
        return {}
    for place in free:
        if plain(header.titles[place]).startswith(LEVEL_TITLES):
            words = set(map(str.strip, header.cells(place))) - {""}
            fitting = [w for w in words if w.isdecimal() or field_named_by([w], kind) is points]
            if len(fitting) * 2 > len(words):
                return {place: Column(points)}
            if words and TAGS in kind.fields and not header.places_of(TAGS):
                return {place: Column(kind.fields[TAGS])}
    return {}


def _choices(header: Header, kind: Kind, free: Sequence[int]) -> dict[int, Column]:
    """Whatever its title, a column of nothing but `draw`, `explain` and `mime` is the mode."""
    found: dict[str, int] = {}
    for place in free:
        words = set(map(str.strip, header.cells(place))) - {""}
        field = field_named_by(words, kind) if len(words) > 1 else None
        if field and len(field.choices) > 2 and field.printed and not header.places_of(field.name):
            found.setdefault(field.name, place)
    return {place: Column(kind.fields[name]) for name, place in found.items()}


def _unguessable(grid: Grid, line: GridRow, kind: Kind) -> CardforgeError:
    label, entries = kind.label, list_field(kind)
    ways = {
        f"--map COLUMN={label}": "name its column, by title or number",
        f"--shape list, or --map '*={label}'": f"take every cell for a {label}",
        "--shape columns": "take each column for a list under its title",
    }
    if entries and entries.printed:
        ways["--shape keyed"] = f"take a row's first cell, and the others for {entries.name}"
    return UnknownColumns(
        f"{grid.place(line.number)}: cannot tell which of {some_cells(line.cells)} is the {label}",
        cure=f"either {'; or '.join(f'{way} ({option})' for option, way in ways.items())}. "
        "For cards with these very columns, run `cardforge new GAME FILE`",
    )
