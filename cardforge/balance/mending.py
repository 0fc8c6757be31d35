"""Bringing dealt cards to the targets while changing as few of them as possible."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, product
from random import Random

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
    refilled = {card.number for card in deck.cards if len(card.rows) != targets.size}
    spoilt = [hand for hand in hands if hand.cost or hand.number in refilled]
    mender = _Mender(hands, pool, spoilt, targets, Random(seed))
    mender.swap_singly(progress)
    if mender.failing() and not shortages(even, targets):
        mender.swap_in_circles()
    return dealer.dealt(hands + pool)


def mend_changed(before: Deck, after: Deck, progress: Progress = silent) -> Deck:
    """Mends the cards that have changed. One that was faulty before, and has not, stays so."""
    dealer, size = Dealer(after, variety=False), after.kind.rows_per_card
    printed = {(card.number, card.fingerprint) for card in before.cards}
    faulty = {
        card.number
        for card in after.cards
        if (card.number, card.fingerprint) in printed
        and (len(card.rows) != size or dealer.hand(card.number, map(dealer.term, card.rows)).cost)
    }
    return mend(after, accepted=faulty, progress=progress)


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


@dataclass
class _Mender:
    hands: list[Hand]
    pool: list[Hand]
    spoilt: list[Hand]
    """The cards that must be printed again anyway, so that changing them is free."""
    targets: Targets
    chance: Random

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
                if hand.cost and (partner := _trade(hand, self._roomiest(hand, circle, tries))):
                    self.spoilt += [partner] if circle is self.hands else []
                    made += 1
                    break
        self.spoilt[:] = dict.fromkeys(self.spoilt)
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


def _trade(hand: Hand, partners: Sequence[Hand]) -> Hand | None:
    """Makes the best trade that helps a card and leaves a good partner good. Gives that partner."""
    best, gain, offers = None, 0, _offers(hand)
    for partner in partners:
        if partner is hand or gain >= (before := hand.cost + partner.cost):
            continue
        for (out, given), (back, taken) in chain(*map(product, offers, _offers(partner))):
            if (our_cost := hand.costs[hand.tally + back - out]) >= hand.cost:
                continue
            their_cost = partner.costs[partner.tally + out - back]
            if before - our_cost - their_cost <= gain or (their_cost and not partner.cost):
                continue
            ours = [*(term for term in hand.terms if term not in given), *taken]
            theirs = [*(term for term in partner.terms if term not in taken), *given]
            our_cost += clashes_of(ours)
            their_cost += clashes_of(theirs)
            is_harmless = our_cost < hand.cost and (partner.cost or not their_cost)
            if is_harmless and before - our_cost - their_cost > gain:
                best, gain = (partner, ours, theirs), before - our_cost - their_cost
    if best is None:
        return None
    partner, ours, theirs = best
    hand.hold(ours)
    partner.hold(theirs)
    return partner


def _offers(hand: Hand) -> list[list[tuple[int, tuple[DealtTerm, ...]]]]:
    """Lists each term, and each pair, with its tally: two outdate a print no more than one."""
    return [
        [(sum([term.tally for term in terms]), terms) for terms in combinations(hand.terms, count)]
        for count in ((1, 2) if len(hand.terms) <= _LARGEST_CARD_TRADING_PAIRS else (1,))
    ]
