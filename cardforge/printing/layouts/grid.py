"""Where cards lie on a sheet of paper. Pure geometry, apart from what the cards show."""

from collections.abc import Iterator
from typing import NamedTuple

from cardforge.model.errors import CardforgeError
from cardforge.printing.graphics.drawing import Box, Transform, rotate, translate
from cardforge.printing.options import PrintOptions
from cardforge.printing.sizes import MARGIN, Size

OUTER_BLEED = 3.0
_OVERLAP = 0.03  # neighbours overlap by a hair, or viewers show a light seam between them


class CardGrid(NamedTuple):
    """Cards in rows, which are filled in turn. Without a gap, they share their cuts."""

    paper: Size
    card: Size
    area: Box
    columns: int
    rows: int
    turned: bool
    """Whether the cards lie on their side."""
    sideways: bool
    """Whether backs mirror their fronts from left to right, and not from top to bottom."""
    gap: float = 0

    @property
    def capacity(self) -> int:
        return self.columns * self.rows

    def slot(self, index: int) -> Box:
        row, column = divmod(index, self.columns)
        width, height = self.card.turned if self.turned else self.card
        x, y = self.area.x + column * (width + self.gap), self.area.y + row * (height + self.gap)
        return Box(x, y, width, height)

    def window(self, index: int, filled: int) -> Box:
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
        x, y, width, height = self.slot(index)
        return Box(x - left, y - top, left + width + right, top + height + bottom)

    def behind(self, box: Box) -> Box:
        """Gives the place that meets `box` when the sheet is turned over or folded."""
        return mirrored(box, self.paper, self.sideways)

    def placement(self, index: int, is_back: bool) -> Transform:
        """Maps a card's own coordinates to its slot. Positions are mirrored, art never is."""
        box, angle = self.slot(index), 90 * self.turned
        if is_back:
            box, angle = self.behind(box), (0 if self.sideways else 180) - angle
        middle = translate(-self.card.width / 2, -self.card.height / 2)
        return translate(*box.center) @ rotate(angle) @ middle


def mirrored(box: Box, paper: Size, sideways: bool) -> Box:
    if sideways:
        return box._replace(x=paper.width - box.right)
    return box._replace(y=paper.height - box.bottom)


def best_grid(card: Size, options: PrintOptions) -> CardGrid:
    """Finds the grid that holds the most cards; upright ones, if turning them gains nothing."""
    best = max(_grids(card, options), key=lambda grid: grid.capacity)
    if not best.capacity:
        what = "a front and a back" if options.layout == "fold" else "a card"
        raise CardforgeError(
            f"{what} of {card} mm will not fit on paper of {options.paper} mm with margins of "
            f"{MARGIN} mm; choose a smaller --size, a larger --paper or --layout shop"
        )
    return best


def _grids(card: Size, options: PrintOptions) -> Iterator[CardGrid]:
    paper, folded, gap = options.paper, options.layout == "fold", options.gap
    for turned in (False, True):
        width, height = card.turned if turned else card
        for sideways in (True, False) if folded else (options.flips_sideways,):
            x, columns = _along(paper.width, width, gap, folded and sideways)
            y, rows = _along(paper.height, height, gap, folded and not sideways)
            area = Box(x, y, columns * (width + gap) - gap, rows * (height + gap) - gap)
            yield CardGrid(paper, card, area, columns, rows, turned, sideways, gap)


def _along(paper: float, card: float, gap: float, ends_at_fold: bool) -> tuple[float, int]:
    """Gives where the first card starts along one edge of the paper, and how many fit."""
    end = paper / 2 - OUTER_BLEED if ends_at_fold else paper - MARGIN
    count = max(0, int((end - MARGIN + gap + 0.001) / (card + gap)))
    length = count * (card + gap) - gap
    return end - length if ends_at_fold else (paper - length) / 2, count
