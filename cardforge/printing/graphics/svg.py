"""Icons: flat SVG drawings, read into shapes."""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.files import read_bytes
from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.colors import parse_color
from cardforge.printing.graphics.drawing import (
    BLACK,
    Box,
    Color,
    Group,
    Item,
    Outline,
    Shape,
    Transform,
    rotate,
    scale,
    stretch,
    translate,
)
from cardforge.printing.graphics.path_data import NUMBER, parse_path

Style = Mapping[str, str]

_CURRENT = "currentcolor"
_NAMESPACE = "{http://www.w3.org/2000/svg}"
_UNSEEN = ("title", "desc", "metadata", "defs", "linearGradient", "radialGradient", "clipPath")
_INHERITED = {
    "fill": "#000",
    "fill-rule": "nonzero",
    "fill-opacity": "1",
    "stroke": "none",
    "stroke-width": "1",
    "stroke-opacity": "1",
    "stroke-dasharray": "none",
    "stroke-linecap": "butt",
    "stroke-linejoin": "miter",
    "opacity": "1",
}
_LENGTH = re.compile(rf"\s*({NUMBER})\s*(px|pt|mm|cm|in|)\s*")
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}


class Icon:
    def __init__(self, view: Box, items: tuple[Item, ...]) -> None:
        self.view = view
        self._items = items
        self._painted: dict[object, Group] = {}

    def draw(
        self,
        box: Box,
        color: Color | None = BLACK,
        recolor: Mapping[Color, Color | None] | None = None,
    ) -> Group:
        """As large as fits `box`. `color` is the SVG's `currentColor`; `recolor` swaps others."""
        swaps = {**(recolor or {}), _CURRENT: color}
        key = tuple(swaps.items())
        if key not in self._painted:
            items = tuple(_recolored(item, swaps) for item in self._items)
            self._painted[key] = Group(items, reused=True)
        target = box.fitting(self.view.width, self.view.height)
        return Group((self._painted[key],), stretch(self.view, target))


def read_icon(path: Path, source: str | None = None) -> Icon:
    """`source` is the file's name in messages."""
    try:
        root = ElementTree.fromstring(read_bytes(path, source))
        if _tag(root) != "svg":
            raise ValueError("not an SVG drawing")
        return Icon(_view(root), tuple(_items(root, _INHERITED, _classes(root))))
    except ElementTree.ParseError as error:
        raise CardforgeError(f"{source or path}: not valid SVG: {error}") from None
    except RecursionError:
        raise CardforgeError(f"{source or path}: its groups are nested too deeply") from None
    except (ValueError, LookupError) as cause:
        raise CardforgeError(f"{source or path}: {cause}") from None


def _recolored(item: Item, swaps: Mapping[Color, Color | None]) -> Item:
    if isinstance(item, Group):
        return item._replace(items=tuple(_recolored(each, swaps) for each in item.items))
    assert isinstance(item, Shape)
    fill, stroke = (color and swaps.get(color, color) for color in (item.fill, item.stroke))
    return item._replace(fill=fill, stroke=stroke)


def _tag(element: Element) -> str:
    return element.tag.removeprefix(_NAMESPACE)


def _view(root: Element) -> Box:
    size = (_length(root.get(side, "0")) for side in ("width", "height"))
    numbers = _numbers(root.get("viewBox", "")) or [0, 0, *size]
    if len(numbers) != 4 or min(numbers[2:]) < 1e-6:
        raise ValueError('<svg> needs a size, such as viewBox="0 0 24 24"')
    return Box(*numbers)


def _classes(root: Element) -> dict[str, str]:
    """The `.name { ... }` rules in which drawing programs keep their colours."""
    sheet = "".join(each.text or "" for each in root.iter() if _tag(each) == "style")
    rules: dict[str, str] = {}
    for rule in sheet.split("}")[:-1]:
        selectors, _, body = rule.partition("{")
        for selector in map(str.strip, selectors.split(",")):
            if not re.fullmatch(r"\.[\w-]+", selector):
                raise ValueError(f"the style rule {quoted(selector)} is not a plain .class")
            rules[selector[1:]] = f"{rules.get(selector[1:], '')};{body}"
    return rules


