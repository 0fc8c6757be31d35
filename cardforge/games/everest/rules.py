"""The rules of Everest as pure functions. The ids (E7) are those of docs/rules.md.

`start` waits for chance: while `to_shuffle` gives cards, apply a `shuffle` of them. `settle`
does that with a random generator.
"""

from collections.abc import Callable
from functools import cache
from random import Random

from cardforge.games.engine import Action, IllegalAction, listed
from cardforge.games.everest import setup as spaces
from cardforge.games.everest.payments import Cards
from cardforge.games.everest.setup import Setup
from cardforge.games.everest.state import (
    BACKPACK,
    DECLINE,
    DRAW,
    DROP,
    LEAVE_BACKPACK,
    LOST,
    MOVE,
    OVER,
    PASS,
    PAY,
    RESCUED,
    SHUFFLE_EQUIPMENT,
    SHUFFLE_MOVERS,
    STUCK,
    SUPPLY,
    TAKE_BACKPACK,
    UNSEEN,
    WON,
    State,
)

SUPPLY_CARDS = 4
SLIDE_SPACES = 3
MOVERS_A_DEAL = {False: 6, True: 4}
"""Without and with the backpack, as is the next."""
WEIGHT_LIMIT = {False: 4, True: 12}
MOVER_LIMIT = 500
"""Automated play stops here, unfinished (E26)."""


def start(setup: Setup) -> State:
    """The starters and the tent are dealt, and the other cards wait for their shuffles (E4)."""
    pile = list(setup.others)
    tents = [card for card in pile if setup.equipment[card].text.casefold() == "tent"][:1]
    if tents:
        pile.remove(tents[0])
    empty_hands = ((),) * setup.seats
    state = State(
        SHUFFLE_EQUIPMENT,
        movers=empty_hands,
        equipment=empty_hands,
        stacks=((),) * len(setup.board),
        spent=setup.movers,
        equipment_pile=tuple(pile),
    )
    return _deal_equipment(setup, state, (*setup.starters, *tents))


def to_shuffle(state: State) -> Cards | None:
    """The cards that chance must put in order before play goes on."""
    if state.phase == SHUFFLE_MOVERS:
        return state.spent
    return state.equipment_pile if state.phase == SHUFFLE_EQUIPMENT else None


def settle(setup: Setup, state: State, random: Random | None) -> State:
    """Makes the shuffles that are due; without a generator, the cards stay in order."""
    while (cards := to_shuffle(state)) is not None:
        order = list(cards)
        if random:
            random.shuffle(order)
        state = apply(setup, state, Action("shuffle", tuple(order)))
    return state


def legal_actions(setup: Setup, state: State) -> list[Action]:
    """The acting seat's choices. Payments come cheapest first, and drops one card at a time."""
    if state.phase == MOVE:
        return [*_turns(state.movers[state.seat], may_pass(state))]
    if state.phase == SUPPLY:
        stars = pickups(setup, state, state.position)
        return [DRAW, *(Action("pickup", (position,)) for position in stars), DECLINE]
    if state.phase == PAY:
        return [Action("pay", cards) for cards in setup.till.ways(state.position, state.held)]
    if state.phase in (BACKPACK, DROP):
        drops = [Action("drop", (card,)) for card in sorted(set(held_cards(state)))]
        return [TAKE_BACKPACK, LEAVE_BACKPACK, *drops] if state.phase == BACKPACK else drops
    return []


def apply(setup: Setup, state: State, action: Action) -> State:
    """The state after `action`. Raises IllegalAction."""
    effect, phases, _, _ = _VERBS[action.verb]
    if state.phase not in phases:
        require_turn_for(state, action.verb)
    return effect(setup, state, action.values)


def require_turn_for(state: State, verb: str) -> None:
    _, phases, rule, when = _VERBS[verb]
    if state.phase not in phases:
        if state.phase == MOVE:
            raise IllegalAction(rule, f"{when}; now play a mover")
        raise IllegalAction(*_WAITING[state.phase])


