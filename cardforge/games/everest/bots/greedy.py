"""The bot that looks one mover ahead."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, islice

from cardforge.games.everest.bots.base import Bot
from cardforge.games.everest.bots.guessing import has_hidden_hands, imaginings, team_cards
from cardforge.games.everest.referee import phases
from cardforge.games.everest.referee import setup as spaces
from cardforge.games.everest.referee.rules import (
    SUPPLY_CARDS,
    WEIGHT_LIMIT,
    landing,
    may_pass,
    pickups,
)
from cardforge.games.everest.referee.state import (
    DECLINE,
    DRAW,
    LEAVE_BACKPACK,
    PASS,
    TAKE_BACKPACK,
    TURN,
    UNSEEN,
    Action,
    EverestState,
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

Rating = Callable[[int], float]
"""The worth of playing a mover next, by its steps."""


class GreedyBot(Bot):
    """Rates each mover by where it lands, and passes until the holder of the best is up."""

    def move(self, view: EverestState) -> Sequence[Action]:
        # Whoever may turn round passes any star for nothing, so no card is worth walking back for.
        if view.target is not None and self.setup.by_the_book:
            return [TURN]
        if has_hidden_hands(view):
            return self._blind_move(view)
        hands, seat = view.movers, view.seat
        # Who has passed is not asked again, unless everyone passes (E8).
        holders = [*filter(None, hands[seat:] + hands[:seat])]
        passes_to_reach: dict[int, int] = {}
        for passes in range(len(holders) - view.passes or 1):
            for steps in holders[passes]:
                if steps not in passes_to_reach:
                    passes_to_reach[steps] = passes
        if len(passes_to_reach) > 1:
            steps = max(passes_to_reach, key=self.rating(view))
        return _playing(steps, passes_to_reach[steps])

    def rating(self, view: EverestState) -> Rating:
        return partial(self._worth, view)

    def supply(self, view: EverestState, actions: Sequence[Action]) -> Action:
        return max(actions, key=lambda action: self._gain(view, action))

    def equip(self, view: EverestState, actions: Sequence[Action]) -> Action:
        if view.phase == phases.PAY:
            # By the book paying is a choice, and the whistle is worth more than a safe star.
            payments = self.setup.payments
            keeps = self.setup.by_the_book and payments.has_whistle(
                payments.tally(actions[0].values)
            )
            return DECLINE if keeps else actions[0]
        if view.phase == phases.BACKPACK:
            load = self.setup.weight(team_cards(self.setup, view, self.random))
            return TAKE_BACKPACK if load > WEIGHT_LIMIT[False] else LEAVE_BACKPACK
        return max(actions, key=lambda drop: self.setup.weight(drop.values))

    def _worth(self, view: EverestState, steps: int) -> float:
        setup = self.setup
        position = landing(setup, view, steps)
        if position is None:
            return 0
        if view.target is not None:
            return abs(position - view.position) - steps / 10
        kind, _, _, needs = setup.board[position]
        if setup.by_the_book and kind in (spaces.TROUBLE, spaces.SUPPLY):
            return steps
        if needs and not view.stacks[position]:
            ways = setup.payments.ways(position, view.held)
            return steps + (CARD * len(ways[0]) if ways else RETREAT)
        if kind == spaces.SUPPLY and (view.equipment_pile or pickups(setup, view, position)):
            return steps + SUPPLIES
        if kind == spaces.SLIDE:
            return steps + SLIDE
        return GOAL if kind in (spaces.BASE, spaces.SUMMIT) else steps

    def _gain(self, view: EverestState, action: Action) -> float:
        """Cards won; those from a star ahead are worse than none, as it must be paid again."""
        if action == DECLINE:
            return 0
        if action == DRAW:
            return min(len(view.equipment_pile), SUPPLY_CARDS)
        star = action.values[0]
        return len(view.stacks[star]) if star > view.position else -1

    def _blind_move(self, view: EverestState) -> Sequence[Action]:
        own = set(view.movers[view.seat])
        can_pass = may_pass(view) and any(UNSEEN in hand for hand in view.movers)
        if len(own) == 1 and not can_pass:
            return _playing(own.pop())
        ratings = []
        for guess in islice(imaginings(self.setup, view, self.random), _GUESSES):
            rating = self.rating(guess)
            movers = set(chain(*guess.movers)) if can_pass else own
            ratings.append({steps: rating(steps) for steps in movers})
        worth, steps = max((sum(rated[steps] for rated in ratings), steps) for steps in own)
        if sum(max(rated.values()) for rated in ratings) > worth + _TRUST * _GUESSES and can_pass:
            return [PASS]
        return _playing(steps)


@cache
def _playing(steps: int, after_passes: int = 0) -> Sequence[Action]:
    return (*[PASS] * after_passes, Action("move", (steps,)))
