"""Shells, locales and pipes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cardforge import CardforgeError, Forge
from tests.conftest import small_workspace

ASCII_LOCALE = {"LANG": "C", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows does so")


def test_umlauts_survive_an_ascii_locale_in_an_awkward_folder(tmp_path):
    forge = small_workspace(tmp_path / "Spiele für später")
    process = forge.start("set", "small", "earworm", "category=Töne", env=os.environ | ASCII_LOCALE)
    assert "music → Töne" in process.communicate()[0]
    assert forge.column("small", "category")[2] == "Töne"


def test_a_reader_that_leaves_early_causes_no_complaint(shipped):
    process = shipped.start("list", "activity-de")
    assert process.stdout.readline().startswith("id")
    process.stdout.close()
    with process:
        assert process.stderr.read() == ""
    assert process.returncode == 0


def test_the_shell_completes_deck_names(forge):
    typed = {"COMP_WORDS": "cardforge list ever", "COMP_CWORD": "2"}
    environment = os.environ | typed | {"_CARDFORGE_COMPLETE": "bash_complete"}
    offered = subprocess.check_output(
        [sys.executable, "-m", "cardforge"], env=environment, text=True
    )
    assert "everest-movers" in offered and "activity" not in offered


def test_the_python_api_reads_changes_checks_and_undoes(forge):
    api = Forge(forge.root)
    assert api.decks() == ["small", "everest-movers", "everest-equipment"]
    (row,) = api.rows("small", "term:earworm")
    assert api.merge("small", [row | {"points": 1}]) == 1
    assert "card-total" in [finding.code for finding in api.check("small")]
    assert api.undo() == 2
    assert api.rows("small", "term:earworm") == [row]
    with pytest.raises(CardforgeError, match="at most 5"):
        api.merge("small", [row | {"points": 6}])


def test_a_script_whose_input_is_the_null_device_is_not_asked(forge):
    process = forge.start("remove", "small", "card:1", stdin=subprocess.DEVNULL)
    assert "add --yes" in process.communicate(timeout=60)[1]


def test_an_editor_that_is_a_shell_script_on_the_path(forge, monkeypatch, tmp_path):
    (folder := tmp_path / "VS Code").mkdir()
    (folder / "code.cmd").write_text("@if %1==--wait echo ,,kite>>%2\n", "ascii")
    (folder / "code").write_text('#!/bin/sh\n[ $1 = --wait ] && echo ,,kite >>"$2"\n', "ascii")
    (folder / "code").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("VISUAL", "code --wait")
    forge("edit", "small")
    assert forge.column("small", "term")[-1] == "kite"


@only_on_windows
def test_a_tilde_is_the_home_folder_though_the_shell_leaves_it(forge, monkeypatch, tmp_path):
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "home"))
    forge.start("export", "small", r"~\small.csv").communicate()
    assert (tmp_path / "home/small.csv").exists()


@only_on_windows
def test_json_survives_the_code_page_in_which_powershell_reads_it(forge):
    forge("set", "small", "earworm", "category=Töne")
    piped = forge("list", "small", "earworm", "--format", "json").stdout_bytes
    assert json.loads(piped.decode("cp850"))[0]["category"] == "Töne"


@only_on_windows
@pytest.mark.parametrize("command", ["set small earworm points=1", "export small small.csv"])
def test_a_file_that_another_program_holds_open_is_named_and_kept(forge, command):
    forge("export", "small", "small.csv")
    before = forge.files()
    with forge.file("small").open("rb"), Path("small.csv").open("rb"):
        told = forge.refused(*command.split())
    assert "small.csv: cannot be" in told and "close it" in told
    assert forge.files() == before