def view(setup: Setup, state: State, hidden: bool = False) -> State:
    """What the acting seat sees: never a pile's cards, and with `hidden` no hand but its own."""
    seen = state.but(
        mover_pile=(UNSEEN,) * len(state.mover_pile),
        equipment_pile=(UNSEEN,) * len(state.equipment_pile),
    )
    if not hidden:
        return seen

    def covered(hands: tuple[Cards, ...]) -> tuple[Cards, ...]:
        own = state.seat
        return tuple(h if seat == own else (UNSEEN,) * len(h) for seat, h in enumerate(hands))

    return seen.but(
        movers=covered(state.movers),
        equipment=covered(state.equipment),
        held=setup.till.tally(state.equipment[state.seat]),
    )


def landing(setup: Setup, state: State, steps: int) -> int | None:
    """Where a mover takes the pawn, before any slide; None if it overshoots (E16, E18)."""
    if state.target is not None:
        if state.descending:
            return min(state.position + steps, state.target)
        return max(state.position - steps, state.target)
    position = state.position - steps if state.descending else state.position + steps
    return position if 0 <= position <= setup.summit else None


def slide_end(setup: Setup, position: int, descending: bool) -> int:
    if descending:
        return min(position + SLIDE_SPACES, setup.summit)
    return max(position - SLIDE_SPACES, 0)


def pickups(setup: Setup, state: State, spot: int) -> list[int]:
    """The positions of the stars whose cards the supply spot at `spot` offers (E10)."""
    flanks = setup.flanking_stars(spot) if state.descending else []
    return [position for position in flanks if state.stacks[position]]


def may_pass(state: State) -> bool:
    return state.passes < len(state.movers) - state.movers.count(())


def held_cards(state: State) -> Cards:
    """All hands' equipment, clockwise from the acting seat."""
    hands = state.equipment[state.seat :] + state.equipment[: state.seat]
    return tuple(card for hand in hands for card in hand)


def overweight(setup: Setup, state: State) -> int:
    """The kilos that the team must drop (E24)."""
    if not setup.backpack:
        return 0
    return max(0, setup.weight(held_cards(state)) - WEIGHT_LIMIT[state.backpack])


def has_flight(setup: Setup, state: State) -> bool:
    """Whether a quick game's winners fly home (E22)."""
    return setup.quick and state.outcome == WON and setup.till.has_whistle(state.held)


@cache
def _turns(hand: Cards, passing: bool) -> tuple[Action, ...]:
    moves = (Action("move", (steps,)) for steps in sorted(set(hand)))
    return (*moves, PASS, STUCK) if passing else (*moves, STUCK)


def _shuffle(setup: Setup, state: State, order: Cards) -> State:
    if sorted(order) != sorted(to_shuffle(state) or ()):
        raise IllegalAction("E4", "a shuffle must hold the same cards as before")
    if state.phase == SHUFFLE_EQUIPMENT:
        return _deal_movers(setup, _take_supplies(setup, state.but(equipment_pile=order)))
    shuffled = state.but(mover_pile=order, spent=(), mover_shuffles=state.mover_shuffles + 1)
    return _deal_movers(setup, shuffled)


def _move(setup: Setup, state: State, values: Cards) -> State:
    steps, hand = values[0], state.movers[state.seat]
    if steps not in hand:
        holds = f"only {listed([str(each) for each in hand])}" if hand else "nor any other"
        raise IllegalAction("E7", f"this player holds no mover of {steps}, {holds}")
    position = landing(setup, state, steps)
    state = state.but(
        movers=_replaced(state.movers, state.seat, _without(hand, steps)),
        spent=(*state.spent, steps),
        moves=state.moves + 1,
        passes=0,
        position=state.position if position is None else position,
    )
    if position is not None and position == state.target:
        return state.but(target=None, phase=SUPPLY)
    if position is None or state.target is not None:
        return _end_turn(setup, state)
    return _arrive(setup, state)


