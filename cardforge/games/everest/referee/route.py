"""A route: a board with its decks, its title and its own numbers for the rules (E28)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, listed, quoted
from cardforge.model.fields import Row, members, tidy
from cardforge.model.game import DeckSpec
from cardforge.model.settings import Settings

LAST_VISITED, NEAREST = "last-visited", "nearest"
NO_SUPPLIES, DECLARED = "no-supplies", "declared"
ENDLESS = "endless"

RULE_VALUES: dict[str, Sequence[int | str]] = {
    "supply": range(1, 31),
    "deal": range(1, 13),
    "slide": range(1, 21),
    "reshuffles": range(100),
    "retreat": (LAST_VISITED, NEAREST),
    "stuck": (NO_SUPPLIES, DECLARED),
}
_KINDS = ("board", "movers", "equipment")
_GAME_FILE = "content/everest/game.toml"


class RouteRules(NamedTuple):
    supply: int = 4
    """The cards drawn at a supply spot (E9)."""
    deal: int = 6
    """The movers dealt at a time (E17)."""
    slide: int = 3
    reshuffles: int | None = None
    """How often the spent movers make a new pile; None for ever."""
    retreat: str = LAST_VISITED
    stuck: str = NO_SUPPLIES

    def changed_by(self, table: Settings) -> "RouteRules":
        """Takes over the rules that a table names, and refuses any that cannot be."""
        table.allow(*RULE_VALUES)
        values = dict(table.values)
        for key, value in table.values.items():
            allowed = RULE_VALUES[key]
            if (key, value) == ("reshuffles", ENDLESS):
                values[key] = None
            elif type(value) is not type(allowed[0]) or value not in allowed:
                between = "to" if isinstance(allowed, range) else "or"
                endless = f" or {ENDLESS}" if key == "reshuffles" else ""
                wanted = f"{allowed[0]} {between} {allowed[-1]}{endless}"
                raise table.error(key, f"must be {wanted}, not {quoted(value)}")
        return self._replace(**values)

    def as_table(self) -> dict[str, int | str]:
        return {key: value for key, value in self._asdict().items() if value is not None}


class Route(NamedTuple):
    board: Deck
    decks: list[Deck]
    """The movers and the equipment, and then any expansions."""
    rules: RouteRules
    title: str
    """Empty for the first route, which goes by the game's unless it has its own."""

    @property
    def names(self) -> list[str]:
        return [deck.name for deck in (self.board, *self.decks)]

    def pieces(self, kind: str) -> list[Row]:
        """Gives one row for each card, or space, of that kind."""
        decks = (deck for deck in (self.board, *self.decks) if deck.kind.name == kind)
        return [card.rows[0] for deck in decks for card in deck.cards]


def items_in(deck: Deck) -> Counter[str]:
    """Counts the items on a deck's cards, or among the needs of a board's stars."""
    field = "needs" if deck.spec.is_table else "items"
    rows = (card.rows[0] for card in deck.cards)
    return Counter(item.casefold() for row in rows for item in members(row.get(field)))


def board_names(catalog: Catalog) -> list[str]:
    """Names the routes. The first is played unless another is asked for."""
    specs = catalog.game("everest").specs.values()
    return [spec.name for spec in specs if spec.kind.name == "board"]


def route_of(catalog: Catalog, decks: Iterable[str] = (), overrides: Iterable[str] = ()) -> Route:
    """Finds the route among `decks`, as `played_decks` does. `overrides` are each KEY=VALUE."""
    board, *cards = played_decks(catalog, decks)
    pairs = (each.lower().replace(" ", "").partition("=") for each in overrides)
    typed = {
        key: int(text) if text.isdecimal() and not text[9:] else text for key, _, text in pairs
    }
    rules = rules_of(board.spec).changed_by(Settings(typed, "--rule"))
    is_named = board.spec.has_title or board.name != board_names(catalog)[0]
    return Route(board, cards, rules, tidy(board.spec.printed_name) if is_named else "")


def rules_of(board: DeckSpec) -> RouteRules:
    return RouteRules().changed_by(Settings(board.rules, _GAME_FILE, f"tables.{board.name}.rules."))


def routes_for(catalog: Catalog, deck: Deck) -> list[list[Deck]]:
    """Lists the `played_decks` of each route that uses a deck; if none does, of the first."""
    routes = (played_decks(catalog, [name]) for name in board_names(catalog))
    own = [decks for decks in routes if any(each.name == deck.spec.base_name for each in decks)]
    return own or [played_decks(catalog, [deck.name])]


def played_decks(catalog: Catalog, decks: Iterable[str] = ()) -> list[Deck]:
    """Lists the board, the movers and the equipment, and then any expansions.

    Each of `decks` stands in for the route's, or else the game's first, of its kind; for an
    expansion, its base does.
    """
    named = [catalog.spec(name) for name in dict.fromkeys(decks)]
    for spec in named:
        if spec.game != "everest" or spec.kind.name not in _KINDS:
            raise CardforgeError(f"{spec.name} is not a deck or board of Everest")
    if len(boards := [spec.name for spec in named if spec.kind.name == "board"]) > 1:
        raise CardforgeError(f"{listed(boards)} are routes; a game is played on one")

    def first(kind: str) -> str:
        for spec in (*named, *catalog.game("everest").specs.values()):
            if spec.kind.name == kind:
                return spec.base_name
        raise CardforgeError(f"{_GAME_FILE}: nothing of kind '{kind}' is declared")

    named += map(catalog.spec, catalog.spec(first("board")).decks)
    bases = [*map(first, _KINDS)]
    expansions = (spec.name for spec in named if spec.extends and spec.base_name in bases)
    return [*map(catalog.deck, dict.fromkeys([*bases, *expansions]))]
