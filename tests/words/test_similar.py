import pytest

from cardforge.words.avoiding import AvoidedWords
from cardforge.words.duplicates.finder import matches_between
from cardforge.words.duplicates.similar import SimilarTerms

THESAURUS = """{}
cab|1
(noun)|taxi|car (generic term)
café|1
(noun)|coffee shop (informal)|something crude
car|1
(noun)|cab (similar term)
cat|3
(noun)|puss
(noun)|guy
(noun)|digger
coffeeshop|1
(noun)|café
digger|2
(noun)|miner
(noun)|cat
taxi|1
(noun)|cab
"""
TERMS = ["café", "coffee shop", "cab driver", "taxi driver", "cabs", "taxi", "car", "cat", "digger"]
SYNONYMS = [["café", "coffee shop"], ["cab driver", "taxi driver"], ["cabs", "taxi"]]


@pytest.fixture
def thesaurus(tmp_path):
    (tmp_path / "th.dat").write_text(THESAURUS.format("UTF-8"), "utf-8")
    return tmp_path / "th.dat"


def hints(forge, *options):
    findings = forge.json("check", "party", *options, exit_code=None)["findings"]
    return [finding for finding in findings if finding["code"] == "synonym"]


@pytest.mark.parametrize(
    ("name", "encoding", "newline"),
    [("UTF-8", "utf-8", "\n"), ("UTF-8", "utf-8-sig", "\r\n"), ("ISO8859-1", "latin-1", "\n")],
)
def test_check_hints_at_synonyms(forge, thesaurus, name, encoding, newline):
    thesaurus.write_text(THESAURUS.format(name), encoding, newline=newline)
    forge.write_terms("party", [("", term, "draw", 1) for term in TERMS])
    found = hints(forge, "--thesaurus", thesaurus)
    assert [hint["terms"] for hint in found] == SYNONYMS
    assert "crude" not in str(found)
    assert hints(forge) == []


def test_a_synonym_in_another_deck(forge, thesaurus):
    forge.write_terms("party", [("", "cab", "draw", 1)])
    forge.write_terms("base", [("", term, "draw", 1) for term in ("taxi", "café", "coffee shop")])
    (hint,) = hints(forge, "--thesaurus", thesaurus, "--against", "base")
    assert hint["message"] == "'cab' and 'taxi' (in base) may mean the same"


@pytest.mark.parametrize("text", ["", "UTF-8\n1\ncab|6\n", "term|points\ncab|1\n", "\0\1\n\2|3"])
def test_what_is_no_thesaurus_is_refused(forge, thesaurus, text):
    thesaurus.write_text(text, "utf-8")
    assert "not a MyThes thesaurus" in forge.refused("check", "small", "--thesaurus", thesaurus)


def test_the_nearest_terms(thesaurus):
    terms = ["polar bear", "teddy bear", "tree house", "Christmas tree", "taxi", "coach", "the sea"]
    index = SimilarTerms(terms, "en", thesaurus)

    def nearest(term, **options):
        return [(terms[at], why) for at, why in index.nearest(term, **options)]

    assert nearest("teddies") == [("teddy bear", "shares 'teddy'")]
    assert nearest("Xmas tree") == [
        ("Christmas tree", "another spelling"),
        ("tree house", "shares 'tree'"),
    ]
    assert nearest("cab") == [("taxi", "the same meaning")]
    assert nearest("couch") == [("coach", "spelled alike")]
    assert nearest("Polar-Bear", count=1) == [("polar bear", "other spacing or punctuation")]
    assert nearest("polar bear", skip=[0]) == [("teddy bear", "shares 'bear'")]
    assert nearest("over the moon") == nearest("|") == []


@pytest.mark.parametrize(
    ("language", "entry", "holding", "free"),
    [
        ("en", "gun", "guns,shot|gun,Water Guns,shotguns,gun's barrel", "begun,Burgundy"),
        ("en", "rapist", "rapists", "therapist,rap is top"),
        ("en", "Coca-Cola", "coca cola can,CocaCola", "cola"),
        ("en", "mice", "mouse|trap", "pumice"),
        ("de", "Krieg", "Kriegs|schiff,Welt|kriege", "Krieger"),
        ("de", "Schule", "Schul|hof,Fahr|schulen", "Schulter"),
        ("de", "Ei", "Eier|becher,Spiegel|ei", "Eis|bär,Brei"),
        ("de", "Lego", "Legostein", "Legende"),
        ("fr", "alcool", "l'alcool,verre d'alcool", "alcôve"),
    ],
)
def test_avoided_words(language, entry, holding, free):
    avoided = AvoidedWords([entry], language)
    terms = f"{holding},{free}".split(",")
    assert [term for term in terms if avoided.found_in(term) == [entry]] == holding.split(",")


def test_a_known_term_is_matched_in_any_spelling():
    terms = ["owl", "owls", "Harbour", "ice-cream"]
    assert sorted(matches_between(terms, ["Ice cream", "harbor", "kite", "kites"], "en")) == [
        (2, 1, "another spelling"),
        (3, 0, "other spacing or punctuation"),
    ]
