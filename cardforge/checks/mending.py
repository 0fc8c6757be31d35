"""Bringing dealt cards to the targets while changing as few of them as possible."""

from collections.abc import Collection, Iterator, Sequence
from random import Random

from cardforge.checks.dealing import card_column, improve
from cardforge.checks.hands import Dealer, Hand, Swap, in_pool
from cardforge.checks.shortages import shortages
from cardforge.checks.targets import Targets
from cardforge.model.deck import Deck
from cardforge.model.fields import Row
from cardforge.model.progress import Progress, silent

_ROUNDS = 30
_TRIES_A_CARD = 4
_FEWEST_TRIES_A_ROUND = 20_000


def mend(
    deck: Deck, *, accepted: Collection[int] = (), seed: int = 0, progress: Progress = silent
) -> Deck:
    """The deck after swaps. No good card turns bad, and `accepted` cards stay as they are."""
    targets = Targets.required(deck)
    deck = _with_even_cards(deck, accepted)
    dealer = Dealer(deck, variety=False)
    hands = [
        dealer.hand(card.number, map(dealer.term, card.rows))
        for card in deck.cards
        if len(card.rows) == targets.size and card.number not in accepted
    ]
    pool = [in_pool(dealer.term(row)) for row in deck.pool if _is_ready(row)]
    mender = _Mender(hands, pool, Random(seed))
    mender.swap_singly(progress)
    if mender.failing() and not shortages(deck, targets):
        mender.swap_in_circles()
    return dealer.dealt(hands + pool)


def _is_ready(row: Row) -> bool:
    return row["mode"] is not None and row["points"] is not None


def _with_even_cards(deck: Deck, accepted: Collection[int]) -> Deck:
    """Takes the surplus off overfull cards, and fills holes with it and from the pool."""
    column, size = card_column(deck), deck.kind.rows_per_card
    cards = [card for card in deck.cards if card.number not in accepted]
    surplus = [row for card in cards for row in card.rows[size:]]
    fullest_first = sorted(cards, key=lambda card: -len(card.rows))
    holes = [card.number for card in fullest_first for _ in range(size - len(card.rows))]
    moves: dict[str, Row] = {deck.id_of(row): {column: None} for row in surplus}
    for row, number in zip([*surplus, *filter(_is_ready, deck.pool)], holes, strict=False):
        moves[deck.id_of(row)] = {column: number}
    return deck.updated(moves) if moves else deck


class _Mender:
    def __init__(self, hands: list[Hand], pool: list[Hand], chance: Random) -> None:
        self.hands = hands
        self.pool = pool
        self.chance = chance
        self.spoilt = [hand for hand in hands if hand.cost]
        """Cards that must be printed again anyway, so that changing them is free."""
        self._is_spoilt = set(self.spoilt)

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
        """One swap for each card, with a partner from the first circle that has any."""
        made = 0
        for hand in failing:
            for circle in circles:
                if hand.cost and (swap := _best(hand, self._some(circle, tries))):
                    swap.make()
                    self._spoil(swap.partner)
                    made += 1
                    break
        return made

    def swap_in_circles(self) -> None:
        """For faults that no single swap lessens: deals among ever more cards, and keeps the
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

    def _spoil(self, hand: Hand) -> None:
        if hand.number is not None and hand not in self._is_spoilt:
            self._is_spoilt.add(hand)
            self.spoilt.append(hand)


def _best(hand: Hand, partners: Sequence[Hand]) -> Swap | None:
    best = None
    for partner in partners:
        if best and best.gain >= hand.cost + partner.cost:
            continue
        for swap in _helpful(hand, partner):
            if best is None or swap.gain > best.gain:
                best = swap
    return best


def _helpful(hand: Hand, partner: Hand) -> Iterator[Swap]:
    """Swaps that help `hand` more than they harm `partner`, and leave a good partner good."""
    for given in hand.terms if partner is not hand else ():
        for taken in partner.terms:
            if hand.costs[hand.tally + taken.tally - given.tally] >= hand.cost:
                continue
            relief = hand.cost - hand.cost_after(given, taken)
            harm = partner.cost_after(taken, given) - partner.cost
            if relief > max(harm, 0) and (partner.cost or not harm):
                yield Swap(relief - harm, hand, given, partner, taken)
