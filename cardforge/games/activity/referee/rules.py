"""The rules of Activity. The ids (A9) are those of docs/rules.md.

`apply` is pure: it makes the action's changes, with `advance`, to a copy of the state.

Chance and time come in as actions: while `state.turn` is None and the game is not over, apply
`Action("draw", (card,))`; and `Action("wait", (seconds,))` lets the sand run. Terms are numbered
from 1, as on the card, and seats from 0.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from cardforge.games.activity.phrases import RuleBreak
from cardforge.games.activity.referee.cards import PlayedCard
from cardforge.games.activity.referee.state import (
    ABANDONED,
    CUT_OFF,
    GIVEN_UP,
    GUESSED,
    PERFORMING,
    UNRATED,
    VIOLATION,
    ActivityState,
    Attempt,
    Turn,
)
from cardforge.play.referee import Action

VARIANTS = ("two-minute",)
PLAYERS = range(3, 11)
PREVIEW_SECONDS = 10
LAST_SPACE = 70
MOST_SEATS = 20
"""With those who have left."""
MARKS = ("flag", "unflag", "rate", "correct")
"""The verbs about one term. With `-last` they mean the previous turn's card."""
REMARKS = (*MARKS, *(f"{verb}-last" for verb in MARKS), "join", "leave", "adjust")


class Ruleset(NamedTuple):
    seats: int
    two_minute: bool = False

    @property
    def limit(self) -> int:
        """A turn's seconds (A4, A17)."""
        return 120 if self.two_minute else 60


def start(setup: Ruleset) -> ActivityState:
    return ActivityState((0,) * setup.seats, tuple(range(setup.seats)))


def apply(setup: Ruleset, state: ActivityState, action: Action) -> ActivityState:
    """Gives the state after `action`. Raises IllegalAction."""
    after = state.copy()
    advance(setup, after, action)
    return after


def advance(setup: Ruleset, state: ActivityState, action: Action) -> None:
    """Does `apply` in place, for a caller who keeps no history."""
    verb, values = action
    if verb in _AT_ANY_TIME:
        _AT_ANY_TIME[verb](state, *values)
    elif state.over:
        is_late = verb == "guessed" and state.past and state.past[-1].was_cut_off
        raise RuleBreak("A15", "after_bell" if is_late else "over")
    elif (verb == "draw") != (state.turn is None):
        raise RuleBreak("A4", "no_card")
    else:
        _VERBS[verb](setup, state, state.turn, *values)


def _draw(setup: Ruleset, state: ActivityState, replaced: Turn | None, card: PlayedCard) -> None:
    state.turn = Turn(state.performer, card, tuple(map(Attempt, card.terms)), state.seated)
    if replaced:
        state.turn.set_aside, state.turn.put_away = replaced.noteworthy, replaced.put_away


def _card(setup: Ruleset, state: ActivityState, turn: Turn, card: PlayedCard) -> None:
    if turn.has_begun:
        raise RuleBreak("A4", "one_card")
    if card != turn.card:
        _draw(setup, state, turn, card)


def _redraw(setup: Ruleset, state: ActivityState, turn: Turn, card: PlayedCard) -> None:
    if turn.has_begun:
        raise RuleBreak("A4", "one_card")
    turn.put_away += (turn.card,)
    _draw(setup, state, turn, card)


def _perform(setup: Ruleset, state: ActivityState, turn: Turn, number: int) -> None:
    attempt = _attempt(turn, number)
    if attempt.ending == GUESSED:
        raise RuleBreak("A9", "guessed", term=number)
    if attempt.ending == VIOLATION:
        raise RuleBreak("A10", "violated", term=number)
    _stop(turn, ABANDONED)
    _record(turn, number, attempt.standing_as(PERFORMING))
    turn.current, turn.running = number, True


def _wait(setup: Ruleset, state: ActivityState, turn: Turn, seconds: float) -> None:
    if not seconds >= 0:
        raise RuleBreak("A4", "backwards")
    if not turn.running:
        return
    limit = setup.limit
    # Rounded, or six hundred tenths of a second would not make a minute.
    elapsed = min(round(turn.elapsed + seconds, 9), limit)
    if number := turn.current:
        _record(turn, number, turn.attempts[number - 1].longer_by(elapsed - turn.elapsed))
    turn.elapsed = elapsed
    if elapsed >= limit:
        _stop(turn, CUT_OFF)
        _end_turn(state, turn)


