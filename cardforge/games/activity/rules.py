"""The rules of Activity as pure functions. The ids (A9) are those of docs/rules.md.

Chance and time come in as actions: while `state.turn` is None and the game is not over, apply
`Action("draw", (card,))`; and `Action("wait", (seconds,))` lets the sand run. Terms are numbered
from 1, as on the card, and seats from 0.
"""

from collections.abc import Callable
from typing import NamedTuple

from cardforge.games.activity.cards import Card, Term
from cardforge.games.engine import Action, IllegalAction
from cardforge.model.errors import counted

VARIANTS = ("two-minute",)
PLAYERS = range(3, 11)
PREVIEW_SECONDS = 10
FINISH = 51
"""The first space beyond the line."""
LAST_SPACE = 70

# How an attempt stands. The first two close the term, and the next two come with the turn's end.
GUESSED, VIOLATION, CUT_OFF, GIVEN_UP = "guessed", "violation", "cut-off", "given-up"
UNTRIED, PERFORMING, ABANDONED = "untried", "performing", "abandoned"


class Setup(NamedTuple):
    seats: int
    two_minute: bool = False

    @property
    def limit(self) -> int:
        """A turn's seconds (A4, A17)."""
        return 120 if self.two_minute else 60


class Attempt(NamedTuple):
    """All that one turn did with one term."""

    term: Term
    ending: str = UNTRIED
    seconds: float = 0.0
    """Performed, over all tries."""
    guessers: tuple[int, ...] = ()
    flags: tuple[str, ...] = ()
    """The note of each flag, which may be empty."""

    @property
    def is_open(self) -> bool:
        return self.ending not in (GUESSED, VIOLATION)


class Turn(NamedTuple):
    performer: int
    card: Card
    attempts: tuple[Attempt, ...]
    current: int | None = None
    """The number of the term being performed."""
    elapsed: float = 0.0
    running: bool = False
    set_aside: tuple[Attempt, ...] = ()
    """The flagged terms of a card that gave way to a printed one."""

    @property
    def has_begun(self) -> bool:
        return any(attempt.ending != UNTRIED for attempt in self.attempts)

    @property
    def noteworthy(self) -> tuple[Attempt, ...]:
        """The terms that were performed or flagged."""
        own = (each for each in self.attempts if each.ending != UNTRIED or each.flags)
        return (*self.set_aside, *own)


class State(NamedTuple):
    scores: tuple[int, ...]
    performer: int = 0
    turn: Turn | None = None
    past: tuple[Turn, ...] = ()
    over: bool = False

    @property
    def is_last_round(self) -> bool:
        return max(self.scores) >= FINISH

    @property
    def turns(self) -> tuple[Turn, ...]:
        return (*self.past, self.turn) if self.turn else self.past

    @property
    def performances(self) -> list[Attempt]:
        return [each for turn in self.turns for each in turn.attempts if each.ending != UNTRIED]


def start(setup: Setup) -> State:
    return State((0,) * setup.seats)


def winners(state: State) -> list[int]:
    """The seats furthest on, once the game is over (A16)."""
    best = max(state.scores)
    return [seat for seat, score in enumerate(state.scores) if state.over and score == best]


def legal_actions(setup: Setup, state: State) -> list[Action]:
    """The moves of play, with one guesser at a time. `wait`, `flag` and `card` come besides."""
    if (turn := state.turn) is None:
        return []
    terms = enumerate(turn.attempts, 1)
    actions = [Action("perform", (number,)) for number, attempt in terms if attempt.is_open]
    if turn.current:
        guessers = (seat for seat in range(setup.seats) if seat != state.performer)
        actions += [*(Action("guessed", (seat,)) for seat in guessers), Action("violation")]
    return [*actions, Action("end")]


def apply(setup: Setup, state: State, action: Action) -> State:
    """The state after `action`. Raises IllegalAction."""
    verb, values = action
    if verb == "flag-last":
        if not state.past:
            raise IllegalAction("A12", "no turn has ended yet")
        return state._replace(past=(*state.past[:-1], _flagged(state.past[-1], *values)))
    if state.over:
        raise IllegalAction("A15", "the game is over")
    if verb == "draw" and state.turn is None:
        return _with_card(state, *values)
    if verb == "draw" or state.turn is None:
        raise IllegalAction("A4", "a turn begins with one card drawn")
    return _VERBS[verb](setup, state, state.turn, *values)


def _with_card(state: State, card: Card, set_aside: tuple[Attempt, ...] = ()) -> State:
    attempts = tuple(map(Attempt, card.terms))
    return state._replace(turn=Turn(state.performer, card, attempts, set_aside=set_aside))


def _card(setup: Setup, state: State, turn: Turn, card: Card) -> State:
    if turn.has_begun:
        raise IllegalAction("A4", "a turn has one card, and this one is already being performed")
    return state if card == turn.card else _with_card(state, card, turn.noteworthy)


