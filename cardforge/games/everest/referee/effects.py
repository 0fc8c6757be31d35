"""What each action does in Everest. The ids (E7) are those of docs/rules.md.

`apply` is pure: it makes the action's changes, with `advance`, to a copy of the state. `start`
waits for chance: while `to_shuffle` gives cards, apply a `shuffle` of them.
"""

from collections.abc import Callable

from cardforge.games.everest.phrases import Refusal
from cardforge.games.everest.referee import rules
from cardforge.games.everest.referee import setup as spaces
from cardforge.games.everest.referee.payments import Cards
from cardforge.games.everest.referee.setup import Setup
from cardforge.games.everest.referee.state import (
    AT_SUPPLY,
    BACKPACK,
    DROP,
    LOST,
    MOVE,
    OVER,
    PAY,
    RESCUED,
    SHUFFLE_EQUIPMENT,
    SHUFFLE_MOVERS,
    SHUFFLES,
    WON,
    EverestState,
)
from cardforge.play.referee import Action


def start(setup: Setup) -> EverestState:
    """Deals the starters and the tent; the other cards wait for their shuffles (E4)."""
    pile = list(setup.others)
    tents = [card for card in pile if setup.equipment[card].text.casefold() == "tent"][:1]
    if tents:
        pile.remove(tents[0])
    empty_hands = ((),) * setup.seats
    state = EverestState(
        SHUFFLE_EQUIPMENT,
        movers=empty_hands,
        equipment=empty_hands,
        stacks=((),) * len(setup.board),
        spent=setup.movers,
        equipment_pile=tuple(pile),
    )
    _deal_equipment(setup, state, (*setup.starters, *tents))
    return state


def settle(setup: Setup, state: EverestState, shuffled: Callable[[EverestState], Cards]) -> None:
    """Advances the state by the shuffles that are due."""
    while state.phase in SHUFFLES:
        advance(setup, state, Action("shuffle", shuffled(state)))


def apply(setup: Setup, state: EverestState, action: Action) -> EverestState:
    """Gives the state after `action`. Raises IllegalAction."""
    after = state.copy()
    advance(setup, after, action)
    return after


def advance(setup: Setup, state: EverestState, action: Action) -> None:
    """Does `apply` in place, keeping no history. An illegal action spoils the state."""
    verb, values = action
    effect, allowed, _, _ = _VERBS[verb]
    if state.phase not in allowed:
        require_turn_for(setup, state, verb)
    effect(setup, state, values)


def require_turn_for(setup: Setup, state: EverestState, verb: str) -> None:
    _, allowed, rule, when = _VERBS[verb]
    if state.phase in allowed:
        return
    if state.phase == MOVE:
        raise Refusal(rule, when)
    if state.phase == PAY and setup.by_the_book:
        raise Refusal("E27", "first.pay_or_decline")
    raise Refusal(_WAITING[state.phase], f"first.{state.phase}")


def _shuffle(setup: Setup, state: EverestState, order: Cards) -> None:
    if sorted(order) != sorted(rules.to_shuffle(state) or ()):
        raise Refusal("E4", "other_cards")
    if state.phase == SHUFFLE_EQUIPMENT:
        state.equipment_pile = order
        _take_supplies(setup, state, rules.FIRST_CARDS)
    else:
        state.mover_pile, state.spent = order, ()
        state.mover_shuffles += 1
    _deal_movers(setup, state)


def _move(setup: Setup, state: EverestState, values: Cards) -> None:
    _spend_mover(state, values[0])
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
        _stop_for_supplies(state)
    else:
        _end_turn(setup, state)


def _arrive(setup: Setup, state: EverestState) -> None:
    position = state.position
    kind, _, _, needs = setup.board[position]
    if needs and not state.stacks[position]:
        if setup.payments.can_pay(position, state.held):
            state.phase = PAY
            return
        target = rules.retreat_target(setup, state)
        if setup.ends_when_stuck and not rules.offers(setup, state, target):
            state.is_stranded = True
            _stuck(setup, state)
            return
        state.target = target
    elif kind == spaces.SUPPLY:
        _stop_for_supplies(state)
        return
    elif kind == spaces.BASE or (kind == spaces.SUMMIT and setup.quick):
        state.phase, state.outcome = OVER, WON
        return
    elif kind == spaces.SUMMIT:
        state.descending, state.stops = True, ()
    elif kind == spaces.SLIDE:
        state.position = rules.slide_end(setup, position, state.descending)
    _end_turn(setup, state)


def _stop_for_supplies(state: EverestState) -> None:
    state.phase = AT_SUPPLY
    state.stops += (state.position,)


def _turn(setup: Setup, state: EverestState, _: Cards) -> None:
    if not setup.by_the_book:
        raise Refusal("E16", "no_turning")
    if state.target is None:
        raise Refusal("E27", "no_retreat")
    if not rules.may_turn(setup, state):
        raise Refusal("E27", "not_safe")
    state.target = None


def _decline(setup: Setup, state: EverestState, _: Cards) -> None:
    if state.phase == AT_SUPPLY:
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
    _take_supplies(setup, state, setup.rules.supply)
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
    _deal_equipment(setup, state, state.stacks[position])
    _stack(state, position, ())
    _leave_supply(setup, state)


def _leave_supply(setup: Setup, state: EverestState) -> None:
    if setup.backpack:
        state.phase = BACKPACK
    else:
        _end_turn(setup, state)


