"""What a seat can make of hands that it does not see."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from random import Random

from cardforge.games.everest.payments import Cards
from cardforge.games.everest.setup import Setup
from cardforge.games.everest.state import UNSEEN, State


def has_hidden_hands(view: State) -> bool:
    return UNSEEN in sum(view.movers + view.equipment, ())


def imagined(setup: Setup, view: State, random: Random) -> State:
    """The view with its hidden hands dealt at random from the cards that it has not seen."""
    movers = _filled(view.movers, setup.movers, view.spent, random)
    face_up = chain(view.dropped, *view.stacks)
    equipment = _filled(view.equipment, setup.starters + setup.others, face_up, random)
    held = setup.till.tally(chain(*equipment))
    return view.but(movers=movers, equipment=equipment, held=held)


def _filled(
    hands: tuple[Cards, ...], deck: Cards, face_up: Iterable[int], random: Random
) -> tuple[Cards, ...]:
    unseen = list((Counter(deck) - Counter(chain(face_up, *hands))).elements())
    random.shuffle(unseen)
    return tuple(tuple(unseen.pop() if card == UNSEEN else card for card in hand) for hand in hands)
