"""Slips at Activity's table, on the keyboard and the phone: what is scored, timed and shown."""

import json
from random import Random

import pytest

from cardforge.games.activity.phrases import short_names
from cardforge.model.errors import CardforgeError
from cardforge.play.match import Match, as_stored
from tests.play.sitting import Sitting


@pytest.fixture
def table(activity):
    """Ann has the first card on her phone. Its third term is worth 4."""
    sitting = Sitting(activity.forge.root, "Ann,Ben,Cy,Dee")
    sitting.tap("look")
    return sitting


def left(table):
    return round(table.table.clock().left, 1)


def seen(table, device):
    return json.dumps(table.page.view(device), ensure_ascii=False)


def test_only_the_phone_that_asked_gets_the_card_and_plays(table):
    assert "ear·worm" in seen(table, "first")
    table.tap("perform", 3)
    for verb in ("look", "guessed", "undo", "end", "redraw"):
        assert "not possible" in table.tap(verb, 1, "second")
    assert "worm" not in seen(table, "second")
    table.table.free_card()
    table.tap("look", device="second")
    assert "worm" in seen(table, "second") and "worm" not in seen(table, "first")


def test_the_last_turns_phone_does_not_get_the_next_card(table):
    table("n", 4)
    table.tap("look", device="second")
    assert not any(term["text"] for term in table.page.view("first")["terms"])
    assert table.tap("flag", 1, text="typed meanwhile") == ""


def test_a_card_that_the_wrong_person_saw_is_put_away(table, activity):
    assert table.tap("redraw", device="second") == ""
    assert table.page.view("first")["stage"] == "between"
    table.tap("look", device="second")
    assert (table.match.state.turn.card.number, table.match.state.performer) == (2, 0)
    assert activity("redraw; end")["card"] == 3
    assert activity.refused("perform 1; redraw") == "A4"


def test_a_guesser_is_corrected_in_place_while_the_sand_runs(table):
    table("3", 20, "b", 4, "1", 12)
    assert table.tap("correct", 3, seats=(2,)) == ""
    table(5, "d")
    assert (table.scores, table.times(), left(table)) == ([5, 0, 4, 1], [17, 0, 20, 0], 23)


def test_undo_keeps_the_time_that_has_passed_and_spoils_what_it_cannot_know(table):
    table("3", 20, "b", 4, "1", 12, "undo")
    assert "Undone: the guess. Ann -4, Ben -4." in table("undo")
    assert left(table) == 28
    table("c", 4, "1", 1, "d", 4, "2", 7, "b")
    assert table.times() == [None, 7, None, 0]


def test_the_term_after_a_mistaken_number_is_no_evidence(table):
    table("1", 9, "undo", "2", 3, "b")
    assert (table.times()[:2], left(table)) == ([None, None], 48)


@pytest.mark.parametrize(("later", "seconds"), [(2, 5), (4, None)])
def test_terms_that_all_have_read_before_an_undo_are_no_evidence(table, later, seconds):
    table("3", 20, "b", 4, "n", later, "undo", "1", 5, "c")
    assert table.times()[::2] == [seconds, 20]


def test_undoing_a_remark_leaves_the_time_alone(table):
    table("3", 5, "+", 6, "undo", 2, ">", 1, "b")
    assert table.times()[2] == 14
    assert table.match.state.turn.attempts[2].rating == "hard"


def test_redo_brings_back_the_points_and_the_true_time(table):
    table("3", 20, "b", 2, "undo", 5)
    assert "Redone: Ben guessed term 3 in 20 s" in table(">")
    assert (table.scores, table.times()[2]) == ([4, 4, 0, 0], 20)
    table("undo", "c")
    with pytest.raises(CardforgeError, match="nothing to redo"):
        table(">")


def test_a_turn_that_has_run_cannot_be_undone_into_the_last(table):
    table("n", 4, "space", "1", 10, "undo")
    with pytest.raises(CardforgeError, match="cannot be undone"):
        table("undo")
    assert left(table) == 50


