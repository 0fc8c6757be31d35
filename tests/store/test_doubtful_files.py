"""A cut, stale or doubled file waits for an answer, and ordinary hand edits meet no question."""

import shutil
import subprocess
import sys

import pytest
from click.testing import _NamedTextIOWrapper

from tests.store.test_outside_edits import held_open

KITE = ("add", "small", "term=kite", "split=kite", "mode=draw", "points=1")


@pytest.fixture
def forge(forge):
    forge("decks")
    return forge


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda self: self.name == "<stdin>")


def keep_lines(file, wanted):
    lines = file.read_bytes().splitlines(keepends=True)
    file.write_bytes(b"".join(line for number, line in enumerate(lines) if wanted(number)))


def stale_save(forge, *commands):
    """Saves a buffer from before the commands, in which the juggler's category is new."""
    buffer = forge.file("small").read_bytes()
    for command in commands:
        forge(*command)
    forge.file("small").write_bytes(buffer.replace(b"2,circus", b"2,fair"))


@pytest.mark.parametrize(("prefer", "left"), [("files", 4), ("database", 12)])
def test_a_file_cut_at_a_lines_end_is_neither_printed_nor_taken_in(
    forge, any_database, prefer, left
):
    forge("decks")
    keep_lines(forge.file("small"), lambda number: number <= 4)
    for command in ("print", "list", "print"):
        assert "lacks 8 of its 12 rows" in forge.refused(command, "small")
    assert forge.json("log") == [] and not list(forge.root.glob("output/*/*.pdf"))
    forge("print", "everest-movers")
    forge("sync", "--prefer", prefer)
    assert len(forge.json("list", "small")) == left and forge.json("sync")["in_step"]


def test_many_rows_from_the_middle_are_asked_about_and_a_few_are_not(forge):
    forge.write_terms("big", [(None, f"kite {n}", "draw", 1) for n in range(200)])
    forge("decks")
    keep_lines(forge.file("big"), lambda number: not 50 <= number < 70)
    assert len(forge.json("list", "big")) == 180
    keep_lines(forge.file("big"), lambda number: not 50 <= number < 70)
    assert "lacks 20 of its 180 rows" in forge.refused("list", "big")


def test_a_stale_buffer_waits_and_both_sides_edits_can_be_kept(forge, any_database):
    forge("decks")
    stale_save(forge, ("set", "small", "earworm", "points=5"), KITE, ("remove", "small", "penguin"))
    saved = forge.file("small").read_bytes()
    told = forge.refused("list", "small")
    assert all(word in told for word in ("old copy", "earworm", "kite", "penguin"))
    assert "juggler" not in told and forge.file("small").read_bytes() == saved
    forge("sync", "--prefer", "database")
    # The editor is still open, and saves again.
    forge.file("small").write_bytes(saved.replace(b"weather", b"winter"))
    assert "earworm" in forge.refused("list", "small")
    forge("sync", "--prefer", "database")
    rows = {row["term"]: row for row in forge.json("list", "small")}
    assert (rows["juggler"]["category"], rows["snowman"]["category"]) == ("fair", "winter")
    assert rows["earworm"]["points"] == 5 and "kite" in rows and "penguin" not in rows


@pytest.mark.parametrize("command", [("sync",), ("set", "small", "cake", "points=4")])
def test_a_person_is_asked_row_by_row(forge, terminal, command):
    stale_save(forge, ("set", "small", "earworm", "points=5"), KITE)
    told = forge(*command, input="f\nd\n").stderr
    assert told.count("Keep the (f)ile's or the (d)atabase's?") == 2
    rows = {row["term"]: row for row in forge.json("list", "small")}
    assert (rows["earworm"]["points"], rows["juggler"]["category"]) == (
        4,
        "fair",
    ) and "kite" in rows
    assert rows["piece of cake"]["points"] == (4 if "set" in command else 5)


def test_going_back_in_a_file_that_has_the_later_changes_is_meant(forge):
    forge("set", "small", "earworm", "points=5")
    forge(*KITE)
    forge("set", "small", "card:3", "category=new", "--yes")
    forge.retype("small", "explain,5,music", "explain,4,tunes")
    keep_lines(forge.file("small"), lambda number: number != 13)
    assert forge.column("small", "points")[2] == 4 and "kite" not in forge.column("small", "term")


