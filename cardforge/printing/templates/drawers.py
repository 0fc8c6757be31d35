"""Draws the elements that have no children: text, icons, pictures and shapes."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from cardforge.model.errors import CardforgeError, quoted
from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import (
    BLACK,
    Box,
    Color,
    Gradient,
    Group,
    Item,
    Outline,
    Picture,
    Shape,
    Text,
    Transform,
    rotate,
    stretch,
)
from cardforge.printing.graphics.svg import OWN_COLOR, Icon
from cardforge.printing.templates.assets import Assets, Unavailable
from cardforge.printing.templates.findings import DRAFT_INK, FEWEST_PPI, MOST_INK, Problem
from cardforge.printing.templates.placement import BLEED, Frame, Properties
from cardforge.printing.templates.template import Element, Template
from cardforge.printing.templates.values import DRAFT, ROW, Scope
from cardforge.printing.typesetting.fonts import EM
from cardforge.printing.typesetting.markup import Markup
from cardforge.printing.typesetting.shaping import SPLIT, InlineIcon, MissingGlyph, Typeface
from cardforge.printing.typesetting.text import (
    SMALLEST_SIZE,
    Overflow,
    Style,
    ink_box,
    needed_height,
    salvaged,
    text_fitter,
    text_outline,
)
from cardforge.printing.typesetting.wrapping import Wrapper

Drawer = Callable[[Scope], Sequence[Item]]
SCALE = "#scale"
"""Among an element's properties: how far its stack has shrunk it on this card."""

# In ems: an inline icon is a little taller than the capitals, and has some air to either side.
_ICON_HEIGHT, _ICON_DEPTH, _ICON_AIR, _WIDEST_ICON = 1.0, 0.14, 0.04, 4
_INK_NOISE = 4  # what JPEG adds to a picture that was separated within the limit

_STYLE_KEYS = (
    "color",
    "align",
    "valign",
    "leading",
    "max_lines",
    "split_mark",
    "split_color",
    "paragraph_gap",
    "break_words",
)


class Spot(NamedTuple):
    """An element, with its choices made, in its box."""

    element: Element
    properties: Properties
    box: Box
    to_card: Transform | None
    """From the box to the card; None in a pattern, which runs over the edge on purpose."""

    @property
    def where(self) -> str:
        return f"{self.element.table.path[:-1]} in {self.element.table.source}"


