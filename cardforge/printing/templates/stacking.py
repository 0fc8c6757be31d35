"""How the elements of a stack share its height on one card."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

_SCALES = [1 - step / 25 for step in range(16)]
SMALLEST_SCALE = _SCALES[-1]


class Layer(NamedTuple):
    """An element of a stack that this card has."""

    height: Callable[[float], float]
    """What it needs at a scale."""
    grows: bool
    is_at_foot: bool


def stacked(
    layers: Sequence[Layer], room: float, gap: float, alignment: float
) -> Iterator[tuple[float, float, float]]:
    """Yields each layer's top and height, and the largest scale at which they all have room."""
    for scale in _SCALES:
        heights = [layer.height(scale) for layer in layers]
        if (spare := room - sum(heights) - gap * scale * (len(layers) - 1)) >= 0:
            break
    if spare < 0:  # The tallest are cut short, to equal shares of what the others leave.
        left, spare = max(0, sum(heights) + spare), 0
        for done, at in enumerate(sorted(range(len(layers)), key=heights.__getitem__)):
            heights[at] = min(heights[at], left / (len(layers) - done))
            left -= heights[at]
    if growing := sum(layer.grows for layer in layers):
        heights = [h + spare / growing * e.grows for h, e in zip(heights, layers, strict=True)]
        spare = 0
    top, below = spare * alignment, spare * (1 - alignment)
    for layer, height in zip(layers, heights, strict=True):
        if layer.is_at_foot:
            top, below = top + below, 0
        yield top, height, scale
        top += height + gap * scale
