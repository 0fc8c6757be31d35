"""Turns the lines under a header into records: one for each row that the deck would get."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.fields import BadValue, Field, OutOfRange, Value, as_text, tidy
from cardforge.model.game import Kind
from cardforge.model.limits import MAX_ROWS
from cardforge.tables.fingerprints import has_hash_of
from cardforge.tables.formula_escaping import failed_formula, is_error_word, unguarded
from cardforge.tables.grid import Grid, GridRow, NumberCell, UnusableCell, joined, too_many_rows
from cardforge.tables.readings.column_matcher import FINGERPRINT
from cardforge.tables.readings.reading import Reading

Slot = list[tuple[Field, list[int]]]
"""The fields of one record, each with its columns; only a list has several."""


@dataclass(frozen=True, slots=True)
class Record:
    line: int
    values: dict[str, Value]
    """Only the fields that the file has columns for; an empty cell is None."""
    fingerprint: str | None = None
    card_mates: tuple[Value, ...] = ()
    """In a file with one row a card: all the terms of a row that makes a whole card."""


@dataclass
class Table:
    """What a file says."""

    reading: Reading
    records: list[Record] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Each with its place."""
    advice: list[str] = field(default_factory=list)
    """What may be the real cause, if the file is refused."""
    problems: list[tuple[int, str]] = field(default_factory=list)
    """Lines that cannot be taken, and why."""

    unused_columns: int = 0
    beyond_range: dict[int, str] = field(default_factory=dict)
    """For each line with a number that its field's range leaves out, the field."""

    @property
    def grid(self) -> Grid:
        return self.reading.grid

    def labels(self, kind: Kind) -> list[str]:
        """Lists the terms, or the names of the cards."""
        return [as_text(record.values.get(kind.label)) for record in self.records]

    def refuse_if_faulty(self, game_file: str = "game.toml") -> None:
        if not self.problems:
            return
        in_order = sorted(self.problems, key=lambda problem: problem[0])
        lines = [f"{self.grid.place(line)}: {why}" for line, why in in_order]
        advice = []
        if all(line in self.beyond_range for line, _ in in_order):
            names = " and ".join(sorted(set(self.beyond_range.values())))
            advice.append(
                f"{self.grid.source}: to take such numbers, widen `min` or `max` of {names} in "
                f"{game_file}; to leave them out, use --map COLUMN= (for a term's tag, --map tag=)"
            )
        raise CardforgeError(*lines, advice=[*advice, *self.advice])


def read_records(reading: Reading, kind: Kind) -> Table:
    grid, body = reading.grid, reading.body
    table = Table(reading, notes=list(grid.notes), warnings=list(grid.warnings))
    slots = [_by_field(slot) for slot in _slots(reading, kind)]
    used = {place for slot in slots for _, places in slot for place in places}
    if len(body) > MAX_ROWS:
        raise too_many_rows(grid.source)
    for line in body:
        causes: list[BadValue] = []
        if extra := [cell for cell in line.cells[len(reading.titles) :] if cell.strip()]:
            causes.append(
                BadValue(f"{quoted(extra[0])} stands under no column; is a separator unquoted?")
            )
        records = list(_records(line, slots, kind, causes))
        if causes:
            table.problems.append((line.number, "; ".join(dict.fromkeys(map(str, causes)))))
            if beyond := [cause.field for cause in causes if isinstance(cause, OutOfRange)]:
                table.beyond_range[line.number] = beyond[0]
        else:
            table.records += records
        if len(table.records) > MAX_ROWS:
            raise too_many_rows(grid.source)
    if unused := list(_unused_columns(reading.titles, body, used)):
        shown = ", ".join(unused[:12]) + (", …" if unused[12:] else "")
        table.notes.append(
            f"left {counted(len(unused), 'column')} unused: {shown} "
            "(--map COLUMN=FIELD takes one in)"
        )
        for name in kind.lacking({each.field.name: 1 for each in reading.columns.values()}):
            advice = f"{name} has no column; name one of {shown} with --map COLUMN={name}"
            table.advice.append(f"{grid.source}: {advice}")
    table.unused_columns = len(unused)
    return table


