"""Where an element's box lies in its parent, and a repeat's cells in that box."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from cardforge.printing.graphics.drawing import Box, Point
from cardforge.printing.templates.findings import SAFE_MARGIN
from cardforge.printing.tokens import TOKEN_BLEED, Token

BLEED = 3.175
"""How far art runs past the cut: the eighth of an inch that print shops ask for."""

Properties = Mapping[str, Any]


class Length(NamedTuple):
    millimetres: float
    share: float


class Frame(NamedTuple):
    """The real card, and by how much the template's measures grow on it."""

    card: Box
    factor: float
    token: Token | None

    @property
    def safe_margin(self) -> float:
        return TOKEN_BLEED if self.token else SAFE_MARGIN

    def clearance(self, box: Box) -> float:
        """Tells how near a box comes to the cut; less than 0 where it crosses it."""
        if self.token:
            return self.token.clearance(box)
        return min(box.x, box.y, self.card.right - box.right, self.card.bottom - box.bottom)

    def is_safe(self, box: Box) -> bool:
        return self.clearance(box) >= self.safe_margin - 0.01

    def box(self, properties: Properties, parent: Box) -> Box:
        x, width = self._span(properties, ("left", "right", "x", "width"), parent.width)
        y, height = self._span(properties, ("top", "bottom", "y", "height"), parent.height)
        box = Box(parent.x + x, parent.y + y, width, height)
        if properties.get("square"):
            box = box.fitting(1, 1)
        return self._bled(box) if properties.get("bleed") else box

    def cells(self, properties: Properties, box: Box, count: int) -> list[Box]:
        across = properties.get("direction") == "across"
        columns = min(count, properties.get("columns", count if across else 1))
        rows = math.ceil(count / columns)
        gap = properties.get("gap", 0) * self.factor
        widest, tallest = (side * self.factor for side in properties.get("cell", (1e6, 1e6)))
        width = max(0, min(widest, (box.width + gap) / columns - gap))
        height = max(0, min(tallest, (box.height + gap) / rows - gap))
        x, y = box.center
        cells = []
        for index in range(count):
            row, column = divmod(index, columns)
            beside = min(columns, count - row * columns)
            right = (column - (beside - 1) / 2) * (width + gap)
            down = (row - (rows - 1) / 2) * (height + gap)
            cells.append(Box.around(x + right, y + down, width, height))
        return cells

    def _span(self, properties: Properties, keys: tuple[str, ...], whole: float) -> Point:
        """Gives start and extent along one axis."""
        before, after, middle, extent, inset = (
            length and length.millimetres * self.factor + length.share * whole
            for length in map(properties.get, (*keys, "inset"))
        )
        start, end = ((inset or 0) if edge is None else edge for edge in (before, after))
        if extent is None:
            extent = whole - start - end
        extent = max(0, extent)
        if middle is not None:
            return middle - extent / 2, extent
        if (before is None) == (after is None):
            return (start + whole - end - extent) / 2, extent
        return (start if after is None else whole - end - extent), extent

    def _bled(self, box: Box) -> Box:
        inner, outer = self.card.inset(0.01), self.card.inset(-BLEED - 0.1)
        left = min(box.x, outer.x) if box.x < inner.x else box.x
        top = min(box.y, outer.y) if box.y < inner.y else box.y
        right = max(box.right, outer.right) if box.right > inner.right else box.right
        bottom = max(box.bottom, outer.bottom) if box.bottom > inner.bottom else box.bottom
        return Box(left, top, right - left, bottom - top)
