"""Laid-out cards as pages: sheets for a home printer, or single cards for a print shop."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from cardforge.printing import marks, outlines
from cardforge.printing.drawing import Box, Group, Item, Page, moved, translate
from cardforge.printing.grid import best_grid
from cardforge.printing.layout import Faces
from cardforge.printing.options import PrintOptions
from cardforge.printing.placement import BLEED
from cardforge.printing.sizes import Size

_WORDS = {
    "en": {
        "scale": "Print at 100% (actual size)",
        "long": "two-sided, flip on long edge",
        "short": "two-sided, flip on short edge",
        "fronts": "one-sided",
        "fold": "one-sided; fold on the dashed line, glue, then cut",
        "sheet": "sheet {} of {}",
        "reverse": "reverse of sheet {}",
    },
    "de": {
        "scale": "Mit 100 % drucken (tatsächliche Größe)",
        "long": "beidseitig, an langer Kante wenden",
        "short": "beidseitig, an kurzer Kante wenden",
        "fronts": "einseitig",
        "fold": "einseitig; an der Strichlinie falten, kleben, schneiden",
        "sheet": "Bogen {} von {}",
        "reverse": "Rückseite von Bogen {}",
    },
}


def single_card(items: Sequence[Item], size: Size, bleed: float = BLEED) -> Page:
    width, height = size.width + 2 * bleed, size.height + 2 * bleed
    return Page(width, height, (moved(items, bleed, bleed),), Box(bleed, bleed, *size))


class Sheets:
    def __init__(self, size: Size, options: PrintOptions, name: str, language: str | None) -> None:
        self._grid = grid = best_grid(size, options)
        self._options = options
        self._name = name
        self._words = _WORDS.get((language or "").partition("-")[0], _WORDS["en"])
        self._block = grid.area
        if options.layout == "fold":
            self._block = Box.around(
                *Box(0, 0, *grid.paper).center,
                grid.paper.width - 2 * grid.area.x,
                grid.paper.height - 2 * grid.area.y,
            )
        self._legend = marks.Legend(grid.paper, self._block)
        self._frames: dict[tuple[int, bool], list[Group]] = {}
        self._marks: dict[tuple[int, bool], Group] = {}

    def count(self, cards: int) -> int:
        return math.ceil(cards / self._grid.capacity)

    def pages(self, cards: Iterable[Faces], total: int) -> Iterator[Page]:
        """Takes the `total` cards a sheet at a time, so that they need not all be in memory."""
        layout, words, waiting = self._options.layout, self._words, iter(cards)
        advice = words["scale"], words.get(layout, words[self._options.flip])
        for number in range(1, self.count(total) + 1):
            fronts, backs = zip(*islice(waiting, self._grid.capacity), strict=True)
            if layout != "backs":
                sheet = words["sheet"].format(number, self.count(total))
                items = self._side(fronts, is_back=False)
                if layout == "fold":
                    items += [*self._side(backs, is_back=True), marks.fold_line(self._grid)]
                items.append(self._legend.draw(*advice, sheet, self._name))
                yield Page(*self._grid.paper, tuple(items))
            if layout in ("duplex", "backs"):
                legend = self._legend.draw(*advice, words["reverse"].format(number), self._name)
                shifted = Group(tuple(self._side(backs, True)), translate(*self._options.offset))
                yield Page(*self._grid.paper, (shifted, legend))

    def _side(self, faces: Sequence[Sequence[Item]], is_back: bool) -> list[Item]:
        if (key := (len(faces), is_back)) not in self._frames:
            self._frames[key] = [self._frame(index, *key) for index in range(len(faces))]
            self._marks[key] = Group(tuple(self._cutting_marks(*key)), reused=True)
        cards = [
            Group((Group(tuple(face), frame.transform),), clip=frame.clip)
            for face, frame in zip(faces, self._frames[key], strict=True)
        ]
        return [*cards, self._marks[key]]

    def _frame(self, index: int, filled: int, is_back: bool) -> Group:
        window = self._grid.window(index, filled)
        clip = outlines.rectangle(self._grid.behind(window) if is_back else window)
        return Group((), self._grid.placement(index, is_back), clip)

    def _cutting_marks(self, filled: int, is_back: bool) -> list[Item]:
        slots = [self._grid.slot(index) for index in range(filled)]
        if is_back:
            slots = [self._grid.behind(slot) for slot in slots]
        lines = marks.crop_marks(slots, self._block, self._legend.room)
        # Cards are cut from the front; ticks on a back that has drifted would stay on the card.
        if is_back and self._options.layout != "backs":
            return [lines]
        return [lines, *marks.corner_ticks(slots)]