def _arrive(setup: Setup, state: State) -> State:
    position = state.position
    kind, _, _, needs = setup.board[position]
    if kind == spaces.SUPPLY:
        return state.but(phase=SUPPLY)
    if kind == spaces.BASE or (kind == spaces.SUMMIT and setup.quick):
        return state.but(phase=OVER, outcome=WON)
    if kind == spaces.SUMMIT:
        state = state.but(descending=True)
    elif kind == spaces.SLIDE:
        state = state.but(position=slide_end(setup, position, state.descending))
    elif needs and not state.stacks[position]:
        if setup.till.can_pay(position, state.held):
            return state.but(phase=PAY)
        state = state.but(target=setup.retreat_target(position, state.descending))
    return _end_turn(setup, state)


def _pass(setup: Setup, state: State, _: Cards) -> State:
    if not may_pass(state):
        raise IllegalAction("E8", "everyone with a mover has passed, so the first passer must play")
    return state.but(seat=_next_holder(state, state.seat + 1), passes=state.passes + 1)


def _draw(setup: Setup, state: State, _: Cards) -> State:
    return _leave_supply(setup, _take_supplies(setup, state))


def _pickup(setup: Setup, state: State, values: Cards) -> State:
    position = values[0]
    star = setup.board[position].star
    if not state.descending:
        raise IllegalAction("E10", "paid cards can be picked up only on the descent")
    if position not in setup.flanking_stars(state.position):
        raise IllegalAction("E10", f"star {star} is not the nearest on either side of this spot")
    if not (cards := state.stacks[position]):
        raise IllegalAction("E10", f"no cards lie on star {star}")
    state = state.but(stacks=_replaced(state.stacks, position, ()))
    return _leave_supply(setup, _deal_equipment(setup, state, cards))


def _leave_supply(setup: Setup, state: State, _: Cards = ()) -> State:
    return state.but(phase=BACKPACK) if setup.backpack else _end_turn(setup, state)


def _pay(setup: Setup, state: State, cards: Cards) -> State:
    position, till = state.position, setup.till
    state = _give_up(setup, state, cards, "E12")
    if not till.is_exact(position, cards):
        if (spare := till.spare_card(position, cards)) is not None:
            text = setup.equipment[spare].text
            raise IllegalAction("E14", f"no card may be paid needlessly, and {text} can be spared")
        raise IllegalAction(
            "E14", f"a star is paid in full; this lacks {till.lack(position, cards)}"
        )
    return _end_turn(setup, state.but(stacks=_replaced(state.stacks, position, cards)))


def _backpack(setup: Setup, state: State, values: Cards) -> State:
    return _weigh(setup, state.but(backpack=bool(values[0])))


def _drop(setup: Setup, state: State, cards: Cards) -> State:
    state = _give_up(setup, state, cards, "E24").but(dropped=state.dropped + cards)
    return state if state.phase == BACKPACK else _weigh(setup, state)


def _weigh(setup: Setup, state: State) -> State:
    if overweight(setup, state):
        return state.but(phase=DROP)
    return _end_turn(setup, state) if state.moves else state.but(phase=MOVE)


def _stuck(setup: Setup, state: State, _: Cards = ()) -> State:
    outcome = RESCUED if setup.till.has_whistle(state.held) else LOST
    return state.but(phase=OVER, outcome=outcome)


def _end_turn(setup: Setup, state: State) -> State:
    if any(state.movers):
        return state.but(phase=MOVE, seat=_next_holder(state, state.seat + 1))
    return _deal_movers(setup, state)


def _deal_movers(setup: Setup, state: State) -> State:
    """Deals, or goes on with a deal that had to wait for a shuffle (E5, E17, E23)."""
    first = (state.seat + 1) % setup.seats if state.moves else 0
    hands = list(state.movers)
    dealt = sum(map(len, hands))
    due = MOVERS_A_DEAL[state.backpack] - dealt
    cards = state.mover_pile[:due]
    for seat, steps in enumerate(cards, first + dealt):
        hands[seat % setup.seats] += (steps,)
    state = state.but(movers=tuple(hands), mover_pile=state.mover_pile[due:])
    # The first shuffle is that of the set-up.
    may_shuffle = not setup.challenge or state.mover_shuffles < 2
    if len(cards) < due and state.spent and may_shuffle:
        return state.but(phase=SHUFFLE_MOVERS)
    if not state.moves:
        return _weigh(setup, state)
    return state.but(phase=MOVE, seat=first) if any(hands) else _stuck(setup, state)


