"""Looking at decks and changing rows."""

import shlex
import sys
from pathlib import Path

import pytest

from tests.conftest import Forge


@pytest.mark.parametrize(
    ("query", "terms"),
    [
        (["WORM"], ["earworm"]),
        (["loewe"], []),
        (["lowe"], ["Löwe"]),
        (["term:ear"], ["ear"]),
        (["ear", "not:term:ear"], ["earworm"]),
        (["mode:zeichnen"], ["ear", "24/7"]),
        (["points:4..5"], ["earworm", "24/7"]),
        (["points:..1"], ["ear"]),
        (["near:erworm"], ["earworm"]),
        (["~erworm"], []),
        (["^term:ear"], []),
        (["card:"], ["24/7"]),
        (["id:t2"], ["ear"]),
        (["%"], []),
    ],
)
def test_queries(forge, query, terms):
    rows = [(1, "ear|worm", "explain", 4), (1, "ear", "draw", 1), (1, "Löwe", "pantomime", 2)]
    forge.write_terms("mixed", [*rows, (None, "24/7", "draw", 5)])
    assert [row["term"] for row in forge.json("list", "mixed", *query)] == terms


def test_list_gives_numbers_as_numbers_and_empty_as_null(forge):
    assert forge.json("list", "small")[0] == {
        "id": "t1",
        "card": 1,
        "term": "snowman",
        "split": "snow|man",
        "mode": "draw",
        "points": 1,
        "category": "weather",
        "suggested": None,
        "status": None,
        "tags": None,
        "note": None,
    }


def test_show_draws_a_card_by_rising_points_in_an_even_frame(forge):
    forge("set", "small", "term:snowman", "points=5")
    drawn = forge("show", "small", 1).stdout
    places = [drawn.index(term) for term in ("juggler", "earworm", "piece of cake", "snowman")]
    assert places == sorted(places)
    assert len({len(line) for line in drawn.splitlines()}) == 1
    assert forge.json("show", "small", 1)["code"] in drawn
    assert "steps" in forge("show", "everest-movers", 30).stdout
    assert "no card 4" in forge.refused("show", "small", 4)


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("list smal", "did you mean 'small'?"),
        ("lsit small", "did you mean 'list'?"),
        ("list small pionts:3", "did you mean 'points'?"),
        ("list small mode:drwa", "did you mean 'draw'?"),
        ("set small earwrom points=3", "did you mean 'earworm'?"),
        ("remove small category:musik", "did you mean 'music'?"),
        ("set small earworm pionts=3", "did you mean 'points'?"),
        ("set small earworm mode=explian", "did you mean 'explain'?"),
        ("set small earworm points=6", "at most 5"),
        ("set small earworm term=", "term is empty"),
        ("set small earworm id=x", "never changes"),
        ("set small points=3", "which rows"),
        ("remove small zzz", "nothing in small matches"),
        ("add small mode=draw", "needs term=VALUE"),
        ("add small term=ice cream", "not FIELD=VALUE"),
        ("swap small t1 t2", "both on card 1"),
        ("swap everest-movers a b", "nothing to swap"),
        ("set everest-board position:1 position=2", "two rows with the position 2"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(forge, command, hint):
    before = forge.files()
    (line,) = forge.refused(*command.split()).splitlines()
    assert hint in line
    assert forge.files() == before


def test_add_suggests_what_is_left_out_and_set_confirms_it(forge):
    forge("add", "small", "term=sunflower", "mode=draw")
    added = forge.json("list", "small")[-1]
    assert (added["split"], added["card"], added["mode"]) == ("sun|flower", None, "draw")
    assert added["suggested"] == "split+points"
    forge("set", "small", "sunflower", f"points={added['points']}")
    assert forge.column("small", "suggested")[-1] == "split"


def test_add_warns_of_a_duplicate_and_goes_on(forge):
    assert "duplicate" in forge("add", "small", "term=Ear Worm").stderr
    assert len(forge.column("small", "term")) == 13


@pytest.mark.parametrize(
    ("typed", "term", "split"),
    [
        ("Earworm", "Earworm", "Ear|worm"),
        ("bookworm", "bookworm", "book|worm"),
        ("glow|worm", "glowworm", "glow|worm"),
    ],
)
def test_changing_a_term_keeps_its_split_true(forge, typed, term, split):
    forge("set", "small", "id:t3", f"term={typed}")
    (row,) = forge.json("list", "small", "id:t3")
    assert (row["term"], row["split"]) == (term, split)


def test_several_matches_are_shown_and_need_yes(forge):
    before = forge.files()
    message = forge.refused("remove", "small", "category:circus")
    assert "juggler" in message and "stage fright" in message and "--yes" in message
    assert "2 removed" in forge("remove", "small", "category:circus", "--dry-run").stdout
    assert forge.files() == before
    assert forge.json("set", "small", "category:circus", "category=show", "--yes")["changed"] == 2


def test_a_change_touches_only_its_own_lines(forge):
    before = forge.file("small").read_text("utf-8").splitlines()
    forge("swap", "small", "t1", "birthday")
    after = forge.file("small").read_text("utf-8").splitlines()
    changed = [new for old, new in zip(before, after, strict=True) if old != new]
    assert [line[:12] for line in changed] == ["t1,2,snowman", "t5,1,birthda"]


def test_every_kind_of_deck_is_edited_alike(forge):
    forge("add", "everest-equipment", "items=rope+map", "weight=2")
    forge("set", "everest-equipment", "items:rope+map", "starter=ja", "copies=2")
    assert forge.json("list", "everest-equipment")[-1]["starter"] == "yes"
    assert [deck["cards"] for deck in forge.json("decks")] == [3, 30, 32]
    forge("set", "everest-board", "position:1", "kind=supply")
    assert "\n1,supply," in forge.file("board", "everest").read_text("utf-8")


def use_editor(monkeypatch, program):
    """An editor that turns the file's `text` into the expression `program`."""
    Path("editor.py").write_text(
        "import pathlib, sys\n"
        "file = pathlib.Path(sys.argv[1]); text = file.read_text('utf-8')\n"
        f"file.write_text({program}, 'utf-8')\n",
        "utf-8",
    )
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "editor.py"]))