def _pay(setup: Setup, state: EverestState, cards: Cards) -> None:
    position, payments = state.position, setup.payments
    _hand_in(setup, state, cards, "E12")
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
    _hand_in(setup, state, cards, "E24")
    state.dropped += cards
    if state.phase == DROP:
        _weigh(setup, state)


def _weigh(setup: Setup, state: EverestState) -> None:
    if rules.overweight(setup, state):
        state.phase = DROP
    elif state.moves:
        _end_turn(setup, state)
    else:
        state.phase = MOVE


def _stuck(setup: Setup, state: EverestState, _: Cards = ()) -> None:
    state.phase = OVER
    state.outcome = RESCUED if setup.payments.has_whistle(state.held) else LOST


def _end_turn(setup: Setup, state: EverestState) -> None:
    """Hands on to the next seat that holds a mover (E8), or else deals more (E17)."""
    for seat in setup.clockwise[(state.seat + 1) % setup.seats]:
        if state.movers[seat]:
            state.phase, state.seat = MOVE, seat
            return
    _deal_movers(setup, state)


def _deal_movers(setup: Setup, state: EverestState) -> None:
    """Deals, or goes on with a deal that had to wait for a shuffle (E5, E17, E23)."""
    first = (state.seat + 1) % setup.seats if state.moves else 0
    is_complete = _deal_singly(state, setup.deal(state.backpack), first)
    if not is_complete and state.spent and rules.reshuffles_left(setup, state) != 0:
        state.phase = SHUFFLE_MOVERS
    elif not state.moves:
        _weigh(setup, state)
    elif any(state.movers):
        state.phase, state.seat = MOVE, first
    else:
        _stuck(setup, state)


def _take_supplies(setup: Setup, state: EverestState, count: int) -> None:
    _deal_equipment(setup, state, state.equipment_pile[:count])
    state.equipment_pile = state.equipment_pile[count:]


def _stack(state: EverestState, position: int, cards: Cards) -> None:
    state.stacks = (*state.stacks[:position], cards, *state.stacks[position + 1 :])


def _deal_singly(state: EverestState, total: int, first: int) -> bool:
    """Deals singly from seat `first` until `total` are held. False if the pile runs dry.

    A deal that ran dry goes on where it stopped, when this is called again.
    """
    hands = [*state.movers]
    dealt = sum(map(len, hands))
    due = total - dealt
    cards, state.mover_pile = state.mover_pile[:due], state.mover_pile[due:]
    for seat, steps in enumerate(cards, first + dealt):
        hands[seat % len(hands)] += (steps,)
    state.movers = tuple(hands)
    return len(cards) == due


def _spend_mover(state: EverestState, steps: int) -> None:
    hands = [*state.movers]
    hand = hands[state.seat]
    if steps not in hand:
        raise Refusal("E7", "other_movers" if hand else "no_mover", steps=steps, held=[*hand])
    hands[state.seat] = _without(hand, steps)
    state.movers = tuple(hands)
    state.spent += (steps,)


def _deal_equipment(setup: Setup, state: EverestState, cards: Cards) -> None:
    """Deals each card to the seat holding fewest; of several, the first from the acting seat."""
    hands = [*state.equipment]
    clockwise = setup.clockwise[state.seat]
    sizes = [len(hands[seat]) for seat in clockwise]
    for card in cards:
        fewest = sizes.index(min(sizes))
        sizes[fewest] += 1
        hands[clockwise[fewest]] += (card,)
    state.equipment = tuple(hands)
    state.held += setup.payments.tally(cards)


def _hand_in(setup: Setup, state: EverestState, cards: Cards, rule: str) -> None:
    """Takes each card from its first holder, clockwise from the acting seat."""
    hands = [*state.equipment]
    for card in cards:
        for seat in setup.clockwise[state.seat]:
            if card in hands[seat]:
                hands[seat] = _without(hands[seat], card)
                break
        else:
            raise Refusal(rule, "not_held", card=setup.texts([card]))
        state.held -= setup.payments.unit[card]
    state.equipment = tuple(hands)


def _without(cards: Cards, card: int) -> Cards:
    rest = [*cards]
    rest.remove(card)
    return tuple(rest)


_Effect = Callable[[Setup, EverestState, Cards], None]

# Each verb's effect, the phases that allow it, and the rule and refusal when a mover is due.
_VERBS: dict[str, tuple[_Effect, tuple[str, ...], str, str]] = {
    "shuffle": (_shuffle, SHUFFLES, "E17", "no_shuffle"),
    "move": (_move, (MOVE,), "E7", ""),
    "pass": (_pass, (MOVE,), "E8", ""),
    "turn": (_turn, (MOVE,), "E27", ""),
    "stuck": (_stuck, (MOVE,), "E20", ""),
    "draw": (_draw, (AT_SUPPLY,), "E9", "only_at_supply"),
    "decline": (_decline, (AT_SUPPLY, PAY), "E9", "nothing_to_decline"),
    "pickup": (_pickup, (AT_SUPPLY,), "E10", "only_at_supply"),
    "pay": (_pay, (PAY,), "E12", "only_at_star"),
    "backpack": (_backpack, (BACKPACK,), "E24", "only_with_backpack"),
    "drop": (_drop, (BACKPACK, DROP), "E24", "only_with_backpack"),
}

_WAITING = {
    SHUFFLE_EQUIPMENT: "E4",
    SHUFFLE_MOVERS: "E17",
    AT_SUPPLY: "E9",
    PAY: "E14",
    BACKPACK: "E24",
    DROP: "E24",
    OVER: "E19",
}
