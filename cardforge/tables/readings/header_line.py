"""Which line of a table is its header, if any."""

import re
from collections.abc import Sequence

from cardforge.model.errors import CardforgeError
from cardforge.model.fields import tidy
from cardforge.model.game import Kind
from cardforge.model.terms import BAR
from cardforge.tables.grid import (
    HEADER_SEARCH_DEPTH,
    Grid,
    GridRow,
    columns_of,
    first_wide_line,
    some_cells,
)
from cardforge.tables.readings.column_matcher import ColumnMatcher, is_usual_title
from cardforge.tables.readings.headerless import closed_fields
from cardforge.tables.readings.levels import field_named_by

_NUMBER = re.compile(r"\W{0,2}\d[\d.,]*\W{0,2}")
_NUMBERED_TITLE = re.compile(r"(\D+)[12]")


def header_index(grid: Grid, titles: ColumnMatcher, takes_all: bool = False) -> int | None:
    """Where the header is, if there is one. With `takes_all`, every column holds terms."""
    if grid.has_header is False:
        return None
    if grid.has_header and not grid.lines[0].number:  # Made of keys, or by a shape.
        return 0
    if (index := known_header(grid, titles)) is not None:
        return index
    index = first_wide_line(grid)
    verdict = starts_with_titles(grid.lines[index:], titles.kind)
    if grid.has_header:  # A lone first cell is a title only if what follows may be a header.
        return 0 if verdict is False else index
    if not (titles.mapped or takes_all) or len(grid.lines[index].filled) < 2:
        return None
    if verdict is None:
        _question_first_line(grid, index)
    return index if verdict else None


def _question_first_line(grid: Grid, index: int) -> None:
    """Asks if anything speaks for a header. `cat, purrs` above `dog, barks` is only warned of."""
    first = grid.lines[index]
    cells = first.filled.values()
    doubt = f"{grid.place(first.number)}: {some_cells(cells)} may be a header"
    columns = _columns_under(grid.lines[index:])
    are_capitalised = all(not cell[0].islower() and cell.count(" ") < 4 for cell in cells)
    if are_capitalised or any(
        may_be_title(top, body) or len(set(body)) * 3 <= len(body) for top, body in columns
    ):
        raise header_question(grid, first)
    grid.reading.warnings.append(f"{doubt}, but was taken in; --header yes leaves it out")


def header_question(grid: Grid, line: GridRow) -> CardforgeError:
    return CardforgeError(
        f"{grid.place(line.number)}: {some_cells(line.cells)} may be a header, or the first row; "
        "say --header yes or --header no"
    )


def may_be_title(first: str, rest: Sequence[str]) -> bool:
    return is_usual_title(first) or _is_set_apart_by_case(first, rest)


def known_header(grid: Grid, titles: ColumnMatcher, is_list: bool = False) -> int | None:
    """The index of the line whose titles name fields."""
    top = grid.lines[:HEADER_SEARCH_DEPTH]
    scores = [_score(line, grid, titles) for line in top]
    if not any(scores):
        return None
    index = scores.index(max(scores))
    if index == 0 or scores[index] > 1:
        return index
    # One known word further down is a header only under a title; else it is a term, "word".
    width = len(top[index].filled)
    is_set_off = top[index].number > top[index - 1].number + 1
    if width > 1:
        return index if all(len(line.filled) < width for line in top[:index]) else None
    reads_as_title = not is_list and " " in tidy(" ".join(top[0].cells))
    return index if index <= 2 and (is_set_off or reads_as_title) else None


def starts_with_titles(lines: Sequence[GridRow], kind: Kind) -> bool | None:
    """Whether the first line, whose words are unknown, is unlike the rest. None: no telling."""
    if not (columns := _columns_under(lines)):
        return False
    if _numbers_its_titles(lines[0]) and not _numbers_its_titles(lines[1]):
        return True
    if any(first in body for first, body in columns):
        return False
    for first, body in columns:
        if all(map(_NUMBER.fullmatch, body)) and not _NUMBER.fullmatch(first):
            return True
        if field_named_by(body, kind):
            return not field_named_by([first, *body], kind)
    if any(_NUMBER.fullmatch(first) for first, _ in columns):
        return False
    if len(columns) > 1 and all(_is_set_apart_by_case(*each) for each in columns):
        return True
    return None


def _columns_under(lines: Sequence[GridRow]) -> list[tuple[str, list[str]]]:
    """Each cell of the first line, with the filled ones below it."""
    return [
        (first.strip(), body)
        for first, *rest in columns_of(lines[:200]).values()
        if (body := [cell.strip() for cell in rest if cell.strip()]) and first.strip()
    ]


def _is_set_apart_by_case(first: str, rest: Sequence[str]) -> bool:
    """`Animals` above `walrus`, `WORDS` above `Walrus`, or `codeword` above `WALRUS`."""

    def case(text: str) -> tuple[bool, bool]:
        return text[:1].isupper(), text.isupper() and len(text) > 1

    alike = sum(case(each) == case(first) for each in rest)
    return len(rest) > 1 and alike * 10 < len(rest)


def _numbers_its_titles(line: GridRow) -> bool:
    stems = [match[1] for cell in set(line.cells) if (match := _NUMBERED_TITLE.fullmatch(cell))]
    return len(set(stems)) < len(stems)


def _score(line: GridRow, grid: Grid, titles: ColumnMatcher) -> int:
    """0 also if the line's one known word is a term: `art` in a list, or `word,draw,2`."""
    if (score := titles.score(line.cells)) != 1:
        return score
    kind, columns = titles.kind, {cell: titles.column(cell) for cell in line.filled.values()}
    if others := [cell for cell, column in columns.items() if not column]:
        closed = closed_fields(kind)
        return int(not all(any(each.accepts(cell) for each in closed) for cell in others))
    (name,) = {column.field.name for column in columns.values() if column}
    if name == kind.role("split"):
        return int(any(BAR in cell for each in grid.lines for cell in each.cells))
    return int(name in (kind.label, kind.key))
