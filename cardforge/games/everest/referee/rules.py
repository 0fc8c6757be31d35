"""The rules of Everest: their numbers, and what a state allows. effects.py has what actions do.

The ids (E7) are those of docs/rules.md.
"""

from functools import cache

from cardforge.games.everest.referee.payments import Cards
from cardforge.games.everest.referee.route import NEAREST
from cardforge.games.everest.referee.setup import SAFE, SUPPLY, Setup
from cardforge.games.everest.referee.state import (
    AT_SUPPLY,
    BACKPACK,
    DECLINE,
    DRAW,
    DROP,
    LEAVE_BACKPACK,
    MOVE,
    PASS,
    PAY,
    SHUFFLE_EQUIPMENT,
    SHUFFLE_MOVERS,
    STUCK,
    TAKE_BACKPACK,
    TURN,
    UNSEEN,
    WON,
    EverestState,
)
from cardforge.play.referee import Action

FIRST_CARDS = 4
"""So many equipment cards are drawn at the set-up, on any route (E4)."""
WEIGHT_LIMIT = {False: 4, True: 12}
"""Without and with the backpack."""
MOVER_LIMIT = 500
"""Automated play stops here, unfinished (E26)."""


def to_shuffle(state: EverestState) -> Cards | None:
    """Gives the cards that chance must put in order before play goes on."""
    if state.phase == SHUFFLE_MOVERS:
        return state.spent
    return state.equipment_pile if state.phase == SHUFFLE_EQUIPMENT else None


def legal_actions(setup: Setup, state: EverestState) -> list[Action]:
    """Lists the acting seat's choices: payments cheapest first, drops a card at a time."""
    if state.phase == MOVE:
        turns = _turns(state.movers[state.seat], may_pass(state))
        return [*turns, TURN] if may_turn(setup, state) else [*turns]
    if state.phase == AT_SUPPLY:
        return [*offers(setup, state, state.position), DECLINE]
    if state.phase == PAY:
        payments = map(_paying, setup.payments.ways(state.position, state.held))
        return [*payments, DECLINE] if setup.by_the_book else [*payments]
    if state.phase in (BACKPACK, DROP):
        drops = [Action("drop", (card,)) for card in sorted(set(held_cards(state)))]
        return [TAKE_BACKPACK, LEAVE_BACKPACK, *drops] if state.phase == BACKPACK else drops
    return []


def view(setup: Setup, state: EverestState, hidden: bool = False) -> EverestState:
    """Gives what the acting seat sees: never a pile's cards, and with `hidden` no other hand."""
    seen = state.copy()
    seen.mover_pile = (UNSEEN,) * len(state.mover_pile)
    seen.equipment_pile = (UNSEEN,) * len(state.equipment_pile)
    if hidden:
        seen.movers = _covered(state.movers, state.seat)
        seen.equipment = _covered(state.equipment, state.seat)
        seen.held = setup.payments.tally(state.equipment[state.seat])
    return seen


def landing(setup: Setup, state: EverestState, steps: int) -> int | None:
    """Says where a mover takes the pawn, before any slide; None if it overshoots (E16, E18)."""
    if state.target is not None:
        if state.descending:
            return min(state.position + steps, state.target)
        return max(state.position - steps, state.target)
    position = state.position - steps if state.descending else state.position + steps
    return position if 0 <= position <= setup.summit else None


def slide_end(setup: Setup, position: int, descending: bool) -> int:
    if descending:
        return min(position + setup.rules.slide, setup.summit)
    return max(position - setup.rules.slide, 0)


def retreat_target(setup: Setup, state: EverestState) -> int:
    """Finds the supply spot last stopped on, or on some routes the nearest behind (E15).

    Failing that, the end of the track behind. A slide can leave the last stop ahead of the pawn.
    """
    here = state.position
    behind = range(here + 1, setup.summit) if state.descending else range(here - 1, 0, -1)
    if setup.rules.retreat == NEAREST:
        spots = (spot for spot in behind if setup.board[spot].kind == SUPPLY)
    else:
        spots = (spot for spot in reversed(state.stops) if spot in behind)
    return next(spots, setup.summit if state.descending else 0)


def may_turn(setup: Setup, state: EverestState) -> bool:
    """Tells whether the team may break off a retreat here (E27)."""
    is_safe = setup.turns_anywhere or setup.board[state.position].kind == SAFE
    return setup.by_the_book and state.target is not None and is_safe


def offers(setup: Setup, state: EverestState, spot: int) -> list[Action]:
    """Lists the ways to get cards at a supply spot (E9, E10)."""
    stacks = [Action("pickup", (star,)) for star in pickups(setup, state, spot)]
    return [DRAW, *stacks] if state.equipment_pile else stacks


def reshuffles_left(setup: Setup, state: EverestState) -> int | None:
    """Counts the shuffles that the movers have yet to get; the first is that of the set-up."""
    return None if setup.reshuffles is None else setup.reshuffles + 1 - state.mover_shuffles


def pickups(setup: Setup, state: EverestState, spot: int) -> list[int]:
    """Lists the positions of the stars whose cards the supply spot at `spot` offers (E10)."""
    flanks = setup.flanking_stars(spot) if state.descending else []
    return [position for position in flanks if state.stacks[position]]


def may_pass(state: EverestState) -> bool:
    return state.passes < len(state.movers) - state.movers.count(())


def held_cards(state: EverestState) -> Cards:
    """Lists all hands' equipment, clockwise from the acting seat."""
    return sum(state.equipment[state.seat :] + state.equipment[: state.seat], ())


def overweight(setup: Setup, state: EverestState) -> int:
    """Counts the kilos that the team must drop (E24)."""
    if not setup.backpack:
        return 0
    return max(0, setup.weight(held_cards(state)) - WEIGHT_LIMIT[state.backpack])


def has_flight(setup: Setup, state: EverestState) -> bool:
    """Tells whether a quick game's winners fly home (E22)."""
    return setup.quick and state.outcome == WON and setup.payments.has_whistle(state.held)


@cache
def _turns(hand: Cards, passing: bool) -> tuple[Action, ...]:
    moves = (Action("move", (steps,)) for steps in sorted(set(hand)))
    return (*moves, PASS, STUCK) if passing else (*moves, STUCK)


@cache
def _paying(cards: Cards) -> Action:
    return Action("pay", cards)


def _covered(heaps: tuple[Cards, ...], own: int) -> tuple[Cards, ...]:
    return tuple(hand if seat == own else (UNSEEN,) * len(hand) for seat, hand in enumerate(heaps))
