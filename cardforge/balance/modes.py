"""How common each mode is in a deck, and what it scores."""

from collections import Counter
from dataclasses import dataclass

from cardforge.balance.targets import Mix, Targets


@dataclass(frozen=True)
class ModeFigures:
    name: str
    terms: int
    share: float
    """Of the terms that have a mode."""
    mean: float | None
    by_points: dict[int, int]
    """How many terms have each number of points."""


def mode_mix(mix: Mix, targets: Targets) -> list[ModeFigures]:
    """Counts the modes in the order of `game.toml`."""
    points: dict[str, Counter[int | None]] = {mode: Counter() for mode in targets.modes}
    for rating, terms in mix.items():
        if rating.mode and terms:
            points[rating.mode][rating.points] += terms
    everything = sum(counts.total() for counts in points.values())
    return [_figures(mode, counts, everything) for mode, counts in points.items()]


def _figures(name: str, counts: Counter[int | None], everything: int) -> ModeFigures:
    by_points = dict(sorted((points, n) for points, n in counts.items() if points is not None))
    scored = sum(by_points.values())
    mean = sum(points * n for points, n in by_points.items()) / scored if scored else None
    return ModeFigures(name, counts.total(), counts.total() / (everything or 1), mean, by_points)
