"""What happens at the table between the rules' actions: the preview, the sand, the bell.

The terminal and the phone are two views of this.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, cast

from cardforge.games.activity.referee import narration
from cardforge.games.activity.referee.referee import ActivityReferee
from cardforge.games.activity.referee.rules import MARKS, PREVIEW_SECONDS
from cardforge.games.activity.referee.state import GUESSED, UNRATED, ActivityState, Turn
from cardforge.model.errors import CardforgeError
from cardforge.play.match import Match, Step
from cardforge.play.referee import Action
from cardforge.play.script import run_line

MOMENT = 3.0
"""Seconds within which guesses are simultaneous, and a slip is undone before it shows a term."""
_STORED_EVERY = 1.0
"""Seconds of sand that a crash can cost."""
_LAST_GRAIN = 0.01
_PASSING = ("wait", "lost")
_Hand = tuple[int, int, int]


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
        """Rises with every change but the sand's and a remark's, so that a late tap can be told."""
        self.bells = 0
        self.now = now
        self._lag = 0.0
        """How long ago the deed in hand was meant."""
        self._holders: dict[_Hand, str | None] = {}
        """The cards that were taken up, each with the device that shows it."""
        self._undone: list[tuple[Step[ActivityState], list[Step[ActivityState]]]] = []
        """Each step that was undone, with the game as it then stood."""
        self._spoils_next = False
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
        has_card = state.turn and (state.turn.has_begun or _hand(state) in self._holders)
        return state.turn if has_card else None

    @property
    def holder(self) -> str | None:
        """The device that asked for this turn's card. No other phone may have it."""
        return self._holders.get(_hand(self.match.state))

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def just_closed(self) -> Step[ActivityState] | None:
        return self._closing if self.now() - self._lag - self._closed_at < MOMENT else None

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

    def holder_of(self, turns_before: int) -> str | None:
        """Names the device that has, or had, the card of the turn with so many before it."""
        hands = [hand for hand in self._holders if hand[0] == turns_before]
        return self._holders[max(hands)] if hands and not self.turn else self.holder

    def rang_after(self, moment: float) -> bool:
        """Tells whether the latest step is a bell that rang later than this."""
        return self.is_after_bell and moment < self._closed_at

    def clock(self) -> Clock:
        turn, limit = self.match.state.turn, self.referee.setup.limit
        if self.preview:
            return Clock(self.preview, PREVIEW_SECONDS, "preview")
        if turn is None or not turn.has_begun:
            return Clock(limit - (turn.elapsed if turn else 0), limit, "ready")
        doing = "paused" if self.paused else "running" if turn.running else "stopped"
        return Clock(limit - turn.elapsed - self._sand, limit, doing)

    def public_terms(self) -> set[int]:
        """Lists the numbers that everybody may read, on the card in hand or else on the last."""
        state = step.before if (step := self.just_closed) else self.match.state
        if (step or self.turn) and state.turn:
            return {n for n, each in enumerate(state.turn.attempts, 1) if each.ending == GUESSED}
        return set(range(1, len(state.past[-1].attempts) + 1)) if state.past else set()

    def look(self, device: str) -> None:
        """Gives the performer the card, on that device. The first look begins the preview."""
        if self.turn is None and not self.match.state.over:
            self.preview, self._closing, self.news = PREVIEW_SECONDS, None, ""
            self.revision += 1
        self._holders[_hand(self.match.state)] = self.holder or device

    def free_card(self) -> None:
        """Lets another device ask for the card, if its holder is lost."""
        if self.holder:
            self._holders[_hand(self.match.state)] = None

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
        """Flags, rates or corrects a term of the turn that had so many before it."""
        since = len(self.match.state.past) - turns_before
        if since not in (0, 1):
            raise CardforgeError(self.say("screen.card_gone"))
        self.do(Action(f"{verb}-last" if since else verb, values))

    def rate(self, how: str) -> None:
        """Rates the term that is being performed, or else the last. The same again clears it."""
        steps = (step for step in reversed(self.match.steps) if step.action.verb == "perform")
        if (step := next(steps, None)) is None:
            raise CardforgeError(self.say("screen.nothing_to_rate"))
        turns_before, number = len(step.before.past), step.action.values[0]
        rating = self.match.state.turns[turns_before].attempts[number - 1].rating
        self.remark("rate", turns_before, number, UNRATED if how == rating else how)

    def tick(self, seconds: float) -> None:
        self.preview = max(self.preview - seconds, 0.0)
        turn = self.match.state.turn
        if turn is None or not self._is_running:
            return
        self._sand += seconds
        left = self.referee.setup.limit - turn.elapsed
        if (overdue := self._sand - left) >= 0:
            # The last grain is a step of its own, so that an undo brings back no more.
            self._sand = max(left - _LAST_GRAIN, 0.0)
            self.do(Action("wait", (min(left, 3 * _LAST_GRAIN),)))
            self._sand, self._closed_at = 0.0, self.now() - overdue
        elif self._sand >= _STORED_EVERY:
            self.pour()

    @contextmanager
    def as_of(self, moment: float) -> Iterator[None]:
        """Dates back what the block does, as for a tap that an outage held up."""
        self.pour()
        until = self.now()
        if self.rang_after(moment):
            self.match.undo()
            until, self._closing = self._closed_at, None
        if (turn := self.match.state.turn) and self._is_running:
            self._sand += self._unpoured() - (until - moment)
            if self._sand < -_STORED_EVERY and turn.current:  # A remark stands in the way.
                self.match.do(Action("lost", (0.0, (turn.current,))))
            self._sand = max(self._sand, 0.0)
            self.pour()
        self._lag = self.now() - moment
        try:
            yield
        finally:
            lag, self._lag = self._lag, 0.0
            self.tick(lag)

    def undo(self) -> None:
        """Takes back the latest deed, but not the time that has passed since."""
        self.pour()
        match, steps = self.match, list(self.match.steps)
        deeds = (step for step in reversed(steps) if match.is_a_persons(step))
        step = next((s for s in deeds if s.action.verb not in _PASSING or not s.after.turn), None)
        if step is None:
            raise CardforgeError(self.referee.say_frame("nothing_to_undo"))
        turn, verb = match.state.turn, step.action.verb
        if turn and turn.elapsed >= MOMENT and len(step.before.past) < len(match.state.past):
            raise CardforgeError(self.say("screen.turn_gone"))
        was_face_up = verb != "wait" and not step.after.turn and step is not self.just_closed
        self._undone.append((step, steps))
        self._jump(steps[: [*map(id, steps)].index(id(step))], is_redo=False)
        if was_face_up and match.state.turn:  # All have read the terms that are left.
            terms = enumerate(match.state.turn.attempts, 1)
            match.do(Action("lost", (0.0, tuple(n for n, each in terms if each.is_open))))
        hand = _hand(match.state)
        self._holders = {each: by for each, by in self._holders.items() if each <= hand}
        if verb in ("perform", "end"):
            self._holders.setdefault(hand, None)
        # The sand may have run for a term whose number was mistaken.
        self._spoils_next |= verb == "perform"
        self.news = self.say(f"undone.{verb.removesuffix('-last')}")
        gains = zip(self.names, step.before.scores, step.after.scores, strict=False)
        if losses := ", ".join(f"{name} {old - new:+}" for name, old, new in gains if old != new):
            self.news += f" {losses}."

    def redo(self) -> None:
        if not self._undone:
            raise CardforgeError(self.say("screen.nothing_to_redo"))
        self.pour()
        step, steps = self._undone.pop()
        self._jump(steps, is_redo=True)
        self._spoils_next &= step.action.verb != "perform"
        if not step.after.turn:
            self._closing, self._closed_at = step, self.now()
        told = narration.narrate(self.say, self.names, step, discreet=True)
        self.news = self.say("screen.redone", what=told)

    def pour(self) -> None:
        """Hands the sand that has run to the rules, as one `wait` with what ran just before."""
        # Whole hundredths, rounded down: only `tick` may empty the glass.
        seconds = int(self._sand * 100) / 100
        self._sand -= seconds
        if seconds:
            self.match.do(Action("wait", (round(seconds + self._unpoured(), 2),)))

    @property
    def _is_running(self) -> bool:
        return bool(self.match.state.turn and self.match.state.turn.running and not self.paused)

    def _unpoured(self) -> float:
        """Takes the latest step back if it is a `wait`, and gives its seconds."""
        latest = self.match.latest()
        return self.match.undo().action.values[0] if latest and latest.action.verb == "wait" else 0

    def _jump(self, steps: list[Step[ActivityState]], is_redo: bool) -> None:
        """Moves the game to those steps. Sand that has run stays run, and standing sand stands."""
        left, was_running, limit = self.match.state, self._is_running, self.referee.setup.limit
        self.match.return_to(steps)
        turn, place = self.match.state.turn, len(self.match.state.past)
        earlier = left.turns[place] if place < len(left.turns) else None
        if turn and earlier and earlier.card == turn.card and earlier.elapsed < limit:
            self._keep_time(earlier, turn, is_redo)
        self.paused = bool(turn and turn.running and not was_running)
        self._sand, self.preview, self._closing = 0.0, 0.0, None
        self.revision += 1

    def _keep_time(self, earlier: Turn, turn: Turn, is_redo: bool) -> None:
        """Makes a turn as old as it was before a jump, and marks the times that are spoilt."""
        passed = max(round(earlier.elapsed - turn.elapsed, 9), 0.0)
        # Only a remark came or went, so the seconds are still this term's.
        goes_on = turn.current if turn.current == earlier.current else None
        spoilt = tuple(
            number
            for number, (old, new) in enumerate(
                zip(earlier.attempts, turn.attempts, strict=True), 1
            )
            if (old.is_spoilt and not is_redo)
            or (number != goes_on and (old.seconds > new.seconds or number == turn.current))
        )
        if goes_on and passed:
            self.match.do(Action("wait", (passed,)))
        if (lost := 0.0 if goes_on else passed) or spoilt:
            self.match.do(Action("lost", (lost, spoilt)))

    def _take(self, deed: Callable[[], None]) -> None:
        """Does what adds a step, and tells of it in words that give no term away."""
        self.pour()
        count = len(self.match.steps)
        deed()
        step = self.match.steps[count]
        verb, has_ended = step.action.verb, step.before.turn and not step.after.turn
        self._undone.clear()
        self.revision += bool(has_ended) or verb.removesuffix("-last") not in MARKS
        if verb == "wait" and has_ended:
            self.bells += 1
        self.news = narration.narrate(self.say, self.names, step, discreet=True)
        if verb in self.referee.remarks and not has_ended:
            return
        self.preview, self.paused = 0.0, False
        self._holders.setdefault(_hand(step.before), None)
        was_played = len(step.after.past) > len(step.before.past)
        is_closing = was_played or verb in ("guessed", "violation")
        self._closing, self._closed_at = step if is_closing else None, self.now() - self._lag
        if verb == "perform" and self._spoils_next:
            self.match.do(Action("lost", (0.0, step.action.values)))
        self._spoils_next = False
        if verb == "perform":
            self.news = ""
        elif verb == "card":
            self.news += f" {self.say('screen.compare_code')}"


def _hand(state: ActivityState) -> _Hand:
    """Tells turns apart, also where a performer left before theirs or took a fresh card."""
    return len(state.past), len(state.turn.put_away) if state.turn else 0, state.performer
