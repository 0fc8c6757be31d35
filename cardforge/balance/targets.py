"""What makes a card fair. Checking, dealing and mending all judge by this one measure."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Row, Value, as_text
from cardforge.model.game import Balance
from cardforge.model.terms import parts
from cardforge.words.languages import language_of

# A tally is several counters packed into one integer, so that a card's tally is the sum of its
# rows' and trying a swap costs two additions. The points come last, where they may be any size.
_COUNTER_BITS = 20
_EASY, _HARD, _NO_POINTS, _NO_MODE, _FIRST_MODE = range(5)

_CLOSE_CALL = 0.25
_CARDS_SHOWING_INTENT = 3


class Rating(NamedTuple):
    mode: str | None
    points: int | None


Mix = Counter[Rating]
"""How many terms have each mode and points."""


class Faults(NamedTuple):
    """How a full card misses the targets. A blank field is taken to be whatever the card needs."""

    total_off: int = 0
    """Points above the highest total or, if negative, below the lowest."""
    lacks_easy: bool = False
    lacks_hard: bool = False
    modes_short: int = 0

    @property
    def weight(self) -> int:
        """Squared, so that two cards slightly off are better than one far off."""
        return self.total_off**2 + self.lacks_easy + self.lacks_hard + self.modes_short


@dataclass(frozen=True)
class Targets:
    size: int
    points_field: str
    mode_field: str
    """Empty in a game whose cards need no mix."""
    modes: tuple[str, ...]
    easy: int
    hard: int
    total: tuple[int, int]
    """The lowest and highest total of a card."""
    points: tuple[int, int]
    """The lowest and highest points of a term."""

    @classmethod
    def of(cls, deck: Deck) -> "Targets | None":
        """Gives a deck's targets; None if it declares no balance, or has no cards to share out."""
        kind, balance = deck.kind, deck.kind.balance
        if balance is None or kind.rows_per_card == 1:
            return None
        deck = deck.in_play
        given = [int(points) for row in deck.rows if (points := row[balance.points]) is not None]
        scale = kind.fields[balance.points]
        least = min([balance.easy, *given]) if scale.minimum is None else scale.minimum
        most = max([balance.hard, *given]) if scale.maximum is None else scale.maximum
        mean = sum(given) / len(given) if given else (least + most) / 2
        # A derived deck is not asked for what its query leaves out.
        offered = given if deck.spec.derived_from and given else [balance.easy, balance.hard]
        return cls(
            size=kind.rows_per_card,
            points_field=balance.points,
            mode_field=balance.mode,
            modes=_modes(deck, balance.mode) if balance.mode else (),
            easy=max(balance.easy, min(offered)),
            hard=min(balance.hard, max(offered)),
            total=deck.spec.card_total or _around(mean * kind.rows_per_card, deck, balance),
            points=(least, most),
        )

    @classmethod
    def required(cls, deck: Deck) -> "Targets":
        if targets := cls.of(deck):
            return targets
        if deck.kind.rows_per_card == 1:
            raise CardforgeError(
                f"{deck.name} has no balance targets: they are for cards of several rows"
            )
        raise CardforgeError(
            f"{deck.name} has no balance targets: content/{deck.spec.game}/game.toml "
            f"has no [kinds.{deck.kind.name}.balance]"
        )

    @property
    def total_text(self) -> str:
        return " to ".join(map(str, dict.fromkeys(self.total)))

    def points_of(self, row: Row) -> int | None:
        return None if (points := row[self.points_field]) is None else int(points)

    def mode_of(self, row: Row) -> str | None:
        return None if (mode := row.get(self.mode_field)) is None else str(mode)

    def rating_of(self, row: Row) -> Rating:
        return Rating(self.mode_of(row), self.points_of(row))

    def values_of(self, rating: Rating) -> Row:
        """Gives the fields of a row that has this rating."""
        points = {self.points_field: rating.points}
        return {self.mode_field: rating.mode, **points} if self.mode_field else points

    def mix_of(self, rows: Iterable[Row]) -> Mix:
        return Counter(map(self.rating_of, rows))

    def total_of(self, rows: Iterable[Row]) -> int:
        return sum(self.points_of(row) or 0 for row in rows)

    def blanks_of(self, row: Row) -> list[str]:
        """Lists the fields that the targets need and the row lacks."""
        return [name for name in (self.mode_field, self.points_field) if name and row[name] is None]

    def tally(self, row: Row) -> int:
        return self.tally_for(self.mode_of(row), self.points_of(row))

    @cached_property
    def tally_for(self) -> Callable[[str | None, int | None], int]:
        return cache(self._tally_for)

    def _tally_for(self, mode: str | None, points: int | None) -> int:
        tally = _one(_NO_MODE if mode is None else _FIRST_MODE + self.modes.index(mode))
        if points is None:
            return tally + _one(_NO_POINTS)
        tally += (points <= self.easy) * _one(_EASY) + (points >= self.hard) * _one(_HARD)
        return tally + points * _one(_FIRST_MODE + len(self.modes))

    def faults(self, tally: int) -> Faults:
        counters = []
        for _ in range(_FIRST_MODE + len(self.modes)):
            tally, count = divmod(tally, 1 << _COUNTER_BITS)
            counters.append(count)
        total, (easy, hard, no_points, no_mode, *by_mode) = tally, counters
        over = total + no_points * self.points[0] - self.total[1]
        under = self.total[0] - total - no_points * self.points[1]
        modes_short = min(len(self.modes), self.size) - sum(map(bool, by_mode)) - no_mode
        return Faults(
            total_off=max(over, 0) - max(under, 0),
            lacks_easy=not (easy or no_points),
            lacks_hard=not (hard or no_points),
            modes_short=max(modes_short, 0),
        )

    def faults_of(self, rows: Iterable[Row]) -> Faults:
        return self.faults(sum(map(self.tally, rows)))