def _perform(setup: Setup, state: State, turn: Turn, number: int) -> State:
    attempt = _attempt(turn, number)
    if attempt.ending == GUESSED:
        raise IllegalAction("A9", f"term {number} has been guessed, which closed it")
    if attempt.ending == VIOLATION:
        raise IllegalAction("A10", f"term {number} was closed by a violation")
    turn = _with_attempt(_stopped(turn, ABANDONED), number, attempt._replace(ending=PERFORMING))
    return state._replace(turn=turn._replace(current=number, running=True))


def _wait(setup: Setup, state: State, turn: Turn, seconds: float) -> State:
    if not seconds >= 0:
        raise IllegalAction("A4", "the sand does not run backwards")
    if not turn.running:
        return state
    # Rounded, or six hundred tenths of a second would not make a minute.
    elapsed = min(round(turn.elapsed + seconds, 9), setup.limit)
    if turn.current:
        attempt = _attempt(turn, turn.current)
        performed = round(attempt.seconds + elapsed - turn.elapsed, 9)
        turn = _with_attempt(turn, turn.current, attempt._replace(seconds=performed))
    turn = turn._replace(elapsed=elapsed)
    if elapsed >= setup.limit:
        return _end_turn(setup, state, _stopped(turn, CUT_OFF))
    return state._replace(turn=turn)


def _guessed(setup: Setup, state: State, turn: Turn, *guessers: int) -> State:
    number = _current(state, turn, "guessed")
    if state.performer in guessers:
        raise IllegalAction("A4", "only the others guess, not the performer")
    if not guessers or len(set(guessers)) < len(guessers):
        raise IllegalAction("A9", "a right guess names each of its guessers once")
    attempt = _attempt(turn, number)._replace(ending=GUESSED, guessers=guessers)
    scores = list(state.scores)
    for seat in (state.performer, *guessers):
        scores[seat] += attempt.term.points
    turn = _with_attempt(turn, number, attempt)._replace(current=None, running=False)
    return _after_closing(setup, state._replace(scores=tuple(scores)), turn)


def _violation(setup: Setup, state: State, turn: Turn) -> State:
    _current(state, turn, "violated")
    return _after_closing(setup, state, _stopped(turn, VIOLATION))


def _end(setup: Setup, state: State, turn: Turn) -> State:
    return _end_turn(setup, state, _stopped(turn, GIVEN_UP))


def _flag(setup: Setup, state: State, turn: Turn, number: int, note: str) -> State:
    return state._replace(turn=_flagged(turn, number, note))


def _flagged(turn: Turn, number: int, note: str) -> Turn:
    attempt = _attempt(turn, number)
    return _with_attempt(turn, number, attempt._replace(flags=(*attempt.flags, note)))


def _after_closing(setup: Setup, state: State, turn: Turn) -> State:
    if any(attempt.is_open for attempt in turn.attempts):
        return state._replace(turn=turn)
    return _end_turn(setup, state, turn)


def _end_turn(setup: Setup, state: State, turn: Turn) -> State:
    over = state.is_last_round and state.performer == setup.seats - 1
    performer = state.performer if over else (state.performer + 1) % setup.seats
    return State(state.scores, performer, None, (*state.past, turn._replace(running=False)), over)


def _current(state: State, turn: Turn, done: str) -> int:
    if turn.current:
        return turn.current
    if turn.running:
        raise IllegalAction("A10", f"a violation closed the term, so it cannot be {done}")
    if state.past and not turn.has_begun:
        raise IllegalAction("A12", "the last turn has ended, and no term of this one has begun")
    raise IllegalAction("A9", f"no term is being performed, so none can be {done}")


def _stopped(turn: Turn, ending: str) -> Turn:
    """The turn with no term being performed. The sand runs on."""
    if not turn.current:
        return turn
    attempt = _attempt(turn, turn.current)._replace(ending=ending)
    return _with_attempt(turn, turn.current, attempt)._replace(current=None)


def _attempt(turn: Turn, number: int) -> Attempt:
    if not 1 <= number <= len(turn.attempts):
        terms = counted(len(turn.attempts), "term")
        raise IllegalAction("A2", f"there is no term {number}; this card has {terms}")
    return turn.attempts[number - 1]


def _with_attempt(turn: Turn, number: int, attempt: Attempt) -> Turn:
    return turn._replace(attempts=(*turn.attempts[: number - 1], attempt, *turn.attempts[number:]))


_VERBS: dict[str, Callable[..., State]] = {
    "card": _card,
    "perform": _perform,
    "wait": _wait,
    "guessed": _guessed,
    "violation": _violation,
    "end": _end,
    "flag": _flag,
}
