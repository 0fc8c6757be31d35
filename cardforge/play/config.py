"""Who sits down to a game, and on what terms."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Any, Final, Literal

from msgspec import Meta

from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import tidy
from cardforge.model.query import stored_query
from cardforge.play.stored import Text, Whole, checked

PEOPLE: Final = "people"
SCRIPT: Final = "script"
BOTS: Final = "bots"
STANDARD = "standard"
"""What tables call a game without variants."""
USUAL_PLAYERS = 4
LONGEST_NAME = 40
_MOST_SEATS = 1_000
# Stored only where they are used, so that any other game is stored as by every release.
_OPTIONAL = ("cards", "only", "paper", "peoples_steps", "rules")


@dataclass(frozen=True)
class GameConfig:
    """With its actions, this is all there is to a stored game."""

    game: str
    players: tuple[Text, ...]
    source: Literal["people", "script", "bots"] = PEOPLE
    """Only games of people say anything about the cards."""
    bots: tuple[tuple[int, Text], ...] = ()
    """Seats, each with the kind of bot that plays it."""
    variants: tuple[Text, ...] = ()
    decks: tuple[Text, ...] = ()
    seed: Whole = 0
    in_order: bool = False
    hidden: bool = False
    focus: bool = False
    components: dict[str, Any] = field(default_factory=dict)
    """What the game's referee keeps of the board and cards, so that later edits do not matter."""
    cards: Text = ""
    """The numbers of the cards in play, as in `1-54,60`."""
    only: tuple[Text, ...] = ()
    """The query that the rows in play match."""
    paper: bool = False
    """Whether this is a score sheet, and not a refereed game."""
    peoples_steps: Annotated[int, Meta(ge=0)] = 0
    """How far people had played when a script took over."""
    rules: tuple[Text, ...] = ()
    """Those that differ from the board's, each as KEY=VALUE."""

    def to_json(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        return {key: value for key, value in values.items() if value or key not in _OPTIONAL}

    @classmethod
    def from_json(cls, game: str, value: object) -> "GameConfig":
        # A game that does not say who played it must not pass for people's.
        setup = {"source": None, **checked(value, dict, "setup"), "game": game}
        config: GameConfig = checked(setup, cls, "setup")
        return replace(config, only=stored_query(config.only))


def numbered_players(count: int) -> tuple[str, ...]:
    return tuple(f"P{seat + 1}" for seat in range(count))


def are_numbered(players: Sequence[str]) -> bool:
    return tuple(players) == numbered_players(len(players))


def player_names(typed: str) -> tuple[str, ...]:
    """Names joined by commas, or a count, which gives P1, P2 and so on."""
    if typed.strip().isdecimal():
        if len(typed) > LONGEST_NAME or int(typed) > _MOST_SEATS:
            raise CardforgeError(f"no table seats {quoted(typed)} players")
        return numbered_players(int(typed))
    return tuple(name for name in map(tidy, typed.split(",")) if name)


def check_names(players: tuple[str, ...]) -> None:
    seen = set()
    for name in players:
        if not 0 < len(name) <= LONGEST_NAME:
            raise CardforgeError(f"the name {quoted(name)} must have 1 to {LONGEST_NAME} letters")
        if checked(name, Text, "a player's name").casefold() in seen:
            raise CardforgeError(f"two players are called {name}; give each a name of their own")
        seen.add(name.casefold())
