"""Emoji from the system's font. Small fonts made here stand in for each system's kind."""

import io
import struct
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from cardforge.actions.new_game.emoji import _name
from cardforge.printing.graphics.drawing import Box
from cardforge.printing.typesetting import emoji
from cardforge.printing.typesetting.fonts import built_in_font
from cardforge.printing.typesetting.text import Style, fit_text
from tests.printing.reading import Pdf

RED = (255, 0, 0)
DRAWN = "⭐🔥🟢"
REGULAR = built_in_font("regular")
GLYPH = REGULAR.metrics.get_nominal_glyph(ord("T"))


def layers():
    """A red T, as Windows would hold it."""
    return {
        "COLR": struct.pack(">HHIIH 3H 2H", 0, 1, 14, 20, 1, GLYPH, 0, 1, GLYPH, 0),
        "CPAL": struct.pack(">4HIH 4B", 0, 1, 1, 1, 14, 0, 0, 0, 255, 255),
    }


def bitmaps():
    """A red T, as macOS would hold it."""
    image = Image.new("RGBA", (60, 60))
    image.paste((*RED, 255), (0, 0, 60, 12))
    image.paste((*RED, 255), (24, 0, 36, 60))
    image.save(png := io.BytesIO(), "PNG")
    record, count = b"\0\0\0\0png " + png.getvalue(), REGULAR.face.glyph_count + 1
    starts = [4 + 4 * count + len(record) * (glyph > GLYPH) for glyph in range(count)]
    return {"sbix": struct.pack(f">HHII HH{count}I", 1, 1, 1, 12, 60, 72, *starts) + record}


def font_file(tables):
    for tag in ("head", "hhea", "hmtx", "maxp", "glyf", "loca"):
        tables[tag] = REGULAR.face.reference_table(tag).data
    groups = b"".join(struct.pack(">3I", ord(each), ord(each), GLYPH) for each in DRAWN)
    head = struct.pack(">4HI 2H3I", 0, 1, 3, 10, 12, 12, 0, 16 + len(groups), 0, len(DRAWN))
    tables["cmap"] = head + groups
    index, body = struct.pack(">I4H", 0x10000, len(tables), 0, 0, 0), b""
    for tag, data in sorted(tables.items()):
        index += struct.pack(">4s3I", tag.encode(), 0, 12 + 16 * len(tables) + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    return index + body


@pytest.fixture(autouse=True, params=[layers, bitmaps])
def system_font(request, tmp_path, monkeypatch):
    (file := tmp_path / "emoji.ttf").write_bytes(font_file(request.param()))
    monkeypatch.setenv("CARDFORGE_EMOJI_FONT", str(file))
    remembering = emoji._system_font, emoji.emoji_drawer, _name
    for each in remembering:
        each.cache_clear()
    yield
    for each in remembering:
        each.cache_clear()


def red_in(picture):
    red, green, _ = picture.split()
    return ImageChops.subtract(red, green).point(lambda lead: 255 * (lead > 150))


@pytest.mark.parametrize("options", [(), ("--pdfx",)])
@pytest.mark.parametrize("markup", ["true", "false"])
def test_an_emoji_stands_upright_and_in_colour_between_its_words(probe, markup, options):
    probe.words("owl 🔥 cat")
    probe.draw(f'type="text", text="{{word}}", size=24, markup={markup}')
    page = probe.face(*options)
    red = red_in(page.picture(10))
    left, top, right, bottom = red.getbbox()
    owl, cat = page.find("owl"), page.find("cat")
    assert owl.right < left / 10 < right / 10 - 4 < right / 10 < cat.left
    assert top / 10 < cat.center[1] < bottom / 10
    assert red.getpixel((left + 3, top + 3)) and not red.getpixel((left + 3, bottom - 3))


@pytest.mark.parametrize(("sign", "is_picture"), [("⭐", False), ("🟢", True)])
def test_the_built_in_fonts_come_first_unless_colour_is_the_meaning(probe, sign, is_picture):
    probe.words(sign)
    probe.draw('type="text", text="{word}", size=24')
    assert bool(red_in(probe.face().picture()).getbbox()) == is_picture


def test_one_that_the_system_lacks_too_is_an_error(probe):
    probe.words("🔥🎉")
    assert "U+1F389" in probe.refusal()


def test_a_row_of_them_is_broken_to_fit():
    text = fit_text("🔥" * 7, Box(0, 0, 15, 15), Style(size=8, break_words=True))
    assert len(text.icons) == 7 and len({icon.transform.f for icon in text.icons}) == 2


def test_a_new_game_names_only_those_that_the_system_lacks(forge):
    Path("cards.csv").write_text("name,text\nImp 🔥,Lose a gem 🎉 and go back.\n", "utf-8")
    forge("new", "mine", "cards.csv")
    forge("print", "mine", "-o", "mine.pdf")
    front = Pdf(Path("mine.pdf"))[0]
    assert "[party-popper]" in front.text and "[fire]" not in front.text
    assert RED in {color for _, color in front.picture(10).getcolors(1 << 24)}
