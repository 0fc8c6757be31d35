"""What docs/methods.md and the language files claim."""

import json
from dataclasses import fields

import pytest

from cardforge.model.terms import spelled
from cardforge.words.duplicates.finder import find_duplicates
from cardforge.words.languages import FOLDER, MODELS, Language, Rewrites, language_of
from cardforge.words.normal_form import plain
from cardforge.words.splits.cuts import FEATURES
from tests.conftest import CHECKOUT
from tools import measure_words
from tools.word_data import HELD_OUT, TRAINED, own_splits, read_without_comments

MANUAL = (CHECKOUT / "docs/methods.md").read_text("utf-8")
SPELLINGS = {
    "en": """colour/color odour/odor vigour/vigor centre/center organise/organize defence/defense
        dialogue/dialog traveller/traveler encyclopaedia/encyclopedia foetus/fetus
        programme/program omelette/omelet grey/gray doughnut/donut plough/plow draught/draft
        pyjamas/pajamas moustache/mustache mould/mold tyre/tire aeroplane/airplane
        aluminium/aluminum jewellery/jewelry yoghurt/yogurt whiskey/whisky sceptic/skeptic
        sulphur/sulfur cheque/check cosy/cozy kerb/curb pickaxe/pickax disc/disk barbeque/barbecue
        skillful/skilful fulfill/fulfil adaptor/adapter advisor/adviser czar/tsar racquet/racket
        mum/mom chilli/chili liquorice/licorice manoeuvre/maneuver judgement/judgment
        backwards/backward blonde/blond hippie/hippy""",
    "de": """Delphin/Delfin Thunfisch/Tunfisch Panther/Panter Joghurt/Jogurt Potential/Potenzial
        Friseur/Frisör Schilift/Skilift Ketschup/Ketchup Mayonnaise/Majonäse
        Portemonnaie/Portmonee Albtraum/Alptraum Yacht/Jacht Yoga/Joga Sauce/Soße
        Caramell/Karamell Circus/Zirkus Calcium/Kalzium Teeei/Teei Schifffahrt/Schiffahrt
        Rollladen/Rolladen Schwimmmeister/Schwimmeister Brennnessel/Brennessel Betttuch/Bettuch
        selbstständig/selbständig""",
    "tr": "kâğıt/kağıt millî/milli mahkûm/mahkum",
}
PAIRS = [(code, *pair.split("/")) for code, pairs in SPELLINGS.items() for pair in pairs.split()]


def test_the_published_accuracy_is_that_on_the_held_out_words():
    assert [row for row in measure_words.own_rows() if row not in MANUAL] == []


@pytest.mark.parametrize("code", TRAINED)
def test_no_held_out_word_is_an_example(code):
    held_out = read_without_comments(HELD_OUT / f"words-{code}.txt").split()
    assert not own_splits(code).keys() & map(spelled, held_out)


def test_allowed_spellings_are_one_word():
    def reasons(code, *terms):
        return [match.reason for match in find_duplicates(terms, code)]

    assert [pair for pair in PAIRS if reasons(*pair) != ["another spelling"]] == []


@pytest.mark.parametrize("code", sorted(file.stem for file in FOLDER.glob("*.toml")))
def test_each_spelling_rule_is_needed_by_one_of_those_pairs(code):
    language = language_of(code)
    pairs = [[plain(word, language) for word in pair] for each, *pair in PAIRS if each == code]

    def is_needed(rule):
        rest = Rewrites({key: value for key, value in language.spellings.items() if key != rule})
        return any(rest(one) != rest(other) for one, other in pairs)

    assert [rule for rule in language.spellings if not is_needed(rule)] == []


@pytest.mark.parametrize("code", TRAINED)
def test_a_network_was_trained_on_todays_features(code):
    model = json.loads((MODELS / f"splits-{code}.json").read_bytes())
    assert model["features"] == FEATURES
    assert {len(row) for row in model["hidden"]} == {len(FEATURES) + 1}


def test_the_manual_explains_every_key_of_a_language_file():
    assert [key.name for key in fields(Language)[1:] if f"`{key.name}`" not in MANUAL] == []
