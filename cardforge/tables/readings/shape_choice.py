"""Which shape a grid of cells has: the one that the user names, or one that leaves no doubt."""

from dataclasses import replace

from cardforge.model.game import Kind
from cardforge.tables.grid import Grid, GridRow, first_wide_line
from cardforge.tables.readings.column_matcher import TAG, ColumnMatcher
from cardforge.tables.readings.header_line import (
    header_index,
    header_question,
    known_header,
    may_be_title,
)
from cardforge.tables.readings.levels import field_named_by
from cardforge.tables.readings.shapes import (
    as_columns,
    as_list,
    as_list_or_keyed,
    as_outline,
    cell_items,
)
from cardforge.tables.readings.word_list import listed_items


def shaped(grid: Grid, titles: ColumnMatcher, shape: str | None) -> Grid:
    """The grid as a table: as it is, or rearranged."""
    kind, may_have_header = titles.kind, grid.has_header is not False
    if shape == "table":
        return grid
    if shape == "columns" and _is_one_list(grid):
        return as_list(grid, listed_items(grid, shape), kind)
    if shape == "columns" or (shape is None and may_have_header and _titles_are_values(grid, kind)):
        return as_columns(grid, kind)
    if _is_one_list(grid):
        is_table = shape is None and may_have_header and known_header(grid, titles) is not None
        return grid if is_table else one_list(grid, titles, shape)
    if shape is None:
        return grid
    index = header_index(grid, titles, takes_all=True)
    if index is not None:
        grid.reading.found_header(grid.lines, index)
    body = grid.lines if index is None else grid.lines[index + 1 :]
    items = cell_items(body, grid.source, has_keys=shape == "keyed")
    return as_list_or_keyed(grid, items, kind, shape)


def one_list(grid: Grid, titles: ColumnMatcher, shape: str | None, is_text: bool = False) -> Grid:
    """A grid with one cell in each line, as a table."""
    index = None if grid.has_header is False else known_header(grid, titles, is_text)
    title = None if index is None else "".join(grid.lines[index].cells)
    if grid.has_header or index is not None:
        grid.reading.found_header(grid.lines, index or 0)
        grid = replace(grid, lines=grid.lines[(index or 0) + 1 :])
    grid.reading.may_lack_header = grid.has_header is None
    items = listed_items(grid, shape, is_text)
    is_mapped = titles.maps_rest or titles.mapped.keys() - {TAG}
    if is_mapped and grid.has_header is None and index is None and items:
        first, *rest = items[:200]
        if not first.headings and may_be_title(first.text, [each.text for each in rest]):
            raise header_question(grid, GridRow(first.line, [first.text]))
    return as_outline(grid, items, titles.kind, shape, title)


def _titles_are_values(grid: Grid, kind: Kind) -> bool:
    """Columns under `draw` and `mime`, or `easy` and `hard`, can only be lists."""
    index = first_wide_line(grid)
    titles, body = grid.lines[index].filled, grid.lines[index + 1 :]
    return (
        len(set(titles.values())) > 1
        and field_named_by(titles.values(), kind) is not None
        and bool(body)
        and all(line.filled.keys() <= titles.keys() for line in body)
    )


def _is_one_list(grid: Grid) -> bool:
    """Whether lone cells stand in one column, or headings in one and their lists in the next."""
    if not grid.lines[0].number or any(len(line.filled) != 1 for line in grid.lines):
        return False
    places = [min(line.filled) for line in grid.lines]
    first, outer = places[0], places.count(places[0])
    return outer == len(places) or (set(places) == {first, first + 1} and outer * 2 < len(places))
