"""Low ink for any drawing: filled areas become outlines, light text turns dark, pictures fade."""

import math
from collections.abc import Iterable

from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.colors import lightness, mix
from cardforge.printing.graphics.drawing import (
    BLACK,
    WHITE,
    Color,
    Group,
    Item,
    Picture,
    Shape,
    Text,
)

_LINE = 0.2
_SMALL_AREA = 9  # square millimetres; a dot or a pip stays solid
_LIGHTEST = 0.45


class LineArt:
    def __init__(self) -> None:
        # Each original is kept beside its result, so that no other object can take its id.
        self._groups: dict[tuple[int, float], tuple[Group, Group]] = {}
        self._pictures: dict[bytes, bytes] = {}

    def __call__(self, items: Iterable[Item], scale: float = 1) -> tuple[Item, ...]:
        return tuple(self._item(item, scale) for item in items)

    def _item(self, item: Item, scale: float) -> Item:
        if isinstance(item, Text):
            item = item._replace(icons=self(item.icons, scale))
            return item._replace(color=_dark(item.color), mark_color=_dark(item.mark_color))
        if isinstance(item, Shape):
            return _outlined(item, scale)
        if isinstance(item, Picture):
            from cardforge.printing.graphics.pictures import faded

            if item.data not in self._pictures:
                self._pictures[item.data] = faded(item.data)
            return item._replace(data=self._pictures[item.data])
        if turn := item.transform:
            scale *= math.sqrt(abs(turn.a * turn.d - turn.b * turn.c)) or 1
        if not item.reused:
            return item._replace(items=self(item.items, scale))
        if (key := (id(item), round(scale, 3))) not in self._groups:
            self._groups[key] = item, item._replace(items=self(item.items, scale))
        return self._groups[key][1]


def _dark(color: Color) -> Color:
    light = lightness(color)
    return mix(color, BLACK, 1 - 0.25 / light) if light > _LIGHTEST else color


def _outlined(shape: Shape, scale: float) -> Shape:
    if shape.gradient:  # A fade lies over other art, which must still show.
        shape = shape._replace(
            gradient=None, fill=None if None in shape.gradient.colors else shape.fill
        )
    box = outlines.bounds(shape.outline)
    color = shape.stroke or shape.fill
    if color is None or (shape.fill and box.width * box.height * scale**2 < _SMALL_AREA):
        # A light dot that has a dark rim shows as it is, such as the white of an eye.
        has_rim = shape.stroke and lightness(shape.stroke) <= _LIGHTEST
        return shape if has_rim else shape._replace(fill=shape.fill and _dark(shape.fill))
    width = min(shape.stroke_width, 2 * _LINE / scale) if shape.stroke else _LINE / scale
    stroke = "#999999" if lightness(color) > 0.85 else color
    return shape._replace(fill=shape.fill and WHITE, stroke=stroke, stroke_width=width)
