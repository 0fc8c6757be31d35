"""`simulate`, and the bots behind it."""

from dataclasses import replace
from random import Random

import pytest

from cardforge.games.everest.bots import BOTS
from cardforge.games.everest.referee import effects, rules
from cardforge.games.everest.referee.route import route_of
from cardforge.games.everest.referee.setup import from_route
from cardforge.games.everest.tuning.simulation import shuffled
from cardforge.workspace import Workspace
from tests.conftest import small_workspace


def everest(forge, games, *options):
    return forge.json("simulate", "everest", "--games", games, "--jobs", 1, *options)


def write_movers(forge, copies_by_steps):
    rows = "".join(f"m{steps},{steps},{copies}\n" for steps, copies in copies_by_steps.items())
    forge.file("everest-movers", "everest").write_text(f"id,steps,copies\n{rows}", "utf-8")


def test_the_shipped_everest_meets_its_targets(forge):
    greedy = everest(forge, 500)
    assert 0.70 <= greedy["win_rate"] <= 0.85
    assert greedy["unfinished"] == 0
    assert 40 <= greedy["movers"] <= 55
    assert greedy["stars"][0]["share"] <= 0.2
    assert greedy["never_used"] == []
    assert everest(forge, 200, "--variant", "challenge")["win_rate"] <= greedy["win_rate"] - 0.1
    assert everest(forge, 100, "--bot", "random")["win_rate"] < 0.05
    assert everest(forge, 25, "--bot", "planner", "--variant", "backpack")["win_rate"] >= 0.5


def test_the_other_routes_meet_their_targets_and_are_lost_at_stars(forge):
    easy = everest(forge, 300, "--deck", "everest-foothills")
    hard = everest(forge, 200, "--deck", "everest-north-face", "--bot", "planner")
    assert 0.88 <= easy["win_rate"] <= 0.96 and easy["minutes"] <= 14
    assert 0.70 <= hard["win_rate"] <= 0.85 and hard["minutes"] <= 25
    assert easy["lost"] == easy["out_of_movers"] == hard["out_of_movers"] == 0
    assert hard["stars"][0]["position"] > 30


def test_the_figures_add_up(forge):
    result = everest(forge, 60, "--variant", "challenge")
    assert result["won"] + result["rescued"] + result["lost"] + result["unfinished"] == 60
    low, high = result["win_rate_interval"]
    assert low < result["win_rate"] == round(result["won"] / 60, 6) < high
    by_stars = sum(star["defeats"] for star in result["stars"])
    assert by_stars and result["out_of_movers"]
    assert by_stars + result["out_of_movers"] == result["rescued"] + result["lost"]


def test_the_result_depends_on_the_seed_and_not_on_the_cores(forge, monkeypatch):
    alone = everest(forge, 110, "--variant", "quick")
    assert everest(forge, 110, "--variant", "quick", "--jobs", 2) == alone
    # Beside another thread, as on Windows, the workers start afresh.
    monkeypatch.setattr("threading.active_count", lambda: 2)
    assert everest(forge, 110, "--variant", "quick", "--jobs", 2) == alone
    assert everest(forge, 110, "--variant", "quick", "--seed", 1)["movers"] != alone["movers"]


def test_against_tells_a_change_from_noise(forge, tmp_path):
    before = small_workspace(tmp_path / "before").root
    same = everest(forge, 30, "--against", before)["against"]
    assert (same["difference"], same["significant"]) == (0, False)

    write_movers(forge, dict.fromkeys(range(1, 6), 6))
    easier = everest(forge, 100, "--against", before)["against"]
    assert easier["significant"] and easier["difference_interval"][0] > 0
    assert easier["movers_difference"] < 0
    assert (
        "more than noise" in forge("simulate", "everest", "--games", 30, "--against", before).stdout
    )
    assert not (before / "cardforge.db").exists()


