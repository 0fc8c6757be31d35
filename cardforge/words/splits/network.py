"""A small trained network: numbers in, a probability out. It holds weights, and no words."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import dist, hypot, tanh

from cardforge.words.languages import MODELS


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units. Each row of weights ends with its bias."""

    features: list[str]
    """The name of each input."""
    hidden: list[list[float]]
    output: list[float]

    @classmethod
    def load(cls, name: str) -> "Network":
        return cls(**json.loads((MODELS / f"{name}.json").read_bytes()))

    def probability(self, features: Sequence[float]) -> float:
        inputs = (*map(float, features), 1.0)
        # A dot product by the law of cosines: `dist` is several times faster than a Python sum.
        square = hypot(*inputs) ** 2
        doubled = [
            weight * unit
            for row, own, weight in self._units
            if (unit := own + square - dist(row, inputs) ** 2) > 0
        ]
        return (1 + tanh((sum(doubled) / 2 + self.output[-1]) / 2)) / 2

    @cached_property
    def _units(self) -> list[tuple[tuple[float, ...], float, float]]:
        """Each one's weights, the square of their length, and its weight in the output."""
        pairs = zip(self.hidden, self.output, strict=False)
        return [(tuple(row), hypot(*row) ** 2, weight) for row, weight in pairs]
