"""Everest's referee: the rules, with names on the seats, bots, and cards called by their items."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Annotated, Any, ClassVar, Literal, NotRequired, TypedDict

from msgspec import Meta

from cardforge.games.everest.bots import bot_named
from cardforge.games.everest.phrases import Phrases, Refusal
from cardforge.games.everest.referee import effects, narration, rules, setup
from cardforge.games.everest.referee.payments import Cards
from cardforge.games.everest.referee.route import (
    DECLARED,
    LAST_VISITED,
    NEAREST,
    RouteRules,
    route_of,
)
from cardforge.games.everest.referee.state import (
    LEAVE_BACKPACK,
    REMARKS,
    STUCK,
    TAKE_BACKPACK,
    EverestState,
    Remark,
)
from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import JOINER, Row, members
from cardforge.model.settings import Settings
from cardforge.play.config import GameConfig
from cardforge.play.referee import Action, IllegalAction, Referee
from cardforge.play.script import named, whole_number
from cardforge.play.stored import Text, Whole, any_number_below, checked

_Count = Annotated[int, Meta(ge=0, lt=10**15)]


class _Space(TypedDict):
    position: _Count
    kind: Text
    star: _Count
    situation: Text
    needs: Text


class _Mover(TypedDict):
    steps: Annotated[int, Meta(ge=1, lt=10**15)]


class _Equipment(TypedDict):
    items: Text
    weight: _Count
    starter: Text


class _Components(TypedDict):
    board: list[_Space]
    movers: list[_Mover]
    equipment: list[_Equipment]
    rules: NotRequired[dict[Text, _Count | Text]]
    title: NotRequired[Text]


_COLUMNS = {"board": _Space, "movers": _Mover, "equipment": _Equipment}


class EverestReferee(Referee[EverestState]):
    seats = setup.PLAYERS
    variants = setup.VARIANTS
    options = ("bots", "hidden", "rules")
    components = _Components
    usage: ClassVar[Mapping[str, str]] = {
        "move": "STEPS",
        "pass": "",
        "draw": "",
        "decline": "",
        "pickup": "STAR",
        "pay": "[CARD...]",
        "backpack": "yes|no",
        "drop": "CARD...",
        "stuck": "",
        "turn": "",
        "flag": "[STAR] [NOTE]",
        "note": "TEXT",
    }
    remarks = REMARKS

    def __init__(self, config: GameConfig) -> None:
        super().__init__(config)
        self.setup = _as_played(self.config)
        self.narrator = narration.Narrator(self.setup, config.players, config.hidden)
        random = Random(f"{config.seed} bots")
        by_kind = {kind: bot_named(kind)(self.setup, random) for _, kind in config.bots}
        self.bots = {seat: by_kind[kind] for seat, kind in config.bots}

    @classmethod
    def configure(cls, config: GameConfig, catalog: Catalog) -> GameConfig:
        route = route_of(catalog, config.decks, config.rules)
        # Built here for its complaints, which name the workspace's files.
        setup.from_route(route, len(config.players), config.variants)
        rows = {kind: [_kept(row, kind) for row in route.pieces(kind)] for kind in _COLUMNS}
        components = {**rows, "rules": route.rules.as_table(), "title": route.title}
        return replace(config, decks=tuple(route.names), components=components)

    def speak(self, language: str, game_folder: Path | None) -> None:
        super().speak(language, game_folder)
        self.narrator.say = Phrases(language, game_folder)

    def refusal(self, error: CardforgeError) -> str:
        if not isinstance(error, Refusal):
            return super().refusal(error)
        tells_hand = self.config.hidden and "held" in error.values
        key = "refusal.unseen_movers" if tells_hand else error.key
        return super().refusal(IllegalAction(error.rule, self.narrator.say(key, **error.values)))

    @property
    def signatures(self) -> Mapping[str, Any]:
        position = Annotated[int, Meta(ge=0, lt=len(self.setup.board))]
        return {
            **dict.fromkeys(("pass", "draw", "decline", "stuck", "turn"), tuple[()]),
            **dict.fromkeys(("pay", "drop"), any_number_below(len(self.setup.equipment))),
            "shuffle": tuple[Whole, ...],
            "move": tuple[Whole],
            "pickup": tuple[position],
            "flag": tuple[position, Text],
            "note": tuple[Text],
            "backpack": tuple[Literal[0, 1]],
        }

    def start(self) -> EverestState:
        return effects.start(self.setup)

    def apply(self, state: EverestState, action: Action) -> EverestState:
        verb, values = action
        if verb not in REMARKS:
            return effects.apply(self.setup, state, action)
        position = values[0] if verb == "flag" else state.position
        remark = Remark(verb == "flag", position, values[-1], state.moves)
        return replace(state, remarks=(*state.remarks, remark))

    def is_over(self, state: EverestState) -> bool:
        return state.outcome is not None

    def is_chance(self, state: EverestState) -> bool:
        return rules.to_shuffle(state) is not None

    def chance(self, state: EverestState) -> Action:
        order = list(rules.to_shuffle(state) or ())
        if not self.config.in_order:
            Random(f"{self.config.seed} {state.phase} {state.mover_shuffles}").shuffle(order)
        return Action("shuffle", tuple(order))

    def is_bots_turn(self, state: EverestState) -> bool:
        return state.seat in self.bots and not self.is_over(state)

    def bot_action(self, state: EverestState) -> Action | None:
        only_bots = len(self.bots) == len(self.players)
        if not self.is_bots_turn(state) or (only_bots and state.moves >= rules.MOVER_LIMIT):
            return None
        actions = rules.legal_actions(self.setup, state)
        if len(actions) == 1:
            return actions[0]
        view = rules.view(self.setup, state, self.config.hidden)
        bot = self.bots[state.seat]
        action = bot.choose(view, actions)
        # Giving up is the team's decision (E20), so a bot leaves it to the people at its table.
        return action if only_bots or action != STUCK else bot.move(view)[0]

    def parse(self, state: EverestState, verb: str, rest: str) -> Action:
        if verb == "note":
            return Action(verb, (checked(rest, Text, "the note"),))
        if verb == "flag":
            return self._flag(state, checked(rest, Text, "the note"))
        effects.require_turn_for(self.setup, state, verb)
        if verb == "move":
            return Action(verb, (whole_number(rest, "the steps"),))
        if verb == "pickup":
            return Action(verb, (self._star(state, whole_number(rest, "the star"), "E10"),))
        if verb == "backpack":
            if rest.lower() not in ("yes", "no"):
                raise CardforgeError(f"the answer is yes or no, not {quoted(rest)}")
            return TAKE_BACKPACK if rest.lower() == "yes" else LEAVE_BACKPACK
        if verb == "pay" and not rest:
            cheapest = self.setup.payments.ways(state.position, state.held)[0]
            return Action(verb, self.first_held(state, self.setup.texts(cheapest)))
        if verb in ("pay", "drop"):
            return Action(verb, self._typed_cards(state, verb, rest))
        return Action(verb)

    def summary(self, state: EverestState) -> dict[str, Any]:
        board, texts = self.setup.board, self.setup.texts
        stacks = {board[at].star: texts(cards) for at, cards in enumerate(state.stacks) if cards}
        return {
            "position": state.position,
            "leg": "down" if state.descending else "up",
            "retreating": state.target is not None,
            "seat": state.seat,
            "movers": [list(hand) for hand in state.movers],
            "equipment": [texts(hand) for hand in state.equipment],
            "outcome": state.outcome,
            "phase": state.phase,
            "paid": list(stacks),
            "backpack": state.backpack,
            "flight": rules.has_flight(self.setup, state),
            "stacks": {str(star): cards for star, cards in stacks.items()},
            "target": state.target,
            "weight": self.setup.weight(rules.held_cards(state)),
            "mover_pile": len(state.mover_pile),
            "equipment_pile": len(state.equipment_pile),
            "movers_played": state.moves,
        }

    def details(self, state: EverestState) -> dict[str, Any]:
        board = self.setup.board
        remarks = [
            {
                "kind": "flag" if remark.is_flag else "note",
                "position": remark.position,
                "star": board[remark.position].star or None,
                "note": remark.text,
                "movers_played": remark.moves,
            }
            for remark in state.remarks
        ]
        return {"star": board[state.position].star or None, "remarks": remarks}

    def standing(self, state: EverestState) -> str:
        return self.narrator.standing(state)

    def describe(self, state: EverestState) -> list[str]:
        return self.narrator.describe(state)

    def narrate(self, before: EverestState, action: Action, after: EverestState) -> str:
        return self.narrator.narrate(before, action, after)

    def first_held(self, state: EverestState, texts: Iterable[str], rule: str = "E12") -> Cards:
        """Takes each card from its first holder: cards of the same items may differ in weight."""
        held = list(rules.held_cards(state))
        cards: list[int] = []
        for text in texts:
            alike = [card for card in held if _key(self.setup.equipment[card].text) == _key(text)]
            if not alike:
                key = "no_other_held" if text in self.setup.texts(cards) else "not_held"
                raise Refusal(rule, key, card=[text])
            cards.append(min(alike, key=lambda card: self.setup.equipment[card].text != text))
            held.remove(cards[-1])
        return tuple(cards)

    def _typed_cards(self, state: EverestState, verb: str, typed: str) -> Cards:
        rule = "E12" if verb == "pay" else "E24"
        known = [card.text for card in self.setup.equipment]
        texts = named(re.sub(r" ?\+ ?", JOINER, typed), known, "card", rule, _key)
        return self.first_held(state, texts, rule)

    def _flag(self, state: EverestState, typed: str) -> Action:
        """Flags the star whose number comes first, or else where the pawn stands."""
        first, _, note = typed.partition(" ")
        if not (number := first.rstrip(":,")).isdecimal():
            return Action("flag", (state.position, typed))
        return Action("flag", (self._star(state, whole_number(number, "the star"), "E3"), note))

    def _star(self, state: EverestState, number: int, rule: str) -> int:
        board = self.setup.board
        # The nearest come first, in case a draft gives two stars one number.
        offered = rules.pickups(self.setup, state, state.position)
        for position in (*offered, *range(len(board))):
            if number and board[position].star == number:
                return position
        raise Refusal(rule, "no_star", star=number)


def _as_played(config: GameConfig) -> setup.Setup:
    """Sets a game up from its own copy of its route. One that holds no rules is of release 1."""
    seats, rows = len(config.players), {kind: config.components[kind] for kind in _COLUMNS}
    if (stored := config.components.get("rules")) is not None:
        own = RouteRules().changed_by(Settings(stored, "setup.components.rules"))
        return setup.from_rows(seats, config.variants, own, **rows)
    retreat = LAST_VISITED if "by-the-book" in config.variants else NEAREST
    former = RouteRules(retreat=retreat, stuck=DECLARED)
    return replace(setup.from_rows(seats, config.variants, former, **rows), turns_anywhere=True)


def _kept(row: Row, kind: str) -> Row:
    columns = _COLUMNS[kind].__annotations__
    return {name: row.get(name) or ("" if held is Text else 0) for name, held in columns.items()}


def _key(text: str) -> str:
    return JOINER.join(sorted(members(text.casefold())))
