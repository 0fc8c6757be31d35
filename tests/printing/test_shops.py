"""What a print shop gets: inks, PDF/X, sizes and order; and what `check` says before."""

import io
import re
import zlib
from pathlib import Path

import pytest
from PIL import Image

from cardforge.printing.pdf.manifest import read_manifest
from tests.printing.reading import WHITE, Pdf

SWOP = Path("/usr/share/color/icc/ghostscript/default_cmyk.icc").absolute()
with_a_profile = pytest.mark.skipif(not SWOP.exists(), reason="needs Ghostscript's SWOP profile")
RED = (255, 0, 0)
WIDE = 'size = [88.9, 63.5]\ndraw.a = { type="rect", left=0, width=20, bleed=true, fill="red" }'


def inks(pdf):
    found = re.findall(r"([\d.]+) ([\d.]+) ([\d.]+) ([\d.]+) [kK] ", pdf.operators)
    return [tuple(map(float, each)) for each in found]


def swatches(probe, colors):
    lines = (
        f'draw.c{i} = {{ type="rect", top={9 * i}, height=9, fill="{c}" }}'
        for i, c in enumerate(colors)
    )
    probe.front("\n".join(lines))


class TestInks:
    # What SWOP needs for the shipped teal, pink and orange, from Ghostscript's profile.
    @pytest.mark.parametrize(
        ("color", "cyan", "magenta", "yellow"),
        [("#0e97a0", 0.8, 0.22, 0.37), ("#d9306c", 0.1, 0.95, 0.38), ("#e57c08", 0.07, 0.6, 1)],
    )
    def test_a_colour_keeps_its_hue(self, probe, color, cyan, magenta, yellow):
        swatches(probe, [color])
        *own, black = inks(probe.pdf("--layout", "shop", "--cmyk"))[0]
        assert [each + black * 0.6 for each in own] == pytest.approx(
            [cyan, magenta, yellow], abs=0.07
        )

    def test_small_dark_text_is_black_alone_and_large_text_keeps_its_colour(self, probe):
        for size, is_black in ((12, True), (30, False)):
            probe.draw(f'type="text", text="Hi", size={size}, color="#25204a"')
            assert (inks(probe.pdf("--layout", "shop", "--cmyk"))[0] == (0, 0, 0, 1)) == is_black

    @pytest.mark.parametrize(
        "option", ["--cmyk", pytest.param(f"--profile={SWOP}", marks=with_a_profile)]
    )
    def test_the_darkest_colours_keep_to_the_limit(self, probe, option):
        swatches(probe, ["#000011", "#110000", "#001100", "#200030", "#000060"])
        assert 2 < max(map(sum, inks(probe.pdf(option)))) <= 2.4

    @with_a_profile
    def test_a_profile_of_version_4_separates_but_stays_out_of_pdfx(self, probe):
        profile = f"--profile={SWOP.with_stem('ps_cmyk')}"
        swatches(probe, ["#00ffff"])
        assert "ps_cmyk.icc: PDF/X-1a cannot hold" in probe.refusal(profile, "--pdfx")
        cyan, *others = inks(probe.pdf(profile, "--layout", "shop"))[0]
        assert cyan > 2 * max(others)

    def test_a_cmyk_photo_passes_through(self, probe):
        Image.new("CMYK", (80, 80), (255, 0, 0, 0)).save(file := io.BytesIO(), "JPEG")
        probe.write("templates/a.jpg", file.getvalue())
        probe.draw('type="picture", file="a.jpg"')
        pdf = probe.pdf("--layout", "shop", "--pdfx")
        assert file.getvalue() in pdf.data
        assert pdf[0].colors()(35, 47) == pytest.approx((0, 174, 239), abs=6)

    @pytest.mark.parametrize(("cyan", "is_named"), [(102, False), (204, True)])
    def test_a_cmyk_photo_over_the_limit_is_named(self, probe, cyan, is_named):
        photo = Image.new("CMYK", (300, 300))
        photo.paste((cyan, 153, 102, 255), (32, 32, 64, 64))
        photo.save(probe.root / "templates/a.jpg")
        probe.draw('type="picture", file="a.jpg", width=20')
        for said in probe("print", "probe", "--pdfx").stderr, probe("check", "probe").stdout:
            assert bool(re.search("too-much-ink: .*a.jpg has up to 2(79|80)%", said)) == is_named

    @with_a_profile
    @pytest.mark.parametrize(("space", "shown"), [("a98", (0, 161, 93)), ("srgb", (80, 160, 100))])
    @pytest.mark.parametrize(("name", "mode"), [("a.jpg", "RGB"), ("a.png", "RGBA")])
    def test_a_pictures_own_profile_counts(self, probe, space, shown, name, mode):
        profile, file = SWOP.with_stem(space).read_bytes(), probe.root / "templates" / name
        Image.new(mode, (9, 9), (80, 160, 100)).save(file, icc_profile=profile)
        probe.draw(f'type="picture", file="{name}"')
        assert probe.face().colors()(35, 47) == pytest.approx(shown, abs=4)

    @pytest.mark.parametrize("data", [b"", b"no profile", None])
    def test_a_wrong_profile_is_named(self, probe, data):
        file = probe.root / "a.icc" if data is None else probe.write("a.icc", data)
        assert "a.icc: " in probe.refusal("--profile", file)


