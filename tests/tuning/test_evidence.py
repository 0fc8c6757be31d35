"""What counts as fresh evidence, and what `--focus` makes of it."""

import json

from tools import validate_focus

SNOWMAN = "perform 1\nwait 9\nguessed {}\nend"


def performances(forge):
    return forge.json("calibrate", "small")["performances"]


def first_cards(forge, players, turns=1):
    return validate_focus.dealt(forge.root, turns, "--focus", "--players", players)


def test_a_card_seen_again_by_the_same_people_is_no_evidence(forge, people_play):
    people_play(SNOWMAN.format("Ben"), players="Ann,Ben,Cy")
    people_play("perform 2\nwait 3\nguessed Dee", players="cy,ann,Dee")
    people_play(SNOWMAN.format("Ben"), players="Eve,Ben,Flo")
    assert (performances(forge), forge.json("calibrate", "small")["remembered"]) == (1, 2)
    people_play(SNOWMAN.format("Gus"), players="Ann,Gus,Hal")
    assert performances(forge) == 2


def test_numbered_players_are_the_same_people_for_an_evening(forge, people_play, tmp_path):
    people_play(SNOWMAN.format("P2"), groups=3)
    forge("playtests", "export", file := tmp_path / "games.json")
    forge("playtests", "delete", 2, 3, 4, "--yes")
    export = json.loads(file.read_text("utf-8"))
    for game, started in zip(export["games"], ("06T19:00", "06T19:40", "13T19:00"), strict=True):
        game["started"] = f"2026-03-{started}:00+00:00"
    file.write_text(json.dumps(export), "utf-8")
    forge("playtests", "import", file)
    assert performances(forge) == 2


def test_a_script_takes_nothing_from_what_people_played(forge, people_play):
    people_play(SNOWMAN.format("P2"))

    def go_on(script):
        return forge("play", "--resume", "--script", "-", input=script).stderr

    assert "warning" not in go_on("flag-last 1 dull\nrate-last 1 easy\nadjust P1 2")
    assert forge.json("playtests")[0]["source"] == "people"
    assert "still counts as evidence" in go_on("perform 1\nwait 5\nguessed P3")
    [snowman] = forge.json("calibrate", "small")["terms"]
    assert (len(snowman["times"]), snowman["ratings"]["easy"], len(snowman["flags"])) == (1, 1, 1)
    go_on("undo\n" * 9 + "perform 1\nwait 1\nguessed P3")
    assert performances(forge) == 0


def test_a_rating_makes_a_suspect_from_the_first_game(forge, people_play):
    people_play("perform 2\nwait 13\nguessed P2\nperform 1\nwait 14\nguessed P2\nrate 1 hard")
    found = forge.json("calibrate", "small")
    assert [(each["id"], each["proposed"]) for each in found["suspects"]] == [("t1", 3)]
    assert found["changes"] == []
    assert "Suspect" in forge("calibrate", "small").stdout


def test_focus_returns_to_a_suspect_but_not_with_those_who_saw_it(forge, people_play):
    people_play("card 2\nperform 1\nwait 55\nend", players="Ann,Ben,Cy")
    assert first_cards(forge, "Dee,Eve,Flo") == [2]
    assert first_cards(forge, "Ann,Ben,Flo", turns=3)[-1] == 2


def test_focus_stays_with_a_card_of_usual_times(forge, people_play, evening):
    people_play("\n".join(evening().splitlines()[:12]), groups=1)
    assert first_cards(forge, "Dee,Eve,Flo") == [1]


def test_focus_begins_with_the_terms_far_from_the_middle(forge):
    points = [3, 3, 3, 3, 1, 2, 4, 5, 2, 3, 3, 4]
    forge.write_terms("small", [(n // 4 + 1, f"w{n}", "draw", p) for n, p in enumerate(points)])
    assert first_cards(forge, "Ann,Ben,Cy", turns=3) == [2, 3, 1]


def test_focus_leaves_a_settled_card_and_the_outlook_counts_down(forge, people_play, evening):
    def needed():
        return forge.json("calibrate", "small", "--cards", 1)["evenings_needed"]

    at_first = needed()
    card_one = "\n".join(evening().splitlines()[:12])
    people_play(card_one, groups=1)
    assert 0 < needed() < at_first
    people_play(card_one, groups=14)
    assert needed() == 0
    assert first_cards(forge, "Dee,Eve,Flo", turns=3)[-1] == 1


def test_a_time_that_an_undo_spoilt_is_no_evidence(forge, people_play, tmp_path):
    people_play("perform 1\nwait 1\nguessed P2\nperform 2\nwait 9\nguessed P2")
    forge("playtests", "export", path := tmp_path / "games.json")
    forge("playtests", "delete", forge.json("playtests")[0]["number"], "--yes")
    spoilt = path.read_text("utf-8").replace('["perform", 1]', '["lost", 12, [1]], ["perform", 1]')
    path.write_text(spoilt, "utf-8")
    forge("playtests", "import", path)
    assert [term["term"] for term in forge.json("calibrate", "small")["terms"]] == ["juggler"]
