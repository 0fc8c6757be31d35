"""A route's own rules (E28), and stored games that were played under others."""

import json

import pytest

from tests.play.test_everest import pick

FORMER = ("--rule", "retreat=nearest", "--rule", "stuck=declared")
BOOK = ("--variant", "by-the-book")


@pytest.fixture
def venue(forge):
    return forge


def declare(forge, *lines):
    file = forge.root / "content/everest/game.toml"
    text = file.read_text("utf-8").replace(
        'file = "board.csv"', "\n".join(['file = "board.csv"', *lines])
    )
    file.write_text(text, "utf-8")


def test_a_route_has_its_own_numbers(forge, everest):
    declare(forge, "rules = { supply = 2, deal = 3, slide = 1 }")
    state = everest("move 2; draw")
    assert (state["equipment_pile"], sum(map(len, state["movers"]))) == (6, 2)
    assert everest("move 8")["position"] == 7
    assert everest("move 8", "--rule", "Slide = 5")["position"] == 3
    packed = everest("move 20; move 20; move 2; decline; backpack yes", "--variant", "backpack")
    assert sum(map(len, packed["movers"])) == 1


@pytest.mark.parametrize(
    ("options", "movers"),
    [
        (("--rule", "reshuffles=0"), 2),
        (("--rule", "reshuffles=2"), 6),
        (("--rule", "reshuffles=2", "--variant", "challenge"), 4),
        (("--rule", "reshuffles=0", "--variant", "challenge"), 2),
        (("--rule", "reshuffles=endless"), 500),
    ],
)
def test_the_movers_last_as_long_as_the_reshuffles(forge, everest, options, movers):
    declare(forge, "rules = { reshuffles = 1 }")
    everest.movers(20, 20)
    assert everest("", "--bot", "Ann,Ben", *options)["movers_played"] == movers


def test_the_former_rules_can_be_kept(everest):
    everest.equip(pile=[])
    assert pick(everest("move 10", *FORMER), "target", "outcome") == (7, None)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("suply=3", "--rule: suply is an unknown key; did you mean 'supply'?"),
        ("deal=0", "--rule: deal must be 1 to 12, not "),
        ("deal", "--rule: deal must be 1 to 12, not "),
        ("retreat=home", "--rule: retreat must be last-visited or nearest, not 'home'"),
    ],
)
def test_a_rule_that_cannot_be_is_refused(everest, rule, message):
    assert message in everest.run("", "--rule", rule, exit_code=2).stderr


def test_a_faulty_rule_in_the_file_is_named(forge):
    declare(forge, "rules = { slide = true }")
    place = "content/everest/game.toml: tables.everest-board.rules.slide must be 1 to 20"
    assert place in forge("simulate", "everest", exit_code=2).stderr
    assert place in forge("check", "everest-board", exit_code=1).stdout


def test_a_game_replays_under_the_rules_that_it_was_played_with(forge, everest):
    everest("move 8", "--rule", "slide=1")
    declare(forge, "rules = { slide = 5 }")
    assert forge.json("replay", 1)["position"] == 7


@pytest.mark.parametrize(
    ("options", "more", "expected"),
    [(FORMER, [], (10, 7, None)), (BOOK, [["turn"]], (10, None, None))],
)
def test_a_game_of_release_1_replays_under_its_rules(forge, everest, options, more, expected):
    everest.equip(pile=[])
    everest("move 10", *options)
    forge("playtests", "export", file := forge.root / "games.json")
    stored = json.loads(file.read_text("utf-8"))
    (game,) = stored["games"]
    del game["setup"]["components"]["rules"]
    game["setup"].pop("rules", None)
    game |= {"uid": "0" * 32, "actions": game["actions"] + more}
    file.write_text(json.dumps(stored), "utf-8")
    forge("playtests", "import", file)
    assert pick(forge.json("replay", 2), "position", "target", "outcome") == expected


def test_a_derived_route_is_a_copy_to_work_on(forge, everest):
    declare(forge, 'decks = ["everest-movers"]', "rules = { slide = 1 }")
    everest.movers(8, 1, 1, 1, 1, 1)
    forge("derive", "ridge", "--from", "everest-board")
    forge("set", "ridge", "position:1", "kind=supply")
    assert everest("move 8", "--deck", "ridge")["position"] == 7
    assert everest("move 1", "--deck", "ridge")["phase"] == "supply"
    assert everest("move 1")["phase"] == "move"
    assert "already" in forge("derive", "ridge", "--from", "everest-board", exit_code=2).stderr
    both = everest.run("", "--deck", "ridge", "--deck", "everest-board", exit_code=2)
    assert "a game is played on one" in both.stderr


def test_a_route_is_played_with_its_own_decks_whatever_they_come_to_be_called(forge):
    forge("derive", "slow", "--from", "everest-movers", "steps:1")
    declare(forge, 'decks = ["slow"]')
    forge("decks", "rename", "slow", "snail")
    assert forge.json("play", "everest", "--script", "-")["mover_pile"] == 11 - 6
    forge("decks", "delete", "snail", "--yes")
    assert forge.json("play", "everest", "--script", "-")["mover_pile"] == 30 - 6


def test_a_route_can_be_renamed_and_deleted_but_not_the_last(forge):
    forge("derive", "ridge", "--from", "everest-board")
    forge("decks", "rename", "ridge", "gully")
    assert forge.json("simulate", "everest", "--deck", "gully", "--games", 1)["route"] == "gully"
    *others, last = forge("decks").stderr.partition(": ")[2].strip(".\n").split(", ")
    for name in others:
        forge("decks", "delete", name, "--yes")
    assert "everest needs" in forge("decks", "delete", last, "--yes", exit_code=2).stderr


def test_a_space_that_becomes_trouble_gets_a_number_and_one_that_becomes_safe_loses_it(forge):
    forge("set", "everest-board", "position:7", "kind=trouble", "needs=rope")
    forge("set", "everest-board", "star:3", "kind=safe")
    forge("add", "everest-board", "position=2", "kind=trouble", "needs=axe")
    rows = forge.json("list", "everest-board")
    assert [row["star"] for row in rows[:11]] == [
        None,
        None,
        3,
        None,
        None,
        None,
        1,
        2,
        25,
        None,
        4,
    ]
    assert (rows[9]["situation"], rows[9]["needs"]) == (None, None)
    assert forge.json("check", "everest-board")["findings"] == []
