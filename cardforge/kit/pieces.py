"""Fold-up pieces: a strip of card that becomes a little tent, standing on its two feet."""

from collections.abc import Iterable, Sequence

from cardforge.kit.artwork import Artwork
from cardforge.kit.flow import paragraph
from cardforge.kit.page_frame import AREA, BANNER, banner, page
from cardforge.kit.plan import Document, KitPlan, Prop
from cardforge.printing.graphics.colors import mix
from cardforge.printing.graphics.drawing import (
    WHITE,
    Box,
    Color,
    Group,
    Item,
    Page,
    Point,
    Shape,
    moved,
    rotate,
)
from cardforge.printing.graphics.outlines import line, rectangle
from cardforge.words.wording import Wording

WIDTH, FOOT = 18.0, 13.0
"""A piece stands on this much of the board."""
FACE = Box(0, 0, WIDTH, 25)
LENGTH = 2 * (FOOT + FACE.height)
TOP = BANNER + 19
"""Where a sheet's pieces may begin, below its instructions."""


def fold_up(art: Artwork, face: Sequence[Item], color: Color, x: float, y: float) -> Group:
    """Draws a piece's strip. `face` is drawn upright in `FACE`, and shows on both sides."""
    ridge = LENGTH / 2
    # Low ink keeps a band of colour along the ridge, to tell the pieces apart.
    ground = FACE._replace(height=2.5) if art.low_ink else FACE
    side = moved([Shape(rectangle(ground), color), *face], 0, ridge)
    strip = rectangle(Box(0, 0, WIDTH, LENGTH))
    items: list[Item] = [
        Shape(strip, WHITE if art.low_ink else mix(color, WHITE, 0.8)),
        side,
        Group((side,), rotate(180, WIDTH / 2, ridge)),
        *(fold(art, 0, WIDTH, height) for height in (FOOT, ridge, LENGTH - FOOT)),
        Shape(strip, None, art["ink"], 0.25),
    ]
    return moved(items, x, y)


def figure_prop(name: str, face: Sequence[Item], color: Color, place: Point) -> Prop:
    picture = Page(FACE.width, FACE.height, (Shape(rectangle(FACE), color), *face))
    return Prop("figure", name, picture, place)


def fold(art: Artwork, left: float, right: float, y: float) -> Shape:
    return Shape(line(left, y, right, y), None, art["ink"], 0.2, (1.2, 1))


def pieces_document(kit: KitPlan, say: Wording, items: Iterable[Item]) -> Document:
    title = say("pieces.title")
    head = banner(kit, title, kit.say("pieces.on_card"))
    head.append(paragraph(say("pieces.how"), AREA.width, kit.art.type(10)).at(0, BANNER))
    pages = [page(kit, [*head, *items], title)]
    name = kit.file_name("pieces", say)
    return Document(name, say.language, title, say("pieces.note"), pages, "card")
