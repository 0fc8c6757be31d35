"""Shells, locales and pipes."""

import os
import subprocess
import sys

import pytest

from cardforge import CardforgeError, Forge
from tests.conftest import small_workspace

ASCII_LOCALE = {"LANG": "C", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


def test_umlauts_survive_an_ascii_locale_in_an_awkward_folder(tmp_path):
    forge = small_workspace(tmp_path / "Spiele für später")
    process = forge.start("set", "small", "earworm", "category=Töne", env=os.environ | ASCII_LOCALE)
    assert "music → Töne" in process.communicate()[0]
    assert forge.column("small", "category")[2] == "Töne"


def test_a_reader_that_leaves_early_causes_no_complaint(shipped):
    process = shipped.start("list", "activity-de")
    assert process.stdout.readline().startswith("id")
    process.stdout.close()
    assert process.communicate()[1] == ""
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
