"""The database and content/ stay in step with no command to remember."""

import os

import pytest

pytestmark = pytest.mark.usefixtures("any_database")


def test_a_file_changed_outside_is_one_logged_change_that_can_be_undone(forge):
    forge("decks")
    before = forge.files()
    forge.retype("small", "explain,4", "explain,3")
    forge.retype("small", "t12,", ",,kite,,draw,1,,\nt12,")
    assert "edited outside" in forge("decks").stderr
    kite = forge.json("list", "small", "kite")[0]
    assert f"\n{kite['id']},,kite," in forge.file("small").read_text("utf-8")
    (entry,) = forge.json("log")
    assert (entry["origin"], len(entry["differences"])) == ("outside", 2)
    forge.refused("undo")
    forge("undo", 1)
    assert forge.files() == before


def test_a_file_saved_by_a_spreadsheet_is_the_same_deck(forge):
    rows = forge.json("list", "small")
    resaved = forge.file("small").read_text("utf-8").replace(",", ";").replace("\n", "\r\n")
    forge.file("small").write_bytes(resaved.encode("utf-8-sig"))
    assert forge.json("list", "small") == rows
    assert forge.json("log") == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("explain,4", "explain,x", "small.csv:4: points is 'x'"),
        ("t3,", "t2,", "small.csv:4: line 3 has the id 't2' too"),
        ("t3,", "<<<<<<< HEAD\nt3,", "small.csv:4: a git conflict marker"),
        (",stage fright,pantomime,5,circus,,,,\n", "\n", "small.csv:13: 3 cells under 11 columns"),
        ("points", "pints", "small.csv:1: game.toml declares no field 'pints'"),
    ],
)
def test_a_broken_file_stops_the_command_and_changes_nothing(forge, old, new, message):
    forge("decks")
    whole = forge.file("small").read_bytes()
    forge.retype("small", old, new)
    broken = forge.files()
    for command in (["set", "small", "juggler", "points=3"], ["print", "small"]):
        assert message in forge.refused(*command)
    assert forge.files() == broken
    forge.file("small").write_bytes(whole)
    assert forge.json("log") == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rows_per_card", "rows_per_crad", "did you mean 'rows_per_card'?"),
        ("format = 3", "format = 99", "upgrade cardforge"),
        ("format = 3", "format = ", "not valid TOML"),
        ('language = "en"', 'file = "../../x.csv"', "in the game's own folder"),
        ("[decks.small]", '[decks."../x"]', "not a usable name"),
    ],
)
def test_a_broken_game_file_is_named(forge, old, new, message):
    game_file = forge.root / "content/activity/game.toml"
    game_file.write_text(game_file.read_text("utf-8").replace(old, new), "utf-8")
    (line,) = forge.refused("list", "small").splitlines()
    assert "content/activity/game.toml" in line and message in line
    forge("set", "everest-movers", "steps:1", "copies=3")


def test_a_deleted_file_comes_back_with_sync_or_for_a_team_by_itself(forge):
    forge("decks")
    before = forge.files()
    forge.file("small").unlink()
    if "CARDFORGE_DB" in os.environ:
        assert "was gone" in forge("decks").stderr
    else:
        assert "small.csv: is gone" in forge.refused("list", "small")
        forge("sync", "--prefer", "database")
    assert forge.files() == before


def test_a_row_typed_by_hand_may_be_short_and_have_bars_in_its_term(forge):
    forge.retype("small", "t12,", ",,sun|flower\nt12,")
    (row,) = forge.json("list", "small", "term:sunflower")
    assert f"\n{row['id']},,sunflower,sun|flower,,,,,,,\n" in forge.file("small").read_text("utf-8")


def test_a_field_added_to_the_game_can_be_used_at_once(forge):
    forge("decks")
    game_file = forge.root / "content/activity/game.toml"
    declared = game_file.read_text("utf-8").replace("suggested = {", "hint = {}\nsuggested = {")
    game_file.write_text(declared, "utf-8")
    forge("set", "small", "earworm", "hint=a tune")
    assert forge.column("small", "hint")[1:3] == [None, "a tune"]


def test_a_long_file_is_tidied_and_refused_alike_on_every_line(forge):
    start = forge.file("small").read_text("utf-8")
    odd = (20, 150, 260)

    def write(term, points):
        lines = (
            f"n{n},,{term} {n},,draw,{points},,,,,\n"
            if n in odd
            else f"n{n},,kite {n},,draw,1,,,,,\n"
            for n in range(14, 300)
        )
        forge.file("small").write_text(start + "".join(lines), "utf-8")

    write("kite", "x")
    told = forge.refused("list", "small")
    places = [line.partition(": points is 'x'")[0] for line in told.splitlines()]
    assert [int(place.rpartition(":")[2]) for place in places] == list(odd)
    write("ki\u200bte ", "1.0")
    rows = forge.json("list", "small")[12:]
    assert [(row["term"], row["split"], row["points"]) for row in rows] == [
        (f"kite {n}", None, 1) for n in range(14, 300)
    ]