def _slots(reading: Reading, kind: Kind) -> list[dict[int, Field]]:
    """Finds the columns of each term in a line. Those without a number hold for all its terms."""
    columns = reading.columns.items()
    numbers = sorted({each.slot or 0 for _, each in columns if each.field.name == kind.label})
    if not any(numbers):
        return [{place: each.field for place, each in columns if each.slot is None}]
    # An id there is the card's, and a bare `term` beside `term2` is the first.
    return [
        {
            place: each.field
            for place, each in columns
            if each.field.name not in (kind.key, FINGERPRINT.name)
            and (
                (each.slot or 0) == number or (each.slot is None and each.field.name != kind.label)
            )
        }
        for number in numbers
    ]


def _by_field(columns: dict[int, Field]) -> Slot:
    fields = {each.name: each for each in columns.values()}
    return [
        (each, [at for at in columns if columns[at].name == name]) for name, each in fields.items()
    ]


def _records(
    line: GridRow, slots: list[Slot], kind: Kind, causes: list[BadValue]
) -> Iterator[Record]:
    if len(slots) == 1:
        values = _values(line, slots[0], kind, causes)
        fingerprint = values.pop(FINGERPRINT.name, None)
        yield Record(line.number, values, str(fingerprint) if fingerprint else None)
        return
    places = [{place for _, places in slot for place in places} for slot in slots]
    own = line.filled.keys() - set.intersection(*places)
    filled = [slot for slot, its in zip(slots, places, strict=True) if its & own]
    terms = [_values(line, slot, kind, causes) for slot in filled]
    card = kind.role("card") or ""
    if len(slots) != kind.rows_per_card:
        yield from (Record(line.number, _without(values, card)) for values in terms)
        return
    mates = tuple(values.get(kind.label) for values in terms) if len(terms) == len(slots) else ()
    yield from (Record(line.number, values, card_mates=mates) for values in terms)


def _values(line: GridRow, slot: Slot, kind: Kind, causes: list[BadValue]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for column, places in slot:
        try:
            if len(places) == 1:
                cell = line.at(places[0])
                is_own = cell[:1] == "'" and _was_exported_bare(cell, line, slot)
                text = cell if is_own else _text(cell, column)
            else:
                text = _usable(joined(_text(line.at(at), column) for at in places), column)
            values[column.name] = column.parse(text)
        except BadValue as cause:
            causes.append(cause.with_traceback(None))
    try:
        return kind.with_term_and_split(values)
    except BadValue as cause:
        causes.append(cause)
        return values


def _was_exported_bare(cell: str, line: GridRow, slot: Slot) -> bool:
    """Tells by the fingerprint that an apostrophe is text, which an older release did not guard."""
    prints = (line.at(places[0]).strip() for column, places in slot if column == FINGERPRINT)
    is_doubtful = unguarded(cell, by_shape=False) != unguarded(cell)
    return is_doubtful and any(has_hash_of(each, cell) for each in prints)


def _text(cell: str, column: Field) -> str:
    if type(cell) is not str:
        if column.is_numeric and isinstance(cell, NumberCell):
            return cell.bare
        _usable(cell, column)
    text = cell.strip()
    if text[:1] not in "#'" and ":" not in text:  # Most cells, and then nothing below applies.
        return text
    if is_error_word(text):
        raise BadValue(failed_formula(column.name, text))
    return unguarded(text)


def _usable(cell: str, column: Field) -> str:
    if isinstance(cell, UnusableCell):
        raise BadValue(f"{column.name} is {quoted(cell)}, {cell.fault}")
    return cell


def _unused_columns(
    titles: Sequence[str], body: Sequence[GridRow], used: set[int]
) -> Iterator[str]:
    for place, title in enumerate(titles):
        if place not in used and title.strip():
            yield quoted(tidy(title))
        elif place not in used and any(line.at(place).strip() for line in body):
            yield f"number {place + 1}"


def _without(values: dict[str, Value], name: str) -> dict[str, Value]:
    return {key: value for key, value in values.items() if key != name}
