"""What users stored with a release opens, whole, in this version."""

import json
import re
import shutil

import pytest

from tests.conftest import CHECKOUT, Forge


@pytest.fixture(params=sorted((CHECKOUT / "tests/released").glob("*.zip")), ids=lambda p: p.stem)
def old(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return Forge(tmp_path)


def without_new_keys(answer, like):
    if isinstance(like, dict):
        return {key: without_new_keys(answer[key], like[key]) for key in like}
    if isinstance(like, list):
        return [without_new_keys(*pair) for pair in zip(answer, like, strict=True)]
    return answer


def corrected(answers):
    """Release 1 told of Everest's spaces by bare numbers, which were taken for stars."""
    return re.sub(
        r"(?:the supply spot on|(?<=go back to )) ?(\d+)", r"the supply spot on space \1", answers
    )


def test_cards_history_and_playtests_are_as_they_were(old):
    answers = corrected((old.root / "answers.json").read_text("utf-8"))
    for question, then in json.loads(answers).items():
        assert without_new_keys(old.json(*question.split()), then) == then, question


def test_every_change_can_still_be_undone(old, monkeypatch):
    monkeypatch.setenv("CARDFORGE_AUTHOR", "editor")
    while old("undo", exit_code=None).exit_code == 0:
        pass
    assert [deck["name"] for deck in old.json("decks")][1:] == [
        "everest-movers",
        "everest-equipment",
    ]
    assert old.column("small", "points")[2] == 4


def test_old_exports_still_merge(old):
    for export in ("export.csv", "export.xlsx"):
        assert old.json("import", "small", export, "--prune")["change"] is None


def test_old_templates_print_and_an_old_pdf_is_known(old):
    old("build", "everest")
    old("set", "small", "term:penguin", "points=2")
    assert "1 card on" in old("print", "small", "--since", "printed.pdf", "-o", "new.pdf").stdout


def test_old_playtests_resume_and_import(old, forge):
    assert old.json("play", "--resume", 1, "--script", "turns.txt")["performer"] == "P3"
    forge("playtests", "import", "playtests.json")
    assert len(forge.json("playtests")) == len(old.json("playtests")) > 1


def test_old_backups_restore(old, tmp_path_factory):
    if not (backup := old.root / "backup.zip").exists():
        pytest.skip("that release made no backups")
    restored = Forge(tmp_path_factory.mktemp("restored"))
    restored("restore", backup)
    for question in (["log"], ["list", "small"], ["playtests"]):
        assert restored.json(*question) == old.json(*question)


def test_upgrade_brings_the_newer_routes_but_not_one_that_was_deleted(old):
    if (old.root / "content/everest/everest-foothills.csv").exists():
        pytest.skip("that release has them")
    assert old.json("upgrade")["boards"] == ["everest-foothills", "everest-north-face"]
    old("undo")
    assert len(old.json("upgrade")["boards"]) == 2
    played = old.json("simulate", "everest", "--deck", "everest-north-face", "--games", 1)
    assert played["rules"]["deal"] == 4
    old("decks", "delete", "everest-foothills", "--yes")
    assert old.json("upgrade")["boards"] == []
