"""`balance` for Everest's routes and decks, and its search."""

import pytest

from cardforge.games.everest.tuning import search

SHORT = """\
position,kind,star,situation,needs
0,base,,,
1,supply,,,
2,trouble,1,Rock step,ladder+oxygen
3,trouble,2,Ice wall,shovel+food
4,safe,,,
5,trouble,3,Blizzard,medkit+pitons
6,safe,,,
7,supply,,,
8,safe,,,
9,safe,,,
10,summit,,,
"""


@pytest.fixture
def short(forge, monkeypatch):
    """A short first route, and a search that plays few games."""
    monkeypatch.setitem(search._HEATS, "greedy", ((12, 20), (3, 60), (1, 200)))
    monkeypatch.setattr("cardforge.cli.check.balance.all_cores", lambda: 1)
    forge.file("board", "everest").write_text(SHORT, "utf-8")
    return forge


def searched(forge, *options, exit_code=0):
    return forge.json("balance", "everest-board", "--games", 300, *options, exit_code=exit_code)


def test_a_routes_measures_agree_with_simulate_and_add_up(forge):
    measures = forge.json("balance", "everest-board", "--games", 12)
    simulated = forge.json("simulate", "everest", "--games", 12)
    assert {
        key: measures[key] for key in ("win_rate", "minutes", "stars")
    }.items() <= simulated.items()
    plays = {(each["bot"], each["hidden"]): each for each in measures["plays"]}
    assert len(plays) == 5
    assert plays["planner", False]["retreats"] < plays["random", False]["retreats"]
    for play in plays.values():
        assert sum(each["defeats"] for each in play["danger"]) == play["rescued"] + play["lost"]
        retreats = sum(each["retreats"] for each in play["danger"])
        assert retreats == pytest.approx(12 * play["retreats"], abs=0.01)
        assert 0.1 < play["choice_rate"] < 0.9


def test_a_route_without_trouble_has_no_danger_and_hardly_a_choice(forge):
    rows = "".join(f"{at},safe,,,\n" for at in range(1, 40))
    head = SHORT.partition("1,supply")[0]
    forge.file("board", "everest").write_text(f"{head}{rows}40,summit,,,\n", "utf-8")
    measures = forge.json("balance", "everest-board", "--games", 5)
    assert (measures["win_rate"], measures["retreats"]) == (1, 0)
    assert measures["ending"] == {
        "close_rate": 0,
        "cards_left": 30,
        "movers_left": None,
        "steps_to_go": None,
    }
    assert measures["choice_rate"] < 0.2
    assert "wins with 30 equipment cards" in forge("balance", "everest-board", "--games", 1).stdout


def test_the_decks_show_supply_against_demand_and_the_spread(forge):
    items = {each["item"]: each for each in forge.json("balance", "everest-equipment")["items"]}
    assert (items["rope"]["supply"], items["rope"]["demand"]["everest-board"]) == (4, 7)
    spread = forge.json("balance", "everest-movers")["spread"]
    assert (spread["total"], spread["steps"][0]) == (61, {"steps": 1, "cards": 11})


def test_a_search_only_proposes_and_apply_makes_one_change(short):
    target = ("--minutes", "6..8")
    proposed = searched(short, *target)
    assert proposed["before"]["minutes"] < 6 <= proposed["minutes"] <= 8
    assert short.file("board", "everest").read_text("utf-8") == SHORT
    applied = searched(short, *target, "--apply")
    assert applied["differences"] == proposed["differences"] != []
    assert short.json("simulate", "everest", "--games", 300)["minutes"] == applied["minutes"]
    assert short.json("check", "everest-board")["findings"] == []
    assert searched(short, *target, "--apply")["differences"] == []
    short("undo")
    assert len(short.json("list", "everest-board")) == 11


@pytest.mark.parametrize(
    "declared", ["", "rules = { slide = 2 }\n", "[tables.everest-board.rules]\nslide = 2\n"]
)
def test_a_changed_rule_joins_those_that_the_route_has(short, monkeypatch, declared):
    file = short.root / "content/everest/game.toml"
    line = 'file = "board.csv"\n'
    file.write_text(file.read_text("utf-8").replace(line, line + declared), "utf-8")
    monkeypatch.setattr(search.single, "space_changes", lambda *_: ())
    short.file("everest-movers", "everest").write_text("id,steps,copies\na,1,15\n", "utf-8")
    done = searched(short, "--wins", "..5", "--apply")
    rules = short.json("simulate", "everest", "--games", 1)["rules"]
    assert rules == done["before"]["rules"] | {
        key: value for each in done["differences"] for key, value in each["after"].items()
    }
    assert rules != done["before"]["rules"]


def test_a_target_out_of_reach_changes_nothing(short):
    options = ("--wins", "..5", "--minutes", "..0.1", "--apply")
    result = short("balance", "everest-board", "--games", 50, *options, exit_code=1)
    assert "out of reach" in result.stdout
    assert short.file("board", "everest").read_text("utf-8") == SHORT


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("everest-board", "--wins", "50..40"), "no range of percent"),
        (("everest-board", "--wins", "90..120"), "no range of percent"),
        (("everest-board", "--minutes", "20"), "no range of minutes"),
        (("everest-board", "--apply"), "a range of --wins or --minutes"),
        (("everest-board", "--bot", "planer"), "did you mean 'planner'"),
        (("everest-movers", "--wins", "40..50"), "are for a route"),
    ],
)
def test_a_search_that_makes_no_sense_is_refused(forge, arguments, message):
    assert message in forge("balance", *arguments, exit_code=2).stderr
