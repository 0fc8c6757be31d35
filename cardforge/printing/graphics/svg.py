"""Icons and paths from SVG, kept in the cache. Flat art becomes shapes, and the rest pictures."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardforge.model.errors import CardforgeError, quoted
from cardforge.printing.graphics.drawing import (
    CURRENT,
    Box,
    Color,
    Group,
    Item,
    Outline,
    Picture,
    Shape,
    Transform,
    stretch,
)
from cardforge.printing.graphics.outlines import from_lists
from cardforge.system.cache import disk_cached

if TYPE_CHECKING:
    from cardforge.printing.svg.painting import Painting

OWN_COLOR = "own"
"""The `color` that the file itself sets, or else black."""

_PIXELS_A_MM = 400 / 25.4
_FEWEST_PIXELS, _MOST_PIXELS = 256, 4096

# svgelements stops at any other character without a word.
_PATH = re.compile(r"\s*(m[\s\d,.+\-emlhvcsqtaz]*)?", re.IGNORECASE | re.ASCII)


class Icon:
    """An SVG to draw. `read_link` reads a file that it names; `fonts` lists those it may use."""

    def __init__(
        self,
        data: bytes,
        source: str,
        element: str,
        read_link: Callable[[str], bytes],
        fonts: Callable[[], Sequence[Path]],
    ) -> None:
        self.source = source
        self.doubts: list[str] = []
        """Each follows the file's name in a warning."""
        self._painting: Painting | None = None
        self._own_color: Color
        self._painted: dict[object, Group] = {}

        def read() -> bytes:
            from cardforge.printing.svg import painting, source

            whole = painting.Painting(source.standing_alone(data, element, read_link), fonts)
            if art := whole.shapes():
                size = whole.shapes_view[2:]
                return json.dumps([size, whole.own_color, whole.doubts(), art]).encode()
            self._painting, self.doubts = whole, whole.doubts()
            return b""

        try:
            flat = disk_cached("printing/svg", f"{Shape._fields}#{element}#".encode() + data, read)
        except (ValueError, LookupError) as cause:
            raise CardforgeError(f"{source}: {cause}") from cause
        if self._painting:
            size, self._own_color = self._painting.view[2:], self._painting.own_color
        else:
            size, self._own_color, self.doubts, self._art = json.loads(flat)
        self.view = Box(0, 0, *size)
        self.size = self.view[2:]

    def draw(
        self,
        box: Box,
        color: Color | None = OWN_COLOR,
        recolor: Mapping[Color, Color | None] | None = None,
    ) -> Group:
        """Fits it into `box`. `color` is its `currentColor`; `recolor` swaps others."""
        return self.stretched(box.fitting(*self.size), color, recolor)

    def stretched(
        self,
        box: Box,
        color: Color | None = OWN_COLOR,
        recolor: Mapping[Color, Color | None] | None = None,
    ) -> Group:
        swaps = {**(recolor or {}), CURRENT: self._own_color if color == OWN_COLOR else color}
        pixels = _pixels(max(box[2:])) if self._painting else 0
        if (key := (pixels, *swaps.items())) not in self._painted:
            art: Item
            if self._painting:
                try:
                    art = Picture(self._painting.png(pixels, swaps), self.view)
                except ValueError as cause:
                    raise CardforgeError(f"{self.source}: {cause}") from None
            else:
                art = _recolored(self._art, swaps)
            self._painted[key] = Group((art,), reused=True)
        return Group((self._painted[key],), stretch(self.view, box))


def _pixels(length: float) -> int:
    """Chooses a picture's pixels in few steps, so that one serves for many sizes."""
    needed = min(_MOST_PIXELS, max(_FEWEST_PIXELS, length * _PIXELS_A_MM))
    return 1 << math.ceil(math.log2(needed))


def _recolored(stored: list[Any], swaps: Mapping[Color, Color | None]) -> Item:
    """Restores a group or a shape from JSON, with its colours swapped."""
    if len(stored) == len(Group._fields):
        items, transform, clip, _ = stored
        inner = tuple(_recolored(each, swaps) for each in items)
        return Group(inner, transform and Transform(*transform), clip and from_lists(clip))
    outline, fill, stroke, width, dash, *rest = stored
    fill, stroke = swaps.get(fill, fill), swaps.get(stroke, stroke)
    return Shape(from_lists(outline), fill, stroke, width, tuple(dash), *rest)


def parse_path(data: str) -> Outline:
    """Reads SVG's path syntax (`M0 0 h10 ...`). Raises ValueError with the cause."""

    def read() -> bytes:
        from cardforge.printing.svg.vectors import read_path

        return json.dumps(read_path(data)).encode()

    if data.strip()[:1] not in ("M", "m", ""):
        raise ValueError(f"the path {quoted(data)} does not begin with M")
    with suppress(ValueError, TypeError, ArithmeticError):
        if _PATH.fullmatch(data):
            return from_lists(json.loads(disk_cached("printing/svg", data.encode(), read)))
    raise ValueError(f"the path cannot be read: {quoted(data)}")
