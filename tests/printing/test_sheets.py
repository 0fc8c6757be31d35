"""Where cards and marks lie on the paper."""

import re

import pytest
from pytest import approx

from tests.printing.reading import WHITE, Pdf

YELLOW, BLUE = (255, 204, 0), (102, 170, 255)
A4_CUTS = [10.5 + 63 * step for step in range(4)], [16.5 + 88 * step for step in range(4)]


def is_dark(color):
    return max(color) < 150


@pytest.mark.parametrize(("cards", "pages"), [(1, 2), (8, 2), (9, 2), (10, 4), (18, 4), (19, 6)])
def test_no_page_is_blank_and_no_card_is_lost(probe, cards, pages):
    probe.cards(cards)
    pdf = probe.pdf()
    assert len(pdf) == pages
    for side, letter in enumerate("FB"):
        shown = [re.findall(rf"{letter}(\d+)", page.text) for page in pdf[side::2]]
        assert all(shown)
        assert sorted(int(number) for page in shown for number in page) == [*range(1, cards + 1)]


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_nine_cards_lie_centred(probe, paper, size):
    probe.cards(9)
    page = probe.pdf("--paper", paper)[0]
    assert (page.width, page.height) == approx(size, abs=0.01)
    for index in range(9):
        row, column = divmod(index, 3)
        place = size[0] / 2 + 63 * (column - 1), size[1] / 2 + 88 * (row - 1.5) + 15
        assert page.find(f"F{index + 1}").center == approx(place, abs=0.2)


@pytest.mark.parametrize("size", ["standard", "88x63", "tarot"])
@pytest.mark.parametrize(
    ("paper", "flip", "sideways"),
    [
        ("a4", "long", True),
        ("letter", "short", False),
        ("297x210", "long", False),
        ("297x210", "short", True),
    ],
)
def test_each_back_is_behind_its_front_and_the_same_way_up(probe, size, paper, flip, sideways):
    probe.cards(10)
    pdf = probe.pdf("--paper", paper, "--flip", flip, "--size", size)
    assert f"/Duplex /DuplexFlip{flip.title()}Edge".encode() in pdf.data
    assert b"/PrintScaling /None" in pdf.data
    for fronts, backs in zip(pdf[::2], pdf[1::2], strict=True):
        assert f"flip on {flip} edge" in fronts.text
        # The name stands near the card's top, so it meets its partner only if the tops meet.
        for number in re.findall(r"F(\d+)", fronts.text):
            x, y = fronts.find(f"F{number}").center
            behind = (fronts.width - x, y) if sideways else (x, fronts.height - y)
            assert backs.find(f"B{number}").center == approx(behind, abs=0.3)


def test_a_part_filled_sheet_keeps_the_grid(probe):
    probe.cards(10)
    pdf = probe.pdf()
    assert pdf[2].find("F10").center == approx(pdf[0].find("F1").center, abs=0.2)
    assert pdf[3].colors()(40, 60) == WHITE
    assert pdf[3].colors()(170, 60) == BLUE


def test_offset_moves_the_backs_alone(probe):
    plain, moved = probe.pdf(), probe.pdf("--offset", "1.5,-2")
    x, y = plain[1].find("B1").center
    assert moved[1].find("B1").center == approx((x + 1.5, y - 2), abs=0.01)
    assert moved[0].find("F1") == plain[0].find("F1")


def test_fronts_and_backs_alone_are_the_halves_of_duplex(probe):
    probe.cards(10)
    both, fronts, backs = (probe.pdf("--layout", each) for each in ("duplex", "fronts", "backs"))
    assert (len(fronts), len(backs)) == (2, 2)
    assert fronts[1].find("F10") == both[2].find("F10")
    assert backs[1].find("B10") == both[3].find("B10")
    assert "B1" not in fronts.text and "F1" not in backs.text


@pytest.mark.parametrize("options", [(), ("--paper", "letter"), ("--size", "mini")])
def test_folding_lays_each_back_on_its_front(probe, options):
    probe.cards(3)
    [page] = probe.pdf("--layout", "fold", *options)
    for number in "123":
        (x, y), back = page.find(f"F{number}").center, page.find(f"B{number}").center
        assert back in (
            approx((page.width - x, y), abs=0.3),
            approx((x, page.height - y), abs=0.3),
        )


