"""What a sheet carries besides cards: crop marks, the fold, a ruler and a legend."""

from collections.abc import Callable, Sequence

from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import (
    BLACK,
    WHITE,
    Box,
    Group,
    Item,
    Outline,
    Shape,
    Transform,
    rotate,
    translate,
)
from cardforge.printing.layouts.grid import OUTER_BLEED, CardGrid
from cardforge.printing.sizes import MARGIN, Size
from cardforge.printing.typesetting.text import Overflow, Style, label, text_fitter, text_width

_HAIRLINE = 0.12
_MARK_GAP = OUTER_BLEED + 0.3
_MARK_LENGTH = 6
_SHORTEST_MARK = 2.5
_LEAST_IN_REACH = 0.8
_TICK = 1.0
_RULER = 50
_LEGEND_HEIGHT = 2.2
_LEGEND_STYLE = Style(size=6, min_size=4.5, max_lines=1, color="#333333")


def crop_marks(slots: Sequence[Box], cards: Box, room: Box, over_bleed: bool) -> list[Item]:
    """Continues every cut outside the centred block of `cards`, within a printer's reach.

    `room` is what the legend leaves. In a narrow margin they may begin `over_bleed`.
    """

    def ends(edge: float, way: int, margin: float, free: float) -> list[tuple[float, float]]:
        near, far = _MARK_GAP, margin - MARGIN
        if far > near + _LEAST_IN_REACH:
            far = min(max(far, near + _SHORTEST_MARK), near + _MARK_LENGTH, free)
        elif over_bleed:
            near = max(0, far - _SHORTEST_MARK)
        return [(edge + near * way, edge + far * way)] if near < far else []

    down = ends(cards.y, -1, cards.y, cards.y)
    down += ends(cards.bottom, 1, cards.y, room.bottom - cards.bottom)
    across = ends(cards.x, -1, cards.x, cards.x)
    across += ends(cards.right, 1, cards.x, room.right - cards.right)
    lines: Outline = ()
    for x in sorted({round(x, 3) for slot in slots for x in (slot.x, slot.right)}):
        lines += sum((outlines.line(x, start, x, end) for start, end in down), ())
    for y in sorted({round(y, 3) for slot in slots for y in (slot.y, slot.bottom)}):
        lines += sum((outlines.line(start, y, end, y) for start, end in across), ())
    return _on_any_color(lines)


def corner_ticks(slots: Sequence[Box]) -> list[Item]:
    """Draws small crosses on the cuts, which outlast the first cut and show on dark cards."""
    corners = {
        (round(x, 3), round(y, 3))
        for slot in slots
        for x in (slot.x, slot.right)
        for y in (slot.y, slot.bottom)
    }
    crosses: Outline = ()
    for x, y in sorted(corners):
        crosses += outlines.line(x - _TICK, y, x + _TICK, y)
        crosses += outlines.line(x, y - _TICK, x, y + _TICK)
    return _on_any_color(crosses)


def cut_lines(outline: Outline, places: Sequence[Transform]) -> list[Item]:
    """Draws a token's outline in each place, since no straight cut frees it."""
    return _on_any_color(sum((outlines.transformed(outline, place) for place in places), ()))


def _on_any_color(lines: Outline) -> list[Item]:
    return [
        Shape(lines, stroke=WHITE, stroke_width=3 * _HAIRLINE),
        Shape(lines, stroke=BLACK, stroke_width=_HAIRLINE),
    ]


def fold_line(grid: CardGrid, room: Box) -> Shape:
    x, y = grid.paper.width / 2, grid.paper.height / 2
    ends = (x, 0, x, room.bottom) if grid.sideways else (0, y, room.right, y)
    return Shape(outlines.line(*ends), stroke=BLACK, stroke_width=0.2, dash=(2, 1.5))


class Legend:
    """A ruler and a line of text, along the wider of the bottom and the right margin."""

    def __init__(self, paper: Size, cards: Box, advice: str) -> None:
        below, beside = paper.height - cards.bottom, paper.width - cards.right
        spare = max(below, beside) - _MARK_GAP - _LEGEND_HEIGHT
        inset = min(MARGIN, spare) + _LEGEND_HEIGHT
        self.room = Box(0, 0, *paper)
        """The part of the paper that the legend leaves to crop marks."""
        if below >= beside:
            self.room = self.room._replace(height=paper.height - inset - 0.4)
            self._place = translate(MARGIN + 4, paper.height - inset)
        else:
            self.room = self.room._replace(width=paper.width - inset - 0.4)
            self._place = translate(paper.width - inset, paper.height - MARGIN - 4) @ rotate(-90)
        length = (paper.width if below >= beside else paper.height) - 2 * (MARGIN + 4)

        def text_from(start: float) -> Callable[[str], Item]:
            return text_fitter(Box(start, 0, length - start, _LEGEND_HEIGHT), _LEGEND_STYLE)

        advised = _if_it_fits(advice, text_from(_RULER + 12))
        self._constant = Group((*_ruler(), *advised), reused=True)
        self._rest = text_from(_RULER + 16 + text_width(advice, _LEGEND_STYLE))

    def draw(self, sheet: str) -> Group:
        """Draws the ruler, the advice and the sheet's name."""
        sheet = "".join(filter(_LEGEND_STYLE.typeface.font_for, sheet))
        return Group((self._constant, *_if_it_fits(sheet, self._rest)), self._place)


def _if_it_fits(text: str, fit: Callable[[str], Item]) -> tuple[Item, ...]:
    """Sets the text, or nothing where small paper has no room for it."""
    try:
        return (fit(text),)
    except Overflow:
        return ()


def _ruler() -> tuple[Item, ...]:
    lines = outlines.line(0, _LEGEND_HEIGHT, _RULER, _LEGEND_HEIGHT)
    for mm in range(_RULER + 1):
        top = 0 if mm % 10 == 0 else 0.7 if mm % 5 == 0 else 1.4
        lines += outlines.line(mm, top, mm, _LEGEND_HEIGHT)
    length = label(f"{_RULER} mm", _RULER + 1, _LEGEND_HEIGHT / 2, _LEGEND_STYLE)
    return Shape(lines, stroke=BLACK, stroke_width=_HAIRLINE), length