def test_a_sweep_has_every_player_count_and_variant(forge):
    tables = everest(forge, 2, "--sweep")["tables"]
    assert {(table["players"], *table["variants"]) for table in tables} == {
        (players, *variant)
        for players in range(2, 7)
        for variant in ([], ["quick"], ["challenge"], ["backpack"], ["by-the-book"])
    }
    assert "by-the-book" in forge("simulate", "everest", "--games", 1, "--sweep").stdout


def test_a_card_that_no_star_needs_is_named(forge):
    with forge.file("everest-equipment", "everest").open("a") as file:
        file.write("spare,kazoo,0,no,1\n")
    assert everest(forge, 40)["never_used"] == ["kazoo"]


def test_a_deck_that_cannot_finish_is_warned_of_and_stopped(forge):
    write_movers(forge, {99: 30})
    result = forge("simulate", "everest", "--games", 2)
    assert "no mover shows 1" in result.stderr
    assert "2 games, stopped after 500 movers" in result.stdout


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("kind", BOTS)
def test_a_bot_plays_legally_and_never_by_cards_that_it_cannot_see(forge, kind, hidden):
    setup = from_route(route_of(Workspace(forge.root).declared()), 3, ["backpack", "quick"])
    random = Random(1)

    def chance(state):
        return shuffled(rules.to_shuffle(state), random)

    state = effects.start(setup)
    effects.settle(setup, state, chance)
    bot, twin = BOTS[kind](setup, Random(2)), BOTS[kind](setup, Random(2))
    while state.outcome is None:
        other = replace(
            state, mover_pile=state.mover_pile[::-1], equipment_pile=state.equipment_pile[::-1]
        )
        if hidden:
            hands = enumerate(state.movers)
            movers = (hand if seat == state.seat else (4,) * len(hand) for seat, hand in hands)
            other.movers = tuple(movers)
        actions = rules.legal_actions(setup, state)
        action = bot.choose(rules.view(setup, state, hidden), actions)
        assert action in actions
        assert twin.choose(rules.view(setup, other, hidden), actions) == action
        effects.advance(setup, state, action)
        effects.settle(setup, state, chance)


def test_activity_is_played_by_3_to_10_and_owns_up_to_its_assumptions(forge):
    result = forge.json("simulate", "activity", "--games", 8)
    assert [table["players"] for table in result["tables"]] == list(range(3, 11))
    for table in result["tables"]:
        assert 2 < table["rounds"] < 7 and 10 < table["minutes"] < 80
        assert sum(seat["win_rate"] for seat in table["seats"]) == pytest.approx(1, abs=1e-4)
    text = " ".join(forge("simulate", "activity", "--games", 2, "--players", 4).stdout.split())
    assert "Guess times are an assumption" in text
    assert "nothing about how hard any term is" in text
    assert "juggler" not in text


def test_activity_takes_its_guess_times_from_enough_playtests(forge, people_play, evening):
    def simulated():
        return forge.json("simulate", "activity", "--games", 20, "--players", 4)

    people_play(evening(), groups=8)
    assumed = simulated()
    people_play(evening())
    fitted = simulated()
    assert (assumed["model"]["source"], fitted["model"]["source"]) == ("assumed", "fitted")
    assert fitted["model"]["median_seconds"] == pytest.approx(10, abs=1.5)
    assert fitted["rounds"] < assumed["rounds"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["everest", "--players", 9], "2 to 6 players"),
        (["everest", "--variant", "quik"], "did you mean 'quick'"),
        (["everest", "--against", "."], "not a workspace"),
        (["everest", "--games", 0], "--games"),
        (["activity", "--bot", "greedy"], "--bot is for everest"),
        (["activity", "--deck", "everest-movers"], "not a deck of terms"),
    ],
)
def test_bad_usage_gets_one_line(forge, arguments, cause):
    [line] = forge.refused("simulate", *arguments).splitlines()
    assert cause in line
