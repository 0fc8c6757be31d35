"""A workspace of release 1.0 is read as it is, and migrated by its first change."""

import csv
import shutil
from codecs import BOM_UTF8

import pytest
from sqlalchemy import NullPool, create_engine, inspect, make_url

from tests.conftest import CHECKOUT, Forge

CHANGE = ("set", "small", "id:t1", "category=007")


def unpacked(root):
    shutil.unpack_archive(CHECKOUT / "tests/released/1.zip", root)
    return Forge(root)


@pytest.fixture
def old(tmp_path):
    return unpacked(tmp_path / "old")


def content(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.glob("*/*.*")}


def is_migrated(forge):
    return all(
        data.startswith(BOM_UTF8) if path.suffix == ".csv" else b"format = 3\n" in data
        for path, data in content(forge.root / "content").items()
    )


def test_reading_changes_neither_files_nor_database(old):
    before = old.files(), (old.root / "cardforge.db").read_bytes()
    for command in (
        "list small",
        "log",
        "playtests",
        "sync",
        "export small all.csv",
        "backup all.zip",
        "upgrade --dry-run",
    ):
        old(*command.split())
    old.refused("set", "small", "id:t1", "points=9")
    assert (old.files(), (old.root / "cardforge.db").read_bytes()) == before


def test_the_first_change_migrates_the_files_and_keeps_the_old_ones(old, tmp_path):
    old.retype("small", ",sea,", ",'007,")
    files, log = content(old.root / "content"), old.json("log")
    code = old.json("show", "small", 1)["code"]
    assert ".cardforge/set-aside/format-1" in old(*CHANGE).stderr
    assert is_migrated(old) and content(old.root / ".cardforge/set-aside/format-1") == files
    assert old.json("show", "small", 1)["code"] == code and old.json("log")[1:] == log
    shutil.copytree(old.root / "content", tmp_path / "clone/content")
    assert {"007", "'007"} <= set(Forge(tmp_path / "clone").column("small", "category"))
    assert Forge(tmp_path / "clone").json("list", "small") == old.json("list", "small")


@pytest.mark.parametrize("first_line", ["format = 1\n", ""])
def test_an_earlier_change_to_game_toml_can_still_be_undone(old, first_line):
    file = old.root / "content/activity/game.toml"
    text = first_line + file.read_text("utf-8").removeprefix("format = 1\n")
    for title in ("Activity", "Party"):
        file.write_text(text.replace('"Activity"', f'"{title}"'), "utf-8")
        retitling = old.json("log")[0]["number"]
    old(*CHANGE)
    old.retype("small", ",sea,", ",lake,")
    file.write_text(file.read_text("utf-8") + "# mine\n", "utf-8")
    old("undo", retitling)
    assert is_migrated(old) and '"Activity"' in file.read_text("utf-8")
    assert old.column("small", "category")[0] == "007"


def test_upgrade_keeps_the_codes_of_a_clone_made_after_the_migration(old, tmp_path):
    old(*CHANGE)
    shutil.copytree(old.root / "content", tmp_path / "clone/content")
    clone = Forge(tmp_path / "clone")
    clone("upgrade")
    file, fields = clone.root / "content/activity/game.toml", "[kinds.terms.fields]\n"
    file.write_text(file.read_text("utf-8").replace(fields, fields + "hint = {}\n"), "utf-8")
    card = clone.json("show", "small", 1)
    assert "hint" in card["rows"][0] and card["code"] == old.json("show", "small", 1)["code"]


def test_a_row_typed_by_hand_gets_its_id_in_the_current_format(old):
    with old.file("small").open("a") as file:
        file.write(",,'007,,draw,1\n")
    assert old.column("small", "term")[-1] == "'007"
    assert is_migrated(old) and b",''007," in old.file("small").read_bytes()


def test_a_game_with_a_bad_file_is_not_migrated_by_halves(old):
    old.retype("small", ",sea,", ",#REF!,")
    before = old.files()
    assert "failed formula" in old.refused("add", "Übung", "term=Haus", "mode=draw", "points=1")
    assert old.json("list", "Übung") and old.files() == before


def test_a_broken_game_toml_comes_back_without_misreading_migrated_decks(old):
    old(*CHANGE)
    (old.root / "content/activity/game.toml").write_text("format = ")
    old("sync", "--prefer", "database")
    assert is_migrated(old) and old.column("small", "category")[0] == "007"
    assert not (old.root / ".cardforge/set-aside/activity/small.csv").exists()
    kept = old.root / ".cardforge/set-aside/format-1/activity/small.csv"
    assert kept.read_bytes().startswith(b"id,")


