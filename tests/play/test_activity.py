"""Activity's rules, through scripts. Card 1 of the deck has terms of 1, 2, 4 and 5 points."""

from dataclasses import replace

import pytest

from cardforge.games.activity.referee.referee import ActivityReferee
from cardforge.play.config import GameConfig
from cardforge.play.match import Match
from cardforge.play.script import run_script
from cardforge.workspace import Workspace


def scores(state):
    return list(state["scores"].values())


@pytest.fixture
def from_position(venue):
    """Plays on from scores that no script can reach; term N is worth N + 1 points."""
    splits = ("ant", "bee", "cat", "dog")
    venue.write_terms("small", [(1, split, "draw", n) for n, split in enumerate(splits, 2)])

    def play(start, performer, script):
        referee = ActivityReferee(GameConfig("activity", ("A", "B", "C"), decks=("small",)))
        referee.prepare(Workspace(venue.root).declared(), ())
        match = Match(referee)
        match.state = replace(match.state, scores=start, performer=performer)
        match.settle()
        run_script(match, script.replace(";", "\n"), "script")
        return referee.summary(match.state)

    return play


def test_scenario_1_simultaneous_guessers_each_score_and_the_performer_once(activity):
    state = activity("perform 3; guessed Ben Cy")
    assert state["scores"] == {"Ann": 4, "Ben": 4, "Cy": 4}
    assert (state["performer"], state["over"], state["winners"]) == ("Ann", False, [])


def test_scenario_2_a_violated_term_is_closed(activity):
    assert activity.refused("perform 1; violation; guessed Ben") == "A10"
    assert activity.refused("perform 1; violation; perform 1") == "A10"


def test_scenario_3_an_abandoned_term_counts_until_the_sand_is_gone(activity, venue):
    venue.write_terms("small", [(1, "ant", "draw", 3), (1, "bee", "draw", 4)])
    retry = "perform 1; wait 20; perform 2; wait 10; perform 1"
    state = activity(f"{retry}; wait 29; guessed Ben")
    assert scores(state) == [3, 3, 0]
    assert [term["seconds"] for term in state["terms"]] == [49, 10]
    late = activity(f"{retry}; wait 30")
    assert (scores(late), late["performer"]) == ([0, 0, 0], "Ben")
    assert activity.refused(f"{retry}; wait 30; guessed Cy") == "A12"


def test_scenario_4_space_50_is_before_the_line(from_position):
    state = from_position((46, 9, 9), 2, "perform 3; guessed A; perform 1; wait 60")
    assert (scores(state), state["over"], state["performer"]) == ([50, 9, 13], False, "A")


def test_scenario_5_a_guesser_crossing_makes_this_round_the_last(from_position):
    crossing = "perform 2; guessed B"
    state = from_position((9, 48, 9), 0, crossing)
    assert (scores(state), state["performer"], state["last_round"]) == ([12, 51, 9], "A", True)
    assert not from_position((9, 48, 9), 0, f"{crossing}; end; end")["over"]
    assert from_position((9, 48, 9), 0, f"{crossing}; end; end; end")["winners"] == ["B"]


def test_scenario_6_scores_count_on_past_70(from_position):
    state = from_position((69, 68, 9), 2, "perform 4; guessed A B; perform 1; wait 60")
    assert (scores(state), state["winners"]) == ([74, 73, 14], ["A"])


def test_scenario_7_tied_leaders_share_the_win(from_position):
    state = from_position((52, 49, 9), 2, "perform 2; guessed B; perform 1; wait 60")
    assert (state["over"], state["winners"]) == (True, ["A", "B"])


def test_a_whole_game_on_one_card_of_one_term(activity, venue):
    venue.write_terms("small", [(7, "ant", "draw", 5)])
    a_round = "perform 1; guessed Ben; perform 1; guessed Ann; perform 1; guessed Ann"
    game = ";".join([a_round] * 4)
    state = activity(game)
    assert (scores(state), state["over"], state["winners"]) == ([60, 40, 20], True, ["Ann"])
    assert activity.refused(f"{game}; perform 1") == "A15"
    assert not activity(f"{game}; undo")["over"]