def _lost(
    setup: Ruleset, state: ActivityState, turn: Turn, seconds: float, spoilt: tuple[int, ...]
) -> None:
    """Keeps the sand that ran in steps since undone, and marks the terms whose time is wrong."""
    if not 0 <= seconds < setup.limit - turn.elapsed:
        raise RuleBreak("A4", "backwards")
    turn.elapsed = round(turn.elapsed + seconds, 9)
    for number in spoilt:
        _record(turn, number, _attempt(turn, number)._replace(is_spoilt=True))


def _guessed(setup: Ruleset, state: ActivityState, turn: Turn, *guessers: int) -> None:
    points = turn.attempts[_current(state, turn) - 1].term.points
    _check_guessers(turn, guessers, state.seated)
    if not guessers:
        raise RuleBreak("A9", "guessers")
    _score(state, turn, guessers, points)
    turn.running = False
    _stop(turn, GUESSED, guessers)
    _end_if_all_closed(state, turn)


def _correct(
    setup: Ruleset | None, state: ActivityState, turn: Turn, number: int, guessers: tuple[int, ...]
) -> None:
    """Gives a guess to others, or to nobody. One that beat the bell may be added (A19)."""
    attempt = _attempt(turn, number)
    if attempt.ending not in (GUESSED, CUT_OFF):
        raise RuleBreak("A19", "not_guessed", term=number)
    _check_guessers(turn, guessers, turn.seated)
    _score(state, turn, attempt.guessers, -attempt.term.points)
    _score(state, turn, guessers, attempt.term.points)
    if guessers:
        _record(turn, number, attempt.standing_as(GUESSED, guessers))
    elif attempt.guessers:
        _record(turn, number, attempt.standing_as(ABANDONED)._replace(is_spoilt=True))


def _correct_last(state: ActivityState, number: int, guessers: tuple[int, ...]) -> None:
    """Corrects the previous turn, which may thereby become the game's last, or cease to be."""
    _on_last_turn(_correct, state, number, guessers)
    performer = state.past[-1].performer
    is_between_rounds = state.turn and not state.turn.has_begun and state.performer < performer
    if is_between_rounds and state.is_last_round:
        state.turn, state.over = None, True
        state.performer, state.round = performer, state.round - 1
    elif state.over:
        _hand_on(state)


def _check_guessers(turn: Turn, guessers: tuple[int, ...], seated: tuple[int, ...]) -> None:
    if turn.performer in guessers:
        raise RuleBreak("A4", "performer")
    if not set(guessers).issubset(seated):
        raise RuleBreak("A4", "absent")
    if len(set(guessers)) < len(guessers):
        raise RuleBreak("A9", "guessers")


def _score(state: ActivityState, turn: Turn, guessers: tuple[int, ...], points: int) -> None:
    scores = [*state.scores]
    for seat in (turn.performer, *guessers) if guessers else ():
        scores[seat] += points
    state.scores = tuple(scores)


def _violation(setup: Ruleset, state: ActivityState, turn: Turn) -> None:
    _current(state, turn)
    _stop(turn, VIOLATION)
    _end_if_all_closed(state, turn)


def _end(setup: Ruleset, state: ActivityState, turn: Turn) -> None:
    _stop(turn, GIVEN_UP)
    _end_turn(state, turn)


def _flag(setup: Ruleset | None, state: ActivityState, turn: Turn, number: int, note: str) -> None:
    attempt = _attempt(turn, number)
    _record(turn, number, attempt._replace(flags=(*attempt.flags, note)))


def _unflag(setup: Ruleset | None, state: ActivityState, turn: Turn, number: int) -> None:
    _record(turn, number, _attempt(turn, number)._replace(flags=()))


def _rate(setup: Ruleset | None, state: ActivityState, turn: Turn, number: int, how: str) -> None:
    _record(turn, number, _attempt(turn, number)._replace(rating=None if how == UNRATED else how))


def _on_last_turn(remark: Callable[..., None], state: ActivityState, *values: object) -> None:
    if not state.past:
        raise RuleBreak("A12", "no_last_turn")
    last = state.past[-1].copy()
    remark(None, state, last, *values)
    state.past = (*state.past[:-1], last)


