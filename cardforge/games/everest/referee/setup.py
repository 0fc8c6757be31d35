"""What stays fixed during a game of Everest: its route, its seats and its variants."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

from cardforge.games.everest.referee.payments import Cards, Payments
from cardforge.games.everest.referee.route import NO_SUPPLIES, Route, RouteRules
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
    rules: RouteRules
    quick: bool = False
    challenge: bool = False
    backpack: bool = False
    by_the_book: bool = False
    turns_anywhere: bool = False
    """As in the stored games of release 1, where a team by the book might turn on a star."""

    @property
    def variants(self) -> list[str]:
        return [name for name in VARIANTS if getattr(self, name.replace("-", "_"))]

    @cached_property
    def reshuffles(self) -> int | None:
        """How often the movers may be reshuffled, if there is a limit (E23, E28)."""
        return int(self.rules.reshuffles != 0) if self.challenge else self.rules.reshuffles

    @cached_property
    def ends_when_stuck(self) -> bool:
        """Whether a retreat with nothing to go back for ends the game (E20, E27)."""
        return self.rules.stuck == NO_SUPPLIES and not self.by_the_book

    def deal(self, backpack: bool) -> int:
        return max(1, self.rules.deal - 2) if backpack else self.rules.deal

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


def from_route(route: Route, seats: int, variants: Iterable[str] = ()) -> Setup:
    rows = {kind: route.pieces(kind) for kind in ("board", "movers", "equipment")}
    return from_rows(seats, variants, route.rules, route.board.spec.source, **rows)


def from_rows(
    seats: int,
    variants: Iterable[str],
    rules: RouteRules,
    board_source: str = "the board",
    *,
    board: Sequence[Row],
    movers: Sequence[Row],
    equipment: Sequence[Row],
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
        rules,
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
