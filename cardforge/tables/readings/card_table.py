"""Makes one table of the cards in a designer's sheet, which may hold several and their sums."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, zip_longest
from statistics import median

from cardforge.model.errors import quoted
from cardforge.model.fields import Field, tidy
from cardforge.tables.grid import DateCell, GridRow, SpannedCell, columns_of, skipped
from cardforge.tables.readings.card_titles import means
from cardforge.tables.readings.cell_cleanup import categories_filled_down
from cardforge.tables.readings.column_matcher import Column, plain
from cardforge.tables.readings.likeness import mean_likeness
from cardforge.tables.readings.reading import Reading
from cardforge.tables.readings.scraps import (
    blocks_of_columns,
    is_tally,
    is_worded,
    lines_set_off,
    without_other_rows,
    without_side_cells,
)

GROUP_MARK = ": "
"""Stands between the two titles of a column under a header of two rows."""
SECTION = "Section"
"""The title of the column that holds each card's heading."""

_NUMBER = re.compile(r"\W{0,2}\d[\d.,]*\W{0,2}")
_CARD_NUMBER = re.compile(r"^(card|karte|carte|carta)[\W_]*\d+", re.IGNORECASE)
_MARKED = re.compile(r"^(--|==|##|\*\*)|:$")
_LONGEST_HEADING, _LONGEST_GROUP, _LONGEST_STAT = 60, 30, 8


def card_table(reading: Reading, are_apart: bool = False) -> Reading:
    """Puts the sheet's tables under one row of titles, and leaves out what is no card.

    With `are_apart`, the `unlike_tables` have cards of their own.
    """
    if reading.header_line == 0 or len(reading.titles) < 2 or not reading.body:
        return reading
    if reading.grid.sheet:  # In a text file, a cell past the last title is a fault.
        lacking = max(len(line.cells) for line in reading.body) - len(reading.titles)
        reading = replace(reading, titles=[*reading.titles, *[""] * lacking])
    if turned := _turned(reading):
        return turned
    if reading.header_line and not _starts_of_like_tables(reading):
        reading = _under_both_headers(reading)
    bands = _below_each_other(reading)
    parts = [part for band in bands for part in _beside_each_other(band, are_apart)]
    tables = [_cards_of(without_side_cells(part)) for part in parts]
    notes = dict.fromkeys(note for table, _ in tables for note in table.grid.notes)
    united = _united(tables := [each for each in tables if each[0].body] or tables[:1])
    if SECTION in united.titles and (sections := [x for _, own in tables for x in own if x]):
        notes.pop(skipped(sections[:1], "above the header")[0], None)
        notes[f"took headings such as {quoted(sections[0])} for the cards below them"] = None
    if tables[1:]:
        notes[f"took {len(tables)} tables for one"] = None
    united = replace(united, grid=replace(reading.grid, notes=tuple(notes)))
    return _with_dates_as_text(_with_groups_filled(united))


def own_titles(titles: Sequence[str]) -> list[str]:
    """Drops the upper title of each column whose lower one is enough to tell it by."""
    lower = [title.rpartition(GROUP_MARK)[2] for title in titles]
    return [own if lower.count(own) == 1 else x for own, x in zip(lower, titles, strict=True)]


def _turned(reading: Reading) -> Reading | None:
    """Turns a table that has its titles in the first column, and a card in each of the others."""
    header = GridRow(reading.header_line or 0, reading.titles)
    firsts = [plain(x) for x in reading.cells(0)[:60] if means(x)]
    if not 1 < len(firsts) == len({*firsts}) or any(map(means, reading.titles[1:])):
        return None
    titles, *cards = columns_of([header, *reading.body][not header.filled :]).values()
    body = [GridRow(reading.body[0].number, cells) for cells in cards]
    turned = replace(reading, titles=[titles[0] or "Name", *titles[1:]], body=body)
    return turned.noting("took each column for a card")


