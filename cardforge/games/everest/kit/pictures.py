"""Everest's symbols for spaces and items, and the figures of its rule sheet."""

import math
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from cardforge.games.everest.referee.setup import SAFE, SLIDE, SUPPLY, TROUBLE, Setup
from cardforge.kit.artwork import Artwork
from cardforge.kit.flow import Block
from cardforge.kit.rulebook import COLUMN
from cardforge.kit.trail import around
from cardforge.printing.graphics.colors import mix
from cardforge.printing.graphics.drawing import (
    MM_PER_POINT,
    WHITE,
    Box,
    Group,
    Item,
    Outline,
    Shape,
    scale,
)
from cardforge.printing.graphics.outlines import (
    circle,
    line,
    polygon,
    polyline,
    rectangle,
    smooth,
    star,
)
from cardforge.printing.typesetting.text import fit_text, label

_ICONS = {
    "team": "item-team",
    "won": "item-tent",
    "stuck": "item-whistle",
    "quick": "flag",
    "challenge": "bootprint",
    "movers": "bootprint",
    "backpack": "backpack",
    "by-the-book": "item-map",
}

_MARKERS = {"direction": "night", "goal": "supply", "paid": "forest"}
_GALLERY_COLUMNS, _GALLERY_ROW_HEIGHT = 6, 17.0


def space_symbol(art: Artwork, kind: str, box: Box, number: int = 0) -> list[Item]:
    """Draws a safe spot, a supply spot, or a star; a slide is a star on a patch of ice."""
    (x, y), radius = box.center, box.width / 2

    def badge(outline: Outline, color: str, rim: str = WHITE) -> Shape:
        return art.area(outline, color, rim, radius * 0.075)

    if kind == SAFE:
        ring = Shape(circle(x, y, radius * 0.55), None, mix(art["safe"], WHITE, 0.3), radius * 0.05)
        return [badge(circle(x, y, radius * 0.8), "safe"), ring]
    if kind == SUPPLY:
        corners = (around((x, y + radius * 0.2), radius * 1.15, turn) for turn in (30, 150, 270))
        pack = art.icon("backpack", Box.around(x, y + radius * 0.2, radius * 0.9))
        return [landmark(art, polygon(corners), "supply", radius * 0.075), pack]
    items: list[Item] = [badge(star(x, y + radius * 0.05, radius, inner=0.6), "trouble")]
    if kind == SLIDE:
        items.insert(0, landmark(art, circle(x, y + radius * 0.05, radius), "ice", radius * 0.06))
    if number:
        style = art.type(radius * 0.8 / MM_PER_POINT, "bold", art.on_color, "center")
        room = Box.around(x, y + radius * 0.07, radius * 1.1, radius)
        items.append(fit_text(str(number), room, style._replace(min_size=1)))
    return items


def landmark(art: Artwork, outline: Outline, color: str, rim: float) -> Shape:
    """Draws one of the few places that keep a tint of their colour in low ink."""
    fill = mix(art[color], WHITE, 0.5 if art.low_ink else 0)
    return Shape(outline, fill, art["ink"], rim, join="round")


def marker(art: Artwork, name: str, box: Box) -> list[Item]:
    """Draws the arrow for the direction, the flag for a retreat's goal, or a paid star's tick."""

    def stroke(*points: tuple[float, float]) -> Shape:
        outline = polyline([(box.x + x * box.width, box.y + y * box.height) for x, y in points])
        return Shape(outline, None, art[art.on_color], box.width / 8, cap="round", join="round")

    ground = art.area(rectangle(box, box.width / 6), _MARKERS[name])
    if name == "goal":
        return [ground, art.icon("flag", box.inset(box.width / 8), "ink")]
    if name == "paid":
        return [ground, stroke((0.24, 0.54), (0.43, 0.72), (0.76, 0.3))]
    return [ground, stroke((0.5, 0.8), (0.5, 0.22)), stroke((0.26, 0.45), (0.5, 0.2), (0.74, 0.45))]


def item(art: Artwork, name: str, box: Box) -> Item:
    return art.icon(f"item-{name}", box, fallback="item-other")


