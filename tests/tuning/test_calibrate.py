"""`calibrate`, and the loop that it closes."""

import pytest

from tools import validate_calibration as validation

SLOW_SNOWMAN = {(1, 1): 18}


def calibrated(forge, *options):
    return forge.json("calibrate", "small", *options)


def changes(result):
    return {change["term"]: change["proposed"] for change in result["changes"]}


def points_of(forge, term):
    return forge.json("list", "small", f"term:{term}")[0]["points"]


def test_a_slow_term_is_raised_with_its_evidence_and_nothing_is_changed(
    forge, people_play, evening
):
    people_play(evening(SLOW_SNOWMAN), groups=10)
    result = calibrated(forge)
    [change] = result["changes"]
    assert (change["term"], change["points"]) == ("snowman", 1) and change["proposed"] >= 3
    assert change["times"] == [{"seconds": 18, "guessed": True}] * 10
    assert change["likelihood_ratio"] > 20
    assert "18, 18" in forge("calibrate", "small").stdout
    assert points_of(forge, "snowman") == 1


def test_an_unguessed_time_is_a_lower_bound_and_not_a_miss(forge, people_play, evening):
    people_play(evening({(1, 1): -1, (2, 1): -18, (3, 4): -2}), groups=10)
    proposed = changes(calibrated(forge))
    assert list(proposed) == ["birthday"] and proposed["birthday"] >= 3


def test_a_slow_group_does_not_make_its_terms_hard(forge, people_play, evening):
    people_play(evening(), groups=9)
    people_play("perform 1\nwait 20\nguessed P2\nperform 2\nwait 28\nguessed P2", groups=3)
    assert changes(calibrated(forge)) == {}


def test_scripted_games_never_count(forge, evening):
    forge("play", "activity", "--players", 3, "--in-order", "--script", "-", input=evening())
    result = calibrated(forge, "--apply")
    assert (result["games"], result["performances"], result["applied"]) == (0, 0, None)


def test_with_little_evidence_it_says_so_and_lists_times_and_flags(forge, people_play):
    people_play("perform 1\nwait 50\nflag 1 Nobody knew it\nend")
    text = forge("calibrate", "small", "--apply").stdout
    assert "Too little evidence" in text and ">50" in text and "Nobody knew it" in text
    assert points_of(forge, "snowman") == 1


@pytest.mark.parametrize("edit", ["mode=explain", "term=snowball"])
def test_times_lapse_when_a_term_becomes_another_task(forge, people_play, evening, edit):
    people_play(evening(SLOW_SNOWMAN), groups=10)
    forge("set", "small", "id:t1", edit)
    result = calibrated(forge)
    assert (result["performances"], result["changes"]) == (110, [])


def test_apply_is_one_change_that_undo_takes_back(forge, people_play, evening):
    people_play(evening({**SLOW_SNOWMAN, (3, 4): 5}), groups=10)
    before = forge.file("small").read_bytes()
    result = calibrated(forge, "--apply")
    assert changes(result).keys() == {"snowman", "stage fright"}
    assert result["reprint"] == result["rebalance"] == [1, 3]
    assert points_of(forge, "snowman") == changes(result)["snowman"]
    again = calibrated(forge)
    assert (again["changes"], again["model"]) == ([], result["model"])
    forge("undo")
    assert forge.file("small").read_bytes() == before


def test_the_loop_reprints_only_the_changed_cards(forge, people_play, evening):
    forge("print", "small")
    people_play(evening({**SLOW_SNOWMAN, (3, 4): 5}), groups=10)
    text = forge("calibrate", "small", "--apply").stdout
    advice = [line.split()[1:] for line in text.splitlines() if line.startswith("  cardforge ")]
    balance, reprint = advice
    forge(*balance)
    assert forge.json(*reprint)["cards"] == [1, 3]
    assert forge.json("balance", "small")["off_target"] == []


def test_focus_deals_the_least_tested_card_first(forge, people_play):
    people_play("perform 1\nwait 5\nend\ncard 3\nperform 1\nwait 5\nend")
    for seed in range(3):
        play = "play", "activity", "--focus", "--seed", seed, "--script", "-", "--format", "json"
        assert '"card": 2,' in forge(*play, input="").stdout


def test_it_finds_most_wrong_terms_in_synthetic_playtests_and_spares_the_right():
    """One seed and a quarter of the full validation's terms, so the bars are lower."""
    evidence, truth = validation.synthetic_evidence(terms=240, performances=15, seed=1)
    score = validation.score(evidence.deck, truth, validation.by_calibration(evidence))
    assert score.found >= 0.7 and score.disturbed < 0.06


def test_a_deck_without_points_is_sent_to_simulate(forge):
    assert "simulate everest" in forge.refused("calibrate", "everest-movers")
