"""A card without transparency, as PDF/X-1a demands.

What is translucent is replaced by a picture of how it looks on what lies below, cut to its own
outline. Everything else stays vector art, and all text stays in the file.
"""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from PIL import Image, ImageChops
from PIL.PngImagePlugin import PngInfo

from cardforge.printing.graphics import outlines, pictures
from cardforge.printing.graphics.drawing import (
    Box,
    Group,
    Item,
    Page,
    Picture,
    Shape,
    Text,
    moved,
    ungrouped,
)
from cardforge.printing.pdf.document import render_pdf
from cardforge.printing.pdf.raster import render_image
from cardforge.printing.press.inks import ON_GREY, colorfulness

_PIXELS_A_MM = 450 / 25.4
_PALEST_GREY = 240


def flattened(items: Sequence[Item], area: Box) -> Sequence[Item]:
    """Replaces what is translucent. `area` is all that can show: the card with its bleed."""
    parts = list(_parts(items))
    if not any(map(_is_translucent, parts)):
        return items
    result: list[Item] = []
    waiting: list[Item] = []
    # One picture takes in what is translucent up to the next text, which then lies sharp on it.
    for index, part in enumerate([*parts, None]):
        if waiting and (part is None or _has_text(part)):
            result += _patch(tuple(waiting), tuple(parts[:index]), area)
            waiting = []
        if part is not None:
            (waiting if _is_translucent(part) else result).append(part)
    return result


def _parts(items: Iterable[Item]) -> Iterator[Item]:
    """Takes groups apart until each is either opaque or one translucent thing."""
    for item in items:
        if isinstance(item, Group) and _is_translucent(item):
            yield from (Group((each,), item.transform, item.clip) for each in _parts(item.items))
        else:
            yield item


def _is_translucent(item: Item) -> bool:
    if isinstance(item, Group):
        return any(map(_is_translucent, item.items))
    if isinstance(item, Shape):
        return item.opacity < 1 or bool(item.gradient and None in item.gradient.colors)
    return isinstance(item, Picture) and pictures.has_alpha(item.data)


def _has_text(item: Item) -> bool:
    return any(isinstance(each, Text) for each in ungrouped([item]))


@lru_cache(maxsize=32)
def _patch(translucent: tuple[Item, ...], drawn: tuple[Item, ...], area: Box) -> list[Item]:
    size = [math.ceil(side * _PIXELS_A_MM) for side in area[2:]]
    alpha = render_image(_pdf(translucent, area), size[0], size[1], clear=True).getchannel("A")
    if not (corners := alpha.getbbox()):
        return []
    left, top, right, bottom = corners
    across, down = area.width / size[0], area.height / size[1]
    box = Box(
        area.x + left * across, area.y + top * down, (right - left) * across, (bottom - top) * down
    )
    patch = render_image(_pdf(drawn, box), right - left, bottom - top)
    shown = alpha.crop(corners).point([0] + [255] * 255)
    ground = [_without_pictures(each) for each in drawn if not _is_translucent(each)]
    on_grey = _greys_in(render_image(_pdf(ground, box), *patch.size))
    pieces = (ImageChops.subtract(shown, on_grey), False), (ImageChops.darker(shown, on_grey), True)
    return [Picture(_png(patch, *piece), box) for piece in pieces if piece[0].getbbox()]


def _without_pictures(item: Item) -> Item:
    """Puts a colour in each picture's place, since its greys are mixed from four inks."""
    if isinstance(item, Group):
        return item._replace(items=tuple(map(_without_pictures, item.items)))
    return Shape(outlines.rectangle(item.box), "#ff0000") if isinstance(item, Picture) else item


def _greys_in(image: Image.Image) -> Image.Image:
    is_dark = image.convert("L").point(lambda light: 255 if light <= _PALEST_GREY else 0)
    return ImageChops.darker(is_dark, colorfulness(image).point([255] + [0] * 255))


def _png(patch: Image.Image, shown: Image.Image, is_on_grey: bool) -> bytes:
    notes = PngInfo()
    if is_on_grey:
        notes.add_text(ON_GREY, "yes")
    cut = Image.merge("RGBA", (*patch.convert("RGB").split(), shown))
    cut.save(file := io.BytesIO(), "PNG", compress_level=1, pnginfo=notes)
    return file.getvalue()


def _pdf(items: Sequence[Item], box: Box) -> bytes:
    return render_pdf([Page(box.width, box.height, (moved(items, -box.x, -box.y),))], "")
