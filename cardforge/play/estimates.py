"""Figures from a sample of games, each with its 95% confidence interval."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

import click

from cardforge.play.config import STANDARD, USUAL_PLAYERS
from cardforge.play.simulation import S, Simulation
from cardforge.terminal.columns import emphasised
from cardforge.terminal.output import Json

_Z = 1.959964


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def share(count: float, total: int) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 100%."""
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
    """Between two shares on the same seeds. One made-up game each way steadies small samples."""
    gained = sum(our > their for our, their in zip(ours, theirs, strict=True))
    lost = sum(our < their for our, their in zip(ours, theirs, strict=True))
    padded = len(ours) + 2
    centre = (gained - lost) / padded
    margin = _Z * math.sqrt(((gained + lost + 2) / padded - centre**2) / padded)
    return Estimate((gained - lost) / len(ours), max(centre - margin, -1), min(centre + margin, 1))


def usual_range(values: Sequence[float]) -> list[float]:
    """Where eight values of ten lie."""
    ordered = sorted(values)
    return [ordered[len(ordered) // 10], ordered[len(ordered) * 9 // 10]]


def estimated(name: str, estimate: Estimate) -> Json:
    """The value under `name`, and its 95% interval under `name_interval`."""
    value, low, high = (round(number, 6) for number in estimate)
    return {name: value, f"{name}_interval": [low, high]}


def with_interval(estimate: Estimate, style: str = ".1%") -> str:
    """'76.0% (73.3 to 78.5%)'."""
    value, low, high = (format(number, style) for number in estimate)
    return f"{value} ({low.removesuffix('%')} to {high})"


def in_points(difference: Estimate) -> str:
    """Between two shares: '+17.0 points (+10.9 to +22.9)'."""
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
    """Every table, under the figures of the usual one: four players, if they were tried."""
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


def echo_against(other: Path | None) -> None:
    click.echo("\n" + emphasised(f"Against {other or 'the unchanged game'}, on the same seeds"))
