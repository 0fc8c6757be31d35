"""One exported file, kept for days and imported again and again."""

import csv
import os
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from click.testing import _NamedTextIOWrapper

KITE = {"term": "kite flyng", "split": "", "mode": "draw", "points": "3"}


class Sheet:
    def __init__(self, forge, *query):
        forge("export", "small", "day.csv", *query)
        with Path("day.csv").open(encoding="utf-8-sig", newline="") as file:
            reader = csv.DictReader(file)
            self.rows, self.columns = {row["term"]: row for row in reader}, reader.fieldnames
        self._forge = forge

    def send(self, *options, name="day.csv", **how):
        with Path(name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, self.columns)
            writer.writeheader()
            writer.writerows(self.rows.values())
        return self._forge("import", "small", name, *options, **how)

    def edit(self, term_, **values):
        self.rows[term_] = self.rows.get(term_, {}) | values
        return self


@pytest.fixture
def sheet(forge):
    return Sheet(forge)


def earworm(forge, *names):
    (row,) = forge.json("list", "small", "id:t3")
    return [row[name] for name in names]


def test_each_new_edit_counts_and_no_old_one_again(forge, sheet):
    for points in (3, 4, 5):
        sheet.edit("earworm", points=points).send()
        assert earworm(forge, "points") == [points]
    forge("set", "small", "earworm", "points=1")
    assert "Nothing changed" in sheet.send().stdout


def test_an_import_that_was_undone_can_be_made_again(forge, sheet):
    sheet.edit("earworm", points=5).send()
    forge("undo")
    sheet.send()
    assert earworm(forge, "points") == [5]


def test_what_an_import_suggested_is_in_no_conflict_with_the_editor(forge, sheet):
    sheet.edit("earworm", term="bookworm").send()
    sheet.edit("earworm", split="bo|okworm").send()
    assert earworm(forge, "split") == ["bo|okworm"]
    sheet.edit("earworm", term="earworm", split="ear|worm").send()
    assert earworm(forge, "term", "split") == ["earworm", "ear|worm"]


def test_an_added_row_can_be_corrected_and_deleted(forge, sheet):
    sheet.edit("new", **KITE).send()
    forge("set", "small", "kite", "mode=explain")
    sheet.edit("new", term="kite flying", points=2).send()
    (row,) = forge.json("list", "small", "kite")
    assert (row["term"], row["mode"], row["points"]) == ("kite flying", "explain", 2)
    sheet.edit("new", term="drum", points=1).send()
    assert forge.column("small", "term")[12:] == ["kite flying", "drum"]
    del sheet.rows["new"]
    sheet.send("--prune", "--prefer", "deck")
    assert forge.column("small", "term")[12:] == ["kite flying"]


def test_a_pruned_row_comes_back_with_its_line(forge, sheet):
    row = sheet.rows.pop("earworm")
    sheet.send("--prune")
    sheet.edit("earworm", **row).send("--prune")
    assert earworm(forge, "term", "card") == ["earworm", 1]


@pytest.mark.parametrize(("prefer", "points"), [("file", 5), ("deck", 1)])
def test_a_conflict_names_its_author_and_is_settled_once(forge, sheet, monkeypatch, prefer, points):
    monkeypatch.setenv("CARDFORGE_AUTHOR", "Ann")
    forge("set", "small", "earworm", "points=1", "mode=draw")
    sheet.edit("earworm", points=5, category="mine")
    assert "in the deck (Ann, 20" in sheet.send(exit_code=2).stderr
    sheet.send("--prefer", prefer)
    assert earworm(forge, "points", "mode", "category") == [points, "draw", "mine"]
    assert "Nothing changed" in sheet.send().stdout


def test_a_person_is_asked_about_each_field(forge, sheet, monkeypatch):
    forge("set", "small", "earworm", "points=1", "mode=draw")
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda self: self.name == "<stdin>")
    sheet.edit("earworm", mode="pantomime", points=5).send(input="d\nf\n")
    assert earworm(forge, "mode", "points") == ["draw", 5]


def test_two_editors_copies_of_one_export_do_not_take_each_other_back(forge, sheet):
    sheet.edit("earworm", points=5).send(name="ann.csv")
    told = sheet.edit("earworm", points=4, mode="draw").send(name="ben.csv").stderr
    assert earworm(forge, "points", "mode") == [5, "draw"] and "1 edit from ann.csv" in told


@pytest.mark.parametrize("prefer", ["file", "deck"])
def test_a_second_editors_copy_at_the_same_path_is_a_conflict(forge, sheet, prefer):
    juggler = sheet.rows.pop("juggler")
    sheet.edit("earworm", points=5).edit("new", **KITE).send("--prune")
    sheet.edit("juggler", **juggler).edit("earworm", points=4, mode="draw").rows.pop("new")
    before = forge.files()
    told = sheet.send("--prune", exit_code=2).stderr
    assert told.count("conflict: ") == 3 and forge.files() == before
    sheet.send("--prune", "--prefer", prefer)
    terms, deck_wins = forge.column("small", "term"), prefer == "deck"
    assert earworm(forge, "points", "mode") == [5 if deck_wins else 4, "draw"]
    assert ("kite flyng" in terms, "juggler" not in terms) == (deck_wins, deck_wins)
    assert "Nothing changed" in sheet.send("--prune").stdout


