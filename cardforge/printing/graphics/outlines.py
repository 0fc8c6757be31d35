"""The outlines of common shapes. Outlines are tuples, so `+` joins them into one."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from cardforge.printing.graphics.drawing import Box, Outline, Point, Segment, Transform

CLOSE: Segment = ("Z", ())
_KAPPA = 0.5522847498  # where a cubic curve's handles lie, to follow a quarter circle


def polyline(points: Iterable[Point]) -> Outline:
    return tuple(("L" if index else "M", point) for index, point in enumerate(points))


def polygon(points: Iterable[Point]) -> Outline:
    return (*polyline(points), CLOSE)


def line(x1: float, y1: float, x2: float, y2: float) -> Outline:
    return ("M", (x1, y1)), ("L", (x2, y2))


def rectangle(box: Box, radius: float = 0) -> Outline:
    if radius <= 0:
        left, top, right, bottom = box.x, box.y, box.right, box.bottom
        return polygon([(left, top), (right, top), (right, bottom), (left, bottom)])
    radius = min(radius, box.width / 2, box.height / 2)
    return _rounded(box, radius, radius)


def ellipse(box: Box) -> Outline:
    return tuple(part for part in _rounded(box, box.width / 2, box.height / 2) if part[0] != "L")


def circle(x: float, y: float, radius: float) -> Outline:
    return ellipse(Box.around(x, y, 2 * radius))


def star(x: float, y: float, radius: float, points: int = 5, inner: float = 0.5) -> Outline:
    """Draws a star with one point straight up. `inner` is the notches' share of the radius."""
    corners = (
        (radius * (inner if step % 2 else 1), math.pi * step / points) for step in range(2 * points)
    )
    return polygon((x + far * math.sin(turn), y - far * math.cos(turn)) for far, turn in corners)


def smooth(points: Sequence[Point]) -> Outline:
    """Draws an open curve through the points (Catmull-Rom)."""
    padded = [points[0], *points, points[-1]]
    segments: list[Segment] = [("M", points[0])]
    for index in range(len(points) - 1):
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = padded[index : index + 4]
        handles = x1 + (x2 - x0) / 6, y1 + (y2 - y0) / 6, x2 - (x3 - x1) / 6, y2 - (y3 - y1) / 6
        segments.append(("C", (*handles, x2, y2)))
    return tuple(segments)


def quadratic(start: Sequence[float], handle: Point, end: Point) -> Segment:
    """Turns a curve with one handle into one with two."""
    (x0, y0), (x1, y1), (x2, y2) = start, handle, end
    return "C", ((x0 + 2 * x1) / 3, (y0 + 2 * y1) / 3, (x2 + 2 * x1) / 3, (y2 + 2 * y1) / 3, x2, y2)


def from_lists(segments: Iterable[Sequence[Any]]) -> Outline:
    """Restores an outline from the lists that JSON makes of it."""
    return tuple((verb, tuple(numbers)) for verb, numbers in segments)


def transformed(outline: Outline, transform: Transform) -> Outline:
    """Moves the outline; unlike in a transformed group, strokes keep their width."""
    return tuple(
        (verb, tuple(value for point in _points(numbers) for value in transform.apply(*point)))
        for verb, numbers in outline
    )


def bounds(outline: Outline) -> Box:
    """Gives a box that holds the outline and its curves' handles."""
    points = [point for _, numbers in outline for point in _points(numbers)] or [(0, 0)]
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def moved_box(box: Box, transform: Transform) -> Box:
    """Gives a box that holds the given one after the transform."""
    return bounds(transformed(rectangle(box), transform))


def _points(numbers: tuple[float, ...]) -> Iterable[Point]:
    return zip(numbers[::2], numbers[1::2], strict=True)


def _rounded(box: Box, rx: float, ry: float) -> Outline:
    left, top, right, bottom = box.x, box.y, box.right, box.bottom
    hx, hy = rx * (1 - _KAPPA), ry * (1 - _KAPPA)
    return (
        ("M", (left + rx, top)),
        ("L", (right - rx, top)),
        ("C", (right - hx, top, right, top + hy, right, top + ry)),
        ("L", (right, bottom - ry)),
        ("C", (right, bottom - hy, right - hx, bottom, right - rx, bottom)),
        ("L", (left + rx, bottom)),
        ("C", (left + hx, bottom, left, bottom - hy, left, bottom - ry)),
        ("L", (left, top + ry)),
        ("C", (left, top + hy, left + hx, top, left + rx, top)),
        CLOSE,
    )
