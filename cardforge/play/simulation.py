"""What `simulate` asks of a game, and the figures that it gets, each with its 95% interval."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, Generic, NamedTuple, TypeVar

from cardforge.model.errors import CardforgeError
from cardforge.model.progress import Progress, silent
from cardforge.play.config import STANDARD, USUAL_PLAYERS, GameConfig, numbered_players
from cardforge.play.referee import Referee
from cardforge.terminal.columns import emphasised
from cardforge.terminal.output import Json

USUAL_GAMES, GAMES_A_ROW, MOST_GAMES = 1_000, 400, 1_000_000

S = TypeVar("S")

_Z = 1.959964


@dataclass(frozen=True)
class Run:
    games: int | None = None
    """For each row of the table; None for the usual number."""
    seed: int = 0
    against: Path | None = None
    jobs: int = 1
    """Processes to play in. Above 1, a calling script needs its `__main__` guard."""
    progress: Progress = silent


@dataclass(frozen=True)
class Request:
    game: str
    run: Run
    players: tuple[str, ...] | None = None
    variants: tuple[str, ...] | None = None
    sweep: bool = False
    decks: tuple[str, ...] = ()
    bot: str | None = None
    hidden: bool = False
    changes: tuple[str, ...] = ()
    """To try without making them, each as `DECK QUERY FIELD=VALUE`."""
    each_card: bool = False
    rules: tuple[str, ...] = ()

    def configs(
        self, referee: type[Referee[Any]], every_count: bool = False, what_if: bool = False
    ) -> list[GameConfig]:
        """Sets up each row of the table. `what_if` says that the game's bots can try changes."""
        if (self.changes or self.each_card) and not what_if:
            raise CardforgeError(f"{self.game} is not simulated with --set or --each-card")
        counts = referee.seats if self.sweep or every_count else [USUAL_PLAYERS]
        tables = [*map(numbered_players, counts)] if self.players is None else [self.players]
        rules = [self.variants or ()]
        if self.sweep and self.variants is None:
            rules += [(name,) for name in referee.variants]
        configs = [
            GameConfig(
                self.game,
                players,
                variants=variants,
                decks=self.decks,
                seed=self.run.seed,
                hidden=self.hidden,
                rules=self.rules,
            )
            for variants in rules
            for players in tables
        ]
        for config in configs:
            referee.check(config)
        return configs


class Span(NamedTuple):
    low: float
    high: float


class BalanceRequest(NamedTuple):
    """What `balance` asks of a game. With a span of wins or of minutes, it asks for a search."""

    run: Run
    bot: str | None = None
    wins: Span | None = None
    """In percent."""
    minutes: Span | None = None
    apply: bool = False
    dry_run: bool = False


@dataclass(frozen=True)
class Simulation(Generic[S]):
    ours: list[S]
    """One summary for each row of the table."""
    theirs: list[S]
    """The same in the other workspace or in the unchanged game, if one is compared."""
    against: Path | None = None

    @property
    def pairs(self) -> list[tuple[S, S]]:
        return list(zip(self.ours, self.theirs, strict=False))


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def share(count: float, total: int) -> Estimate:
    """Estimates a share with Wilson's interval, which stays honest near 0 and 100%."""
    padded = total + _Z**2
    centre = (count + _Z**2 / 2) / padded
    margin = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / padded
    low = centre - margin if count else 0.0
    return Estimate(count / total, low, centre + margin if count < total else 1.0)


def mean(values: Sequence[float]) -> Estimate:
    centre = fmean(values)
    margin = _Z * stdev(values) / math.sqrt(len(values)) if len(values) > 1 else 0
    return Estimate(centre, centre - margin, centre + margin)


def paired_difference(ours: Sequence[bool], theirs: Sequence[bool]) -> Estimate:
    """Compares two shares on the same seeds. A made-up game each way steadies small samples."""
    gained = sum(our > their for our, their in zip(ours, theirs, strict=True))
    lost = sum(our < their for our, their in zip(ours, theirs, strict=True))
    padded = len(ours) + 2
    centre = (gained - lost) / padded
    margin = _Z * math.sqrt(((gained + lost + 2) / padded - centre**2) / padded)
    return Estimate((gained - lost) / len(ours), max(centre - margin, -1), min(centre + margin, 1))


def usual_range(values: Sequence[float]) -> list[float]:
    """Says where eight values of ten lie."""
    ordered = sorted(values)
    return [ordered[len(ordered) // 10], ordered[len(ordered) * 9 // 10]]


def estimated(name: str, estimate: Estimate) -> Json:
    """Puts the value under `name`, and its 95% interval under `name_interval`."""
    value, low, high = (round(number, 6) for number in estimate)
    return {name: value, f"{name}_interval": [low, high]}


def with_interval(estimate: Estimate, style: str = ".1%") -> str:
    """Words an estimate: '76.0% (73.3 to 78.5%)'."""
    value, low, high = (format(number, style) for number in estimate)
    return f"{value} ({low.removesuffix('%')} to {high})"


def in_points(difference: Estimate) -> str:
    """Words the difference between two shares: '+17.0 points (+10.9 to +22.9)'."""
    value, low, high = (100 * share for share in difference)
    return f"{value:+.1f} points ({low:+.1f} to {high:+.1f})"


def rules_name(variants: Sequence[str]) -> str:
    return "+".join(variants) or STANDARD


def tables_json(
    simulation: Simulation[S],
    figures: Callable[[S], Json],
    differences: Callable[[S, S], Json],
    **notes: object,
) -> Json:
    """Gives every table, under the figures of the usual one: four players, if they were tried."""
    tables, other = [*map(figures, simulation.ours)], simulation.against and str(simulation.against)
    for table, (ours, theirs) in zip(tables, simulation.pairs, strict=False):
        table["against"] = {"workspace": other, **figures(theirs), **differences(ours, theirs)}
    usual = min(tables, key=lambda table: table["players"] != USUAL_PLAYERS)
    return {**usual, **notes, "tables": tables}


def difference_json(difference: Estimate, prefix: str = "") -> Json:
    significant = {f"{prefix}significant": difference.excludes_zero}
    return estimated(f"{prefix}difference", difference) | significant


def verdict(difference: Estimate) -> str:
    return "more than noise" if difference.excludes_zero else "within noise"


def against_heading(other: Path | None) -> str:
    return "\n" + emphasised(f"Against {other or 'the unchanged game'}, on the same seeds")
