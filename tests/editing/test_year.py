"""An editor's tools around a list: screening, searching, editions, and output for people."""

import json
import os
import subprocess
import sys

import pytest

from tests.conftest import CHECKOUT
from tests.store.git import clone, commit, needs_git, repository


@pytest.fixture
def listed(tmp_path):
    def write(*terms):
        (tmp_path / "list.txt").write_text("\n".join(terms), "utf-8")
        return "list.txt"

    return write


@pytest.fixture
def family(forge, listed):
    forge("import", "more", listed("snowball", "whisk", "ladle", "wok"), "--extends", "small")
    return forge


def warnings(result):
    return [line for line in result.stderr.splitlines() if line.startswith("warning")]


def test_a_dry_run_gives_the_findings_of_the_import(forge, listed):
    command = "import", "more", listed("whisk", "snowmen", "penguin", "wok"), "--extends", "small"
    before, trial = forge.files(), warnings(forge(*command, "--dry-run"))
    assert forge.files() == before
    assert trial == warnings(forge(*command))
    assert sum("duplicate" in line for line in trial) == 2


def test_terms_that_were_taken_out_stay_out(family, listed):
    family("remove", "more", "term:whisk")
    family("set", "more", "term:ladle", "term=spoon")
    family("decks", "rename", "more", "pots")
    again = listed("snowball", "whisk", "ladle", "wok", "kettle")

    told = family("import", "pots", again).stderr

    assert "left out 2 terms" in told and "'whisk'" in told and "'ladle'" in told
    assert family.column("pots", "term") == ["snowball", "spoon", "wok", "kettle"]
    assert family.json("import", "pots", again, "--prefer", "file")["added"] == 2


@needs_git
def test_they_stay_out_in_a_fresh_clone(family, listed, tmp_path):
    repository(family)
    family("remove", "more", "term:whisk")
    family("set", "more", "term:wok", "points=5")
    commit(family)
    family("decks", "rename", "more", "pots")
    commit(family)
    fresh = clone(family, tmp_path / "clone")
    told = fresh("import", "pots", tmp_path / listed("whisk", "wok", "kettle")).stderr
    assert "left out 1 term" in told and "kettle" in fresh.column("pots", "term")


def test_an_emptied_deck_starts_over(family, listed):
    family("remove", "more", "not:id:", "--yes")
    assert family.json("import", "more", listed("whisk", "wok"))["added"] == 2


def test_what_undo_or_the_list_itself_took_out_may_return(family, listed):
    whole = "snowball", "whisk", "ladle", "wok", "kettle"
    family("import", "more", listed(*whole))
    family("undo")
    family("import", "more", listed(*whole[1:4]), "--prune")
    assert family.json("import", "more", listed(*whole))["added"] == 2


def test_the_shipped_file_does_not_revert_edits_unasked(shipped):
    shipped("set", "activity-en", "term:spider", "points=2")
    command = "import", "activity-en", CHECKOUT / "content/activity/activity-en.csv"
    assert "upgrade --terms" in shipped.refused(*command)
    assert shipped.json(*command, "--prefer", "file")["changed"] == 1


def test_one_search_covers_a_base_and_its_expansions(family):
    assert "more has 'snowball'" in family("list", "small", "snow").stderr
    for decks in ("activity", "small,more"):
        found = [(row["deck"], row["term"]) for row in family.json("list", decks, "snow")]
        assert found == [("small", "snowman"), ("more", "snowball")]
    assert "different columns" in family.refused("list", "everest", "rope")
    assert "waivers" not in family.refused("list", "nonesuch")


@pytest.mark.parametrize("command", ["list", "show", "balance", "print", "remove"])
def test_a_query_without_a_match_suggests_the_nearest_value(forge, command):
    forge("set", "small", "term:penguin", "category=kitchen and treats")
    for word in ("category:kitchen", "category:Treats", "category:kichen"):
        told = forge(command, "small", word, exit_code=0 if command == "list" else 2).stderr
        assert "did you mean 'kitchen and treats'?" in told


def test_show_takes_a_query(forge):
    forge("add", "small", "term=owl", "category=circus")
    shown = forge("show", "small", "category:circus", "--format", "json")
    assert [card["card"] for card in json.loads(shown.stdout)] == [1, 3]
    assert "on no card: 'owl'" in shown.stderr
    assert forge.json("show", "small", 2)["card"] == 2


