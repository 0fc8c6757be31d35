"""What the phone shows of the table, and what its taps do. The page itself holds no rules."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from cardforge.games.activity.phrases import mode_in, remarks_on, restriction_in
from cardforge.games.activity.referee.state import EASY, HARD, UNTRIED, Turn
from cardforge.games.activity.referee.table import ActivityTable
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.terms import BAR
from cardforge.play.phone import Tap
from cardforge.play.referee import Action
from cardforge.terminal.output import Json

_LABELS = (
    "look",
    "violation",
    "undo",
    "end",
    "sure",
    "hide",
    "show",
    "easy",
    "hard",
    "late",
    "lost",
    "offline",
)


class ActivityPage:
    folder = Path(__file__).parent

    def __init__(self, table: ActivityTable, attempt: Callable[[Callable[[], None]], str]) -> None:
        self._table, self._attempt, self._say = table, attempt, table.say

    @property
    def revision(self) -> int:
        return self._table.revision

    def view(self) -> Json:
        table, say = self._table, self._say
        state, turn, clock = table.match.state, table.turn, table.clock()
        card = turn or (state.past[-1] if state.past else None)
        current = turn.attempts[turn.current - 1] if turn and turn.current else None
        round_key = "screen.last_round" if state.is_last_round and not state.over else "phone.round"
        return {
            "revision": table.revision,
            "bells": table.bells,
            "language": say.language,
            "labels": {key: say(f"phone.{key}") for key in _LABELS}
            | {"pause": say("phone.go_on" if table.paused else "phone.pause")},
            "stage": "over" if state.over else "turn" if turn else "between",
            "round": say(round_key, round=state.round),
            "lead": "" if turn or state.over else say("phone.hand_to"),
            "title": table.referee.standing(state) if state.over else table.names[state.performer],
            "clock": {**clock._asdict(), "label": say(f"clock.{clock.doing}")},
            "terms": self._terms(card) if card else [],
            "news": restriction_in(say, current.term.mode) if current else table.news,
            "prompt": self._prompt(),
            "players": self._players(),
            "allowed": self._allowed(),
        }

    def tap(self, tap: Tap) -> str:
        return self._attempt(partial(self._do, tap.verb, tap.number))

    def _do(self, verb: str, number: int) -> None:
        table = self._table
        if verb not in self._allowed():
            raise CardforgeError(self._say("phone.not_now", action=quoted(verb)))
        if verb in (EASY, HARD):
            table.remark("rate", len(table.match.state.past) - 1, number, verb)
        elif verb == "guessed":
            # Unlike a key, a second tap takes nobody off.
            if not (table.shared_guess and number in table.shared_guess.action.values):
                table.guess(number)
        elif verb in ("perform", "violation", "end"):
            table.do(Action(verb, (number,) if verb == "perform" else ()))
        else:
            {"look": table.look, "pause": table.pause, "undo": table.undo}[verb]()

    def _allowed(self) -> list[str]:
        table, state, turn = self._table, self._table.match.state, self._table.turn
        is_performing = turn and turn.current
        verbs = {
            "look": not (turn or state.over or table.just_closed),
            "perform": turn,
            "guessed": is_performing or table.shared_guess,
            "violation": is_performing,
            "pause": turn and turn.running,
            "end": turn,
            "undo": table.match.latest(),
            **dict.fromkeys((EASY, HARD), state.past and not turn),
        }
        return [verb for verb, is_allowed in verbs.items() if is_allowed]

    def _prompt(self) -> str:
        table, turn = self._table, self._table.turn
        if table.shared_guess:
            return self._say("phone.who_else")
        if table.is_after_bell:
            return self._say("phone.at_bell")
        return self._say("phone.who" if turn.current else "phone.choose") if turn else ""

    def _terms(self, card: Turn) -> list[Json]:
        """Lists the terms: between turns, as the phone goes round, only those that all may read."""
        table = self._table
        public = table.public_terms()
        return [
            {
                "number": number,
                "text": each.term.split.replace(BAR, "·") if table.turn or number in public else "",
                "mode": each.term.mode,
                "mode_name": mode_in(self._say, each.term.mode),
                "points": each.term.points,
                "ending": each.ending,
                "is_open": each.is_open,
                "was_tried": each.ending != UNTRIED,
                "rating": each.rating,
                "marks": remarks_on(self._say, each._replace(rating=None), table.names),
            }
            for number, each in enumerate(card.attempts, 1)
        ]

    def _players(self) -> list[Json]:
        table, state, guess = self._table, self._table.match.state, self._table.shared_guess
        performer = (guess.before if guess else state).performer
        return [
            {
                "seat": seat,
                "name": table.names[seat],
                "score": state.scores[seat],
                "performs": seat == performer and bool(guess or table.turn),
                "is_marked": seat in (guess.action.values if guess else state.winners),
            }
            for seat in state.seated
        ]
