"""What each phone shows of the table, and what its taps do. The page itself holds no rules."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from cardforge.games.activity.phrases import mode_in, remarks_on, restriction_in, short_names
from cardforge.games.activity.referee.rules import MARKS
from cardforge.games.activity.referee.state import CUT_OFF, FINISH, GUESSED, Turn
from cardforge.games.activity.referee.table import ActivityTable, Clock
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import tidy
from cardforge.model.terms import BAR
from cardforge.play.phone import Tap
from cardforge.play.referee import Action
from cardforge.play.stored import checked
from cardforge.terminal.output import Json

_TIMED = ("perform", "guessed", "violation", "pause", "end")
"""The taps that count from when they were made, however late they arrive."""
_BLANKS = {"round": "", "action": ""}


class ActivityPage:
    folder = Path(__file__).parent

    def __init__(self, table: ActivityTable, attempt: Callable[[Callable[[], None]], str]) -> None:
        self._table, self._attempt, self._say = table, attempt, table.say
        self._opened_at = table.now()
        self.moved = self._say("phone.moved")
        keys = (key for key in self._say.english if key.startswith("phone."))
        self._labels = {key.removeprefix("phone."): self._say(key, **_BLANKS) for key in keys}

    def view(self, device: str) -> Json:
        table, say = self._table, self._say
        state, clock, (place, card) = table.match.state, table.clock(), self._card()
        # A turn stays in view for a moment after its end, so that no control moves under a finger.
        is_playing = table.turn or table.just_closed
        stage = "turn" if is_playing else "over" if state.over else "between"
        stage = "watch" if is_playing and table.holder_of(place) != device else stage
        if card and is_playing and not table.turn:
            clock = Clock(clock.limit - card.elapsed, clock.limit, "stopped")
        name = table.names[card.performer if card and is_playing else state.performer]
        round_key = "screen.last_round" if state.is_last_round and not state.over else "phone.round"
        return {
            "revision": table.revision,
            "now": table.now(),
            "bells": table.bells,
            "language": say.language,
            "labels": self._labels | ({"pause": say("phone.go_on")} if table.paused else {}),
            "stage": stage,
            "round": say(round_key, round=state.round),
            "lead": say("phone.hand_to") if stage == "between" else "",
            "title": table.referee.standing(state) if stage == "over" else name,
            "clock": {**clock._asdict(), "label": say(f"clock.{clock.doing}")},
            "turn": place,
            "terms": self._terms(card, stage == "turn" and bool(table.turn)) if card else [],
            "news": table.news or self._restriction(),
            "prompt": self._prompt(device),
            "players": self._players(card),
            "allowed": self._allowed(device),
        }

    def is_late(self, tap: Tap) -> bool:
        """Tells whether the game has moved on, other than by a bell after the tap was made."""
        table = self._table
        if tap.verb in MARKS:
            return False
        beat_the_bell = tap.verb in _TIMED and table.rang_after(self._moment(tap))
        behind = table.revision - tap.revision
        return self._moment(tap) < self._opened_at or behind not in (0, int(beat_the_bell))

    def tap(self, tap: Tap, device: str) -> str:
        return self._attempt(partial(self._take, tap, device))

    def _moment(self, tap: Tap) -> float:
        now = self._table.now()
        return now if tap.at is None else min(tap.at, now)

    def _take(self, tap: Tap, device: str) -> None:
        if tap.verb in _TIMED:
            with self._table.as_of(self._moment(tap)):
                self._do(tap, device)
        else:
            self._do(tap, device)

    def _do(self, tap: Tap, device: str) -> None:
        table, verb = self._table, tap.verb
        is_on_last_card = verb in MARKS and tap.turn < len(table.match.state.past)
        if not (is_on_last_card or verb in self._allowed(device)):
            raise CardforgeError(self._say("phone.not_now", action=quoted(verb)))
        if verb in MARKS:
            details = {"correct": [tap.seats], "unflag": []}.get(verb, [tidy(tap.text)])
            values = checked([tap.number, *details], table.referee.signatures[verb], verb)
            table.remark(verb, tap.turn, *values)
        elif verb == "look":
            table.look(device)
        elif verb == "guessed":
            table.guess(tap.number)
        elif verb == "perform":
            table.do(Action(verb, (tap.number,)))
        elif verb in ("violation", "end", "redraw"):
            table.type_line(verb)
        else:
            {"pause": table.pause, "undo": table.undo, "redo": table.redo}[verb]()

    def _card(self) -> tuple[int, Turn | None]:
        """Finds the card in hand, or else the last, with the number of turns before it."""
        past, turn = self._table.match.state.past, self._table.turn
        return (len(past), turn) if turn or not past else (len(past) - 1, past[-1])

    def _allowed(self, device: str) -> list[str]:
        """Lists what this phone may do. During a turn, only the one that holds the card plays."""
        table, turn = self._table, self._table.turn
        holds = table.holder_of(self._card()[0]) == device
        may_edit = holds or not (turn or table.just_closed)
        verbs = {
            "look": not (
                table.holder or table.match.state.over or (table.just_closed and not turn)
            ),
            "redraw": turn and not turn.has_begun,
            "perform": holds and turn,
            "guessed": holds and ((turn and turn.current) or table.shared_guess),
            "violation": holds and turn and turn.current,
            "pause": holds and turn and turn.running,
            "end": holds and turn,
            "undo": may_edit and table.match.latest(),
            "redo": may_edit and table.can_redo,
            **dict.fromkeys(MARKS, may_edit),
        }
        return [verb for verb, is_allowed in verbs.items() if is_allowed]

    def _restriction(self) -> str:
        turn = self._table.turn
        current = turn.attempts[turn.current - 1] if turn and turn.current else None
        return restriction_in(self._say, current.term.mode) if current else ""

    def _prompt(self, device: str) -> str:
        table, turn = self._table, self._table.turn
        if turn and table.holder != device:
            return self._say("phone.elsewhere") if table.holder else ""
        if table.shared_guess:
            return self._say("phone.who_else")
        if table.is_after_bell:
            return self._say("phone.at_bell")
        return self._say("phone.who" if turn.current else "phone.choose") if turn else ""

    def _terms(self, card: Turn, is_own: bool) -> list[Json]:
        """Lists the terms. A phone without the card gets only the words that all know."""
        table = self._table
        public = table.public_terms()
        return [
            {
                "number": number,
                "text": each.term.split.replace(BAR, "·") if is_own or number in public else "",
                "mode": each.term.mode,
                "mode_name": mode_in(self._say, each.term.mode),
                "points": each.term.points,
                "ending": each.ending,
                "is_open": each.is_open,
                "guessers": each.guessers if each.ending in (GUESSED, CUT_OFF) else None,
                "rating": each.rating,
                "is_flagged": bool(each.flags),
                "marks": remarks_on(self._say, each, table.names),
            }
            for number, each in enumerate(card.attempts, 1)
        ]

    def _players(self, card: Turn | None) -> list[Json]:
        table, state, guess = self._table, self._table.match.state, self._table.shared_guess
        names = short_names(table.names)
        return [
            {
                "seat": seat,
                "name": names[seat],
                "score": state.scores[seat],
                "progress": max(0, min(state.scores[seat] / FINISH, 1)),
                "performs": bool(card and seat == card.performer),
                "is_marked": seat in (guess.action.values if guess else state.winners),
            }
            for seat in state.seated
        ]
