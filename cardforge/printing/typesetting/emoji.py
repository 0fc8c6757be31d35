"""Emoji as pictures, from the system's own emoji font: the ones that the user saw in typing."""

import io
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import uharfbuzz as hb
from PIL import Image

from cardforge.printing.graphics.drawing import Box, Group, Picture, scale, translate
from cardforge.printing.typesetting.fonts import EM

WIDTH = 1250  # thousandths of an em, from any font, so that lines break alike on every system
_PIXELS_AN_EM = 256


@cache
def emoji_drawer(emoji: str) -> Callable[[float, float, float], Group] | None:
    """Gives the `draw` of an emoji's inline icon, if the system has a picture of it."""
    font, buffer = _system_font(), hb.Buffer()
    buffer.add_str(emoji)
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    pictures, width = [], 0
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        if info.codepoint and (png := _png(font, info.codepoint)):
            left, top, across, up = font.get_glyph_extents(info.codepoint)
            x, y = width + place.x_offset + left, -place.y_offset - top
            pictures.append(Picture(png, Box(x, y, across, -up)))
        elif place.x_advance or not pictures:
            return None
        width += place.x_advance
    _, middle = max((each.box for each in pictures), key=lambda box: box.height).center
    centred = scale(1.2 / max(width, _PIXELS_AN_EM)) @ translate(-width / 2, -middle)
    art = Group(tuple(pictures), translate(WIDTH / EM / 2, -0.35) @ centred, reused=True)
    return lambda x, baseline, em: Group((art,), translate(x, baseline) @ scale(em))


def _png(font: Any, glyph: int) -> bytes:
    """Takes a glyph's own picture, as Apple's and Noto's have, or paints its layers."""
    if png := font.get_glyph_color_png(glyph).data:
        return bytes(png)
    paint = hb.RasterPaint()
    paint.paint_glyph(font, glyph)
    if not ((painted := paint.render()) and any(painted.buffer)):
        return b""
    _, _, width, height, stride = painted.extents
    image = Image.frombytes("RGBA", (width, height), painted.buffer, "raw", "BGRa", stride, -1)
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@cache
def _system_font() -> Any:
    """Opens the emoji font of Windows, macOS or Linux; failing those, a font without glyphs."""
    usual = [
        os.path.expandvars(r"%WINDIR%\Fonts\seguiemj.ttf"),
        "/System/Library/Fonts/Apple Color Emoji.ttc",
        *sorted(map(str, Path("/usr/share/fonts").rglob("NotoColorEmoji*.ttf"))),
        "/usr/share/fonts/google-noto-color-emoji-fonts/Noto-COLRv1.ttf",
    ]
    chosen = os.environ.get("CARDFORGE_EMOJI_FONT")
    file = next(filter(os.path.isfile, [chosen] if chosen else usual), None)
    font = hb.Font(hb.Face(hb.Blob.from_file_path(file) if file else b""))
    font.scale = (_PIXELS_AN_EM, _PIXELS_AN_EM)
    return font