def _take_supplies(setup: Setup, state: State) -> State:
    pile = state.equipment_pile
    rest = state.but(equipment_pile=pile[SUPPLY_CARDS:])
    return _deal_equipment(setup, rest, pile[:SUPPLY_CARDS])


def _deal_equipment(setup: Setup, state: State, cards: Cards) -> State:
    hands = list(state.equipment)
    clockwise = _clockwise(setup, state.seat)
    sizes = [len(hands[seat]) for seat in clockwise]
    for card in cards:
        fewest = sizes.index(min(sizes))
        sizes[fewest] += 1
        hands[clockwise[fewest]] += (card,)
    return state.but(equipment=tuple(hands), held=state.held + setup.till.tally(cards))


def _give_up(setup: Setup, state: State, cards: Cards, rule: str) -> State:
    """Takes each card from its first holder, clockwise from the acting seat."""
    hands = list(state.equipment)
    clockwise = _clockwise(setup, state.seat)
    for card in cards:
        for seat in clockwise:
            if card in hands[seat]:
                hands[seat] = _without(hands[seat], card)
                break
        else:
            raise IllegalAction(rule, f"no hand holds {setup.equipment[card].text}")
    return state.but(equipment=tuple(hands), held=state.held - setup.till.tally(cards))


def _clockwise(setup: Setup, first: int) -> list[int]:
    return [*range(first, setup.seats), *range(first)]


def _next_holder(state: State, seat: int) -> int:
    seats = len(state.movers)
    while not state.movers[seat % seats]:
        seat += 1
    return seat % seats


def _without(cards: Cards, card: int) -> Cards:
    index = cards.index(card)
    return cards[:index] + cards[index + 1 :]


def _replaced(heaps: tuple[Cards, ...], index: int, cards: Cards) -> tuple[Cards, ...]:
    changed = [*heaps]
    changed[index] = cards
    return tuple(changed)


_AT_SUPPLY = "that can be done only on arriving at a supply spot"
_WITH_BACKPACK = "that can be done only at a supply spot in the backpack variant"

# Each verb's effect, the phases that allow it, and the rule that says so.
_VERBS: dict[str, tuple[Callable[[Setup, State, Cards], State], tuple[str, ...], str, str]] = {
    "shuffle": (_shuffle, (SHUFFLE_EQUIPMENT, SHUFFLE_MOVERS), "E17", "no shuffle is due"),
    "move": (_move, (MOVE,), "E7", ""),
    "pass": (_pass, (MOVE,), "E8", ""),
    "stuck": (_stuck, (MOVE,), "E20", ""),
    "draw": (_draw, (SUPPLY,), "E9", _AT_SUPPLY),
    "decline": (_leave_supply, (SUPPLY,), "E9", _AT_SUPPLY),
    "pickup": (_pickup, (SUPPLY,), "E10", _AT_SUPPLY),
    "pay": (_pay, (PAY,), "E12", "a star is paid only on arrival, by a team that can pay in full"),
    "backpack": (_backpack, (BACKPACK,), "E24", _WITH_BACKPACK),
    "drop": (_drop, (BACKPACK, DROP), "E24", _WITH_BACKPACK),
}

_WAITING = {
    SHUFFLE_EQUIPMENT: ("E4", "the equipment must be shuffled first"),
    SHUFFLE_MOVERS: ("E17", "the movers must be shuffled first"),
    SUPPLY: ("E9", "at a supply spot the team must first draw, pick up or decline"),
    PAY: ("E14", "a team that can pay a star must pay it first"),
    BACKPACK: ("E24", "the team must first choose whether to take the backpack"),
    DROP: ("E24", "the team is over its weight limit and must drop equipment first"),
    OVER: ("E19", "the game is over"),
}
