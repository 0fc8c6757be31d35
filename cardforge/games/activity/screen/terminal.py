"""Activity in the terminal: what it shows of the table, and what its keys do."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial
from string import ascii_lowercase
from typing import TYPE_CHECKING

from cardforge.games.activity.phrases import restriction_in
from cardforge.games.activity.referee.state import EASY, HARD, ActivityState, Turn
from cardforge.games.activity.referee.table import ActivityTable, Clock
from cardforge.games.activity.screen import picture
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import tidy
from cardforge.model.terms import fold
from cardforge.play.config import are_numbered
from cardforge.play.match import Match
from cardforge.play.referee import Action
from cardforge.play.screen import WIDTH, Hints, Screen
from cardforge.play.script import whole_number
from cardforge.play.stored import Text, checked
from cardforge.terminal.lines import (
    ALERT,
    BOLD,
    MARKED,
    Line,
    beside,
    plain,
    sized,
    stacked,
    width_of,
    wrapped,
)

if TYPE_CHECKING:
    from cardforge.play.phone import PhoneServer

STAND_INS = {"v": "!", "n": "tab", "p": ".", "f": "*"}
"""A player's initial is never a command. These keys mean the same as the letters, always."""
_COMMANDS = {*STAND_INS, "u", "q"}

_RATINGS = {"-": EASY, "+": HARD}
_KEYBOARD = "keyboard"
_LETTER_FOR = {key: letter for letter, key in STAND_INS.items()}


def guesser_keys(players: Sequence[str], joined: Sequence[str] = ()) -> list[str]:
    """Gives each player their initial if it is free, else another letter of the name, else any.

    Those who join later take no letter from the others.
    """
    if are_numbered(players):
        players = [""] * len(players)
    keys: list[str] = []
    for names in (players, *([name] for name in joined)):
        first = len(keys)
        for name in names:
            initial = fold(name)[:1]
            keys.append(initial if initial in ascii_lowercase and initial not in keys else "")
        for seat, name in enumerate(names, first):
            free = set(ascii_lowercase) - _COMMANDS - set(keys)
            keys[seat] = keys[seat] or next(
                each for each in fold(name) + ascii_lowercase if each in free
            )
    return keys