def test_an_earlier_state_is_meant_however_much_it_lacks(forge):
    before = forge.file("small").read_bytes()
    with forge.file("small").open("a", encoding="utf-8") as file:
        file.writelines(f",,kite {n}\n" for n in range(30))
    assert len(forge.json("list", "small")) == 42
    forge.file("small").write_bytes(before)
    assert len(forge.json("list", "small")) == 12


@pytest.mark.parametrize("column", ["card", "suggested", "category"])
def test_only_a_column_that_nothing_can_fill_again_is_asked_about(forge, column):
    forge("set", "small", "not:id:", "suggested=mode", "--yes")
    header, *rows = (
        line.split(",") for line in forge.file("small").read_text("utf-8").splitlines()
    )
    for row in rows:
        row[header.index(column)] = ""
    rows[0][-1] = "cleared"
    forge.file("small").write_text("".join(f"{','.join(r)}\n" for r in (header, *rows)), "utf-8")
    if column == "category":
        assert "has lost all of a column's values" in forge.refused("list", "small")
    else:
        assert forge.column("small", column) == [None] * 12


def test_an_open_editor_saves_a_typed_row_twice(forge):
    typed = forge.file("small").read_bytes() + b",,kite\n"
    forge.file("small").write_bytes(typed)
    (first,) = forge.json("list", "small", "kite")
    forge.file("small").write_bytes(typed.replace(b",,kite", b",,kite,kite,draw,2"))
    (second,) = forge.json("list", "small", "kite")
    assert (second["id"], second["points"]) == (first["id"], 2)


def test_a_number_that_is_retyped_behind_its_apostrophe_is_no_conversion(forge):
    forge("set", "small", "earworm", "category=24/7")
    forge.retype("small", "'24/7", "'12/7")
    assert forge.column("small", "category")[2] == "12/7"


@pytest.mark.parametrize(
    ("typed", "saved", "exit_code"),
    [("3 juin", "03-juin", 2), ("1 mrt", "01/03/2027", 2), ("Apollo 13", "Apollo 11", 0)],
)
def test_a_date_by_shape_is_taken_as_typed_but_not_as_converted(forge, typed, saved, exit_code):
    forge.retype("small", "music", typed)
    assert forge.column("small", "category")[2] == typed
    forge.retype("small", typed, saved)
    forge("list", "small", exit_code=exit_code)


@pytest.mark.parametrize(("typed", "value"), [("'Apollo 13 film", "Apollo 13 film"), ("'tis",) * 2])
def test_an_edit_behind_a_guard_leaves_no_apostrophe(forge, typed, value):
    forge("set", "small", "earworm", "category=Apollo 13")
    forge.retype("small", "'Apollo 13", typed)
    assert forge.column("small", "category")[2] == value
    assert f",{value},".encode() in forge.file("small").read_bytes()


def test_print_takes_an_edit_in_and_then_needs_no_database(forge):
    forge.retype("small", "music", "tunes")
    assert "edited outside" in forge("print", "small").stderr
    command = [sys.executable, "-X", "importtime", "-m", "cardforge", "print", "small"]
    run = subprocess.run(command, cwd=forge.root, capture_output=True, encoding="utf-8")
    assert run.returncode == 0 and "sqlalchemy" not in run.stderr


def test_print_goes_on_while_a_spreadsheet_holds_a_file_with_a_new_row(forge, monkeypatch):
    forge.retype("small", "t12,", ",,kite,kite,draw,1\nt12,")
    held_open(monkeypatch, "small.csv")
    forge("print", "small")


