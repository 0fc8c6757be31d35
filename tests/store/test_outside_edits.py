"""Files that a spreadsheet, an editor or a restore has changed or damaged."""

import csv
import errno
import io
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from cardforge.terminal.lines import padded
from tests.links import needs_links


@pytest.fixture
def forge(forge):
    forge("decks")
    return forge


def held_open(monkeypatch, name):
    def replace(source, target, real=os.replace):
        if Path(target).name == name:
            raise PermissionError(errno.EACCES, "Permission denied")
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)


def test_a_smaller_file_is_taken_in_with_counts_and_the_way_back(forge):
    lines = forge.file("small").read_bytes().splitlines(keepends=True)
    forge.file("small").write_bytes(b"".join(lines[:-2]))
    told = forge("list", "small").stderr
    assert "(0 added, 0 changed, 2 removed)" in told
    assert "2 rows removed: 'couch potato', 'stage fright'; `cardforge undo 1` takes" in told


def test_a_stale_buffer_names_the_change_that_it_takes_back(forge):
    stale = forge.file("small").read_bytes()
    forge("set", "small", "earworm", "points=5")
    forge.file("small").write_bytes(stale)
    assert "points of 'earworm' was '5'" in forge("list", "small").stderr


@pytest.mark.parametrize(
    ("damage", "cause", "left"),
    [
        (lambda data: b"", "is empty", 0),
        (lambda data: data.partition(b"\n")[2], "has no header", 12),
        (lambda data: data[: data.index(b"ircus")], ":3: the file ends inside this row", 1),
    ],
)
@pytest.mark.parametrize("prefer", ["files", "database"])
def test_a_cut_file_stops_its_deck_until_sync_settles_it(forge, damage, cause, left, prefer):
    forge.file("small").write_bytes(damage(forge.file("small").read_bytes()))
    for command in ("list", "print"):
        (line,) = forge.refused(command, "small").splitlines()
        assert cause in line and "cardforge sync" in line
    forge("set", "everest-movers", "steps:1", "copies=3")
    assert cause in forge.json("sync")["problems"][0]
    forge("sync", "--prefer", prefer)
    assert len(forge.json("list", "small")) == {"files": left, "database": 12}[prefer]
    assert forge.json("sync")["in_step"]


def test_a_cut_in_the_last_cell_is_noticed(forge):
    file = forge.file("everest-movers", "everest")
    file.write_bytes(file.read_bytes().partition(b",1,11")[0] + b",1,1")
    assert ":2: the file ends inside" in forge.refused("list", "everest-movers")


def test_sync_shows_an_edit_and_can_drop_it_or_mend_a_game_file(forge):
    before = forge.files()
    forge.retype("small", "explain,4", "explain,3")
    assert "earworm: points 4 → 3" in forge("sync").stdout
    (forge.root / "content/everest/game.toml").write_text("[kinds")
    forge("sync", "--prefer", "database")
    assert (forge.files(), forge.json("log")) == (before, [])
    assert b"explain,3" in (forge.root / ".cardforge/set-aside/activity/small.csv").read_bytes()


def test_a_restored_copy_with_its_state_is_taken_in(forge, tmp_path):
    shutil.copytree(forge.root, tmp_path / "copy", ignore=shutil.ignore_patterns("*.db"))
    forge("set", "small", "earworm", "points=5")
    shutil.copytree(tmp_path / "copy", forge.root, dirs_exist_ok=True)
    assert "earworm" in forge("decks").stderr
    assert forge.column("small", "points")[2] == 4


@needs_links
def test_a_link_stays_one_and_a_broken_one_removes_nothing(forge, tmp_path):
    real = forge.file("small").rename(tmp_path / "real.csv")
    forge.file("small").symlink_to(real)
    forge("set", "small", "earworm", "points=5")
    assert forge.file("small").is_symlink() and b"explain,5" in real.read_bytes()
    real.unlink()
    assert "is a link to" in forge.refused("list", "small")


@needs_links
def test_a_renamed_deck_says_that_it_has_left_its_link(forge, tmp_path):
    real = forge.file("small").rename(tmp_path / "real.csv")
    forge.file("small").symlink_to(real)
    assert "real.csv stays as it is" in forge("decks", "rename", "small", "tiny").stderr


def test_a_file_held_open_blocks_only_itself(forge, monkeypatch):
    forge.retype("small", "t12,", ",,kite\nt12,")
    with monkeypatch.context() as patch:
        held_open(patch, "small.csv")
        (line,) = forge.refused("set", "small", "earworm", "points=5").splitlines()
        assert "small.csv" in line and "close it" in line
        forge("set", "everest-movers", "steps:1", "copies=3")
    assert "kite" in forge.column("small", "term")


def test_a_change_to_several_files_of_which_one_is_open_changes_none(forge, monkeypatch):
    before = forge.files()
    held_open(monkeypatch, "tiny.csv")
    assert "close it" in forge.refused("decks", "rename", "small", "tiny")
    assert (forge.files(), forge.json("log")) == (before, [])