def test_a_deck_is_derived_from_several(family):
    family("add", "more", "term=snowman")
    family("derive", "cold", "--from", "small", "--from", "more", "snow")
    assert family.column("cold", "term") == ["snowman", "snowball"]
    family("decks", "rename", "more", "pots")
    family("add", "pots", "term=snowflake")
    family("derive", "cold")
    assert family.column("cold", "term")[2:] == ["snowflake"]
    family("decks", "delete", "pots", "--yes")
    family("derive", "cold")
    assert family.column("cold", "term") == ["snowman"]
    told = family.refused("derive", "x", "--from", "small", "--from", "everest-movers")
    assert "one kind" in told


def test_an_old_edition_is_reprinted_and_two_are_compared(forge):
    codes = [forge.json("show", "small", number)["code"] for number in (1, 2, 3)]
    forge("edition", "small", "first")
    forge("set", "small", "term:penguin", "term=ostrich")
    forge("edition", "small", "second")
    forge("set", "small", "term:juggler", "points=1")

    old = forge.json("print", "small", "--edition", "first")["file"]

    assert old.endswith("small-edition-first.pdf")
    outdated = forge.json("print", "small", "--since", old)["take_out"]
    assert [card["code"] for card in outdated] == [codes[0], codes[2]]
    told = forge("diff", "small", "--since", "first", "--until", "second").stdout
    assert told.startswith("From first to second: 1 changed.\n~ penguin: term penguin → ostrich")
    assert forge.json("print", "small", "--edition", "second", "--since", "first")["cards"] == [3]


def test_a_change_leads_with_its_summary_and_the_terms(forge):
    forge("set", "small", "not:id:", "suggested=mode+points", "--yes")
    text = forge.file("small").read_text("utf-8").replace("mode+points", "")
    text = text.replace("draw,1", "explain,2").replace("pantomime,5", "pantomime,4")
    (forge.root / "edited.csv").write_text(text, "utf-8")
    assert forge("import", "small", forge.root / "edited.csv").stdout.splitlines()[:3] == [
        "Change 2: 1 mode and 2 points changed, 11 confirmed.",
        "~ snowman: mode draw → explain, points 1 → 2",
        "~ stage fright: points 5 → 4, confirmed",
    ]


def test_a_refused_undo_names_the_terms_and_the_changes_in_its_way(forge):
    first = forge.json("set", "small", "term:penguin", "points=2")["change"]
    forge("set", "small", "term:penguin", "note=harmless")
    forge("set", "small", "term:penguin", "points=3")
    told = forge.refused("undo", first)
    assert f"first undo change {first + 2} (set small term:penguin points=3)\n" in told
    assert "points of 'penguin' has changed" in told and "harmless" not in told


def test_the_hint_after_remove_closes_the_holes(forge):
    told = forge("remove", "small", "points:1", "or:term:juggler", "--yes").stderr
    assert "`cardforge balance small --apply`" in told
    forge("balance", "small", "--apply")
    small = forge.json("decks")[0]
    assert (small["cards"], small["pool"]) == (2, 0)


@pytest.mark.parametrize(
    ("shell", "words", "offered"),
    [
        ("fish", "list|small|not:cat", ["not:category:animals"]),
        ("fish", "list|small|category:s", ["category:sayings", "category:school"]),
        ("fish", "set|small|owl|mode=p", ["mode=pantomime"]),
        ("fish", "diff|small|--since|s", ["spring"]),
        ("bash", "show|small|term|:|sta", [r"stage\\ fright"]),
        ("bash", "balance|small|mode|:", ["draw", "explain", "pantomime"]),
        ("bash", "set|small|owl|mode|=", ["draw", "explain", "pantomime"]),
        ("bash", "print|small|--edition|s", ["spring"]),
    ],
)
def test_the_shell_completes_fields_values_and_editions(forge, shell, words, offered):
    forge("edition", "small", "spring")
    words = ["cardforge", *words.split("|")]
    variables = {
        "_CARDFORGE_COMPLETE": f"{shell}_complete",
        "COMP_WORDS": " ".join(words),
        "COMP_CWORD": str(len(words) - 1) if shell == "bash" else words[-1],
    }
    command = [sys.executable, "-c", "from cardforge.cli import cli; cli(prog_name='cardforge')"]
    answer = subprocess.check_output(command, cwd=forge.root, env=os.environ | variables)
    lines = answer.decode().splitlines()
    assert [line.removeprefix("plain,") for line in lines][: len(offered)] == offered
