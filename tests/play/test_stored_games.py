"""`playtests`, `replay` and `play --resume`."""

import json

import pytest

from tests.conftest import small_workspace

TURN = "perform 3; wait 12; guessed Ben; perform 1; wait 5; perform 2; flag 2 too hard; wait 99"


@pytest.fixture
def venue(forge):
    return forge


@pytest.fixture
def other(tmp_path):
    return small_workspace(tmp_path / "other")


@pytest.fixture
def exported(forge, activity, everest, tmp_path):
    """A file with a game of each."""
    activity(TURN)
    everest.equip("rope+axe")
    everest("move 4; pay")
    forge("playtests", "export", file := tmp_path / "games.json")
    return file


def go_on(forge, script, *options):
    return forge("play", "--resume", *options, "--script", "-", "--format", "json", input=script)


def test_games_are_listed_with_who_played_them(forge, activity):
    activity("end")
    forge("play", "everest", "--players", 2, "--bot", "P1=greedy,P2=greedy", "--variant", "quick")
    games = forge.json("playtests")
    assert [(each["number"], each["game"], each["source"], each["over"]) for each in games] == [
        (1, "activity", "script", False),
        (2, "everest", "bots", True),
    ]
    assert forge.json("playtests", "--game", "everest") == games[1:]
    assert "unfinished in round 1" in forge("playtests").stdout


def test_the_list_follows_a_game_that_goes_on(forge, activity):
    activity("adjust Ann 51; end; end; perform 1; guessed Ben")
    assert forge.json("playtests")[0]["result"] == "unfinished in round 1"
    go_on(forge, "end")
    assert forge.json("playtests")[0]["result"] == "Ann wins with 51"
    go_on(forge, "undo\nundo\nguessed Ann\nend", 1)
    assert forge.json("playtests")[0]["result"] == "Ann wins with 52"


def test_the_record_holds_each_terms_time_ending_and_flags(forge, activity):
    activity(f"{TURN}; flag-last 4 nobody knows it")
    attempts = forge.json("replay", 1)["attempts"]
    assert [
        (each["term"], each["seconds"], each["ending"], each["flags"]) for each in attempts
    ] == [
        ("snowman", 5, "abandoned", []),
        ("juggler", 43, "cut-off", ["too hard"]),
        ("earworm", 12, "guessed", []),
        ("piece of cake", 0, "untried", ["nobody knows it"]),
    ]


def test_a_replay_ends_alike_after_the_decks_have_changed(forge, activity, everest):
    everest.equip("rope+axe")
    states = [activity(TURN), everest("move 4; pay; move 3; draw")]
    forge.write_terms("small", [(1, "ant", "draw", 1)])
    everest.equip("map")
    everest.board("position,kind,star,situation,needs\n0,base,,,\n1,summit,,,\n")
    for number, state in enumerate(states, 1):
        assert state.items() <= forge.json("replay", number).items()
    assert "Ann pays rope+axe." in forge("replay", 2).stdout


def test_a_resumed_game_goes_on_as_if_never_left(forge):
    assert "no unfinished game" in forge.refused("play", "--resume")
    play = ("play", "activity", "--seed", 5, "--script", "-", "--format", "json")
    whole = forge(*play, input="end\nperform 1\nwait 9\nguessed P1\nend\nend\nend").stdout
    forge(*play, input="end\nperform 1\nwait 9\nviolation")
    assert go_on(forge, "undo\nguessed P1\nend\nend\nend").stdout == whole
    assert len(forge.json("playtests")) == 2
    assert "keeps its players" in forge.refused("play", "--resume", "--players", 5)


def test_the_lines_before_an_illegal_one_are_kept(forge, activity):
    activity.refused("perform 3; guessed Ben; perform 3")
    assert forge.json("replay", 1)["scores"]["Ben"] == 4


def test_deleting_is_all_or_nothing_and_numbers_are_never_reused(forge, activity):
    activity("end")
    assert "no stored game 2" in forge.refused("playtests", "delete", 1, 2)
    assert "no stored game" in forge.refused("replay", 10**30)
    assert forge.json("playtests", "delete", 1, "--yes") == {"deleted": [1]}
    activity("end")
    assert [each["number"] for each in forge.json("playtests")] == [2]


