"""Bot games of Everest on the referee's engine, and what they add up to.

A changed deck is shuffled as nearly like the usual one as it can be. Only then does a pair of
games on one seed differ by the change, and not by luck.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from random import Random
from statistics import fmean, median_low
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
from cardforge.games.everest.referee.setup import SAFE, SUPPLY, TROUBLE, Equipment, Setup, Space
from cardforge.games.everest.referee.state import (
    LOST,
    MOVE,
    PASS,
    PAY,
    RESCUED,
    SHUFFLE_EQUIPMENT,
    SHUFFLE_MOVERS,
    WON,
    EverestState,
)
from cardforge.play.batches import generator
from cardforge.play.simulation import Estimate, mean, paired_difference, share, usual_range

Card = TypeVar("Card", bound=Hashable)

SECONDS_A_MOVER, SECONDS_A_PASS = 20, 4
TIMING = f"Minutes assume {SECONDS_A_MOVER} s a mover and {SECONDS_A_PASS} s a pass."
_FEW_MOVERS, _FEW_STEPS = 3, 10
CLOSE = (
    f"An ending is close if within {_FEW_STEPS} steps of home the team lost or held a mover that "
    f"would have lost, or if it won with at most {_FEW_MOVERS} movers left."
)
_STRETCHES = 4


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


class Ending(NamedTuple):
    """How close games end: the share that is CLOSE, two medians of the wins, one of the defeats."""

    close_rate: float
    cards_left: int | None
    movers_left: int | None
    steps_to_go: int | None


class Stretch(NamedTuple):
    leg: str
    first: int
    last: int
    retreats: int
    defeats: int


class FatalStar(NamedTuple):
    position: int
    space: Space
    defeats: int
    share: float
    """Of all defeats."""


@dataclass(frozen=True)
class Expeditions:
    trial: EverestTrial
    expeditions: Sequence[Expedition]

    @property
    def games(self) -> int:
        return len(self.expeditions)

    @cached_property
    def outcomes(self) -> Counter[str | None]:
        return Counter(each.outcome for each in self.expeditions)

    @property
    def defeats(self) -> int:
        return self.outcomes[RESCUED] + self.outcomes[LOST]

    def rate(self, outcome: str | None) -> Estimate:
        return share(self.outcomes[outcome], self.games)

    @property
    def movers(self) -> Estimate:
        return mean([each.movers for each in self.expeditions])

    @property
    def usual_movers(self) -> list[float]:
        return usual_range([each.movers for each in self.expeditions])

    @property
    def minutes(self) -> float:
        passes = sum(each.passes for each in self.expeditions) / self.games
        return (self.movers.value * SECONDS_A_MOVER + passes * SECONDS_A_PASS) / 60

    @property
    def retreats(self) -> float:
        return fmean(len(each.retreats) for each in self.expeditions)

    @property
    def choice_rate(self) -> float:
        return fmean(each.choices for each in self.expeditions) / (self.movers.value or 1)

    @cached_property
    def ending(self) -> Ending:
        wins = [each for each in self.expeditions if each.outcome == WON]
        cards = [each.cards_left for each in wins]
        movers = [each.movers_left for each in wins if each.movers_left is not None]
        home = 2 * self.trial.setup.summit
        steps = [home - reached for reached in self._defeated_at]
        close = sum(each <= _FEW_STEPS for each in steps) + sum(
            0 < each.last_peril >= home - _FEW_STEPS or each.movers_left in range(_FEW_MOVERS + 1)
            for each in wins
        )
        medians = (median_low(each) if each else None for each in (cards, movers, steps))
        return Ending(round(close / self.games, 6), *medians)

    @cached_property
    def danger(self) -> list[Stretch]:
        """The way up and down in stretches, with the retreats and defeats of each."""
        summit, found = self.trial.setup.summit, []
        retreats = [at for each in self.expeditions for at in each.retreats]
        ends = sorted({summit * part // _STRETCHES for part in range(2 * _STRETCHES + 1)})
        for begin, end in pairwise(ends):
            first, last = (min(at, 2 * summit - at) for at in (begin + 1, end))
            counts = (sum(begin < at <= end for at in ats) for ats in (retreats, self._defeated_at))
            found.append(Stretch("up" if end <= summit else "down", first, last, *counts))
        return found

    @cached_property
    def _defeated_at(self) -> list[int]:
        return [each.reached for each in self.expeditions if each.outcome in (RESCUED, LOST)]

    @cached_property
    def fatal_stars(self) -> list[FatalStar]:
        """The worst first."""
        board = self.trial.setup.board
        counts = Counter(each.failed_at for each in self.expeditions if each.failed_at)
        ranked = sorted(counts, key=lambda position: (-counts[position], position))
        return [FatalStar(at, board[at], counts[at], counts[at] / self.defeats) for at in ranked]

    @property
    def out_of_movers(self) -> int:
        """The defeats that no star caused."""
        return self.defeats - sum(star.defeats for star in self.fatal_stars)

    @cached_property
    def card_use(self) -> list[tuple[Equipment, float]]:
        """Each design of equipment, with the share of games in which it paid; the least first."""
        counts = Counter(card for each in self.expeditions for card in each.paid)
        designs = enumerate(self.trial.setup.equipment)
        return sorted(((card, counts[i] / self.games) for i, card in designs), key=lambda u: u[1])

    @property
    def never_used(self) -> list[Equipment]:
        return [card for card, use in self.card_use if not use]

    def wins_over(self, other: "Expeditions") -> Estimate:
        """Estimates the difference in win rate, game by game."""
        ours, theirs = ([each.outcome == WON for each in s.expeditions] for s in (self, other))
        return paired_difference(ours, theirs)

    def movers_over(self, other: "Expeditions") -> Estimate:
        pairs = zip(self.expeditions, other.expeditions, strict=True)
        return mean([ours.movers - theirs.movers for ours, theirs in pairs])
