"""No command replaces or removes unasked what cannot be made again."""

import json
import os
from pathlib import Path

import openpyxl
import pytest
from click.testing import _NamedTextIOWrapper

from cardforge.actions.editing.review import Review
from cardforge.actions.editing.sittings import Sitting
from cardforge.workspace import Workspace

PLAY = ("play", "activity", "--deck", "small", "--script", "-")


def retype(name, old, new):
    data = Path(name).read_bytes()
    assert old.encode() in data
    Path(name).write_bytes(data.replace(old.encode(), new.encode(), 1))


def is_spared(forge, file, *command):
    before = Path(file).read_bytes()
    return "--force" in forge.refused(*command) and Path(file).read_bytes() == before


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx", "a.json"])
def test_an_untouched_export_of_any_deck_is_replaced(forge, name):
    forge("export", "small", name, "--sort", "term")
    forge("set", "small", "earworm", "points=1")
    forge("remove", "small", "juggler")
    forge("export", "small", name, "mode:draw")
    for deck in ("small", "everest-movers", "everest-board", "small"):
        forge("export", deck, name)


@pytest.mark.parametrize("edit", ["cell", "new row", "deleted row"])
def test_an_edited_export_is_spared_until_it_is_imported(forge, edit):
    export = ("export", "small", "a.csv")
    forge(*export)
    last = Path("a.csv").read_bytes().decode().splitlines()[-1]
    new = {"cell": last.replace("circus", "stage"), "new row": f"{last}\n,,kite", "deleted row": ""}
    retype("a.csv", last, new[edit])
    assert is_spared(forge, "a.csv", *export)
    assert is_spared(forge, "a.csv", "export", "everest-movers", "a.csv")
    forge("import", "small", "a.csv")
    forge(*export)


@pytest.mark.parametrize("addition", ["column", "sheet", "comment"])
def test_what_no_import_takes_from_a_workbook_is_spared(forge, addition):
    forge("export", "small", "a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    if addition == "column":
        book.active["P1"], book.active["P2"] = "my remarks", "ask Ida"
    elif addition == "sheet":
        book.create_sheet("ideas")["A1"] = "kite"
    else:
        book.active["C2"].comment = openpyxl.comments.Comment("too easy?", "Ida")
    book.save("a.xlsx")
    forge("import", "small", "a.xlsx")
    assert is_spared(forge, "a.xlsx", "export", "small", "a.xlsx")


@pytest.mark.parametrize(
    "command",
    [("export", "small"), ("playtests", "export"), ("playtests", "sheet", "small", "-o")],
)
def test_a_strangers_file_gives_way_only_to_an_answer(forge, monkeypatch, command):
    Path("a.csv").write_text("term\nkite\n", "utf-8")
    assert is_spared(forge, "a.csv", *command, "a.csv")
    forge("list", "small")
    assert "own file" in forge.refused(*command, forge.root / "cardforge.db", "--force")
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda self: self.name == "<stdin>")
    assert "Replace it?" in forge(*command, "a.csv", input="n\n", exit_code=130).stderr
    forge(*command, "a.csv", "--force")
    assert b"kite" not in Path("a.csv").read_bytes()


def test_a_score_sheet_is_spared_until_it_is_imported(forge):
    sheet = ("playtests", "sheet", "small", "-o", "a.csv")
    forge(*sheet)
    forge(*sheet)
    retype("a.csv", "juggler,pantomime,2,", "juggler,pantomime,2,12")
    assert is_spared(forge, "a.csv", *sheet)
    forge("playtests", "import", "a.csv", "--deck", "small", "--group", "Friday")
    forge(*sheet)


def test_only_a_blank_pdf_gives_way_to_a_sheet(forge):
    sheet = ("playtests", "sheet", "small", "-o", "a.pdf")
    forge(*sheet)
    forge(*sheet)
    with Path("a.pdf").open("ab") as file:
        file.write(b"9 0 obj << /Annots [] >> endobj\n%%EOF\n")
    assert is_spared(forge, "a.pdf", *sheet)
    forge("print", "small", "-o", "a.pdf")
    assert is_spared(forge, "a.pdf", *sheet)


