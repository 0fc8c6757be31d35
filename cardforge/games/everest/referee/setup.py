"""What stays fixed during a game of Everest: the board, the cards, the seats and the variants."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

from cardforge.games.everest.referee.payments import Cards, Payments
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import JOINER, Row, as_text, members

VARIANTS = ("quick", "challenge", "backpack", "by-the-book")
PLAYERS = range(2, 7)
BASE, SAFE, SUPPLY, TROUBLE, SLIDE, SUMMIT = "base", "safe", "supply", "trouble", "slide", "summit"
LONGEST_TRACK = 10_000
MOST_DESIGNS = 1_000


class Space(NamedTuple):
    kind: str = SAFE
    star: int = 0
    """The star's number; 0 where there is none."""
    situation: str = ""
    needs: tuple[str, ...] = ()


class Equipment(NamedTuple):
    """One design of card. The state names a card by its index in `Setup.equipment`."""

    items: tuple[str, ...]
    weight: int

    @property
    def text(self) -> str:
        return JOINER.join(self.items)


@dataclass(frozen=True)
class Setup:
    seats: int
    board: tuple[Space, ...]
    """By position, from base camp to the summit."""
    movers: tuple[int, ...]
    """The steps of every mover, in listed order."""
    equipment: tuple[Equipment, ...]
    starters: Cards
    others: Cards
    """Every equipment card but the starters, in listed order."""
    quick: bool = False
    challenge: bool = False
    backpack: bool = False
    by_the_book: bool = False

    @property
    def variants(self) -> list[str]:
        return [name for name in VARIANTS if getattr(self, name.replace("-", "_"))]

    @cached_property
    def summit(self) -> int:
        return len(self.board) - 1

    @cached_property
    def clockwise(self) -> list[list[int]]:
        """For each seat, all seats in turn from that one on."""
        return [[*range(first, self.seats), *range(first)] for first in range(self.seats)]

    @cached_property
    def payments(self) -> Payments:
        return Payments(
            [card.items for card in self.equipment],
            Counter(self.starters + self.others),
            [space.needs for space in self.board],
        )

    def weight(self, cards: Iterable[int]) -> int:
        return sum(self.equipment[card].weight for card in cards)

    def texts(self, cards: Iterable[int]) -> list[str]:
        return [self.equipment[card].text for card in cards]

    def flanking_stars(self, position: int) -> list[int]:
        """Finds the positions of the nearest star on each side (E10)."""
        sides = range(position - 1, 0, -1), range(position + 1, self.summit)
        nearest = (next((each for each in side if self.board[each].star), 0) for side in sides)
        return [each for each in nearest if each]


def from_catalog(
    catalog: Catalog, seats: int, variants: Iterable[str] = (), decks: Iterable[str] = ()
) -> Setup:
    """Sets up the workspace's game, with `decks` as `played_decks` takes them."""
    played = played_decks(catalog, decks)
    return from_rows(
        seats,
        variants,
        board=played[0].rows,
        movers=pieces_of(played, "movers"),
        equipment=pieces_of(played, "equipment"),
        board_source=played[0].spec.source,
    )


def played_decks(catalog: Catalog, decks: Iterable[str] = ()) -> list[Deck]:
    """Lists the board, the movers and the equipment, and then the expansions among `decks`."""
    named = list(map(catalog.deck, dict.fromkeys(decks)))
    chosen = chosen_decks(catalog, (deck.name for deck in named))
    return [*chosen.values(), *(deck for deck in named if deck.spec.extends)]


def pieces_of(decks: Iterable[Deck], kind: str) -> list[Row]:
    """Gives one row for each card, or space, of the decks of that kind."""
    return [card.rows[0] for deck in decks if deck.kind.name == kind for card in deck.cards]


def chosen_decks(catalog: Catalog, decks: Iterable[str] = ()) -> dict[str, Deck]:
    """Picks the `board`, `movers` and `equipment` to play with.

    Each of `decks` stands in for the first of its kind; for an expansion, its base does.
    """
    kinds = ("board", "movers", "equipment")
    named = [catalog.spec(name) for name in decks]
    for spec in named:
        if spec.game != "everest" or spec.kind.name not in kinds:
            raise CardforgeError(f"{spec.name} is not a deck or board of Everest")
    specs = [*named, *catalog.game("everest").specs.values()]
    chosen = {}
    for kind in kinds:
        found = next((each for each in specs if each.kind.name == kind), None)
        if found is None:
            raise CardforgeError(f"content/everest/game.toml: nothing of kind '{kind}' is declared")
        chosen[kind] = catalog.deck(found.base_name)
    return chosen


def from_rows(
    seats: int,
    variants: Iterable[str],
    *,
    board: Sequence[Row],
    movers: Sequence[Row],
    equipment: Sequence[Row],
    board_source: str = "the board",
) -> Setup:
    """Sets a game up. `movers` and `equipment` have one row for each piece of cardboard."""
    designs: dict[Equipment, int] = {}
    starters: list[int] = []
    others: list[int] = []
    for row in equipment:
        design = Equipment(tuple(members(row["items"])), int(row.get("weight") or 0))
        pile = starters if row.get("starter") == "yes" else others
        pile.append(designs.setdefault(design, len(designs)))
    if len(designs) > MOST_DESIGNS:
        raise CardforgeError(f"past the limit of {MOST_DESIGNS:,} different equipment cards a game")
    return Setup(
        seats,
        track(board, board_source),
        tuple(int(row["steps"] or 0) for row in movers),
        tuple(designs),
        tuple(starters),
        tuple(others),
        **{name.replace("-", "_"): True for name in variants},
    )


def track(rows: Sequence[Row], source: str) -> tuple[Space, ...]:
    """Builds the track, of a draft too: a gap is a safe space, and every star gets a number."""
    by_position = {int(row["position"] or 0): row for row in rows}
    summits = [position for position, row in by_position.items() if row["kind"] == SUMMIT]
    summit = max(summits or by_position, default=0)
    if not 1 <= summit <= LONGEST_TRACK:
        raise CardforgeError(
            f"{source}: the summit is at position {summit}; put it at 1 to {LONGEST_TRACK:,}"
        )
    taken = {row.get("star") for row in rows}
    free_numbers = (number for number in count(1) if number not in taken)

    def space(row: Row) -> Space:
        kind = as_text(row.get("kind"))
        if kind not in (TROUBLE, SLIDE):
            return Space(SUPPLY if kind == SUPPLY else SAFE)
        needs = tuple(members(row.get("needs"))) if kind == TROUBLE else ()
        star = int(row.get("star") or next(free_numbers))
        return Space(kind, star, as_text(row.get("situation")), needs)

    between = (space(by_position.get(position, {})) for position in range(1, summit))
    return (Space(BASE), *between, Space(SUMMIT))
