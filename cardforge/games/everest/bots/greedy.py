"""The bot that looks one mover ahead."""

import math
from collections.abc import Sequence
from statistics import fmean

from cardforge.games.everest import setup as spaces
from cardforge.games.everest.bots.base import Bot
from cardforge.games.everest.bots.guessing import has_hidden_hands, imagined
from cardforge.games.everest.rules import (
    SUPPLY_CARDS,
    WEIGHT_LIMIT,
    held_cards,
    landing,
    pickups,
)
from cardforge.games.everest.state import (
    BACKPACK,
    DECLINE,
    DRAW,
    LEAVE_BACKPACK,
    PASS,
    PAY,
    TAKE_BACKPACK,
    Action,
    State,
)

# What a landing is worth, in steps of progress.
GOAL = 100.0
SUPPLIES = 6.0
CARD = -3.0
SLIDE = -8.0
RETREAT = -30.0

_GUESSES = 4
"""How many deals a bot imagines when hands are hidden."""
_TRUST = 2.0
"""How much better the others' unseen movers must promise to be before it passes."""

Ratings = dict[int, float]
"""The worth of playing a mover next, by its steps."""


class GreedyBot(Bot):
    """Rates each mover by where it lands, and passes until the holder of the best is up."""

    def move(self, view: State, actions: Sequence[Action]) -> list[Action]:
        if has_hidden_hands(view):
            return [self._blind_move(view, PASS in actions)]
        ratings = self.ratings(view)
        hands, seat = view.movers, view.seat
        # Who has passed is not asked again, unless everyone passes (E8).
        holders = [*filter(None, hands[seat:] + hands[:seat])]
        unasked = len(holders) - view.passes or 1
        best, passes, steps = -math.inf, 0, 0
        for place in range(unasked):
            for mover in holders[place]:
                if ratings[mover] > best:
                    best, passes, steps = ratings[mover], place, mover
        return [PASS] * passes + [Action("move", (steps,))]

    def ratings(self, view: State) -> Ratings:
        ratings = {}
        for hand in view.movers:
            for steps in hand:
                if steps not in ratings:
                    ratings[steps] = self._worth(view, steps)
        return ratings

    def supply(self, view: State, actions: Sequence[Action]) -> Action:
        return max(actions, key=lambda action: self._gain(view, action))

    def equip(self, view: State, actions: Sequence[Action]) -> Action:
        if view.phase == PAY:
            return actions[0]
        if view.phase == BACKPACK:
            load = self.setup.weight(held_cards(imagined(self.setup, view, self.random)))
            return TAKE_BACKPACK if load > WEIGHT_LIMIT[False] else LEAVE_BACKPACK
        return max(actions, key=lambda drop: self.setup.weight(drop.values))

    def _worth(self, view: State, steps: int) -> float:
        setup = self.setup
        position = landing(setup, view, steps)
        if position is None:
            return 0
        if view.target is not None:
            return abs(position - view.position) - steps / 10
        kind, _, _, needs = setup.board[position]
        if needs and not view.stacks[position]:
            ways = setup.till.ways(position, view.held)
            return steps + (CARD * len(ways[0]) if ways else RETREAT)
        if kind == spaces.SUPPLY and (view.equipment_pile or pickups(setup, view, position)):
            return steps + SUPPLIES
        if kind == spaces.SLIDE:
            return steps + SLIDE
        return GOAL if kind in (spaces.BASE, spaces.SUMMIT) else steps

    def _gain(self, view: State, action: Action) -> float:
        """Cards won; those from a star ahead are worse than none, as it must be paid again."""
        if action == DECLINE:
            return 0
        if action == DRAW:
            return min(len(view.equipment_pile), SUPPLY_CARDS)
        star = action.values[0]
        return len(view.stacks[star]) if star > view.position else -1

    def _blind_move(self, view: State, may_pass: bool) -> Action:
        own = view.movers[view.seat]
        guesses = [imagined(self.setup, view, self.random) for _ in range(_GUESSES)]
        ratings = [self.ratings(guess) for guess in guesses]
        worth, steps = max((fmean(rated[steps] for rated in ratings), steps) for steps in set(own))
        if may_pass and fmean(max(rated.values()) for rated in ratings) > worth + _TRUST:
            return PASS
        return Action("move", (steps,))