def test_the_last_copy_of_a_game_is_spared(forge):
    export = ("playtests", "export", "a.json")
    for _ in range(2):
        forge(*PLAY, input="perform 1\nguessed P2\nend")
        forge(*export)
    assert "--yes" in forge.refused("playtests", "delete", 1)
    assert forge.json("playtests", "delete", 1, "--yes") == {"deleted": [1]}
    assert is_spared(forge, "a.json", *export)


def test_another_decks_file_overfills_no_card(shipped):
    shipped("export", "activity-de", "de.csv")
    before = shipped.files()
    assert "export of activity-de" in shipped.refused("import", "activity-en", "de.csv")
    told = shipped.refused("import", "activity-en", "de.csv", "--map", "fingerprint=")
    assert "would overfill" in told and shipped.files() == before


def test_a_large_prune_needs_a_yes(forge):
    Path("two.txt").write_text("kite\ndrum\n", "utf-8")
    prune = ("import", "small", "two.txt", "--prune")
    assert "12 of the 12 rows" in forge.refused(*prune)
    forge(*prune, "--dry-run")
    assert len(forge.json("list", "small")) == 12
    forge(*prune, "--yes")
    forge("undo")
    Path("two.txt").write_text("juggler\npenguin\n", "utf-8")
    forge(*prune)  # Ten rows are no large loss.


def review(forge, **decisions):
    workspace = Workspace(forge.root)
    reviewing = Review(workspace, workspace.store.read(), "small", ["not:id:"])
    for id, values in decisions.items():
        reviewing.change(id, values)
    return reviewing.sitting


def cells(forge, id, *names):
    return [forge.json("list", "small", f"id:{id}")[0][name] for name in names]


def test_two_sittings_on_one_deck_lose_nothing(forge):
    first = review(forge, t1={"points": 2, "tags": "a"}, t2={"points": 3})
    assert forge.json("review", "small") == [] and forge.json("log") == []
    second = review(forge, t1={"note": "hm", "tags": "b"}, t2={"points": 4})
    second.save(None)
    asked = []
    first.save(lambda conflict: bool(asked.append(conflict)))
    assert cells(forge, "t1", "points", "note", "tags") == [2, "hm", "b+a"]
    assert cells(forge, "t2", "points") == [4] and len(asked) == 1
    assert not list((forge.root / ".cardforge").glob("review-*"))


@pytest.mark.parametrize("is_from_1_1", [False, True])
def test_an_interrupted_sitting_overrules_no_newer_value(forge, monkeypatch, is_from_1_1):
    monkeypatch.setenv("CARDFORGE_AUTHOR", "Ann")
    decisions = {"t1": {"points": 2}, "t2": {"points": 3}, "t3": {"split": "earw|orm"}}
    if is_from_1_1:
        forge("list", "small")
        (file := forge.root / ".cardforge/review-small.json").write_text(
            json.dumps(decisions), "utf-8"
        )
        os.utime(file, (1e9, 1e9))
    else:
        review(forge, **decisions)._release()
    monkeypatch.setenv("CARDFORGE_AUTHOR", "Ben")
    forge("set", "small", "id:t2", "points=5")
    forge("set", "small", "id:t3", "term=ear|ring")
    assert "on 2 terms conflict" in forge("review", "small", "--format", "json").stderr
    assert forge.column("small", "points")[:2] == [2, 5]
    assert cells(forge, "t3", "split") == ["ear|ring"]
    assert forge.json("log")[0]["author"] == ("Ben" if is_from_1_1 else "Ann")
    (waiting,) = Sitting.interrupted(Workspace(forge.root), "small")
    waiting.save(lambda conflict: "juggler" in conflict)
    assert cells(forge, "t2", "points") + cells(forge, "t3", "split") == [3, "ear|ring"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("activity-front.toml", 'a."b".' * 100 + "a = 1"),
        ("icons/shape-draw.svg", '<svg><path d="M0 0' + "l1 2 -1-2" * 2_000_000 + '"/></svg>'),
    ],
    ids=["key", "path"],
)
def test_a_template_past_a_limit_is_refused(forge, file, text):
    (forge.root / "templates" / file).write_text(text, "utf-8")
    told = forge("print", "small", exit_code=None)
    assert told.exit_code and "past the limit" in told.stderr
