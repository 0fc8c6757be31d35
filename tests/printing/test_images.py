"""`images`: PNGs for anyone, for print shops and for Tabletop Simulator."""

import json

import pytest
from PIL import Image, ImageChops, ImageStat

YELLOW, BLUE = (255, 204, 0), (102, 170, 255)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "images"


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def same_backs(probe):
    probe.write("templates/back.toml", 'draw.it = {type="rect", bleed=true, fill="#66aaff"}')


@pytest.mark.parametrize(
    ("target", "size"), [("plain", (744, 1039)), ("gamecrafter", (825, 1125)), ("mpc", (822, 1122))]
)
def test_cards_have_the_exact_size_and_colour_to_the_edge(probe, folder, target, size):
    same_backs(probe)
    probe("images", "probe", "--for", target, "-o", folder)
    assert names(folder) == ["probe-001.png", "probe-back.png"]
    for name, color in zip(names(folder), (YELLOW, BLUE), strict=True):
        with Image.open(folder / name) as image:
            assert (image.size, image.mode, round(image.info["dpi"][0])) == (size, "RGB", 300)
            assert image.getpixel((0, 0)) == image.getpixel((size[0] - 1, size[1] - 1)) == color


@pytest.mark.parametrize(("target", "trim"), [("gamecrafter", 37.5), ("mpc", 36)])
def test_bleed_lies_around_the_card_and_does_not_stretch_it(probe, folder, target, trim):
    probe.draw('type="rect", fill="black"')
    probe("images", "probe", "--for", target, "-o", folder)
    with Image.open(folder / "probe-001.png") as image:
        card = ImageChops.invert(image).getbbox()
    assert card == pytest.approx((trim, trim, trim + 750, trim + 1050), abs=1)


def test_an_image_shows_what_the_pdf_does(probe, folder):
    probe.words("the elephant in the room")
    probe("images", "probe", "--for", "gamecrafter", "-o", folder)
    printed = probe.face("--size", "poker").picture(300 / 25.4).crop((0, 0, 825, 1125))
    with Image.open(folder / "probe-001.png") as image:
        assert max(ImageStat.Stat(ImageChops.difference(image, printed)).mean) < 0.5


@pytest.mark.parametrize("top", [25, 40, 46, 60])
@pytest.mark.parametrize("turn", [0, 80])
def test_art_that_cards_share_hides_what_it_hides_in_the_pdf(probe, folder, top, turn):
    probe.words("owl", "the elephant in the room")
    probe.front(f"""
        draw.paper = {{type="rect", bleed=true, fill="#ffcc00"}}
        draw.word = {{type="text", text="{{word}}", top=35, height=14, size=20, rotate={turn}}}
        draw.bar = {{type="rect", top={top}, height=4, fill="red", stroke="blue", stroke_width=6}}
    """)
    probe("images", "probe", "--for", "gamecrafter", "-o", folder)
    pages = probe.pdf("--layout", "shop", "--size", "poker")
    for number, page in ((1, pages[0]), (2, pages[2])):
        printed = page.picture(300 / 25.4).crop((0, 0, 825, 1125))
        with Image.open(folder / f"probe-00{number}.png") as image:
            difference = ImageChops.difference(image, printed).reduce(8)
        assert max(most for _, most in difference.getextrema()) < 100


def test_equal_cards_and_odd_words_get_files_of_their_own(probe, folder):
    probe.words("owl", "owl", "../../owl")
    probe("images", "probe", "--draft", "--dpi", "30", "-o", folder)
    assert names(folder) == [f"probe-00{n}{side}.png" for n in "123" for side in ("-back", "")]


def test_images_left_from_a_larger_deck_are_pointed_out(probe, folder):
    probe.cards(2)
    probe("images", "probe", "--dpi", "30", "-o", folder)
    probe.cards(1)
    assert "3 older images" in probe("images", "probe", "--dpi", "30", "-o", folder).stderr


def test_a_large_deck_is_drawn_by_several_processes_alike(probe, folder, tmp_path):
    probe.cards(60)
    files = probe.json("images", "probe", "--dpi", "30", "-o", folder)["files"]
    probe("images", "probe", "--dpi", "30", "--cards", "60", "-o", "alone")
    assert len(set(files)) == len(names(folder)) == 120
    shared, alone = (Image.open(each / "probe-060.png") for each in (folder, tmp_path / "alone"))
    assert (shared.size, shared.tobytes()) == (alone.size, alone.tobytes())


def test_a_shops_limits_are_kept(probe):
    probe.cards(613)
    assert "at most 612" in probe.refused("images", "probe", "--for", "mpc")
    assert "choose from poker" in probe.refused(
        "images", "probe", "--for=mpc", "--size=euro", "--cards=1"
    )


class TestTabletopSimulator:
    def saved(self, probe, folder, *options):
        probe("images", "probe", "--for", "tts", "-o", folder, *options)
        [saved] = json.loads((folder / "probe.json").read_bytes())["ObjectStates"]
        return saved

    def test_each_card_id_leads_to_its_own_picture(self, probe, folder):
        same_backs(probe)
        probe.cards(72)
        probe.draw('type="rect", fill={by="word", word12="red", word72="lime", else="black"}')
        deck = self.saved(probe, folder, "--dpi", "30", "--base-url", "https://example.org/cards/")
        cards = deck["ContainedObjects"]
        assert (deck["Name"], deck["DeckIDs"]) == ("DeckCustom", [*range(100, 170), 200, 201])
        assert [card["CardID"] for card in cards] == deck["DeckIDs"]
        for card, color in ((cards[11], (255, 0, 0)), (cards[71], (0, 255, 0))):
            number, slot = divmod(card["CardID"], 100)
            sheet = deck["CustomDeck"][str(number)]
            assert sheet["BackIsHidden"] and not sheet["UniqueBack"]
            columns, rows = sheet["NumWidth"], sheet["NumHeight"]
            name = sheet["FaceURL"].removeprefix("https://example.org/cards/")
            with Image.open(folder / name) as image:
                assert image.width % columns == image.height % rows == 0
                cells = image.resize((columns, rows), Image.Resampling.NEAREST)
            assert cells.getpixel((slot % columns, slot // columns)) == color

    def test_a_full_sheet_keeps_to_the_games_limits(self, probe, folder):
        same_backs(probe)
        probe.cards(70)
        [sheet] = self.saved(probe, folder)["CustomDeck"].values()
        assert (sheet["NumWidth"], sheet["NumHeight"]) == (10, 7)
        with Image.open(next(folder.glob("*sheet*"))) as image:
            assert 4000 < max(image.size) <= 4096

    def test_one_card_is_no_deck_and_a_changed_sheet_has_a_new_address(self, probe, folder):
        before = self.saved(probe, folder, "--dpi", "30")
        probe.words("owl")
        after = self.saved(probe, folder, "--dpi", "30")
        assert (after["Name"], after["Nickname"]) == ("CardCustom", "owl")
        assert before["CustomDeck"]["1"]["FaceURL"] != after["CustomDeck"]["1"]["FaceURL"]