def test_edit_changes_removes_and_adds_only_among_the_rows_shown(forge, monkeypatch):
    use_editor(
        monkeypatch,
        r"''.join(l for l in text.replace('explain,4', 'draw,4').splitlines(True) if 't2' not in l)"
        r" + ',1,kite,kite,pantomime,2,,\n'",
    )
    result = forge.json("edit", "small", "card:1")
    assert (result["added"], result["changed"], result["removed"]) == (1, 1, 1)
    assert forge.column("small", "term")[:3] == ["snowman", "earworm", "piece of cake"]
    assert len(forge.column("small", "term")) == 12


@pytest.mark.parametrize(("program", "left"), [("''", 12), ("text", 12), ("text[:50]", 8)])
def test_an_emptied_file_cancels_and_a_bare_header_removes_the_rows_shown(
    forge, monkeypatch, program, left
):
    use_editor(monkeypatch, program)
    forge("edit", "small", "card:1")
    assert len(forge.column("small", "term")) == left


def test_a_faulty_edit_is_kept_for_the_editor(forge, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    use_editor(monkeypatch, "text.replace('explain,4', 'explain,many')")
    message = forge.refused("edit", "small")
    assert "small.csv:4: points is 'many'" in message
    (kept,) = tmp_path.glob("cardforge-*/small.csv")
    assert str(kept) in message and "many" in kept.read_text("utf-8")


def test_a_deck_is_renamed_and_deleted_with_its_waivers_and_comes_back(forge):
    forge("add", "activity-waivers", "deck=small", "code=card-total", "reason=a trial")
    before = forge.files()
    forge("decks", "rename", "small", "tiny")
    assert len(forge.column("tiny", "term")) == 12
    assert forge.column("activity-waivers", "deck") == ["tiny"]
    assert not forge.file("small").exists()
    assert "--yes" in forge.refused("decks", "delete", "tiny")
    forge("decks", "delete", "tiny", "--yes")
    assert not forge.file("tiny").exists()
    forge("undo")
    forge("undo")
    assert forge.files() == before


def test_init_makes_a_workspace_and_overwrites_nothing(tmp_path):
    outside = Forge(tmp_path)
    assert [deck["cards"] for deck in outside.json("decks")] == [550, 550, 30, 30]
    assert "cardforge init" in outside.refused("remove", "activity-en", "term:earworm")
    assert list(tmp_path.iterdir()) == []
    outside("init", "Spiele für später")
    inside = Forge(tmp_path / "Spiele für später/content/everest")
    inside("add", "everest-movers", "steps=5")
    assert "already" in outside.refused("init", "Spiele für später")
    assert inside.column("everest-movers", "steps")[-1] == 5


def test_a_bare_term_a_bare_id_and_a_mistyped_suggestion_get_a_hint(forge):
    assert "did you mean term=kite?" in forge.refused("add", "small", "kite")
    assert "did you mean 'id:t5'?" in forge.refused("set", "small", "t5", "points=2")
    assert "did you mean 'points'?" in forge.refused("list", "small", "suggested:pionts")
