"""Where cards lie on a sheet of paper. Pure geometry, apart from what the cards show."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from cardforge.model.errors import CardforgeError
from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import Box, Outline, Transform, rotate, translate
from cardforge.printing.options import PrintOptions
from cardforge.printing.sizes import MARGIN, Size
from cardforge.printing.tokens import SIN_60, TOKEN_BLEED, Token

OUTER_BLEED = 3.0
_OVERLAP = 0.03  # neighbours overlap by a hair, or viewers show a light seam between them


class CardGrid(NamedTuple):
    """Cards in rows, which are filled in turn. Without a gap, they share their cuts.

    Tokens lie as in a honeycomb, each with a bleed of its own.
    """

    paper: Size
    card: Size
    area: Box
    slots: list[Box]
    turned: bool
    """Whether the cards lie on their side."""
    sideways: bool
    """Whether backs mirror their fronts from left to right, and not from top to bottom."""
    gap: float
    columns: int = 0
    token: Token | None = None

    @property
    def capacity(self) -> int:
        return len(self.slots)

    def clip(self, index: int, filled: int, is_back: bool) -> Outline:
        """Gives where a card's bleed ends, in its own coordinates."""
        if self.token:
            return self.token.outline(min(OUTER_BLEED, self.gap / 2))
        window = self._window(index, filled)
        on_paper = outlines.rectangle(self.behind(window) if is_back else window)
        return outlines.transformed(on_paper, self.placement(index, is_back).inverse())

    def _window(self, index: int, filled: int) -> Box:
        """Gives the slot, with bleed halfway to each neighbour among the `filled` first."""
        column = index % self.columns
        left, top, right, bottom = (
            min(OUTER_BLEED, self.gap / 2) + _OVERLAP if has_neighbour else OUTER_BLEED
            for has_neighbour in (
                column > 0,
                index >= self.columns,
                column < self.columns - 1 and index + 1 < filled,
                index + self.columns < filled,
            )
        )
        x, y, width, height = self.slots[index]
        return Box(x - left, y - top, left + width + right, top + height + bottom)

    def behind(self, box: Box) -> Box:
        """Gives the place that meets `box` when the sheet is turned over or folded."""
        return mirrored(box, self.paper, self.sideways)

    def placement(self, index: int, is_back: bool) -> Transform:
        """Maps a card's own coordinates to its slot. Positions are mirrored, art never is."""
        box, angle = self.slots[index], 90 * self.turned
        if is_back:
            box, angle = self.behind(box), (0 if self.sideways else 180) - angle
        middle = translate(-self.card.width / 2, -self.card.height / 2)
        return translate(*box.center) @ rotate(angle) @ middle


def mirrored(box: Box, paper: Size, sideways: bool) -> Box:
    if sideways:
        return box._replace(x=paper.width - box.right)
    return box._replace(y=paper.height - box.bottom)


def best_grid(card: Size, options: PrintOptions, token: Token | None = None) -> CardGrid:
    """Finds the grid that holds the most cards; upright ones, if turning them gains nothing."""
    grids = _honeycombs(token, options) if token else _grids(card, options)
    best = max(grids, key=lambda grid: grid.capacity)
    if not best.capacity:
        what = "a front and a back" if options.layout == "fold" else "a card"
        raise CardforgeError(
            f"{what} of {card} mm will not fit on paper of {options.paper} mm with margins of "
            f"{MARGIN} mm; choose a smaller --size, a larger --paper or --layout shop"
        )
    return best


def _grids(card: Size, options: PrintOptions) -> Iterator[CardGrid]:
    gap = options.gap
    for turned, (sideways, room) in product((False, True), _rooms(options)):
        width, height = card.turned if turned else card
        columns, rows = _fitting(room.width, width, gap), _fitting(room.height, height, gap)
        size = Size(columns * (width + gap) - gap, rows * (height + gap) - gap)
        area = _placed(size, room, sideways, options)
        slots = [
            Box(area.x + column * (width + gap), area.y + row * (height + gap), width, height)
            for row, column in product(range(rows), range(columns))
        ]
        yield CardGrid(options.paper, card, area, slots, turned, sideways, gap, columns)


def _honeycombs(token: Token, options: PrintOptions) -> Iterator[CardGrid]:
    """Packs tokens in rows or in columns, of which every other is shifted by half a token."""
    gap, narrowest, widest = options.gap or 2 * TOKEN_BLEED, token.narrowest, token.widest
    step = narrowest + gap
    for in_rows, (sideways, room) in product(
        (token.is_pointed, not token.is_pointed), _rooms(options)
    ):
        length, breadth = (room.width, room.height) if in_rows else (room.height, room.width)
        centres = [
            (shift + place * step + narrowest / 2, line * step * SIN_60 + widest / 2)
            for line in range(_fitting(breadth, widest, step * SIN_60 - widest))
            for shift in [line % 2 * step / 2]
            for place in range(_fitting(length - shift, narrowest, gap))
        ]
        ends = outlines.bounds(outlines.polyline(centres))
        size = Size(ends.width + narrowest, ends.height + widest)
        if not in_rows:
            size, centres = size.turned, [(x, y) for y, x in centres]
        area = _placed(size, room, sideways, options)
        turned = token.shape == "hexagon" and in_rows != token.is_pointed
        slot = token.size.turned if turned else token.size
        slots = [Box.around(area.x + x, area.y + y, *slot) for x, y in centres]
        slots.sort(key=lambda box: (box.y, box.x))
        yield CardGrid(options.paper, token.size, area, slots, turned, sideways, gap, token=token)


def _rooms(options: PrintOptions) -> list[tuple[bool, Box]]:
    """Lists the ways in which backs may mirror their fronts, each with the room for the fronts."""
    room = Box(0, 0, *options.paper).inset(MARGIN)
    if options.layout != "fold":
        return [(options.flips_sideways, room)]
    return [
        (True, room._replace(width=room.width / 2 - OUTER_BLEED)),
        (False, room._replace(height=room.height / 2 - OUTER_BLEED)),
    ]


def _fitting(length: float, card: float, gap: float) -> int:
    return max(0, int((length + gap + 0.001) / (card + gap)))


def _placed(size: Size, room: Box, sideways: bool, options: PrintOptions) -> Box:
    """Puts a block of cards in the middle of the paper, or else against its fold."""
    x, y = (options.paper.width - size.width) / 2, (options.paper.height - size.height) / 2
    if options.layout == "fold":
        x, y = (room.right - size.width, y) if sideways else (x, room.bottom - size.height)
    return Box(x, y, *size)
