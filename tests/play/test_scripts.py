"""Reading scripts and options, as people and their editors write them."""

import pytest

SCRIPT = "# Zoë's turn\n\nperform 3\nwait 7.5\nguessed Zoë\n"


@pytest.mark.parametrize(
    "data",
    [
        SCRIPT.encode(),
        SCRIPT.encode("utf-8-sig"),
        SCRIPT.encode("utf-16"),
        SCRIPT.encode("cp1252"),
        SCRIPT.replace("\n", "\r\n").encode(),
        SCRIPT.replace("\n", "\r").encode(),
        SCRIPT.replace("ë", "e\u0308").replace(" ", "\u00a0\t").upper().rstrip().encode(),
    ],
    ids=["plain", "mark", "utf-16", "windows-1252", "crlf", "cr", "loosely-typed"],
)
def test_a_script_is_read_however_it_was_saved(activity, tmp_path, data):
    (script := tmp_path / "game.txt").write_bytes(data)
    state = activity.forge.json(
        "play", "activity", "--players", "Ann,Zoë,Cy", "--in-order", "--script", script
    )
    assert (state["scores"], state["elapsed"]) == ({"Ann": 4, "Zoë": 4, "Cy": 0}, 7.5)


@pytest.mark.parametrize(
    ("typed", "guessers"),
    [
        ("Mary Ann", ["Mary Ann"]),
        ("Mary, Ann", ["Mary", "Ann"]),
        ('"Mary" Ann', ["Mary", "Ann"]),
        ("ann mary ann", ["Ann", "Mary Ann"]),
        ('Al "Ace" O\'Neil Ann', ['Al "Ace" O\'Neil', "Ann"]),
    ],
)
def test_names_may_hold_spaces_and_quotes(activity, typed, guessers):
    activity.players = 'Host,Ann,Mary,Mary Ann,Al "Ace" O\'Neil'
    assert activity(f"perform 1; guessed {typed}")["terms"][0]["guessers"] == guessers


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("preform 1", "did you mean 'perform'?"),
        ("perform", "write it as `perform N`"),
        ("end now", "write it as `end`"),
        ("perform ²", "must be a whole number"),
        ("perform " + "9" * 400, "must be a whole number"),
        ("wait nan", "seconds are a number"),
        ("wait 1e999", "seconds are a number"),
        ("wait 7,5", "seconds are a number"),
        ("guessed ,", "there is no player ','"),
        ("flag 1 \x1b[2J", "must be text on one line"),
        ("flag 1 " + "x" * 2_000, "limit of 2,000 characters"),
        ("undo", "nothing to undo"),
    ],
    ids=lambda value: value[:16],
)
def test_a_bad_line_gets_one_clear_message(activity, line, cause):
    message = activity.run(f"# comment;;{line}", exit_code=2).stderr.splitlines()[-1]
    assert message.startswith("error: standard input: line 3, ")
    assert cause in message


def test_a_word_processors_file_is_no_script(activity):
    assert "save it as plain text" in activity.run("{\\rtf1 end}", exit_code=2).stderr


def test_an_endless_script_is_refused_at_once(activity):
    assert "limit of 250,000 lines" in activity.run("end;" * 250_001, exit_code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chess", "no referee for 'chess'"),
        ("activity --players 2", "for 3 to 10 players, not 2"),
        ("everest --players 7", "for 2 to 6 players, not 7"),
        ("everest --players Ann,ann", "two players are called ann"),
        ("activity --variant quick", "no variant 'quick'"),
        ("activity --bot P1", "not played with --bot"),
        ("activity --deck everest-movers", "not a deck of terms"),
        ("everest --deck small", "not a deck or board of Everest"),
        ("everest --bot greedy", "--bot takes NAME or NAME=KIND"),
        ("everest --bot P1=clever", "no bot 'clever'"),
        ("everest", "needs a terminal"),
        ("everest --script missing.txt", "missing.txt: cannot be read"),
        ("--resume 9999", "no stored game 9999"),
    ],
)
def test_bad_options_are_refused(venue, arguments, cause):
    assert cause in venue.refused("play", *arguments.split())


def test_without_json_a_script_tells_the_story(activity):
    assert activity.run("perform 3; wait 12; guessed Ben").stdout.splitlines()[1:] == [
        'Ann performs "earworm" (explain, 4 points).',
        "12 s pass.",
        'Ben guessed "earworm" in 12 s: +4, also for Ann.',
        "Scores: Ann 4, Ben 4, Cy 0.",
        "Round 1: Ann performs.",
    ]


def test_outside_a_workspace_the_bundled_game_is_played_but_not_kept(forge, tmp_path):
    forge.root = tmp_path / "empty"
    forge.root.mkdir()
    result = forge("play", "everest", "--script", "-", input="pass")
    assert "P1 passes." in result.stdout
    assert "no game is kept" in result.stderr
    assert not list(forge.root.iterdir())


def test_both_commands_read_their_shared_options_alike(everest):
    everest("")  # which takes the test track in
    for command in (("play", "everest", "--script", "-"), ("simulate", "everest", "--games", 1)):
        everest.forge(*command, "--variant", "standard", input="")
        for option, value, cause in (
            ("--variant", "quick+chalenge", "no variant 'chalenge'"),
            ("--players", "Ann Ben Cy", "join their names by commas"),
            ("--seed", 10**18, "at most 18 digits"),
        ):
            assert cause in everest.forge(*command, option, value, input="", exit_code=2).stderr
