"""Cards while they are being put together, and what a swap between two of them gains."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from cardforge.balance.targets import Targets, category_of, word_parts
from cardforge.model.deck import Deck
from cardforge.model.fields import Row
from cardforge.model.terms import parts as all_parts

FAULT = 10_000
"""The cost of a missed target. Terms that are merely alike cost 1, so they never outweigh it."""

_LINKING_OR_PLURAL = re.compile(r"(?<=...)(e?[sn]|e|['’]s)$")


@dataclass(eq=False, slots=True)
class DealtTerm:
    id: str
    tally: int
    parts: frozenset[str]
    themes: frozenset[str]
    """Its category and the stems of its parts, even `of`, which a card had better not repeat.

    Terms that share a part share a theme too, so one look clears most pairs.
    """
    fixed: bool = False


class Costs(dict[int, int]):
    """The cost of each tally, worked out once."""

    def __init__(self, targets: Targets | None) -> None:
        self.targets = targets

    def __missing__(self, tally: int) -> int:
        self[tally] = FAULT * self.targets.faults(tally).weight if self.targets else 0
        return self[tally]


class Dealer:
    """Makes the terms and hands of one deck. Without `variety`, only the targets count."""

    def __init__(self, deck: Deck, *, variety: bool) -> None:
        self.deck = deck
        self.variety = variety
        self.targets = Targets.of(deck)
        self.costs = Costs(self.targets)
        # A category with more terms than there are cards must repeat: trying is a waste of time.
        categories = Counter(map(category_of, deck.in_play.rows) if variety else ())
        cards = len(deck.in_play.rows) // deck.kind.rows_per_card
        self._spread = {name for name, terms in categories.items() if name and terms <= cards}

    def term(self, row: Row, *, fixed: bool = False) -> DealtTerm:
        parts = frozenset(word_parts(self.deck, row))
        themes = frozenset(self._themes(row, bool(parts))) if self.variety else parts
        tally = self.targets.tally(row) if self.targets else 0
        return DealtTerm(self.deck.id_of(row), tally, parts, themes, fixed)

    def _themes(self, row: Row, has_parts: bool) -> list[str]:
        every_part = all_parts(self.deck.split_of(row).lower()) if has_parts else ()
        themes = [_LINKING_OR_PLURAL.sub("", part) for part in every_part]
        if (category := category_of(row)) in self._spread:
            themes.append(f"category {category}")
        return themes

    def hand(self, number: int, terms: Iterable[DealtTerm]) -> "Hand":
        return Hand(number, list(terms), self.costs)

    def dealt(self, hands: Iterable["Hand"]) -> Deck:
        """The deck with each term of these hands on its card, or in the pool."""
        column = str(self.deck.kind.role("card"))
        return self.deck.updated(
            {term.id: {column: hand.number} for hand in hands for term in hand.terms}
        )


class Hand:
    """The terms of one card or, without a number, a term in the pool, where nothing costs."""

    __slots__ = ("clashes", "cost", "costs", "number", "tally", "terms")

    def __init__(self, number: int | None, terms: list[DealtTerm], costs: Costs) -> None:
        self.number = number
        self.costs = costs
        self.hold(terms)

    def hold(self, terms: list[DealtTerm]) -> None:
        self.terms = terms
        self.tally = sum([term.tally for term in terms])
        self.clashes = clashes_of(terms)
        self.cost = self.costs[self.tally] + self.clashes

    def clashes_after(self, given: DealtTerm, taken: DealtTerm) -> int:
        clashes = self.clashes
        for kept in self.terms:
            if kept is not given:
                clashes += _clash(kept, taken) - (_clash(kept, given) if self.clashes else 0)
        return clashes

    def exchange(self, given: DealtTerm, taken: DealtTerm) -> None:
        self.hold([*(term for term in self.terms if term is not given), taken])


_FREE = Costs(None)


def in_pool(term: DealtTerm) -> Hand:
    return Hand(None, [term], _FREE)


def clashes_of(terms: list[DealtTerm]) -> int:
    return sum([_clash(one, other) for one, other in combinations(terms, 2)])


def _clash(one: DealtTerm, other: DealtTerm) -> int:
    if one.themes.isdisjoint(other.themes):
        return 0
    return 1 if one.parts.isdisjoint(other.parts) else FAULT


class Swap(NamedTuple):
    gain: int
    hand: Hand
    given: DealtTerm
    partner: Hand
    taken: DealtTerm

    def make(self) -> None:
        self.hand.exchange(self.given, self.taken)
        self.partner.exchange(self.taken, self.given)


def best_swap(hand: Hand, partner: Hand, least_gain: int) -> Swap | None:
    """The swap that lowers the two hands' cost most, if it gains at least so much."""
    best = None
    before = hand.cost + partner.cost
    costs, partner_costs = hand.costs, partner.costs
    offered = [term for term in partner.terms if not term.fixed]
    for given in hand.terms:
        if given.fixed:
            continue
        for taken in offered:
            change = taken.tally - given.tally
            gain = before - costs[hand.tally + change] - partner_costs[partner.tally - change]
            if gain < least_gain:
                continue
            gain -= hand.clashes_after(given, taken) + partner.clashes_after(taken, given)
            if gain >= least_gain and (gain or change):
                best, least_gain = Swap(gain, hand, given, partner, taken), gain + 1
    return best
