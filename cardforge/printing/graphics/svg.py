"""Icons: SVG files, as shapes where they are flat art and otherwise as pictures."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardforge.model.errors import CardforgeError
from cardforge.printing.graphics.drawing import (
    CURRENT,
    Box,
    Color,
    Group,
    Item,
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


class Icon:
    """`read_link` reads a file that the SVG names, and `fonts` lists those that it may use."""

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
            from cardforge.printing.svg import painting, source, vectors

            whole = painting.Painting(source.standing_alone(data, element, read_link), fonts)
            if art := vectors.flat_art(whole):
                view = Box(0, 0, vectors.SIDE, vectors.SIDE).fitting(*whole.view[2:])
                return json.dumps([view[2:], whole.own_color, whole.doubts(), art]).encode()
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

    def draw(
        self,
        box: Box,
        color: Color | None = OWN_COLOR,
        recolor: Mapping[Color, Color | None] | None = None,
    ) -> Group:
        """As large as fits `box`. `color` is the SVG's `currentColor`; `recolor` swaps others."""
        return self.stretched(box.fitting(*self.view[2:]), color, recolor)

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
    """In few steps, so that one picture serves for many sizes."""
    needed = min(_MOST_PIXELS, max(_FEWEST_PIXELS, length * _PIXELS_A_MM))
    return 1 << math.ceil(math.log2(needed))


def _recolored(stored: list[Any], swaps: Mapping[Color, Color | None]) -> Item:
    """A group or a shape, from its fields as JSON holds them."""
    if len(stored) == len(Group._fields):
        items, transform, clip, _ = stored
        inner = tuple(_recolored(each, swaps) for each in items)
        return Group(inner, transform and Transform(*transform), clip and from_lists(clip))
    outline, fill, stroke, width, dash, *rest = stored
    fill, stroke = swaps.get(fill, fill), swaps.get(stroke, stroke)
    return Shape(from_lists(outline), fill, stroke, width, tuple(dash), *rest)
