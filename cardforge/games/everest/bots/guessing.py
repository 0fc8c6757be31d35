"""What a seat can make of hands that it does not see."""

from collections.abc import Iterator
from itertools import chain
from random import Random

from cardforge.games.everest.referee.payments import Cards
from cardforge.games.everest.referee.rules import held_cards
from cardforge.games.everest.referee.setup import Setup
from cardforge.games.everest.referee.state import UNSEEN, EverestState


def has_hidden_hands(view: EverestState) -> bool:
    return UNSEEN in sum(view.movers + view.equipment, ())


def imaginings(setup: Setup, view: EverestState, random: Random) -> Iterator[EverestState]:
    """The view, again and again, its hidden hands dealt from the cards that it has not seen."""
    unseen_movers = _unseen(setup.movers, view.spent, *view.movers)
    deck = setup.starters + setup.others
    unseen_equipment = _unseen(deck, view.dropped, *view.stacks, *view.equipment)
    while True:
        guess = view.copy()
        guess.movers = _filled(view.movers, unseen_movers, random)
        guess.equipment = _filled(view.equipment, unseen_equipment, random)
        guess.held = setup.payments.tally(chain(*guess.equipment))
        yield guess


def team_cards(setup: Setup, view: EverestState, random: Random) -> Cards:
    """All hands' equipment, or one guess at it."""
    return held_cards(next(imaginings(setup, view, random)) if has_hidden_hands(view) else view)


def _unseen(deck: Cards, *heaps: Cards) -> list[int]:
    cards = list(deck)
    for card in chain(*heaps):
        if card != UNSEEN:
            cards.remove(card)
    return cards


def _filled(hands: tuple[Cards, ...], unseen: list[int], random: Random) -> tuple[Cards, ...]:
    left = unseen.copy()

    def drawn(hand: Cards) -> Cards:
        return tuple([left.pop(int(random.random() * len(left))) for _ in hand])

    return tuple([drawn(hand) if UNSEEN in hand else hand for hand in hands])
