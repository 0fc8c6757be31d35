import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from cardforge.words.duplicates.finder import EditIndex, find_duplicates


def verdict(language, first, second):
    """The same in either order, or the test fails."""
    one, other = (
        [(match.exact, match.reason) for match in find_duplicates(terms, language)]
        for terms in ([first, second], [second, first])
    )
    assert one == other
    return one[0] if one else None


@pytest.mark.parametrize(
    ("language", "first", "second", "reason"),
    [
        ("en", "Teapot", "teapot", "another case"),
        ("en", "ice cream", "Ice-Cream", "other spacing or punctuation"),
        ("en", "Frisbee™", "Frisbee", "other spacing or punctuation"),
        ("en", "the moon", "moon", "with and without an article"),
        ("en", "piñata", "pinata", "other accents or umlaut spelling"),
        ("de", "Möwe", "Moewe", "other accents or umlaut spelling"),
        ("de-CH", "Straße", "Strasse", "other accents or umlaut spelling"),
        ("de", "große Pause", "grosse Pause", "other accents or umlaut spelling"),
        ("fr", "l'éléphant", "éléphant", "with and without an article"),
        ("ru", "Кошка", "кошка", "another case"),
    ],
)
def test_duplicates(language, first, second, reason):
    assert verdict(language, first, second) == (True, reason)


@pytest.mark.parametrize(
    ("language", "first", "second", "reason"),
    [
        ("en", "wolf", "wolves", "a plural"),
        ("en", "mother-in-law", "mothers-in-law", "a plural"),
        ("de", "Schneemann", "Schneemänner", "a plural"),
        ("de", "Bär", "Bären", "a plural"),
        ("en", "glove", "gloves", "a plural"),
        ("en", "cigarette", "cigarettes", "a plural"),
        ("de", "Friseur", "Friseure", "a plural"),
        ("de", "Bergmann", "Bergleute", "a plural"),
        ("es", "tortuga", "tortugas", "a plural"),
        ("en", "harbor", "harbour", "another spelling"),
        ("en", "7 dwarfs", "seven dwarfs", "another spelling"),
        ("de", "Adventkalender", "Adventskalender", "another spelling"),
        ("de", "Schweinebraten", "Schweinsbraten", "another spelling"),
        ("en", "Rocky 2", "Rocky II", "another spelling"),
        ("de", "Schildkröte", "Schildkörte", "a likely typo"),
        ("en", "Michael Jackson", "Micheal Jackson", "a likely typo"),
        ("en", "ice tea", "iced tea", "another ending"),
        ("en", "rowboat", "rowing boat", "another ending"),
        ("de", "laufe", "laufen", "another ending"),
        ("en", "penguin", "pengiun", "a likely typo"),
        ("en", "restaurant", "restaraunt", "a likely typo"),
        ("de", "Staubsauger", "Staubsager", "a likely typo"),
        ("en", "fish and chips", "chips and fish", "another word order"),
        ("en", "Tower of London", "London Tower", "another word order"),
        ("en", "mow the lawn", "mowing the lawn", "another ending"),
    ],
)
def test_near_duplicates(language, first, second, reason):
    assert verdict(language, first, second) == (False, reason)


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [
        ("de", "Kirche", "Kirsche"),
        ("de", "Sandkasten", "Wandkasten"),
        ("de", "Nachtisch", "Nachttisch"),
        ("de", "Schal", "Schale"),
        ("de", "Dusche", "duschen"),
        ("de", "Maße", "Masse"),
        ("en", "handbag", "sandbag"),
        ("en", "carton", "cartoon"),
        ("en", "glass", "glasses"),
        ("en", "race horse", "horse race"),
        ("en", "glass of wine", "wine glass"),
        ("en", "Apollo 11", "Apollo 13"),
        ("en", "dog bites man", "man bites dog"),
        ("en", "Henry VII", "Henry VIII"),
        ("en", "C++", "C#"),
        ("es", "año", "ano"),
        ("en", "🐶", "🐱"),
    ],
)
def test_look_alikes_are_not_reported(language, first, second):
    assert verdict(language, first, second) is None


def test_repeats_make_one_match_and_among_narrows_the_search():
    terms = ["kite", "owl", "Kite", "owls", "KITE"]
    assert [match.indexes for match in find_duplicates(terms, "en")] == [(0, 2, 4), (1, 3)]
    assert [match.indexes for match in find_duplicates(terms, "en", among=[3])] == [(1, 3)]


def test_a_crowd_of_look_alikes_gives_few_matches_a_term():
    terms = [f"quix{first}{second}otrombel" for first in "bcdfgklmnp" for second in "bcdfgklmnp"]
    assert 0 < len(find_duplicates(terms, "en")) <= 2 * len(terms)


def test_a_slip_in_a_crowd_is_matched_with_the_best_known_word():
    crowd = [f"pen{letter}uin" for letter in "bcdfhjklmnpqrstvwxz"]
    terms = ["penguin", *crowd]
    assert (0, 1) in [match.indexes for match in find_duplicates(terms, "en")]


def test_a_plural_is_found_far_from_its_singular_in_a_crowd_of_one_stem():
    terms = ["bay", *(f"ba{one}{other}" for one in "aeiu" for other in "aeiuz"), "bays"]
    assert (0, len(terms) - 1) in [match.indexes for match in find_duplicates(terms, "en")]


def test_numbered_terms_are_not_typos_of_each_other():
    assert not find_duplicates([f"word{number:03}" for number in range(200)], "en")


@given(st.lists(st.text("abc", min_size=4, max_size=5), unique=True, max_size=12))
def test_the_index_finds_exactly_the_keys_one_edit_apart(keys):
    index = EditIndex(keys, rank=lambda _: (False, 0.0))
    found = {frozenset(pair) for length in index.lengths() for pair in index.pairs(length)}
    assert found == {
        frozenset((one, other))
        for one in range(len(keys))
        for other in range(one)
        if OSA.distance(keys[one], keys[other]) == 1
    }


@given(st.text(min_size=1, max_size=12), st.text(max_size=2), st.sampled_from(["en", "de", None]))
def test_any_text_is_a_duplicate_of_itself(term, more, language):
    matches = find_duplicates([term, term, term + more], language)
    assert any(match.exact and {0, 1} <= set(match.indexes) for match in matches)


def test_add_warns_at_once(forge):
    warning = forge("add", "small", "term=penguins").stderr
    assert "near-duplicate" in warning
    assert "'penguin'" in warning
