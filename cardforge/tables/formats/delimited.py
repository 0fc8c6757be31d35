"""Reads and writes text whose cells are divided by commas, semicolons or tabs."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from cardforge.model.errors import CardforgeError
from cardforge.model.limits import MAX_CELL_LENGTH, MAX_COLUMNS, MAX_PARTS, MAX_ROWS
from cardforge.model.settings import refuse_conflict_markers
from cardforge.tables.grid import (
    HEADER_SEARCH_DEPTH,
    LONG_CELL,
    MANY_COLUMNS,
    Grid,
    GridRow,
    filled_lines,
)

Score = Callable[[Sequence[str]], int]
"""How many of a line's cells are known headers."""

_SEPARATORS = ("\t", ";", ",", "|")
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)
_SPACE_AFTER_QUOTE = re.compile(r'"(?<=[^"]") +(?=[,;\t\r\n]|$)')
_LINE_END = re.compile(r"\r?\r?\n|\r|\Z")
_TOP_LINE = re.compile(r"([^\r\n]{1,8000})[^\r\n]*")
_PIECE = 1_000_000


class UnclosedQuote(CardforgeError):
    """A fault in a table, but not in a plain list."""


def read_delimited(text: str, source: str, score: Score, separator: str = "") -> Grid:
    refuse_conflict_markers(text, source)
    separator = separator or separator_of(text, score)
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


def separator_of(text: str, score: Score) -> str:
    """Chooses the separator that shows the most known titles, or else divides the most lines."""
    if declared := _SEP_LINE.match(text):
        return declared[1]

    def merit(separator: str) -> tuple[int, int]:
        top = top_rows(text, separator)
        known = max(map(score, top), default=0)
        # A bar also marks a split, and a comma before a space is mostly part of a saying.
        in_terms = separator == "," and not re.search(r",\S", text[:65_536])
        divided = sum(len(row) > 1 for row in top)
        has_lone_header = known > 0 and len(top[0]) == score(top[0]) == 1
        is_rare = divided * 2 <= len(top) or has_lone_header
        is_part_of_terms = (separator == "|" and _are_splits(top)) or (in_terms and is_rare)
        return known, -1 if is_part_of_terms else divided

    return max(_SEPARATORS, key=merit)


def _are_splits(rows: Sequence[Sequence[str]]) -> bool:
    """Tells whether bars mark splits: not with too many parts, or between unrelated words."""
    if sum(len(row) > MAX_PARTS for row in rows) * 2 > max(len(rows), 2):
        return False
    spaced = [row[1:] for row in rows if len(row) > 1 and row[0].endswith(" ")]
    apart = sum(
        len(rest) > 2 or rest[0][:1].isupper() or rest[0][:1].isdecimal() for rest in spaced
    )
    repeats = len(spaced) - len({rest[-1].strip() for rest in spaced})
    return len(spaced) * 2 <= len(rows) or (apart * 2 <= len(spaced) and repeats * 3 < len(spaced))


def bars_may_divide(text: str, score: Score) -> bool:
    """Tells `Film|Jaws` on every line: a capital after the bar, or one side much the same."""
    rows = top_rows(text, "|")
    if len(rows) < 4 or any(len(row) < 2 or row[-1].strip().isdecimal() for row in rows):
        return False
    separator = separator_of(text, score)
    if separator == "|" or all(len(row) > 1 for row in top_rows(text, separator)):
        return False
    capitals = sum(row[1][:2].istitle() for row in rows)
    distinct = min(len({row[side] for row in rows}) for side in (0, -1))
    return capitals * 2 > len(rows) or distinct * 2 <= len(rows)


def top_rows(text: str, separator: str) -> list[list[str]]:
    """Reads the first filled rows roughly: enough to judge a file by, however large or broken."""
    lines = (match[1] for match in islice(_TOP_LINE.finditer(text, 0, 2 * _PIECE), 100))
    csv.field_size_limit(_PIECE)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return list(islice(filter(any, rows), HEADER_SEARCH_DEPTH))


def _lines(text: str, separator: str, source: str) -> Iterator[GridRow]:
    number = 1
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

    try:
        rows = csv.reader(physical_lines(), delimiter=separator, skipinitialspace=True, strict=True)
        for cells in rows:
            yield GridRow(number, cells)
            number = rows.line_num + 1
    except (csv.Error, ValueError) as error:
        cause = "a quotation mark is not closed at the end of its cell"
        advice = f", or {LONG_CELL}" if "limit" in str(error) else '; write "" for one inside it'
        raise UnclosedQuote(f"{source}:{number}: {cause}{advice}") from None