def test_three_editors_at_one_path_lose_nothing(forge, sheet):
    exported = dict(sheet.rows)
    sheet.edit("earworm", points=5, mode="draw", category="ears", tags="ann").send()
    sheet.rows = dict(exported)
    sheet.edit("juggler", note="Ben's").edit("earworm", tags="ben").edit("new", **KITE)
    sheet.send("--prefer", "deck")
    sheet.rows = dict(exported)
    sheet.edit("penguin", note="Cy's").edit("new", **KITE | {"term": "drum"})
    assert "note of 'juggler'" in sheet.send(exit_code=2).stderr
    sheet.send("--prefer", "deck")
    assert earworm(forge, "points", "tags") == [5, "ann+ben"]
    assert {"Ben's", "Cy's"} <= {*forge.column("small", "note")}
    assert forge.column("small", "term")[12:] == ["kite flyng", "drum"]


def test_a_second_thought_is_not_taken_for_another_editor(sheet):
    sheet.edit("earworm", points=5).send()
    assert "takes back" not in sheet.edit("earworm", points=4).send().stderr


def test_an_untouched_copy_takes_nothing_back_unasked(forge, sheet):
    untouched = Path("day.csv").read_bytes()
    sheet.edit("earworm", points=5).send()
    Path("day.csv").write_bytes(untouched)
    assert "conflict: points of 'earworm'" in forge.refused("import", "small", "day.csv")


def test_a_copy_that_was_saved_earlier_is_another_editors(forge, sheet):
    sheet.edit("earworm", points=3).send("--dry-run", name="ben.csv")
    os.utime("ben.csv", (1e9, 1e9))
    sheet.edit("earworm", points=5).send()
    Path("ben.csv").replace("day.csv")
    assert "conflict: points of 'earworm'" in forge.refused("import", "small", "day.csv")


def test_a_workbook_says_who_saved_it(forge):
    forge("export", "small", "day.xlsx")
    book = openpyxl.load_workbook("day.xlsx")
    for editor, points, exit_code in (("Ann", 5, 0), ("Ann", 4, 0), ("Ann", 2, 0), ("Ben", 3, 2)):
        book.active["F4"], book.properties.lastModifiedBy = points, editor
        book.save("day.xlsx")
        forge("import", "small", "day.xlsx", exit_code=exit_code)
    assert earworm(forge, "points") == [2]


def test_an_edit_behind_a_guard_leaves_no_apostrophe(forge):
    forge("set", "small", "earworm", "term=Apollo 13")
    sheet = Sheet(forge).edit("'Apollo 13", term="'Apollo 13 film")
    sheet.send()
    assert earworm(forge, "term", "split") == ["Apollo 13 film"] * 2
    assert "Nothing changed" in sheet.send().stdout


def test_a_file_that_moves_with_its_workspace_is_the_same_file(forge, sheet):
    sheet.edit("earworm", points=5).send(name=forge.root / "day.csv")
    forge.root = forge.root.rename(forge.root.with_name("moved"))
    sheet.edit("earworm", points=4).send(name=forge.root / "day.csv")
    assert earworm(forge, "points") == [4]


def test_a_file_saved_under_a_new_name_is_the_same_file(forge, sheet):
    sheet.edit("earworm", points=5, mode="draw", category="ears").send()
    sheet.edit("earworm", points=4).send(name="day (1).csv")
    assert earworm(forge, "points", "mode") == [4, "draw"]


def test_an_export_outlives_a_new_column(forge, sheet):
    game_file = forge.root / "content/activity/game.toml"
    text = game_file.read_text("utf-8").replace("category = {", "hint = {}\ncategory = {")
    game_file.write_text(text, "utf-8")
    forge("set", "small", "earworm", "hint=a tune", "category=theirs")
    del sheet.rows["juggler"]
    sheet.edit("earworm", points=5).send("--prune")
    assert earworm(forge, "hint", "category", "points") == ["a tune", "theirs", 5]
    assert "juggler" not in forge.column("small", "term")


def test_only_what_prune_would_remove_is_promised(forge, sheet):
    forge("add", "small", "term=kite", "split=kite", "mode=draw", "points=1")
    assert "--prune" not in sheet.send().stderr
    del sheet.rows["juggler"]
    assert "kept 1 row that the file lacks (--prune removes" in sheet.send().stderr


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_part_prunes_only_its_own_rows(forge, elsewhere):
    sheet = Sheet(forge, "mode:draw")
    if elsewhere:
        (forge.root / "cardforge.db").unlink()
        shutil.rmtree(forge.root / ".cardforge")
    forge("set", "small", "juggler", "mode=draw")
    before = forge.column("small", "term")
    del sheet.rows["lighthouse"]
    sheet.send("--prune")
    assert {*before} - {*forge.column("small", "term")} == (set() if elsewhere else {"lighthouse"})


def test_the_workbook_marks_suggested_cells(forge):
    forge("set", "small", "earworm", "suggested=points")
    forge("export", "small", "out.xlsx")
    sheet = zipfile.ZipFile("out.xlsx").read("xl/worksheets/sheet1.xml").decode()
    styles = [sheet.partition(f'<c r="F{line}" s="')[2].partition('"')[0] for line in (3, 4, 5)]
    assert styles[0] == styles[2] != styles[1]


def test_an_editor_may_set_her_only_edit_back(forge, sheet):
    exported = Path("day.csv").read_bytes()
    for data, points in (exported.replace(b"explain,4", b"explain,5"), 5), (exported, 4):
        Path("day.csv").write_bytes(data)
        forge("import", "small", "day.csv")
        assert earworm(forge, "points") == [points]
