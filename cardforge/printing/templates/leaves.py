"""What the elements without children draw, given their properties and their box."""

from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import (
    BLACK,
    Box,
    Group,
    Item,
    Outline,
    Picture,
    Shape,
    stretch,
)
from cardforge.printing.templates.assets import Assets
from cardforge.printing.templates.placement import Properties
from cardforge.printing.typesetting.shaping import Typeface
from cardforge.printing.typesetting.text import SMALLEST_SIZE, Style

_STYLE_KEYS = ("color", "align", "valign", "leading", "max_lines", "split_mark", "split_color")


def outline(kind: str, properties: Properties, box: Box, factor: float) -> Outline:
    x, y = box.center
    match kind:
        case "rect":
            return outlines.rectangle(box, properties.get("radius", 0) * factor)
        case "ellipse":
            return outlines.ellipse(box)
        case "line" if box.width >= box.height:
            return outlines.line(box.x, y, box.right, y)
        case "line":
            return outlines.line(x, box.y, x, box.bottom)
    view = Box(0, 0, *properties.get("view", (100, 100)))
    return outlines.transformed(properties["d"], stretch(view, box))


def shape(kind: str, properties: Properties, box: Box, factor: float) -> Shape:
    return Shape(
        outline(kind, properties, box, factor),
        fill=properties.get("fill"),
        stroke=properties.get("stroke", BLACK if kind == "line" else None),
        stroke_width=properties.get("stroke_width", 0.25) * factor,
        dash=tuple(length * factor for length in properties.get("dash", ())),
        **{key: properties[key] for key in ("cap", "join", "opacity") if key in properties},
    )


def style(properties: Properties, default_typeface: Typeface, factor: float) -> Style:
    size = properties.get("size", 10)
    # Fine print, such as a card's number, is below the limit on purpose and scales with the card.
    least = SMALLEST_SIZE if size >= SMALLEST_SIZE else size * min(1, factor)
    least = min(size, properties.get("min_size", least))
    given = {key: properties[key] for key in _STYLE_KEYS if key in properties}
    if given.get("split_color", BLACK) is None:
        given |= {"split_mark": "none", "split_color": given.get("color", BLACK)}
    typeface = properties.get("font", default_typeface)
    return Style(typeface, max(least, round(size * factor, 1)), min_size=least, **given)


def icon(assets: Assets, name: str, fallback: str, properties: Properties, box: Box) -> Item:
    color = properties.get("color", BLACK)
    return assets.icon(name, fallback).draw(box, color, properties.get("recolor"))


def picture(assets: Assets, file: str, fallback: str, properties: Properties, box: Box) -> Item:
    data, width, height = assets.picture(file, fallback, box)
    match properties.get("fit"):
        case "stretch":
            return Picture(data, box)
        case "cover":
            factor = max(box.width / width, box.height / height)
            whole = Picture(data, Box.around(*box.center, width * factor, height * factor))
            return Group((whole,), clip=outlines.rectangle(box))
    return Picture(data, box.fitting(width, height))
