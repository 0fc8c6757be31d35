"""The public Python API, as a program uses it."""

import inspect

import pytest

import cardforge
from cardforge import CardforgeError, Finding, Forge


@pytest.fixture
def api(forge):
    return Forge(forge.root)


def terms(api, deck):
    return [row["term"] for row in api.rows(deck)]


def test_the_api_has_the_documented_names_and_arguments():
    assert cardforge.__all__ == ["CardforgeError", "Finding", "Forge"]
    public = (name for name in vars(Forge) if name[0] != "_")
    assert {
        name: list(inspect.signature(getattr(Forge(), name)).parameters) for name in public
    } == {
        "init": ["folder"],
        "decks": [],
        "rows": ["deck", "query"],
        "merge": ["deck", "rows", "language"],
        "undo": ["change"],
        "check": ["decks"],
    }


@pytest.mark.parametrize(
    "given",
    [
        ["bat (animal)", "bank (river)", "crane (bird)", "mouse (computer)"],
        ["'007", "007", "''tis", "=1+1", "#N/A"],
        ["1. FC Köln", "2. Advent", "3. Mann"],
        ["word", "term", "---", "Animals:"],
    ],
)
def test_merge_stores_what_it_is_given(api, given):
    assert api.merge("new", ({"term": term} for term in given), "xx") == 1
    assert terms(api, "new") == given
    assert api.merge("new", api.rows("new")) is None


def test_merge_takes_aliases_other_words_for_choices_and_bars(api):
    api.merge("new", [{"Begriff": "Ohr|wurm", "Modus": "Erklären", "pts": 4.0}], language="de")
    (row,) = api.rows("new")
    assert [row[name] for name in ("term", "split", "mode", "points", "suggested")] == [
        *("Ohrwurm", "Ohr|wurm", "explain", 4, None)
    ]


def test_merge_takes_rows_that_name_one_field_in_different_ways(api):
    api.merge("new", [{"term": "kite", "points": 1}, {"word": "drum", "pts": 2}], language="xx")
    assert [(row["term"], row["points"]) for row in api.rows("new")] == [("kite", 1), ("drum", 2)]
    with pytest.raises(CardforgeError, match="both mean term"):
        api.merge("new", [{"term": "kite", "word": "drum"}])


def test_merge_names_every_bad_row_and_writes_nothing(api, forge):
    before = forge.files()
    with pytest.raises(CardforgeError) as refusal:
        api.merge("small", [{"term": "a", "points": 9}, {"term": "b"}, {"term": {"c": 1}}])
    first, second = refusal.value.lines
    assert first == "rows: entry 1: points is 9, but must be at most 5"
    assert second.startswith("rows: entry 3: term is")
    assert api.merge("small", []) is None
    assert forge.files() == before


@pytest.mark.parametrize(
    ("deck", "row", "fault"),
    [
        ("small", {"term": "kite", "points": 9}, "points is 9, but must be at most 5"),
        ("small", {"term": "kite", "word": "drum"}, "both mean term"),
        ("small", {"id": "unknown", "points": 1}, "has no column term, and no row of small"),
        ("small", {"colour": "red", "size": "big"}, "none has the key term"),
        ("new", {"term": "ǂʼam"}, "cannot tell its language"),
    ],
)
def test_merge_gives_one_message_a_fault_and_names_no_option(api, deck, row, fault):
    with pytest.raises(CardforgeError) as refusal:
        api.merge(deck, [row])
    (line,) = refusal.value.lines
    assert line.endswith(fault) and "--" not in str(refusal.value)


def test_a_change_is_checked_and_undone_by_its_number(api):
    change = api.merge("small", [{"term": "earworm", "points": 1}])
    api.merge("small", [{"term": "penguin", "category": "birds"}])
    (finding,) = [each for each in api.check("small") if each.code == "card-total"]
    assert isinstance(finding, Finding) and finding.deck == "small" and "earworm" in finding.terms
    assert api.undo(change) == 3
    assert [row["points"] for row in api.rows("small", "term:earworm")] == [4]
    assert len(api.rows("small", "category:birds")) == 1


def test_outside_a_workspace_the_shipped_games_can_only_be_read(tmp_path):
    outside = Forge(tmp_path)
    assert "activity-en" in outside.decks()
    with pytest.raises(CardforgeError, match="cardforge init"):
        outside.merge("party", [{"term": "kite"}])
    assert Forge.init(tmp_path / "mine").decks() == outside.decks()
    with pytest.raises(CardforgeError, match="did you mean 'activity-en'"):
        outside.rows("activty-en")
