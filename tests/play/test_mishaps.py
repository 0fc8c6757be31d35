"""What goes wrong at a real table, and what is chosen for play."""

import pytest

from cardforge.actions.playtesting.playing import new_game, resumed_game
from cardforge.games.activity.screen.terminal import guesser_keys
from cardforge.model.errors import CardforgeError
from cardforge.play.config import GameConfig
from cardforge.workspace import Workspace
from tests.conftest import SMALL_DECK
from tests.play.sitting import Sitting


@pytest.fixture
def sit(activity):
    return lambda players="Ann,Ben,Cy": Sitting(activity.forge.root, players)


def test_only_a_guess_within_a_moment_shares_the_last_term(sit):
    table = sit("Ann,Ben,Cy,Dee")
    table("space", "3", 5, "b", 2, "c", 8)
    with pytest.raises(CardforgeError, match="press its number first"):
        table("d")
    assert table.scores == [4, 4, 4, 0]


def test_an_initial_is_never_a_command(sit):
    table = sit("Ann,Nina,Vera,Paul,Uwe,Finn,Quin")
    table("space", "3", *"nvpufq")
    assert table.scores == [4] * 7
    assert "violation" in table("1", "!")
    assert "Ann's card was" in table("tab")


def test_who_joins_takes_nobodys_letter():
    assert guesser_keys(["Nina", "Nora", "Özil"], ["Rita", "山田"]) == ["n", "r", "o", "i", "a"]


@pytest.mark.parametrize("slip", ["n", "v", "b", "space"])
def test_a_slip_shows_no_term_before_it_can_be_undone(sit, slip):
    table = sit()
    assert "worm" not in table("space", "3", 5, slip, 2)
    if slip != "space":
        table.screen.undo()
    assert "worm" not in table(10)
    assert table.match.state.turn.current == 3


def test_a_finished_card_turns_face_up_but_a_violated_term_waits_for_that(sit):
    table = sit()
    assert "worm" not in table("space", "3", "v", 10)
    assert "ear·worm" in table("n", 4)


def test_a_guess_at_the_bell_is_told_what_to_do(sit, activity):
    table = sit()
    table("space", "3", 59.5, 1)
    with pytest.raises(CardforgeError, match="before the bell, press u, then b"):
        table("b")
    table.screen.undo()
    table("b")
    assert table.scores == [4, 4, 0]
    assert (
        "before the bell, undo"
        in activity.run("perform 1; wait 60; guessed Cy", exit_code=2).stderr
    )


def test_the_clock_says_paused_while_a_flag_holds_it(sit):
    table = sit()
    assert "running" in table("space", "1", 2)
    assert "PAUSED" in table("f")


def test_the_clock_grows_with_the_window(sit):
    screen = sit().screen
    heights = [sum("█" in str(line) for line in screen.body(rows)) for rows in (22, 40)]
    assert heights[0] == 5 and heights[1] >= 15


def test_one_key_rates_the_term_last_performed_also_after_its_turn(sit):
    table = sit()
    table("space", "1", "b", "-", "2", 61, "+")
    assert [each.rating for each in table.match.state.past[0].attempts] == [
        "easy",
        "hard",
        None,
        None,
    ]


def test_a_newcomer_takes_the_last_seat_and_a_leaver_is_passed_over(activity):
    state = activity("join Dee Dee; perform 3; guessed Dee Dee; leave Ben; end; end")
    assert (state["performer"], state["left"], state["round"]) == ("Dee Dee", ["Ben"], 1)
    assert state["scores"] == {"Ann": 4, "Ben": 0, "Cy": 0, "Dee Dee": 4}


def test_a_performer_who_leaves_hands_on_and_comes_back_with_their_score(activity):
    state = activity("join Dee; adjust Ann 7; leave Ann")
    assert (state["performer"], state["card"]) == ("Ben", 1)
    state = activity("join Dee; perform 3; guessed Cy; leave Ann; join ann; end; end; end")
    assert (state["performer"], state["round"], state["scores"]["Ann"]) == ("Ann", 2, 4)


def test_who_has_left_neither_guesses_nor_wins(activity):
    assert activity.refused("join Dee; leave Cy; perform 1; guessed Cy") == "A4"
    state = activity("join Dee; adjust Dee 60; adjust Ben 51; end; end; end; leave Dee")
    assert (state["over"], state["winners"]) == (True, ["Ben"])


def test_the_table_keeps_three_to_ten_players(activity):
    assert activity.refused("leave Cy") == "A1"
    assert activity.refused(";".join(f"join G{n}" for n in range(8))) == "A1"
    assert activity.refused("join BEN") == "A18"


def test_a_correction_after_the_end_changes_the_winner_or_reopens_the_game(activity):
    finish = "adjust Ann 52; adjust Cy 51; end; end; end"
    assert activity(f"{finish}; adjust Cy +2")["winners"] == ["Cy"]
    state = activity(f"{finish}; adjust Ann -5; adjust Cy -5")
    assert (state["over"], state["round"], state["performer"]) == (False, 2, "Ann")


def test_cards_and_only_choose_what_is_played(activity):
    assert activity("end; end", "--cards", "2-3")["card"] == 2
    state = activity("end", "--only", "mode:draw points:2..5", "--cards", "1,3")
    assert [term["term"] for term in state["terms"]] == ["couch potato"]
    for option, value, cause in (
        ("--cards", "7-9", "they run from 1 to 3"),
        ("--cards", "1;2", "such as 1-54"),
        ("--only", "term:nothing", "no term on these cards"),
    ):
        assert cause in activity.run("end", option, value, exit_code=2).stderr
    assert "not played with --cards" in activity.forge.refused("play", "everest", "--cards", 1)


def test_decks_whose_numbers_clash_are_shuffled_together(forge):
    forge.write_terms("other", [(card, f"{split}s", *rest) for card, split, *rest in SMALL_DECK])
    play = ("play", "activity", "--deck", "small", "--deck", "other", "--script", "-")
    forge(*play, input="end\n" * 5)
    drawn = [step["action"][1] for step in forge.json("replay", 1)["steps"][::2]]
    assert len({code for _, code, _ in drawn}) == 6
    assert "add its code" in forge(*play, input="card 1", exit_code=2).stderr
    assert "snowmans" in forge(*play, input="card 1 other\nperform 1").stdout


def test_warnings_before_a_game_are_in_its_language_but_for_the_findings(forge):
    forge.write_terms("klein", [*SMALL_DECK[:-1], (*SMALL_DECK[-1][:3], "")], "de")
    config = GameConfig("activity", ("Ann", "Ben", "Cy"), decks=("klein",))
    assert "klein: 1 Begriff ohne Punkte" in new_game(Workspace(forge.root), config).warnings
    assert "1 term without points" in new_game(Workspace(forge.root), config, "en").warnings[-1]
    forge("play", "everest", "--script", "-", input="pass")
    resumed = resumed_game(Workspace(forge.root), None, 1, by_script=False, language="de")
    assert "hat ein Skript gespielt" in resumed.warnings[0]


def test_the_referee_speaks_the_decks_language_but_not_to_scripts(forge):
    forge.write_terms("klein", SMALL_DECK, "de")
    played = forge("play", "activity", "--deck", "klein", "--script", "-", input="end")
    assert "P1 ends the turn." in played.stdout
    assert "P1 beendet den Zug." in forge("replay", 1).stdout
    assert "P1 ends the turn." in forge("replay", 1, "--lang", "en").stdout
    assert forge.json("replay", 1)["steps"][1]["text"] == "P1 ends the turn."
    assert "speaks en, de, not 'xx'" in forge.refused("replay", 1, "--lang", "xx")
