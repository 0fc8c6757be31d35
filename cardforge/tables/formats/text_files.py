"""Reads text without markup: a table with separators, or a plain list."""

import re
from dataclasses import replace

from cardforge.model.errors import CardforgeError
from cardforge.tables.formats.delimited import (
    UnclosedQuote,
    bars_may_divide,
    read_delimited,
    separator_of,
    top_rows,
)
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.grid import Grid, ReadOptions
from cardforge.tables.readings.column_matcher import ColumnMatcher
from cardforge.tables.readings.shape_choice import one_list
from cardforge.tables.readings.shapes import as_list_or_keyed
from cardforge.tables.readings.word_list import KEY_AND_VALUE, keyed_items, read_lines

_ANKI_SETTINGS = re.compile(r"(#[a-z ]{1,30}:[^\r\n]{0,200}\r?\n){1,20}")
_OPENING_COMMENT = re.compile(r"(#( [^\r\n]{0,300})?\r?\n){2,100}")


def read_text(file: InputFile) -> Grid:
    text = file.text
    preamble = _preamble(text)
    if preamble:  # Blank lines in its place keep the others' numbers.
        text = "\n" * preamble.count("\n") + text[len(preamble) :]
    grid = _table_or_list(
        text, file.source, file.titles, file.options, file.ends_in(".csv", ".tsv")
    )
    if preamble.startswith("#separator:") and grid.has_header is None:  # Anki writes no header.
        grid = replace(grid, has_header=False)
    grid.reading.skipped(preamble.splitlines())
    return grid


def _preamble(text: str) -> str:
    """Finds the opening comment. Where `#` marks headings further down, its last line is one."""
    if settings := _ANKI_SETTINGS.match(text):
        return settings[0]
    if not (comment := _OPENING_COMMENT.match(text)):
        return ""
    ends_in_heading = text[comment.end() :][:1].strip() and text.find("\n# ", comment.end()) > 0
    return text[: comment.start(1) if ends_in_heading else comment.end()]


def _table_or_list(
    text: str, source: str, titles: ColumnMatcher, options: ReadOptions, is_named_table: bool
) -> Grid:
    shape = options.shape
    if shape != "list" and bars_may_divide(text, titles.score):
        if shape is None:
            raise CardforgeError(
                f"{source}: every line has a bar; use --shape table if it divides columns, or "
                "--shape list if it marks where a term splits"
            )
        return read_delimited(text, source, titles.score, "|")
    says_table = is_named_table or shape in ("table", "columns") or text[:4].lower() == "sep="
    if _is_table(text, titles, shape, says_table):
        try:
            return read_delimited(text, source, titles.score)
        except UnclosedQuote:
            if says_table:
                raise
    grid = read_lines(text, source)
    if grid.has_header is None:
        grid = replace(grid, has_header=options.header)
    if items := keyed_items(grid, shape):
        return as_list_or_keyed(grid, items, titles.kind, shape)
    return one_list(grid, titles, shape, is_text=True) if grid.lines else grid


def _is_table(text: str, titles: ColumnMatcher, shape: str | None, says_table: bool) -> bool:
    separator = separator_of(text, titles.score)
    top = top_rows(text, separator)
    widths = [sum(bool(cell.strip()) for cell in row) for row in top]
    known_titles = max(map(titles.score, top), default=0)
    if len(top) == 1 and known_titles * 2 <= widths[0] and shape in (None, "list"):
        return says_table and titles.means_label(top[0][0])  # Else all its terms on one line.
    if says_table or known_titles > 1:
        return True
    keyed_lines = sum(bool(KEY_AND_VALUE.match(row[0])) for row in top)
    if separator in ",;" and keyed_lines * 2 > len(top):
        return False
    has_columns = sum(width > 1 for width in widths) * 2 > len(top)
    return has_columns and (shape != "list" or separator == "|")
