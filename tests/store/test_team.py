"""Several workspaces on one shared database."""

import shutil

import pytest

from tests.conftest import small_workspace
from tests.links import needs_links
from tests.store.forking import Forked
from tests.store.git import commit, git, needs_git, repository


@pytest.fixture
def team(tmp_path, shared_database):
    ann, ben = small_workspace(tmp_path / "ann"), small_workspace(tmp_path / "ben")
    ann("decks")
    ben("decks")
    return ann, ben


def earworm(forge):
    (row,) = forge.json("list", "small", "id:t3")
    return row["mode"], row["points"]


def test_everyone_edits_the_same_decks_with_one_history(team):
    ann, ben = team
    ann("set", "small", "earworm", "points=5")
    ben("set", "small", "earworm", "mode=draw")
    assert earworm(ann) == earworm(ben) == ("draw", 5)
    assert ann.files() == ben.files()
    assert ann.json("log") == ben.json("log")
    assert not (ann.root / "cardforge.db").exists()
    ben("undo", 1)
    assert earworm(ann) == ("draw", 4)


def test_a_stale_file_edited_by_hand_reverts_nothing(team):
    ann, ben = team
    ann("set", "small", "earworm", "points=5")
    ann("remove", "small", "juggler")
    ben.retype("small", "explain,4", "draw,4")
    assert earworm(ben) == earworm(ann) == ("draw", 5)
    assert "juggler" not in ann.column("small", "term")
    assert ann.files() == ben.files()


def test_a_hand_edit_of_what_a_colleague_changed_is_a_conflict(team):
    ann, ben = team
    ann("set", "small", "earworm", "points=5")
    ben.retype("small", "explain,4", "explain,2")
    assert "small.csv:4: conflict: points of 'earworm' is '2' here" in ben.refused("list", "small")
    assert earworm(ann) == ("explain", 5)
    ben.retype("small", "ear|worm,explain,2", "ear|worm,explain,5")
    assert earworm(ben) == ("explain", 5)


def test_files_pulled_through_git_are_no_edits(team):
    ann, ben = team
    ann("set", "small", "earworm", "points=5")
    shutil.copy(ann.file("small"), ben.file("small"))
    ann("set", "small", "earworm", "points=3")
    assert earworm(ben) == ("explain", 3)
    assert len(ben.json("log")) == 2


def test_printing_sees_a_colleagues_new_deck(team):
    ann, ben = team
    ann("decks", "rename", "small", "tiny")
    ben("print", "tiny")
    assert (ben.root / "output/activity/tiny.pdf").exists()
    assert ann.files() == ben.files()


def test_a_newcomers_old_files_revert_nothing_and_are_kept_aside(team, tmp_path):
    ann, _ = team
    ann("set", "small", "earworm", "points=5")
    cy = small_workspace(tmp_path / "cy")
    cy.write_terms("extra", [(None, "kite", "draw", 1)])
    assert "before-joining" in cy("decks").stderr
    assert earworm(cy) == earworm(ann) == ("explain", 5)
    assert ann.column("extra", "term") == ["kite"]
    assert "explain,4" in (cy.root / ".cardforge/before-joining/activity/small.csv").read_text(
        "utf-8"
    )


def test_racing_workspaces_lose_no_update(team):
    writers = [Forked(team[n % 2], "set", "small", f"id:t{n}", "category=x") for n in range(1, 5)]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert [forge.column("small", "category").count("x") for forge in team] == [4, 4]


def test_playtests_are_shared_too(team, tmp_path):
    ann, ben = team
    (tmp_path / "turn.txt").write_text("perform 1\nguessed P2\nend\n")
    state = ann.json("play", "activity", "--deck", "small", "--players", 3, "--script", "turn.txt")
    assert ben.json("replay", 1)["scores"] == state["scores"]


KITE = ("add", "small", "term=kite", "split=kite", "mode=draw", "points=1")


@needs_git
def test_what_git_brings_back_takes_back_no_colleagues_row_or_deck(team):
    ann, ben = team
    ben("derive", "easy", "--from", "small", "points:1..2")
    repository(ben)
    ann(*KITE)
    ann("derive", "easy")
    ann("edition", "small", "spring")
    ann("import", "copy", ann.file("small"), "--lang", "en")
    ben("decks")
    git(ben, "stash")
    assert "'kite' is missing here" in ben("list", "small").stderr
    assert ann.column("small", "term")[-1] == ben.column("copy", "term")[-1] == "kite"
    assert ann.files() == ben.files()