def unlike_tables(table: Reading) -> list[list[int]]:
    """Finds the titled blocks beyond a gap that start with names, and so may be other cards."""
    found, (first, *blocks) = [], blocks_of_columns(table) or [[]]
    cards = [GridRow(line.number, [*map(line.at, first)]) for line in table.body]
    for block in blocks if first[1:] and not _starts_of_like_tables(table) else ():
        names = [*filter(str.strip, cells := table.cells(block[0]))]
        are_names = names[1:] and names == cells[: len(names)] and mean_likeness(names) > 0.75
        are_names = are_names and len({*names}) == len([*groupby(names)]) > 1
        is_titled = block[1:] and all(is_worded(table.titles[at]) for at in block)
        found += [block] if are_names and is_titled and not is_tally(table, block, cards) else []
    return found


def _below_each_other(reading: Reading) -> Iterator[Reading]:
    """Cuts a sheet at each further header. A caption above one becomes its table's first line."""
    above = [x for x in reading.grid.lines[:30] if x.number < (reading.header_line or 0)][-1:]
    tables = [(reading.titles, reading.header_line, [x for x in above if len(x.filled) == 1])]
    set_off = lines_set_off(reading)
    for line, following in zip_longest(reading.body, reading.body[1:]):
        body = tables[-1][2]
        has_caption = bool(body) and len(body[-1].filled) == 1 and body[-1].number in set_off
        if following and _is_header(line, following, reading, has_caption, line.number in set_off):
            own = [*map(line.at, range(max(len(line.cells), len(reading.titles))))]
            tables.append((own, line.number, [body.pop()] if has_caption else []))
        else:
            body.append(line)
    for titles, number, body in tables:
        table = replace(reading, titles=titles, header_line=number, body=body)
        if number != reading.header_line and is_tally(table, range(len(titles)), tables[0][2]):
            gone = [" ".join(filter(None, titles))]
            table = replace(table, body=[]).noting(*skipped(gone, "and its table, as sums"))
        yield table


def _is_header(
    line: GridRow, following: GridRow, top: Reading, has_caption: bool, is_set_off: bool
) -> bool:
    """Tells a line that repeats most titles, or stands apart and has words above numbers."""
    cells = line.filled
    if len(cells) < 2 or any(x[_LONGEST_HEADING:] or _NUMBER.fullmatch(x) for x in cells.values()):
        return False
    if any(following.at(at) == x for at, x in cells.items()):
        return False
    titles = [x.strip().lower() for x in top.titles if len(x) > 1]
    shared = {x.strip().lower() for x in cells.values()}.intersection(titles)
    in_place = {x for x, title in zip(line.cells, top.titles, strict=False) if x[1:] and x == title}
    is_repeated = len(shared) * 2 > max(len(cells), 2) or len(in_place) > 1
    if is_repeated or not (has_caption or is_set_off):
        return is_repeated
    tops = [line.at(at) for at, x in following.filled.items() if _NUMBER.fullmatch(x)]
    are_titles = all(is_worded(x) and len(x) > 1 for x in tops)
    has_lead = means(line.at(_lead(top)), "name") or not shared.isdisjoint(titles[:1])
    return has_lead or (are_titles and bool(tops if shared else has_caption and tops[1:]))


def _beside_each_other(table: Reading, are_apart: bool) -> list[Reading]:
    """Cuts a table at each column that starts another. Each keeps the caption above it."""
    starts = {*_starts_of_like_tables(table), *(x[0] for x in unlike_tables(table) if are_apart)}
    if not starts:
        return [table]
    above = [x for x in table.grid.lines[:30] if x.number < (table.header_line or 0)][-1:]
    lines = [*(x for x in above if x not in table.body[:1]), *table.body]
    return [
        replace(
            table,
            titles=table.titles[start:end],
            body=[x for number, cells in lines if (x := GridRow(number, cells[start:end])).filled],
        )
        for start, end in pairwise([0, *sorted(starts), len(table.titles)])
    ]


