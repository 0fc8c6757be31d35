"""A game of Everest by bots, on the referee's engine.

A changed deck is shuffled as nearly like the usual one as it can be. Only then does a pair of
games on one seed differ by the change, and not by luck.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from random import Random
from typing import NamedTuple, TypeVar

from cardforge.games.everest.bots import BOTS
from cardforge.games.everest.referee.effects import advance, settle, start
from cardforge.games.everest.referee.payments import Cards
from cardforge.games.everest.referee.rules import (
    MOVER_LIMIT,
    landing,
    legal_actions,
    offers,
    reshuffles_left,
    retreat_target,
    view,
)
from cardforge.games.everest.referee.setup import SAFE, SUPPLY, TROUBLE, Setup
from cardforge.games.everest.referee.state import (
    LOST,
    MOVE,
    PASS,
    PAY,
    RESCUED,
    SHUFFLE_EQUIPMENT,
    SHUFFLE_MOVERS,
    EverestState,
)
from cardforge.play.batches import generator

Card = TypeVar("Card", bound=Hashable)


def in_places_of(usual: Sequence[Card], cards: Sequence[Card]) -> list[Card | None]:
    """Puts each card where `usual` has its like. The others fill the gaps, and then the end."""
    left = Counter(cards)
    places: list[Card | None] = []
    for card in usual:
        places.append(card if left[card] > 0 else None)
        left[card] -= 1
    new = left.elements()
    return [*(next(new, None) if card is None else card for card in places), *new]


def shuffled(places: Sequence[int | None], random: Random) -> Cards:
    """Shuffles fairly, so that a card more or less moves at most one other card."""
    order: list[int | None] = []
    for last, card in enumerate(places):
        order.append(card)
        other = int(random.random() * (last + 1))
        order[last], order[other] = order[other], card
    while None in order:
        order[order.index(None)] = order[-1]
        order.pop()
    return tuple([card for card in order if card is not None])


class Expedition(NamedTuple):
    outcome: str | None
    """None for a game that reached the limit of movers."""
    movers: int
    passes: int
    failed_at: int | None
    """The position of the star that the team could not pay."""
    paid: tuple[int, ...]
    """The designs of equipment that paid a star."""
    retreats: tuple[int, ...]
    """Where each began, in steps of the way up and down again."""
    reached: int
    """Where the game ended, in the same steps."""
    choices: int
    last_peril: int
    """Where the team last held a mover that would have ended the game, in the same steps."""
    cards_left: int
    movers_left: int | None
    """None where they are reshuffled for ever."""


def _way_gone(setup: Setup, state: EverestState) -> int:
    return 2 * setup.summit - state.position if state.descending else state.position


def _prospect(setup: Setup, state: EverestState, steps: int) -> str | None:
    """Names what a mover would bring, other than distance; None if it gets the team no further."""
    if state.target is not None or (to := landing(setup, state, steps)) is None:
        return None
    kind, _, _, needs = setup.board[to]
    if needs and not state.stacks[to]:
        if setup.payments.can_pay(to, state.held):
            return PAY
        target = retreat_target(setup, replace(state, position=to))
        return TROUBLE if offers(setup, state, target) else LOST
    return SAFE if kind == TROUBLE or (kind == SUPPLY and not offers(setup, state, to)) else kind


def _movers_left(setup: Setup, state: EverestState) -> int | None:
    if (reshuffles := reshuffles_left(setup, state)) is None:
        return None
    return sum(map(len, state.movers)) + len(state.mover_pile) + reshuffles * len(setup.movers)


@dataclass(frozen=True)
class EverestTrial:
    """Everything about a bot game but its number."""

    setup: Setup
    bot: str
    seed: int
    hidden: bool = False
    usual: Setup | None = None
    """The game that this one is compared with, whose shuffles it follows as far as it can."""
    is_watched: bool = False
    """Whether its choices and perils are counted, which takes time."""

    @cached_property
    def _start(self) -> EverestState:
        return start(self.setup)

    @cached_property
    def _equipment(self) -> list[int | None]:
        setup, usual = self.setup, self.usual or self.setup
        piles = ([s.equipment[card] for card in start(s).equipment_pile] for s in (usual, setup))
        return [setup.equipment.index(card) if card else None for card in in_places_of(*piles)]

    @cached_property
    def _movers(self) -> list[int | None]:
        return in_places_of((self.usual or self.setup).movers, self.setup.movers)

    def _shuffled(self, number: int, state: EverestState) -> Cards:
        """Shuffles from a stream of chance of its own, whatever happened before."""
        if state.phase == SHUFFLE_EQUIPMENT:
            return shuffled(self._equipment, generator(self.seed, number, "equipment"))
        places = self._movers.copy()
        for held in sum(state.movers, ()):
            places[places.index(held)] = None
        return shuffled(places, generator(self.seed, number, f"movers {state.mover_shuffles}"))

    def __call__(self, number: int) -> Expedition:
        setup, hidden = self.setup, self.hidden
        chance = partial(self._shuffled, number)
        # Seeding takes time, and a bot that thinks and sees every hand leaves nothing to chance.
        seats = setup.seats if hidden or self.bot == "random" else 1
        streams = [generator(self.seed, number, f"seat {seat}") for seat in range(seats)]
        bot = BOTS[self.bot](setup, streams[0])
        state = self._start.copy()
        settle(setup, state, chance)
        passes = choices = last_peril = 0
        retreats = []
        paid: set[int] = set()
        while state.outcome is None and state.moves < MOVER_LIMIT:
            seen, bot.random = view(setup, state, hidden), streams[state.seat % seats]
            if state.phase == MOVE:
                if self.is_watched and not state.passes:
                    prospects = {_prospect(setup, state, steps) for steps in sum(state.movers, ())}
                    choices += len(prospects) > 1
                    last_peril = _way_gone(setup, state) if LOST in prospects else last_peril
                for action in bot.turn(seen):
                    passes += action is PASS
                    advance(setup, state, action)
            else:
                action = bot.choose(seen, legal_actions(setup, state))
                if state.phase == PAY:
                    paid.update(action.values)
                advance(setup, state, action)
            if seen.target is None and state.target is not None:
                retreats.append(_way_gone(setup, state))
            if state.phase == SHUFFLE_MOVERS:
                settle(setup, state, chance)
        # A bot gives up on the star itself, so with movers left that is where the pawn stands.
        gave_up = state.outcome in (RESCUED, LOST) and any(state.movers)
        failed_at = state.position if gave_up or state.is_stranded else None
        return Expedition(
            state.outcome,
            state.moves,
            passes,
            failed_at,
            tuple(paid),
            tuple(retreats),
            _way_gone(setup, state),
            choices,
            last_peril,
            sum(map(len, state.equipment)) + len(state.equipment_pile),
            _movers_left(setup, state),
        )
