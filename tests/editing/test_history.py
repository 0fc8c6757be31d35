"""The log, and taking changes back."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.conftest import small_workspace


def points(forge, term):
    return forge.json("list", "small", f"term:{term}")[0]["points"]


def test_the_log_tells_who_changed_what_and_when(forge, monkeypatch):
    monkeypatch.setenv("CARDFORGE_AUTHOR", "Ann")
    forge("set", "small", "term:piece of cake", "points=4")
    heading, difference = forge("log").stdout.splitlines()
    assert heading.startswith("1  20")
    assert heading.endswith("Ann  set small 'term:piece of cake' points=4")
    assert difference == "   ~ piece of cake: points 5 → 4"
    (entry,) = forge.json("log")
    assert entry["differences"][0]["before"] == {"points": 5}


def test_a_command_that_changes_nothing_is_not_logged(forge):
    assert "Nothing changed" in forge("set", "small", "earworm", "points=4").stdout
    assert "no change left to undo" in forge.refused("undo")


def test_repeated_undo_walks_back_and_an_undo_can_be_undone(forge):
    for value in (1, 2):
        forge("set", "small", "earworm", f"points={value}")
    for value in (1, 4):
        forge("undo")
        assert points(forge, "earworm") == value
    assert "undone already" in forge.refused("undo", 1)
    forge("undo", 4)
    assert points(forge, "earworm") == 1
    forge("undo")
    assert points(forge, "earworm") == 4


def test_an_earlier_change_is_undone_unless_its_fields_have_changed_since(forge):
    forge("set", "small", "earworm", "points=1")
    forge("set", "small", "earworm", "mode=draw")
    forge("set", "small", "earworm", "mode=pantomime")
    assert "mode of 'earworm' has changed since" in forge.refused("undo", 2)
    forge("undo", 1)
    (row,) = forge.json("list", "small", "earworm")
    assert (row["points"], row["mode"]) == (4, "pantomime")
    assert "no change 99" in forge.refused("undo", 99)


def test_bare_undo_spares_other_peoples_changes(forge, monkeypatch):
    monkeypatch.setenv("CARDFORGE_AUTHOR", "Ann")
    forge("set", "small", "earworm", "points=1")
    monkeypatch.setenv("CARDFORGE_AUTHOR", "Ben")
    forge("set", "small", "juggler", "points=3")
    monkeypatch.setenv("CARDFORGE_AUTHOR", "Ann")
    forge("undo")
    assert (points(forge, "earworm"), points(forge, "juggler")) == (4, 3)


ids = st.integers(1, 12).map("t{}".format)
words = st.text("aäß ,\"'=é", min_size=1, max_size=6)
commands = st.one_of(
    st.tuples(st.just("add"), st.just("small"), words.map("term={}".format)),
    st.tuples(
        st.just("set"), st.just("small"), ids.map("id:{}".format), words.map("term={}".format)
    ),
    st.tuples(st.just("remove"), st.just("small"), ids.map("id:{}".format)),
    st.tuples(st.just("swap"), st.just("small"), ids, ids),
    st.sampled_from(
        [
            ("remove", "small", "points:1..2", "--yes"),
            ("set", "small", "mode:draw", "category=", "--yes"),
            ("deal", "small", "--all"),
            ("check", "--fix"),
            ("import", "small", "list.csv", "--prune"),
            ("import", "other", "list.csv", "--lang", "xx"),
            ("import", "other", "list.csv", "--lang", "yy"),
            ("decks", "rename", "other", "third"),
            ("decks", "delete", "other", "--yes"),
            ("remove", "everest-board", "kind:safe", "--yes"),
            ("add", "activity-waivers", "deck=other", "code=duplicate", "reason=none"),
        ]
    ),
)


@settings(max_examples=15)
@given(st.lists(commands, min_size=3, max_size=8))
def test_any_edits_and_as_many_undos_restore_the_files_byte_for_byte(edits):
    with tempfile.TemporaryDirectory() as folder:
        forge = small_workspace(Path(folder))
        Path("list.csv").write_text("term,points\nearworm,1\nkite,2\nsnowman,3\n")
        before = forge.files()
        for command in edits:
            forge(*command, exit_code=None)
        for _ in forge.json("log"):
            forge("undo")
        assert forge.files() == before
