"""The shapes `list`, `columns` and `keyed`, each rearranged into a table under a header."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

from cardforge.model.errors import counted, quoted
from cardforge.model.game import TAGS, Kind
from cardforge.model.limits import MAX_ROWS
from cardforge.tables.grid import Grid, GridRow, first_wide_line, joined, too_many_rows
from cardforge.tables.readings.column_matcher import ColumnMatcher
from cardforge.tables.readings.levels import field_named_by, field_of_headings, list_field

SHAPES = ("table", "list", "columns", "keyed")

Headings = Mapping[int, str]
"""By their depth, the outermost first."""


class Item(NamedTuple):
    """One entry of a list."""

    line: int
    text: str
    headings: Headings


def under(headings: Headings, depth: int, title: str | None) -> Headings:
    """The headings that hold after one at this depth; without a title, only the outer ones."""
    outer = {at: each for at, each in headings.items() if at < depth}
    return outer | {depth: title.removesuffix(":")} if title else outer


def within_limit(items: Iterable[Item], source: str) -> list[Item]:
    if len(kept := list(islice(items, MAX_ROWS + 1))) > MAX_ROWS:
        raise too_many_rows(source)
    return kept


def as_list(grid: Grid, items: Sequence[Item], kind: Kind, title: str | None = None) -> Grid:
    """Each item is a term, and the headings above it fill the fields that they name."""
    items = [item for item in items if item.text.strip()]
    lines = [GridRow(0, [title or kind.label]), *(GridRow(at, [text]) for at, text, _ in items)]
    grid.reading.shape = "list"
    grid.reading.columns.append(f"each item → {kind.label}")
    table = replace(grid, lines=lines, has_header=True)
    return with_headings(table, [item.headings for item in items], ColumnMatcher(kind))


def with_headings(grid: Grid, headings: Sequence[Headings], titles: ColumnMatcher) -> Grid:
    """Adds a column for each field that the lines' headings name. The innermost heading wins."""
    kind = titles.kind
    taken = {column.field.name for title in grid.lines[0].cells if (column := titles.column(title))}
    depths: dict[str, list[int]] = {}
    for depth in sorted({depth for each in headings for depth in each}, reverse=True):
        words = list(dict.fromkeys(each[depth] for each in headings if depth in each))
        field = field_of_headings(words, kind) or kind.fields.get("category")
        inner = depths.get(field.name, ()) if field else ()
        if words[1:] and all(any(at in each for at in inner) for each in headings if depth in each):
            field = kind.fields.get(TAGS)  # Every line has an inner one, which would hide these.
        if field is None or field.name in taken:
            left = f"{counted(len(words), 'heading')} such as {quoted(words[0])}"
            grid.reading.notes.append(f"left out {left}, for which no field is free")
            continue
        if field.name not in depths:
            grid.reading.columns.append(f"headings such as {quoted(words[0])} → {field.name}")
        depths.setdefault(field.name, []).append(depth)
    if not depths:
        return grid

    def cells(above: Headings) -> list[str]:
        return [next((above[at] for at in each if at in above), "") for each in depths.values()]

    header, *body = grid.lines
    lines = (
        GridRow(line.number, [*line.cells, *cells(above)])
        for line, above in zip(body, headings, strict=True)
    )
    return replace(grid, lines=[GridRow(header.number, [*header.cells, *depths]), *lines])


def as_keyed(grid: Grid, items: Sequence[Item], kind: Kind) -> Grid:
    """Each innermost heading is a term, and the items under it are its value."""
    groups = [list(group) for _, group in groupby(items, key=lambda item: item.headings)]
    terms = [[*group[0].headings.values()][-1] if group[0].headings else "" for group in groups]
    are_single = all(len(group) == 1 for group in groups)
    named = field_named_by((item.text for item in items), kind) if are_single else None
    field = named or list_field(kind)
    lines = (
        GridRow(group[0].line, [term, joined(item.text for item in group)])
        for term, group in zip(terms, groups, strict=True)
    )
    grid.reading.shape = "keyed"
    grid.reading.columns.append(f"each key → {kind.label}")
    grid.reading.columns += [f"its value → {field.name}"] if field else []
    header = GridRow(0, [kind.label, field.name if field else "value"])
    return replace(grid, lines=[header, *lines], has_header=True)


def as_list_or_keyed(grid: Grid, items: Sequence[Item], kind: Kind, shape: str | None) -> Grid:
    """`key: a, b, c` is a term and its list where cards show a list, and else a category."""
    keys = list(dict.fromkeys(key for item in items for key in item.headings.values()))
    if shape is None and keys and not field_of_headings(keys, kind):
        shown = list_field(kind)
        shape = "keyed" if shown and shown.printed else "list"
        taken, other = ("terms", "list") if shape == "keyed" else ("categories", "keyed")
        instead = "categories" if shape == "keyed" else "the terms"
        grid.reading.warnings.append(
            f"{grid.source}: took keys such as {quoted(keys[0])} for {taken}; "
            f"if they are {instead}, use --shape {other}"
        )
    return as_keyed(grid, items, kind) if shape == "keyed" else as_list(grid, items, kind)


def as_outline(
    grid: Grid, items: Sequence[Item], kind: Kind, shape: str | None, title: str | None = None
) -> Grid:
    """Headings are categories, unless each card must have a list, which only they can head."""
    entries = list_field(kind)
    needs_lists = entries and entries.required and all(item.headings for item in items)
    if shape == "keyed" or (shape is None and needs_lists):
        return as_list_or_keyed(grid, items, kind, shape)
    return as_list(grid, items, kind, title)


def as_columns(grid: Grid, kind: Kind) -> Grid:
    """Each column is a list under its title."""
    index = first_wide_line(grid)
    titles, body = grid.lines[index], grid.lines[index + 1 :]
    headings = {place: {0: title} for place, title in titles.filled.items()}
    items = (
        Item(line.number, cell, headings.get(place, {}))
        for line in body
        for place, cell in line.filled.items()
    )
    table = as_list(grid, within_limit(items, grid.source), kind)
    grid.reading.shape = "columns"
    grid.reading.found_header(grid.lines, index)
    return table


def cell_items(lines: Sequence[GridRow], source: str, has_keys: bool) -> list[Item]:
    """Every cell; with keys, those of a line stand under its first."""

    def items(line: GridRow) -> list[Item]:
        cells = list(line.filled.values())
        headings = {0: cells.pop(0)} if has_keys and cells else {}
        return [Item(line.number, cell, headings) for cell in cells or [""]]

    return within_limit((item for line in lines for item in items(line)), source)
