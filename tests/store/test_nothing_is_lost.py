"""Real kills, real races and a full disk leave the database and content/ whole and in agreement."""

import csv
import os
import shutil
import sys
from functools import partial
from itertools import count

import pytest

from tests.store.forking import KILLED, Forked, die


def die_after(step):
    """Kills this process outright just after its Nth step that reaches the disk."""
    steps = count(1)

    def deadly(real):
        def run(*arguments):
            real(*arguments)
            if next(steps) == step:
                die()

        return run

    os.fsync, os.replace = deadly(os.fsync), deadly(os.replace)


def ids_in_file(forge, deck):
    with forge.file(deck, "everest").open(encoding="utf-8-sig") as file:
        return [row["id"] for row in csv.DictReader(file)]


def test_a_kill_at_any_step_of_a_change_to_three_files_leaves_all_or_nothing(forge, any_database):
    forge("decks")
    before = forge.files()
    forge("decks", "rename", "small", "tiny")
    after, outcomes = forge.files(), set()
    forge("undo")
    for step in count(1):
        status = Forked(
            forge, "decks", "rename", "small", "tiny", first=partial(die_after, step)
        ).wait()
        if status != KILLED:
            break
        name = forge.json("decks")[0]["name"]
        outcomes.add(name)
        assert forge.files() == {"small": before, "tiny": after}[name]
        assert len(forge.column(name, "term")) == 12
        if name == "tiny":
            forge("undo", forge.json("log", "-n", 1)[0]["number"])
        assert forge.files() == before
    assert status == 0
    assert outcomes == {"small", "tiny"}


def test_eight_commands_at_once_all_land(forge, any_database):
    writers = [Forked(forge, "add", "everest-movers", f"steps={10 + n}") for n in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    assert sorted(forge.column("everest-movers", "steps")[-8:]) == list(range(10, 18))
    assert ids_in_file(forge, "everest-movers") == forge.column("everest-movers", "id")
    assert [entry["origin"] for entry in forge.json("log")] == ["command"] * 8


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size to set")
@pytest.mark.parametrize("room", [200, 10_000, 150_000])
def test_a_full_disk_is_named_and_loses_nothing(forge, tmp_path, room):
    forge("decks")
    before, rows = forge.files(), forge.json("list", "everest-equipment")
    items = tmp_path / "items.csv"
    items.write_text("items\n" + "".join(f"{'x' * 99}{n}\n" for n in range(2_000)), "utf-8")
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    process = forge.start("import", "everest-equipment", items, prelude=limit)
    (line,) = process.communicate()[1].splitlines()
    assert process.returncode == 2 and "cannot be written" in line
    assert forge.files() == before
    assert forge.json("list", "everest-equipment") == rows


def test_with_the_database_deleted_cards_and_waivers_come_back(forge):
    forge("set", "small", "earworm", "points=1")
    forge("waive", "small", "card-total", "earworm", "--reason", "an easy opener")
    rows, waivers = forge.json("list", "small"), forge.json("list", "activity-waivers")
    (forge.root / "cardforge.db").unlink()
    assert (forge.json("list", "small"), forge.json("list", "activity-waivers")) == (rows, waivers)
    assert waivers and forge.json("log") == []


def test_with_content_deleted_the_user_is_told_how_to_get_it_back(forge):
    forge("decks")
    before = forge.files()
    shutil.rmtree(forge.root / "content")
    assert "game.toml: is gone, and was not taken in" in forge("decks").stderr
    forge("sync", "--prefer", "database")
    assert forge.files() == before


def test_an_old_backup_of_the_database_does_not_revert_the_files(forge, tmp_path):
    forge("decks")
    shutil.copy(forge.root / "cardforge.db", tmp_path / "backup")
    forge("set", "small", "earworm", "points=1")
    shutil.copy(tmp_path / "backup", forge.root / "cardforge.db")
    assert forge.column("small", "points")[2] == 1
