"""Weighs what the first text of each group is: its title, its only term, or a term like the rest.

A group may be a column, a row, a block of lines, or a key with its list.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean, geometric_mean, median_low

from cardforge.tables.readings.column_matcher import has_word, is_usual_title
from cardforge.tables.readings.levels import gives_points
from cardforge.tables.readings.likeness import has_capital, has_letters, likeness, script_of

Group = list[str]

# A trait, and its odds if only the first text has it, if only the others do, and if all do.
_SIGNS: Sequence[tuple[Callable[[str], bool], float, float, float]] = (
    (gives_points, 1, 30, 0.1),
    (lambda text: not has_letters(text), 15, 300, 0.1),
    (lambda text: likeness(text) <= 0.6, 1, 4, 0.5),
    (lambda text: script_of(text) not in ("", "LATIN"), 4, 8, 1),
    (has_capital, 2.6, 4, 1),
    (lambda text: text.isupper() and len(text) > 3, 1.3, 1, 1),
    (lambda text: text.istitle() and " " in text, 0.25, 1, 1),  # A name, such as `Santa Claus`.
)
_MOST_HINTS = 10


def odds_of_heads(groups: Sequence[Group], are_alike: bool = False) -> float:
    """Gives the odds that the first texts are not of a sort with the others.

    Of a table's columns, one may settle it. Of groups that are alike, most must agree.
    """
    filled = ([x.strip() for x in group[:50] if any(map(str.isalnum, x))] for group in groups[:50])
    signs = [_odds_of_head(group[0], group[1:]) for group in filled if group[1:]] or [1]
    usual = median_low(signs) if are_alike else geometric_mean(signs)
    odds = 2.5 if are_topics([group[0] for group in groups[:50]]) else 0.2 if groups[1:] else 0.1
    return odds * usual ** min(6, len(signs))


def _odds_of_head(first: str, rest: Group) -> float:
    if first in rest:
        return 0.1
    odds = 2.5 if (are_few := len(set(rest)) * 3 <= len(rest)) else 1
    for trait, if_first, if_rest, if_all in _SIGNS:
        share = fmean(map(trait, rest))
        if trait(first):
            odds *= if_first if share < 0.12 else if_all if share > 0.5 else 1
        elif share > 0.9:
            odds *= if_rest
    odds = math.pow(max(0.1, odds), len(rest) / (len(rest) + 1))  # Few texts say little.
    if is_usual_title(first) or gives_points(first) > any(map(gives_points, rest)):
        return odds * 12
    is_topic = has_word(first, "topics") and not (are_few or are_topics(rest[:9]))
    return odds * (1 if not is_topic else 3 if first.islower() else 12)


def odds_of_terms(groups: Sequence[Group]) -> float:
    """Gives the odds that such heads are terms above hints: many, over a few each, no topics."""
    sizes = Counter(len(group) - 1 for group in groups)
    size, even = sizes.most_common(1)[0]
    if len(groups) < 3 or max(sizes) > 2 * _MOST_HINTS or size > _MOST_HINTS:
        return 0.01
    odds = len(groups) / max(2, size) * (1.3 if even > 0.8 * len(groups) and size < 8 else 0.3)
    return odds * (0.03 if are_topics([group[0] for group in groups]) else 1)


def are_topics(texts: Sequence[str]) -> bool:
    return sum(has_word(text, "topics", "themes") for text in texts) * 4 > max(4, len(texts))


def weight_of(odds: float) -> float:
    """Weighs a reading against one of weight 1, so that odds within three to one are asked."""
    return math.pow(odds, 0.2)
