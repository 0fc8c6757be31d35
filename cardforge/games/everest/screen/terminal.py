"""Everest at the table: the choices of the seat that is up, bots, and hidden hands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from cardforge.games.everest.referee import effects, rules
from cardforge.games.everest.referee.narration import Narrator
from cardforge.games.everest.referee.referee import EverestReferee
from cardforge.games.everest.referee.setup import TROUBLE
from cardforge.games.everest.referee.state import (
    AT_SUPPLY,
    BACKPACK,
    DECLINE,
    DROP,
    MOVE,
    PAY,
    SHUFFLES,
    STUCK,
    EverestState,
)
from cardforge.games.everest.screen import picture
from cardforge.play.match import Match
from cardforge.play.referee import Action
from cardforge.play.screen import WIDTH, Hints, Screen
from cardforge.terminal.lines import (
    BOLD,
    FAINT,
    MARKED,
    Line,
    in_columns,
    key_hints,
    plain,
    ruled,
    sized,
    wrapped,
)

_KEYS = {"pass": "p", "draw": "d", "decline": "n", "turn": "t"}

_BOT_SECONDS = 0.8
_LEAST_CHOICES, _LEAST_NEWS = 4, 2
_STRIDES = {"down": 1, "right": 1, "up": -1, "left": -1}
_HELP = {
    "number": "1-9",
    "arrows": "↑ ↓ Enter",
    "pass": "p",
    "supply": "d, n",
    "backpack": "y, n",
    "book": "t, n",
    "stuck": "s",
    "remark": "f, m",
    "stars": "b",
    "hands": "h",
    "look": "Space",
    "next_hand": "o",
}


class MenuItem(NamedTuple):
    key: str
    text: str
    action: Action


class Menu:
    """It names no card but those of `open_seats`, and those that lie on the board."""

    def __init__(self, narrator: Narrator, state: EverestState, open_seats: Sequence[int]) -> None:
        self._narrator, self._setup, self._say = narrator, narrator.setup, narrator.say
        self._state, self._open_seats = state, open_seats
        self._seen = Counter(card for seat in open_seats for card in state.equipment[seat])

    def items(self) -> list[MenuItem]:
        """Lists the choices but giving up. Payments that look alike are one, the cheapest."""
        actions = rules.legal_actions(self._setup, self._state)
        offers: dict[str, Action] = {}
        for action in [each for each in actions if each != STUCK] or actions:
            if action.verb != "drop":
                offers.setdefault(self._offer(action), action)
        if self._state.phase in (BACKPACK, DROP):
            offers.update(self._drops())
        has_dearer = sum(action.verb == "pay" for action in offers.values()) > 1
        numbers = iter("123456789")
        return [
            MenuItem(
                _own_key(action) or next(numbers, ""),
                self._say("offer.cheapest", offer=text) if has_dearer and not index else text,
                action,
            )
            for index, (text, action) in enumerate(offers.items())
        ]

    def _drops(self) -> Iterator[tuple[str, Action]]:
        """Offers the cards that weigh something, the heaviest first."""
        kilos = [design.weight for design in self._setup.equipment]
        for card in sorted(self._seen, key=lambda card: (-kilos[card], card)):
            if kilos[card]:
                text = self._say("offer.drop", cards=self._setup.texts([card]), kilos=kilos[card])
                yield text, Action("drop", (card,))
        for seat, hand in enumerate(self._state.equipment):
            if seat not in self._open_seats and self._setup.weight(hand):
                text = self._say("offer.drop_unseen", name=self._narrator.players[seat])
                yield text, Action("drop", (max(hand, key=kilos.__getitem__),))

    def _offer(self, action: Action) -> str:
        setup, state, say, (verb, values) = self._setup, self._state, self._say, action
        if verb == "move":
            return say("offer.move", steps=values[0], prospect=self._prospect(values[0]))
        if verb == "draw":
            return say("offer.draw", number=min(len(state.equipment_pile), setup.rules.supply))
        if verb == "pickup":
            stack = setup.texts(state.stacks[values[0]])
            return say("offer.pickup", cards=stack, star=setup.board[values[0]].star)
        if verb == "pay":
            seen = Counter(values) & self._seen
            names = self._narrator.names(seen.elements())
            if unseen := len(values) - seen.total():
                names.append(say("offer.unseen", number=unseen))
            return say("offer.pay", cards=say.listed(names))
        if verb == "backpack":
            on = bool(values[0])
            terms = {"kilos": rules.WEIGHT_LIMIT[on], "movers": setup.deal(on)}
            return say("offer.with" if on else "offer.without", **terms)
        if state.phase == PAY:
            target = rules.retreat_target(setup, state)
            return say("offer.keep", to=self._narrator.place("to", target))
        return say(f"offer.{verb}")

    def _prospect(self, steps: int) -> str:
        setup, state, say = self._setup, self._state, self._say
        to = rules.landing(setup, state, steps)
        if to is None:
            return say("prospect.past_base" if state.descending else "prospect.past_summit")
        if state.target is not None:
            return say(
                "prospect.back_to_supply" if to == state.target else "prospect.back", space=to
            )
        kind, star, _, needs = setup.board[to]
        where = {"space": to, "star": star}
        if kind != TROUBLE:
            end = rules.slide_end(setup, to, state.descending)
            return say(f"prospect.{kind}", **where, end=end)
        if state.stacks[to] or not needs:
            return say("prospect.paid", **where)
        if self._narrator.hidden:
            return say("prospect.needs", **where, needs=say.items(needs))
        if ways := setup.payments.ways(to, state.held):
            return say("prospect.costs", **where, cards=setup.texts(ways[0]))
        is_fatal = effects.apply(setup, state, Action("move", (steps,))).is_stranded
        lack = setup.payments.lack(to, rules.held_cards(state))
        return say("prospect.stuck" if is_fatal else "prospect.retreat", **where, lack=lack)


def _own_key(action: Action) -> str | None:
    if action.verb == "backpack":
        return "y" if action.values[0] else "n"
    return str(action.values[0]) if action.verb == "move" else _KEYS.get(action.verb)


class EverestScreen(Screen[EverestState]):
    def __init__(self, match: Match[EverestState]) -> None:
        super().__init__(match)
        referee = cast(EverestReferee, match.referee)
        self.referee, self.setup, self.narrator = referee, referee.setup, referee.narrator
        self._words = referee.narrator.say
        self._people = [seat for seat in range(self.setup.seats) if seat not in referee.bots]
        self._cursor = 0
        self._looking: int | None = None
        """With hidden hands, the seat that has the screen to itself."""
        self._asked: int | None = None
        """With hidden hands, a seat that chooses cards in place of the acting one."""
        self._waited = 0.0
        self._undone = ""

    @property
    def title(self) -> str:
        route = self._words.name(self.referee.config.components.get("title", ""))
        return f"{super().title}: {route}" if route else super().title

    def help_keys(self) -> Hints:
        keys = {**_HELP, "look": self.referee.say_frame("keys.space")}
        return [(key, self._words(f"help.{name}")) for name, key in keys.items()]

    def status(self) -> Line:
        state = self.state
        doing = "retreat" if state.target is not None else "down" if state.descending else "up"
        text = self._words(f"status.{state.outcome or doing}", space=state.target)
        return plain(
            self._words("status.line", doing=text, space=state.position, summit=self.setup.summit)
        )

    def body(self, height: int) -> list[Line]:
        state, choices = self.state, self._choices()
        mountain = picture.mountain(self.narrator, state, self._aim(choices))
        ahead = sized(picture.stars_ahead(self.narrator, state), 2 if self.setup.seats < 6 else 1)
        room = height - len(mountain) - len(ahead) - 2
        hands = self._hands(room - _LEAST_CHOICES - _LEAST_NEWS - 1)
        room -= len(hands) + 1
        menu = self._menu(choices, max(_LEAST_CHOICES, min(len(choices), room - _LEAST_NEWS)))
        news = self._news(room - len(menu))
        return [
            *mountain,
            *ahead,
            ruled(plain(self._words("table.hands")), WIDTH, plain(self._stocks())),
            *hands,
            ruled(plain(self._task(), BOLD), WIDTH),
            *menu,
            plain("─" * WIDTH, FAINT),
            *news,
        ]

    def hints(self) -> Hints:
        keys = {"↑↓ Enter": "choose"} if self._choices() else {}
        if self._may_hand_on():
            keys["o"] = "next_hand"
        elif keys and self.state.phase == MOVE:
            keys["s"] = "stuck"
        keys |= {"f": "flag", "b": "stars", "h": "hands"}
        hints = [(key, self._words(f"hint.{name}")) for key, name in keys.items()]
        undo, *last = self.common_hints("u", "?", "q")
        hints.insert(-3, undo)
        # Whatever the language, the keys for help and for leaving keep their room.
        while hints and len(key_hints([*hints, *last], WIDTH)) > 1:
            hints.pop()
        return [*hints, *last]

    def press(self, key: str) -> None:
        state, choices = self.state, self._choices()
        by_key = {choice.key: choice for choice in choices}
        if key == "b":
            self.page = picture.star_list(self.narrator, state)
        elif key == "h":
            self.page = self._hands(height=1_000)
        elif key == "f":
            self.ask(self._words("ask.flag"), lambda note: self.type_line(f"flag {note}"))
        elif key == "m":
            self.ask(self._words("ask.note"), self._note)
        elif key == "space" and not self.referee.is_bots_turn(state):
            self._looking = None if self._looking == self._chooser else self._chooser
        elif key == "o" and self._may_hand_on():
            following = self._people.index(self._chooser) + 1
            self._asked = self._people[following % len(self._people)]
            self._looking, self._cursor = None, 0
        elif not choices:
            return
        elif key in _STRIDES:
            self._cursor = (self._cursor + _STRIDES[key]) % len(choices)
        elif key == "enter" or key in by_key:
            self._do(by_key.get(key, choices[self._cursor]).action)
        elif key == "s":
            effects.require_turn_for(self.setup, state, "stuck")
            self.ask(self._words("ask.stuck"), self._give_up)
        elif key in ("p", "t") or (key.isdecimal() and state.phase == MOVE):
            self.type_line({"p": "pass", "t": "turn"}.get(key, f"move {key}"))

    def type_line(self, line: str) -> None:
        if line.strip().lower() == "undo":
            self.undo()
        else:
            super().type_line(line)
            self._moved_on()

    def tick(self, seconds: float) -> None:
        self._waited += seconds
        if self._waited >= _BOT_SECONDS and (action := self.referee.bot_action(self.state)):
            self._do(action)

    def undo(self) -> None:
        step = self.match.undo()
        if self._has_nothing_to_take() and self.match.latest():
            step = self.match.undo()
        self._moved_on()
        self._undone = self._words("deed.undone", deed=self.referee.narrate(*step))

    def _do(self, action: Action) -> None:
        self.match.do(action)
        self._moved_on()

    def _has_nothing_to_take(self) -> bool:
        state = self.state
        return state.phase == AT_SUPPLY and not rules.offers(self.setup, state, state.position)

    def _moved_on(self) -> None:
        if self._has_nothing_to_take():
            self.match.do(DECLINE)
        self._cursor, self._waited, self._undone = 0, 0.0, ""
        if self.state.phase not in (BACKPACK, DROP):
            self._asked = None
        if self._looking != self._chooser:
            self._looking = None

    def _note(self, text: str) -> None:
        if text:
            self.type_line(f"note {text}")

    def _give_up(self, answer: str) -> None:
        yes = self._words("ask.yes").lower()
        if answer.lower() in (yes, yes[0], "yes", "y"):
            self._do(STUCK)

    @property
    def _chooser(self) -> int:
        return self.state.seat if self._asked is None else self._asked

    def _may_hand_on(self) -> bool:
        """Tells whether another person may look: any hidden hand may pay or drop."""
        return (
            self.referee.config.hidden
            and self.state.phase in (PAY, BACKPACK, DROP)
            and self._people != [self._chooser]
            and self._chooser in self._people
        )

    def _open_seats(self) -> list[int]:
        if not self.referee.config.hidden or self.is_replay or self.state.outcome:
            return list(range(self.setup.seats))
        if len(self._people) == 1:
            return self._people
        return [] if self._looking is None else [self._looking]

    def _choices(self) -> list[MenuItem]:
        seats = self._open_seats()
        if self.is_replay or self._chooser in self.referee.bots or self._chooser not in seats:
            return []
        return Menu(self.narrator, self.state, seats).items()

    def _aim(self, choices: list[MenuItem]) -> int | None:
        """Says where the chosen mover lands, or else where a retreat leads."""
        if choices and (action := choices[self._cursor].action).verb == "move":
            return rules.landing(self.setup, self.state, action.values[0])
        return self.state.target

    def _hands(self, height: int) -> list[Line]:
        bots, players = self.referee.bots, self.referee.players
        names = [
            self._words("table.bot", name=name) if seat in bots else name
            for seat, name in enumerate(players)
        ]
        return picture.hands(self.narrator, self.state, names, self._open_seats(), height)

    def _stocks(self) -> str:
        state, say = self.state, self._words
        movers = say("table.movers", number=len(state.mover_pile))
        if (left := rules.reshuffles_left(self.setup, state)) is not None:
            key = "table.reshuffles" if left else "table.no_reshuffle"
            movers = say(key, movers=movers, number=left)
        piles = say("table.piles", movers=movers, equipment=len(state.equipment_pile))
        if not self.setup.backpack:
            return piles
        load = self.setup.weight(rules.held_cards(state))
        return (
            f"{say('table.load', kilos=load, limit=rules.WEIGHT_LIMIT[state.backpack])} · {piles}"
        )

    def _task(self) -> str:
        state = self.state
        task = "shuffle" if state.phase in SHUFFLES else state.phase
        return self._words(
            "task.move_or_pass" if task == MOVE and rules.may_pass(state) else f"task.{task}",
            name=self.referee.players[self._chooser],
            star=self.narrator.star(state.position),
            needs=self._words.items(self.setup.board[state.position].needs),
            kilos=rules.overweight(self.setup, state),
        )

    def _menu(self, choices: list[MenuItem], height: int) -> list[Line]:
        if not choices:
            return sized(self._instead_of_choices(), height)
        cells: list[Line] = []
        for index, choice in enumerate(choices):
            is_chosen = index == self._cursor
            key = (f"{BOLD} {MARKED}" if is_chosen else BOLD, f" {choice.key:1} ")
            cells.append([(BOLD, "▶" if is_chosen else " "), key, ("", f" {choice.text}")])
        return in_columns(cells, self._cursor, WIDTH, height)

    def _instead_of_choices(self) -> list[Line]:
        state = self.state
        name = self.referee.players[self._chooser]
        if state.outcome:
            played = self._words("ending.played", number=state.moves)
            return [
                [],
                plain(self.narrator.ending(state).center(WIDTH), BOLD),
                plain(played.center(WIDTH)),
            ]
        if self.is_replay:
            return []
        if state.seat not in self.referee.bots:
            return [[], plain(self._words("table.hand_over", name=name).center(WIDTH), BOLD)]
        if state.moves >= rules.MOVER_LIMIT and not self._people:
            return [plain("  " + self._words("table.bots_stop", movers=rules.MOVER_LIMIT))]
        return [plain("  " + self._words("table.thinking", name=name), FAINT)]

    def _news(self, height: int) -> list[Line]:
        """Tells the latest steps; of the passes, only those since the last mover."""
        if notice := self.notice() or wrapped(self._undone, WIDTH):
            return sized(notice, height)
        steps = self.match.steps[-50:]
        moves = self.state.moves
        told = [step for step in steps if step.action.verb != "pass" or step.after.moves == moves]
        lines: list[Line] = []
        for step in reversed(told):
            text = self.narrator.deeds(*step)
            paragraph = wrapped(text, WIDTH, FAINT if lines else "")
            if lines and len(lines) + len(paragraph) > height:
                break
            lines[:0] = paragraph
        return sized(lines, height)
