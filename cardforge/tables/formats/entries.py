"""Lays the entries of a document out as lines of cells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from cardforge.model.errors import CardforgeError
from cardforge.model.game import Kind
from cardforge.model.limits import MAX_COLUMNS, MAX_ROWS
from cardforge.tables.formats.documents import Numbered, line_of
from cardforge.tables.grid import (
    MANY_COLUMNS,
    Grid,
    GridRow,
    NestedCell,
    filled_lines,
    joined,
    too_many_rows,
)
from cardforge.tables.readings.column_matcher import Column, ColumnMatcher

Entry = tuple[Any, Sequence[str]]
"""A text, a pair, an array of cells or an object, with the keys and names above it."""


def entries_grid(found: Iterable[Entry], top: Numbered, titles: ColumnMatcher, source: str) -> Grid:
    """Makes a line of each entry. `top` has the lines of the outermost array's own entries."""
    if len(entries := list(islice(found, MAX_ROWS + 2))) > MAX_ROWS + 1:
        raise too_many_rows(source)
    values = [value for value, _ in entries]
    numbers = [at for at, _ in top] if len(top) == len(values) else [*map(line_of, values)]
    grid = Grid(source, [], has_header=False, has_keys=True)
    if len(set(numbers) - {0}) < len(values):  # Lines do not tell the entries apart.
        numbers = list(range(1, len(values) + 1))
        grid = replace(grid, place_format="{source}: entry {number}")
    paths = zip(numbers, (above for _, above in entries), strict=True)
    grid = replace(grid, headings={at: dict(enumerate(above)) for at, above in paths if any(above)})
    numbered = list(zip(numbers, values, strict=True))
    if keys := [key for each in values[:1000] if isinstance(each, dict) for key in each]:
        label = next(filter(titles.means_label, dict.fromkeys(keys)), titles.kind.label)
        objects = [(at, x if isinstance(x, dict) else {label: x}) for at, x in numbered]
        lines = filled_lines(object_lines(objects, titles, source), source)
        return replace(grid, lines=lines, has_header=True)
    cells = (
        (at, x if isinstance(x, list | tuple) else ["" if x == {} else x]) for at, x in numbered
    )
    rows = [GridRow(at, [*map(_cell, each)]) for at, each in cells]
    lines = filled_lines(rows, source)
    if any(isinstance(each, list) for each in values):
        return replace(grid, lines=lines, has_header=None)
    return replace(grid, lines=rows if lines and grid.headings else lines)  # A key may be a term.


def is_nested(value: Any) -> bool:
    return isinstance(value, list | dict)


def object_lines(entries: Numbered, titles: ColumnMatcher, source: str) -> list[GridRow]:
    """Makes a header of all the objects' keys, and a line for each object."""
    kind = titles.kind
    flat = [(at, dict(islice(_flattened(entry, kind), MAX_COLUMNS + 1))) for at, entry in entries]
    keys = list(dict.fromkeys(key for _, entry in flat for key in entry))
    if len(keys) > MAX_COLUMNS:
        raise CardforgeError(f"{source}: its objects' keys are {MANY_COLUMNS}")
    # Some objects may say `word` where others say `term`.
    first: dict[Column, str] = {}
    columns = ((key, column) for key in keys if (column := titles.column(key)))
    names = {key: first[each] for key, each in columns if first.setdefault(each, key) != key}
    if names and all(len({names.get(key, key) for key in each}) == len(each) for _, each in flat):
        flat = [(at, {names.get(key, key): entry[key] for key in entry}) for at, entry in flat]
        keys = [key for key in keys if key not in names]
    lines = (GridRow(number, [entry.get(key, "") for key in keys]) for number, entry in flat)
    return [GridRow(0, keys), *lines]


def _flattened(entry: dict[str, Any], kind: Kind) -> Iterator[tuple[str, str]]:
    """Spreads `"terms": [...]` over numbered columns, as a sheet with one row a card has them."""
    for spelling, value in entry.items():
        key = str(spelling).strip().lower()
        field = kind.fields.get(key)
        if isinstance(value, dict) and not field:  # `stats: {attack: 1}` is `stats attack`.
            yield from ((f"{key} {name}".lower(), _cell(each)) for name, each in value.items())
        elif isinstance(value, list | tuple) and not (
            field and field.type in ("list", "suggested")
        ):
            for slot, inner in enumerate(value, 1):
                fields = inner if isinstance(inner, dict) else {key: inner}
                yield from ((f"{name}{slot}", _cell(each)) for name, each in fields.items())
        else:
            yield key, _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple) and not any(map(is_nested, value)):
        return joined(map(_cell, value))
    if isinstance(value, list | tuple | dict):
        return NestedCell("{…}" if isinstance(value, dict) else "[…]")
    return "" if value is None else str(value)