class Drawers:
    """Makes the drawers of one side's text and art. They add what is wrong to `problems`."""

    def __init__(self, template: Template, frame: Frame, assets: Assets) -> None:
        self.problems: list[Problem] = []
        self._template = template
        self._frame = frame
        self._assets = assets
        self._scope: Scope = {}

    def text(self, spot: Spot) -> Drawer:
        element, properties, box, to_card = spot
        style = _style(properties, self._template.family["regular"], self._frame.factor)
        phrase, case = properties["text"].text, self._case(properties)
        markup = self._markup(spot, style, case) if properties.get("markup") else None
        fit = text_fitter(box, style, markup)
        stroke = properties.get("stroke")
        width = properties.get("stroke_width", 0.25) * self._frame.factor
        may_stray = to_card and not self._frame.is_safe(outlines.moved_box(box, to_card))

        def draw(scope: Scope) -> Sequence[Item]:
            if not (words := phrase(scope)).strip() or not style.color:
                return ()
            self._scope = scope
            try:
                text = fit(words := words if markup else case(words))
            except Overflow as cause:
                code, advice = "overflow", f"shorten it, give it a split, or enlarge {spot.where}"
                message = f"{cause}; {advice}"
            except MissingGlyph as cause:
                code, advice = "missing-glyph", "change it, or name a fallback font"
                advice += " or [symbols]" if markup else ""
                message = f"cannot be set: {cause}; {advice} in {element.table.source}"
            else:
                if may_stray:
                    self._check_safe_area(text, words, spot, scope)
                # Its icons stand apart, where flattening for a press finds them.
                items = (text._replace(icons=()), *text.icons) if text.icons else (text,)
                return (text_outline(text, stroke, width), *items) if stroke else items
            self.problems.append(Problem(code, scope[ROW], f"{_shown(words)} {message}"))
            part = salvaged(words, fit) if DRAFT in scope else None
            return (part._replace(icons=()), *part.icons) if part else ()

        return draw

    def text_height(self, spot: Spot, scope: Scope) -> Callable[[float], float]:
        """Tells what height a text needs on this card, by the scale of its stack."""
        properties, case, self._scope = spot.properties, self._case(spot.properties), scope
        if not (words := properties["text"].text(scope)).strip():
            return lambda scale: 0

        def style(scale: float) -> Style:
            scaled = {**properties, SCALE: scale}
            return _style(scaled, self._template.family["regular"], self._frame.factor)

        typeface = style(1).typeface
        if properties.get("markup"):
            words, looks = self._markup(spot, style(1), case).read(words, typeface)
        else:
            words, looks = case(words), []
        wrapper = Wrapper(words, typeface, looks)
        return lambda scale: needed_height(wrapper, spot.box.width, style(scale))

    def art(self, spot: Spot) -> Drawer:
        element, properties, box, _ = spot
        key, place = ("icon", self._icon) if element.type == "icon" else ("file", self._picture)

        def draw(scope: Scope) -> Sequence[Item]:
            if not (name := properties[key].text(scope)) or not (box.width and box.height):
                return ()
            fallback = properties["fallback"].text(scope) if "fallback" in properties else ""
            self._scope = scope
            try:
                return (place(name, fallback, spot),)
            except (CardforgeError, Unavailable) as cause:
                self._refuse_art(cause, spot, key)
                return (Shape(outlines.rectangle(box), None, DRAFT_INK, 0.25, dash=(1, 1)),)

        return draw

    def _case(self, properties: Properties) -> Callable[[str], str]:
        if "case" not in properties:
            return str
        return partial(_cased, case=properties["case"], language=self._template.language)

    def _markup(self, spot: Spot, style: Style, case: Callable[[str], str]) -> Markup:
        @cache
        def inline(icon: Icon) -> InlineIcon:
            height = min(_ICON_HEIGHT, _WIDEST_ICON * icon.view.height / icon.view.width)
            width = height * icon.view.width / icon.view.height

            def draw(x: float, baseline: float, em: float) -> Item:
                top = baseline + (_ICON_DEPTH - _ICON_HEIGHT) * em
                box = Box(x + _ICON_AIR * em, top, width * em, _ICON_HEIGHT * em)
                return icon.draw(box, style.color, spot.properties.get("recolor"))

            return InlineIcon(round((width + 2 * _ICON_AIR) * EM), draw)

        def named(name: str) -> InlineIcon | None:
            try:
                return inline(self._with_warnings(self._assets.icon(name)))
            except (CardforgeError, Unavailable) as cause:
                if isinstance(cause, Unavailable) and spot.properties.get("spell_icons"):
                    message = (
                        f"a name in brackets, such as [{name}], stands in for an icon until there "
                        f"is a file such as templates/icons/{name}.svg"
                    )
                    self._warn("bad-art", "names in the place of icons", message, self._scope)
                    return None
                self._refuse_art(cause, spot, "text")
                return InlineIcon(EM, lambda x, baseline, em: Group(()))

        return Markup(self._template.family, named, self._template.symbols, case)

    def _icon(self, name: str, fallback: str, spot: Spot) -> Item:
        color, recolor = spot.properties.get("color", OWN_COLOR), spot.properties.get("recolor")
        return self._with_warnings(self._assets.icon(name, fallback)).draw(spot.box, color, recolor)

    def _picture(self, file: str, fallback: str, spot: Spot) -> Item:
        own_bleed = spot.properties.get("file_bleed", 0) * self._frame.factor
        box = spot.box.inset(-own_bleed)
        art = self._assets.picture(file, fallback, box)
        fit = spot.properties.get("fit", "cover" if own_bleed else "contain")
        whole = {"stretch": box, "cover": box.covering(*art.size)}.get(fit) or box.fitting(
            *art.size
        )
        place: Callable[[Box], Item]
        if isinstance(art, Icon):
            place = self._with_warnings(art).stretched
        else:
            place = partial(Picture, art.data)
            self._check_resolution(art.source, art.size, whole)
            self._check_ink(art.source, art.most_ink)
        if fit != "cover":
            return place(whole)
        drawn = Group((place(whole),), clip=outlines.rectangle(box))
        if own_bleed and box.holds(self._frame.card) and (lacking := BLEED - own_bleed) > 0.001:
            # The last sliver of the bleed is cut off in any case, but a shop queries a white one.
            return Group((place(whole.inset(-lacking - 0.1)), drawn))
        return drawn

    def _refuse_art(self, cause: Exception, spot: Spot, key: str) -> None:
        is_missing = isinstance(cause, Unavailable)
        message = str(spot.element.table.error(key, str(cause)) if is_missing else cause)
        self.problems.append(Problem("bad-art", self._scope[ROW], message, str(cause)))

    def _warn(self, code: str, subject: str, message: str, scope: Scope) -> None:
        self.problems.append(Problem(code, scope[ROW], message, subject, stops_printing=False))

    def _with_warnings(self, icon: Icon) -> Icon:
        for doubt in icon.doubts:
            self._warn("bad-art", f"{icon.source} {doubt}", f"{icon.source} {doubt}", self._scope)
        return icon

    def _check_resolution(self, source: str, size: Sequence[float], box: Box) -> None:
        ppi = min(size[0] / box.width, size[1] / box.height) * 25.4
        if round(ppi) < FEWEST_PPI:
            needed = " × ".join(f"{side / 25.4 * 300:,.0f}" for side in box[2:])
            message = (
                f"{source} prints at {ppi:.0f} ppi, and so blurred; 300 ppi take {needed} pixels"
            )
            self._warn("low-resolution", source, message, self._scope)

    def _check_ink(self, source: str, ink: float) -> None:
        if ink > MOST_INK + _INK_NOISE:
            message = (
                f"{source} has up to {ink:.0f}% of ink, and some shops refuse more than "
                f"{MOST_INK}%; save it as RGB, or separate it for your shop's limit"
            )
            self._warn("too-much-ink", source, message, self._scope)

    def _check_safe_area(self, text: Text, words: str, spot: Spot, scope: Scope) -> None:
        assert spot.to_card
        ink = outlines.moved_box(ink_box(text), spot.to_card)
        if text.runs and not self._frame.is_safe(ink):
            gap, margin = self._frame.clearance(ink), self._frame.safe_margin
            place = f"is {gap:.1f} mm from the cut" if gap >= 0.05 else "lies on the cut"
            message = f"{_shown(words)} {place}; move {spot.where} {margin:g} mm inside the edge"
            self._warn("outside-safe-area", spot.where, message, scope)


