"""How the elements of a stack share its height on one card."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

_SCALES = [1 - step / 25 for step in range(16)]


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
    # The tallest are cut short, so that it is they that are reported as overflowing.
    for at in sorted(range(len(layers)), key=lambda at: -heights[at]):
        cut = min(heights[at], max(0, -spare))
        heights[at], spare = heights[at] - cut, spare + cut
    if growing := sum(layer.grows for layer in layers):
        heights = [h + spare / growing * e.grows for h, e in zip(heights, layers, strict=True)]
        spare = 0
    top, below = spare * alignment, spare * (1 - alignment)
    for layer, height in zip(layers, heights, strict=True):
        if layer.is_at_foot:
            top, below = top + below, 0
        yield top, height, scale
        top += height + gap * scale