@pytest.mark.parametrize("outage", [15, 100])
def test_a_guess_tapped_in_an_outage_counts_from_the_tap(table, outage):
    table("3", 12)
    at, revision = table.now, table.table.revision
    table(*[0.5] * 2 * outage)
    assert table.tap("guessed", 1, at=at, revision=revision) == ""
    assert table.tap("guessed", 2, at=at + 1) == ""
    assert (table.scores, table.times()[2], left(table)) == ([4, 4, 4, 0], 12, 48)
    table.tap("perform", 1, at=table.now - 6)
    assert left(table) == 42


def test_a_tap_after_the_bell_is_late_and_the_guess_can_be_added(table):
    table("3", 59)
    revision = table.table.revision
    table(2)
    assert table.tap("guessed", 1, at=table.now, revision=revision) == "late"
    table.tap("correct", 3, seats=(1,))
    assert (table.scores, table.times()[2]) == ([4, 4, 0, 0], 60)


def test_a_second_rating_clears_the_first(table, activity):
    table("3", "+", "+")
    assert table.match.state.turn.attempts[2].rating is None
    terms = activity("flag 1 odd; rate 1 easy; unflag 1; rate 1 none")["terms"]
    assert (terms[0]["flags"], terms[0]["rating"]) == ([], None)


def test_a_correction_can_end_the_game_or_reopen_it(activity):
    last_turn = "adjust Ann 50; end; end; perform 1; guessed Ben; end"
    state = activity(f"{last_turn}; correct-last 1 Ann")
    assert (state["winners"], state["round"]) == (["Ann"], 1)
    state = activity(f"{last_turn}; correct-last 1 Ann; correct-last 1")
    assert (state["over"], state["round"], state["scores"]["Cy"]) == (False, 2, 0)
    assert activity.refused("correct 1 Ben") == "A19"


def test_long_names_keep_what_tells_them_apart():
    names = ["Maximiliane-Theresia von Müller", "Maximiliane-Theresia von Meier", "Bo"]
    assert short_names(names) == ["Maximil… Müller", "Maximil… Meier", "Bo"]


def test_the_track_tells_long_names_apart(activity):
    screen = Sitting(activity.forge.root, "Christiane,Christianus,Bo")()
    assert "Christiane " in screen and "Christianus " in screen


@pytest.mark.parametrize("seed", range(20))
def test_whatever_is_pressed_no_time_comes_back_and_the_game_replays(table, seed):
    random, longest = Random(seed), {}
    keys = [*"1234bcdvp+>/", "space", "undo", "undo", "undo", "n", 0.4, 3.5, 3.5, 11]
    for key in random.choices(keys, k=150):
        table.screen.attempt(lambda key=key: table(key))
        assert "backwards" not in table.screen.refusal
        state = table.match.state
        if state.turn and state.turn.has_begun:
            hand = len(state.past), state.turn.card.number, len(state.turn.put_away)
            # Only a slip of a moment, or a fresh card, is forgiven.
            assert state.turn.elapsed > longest.get(hand, 0) - 3
            longest = {**longest, hand: state.turn.elapsed}
    replay = Match(table.match.referee)
    replay.restore(json.loads(json.dumps([as_stored(step.action) for step in table.match.steps])))
    assert replay.state == table.match.state
    assert all(replay.story())


@pytest.mark.parametrize("seed", range(4))
def test_whatever_two_phones_tap_a_secret_goes_only_to_one_that_asked(table, seed):
    random, asked = Random(seed), {"first": {1}, "second": set()}
    verbs = ["look", "perform", "guessed", "undo"] * 3 + ["violation", "end", "redraw", "redo"]
    for verb in random.choices([*verbs, "pause", "flag", "correct"], k=200):
        device, state = random.choice(list(asked)), table.match.state
        at, turn = table.now - random.choice([0, 0, 5]), len(state.past) - random.randrange(2)
        refusal = table.tap(verb, random.randint(1, 4), device, at=at, turn=turn, seats=(1,))
        assert "backwards" not in refusal
        if verb == "look" and not refusal:
            asked[device].add(state.turn.card.number)
        table(random.choice([0.3, 0.3, 4, 25]))
        turn = table.table.turn
        for each in asked:
            shown = [term["text"] for term in table.page.view(each)["terms"]]
            if turn and turn.card.number not in asked[each]:
                assert all(t.guessers for t, text in zip(turn.attempts, shown, strict=True) if text)
