"""Laid-out cards as pages: sheets for a home printer, or single cards for a print shop."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from cardforge.printing.graphics.drawing import Box, Group, Item, Page, moved
from cardforge.printing.layouts import marks
from cardforge.printing.layouts.grid import best_grid
from cardforge.printing.options import PrintOptions
from cardforge.printing.sizes import Size
from cardforge.printing.templates.faces import Face, Faces
from cardforge.printing.templates.placement import BLEED
from cardforge.printing.tokens import Token
from cardforge.words.wording import Wording


def single_card(items: Face, size: Size, bleed: float = BLEED) -> Page:
    width, height = size.width + 2 * bleed, size.height + 2 * bleed
    return Page(width, height, (moved(items, bleed, bleed),), Box(bleed, bleed, *size))


class Imposition:
    def __init__(
        self, size: Size, options: PrintOptions, name: str, say: Wording, token: Token | None
    ) -> None:
        self._grid = grid = best_grid(size, options, token)
        self._options = options
        self._name = name
        self._say = say
        x, y, _, _ = grid.area
        self._block = Box(x, y, grid.paper.width - 2 * x, grid.paper.height - 2 * y)
        how = say(options.layout if options.layout in say else options.flip)
        self._legend = marks.Legend(grid.paper, self._block, f"{say('scale')}, {how}")
        self._frames: dict[tuple[int, bool], list[Group]] = {}
        self._marks: dict[tuple[int, bool], Group] = {}
        self._last_backs: tuple[Sequence[Face], Group] = (), Group(())

    def count(self, cards: int) -> int:
        return math.ceil(cards / self._grid.capacity)

    def pages(self, cards: Iterable[Faces], total: int) -> Iterator[Page]:
        """Lays the `total` cards out a sheet at a time, so that not all need be in memory."""
        layout, waiting, sheets = self._options.layout, iter(cards), self.count(total)
        for number in range(1, sheets + 1):
            fronts, backs = zip(*islice(waiting, self._grid.capacity), strict=True)
            pages = []
            if layout != "backs":
                items = self._side(fronts, is_back=False)
                if layout == "fold":
                    items += (self._backs(backs), marks.fold_line(self._grid, self._legend.room))
                pages.append(self._page(items, self._say("sheet", number=number, count=sheets)))
            if layout in ("duplex", "backs"):
                shifted = moved([self._backs(backs)], *self._options.offset)
                pages.append(self._page([shifted], self._say("reverse", number=number)))
            yield from reversed(pages) if self._options.back_first else pages

    def _page(self, items: Sequence[Item], sheet: str) -> Page:
        return Page(*self._grid.paper, (*items, self._legend.draw(f"{self._name}, {sheet}")))

    def _backs(self, faces: Sequence[Face]) -> Group:
        """Lays out a sheet's backs, or reuses those of the sheet before if they are the same."""
        if faces != self._last_backs[0]:
            self._last_backs = faces, Group(tuple(self._side(faces, is_back=True)), reused=True)
        return self._last_backs[1]

    def _side(self, faces: Sequence[Face], is_back: bool) -> list[Item]:
        if (key := (len(faces), is_back)) not in self._frames:
            self._frames[key] = [self._frame(index, *key) for index in range(len(faces))]
            self._marks[key] = Group(tuple(self._cutting_marks(*key)), reused=True)
        cards = [
            Group(tuple(face), frame.transform, frame.clip)
            for face, frame in zip(faces, self._frames[key], strict=True)
        ]
        return [*cards, self._marks[key]]

    def _frame(self, index: int, filled: int, is_back: bool) -> Group:
        """Gives an empty group that places a card in its slot, and trims its bleed."""
        grid = self._grid
        return Group((), grid.placement(index, is_back), grid.clip(index, filled, is_back))

    def _cutting_marks(self, filled: int, is_back: bool) -> list[Item]:
        # Cards are cut from the front; ticks on a back that has drifted would stay on the card.
        is_cut = not is_back or self._options.layout == "backs"
        if token := self._grid.token:
            places = [self._grid.placement(index, is_back) for index in range(filled)]
            return marks.cut_lines(token.outline(), places) if is_cut else []
        slots = self._grid.slots[:filled]
        if is_back:
            slots = [self._grid.behind(slot) for slot in slots]
        lines = marks.crop_marks(slots, self._block, self._legend.room, is_cut)
        return lines + (marks.corner_ticks(slots) if is_cut else [])
