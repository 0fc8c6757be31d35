"""One side of a deck's cards: a template laid out at one size.

The template is turned into functions from a card's values to things to draw. What depends on few
values (a frame, a mode's symbol, the points) is drawn once for each of them, and then reused.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from cardforge.model.errors import quoted
from cardforge.model.game import Kind
from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import Box, Group, Item, Transform, moved, rotate
from cardforge.printing.sizes import Size
from cardforge.printing.templates.assets import Assets
from cardforge.printing.templates.drawers import SCALE, Drawer, Drawers, Spot, outline_of, shape_of
from cardforge.printing.templates.findings import Problem
from cardforge.printing.templates.placement import Frame, Properties
from cardforge.printing.templates.stacking import SMALLEST_SCALE, Layer, stacked
from cardforge.printing.templates.template import Element, Template
from cardforge.printing.templates.values import CODE, COUNT, INDEX, ITEM, NUMBER, ROW, ROWS, Scope
from cardforge.printing.tokens import Token
from cardforge.printing.typesetting.text import VERTICAL_ALIGNMENTS

MOST_COPIES = 20_000
# How often a drawing changes over a deck.
_NEVER, _SELDOM, _ALWAYS = range(3)
_DOWNWARD_KEYS = ("top", "bottom", "y", "height")


class _Place(NamedTuple):
    box: Box
    changes: int = _ALWAYS
    copies: int = 1
    """How often the repeats around it draw what stands here."""
    to_card: Transform | None = Transform()


class Side:
    def __init__(
        self, template: Template, size: Size, kind: Kind, assets: Assets, token: Token | None
    ) -> None:
        factor = min(size.width / template.size.width, size.height / template.size.height)
        self.card = Box(0, 0, *size)
        self._frame = Frame(self.card, factor, token)
        self._drawers = Drawers(template, self._frame, assets)
        self._rows_per_card, self._label = kind.rows_per_card, kind.label
        free_text = ("term", "split", "text", "card")
        self._ever_new = {ROWS, NUMBER, CODE}
        self._ever_new |= {name for name, field in kind.fields.items() if field.type in free_text}
        self._draw = self._elements(template.elements, _Place(self._frame.card))

    def draw(self, scope: Scope) -> tuple[Sequence[Item], list[Problem]]:
        problems = self._drawers.problems = []
        return self._draw(scope), problems

    def _elements(self, elements: Iterable[Element], place: _Place) -> Drawer:
        drawers: list[Drawer] = []
        for changes, alike in groupby(elements, self._changes):
            bundle = list(alike)
            inner = place._replace(changes=min(changes, place.changes))
            parts = [self._element(element, inner) for element in bundle]
            if changes < place.changes:
                reads = frozenset().union(*(element.reads for element in bundle))
                parts = [self._reused(_joined(parts), reads)]
            drawers += parts
        return _joined(drawers)

    def _changes(self, element: Element) -> int:
        reads = element.reads
        return _ALWAYS if reads & self._ever_new else _SELDOM if reads else _NEVER

    def _reused(self, draw: Drawer, reads: frozenset[str]) -> Drawer:
        key_of = _getter(reads)
        known: dict[object, Sequence[Item]] = {}

        def reuse(scope: Scope) -> Sequence[Item]:
            if (drawn := known.get(key := key_of(scope))) is None:
                problems = self._drawers.problems
                before = len(problems)
                items = tuple(draw(scope))
                drawn = (Group(items, reused=True),) if items else ()
                if not any(problem.stops_printing for problem in problems[before:]):
                    known[key] = drawn
            return drawn

        return reuse

    def _element(self, element: Element, place: _Place) -> Drawer:
        if not element.switches:
            return self._variant(element, element.chosen({}), place)
        key_of = _getter(element.switches)
        variants: dict[object, Drawer] = {}

        def draw(scope: Scope) -> Sequence[Item]:
            if not (variant := variants.get(key := key_of(scope))):
                variant = variants[key] = self._variant(element, element.chosen(scope), place)
            return variant(scope)

        return draw

    def _variant(self, element: Element, properties: Properties | None, place: _Place) -> Drawer:
        if properties is None:
            return lambda scope: ()
        if properties.get("file_bleed"):  # The picture itself reaches into the bleed.
            properties = {**properties, "bleed": False}
        box = self._frame.box(properties, place.box)
        turns = properties.get("rotate") and element.type != "pattern"
        turn = rotate(properties["rotate"], *box.center) if turns else None
        to_card = place.to_card @ turn if place.to_card and turn else place.to_card
        draw = self._content(element, properties, place._replace(box=box, to_card=to_card))
        shape = properties.get("clip", "rect" if "tile" in properties else None)
        clip = outline_of(shape, properties, box, self._frame.factor) if shape else None
        if turn or clip:
            return lambda scope: (Group(tuple(draw(scope)), turn, clip),)
        return draw

    def _content(self, element: Element, properties: Properties, place: _Place) -> Drawer:
        match element.type:
            case "text":
                return self._drawers.text(Spot(element, properties, place.box, place.to_card))
            case "icon" | "picture":
                return self._drawers.art(Spot(element, properties, place.box, place.to_card))
            case "pattern":
                return self._pattern(element, properties, place)
            case "group" if element.repeat:
                return self._repeat(element, properties, place)
            case "group":
                return self._elements(element.children, place)
            case "stack":
                return partial(self._stack, element, properties, place)
            case "grid":
                return partial(self._grid, element, properties, place)
        shape = (shape_of(element.type, properties, place.box, self._frame.factor),)
        return lambda scope: shape

    def _stack(
        self, element: Element, properties: Properties, place: _Place, scope: Scope
    ) -> Sequence[Item]:
        box, gap = place.box, properties.get("gap", 0) * self._frame.factor
        layers = [
            (child, own, layer)
            for child, own in _drawn_children(element, scope)
            if (layer := self._layer(child, own, box, scope)).height(1) or layer.grows
        ]
        alignment = VERTICAL_ALIGNMENTS[properties.get("valign", "middle")]
        slots = stacked([layer for _, _, layer in layers], box.height, gap, alignment)
        items: list[Item] = []
        problems, known = self._drawers.problems, len(self._drawers.problems)
        for (child, own, _), (top, height, scale) in zip(layers, slots, strict=True):
            own = {key: value for key, value in own.items() if key not in _DOWNWARD_KEYS}
            slot = place._replace(box=box._replace(y=box.y + top, height=height))
            items += self._variant(child, own | {SCALE: scale}, slot)(scope)
        if any(each.code == "overflow" for each in problems[known:]) and scale == SMALLEST_SCALE:
            name, source = quoted(scope[ROW][self._label]), element.table.source
            message = (
                f"{name} does not fit {box.width:.0f} × {box.height:.0f} mm in the smallest type; "
                f"shorten its texts, or give {source} a larger size"
            )
            others = [each for each in problems[known:] if each.code != "overflow"]
            problems[known:] = [*others, Problem("overflow", scope[ROW], message)]
        return items

    def _layer(self, element: Element, properties: Properties, stack: Box, scope: Scope) -> Layer:
        box, factor = self._frame.box(properties, stack), self._frame.factor
        height = box.height if "height" in properties else 0
        grows, is_at_foot = element.type in ("picture", "icon"), "bottom" in properties
        if element.type == "text":
            measure = self._drawers.text_height(Spot(element, properties, box, None), scope)
            return Layer(measure, False, is_at_foot)
        if "cell" in properties:
            repeat, gap = element.repeat, properties.get("gap", 0) * factor
            count = repeat.entries(scope)[0] if repeat else len(_drawn_children(element, scope))
            across = element.type == "grid" or properties.get("direction") == "across"
            rows = count and math.ceil(count / properties.get("columns", count if across else 1))
            cells, gaps = rows * properties["cell"][1] * factor, max(0, rows - 1) * gap
            # In cells any lower, type of a legible size would have no room.
            return Layer(lambda scale: cells * max(scale, 0.5) + gaps, False, is_at_foot)
        return Layer(lambda scale: height * scale, grows, is_at_foot)

    def _grid(
        self, element: Element, properties: Properties, place: _Place, scope: Scope
    ) -> Sequence[Item]:
        if not (children := _drawn_children(element, scope)):
            return ()
        rows = math.ceil(len(children) / properties.get("columns", len(children)))
        evenly = {**properties, "columns": math.ceil(len(children) / rows)}
        cells = self._frame.cells(evenly, place.box, len(children))
        return [
            item
            for (child, own), cell in zip(children, cells, strict=True)
            for item in self._variant(child, own, place._replace(box=cell))(scope)
        ]

    def _repeat(self, element: Element, properties: Properties, place: _Place) -> Drawer:
        repeat = element.repeat
        assert repeat is not None
        by_count: dict[int, list[Drawer]] = {0: []}

        def cells(count: int) -> list[Drawer]:
            if count not in by_count:
                inner = _multiplied(place, count, element, "repeat")
                by_count[count] = [
                    self._elements(element.children, inner._replace(box=cell))
                    for cell in self._frame.cells(properties, place.box, count)
                ]
            return by_count[count]

        def draw_rows(scope: Scope) -> Sequence[Item]:
            rows, items = scope[ROWS], list[Item]()
            slots = cells(max(len(rows), self._rows_per_card))
            own = {**scope, COUNT: len(rows)}
            for index, row in enumerate(rows):
                own.update(row)
                own[ROW], own[INDEX] = row, index + 1
                items += slots[index](own)
            return items

        def draw(scope: Scope) -> Sequence[Item]:
            (count, entries), items = repeat.entries(scope), list[Item]()
            for index, cell in enumerate(cells(count)):
                entry = {ITEM: entries[index]} if entries else {}
                items += cell({**scope, **entry, INDEX: index + 1, COUNT: count})
            return items

        return draw_rows if repeat.over == "rows" else draw

    def _pattern(self, element: Element, properties: Properties, place: _Place) -> Drawer:
        width, height = (side * self._frame.factor for side in properties["tile"])
        box, angle = place.box, properties.get("rotate", 0)
        area = outlines.moved_box(box, rotate(-angle))
        shift = 0.5 if properties.get("stagger") else 0
        columns = [_tiles_over(area.width / width, each) for each in (0, shift)]
        rows = _tiles_over(area.height / height, 0)
        count = max(each.stop - each.start for each in columns) * (rows.stop - rows.start)
        inner = _multiplied(place, count, element, "tile")._replace(to_card=None)
        tile = self._elements(element.children, inner._replace(box=Box.around(0, 0, width, height)))
        x, y = box.center

        def draw(scope: Scope) -> Sequence[Item]:
            one = (Group(tuple(tile(scope)), reused=True),)
            even_and_odd = [
                (Group(tuple(moved(one, each * width, 0) for each in across), reused=True),)
                for across in columns
            ]
            down = (
                moved(even_and_odd[row % 2], x + row % 2 * shift * width, y + row * height)
                for row in rows
            )
            return (Group(tuple(down), rotate(angle, x, y)),)

        return draw


def _drawn_children(element: Element, scope: Scope) -> list[tuple[Element, Properties]]:
    chosen = ((child, child.chosen(scope)) for child in element.children)
    return [(child, properties) for child, properties in chosen if properties is not None]


def _tiles_over(span: float, shift: float) -> range:
    """Numbers the tiles that show in a centred span. A drawing may overhang by an eighth."""
    reach = span / 2 + 0.625
    return range(math.ceil(-reach - shift), math.floor(reach - shift) + 1)


def _multiplied(place: _Place, count: int, element: Element, key: str) -> _Place:
    if (copies := place.copies * count) > MOST_COPIES:
        raise element.table.error(
            key, f"makes {copies:,} copies, past the limit of {MOST_COPIES:,}"
        )
    return place._replace(copies=copies)


def _getter(keys: frozenset[str]) -> Callable[[Scope], object]:
    return itemgetter(*keys) if keys else lambda scope: None


def _joined(drawers: Sequence[Drawer]) -> Drawer:
    def draw(scope: Scope) -> Sequence[Item]:
        items: list[Item] = []
        for drawer in drawers:
            items += drawer(scope)
        return items

    return drawers[0] if len(drawers) == 1 else draw
