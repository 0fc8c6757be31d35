"""Reads any file that an editor may bring: its format gives cells, and its shape a table."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cardforge.model.errors import CardforgeError
from cardforge.model.game import Kind
from cardforge.tables.formats.documents import parse_json, parse_yaml
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.formats.markdown import read_markdown
from cardforge.tables.formats.text_files import read_text
from cardforge.tables.formats.workbook import WORKBOOK_START, read_workbook
from cardforge.tables.formula_escaping import guarded
from cardforge.tables.grid import Grid, GridRow, ReadOptions, filled_lines
from cardforge.tables.readings.cell_cleanup import (
    categories_filled_down,
    levels_as_points,
    lists_divided,
)
from cardforge.tables.readings.column_matcher import ColumnMatcher, plain
from cardforge.tables.readings.document_rows import document_grid, object_lines
from cardforge.tables.readings.headers import read_header
from cardforge.tables.readings.shape_choice import shaped
from cardforge.tables.readings.suspicious_terms import suspicious_terms
from cardforge.tables.readings.tags import without_quantities, without_tags
from cardforge.tables.records import Table, read_records

__all__ = ["ReadOptions", "read_grid", "read_table", "table_of"]

_TOTAL_TITLES = ("total", "totals", "sum", "summe", "gesamt")
_COUNT = re.compile(r" *[0-9]{1,9} *")


class Format(NamedTuple):
    """A reader, with the endings of its files, and a pattern for their first bytes or letters."""

    read: Callable[[InputFile], Grid]
    endings: tuple[str, ...] = ()
    start: bytes | str = b"(?!)"

    def fits(self, file: InputFile) -> bool:
        if file.ends_in(*self.endings):
            return True
        if isinstance(self.start, bytes):
            return bool(re.match(self.start, file.data))
        return bool(re.match(self.start, file.text))


def _read_json(file: InputFile) -> Grid:
    return document_grid(parse_json(file.text, file.source), file.source, file.titles, file.options)


def _read_yaml(file: InputFile) -> Grid:
    return document_grid(parse_yaml(file.text, file.source), file.source, file.titles, file.options)


def _refuse(cause: str, file: InputFile) -> Grid:
    raise CardforgeError(f"{file.source}: {cause}; save it as CSV or XLSX")


# The first that fits reads the file. Any other is CSV, TSV or a plain list.
FORMATS = (
    Format(read_workbook, (".xlsx", ".xlsm", ".ods", ".xls"), WORKBOOK_START),
    Format(partial(_refuse, "not a text file"), start=rb"%PDF-|\{\\rtf"),
    Format(read_markdown, (".md", ".markdown")),
    Format(partial(_refuse, "holds HTML or XML"), start=r"(?i)\s*<(\?xml|!doctype|html|table)"),
    Format(_read_yaml, (".yaml", ".yml"), r"\s*%YAML"),
    Format(_read_json, (".json", ".jsonl", ".ndjson"), r"""\s*(\[\s*["'{\[\]]|\{\s*["'])"""),
)


def read_table(data: bytes, source: str, kind: Kind, options: ReadOptions) -> Table:
    """Gives the file's records, with its bad rows listed. A fault of the whole file raises."""
    titles = ColumnMatcher(kind, options.mappings)
    return table_of(read_grid(data, source, titles, options), titles)


def table_of(grid: Grid, titles: ColumnMatcher) -> Table:
    kind, reading = titles.kind, grid.reading
    try:
        header = read_header(grid, titles)
    except CardforgeError as refusal:
        refusal.advice += reading.advice
        raise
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
    """Gives the file as a table: as it is, or rearranged from another shape."""
    file = InputFile(data, source, titles, options)
    grid = next((each.read for each in FORMATS if each.fits(file)), read_text)(file)
    if guessed := file.guessed_encoding:
        grid.reading.notes.insert(0, f"read it as {guessed} (--encoding names another)")
    if not any(line.number for line in grid.lines) and not grid.reading.header_line:
        raise CardforgeError(f"{source}: is empty")
    if grid.lines[0].number and options.header is not None:
        grid = replace(grid, has_header=options.header)
    if grid.reading.shape != "table":
        return grid
    return shaped(_without_total(grid), titles, options.shape)


def _without_total(grid: Grid) -> Grid:
    """Drops a last row such as `Total, 52`, if a number in it is its column's sum."""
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
