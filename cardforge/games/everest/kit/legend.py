"""What the board explains: each star's situation and needs, and the kinds of space."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate

from cardforge.games.everest.kit import symbols
from cardforge.games.everest.kit.geometry import HEIGHT, WIDTH
from cardforge.games.everest.rules import SLIDE_SPACES, SUPPLY_CARDS
from cardforge.games.everest.setup import SAFE, SLIDE, SUPPLY, TROUBLE, Space
from cardforge.kit.artwork import Artwork
from cardforge.kit.wording import Wording
from cardforge.model.errors import CardforgeError, quoted
from cardforge.printing.graphics.colors import mix
from cardforge.printing.graphics.drawing import WHITE, Box, Group, Item, Shape
from cardforge.printing.graphics.outlines import line, rectangle
from cardforge.printing.typesetting.shaping import MissingGlyph
from cardforge.printing.typesetting.text import Overflow, Style, fit_text, label, text_width

_PANEL_WIDTH, _EDGE, _HEAD = 106.0, 7.0, 9.0
# The panels end above the middle of the board, where its sheets are joined.
_LIST_HEIGHT = HEIGHT / 2 - _EDGE - _HEAD - 3
_TALLEST_ROW = 16.0
_WIDEST_NEEDS = 60.0


def row_height(stars: int) -> float:
    return min(_TALLEST_ROW, _LIST_HEIGHT / max(math.ceil(stars / 2), 1))


def troubles(art: Artwork, say: Wording, spaces: Sequence[Space], source: str) -> Iterator[Item]:
    """Two panels in the sky, the lower numbers on the left."""
    stars = sorted((space for space in spaces if space.star), key=lambda space: space.star)
    half, height = math.ceil(len(stars) / 2), row_height(len(stars))
    for x, listed in ((_EDGE, stars[:half]), (WIDTH - _EDGE - _PANEL_WIDTH, stars[half:])):
        rows = [
            Box(x, _EDGE + _HEAD + n * height, _PANEL_WIDTH, height) for n in range(len(listed))
        ]
        yield from _panel(art, say, rows) if rows else ()
        for space, row in zip(listed, rows, strict=True):
            try:
                yield from _row(art, say, space, row)
            except (Overflow, MissingGlyph) as cause:
                raise CardforgeError(
                    f"{source}: star {space.star}, {quoted(space.situation)}, cannot be set on "
                    f"the board: {cause}; shorten or change its situation or needs"
                ) from None


def _panel(art: Artwork, say: Wording, rows: Sequence[Box]) -> Iterator[Item]:
    head = Box(rows[0].x, _EDGE, _PANEL_WIDTH, _HEAD)
    panel = rectangle(head._replace(height=rows[-1].bottom - _EDGE), 3.5)
    yield Shape(panel, WHITE)
    if art.low_ink:
        for row in rows:
            yield Shape(line(row.x, row.y, row.right, row.y), None, art["rule"], 0.2)
    else:
        stripes = (Shape(rectangle(row), mix(art["sky"], WHITE, 0.4)) for row in rows[1::2])
        yield Group((Shape(rectangle(head), art["night"]), *stripes), clip=panel)
    yield Shape(panel, None, art["ink"], 0.6)
    y = head.center[1]
    yield label(say("troubles"), head.x + 4, y, art.type(11, "bold", art.on_color))
    yield label(say("needs"), head.right - 4, y, art.type(11, "bold", art.on_color, "right"))


def _row(art: Artwork, say: Wording, space: Space, row: Box) -> Iterator[Item]:
    y, size = row.center[1], row.height * 0.88
    yield from symbols.space(art, space.kind, Box.around(row.x + 2 + size / 2, y, size), space.star)
    cells = _cell_widths(art, space.needs, row.height)
    needs_width = 36 if space.kind == SLIDE else sum(cells)
    needs = Box(row.right - 2 - needs_width, row.y, needs_width, row.height)
    words = Box(row.x + size + 4, row.y + 0.3, needs.x - row.x - size - 5, row.height - 0.6)
    yield fit_text(space.situation, words, _type(art, row.height * 0.85, "bold", "ink", "left"))
    if space.kind == SLIDE:
        text = say("slide_back", steps=SLIDE_SPACES)
        style = _type(art, row.height * 0.8, "bold-italic", "trouble", "right")
        yield fit_text(text, needs.inset(1), style)
    for name, x, width in zip(space.needs, accumulate([needs.x, *cells]), cells, strict=False):
        yield from _need(art, name, Box(x, row.y, width, row.height))


def _cell_widths(art: Artwork, needs: Sequence[str], height: float) -> list[float]:
    """Equal, so that icons line up; wider for a long name, and narrower in a crowd."""
    style = _caption_type(art, height)
    widths = [max(height * 1.02, text_width(art.name_of(name), style) + 1.2) for name in needs]
    return [width * min(1, _WIDEST_NEEDS / sum(widths)) for width in widths]


def _need(art: Artwork, name: str, cell: Box) -> Iterator[Item]:
    """Named as well as drawn: all the items that a designer invents share one icon."""
    x, size = cell.center[0], cell.height * 0.66
    yield symbols.item(art, name, Box.around(x, cell.y + cell.height * 0.39, cell.width - 1, size))
    caption = Box(cell.x + 0.4, cell.y + cell.height * 0.72, cell.width - 0.8, cell.height * 0.26)
    yield fit_text(art.name_of(name), caption, _caption_type(art, cell.height))


def _caption_type(art: Artwork, row_height: float) -> Style:
    return _type(art, row_height * 0.53, "regular", "ink", "center")._replace(leading=1)


def _type(art: Artwork, size: float, font: str, color: str, align: str) -> Style:
    return art.type(size, font, color, align)._replace(min_size=size * 0.5)


def key(art: Artwork, say: Wording) -> Iterator[Item]:
    """The kinds of space, in a strip along the foot."""
    strip = Box.around(WIDTH / 2, HEIGHT - 14.5, 300, 17)
    yield Shape(rectangle(strip, 8.5), WHITE, art["ink"], 0.6)
    y = strip.center[1]
    for index, kind in enumerate((SAFE, SUPPLY, TROUBLE, SLIDE)):
        x = strip.x + 13 + index * strip.width / 4
        hint = say(f"{kind}_hint", steps=SLIDE_SPACES, cards=SUPPLY_CARDS)
        yield from symbols.space(art, kind, Box.around(x, y, 12))
        yield label(say(kind), x + 9, y - 2.6, art.type(12, "bold"))
        yield label(hint, x + 9, y + 2.8, art.type(10))
