"""Finds a table's header: by titles that name fields, or by how unlike the rows below it is."""

import re
from collections.abc import Sequence

from cardforge.model.terms import BAR
from cardforge.tables.grid import HEADER_SEARCH_DEPTH, Grid, GridRow, columns_of
from cardforge.tables.readings.column_matcher import ANY_CARD, ColumnMatcher, language_named
from cardforge.tables.readings.groups import odds_of_heads, weight_of
from cardforge.tables.readings.levels import field_named_by


def header_odds(grid: Grid, titles: ColumnMatcher, is_said: bool | None) -> dict[int | None, float]:
    """Weighs the places where the header may be; None stands for no header."""
    lines, has_header = grid.lines, grid.has_header if is_said is None else is_said
    if not lines[0].number or has_header is False:  # The keys of objects are a header.
        return {None if lines[0].number else 0: 1}
    index, known = known_header(lines, titles)
    index, odds = (index, 1000) if known else _guessed_header(lines, titles)
    top = lines[:1] if lines[0].cells[1:] else lines[:2]
    is_headed = any(grid.headings.get(line.number) for line in top) and not (known or grid.places)
    weight = weight_of(1000 if has_header else odds / 20 if is_headed else odds)
    return {at: min(1, x) for at, x in ((index, weight), (None, 1 / weight)) if x > 0.8}


def _guessed_header(lines: Sequence[GridRow], titles: ColumnMatcher) -> tuple[int, float]:
    """Finds the likeliest line of unknown titles, or the end of a caption, and gives its odds."""
    widths, numbers = [len(x.filled) for x in lines[:10]], [x.number for x in lines[:4]]
    spaces = [line.text.count(" ") for line in lines[:20]]
    if max(widths) == 1 and max(spaces[:3]) > 6 and sum(spaces[3:]) + 5 < len(spaces):
        return spaces.index(max(spaces[:3])), 2  # A description of the list.
    index = next(at for at, width in enumerate(widths) if width * 2 > max(widths))
    cells = [cell.strip() for cell in lines[index].filled.values()]
    odds = odds_of_heads([each for each in columns_of(lines[index:]).values() if each[0].strip()])
    odds *= 1000 if len(set(cells)) > 1 and field_named_by(cells, titles.kind) else 1
    odds *= 30 if are_field_titles(cells) and not are_field_titles(lines[-1].cells) else 1
    odds *= 30 if titles.kind is ANY_CARD and max(widths) > 1 else 1
    odds *= 0.01 if any(map(titles.means_label, cells)) else 1  # `known_header` has declined it.
    is_set_off = numbers[3:] and numbers[1] - numbers[0] > 1 == numbers[3] - numbers[2]
    if odds < 1 and widths[0] == 1 and (is_set_off or widths.count(1) < min(3, len(widths) - 2)):
        return 0, 0.3 if lines[0].text.islower() else 2
    return index, odds


def known_header(lines: Sequence[GridRow], titles: ColumnMatcher) -> tuple[int, int]:
    """Finds the line whose titles name the most fields, and counts them; 0 if there is none."""
    top = lines[:HEADER_SEARCH_DEPTH]
    scores = [_known_titles(line, lines, titles) for line in top]
    if not any(scores):
        return 0, 0
    index = scores.index(known := max(scores))
    width = len(top[index].filled)
    # One known word further down is a header only under a title; else it is a term.
    is_under_title = lines[1:] and all(len(each.filled) < width for each in top[:index])
    is_set_off = 0 < index <= 2 and top[index].number > top[index - 1].number + 1
    are_titles = known * 2 >= width + (index > 2) if width > 1 else is_set_off or not index
    return (index, known) if is_under_title or are_titles else (0, 0)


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
    has_bars = name == kind.role("split") and any(BAR in line.text for line in lines)
    return has_bars or (not unknown and name in (kind.label, kind.key))
