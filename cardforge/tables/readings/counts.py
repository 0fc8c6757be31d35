"""Finds the column of a designer's sheet that says how many copies each card has."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from cardforge.model.errors import quoted
from cardforge.model.fields import tidy
from cardforge.model.questions import Offer, OpenQuestion
from cardforge.tables.readings.card_table import own_titles
from cardforge.tables.readings.card_titles import means
from cardforge.tables.readings.column_matcher import plain
from cardforge.tables.readings.likeness import has_letters
from cardforge.tables.readings.reading import Reading

_COUNT = re.compile(r"[x×]? ?(\d{1,9})([.,]00?)? ?[x×]?", re.IGNORECASE)
_CERTAIN = re.compile("qty|quantity|copies|card|deck", re.IGNORECASE)
_MOST_USUAL_COPIES = 60


def count_column(reading: Reading, columns: Mapping[int, Sequence[str]]) -> list[int]:
    """Gives its place, if there is one. Asks where a column may as well be a number on the card."""
    titles = own_titles([*map(tidy, reading.titles)])
    found = {at: [int(x[1]) for x in map(_COUNT.fullmatch, xs) if x] for at, xs in columns.items()}
    # Under a clear title, a stray cell is a fault to be named, and no reason to doubt the rest.
    numeric = {at: own for at, own in found.items() if len(own) * 3 >= len(columns[at]) * 2}
    for at in (at for at in numeric if means(titles[at], "count")):
        is_among_statistics = len(numeric) > 3 and min(numeric) < at < max(numeric)
        is_doubtful = is_among_statistics or _count_up(numeric[at])
        if is_doubtful and not _CERTAIN.search(titles[at]):
            has_words = len(numeric[at]) < len(columns[at])
            raise _question(reading, at, numeric[at], not (has_words and is_among_statistics))
        return [at]
    serial = [at for at, x in numeric.items() if x[3:] and _count_up(x) and x == sorted({*x})]
    summed = [at for at, own in numeric.items() if _is_summed(reading, at, own)]
    for at in sorted(numeric, key=lambda at: not means(titles[at], "count_or_number")):
        title, numbers, cells = titles[at], numeric[at], columns[at]
        if at in serial or len(numbers) <= 0.9 * len(cells) or max(numbers) > _MOST_USUAL_COPIES:
            continue
        if title == "#" and not _count_up(numbers) and len({*numbers}) < len(numbers):
            return [at]
        are_tiers = numbers[9:] and numbers == sorted(numbers) and numbers[0] < numbers[-1]
        rise = are_tiers or _count_up(numbers)
        if _suggests_counts(title, cells):
            is_other = rise or _counts_other(title) or numbers.count(0) * 2 > len(numbers)
            raise _question(reading, at, numbers, not is_other)
        if rise or means(title, "statistic", "cost", "kind_of_cost", "type", "remark", "footnote"):
            continue
        is_apart = at == 0 or sum(map(bool, numeric.values())) == len(serial) + 1
        if summed == [at] or (is_apart and _hold_counts(reading, at, numbers)):
            raise _question(reading, at, numbers, is_likely=summed == [at])
    return []


def _count_up(numbers: Sequence[int]) -> bool:
    """Tells the cards' own numbers, most of which are one more than the last."""
    steps = [after - before for before, after in pairwise(numbers)]
    return len(steps) > 1 and steps.count(1) * 2 > len(steps)


def _hold_counts(reading: Reading, place: int, numbers: Sequence[int]) -> bool:
    """Tells a few values above 0 that every card has."""
    are_few = 0 not in numbers and len(reading.body) * 0.9 <= len(numbers) > 2 * len({*numbers}) > 2
    # An answer that names a column by its number would hold for a workbook's other sheets too.
    return are_few and (bool(reading.titles[place]) or not reading.grid.sheet)


def _suggests_counts(title: str, cells: Sequence[str]) -> bool:
    """Tells a title such as `Number`, one that is the size of the deck, or cells such as `x2`."""
    is_size = title.isdecimal() and int(title[:5]) >= max(len(cells), 20)
    are_times = all("x" in cell or "×" in cell for cell in cells)
    is_counted = means(title, "counted") and "0" not in cells and len({*cells}) * 2 < len(cells)
    return title == "#" or means(title, "count_or_number") or is_size or are_times or is_counted


def _counts_other(title: str) -> bool:
    """Tells `Player count` and `Deck` from `Count` and `Count in deck`."""
    words = re.findall(r"[^\W\d_]{4,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title))
    return plain(title) == "deck" or (len(words) > 1 and not any(means(x, "deck") for x in words))


def _is_summed(reading: Reading, place: int, numbers: Sequence[int]) -> bool:
    cards = {line.number for line in reading.body}
    others = {line.at(place).strip() for line in reading.grid.lines if line.number not in cards}
    totals = [*accumulate(numbers)][len(numbers) // 2 + 1 :]  # Spare cards may follow the sum.
    return any(str(total) in others for total in totals if total >= len(numbers))


def _question(reading: Reading, at: int, numbers: Sequence[int], is_likely: bool) -> OpenQuestion:
    column = (title := tidy(reading.titles[at])) or at + 1
    is_worded = has_letters(title) and not means(title, "count")
    named = quoted(title) if title else f"column {column}"
    own = re.sub(r"\W+", "_", title.lower()) if is_worded else "number" if title else named
    choices = [
        Offer(("--map", f"{column}=copies"), f"how many copies, {sum(numbers):,} cards in all"),
        Offer(("--map", f"{column}={own}"), "a number on the card, one card a row"),
    ]
    text = f"{reading.grid.source}: is {named} ({', '.join(map(str, numbers[:5]))}) a count?"
    return OpenQuestion(text, choices if is_likely else choices[::-1])
