"""Everest's board follows board.csv."""

import math
import shutil
from itertools import combinations

import pytest
from PIL import Image

from cardforge.games.everest.kit.board import HEIGHT, WIDTH, lay_out


def write_board(forge, summit, stars=(), situation="Fog", needs="rope"):
    numbers = {position: number for number, position in enumerate(stars, 1)}
    lines = ["position,kind,star,situation,needs", "0,base,,,"]
    for position in range(1, summit):
        star = f"trouble,{numbers.get(position)},{situation},{needs}"
        lines.append(f"{position},{star if position in numbers else 'supply,,,'}")
    text = "\n".join([*lines, f"{summit},summit,,,\n"])
    forge.file("board", "everest").write_text(text, "utf-8")


@pytest.fixture
def build(forge, read_pdf):
    def built(*options):
        forge("build", "everest", *options)
        names = ("board-en", "board-en-large", "troubles-en")
        paths = (forge.root / f"output/everest/{name}.pdf" for name in names)
        return [path.exists() and read_pdf(path) for path in paths]

    return built


def test_a_short_track_without_stars(forge, build):
    write_board(forge, 3)
    tiles, large, strips = build()
    assert len(tiles.pages) == 4
    assert "SUMMIT" in large.text() and not strips


def test_long_situations_and_invented_items_are_set_in_full(forge, build):
    situation = "A sudden storm tears the tent away while everybody is still asleep"
    write_board(forge, 12, [4, 7], situation, "satellite telephone+rope+axe+tent+map")
    assert build()[2].text().count(f"{situation} satellite telephone Rope Ice axe Tent Map") == 2


def test_a_long_track_gets_a_larger_board_and_a_picture_for_each_star(forge, build):
    write_board(forge, 100, range(1, 100, 3))
    tiles, large, strips = build()
    assert len(tiles.pages) == 9
    assert large.numbers() == strips.numbers() == set(range(1, 34))
    assert large.cut_words(3, 3) == []


def test_on_small_paper_a_board_full_of_stars_keeps_its_numbers_off_the_joins(forge, build):
    write_board(forge, 60, range(1, 60))
    tiles, large, _ = build("--paper", "a5")
    assert len(tiles.pages) == 8 and large.cut_words(4, 2) == []


def test_a_new_star_gets_a_plain_scene_or_the_users_picture(forge, build):
    write_board(forge, 12, [4, 5, 7, 8], "Yeti!")
    replace = forge.file("board", "everest").read_text("utf-8").replace("2,Yeti!", "2,Moths")
    forge.file("board", "everest").write_text(replace, "utf-8")
    scenes = forge.root / "templates/icons/scenes"
    shutil.rmtree(scenes)  # as in a workspace from before the scenes
    scenes.mkdir()
    Image.new("RGB", (40, 10), "#ff00ff").save(scenes / "yeti.png")
    Image.new("RGB", (10, 40), "#00ff00").save(scenes / "3.png")
    first, plain, third, *_ = build()[2].scenes()
    assert [each.getpixel((29, 29)) for each in (first, third)] == [(255, 0, 255), (0, 255, 0)]
    assert len(plain.getcolors(10_000)) > 50


def test_a_track_past_the_limit_is_refused(forge):
    write_board(forge, 300)
    assert "board.csv: 301 spaces are past the limit of 300" in forge.refused("build", "everest")


@pytest.mark.parametrize("count", [2, 3, 7, 20, 36, 51, 52, 64, 77, 120, 300])
def test_spaces_stay_on_the_board_and_apart(count):
    layout = lay_out(count)
    assert len(layout.spaces) == count
    assert all(20 < x < WIDTH - 20 and 20 < y < HEIGHT - 40 for x, y in layout.spaces)
    assert min(math.dist(*pair) for pair in combinations(layout.spaces, 2)) > layout.pitch * 0.99


def test_a_routes_kit_has_its_title_its_numbers_its_length_and_its_items(forge, read_pdf):
    forge("set", "everest-north-face", "star:1", "needs=radio")
    forge("build", "everest-north-face", "everest-foothills", "--lang", "en")

    def text(route, name):
        return read_pdf(forge.root / f"output/everest/everest-{route}/{name}-en.pdf").text()

    for name in ("board", "troubles", "box", "rules"):
        assert "North Face" in text("north-face", name)
    rules = text("north-face", "rules")
    assert "deal 4 more" in rules and "radio" in rules
    assert "{" not in rules
    for name in ("board", "box", "rules"):
        assert "About 11 minutes" in text("foothills", name)
    assert "Deal 4 at a time" in text("foothills", "board")
    assert not list(forge.root.glob("output/everest/*.pdf"))


def test_the_rule_sheet_words_the_former_rules_for_a_board_that_keeps_them(forge, read_pdf):
    file, line = forge.root / "content/everest/game.toml", 'file = "board.csv"\n'
    numbers = "supply = 1, slide = 2, reshuffles = 1"
    former = f'rules = {{ retreat = "nearest", stuck = "declared", {numbers} }}\n'
    file.write_text(file.read_text("utf-8").replace(line, line + former), "utf-8")
    assert "cardforge build everest-foothills" in forge("build", "everest").stderr
    rules = read_pdf(forge.root / "output/everest/rules-en.pdf").text()
    for words in ("nearest supply spot", "may agree", "1 equipment card for", "back 2 spaces"):
        assert words in rules
    assert "but only once" in rules and "Challenge" not in rules
    assert "only once" in read_pdf(forge.root / "output/everest/board-en-large.pdf").text()
