"""An editor exports, works for a day and imports, while others change the deck."""

import csv
import shutil
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.conftest import Forge

AWKWARD = ["=1+1", "007", "24/7", "+ and -", "@home", "-ish", "'tis", "'=x", "1e5", "TRUE", "#N/A"]


@contextmanager
def spreadsheet(forge, deck="small"):
    """Exports to day.csv and yields its rows by term, to be edited and then saved."""
    forge("export", deck, "day.csv")
    with Path("day.csv").open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file)
        rows = {row["term"]: row for row in reader}
    yield rows
    with Path("day.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, reader.fieldnames, delimiter=";")
        writer.writeheader()
        writer.writerows(rows.values())


def row(forge, term):
    (found,) = forge.json("list", "small", f"term:{term}")
    return found


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "json"])
@pytest.mark.parametrize("deck", ["small", "everest-movers", "everest-equipment", "everest-board"])
def test_importing_an_unchanged_export_changes_nothing(forge, deck, ending):
    before = forge.files()
    forge("export", deck, f"out.{ending}")
    assert "Nothing changed" in forge("import", deck, f"out.{ending}", "--prune").stdout
    assert forge.files() == before
    assert forge.json("log") == []


@pytest.mark.parametrize("ending", ["csv", "xlsx", "json"])
def test_text_comes_back_as_it_left(forge, ending):
    forge.write_terms("odd", [(None, term, "draw", 1) for term in AWKWARD], language="xx")
    forge("export", "odd", f"out.{ending}")
    forge("import", "copy", f"out.{ending}", "--lang", "xx")
    assert forge.column("copy", "term") == AWKWARD


def test_no_exported_cell_runs_as_a_formula(forge):
    forge.write_terms("odd", [(None, term, "draw", 1, term) for term in AWKWARD])
    forge("export", "odd", "out.csv")
    data = Path("out.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfid,card,term,split,mode,points,category,suggested,")
    cells = [cell for line in csv.reader(data.decode().splitlines()) for cell in line]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@", "0", "24/"))]
    forge("export", "odd", "out.xlsx")
    assert b"<f>" not in zipfile.ZipFile("out.xlsx").read("xl/worksheets/sheet1.xml")


def test_the_workbook_has_a_frozen_header_filters_and_drop_downs(forge):
    forge("export", "small", "out.xlsx")
    sheet = zipfile.ZipFile("out.xlsx").read("xl/worksheets/sheet1.xml").decode()
    for feature in ('state="frozen"', "<autoFilter", '"draw,explain,pantomime"', '"1,2,3,4,5"'):
        assert feature in sheet


def test_both_sides_edits_survive(forge):
    with spreadsheet(forge) as rows:
        rows["earworm"]["points"] = "5"
        rows["penguin"]["category"] = ""
        rows["new"] = {"term": "moon|walk", "mode": "pantomime", "points": "3"}
        forge("set", "small", "term:earworm", "mode=draw")
        forge("set", "small", "term:juggler", "points=3")
        forge("remove", "small", "term:homework")
    forge("import", "small", "day.csv")
    assert (row(forge, "earworm")["mode"], row(forge, "earworm")["points"]) == ("draw", 5)
    assert row(forge, "juggler")["points"] == 3
    assert row(forge, "penguin")["category"] is None
    assert (row(forge, "moonwalk")["split"], row(forge, "moonwalk")["card"]) == ("moon|walk", None)
    assert "homework" not in forge.column("small", "term")
    assert "Nothing changed" in forge("import", "small", "day.csv").stdout


def test_the_same_field_changed_on_both_sides_is_a_conflict(forge):
    with spreadsheet(forge) as rows:
        rows["earworm"]["category"] = "mine"
        rows["juggler"]["points"] = "3"
        forge("set", "small", "term:earworm", "category=theirs")
    before = forge.files()
    message = forge.refused("import", "small", "day.csv")
    assert "day.csv:4: conflict: category of 'earworm' is 'mine' here" in message
    assert "'theirs'" in message
    assert forge.files() == before