class TestPdfX:
    def test_it_keeps_the_rules_and_its_look(self, probe):
        veil = Image.new("RGBA", (200, 200), (0, 60, 120, 100))
        veil.paste((0, 0, 0, 0), (0, 0, 100, 200))
        veil.save(probe.root / "templates/a.png")
        probe.front(
            """
            draw.a = { type="rect", fill=["#e57c08", "#fff1da"] }
            draw.b = { type="ellipse", top=5, width=20, height=20, fill="white", opacity=0.5 }
            draw.c = { type="text", text="Sharp", top=10, height=10, align="center" }
            draw.d = { type="picture", file="a.png", width=20, height=20 }
            draw.e = { type="rect", top=70, height=9, fill=["none", "#0e97a0"] }
            """
        )
        screen, pdf = probe.face().colors(), probe.pdf("--pdfx")
        press = pdf[0].colors()
        for place in (35, 11), (25.5, 9), (30, 47), (40, 47), (35, 78):
            assert press(*place) == pytest.approx(screen(*place), abs=12)
        assert pdf.data.startswith(b"%PDF-1.4") and "Sharp" in pdf[0].text
        syntax = re.sub(rb"(?s)\nstream\n.*?endstream", b"", pdf.data).decode("latin-1")
        assert not re.search(r"RGB|/SMask|/ca |/Transparency| rg | RG ", syntax + pdf.operators)
        assert syntax.count("/TrimBox") == len(pdf) == 2
        assert syntax.count("/FontFile") == syntax.count("/Type /FontDescriptor") > 0
        needed = "/GTS_PDFXVersion (PDF/X-1a:2003)", "/Trapped /False", "/S /GTS_PDFX", "/Title"
        needed += "(CGATS TR 001)", "/CreationDate (D:", "/ModDate (D:", "/ID"
        assert [each for each in needed if each not in syntax] == []

    @pytest.mark.parametrize("ground", ["black", "#555555", "#0e97a0"])
    def test_a_faint_glow_leaves_no_patch_on_its_ground(self, probe, ground):
        probe.front(
            f"""
            draw.a = {{ type="rect", fill="{ground}" }}
            draw.b = {{ type="rect", top=44, fill=["none", "none", "red"] }}
            draw.c = {{ type="rect", top=44, fill="red", opacity=0.01 }}
            """
        )
        press = probe.pdf("--pdfx")[0].colors()
        assert press(35, 50) == pytest.approx(press(35, 40), abs=4)

    @with_a_profile
    def test_the_shops_profile_is_its_intent_and_is_kept(self, probe):
        probe.write("shop.icc", SWOP.read_bytes())
        probe.pdf("--pdfx", "--profile", "probe/shop.icc", "--save")
        data = probe.pdf().data
        assert (
            zlib.decompressobj().decompress(data.partition(b"/N 4\n>>\nstream\n")[2])
            == SWOP.read_bytes()
        )
        assert b"CMYK" not in probe.pdf("--rgb").data
        probe.pdf("--rgb", "--save")
        assert not inks(probe.pdf())


