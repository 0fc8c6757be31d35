"""Parts a card into the art that others share and the rest, so that the art is rasterised once."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import MM_PER_POINT, Box, Group, Item, Picture, Shape, Text

_FAR = 10_000
# How far a letter may reach above and below its baseline, in ems.
_RISE, _FALL = 2, 1.2


class Layers(NamedTuple):
    """A card in two layers, which look like it when drawn in turn."""

    underlay: list[Item]
    rest: list[Item]

    @property
    def kind(self) -> tuple[int, ...]:
        """A key that is the same for cards that have the same underlay."""
        return tuple(map(id, self.underlay))


class Underlays:
    def __init__(self) -> None:
        # Each group is kept beside its box, so that no other object can take its id.
        self._known: dict[int, tuple[Group, Box]] = {}

    def split(self, face: Iterable[Item]) -> Layers:
        """Puts in the underlay each reused group that lies further down than the rest before it."""
        layers, lowest = Layers([], []), -math.inf
        for item in face:
            box = self._extent(item)
            if isinstance(item, Group) and item.reused and box.y > lowest:
                layers.underlay.append(item)
            else:
                layers.rest.append(item)
                lowest = max(lowest, box.bottom)
        return layers

    def _extent(self, item: Item) -> Box:
        """Gives a box that holds it, though not the smallest."""
        if isinstance(item, Picture):
            return item.box
        if isinstance(item, Shape):
            spike = item.stroke_width * item.miter_limit / 2 if item.stroke else 0
            return outlines.bounds(item.outline).inset(-spike)
        if isinstance(item, Text):
            em, baselines = item.size * MM_PER_POINT, [run.y for run in item.runs] or [0]
            top, bottom = min(baselines) - _RISE * em, max(baselines) + _FALL * em
            return Box(-_FAR, top, 2 * _FAR, bottom - top)
        if id(item) in self._known:
            return self._known[id(item)][1]
        corners = sum((outlines.rectangle(self._extent(each)) for each in item.items), ())
        box = outlines.bounds(
            outlines.transformed(corners, item.transform) if item.transform else corners
        )
        if item.reused:
            self._known[id(item)] = item, box
        return box