def test_editing_a_row_that_a_colleague_removed_is_a_conflict(forge):
    with spreadsheet(forge) as rows:
        rows["earworm"]["points"] = "5"
        forge("remove", "small", "term:earworm")
    assert "removed from the deck" in forge.refused("import", "small", "day.csv")


@pytest.mark.parametrize("in_a_copy", [False, True])
def test_only_prune_removes_and_it_spares_rows_added_since(forge, tmp_path, in_a_copy):
    with spreadsheet(forge) as rows:
        del rows["earworm"], rows["stage fright"]
        forge("add", "small", "term=kite", "split=kite", "mode=draw", "points=1")
    if in_a_copy:
        shutil.copytree(forge.root / "content", tmp_path / "copy/content")
        shutil.copytree(forge.root / "templates", tmp_path / "copy/templates")
        forge = Forge(tmp_path / "copy")
    assert "--prune" in forge("import", "small", "day.csv").stderr
    assert len(forge.column("small", "term")) == 13
    forge("import", "small", "day.csv", "--prune")
    assert set(forge.column("small", "term")) == {*rows, "kite"}


def test_pruning_a_row_that_a_colleague_edited_is_a_conflict(forge):
    with spreadsheet(forge) as rows:
        del rows["earworm"]
        forge("set", "small", "term:earworm", "points=5")
    assert "'earworm' was deleted here" in forge.refused("import", "small", "day.csv", "--prune")


def test_a_dry_run_shows_the_difference_and_writes_nothing(forge):
    with spreadsheet(forge) as rows:
        rows["earworm"]["points"] = "5"
    before = forge.files()
    assert "earworm: points 4 → 5" in forge("import", "small", "day.csv", "--dry-run").stdout
    forge("import", "other", "day.csv", "--dry-run", "--lang", "en")
    assert forge.files() == before
    assert forge.json("log") == []


def test_a_term_retyped_or_a_row_copied_gets_a_true_split(forge):
    with spreadsheet(forge) as rows:
        rows["earworm"]["term"] = "bookworm"
        rows["copy"] = {**rows["snowman"], "term": "snowflake", "card": ""}
    forge("import", "small", "day.csv")
    assert row(forge, "bookworm")["split"] == "book|worm"
    assert row(forge, "snowflake")["split"] == "snow|flake"
    assert row(forge, "snowman")["id"] == "t1"


def test_without_fingerprints_the_file_wins_and_without_ids_the_term_finds_its_row(forge):
    forge("set", "small", "term:earworm", "points=3")
    Path("plain.csv").write_text("term,points\nearworm,5\n")
    forge("import", "small", "plain.csv")
    assert len(forge.column("small", "term")) == 12
    assert (row(forge, "earworm")["points"], row(forge, "earworm")["mode"]) == (5, "explain")


def test_sorting_only_some_columns_is_noticed(forge):
    with spreadsheet(forge) as rows:
        one, other = rows["earworm"], rows["juggler"]
        one["fingerprint"], other["fingerprint"] = other["fingerprint"], one["fingerprint"]
    assert "belongs to another row" in forge.refused("import", "small", "day.csv")


def test_an_export_never_replaces_a_deck_or_guesses_a_format(forge):
    assert "own file" in forge.refused("export", "small", forge.file("small"))
    assert ".xlsx" in forge.refused("export", "small", "out.docx")
    Path("file").touch()
    assert "cannot be written" in forge.refused("export", "small", "file/out.csv")


def test_typed_ids_are_kept_and_another_programs_are_replaced(forge):
    forge("import", "copy", forge.file("small"), "--lang", "en")
    assert forge.json("list", "copy") == forge.json("list", "small")
    for term in ("kite", "drum"):
        Path("list.csv").write_text(f"id,term\nw1,{term}\n", "utf-8")
        assert "1 row a new id" in forge("import", "copy", "list.csv").stderr
    assert forge.column("copy", "term")[-2:] == ["kite", "drum"]
