"""What each action does in Everest. The ids (E7) are those of docs/rules.md.

`apply` is pure: it makes the action's changes, with `advance`, to a copy of the state. `start`
waits for chance: while `to_shuffle` gives cards, apply a `shuffle` of them.
"""

from collections.abc import Callable

from cardforge.games.everest.phrases import Refusal
from cardforge.games.everest.referee import hands, phases, rules
from cardforge.games.everest.referee import setup as spaces
from cardforge.games.everest.referee.payments import Cards
from cardforge.games.everest.referee.setup import Setup
from cardforge.games.everest.referee.state import LOST, RESCUED, WON, EverestState
from cardforge.play.referee import Action


def start(setup: Setup) -> EverestState:
    """The starters and the tent are dealt, and the other cards wait for their shuffles (E4)."""
    pile = list(setup.others)
    tents = [card for card in pile if setup.equipment[card].text.casefold() == "tent"][:1]
    if tents:
        pile.remove(tents[0])
    empty_hands = ((),) * setup.seats
    state = EverestState(
        phases.SHUFFLE_EQUIPMENT,
        movers=empty_hands,
        equipment=empty_hands,
        stacks=((),) * len(setup.board),
        spent=setup.movers,
        equipment_pile=tuple(pile),
    )
    hands.deal_equipment(setup, state, (*setup.starters, *tents))
    return state


def settle(setup: Setup, state: EverestState, shuffled: Callable[[EverestState], Cards]) -> None:
    """Advances the state by the shuffles that are due."""
    while state.phase in phases.SHUFFLES:
        advance(setup, state, Action("shuffle", shuffled(state)))


def apply(setup: Setup, state: EverestState, action: Action) -> EverestState:
    """The state after `action`. Raises IllegalAction."""
    after = state.copy()
    advance(setup, after, action)
    return after


def advance(setup: Setup, state: EverestState, action: Action) -> None:
    """`apply` in place, for a caller who keeps no history. An illegal action spoils the state."""
    verb, values = action
    effect, allowed, _, _ = _VERBS[verb]
    if state.phase not in allowed:
        require_turn_for(setup, state, verb)
    effect(setup, state, values)


def require_turn_for(setup: Setup, state: EverestState, verb: str) -> None:
    _, allowed, rule, when = _VERBS[verb]
    if state.phase in allowed:
        return
    if state.phase == phases.MOVE:
        raise Refusal(rule, when)
    if state.phase == phases.PAY and setup.by_the_book:
        raise Refusal("E27", "first.pay_or_decline")
    raise Refusal(_WAITING[state.phase], f"first.{state.phase}")


def _shuffle(setup: Setup, state: EverestState, order: Cards) -> None:
    if sorted(order) != sorted(rules.to_shuffle(state) or ()):
        raise Refusal("E4", "other_cards")
    if state.phase == phases.SHUFFLE_EQUIPMENT:
        state.equipment_pile = order
        _take_supplies(setup, state)
    else:
        state.mover_pile, state.spent = order, ()
        state.mover_shuffles += 1
    _deal_movers(setup, state)


def _move(setup: Setup, state: EverestState, values: Cards) -> None:
    hands.spend_mover(state, values[0])
    state.moves += 1
    state.passes = 0
    position = rules.landing(setup, state, values[0])
    if position is None:
        _end_turn(setup, state)
        return
    state.position = position
    if state.target is None:
        _arrive(setup, state)
    elif state.target == position:
        state.target = None
        _stop_for_supplies(setup, state)
    else:
        _end_turn(setup, state)


def _arrive(setup: Setup, state: EverestState) -> None:
    position = state.position
    kind, _, _, needs = setup.board[position]
    if needs and not state.stacks[position]:
        if setup.payments.can_pay(position, state.held):
            state.phase = phases.PAY
            return
        state.target = rules.retreat_target(setup, state)
    elif kind == spaces.SUPPLY:
        _stop_for_supplies(setup, state)
        return
    elif kind == spaces.BASE or (kind == spaces.SUMMIT and setup.quick):
        state.phase, state.outcome = phases.OVER, WON
        return
    elif kind == spaces.SUMMIT:
        state.descending, state.stops = True, ()
    elif kind == spaces.SLIDE:
        state.position = rules.slide_end(setup, position, state.descending)
    _end_turn(setup, state)


def _stop_for_supplies(setup: Setup, state: EverestState) -> None:
    state.phase = phases.SUPPLY
    if setup.by_the_book:
        state.stops += (state.position,)


def _turn(setup: Setup, state: EverestState, _: Cards) -> None:
    if not setup.by_the_book:
        raise Refusal("E16", "no_turning")
    if state.target is None:
        raise Refusal("E27", "no_retreat")
    state.target = None


def _decline(setup: Setup, state: EverestState, _: Cards) -> None:
    if state.phase == phases.SUPPLY:
        _leave_supply(setup, state)
    elif setup.by_the_book:
        state.target = rules.retreat_target(setup, state)
        _end_turn(setup, state)
    else:
        raise Refusal("E14", "first.pay")


def _pass(setup: Setup, state: EverestState, _: Cards) -> None:
    if not rules.may_pass(state):
        raise Refusal("E8", "all_passed")
    state.passes += 1
    _end_turn(setup, state)


