from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardforge.words.suggestions.modes_and_points import MODES, suggest_modes_and_points

# The model was trained on none of these as a single word.
BY_MODE = {
    "en": {
        "draw": ["cucumber", "cottage", "jug", "daisy"],
        "pantomime": ["tremble", "crouch", "giggle", "limping"],
        "explain": ["integrity", "doubt", "capitalism", "probability"],
    },
    "de": {
        "draw": ["Kanne", "Hütte", "Gurke", "Kürbislaterne"],
        "pantomime": ["hüpfen", "kichern", "kriechen", "zappeln"],
        "explain": ["Integrität", "Zweifel", "Kapitalismus", "Wahrscheinlichkeit"],
    },
}


def imported(forge, terms, language):
    file = forge.root / "words.txt"
    file.write_text("\n".join(terms), "utf-8")
    forge("import", "party", file, "--lang", language)
    return {row["term"]: row for row in forge.json("list", "party")}


@pytest.mark.parametrize("language", BY_MODE)
def test_things_are_drawn_actions_mimed_and_ideas_explained(forge, language):
    expected = {term: mode for mode, terms in BY_MODE[language].items() for term in terms}
    rows = imported(forge, expected, language)
    assert {term: row["mode"] for term, row in rows.items()} == expected
    points = {
        mode: [rows[term]["points"] for term in terms] for mode, terms in BY_MODE[language].items()
    }
    assert fmean(points["draw"]) + 1 < fmean(points["explain"])
    assert {row["suggested"] for row in rows.values()} == {"split+mode+points"}


@pytest.mark.parametrize(
    ("language", "terms"),
    [
        ("en", "jug mug pot pan vase bowl plate kettle ladle whisk sieve colander"),
        ("pl", "kot pies żółw łódka parasol księżyc ser dom przyjaźń rower samolot sprawiedliwość"),
    ],
)
def test_a_one_sided_or_foreign_list_still_makes_fair_cards(forge, language, terms):
    rows = imported(forge, terms.split(), language)
    assert Counter(row["card"] for row in rows.values()) == {1: 4, 2: 4, 3: 4}
    findings = forge.json("check", "party")["findings"]
    assert [finding for finding in findings if finding["severity"] != "hint"] == []


def test_one_term_is_judged_on_the_usual_scale():
    assert suggest_modes_and_points(["jug"], "en", [None], [None])[0][1] <= 2
    assert suggest_modes_and_points(["capitalism"], "en", [None], [None]) == [("explain", 5)]


ROWS = st.tuples(
    st.text(max_size=8), st.sampled_from([None, *MODES]), st.sampled_from([None, 1, 5])
)


@given(st.lists(ROWS, min_size=1, max_size=9), st.sampled_from(["en", "de", "ja", None]))
def test_given_values_stand_and_the_rest_are_valid(rows, language):
    splits, modes, points = zip(*rows, strict=True)
    suggestions = suggest_modes_and_points(splits, language, modes, points)
    for (_, given_mode, given_points), (mode, value) in zip(rows, suggestions, strict=True):
        assert mode in ([given_mode] if given_mode else MODES)
        assert value in ([given_points] if given_points else range(1, 6))