def _join(setup: Ruleset, state: ActivityState, turn: Turn, who: int | str) -> None:
    """Seats a player: a name at a new last seat, and one who comes back at theirs (A18)."""
    if who in state.seated:
        raise RuleBreak("A18", "present")
    if len(state.seated) == PLAYERS[-1]:
        raise RuleBreak("A1", "too_many", most=PLAYERS[-1])
    if isinstance(who, str):
        if len(state.scores) == MOST_SEATS:
            raise RuleBreak("A18", "no_seat", most=MOST_SEATS)
        state.joined += (who,)
        who = len(state.scores)
        state.scores += (0,)
    _require_seat(state, who)
    state.seated = tuple(sorted((*state.seated, who)))
    turn.seated = tuple(sorted({*turn.seated, who}))


def _leave(setup: Ruleset, state: ActivityState, turn: Turn, seat: int) -> None:
    if seat not in state.seated:
        raise RuleBreak("A18", "absent")
    if len(state.seated) == PLAYERS[0]:
        raise RuleBreak("A1", "too_few", least=PLAYERS[0])
    state.seated = tuple(each for each in state.seated if each != seat)
    if not turn.has_begun:
        turn.seated = state.seated
    if seat == state.performer and turn.noteworthy:
        _end(setup, state, turn)
    elif seat == state.performer:
        _hand_on(state)


def _adjust(state: ActivityState, seat: int, points: int) -> None:
    """Changes a score. If the last piece goes back over the line, the game goes on (A19)."""
    _require_seat(state, seat)
    state.scores = tuple(old + points if at == seat else old for at, old in enumerate(state.scores))
    if state.over:
        _hand_on(state)


def _require_seat(state: ActivityState, seat: int) -> None:
    if seat >= len(state.scores):
        raise RuleBreak("A18", "absent")


def _end_if_all_closed(state: ActivityState, turn: Turn) -> None:
    if not any(attempt.is_open for attempt in turn.attempts):
        _end_turn(state, turn)


def _end_turn(state: ActivityState, turn: Turn) -> None:
    turn.running = False
    state.past = (*state.past, turn)
    _hand_on(state)


def _hand_on(state: ActivityState) -> None:
    ends_round = state.performer >= state.seated[-1]
    state.turn, state.over = None, ends_round and state.is_last_round
    if not state.over:
        state.performer, state.round = state.next_performer, state.round + ends_round


def _current(state: ActivityState, turn: Turn) -> int:
    if turn.current:
        return turn.current
    if turn.running:
        raise RuleBreak("A10", "after_violation")
    if state.past and not turn.has_begun:
        raise RuleBreak("A12", "after_bell" if state.past[-1].was_cut_off else "after_turn")
    raise RuleBreak("A9", "no_term")


def _stop(turn: Turn, ending: str, guessers: tuple[int, ...] = ()) -> None:
    """Ends the performance of the current term, if there is one. The sand is left as it is."""
    if number := turn.current:
        _record(turn, number, turn.attempts[number - 1].standing_as(ending, guessers))
        turn.current = None


def _attempt(turn: Turn, number: int) -> Attempt:
    if not 1 <= number <= len(turn.attempts):
        raise RuleBreak("A2", "no_such_term", term=number, number=len(turn.attempts))
    return turn.attempts[number - 1]


def _record(turn: Turn, number: int, attempt: Attempt) -> None:
    attempts = [*turn.attempts]
    attempts[number - 1] = attempt
    turn.attempts = tuple(attempts)


_VERBS: dict[str, Callable[..., None]] = {
    "draw": _draw,
    "card": _card,
    "redraw": _redraw,
    "perform": _perform,
    "wait": _wait,
    "lost": _lost,
    "guessed": _guessed,
    "violation": _violation,
    "end": _end,
    "flag": _flag,
    "unflag": _unflag,
    "rate": _rate,
    "correct": _correct,
    "join": _join,
    "leave": _leave,
}
_AT_ANY_TIME: dict[str, Callable[..., None]] = {
    "flag-last": partial(_on_last_turn, _flag),
    "unflag-last": partial(_on_last_turn, _unflag),
    "rate-last": partial(_on_last_turn, _rate),
    "correct-last": _correct_last,
    "adjust": _adjust,
}
