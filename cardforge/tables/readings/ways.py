"""Lists the shapes in which the rows under a header may be meant, and how likely each is."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from cardforge.model.errors import quoted
from cardforge.tables.grid import columns_of
from cardforge.tables.readings.column_matcher import ANY_CARD, ColumnMatcher, has_word, plain
from cardforge.tables.readings.columns import named_columns
from cardforge.tables.readings.groups import are_topics, odds_of_heads, odds_of_terms, weight_of
from cardforge.tables.readings.header import are_field_titles
from cardforge.tables.readings.levels import field_named_by, list_field
from cardforge.tables.readings.likeness import are_unlike, has_capital, has_letters, merit
from cardforge.tables.readings.outline import as_groups
from cardforge.tables.readings.reading import Reading
from cardforge.tables.readings.shapes import titled_blocks

NAMED = 3.0
"""The weight of a reading whose terms stand under a known title."""
_ASKED_FIRST = weight_of(2)
"""Above the plain reading, but too close to be taken unasked."""


class Way(NamedTuple):
    shape: str
    weight: float
    meaning: str
    mapping: str | None = None
    """Names the column of terms, where no title does."""


def ways_of(rows: Reading, titles: ColumnMatcher, shape: str | None) -> list[Way]:
    kind, named = titles.kind, {at: x for at, x in named_columns(rows, titles).items() if x}
    fields = {field.name for field, slot in named.values() if not (slot and field.name == kind.key)}
    # Ids name their rows only if they are a deck's, or no column is left for the terms.
    has_ids = kind.key in fields and (rows.is_from_deck(kind) or len(named) >= len(rows.titles))
    synonyms = {x.lower(): at for at, x in enumerate(rows.titles) if titles.means_label(x)}
    first = next((at for at, x in named.items() if x.slot == 1 and x.field.name == kind.label), 0)
    above = [at for at in range(first) if at not in named and merit(rows.cells(at)) > 0.8]
    if 1 < len(synonyms) != kind.rows_per_card and not titles.mapped and kind is not ANY_CARD:
        ways = [_column_way(rows, place, 1, kind.label) for place in synonyms.values()]
    elif above and rows.header_line and not titles.mapped:  # Such as `keyword, word 1, word 2`.
        weight = 0.9 if are_topics(rows.cells(above[0])) else _ASKED_FIRST
        stem = plain(rows.titles[first]).strip("1")
        ways = [Way("table", 1, "the numbered columns", f"{stem}={kind.label}")]
        ways += [_column_way(rows, above[0], weight, kind.label)]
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
    above = groupby(rows.body, lambda line: [*grid.headings.get(line.number, {}).values()][-1:])
    groups = [[*key, *(x.text for x in lines)] for key, lines in above if key]
    if groups[1:] and not field_named_by([group[0] for group in groups], titles.kind):
        odds = odds_of_terms(groups) * (1 if grid.has_keys else 0.3)
        if entries and (entries.required or (entries.printed and grid.has_keys)):
            yield Way("keyed", 1.5, "the headings or keys")
        elif odds > 0.1:
            yield Way("keyed", weight_of(min(2, odds)), "the headings or keys")
    is_plain = not grid.headings and grid.has_header is None and rows.body[3:]
    if is_plain and len(groups := as_groups(titled_blocks(rows.body))) > 1:
        heads, terms = odds_of_heads(groups, are_alike=True), odds_of_terms(groups)
        yield Way("columns", weight_of(min(2, heads) / (1 + terms)), "each block, below its title")
        # Four lines to each block are likelier a card; five to seven, a term with its hints.
        is_even = {len(group) for group in groups[:-1]} in ({2}, {5}, {6}, {7}, {5, 6}, {6, 7})
        if (odds := terms * max(heads, is_even)) > 0.3:
            yield Way("keyed", weight_of(min(2, odds)), "the first line of each block")


def _table_ways(rows: Reading, titles: ColumnMatcher) -> Iterator[Way]:
    """Yields the readings of several columns: one of them, all of them, or a key with a list."""
    kind, named = titles.kind, named_columns(rows, titles)
    columns = {at: cells for at, cells in columns_of(rows.body).items() if at not in named}
    widths = Counter(max(line.filled, default=0) for line in rows.body)
    is_ragged = max(widths.values(), default=1) < 0.6 * len(rows.body) and len(widths) > 2
    is_wide = rows.header_line is None and len(columns) > max(6, len(rows.body))
    merits = {at: merit(cells) for at, cells in columns.items() if not field_named_by(cells, kind)}
    tops = {at: "".join(rows.titles[at : at + 1]) for at in merits}
    ranks = {at: -has_word(x, "hint") or has_word(x, "name", "term") for at, x in tops.items()}
    likely = [at for at in merits if merits[at] >= 0.5 * max(merits.values())]
    likely.sort(key=lambda at: -ranks[at])
    for place, weight in zip(likely, (0.9, 0.75, 0.73), strict=False):
        weight *= 0.7 if is_ragged or is_wide else 0.8 if ranks[place] < ranks[likely[0]] else 1
        yield _column_way(rows, place, weight, kind.label)
    words = [[*filter(has_letters, cells)] for cells in columns.values()]
    if not (words := [cells for cells in words if len(cells) * 10 > len(rows.body)]):
        return
    # All columns are terms only if they are alike, and the worst is nearly as good as the best.
    are_fields = named or any(ranks.values()) or are_field_titles(rows.titles)
    are_alike = not are_fields and not any(are_unlike(words[0], each) for each in words[1:])
    weight = 1 if is_ragged else min(1, 1.05 * min(worth := [*map(merit, words)]) / max(worth))
    weight *= 1 if words[2:] and are_alike else 0.55
    yield Way("list", weight * (0.9 if rows.header_line else 1), "every cell")
    if rows.header_line:
        heads = [x for at, x in enumerate(rows.titles) if not "".join(rows.cells(at)).isdecimal()]
        weight = _ASKED_FIRST if are_topics(heads) else weight
        weight = NAMED if heads[1:] and field_named_by(heads, kind) else weight
        yield Way("columns", weight, "each column, below its title")
    elif words[2:] and len({*words[0]}) == len(rows.body):
        are_capitals = all(map(has_capital, words[0])) and not any(map(has_capital, words[1]))
        stand_out = are_capitals and (is_ragged or words[7:])
        weight = _ASKED_FIRST if stand_out or are_topics(words[0]) else 0.8 * is_ragged * weight
        yield Way("columns", weight, "each row, after its title")
    if (entries := list_field(kind)) and entries.required:
        yield Way("keyed", 1.2, f"the first cell of each row, with the others for {entries.name}")


def _column_way(rows: Reading, place: int, weight: float, label: str) -> Way:
    title = "".join(rows.titles[place : place + 1]).strip()
    column = title if rows.header_line == 0 and has_letters(title) else place + 1
    meaning = f"the column {quoted(title)}" if title else f"column {place + 1}"
    return Way("table", weight, meaning, f"{column}={label}")
