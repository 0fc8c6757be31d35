"""The variant of E27, through scripts on the test track of conftest.py."""

import pytest

from cardforge.games.everest.bots import BOTS
from tests.play.test_everest import held, pick

BOOK = ("--variant", "by-the-book")
RETREATING = "move 2; decline; move 4; move 4"


def test_scenario_24_the_team_may_turn_round(everest):
    turned = everest(f"{RETREATING}; move 1; turn", *BOOK)
    before = everest(f"{RETREATING}; move 1", *BOOK)
    assert pick(turned, "position", "retreating", "phase") == (9, False, "move")
    assert pick(turned, "seat", "equipment") == pick(before, "seat", "equipment")
    on_top = everest(f"{RETREATING}; move 1; turn; move 3", *BOOK)
    assert pick(on_top, "position", "leg") == (12, "down")
    assert everest.refused(f"{RETREATING}; turn", *BOOK) == "E27"
    assert everest.refused(f"{RETREATING}; move 3; turn", *BOOK) == "E27"


def test_scenario_25_a_team_that_can_pay_may_decline(everest):
    everest.equip("rope+axe")
    state = everest("move 1; move 3; decline", *BOOK)
    assert (pick(state, "position", "target", "paid"), held(state)) == ((4, 0, []), ["rope+axe"])
    assert everest.refused("move 1; move 3; decline") == "E14"
    assert everest.refused("move 1; move 3; move 1", *BOOK) == "E27"


def test_scenario_26_only_the_team_says_that_it_is_stuck(everest):
    everest.equip("whistle", pile=[])
    assert pick(everest("move 1; move 3", *BOOK), "target", "outcome") == (0, None)
    assert everest("move 1; move 3; stuck", *BOOK)["outcome"] == "rescued"


def test_turning_takes_the_variant_and_a_retreat(everest):
    assert everest.refused(f"{RETREATING}; turn") == "E16"
    assert everest.refused("move 1; turn", *BOOK) == "E27"


def test_only_stops_of_this_leg_that_lie_behind_count(everest):
    assert everest("move 7; decline; move 5; move 7", *BOOK)["target"] == 12
    slid_past_7 = "move 2; decline; move 5; decline; move 1"
    everest.board(
        "position,kind,star,situation,needs\n0,base,,,\n2,supply,,,\n6,trouble,1,,rope\n"
        "7,supply,,,\n8,slide,2,,\n12,summit,,,\n"
    )
    assert everest(f"{slid_past_7}; move 1", *BOOK)["target"] == 2


def test_a_supply_spot_on_the_way_back_does_nothing(everest):
    state = everest(f"{RETREATING}; move 3", *BOOK)
    assert pick(state, "position", "phase", "target") == (7, "move", 2)


@pytest.mark.parametrize("hidden", [(), ("--hidden",)])
@pytest.mark.parametrize("bot", BOTS)
def test_every_bot_finishes(forge, bot, hidden):
    options = ("--games", 4, "--jobs", 1, "--bot", bot, *hidden, *BOOK)
    result = forge.json("simulate", "everest", *options)
    assert result["unfinished"] == 0
    assert (result["won"] == 0) == (bot == "random")


def test_a_bot_keeps_the_whistle_and_turns_round_on_a_safe_spot(everest):
    everest.equip("whistle+rope+axe")
    everest.movers(4, 1)
    story = everest.run("", "--bot", "Ann,Ben=greedy", *BOOK, "--rule", "deal=1").stdout
    assert "declines to pay, and the team must go back to base camp." in story
    assert "back to space 3.\nThe spent movers make a new pile.\nAnn turns" in story