def _draw(setup: Setup, state: EverestState, _: Cards) -> None:
    _take_supplies(setup, state)
    _leave_supply(setup, state)


def _pickup(setup: Setup, state: EverestState, values: Cards) -> None:
    position = values[0]
    star = setup.board[position].star
    if not state.descending:
        raise Refusal("E10", "not_descending")
    if position not in setup.flanking_stars(state.position):
        raise Refusal("E10", "not_nearest", star=star)
    if not state.stacks[position]:
        raise Refusal("E10", "nothing_paid", star=star)
    hands.deal_equipment(setup, state, state.stacks[position])
    _stack(state, position, ())
    _leave_supply(setup, state)


def _leave_supply(setup: Setup, state: EverestState) -> None:
    if setup.backpack:
        state.phase = phases.BACKPACK
    else:
        _end_turn(setup, state)


def _pay(setup: Setup, state: EverestState, cards: Cards) -> None:
    position, payments = state.position, setup.payments
    hands.give_up(setup, state, cards, "E12")
    if not payments.is_exact(position, cards):
        if (spare := payments.spare_card(position, cards)) is not None:
            raise Refusal("E14", "needless", card=setup.texts([spare]))
        raise Refusal("E14", "in_part", lack=payments.lack(position, cards))
    _stack(state, position, cards)
    _end_turn(setup, state)


def _backpack(setup: Setup, state: EverestState, values: Cards) -> None:
    state.backpack = bool(values[0])
    _weigh(setup, state)


def _drop(setup: Setup, state: EverestState, cards: Cards) -> None:
    hands.give_up(setup, state, cards, "E24")
    state.dropped += cards
    if state.phase == phases.DROP:
        _weigh(setup, state)


def _weigh(setup: Setup, state: EverestState) -> None:
    if rules.overweight(setup, state):
        state.phase = phases.DROP
    elif state.moves:
        _end_turn(setup, state)
    else:
        state.phase = phases.MOVE


def _stuck(setup: Setup, state: EverestState, _: Cards = ()) -> None:
    state.phase = phases.OVER
    state.outcome = RESCUED if setup.payments.has_whistle(state.held) else LOST


def _end_turn(setup: Setup, state: EverestState) -> None:
    """The next seat that holds a mover is up (E8); if none does, more are dealt (E17)."""
    for seat in setup.clockwise[(state.seat + 1) % setup.seats]:
        if state.movers[seat]:
            state.phase, state.seat = phases.MOVE, seat
            return
    _deal_movers(setup, state)


def _deal_movers(setup: Setup, state: EverestState) -> None:
    """Deals, or goes on with a deal that had to wait for a shuffle (E5, E17, E23)."""
    first = (state.seat + 1) % setup.seats if state.moves else 0
    is_complete = hands.deal_movers(state, rules.MOVERS_A_DEAL[state.backpack], first)
    # The first shuffle is that of the set-up.
    may_shuffle = not setup.challenge or state.mover_shuffles < 2
    if not is_complete and state.spent and may_shuffle:
        state.phase = phases.SHUFFLE_MOVERS
    elif not state.moves:
        _weigh(setup, state)
    elif any(state.movers):
        state.phase, state.seat = phases.MOVE, first
    else:
        _stuck(setup, state)


def _take_supplies(setup: Setup, state: EverestState) -> None:
    hands.deal_equipment(setup, state, state.equipment_pile[: rules.SUPPLY_CARDS])
    state.equipment_pile = state.equipment_pile[rules.SUPPLY_CARDS :]


def _stack(state: EverestState, position: int, cards: Cards) -> None:
    state.stacks = (*state.stacks[:position], cards, *state.stacks[position + 1 :])


_Effect = Callable[[Setup, EverestState, Cards], None]

# Each verb's effect, the phases that allow it, and the rule and refusal when a mover is due.
_VERBS: dict[str, tuple[_Effect, tuple[str, ...], str, str]] = {
    "shuffle": (_shuffle, phases.SHUFFLES, "E17", "no_shuffle"),
    "move": (_move, (phases.MOVE,), "E7", ""),
    "pass": (_pass, (phases.MOVE,), "E8", ""),
    "turn": (_turn, (phases.MOVE,), "E27", ""),
    "stuck": (_stuck, (phases.MOVE,), "E20", ""),
    "draw": (_draw, (phases.SUPPLY,), "E9", "only_at_supply"),
    "decline": (_decline, (phases.SUPPLY, phases.PAY), "E9", "nothing_to_decline"),
    "pickup": (_pickup, (phases.SUPPLY,), "E10", "only_at_supply"),
    "pay": (_pay, (phases.PAY,), "E12", "only_at_star"),
    "backpack": (_backpack, (phases.BACKPACK,), "E24", "only_with_backpack"),
    "drop": (_drop, (phases.BACKPACK, phases.DROP), "E24", "only_with_backpack"),
}

_WAITING = {
    phases.SHUFFLE_EQUIPMENT: "E4",
    phases.SHUFFLE_MOVERS: "E17",
    phases.SUPPLY: "E9",
    phases.PAY: "E14",
    phases.BACKPACK: "E24",
    phases.DROP: "E24",
    phases.OVER: "E19",
}
