"""Finds a table's header: by titles that name fields, or by how unlike the rows below it is."""

import re
from collections.abc import Sequence

from cardforge.model.game import Kind
from cardforge.model.terms import BAR
from cardforge.tables.grid import HEADER_SEARCH_DEPTH, GridRow, columns_of
from cardforge.tables.readings.column_matcher import ColumnMatcher, is_usual_title
from cardforge.tables.readings.levels import field_named_by
from cardforge.tables.readings.likeness import script_of

_NUMBER = re.compile(r"\W{0,2}\d[\d.,:/-]*\W{0,2}")
_NUMBERED_TITLE = re.compile(r"(\D+)[12]")


def known_header(lines: Sequence[GridRow], titles: ColumnMatcher) -> int | None:
    """Finds the line whose titles name the most fields."""
    top = lines[:HEADER_SEARCH_DEPTH]
    scores = [_known_titles(line, lines, titles) for line in top]
    if not any(scores):
        return None
    index = scores.index(max(scores))
    width = len(top[index].filled)
    if index == 0:  # A file of one line may well have `word` among its terms.
        return 0 if len(top) > 1 or scores[0] * 2 >= width else None
    # One known word further down is a header only under a title; else it is a term.
    if width > 1:
        is_under_title = all(len(line.filled) < width for line in top[:index])
        known = scores[index] + sum(map(is_usual_title, top[index].cells))
        return index if is_under_title or known * 2 > width else None
    return index if index <= 2 and top[index].number > top[index - 1].number + 1 else None


def known_titles(lines: Sequence[GridRow], titles: ColumnMatcher) -> int:
    """Counts the fields that the header names."""
    index = known_header(lines, titles)
    return 0 if index is None else titles.score(lines[index].cells)


def is_titled_table(lines: Sequence[GridRow], titles: ColumnMatcher) -> bool:
    """Tells several columns under a known header, among which no line is a heading."""
    known, wide = known_titles(lines, titles), sum(len(line.cells) > 1 for line in lines)
    header = lines[known_header(lines, titles) or 0] if known else None
    return known > 1 or bool(header and len(header.filled) > 1 and wide * 2 > len(lines))


def _known_titles(line: GridRow, lines: Sequence[GridRow], titles: ColumnMatcher) -> int:
    """Gives 0 also if the line's one known word is a term: `art` in a list, or `word,draw,2`."""
    if (score := titles.score(line.cells)) != 1:
        return score
    kind, columns = titles.kind, {cell: titles.column(cell) for cell in line.filled.values()}
    if others := [cell for cell, column in columns.items() if not column]:
        is_value = [cell.isdecimal() or field_named_by([cell], kind) for cell in columns]
        return int(sum(map(bool, is_value)) < len(others))
    (name,) = {column.field.name for column in columns.values() if column}
    if name == kind.role("split"):
        return int(any(BAR in cell for each in lines for cell in each.cells))
    return int(name in (kind.label, kind.key))


def likeliest_header(lines: Sequence[GridRow], kind: Kind) -> tuple[int, float]:
    """Gives the index of a line of unknown words that may be a header, and the odds that it is."""
    widths = [len(line.filled) for line in lines[:10]]
    index = next(at for at, width in enumerate(widths) if width * 2 > max(widths))
    odds = _odds(lines[index:], kind)
    is_set_off = len(lines) > 3 and lines[1].number - lines[0].number > 1
    is_set_off = is_set_off and lines[3].number - lines[1].number == 2
    if odds < 0.8 and (is_set_off or (index == 1 and min(widths[1:]) > 1)):
        # A title, above rows that have no header.
        return 0, 0.5 if "".join(lines[0].cells).islower() else 1.1
    return index, odds


def _odds(lines: Sequence[GridRow], kind: Kind) -> float:
    cells = [cell.strip() for cell in lines[0].filled.values()]
    if len(set(cells)) > 1 and field_named_by(cells, kind):
        return 10
    # Titles have capitals, but so have names such as `Santa Claus`.
    are_titles = all(c[0].isupper() and c[1:] != c[1:].upper() and c.count(" ") < 4 for c in cells)
    are_names = any(" " in cell and cell.istitle() for cell in cells)
    odds = 0.85 if cells[1:] and are_titles and not are_names else 0.4
    if lines[1:] and numbers_its_titles(cells) and not numbers_its_titles(lines[1].cells):
        odds *= 4
    for first, *rest in columns_of(lines).values():
        below = [cell.strip() for cell in rest if any(map(str.isalnum, cell))]
        if below and any(map(str.isalnum, first)):
            odds *= _column_odds(first.strip(), below, kind)
    return odds


def _column_odds(first: str, below: Sequence[str], kind: Kind) -> float:
    def form(text: str) -> str:
        return "number" if _NUMBER.fullmatch(text) else "prose" if text.count(" ") > 2 else "words"

    def case(text: str) -> tuple[bool, bool]:
        return text[0].isupper(), text.isupper()

    if form(first) != "words":
        return 2.6 if is_usual_title(first) else 0.7
    if first in below:
        return 0.2
    if field_named_by(below, kind):
        return 0.2 if field_named_by([first], kind) else 4
    is_unlike = [
        sum(trait(each) == trait(first) for each in below) * 10 < len(below)
        for trait in (form, script_of, case)
    ]
    if is_unlike[0] or is_unlike[1] or len(set(below)) * 5 <= len(below):
        return 4
    is_unlike_in_case = is_unlike[2] and " " not in first and len(below) > 1
    return (1.6 if is_unlike_in_case else 1) * (2.6 if is_usual_title(first) else 1)


def numbers_its_titles(cells: Sequence[str]) -> bool:
    """Tells `taboo 1, taboo 2`."""
    stems = [match[1] for cell in set(cells) if (match := _NUMBERED_TITLE.fullmatch(cell))]
    return len(set(stems)) < len(stems)
