import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardforge.model.terms import parts, spelled
from cardforge.words.splits.splitter import suggest_split

SPLITS = {
    "de": [
        *("Ohr|wurm", "Fuß|ball|platz", "Geburts|tags|kuchen", "Erd|nuss|butter|brot"),
        *("OHR|WURM", "Schnee|mann bauen", "Schokolade", "Zauberei", "Beschreibung"),
        unicodedata.normalize("NFD", "Käse|kuchen"),
    ],
    "en": [
        *("snow|ball fight", "ear|worm", "marsh|mallows", "therapist", "four seasons", "R2-D2"),
        *("nutmeg", "mistletoe", "davenport", "kidnapping", "kidnappers", "patrolling", "sixties"),
        *("rose|bud", "sight|seeing", "fire|fighters"),
    ],
    "nl": ["voet|bal|veld", "tanden|borstel", "Zonne|bloem", "schapen|wol", "bakkerij"],
    "sv": ["tand|borste", "fot|bolls|plan", "flick|vän", "gatu|kök", "berättelse"],
}


@pytest.mark.parametrize("language", SPLITS)
def test_compounds_are_cut_and_simple_words_are_not(forge, language):
    result = forge("split", "--lang", language, *map(spelled, SPLITS[language]))
    assert result.stdout.splitlines() == SPLITS[language]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_standard_input_is_answered_line_for_line(forge, encoding):
    data = "Käsekuchen\t\r\n\r\nFußball\r\n".encode(encoding)
    assert forge("split", "--lang", "de", "-", input=data).stdout == "Käse|kuchen\n\nFuß|ball\n"


def test_json_lists_the_parts(forge):
    assert forge.json("split", "--lang", "en-GB", "snowball fight") == [
        {"term": "snowball fight", "split": "snow|ball fight", "parts": ["snow", "ball", "fight"]}
    ]


def test_an_editors_bars_stand():
    assert suggest_split("Fußball|platz", "de") == "Fußball|platz"


def test_a_long_compound_gets_four_parts():
    assert len(parts(suggest_split("Fußballweltmeisterschaftsendspielkarte", "de"))) == 4


def test_other_languages_stay_whole_and_the_user_is_told(forge):
    result = forge("split", "--lang", "fi", "jalkapallo")
    assert result.stdout == "jalkapallo\n"
    assert "stay whole" in result.stderr


def test_bad_input_is_refused_with_its_place(forge):
    assert "no language code" in forge.refused("split", "--lang", "German!", "Haus")
    result = forge("split", "--lang", "de", "-", input="Haus\n" + "x" * 201, exit_code=2)
    assert "standard input:2" in result.stderr


PIECES = st.sampled_from(["Haus", "tür", "snow", "ball", "s", " ", "-", "İ", "ß", "\u0308", "7"])


@given(st.lists(PIECES, min_size=1, max_size=8).map("".join), st.sampled_from(["de", "en"]))
def test_a_split_spells_its_term_in_at_most_four_parts(term, language):
    split = suggest_split(term, language)
    assert spelled(split) == term
    assert len(parts(split)) <= max(4, len(parts(term)))
