"""`simulate everest --set` and `--each-card`, and the shuffles that pair their games."""

from collections import Counter
from random import Random

import pytest

from cardforge.games.everest.tuning.simulation import in_places_of, shuffled
from tests.tuning.test_simulate import everest, write_movers


def test_a_change_is_tried_and_not_made(forge):
    file = forge.file("everest-movers", "everest")
    before, plain = file.read_bytes(), everest(forge, 60)
    changes = ["everest-movers steps:1 copies=2", "everest-movers steps:4 copies=12"]
    tried = everest(forge, 60, "--set", changes[0], "--set", changes[1])
    assert tried["changes"] == [{"set": change, "rows": 1} for change in changes]
    assert (tried["against"]["won"], tried["against"]["movers"]) == (plain["won"], plain["movers"])
    assert tried["against"]["movers_difference"] < 0 and tried["against"]["movers_significant"]
    assert file.read_bytes() == before
    assert everest(forge, 60) == plain


def test_a_change_that_touches_no_game_changes_none(forge):
    tried = everest(forge, 40, "--set", "everest-equipment items:ladder weight=9")["against"]
    assert (tried["difference"], tried["movers_difference_interval"]) == (0, [0, 0])


def test_pairing_narrows_the_interval(forge):
    tried = everest(forge, 200, "--set", "everest-equipment items:ladder items=rope")
    low, high = tried["against"]["difference_interval"]
    rate_low, rate_high = tried["win_rate_interval"]
    assert high - low < 0.6 * 2**0.5 * (rate_high - rate_low)


def test_each_card_ranks_the_card_that_wins_the_game_first(forge):
    board = "position,kind,star,situation,needs\n0,base,,,\n1,trouble,1,,rope\n2,summit,,,\n"
    forge.file("board", "everest").write_text(board, "utf-8")
    cards = "id,items,weight,starter,copies\na,map,0,no,1\nb,rope,0,yes,1\nc,map,0,no,2\n"
    forge.file("everest-equipment", "everest").write_text(cards, "utf-8")
    write_movers(forge, {1: 6})
    best, *rest = everest(forge, 20, "--each-card")["each_card"]
    assert (best["card"], best["worth"], best["significant"]) == ("rope (starter)", 1, True)
    assert [(each["card"], each["copies"], each["worth"]) for each in rest] == [
        ("mover 1", 6, 0),
        ("map", 3, 0),
    ]
    assert "+100.0 points" in forge("simulate", "everest", "--games", 9, "--each-card").stdout


@pytest.mark.parametrize("cards", [[1, 2, 3], [3, 9, 1], [2, 4, 5]])
def test_a_paired_shuffle_is_fair(cards):
    places, random = in_places_of([1, 2, 3, 4, 5], cards), Random(0)
    orders = Counter(shuffled(places, random) for _ in range(3000))
    assert all(sorted(order) == sorted(cards) for order in orders)
    assert len(orders) == 6 and min(orders.values()) > 430


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["everest", "--set", "everest-movers copies=3"], "DECK QUERY FIELD=VALUE"),
        (["everest", "--set", "everest-mover steps:1 copies=3"], "did you mean 'everest-movers'"),
        (["everest", "--set", "everest-movers steps:9 copies=3"], "nothing in everest-movers"),
        (["everest", "--set", "everest-movers steps:1 steps=0"], "steps"),
        (["everest", "--set", "everest-movers steps:1 steps="], "steps"),
        (["everest", "--set", "everest-board star:1 position=6"], "position of its own"),
        (["everest", "--set", "everest-board 'Ice needs=map"], "not closed"),
        (["everest", "--set", "small id:* points=1"], "not with small"),
        (["everest", "--each-card", "--sweep"], "one game"),
        (["activity", "--each-card"], "not simulated with"),
    ],
)
def test_a_bad_question_gets_one_line(forge, arguments, cause):
    [line] = forge.refused("simulate", *arguments).splitlines()
    assert cause in line
