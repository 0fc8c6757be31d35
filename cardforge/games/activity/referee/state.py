"""One moment of a game of Activity."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import NamedTuple

from cardforge.games.activity.referee.cards import PlayedCard, Term

FINISH = 51
"""The first space beyond the line."""

# How an attempt stands. The first two close the term, and the next two come with the turn's end.
GUESSED, VIOLATION, CUT_OFF, GIVEN_UP = "guessed", "violation", "cut-off", "given-up"
UNTRIED, PERFORMING, ABANDONED = "untried", "performing", "abandoned"
EASY, HARD, UNRATED = "easy", "hard", "none"


class Attempt(NamedTuple):
    """All that one turn did with one term."""

    term: Term
    ending: str = UNTRIED
    seconds: float = 0.0
    """Performed, over all tries."""
    guessers: tuple[int, ...] = ()
    flags: tuple[str, ...] = ()
    """The note of each flag, which may be empty."""
    rating: str | None = None
    """Whether the table found it too easy or too hard for its points."""
    is_spoilt: bool = False
    """Whether a slip has left `seconds` other than a stopwatch would show."""

    @property
    def is_open(self) -> bool:
        return self.ending not in (GUESSED, VIOLATION)

    def standing_as(self, ending: str, guessers: tuple[int, ...] = ()) -> "Attempt":
        term, _, seconds, _, flags, rating, is_spoilt = self
        return Attempt(term, ending, seconds, guessers, flags, rating, is_spoilt)

    def longer_by(self, seconds: float) -> "Attempt":
        term, ending, before, _, flags, rating, is_spoilt = self
        return Attempt(term, ending, round(before + seconds, 9), (), flags, rating, is_spoilt)


@dataclass(slots=True)
class Turn:
    performer: int
    card: PlayedCard
    attempts: tuple[Attempt, ...]
    seated: tuple[int, ...]
    """Who was at the table for any of it."""
    current: int | None = None
    """The number of the term being performed."""
    elapsed: float = 0.0
    running: bool = False
    set_aside: tuple[Attempt, ...] = ()
    """The flagged terms of a card that gave way to another."""
    put_away: tuple[PlayedCard, ...] = ()
    """Cards that the wrong person saw, and that were discarded unplayed."""

    def copy(self) -> "Turn":
        return Turn(*_turn_values(self))

    @property
    def has_begun(self) -> bool:
        return any(attempt.ending != UNTRIED for attempt in self.attempts)

    @property
    def was_cut_off(self) -> bool:
        return any(attempt.ending == CUT_OFF for attempt in self.attempts)

    @property
    def noteworthy(self) -> tuple[Attempt, ...]:
        """The terms that were performed, flagged or rated."""
        own = (
            each for each in self.attempts if each.ending != UNTRIED or each.flags or each.rating
        )
        return (*self.set_aside, *own)


@dataclass(slots=True)
class ActivityState:
    """Only its owner may change it: `apply` works on a copy. Copies share their past turns."""

    scores: tuple[int, ...]
    """By seat, also of those who have left."""
    seated: tuple[int, ...]
    performer: int = 0
    turn: Turn | None = None
    past: tuple[Turn, ...] = ()
    over: bool = False
    round: int = 1
    joined: tuple[str, ...] = ()
    """The names of the seats that were added during the game."""

    def copy(self) -> "ActivityState":
        copy = ActivityState(*_state_values(self))
        copy.turn = self.turn and self.turn.copy()
        return copy

    @property
    def is_last_round(self) -> bool:
        return self.best >= FINISH

    @property
    def best(self) -> int:
        return max(map(self.scores.__getitem__, self.seated))

    @property
    def winners(self) -> list[int]:
        """The seats furthest on, once the game is over (A16)."""
        return [seat for seat in self.seated if self.over and self.scores[seat] == self.best]

    @property
    def next_performer(self) -> int:
        return next((seat for seat in self.seated if seat > self.performer), self.seated[0])

    @property
    def turns(self) -> tuple[Turn, ...]:
        return (*self.past, self.turn) if self.turn else self.past


# Copying with these is several times as fast as `dataclasses.replace`.
_turn_values = attrgetter(*(field.name for field in fields(Turn)))
_state_values = attrgetter(*(field.name for field in fields(ActivityState)))
