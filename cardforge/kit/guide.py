"""The kit's first page: what to print, on what, and how to cut it."""

from collections.abc import Sequence
from itertools import product, repeat
from typing import NamedTuple

from cardforge.kit import flow
from cardforge.kit.artwork import Artwork
from cardforge.kit.flow import Block, paragraph, stack
from cardforge.kit.page_frame import (
    AREA,
    BANNER,
    FOOT,
    banner,
    heading,
    numbered,
    page,
    page_scale,
    warning,
)
from cardforge.kit.plan import Cards, Contents, Document, KitPlan, Part
from cardforge.printing.graphics.drawing import Box, Item, Outline, Shape
from cardforge.printing.graphics.outlines import line, rectangle
from cardforge.printing.options import PrintOptions
from cardforge.printing.sizes import PAPER_SIZES
from cardforge.printing.typesetting.text import fit_text, label

_SIZE = 9.5
_GAP = 2.0
_HALF = (AREA.width - 8) / 2


class PrintJob(NamedTuple):
    """One line of the list of what to print."""

    part: Part
    file: str
    pages: int
    sheets: int
    options: PrintOptions | None = None
    """How its cards are laid out, if it has any."""

    @property
    def sides(self) -> str:
        """The key of the words that say which sides are printed."""
        if self.options and self.options.layout == "duplex":
            return self.options.flip
        return "shop" if self.options and self.options.layout == "shop" else "one_side"


def guide(kit: KitPlan, entries: Sequence[PrintJob], contents: Contents) -> Document:
    art, say = kit.art, kit.say
    blocks = [heading(art, say("guide.what"), AREA.width, 13), *(_row(kit, e) for e in entries)]
    blocks.append(_advice(kit, entries))
    if contents.also_needed:
        text = paragraph(contents.also_needed, AREA.width, art.type(_SIZE))
        blocks.append(
            stack([Block(0), heading(art, say("guide.also"), AREA.width, 13), text], _GAP)
        )
    blocks.append(warning(kit, AREA.width, 8.5))
    names = {size: name.title() for name, size in PAPER_SIZES.items()}
    paper = names.get(kit.paper, f"{kit.paper} mm")
    head = banner(kit, kit.subtitle or say("guide.title"), say("guide.subtitle", paper=paper))
    body = Box(0, BANNER, AREA.width, FOOT - BANNER)
    pages = [
        page(kit, [*head, flow.spread(column, body, 3.6)], say("guide.title"))
        for column in flow.columns(blocks, repeat(body.height), _GAP)
    ]
    return Document(f"00-start-here-{kit.language}", say.language, say("guide.title"), "", pages)


def _row(kit: KitPlan, entry: PrintJob) -> Block:
    art, say, part = kit.art, kit.say, entry.part
    title = say("guide.optional", title=part.title) if part.optional else part.title
    about = [paragraph(title, 98, art.type(10.5, "bold"))]
    if part.how:
        about.append(paragraph(part.how, 98, art.type(8.5)))
    words = stack(about, 1.2)
    height = max(words.height, 8.3) + 1.5
    stock = say(f"guide.{part.stock if isinstance(part, Document) else 'card'}")
    amount = say("guide.amount", sheets=say("guide.sheets", number=entry.sheets), stock=stock)
    file_style = art.type(8.5, "italic", "night")._replace(valign="top", min_size=3)
    items = [
        Shape(rectangle(Box(0.2, 0.1, 3.6, 3.6), 0.7), None, art["quiet"], 0.3),
        words.at(6.5, 0),
        fit_text(entry.file, Box(106, 0.3, 38, 9), file_style),
        fit_text(amount, Box(145, 0, 41, 4), art.type(9.5, "bold", align="right")),
        fit_text(say(f"guide.{entry.sides}"), Box(136, 4.5, 50, 4), art.type(8.5, align="right")),
        Shape(line(0, height, AREA.width, height), None, art["rule"], 0.15),
    ]
    return Block(height, items)


def _advice(kit: KitPlan, entries: Sequence[PrintJob]) -> Block:
    art, say = kit.art, kit.say
    layouts = [entry.options.layout for entry in entries if entry.options]
    printing = ["actual_size", "stock", *(["trial"] if "duplex" in layouts else [])]
    cutting = dict.fromkeys(key for entry in entries for key in _cutting(kit, entry))
    has_board = any(isinstance(e.part, Document) and e.part.stock == "poster" for e in entries)
    factor = page_scale(kit.paper)
    centimetres = int(10 * factor)

    def column(title: str, keys: list[str]) -> Block:
        steps = numbered(
            art, (say(f"guide.{key}", length=centimetres) for key in keys), _HALF, _SIZE
        )
        return stack([Block(0), heading(art, say(f"guide.{title}"), _HALF, 13), steps], _GAP)

    right = column("cutting", [*cutting, *(["cut_board"] if has_board else [])])
    both = flow.beside(column("printing", printing), AREA.width - _HALF, right)
    figures = _ruler(art, centimetres, 1 / factor)
    if "cut_order" in cutting:
        figures = flow.beside(figures, 122, _cutting_diagram(art))
    return stack([both, figures], 2)


def _cutting(kit: KitPlan, entry: PrintJob) -> list[str]:
    if not (isinstance(entry.part, Cards) and (options := entry.options)):
        return []
    if options.layout in ("fold", "shop"):
        return [f"cut_{options.layout}"]
    if kit.layout_of(entry.part.deck).token:
        return ["cut_tokens"]
    return ["cut_cards_apart"] if options.gap else ["cut_cards", "cut_order"]


def _ruler(art: Artwork, centimetres: int, unit: float) -> Block:
    """Draws a ruler. `unit` is the length that comes out as one millimetre on the paper."""
    marks: Outline = line(0, 6, centimetres * 10 * unit, 6)
    for mm in range(centimetres * 10 + 1):
        length = 4 if mm % 10 == 0 else 2.8 if mm % 5 == 0 else 1.6
        marks += line(mm * unit, 6, mm * unit, 6 + length)
    style = art.type(8, align="center")
    numbers = [label(str(cm), cm * 10 * unit, 12.4, style) for cm in range(1, centimetres + 1)]
    return Block(14, [Shape(marks, None, art["ink"], 0.15), *numbers])


def _cutting_diagram(art: Artwork) -> Block:
    """Draws a sheet cut into strips, and a strip cut into cards."""
    width, height = 5.0, 7.0

    def cards(left: float, columns: int) -> list[Item]:
        places = product(range(columns), range(3))
        boxes = (Box(left + x * width, 1.5 + y * height, width, height) for x, y in places)
        return [Shape(rectangle(box.inset(0.55), 0.6), art["rule"]) for box in boxes]

    cuts: Outline = ()
    for step in range(4):
        cuts += line(6 + step * width, 0, 6 + step * width, 24)
        cuts += line(41, 1.5 + step * height, 52, 1.5 + step * height)
    arrow = label("→", 31, 12, art.type(16, color="quiet", align="center"))
    lines = Shape(cuts, None, art["ink"], 0.25, (1, 0.7))
    return Block(24, [*cards(6, 3), *cards(44, 1), lines, arrow])
