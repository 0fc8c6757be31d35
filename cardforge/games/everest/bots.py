"""Players of Everest that are not people. Each decides from its seat's `view` alone.

    bot = BOTS["greedy"](setup, Random(seed))
    action = bot.choose(view(setup, state, hidden), legal_actions(setup, state))

One bot may play any number of seats.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from random import Random

from cardforge.games.everest.referee.payments import TEAM, Cards
from cardforge.games.everest.referee.rules import (
    WEIGHT_LIMIT,
    held_cards,
    landing,
    legal_actions,
    may_pass,
    may_turn,
    offers,
    pickups,
    retreat_target,
    slide_end,
)
from cardforge.games.everest.referee.setup import BASE, SLIDE, SUMMIT, SUPPLY, Setup
from cardforge.games.everest.referee.state import (
    AT_SUPPLY,
    BACKPACK,
    DECLINE,
    DRAW,
    LEAVE_BACKPACK,
    MOVE,
    PASS,
    PAY,
    STUCK,
    TAKE_BACKPACK,
    TURN,
    UNSEEN,
    Action,
    EverestState,
)
from cardforge.model.errors import CardforgeError, did_you_mean, quoted

# What a landing is worth, in steps of progress.
GOAL = 100.0
SUPPLIES = 6.0
CARD = -3.0
SLIDING = -8.0
RETREAT, PLANNED_RETREAT = -30.0, -40.0

_GUESSES = 4
"""How many deals a bot imagines when hands are hidden."""
_TRUST = 2.0
"""How much better the others' unseen movers must promise to be before it passes."""
_LONGER_DEALS = 12.0
"""What deals of six are worth to the planner, in needs ahead that its equipment could fill."""

Rating = Callable[[int], float]
"""The worth of playing a mover next, by its steps."""


class Bot:
    """Makes any legal move. The others improve on `move`, `supply` and `equip`."""

    def __init__(self, setup: Setup, random: Random) -> None:
        self.setup = setup
        self.random = random
        self._retreating = False

    def choose(self, view: EverestState, actions: Sequence[Action]) -> Action:
        """Picks one of the legal `actions`."""
        if view.phase == MOVE:
            return self.turn(view)[0]
        if view.phase == AT_SUPPLY:
            # Whoever walked back for cards takes some.
            needed = offers(self.setup, view, view.position) if self._retreating else []
            return self.supply(view, needed or actions)
        if DECLINE in actions and not offers(self.setup, view, retreat_target(self.setup, view)):
            actions = [action for action in actions if action != DECLINE]
        return self.equip(view, actions)

    def turn(self, view: EverestState) -> Sequence[Action]:
        """Picks an action when a mover is due, and maybe those of the next seats."""
        target = view.target
        self._retreating = target is not None
        # Where only the team can declare itself stuck, bots do so as E20 would.
        is_stranded = target is not None and not offers(self.setup, view, target)
        if is_stranded or not view.movers[view.seat]:
            return [STUCK]
        return self.move(view)

    def move(self, view: EverestState) -> Sequence[Action]:
        """Passes, plays a mover, or both."""
        actions = legal_actions(self.setup, view)
        return [self.random.choice([action for action in actions if action != STUCK])]

    def supply(self, view: EverestState, actions: Sequence[Action]) -> Action:
        """Draws, picks up or declines."""
        return self.random.choice(actions)

    def equip(self, view: EverestState, actions: Sequence[Action]) -> Action:
        """Pays, drops or decides on the backpack."""
        return self.random.choice(actions)


def has_hidden_hands(view: EverestState) -> bool:
    return UNSEEN in sum(view.movers + view.equipment, ())


def guessed_deals(setup: Setup, view: EverestState, random: Random) -> Iterator[EverestState]:
    """Yields the view again and again, its hidden hands dealt from the cards not seen."""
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
    """Gives all hands' equipment, or one guess at it."""
    return held_cards(next(guessed_deals(setup, view, random)) if has_hidden_hands(view) else view)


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


