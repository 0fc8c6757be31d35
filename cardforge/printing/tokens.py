"""The outlines of pieces that are not rectangles: round and hexagonal tokens and tiles."""

import math
from typing import NamedTuple

from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import Box, Outline, Point
from cardforge.printing.sizes import CARD_SIZES, Size

SHAPES = ("circle", "hexagon")
TOKEN_SIZE = Size(25, 25)
"""For a template that gives none."""
TOKEN_BLEED = 1.5
"""Around each token on a sheet, and the safe margin inside its cut."""
SIN_60 = math.sqrt(3) / 2


class Token(NamedTuple):
    """The largest circle or regular hexagon that lies centred in `size`."""

    shape: str
    size: Size

    @property
    def is_pointed(self) -> bool:
        """Whether a hexagon stands on a corner, and not on a side."""
        return self.size.height > self.size.width

    @property
    def narrowest(self) -> float:
        """The diameter, or the distance from side to side."""
        shorter, longer = self.size.upright
        return shorter if self.shape == "circle" else min(shorter, longer * SIN_60)

    @property
    def widest(self) -> float:
        """The diameter, or the distance from corner to corner."""
        return self.narrowest if self.shape == "circle" else self.narrowest / SIN_60

    @property
    def inner(self) -> Box:
        """A square that lies wholly on the token."""
        return Box.around(*Box(0, 0, *self.size).center, self.narrowest / math.sqrt(2))

    def outline(self, bleed: float = 0) -> Outline:
        x, y = Box(0, 0, *self.size).center
        radius = self.widest / 2 * (1 + 2 * bleed / self.narrowest)
        if self.shape == "circle":
            return outlines.circle(x, y, radius)
        return outlines.polygon((x + radius * dx, y + radius * dy) for dx, dy in self._ways(0))

    def clearance(self, box: Box) -> float:
        """Tells how near a box comes to the cut; less than 0 where it crosses it."""
        middle_x, middle_y = Box(0, 0, *self.size).center
        x = max(middle_x - box.x, box.right - middle_x)
        y = max(middle_y - box.y, box.bottom - middle_y)
        if self.shape == "circle":
            return self.narrowest / 2 - math.hypot(x, y)
        return self.narrowest / 2 - max(x * dx + y * dy for dx, dy in self._ways(30))

    def resized(self, size: Size | None) -> "Token":
        """Gives the token at another size. One that is meant for cards leaves it as it is."""
        if size is None or size in CARD_SIZES.values() or min(size) < 0.8 * max(size):
            return self
        factor = max(size) / max(self.size)
        return self._replace(size=Size(*(side * factor for side in self.size)))

    def _ways(self, turn: float) -> list[Point]:
        """Gives the directions of a hexagon's corners; turned by 30 degrees, those of its sides."""
        angles = (math.radians(turn + 30 * self.is_pointed + 60 * step) for step in range(6))
        return [(math.cos(angle), math.sin(angle)) for angle in angles]
