"""Finds a table's header: by titles that name fields, or by how unlike the rows below it is."""

import re
from collections.abc import Sequence
from math import prod

from cardforge.model.game import Kind
from cardforge.model.terms import BAR
from cardforge.tables.grid import HEADER_SEARCH_DEPTH, Grid, GridRow, columns_of
from cardforge.tables.readings.column_matcher import (
    ANY_CARD,
    ColumnMatcher,
    is_usual_title,
    language_named,
)
from cardforge.tables.readings.levels import field_named_by
from cardforge.tables.readings.likeness import form_of


def header_odds(grid: Grid, titles: ColumnMatcher, is_said: bool | None) -> dict[int | None, float]:
    """Weighs the places where the header may be; None stands for no header."""
    lines, has_header = grid.lines, grid.has_header if is_said is None else is_said
    if has_header is False and lines[0].number:
        return {None: 1}
    index, known = known_header(lines, titles)
    if known or not lines[0].number:
        return {index if lines[0].number else 0: 1}
    widths = [len(line.filled) for line in lines[:10]]
    index = next((at for at, width in enumerate(widths) if width * 2 > max(widths)), 0)
    odds = _odds(lines[index:], titles.kind)
    is_set_off = (
        len(lines) > 3
        and lines[1].number - lines[0].number > 1 == lines[3].number - lines[2].number
    )
    if odds < 0.8 and widths[0] == 1 and (is_set_off or (index == 1 and min(widths[1:]) > 1)):
        index, odds = 0, 0.5 if "".join(lines[0].cells).islower() else 1.1  # A title alone.
    odds *= 0.1 if grid.headings.get(lines[0].number) and not grid.places else 1
    odds *= 3.2 if titles.kind is ANY_CARD and max(widths) > 1 else 1
    return {index: 1} if has_header else {index: min(1, odds), None: min(1, 1 / odds)}


def known_header(lines: Sequence[GridRow], titles: ColumnMatcher) -> tuple[int, int]:
    """Finds the line whose titles name the most fields, and counts them; 0 if there is none."""
    top = lines[:HEADER_SEARCH_DEPTH]
    scores = [_known_titles(line, lines, titles) for line in top]
    if not any(scores):
        return 0, 0
    index = scores.index(known := max(scores))
    line = top[index]
    are_titles = (known + sum(map(is_usual_title, line.cells))) * 2 >= len(line.filled) + (
        index > 0
    )
    if index == 0:  # A file of one line may well have `word` among its terms.
        return 0, known if top[1:] or are_titles else 0
    # One known word further down is a header only under a title; else it is a term.
    is_under_title = all(len(each.filled) < len(line.filled) for each in top[:index])
    is_set_off = index <= 2 and line.number > top[index - 1].number + 1
    is_header = is_under_title or are_titles if len(line.filled) > 1 else is_set_off
    return (index, known) if is_header else (0, 0)


def is_titled_table(lines: Sequence[GridRow], titles: ColumnMatcher) -> bool:
    """Tells several columns under a known header, among which no line is a heading."""
    (index, known), wide = known_header(lines, titles), sum(len(x.cells) > 1 for x in lines)
    return known > 1 or (known > 0 and len(lines[index].filled) > 1 and wide * 2 > len(lines))


def are_field_titles(cells: Sequence[str]) -> bool:
    """Tells titles that set their columns apart: `taboo 1, taboo 2`, or `en, de`."""
    stems = [cell[:-1] for cell in set(cells) if re.fullmatch(r"\D+[12]", cell)]
    return len(set(stems)) < len(stems) or sum(map(bool, map(language_named, cells))) > 1


def _known_titles(line: GridRow, lines: Sequence[GridRow], titles: ColumnMatcher) -> int:
    """Gives 0 also if the line's one known word is a term: `art` in a list, or `word,draw,2`."""
    if (score := titles.score(line.cells)) != 1:
        return score
    kind, columns = titles.kind, {cell: titles.column(cell) for cell in line.filled.values()}
    name = next((column.field.name for column in columns.values() if column), None)
    if 0 < (unknown := [*columns.values()].count(None)) < 5 or (unknown and name == kind.label):
        return sum(bool(x.isdecimal() or field_named_by([x], kind)) for x in columns) < unknown
    has_bars = name == kind.role("split") and any(BAR in "".join(x.cells) for x in lines)
    return has_bars or name in (kind.label, kind.key)


def _odds(lines: Sequence[GridRow], kind: Kind) -> float:
    """Gives the odds that a first line of unknown words is a header."""
    cells = [cell.strip() for cell in lines[0].filled.values()]
    if len(set(cells)) > 1 and field_named_by(cells, kind):
        return 10
    # Titles have capitals, but so have names such as `Santa Claus`.
    are_titles = cells[1:] and all(x == x.capitalize() != x.lower() for x in cells)
    odds = 0.85 if are_titles else 0.4
    odds *= 4 if are_field_titles(cells) and not are_field_titles(lines[-1].cells) else 1
    columns = ([x.strip() for x in each] for each in columns_of(lines).values())
    filled = ([x for x in each if any(map(str.isalnum, x))] for each in columns if each[0])
    signs = [_column_odds(first, rest, kind) for first, *rest in filter(None, filled) if rest]
    # Among many columns, some first cell looks like a title by chance.
    return odds * prod(x if x >= 4 else x ** min(1, 4 / len(signs)) for x in signs)


def _column_odds(first: str, below: Sequence[str], kind: Kind) -> float:
    usual = 2.6 if is_usual_title(first) and sum(map(is_usual_title, {*below[:6]})) < 2 else 1
    form, forms = form_of(first), map(form_of, below)
    in_form, in_script, in_case = (
        others.count(own) * 10 < len(below) for own, *others in zip(form, *forms, strict=True)
    )
    if form.sort != "words":  # A lone number may count the rows.
        return usual * (0.4 if form.sort == "prose" else 2.6 if in_form else 0.7)
    if first in below or field_named_by([first, *below], kind):
        return 0.2
    if in_form or in_script or field_named_by(below, kind):
        return 4
    if " " in first:  # Such as `Santa Claus`, whose capitals say nothing.
        return usual if usual > 1 or not first.istitle() else 0.6
    is_only_one = len(set(below)) * 5 <= len(below)
    return usual * (2.6 if is_only_one else 1) * (1.6 if in_case and below[1:] else 1)