def _starts_of_like_tables(table: Reading) -> list[int]:
    """Finds where the first titles come again, or `Card 2` follows `Card 1`."""
    keys = {at: _key(title) for at, title in enumerate(table.titles) if title.strip()}
    counts = Counter(keys.values())
    # Each may start with a title of its own, such as its faction.
    skip = int(not any(means(x, "name") or counts[x] > 1 for x in [*counts][:1]))
    starts = [at for at, key in keys.items() if key in [*counts][skip:][:1]]
    if len({tuple(filter(str.strip, table.cells(at))) for at in starts}) < 2:
        return []
    ends = [*(at - skip for at in starts[1:]), len(table.titles)]
    first, *others = [
        [keys[x] for x in keys if a <= x < b] for a, b in zip(starts, ends, strict=True)
    ]
    if skip or any(at - 1 in keys for at in starts[1:]):
        are_like = all(x == first for x in others) and (first[1 + skip :] or first == ["card"])
        # Under `Front` and `Back`, they are one card.
        return ends[:-1] if are_like and _under_both_headers(table) is table else []
    return ends[:-1] if all(len({*x} & {*first}) > 1 for x in others) else []


def _key(title: str) -> str:
    return _CARD_NUMBER.sub(r"\1", tidy(title)).lower()


def _cards_of(table: Reading) -> tuple[Reading, list[str]]:
    """Gives the rows that are cards, and for each the heading that stands alone above it."""
    lines = [x for x in table.body if x.number > (table.header_line or 0)]
    usual, set_off = median([len(x.filled) for x in lines] or [0]), lines_set_off(table)
    lone = [x for x, below in pairwise(lines) if len(x.filled) == 1 < min(usual, len(below.filled))]
    lone = [x for x in lone if is_worded(x.text) and 1 < len(x.text) < _LONGEST_HEADING]
    are_capitals = sum("".join(x.cells[:2]).isupper() for x in lines) * 2 > len(lines)
    marked = {x.number for x in lone if _MARKED.search(x.text) or x.text.isupper() > are_capitals}
    headings = [x for x in lone if x.number in set_off or x.number in marked or x is lines[0]]
    if headings == lines[:1] and table.header_line:  # By itself, it may be an unfinished card.
        headings = lone if usual > 2 and lone[1:] else []
    cards = without_other_rows(replace(table, body=lines), {x.number for x in headings})
    headings[:0] = [x for x in table.body[:1] if x not in lines[:1] and len(x.filled) == 1]
    texts = ["", *(tidy(x.text).strip(" -=#*/:") for x in headings)]
    numbers = [x.number for x in headings]
    return cards, [texts[bisect(numbers, line.number)] for line in cards.body]


def _united(tables: Sequence[tuple[Reading, list[str]]]) -> Reading:
    """Sets tables below each other: their names in one column, and the rest by their titles."""
    top, titles = tables[0][0], dict[str | int, str]()
    rows, sections = list[tuple[int, dict[str | int, str], Sequence[str]]](), list[str]()
    are_unlike = len({_key(table.titles[_lead(table)]) for table, _ in tables}) > 1
    for table, headings in tables:
        own = [*_numbered([_CARD_NUMBER.sub(r"\1", x) if tables[1:] else x for x in table.titles])]
        keys, lead = [tidy(title).lower() or at for at, title in enumerate(own)], _lead(table)
        if titles and keys[lead] not in titles and (name := [*titles][_lead(top)]) not in keys:
            keys[lead] = name
        titles |= {key: title for key, title in zip(keys, own, strict=True) if key not in titles}
        rows += [(n, dict(zip(keys, x, strict=False)), x[len(keys) :]) for n, x in table.body]
        caption = own[lead].strip(" :") if are_unlike and not means(own[lead], "name") else ""
        sections += [each or caption for each in headings]
    body = [GridRow(n, [*(row.get(key, "") for key in titles), *rest]) for n, row, rest in rows]
    united = replace(top, titles=[*titles.values()], body=body)
    if not any(sections) or (top.header_line and len(set(sections)) < 2):
        return united
    united = united.with_column(Column(Field(SECTION)), sections)
    return replace(united, titles=list(_numbered(united.titles)), columns={})


