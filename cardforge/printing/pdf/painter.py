"""Things to draw, as the operators of a PDF content stream."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol

from cardforge.printing.graphics import colors
from cardforge.printing.graphics.drawing import (
    MM_PER_POINT,
    Color,
    Gradient,
    Group,
    Item,
    Outline,
    Picture,
    Shape,
    Spelling,
    Text,
    Transform,
)
from cardforge.printing.pdf.embedding import EmbeddedFonts
from cardforge.printing.typesetting.fonts import EM

if TYPE_CHECKING:
    from cardforge.printing.press.inks import Press

_VERBS = {"M": "%.3f %.3f m ", "L": "%.3f %.3f l ", "C": "%.3f " * 6 + "c ", "Z": "h "}
_CAPS = {"round": "1 J ", "square": "2 J "}
_JOINS = {"round": "1 j ", "bevel": "2 j "}
# Type is set in points and upright, on a page that is in millimetres with y running down.
_TEXT_AXES = f"{MM_PER_POINT:.8f} 0 0 -{MM_PER_POINT:.8f}"


class Resources(Protocol):
    """What a content stream can call by name."""

    fonts: EmbeddedFonts

    def form(self, group: Group) -> str: ...
    def image(self, data: bytes) -> str: ...
    def shading(self, gradient: Gradient) -> str: ...
    def transparency(self, opacity: float) -> str: ...


class Painter:
    def __init__(self, resources: Resources, press: "Press | None") -> None:
        self._resources = resources
        self._fonts = resources.fonts
        self._press = press

    def paint(self, items: Iterable[Item]) -> str:
        operators = []
        for item in items:
            if type(item) is Group:
                operators.append(self._resources.form(item) if item.reused else self.group(item))
            elif type(item) is Text:
                operators.append(self._text(item))
            elif type(item) is Shape:
                operators.append(self._shape(item))
            elif type(item) is Picture:
                operators.append(self._picture(item))
        return "".join(operators)

    def group(self, group: Group) -> str:
        transform = _matrix(group.transform) if group.transform else ""
        clip = _clip(group.clip) if group.clip else ""
        return f"q {transform}{clip}{self.paint(group.items)}Q\n"

    def _shape(self, shape: Shape) -> str:
        if not shape.outline or not (shape.fill or shape.stroke):
            return ""
        state = self._resources.transparency(shape.opacity) if shape.opacity < 1 else ""
        rule = "*" if shape.even_odd else ""
        if gradient := shape.gradient:
            inside = f"{_path(shape.outline)}W{rule} n {_matrix(gradient.place)}"
            edge = self._shape(shape._replace(fill=None, gradient=None))
            return f"q {state}{inside}{self._resources.shading(gradient)}Q\n{edge}"
        verb = "S"
        if shape.fill:
            state += _ink(shape.fill, self._press)
            verb = ("B" if shape.stroke else "f") + rule
        if shape.stroke:
            state += f"{_ink(shape.stroke, self._press).upper()}{shape.stroke_width:.3f} w "
            state += _CAPS.get(shape.cap, "") + _JOINS.get(shape.join, "")
            if shape.join not in _JOINS and shape.miter_limit != 10:
                state += f"{shape.miter_limit:.3g} M "
            if sum(shape.dash) >= 0.01:
                lengths = " ".join(f"{length:.3f}" for length in shape.dash)
                state += f"[{lengths}] {shape.dash_offset:.3f} d "
        return f"q {state}{_path(shape.outline)}{verb} Q\n"

    def _text(self, text: Text) -> str:
        runs, size, color, reading, marks, mark_color, spelling, icons = text
        shown = ""
        fonts = self._fonts.mute if spelling else self._fonts.plain
        for font, glyphs, x, y in runs:
            embedded = fonts(font)
            for rise, string in embedded.strings(glyphs):
                run = f"{_pen(embedded.name, size, x, y, rise)}[{string}]TJ "
                if width := font.thickening / EM * size * MM_PER_POINT:
                    stroke = f"{_ink(color, self._press, size).upper()}{width:.3f} w"
                    run = f"{stroke} 1 j 2 Tr {run}0 Tr 0 j "
                shown += run
        if spelling:
            shown += self._unseen(spelling, size)
        if reading:
            shown = f"/Span<</ActualText<feff{reading.encode('utf-16-be').hex()}>>>BDC {shown}EMC "
        shown = f"{_ink(color, self._press, size)}BT {shown}ET\n"
        for sign, x in marks:
            shown += f"q 1 0 0 1 {x:.3f} 0 cm {_filled(sign, mark_color, self._press, size)}Q\n"
        return shown + self.paint(icons) if icons else shown

    def _unseen(self, spelling: Iterable[Spelling], size: float) -> str:
        font, shown = self._fonts.spelling, ""
        for text, x, y, width in spelling:
            if text and width > 0:
                percent = 100 * width / (len(text) * font.WIDTH / EM * size * MM_PER_POINT)
                shown += f"{percent:.1f} Tz {_pen(font.name, size, x, y, 0)}{font.spell(text)}Tj "
        return f"3 Tr {shown}100 Tz 0 Tr "

    def _picture(self, picture: Picture) -> str:
        box = picture.box
        place = _matrix(Transform(box.width, 0, 0, -box.height, box.x, box.bottom))
        return f"q {place}{self._resources.image(picture.data)}Q\n"


@lru_cache(maxsize=1024)
def _ink(color: Color, press: "Press | None", type_size: float | None = None) -> str:
    """Chooses the colour for filling; in capitals, for stroking."""
    channels = press.inks(color, type_size) if press else colors.rgb(color)
    return "".join(f"{round(channel, 3):g} " for channel in channels) + ("k " if press else "rg ")


@lru_cache(maxsize=4096)
def _pen(font: str, size: float, x: float, y: float, rise: int) -> str:
    baseline = y - rise * size * MM_PER_POINT / EM
    return f"/{font} {size:.3g} Tf {_TEXT_AXES} {x:.2f} {baseline:.2f} Tm"


@lru_cache(maxsize=256)
def _matrix(transform: Transform) -> str:
    return "".join(f"{number:.6f}".rstrip("0").rstrip(".") + " " for number in transform) + "cm "


@lru_cache(maxsize=256)
def _clip(outline: Outline) -> str:
    return f"{_path(outline)}W n "


@lru_cache(maxsize=256)
def _filled(sign: Outline, color: Color, press: "Press | None", type_size: float) -> str:
    return f"{_ink(color, press, type_size)}{_path(sign)}f "


def _path(outline: Outline) -> str:
    return "".join([_VERBS[verb] % numbers for verb, numbers in outline])
