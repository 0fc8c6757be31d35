"""A line across a board, and evenly spaced places along it."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from cardforge.printing.graphics.drawing import Point


class Trail:
    """A line through points that lie close enough together to look like a curve."""

    def __init__(self, points: Sequence[Point]) -> None:
        self.points = tuple(points)
        self._distances = [0.0, *accumulate(math.dist(a, b) for a, b in pairwise(points))]
        self.length = self._distances[-1]

    def at(self, distance: float) -> Point:
        index = min(max(bisect_right(self._distances, distance), 1), len(self.points) - 1)
        start, end = self._distances[index - 1 : index + 1]
        (x0, y0), (x1, y1) = self.points[index - 1 : index + 1]
        share = (distance - start) / (end - start) if end > start else 0.0
        return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share

    def heading(self, distance: float) -> float:
        """Gives the direction in degrees, clockwise from east."""
        (x0, y0), (x1, y1) = self.at(distance - 0.5), self.at(distance + 0.5)
        return math.degrees(math.atan2(y1 - y0, x1 - x0))

    def beside(self, distance: float, offset: float) -> Point:
        """Gives the point `offset` to the right of someone who has walked `distance`."""
        return around(self.at(distance), offset, self.heading(distance) + 90)


def around(centre: Point, radius: float, degrees: float) -> Point:
    """Gives a point on a circle. Angles run clockwise from east, since y points down."""
    angle = math.radians(degrees)
    return centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)


def arc(centre: Point, radius: float, start: float, end: float) -> list[Point]:
    steps = max(2, round(abs(end - start) / 5))
    return [around(centre, radius, start + (end - start) * n / steps) for n in range(steps + 1)]