def test_a_colleagues_files_are_migrated_when_a_change_reaches_them(tmp_path, shared_database):
    ann, ben = unpacked(tmp_path / "ann"), unpacked(tmp_path / "ben")
    for forge in (ann, ben):
        forge("decks")
    ann(*CHANGE)
    assert ben.column("small", "category")[0] == "007"
    assert is_migrated(ben) and ann.files() == ben.files() and len(ben.json("log")) == 1


@pytest.mark.parametrize("has_table", [False, True], ids=["1.0", "1.1"])
def test_a_shared_database_of_version_1_is_migrated(forge, shared_database, has_table):
    forge("set", "small", "earworm", "points=1")
    url = make_url(shared_database)
    with create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as database:
        database.exec_driver_sql("UPDATE schema_versions SET version = 1")
        if not has_table:
            database.exec_driver_sql("DROP TABLE spreadsheets")
        forge("remove", "small", "earworm", "--dry-run")
        assert database.exec_driver_sql("SELECT max(version) FROM schema_versions").scalar() == 1
        forge("export", "small", "some.csv", "points:1")
        assert forge.json("import", "small", "some.csv", "--prune")["change"] is None
        assert inspect(database).has_table("spreadsheets") and len(forge.json("log")) == 1
        assert database.exec_driver_sql("SELECT max(version) FROM schema_versions").scalar() == 2


@pytest.mark.parametrize("is_old", [True, False])
def test_printing_files_as_cardforge_wrote_them_guesses_no_encoding(old, is_old):
    if not is_old:
        old(*CHANGE)
    without_chardet = "import sys; sys.modules['chardet'] = None"
    process = old.start("print", "Übung", "-o", "cards.pdf", prelude=without_chardet)
    messages = process.communicate()[1]
    assert process.returncode == 0, messages


@pytest.mark.parametrize("is_old", [True, False])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-8"])
def test_a_deck_saved_in_another_encoding_comes_in_right(old, is_old, encoding):
    if not is_old:
        old(*CHANGE)
    text = old.file("small").read_text("utf-8-sig").replace(",sea,", ",café à la crème,")
    old.file("small").write_text(text, encoding)
    assert "café à la crème" in old.column("small", "category")


def test_a_date_in_any_language_is_guarded(forge, tmp_path):
    dates = ["3 juin", "1 mrt", "1er août", "3 de junio de 2020", "juin 2024", "5 января", "3月5日"]
    others = ["'3 juin", "'80s music", "'57 Chevy", "R2D2", "3 blind horses"]
    for number, text in enumerate([*dates, *others], 1):
        forge("set", "small", f"id:t{number}", f"category={text}")
    forge("export", "small", "out.csv")
    for file in (forge.file("small"), tmp_path / "out.csv"):
        cells = [row["category"] for row in csv.DictReader(file.read_text("utf-8").splitlines())]
        assert cells == [*(f"'{text}" for text in [*dates, others[0]]), *others[1:]]
    forge("import", "copy", "out.csv", "--lang", "en")
    (forge.root / "cardforge.db").unlink()
    for deck in ("small", "copy"):
        assert forge.column(deck, "category") == [*dates, *others]


def test_an_apostrophe_that_release_1_1_left_bare_stays_text(forge, tmp_path):
    forge("set", "small", "id:t1", "category='3 juin")
    forge("set", "small", "id:t2", "category=3 juin")
    code = forge.json("show", "small", 1)["code"]
    forge("export", "small", "out.csv")
    shutil.copytree(forge.root / "content", tmp_path / "clone/content")
    clone = Forge(tmp_path / "clone")
    for file in (clone.file("small"), tmp_path / "out.csv", clone.file("x").with_name("game.toml")):
        data = file.read_bytes().replace(b"'3 juin", b"3 juin")
        file.write_bytes(data.replace(b"format = 3", b"format = 2"))
    assert clone.json("import", "small", "out.csv")["change"] is None
    assert "set-aside/format-2" in clone("set", "small", "id:t12", "note=x").stderr
    (clone.root / "cardforge.db").unlink()
    assert clone.column("small", "category")[:2] == ["'3 juin", "3 juin"]
    assert clone.json("show", "small", 1)["code"] == code