class ActivityScreen(Screen[ActivityState]):
    tallest = 50

    def __init__(self, match: Match[ActivityState]) -> None:
        super().__init__(match)
        self.table = ActivityTable(match)
        self.referee, self.say = self.table.referee, self.table.say
        self._phone: PhoneServer | None = None
        self._bells = 0
        self._shown_at: int | None = None
        """The table's revision at which the card was shown; any change hides it."""
        self._is_preview = False
        self._asked_at: int | None = None
        """Likewise, for the first of two presses that show it."""
        self._space = self.referee.say_frame("keys.space")

    @property
    def letters(self) -> list[str]:
        return guesser_keys(self.referee.players, self.state.joined)

    def help_keys(self) -> Hints:
        say = self.say
        keys = {self._space: "space", "#": "printed", "1-4": "term", say("keys.letter"): "guessed"}
        keys |= {self._key("v"): "violation", self._key("n"): "next", self._key("p"): "pause"}
        keys |= {"- +": "rate", self._key("f"): "flag", "=": "correct", ">": "redo", "/": "redraw"}
        keys |= {": join": "players"}
        keys |= {"@": "code"} if self._phone else {}
        return [(key, say(f"help.{name}")) for key, name in keys.items()]

    @property
    def is_held(self) -> bool:
        """With a phone the game goes on while the host types a note."""
        return super().is_held and not self._has_phone

    def run(self, save: Callable[[], None], warnings: Sequence[str]) -> None:
        super().run(save, warnings)
        self.table.pour()
        save()

    def serve_phone(self, host: str | None, port: int, uid: str) -> None:
        from cardforge.games.activity.screen.phone import ActivityPage
        from cardforge.play.phone import PhoneServer

        self._phone = PhoneServer(ActivityPage(self.table, self.attempt), host, port, uid)

    def serving(self) -> AbstractAsyncContextManager[object]:
        return self._phone.serving() if self._phone else super().serving()

    def status(self) -> Line:
        state, say = self.state, self.say
        if state.over:
            return plain(say("screen.ended", round=state.round))
        is_last = state.is_last_round and state.next_performer < state.performer
        name = self.referee.names(state)[state.next_performer]
        text = say("screen.last_turn" if is_last else "screen.next", round=state.round, name=name)
        banner = [(f"{ALERT} {MARKED}", f" {say('screen.last_round')} "), ("", " ")]
        if self._phone:
            text = f"{say('screen.phones', number=len(self._phone.connected))} · {text}"
        return [*(banner if state.is_last_round else []), ("", text)]

    def body(self, height: int) -> list[Line]:
        news = sized(self.notice() or wrapped(self.table.news, WIDTH), 2)
        if self._phone and self._phone.wants_code:
            return self._invitation(self._phone, news, height)
        card, advice, track = self._card(), sized(self._advice(), 2), self._track(WIDTH)
        spare = height - sum(map(len, (card, advice, track, news)))
        clock = [] if self.state.over else self._sandglass(WIDTH, spare)
        return stacked([card, clock, advice, track, news], height)

    def hints(self) -> Hints:
        turn, key = self._turn(), self._key
        if turn is None:
            keys = {} if self.state.over else {self._space: "look", "#": "printed"}
            keys |= {"- +": "rate", key("f"): "flag", "=": "correct"} if self.state.past else {}
            common = "u?q" if self.state.over or not self.state.past else "u?"
        elif turn.current:
            others = [self.letters[seat] for seat in self.state.seated if seat != turn.performer]
            keys = {"/".join(others) if len(others) < 5 else self.say("keys.letter"): "guessed"}
            keys |= {key("v"): "violation", f"1-{len(turn.attempts)}": "switch"}
            keys |= {key("p"): "go_on" if self.table.paused else "pause"}
            common = "u?"
        else:
            keys = {
                f"1-{len(turn.attempts)}": "begin",
                self._space: "hide" if self._is_shown else "peek",
            }
            keys |= {key("n"): "next", "- +": "rate", key("f"): "flag"}
            common = "u?"
        keys = {">": "redo", **keys} if self.table.can_redo else keys
        own = [(key, self.say(f"hints.{name}")) for key, name in keys.items()]
        shared = self.common_hints(*common)
        # Undo and help must stay in sight, however long the words are.
        while own and sum(width_of(plain(f"{a} {b}   ")) for a, b in (*own, *shared)) > WIDTH + 3:
            own.pop()
        return [*own, *shared]

    def press(self, key: str) -> None:
        table, asked = self.table, self._asked_at
        self._asked_at = None
        if phone := self._phone:
            phone.wants_code = key == "@" and not phone.wants_code
            if key == "@" and table.holder not in phone.connected:
                table.free_card()
        if (letter := fold(key)) in self.letters:
            self._guess(self.letters.index(letter))
            return
        key = _LETTER_FOR.get(key, key)
        if key == "f":
            self._flag()
        elif key == "=":
            self._correct()
        elif key in (">", "c-y"):
            table.redo()
        elif key == "/":
            self.type_line("redraw")
        elif key == "space":
            self._look(is_confirmed=asked == table.revision)
        elif key == "#":
            self.ask(self.say("screen.which_card"), self._take_printed)
        elif key == "p":
            table.pause()
        elif key in _RATINGS:
            table.rate(_RATINGS[key])
        elif key.isdecimal() or key in ("v", "n"):
            # A key meant for the turn that has just run out must not begin the next.
            if table.turn is None and not self.state.over:
                raise CardforgeError(self.say("screen.look_first", key=self._space))
            self.type_line({"v": "violation", "n": "end"}.get(key, f"perform {key}"))

    def type_line(self, line: str) -> None:
        self.table.type_line(line)

    def tick(self, seconds: float) -> None:
        self.table.tick(seconds)
        if self.table.bells > self._bells:
            self._bells = self.table.bells
            self.ring()

    def undo(self) -> None:
        self.table.undo()

    @property
    def _has_phone(self) -> bool:
        return bool(self._phone and self._phone.connected)

    @property
    def _is_shown(self) -> bool:
        is_due = self._is_preview and not self.table.preview
        return self._shown_at == self.table.revision and not is_due

    def _key(self, letter: str) -> str:
        return STAND_INS[letter].capitalize() if letter in self.letters else letter

    def _turn(self) -> Turn | None:
        return self.state.turn if self.is_replay else self.table.turn

    def _look(self, is_confirmed: bool) -> None:
        """Shows or hides the card. While others watch this screen, showing takes two presses."""
        table, turn = self.table, self.table.turn
        if self._is_shown or self.state.over:
            self._shown_at = None
        elif is_confirmed or not (self._has_phone or (turn.running if turn else table.just_closed)):
            table.look(_KEYBOARD)
            self._is_preview, self._shown_at = turn is None, table.revision
        else:
            self._asked_at = table.revision

    def _guess(self, seat: int) -> None:
        table = self.table
        undo = self.common_hints("u")[0][0]
        values = {"name": table.names[seat], "key": self.letters[seat], "undo": undo}
        if table.is_after_bell:
            raise CardforgeError(self.say("screen.guess_at_bell", **values))
        latest = self.match.latest()
        if latest and latest.action.verb == "guessed" and not table.shared_guess:
            raise CardforgeError(self.say("screen.guess_is_over", name=table.names[seat]))
        table.guess(seat)

    def _number(self, typed: str) -> int:
        if not typed.isdecimal():
            raise CardforgeError(self.say("screen.not_a_number", text=quoted(typed)))
        return whole_number(typed, "the number")

    def _take_printed(self, typed: str) -> None:
        number, _, code = typed.partition(" ")
        if number:
            self.type_line(f"card {self._number(number)} {code}")

    def _flag(self) -> None:
        turns_before = len(self.state.past) - (self.table.turn is None)
        if turns_before < 0:
            raise CardforgeError(self.say("screen.nothing_to_flag"))
        verb = "flag" if self.table.turn else "flag-last"

        def with_number(typed: str) -> None:
            number = self._number(typed)
            # Tried first, so that nobody types a note for a term that the card lacks.
            self.referee.apply(self.state, Action(verb, (number, "")))
            self.ask(self.say("screen.which_note", term=number), partial(with_note, number))

        def with_note(number: int, note: str) -> None:
            self.table.remark("flag", turns_before, number, checked(tidy(note), Text, "the note"))

        self.ask(self.say("screen.which_term"), with_number, one_key=True)

    def _correct(self) -> None:
        """Asks who guessed a term of this card or, if none is guessed yet, of the last."""
        turns = self.state.turns
        if not any(each.guessers for each in turns[-1].attempts):
            turns = self.state.past or turns

        def with_number(typed: str) -> None:
            number = self._number(typed)
            question = self.say("screen.who_guessed", term=number)
            self.ask(question, partial(with_guessers, number), holds_time=False)

        def with_guessers(number: int, typed: str) -> None:
            if not typed:
                return
            try:
                seats = self.referee.seats_of(self.state, typed)
            except CardforgeError:
                letters = set(fold(typed)) - set(", 0")
                if not letters <= set(self.letters):
                    raise
                seats = tuple(seat for seat, key in enumerate(self.letters) if key in letters)
            self.table.remark("correct", len(turns) - 1, number, seats)

        self.ask(self.say("screen.which_guess"), with_number, one_key=True, holds_time=False)

    def _invitation(self, phone: "PhoneServer", news: list[Line], height: int) -> list[Line]:
        code = phone.code
        width = WIDTH - width_of(code[0]) - 2
        text, track = wrapped(self.say("screen.scan"), width, BOLD), self._track(width)
        clock = self._sandglass(width, len(code) - len(text) - len(track) - 2)
        left = stacked([text, clock, track], max(len(code), len(text + clock + track)))
        return stacked([beside(left, code, WIDTH), [plain(phone.address, BOLD)], news], height)

    def _track(self, width: int) -> list[Line]:
        names = self.referee.names(self.state)
        return picture.track(self.say, self.state, names, self.letters, width)

    def _card(self) -> list[Line]:
        state, say, names = self.state, self.say, self.referee.names(self.state)
        turn = self._turn()
        if not (shown := turn or (state.past and state.past[-1])):
            return picture.card_back(
                say("screen.begins", name=names[state.performer]), say("screen.face_down")
            )
        title = say("screen.performs" if turn else "screen.card_was", name=names[shown.performer])
        is_open = self.is_replay or (turn and self._is_shown)
        readable = range(len(shown.attempts) + 1) if is_open else self.table.public_terms()
        return picture.card(say, shown, names, title, readable)

    def _sandglass(self, width: int, height: int) -> list[Line]:
        clock = self.table.clock()
        if self.is_replay:
            turn, limit = self.state.turn, self.referee.setup.limit
            doing = "running" if turn and turn.running else "stopped"
            clock = Clock(limit - (turn.elapsed if turn else 0), limit, doing)
        elif self.is_held and clock.doing in ("running", "preview"):
            clock = clock._replace(doing="paused")
        return picture.sandglass(self.say, clock, width, height)

    def _advice(self) -> list[Line]:
        state, turn, say = self.state, self._turn(), self.say
        values = {"name": self.referee.names(state)[state.performer], "key": self._space}
        if state.over:
            return [plain(f"{self.referee.standing(state)}!".center(WIDTH), f"{BOLD} {MARKED}")]
        if self._asked_at == self.table.revision:
            return wrapped(say("screen.press_again", **values), WIDTH, BOLD)
        if turn and turn.current:
            return wrapped(restriction_in(say, turn.attempts[turn.current - 1].term.mode), WIDTH)
        if self.is_replay:
            return []
        if turn is None:
            key = "screen.take_phone" if self._has_phone else "screen.turn_away"
            return wrapped(say(key, **values), WIDTH, BOLD)
        key = "secret" if self._is_shown else "choose_on_phone" if self._has_phone else "choose"
        others = wrapped(say("screen.same_moment"), WIDTH) if self.table.shared_guess else []
        return wrapped(say(f"screen.{key}", **values), WIDTH) + others
