"""What happens at the table between the rules' actions: the preview, the sand, the bell.

The terminal and the phone are two views of this.
"""

import math
import time
from collections.abc import Callable
from typing import NamedTuple, cast

from cardforge.games.activity.referee import narration
from cardforge.games.activity.referee.referee import ActivityReferee
from cardforge.games.activity.referee.rules import PREVIEW_SECONDS
from cardforge.games.activity.referee.state import GUESSED, ActivityState, Turn
from cardforge.model.errors import CardforgeError
from cardforge.play.match import Match, Step
from cardforge.play.referee import Action
from cardforge.play.script import run_line

MOMENT = 3.0
"""Seconds within which guesses are simultaneous, and a slip is undone before it shows a term."""
_STORED_EVERY = 1.0
"""Seconds of sand that a crash can cost."""


class Clock(NamedTuple):
    left: float
    limit: int
    doing: str
    """`ready`, `preview`, `running`, `paused` or `stopped`."""


class ActivityTable:
    def __init__(
        self, match: Match[ActivityState], now: Callable[[], float] = time.monotonic
    ) -> None:
        self.match = match
        self.referee = cast(ActivityReferee, match.referee)
        self.say = self.referee.say
        self.news = ""
        self.preview = 0.0
        self.paused = bool(match.state.turn and match.state.turn.running)
        self.revision = 0
        """Rises with every change but the sand's, so that a late or doubled tap can be told."""
        self.bells = 0
        self._now = now
        self._looked_at: tuple[int, int] | None = None
        """The turn whose performer has asked for the card."""
        self._sand = 0.0
        """Run since the last `wait`."""
        self._closing: Step[ActivityState] | None = None
        """The latest step, if it closed a term or the turn."""
        self._closed_at = -math.inf

    @property
    def names(self) -> tuple[str, ...]:
        return self.referee.names(self.match.state)

    @property
    def turn(self) -> Turn | None:
        """The turn, once its performer has the card."""
        state = self.match.state
        has_card = state.turn and (state.turn.has_begun or self._looked_at == _which(state))
        return state.turn if has_card else None

    @property
    def just_closed(self) -> Step[ActivityState] | None:
        return self._closing if self._now() - self._closed_at < MOMENT else None

    @property
    def shared_guess(self) -> Step[ActivityState] | None:
        """The guess to which others may still be added."""
        step = self.just_closed
        is_guess = step and step.action.verb == "guessed" and step is self.match.latest()
        return step if is_guess else None

    @property
    def is_after_bell(self) -> bool:
        """Whether one undo brings back the last moment of the term that was cut off."""
        latest = self.match.latest()
        is_bell = latest and latest.action.verb == "wait" and not latest.after.turn
        return bool(is_bell) and self.match.state.past[-1].was_cut_off

    def clock(self) -> Clock:
        turn, limit = self.match.state.turn, self.referee.setup.limit
        if self.preview:
            return Clock(self.preview, PREVIEW_SECONDS, "preview")
        if turn is None or not turn.has_begun:
            return Clock(limit, limit, "ready")
        doing = "paused" if self.paused else "running" if turn.running else "stopped"
        return Clock(limit - turn.elapsed - self._sand, limit, doing)

    def public_terms(self) -> set[int]:
        """Lists the numbers that everybody may read, on the card in hand or else on the last."""
        state = step.before if (step := self.just_closed) else self.match.state
        if (step or self.turn) and state.turn:
            return {n for n, each in enumerate(state.turn.attempts, 1) if each.ending == GUESSED}
        return set(range(1, len(state.past[-1].attempts) + 1)) if state.past else set()

    def look(self) -> None:
        """Gives the performer the card, which begins the preview."""
        if self.turn is None and not self.match.state.over:
            self._looked_at, self.preview = _which(self.match.state), PREVIEW_SECONDS
            self._closing, self.news = None, ""
            self.revision += 1

    def pause(self) -> None:
        self.paused = not self.paused and bool(self.turn and self.turn.running)
        self.revision += 1

    def do(self, action: Action) -> None:
        self._take(lambda: self.match.do(action))

    def type_line(self, line: str) -> None:
        if line.strip().lower() == "undo":
            self.undo()
        else:
            self._take(lambda: run_line(self.match, line))

    def guess(self, seat: int) -> None:
        """Scores a guess. Within a moment of another it adds the player, or takes them off."""
        guessers: tuple[int, ...] = (seat,)
        if step := self.shared_guess:
            guessers = tuple(sorted({*step.action.values} ^ {seat})) or guessers
            self.referee.apply(step.before, Action("guessed", guessers))
            self.match.undo()
        self.do(Action("guessed", guessers))

    def remark(self, verb: str, turns_before: int, *values: object) -> None:
        """Flags or rates a term of the turn that had so many before it."""
        since = len(self.match.state.past) - turns_before
        if since not in (0, 1):
            raise CardforgeError(self.say("screen.card_gone"))
        self.do(Action(f"{verb}-last" if since else verb, values))

    def rate(self, how: str) -> None:
        """Rates the term that is being performed, or else the one that was last."""
        steps = (step for step in reversed(self.match.steps) if step.action.verb == "perform")
        if (step := next(steps, None)) is None:
            raise CardforgeError(self.say("screen.nothing_to_rate"))
        self.remark("rate", len(step.before.past), step.action.values[0], how)

    def tick(self, seconds: float) -> None:
        self.preview = max(self.preview - seconds, 0.0)
        turn = self.match.state.turn
        if turn is None or not turn.running or self.paused:
            return
        left = self.referee.setup.limit - turn.elapsed
        if self._sand + seconds >= left:
            # A step of its own, so that an undo brings back only the last moment.
            self._sand = 0.0
            self.do(Action("wait", (left,)))
            return
        self._sand += seconds
        if self._sand >= _STORED_EVERY:
            self.pour()

    def undo(self) -> None:
        step = self.match.undo()
        while step.action.verb == "wait" and step.after.turn:
            step = self.match.undo()
        state = self.match.state
        self._sand, self.preview, self._closing = 0.0, 0.0, None
        self.paused = bool(state.turn and state.turn.running)
        if step.action.verb in ("perform", "end"):
            self._looked_at = _which(state)
        elif self._looked_at != _which(state):
            self._looked_at = None
        self.news = self.say(f"undone.{step.action.verb.removesuffix('-last')}")
        self.revision += 1

    def pour(self) -> None:
        """Hands the sand that has run to the rules, as one `wait` with what ran just before."""
        # Whole hundredths, rounded down: only `tick` may empty the glass.
        seconds = int(self._sand * 100) / 100
        self._sand -= seconds
        if seconds:
            if (latest := self.match.latest()) and latest.action.verb == "wait":
                seconds += self.match.undo().action.values[0]
            self.match.do(Action("wait", (round(seconds, 2),)))

    def _take(self, deed: Callable[[], None]) -> None:
        """Does what adds a step, and tells of it in words that give no term away."""
        self.pour()
        count = len(self.match.steps)
        deed()
        step = self.match.steps[count]
        verb, has_ended = step.action.verb, step.before.turn and not step.after.turn
        self.revision += 1
        if verb == "wait" and has_ended:
            self.bells += 1
        self.news = narration.narrate(self.say, self.names, step, discreet=True)
        if verb in self.referee.remarks and not has_ended:
            return
        self.preview, self.paused, self._looked_at = 0.0, False, _which(step.before)
        was_played = len(step.after.past) > len(step.before.past)
        is_closing = was_played or verb in ("guessed", "violation")
        self._closing, self._closed_at = step if is_closing else None, self._now()
        if verb == "perform":
            self.news = ""
        elif verb == "card":
            self.news += f" {self.say('screen.compare_code')}"


def _which(state: ActivityState) -> tuple[int, int]:
    """Tells turns apart, also where a performer left before theirs."""
    return len(state.past), state.performer
