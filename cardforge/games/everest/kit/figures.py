"""The pictures in Everest's rule sheet."""

from collections.abc import Iterator, Sequence
from unicodedata import normalize

from cardforge.games.everest.kit import symbols
from cardforge.games.everest.referee.setup import SAFE, SUPPLY, TROUBLE, Space
from cardforge.kit.artwork import Artwork
from cardforge.kit.flow import Block
from cardforge.kit.rulebook import COLUMN
from cardforge.printing.graphics.drawing import Box, Item, Shape
from cardforge.printing.graphics.outlines import line, polygon, rectangle, smooth
from cardforge.printing.typesetting.text import fit_text, label

_GALLERY_COLUMNS, _GALLERY_ROWS, _GALLERY_ROW_HEIGHT = 6, 4, 17.0


def figures(art: Artwork, spaces: Sequence[Space]) -> dict[str, Block]:
    return {"paying": _payment(art), "retreat": _retreat(art), "equipment": _gallery(art, spaces)}


def _payment(art: Artwork) -> Block:
    """A star and its needs, then the three cards that pay for it."""
    y = 9.5
    items = symbols.space(art, TROUBLE, Box.around(5.5, y, 11))
    for index, need in enumerate(("rope", "axe", "team")):
        items.append(symbols.item(art, need, Box.around(17 + index * 9, y, 8)))
    items.append(label("←", 44.5, y, art.type(15, color="quiet", align="center")))
    for index, card in enumerate((["rope", "pitons"], ["team"], ["team"])):
        items += _card(art, card, Box.around(55.5 + index * 13.5, y, 12, 17))
    return Block(2 * y, items)


def _card(art: Artwork, names: Sequence[str], box: Box) -> Iterator[Item]:
    yield art.area(rectangle(box, 1.4), "mint" if "team" in names else "sand", "quiet", 0.2)
    face = box.inset(1.2)
    height = face.height / len(names)
    for index, name in enumerate(names):
        yield symbols.item(art, name, face._replace(y=face.y + index * height, height=height))


def _retreat(art: Artwork) -> Block:
    """A stretch of trail, and the two movers that carry the team back along it."""
    y, xs = 15.0, [COLUMN * (index + 0.5) / 5 for index in range(5)]
    items: list[Item] = [Shape(line(xs[0], y, xs[-1], y), None, art["trail-edge"], 0.8)]
    track = ((SAFE, 0), (SUPPLY, 0), (SAFE, 0), (TROUBLE, 1), (TROUBLE, 2))
    for x, (kind, number) in zip(xs, track, strict=True):
        items += symbols.space(art, kind, Box.around(x, y, 12), number)
    items += [*_hop(art, xs[4], xs[3] + 1.5, "1"), *_hop(art, xs[3] - 1.5, xs[1] + 1, "4")]
    return Block(y + 6, items)


def _hop(art: Artwork, start: float, end: float, mover: str) -> Iterator[Item]:
    """An arrow that arches to the left, with its mover on top."""
    middle, foot = (start + end) / 2, 8.0
    arch = [(start, foot), (start - 3, 4.4), (middle, 3.4), (end + 3, 4.4), (end + 0.6, foot - 1)]
    yield Shape(smooth(arch), None, art["ink"], 0.35)
    yield Shape(polygon([(end, foot), (end + 0.2, 5.6), (end + 2, 6.7)]), art["ink"])
    card = Box.around(middle, 3.4, 4.8, 6.4)
    yield art.area(rectangle(card, 0.8), "sky", "quiet", 0.2)
    yield label(mover, *card.center, art.type(11, "bold", align="center"))


def _gallery(art: Artwork, spaces: Sequence[Space]) -> Block:
    """The items that the board asks for, as far as they have icons of their own."""
    needed = {"team", "whistle"}.union(*(space.needs for space in spaces))
    names = [name for name in needed if art.has_icon(f"item-{name}")]
    names.sort(key=lambda name: (normalize("NFD", art.name_of(name)).casefold(), name))
    width, style = COLUMN / _GALLERY_COLUMNS, art.type(7.5, align="center")._replace(min_size=3)
    items: list[Item] = []
    for index, name in enumerate(names[: _GALLERY_COLUMNS * _GALLERY_ROWS]):
        row, column = divmod(index, _GALLERY_COLUMNS)
        cell = Box(column * width, row * _GALLERY_ROW_HEIGHT, width, _GALLERY_ROW_HEIGHT)
        items.append(symbols.item(art, name, Box.around(cell.center[0], cell.y + 6, 11.5)))
        items.append(fit_text(art.name_of(name), cell._replace(y=cell.y + 12.3, height=3.4), style))
    return Block(cell.bottom, items)