@pytest.mark.parametrize(
    ("script", "performer", "elapsed"),
    [
        ("wait 100", "Ann", 0),
        ("perform 1; wait 10; guessed Ben; wait 100", "Ann", 10),
        ("perform 1; wait 10; guessed Ben; wait 100; perform 2; wait 49.5", "Ann", 59.5),
        ("perform 1; wait 10; violation; wait 49", "Ann", 59),
        ("perform 1; wait 10; violation; wait 50", "Ben", 0),
        ("perform 1; wait 500; perform 1; wait 1", "Ben", 1),
        ("perform 1" + "; wait 0.1" * 600, "Ben", 0),
        ("perform 1; violation; perform 2; violation; perform 3; violation", "Ann", 0),
        (";".join(f"perform {n}; violation" for n in (1, 2, 3, 4)), "Ben", 0),
    ],
    ids=range(9),
)
def test_the_sandglass(activity, script, performer, elapsed):
    state = activity(script)
    assert (state["performer"], state["elapsed"]) == (performer, elapsed)


def test_the_two_minute_variant(activity):
    assert activity("perform 1; wait 119", "--variant", "two-minute")["performer"] == "Ann"
    assert activity("perform 1; wait 120", "--variant", "two-minute")["performer"] == "Ben"


@pytest.mark.parametrize(
    ("script", "rule"),
    [
        ("perform 5", "A2"),
        ("card 99", "A2"),
        ("perform 1; card 2", "A4"),
        ("perform 1; guessed Ann", "A4"),
        ("perform 1; guessed Zoe", "A4"),
        ("perform 1; wait -1", "A4"),
        ("guessed Ben", "A9"),
        ("perform 1; guessed Ben Ben", "A9"),
        ("perform 1; guessed Ben; guessed Cy", "A9"),
        ("perform 1; guessed Ben; perform 1", "A9"),
    ],
)
def test_an_illegal_action_names_its_line_and_rule(activity, script, rule):
    assert activity.refused(script) == rule


def test_in_order_deals_by_first_row_and_reuses_discards_as_played(activity, venue):
    venue.write_terms(
        "small", [(5, "ant", "draw", 1), (2, "bee", "draw", 1), (9, "cat", "draw", 1)]
    )
    assert [activity("end;" * turns)["card"] for turns in range(4)] == [5, 2, 9, 5]
    # The drawn card goes back on the pile when a printed one takes its place.
    assert [activity("card 9" + ";end" * turns)["card"] for turns in range(4)] == [9, 5, 2, 9]


def test_terms_are_numbered_as_printed(activity, venue):
    venue.write_terms("small", [(1, "zebra", "draw", 2), (1, "Äpfel", "draw", 2), (1, "x", "", 1)])
    assert [term["term"] for term in activity("")["terms"]] == ["x", "Äpfel", "zebra"]


def test_undo_takes_back_one_line_at_a_time(activity):
    lines = [
        "card 3",
        "wait 5",
        "perform 2",
        "flag 2 too hard",
        "guessed Cy",
        "perform 1",
        "wait 99",
    ]
    for kept in range(len(lines)):
        undone = ";".join([*lines, *["undo"] * (len(lines) - kept)])
        assert activity(undone) == activity(";".join(lines[:kept]))


def test_a_seed_fixes_the_shuffle(venue):
    venue.write_terms("small", [(n, f"term {n}", "draw", 1) for n in range(1, 60)])
    venue("sync", "--prefer", "files")

    def first_card(seed):
        play = ("play", "activity", "--seed", seed, "--script", "-", "--format", "json")
        return venue(*play, input="").stdout

    assert first_card(1) == first_card(1) != first_card(2)
