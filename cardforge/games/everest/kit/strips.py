"""A picture of each star's trouble, on which its paid cards lie. They come in strips."""

import math
import re
from collections.abc import Iterator, Sequence

from cardforge.games.everest.kit.board import WIDTH
from cardforge.games.everest.kit.pictures import item, space_symbol
from cardforge.games.everest.referee.setup import SLIDE, Setup, Space
from cardforge.kit.artwork import Artwork
from cardforge.kit.page_frame import centred
from cardforge.kit.plan import Document, KitPlan
from cardforge.model.errors import CardforgeError, quoted
from cardforge.printing.graphics.drawing import (
    WHITE,
    Box,
    Group,
    Item,
    Page,
    Shape,
    moved,
    rotate,
    scale,
    translate,
)
from cardforge.printing.graphics.outlines import line, rectangle
from cardforge.printing.sizes import Size
from cardforge.printing.typesetting.shaping import MissingGlyph
from cardforge.printing.typesetting.text import Overflow, fit_text
from cardforge.words.wording import Wording

_PANEL = Box(0, 0, 63, 97)
"""A heading that stays in sight, and below it the place for a card."""
_PLACE = Box(1.5, 9.5, 60, 86)
_SCENE = _PLACE._replace(height=60)
_NEEDS = Box(3, _SCENE.bottom + 1.5, 57, _PLACE.bottom - _SCENE.bottom - 3)
_CAPTION = 7.0


def strips(kit: KitPlan, say: Wording, setup: Setup, card: Size, source: str) -> list[Page]:
    """Draws strips no longer than the folded board, their places a card wide if paper allows."""
    short, long = kit.printable
    factor = min(card.width / _PANEL.width, short / _PANEL.height)
    width = _PANEL.width * factor
    count = max(1, math.floor(min(long - _CAPTION, WIDTH / 2 + 3) / width))
    stars = sorted((space for space in setup.board if space.star), key=lambda space: space.star)
    found = []
    for first in range(0, len(stars), count):
        panels = tuple(
            moved(_panel(kit, say, space, setup.rules.slide, source), index * _PANEL.width, 0)
            for index, space in enumerate(stars[first : first + count])
        )
        whole = _PANEL._replace(width=len(panels) * _PANEL.width)
        ground = Shape(rectangle(whole), WHITE if kit.art.low_ink else kit.art["night"])
        drawn = Group((ground, *panels), scale(factor))
        found.append(Page(whole.width * factor, whole.height * factor, (drawn,)))
    return found


def strips_document(kit: KitPlan, say: Wording, drawn: Sequence[Page]) -> Document:
    art, (width, height, *_) = kit.art, drawn[0]
    count = max(1, math.floor(kit.printable.width / height))
    whole = Box(-_CAPTION, 0, width + _CAPTION, count * height)
    style = art.type(8, align="center")._replace(min_size=4)
    caption = fit_text(say("strips.how"), Box(0, 0, whole.height, _CAPTION - 1), style)
    pages = []
    for first in range(0, len(drawn), count):
        items: list[Item] = [Group((caption,), translate(whole.x, whole.bottom) @ rotate(-90))]
        for row, strip in enumerate(drawn[first : first + count]):
            edge = rectangle(Box(0, 0, strip.width, height))
            cut = Shape(edge, None, WHITE, 0.7), Shape(edge, None, art["ink"], 0.2)
            items.append(moved([*strip.items, *cut], 0, row * height))
        pages.append(centred(kit, items, whole, on_its_side=True))
    title, note = say("strips.title"), say("strips.note")
    return Document(f"troubles-{kit.language}", say.language, title, note, pages, "card")


def _panel(kit: KitPlan, say: Wording, space: Space, slide: int, source: str) -> list[Item]:
    art, place = kit.art, rectangle(_PLACE, 3)
    horizon = line(_SCENE.x, _SCENE.bottom, _SCENE.right, _SCENE.bottom)
    slug = "-".join(re.findall(r"[^\W_]+", space.situation.lower()))
    # A bare number is a star of the first route.
    is_first = kit.game.tables[:1] == kit.catalog.game(kit.game.name).tables[:1]
    number = space.star if is_first else f"{kit.place.name}-{space.star}"
    names = [f"scenes/{name}" for name in (number, slug, space.kind) if name]
    picture = art.scene(names, _SCENE)
    style = art.type(12, "bold", art.on_color)._replace(leading=1, min_size=5.5)
    try:
        return [
            *space_symbol(art, space.kind, Box.around(6.5, 5, 8), space.star),
            fit_text(art.name_of(space.situation), Box(12.5, 1, 49, 8), style),
            Shape(place, WHITE if art.low_ink else art["sand"]),
            Group((picture,) if picture else (), clip=place),
            Shape(place + horizon, None, art["ink"], 0.3),
            *_route_tag(art, kit.subtitle),
            *(_slide(art, say, slide) if space.kind == SLIDE else _needs(art, space.needs)),
        ]
    except (Overflow, MissingGlyph) as cause:
        raise CardforgeError(
            f"{source}: star {space.star}, {quoted(art.name_of(space.situation))}, cannot be set "
            f"beside its picture: {cause}; shorten or change its situation or needs"
        ) from None


def _route_tag(art: Artwork, title: str) -> Iterator[Item]:
    """Names the route on a picture, so that the strips of several do not get mixed up."""
    if title:
        box = Box(_SCENE.x + 2, _SCENE.y + 2, 22, 4.5)
        yield Shape(rectangle(box, 1.5), WHITE, art["ink"], 0.2)
        yield fit_text(
            title, box.inset(0.6), art.type(7, "bold", align="center")._replace(min_size=1)
        )


def _needs(art: Artwork, needs: Sequence[str]) -> Iterator[Item]:
    """Draws and names the needs, since all the items that a designer invents share one icon."""
    rows = 1 if len(needs) < 6 else 2
    columns = math.ceil(len(needs) / rows)
    width, height = min(22, _NEEDS.width / max(columns, 1)), _NEEDS.height / rows
    style = art.type(8.5 / rows**0.5, align="center")._replace(leading=1, min_size=4)
    for index, name in enumerate(needs):
        row, column = divmod(index, columns)
        x, y = _NEEDS.center[0] + (column - (columns - 1) / 2) * width, _NEEDS.y + row * height
        yield item(art, name, Box.around(x, y + 0.38 * height, width - 1.5, 0.7 * height))
        caption = Box.around(x, y + 0.88 * height, width - 0.8, 0.26 * height)
        yield fit_text(art.name_of(name), caption, style)


def _slide(art: Artwork, say: Wording, spaces: int) -> Iterator[Item]:
    """Footprints that lead back, for those who cannot read."""
    x, y = _NEEDS.center
    yield fit_text(
        "←", Box.around(x - 19, y - 3, 16, 16), art.type(32, "bold", "trouble", "center")
    )
    for step in range(spaces):
        foot = Box.around(
            x - 11 + (step + 0.5) * min(12, 38 / spaces), y - 5.5 + 5 * (step % 2), 6, 11
        )
        yield Group((art.icon("bootprint", foot, "ink"),), rotate(-90, *foot.center))
    words = say("strips.slide_back", number=spaces, steps=spaces)
    room = _NEEDS._replace(y=_NEEDS.bottom - 6, height=6)
    yield fit_text(words, room, art.type(11, "bold", "trouble", "center"))