def _items(element: Element, outer: Style, classes: Style) -> Iterator[Item]:
    tag, own = _tag(element), _own_style(element, classes)
    # A tag of another namespace is a drawing program's own note.
    if tag in (*_UNSEEN, "style") or tag.startswith("{"):
        return
    if own.get("display") == "none" or own.get("visibility") == "hidden":
        return
    for effect in ("clip-path", "mask", "filter"):
        if own.get(effect, "none") != "none":
            raise ValueError(f"{effect} is not supported; flatten the drawing, or use a PNG")
    style = {key: own.get(key, value) for key, value in outer.items()}
    style["opacity"] = str(_length(outer["opacity"]) * _length(own.get("opacity", "1")))
    if tag in ("svg", "g", "a"):
        items = tuple(item for child in element for item in _items(child, style, classes))
    else:
        items = _shapes(_outline(tag, element), style)
    if "transform" in own:
        yield Group(items, _transform(own["transform"]))
    else:
        yield from items


def _own_style(element: Element, classes: Style) -> Style:
    rules = [classes.get(name, "") for name in element.get("class", "").split()]
    declarations = ";".join([*rules, element.get("style", "")]).split(";")
    pairs = (declaration.partition(":") for declaration in declarations)
    style = element.attrib | {key.strip(): value.strip() for key, _, value in pairs}
    return {key: value for key, value in style.items() if value != "inherit"}


def _outline(tag: str, element: Element) -> Outline:
    def lengths(*names: str) -> list[float]:
        return [_length(element.get(name, "0")) for name in names]

    match tag:
        case "path":
            return parse_path(element.get("d", ""))
        case "rect":
            box = Box(*lengths("x", "y", "width", "height"))
            return outlines.rectangle(box, max(lengths("rx", "ry")))
        case "circle":
            return outlines.circle(*lengths("cx", "cy", "r"))
        case "ellipse":
            x, y, rx, ry = lengths("cx", "cy", "rx", "ry")
            return outlines.ellipse(Box.around(x, y, 2 * rx, 2 * ry))
        case "line":
            return outlines.line(*lengths("x1", "y1", "x2", "y2"))
        case "polyline" | "polygon":
            return parse_path(f"M{element.get('points', '')}{'Z' if tag == 'polygon' else ''}")
    raise ValueError(f"<{tag}> is not supported; convert it to paths, or use a PNG")


def _shapes(outline: Outline, style: Style) -> tuple[Shape, ...]:
    shape = Shape(
        outline,
        fill=_paint(style["fill"]),
        stroke=_paint(style["stroke"]) if _length(style["stroke-width"]) > 0 else None,
        stroke_width=_length(style["stroke-width"]),
        dash=tuple(map(abs, _numbers(style["stroke-dasharray"]))),
        cap=style["stroke-linecap"],
        join=style["stroke-linejoin"],
        even_odd=style["fill-rule"] == "evenodd",
    )
    inside, edge = (
        _length(style["opacity"]) * _length(style[key])
        for key in ("fill-opacity", "stroke-opacity")
    )
    if inside == edge:
        return (shape._replace(opacity=inside),)
    return shape._replace(stroke=None, opacity=inside), shape._replace(fill=None, opacity=edge)


def _paint(text: str) -> Color | None:
    if text in ("none", "transparent"):
        return None
    if color := _CURRENT if text.lower() == _CURRENT else parse_color(text):
        return color
    raise ValueError(f"{quoted(text)} is not a flat colour; for gradients use a PNG")


def _transform(text: str) -> Transform:
    result = Transform()
    for name, arguments in re.findall(r"(\w+)\s*\(([^)]*)\)", text):
        match name, _numbers(arguments):
            case "matrix", [_, _, _, _, _, _] as numbers:
                result @= Transform(*numbers)
            case "translate", [x, *rest]:
                result @= translate(x, rest[0] if rest else 0)
            case "scale", [x, *rest]:
                result @= scale(x, *rest[:1])
            case "rotate", [degrees, *center]:
                result @= rotate(degrees, *center[:2])
            case "skewX", [degrees]:
                result @= Transform(c=math.tan(math.radians(degrees)))
            case "skewY", [degrees]:
                result @= Transform(b=math.tan(math.radians(degrees)))
            case _:
                raise ValueError(f"the transform {quoted(text)} cannot be read")
    return result


def _numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(NUMBER, text)]


def _length(text: str) -> float:
    if not (match := _LENGTH.fullmatch(text)):
        raise ValueError(f"{quoted(text)} is not a plain number")
    return float(match[1]) * _PIXELS[match[2]]
