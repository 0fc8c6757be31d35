"""`backup`, `restore` and `upgrade`."""

import json
import shutil
import zipfile
from functools import partial
from pathlib import Path

import pytest

from cardforge.store.content.journal import Journal
from cardforge.store.database import dump
from cardforge.store.store import Store
from tests.conftest import CHECKOUT, Forge, small_workspace
from tests.editing.test_keeping_work import is_spared, review
from tests.links import needs_links
from tests.store.forking import KILLED, Forked, die

PLAY = ("play", "activity", "--deck", "small", "--script", "-")


@pytest.fixture
def saved(forge):
    forge("set", "small", "earworm", "points=5")
    forge(*PLAY, input="perform 1\nguessed P2\nend")
    (forge.root / "cardforge.toml").write_text("# settings\n")
    forge("backup", "cards.zip")
    return forge.files(), forge.json("log"), forge.json("playtests")


def state(forge):
    return forge.files(), forge.json("log"), forge.json("playtests")


@pytest.mark.parametrize("after_init", [False, True])
def test_a_backup_becomes_the_same_workspace(saved, tmp_path, after_init):
    new = Forge(tmp_path / "new")
    if after_init:
        new("init")
    new("restore", "cards.zip")
    assert state(new) == saved and (new.root / "cardforge.toml").exists()
    new("undo")
    assert new.column("small", "points")[2] == 4


def test_a_backup_carries_a_workspace_into_a_shared_database(saved, forge, shared_database):
    forge("restore", "cards.zip")
    assert state(forge) == saved
    forge(*PLAY, input="end")
    assert len(forge.json("playtests")) == 2
    assert "in use already" in forge.refused("restore", "cards.zip")


def test_no_work_is_overwritten(saved, forge):
    forge("set", "small", "earworm", "points=1")
    before = state(forge)
    assert "new, empty folder" in forge.refused("restore", "cards.zip")
    assert state(forge) == before
    Path("notes.txt").write_text("mine")
    assert "other than a backup" in forge.refused("backup", "notes.txt")


def test_a_damaged_or_foreign_file_restores_nothing(saved, tmp_path):
    new = Forge(tmp_path / "new")
    Path("cut.zip").write_bytes(Path("cards.zip").read_bytes()[:-500])
    assert "is damaged" in new.refused("restore", "cut.zip")
    with zipfile.ZipFile("cards.zip", "a") as file:
        file.writestr("content/../../stray.txt", "")
    assert "as no backup does" in new.refused("restore", "cards.zip")
    assert not new.root.exists()


def test_only_an_earlier_backup_of_this_workspace_is_replaced(saved, forge, tmp_path):
    backup = ("backup", "cards.zip")
    forge("set", "small", "earworm", "points=1")
    (icon := forge.root / "templates/icons/mine.svg").write_text("<svg/>")
    forge(*backup)
    icon = icon.rename(icon.with_name("moved.svg"))
    forge(*backup)
    assert is_spared(small_workspace(tmp_path / "other"), "cards.zip", *backup)
    for lose in (icon.unlink, lambda: forge("playtests", "delete", 1, "--yes")):
        lose()
        assert is_spared(forge, "cards.zip", *backup)
        forge(*backup, "--force")


def test_an_interrupted_sitting_is_in_the_backup(forge, tmp_path):
    sitting = review(forge, t1={"points": 3})
    forge("backup", "cards.zip")
    sitting.save(None)
    (new := Forge(tmp_path / "new"))("restore", "cards.zip")
    new.json("review", "small")
    assert new.column("small", "points")[0] == 3