def _lead(table: Reading) -> int:
    """Finds the column that is titled as the names, or else the first with a title."""
    ranks = [(not means(x, "name"), not x.strip()) for x in table.titles]
    return ranks.index(min(ranks))


def _with_groups_filled(table: Reading) -> Reading:
    """Repeats what the first column says only on the first card of each group."""
    first, *others = table.titles
    if not table.header_line or (first.strip() and not means(first, "type")):
        return table
    filled = categories_filled_down(replace(table, columns={0: Column(Field("category"))}))
    titles = [*_numbered([first.strip() or SECTION, *others])]
    return table if filled.body is table.body else replace(filled, titles=titles, columns={})


def _with_dates_as_text(table: Reading) -> Reading:
    """Takes a column of dates as it is shown. One date among other cells may be a mishap."""
    for place, cells in columns_of(table.body).items():
        if sum(isinstance(x, DateCell) for x in cells) * 2 > sum(map(bool, cells)):
            texts = [x.shown or x[:] if isinstance(x, DateCell) else x for x in cells]
            table = table.with_cells(place, texts)
    return table


def _numbered(titles: Sequence[str]) -> Iterator[str]:
    """Tells repeated titles apart, as `Cost` and `Cost (2)`."""
    seen = Counter[str]()
    for title in titles:
        seen[key := tidy(title).lower()] += 1
        yield f"{tidy(title)} ({seen[key]})" if key and seen[key] > 1 else title


def _under_both_headers(reading: Reading) -> Reading:
    lines, header = reading.grid.lines, GridRow(reading.header_line or 0, reading.titles)
    index = next(at for at, line in enumerate(lines) if line.number == header.number)
    first, *rest = reading.body
    is_merged_down = any(cell == header.at(at) for at, cell in first.filled.items())
    fills_gaps = not first.at(min(header.filled)) and first.filled.keys() - header.filled.keys()
    if (is_merged_down or fills_gaps) and (titles := _joined_titles(header, first, rest)):
        return replace(reading, titles=titles, body=rest)
    upper = lines[index - 1]
    if not index or not (titles := _joined_titles(upper, header, reading.body)):
        return reading
    above = [line.text for line in lines[: index - 1]]
    notes = [note for note in reading.grid.notes if not note.endswith("above the header")]
    grid = replace(reading.grid, notes=(*notes, *skipped(above, "above the header")))
    return replace(reading, titles=titles, grid=grid)


def _joined_titles(upper: GridRow, lower: GridRow, body: Sequence[GridRow]) -> list[str] | None:
    """Puts each group's title before those under it. None if the upper row names no groups."""
    cells = [*upper.filled.values(), *lower.filled.values()]
    if upper.number + 1 != lower.number or any(map(_NUMBER.fullmatch, cells)):
        return None
    own = [tidy(lower.at(at)) for at in range(max(len(upper.cells), len(lower.cells)))]
    has_merges = any(isinstance(cell, SpannedCell) for cell in upper.cells)
    groups: list[str] = []
    for at, title in enumerate(own):
        is_stat = title and all(len(line.at(at)) <= _LONGEST_STAT for line in body[:200])
        goes_on = is_stat or (title and own.count(title) > 1)
        goes_on = isinstance(upper.at(at), SpannedCell) if has_merges else goes_on
        groups.append(tidy(upper.at(at)) or (groups[-1] if at and goes_on else ""))
    spans = {group for group, following in pairwise(groups) if group and group == following}
    is_caption = len(upper.filled) == 1 and min(upper.filled) <= min(lower.filled)
    if not spans or is_caption or max(map(len, spans)) > _LONGEST_GROUP:
        return None
    pairs = zip(groups, own, strict=True)
    return [GROUP_MARK.join(filter(None, dict.fromkeys(pair))) for pair in pairs]
