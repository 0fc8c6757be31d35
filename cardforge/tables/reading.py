"""Reads any file that an editor may bring, by what it holds rather than by its ending."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.model.game import Kind
from cardforge.model.settings import refuse_conflict_markers
from cardforge.tables.delimited import UnclosedQuote, read_delimited
from cardforge.tables.encoding import decode
from cardforge.tables.grid import HEADER_SEARCH_DEPTH, Grid
from cardforge.tables.headers import HeaderReader
from cardforge.tables.json_rows import read_json
from cardforge.tables.layouts import one_line_a_term
from cardforge.tables.records import Table, read_records
from cardforge.tables.word_list import read_list, without_headings
from cardforge.tables.workbook import is_workbook, read_workbook

_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".ods", ".xls")
_JSON_START = re.compile(r'\s*(\[\s*["{\[\]]|\{\s*")')
_CODE_FENCE = re.compile(r"^```\w*(?=\s*$)", re.MULTILINE)
_MARKUP_START = re.compile(r"\s*<(\?xml|!doctype|html|table)", re.IGNORECASE)


@dataclass(frozen=True)
class ReadOptions:
    language: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    mappings: Sequence[str] = ()
    """Each `COLUMN=FIELD`."""


def read_table(data: bytes, source: str, kind: Kind, options: ReadOptions) -> Table:
    """The file's records, with its bad rows listed. A fault of the whole file raises."""
    headers = HeaderReader(kind, options.mappings)
    is_list = False
    if is_workbook(data):
        grid, notes = _chosen_sheet(read_workbook(data, source), source, headers, options.sheet)
    elif source.lower().endswith(_WORKBOOK_ENDINGS):
        raise CardforgeError(f"{source}: not a workbook; if it is text, end its name in .csv")
    else:
        text, guessed = decode(data, source, options.language, options.encoding)
        notes = [f"read it as {guessed} (--encoding names another)"] if guessed else []
        grid, is_list = _text_grid(text, source, headers)
        if is_list:
            grid, skipped = without_headings(grid)
            notes += skipped
    if not grid.lines:
        raise CardforgeError(f"{source}: is empty")
    grid = one_line_a_term(grid, kind)
    table = read_records(grid, headers.read(grid, is_list), kind)
    table.notes[:0] = notes
    return table


def _text_grid(text: str, source: str, headers: HeaderReader) -> tuple[Grid, bool]:
    """The cells, and whether they are a plain list."""
    name = source.lower()
    if text.lstrip().startswith("```"):  # Pasted from a chat or a README.
        text = _CODE_FENCE.sub("", text)
    if _MARKUP_START.match(text):
        raise CardforgeError(f"{source}: holds HTML or XML; save it as CSV or XLSX")
    if name.endswith((".json", ".jsonl", ".ndjson")) or _JSON_START.match(text):
        return read_json(text, source, headers), False
    refuse_conflict_markers(text, source)
    says_table = name.endswith((".csv", ".tsv"))
    try:
        grid = read_delimited(text, source, headers.score)
    except UnclosedQuote:
        if says_table:
            raise
        return read_list(text, source), True
    top = grid.lines[:HEADER_SEARCH_DEPTH]
    widths = [len(line.filled) for line in top]
    known = max((headers.score(line.cells) for line in top), default=0)
    if len(top) == 1 and known * 2 <= widths[0]:
        is_bare_header = says_table and headers.means_label(top[0].cells[0])
        return (grid, False) if is_bare_header else (read_list(text, source), True)
    has_columns = sum(width > 1 for width in widths) * 2 > len(widths)
    if says_table or known > 1 or has_columns or text[:4].lower() == "sep=":
        return grid, False
    return read_list(text, source), True


def _chosen_sheet(
    sheets: dict[str, Grid], source: str, headers: HeaderReader, wanted: str | None
) -> tuple[Grid, list[str]]:
    if wanted is not None:
        if wanted not in sheets:
            hint = did_you_mean(wanted, sheets)
            raise CardforgeError(f"{source}: has no sheet {quoted(wanted)}; {hint}")
        return sheets[wanted], []
    if not sheets:
        return Grid(source, []), []

    def known_headers(name: str) -> int:
        return max(headers.score(line.cells) for line in sheets[name].lines[:HEADER_SEARCH_DEPTH])

    best = max(sheets, key=known_headers)
    others = ", ".join(quoted(name) for name in sheets if name != best)
    note = f"read the sheet {quoted(best)} and not {others} (--sheet names another)"
    return sheets[best], [note] if others else []