class TestTheOrder:
    def test_a_landscape_card_is_turned(self, probe, tmp_path):
        probe.front(WIDE)
        probe("images", "probe", "--for", "gamecrafter", "-o", "out")
        image = Image.open(tmp_path / "out/probe-001.png")
        assert image.size == (825, 1125)
        assert [image.getpixel(at) for at in ((2, 2), (822, 268), (400, 280))] == [RED, RED, WHITE]
        assert probe.face("--size", "poker").colors()(60, 20) == RED

    @pytest.mark.parametrize(
        ("shop", "size", "pixels"),
        [
            ("gamecrafter", "tarot", (900, 1500)),
            ("mpc", "bridge", (747, 1122)),
            ("mpc", "63.5x44.45", (597, 822)),
        ],
    )
    def test_the_shops_other_sizes(self, probe, tmp_path, shop, size, pixels):
        probe("images", "probe", "--for", shop, "--size", size, "-o", "out")
        assert Image.open(tmp_path / "out/probe-001.png").size == pixels

    @pytest.mark.parametrize("layout", ["shop", "duplex"])
    def test_the_back_may_come_first(self, probe, layout):
        back, front = probe.pdf("--layout", layout, "--back-first")
        assert "B1" in back.text and "F1" in front.text

    def test_several_decks_make_one_file(self, forge, tmp_path):
        both = "print", "everest-movers", "--deck", "small", "--layout", "shop"
        forge(*both, "-o", "all.pdf")
        pdf = Pdf(tmp_path / "all.pdf")
        assert len(pdf) == 66 and "juggler" in pdf[60].text
        assert "whole decks" in forge.refused(*both, "--cards", "1")
        assert "twice" in forge.refused(*both, "--deck", "small")
        for deck in "everest-movers", "small":
            assert read_manifest(tmp_path / "all.pdf", deck).deck == deck


class TestAtHome:
    def test_a_gap_gives_each_card_its_own_bleed(self, probe):
        probe.cards(2)
        probe.draw('type="rect", bleed=true, fill={ by="word", word1="red", word2="blue" }')
        color = probe.pdf("--gap", "4")[0].colors(10)
        cut = (210 - 3 * 63 - 2 * 4) / 2 + 63
        assert (color(cut + 1.7, 50), color(cut + 2.3, 50)) == (RED, (0, 0, 255))

    def test_on_letter_every_mark_is_within_a_printers_reach(self, probe):
        probe.cards(9)
        probe.draw('type="rect"')
        page = probe.pdf("--paper", "letter")[0]
        left, top, right, bottom = page.picture(10).point(lambda value: 255 - value).getbbox()
        assert min(left, top, 2159 - right, 2794 - bottom) >= 61 and top <= 65


def test_check_names_all_that_a_shop_would_query(probe):
    probe.words("tiny", "fine", "broken", "gone", "tiny too")
    for name, side in ("tiny", 190), ("fine", 200), ("tiny too", 20):
        Image.new("RGB", (side, side)).save(probe.root / f"templates/{name}.png")
    probe.write("templates/broken.png", "no picture")
    probe.front(
        """
        draw.art = { type="picture", file="{word}.png", width=25.4, height=25.4 }
        draw.near = { type="text", text="{word}", left=1 }
        draw.turned = { type="text", text="Hi", left=5, top=5, width=50, height=5, rotate=90 }
        draw.fine = { type="text", text="{word}", align="center" }
        """
    )
    lines = probe("check", "probe", exit_code=1).stdout
    for finding in (
        "error bad-art: .*broken.png: not a whole",
        "error bad-art: .*needs 'gone.png'",
        "warning low-resolution: .*tiny.png prints at 190 ppi",
        "warning low-resolution: .*tiny too.png prints at 20 ppi",
        "warning outside-safe-area: .*1.0 mm from the cut; move draw.near",
        "warning outside-safe-area: .*move draw.turned",
    ):
        assert len(re.findall(finding, lines)) == 1, finding
    assert "fine.png p" not in lines and "draw.fine" not in lines


def test_cards_and_margin_print_in_another_language(forge, tmp_path):
    forge("print", "everest-movers", "--lang", "de", "--cards", "22", "-o", "de.pdf")
    text = Pdf(tmp_path / "de.pdf").text
    assert "Bogen 1 von 1" in text and "STEPS" not in text
    assert "no deck or translation in 'de'" in forge.refused("print", "small", "--lang", "de")
