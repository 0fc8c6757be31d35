"""Reads any file that an editor may bring: its format gives cells, and its shape a table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.model.game import Kind
from cardforge.tables.encoding import decode
from cardforge.tables.formats.size_guard import refuse_oversized_text
from cardforge.tables.formats.text_files import text_grid
from cardforge.tables.formats.workbook import is_workbook, read_workbook
from cardforge.tables.formula_escaping import guarded
from cardforge.tables.grid import HEADER_SEARCH_DEPTH, Grid, GridRow, ReadOptions, filled_lines
from cardforge.tables.readings.cell_cleanup import (
    categories_filled_down,
    levels_as_points,
    lists_divided,
)
from cardforge.tables.readings.column_matcher import ColumnMatcher, plain
from cardforge.tables.readings.document_rows import object_lines
from cardforge.tables.readings.header_line import known_header
from cardforge.tables.readings.headers import read_header
from cardforge.tables.readings.shape_choice import shaped
from cardforge.tables.readings.suspicious_terms import suspicious_terms
from cardforge.tables.readings.tags import without_quantities, without_tags
from cardforge.tables.records import Table, read_records

__all__ = ["ReadOptions", "read_grid", "read_table", "table_of"]

_TOTAL_TITLES = ("total", "totals", "sum", "summe", "gesamt")
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".ods", ".xls")
_COUNT = re.compile(r" *[0-9]{1,9} *")
_WORD = re.compile(r"[^\W\d]{2}")


def read_table(data: bytes, source: str, kind: Kind, options: ReadOptions) -> Table:
    """The file's records, with its bad rows listed. A fault of the whole file raises."""
    titles = ColumnMatcher(kind, options.mappings)
    return table_of(read_grid(data, source, titles, options), titles)


def table_of(grid: Grid, titles: ColumnMatcher) -> Table:
    kind, reading = titles.kind, grid.reading
    try:
        header = read_header(grid, titles)
    except CardforgeError as refusal:
        raise CardforgeError(*refusal.lines, *reading.advice) from None
    # Beside an id or a split, cells come from a deck and are exactly what they say.
    if header.places_of(kind.key) or header.places_of(kind.role("split") or ""):
        return read_records(grid, levels_as_points(header, kind, reading), kind)
    header = without_quantities(header, kind, reading)
    header = without_tags(categories_filled_down(header, reading), titles, reading)
    header = lists_divided(levels_as_points(header, kind, reading), reading)
    table = read_records(grid, header, kind)
    if term := kind.role("term"):
        terms = [(each.line, str(each.values[term])) for each in table.records]
        reading.warnings += suspicious_terms(grid, terms)
    return table


def read_grid(data: bytes, source: str, titles: ColumnMatcher, options: ReadOptions) -> Grid:
    """The file as a table: as it is, or rearranged from another shape."""
    if is_workbook(data):
        grid = _chosen_sheet(read_workbook(data, source), source, titles, options.sheet)
    elif source.lower().endswith(_WORKBOOK_ENDINGS):
        raise CardforgeError(f"{source}: not a workbook; if it is text, end its name in .csv")
    else:
        refuse_oversized_text(data, source)
        text, guessed = decode(data, source, options.language, options.encoding)
        grid = text_grid(text, source, titles, options)
        if guessed:
            grid.reading.notes.insert(0, f"read it as {guessed} (--encoding names another)")
    if not any(line.number for line in grid.lines) and not grid.reading.header_line:
        raise CardforgeError(f"{source}: is empty")
    if grid.lines[0].number and options.header is not None:
        grid = replace(grid, has_header=options.header)
    if grid.reading.shape != "table":
        return grid
    return shaped(_without_total(grid), titles, options.shape)


def _without_total(grid: Grid) -> Grid:
    """A last row such as `Total, 52` is no card, if a number in it is its column's sum."""
    *above, last = grid.lines
    words = [plain(cell) for cell in last.filled.values() if not cell.strip().isdecimal()]
    if len(words) != 1 or words[0] not in _TOTAL_TITLES or len(above) < 3:
        return grid
    for place, cell in last.filled.items():
        counts = (_COUNT.fullmatch(line.at(place)) for line in above)
        if cell.strip() == str(sum(int(count[0]) for count in counts if count)):
            grid.reading.skipped([" ".join(last.filled.values())], "below the rows")
            return replace(grid, lines=above)
    return grid


def _chosen_sheet(
    sheets: dict[str, Grid], source: str, titles: ColumnMatcher, wanted: str | None
) -> Grid:
    """The first with the most known titles above some rows; failing that, the wordiest."""
    if wanted is not None:
        if wanted not in sheets:
            hint = did_you_mean(wanted, sheets)
            raise CardforgeError(f"{source}: has no sheet {quoted(wanted)}; {hint}")
        return sheets[wanted]
    if not sheets:
        return Grid(source, [])

    def merit(name: str) -> tuple[int, int]:
        lines = sheets[name].lines
        index = known_header(replace(sheets[name], lines=lines[:HEADER_SEARCH_DEPTH]), titles)
        if index is None or index == len(lines) - 1:
            return 0, sum(bool(_WORD.search(cell)) for line in lines[:1000] for cell in line.cells)
        return titles.score(lines[index].cells), 0

    best = max(sheets, key=merit)
    if others := ", ".join(quoted(name) for name in sheets if name != best):
        note = f"read the sheet {quoted(best)} and not {others} (--sheet names another)"
        sheets[best].reading.notes.append(note)
        sheets[best].reading.advice.append(f"{source}: {note}")
    return sheets[best]


def read_typed_rows(rows: Sequence[Mapping[str, object]], kind: Kind, _: str | None) -> Table:
    titles, *lines = object_lines(list(enumerate(rows, 1)), ColumnMatcher(kind), "rows")
    # Guarded, text comes through the reader as it is.
    body = (
        GridRow(at, [guarded(c.strip()) if type(c) is str else c for c in row]) for at, row in lines
    )
    grid = Grid(
        "rows", [titles, *filled_lines(body, "rows")], "{source}: entry {number}", has_header=True
    )
    if not titles.cells:
        return Table(grid)
    return read_records(grid, read_header(grid, ColumnMatcher(kind)), kind)
