"""Real kills, real races and a full disk leave the database and content/ whole and in agreement."""

import csv
import shutil
import signal
import sys
from itertools import count

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# Kills the process outright just after its Nth step that reaches the disk.
KILLED_AFTER_STEP = """
import os, signal
steps = iter(range({step} - 1))
def deadly(real):
    def step(*arguments):
        real(*arguments)
        if next(steps, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)
    return step
os.fsync, os.replace = deadly(os.fsync), deadly(os.replace)
"""


def ids_in_file(forge, deck):
    with forge.file(deck, "everest").open(encoding="utf-8") as file:
        return [row["id"] for row in csv.DictReader(file)]


def test_a_kill_at_any_step_of_a_change_to_three_files_leaves_all_or_nothing(forge, any_database):
    forge("decks")
    before = forge.files()
    forge("decks", "rename", "small", "tiny")
    after, outcomes = forge.files(), set()
    forge("undo")
    for step in count(1):
        prelude = KILLED_AFTER_STEP.format(step=step)
        process = forge.start("decks", "rename", "small", "tiny", prelude=prelude)
        process.communicate()
        if process.returncode != -signal.SIGKILL:
            break
        name = forge.json("decks")[0]["name"]
        outcomes.add(name)
        assert forge.files() == {"small": before, "tiny": after}[name]
        assert len(forge.column(name, "term")) == 12
        if name == "tiny":
            forge("undo", forge.json("log", "-n", 1)[0]["number"])
        assert forge.files() == before
    assert process.returncode == 0
    assert outcomes == {"small", "tiny"}


def test_eight_commands_at_once_all_land(forge, any_database):
    writers = [forge.start("add", "everest-movers", f"steps={10 + n}") for n in range(8)]
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0] * 8
    assert sorted(forge.column("everest-movers", "steps")[-8:]) == list(range(10, 18))
    assert ids_in_file(forge, "everest-movers") == forge.column("everest-movers", "id")
    assert [entry["origin"] for entry in forge.json("log")] == ["command"] * 8


@pytest.mark.parametrize("room", [200, 10_000, 150_000])
def test_a_full_disk_is_named_and_loses_nothing(forge, tmp_path, room):
    forge("decks")
    before, rows = forge.files(), forge.json("list", "everest-equipment")
    items = tmp_path / "items.csv"
    items.write_text("items\n" + "".join(f"{'x' * 99}{n}\n" for n in range(2_000)))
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


def test_an_old_backup_of_the_database_does_not_revert_the_files(forge, tmp_path):
    forge("decks")
    shutil.copy(forge.root / "cardforge.db", tmp_path / "backup")
    forge("set", "small", "earworm", "points=1")
    shutil.copy(tmp_path / "backup", forge.root / "cardforge.db")
    assert forge.column("small", "points")[2] == 1
