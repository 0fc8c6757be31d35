"""Lists the shapes in which the rows under a header may be meant, and how likely each is."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from statistics import median
from typing import NamedTuple

from cardforge.model.errors import quoted
from cardforge.tables.grid import columns_of
from cardforge.tables.readings.column_matcher import (
    ANY_CARD,
    HINT_TITLES,
    ColumnMatcher,
    is_usual_title,
    plain,
)
from cardforge.tables.readings.columns import named_columns
from cardforge.tables.readings.header import are_field_titles
from cardforge.tables.readings.levels import field_named_by, list_field
from cardforge.tables.readings.likeness import has_letters, merit, usual_form
from cardforge.tables.readings.reading import Reading
from cardforge.tables.readings.shapes import titled_blocks

NAMED = 3.0
"""The weight of a reading whose terms stand under a known title."""


class Way(NamedTuple):
    shape: str
    weight: float
    meaning: str
    mapping: str | None = None
    """Names the column of terms, where no title does."""


def ways_of(rows: Reading, titles: ColumnMatcher, shape: str | None) -> list[Way]:
    named = {at: each.field.name for at, each in named_columns(rows, titles).items() if each}
    kind, fields = titles.kind, set(named.values())
    # Ids name their rows only if they are a deck's, or no column is left for the terms.
    has_ids = kind.key in fields and (rows.is_from_deck(kind) or len(named) >= len(rows.titles))
    synonyms = {x.lower(): at for at, x in enumerate(rows.titles) if titles.means_label(x)}
    if 1 < len(synonyms) != kind.rows_per_card and not titles.mapped and kind is not ANY_CARD:
        ways = [_column_way(rows, place, 1, kind.label) for place in synonyms.values()]
    elif has_ids or fields & {kind.label, kind.role("split")}:
        ways = [Way("table", NAMED, f"the column of {kind.label}s")]
    elif rows.is_one_column:
        ways = [*_list_ways(rows, titles)]
    elif kind is ANY_CARD:
        ways = [Way("table", 1, "a card a row")]
    else:
        ways = [*_table_ways(rows, titles)]
    fitting = [way for way in ways if shape in (None, way.shape)]
    return fitting or [Way(shape or "table", 0.3, "as it stands")]


def _list_ways(rows: Reading, titles: ColumnMatcher) -> Iterator[Way]:
    """Yields the readings of one column: its items, the keys above them, or titled blocks."""
    grid, entries = rows.grid, list_field(titles.kind)
    yield Way("list", 1, "the items of the lists" if grid.headings else "each line or item")
    above = groupby(grid.headings.get(line.number, {}) for line in rows.body)
    groups = [([*key.values()][-1] if key else "", len([*lines])) for key, lines in above]
    keys, size = [key for key, _ in groups], median([size for _, size in groups] or [0])
    are_even = size < 8 and sum(count == size for _, count in groups) > max(12, 0.8 * len(groups))
    if keys and all(keys) and not field_named_by(keys, titles.kind):
        if entries and (entries.required or (entries.printed and grid.has_keys)) and keys[1:]:
            yield Way("keyed", 1.5, "the keys")
        elif (grid.has_keys or are_even) and len(keys) > max(5, size) and size <= 10:
            yield Way("keyed", 1.05 if len(keys) >= 1.5 * size and size < 8 else 0.9, "the keys")
    is_plain = not grid.headings and grid.has_header is None and rows.body[3:]
    if is_plain and rows.body[0].number - 1 != rows.header_line:
        yield from _block_ways(rows)


def _block_ways(rows: Reading) -> Iterator[Way]:
    """Yields the readings in which a block's first line is its title, or its only term."""
    blocks = [["".join(line.cells) for line in block] for block in titled_blocks(rows.body)]
    starts = [block[0] for block in blocks if block[2:]]
    if starts[1:]:
        are_numbered = len({start.rstrip("0123456789") for start in starts}) == 1
        are_usual = are_numbered or sum(map(is_usual_title, starts)) * 4 >= len(starts)
        weight = 1.2 if are_usual else 0.85 if starts[2:] and all(map(str.istitle, starts)) else 0.5
        yield Way("columns", weight, "each block of lines, below its title")
    size, alike = Counter(map(len, blocks)).most_common(1)[0]
    firsts, lasts = (sum(len(block[end].split()) for block in blocks) for end in (0, -1))
    if blocks[5:] and alike > 0.8 * len(blocks) and (4 < size < 9 or lasts > 2 * firsts):
        yield Way("keyed", 1.05, "the first line of each block or pair")


def _table_ways(rows: Reading, titles: ColumnMatcher) -> Iterator[Way]:
    """Yields the readings of several columns: one of them, all of them, or a key with a list."""
    kind, named = titles.kind, named_columns(rows, titles)
    columns = {at: cells for at, cells in columns_of(rows.body).items() if at not in named}
    widths = Counter(max(line.filled, default=0) for line in rows.body)
    is_ragged = max(widths.values(), default=1) < 0.6 * len(rows.body) and len(widths) > 1
    merits = {at: merit(cells) for at, cells in columns.items() if not field_named_by(cells, kind)}
    likely = [at for at in merits if merits[at] >= 0.6 * max(merits.values())]
    likely.sort(key=lambda at: plain("".join(rows.titles[at : at + 1])) in HINT_TITLES)
    for place, weight in zip(likely, (0.9, 0.79, 0.75), strict=False):
        yield _column_way(rows, place, weight * (0.7 if is_ragged else 1), kind.label)
    if not columns:
        return
    # All columns are terms only if they are alike, and the worst is nearly as good as the best.
    words = [[*filter(has_letters, cells)] for cells in columns.values()]
    words = [cells for cells in words if len(cells) * 10 > len(rows.body)]
    weight = min(1, 1.15 * min(worth := [*map(merit, words)] or [0.1]) / max(worth))
    are_fields = named or are_field_titles(rows.titles) or len({*map(usual_form, words)}) > 1
    weight *= 1 if (is_ragged or words[2:]) and not are_fields else 0.65
    if rows.header_line:
        tops = [x for at, x in enumerate(rows.titles) if not "".join(rows.cells(at)).isdecimal()]
        weight = NAMED if tops[1:] and field_named_by(tops, kind) else weight
        yield Way("columns", weight, "each column, below its title")
    elif words[2:] and 0 in columns and len({*columns[0]}) == len(rows.body):
        are_usual = sum(map(is_usual_title, columns[0])) * 3 >= len(rows.body)
        stand_out = usual_form(words[0]).case > usual_form(words[1]).case
        if are_usual or is_ragged or (stand_out and words[3:]):
            odds = 1.15 if are_usual else 0.75 if stand_out and is_ragged else 0.85
            yield Way("columns", odds, "each row, after its title")
    yield Way("list", min(1, weight), "every cell")
    if (entries := list_field(kind)) and entries.required:
        yield Way("keyed", 1.2, f"the first cell of each row, with the others for {entries.name}")


def _column_way(rows: Reading, place: int, weight: float, label: str) -> Way:
    title = "".join(rows.titles[place : place + 1]).strip()
    column = title if rows.header_line == 0 and has_letters(title) else place + 1
    meaning = f"the column {quoted(title) if title else place + 1}"
    return Way("table", weight, meaning, f"{column}={label}")