@needs_git
@pytest.mark.parametrize("is_committed", [False, True])
def test_typing_back_what_a_colleague_replaced_is_asked_about(team, is_committed):
    ann, ben = team
    repository(ben)
    ann("set", "small", "earworm", "points=5")
    ben("decks")
    ben.retype("small", "explain,5,music", "explain,4,music")
    if is_committed:
        commit(ben)
    assert "points of 'earworm'" in ben.refused("list", "small")
    assert earworm(ann) == ("explain", 5)
    ben("sync", "--prefer", "files")
    assert earworm(ann) == ("explain", 4)


@pytest.mark.parametrize(("prefer", "left"), [("files", 0), ("database", 12)])
def test_an_emptied_file_is_asked_about(team, prefer, left):
    ann, ben = team
    ben.file("small").write_bytes(ben.file("small").read_bytes().splitlines(keepends=True)[0])
    assert "cardforge sync" in ben.refused("list", "small")
    assert len(ann.json("list", "small")) == 12
    ben("sync", "--prefer", prefer)
    assert len(ann.json("list", "small")) == len(ben.json("list", "small")) == left


def test_rows_that_a_file_lacked_come_back_in_their_places(team):
    ann, ben = team
    ann("set", "small", "earworm", "points=5")
    ids = ben.column("small", "id")
    lines = ben.file("small").read_bytes().splitlines(keepends=True)
    ben.file("small").write_bytes(b"".join([*lines[:2], *lines[5:]]))
    ben("sync", "--prefer", "database")
    assert ben.column("small", "id") == ids and len(ann.json("log")) == 1


@pytest.mark.parametrize("prefer", ["files", "database"])
def test_a_conflict_in_the_game_file_leaves_its_decks_working(team, prefer):
    ann, ben = team
    for forge, title in zip(team, ("Ann's", "Ben's"), strict=True):
        file = forge.root / "content/activity/game.toml"
        file.write_text(
            file.read_text("utf-8").replace('"Activity"', f'"{title}"'), "utf-8", newline="\n"
        )
    ann("set", "small", "earworm", "points=5")
    assert "game.toml: was not taken in" in ben("set", "small", "earworm", "mode=draw").stderr
    assert earworm(ann) == earworm(ben) == ("draw", 5)
    told = ben.refused("decks", "rename", "small", "tiny")
    assert """game.toml:1: conflict: [top] has `title = "Ben's"` here, but `title = "A""" in told
    ben("sync", "--prefer", prefer)
    assert earworm(ann) == ("draw", 5) and ann.files() == ben.files()


def test_a_hand_edit_to_a_value_that_a_colleague_set_and_undid_is_asked_about(team):
    ann, ben = team
    ann("set", "small", "earworm", "points=5")
    ann("undo")
    ben.retype("small", "explain,4", "explain,5")
    assert "earworm" in ben.refused("list", "small")
    ben("sync", "--prefer", "files")
    assert earworm(ann) == ("explain", 5)


@pytest.mark.parametrize(("settling", "points"), [("files", 2), ("database", 5), ("undo", 2)])
def test_a_conflict_names_the_colleague_and_stops_nothing_else(team, monkeypatch, settling, points):
    ann, ben = team
    monkeypatch.setenv("CARDFORGE_AUTHOR", "Ann")
    ann("set", "small", "earworm", "points=5")
    monkeypatch.setenv("CARDFORGE_AUTHOR", "Ben")
    ben.retype("small", "explain,4", "draw,2")
    assert "(Ann, 20" in ben.refused("list", "small")
    ben("set", "everest-movers", "steps:1", "copies=3")
    ben("undo")
    assert len(ben.json("log")) == 3
    ben(*(("undo", 1) if settling == "undo" else ("sync", "--prefer", settling)))
    assert earworm(ben) == earworm(ann) == ("draw", points)


