"""The shapes of the spaces and the icons of the items, for the board and the rules alike."""

from cardforge.games.everest.referee.setup import SAFE, SLIDE, SUPPLY
from cardforge.kit.artwork import Artwork
from cardforge.kit.route import around
from cardforge.printing.graphics.colors import mix
from cardforge.printing.graphics.drawing import MM_PER_POINT, WHITE, Box, Item, Outline, Shape
from cardforge.printing.graphics.outlines import circle, polygon, star
from cardforge.printing.typesetting.text import fit_text

_ICONS = {
    "team": "item-team",
    "won": "item-tent",
    "stuck": "item-whistle",
    "quick": "flag",
    "challenge": "bootprint",
    "backpack": "backpack",
    "by-the-book": "item-map",
}


def space(art: Artwork, kind: str, box: Box, number: int = 0) -> list[Item]:
    """A safe spot, a supply spot, or a star; a slide is a star on a patch of ice."""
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
    """One of the few places that keep a tint of their colour in low ink."""
    fill = mix(art[color], WHITE, 0.5 if art.low_ink else 0)
    return Shape(outline, fill, art["ink"], rim, join="round")


def item(art: Artwork, name: str, box: Box) -> Item:
    return art.icon(f"item-{name}", box, fallback="item-other")


def symbol(art: Artwork, name: str, box: Box) -> list[Item]:
    """For the entry of that name in the rules."""
    return [art.icon(_ICONS[name], box, "ink")] if name in _ICONS else space(art, name, box)
