"""The sheet of the pawn, and of the markers for the direction, a retreat's goal and paid stars."""

from collections.abc import Iterator, Sequence

from cardforge.games.everest.kit.pictures import marker
from cardforge.kit.artwork import Artwork
from cardforge.kit.flow import paragraph
from cardforge.kit.page_frame import AREA
from cardforge.kit.pieces import FACE, LENGTH, TOP, fold_up, pieces_document
from cardforge.kit.plan import Document, KitPlan, Prop
from cardforge.printing.graphics.drawing import Box, Item, Page, Shape
from cardforge.printing.graphics.outlines import rectangle
from cardforge.words.wording import Wording

MOST_TICKS = 40
_SIDE = 18.0
_COLUMNS = 10


def climber(art: Artwork) -> list[Item]:
    return [art.icon("climber", FACE.inset(1.2))]


def pieces_sheet(kit: KitPlan, say: Wording, markers: Sequence[str]) -> Document:
    art, top = kit.art, TOP + LENGTH + 12
    how = paragraph(say("markers.how"), AREA.width, art.type(10))
    items: list[Item] = [fold_up(art, climber(art), art["supply"], x, TOP) for x in (0, 26)]
    for index, name in enumerate(markers):
        row, column = divmod(index, _COLUMNS)
        box = Box(column * _SIDE, top + how.height + 5 + row * _SIDE, _SIDE, _SIDE)
        items += [*marker(art, name, box.inset(1)), Shape(rectangle(box), None, art["ink"], 0.25)]
    return pieces_document(kit, say, [*items, how.at(0, top)])


def marker_props(art: Artwork, say: Wording, markers: Sequence[str], left: float) -> Iterator[Prop]:
    """Lays the markers out in rows of four, leftwards from `left`."""
    for index, name in enumerate(markers):
        row, column = divmod(index, 4)
        picture = Page(_SIDE, _SIDE, tuple(marker(art, name, Box(0, 0, _SIDE, _SIDE))))
        place = left - column * (_SIDE + 4), (row - 3) * (_SIDE + 4)
        yield Prop("token", say(f"markers.{name}"), picture, place)
