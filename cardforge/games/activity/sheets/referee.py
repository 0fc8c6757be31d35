"""A filled-in score sheet as a stored game: each action is one row."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from cardforge.games.activity.referee.cards import PlayedCard, Term
from cardforge.games.activity.referee.referee import ActivityReferee, attempt_json
from cardforge.games.activity.referee.state import (
    CUT_OFF,
    EASY,
    GUESSED,
    HARD,
    UNTRIED,
    ActivityState,
    Attempt,
    Turn,
)
from cardforge.model.errors import counted
from cardforge.model.terms import spelled
from cardforge.play.config import GameConfig
from cardforge.play.referee import Action
from cardforge.play.stored import Seconds, Text, Whole

NOTED = "noted"
_ENDINGS = {"guessed": GUESSED, "missed": CUT_OFF, "": UNTRIED}


class SheetRow(NamedTuple):
    card: Whole
    term: Term
    seconds: Seconds
    """0 if nobody took the time."""
    result: Literal["guessed", "missed", ""]
    verdict: Literal["easy", "hard", "bad", ""]
    note: Text

    @property
    def noted(self) -> tuple[object, ...]:
        return self.term.id, self.seconds, self.result, self.verdict, self.note


class SheetReferee(ActivityReferee):
    """Its players are the group, as the sheet names it. Nobody scores."""

    @classmethod
    def check(cls, config: GameConfig) -> None:
        """Accepts a group of any size, and any name."""
        if not config.players:
            super().check(config)

    @property
    def signatures(self) -> Mapping[str, Any]:
        return {NOTED: SheetRow}

    def apply(self, state: ActivityState, action: Action) -> ActivityState:
        row = SheetRow(*action.values)
        flags = (row.note,) if row.note or row.verdict == "bad" else ()
        rating = row.verdict if row.verdict in (EASY, HARD) else None
        attempt = Attempt(row.term, _ENDINGS[row.result], row.seconds, (), flags, rating)
        turn = Turn(0, PlayedCard(row.card, "", (row.term,)), (attempt,), state.seated)
        return replace(state, past=(*state.past, turn))

    def is_over(self, state: ActivityState) -> bool:
        return True

    def is_chance(self, state: ActivityState) -> bool:
        return False

    def summary(self, state: ActivityState) -> dict[str, Any]:
        return {**super().summary(state), "over": True}

    def details(self, state: ActivityState) -> dict[str, Any]:
        attempts = (attempt_json(turn.attempts[0], ()) for turn in state.past)
        return {"attempts": [{"performer": None, **each} for each in attempts]}

    def standing(self, state: ActivityState) -> str:
        return f"{counted(len(state.past), 'row')} on paper"

    def describe(self, state: ActivityState) -> list[str]:
        return [f"{', '.join(self.players)}: {self.standing(state)}."]

    def narrate(self, before: ActivityState, action: Action, after: ActivityState) -> str:
        row = SheetRow(*action.values)
        facts = (row.result, f"{row.seconds:g} s" if row.seconds else "", row.verdict, row.note)
        return f'"{spelled(row.term.split)}": {", ".join(filter(None, facts)) or "played"}'
