"""Bringing dealt cards to the targets while changing as few of them as possible."""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations, product
from random import Random
from typing import NamedTuple

from cardforge.balance.dealing import (
    Dealer,
    DealtTerm,
    Hand,
    card_column,
    clashes_of,
    improve,
    in_pool,
)
from cardforge.balance.shortages import shortages
from cardforge.balance.targets import Targets
from cardforge.model.deck import Deck
from cardforge.model.fields import Row
from cardforge.model.progress import Progress, silent

_ROUNDS = 30
_TRIES_A_CARD = 4
_FEWEST_TRIES_A_ROUND = 20_000
_LARGEST_CARD_TRADING_PAIRS = 6

_Offers = list[list[tuple[int, tuple[DealtTerm, ...]]]]


def mend(
    deck: Deck, *, accepted: Collection[int] = (), seed: int = 0, progress: Progress = silent
) -> Deck:
    """Swaps terms. No good card turns bad, and `accepted` cards stay as they are."""
    even = _with_even_cards(deck, accepted)
    dealer = Dealer(even, variety=False)
    if (targets := dealer.targets) is None:
        return even
    hands = [
        dealer.hand(card.number, map(dealer.term, card.rows))
        for card in even.cards
        if len(card.rows) == targets.size and card.number not in accepted
    ]
    pool = [in_pool(dealer.term(row)) for row in even.pool if not targets.blanks_of(row)]
    mender = _Mender(hands, pool, targets, Random(seed))
    refilled = {card.number for card in deck.cards if len(card.rows) != targets.size}
    mender.spoil(hand for hand in hands if hand.cost or hand.number in refilled)
    mender.swap_singly(progress)
    if mender.failing() and not shortages(even, targets):
        mender.swap_in_circles()
    return dealer.dealt(hands + pool)


def _with_even_cards(deck: Deck, accepted: Collection[int]) -> Deck:
    """Takes the surplus off overfull cards, and fills holes with it and from the pool.

    Where that is not enough, the emptiest cards are broken up to fill the others, unless
    `game.toml` says how many cards the deck must have.
    """
    column, size, targets = card_column(deck), deck.kind.rows_per_card, Targets.of(deck)
    cards = [card for card in deck.cards if card.number not in accepted]
    short = sorted((card for card in cards if len(card.rows) < size), key=lambda c: -len(c.rows))
    loose = [row for card in cards for row in card.rows[size:]]
    ready = [row for row in deck.pool if not (targets and targets.blanks_of(row))]
    lack = sum(size - len(card.rows) for card in short) - len(loose) - len(ready)
    while lack > 0 and deck.spec.cards is None:
        loose += short.pop().rows
        lack -= size
    holes = [card.number for card in short for _ in range(size - len(card.rows))]
    moves: dict[str, Row] = {deck.id_of(row): {column: None} for row in loose}
    for row, number in zip(loose + ready, holes, strict=False):
        moves[deck.id_of(row)] = {column: number}
    return deck.updated(moves) if moves else deck


