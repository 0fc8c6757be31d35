"""Balance for cards of one row: the cost curve, the cards far off it, and sample hands."""

import random
from fractions import Fraction
from itertools import combinations

import pytest
from pytest import approx

GAME = """
format = 3
decks.market.language = "en"
[kinds.card.fields]
name = {}
type = { type = "choice", choices = ["crew", "house", "event"] }
cost = { type = "integer", also = ["X"] }
points = { type = "integer" }
power = { type = "integer" }
copies = { type = "copies" }
"""
ORDINARY = [
    "Porter,crew,1,0,1,4",
    "Baker,crew,2,1,1,3",
    "Pilot,crew,3,1,2,3",
    "Watchman,crew,2,0,2,2",
    "Surgeon,crew,4,2,1,2",
    "Mayor,crew,6,4,4,1",
    "Shed,house,2,1,,3",
    "Clock Tower,house,5,4,,2",
    "Barn,house,3,2,,3",
    "Stall,house,3,1,,3",
    "Fire,event,0,,,3",
    "Feast,event,6,,,1",
    "Riot,event,X,,,2",
]
MILL = "Mill,house,4,9,,2"


@pytest.fixture
def market(forge):
    def write(*rows, balance=""):
        (folder := forge.root / "content/market").mkdir(exist_ok=True)
        (folder / "game.toml").write_text(
            GAME + (balance and f"[kinds.card.balance]\n{balance}\n"), "utf-8"
        )
        lines = [f"c{number},{row}" for number, row in enumerate(rows)]
        header = "id,name,type,cost,points,power,copies"
        (folder / "market.csv").write_text("\n".join([header, *lines]), "utf-8")
        return forge

    return write


def far_off(forge, *query):
    return [each["name"] for each in forge.json("balance", "market", *query)["outliers"]]


@pytest.mark.parametrize("balance", ["", 'cost = "cost"', "worth = { points = 1, power = 0.5 }"])
def test_a_bargain_is_found_by_balance_check_and_the_report(market, tmp_path, balance):
    forge = market(MILL, *ORDINARY, balance=balance)
    assert [each["id"] for each in forge.json("balance", "market")["outliers"]] == ["c0"]
    verdict = "is too strong: it is worth 9, and at a cost of 4, about"
    assert f"'Mill' {verdict}" in forge("balance", "market").stdout
    assert "off-curve" in forge("check", "market", "--strict", exit_code=1).stdout
    forge("report", "--games", 0, "-o", "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert verdict in page.partition("Far off the curve")[2]
    assert "house by cost" in page


def test_the_curve_counts_copies_by_type(market):
    curve = market(*ORDINARY).json("balance", "market")["curve"]
    assert curve["event"] == {"0": 3, "1": 0, "2": 0, "3": 0, "4": 0, "5": 0, "6": 1, "X": 2}
    assert curve["crew"]["2"] == 5


def test_a_query_shows_a_part_that_is_weighed_against_the_whole(market):
    forge = market(MILL, *ORDINARY)
    assert far_off(forge, "cost:4") == ["Mill"]
    assert far_off(forge, "type:crew") == []


def test_bargains_do_not_hide_each_other(market):
    assert far_off(market(MILL, "Mint,house,2,9,,1", *ORDINARY)) == ["Mint", "Mill"]


def test_a_dud_is_found_and_can_be_waived(market):
    fair = [f"House {n},house,{n % 6 + 1},{n % 6 + 1 + n % 2},,1" for n in range(14)]
    forge = market("Ruin,house,6,1,,1", *fair)
    assert "'Ruin' is too weak" in forge("check", "market").stdout
    forge("waive", "market", "off-curve", "Ruin", "--reason", "its text wins the game")
    assert far_off(forge) == []


@pytest.mark.parametrize(
    "points",
    [
        lambda cost, type: cost,
        lambda cost, type: cost * (cost + 1) // 2,
        lambda cost, type: cost // 3 if type == "house" else 2 * cost,
        lambda cost, type: 2,
    ],
)
def test_a_fair_deck_raises_no_alarm(market, points):
    dice = random.Random(1)
    cards = [(dice.choice(["crew", "crew", "house"]), dice.randint(1, 7)) for _ in range(40)]
    rows = (
        f"Card {n},{type},{cost},{points(cost, type) + dice.randint(0, 2)},{dice.randint(0, 2)},1"
        for n, (type, cost) in enumerate(cards)
    )
    assert "No findings" in market(*rows)("check", "market").output


def test_fitted_weights_are_those_that_the_deck_was_made_by(market):
    grid = [(points, power) for points in range(5) for power in (0, 2, 4, 6)]
    forge = market(*(f"C{p}{q},crew,{p + q // 2},{p},{q},1" for p, q in grid))
    assert forge.json("balance", "market")["worth"] == approx({"points": 1, "power": 0.5}, abs=0.03)


@pytest.mark.parametrize(
    ("balance", "cause"),
    [
        ('cost = "name"', "balance.cost must name a field of numbers"),
        ("worth = { pionts = 1 }", "did you mean 'points'?"),
        ('worth = { points = "1" }', "balance.worth.points must be a number"),
    ],
)
def test_bad_settings_are_named(market, balance, cause):
    assert cause in market(*ORDINARY, balance=balance).refused("balance", "market")


def test_a_serial_number_is_worth_nothing(market):
    forge = market(*(f"C{n},crew,{n // 2},{n // 2 + n % 2},{n + 100},1" for n in range(12)))
    assert forge.json("balance", "market")["worth"] == {"points": 1}


def test_a_repeated_name_is_a_hint(market):
    result = market(*ORDINARY, "barn,house,3,1,,1")("check", "market", "--strict")
    assert "2 rows are called 'Barn', and differ in points" in result.stdout


def test_everests_decks_have_spreads_and_no_findings(forge):
    assert forge.json("balance", "everest-movers")["spreads"]["steps"]["1"] == 11
    assert forge.json("balance", "everest-equipment")["outliers"] == []


@pytest.mark.parametrize(
    ("query", "matching"),
    [("type:event", 3), ("name:Clock Tower", 2), ("cost:..2 type:crew", 4), ("zebra", 0)],
)
def test_the_odds_are_those_of_all_possible_hands(market, query, matching):
    forge = market(ORDINARY[0], ORDINARY[7], ORDINARY[10])
    held = [sum(card < matching for card in hand) for hand in combinations(range(9), 4)]
    [odds] = forge.json("draw", "market", "--hand", 4, "--odds", query)["odds"]
    assert odds["query"] == query
    assert odds["chances"] == [float(Fraction(held.count(n), len(held))) for n in range(5)]


def test_a_hand_holds_no_more_copies_than_the_deck_and_follows_its_seed(forge):
    arguments = "draw", "everest-movers", "--hand"
    for hand in forge.json(*arguments, 30)["hands"]:
        assert sorted(row["steps"] for row in hand) == [1] * 11 + [2] * 10 + [3] * 6 + [4] * 3
    first, again, other = (forge.json(*arguments, 9, "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other
    assert "--hand is 31, but everest-movers has 30 cards" in forge.refused(*arguments, 31)
