"""A game's rules in words: all that scripts, undo, storing, resuming and replay need."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError, did_you_mean
from cardforge.play.config import GameConfig, check_names, numbered_players
from cardforge.play.stored import checked
from cardforge.words.wording import Wording

S = TypeVar("S")
"""A game's state."""

_FLAGS = {"bots": "--bot", "rules": "--rule"} | {
    name: f"--{name}" for name in ("hidden", "focus", "cards", "only", "paper")
}


class Action(NamedTuple):
    """One step of a game, by a player or by chance. Its values are fit for JSON."""

    verb: str
    values: tuple[Any, ...] = ()


class IllegalAction(CardforgeError):
    """A well-formed action that the rules forbid now. `rule` is its id in docs/rules.md."""

    def __init__(self, rule: str, cause: str) -> None:
        super().__init__(f"{cause} (rule {rule})")
        self.rule, self.cause = rule, cause


class PastGame(NamedTuple, Generic[S]):
    """As far as people played it."""

    number: int
    started: datetime
    config: GameConfig
    state: S


class Referee(ABC, Generic[S]):
    """One game's rules, over states of type S. Until `prepare`, it can only replay."""

    seats: ClassVar[range]
    variants: ClassVar[tuple[str, ...]] = ()
    options: ClassVar[tuple[str, ...]] = ()
    """The keys of `_FLAGS` that mean something in this game."""
    components: ClassVar[Any] = None
    """The type of the config's `components`, if it has any."""
    usage: ClassVar[Mapping[str, str]]
    """Each verb of a script, with what follows it."""
    remarks: ClassVar[tuple[str, ...]] = ()
    """The verbs that play nothing, so that a script may add them to a game of people."""

    def __init__(self, config: GameConfig) -> None:
        self.check(config)
        kept = self.components and checked(config.components, self.components, "setup.components")
        self.config = replace(config, components=kept or {})
        self.players = config.players

    @classmethod
    def check(cls, config: GameConfig) -> None:
        title = config.game.capitalize()
        if len(config.players) not in cls.seats:
            is_one_name = len(config.players) == 1 and config.players != numbered_players(1)
            hint = "; join their names by commas, as in Ann,Ben,Cy" if is_one_name else ""
            raise CardforgeError(
                f"{title} is for {cls.seats[0]} to {cls.seats[-1]} players, "
                f"not {len(config.players)}{hint}"
            )
        check_names(config.players)
        if abs(config.seed) >= 10**18:
            raise CardforgeError("a seed has at most 18 digits")
        if any(seat not in range(len(config.players)) for seat, _ in config.bots):
            raise CardforgeError("a bot has a seat that no player has")
        for variant in config.variants:
            if variant not in cls.variants:
                hint = did_you_mean(variant, cls.variants)
                raise CardforgeError(f"{title} has no variant '{variant}'; {hint}")
        for option, flag in _FLAGS.items():
            if getattr(config, option) and option not in cls.options:
                raise CardforgeError(f"{title} is not played with {flag}")

    @classmethod
    def configure(cls, config: GameConfig, catalog: Catalog) -> GameConfig:
        """Settles the config's `decks`, and takes its `components` from the workspace."""
        return config

    def prepare(self, catalog: Catalog, tested: Iterable[PastGame[S]]) -> list[str]:
        """Gets ready for live play, and gives warnings. `tested` has people's other games."""
        return []

    @cached_property
    def say_frame(self) -> Wording:
        """The words that all games share."""
        return Wording(__package__)

    def speak(self, language: str, game_folder: Path | None) -> None:
        """Sets the language of what is for people. Scripts and JSON stay English."""
        self.say_frame = Wording(__package__, language, game_folder)

    def refusal(self, error: CardforgeError) -> str:
        """Says why an action was not taken, for the screen."""
        if isinstance(error, IllegalAction):
            return self.say_frame("refusal", cause=error.cause, rule=error.rule)
        return str(error)

    @property
    @abstractmethod
    def signatures(self) -> Mapping[str, Any]:
        """The type of each stored verb's values, a tuple."""

    @abstractmethod
    def start(self) -> S: ...

    @abstractmethod
    def apply(self, state: S, action: Action) -> S:
        """Raises IllegalAction."""

    @abstractmethod
    def is_over(self, state: S) -> bool: ...

    def names(self, state: S) -> tuple[str, ...]:
        """Names all who have played, by seat."""
        return self.players

    def is_chance(self, state: S) -> bool:
        """Tells whether a shuffle or a draw is due."""
        return False

    def chance(self, state: S) -> Action:
        """Says what chance does now. The config's seed decides it, so an undo gains nothing."""
        raise NotImplementedError

    def is_bots_turn(self, state: S) -> bool:
        return False

    def bot_action(self, state: S) -> Action | None:
        """Says what a bot does now, if it is one's turn and it plays on."""
        return None

    @abstractmethod
    def parse(self, state: S, verb: str, rest: str) -> Action:
        """Reads a line as an action. The verb is in `usage`, and `rest` is there if due."""

    @abstractmethod
    def summary(self, state: S) -> dict[str, Any]:
        """Gives the state for `--format json`."""

    def details(self, state: S) -> dict[str, Any]:
        """Gives what a designer wants to know of the game, for `replay --format json`."""
        return {}

    @abstractmethod
    def standing(self, state: S) -> str:
        """Words the result, or how far the game has come, in a few words."""

    def describe(self, state: S) -> list[str]:
        """Words the state in lines of text."""
        return [self.standing(state)]

    @abstractmethod
    def narrate(self, before: S, action: Action, after: S) -> str:
        """Tells one step in a sentence or two."""
