"""A game in progress: its steps so far, with undo."""

from collections.abc import Iterable
from typing import Any, Generic, NamedTuple

from cardforge.model.errors import CardforgeError, quoted
from cardforge.play.referee import Action, Referee, S
from cardforge.play.stored import checked

MOST_STEPS = 20_000


class Step(NamedTuple, Generic[S]):
    before: S
    action: Action
    after: S


class Match(Generic[S]):
    def __init__(self, referee: Referee[S]) -> None:
        self.referee = referee
        self.state = referee.start()
        self.steps: list[Step[S]] = []

    @property
    def is_over(self) -> bool:
        return self.referee.is_over(self.state)

    def restore(self, stored: Iterable[Any]) -> None:
        """Plays the actions of a stored game again, trusting nothing in them."""
        signatures = self.referee.signatures
        for number, entry in enumerate(stored, 1):
            try:
                verb, *values = entry if isinstance(entry, list) and entry else [None]
                if not isinstance(verb, str) or verb not in signatures:
                    raise CardforgeError(f"{quoted(entry)} is not an action of this game")
                self._take(Action(verb, checked(values, signatures[verb], verb)))
            except CardforgeError as error:
                raise CardforgeError(f"action {number}: {error}") from None

    def do(self, action: Action) -> None:
        """Takes one player's action, and whatever chance adds to it."""
        self._take(action)
        self.settle()

    def settle(self) -> None:
        while self.referee.is_chance(self.state):
            self._take(self.referee.chance(self.state))

    def run_bots(self) -> None:
        while action := self.referee.bot_action(self.state):
            self.do(action)

    def latest(self) -> Step[S] | None:
        """Finds a person's latest action, as against chance's and the bots'."""
        return next(filter(self.is_a_persons, reversed(self.steps)), None)

    def undo(self) -> Step[S]:
        """Takes back the latest action, with all that chance and bots did after it."""
        if (step := self.latest()) is None:
            raise CardforgeError(self.referee.say_frame("nothing_to_undo"))
        while self.steps.pop() is not step:
            pass
        self.state = step.before
        return step

    def return_to(self, steps: list[Step[S]]) -> None:
        """Puts the game back to where it stood with these steps, as before an undo."""
        self.steps, self.state = steps, steps[-1].after

    def story(self) -> list[str]:
        return [self.referee.narrate(*step) for step in self.steps]

    def is_a_persons(self, step: Step[S]) -> bool:
        referee = self.referee
        is_automatic = referee.is_chance(step.before) or referee.is_bots_turn(step.before)
        return not is_automatic or step.action.verb in referee.remarks

    def _take(self, action: Action) -> None:
        if len(self.steps) >= MOST_STEPS:
            raise CardforgeError(f"past the limit of {MOST_STEPS:,} actions a game")
        after = self.referee.apply(self.state, action)
        self.steps.append(Step(self.state, action, after))
        self.state = after


def as_stored(action: Action) -> list[Any]:
    return [action.verb, *action.values]


AnyMatch = Match[Any]
"""For code that serves every game, and so never looks inside a state."""
