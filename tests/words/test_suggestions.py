from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardforge.words.suggestions.modes_and_points import suggest_modes_and_points
from cardforge.words.suggestions.traits import MODES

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


def test_a_one_sided_list_still_has_every_mode_on_each_card(forge):
    terms = "jug mug pot pan vase bowl plate kettle ladle whisk sieve colander"
    rows = imported(forge, terms.split(), "en").values()
    assert Counter(row["card"] for row in rows) == {1: 4, 2: 4, 3: 4}
    assert len({(row["card"], row["mode"]) for row in rows}) == 9
    assert max(row["points"] for row in rows) <= 3


def points_of(terms, language):
    blank = [None] * len(terms)
    return [points for _, points in suggest_modes_and_points(terms, language, blank, blank)]


def test_a_term_has_the_same_points_in_any_list():
    assert points_of(["jug", "capitalism"], "en") == [1, 5]
    assert points_of(["jug", "cup", "hat", "sun", "capitalism"], "en")[-1] == 5
    assert points_of(["jug", "irony", "paradox", "inflation", "nostalgia"], "en")[0] == 1


@pytest.mark.parametrize(
    ("language", "easy", "hard"),
    [
        ("pl", "kot", "sprawiedliwość"),
        ("hr", "kuća", "birokracija"),
        ("sr", "кућа", "бирократија"),
        ("tr", "IŞIK", "küreselleşme"),
        ("zh", "猫", "通货膨胀"),
    ],
)
def test_other_languages_are_rated_by_frequency_and_length(language, easy, hard):
    low, high = points_of([easy, hard], language)
    assert low <= 2 < high


def test_without_any_data_every_term_has_the_middle_value():
    assert points_of(["ci", "cyfiawnder cymdeithasol", "cath", "haul"], "cy") == [3] * 4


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