def test_an_upgrade_reaches_a_colleagues_files(tmp_path, shared_database):
    ann, ben = small_workspace(tmp_path / "ann"), small_workspace(tmp_path / "ben")
    for forge in (ann, ben):
        file = forge.root / "content/activity/game.toml"
        file.write_text(file.read_text("utf-8").replace("format = 3", "format = 1"), "utf-8")
        forge("decks")
    ann("upgrade")
    ben.retype("small", "music", "'007")
    ben.retype("small", "explain,4", "explain,x")
    assert len(ben.json("log")) == 1
    ben.retype("small", "explain,x", "explain,4")
    assert ben.column("small", "category")[2] == ann.column("small", "category")[2] == "'007"
    assert b",''007," in ben.file("small").read_bytes() and ann.files() == ben.files()


def test_a_stray_file_does_not_join_a_colleagues_new_deck(team):
    ann, ben = team
    ben.file("copy").write_text("term\nstray\n")
    ann("import", "copy", ann.file("small"), "--lang", "en")
    assert "set-aside" in ben("decks").stderr
    assert len(ann.json("list", "copy")) == 12 and ann.files() == ben.files()


def test_a_cut_file_removes_nothing_for_anyone(team):
    ann, ben = team
    ben.file("small").write_bytes(ben.file("small").read_bytes().partition(b"t5,")[0])
    assert "lacks 8 of its 12 rows" in ben.refused("list", "small")
    assert len(ann.json("list", "small")) == 12


def test_a_new_game_travels_with_its_templates_and_wording(team, tmp_path):
    ann, ben = team
    (tmp_path / "pond.csv").write_text("name,cost\nOtter,1\nHeron,2\n")
    ann("new", "pond", tmp_path / "pond.csv")
    ben("check", "pond")
    ben("translate", "pond", "--lang", "es")
    ben("build", "pond", "--lang", "en")
    ann("decks")
    assert ann.files() == ben.files() and (ann.root / "content/pond/wording/es.toml").exists()
    ann("undo")
    ben("decks")
    assert not [*ann.root.glob("templates/pond*"), *ben.root.glob("templates/pond*")]


def annotate(forge, comment):
    with (forge.root / "templates/activity-front.toml").open("a", encoding="utf-8") as file:
        file.write(f"# {comment}\n")


def last_line(forge, folder="templates"):
    forge("decks")
    return (forge.root / folder / "activity-front.toml").read_text("utf-8").splitlines()[-1]


@pytest.mark.parametrize(("prefer", "winner"), [("files", "# Ben"), ("database", "# Ann")])
def test_a_template_that_two_have_changed_waits_for_an_answer(team, prefer, winner):
    ann, ben = team
    annotate(ann, "Ann")
    annotate(ben, "Ben")
    assert (last_line(ann), last_line(ben)) == ("# Ann", "# Ben")
    assert "activity-front.toml: a colleague has" in ben.json("sync")["problems"][0]
    ben("sync", "--prefer", prefer)
    assert last_line(ann) == last_line(ben) == winner
    loser = ann if prefer == "files" else ben
    assert last_line(loser, ".cardforge/set-aside/templates") in {"# Ann", "# Ben"} - {winner}


def test_a_newcomer_gets_the_teams_templates_and_deleted_ones_come_back(team, tmp_path):
    ann, _ = team
    annotate(ann, "Ann")
    ann("decks")
    assert last_line(small_workspace(tmp_path / "cy")) == "# Ann"
    shutil.rmtree(ann.root / "templates")
    assert last_line(ann) == "# Ann"


@needs_links
def test_what_lies_behind_a_link_out_of_the_workspace_is_not_shared(team, tmp_path):
    ann, ben = team
    (tmp_path / "diary.txt").write_text("private")
    (ann.root / "templates/notes.txt").symlink_to(tmp_path / "diary.txt")
    ann("decks")
    ben("decks")
    assert not (ben.root / "templates/notes.txt").exists()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("content/activity/game.toml", "[kinds"),
        ("content/activity/small.csv", "id,term\nt1,kite,kite\n"),
        ("templates/activity-front.toml", "[["),
    ],
)
def test_one_broken_game_stops_no_other(forge, file, text):
    forge("decks")
    (forge.root / file).write_text(text, "utf-8")
    for command in (["check"], ["build"], ["report", "--games", 0]):
        assert file in forge.refused(*command)
    assert list(forge.root.glob("output/everest/*.pdf")) and list(forge.root.glob("output/*.html"))
    forge("check", "everest")