@pytest.mark.parametrize(
    "name",
    [
        "small (Ann's conflicted copy 2026-12-30)",
        "small.sync-conflict-20261230-101500-ABCDEFG",
        "small-DESKTOP-4F7K2",
        "small 2",
    ],
)
def test_the_edits_of_a_cloud_folders_copy_are_merged_on_request(forge, name):
    copy = forge.file(name)
    shutil.copy(forge.file("small"), copy)
    forge("set", "small", "earworm", "points=5")
    forge(*KITE)
    assert forge.json("sync")["in_step"]
    copy.write_bytes(copy.read_bytes().replace(b"2,circus", b"2,fair") + b",,owl\n")
    state = forge.json("sync")
    assert not state["in_step"] and "category of 'juggler' is 'fair'" in state["problems"][0]
    assert name in forge("print", "small").stderr
    forge("sync", "--prefer", "files")
    rows = {row["term"]: row for row in forge.json("list", "small")}
    assert (rows["earworm"]["points"], rows["juggler"]["category"]) == (5, "fair")
    assert {"kite", "owl"} < rows.keys() and forge.json("sync")["in_step"]
    assert not copy.exists() and (forge.root / ".cardforge/set-aside/activity" / copy.name).exists()


def test_a_copy_of_a_game_file_is_merged_too(forge):
    file = forge.root / "content/activity/game.toml"
    text = file.read_text("utf-8").replace("easy = 2", "easy = 1")
    file.with_name("game (conflicted copy).toml").write_text(text, "utf-8")
    assert "`easy = 1`" in forge.json("sync")["problems"][0]
    forge("sync", "--prefer", "files")
    assert file.read_text("utf-8") == text and forge.json("sync")["in_step"]


@pytest.mark.parametrize("name", ["activity (conflicted copy)", "a"])
def test_a_copy_of_a_games_folder_is_left_out_and_blocks_nothing(forge, any_database, name):
    forge("decks")
    shutil.copytree(forge.root / "content/activity", forge.root / "content" / name)
    assert f"{name}/game.toml: is left out" in forge("list", "small").stderr
    forge("set", "small", "earworm", "points=5")
    assert b"explain,5,music" in forge.file("small").read_bytes() and len(forge.json("log")) == 1
    assert not forge.json("sync")["in_step"]
    shutil.rmtree(forge.root / "content" / name)
    assert forge.json("sync")["in_step"]


def test_a_cut_game_file_removes_no_deck(forge):
    files, file = forge.files(), forge.root / "content/activity/game.toml"
    file.write_text(file.read_text("utf-8").partition("\n[decks.small]")[0], "utf-8")
    assert "game.toml: lacks 1 of its" in forge.refused("list", "small")
    forge("sync", "--prefer", "database")
    assert forge.files() == files and forge.json("log") == []


def test_a_file_that_is_set_aside_replaces_none_that_was_before(forge):
    for category in ("tunes", "songs"):
        forge.retype("small", "music", category)
        forge("sync", "--prefer", "database")
    kept = b"".join(file.read_bytes() for file in forge.root.glob(".cardforge/set-aside/*/*.csv"))
    assert b"tunes" in kept and b"songs" in kept


def test_decks_lists_an_unsettled_deck_and_says_so(forge):
    keep_lines(forge.file("small"), lambda number: number <= 4)
    assert "small.csv: lacks 8 of its 12 rows" in forge("decks").stderr
    assert [deck["name"] for deck in forge.json("decks")][:2] == ["small", "everest-movers"]


def test_a_copy_that_cannot_be_read_is_named_and_can_be_put_away(forge):
    forge.file("small 2").write_bytes(forge.file("small").read_bytes().replace(b",4,", b",x,"))
    assert "small 2.csv:4: points is 'x'" in forge.json("sync")["problems"][0]
    assert "set-aside/activity/small 2.csv" in forge("sync", "--prefer", "database").stderr


def test_a_script_may_rewrite_a_small_deck_but_not_over_a_commands_change(forge):
    file = forge.file("everest-movers", "everest")
    for steps, copies in ((5, 10), (6, 12), (7, 10)):
        file.write_text(f"steps,copies\n{steps},10\n9,{copies}\n")
        assert forge.column("everest-movers", "copies") == [10, copies]
    forge("set", "everest-movers", "steps:9", "copies=3")
    file.write_text("steps,copies\n7,11\n9,10\n")
    assert "became '3'" in forge.refused("list", "everest-movers")
