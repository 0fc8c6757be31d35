"""Immutable things to draw, with every size and line break settled.

Lengths are millimetres from the top left corner, and y runs down. Only type sizes are points.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from cardforge.printing.typesetting.fonts import Font, Glyph

MM_PER_POINT = 25.4 / 72

Color = str
"""`#rrggbb`."""
Point = tuple[float, float]
Segment = tuple[str, tuple[float, ...]]
"""`M` (move) or `L` (line) with one point, `C` (curve) with three, or `Z` (close) with none."""
Outline = tuple[Segment, ...]
Mark = tuple[Outline, float]
"""A sign, and how far to the right it is moved. Many terms have the same sign."""

BLACK = "#000000"
WHITE = "#ffffff"
CURRENT = "#a1479b"
"""Holds the place of an SVG's `currentColor`."""


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float | None = None) -> "Box":
        """Makes the box with this centre; without a height, a square."""
        height = width if height is None else height
        return cls(x - width / 2, y - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def center(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, margin: float) -> "Box":
        """Makes the box smaller on every side; larger for a negative margin."""
        return Box.around(*self.center, self.width - 2 * margin, self.height - 2 * margin)

    def covering(self, width: float, height: float) -> "Box":
        """Gives the smallest box of these proportions in which this one lies centred."""
        factor = max(self.width / width, self.height / height)
        return Box.around(*self.center, width * factor, height * factor)

    def holds(self, other: "Box") -> bool:
        inside = self.x <= other.x and other.right <= self.right
        return inside and self.y <= other.y and other.bottom <= self.bottom

    def meets(self, other: "Box") -> bool:
        across = self.x < other.right and other.x < self.right
        return across and self.y < other.bottom and other.y < self.bottom

    def fitting(self, width: float, height: float) -> "Box":
        """Gives the largest box of these proportions that lies centred in this one."""
        factor = min(self.width / width, self.height / height)
        return Box.around(*self.center, width * factor, height * factor)


class Transform(NamedTuple):
    """Takes (x, y) to (ax + cy + e, bx + dy + f). In `first @ second`, `second` acts first."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def __matmul__(self, inner: "Transform") -> "Transform":
        a, b, c, d, _, _ = self
        return Transform(
            a * inner.a + c * inner.b,
            b * inner.a + d * inner.b,
            a * inner.c + c * inner.d,
            b * inner.c + d * inner.d,
            *self.apply(inner.e, inner.f),
        )

    def inverse(self) -> "Transform":
        a, b, c, d, e, f = self
        area = a * d - b * c
        return Transform(d / area, -b / area, -c / area, a / area) @ translate(-e, -f)

    def apply(self, x: float, y: float) -> Point:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f


def translate(x: float, y: float) -> Transform:
    return Transform(1, 0, 0, 1, x, y)


def scale(x: float, y: float | None = None) -> Transform:
    return Transform(x, 0, 0, x if y is None else y)


def rotate(degrees: float, x: float = 0, y: float = 0) -> Transform:
    """Turns clockwise around (x, y)."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return translate(x, y) @ Transform(cos, sin, -sin, cos) @ translate(-x, -y)


def stretch(source: Box, target: Box) -> Transform:
    """Gives the transform that lays `source` exactly over `target`."""
    factors = scale(target.width / source.width, target.height / source.height)
    return translate(target.x, target.y) @ factors @ translate(-source.x, -source.y)


class Gradient(NamedTuple):
    """Evenly spaced colours, of which None is clear.

    They run along x from 0 to 1, or outward over the unit circle; `place` takes them from there.
    """

    colors: tuple[Color | None, ...]
    place: Transform
    radial: bool = False


class Shape(NamedTuple):
    outline: Outline
    fill: Color | None = None
    stroke: Color | None = None
    stroke_width: float = 0.25
    dash: tuple[float, ...] = ()
    cap: str = "butt"
    """`butt`, `round` or `square`."""
    join: str = "miter"
    """`miter`, `round` or `bevel`."""
    even_odd: bool = False
    opacity: float = 1
    dash_offset: float = 0
    miter_limit: float = 10
    gradient: Gradient | None = None
    """Is painted in the place of `fill`, which stands in where only flat colours can be had."""


class GlyphRun(NamedTuple):
    """Glyphs of one font, from left to right, starting on the baseline at (x, y)."""

    font: Font
    glyphs: tuple[Glyph, ...]
    x: float
    y: float


class Spelling(NamedTuple):
    """Characters to be found but not seen, from left to right along a baseline."""

    text: str
    x: float
    y: float
    width: float


class Text(NamedTuple):
    """Text that is set and placed, by `typesetting.text`."""

    runs: tuple[GlyphRun, ...]
    size: float
    color: Color
    reading: str | None = None
    """What a search should find, where the text takes several lines."""
    marks: tuple[Mark, ...] = ()
    """The drawn signs of a term's split."""
    mark_color: Color = BLACK
    spelling: tuple[Spelling, ...] = ()
    """Stands in for the runs where their glyphs, read one by one, do not give whole words."""
    icons: tuple["Item", ...] = ()


class Picture(NamedTuple):
    """A PNG or JPEG file's bytes, stretched over a box."""

    data: bytes
    box: Box


class Group(NamedTuple):
    items: tuple["Item", ...]
    transform: Transform | None = None
    clip: Outline | None = None
    """In the items' own coordinates."""
    reused: bool = False
    """Whether this very object is drawn often, so that a PDF should hold it only once."""


Item: TypeAlias = Shape | Text | Picture | Group


class Page(NamedTuple):
    width: float
    height: float
    items: tuple[Item, ...]
    trim: Box | None = None
    """Where a print shop cuts; the rest of the page is then bleed."""


def moved(items: Iterable[Item], x: float, y: float) -> Group:
    return Group(tuple(items), translate(x, y))


def ungrouped(items: Iterable[Item]) -> Iterator[Item]:
    """Yields the shapes, texts and pictures, however deep in groups they lie."""
    for item in items:
        yield from ungrouped(item.items) if isinstance(item, Group) else (item,)
