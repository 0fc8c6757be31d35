"""Two people change one row. Git, `import` and `derive` must make the same of it."""

import shutil
from pathlib import Path

import pytest

from cardforge.actions.importing import run
from cardforge.store.store import Store
from tests.editing.test_reimports import Sheet
from tests.store.git import needs_git
from tests.store.test_git import merged


def tags(forge, deck="small"):
    (row,) = forge.json("list", deck, "term:earworm")
    return sorted((row["tags"] or "").split("+"))


def tag(forge, value, deck="small"):
    forge("set", deck, "term:earworm", f"tags={value}")


def by_git(forge, ours, theirs):
    assert merged(forge, lambda is_main: tag(forge, ours if is_main else theirs)).returncode == 0
    return tags(forge)


def by_import(forge, ours, theirs):
    sheet = Sheet(forge)
    tag(forge, theirs)
    sheet.edit("earworm", tags=ours).send()
    return tags(forge)


def by_derive(forge, ours, theirs):
    forge("derive", "copy", "--from", "small")
    tag(forge, ours, "copy")
    tag(forge, theirs)
    forge("derive", "copy")
    return tags(forge, "copy")


@pytest.mark.parametrize("merge", [pytest.param(by_git, marks=needs_git), by_import, by_derive])
@pytest.mark.parametrize(
    ("base", "ours", "theirs", "result"),
    [
        ("", "kids", "uk", ["kids", "uk"]),
        ("old+easy", "easy+kids", "old+easy+uk", ["easy", "kids", "uk"]),
    ],
    ids=["both add", "one removes"],
)
def test_tags_merge_alike(forge, merge, base, ours, theirs, result):
    tag(forge, base)
    assert merge(forge, ours, theirs) == result


def test_a_file_that_comes_again_keeps_the_tags_that_it_never_had(forge):
    sheet = Sheet(forge)
    tag(forge, "uk")
    sheet.edit("earworm", tags="kids").send()
    sheet.edit("earworm", tags="easy").send()
    assert tags(forge) == ["easy", "uk"]


def test_added_tags_merge_in_a_workspace_that_has_no_log_of_the_export(forge, tmp_path):
    tag(forge, "easy")
    sheet = Sheet(forge)
    tag(forge, "easy+uk")
    for file in forge.root.glob("cardforge.db*"):
        file.unlink()
    shutil.rmtree(forge.root / ".cardforge")
    sheet.edit("earworm", tags="easy+kids").send()
    assert tags(forge) == ["easy", "kids", "uk"]


@needs_git
@pytest.mark.parametrize("is_removed_on_main", [True, False])
def test_in_git_an_edit_against_a_removal_is_a_conflict(forge, is_removed_on_main):
    def work(is_main):
        if is_main == is_removed_on_main:
            forge("remove", "small", "term:earworm")
        else:
            forge("set", "small", "term:earworm", "category=edited")

    assert merged(forge, work).returncode == 1
    text = forge.file("small").read_text("utf-8")
    assert text.index("<<<<<<<") < text.index(",edited,") < text.index(">>>>>>>")


def test_derive_takes_only_what_the_source_has_changed(forge):
    forge("derive", "copy", "--from", "small")
    forge("set", "copy", "term:earworm", "category=ours", "note=ours")
    forge("set", "small", "term:earworm", "mode=draw", "note=theirs")
    told = forge("derive", "copy").output
    (row,) = forge.json("list", "copy", "term:earworm")
    assert (row["category"], row["mode"], row["note"]) == ("ours", "draw", "theirs")
    assert "note of 'earworm' is 'ours' here, but became 'theirs' in small; small won" in told
    forge("set", "small", "term:earworm", "note=earlier")
    forge("set", "copy", "term:earworm", "note=later")
    assert "copy won" in forge("derive", "copy").output
    assert forge.json("list", "copy", "term:earworm")[0]["note"] == "later"


def test_derive_keeps_a_row_that_the_source_drops_if_it_was_edited(forge):
    forge("derive", "copy", "--from", "small")
    for term in ("earworm", "penguin"):
        forge("set", "copy", term, "note=ours")
    for term in ("earworm", "juggler"):
        forge("remove", "small", term)
    forge("set", "small", "penguin", "status=hold")
    assert "'earworm' no longer comes from small" in forge("derive", "copy").stderr
    rows = {row["term"]: row for row in forge.json("list", "copy")}
    assert rows["earworm"]["note"] == "ours" and "juggler" not in rows
    assert [rows["penguin"][name] for name in ("note", "status", "card")] == ["ours", "held", None]
    forge("set", "small", "penguin", "status=")
    assert "earworm" not in forge("derive", "copy").stderr
    assert [row["status"] for row in forge.json("list", "copy", "note:ours")] == [None, None]


@pytest.mark.parametrize(
    "arguments", [["small"], ["new", "--lang", "en"], ["more", "--extends", "small", "--mark", "M"]]
)
def test_a_plain_list_is_planned_once_and_takes_the_lock_once(forge, monkeypatch, arguments):
    def counting(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: calls.append(name) or real(*given))

    calls = []
    forge("decks")
    counting(run, "applied")
    counting(Store, "locked")
    Path("words.txt").write_text("kite\ndrum\n", "utf-8")
    forge("import", arguments[0], "words.txt", *arguments[1:])
    assert calls == ["applied", "locked"]