def _modes(deck: Deck, column: str) -> tuple[str, ...]:
    """Lists all of the game's modes, unless the deck is meant to have only some."""
    present = {row[column] for row in deck.rows}
    is_of_one = (
        len(present) == 1 and len(deck.rows) >= _CARDS_SHOWING_INTENT * deck.kind.rows_per_card
    )
    is_meant = (is_of_one or deck.spec.derived_from) and present and None not in present
    return tuple(
        mode for mode in deck.kind.fields[column].choices if mode in present or not is_meant
    )


def _around(mean_total: float, deck: Deck, balance: Balance) -> tuple[int, int]:
    """Gives the totals around the nearest whole number or, in a close call, the cards' own.

    Otherwise one edit could tip the mean over a half, and outdate a third of a printed deck.
    """
    spread, middle = balance.total_spread, round(mean_total)
    if abs(mean_total - middle) > _CLOSE_CALL:
        column = str(deck.kind.role("card"))
        totals: Counter[Value] = Counter()
        for row in deck.rows:
            if row[column] is not None:
                totals[row[column]] += int(row[balance.points] or 0)
        middle = min(
            (middle, middle + (1 if mean_total > middle else -1)),
            key=lambda each: sum(abs(total - each) > spread for total in totals.values()),
        )
    return middle - spread, middle + spread


def _one(counter: int) -> int:
    return 1 << counter * _COUNTER_BITS


def category_of(row: Row) -> str:
    return as_text(row.get("category"))


def word_parts(deck: Deck, row: Row) -> list[str]:
    """Lists the parts that give a term away, in lower case: all but the likes of `of` and `the`.

    Only a game with a `split` field plays terms by their parts; a quiz may ask "what" twice.
    """
    if not deck.kind.role("split"):
        return []
    language = language_of(deck.spec.language)
    lowered = dict.fromkeys(parts(deck.split_of(row).lower()))
    return [part for part in lowered if not language.is_function_word(part)]
