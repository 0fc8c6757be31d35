"""The frame of every page that is not a card sheet or a board."""

from collections.abc import Callable, Iterable, Sequence
from itertools import cycle

from cardforge.kit.artwork import Artwork
from cardforge.kit.flow import Block, beside, columns, paragraph, stack
from cardforge.kit.plan import KitPlan
from cardforge.printing.graphics.drawing import Box, Group, Item, Page, Shape, moved, stretch
from cardforge.printing.graphics.outlines import circle, line, polygon, rectangle
from cardforge.printing.sizes import MARGIN, Size
from cardforge.printing.typesetting.text import fit_text, label

AREA = Box(0, 0, 186, 258)
"""What a page may fill. It lies inside the margins of both A4 and Letter."""
BANNER = 30.0
"""The height of a banner with the space below it."""
FOOT = AREA.height - 7


def page_scale(paper: Size) -> float:
    """Gives 1, or less for paper smaller than A4 and Letter."""
    width, height = (side - 2 * MARGIN for side in sorted(paper))
    return min(1, width / AREA.width, height / AREA.height)


def on_paper(items: Iterable[Item], paper: Size) -> Page:
    """Puts items that are drawn in `AREA` in the middle of the upright paper."""
    sheet, scale = Box(0, 0, *sorted(paper)), page_scale(paper)
    target = Box.around(*sheet.center, AREA.width * scale, AREA.height * scale)
    return Page(sheet.width, sheet.height, (Group(tuple(items), stretch(AREA, target)),))


def paginate(
    blocks: Iterable[Block],
    paper: Size,
    frame: Callable[[int, int], Iterable[Item]],
    column_boxes: Sequence[Box],
    gap: float = 0,
) -> list[Page]:
    """Fills the columns of page after page with blocks, and divides none.

    `frame` draws the head and foot, given the page's number and how many there are.
    """
    filled = columns(blocks, cycle(box.height for box in column_boxes), gap)
    starts = range(0, len(filled), len(column_boxes))
    pages = []
    for number, start in enumerate(starts, 1):
        placed = zip(column_boxes, filled[start:], strict=False)
        body = (stack(column, gap).at(box.x, box.y) for box, column in placed)
        pages.append(on_paper([*frame(number, len(starts)), *body], paper))
    return pages


def page(kit: KitPlan, items: Iterable[Item], footer: str) -> Page:
    """Makes a kit's page, with its title at its foot."""
    style = kit.art.type(7.5, color="quiet", align="center")
    foot = fit_text(f"{kit.title}  ·  {footer}", Box(0, AREA.bottom - 3, AREA.width, 3), style)
    return on_paper((*items, foot), kit.paper)


def centred(kit: KitPlan, items: Iterable[Item], whole: Box, on_its_side: bool) -> Page:
    """Puts items that fill `whole`, at their true size in the middle of the paper."""
    width, height = sorted(kit.paper, reverse=on_its_side)
    x, y = whole.center
    return Page(width, height, (moved(items, width / 2 - x, height / 2 - y),))


def logo(kit: KitPlan, box: Box, color: str, align: str = "left") -> Item:
    """Draws the game's name: its `logo-GAME` icon, or else its title."""
    if kit.art.has_icon(name := f"logo-{kit.game.name}"):
        return kit.art.icon(name, box, color)
    style = kit.art.type(28, "bold", color, align)._replace(min_size=2)
    return fit_text(kit.game.title, box, style)


def banner(kit: KitPlan, title: str, subtitle: str) -> list[Item]:
    art = kit.art
    has_logo = art.has_icon(f"logo-{kit.game.name}")
    top = 4.5 if subtitle else 7.5
    return [
        art.area(rectangle(Box(0, 0, AREA.width, 24), 4), "night"),
        logo(kit, Box(8, 5, 62, 14) if has_logo else Box(8, 2, 84, 20), art.on_color),
        fit_text(title, Box(94, top, 84, 9), art.type(16, "bold", art.on_color, "right")),
        fit_text(subtitle, Box(94, 13.5, 84, 6), art.type(9.5, "regular", art.on_color, "right")),
    ]


def heading(art: Artwork, text: str, width: float, size: float) -> Block:
    words = paragraph(text, width, art.type(size, "bold", "night"))
    y = words.height + 1.1
    return Block(y, [*words.items, Shape(line(0, y, width, y), None, art["rule"], 0.35)])


def numbered(art: Artwork, steps: Iterable[str], width: float, size: float) -> Block:
    indent = size * 0.46 + 2
    blocks = (
        beside(numeral(art, number, size), indent, paragraph(text, width - indent, art.type(size)))
        for number, text in enumerate(steps, 1)
    )
    return stack(blocks, size * 0.22)


def numeral(art: Artwork, number: int, size: float) -> Block:
    x, y = size * 0.23, size * 0.18
    style = art.type(size * (0.85 if number < 10 else 0.7), "bold", art.on_color, "center")
    disc = art.area(circle(x, y, x), "night", width=0.25)
    return Block(0, [disc, label(str(number), x, y, style)])


def bullets(art: Artwork, lines: Iterable[str], width: float, size: float) -> Block:
    indent = size * 0.36
    blocks = (
        beside(bullet(art, size), indent, paragraph(text, width - indent, art.type(size)))
        for text in lines
    )
    return stack(blocks, size * 0.13)


def bullet(art: Artwork, size: float) -> Block:
    return Block(0, [Shape(circle(size * 0.1, size * 0.19, size * 0.065), art["night"])])


def warning(kit: KitPlan, width: float, size: float) -> Block:
    """Sets the warning of small parts, beside a warning triangle."""
    art, side = kit.art, size * 0.75
    corners = [(side / 2, 0.06 * side), (side, 0.92 * side), (0, 0.92 * side)]
    sign: list[Item] = [
        Shape(polygon(corners), None, art["ink"], size * 0.05, join="round"),
        label("!", side / 2, side * 0.63, art.type(size * 1.2, "bold", align="center")),
    ]
    words = paragraph(kit.say("rules.warning"), width - 1.3 * side, art.type(size, "bold"))
    lead = Block(max(0, side - words.height) / 2)
    return beside(Block(side, sign), 1.3 * side, stack([lead, words], 0))