@pytest.mark.parametrize(
    ("term", "saved"),
    [("24/7", "24-Jul"), ("007", "7"), ("Łódź", "?ód?"), ("Froschkönig", "FroschkÃ¶nig")],
)
def test_a_spreadsheets_conversion_is_asked_about(forge, term, saved):
    forge("set", "small", "earworm", f"category={term}")
    forge.retype("small", f"'{term}" if term.isascii() else term, saved)
    told = forge.refused("list", "small")
    assert "converted by a spreadsheet" in told and f"'{saved}' here, but became '{term}'" in told


def test_a_whole_file_in_the_wrong_code_page_is_refused(forge):
    forge.file("small").write_bytes(forge.file("small").read_bytes().decode("cp1252").encode())
    assert "code page" in forge.refused("print", "small")


def test_an_error_word_is_refused_unless_guarded(forge):
    forge.retype("small", "music", "#NAME?")
    assert "small.csv:4: category is #NAME?" in forge.refused("list", "small")
    forge.retype("small", "#NAME?", "'#NAME?")
    assert forge.column("small", "category")[2] == "#NAME?"


@pytest.mark.parametrize("way", ["content", "csv", "xlsx", "json", "edit"])
def test_breaks_and_special_spaces_survive(forge, monkeypatch, way):
    note = 'one,\n"two"\u00a0km\n\nsun\u00adny'
    forge("set", "small", "earworm", f"note={note}")
    if way == "content":
        (forge.root / "cardforge.db").unlink()
    elif way == "edit":
        monkeypatch.setenv("EDITOR", f'"{sys.executable}" -c pass')
        forge("edit", "small")
    else:
        forge("export", "small", f"out.{way}")
        forge("import", "copy", f"out.{way}", "--lang", "en")
    assert forge.column("small" if way in ("content", "edit") else "copy", "note")[2] == note


def test_control_and_direction_characters_are_spelled_out(forge, monkeypatch):
    hostile = "a\x1b[31m\x1b]0;b\x07\u202e\x9b"
    monkeypatch.setenv("CARDFORGE_AUTHOR", f"{hostile}\udcff" if os.name == "posix" else hostile)
    forge("set", "small", "earworm", "category=a\u202eb")
    told = forge("log").output + forge("list", "small").output
    told += forge.refused("import", "small", hostile)
    assert "a\\u202eb" in told and all(line.isprintable() for line in told.split("\n"))
    assert forge.column("small", "category")[2] == "a\u202eb"


def test_an_editors_path_keeps_its_backslashes(forge, monkeypatch):
    script = "import sys; f = sys.argv[1]; t = open(f).read(); open(f, 'w').write(t + ',,kite')"
    Path("tools").mkdir()
    Path(r"tools\edit.py").write_text(script, "utf-8")
    monkeypatch.setenv("EDITOR", rf'"{sys.executable}" tools\edit.py')
    forge("edit", "small")
    assert forge.column("small", "term")[-1] == "kite"


def test_names_that_windows_or_excel_keep(forge):
    assert "Windows" in forge.refused("decks", "rename", "small", "Aux")
    assert "already" in forge.refused("decks", "rename", "small", "SMALL")
    forge("decks", "rename", "small", "history")
    forge("export", "history", "out.xlsx")
    assert "history deck" in forge.refused("import", "history", "out.xlsx", "--sheet", "x")


@pytest.mark.parametrize(
    "line",
    ["t99,,kite,kite,draw,2,toys,", "t99,,kite,kite,draw,2,toys\n", "t99,,kite,kite,draw,2\r\n"],
)
def test_a_script_from_before_the_last_three_columns_may_append_rows(forge, line):
    with forge.file("small").open("ab") as file:
        file.write(line.encode())
    assert forge.column("small", "term")[-1] == "kite"


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_script_that_leaves_the_last_three_columns_out_does_not_empty_them(forge, quoting):
    forge("reject", "small", "earworm", "--reason", "too odd")
    rows = csv.reader(forge.file("small").read_text("utf-8").replace("circus", "fair").splitlines())
    csv.writer(text := io.StringIO(), quoting=quoting).writerows(row[:8] for row in rows)
    forge.file("small").write_bytes(text.getvalue().rstrip().encode())
    assert forge.column("small", "note")[2] == "too odd"
    assert forge.column("small", "category")[1] == "fair"
    assert b"rejected,,too odd" in forge.file("small").read_bytes()


def test_an_emptied_game_file_removes_no_deck(forge):
    files = forge.files()
    (forge.root / "content/activity/game.toml").write_bytes(b"")
    assert "is empty" in forge.json("sync")["problems"][0]
    assert "cardforge sync" in forge.refused("list", "small")
    assert "game.toml is back" in forge("sync", "--prefer", "database").stderr
    assert forge.files() == files


def test_the_line_ends_of_windows_are_no_edit(forge):
    for file in (forge.root / "content/activity/game.toml", forge.file("small")):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert forge.json("log") == []


def test_a_full_screen_spells_out_direction_characters():
    assert padded([("bold", "a\u202eb\x1b[2J")], 18)[0] == ("bold", r"a\u202eb\u001b[2J")


def test_a_column_that_loses_its_values_is_asked_about(forge):
    file = forge.file("small")
    file.write_text(re.sub(r"(?m)(?<=\d,)[a-z ]+(?=,,,,$)", "", file.read_text("utf-8")), "utf-8")
    assert "has lost all of a column's values" in forge.refused("list", "small")
