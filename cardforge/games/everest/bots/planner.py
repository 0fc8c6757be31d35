"""The bot that finds the best order of all the movers that the team holds."""

from collections import Counter
from collections.abc import Sequence

from cardforge.games.everest.bots.greedy import CARD, GOAL, SUPPLIES, GreedyBot, Rating
from cardforge.games.everest.bots.guessing import team_cards
from cardforge.games.everest.referee import phases
from cardforge.games.everest.referee import setup as spaces
from cardforge.games.everest.referee.payments import TEAM, Cards
from cardforge.games.everest.referee.rules import SLIDE_SPACES, WEIGHT_LIMIT, pickups, slide_end
from cardforge.games.everest.referee.setup import Setup
from cardforge.games.everest.referee.state import (
    LEAVE_BACKPACK,
    TAKE_BACKPACK,
    Action,
    EverestState,
)

_RETREAT = -40.0
_LONGER_DEALS = 12.0
"""What deals of six are worth to it, counted in needs ahead that its equipment could fill."""


class Planner(GreedyBot):
    """Tries every order of the held movers, and keeps the equipment that stars ahead ask for."""

    def rating(self, view: EverestState) -> Rating:
        if view.target is not None:
            return super().rating(view)
        return _Plan(self.setup, view).beginning_with

    def equip(self, view: EverestState, actions: Sequence[Action]) -> Action:
        if view.phase == phases.PAY and self.setup.by_the_book:
            return super().equip(view, actions)
        demand = self._demand(view)
        if view.phase == phases.PAY:
            return min(actions, key=lambda pay: self._use(pay.values, demand))
        cards = team_cards(self.setup, view, self.random)
        if view.phase == phases.BACKPACK:
            light, heavy = (self._packed(cards, WEIGHT_LIMIT[on], demand) for on in (False, True))
            loss = self._use(heavy, demand) - self._use(light, demand)
            return TAKE_BACKPACK if loss > _LONGER_DEALS else LEAVE_BACKPACK
        heavy_drops = [drop for drop in actions if self.setup.weight(drop.values)]
        return min(heavy_drops, key=lambda drop: self._use_a_kilo(drop.values[0], cards, demand))

    def _demand(self, view: EverestState) -> Counter[str]:
        """How often each item is still asked for; the descent passes every star again."""
        setup, here = self.setup, view.position
        ahead = range(here) if view.descending else range(here + 1, setup.summit)
        again = range(0 if view.descending or setup.quick else setup.summit)
        unpaid = (position for position in (*ahead, *again) if not view.stacks[position])
        return Counter(need.casefold() for each in unpaid for need in setup.board[each].needs)

    def _use(self, cards: Cards, demand: Counter[str]) -> float:
        """The needs that the cards could fill, each further copy of an item counting less."""
        copies = Counter(
            item for card in cards for item in self.setup.payments.items[card].elements()
        )
        wilds = copies.pop(TEAM, 0) * (1 + max(demand.values(), default=0))
        return wilds + sum(demand[item] * (2 - 2.0 ** (1 - n)) for item, n in copies.items())

    def _use_a_kilo(self, card: int, cards: Cards, demand: Counter[str]) -> float:
        others = tuple((Counter(cards) - Counter([card])).elements())
        gain = self._use((*others, card), demand) - self._use(others, demand)
        return gain / self.setup.equipment[card].weight

    def _packed(self, cards: Cards, limit: int, demand: Counter[str]) -> Cards:
        kept = list(cards)
        while self.setup.weight(kept) > limit:
            heavy = {card for card in kept if self.setup.equipment[card].weight}
            kept.remove(min(heavy, key=lambda card: self._use_a_kilo(card, tuple(kept), demand)))
        return tuple(kept)


class _Plan:
    """A search of what the held movers can do. Cards not yet drawn play no part in it."""

    def __init__(self, setup: Setup, view: EverestState) -> None:
        self.setup = setup
        self.view = view
        self._known: dict[tuple[object, ...], float] = {}

    def beginning_with(self, steps: int) -> float:
        view = self.view
        movers = tuple(sorted(sum(view.movers, ())))
        return self._playing(steps, movers, view.position, view.descending, view.held, ())

    def _best(self, movers: Cards, at: int, descending: bool, held: int, used: Cards) -> float:
        """`used` are the stars paid earlier in this plan."""
        if not movers:
            return 0
        key = movers, at, descending, held
        if key not in self._known:
            self._known[key] = max(
                self._playing(steps, movers, at, descending, held, used) for steps in set(movers)
            )
        return self._known[key]

    def _playing(
        self, steps: int, movers: Cards, at: int, descending: bool, held: int, used: Cards
    ) -> float:
        setup, view, payments = self.setup, self.view, self.setup.payments
        index = movers.index(steps)
        rest = movers[:index] + movers[index + 1 :]
        to = at - steps if descending else at + steps
        if not 0 <= to <= setup.summit:
            return self._best(rest, at, descending, held, used)
        kind, _, _, needs = setup.board[to]
        worth: float = steps
        if kind == spaces.BASE or (kind == spaces.SUMMIT and setup.quick):
            return 2 * GOAL + len(rest)
        if kind == spaces.SUMMIT:
            descending = True
            worth += SUPPLIES
        elif kind == spaces.SLIDE:
            to = slide_end(setup, to, descending)
            worth -= SLIDE_SPACES
        elif setup.by_the_book:
            pass  # No star can stop the team, so cards are worth nothing.
        elif kind == spaces.SUPPLY and (view.equipment_pile or pickups(setup, view, to)):
            worth += SUPPLIES
        elif needs and not view.stacks[to] and to not in used:
            if not (ways := payments.ways(to, held)):
                return _RETREAT
            worth += CARD * len(ways[0])
            held, used = held - payments.tally(ways[0]), (*used, to)
        return worth + self._best(rest, to, descending, held, used)