def symbol(art: Artwork, name: str, box: Box) -> list[Item]:
    """Draws the symbol for the entry of that name in the rules."""
    if name in _MARKERS:
        return marker(art, name, box.inset(1))
    return [art.icon(_ICONS[name], box, "ink")] if name in _ICONS else space_symbol(art, name, box)


def figures(art: Artwork, setup: Setup) -> dict[str, Block]:
    return {"paying": _payment(art), "retreat": _retreat(art), "equipment": _gallery(art, setup)}


def _payment(art: Artwork) -> Block:
    """Draws a star and its needs, then the three cards that pay for it."""
    y = 9.5
    items = space_symbol(art, TROUBLE, Box.around(5.5, y, 11))
    for index, need in enumerate(("rope", "axe", "team")):
        items.append(item(art, need, Box.around(17 + index * 9, y, 8)))
    items.append(label("←", 44.5, y, art.type(15, color="quiet", align="center")))
    for index, card in enumerate((["rope", "pitons"], ["team"], ["team"])):
        items += _card(art, card, Box.around(55.5 + index * 13.5, y, 12, 17))
    return Block(2 * y, items)


def _card(art: Artwork, names: Sequence[str], box: Box) -> Iterator[Item]:
    yield art.area(rectangle(box, 1.4), "mint" if "team" in names else "sand", "quiet", 0.2)
    face = box.inset(1.2)
    height = face.height / len(names)
    for index, name in enumerate(names):
        yield item(art, name, face._replace(y=face.y + index * height, height=height))


def _retreat(art: Artwork) -> Block:
    """Draws a stretch of trail, and the two movers that carry the team back along it."""
    y, xs = 15.0, [COLUMN * (index + 0.5) / 5 for index in range(5)]
    items: list[Item] = [Shape(line(xs[0], y, xs[-1], y), None, art["trail-edge"], 0.8)]
    track = ((SAFE, 0), (SUPPLY, 0), (SAFE, 0), (TROUBLE, 1), (TROUBLE, 2))
    for x, (kind, number) in zip(xs, track, strict=True):
        items += space_symbol(art, kind, Box.around(x, y, 12), number)
    items += [*_hop(art, xs[4], xs[3] + 1.5, "1"), *_hop(art, xs[3] - 1.5, xs[1] + 1, "4")]
    return Block(y + 6, items)


def _hop(art: Artwork, start: float, end: float, mover: str) -> Iterator[Item]:
    """Draws an arrow that arches to the left, with its mover on top."""
    middle, foot = (start + end) / 2, 8.0
    arch = [(start, foot), (start - 3, 4.4), (middle, 3.4), (end + 3, 4.4), (end + 0.6, foot - 1)]
    yield Shape(smooth(arch), None, art["ink"], 0.35)
    yield Shape(polygon([(end, foot), (end + 0.2, 5.6), (end + 2, 6.7)]), art["ink"])
    card = Box.around(middle, 3.4, 4.8, 6.4)
    yield art.area(rectangle(card, 0.8), "sky", "quiet", 0.2)
    yield label(mover, *card.center, art.type(11, "bold", align="center"))


def _gallery(art: Artwork, setup: Setup) -> Block:
    """Draws every item of the cards and the stars; many are drawn smaller, in more columns."""
    lists = (*(space.needs for space in setup.board), *(card.items for card in setup.equipment))
    names = [*{name.casefold(): name for each in (*lists, ["team"]) for name in each}.values()]
    names.sort(key=lambda name: (normalize("NFD", art.name_of(name)).casefold(), name))
    columns = max(_GALLERY_COLUMNS, math.ceil(math.sqrt(1.5 * len(names))))
    width, style = COLUMN / _GALLERY_COLUMNS, art.type(7.5, align="center")._replace(min_size=1)
    items: list[Item] = []
    for index, name in enumerate(names):
        row, column = divmod(index, columns)
        cell = Box(column * width, row * _GALLERY_ROW_HEIGHT, width, _GALLERY_ROW_HEIGHT)
        items.append(item(art, name, Box.around(cell.center[0], cell.y + 6, 11.5)))
        items.append(fit_text(art.name_of(name), cell._replace(y=cell.y + 12.3, height=3.4), style))
    factor = _GALLERY_COLUMNS / columns
    return Block(cell.bottom * factor, [Group(tuple(items), scale(factor))])
