"""Which format a text is in: Markdown, YAML, JSON, a table with separators, or a plain list."""

import re
from dataclasses import replace

from cardforge.model.errors import CardforgeError
from cardforge.model.settings import refuse_conflict_markers
from cardforge.tables.formats.delimited import (
    UnclosedQuote,
    bars_may_divide,
    read_delimited,
    separator_of,
    top_rows,
)
from cardforge.tables.formats.documents import parse_json, parse_yaml
from cardforge.tables.formats.markdown import read_markdown
from cardforge.tables.grid import Grid, ReadOptions
from cardforge.tables.readings.column_matcher import ColumnMatcher
from cardforge.tables.readings.document_rows import document_grid
from cardforge.tables.readings.shape_choice import one_list
from cardforge.tables.readings.shapes import as_list_or_keyed
from cardforge.tables.readings.word_list import KEY_AND_VALUE, keyed_items, read_lines

_JSON_START = re.compile(r'\s*(\[\s*["{\[\]]|\{\s*")')
_YAML_START = re.compile(
    r"\s*(%YAML|```ya?ml|[\[{]\s*'"  # A list in Python's quotes is YAML too.
    r"|(---\s+)?\w[^\n:]*:\s*\n\s+[^\n:]+:\s*\n\s*- )"
)
_CODE_FENCE = re.compile(r"^```\w*(?=\s*$)", re.MULTILINE)
_MARKUP_START = re.compile(r"\s*<(\?xml|!doctype|html|table)", re.IGNORECASE)
_ANKI_SETTINGS = re.compile(r"(#[a-z ]{1,30}:[^\r\n]{0,200}\r?\n){1,20}")
_OPENING_COMMENT = re.compile(r"(#( [^\r\n]{0,300})?\r?\n){2,100}")


def text_grid(text: str, source: str, titles: ColumnMatcher, options: ReadOptions) -> Grid:
    ending = source.lower().rpartition(".")[2]
    refuse_conflict_markers(text, source)
    is_yaml = ending in ("yaml", "yml") or _YAML_START.match(text[:1000])
    if text[:100].lstrip().startswith("```"):  # Pasted from a chat or a README.
        text = _CODE_FENCE.sub("", text)
    is_markdown = ending in ("md", "markdown")
    if is_markdown and (grid := read_markdown(text, source, titles, options.shape)):
        return grid
    if _MARKUP_START.match(text):
        raise CardforgeError(f"{source}: holds HTML or XML; save it as CSV or XLSX")
    if is_yaml:
        return document_grid(parse_yaml(text, source), source, titles, options)
    if ending in ("json", "jsonl", "ndjson") or _JSON_START.match(text):
        return document_grid(parse_json(text, source), source, titles, options)
    preamble = _preamble(text)
    if preamble:  # Blank lines in its place keep the others' numbers.
        text = "\n" * preamble.count("\n") + text[len(preamble) :]
    grid = _table_or_list(text, source, titles, options, ending in ("csv", "tsv"))
    if preamble.startswith("#separator:") and grid.has_header is None:  # Anki writes no header.
        grid = replace(grid, has_header=False)
    grid.reading.skipped(preamble.splitlines())
    return grid


def _preamble(text: str) -> str:
    """Opening lines about the file. Where `#` marks headings further down, the last may be one."""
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
