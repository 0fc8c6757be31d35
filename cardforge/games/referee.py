"""What a game provides so that `play`, `playtests` and `replay` work for it.

To add a game: write its rules as a pure `apply` from state to state, subclass `Referee` to put them
into words and `terminal.Screen` to show them, and name the referee in `REFEREES`. Scripts, undo,
storing, resuming, replay, export and import then need nothing more.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from cardforge.games.engine import Action
from cardforge.games.shapes import shaped
from cardforge.games.sitting import LARGEST_SEED, Sitting, check_names, numbered_players
from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError, did_you_mean

if TYPE_CHECKING:
    from cardforge.games.match import Match
    from cardforge.games.terminal import Screen

# By name, so that only the game being played is imported.
REFEREES = {
    "activity": "cardforge.games.activity.referee:ActivityReferee",
    "everest": "cardforge.games.everest.referee:EverestReferee",
}

S = TypeVar("S")


class Referee(ABC, Generic[S]):
    """One sitting's rules, over states of type S. Until `prepare`, it can only replay."""

    seats: ClassVar[range]
    variants: ClassVar[tuple[str, ...]]
    options: ClassVar[tuple[str, ...]]
    """Which of the sitting's `bots`, `hidden` and `focus` mean something in this game."""
    components: ClassVar[Mapping[str, Any]]
    """The shape (see shapes.py) of the sitting's `components`."""
    usage: ClassVar[Mapping[str, str]]
    """Each verb of a script, with what follows it."""

    def __init__(self, sitting: Sitting) -> None:
        self.check(sitting)
        components = shaped(sitting.components, self.components, "setup.components")
        self.sitting = replace(sitting, components=components)
        self.players = sitting.players

    @classmethod
    def check(cls, sitting: Sitting) -> None:
        title = sitting.game.capitalize()
        if len(sitting.players) not in cls.seats:
            is_one_name = len(sitting.players) == 1 and sitting.players != numbered_players(1)
            hint = "; join their names by commas, as in Ann,Ben,Cy" * is_one_name
            raise CardforgeError(
                f"{title} is for {cls.seats[0]} to {cls.seats[-1]} players, "
                f"not {len(sitting.players)}{hint}"
            )
        check_names(sitting.players)
        if abs(sitting.seed) > LARGEST_SEED:
            raise CardforgeError(f"a seed has at most {len(str(LARGEST_SEED))} digits")
        if any(seat not in range(len(sitting.players)) for seat, _ in sitting.bots):
            raise CardforgeError("a bot has a seat that no player has")
        for variant in sitting.variants:
            if variant not in cls.variants:
                hint = did_you_mean(variant, cls.variants)
                raise CardforgeError(f"{title} has no variant '{variant}'; {hint}")
        for option, flag in (("bots", "--bot"), ("hidden", "--hidden"), ("focus", "--focus")):
            if getattr(sitting, option) and option not in cls.options:
                raise CardforgeError(f"{title} is not played with {flag}")

    @classmethod
    @abstractmethod
    def furnish(cls, sitting: Sitting, catalog: Catalog) -> Sitting:
        """A new sitting with its `decks` settled and its `components` taken from the workspace."""

    @abstractmethod
    def prepare(self, catalog: Catalog, tested: Callable[[], Iterable[S]]) -> list[str]:
        """Gets ready for live play, and gives warnings. `tested` has people's other games."""

    @property
    @abstractmethod
    def signatures(self) -> Mapping[str, Any]:
        """The shape of each stored verb's values."""

    @abstractmethod
    def start(self) -> S: ...

    @abstractmethod
    def apply(self, state: S, action: Action) -> S:
        """Raises IllegalAction."""

    @abstractmethod
    def is_over(self, state: S) -> bool: ...

    @abstractmethod
    def is_chance(self, state: S) -> bool:
        """Whether a shuffle or a draw is due."""

    @abstractmethod
    def chance(self, state: S) -> Action:
        """What chance does now. The sitting's seed decides it, so an undo gains nothing."""

    def is_bots_turn(self, state: S) -> bool:
        return False

    def bot_action(self, state: S) -> Action | None:
        """What a bot does now, if it is one's turn and it plays on."""
        return None

    @abstractmethod
    def parse(self, state: S, verb: str, rest: str) -> Action:
        """The action that a line means. The verb is in `usage`, and `rest` is there if due."""

    @abstractmethod
    def summary(self, state: S) -> dict[str, Any]:
        """The state for `--format json`."""

    @abstractmethod
    def details(self, state: S) -> dict[str, Any]:
        """What a designer wants to know of the game, for `replay --format json`."""

    @abstractmethod
    def standing(self, state: S) -> str:
        """The result, or how far the game has come, in a few words."""

    @abstractmethod
    def describe(self, state: S) -> list[str]:
        """The state in lines of text."""

    @abstractmethod
    def narrate(self, before: S, action: Action, after: S) -> str:
        """One step in a sentence or two."""

    @abstractmethod
    def screen(self, match: "Match[S]") -> "Screen[S]": ...


def referee_class(game: str) -> type[Referee[Any]]:
    if game not in REFEREES:
        raise CardforgeError(f"there is no referee for '{game}'; {did_you_mean(game, REFEREES)}")
    module, name = REFEREES[game].split(":")
    found: type[Referee[Any]] = getattr(import_module(module), name)
    return found
