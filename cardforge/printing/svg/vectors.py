"""Reads SVG as shapes. This is the only module that uses svgelements."""

import io
import math
from collections.abc import Iterator
from typing import Any

import svgelements as svg

from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import (
    CURRENT,
    Box,
    Color,
    Group,
    Item,
    Outline,
    Segment,
    Shape,
    Transform,
)

_FARTHEST = 1e7

_EFFECTS = ("fill", "stroke", "filter", "mask", "marker-start", "marker-mid", "marker-end")


class _NotFlat(Exception):
    pass


def read_shapes(text: str, view: Box) -> Group | None:
    """Reads a file that fills `view`, unless it has more than flat shapes."""
    try:
        root = svg.SVG.parse(io.StringIO(text), False, color=CURRENT)
        items = tuple(_items(root, root, 1))
    except Exception:  # It fails in many ways on what it does not know.
        return None
    overhangs = not all(view.inset(-0.01).holds(_reach(item)) for item in items)
    return Group(items, clip=outlines.rectangle(view) if overhangs else None)


def read_path(data: str) -> Outline:
    return _outline(svg.Path(data))


def read_view_box(text: str | None) -> Box | None:
    view = svg.Viewbox(text)
    return Box(view.x, view.y, view.width, view.height) if view.height else None


def read_length(text: str) -> float:
    """Gives a length in pixels, or 0 for a share, which says nothing of the drawing's size."""
    value = svg.Length(text or 0).value(ppi=96, font_size=16)
    return float(value) if isinstance(value, int | float) else 0


def _outline(path: Any, transform: Transform | None = None) -> Outline:
    """Converts a path's segments. Raises ValueError for a point that is nowhere."""
    segments: list[Segment] = []
    for part in path:
        if isinstance(part, svg.Close):
            segments.append(outlines.CLOSE)
        elif isinstance(part, svg.QuadraticBezier):
            segments.append(outlines.quadratic(part.start, part.control, part.end))
        elif isinstance(part, svg.CubicBezier):
            segments.append(("C", (*part.control1, *part.control2, *part.end)))
        elif isinstance(part, svg.Arc) and abs(part.sweep) > 1e-6:
            segments += _outline(part.as_cubic_curves(math.ceil(abs(part.sweep) / 0.8)))
        else:
            segments.append(("M" if isinstance(part, svg.Move) else "L", (*part.end,)))
    outline = outlines.transformed(tuple(segments), transform or Transform())
    if not all(abs(number) < _FARTHEST for _, numbers in outline for number in numbers):
        raise ValueError("a point lies too far out")
    return tuple((verb, tuple(round(n, 4) for n in numbers)) for verb, numbers in outline)


def _items(element: Any, root: Any, opacity: float) -> Iterator[Item]:
    values = element.values
    if isinstance(element, svg.Image) or any("url(" in values.get(key, "") for key in _EFFECTS):
        raise _NotFlat
    opacity *= float(values.get("attributes", {}).get("opacity", 1))
    items: tuple[Item, ...] = ()
    if isinstance(element, svg.Group | svg.Use):
        items = tuple(item for child in element for item in _items(child, root, opacity))
    elif isinstance(element, svg.Shape) and values.get("visibility") != "hidden":
        items = _shapes(element, opacity)
    if items and (clip := root.get_element_by_url(values.get("clip-path", ""))):
        # Its shapes were placed in the root, and belong where the element is.
        place = _transform(element.transform) @ _transform(root.viewbox_transform).inverse()
        parts = (each for each in svg.Group.select(clip) if isinstance(each, svg.Shape))
        edges = (_outline(p.segments(False), place @ _transform(p.transform)) for p in parts)
        items = (Group(items, clip=sum(edges, ())),)
    yield from items


def _shapes(element: Any, opacity: float) -> tuple[Item, ...]:
    values, place = element.values, _transform(element.transform)
    a, b, c, d, _, _ = place
    factor = math.sqrt(abs(a * d - b * c))
    # A pen that is stretched more one way than the other needs a group around its shape.
    pen = Transform(a / factor, b / factor, c / factor, d / factor)
    is_round = abs(pen.a**2 + pen.b**2 + pen.c**2 + pen.d**2 - 2) < 1e-6
    fill, inside = _paint(element.fill)
    stroke, edge = _paint(element.stroke) if element.stroke_width > 0 else (None, 0)
    stretched = stroke and not is_round
    dash = values.get("stroke-dasharray", "none").replace("none", "").replace(",", " ").split()
    offset = values.get("stroke-dashoffset", "0")
    width, offset, *dash = (
        factor * svg.Length(each).value(ppi=96) for each in (element.stroke_width, offset, *dash)
    )
    if not all(0 <= each < _FARTHEST for each in (width, abs(offset), *dash)):
        raise _NotFlat
    shape = Shape(
        _outline(element.segments(False), pen.inverse() @ place if stretched else place),
        fill=fill,
        stroke=stroke,
        stroke_width=width,
        dash=tuple(dash),
        cap=values.get("stroke-linecap", "butt"),
        join=values.get("stroke-linejoin", "miter"),
        even_odd=values.get("fill-rule") == "evenodd",
        opacity=opacity * (inside if fill else edge),
        dash_offset=offset % (2 * sum(dash) or 1),
        miter_limit=max(1, min(100, float(values.get("stroke-miterlimit", 4)))),
    )
    shapes: tuple[Shape, ...] = (shape,)
    stroke_first = values.get("paint-order", "").replace("markers", "").strip().startswith("stroke")
    # PDF readers disagree on how a translucent shape's edge lies on its inside.
    if fill and stroke and (stroke_first or min(inside, edge, opacity) < 1):
        shapes = shape._replace(stroke=None), shape._replace(fill=None, opacity=opacity * edge)
        shapes = shapes[::-1] if stroke_first else shapes
    return (Group(shapes, pen),) if stretched else shapes


def _paint(color: Any) -> tuple[Color | None, float]:
    if color is None or color.value is None or not color.alpha:
        return None, 0
    return color.hexrgb, color.opacity


def _transform(given: Any) -> Transform:
    matrix = svg.Matrix(given)
    return Transform(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f)


def _reach(item: Item) -> Box:
    """Gives a box that is sure to hold it."""
    if not isinstance(item, Shape):
        return Box.around(0, 0, _FARTHEST)
    point = item.miter_limit if item.join == "miter" else 1.5 if item.cap == "square" else 1
    return outlines.bounds(item.outline).inset(-point * item.stroke_width / 2 if item.stroke else 0)