@needs_links
def test_no_link_leads_a_backup_out_but_a_decks(forge, tmp_path):
    (private := tmp_path / "private").mkdir()
    (private / "diary.txt").write_text("secret")
    (forge.root / "templates/folder").symlink_to(private)
    (forge.root / "cardforge.toml").symlink_to(private / "diary.txt")
    (forge.root / "templates/same").symlink_to("icons")
    forge.file("small").symlink_to(forge.file("small").rename(private / "small.csv"))
    assert "cardforge.toml and templates/folder" in forge("backup", "cards.zip").stderr
    with zipfile.ZipFile("cards.zip") as file:
        assert not any(file.read(name) == b"secret" for name in file.namelist())
        assert {"content/activity/small.csv", "templates/same/shape-draw.svg"} <= {*file.namelist()}


def die_in(step, calls):
    owner = {"load": dump, "read": Store}.get(step, Journal)
    real, left = getattr(owner, step), iter(range(calls, -1, -1))
    setattr(owner, step, lambda *arguments: real(*arguments) if next(left) else die())


@pytest.mark.parametrize(
    ("step", "calls"), [("load", 0), ("_stage", 5), ("_apply", 5), ("_discard", 0), ("read", 0)]
)
def test_a_killed_restore_can_be_repeated(saved, tmp_path, step, calls):
    new = Forge(tmp_path / "new")
    assert Forked(new, "restore", "cards.zip", first=partial(die_in, step, calls)).wait() == KILLED
    new("restore", "cards.zip")
    assert state(new) == saved


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("templates/art.png", None, "past the limit"),
        ("database/sheets.jsonl", "[" * 100_000, "is damaged"),
        ("database/sheets.jsonl", json.dumps({"path": "a", "fields": "[" * 100_000}), "is damaged"),
    ],
    ids=["large", "nested", "nested in a cell"],
)
@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_backup_past_a_limit_is_refused(saved, tmp_path, name, text, cause):
    with zipfile.ZipFile("cards.zip", "a", zipfile.ZIP_DEFLATED) as file:
        file.writestr(name, text or bytes(110 * 1024**2))
    assert cause in Forge(tmp_path / "new").refused("restore", "cards.zip")


def test_an_upgrade_can_be_undone(tmp_path):
    shutil.unpack_archive(CHECKOUT / "tests/released/1.zip", tmp_path)
    old = Forge(tmp_path)
    awkward = ["'tis", "007", "'007", "=1+1", "#N/A"]
    for number, text in enumerate(awkward, 1):
        old("set", "small", f"id:t{number}", f"category={text}")
    with (own := tmp_path / "templates/everest-back.toml").open("a") as file:
        file.write("# mine\n")

    def everything():
        return old.files(), {f: f.read_bytes() for f in (tmp_path / "templates").rglob("*.*")}

    before, code = everything(), old.json("show", "small", 1)["code"]
    assert old.json("upgrade", "--dry-run")["columns"]["small"] == ["status", "tags", "note"]
    assert everything() == before
    old("upgrade")
    assert old.json("show", "small", 1)["code"] == code and own.read_text("utf-8").endswith(
        "# mine\n"
    )
    for file in (CHECKOUT / "templates").rglob("*.*"):
        if (copy := tmp_path / file.relative_to(CHECKOUT)) != own:
            assert copy.read_bytes() == file.read_bytes()
    assert "up to date" in old("upgrade").stdout
    assert old.json("import", "small", "export.csv", "--prune")["change"] is None
    shutil.copytree(tmp_path / "content", tmp_path / "clone/content")
    assert Forge(tmp_path / "clone").column("small", "category")[:5] == awkward
    upgrade = old.json("log")[0]["number"]
    old("set", "small", "earworm", "tags=kids")
    assert "tags has been filled in since" in old.refused("undo", upgrade)
    old("undo")
    old("undo")
    assert everything() == before
    upgrade = old.json("upgrade")["change"]
    old("import", "newer", "export.csv", "--lang", "en")
    old("undo", upgrade)
    assert (
        old.file("newer")
        .read_bytes()
        .startswith(before[0][Path("content/activity/small.csv")][:52])
    )


def test_upgrade_does_not_bring_back_a_deleted_picture(forge):
    (forge.root / "templates/icons/scenes/blizzard.svg").unlink()
    assert forge.json("upgrade")["added"] == []