def _cased(text: str, case: str, language: str | None) -> str:
    # Of the plain letters, only i differs by language; the rules take long to load.
    if text.isascii() and "i" not in text.lower():
        return text.upper() if case == "upper" else text.lower()
    from cardforge.words.languages import language_of

    rules = language_of(language)
    return rules.upper(text) if case == "upper" else rules.lower(text)


def _shown(words: str) -> str:
    return quoted(words.replace(SPLIT, ""))


def outline_of(kind: str, properties: Properties, box: Box, factor: float) -> Outline:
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


def shape_of(kind: str, properties: Properties, box: Box, factor: float) -> Shape:
    fill, gradient = properties.get("fill"), None
    if isinstance(fill, tuple):
        gradient = _gradient(fill, properties.get("gradient", 90), box)
        fill = next(filter(None, fill), None)
    return Shape(
        outline_of(kind, properties, box, factor),
        fill=fill,
        gradient=gradient,
        stroke=properties.get("stroke", BLACK if kind == "line" else None),
        stroke_width=properties.get("stroke_width", 0.25) * factor,
        dash=tuple(length * factor for length in properties.get("dash", ())),
        **{key: properties[key] for key in ("cap", "join", "opacity") if key in properties},
    )


def _gradient(colors: tuple[Color | None, ...], way: float | str, box: Box) -> Gradient | None:
    """Places a gradient. A straight one runs from the corner it meets first to the opposite."""
    if min(box.width, box.height) < 0.01:
        return None
    if isinstance(way, str):
        return Gradient(colors, stretch(Box(-1, -1, 2, 2), box), radial=True)
    reach = outlines.moved_box(box, rotate(-way, *box.center))
    return Gradient(colors, rotate(way, *box.center) @ stretch(Box(0, 0, 1, 1), reach))


def _style(properties: Properties, default_typeface: Typeface, factor: float) -> Style:
    size = properties.get("size", 10)
    # Fine print, such as a card's number, is below the limit on purpose and scales with the card.
    least = SMALLEST_SIZE if size >= SMALLEST_SIZE else size * min(1, factor)
    least = min(size, properties.get("min_size", least))
    given = {key: properties[key] for key in _STYLE_KEYS if key in properties}
    if given.get("split_color", BLACK) is None:
        given |= {"split_mark": "none", "split_color": given.get("color", BLACK)}
    typeface = properties.get("font", default_typeface)
    size = max(least, round(size * factor * properties.get(SCALE, 1), 1))
    if SCALE in properties:  # The stack has settled the size, and one wide word must not lower it.
        least, given["break_words"] = size, True
    return Style(typeface, size, min_size=least, **given)
