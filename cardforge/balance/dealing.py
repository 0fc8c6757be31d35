"""Putting terms on cards: shuffle, then swap between a failing card and a random one."""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count, product
from random import Random

from cardforge.balance.targets import Targets, category_of, word_parts
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Row
from cardforge.model.progress import Progress, silent
from cardforge.model.terms import parts as all_parts

FAULT = 10_000
"""The cost of a missed target. Terms that are merely alike cost 1, so they never outweigh it."""

# Both grow with the number of cards and no faster, which keeps dealing linear.
_TRIES_A_CARD = 40
_IDLE_TRIES_A_CARD = 3
_FEWEST_CARDS_BUDGETED = 1_500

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
        """Gives the deck with each term of these hands on its card, or in the pool."""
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


_FREE = Costs(None)


def in_pool(term: DealtTerm) -> Hand:
    return Hand(None, [term], _FREE)


def clashes_of(terms: list[DealtTerm]) -> int:
    return sum([_clash(one, other) for one, other in combinations(terms, 2)])


def _clash(one: DealtTerm, other: DealtTerm) -> int:
    if one.themes.isdisjoint(other.themes):
        return 0
    return 1 if one.parts.isdisjoint(other.parts) else FAULT


def _swap(hand: Hand, partner: Hand) -> bool:
    """Makes the best swap of two hands' terms that does no harm. Tells whether it gained."""
    best, least_gain, before = None, 0, hand.cost + partner.cost
    costs, partner_costs = hand.costs, partner.costs
    ours, theirs = ([term for term in each.terms if not term.fixed] for each in (hand, partner))
    for given, taken in product(ours, theirs):
        change = taken.tally - given.tally
        gain = before - costs[hand.tally + change] - partner_costs[partner.tally - change]
        if gain >= least_gain:
            gain -= hand.clashes_after(given, taken) + partner.clashes_after(taken, given)
            if gain >= least_gain and (gain or change):
                best, least_gain = (given, taken), gain + 1
    if best:
        for each, (given, taken) in ((hand, best), (partner, best[::-1])):
            each.hold([*(term for term in each.terms if term is not given), taken])
    return hand.cost + partner.cost < before


def deal(
    deck: Deck,
    *,
    everything: bool = False,
    seed: int = 0,
    taken: Collection[int] = (),
    progress: Progress = silent,
) -> Deck:
    """Puts the pool on cards: first in the holes, then on new ones.

    Terms that are on a card stay there, unless `everything` is dealt anew. New cards avoid the
    `taken` numbers, which are those of the deck's family.
    """
    column = card_column(deck)
    if everything:
        deck = deck.with_rows({**row, column: None} for row in deck.rows)
    dealer, chance, size = Dealer(deck, variety=True), Random(seed), deck.kind.rows_per_card
    pool = [dealer.term(row) for row in deck.pool]
    chance.shuffle(pool)
    hands = _fill_holes(dealer, pool)
    numbers = _free_numbers(deck, taken)
    while len(pool) >= size:
        hands.append(dealer.hand(next(numbers), _take(pool, size)))
    left_over = [in_pool(term) for term in pool]
    improve(hands, hands + left_over, chance, progress)
    return dealer.dealt(hands)


def card_column(deck: Deck) -> str:
    if column := deck.kind.role("card"):
        return column
    raise CardforgeError(f"{deck.name} has no pool to deal from: each of its rows stands alone")


def _fill_holes(dealer: Dealer, pool: list[DealtTerm]) -> list[Hand]:
    """Fills the fullest cards first, so that a small pool completes as many as it can."""
    size, hands = dealer.deck.kind.rows_per_card, []
    for card in sorted(dealer.deck.cards, key=lambda card: -len(card.rows)):
        if pool and len(card.rows) < size:
            held = [dealer.term(row, fixed=True) for row in card.rows]
            hands.append(dealer.hand(card.number, held + _take(pool, size - len(held))))
    return hands


def _take(pool: list[DealtTerm], wanted: int) -> list[DealtTerm]:
    return [pool.pop() for _ in range(min(wanted, len(pool)))]


def _free_numbers(deck: Deck, taken: Collection[int]) -> Iterator[int]:
    """Gaps in the numbering, then the numbers after it."""
    used = {card.number for card in deck.cards}
    usual = max(taken, default=0) + 1 if deck.spec.extends else 1
    numbers = count(deck.spec.first_card or min(used, default=usual))
    return (number for number in numbers if number not in used and number not in taken)


def improve(
    hands: Sequence[Hand], partners: Sequence[Hand], chance: Random, progress: Progress = silent
) -> None:
    """Swaps until no hand has a cost, or swapping has stopped helping.

    A swap that gains nothing is made too: it passes a fault on to a card that may lose it.
    """
    waiting = deque(hand for hand in hands if hand.cost)
    queued = set(waiting)
    scale = min(len(partners) ** 2, max(len(partners), _FEWEST_CARDS_BUDGETED))
    idle = 0
    for attempt in range(_TRIES_A_CARD * scale):
        if not waiting or idle > _IDLE_TRIES_A_CARD * scale:
            return
        if attempt % 4096 == 0:
            progress("Dealing", len(hands) - len(waiting), len(hands))
        hand, partner = waiting.popleft(), chance.choice(partners)
        queued.remove(hand)
        idle = 0 if hand.cost and partner is not hand and _swap(hand, partner) else idle + 1
        for each in (hand, partner):
            if each.cost and each not in queued:
                waiting.append(each)
                queued.add(each)
