"""Tells a designer's sums and scratch cells from the cards that they stand beside or below."""

from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import groupby
from statistics import mean, median

from cardforge.model.fields import tidy
from cardforge.tables.grid import GridRow, UnusableCell, columns_of, skipped
from cardforge.tables.readings.card_titles import means
from cardforge.tables.readings.reading import Reading


def blocks_of_columns(table: Reading) -> list[list[int]]:
    """Divides the columns at the empty ones."""
    used = {at for line in table.body for at in line.filled}
    runs = groupby(range(len(table.titles)), lambda at: at in used or bool(tidy(table.titles[at])))
    return [list(block) for is_used, block in runs if is_used]


def is_tally(table: Reading, block: Sequence[int], cards: Sequence[GridRow]) -> bool:
    """Tells columns that have a total, or whose words are those of the cards: `Spell, 12`."""
    words = [x for line in table.body for at in block if is_worded(x := line.at(at))]
    known = {x.strip().lower() for line in cards for x in line.cells}
    has_total = any(map(_has_total, [*words, *(table.titles[at] for at in block)]))
    is_small = sum(bool(table.titles[at]) for at in block) < 4 or not table.titles[block[0]]
    are_known = sum(x.strip().lower() in known for x in words) * 2 > len(words)
    return are_known or (has_total and is_small and all(len(x) < 30 for x in words))


def without_side_cells(table: Reading) -> Reading:
    """Empties the columns that sum, count or miss the cards."""
    titles, body, blocks = table.titles, table.body, blocks_of_columns(table)
    columns = {at: cells for at, cells in columns_of(body).items() if at < len(titles)}
    rows = {at: {n for n, x in enumerate(cells) if x.strip()} for at, cells in columns.items()}
    titled = {at: own for at, own in rows.items() if titles[at].strip()}
    if not titled:
        return table
    main = max(blocks, key=lambda block: sum(len(titled.get(at, ())) for at in block))
    name = next((at for at in titled if means(titles[at], "name")), main[0])
    main = [*range(min(name, main[0]), main[-1] + 1)]
    cards = set().union(*(titled.get(at, ()) for at in main))
    untitled = rows.keys() - titled.keys()
    aside = {at for at in untitled if not rows[at] & cards or _say_nothing(columns[at])}
    totals = {at: [columns[at][n] for n in rows[at] & cards] for at in untitled}
    if sums := [at for at, cells in totals.items() if any(means(x, "total") for x in cells)]:
        aside |= {at for at in untitled if at >= min(sums) and len(rows[at]) * 2 <= len(cards)}
    aside |= {
        at for at in titled if titled[at] == {0} and len(cards) > 2 and _has_total(titles[at])
    }
    own_cells = [GridRow(line.number, [*map(line.at, main)]) for line in body]
    last = [at for at in main if at > max(titled)]  # A tally may touch the table.
    if last[1:] and max(n for at in last for n in rows.get(at, [0])) * 3 < max(cards):
        before = [GridRow(line.number, line.cells[: last[0]]) for line in body]
        aside |= set(last) if is_tally(table, last, before) else set()
    for block in [each for each in blocks if each[0] not in main]:
        own = set().union(*(rows.get(at, ()) for at in block))
        is_at_top = max(own, default=0) < 0.67 * max(cards)
        if all(is_worded(titles[at]) for at in block):
            is_list = own == {*range(len(own))} != cards
            is_scrap = own == {0} or ((is_at_top or is_list) and is_tally(table, block, own_cells))
        else:
            is_remark = len(block) == 1 and any(map(is_worded, columns.get(block[0], ())))
            is_scrap = is_at_top or not is_remark
        if len(own - cards) > 1 or (is_scrap and len(own) < 0.8 * len(cards)):
            aside |= set(block)
    if not aside:
        return table

    def kept(cells: Sequence[str]) -> list[str]:
        return ["" if at in aside else cell for at, cell in enumerate(cells)]

    gone = [c for at in sorted(aside) for c in [titles[at], *columns.get(at, ())] if c.strip()]
    body = [line for each in body if (line := GridRow(each.number, kept(each.cells))).filled]
    return replace(table, titles=kept(titles), body=body).noting(*skipped(gone, "beside the cards"))


