"""Round and hexagonal tokens: on the sheet, as images, in Tabletop Simulator and in the kit."""

import json
import math
import re
from itertools import combinations
from pathlib import PureWindowsPath

import pytest
from PIL import Image
from pytest import approx

from tests.printing.reading import WHITE, Pdf

YELLOW = (255, 204, 0)
TOKEN = """
shape = "{shape}"
size = {size}
draw.paper = {{ type = "rect", bleed = true, fill = "#ffcc00" }}
[draw.name]
type = "text"
text = "{letter}{{card.number}}"
y = "{y}"
height = 4
size = 7
align = "center"
"""


def make_tokens(probe, shape, size=(25, 25), count=1, y="50%"):
    for side, letter in (("front", "F"), ("back", "B")):
        template = TOKEN.format(shape=shape, size=list(size), letter=letter, y=y)
        probe.write(f"templates/{side}.toml", template)
    probe.cards(count)


def centres(page):
    return {n: page.find(f"F{n}").center for n in re.findall(r"F(\d+)", page.text)}


@pytest.mark.parametrize(
    ("shape", "size", "across", "most"), [("circle", 25, 25, 76), ("hexagon", 40, 34.64, 36)]
)
def test_tokens_lie_close_with_a_bleed_each(probe, shape, size, across, most):
    make_tokens(probe, shape, (size, size), 80)
    places = centres(probe.pdf()[0]).values()
    assert len(places) == most
    assert min(math.dist(*pair) for pair in combinations(places, 2)) == approx(across + 3, abs=0.4)
    for x, y in places:
        assert min(x, y, 210 - x, 297 - y) > 6 + across / 2


@pytest.mark.parametrize("options", [(), ("--flip", "short"), ("--paper", "letter", "--gap", 5)])
@pytest.mark.parametrize(("shape", "size"), [("circle", (25, 25)), ("hexagon", (35, 40))])
def test_each_back_is_behind_its_front_and_the_same_way_up(probe, shape, size, options):
    make_tokens(probe, shape, size, 17, y="30%")
    fronts, backs = probe.pdf(*options)
    places = centres(fronts)
    assert len(places) == 17
    for number, (x, y) in places.items():
        behind = (x, fronts.height - y) if "short" in options else (fronts.width - x, y)
        assert backs.find(f"B{number}").center == approx(behind, abs=0.3)


def test_the_cut_line_is_on_the_front_and_inside_the_bleed(probe):
    make_tokens(probe, "circle")
    for page, name in zip(probe.pdf(), ("F1", "B1"), strict=True):
        (x, y), color = page.find(name).center, page.colors(20)
        ray = [color(x + step / 28.28, y + step / 28.28) for step in range(200, 300)]
        assert (ray[0], ray[70], ray[95]) == (YELLOW, YELLOW, WHITE)  # at 10, 13.5 and 14.75 mm
        assert any(max(each) < 150 for each in ray[42:58]) == (name == "F1")


@pytest.mark.parametrize(("shape", "share"), [("circle", math.pi / 4), ("hexagon", 0.6495)])
def test_an_image_is_clear_outside_the_cut(probe, tmp_path, shape, share):
    make_tokens(probe, shape)
    probe("images", "probe", "-o", "images")
    with Image.open(tmp_path / "images/probe-001.png") as image:
        assert image.getpixel((3, 3))[3] == 0
        assert image.getpixel((147, 60)) == (*YELLOW, 255)
        assert image.getchannel("A").resize((1, 1), Image.BOX).getpixel((0, 0)) == approx(
            255 * share, abs=2
        )


def test_a_size_for_cards_leaves_tokens_as_they_are(probe):
    make_tokens(probe, "circle")
    assert probe.face("--size", "poker").width == approx(25 + 6.35, abs=0.01)
    assert probe.face("--size", "30x30").width == approx(30 + 6.35, abs=0.01)


def test_text_in_a_corner_is_outside_the_cut(probe):
    text = 'draw.it = { type = "text", text = "9", top = 3, height = 4, left = 3.5 }'
    probe.front(f"size = [25, 25]\n{text}")
    assert "outside-safe-area" not in probe("check", "probe").output
    probe.front(f'shape = "circle"\n{text}')
    assert "outside-safe-area" in probe("check", "probe").output


def test_an_unknown_shape_is_refused(probe):
    make_tokens(probe, "hexagone")
    assert "shape is 'hexagone'; did you mean 'hexagon'?" in probe.refusal()


@pytest.fixture
def coins(probe):
    """A game of 40 cards and 32 tokens, of which the latter have no template for their backs."""
    kinds = """
[kinds.card]
fields = { name = {}, copies = { type = "copies" } }
[kinds.token]
front = "front"
fields = { name = {}, copies = { type = "copies" } }
[decks]
probe = { kind = "card", language = "en" }
tokens = { kind = "token", language = "en" }
"""
    probe.write("content/probe/game.toml", kinds)
    probe.write("content/probe/probe.csv", "name,copies\nCook,40\n")
    probe.write("content/probe/tokens.csv", "name,copies\nCoin,30\nFood,2\n")
    probe.front('shape = "circle"\ndraw.it = { type = "text", text = "{name}", align = "center" }')
    return probe


def test_tabletop_simulator_gets_round_tiles(coins):
    coins("build", "probe", "--for", "tts")
    folder = coins.root / "output/probe/tts"
    deck, *tiles = json.loads((folder / "probe-en.json").read_text("utf-8"))["ObjectStates"]
    assert deck["Name"] == "DeckCustom"
    assert [tile["Nickname"] for tile in tiles] == ["Coin"] * 30 + ["Food"] * 2
    assert {(tile["Name"], tile["CustomImage"]["CustomTile"]["Type"]) for tile in tiles} == {
        ("Custom_Tile", 2)
    }
    assert len({tuple(tile["Transform"].values()) for tile in tiles}) == 32
    names = {PureWindowsPath(tile["CustomImage"]["ImageURL"]).name for tile in tiles}
    assert names == {file.name for file in folder.glob("tokens-*.png")}
    assert len(names) == 2


def test_the_kit_counts_tokens_and_keeps_them_in_a_box_of_card_size(coins):
    coins("build", "probe")
    folder = coins.root / "output/probe"
    assert "along their outlines" in Pdf(folder / "00-start-here-en.pdf").text
    cards, pieces, _ = Pdf(folder / "box-en.pdf")
    assert {"Probe: 40 cards", "32 tokens"} <= set(map(str.strip, cards.text.splitlines()))
    assert "Pieces" in pieces.text
    assert pieces.find("Contents").points == cards.find("Contents").points


def test_an_icon_in_the_rules_is_drawn(coins):
    square = '<rect width="1" height="1" fill="#ffcc00"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">{square}</svg>'
    coins.write("templates/icons/ducat.svg", svg)
    coins.write("content/probe/rules.md", "Take :ducat: now, but :nothing: at 10:30:45.")
    coins("build", "probe")
    [page] = Pdf(coins.root / "output/probe/rules-en.pdf")
    before, after = page.find("Take"), page.find("now")
    assert page.colors()((before.right + after.left) / 2, before.center[1]) == YELLOW
    assert "ducat" not in page.text
    assert ":nothing: at 10:30:45" in page.text