def test_games_are_imported_once_each(forge, other, exported):
    assert other.json("playtests", "import", exported)["added"] == [1, 2]
    for workspace in (other, forge):
        assert (
            "Imported 0 games; 2 here already." in workspace("playtests", "import", exported).stdout
        )
    assert [other.json("replay", n) for n in (1, 2)] == [forge.json("replay", n) for n in (1, 2)]


def test_a_game_played_further_is_extended_and_one_that_differs_is_named(forge, other, exported):
    other("playtests", "import", exported)
    go_on(forge, "end", 1)
    go_on(forge, "pass", 2)
    go_on(other, "stuck", 2)
    forge("playtests", "export", exported)
    result = other("playtests", "import", exported)
    assert result.stdout == "Imported 0 games; 1 played further; 1 different here.\n"
    assert "game 2 went another way" in result.stderr
    assert other.json("replay", 1)["performer"] == "Cy"
    assert other.json("replay", 2)["outcome"] == "lost"


def test_a_file_that_other_tools_have_saved_is_still_the_same_games(forge, exported):
    games = json.loads(exported.read_text("utf-8"), parse_float=lambda text: int(float(text)))
    exported.write_text(json.dumps(games, indent=2, sort_keys=True), "utf-16")
    assert forge.json("playtests", "import", exported)["skipped"] == [1, 2]


def test_what_the_referee_does_not_read_is_not_stored(other, exported):
    games = json.loads(exported.read_text("utf-8"))
    games["games"][0]["setup"]["components"] = {"half a letter": "\ud800"}
    exported.write_text(json.dumps(games), "utf-8")
    assert other.json("playtests", "import", exported)["added"] == [1, 2]


@pytest.mark.parametrize("version", [1, 2])
def test_a_file_is_written_as_version_3_and_read_as_any(forge, exported, version):
    text = exported.read_text("utf-8")
    assert json.loads(text)["version"] == 3
    exported.write_text(text.replace('"version": 3', f'"version": {version}'), "utf-8")
    assert forge.json("playtests", "import", exported)["skipped"] == [1, 2]


def test_a_game_stored_with_the_old_query_prefixes_goes_on(forge, exported):
    games = json.loads(exported.read_text("utf-8"))
    games["games"][0]["uid"] = "older"
    games["games"][0]["setup"]["only"] = ["^mode:draw", "or:^~snowmen"]
    exported.write_text(json.dumps(games), "utf-8")
    assert forge.json("playtests", "import", exported)["added"] == [3]
    forge("play", "activity", "--resume", 3, "--script", "-", input="end")


FAULTS = [
    ("\n]}", "", "not valid JSON"),
    ("cardforge-playtests", "other", "not a file from `cardforge playtests export`"),
    ('"version": 3', '"version": 4', "upgrade cardforge"),
    ('"version": 3', '"version": "1"', "version: expected `int`, got `str`"),
    ('"game": "everest"', '"game": "chess"', "game 2: there is no referee for 'chess'"),
    ('["move", 4]', '["move", 9]', "game 2: action 3: this player holds no mover of 9"),
    ('["pay", 0]', '["pay", 77]', "game 2: action 4: pay[0]: expected `int` <= 1"),
    ('["wait", 12.0]', '["wait", NaN]', "game 1: action 3: wait[0]: expected `float`"),
    ('"source": "script", ', "", "game 1: setup.source"),
    ('"Ann"', '"\\ud800"', "setup.players[0]: must be text on one line"),
    ('"steps": 4', '"steps": 0', "setup.components.movers[0].steps"),
    ('"bots": []', '"bots": [[9, "greedy"]]', "a seat that no player has"),
    ('"Ann"', '"\\u001b[2J"', "must be text on one line"),
    ('"started": "', '"started": "last ', "not a time"),
    ('"actions": [', '"actions": ' + "[" * 100_000, "not a file from"),
]


def test_a_broken_file_is_named_and_nothing_is_imported(other, exported):
    sound = exported.read_text("utf-8")
    for old, new, cause in FAULTS:
        exported.write_text(sound.replace(old, new), "utf-8")
        message = other.refused("playtests", "import", exported)
        assert "games.json" in message
        assert cause in message
    assert other.json("playtests") == []


def test_export_takes_the_games_named_and_spares_other_files(forge, exported):
    assert forge.json("playtests", "export", exported, 2)["games"] == 1
    deck = forge.file("small")
    before = deck.read_bytes()
    assert "own file" in forge.refused("playtests", "export", deck)
    assert deck.read_bytes() == before