def without_other_rows(table: Reading, headings: Set[int]) -> Reading:
    """Drops sums, rows that hold only a number or a remark, and scratch cells below a gap."""
    worded = [line for line in table.body if any(map(is_worded, line.cells))]
    if len(worded) < 2:
        return replace(table, body=[x for x in table.body if x.number not in headings])
    usual = median(len(line.filled) for line in worded)
    usual_words = median(sum(map(is_worded, line.cells)) for line in worded)
    shares = {at: mean(map(is_worded, cells)) for at, cells in columns_of(worded).items()}
    names = [at for at, share in shares.items() if share >= 0.8 * max(shares.values())]
    has_names = len(worded) > len(table.body) / 2 or usual > 2
    cards, others, is_scratch = list[GridRow](), list[str](), False
    set_off, commented = lines_set_off(table), _commented(table.body)
    for line in table.body:
        words = {at: cell for at, cell in line.filled.items() if is_worded(cell)}
        first = next(iter(words.values()), "")
        is_sparse = len(line.filled) < usual and len(line.filled) <= max(2, usual / 2)
        is_named = any(line.at(at).strip() for at in names) or not has_names
        is_total = len(words) == 1 and means(first, "total")
        is_total |= len(words) * 2 < usual_words + (len(line.filled) < usual) and _has_total(first)
        is_stray = line.number in set_off and (len(words) < 2 or names[0] not in words)
        goes_on = is_scratch and (is_sparse or (len(words) < 2 and names[0] not in words))
        is_scratch = bool(cards) and (is_total or goes_on or (is_sparse and is_stray))
        is_remark = len(line.filled) == 1 < usual and first.startswith(("#", "//"))
        is_remark |= line.number in commented
        is_other = (
            is_scratch
            or is_remark
            or (not is_named and (len(line.filled) * 2 <= usual or not words))
        )
        if line.number in headings:
            continue
        if is_other or (not cards and _is_legend(line, table.body[3:50])):
            others.append(line.text)
        else:
            cards.append(line)
    return replace(table, body=cards).noting(*skipped(others, "among the rows, as no cards"))


def _commented(lines: Sequence[GridRow]) -> range:
    """Gives the numbers of the lines from `/*` to `*/`."""
    start = next((line.number for line in lines if line.at(0).startswith("/*")), 0)
    ends = (line.number + 1 for line in lines if 0 < start <= line.number and "*/" in line.text)
    return range(start, next(ends, start))


def _is_legend(line: GridRow, cards: Sequence[GridRow]) -> bool:
    """Tells a row that says what each column holds: it has words where the cards have numbers."""
    numbers = [at for at, cells in columns_of(cards).items() if not any(map(is_worded, cells))]
    are_words = all(map(is_worded, line.filled.values()))
    return are_words and sum(line.at(at)[1:].isalpha() for at in numbers) > 1


def lines_set_off(table: Reading) -> set[int]:
    """Gives the numbers of the lines that have an empty one above them."""
    is_text = not table.grid.sheet  # Its line numbers count the breaks within cells too.
    ends = {n + is_text * "".join(cells).count("\n") for n, cells in table.grid.lines}
    return {line.number for line in table.grid.lines[1:] if line.number - 1 not in ends}


def is_worded(cell: str) -> bool:
    return not isinstance(cell, UnusableCell) and any(map(str.isalpha, cell))


def _has_total(cell: str) -> bool:
    return len(cell) < 40 and any(means(word, "total") for word in [cell, *cell.split()])


def _say_nothing(cells: Sequence[str]) -> bool:
    """Tells row numbers, and a mark that is the same in many rows."""
    filled = list(filter(None, cells))
    counts = ([str(first + n) for n in range(max(4, len(filled)))] for first in (0, 1))
    return filled in counts or (len(filled) > 3 and {*filled} in ({"*"}, {"|"}, {"-"}))
