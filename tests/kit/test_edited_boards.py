"""Everest's board follows board.csv."""

import math
from itertools import combinations

import pytest

from cardforge.games.everest.kit.geometry import HEIGHT, WIDTH, lay_out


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
    def built():
        forge("build", "everest")
        names = ("board-en", "board-en-large", "pieces-en")
        return [read_pdf(forge.root / f"output/everest/{name}.pdf") for name in names]

    return built


def test_a_short_track_without_stars(forge, build):
    write_board(forge, 3)
    tiles, large, _ = build()
    assert len(tiles.pages) == 4
    assert "SUMMIT" in large.text() and "WHAT YOU NEED" not in large.text()


def test_long_situations_and_invented_items_are_set_in_full(forge, build):
    situation = "A sudden storm tears the tent away while everybody is still asleep"
    write_board(forge, 12, [4, 7], situation, "satellite telephone+rope+axe+tent+map")
    assert build()[1].text().count(f"{situation} satellite telephone Rope Ice axe Tent Map") == 2


def test_a_long_track_gets_a_larger_board_and_a_marker_for_each_star(forge, build):
    write_board(forge, 100, range(1, 100, 3))
    tiles, large, pieces = build()
    assert len(tiles.pages) == 9
    assert large.numbers() == pieces.numbers() == set(range(1, 34))


def test_a_track_past_the_limit_is_refused(forge):
    write_board(forge, 300)
    assert "board.csv: 301 spaces are past the limit of 300" in forge.refused("build", "everest")


@pytest.mark.parametrize("count", [2, 3, 7, 20, 36, 51, 52, 64, 77, 120, 300])
def test_spaces_stay_on_the_board_and_apart(count):
    layout = lay_out(count)
    assert len(layout.spaces) == count
    assert all(20 < x < WIDTH - 20 and 20 < y < HEIGHT - 40 for x, y in layout.spaces)
    assert min(math.dist(*pair) for pair in combinations(layout.spaces, 2)) > layout.pitch * 0.99