class GreedyBot(Bot):
    """Rates each mover by where it lands, and passes until the holder of the best is up."""

    def move(self, view: EverestState) -> Sequence[Action]:
        if may_turn(self.setup, view):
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
        if view.phase == PAY:
            # By the book paying is a choice, and the whistle is worth more than a safe star.
            payments = self.setup.payments
            keeps = DECLINE in actions and payments.has_whistle(payments.tally(actions[0].values))
            return DECLINE if keeps else actions[0]
        if view.phase == BACKPACK:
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
        if needs and not view.stacks[position]:
            ways = setup.payments.ways(position, view.held)
            return steps + (CARD * len(ways[0]) if ways else RETREAT)
        if kind == SUPPLY and (view.equipment_pile or pickups(setup, view, position)):
            return steps + SUPPLIES
        if kind == SLIDE:
            return steps + SLIDING
        return GOAL if kind in (BASE, SUMMIT) else steps

    def _gain(self, view: EverestState, action: Action) -> float:
        """Counts the cards won. Those of a star ahead are a loss, as it must be paid again."""
        if action == DECLINE:
            return 0
        if action == DRAW:
            return min(len(view.equipment_pile), self.setup.rules.supply)
        star = action.values[0]
        return len(view.stacks[star]) if star > view.position else -1

    def _blind_move(self, view: EverestState) -> Sequence[Action]:
        own = set(view.movers[view.seat])
        can_pass = may_pass(view) and any(UNSEEN in hand for hand in view.movers)
        if len(own) == 1 and not can_pass:
            return _playing(own.pop())
        ratings = []
        for guess in islice(guessed_deals(self.setup, view, self.random), _GUESSES):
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


class Planner(GreedyBot):
    """Tries every order of the held movers, and keeps the equipment that stars ahead ask for."""

    def rating(self, view: EverestState) -> Rating:
        if view.target is not None:
            return super().rating(view)
        return _Plan(self.setup, view).beginning_with

    def equip(self, view: EverestState, actions: Sequence[Action]) -> Action:
        demand = self._demand(view)
        if view.phase == PAY:
            payments = (action for action in actions if action != DECLINE)
            return min(payments, key=lambda pay: self._use(pay.values, demand))
        cards = team_cards(self.setup, view, self.random)
        if view.phase == BACKPACK:
            light, heavy = (self._packed(cards, WEIGHT_LIMIT[on], demand) for on in (False, True))
            loss = self._use(heavy, demand) - self._use(light, demand)
            return TAKE_BACKPACK if loss > _LONGER_DEALS else LEAVE_BACKPACK
        heavy_drops = [drop for drop in actions if self.setup.weight(drop.values)]
        return min(heavy_drops, key=lambda drop: self._use_a_kilo(drop.values[0], cards, demand))

    def _demand(self, view: EverestState) -> Counter[str]:
        """Counts how often each item is still asked for; the descent passes every star again."""
        setup, here = self.setup, view.position
        ahead = range(here) if view.descending else range(here + 1, setup.summit)
        again = range(0 if view.descending or setup.quick else setup.summit)
        unpaid = (position for position in (*ahead, *again) if not view.stacks[position])
        return Counter(need.casefold() for each in unpaid for need in setup.board[each].needs)

    def _use(self, cards: Cards, demand: Counter[str]) -> float:
        """Counts the needs that the cards could fill, each further copy of an item for less."""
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
        """Rates the best order of the movers. `used` are the stars paid earlier in this plan."""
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
        if kind == BASE or (kind == SUMMIT and setup.quick):
            return 2 * GOAL + len(rest)
        if kind == SUMMIT:
            descending = True
            worth += SUPPLIES
        elif kind == SLIDE:
            to = slide_end(setup, to, descending)
            worth -= setup.rules.slide
        elif kind == SUPPLY and (view.equipment_pile or pickups(setup, view, to)):
            worth += SUPPLIES
        elif needs and not view.stacks[to] and to not in used:
            if not (ways := payments.ways(to, held)):
                return PLANNED_RETREAT
            worth += CARD * len(ways[0])
            held, used = held - payments.tally(ways[0]), (*used, to)
        return worth + self._best(rest, to, descending, held, used)


BOTS: dict[str, type[Bot]] = {"random": Bot, "greedy": GreedyBot, "planner": Planner}


def bot_named(kind: str) -> type[Bot]:
    if kind not in BOTS:
        raise CardforgeError(f"there is no bot {quoted(kind)}; {did_you_mean(kind, BOTS)}")
    return BOTS[kind]