def test_a_cut_that_is_off_leaves_no_white_sliver(probe):
    probe.cards(4)
    fronts, backs = (page.colors() for page in probe.pdf())
    outside = [(8.5, 60), (40, 14.5), (201.5, 60), (170, 106.5), (75.5, 150), (40, 194.5)]
    for x, y in [*outside, (73.5, 60), (40, 104.5)]:
        assert (fronts(x, y), backs(210 - x, y)) == (YELLOW, BLUE)


def test_bleed_never_covers_a_neighbour(probe):
    probe.words("red", "blue")
    probe.draw('type="rect", bleed=true, fill={by="word", red="red", blue="blue"}')
    color = probe.pdf()[0].colors()
    assert (color(73, 60), color(74, 60)) == ((255, 0, 0), (0, 0, 255))


def test_the_last_sheet_has_crop_marks_and_none_crosses_a_card(probe):
    probe.cards(10)
    page = probe.pdf("--layout", "fronts")[1]
    color, (xs, ys) = page.colors(20), A4_CUTS
    assert all(is_dark(color(x, 10)) and is_dark(color(x, 285)) for x in xs[:2])
    assert all(is_dark(color(5, y)) and is_dark(color(205, y)) for y in ys[:2])
    edges = [(xs[0], ys[0] + 2), (xs[1], ys[1] - 2), (xs[0] + 2, ys[0]), (xs[1] - 2, ys[1])]
    assert {color(*place) for place in edges} == {YELLOW}


def test_ticks_where_cards_meet_outlast_the_first_cut(probe):
    probe.cards(9)
    color, (xs, ys) = probe.pdf()[0].colors(20), A4_CUTS
    assert all(is_dark(color(x + 0.7, y)) and is_dark(color(x, y + 0.7)) for x in xs for y in ys)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_ruler_is_true_and_within_a_printers_reach(probe, paper):
    page = probe.pdf("--paper", paper)[0]
    label = page.find("50 mm")
    assert label.right < page.width - 6.35 and label.bottom < page.height - 6.35
    color, (x, y) = page.colors(20), label.center
    along = [
        color(step / 20, y - 0.8) if paper == "a4" else color(x - 0.8, page.height - step / 20)
        for step in range(150, 1220)
    ]
    ticks = [step / 20 for step, each in enumerate(along) if is_dark(each)]
    assert ticks[-1] - ticks[0] == approx(50, abs=0.2)


def test_a_shop_gets_one_side_a_page_with_bleed(probe):
    probe.cards(2)
    pdf = probe.pdf("--layout", "shop", "--size", "poker")
    assert [page.text.split()[0] for page in pdf] == ["F1", "B1", "F2", "B2"]
    for page, paper in zip(pdf, (YELLOW, BLUE) * 2, strict=True):
        assert page.pdfium.get_mediabox() == page.pdfium.get_bleedbox(False) == (0, 0, 198, 270)
        assert page.pdfium.get_trimbox(False) == (9, 9, 189, 261)
        assert page.colors()(0.1, 0.1) == page.colors()(69.6, 95) == paper


@pytest.mark.parametrize(
    ("size", "millimetres"),
    [("euro", (59, 92)), ("44,5x68", (44.5, 68)), ("2.5x3.5in", (63.5, 88.9))],
)
def test_sizes_are_named_or_measured(probe, size, millimetres):
    page = probe.face("--size", size)
    assert (page.width - 6.35, page.height - 6.35) == approx(millimetres, abs=0.01)


@pytest.mark.parametrize("options", [("--size", "250x300"), ("--size", "150x200", "--layout=fold")])
def test_a_card_larger_than_the_paper_is_refused(probe, options):
    assert "will not fit on paper of 210x297 mm" in probe.refusal(*options)


@pytest.mark.parametrize("flip", ["long", "short"])
def test_the_test_sheet_names_the_offset_that_undoes_a_drift(probe, tmp_path, flip):
    probe("align", "--flip", flip, "-o", "align.pdf")
    front, back = Pdf(tmp_path / "align.pdf")
    near, far, drift = front.colors(10), back.colors(10), (-1.5, 2.5)

    def lines_meet(x, y):
        behind = (210 - x, y) if flip == "long" else (x, 297 - y)
        return is_dark(near(x, y)) and is_dark(far(behind[0] - drift[0], behind[1] - drift[1]))

    # Each scale has 17 lines, 10 mm apart, from -4 to 4.
    xs = [step / 2 - 4 for step in range(17) if lines_meet(25 + 10 * step, 55)]
    ys = [step / 2 - 4 for step in range(17) if lines_meet(36, 92.5 + 10 * step)]
    assert (xs, ys) == ([1.5], [-2.5])
    assert front.find("-4").center[0] == approx(25, abs=0.3)
