"""Finds the table of cards in a designer's sheet, under one row of titles and without its sums."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import mean, median

from cardforge.model.fields import tidy
from cardforge.tables.grid import GridRow, SpannedCell, UnusableCell, columns_of, skipped
from cardforge.tables.readings.column_matcher import plain
from cardforge.tables.readings.reading import Reading

GROUP_MARK = ": "
"""Stands between the two titles of a column under a header of two rows."""

_NUMBER = re.compile(r"\W{0,2}\d[\d.,]*\W{0,2}")
_TOTAL = re.compile(
    r"(grand|deck|cards?)?(totals?|sums?|summe|gesamt|insgesamt|averages?|avg|mean|durchschnitt)"
    r"(of)?(cards?|count|qty|copies|karten|indeck|by\w+)?\d*"
)
_LONGEST_GROUP, _LONGEST_STAT = 30, 8


def card_table(reading: Reading) -> Reading:
    """Joins a header of two rows, and leaves out what stands beside and below the cards."""
    if not reading.header_line or len(reading.titles) < 2 or not reading.body:
        return reading
    if reading.grid.sheet:  # In a text file, a cell past the last title is a fault.
        lacking = max(len(line.cells) for line in reading.body) - len(reading.titles)
        reading = replace(reading, titles=[*reading.titles, *[""] * lacking])
    reading = _with_sections(_without_side_cells(_stacked(reading) or _under_both_headers(reading)))
    return _without_other_rows(replace(reading, titles=list(_numbered(reading.titles))))


def _stacked(reading: Reading) -> Reading | None:
    """Puts tables that stand side by side below each other, if they begin with the same title."""
    keys = {at: tidy(title).lower() for at, title in enumerate(reading.titles) if title.strip()}
    starts = [at for at, key in keys.items() if key == keys[min(keys)]]
    spans = pairwise([*starts, len(reading.titles)])
    tables = [{keys[at]: at for at in range(*span) if at in keys} for span in spans]
    places = {key: at for table in tables for key, at in table.items()}
    firsts = {tuple(filter(str.strip, reading.cells(at))) for at in starts}
    if len(firsts) < 2 or sum(map(len, tables)) < len(keys):
        return None
    if any(at - 1 in keys for at in starts[1:]):  # Under `Front` and `Back`, they are one card.
        is_whole = all(len(table) == len(places) > 1 for table in tables)
        if not is_whole or _under_both_headers(reading) is not reading:
            return None
    elif any(len(table.keys() & tables[0]) < 2 for table in tables):
        return None
    body = [
        GridRow(line.number, [line.at(table[key]) if key in table else "" for key in places])
        for table in tables
        for line in reading.body
    ]
    gone = [cell for line in reading.body for at, cell in line.filled.items() if at not in keys]
    notes = f"took {len(tables)} tables side by side for one", *skipped(gone, "beside the cards")
    titles = [reading.titles[at] for at in places.values()]
    return replace(reading, titles=titles, body=[x for x in body if x.filled]).noting(*notes)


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
    above = [" ".join(line.filled.values()) for line in lines[: index - 1]]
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


def _without_side_cells(reading: Reading) -> Reading:
    """Empties untitled columns that sum, count or miss the cards, and tables beyond a gap."""
    titles, body = reading.titles, reading.body
    columns = {at: cells for at, cells in columns_of(body).items() if at < len(titles)}
    rows = {
        at: {n for n, cell in enumerate(cells) if cell.strip()} for at, cells in columns.items()
    }
    runs = groupby(range(len(titles)), lambda at: at in rows or bool(titles[at].strip()))
    blocks = [list(block) for is_used, block in runs if is_used]
    titled = {at: own for at, own in rows.items() if titles[at].strip()}
    main = max(blocks, key=lambda block: sum(len(titled.get(at, ())) for at in block))
    cards = set().union(*(titled.get(at, ()) for at in main))
    untitled = rows.keys() - titled.keys()
    aside = {at for at in untitled if not rows[at] & cards or _are_row_numbers(columns[at])}
    if sums := [at for at in untitled if any(_is_total(columns[at][n]) for n in rows[at] & cards)]:
        aside |= {at for at in untitled if at >= min(sums) and len(rows[at]) * 2 <= len(cards)}
    for block in blocks:
        own = set().union(*(rows.get(at, ()) for at in block))
        is_short = len(block) > 1 and max(own, default=0) < 0.67 * max(cards, default=0)
        cells = (cell for at in block for cell in [titles[at], *columns.get(at, ())])
        is_untitled = block[0] in untitled or (own != cards and not untitled.isdisjoint(block))
        has_sums = own != cards and any(_is_total(cell.strip().partition(" ")[0]) for cell in cells)
        if block is not main and (len(own - cards) > 1 or is_short or is_untitled or has_sums):
            aside |= set(block)
    if not aside:
        return reading

    def kept(cells: Sequence[str]) -> list[str]:
        return ["" if at in aside else cell for at, cell in enumerate(cells)]

    gone = [c for at in sorted(aside) for c in [titles[at], *columns.get(at, ())] if c.strip()]
    body = [line for each in body if (line := GridRow(each.number, kept(each.cells))).filled]
    return replace(reading, titles=kept(titles), body=body).noting(
        *skipped(gone, "beside the cards")
    )


def _are_row_numbers(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    return any(filled == [str(first + n) for n in range(max(4, len(filled)))] for first in (0, 1))


def _with_sections(reading: Reading) -> Reading:
    """Makes a column of headings that stand alone above their cards, if the table starts so."""
    place, body, section = len(reading.titles), list[GridRow](), ""
    widths = [len(line.filled) for line in reading.body]
    if widths[:1] != [1] or widths[1:2] == [1] or median(widths) < 3 or widths.count(1) < 2:
        return reading
    for line in reading.body:
        if len(line.filled) == 1:
            section = "".join(line.cells)
        else:
            cells = [*map(line.at, range(place)), section, *line.cells[place:]]
            body.append(GridRow(line.number, cells))
    return replace(reading, titles=[*reading.titles, "Section"], body=body)


def _without_other_rows(reading: Reading) -> Reading:
    """Drops sums, rows that hold only a number or a remark, and scratch cells below a gap."""
    worded = [line for line in reading.body if any(map(_is_worded, line.cells))]
    if len(worded) < 2:
        return reading
    usual = median(len(line.filled) for line in worded)
    shares = {at: mean(map(_is_worded, cells)) for at, cells in columns_of(worded).items()}
    names = [at for at, share in shares.items() if share >= 0.8 * max(shares.values())]
    has_names = len(worded) > len(reading.body) / 2 or usual > 2
    cards, others, is_scratch = list[GridRow](), list[str](), False
    for before, line in pairwise([GridRow(reading.header_line or 0, ()), *reading.body]):
        words = {at: cell for at, cell in line.filled.items() if _is_worded(cell)}
        is_sparse = len(line.filled) < usual and len(line.filled) <= max(2, usual / 2)
        is_named = any(line.at(at).strip() for at in names) or not has_names
        # A text file's line numbers count the breaks within cells too.
        breaks = 0 if reading.grid.sheet else "".join(before.cells).count("\n")
        is_set_off = bool(cards) and line.number > before.number + breaks + 1
        is_total = len(words) == 1 and _is_total(*words.values()) and bool(cards)
        is_stray = is_set_off and (len(words) < 2 or names[0] not in words)
        is_scratch = is_total or (is_sparse and (is_scratch or is_stray))
        if is_scratch or (not is_named and (is_sparse or not words)):
            others.append(" ".join(line.filled.values()))
        else:
            cards.append(line)
    return replace(reading, body=cards).noting(*skipped(others, "among the rows, as no cards"))


def _is_worded(cell: str) -> bool:
    return not isinstance(cell, UnusableCell) and any(map(str.isalpha, cell))


def _is_total(cell: str) -> bool:
    return len(cell) < 40 and bool(_TOTAL.fullmatch(plain(cell)))