class _Mender:
    def __init__(
        self, hands: list[Hand], pool: list[Hand], targets: Targets, chance: Random
    ) -> None:
        self.hands = hands
        self.pool = pool
        self.targets = targets
        self.chance = chance
        self.spoilt: list[Hand] = []
        """Cards that must be printed again anyway, so that changing them is free."""
        self._is_spoilt: set[Hand] = set()

    def spoil(self, hands: Iterable[Hand]) -> None:
        for hand in hands:
            if hand.number is not None and hand not in self._is_spoilt:
                self._is_spoilt.add(hand)
                self.spoilt.append(hand)

    def failing(self) -> list[Hand]:
        return [hand for hand in self.spoilt if hand.cost]

    def swap_singly(self, progress: Progress) -> None:
        """Exhausts the swaps that are free before each round of those that spoil a good card."""
        tries = max(_FEWEST_TRIES_A_ROUND, _TRIES_A_CARD * len(self.hands))
        for _ in range(_ROUNDS):
            if not (failing := self.failing()):
                return
            progress("Balancing", len(self.spoilt) - len(failing), len(self.spoilt))
            each = tries // len(failing)
            mended = self._round(failing, [failing, self.spoilt], each)
            # A last few gains among a great many cards must not use up the rounds.
            if mended * 10 < len(failing):
                mended += self._round(failing, [self.spoilt, self.pool, self.hands], each)
            if not mended:
                return

    def _round(self, failing: list[Hand], circles: list[list[Hand]], tries: int) -> int:
        """Makes one swap for each card, with a partner from the first circle that has any."""
        made = 0
        for hand in failing:
            for circle in circles:
                if hand.cost and (trade := _best(hand, self._roomiest(hand, circle, tries))):
                    hand.hold(trade.ours)
                    trade.partner.hold(trade.theirs)
                    self.spoil([trade.partner])
                    made += 1
                    break
        return made

    def swap_in_circles(self) -> None:
        """Mends what no single swap lessens: deals among ever more cards, and keeps the
        result if it mends some and breaks none."""
        helpers = len(self.failing())
        while failing := self.failing():
            circle = list(dict.fromkeys([*failing, *self._some(self.hands, helpers)]))
            circle += self._some(self.pool, helpers)
            before = {hand: hand.terms for hand in circle}
            improve(failing, circle, self.chance)
            if not {hand for hand in circle if hand.cost} < set(failing):
                for hand, terms in before.items():
                    hand.hold(terms)
            if helpers >= len(self.hands):
                return
            helpers *= 2

    def _some(self, hands: list[Hand], most: int) -> list[Hand]:
        return self.chance.sample(hands, min(most, len(hands)))

    def _roomiest(self, hand: Hand, circle: list[Hand], most: int) -> list[Hand]:
        """Partners with most room for the points that `hand` must shed or gain come first.

        What room a swap leaves on them serves the next card for free. Tallies sort by points.
        """
        is_too_low = self.targets.faults(hand.tally).total_off < 0
        return sorted(self._some(circle, most), key=lambda each: each.tally, reverse=is_too_low)


class _Trade(NamedTuple):
    gain: int
    partner: Hand
    ours: list[DealtTerm]
    """The terms that the failing card holds afterwards; likewise `theirs`."""
    theirs: list[DealtTerm]


def _best(hand: Hand, partners: Sequence[Hand]) -> _Trade | None:
    best = None
    offers = _offers(hand)
    for partner in partners:
        if partner is not hand and not (best and best.gain >= hand.cost + partner.cost):
            best = _better_trade(hand, offers, partner, best)
    return best


def _offers(hand: Hand) -> _Offers:
    """Lists each term and pair with its tally: two terms outdate a print no more than one."""
    return [
        [(sum([term.tally for term in terms]), terms) for terms in combinations(hand.terms, count)]
        for count in ((1, 2) if len(hand.terms) <= _LARGEST_CARD_TRADING_PAIRS else (1,))
    ]


def _better_trade(hand: Hand, offers: _Offers, partner: Hand, best: _Trade | None) -> _Trade | None:
    """Finds a trade that beats `best` and leaves a good partner good, or else `best`."""
    before = hand.cost + partner.cost
    for our_offers, their_offers in zip(offers, _offers(partner), strict=False):
        for (out, given), (back, taken) in product(our_offers, their_offers):
            to_beat = before - (best.gain if best else 0)
            our_cost = hand.costs[hand.tally + back - out]
            if our_cost >= hand.cost:
                continue
            their_cost = partner.costs[partner.tally + out - back]
            if our_cost + their_cost >= to_beat or (their_cost and not partner.cost):
                continue
            ours = [*(term for term in hand.terms if term not in given), *taken]
            theirs = [*(term for term in partner.terms if term not in taken), *given]
            our_cost += clashes_of(ours)
            their_cost += clashes_of(theirs)
            is_harmless = our_cost < hand.cost and (partner.cost or not their_cost)
            if is_harmless and our_cost + their_cost < to_beat:
                best = _Trade(before - our_cost - their_cost, partner, ours, theirs)
    return best
