"""Reads and writes text whose cells are divided by commas, semicolons or tabs."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from cardforge.model.errors import CardforgeError
from cardforge.model.limits import MAX_CELL_LENGTH, MAX_COLUMNS, MAX_ROWS, MAX_TERM_LENGTH
from cardforge.model.settings import refuse_conflict_markers
from cardforge.tables.grid import (
    LONG_CELL,
    MANY_COLUMNS,
    TRIAL_ROWS,
    Grid,
    GridRow,
    filled_lines,
)

Score = Callable[[Sequence[str]], int]
"""How many of a line's cells are known headers."""

SEPARATORS = ("\t", ";", ",", "|")
_SEP_LINE = re.compile(r'^"?sep=(.)"?[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)
_SPACE_AFTER_QUOTE = re.compile(r'"(?<=[^"]") +(?=[,;\t\r\n]|$)')
_LINE_END = re.compile(r"\r?\r?\n|\r|\Z")
_LINE = re.compile(r"([^\r\n\x85\u2028\u2029]*+)(?:\r{0,2}\n|.|\Z)")
_QUOTED_OR_BARE = r'\s*+("(?:[^"]++|"")*+"(?=\s*(?:{0}|$))|[^{0}]++)'
_INDENTS = ("\t", "  ", ",", ";")
_TOP = re.compile(rf"(?:[^\r\n]{{0,8000}}+(?:[\r\n]{{1,300}}+|\Z)){{1,{TRIAL_ROWS}}}")
_PIECE = 1_000_000


class UnclosedQuote(CardforgeError):
    """A fault in a table, but not in a plain list."""


def read_delimited(text: str, source: str, score: Score) -> Grid:
    """Reads a table by the separator that shows the most known titles in its first line."""
    refuse_conflict_markers(text, source)

    def known(separator: str) -> int:
        return sum(score(line.cells) for line in top_grid(text, source, separator, 1).lines)

    return read_cut(text, source, declared_separator(text) or max(SEPARATORS, key=known))


def read_cut(text: str, source: str, separator: str) -> Grid:
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS + 1:
        # Counted before they are kept, so that a refusal takes little memory.
        marks = (
            GridRow(0, ("x",) if any(row) else ()) for _, row in _lines(text, separator, source)
        )
        filled_lines(marks, source)
    return Grid(source, filled_lines(_lines(text, separator, source), source))


def write_delimited(rows: Iterable[Iterable[object]], separator: str = ",", end: str = "\n") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


def declared_separator(text: str) -> str | None:
    declared = _SEP_LINE.match(text)
    return declared[1] if declared else None


def top_of(text: str) -> str:
    """Cuts a text down to enough lines to judge it by, however large it is."""
    top = _TOP.match(text)
    return top[0] if top and top[0] else text[:8000]


def top_grid(text: str, source: str, separator: str, most: int = TRIAL_ROWS) -> Grid:
    """Reads the first rows leniently, so that a fault is left to the reading of the whole."""
    csv.field_size_limit(_PIECE)
    top = _SPACE_AFTER_QUOTE.sub('"', _SEP_LINE.sub("", top_of(text)).replace("\r\r\n", "\n"))
    rows = csv.reader(io.StringIO(top, ""), delimiter=separator, skipinitialspace=True)
    lines = (GridRow(rows.line_num, row[:MAX_COLUMNS]) for row in rows if "".join(row).strip())
    return Grid(source, list(islice(lines, most)))


def read_lines(text: str, source: str) -> Grid:
    """Gives a cell for each line, or for each term of an only line. An empty cell is an indent."""
    if not re.fullmatch(r"\s*+[^\r\n\x85\u2028\u2029]*+\s*+", text):
        lines = (
            GridRow(number, [*([""] if line.startswith(_INDENTS) else []), line.strip(" \t,;")])
            for number, line in enumerate((match[1] for match in _LINE.finditer(text)), 1)
        )
        return Grid(source, filled_lines(lines, source))
    number = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
    if len(text) < MAX_CELL_LENGTH and re.match(r"\s*[^:,;\t]{1,60}: .*,", text):
        return Grid(source, [GridRow(number, [text.strip()])], has_header=False)
    # A line that is too long for a term may have only spaces between its words.
    mark = max(",;\t", key=text.count)
    mark = " " if mark not in text and len(text) > MAX_TERM_LENGTH / 2 else mark
    terms = (GridRow(number, [term]) for term in entries_of(text.rstrip().removesuffix("."), mark))
    return Grid(source, filled_lines(terms, source), has_header=False)


def entries_of(text: str, separator: str) -> Iterator[str]:
    """Divides one line where the separator stands outside quotation marks."""
    return (entry[1] for entry in re.finditer(_QUOTED_OR_BARE.format(separator), text))


def _lines(text: str, separator: str, source: str) -> Iterator[GridRow]:
    number, width, last = 1, 0, ""
    csv.field_size_limit(MAX_CELL_LENGTH)

    def physical_lines() -> Iterator[str]:
        """Yields the lines a piece at a time, since StringIO takes four bytes a letter."""
        start = declared.end() if (declared := _SEP_LINE.match(text)) else 0
        while start < len(text) and (end := _LINE_END.search(text, start + _PIECE)):
            if end.end() - start > 3 * _PIECE:
                line = text.count("\n", 0, start + _PIECE) + 1
                is_wide = text.count(separator, start + _PIECE, end.end()) > MAX_COLUMNS
                raise CardforgeError(f"{source}:{line}: {MANY_COLUMNS if is_wide else LONG_CELL}")
            # People who align columns by hand leave spaces after a closing quote.
            piece = _SPACE_AFTER_QUOTE.sub('"', text[start : end.end()].replace("\r\r\n", "\n"))
            yield from io.StringIO(piece, "")
            start = end.end()

    def noted(line: str) -> str:
        nonlocal last
        return (last := line)

    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
    rows = csv.reader(map(noted, physical_lines()), strict=True, **dialect)
    while True:
        try:
            cells = next(rows)
        except StopIteration:
            return
        except (csv.Error, ValueError) as error:
            # As in a spreadsheet, `"Run!" she said` is a cell, if its row is then like the others.
            may_do = "expected after" in str(error) and rows.line_num == number and width > 1
            cells = (
                next(csv.reader([last], **dialect)) if may_do and last.count('"') % 2 == 0 else []
            )
            if not 0 < len(cells) <= width:
                cause = "a quotation mark is not closed at the end of its cell"
                advice = (
                    f", or {LONG_CELL}" if "limit" in str(error) else '; write "" for one inside it'
                )
                raise UnclosedQuote(f"{source}:{number}: {cause}{advice}") from None
        yield GridRow(number, cells)
        number, width = rows.line_num + 1, max(width, len(cells))
