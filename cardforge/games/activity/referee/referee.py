"""Activity's referee: the rules, with names on the seats and a deck to draw from."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from cardforge.games.activity.phrases import RuleBreak, english
from cardforge.games.activity.referee import narration, rules
from cardforge.games.activity.referee.cards import (
    PlayedCard,
    cards_in_play,
    chosen_deck,
    top_of_pile,
)
from cardforge.games.activity.referee.state import EASY, HARD, UNRATED, ActivityState, Attempt
from cardforge.games.activity.tuning.focus import by_what_they_teach
from cardforge.games.activity.tuning.seen_terms import SeenTerms
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.terms import spelled
from cardforge.play.config import GameConfig, check_names
from cardforge.play.match import Step
from cardforge.play.referee import Action, IllegalAction, PastGame, Referee
from cardforge.play.script import named, whole_number
from cardforge.play.stored import Seconds, Text, Whole, any_number_below, checked
from cardforge.words.wording import Wording

Rating = Literal["easy", "hard", "none"]
_Seat = Annotated[int, Meta(ge=0)]
_SECONDS = re.compile(r"[+-]?([0-9]{1,15}(\.[0-9]*)?|\.[0-9]+)([eE]-[0-9]+)?")
_SIGNATURES: dict[str, Any] = {
    **dict.fromkeys(("draw", "card", "redraw"), tuple[PlayedCard]),
    **dict.fromkeys(("violation", "end"), tuple[()]),
    **dict.fromkeys(("flag", "flag-last"), tuple[int, Text]),
    **dict.fromkeys(("perform", "unflag", "unflag-last"), tuple[int]),
    **dict.fromkeys(("rate", "rate-last"), tuple[int, Rating]),
    **dict.fromkeys(("correct", "correct-last"), tuple[int, tuple[_Seat, ...]]),
    "wait": tuple[Seconds],
    "lost": tuple[Seconds, tuple[int, ...]],
    "guessed": any_number_below(rules.MOST_SEATS),
    "join": tuple[_Seat | Text],
    "leave": tuple[_Seat],
    "adjust": tuple[_Seat, Whole],
}


class ActivityReferee(Referee[ActivityState]):
    seats = rules.PLAYERS
    variants = rules.VARIANTS
    options = ("focus", "cards", "only")
    remarks = rules.REMARKS
    usage: ClassVar[Mapping[str, str]] = {
        "perform": "N",
        "wait": "SECONDS",
        "guessed": "NAME...",
        "violation": "",
        "end": "",
        "card": "N [DECK]",
        "redraw": "",
        **dict.fromkeys(("flag", "flag-last"), "N NOTE"),
        **dict.fromkeys(("unflag", "unflag-last"), "N"),
        **dict.fromkeys(("rate", "rate-last"), "N easy|hard|none"),
        **dict.fromkeys(("correct", "correct-last"), "N [NAME...]"),
        "join": "NAME",
        "leave": "NAME",
        "adjust": "NAME POINTS",
    }

    def __init__(self, config: GameConfig) -> None:
        super().__init__(config)
        if not config.decks:
            raise CardforgeError("Activity is played with a deck")
        self.setup = rules.Ruleset(len(config.players), "two-minute" in config.variants)
        self._decks: list[Deck] = []
        self._pile: list[PlayedCard] = []

    @classmethod
    def configure(cls, config: GameConfig, catalog: Catalog) -> GameConfig:
        # There are no components: each card is stored with the action that draws it.
        decks = tuple(dict.fromkeys(config.decks)) or (chosen_deck(catalog, None).name,)
        return replace(config, decks=decks)

    def prepare(self, catalog: Catalog, tested: Iterable[PastGame[ActivityState]]) -> list[str]:
        self._decks = [chosen_deck(catalog, name) for name in self.config.decks]
        self._pile = cards_in_play(self._decks, self.config.cards, self.config.only)
        if random := self._random():
            random.shuffle(self._pile)
        if self.config.focus:
            past = SeenTerms(tested)
            self._pile = by_what_they_teach(self._pile, self._decks, past, self.players)
        terms = [term for card in self._pile for term in card.terms]
        lacking = {
            "screen.no_points": sum(not term.points for term in terms),
            "screen.no_mode": sum(not term.mode for term in terms),
        }
        decks = ", ".join(self.config.decks)
        return [self.say(key, decks=decks, number=n) for key, n in lacking.items() if n]

    @cached_property
    def say(self) -> Wording:
        return english()

    def speak(self, language: str, game_folder: Path | None) -> None:
        super().speak(language, game_folder)
        self.say = Wording("cardforge.games.activity", language, game_folder)

    def refusal(self, error: CardforgeError) -> str:
        if isinstance(error, RuleBreak):
            error = IllegalAction(error.rule, self.say(error.key, **error.values))
        return super().refusal(error)

    def names(self, state: ActivityState) -> tuple[str, ...]:
        return self.players + state.joined

    def seats_of(self, state: ActivityState, typed: str) -> tuple[int, ...]:
        names = self.names(state)
        return tuple(map(names.index, named(typed, names, "player", rule="A4"))) if typed else ()

    @property
    def signatures(self) -> Mapping[str, Any]:
        return _SIGNATURES

    def start(self) -> ActivityState:
        return rules.start(self.setup)

    def apply(self, state: ActivityState, action: Action) -> ActivityState:
        if action.verb == "join" and isinstance(name := action.values[0], str):
            check_names((*self.names(state), name))
        return rules.apply(self.setup, state, action)

    def is_over(self, state: ActivityState) -> bool:
        return state.over

    def is_chance(self, state: ActivityState) -> bool:
        return state.turn is None and not state.over

    def chance(self, state: ActivityState) -> Action:
        played = (card for turn in state.turns for card in (*turn.put_away, turn.card))
        return Action("draw", (top_of_pile(self._pile, played, self._random("discards")),))

    def parse(self, state: ActivityState, verb: str, rest: str) -> Action:
        if verb == "perform":
            return Action(verb, (whole_number(rest, "the term"),))
        if verb == "wait":
            if not _SECONDS.fullmatch(rest):
                raise CardforgeError(f"seconds are a number such as 12 or 7.5, not {quoted(rest)}")
            return Action(verb, (float(rest),))
        if verb == "guessed":
            return Action(verb, self.seats_of(state, rest))
        if verb == "redraw":
            return Action(verb, self.chance(state).values)
        if verb in ("join", "leave", "adjust"):
            return Action(verb, self._about_a_player(self.names(state), verb, rest))
        if not rest:
            return Action(verb)
        number, _, text = rest.partition(" ")
        if verb == "card":
            return Action(verb, (self._printed(whole_number(number, "the card"), text),))
        if verb.startswith("unflag"):
            return Action(verb, (whole_number(rest, "the term"),))
        if verb.startswith("correct"):
            return Action(verb, (whole_number(number, "the term"), self.seats_of(state, text)))
        if verb.startswith("rate"):
            text = text.lower().removeprefix("too ")
            if text not in (EASY, HARD, UNRATED):
                raise CardforgeError(f"a term is rated easy or hard, or none, not {quoted(text)}")
        return Action(verb, (whole_number(number, "the term"), checked(text, Text, "the note")))

    def summary(self, state: ActivityState) -> dict[str, Any]:
        turn, names = state.turn, self.names(state)
        return {
            "scores": dict(zip(names, state.scores, strict=True)),
            "left": [name for seat, name in enumerate(names) if seat not in state.seated],
            "performer": names[state.performer],
            "over": state.over,
            "winners": [names[seat] for seat in state.winners],
            "round": state.round,
            "last_round": state.is_last_round,
            "card": turn and turn.card.number,
            "code": turn and turn.card.code,
            "terms": [attempt_json(attempt, names) for attempt in turn.attempts] if turn else [],
            "performing": turn and turn.current,
            "elapsed": turn.elapsed if turn else 0.0,
            "running": bool(turn and turn.running),
        }

    def details(self, state: ActivityState) -> dict[str, Any]:
        names = self.names(state)
        attempts = [
            {"performer": names[turn.performer], **attempt_json(attempt, names)}
            for turn in state.turns
            for attempt in turn.noteworthy
        ]
        return {"attempts": attempts}

    def standing(self, state: ActivityState) -> str:
        if state.over:
            return narration.result(self.say, self.names(state), state)
        return self.say("story.unfinished", round=state.round)

    def describe(self, state: ActivityState) -> list[str]:
        names = self.names(state)
        scores = ", ".join(f"{names[seat]} {state.scores[seat]}" for seat in state.seated)
        key = "story.last_round" if state.is_last_round else "story.round"
        going_on = self.say(key, round=state.round, name=names[state.performer])
        ending = f"{self.standing(state)}." if state.over else going_on
        return [self.say("story.scores", scores=scores), ending]

    def narrate(self, before: ActivityState, action: Action, after: ActivityState) -> str:
        return narration.narrate(self.say, self.names(after), Step(before, action, after))

    def _about_a_player(
        self, names: tuple[str, ...], verb: str, rest: str
    ) -> tuple[int | str, ...]:
        if verb == "join":
            name = rest[1:-1].strip() if len(rest) > 1 and rest[0] == rest[-1] in "\"'" else rest
            if "," in name:
                raise CardforgeError("join takes one player at a time")
            seats = {each.casefold(): seat for seat, each in enumerate(names)}
            return (seats.get(name.casefold(), name),)
        points: tuple[int, ...] = ()
        if verb == "adjust":
            rest, _, typed = rest.rpartition(" ")
            if not rest:
                raise CardforgeError("write it as `adjust NAME POINTS`, as in `adjust Ann -2`")
            points = (whole_number(typed, "the points"),)
        name, *others = named(rest, names, "player", rule="A18")
        if others:
            raise CardforgeError(f"{verb} takes one player at a time")
        return (names.index(name), *points)

    def _printed(self, number: int, which: str) -> PlayedCard:
        """Finds a printed card. Where decks share the number, `which` is a deck or a code."""
        cards = {
            deck.name: card
            for card in self._pile
            if card.number == number
            for deck in self._decks
            if (number, card.code) in ((each.number, each.code) for each in deck.cards)
            if which.casefold() in ("", deck.name.casefold(), card.code.casefold())
        }
        if not cards:
            raise RuleBreak("A2", "no_such_card", card=f"{number} {which}".strip())
        if len(set(cards.values())) > 1:
            choices = ", ".join(f"`{number} {card.code}` ({name})" for name, card in cards.items())
            raise RuleBreak("A2", "which_card", card=number, choices=choices)
        return next(iter(cards.values()))

    def _random(self, purpose: str = "deck") -> Random | None:
        return None if self.config.in_order else Random(f"{self.config.seed} {purpose}")


def attempt_json(attempt: Attempt, names: tuple[str, ...]) -> dict[str, Any]:
    return {
        **attempt.term._asdict(),
        "term": spelled(attempt.term.split),
        "seconds": attempt.seconds,
        "ending": attempt.ending,
        "guessers": [names[seat] for seat in attempt.guessers],
        "flags": attempt.flags,
        "rating": attempt.rating,
        "spoilt": attempt.is_spoilt,
    }
