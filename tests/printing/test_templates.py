"""What templates can draw."""

import io
import random
import re

import pytest
from PIL import Image

from tests.printing.reading import WHITE

RED, BLUE = (255, 0, 0), (0, 0, 255)
MIDDLE = 34.7, 47.2


def encoded(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def red_beside_blue(width=40):
    image = Image.new("RGB", (width, width // 2), RED)
    image.paste(BLUE, (width // 2, 0, width, width // 2))
    return image


def test_a_kind_without_templates_prints_plainly(probe):
    probe.write("content/probe/game.toml", "kinds.k.fields = {word={}, split={}}\n[decks.probe]")
    front, back = probe.pdf()
    assert "word1" in front.text and "Probe" in back.text


def test_a_template_inherits_and_overrides(probe):
    probe.write(
        "templates/base.toml",
        'colors.main = "red"\ndraw.a = {type="rect", fill="main"}\n'
        'draw.b = {type="text", text="kept", size=20}\ndraw.c = {type="text", text="dropped"}',
    )
    probe.front('extends = "base"\ncolors.main = "blue"\ndraw.b.size = 12\ndraw.c.hidden = true')
    page = probe.face()
    assert (page.text, page.find("kept").points, page.colors()(*MIDDLE)) == ("kept", 12, BLUE)


def test_a_value_chooses_what_is_drawn(probe):
    probe.words("owl", "fox", "elk")
    probe.front(
        'draw.a = {type="rect", fill={by="word", owl="red", else="blue"}, unless={word="elk"}}\n'
        'draw.b = {type="text", text="{word:words}", when={word=["owl", "elk"]}}\n'
        'words.de.owl = "Eule"\nwords.en.owl = "hoot"'
    )
    fronts = probe.pdf("--layout", "shop")[::2]
    assert [(page.text, page.colors()(*MIDDLE)) for page in fronts] == [
        ("hoot", RED),
        ("", BLUE),
        ("elk", WHITE),
    ]


def test_a_repeat_divides_its_box(probe):
    probe.draw('type="group", repeat=3, n={type="text", text="{index}of{count}", align="center"}')
    page = probe.face()
    heights = [page.find(f"{index}of3").center[1] - 3.175 for index in (1, 2, 3)]
    assert heights == pytest.approx([88 / 6, 44, 88 * 5 / 6], abs=0.3)


def test_an_icon_is_drawn_as_vectors_in_the_given_colour(probe):
    probe.write(
        "templates/icons/word1.svg",
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20"><style>.a{fill:red}</style>'
        '<path class="a" d="M0 10a5 5 0 1 1 10 0a5 5 0 1 1-10 0z"/>'
        '<g transform="translate(10)"><rect width="10" height="20" fill="currentColor"/></g></svg>',
    )
    probe.draw('type="icon", icon="{word}", color="blue"')
    color = probe.face().colors()
    assert [color(19, 47), color(5, 33), color(50, 20)] == [RED, WHITE, BLUE]


class TestPictures:
    @pytest.mark.parametrize(("fit", "top"), [("contain", WHITE), ("cover", RED), ("stretch", RED)])
    def test_a_picture_fits_its_box(self, probe, fit, top):
        probe.write("templates/a.png", encoded(red_beside_blue()))
        probe.draw(f'type="picture", file="{{word}}.png", fallback="a.png", fit="{fit}"')
        color = probe.face().colors()
        assert [color(10, 10), color(10, 47), color(60, 47), color(1, 47)] == [
            top,
            RED,
            BLUE,
            WHITE,
        ]

    @pytest.mark.parametrize("width", [40, 3000])
    def test_a_photo_stands_as_the_camera_held_it(self, probe, width):
        exif = Image.Exif()
        exif[0x0112] = 6
        probe.write("templates/a.jpg", encoded(red_beside_blue(width), "JPEG", exif=exif))
        probe.draw('type="picture", file="a.jpg"')
        color = probe.face().colors()
        assert color(35, 15) == pytest.approx(RED, abs=5)
        assert color(35, 80) == pytest.approx(BLUE, abs=5)

    def test_a_large_photo_is_scaled_down_and_held_once(self, probe):
        noise = Image.frombytes("RGB", (1000, 1000), random.Random(1).randbytes(3_000_000))
        photo = probe.write("templates/a.jpg", encoded(noise, "JPEG"))
        probe.cards(20)
        probe.draw('type="picture", file="a.jpg", width=25.4, height=25.4')
        pdf = probe.pdf()
        assert re.findall(rb"/Width (\d+)", pdf.data) in ([b"300"], [b"301"])
        assert len(pdf.data) < photo.stat().st_size / 4

    @pytest.mark.parametrize("options", [(), ("--cmyk",)])
    def test_transparency_is_kept(self, probe, options):
        image = red_beside_blue().convert("RGBA")
        image.paste((0, 0, 0, 0), (0, 0, 20, 20))
        probe.write("templates/a.png", encoded(image))
        probe.draw('type="picture", file="a.png"')
        pdf = probe.pdf("--layout", "shop", *options)
        assert pdf[0].colors()(10, 47) == WHITE != pdf[0].colors()(60, 47)
        assert (b"RGB" in pdf.data) == (not options)

    @pytest.mark.parametrize("data", [b"", b"GIF89a", b"%!PS-Adobe-3.0 EPSF-3.0", "half"])
    def test_a_broken_picture_is_named(self, probe, data):
        whole = encoded(Image.effect_mandelbrot((99, 99), (-2, -1, 1, 1), 50))
        probe.write("templates/a.png", whole[: len(whole) // 2] if data == "half" else data)
        probe.draw('type="picture", file="a.png"')
        assert "templates/a.png: not a whole PNG or JPEG" in probe.refusal()

    @pytest.mark.parametrize("side", [10_000, 60_000])
    def test_a_huge_picture_is_refused_unread(self, probe, side):
        small = encoded(Image.new("RGB", (17, 17)), "JPEG")
        probe.write("templates/a.jpg", small.replace(b"\0\x11\0\x11", side.to_bytes(2) * 2, 1))
        probe.draw('type="picture", file="a.jpg"')
        assert "templates/a.jpg: past the limit of 80,000,000 pixels" in probe.refusal()
