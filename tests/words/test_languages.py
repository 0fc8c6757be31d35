from functools import cache

import pytest

from cardforge.model.errors import CardforgeError
from cardforge.words import languages
from cardforge.words.languages import level_of
from cardforge.words.languages.recognition import recognise


def reported(forge, language, terms):
    (forge.root / "words.txt").write_text("\n".join(terms.split()), "utf-8")
    forge("import", "party", forge.root / "words.txt", "--lang", language)
    findings = forge.json("check", "party", exit_code=None)["findings"]
    return {"/".join(sorted(each["terms"])) for each in findings if "duplicate" in each["code"]}


@pytest.mark.parametrize(
    ("language", "terms", "pairs"),
    [
        ("tr", "ışık IŞIK incir İNCİR kır kir kış kuş", "IŞIK/ışık incir/İNCİR"),
        ("tr", "KIR kır kir kâr kar", "KIR/kır"),
        ("ru", "ёлка елка мёд мед чайник фонарь мой мои небо нёбо", "елка/ёлка мед/мёд"),
        ("nl", "boom bomen kok koken", "bomen/boom"),
        ("nl", "bal ballen bom bomen lid leden", "bal/ballen leden/lid"),
        ("nl", "mol molen mollen", "mol/mollen"),
        ("fr", "œil yeux cour cours", "yeux/œil"),
    ],
)
def test_case_spelling_and_plurals_follow_the_language(forge, language, terms, pairs):
    assert reported(forge, language, terms) == set(pairs.split())


@pytest.mark.parametrize(
    ("language", "text", "capitals"),
    [
        ("tr-TR", "ılık incir", "ILIK İNCİR"),
        ("el", "Μάιος ή καφές, ταΐζω", "ΜΑΪΟΣ Ή ΚΑΦΕΣ, ΤΑΪΖΩ"),
        ("de", "Straße", "STRASSE"),
        (None, "incir é", "INCIR É"),
    ],
)
def test_capitals(language, text, capitals):
    assert languages.language_of(language).upper(text) == capitals


def test_turkish_lower_case():
    assert languages.language_of("tr").lower("ILIK İNCİR") == "ılık incir"


@pytest.mark.parametrize(
    ("terms", "language"),
    [
        ("tandenborstel fiets regenboog kaas molen zwembad olifant", "nl"),
        ("Kürbislaterne Zahnbürste Schneemann Fahrrad", "de"),
        ("犬 猫 電車 図書館", "ja"),
        ("dog cat fire water 犬", "en"),
        ("pizza taxi hotel", None),
        ("paka mbwa tembo simba nyumba maji chakula shule", None),
    ],
)
def test_a_language_is_recognised_or_left_open(terms, language):
    assert recognise(terms.split()).language == language


def test_levels_in_words():
    words = ["Very_Easy", "leicht", " MITTEL ", "moeilijk", "sehr schwer", "animals"]
    assert list(map(level_of, words)) == [1, 2, 3, 4, 5, None]


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDFORGE_LANGUAGES", str(tmp_path))
    # The folder is read once a process, so this test gets caches of its own.
    for name in ("_load", "_levels"):
        monkeypatch.setattr(languages, name, cache(getattr(languages, name).__wrapped__))
    return tmp_path


def test_a_language_is_added_by_a_file(forge, own):
    text = 'name = "Italian"\r\nplurals = ["-o > -i", "-a > -e"]\r\n[spellings]\r\nj = "i"'
    (own / "it.toml").write_text(text, "utf-8-sig", newline="")
    terms = "gatto gatti gatta jena iena"
    assert reported(forge, "it", terms) == {"gatti/gatto", "iena/jena"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('artikles = "a"', "did you mean 'articles'"),
        ('articles = ["a"]', "articles: must be text in quotes"),
        ('plurals = ["s"]', "'s' is not of the form"),
        ('[spellings]\n"a(" = "b"', "spellings: 'a(' is no pattern"),
        ('[letters]\n"(a)" = "b"', "write (?:"),
        ('stem_ending = "["', "stem_ending: '[' is no pattern"),
        ("has_lexicon = true", "has_lexicon: there is no"),
        ("has_meanings = true", "has_meanings: there is no"),
        ('split_model = "de"', "split_model: needs"),
        ("name = ", "xx.toml: Invalid value"),
    ],
)
def test_a_faulty_language_file_is_named(forge, own, text, cause):
    (own / "xx.toml").write_text(text, "utf-8")
    message = forge.refused("split", "--lang", "xx", "word")
    assert "xx.toml" in message
    assert cause in message


def test_a_new_language_may_name_levels_and_hold_any_sign(forge, own):
    text = 'articles = "l( [x"\nverb_endings = "("\n[levels]\n1 = "Helppo"'
    (own / "fi.toml").write_text(text, "utf-8")
    assert level_of("helppo") == 1
    assert reported(forge, "fi", "talo Talo! kissa") == {"Talo!/talo"}


def test_faults_of_the_levels_and_the_folder_are_named(own, monkeypatch):
    own.joinpath("fi.toml").write_text('[levels]\neasy = "helppo"', "utf-8")
    with pytest.raises(CardforgeError, match="levels: the keys are 1 to 5"):
        languages.language_of("fi")
    monkeypatch.setenv("CARDFORGE_LANGUAGES", str(own / "mistyped"))
    with pytest.raises(CardforgeError, match="mistyped is no folder"):
        languages.language_of("fi")
