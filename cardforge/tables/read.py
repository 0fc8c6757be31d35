"""Reads any file that an editor may bring: its format gives cells, and its shape a table."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from cardforge.model.errors import CardforgeError
from cardforge.model.game import Kind
from cardforge.tables.formats.documents import parse_json, parse_yaml
from cardforge.tables.formats.entries import object_lines
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.formats.markdown import read_markdown
from cardforge.tables.formats.workbook import WORKBOOK_START, read_workbook
from cardforge.tables.formula_escaping import guarded
from cardforge.tables.grid import Grid, GridRow, ReadOptions, View, filled_lines
from cardforge.tables.readings.branches import document_views
from cardforge.tables.readings.column_matcher import ColumnMatcher
from cardforge.tables.readings.columns import with_fields
from cardforge.tables.readings.decide import decide
from cardforge.tables.readings.header import known_header
from cardforge.tables.readings.reading import Reading
from cardforge.tables.readings.separators import text_views
from cardforge.tables.records import Table, read_records

__all__ = ["ReadOptions", "read_file", "read_table", "read_titled", "read_typed_rows"]


class Format(NamedTuple):
    """A reader, with the endings of its files, and a pattern for their first bytes or letters."""

    read: Callable[[InputFile], list[View]]
    endings: tuple[str, ...] = ()
    start: bytes | str = b"(?!)"

    def fits(self, file: InputFile) -> bool:
        if file.ends_in(*self.endings):
            return True
        if isinstance(self.start, bytes):
            return bool(re.match(self.start, file.data))
        return bool(re.match(self.start, file.text))


def _read_json(file: InputFile) -> list[View]:
    return document_views(file, *parse_json(file.text, file.source))


def _read_yaml(file: InputFile) -> list[View]:
    try:
        return document_views(file, *parse_yaml(file.text, file.source))
    except CardforgeError:
        if re.search(r"(?m)^[ \t]+\S|^- |[\[{]|^.{2000}", file.text):
            raise
        return text_views(file)  # Lines such as `otter: Fischotter` need no YAML.


def _refuse(cause: str, file: InputFile) -> list[View]:
    raise CardforgeError(f"{file.source}: {cause}; save it as CSV or XLSX")


# The first that fits reads the file. Any other is CSV, TSV or a plain list.
FORMATS = (
    Format(read_workbook, (".xlsx", ".xlsm", ".ods", ".xls"), WORKBOOK_START),
    Format(partial(_refuse, "not a text file"), start=rb"%PDF-|\{\\rtf"),
    Format(partial(_refuse, "holds HTML or XML"), start=r"(?i)\s*<(\?xml|!doctype|html|table)"),
    Format(_read_yaml, (".yaml", ".yml"), r"\s*%YAML"),
    Format(_read_json, (".json", ".jsonl", ".ndjson"), r"""\s*(\[\s*["'{\[\]]|\{\s*["'])"""),
    Format(read_markdown, (".md", ".markdown")),
)


def read_table(data: bytes, source: str, kind: Kind, options: ReadOptions) -> Table:
    """Gives the file's records, with its bad rows listed. A fault of the whole file raises."""
    return read_records(read_file(data, source, kind, options), kind)


def read_file(data: bytes, source: str, kind: Kind, options: ReadOptions) -> Reading:
    """Reads a file as it is clearly meant, or raises an `OpenQuestion`."""
    file = InputFile(data, source, ColumnMatcher(kind, options.mappings, options.language), options)
    return _with_encoding(decide(_views(file), file.titles, options), file)


def read_titled(data: bytes, source: str, kind: Kind, options: ReadOptions) -> Reading:
    """Reads a table whose header must name its columns, and leaves its cells as they are."""
    file = InputFile(data, source, ColumnMatcher(kind), options)
    for view in _views(file):
        grid = view.all_rows()
        index, known = known_header(grid.lines, file.titles)
        reading = with_fields(Reading.of(grid, index), file.titles)
        if known and reading.names_rows(kind):
            return _with_encoding(reading, file)
    raise CardforgeError(f"{source}: needs a header row with a column {kind.label}")


def _views(file: InputFile) -> list[View]:
    read = next((each.read for each in FORMATS if each.fits(file)), text_views)
    if views := [each for each in read(file) if any(line.number for line in each.grid.lines)]:
        return views
    raise CardforgeError(f"{file.source}: is empty")


def _with_encoding(reading: Reading, file: InputFile) -> Reading:
    note = f"read it as {file.guessed_encoding} (--encoding names another)"
    return reading.noting(note) if file.guessed_encoding else reading


def read_typed_rows(rows: Sequence[Mapping[str, object]], kind: Kind, _: ReadOptions) -> Table:
    titles = ColumnMatcher(kind)
    keys, *lines = object_lines(list(enumerate(rows, 1)), titles, "rows")
    # Guarded, text comes through the reader as it is.
    body = (
        GridRow(at, [guarded(c.strip()) if type(c) is str else c for c in row]) for at, row in lines
    )
    grid = Grid("rows", [keys, *filled_lines(body, "rows")], "{source}: entry {number}")
    reading = with_fields(Reading.of(grid, 0), titles)
    if keys.cells and not reading.names_rows(kind):
        raise CardforgeError(f"rows: none has the key {kind.label}")
    return read_records(reading, kind)
