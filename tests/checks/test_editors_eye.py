"""Checks that see what an editor sees: slips, one idea twice, unwanted words, open suggestions."""

from pathlib import Path

import pytest

from tests.words.test_similar import THESAURUS

SPANISH = "gato inflación nadar paraguas libertad estornudar sol rascacielos"


def listed(*terms):
    Path("list.txt").write_text("\n".join(terms), "utf-8")
    return "list.txt"


def found(forge, code, *arguments):
    findings = forge.json("check", *arguments, exit_code=None)["findings"]
    return [finding for finding in findings if finding["code"] == code]


def pool(forge, terms, language="en"):
    forge.write_terms("party", [("", term, "draw", 2) for term in terms], language)


@pytest.mark.parametrize(
    ("language", "meant", "right"),
    [
        (
            "en",
            {"collander": "colander", "Croisant": "Croissant", "spagetti bolognese": "spaghetti"},
            ["Tigger", "Hogwarts", "spork", "scaredy-cat", "creme brulee", "R2-D2"],
        ),
        (
            "de",
            {
                "Fahradhelm": "Fahrradhelm",
                "Gemüse|supe": "Gemüsesuppe",
                "Maschiene": "Maschine",
                "Zähne puzen": "putzen",
            },
            ["Hüpfburgverleih", "Spätzlepresse", "Pumuckl", "Fussgaenger"],
        ),
        ("es", {"inflacion": "inflación"}, ["sacacorchos"]),
        ("pl", {}, ["korkociong"]),
    ],
)
def test_a_misspelling_is_named_with_the_likely_word(forge, language, meant, right):
    pool(forge, [*meant, *right], language)
    findings = found(forge, "misspelt", "party")
    assert [each["message"].split("'")[-2] for each in findings] == list(meant.values())


@pytest.mark.parametrize(
    ("language", "short", "long", "is_found"),
    [
        ("en", "too many cooks", "too many cooks spoil the broth", True),
        ("en", "all you can eat", "all-you-can-eat buffet", True),
        ("en", "cry over spilt milk", "crying over spilled milk", True),
        ("de", "viele Köche", "Viele Köche verderben den Brei", True),
        ("pl", "czarna dziura", "wielka czarna dziura", True),
        ("en", "race horse", "horse race", False),
        ("en", "chef", "head chef", False),
        ("en", "on the run", "run out of time", False),
        ("en", "ice cream", "ice creams", False),
    ],
)
def test_one_saying_twice(forge, language, short, long, is_found):
    pool(forge, [short, long], language)
    assert len(found(forge, "contained-term", "party")) == is_found


def test_a_saying_of_the_base_is_found_from_an_expansion_and_can_be_waived(forge):
    told = forge("import", "more", listed("stage fright cure"), "--extends", "small").stderr
    assert "contained-term: 'stage fright cure' holds all of 'stage fright' (in small)" in told
    forge("waive", "more", "contained-term", "cure", "--reason", "Another idea")
    assert found(forge, "contained-term", "more") == found(forge, "stale-waiver", "more") == []


def test_a_new_term_is_shown_the_family_terms_that_it_holds_or_derives_from(forge):
    family = [("chef", "pantomime"), ("head", "draw"), ("waiter", "pantomime"), ("banana", "draw")]
    forge.write_terms("base", [("", term, mode, 2) for term, mode in family])
    terms = ("term,mode", "head chef,pantomime", "waitress,pantomime", "peeling a banana,explain")
    for options in (["--dry-run"], []):
        told = forge("import", "more", listed(*terms), "--extends", "base", *options).stderr
        assert "in the same mode: head chef / chef, waitress / waiter\n" in told
        assert "in another mode: head chef / head, peeling a banana / banana\n" in told
    assert "chef" not in forge("check", "more", exit_code=None).output
    told = forge("add", "base", "term=chef's head", "mode=draw").stderr
    assert told.index("head (is part of it)") < told.index("chef (is part of it)")
    result = forge("similar", "base", "Head Chef")
    assert "'head chef' itself is in more (pool)" in result.stderr
    nearest = [each["term"] for each in forge.json("similar", "base", "head chef")]
    assert "head chef" not in nearest and nearest.index("chef") < nearest.index("head")


@pytest.mark.parametrize(
    ("language", "unwanted", "harmless"),
    [
        ("en", ["Coca-Cola", "vodka shot", "strip club"], ["ginger", "Sussex", "joint", "heroine"]),
        ("de", ["Coca-Cola", "Bierglas", "Legostein"], ["Schwein", "weinen", "Lager", "Insekt"]),
    ],
)
def test_the_shipped_words_to_avoid_hold_in_their_language(forge, language, unwanted, harmless):
    pool(forge, unwanted + harmless, language)
    assert [each["terms"][0] for each in found(forge, "avoided-word", "party")] == unwanted


def test_guessed_modes_are_an_error_until_they_are_confirmed(forge):
    told = forge("import", "fiesta", listed(*SPANISH.split()), "--lang", "es").stderr
    assert "guessed-mode" in told and "cardforge review fiesta" in told
    forge("check", "fiesta", exit_code=1)
    assert "cannot be waived" in forge.refused("waive", "fiesta", "guessed-mode", "--reason", "No")
    forge("set", "fiesta", "not:id:", "suggested-=mode", "--yes")
    assert found(forge, "guessed-mode", "fiesta") == []
    (finding,) = found(forge, "unconfirmed", "fiesta")
    assert "8 terms" in finding["message"]
    forge("set", "fiesta", "not:id:", "suggested=split", "--yes")
    assert found(forge, "unconfirmed", "fiesta") == []


@pytest.mark.parametrize(
    ("language", "text", "modes"),
    [
        ("es", "# Acciones,nadar,correr,# Objetos,paraguas,sol", "pantomime pantomime draw draw"),
        ("es", "MIMICA:,nadar,estornudar,correr,bostezar", "pantomime " * 4),
        ("fr", "Mimer;Dessiner,nager;soleil,éternuer;château", "pantomime draw " * 2),
        ("pl", "kot (rysowanie),wolność (opis),spać (pokaż)", "draw explain pantomime"),
    ],
)
def test_a_heading_in_the_decks_language_confirms_its_terms_mode(forge, language, text, modes):
    forge("import", "party", listed(*text.split(",")), "--lang", language)
    assert forge.column("party", "mode") == modes.split()
    assert found(forge, "guessed-mode", "party") == []


def test_a_heading_among_topics_sets_the_mode_and_stays_a_category(forge):
    text = listed("# Animales", "gato", "perro", "# Acciones", "nadar", "llorar")
    forge("import", "party", text, "--lang", "es")
    assert forge.column("party", "category") == ["Animales"] * 2 + ["Acciones"] * 2
    assert forge.column("party", "mode")[2:] == ["pantomime"] * 2
    (finding,) = found(forge, "guessed-mode", "party")
    assert sorted(finding["terms"]) == ["gato", "perro"]


def test_headings_confirm_the_modes_of_a_list_that_is_imported_again(forge):
    forge("import", "fiesta", listed(*SPANISH.split()))
    sorted_list = listed("# Dibujar", *SPANISH.split()[:4], "# Explicar", *SPANISH.split()[4:])
    for deck in ("fiesta", "other"):  # The language of a new deck is recognised first.
        forge("import", deck, sorted_list)
        assert forge.column(deck, "mode") == ["draw"] * 4 + ["explain"] * 4
        assert found(forge, "guessed-mode", deck) == []


def test_an_import_does_not_warn_of_the_mix_that_it_suggested(forge):
    with (forge.root / "content/activity/game.toml").open("a", encoding="utf-8") as file:
        file.write("card_total = [11, 13]\n")
    easy = listed(*["jug", "mug", "pot", "pan", "vase", "bowl", "plate", "kettle"])
    assert (
        "warning" not in forge("import", "more", easy, "--extends", "small", "--mark", "M").stderr
    )
    findings = forge.json("check", "more", "--strict", exit_code=1)["findings"]
    assert [each["code"] for each in findings if each["severity"] != "hint"] == ["unconfirmed"]
    forge("set", "more", "not:id:", "suggested=", "--yes")
    assert {each["severity"] for each in found(forge, "card-total", "more")} == {"warning"}


@pytest.mark.parametrize(("new", "status"), [("volcano", None), ("penguins", "approved")])
def test_a_replaced_term_is_no_longer_approved(forge, new, status):
    forge("set", "small", "term:penguin", "status=approved")
    forge("set", "small", "term:penguin", f"term={new}")
    assert forge.json("list", "small", f"term:{new}")[0]["status"] == status


@pytest.mark.parametrize("split", ["penguin", "volcano"])
def test_so_is_one_typed_over_in_the_file(forge, split):
    forge("set", "small", "term:penguin", "status=approved")
    forge.retype("small", ",penguin,penguin,", f",volcano,{split},")
    assert "'volcano' is a new term" in forge("list", "small").stderr
    (row,) = forge.json("list", "small", "term:volcano")
    assert (row["status"], row["suggested"]) == (None, "mode+points")
    assert "approved" not in (forge.root / "content/activity/small.csv").read_text("utf-8")
    forge.retype("small", ",mode+points,", ",mode+points,approved")
    assert forge.json("list", "small", "term:volcano")[0]["status"] == "approved"


def test_so_is_one_typed_over_in_an_export(forge):
    forge("set", "small", "term:penguin", "status=approved")
    forge("export", "small", file := Path("small.csv"))
    file.write_text(file.read_text("utf-8").replace("penguin", "volcano"), "utf-8")
    forge("import", "small", file)
    assert forge.json("list", "small", "term:volcano")[0]["status"] is None


def test_fixing_the_split_of_a_term_typed_over_reopens_its_mode_and_points(forge):
    forge.retype("small", ",penguin,penguin,", ",volcano,penguin,")
    forge("check", "small", "--fix")
    (row,) = forge.json("list", "small", "term:volcano")
    assert (row["split"], row["suggested"]) == ("volcano", "split+mode+points")


def test_the_systems_thesaurus_hints_at_new_terms_and_with_all_at_any(forge, monkeypatch, tmp_path):
    (tmp_path / "th_en_US_v2.dat").write_text(THESAURUS.format("UTF-8"), "utf-8")
    monkeypatch.setenv("CARDFORGE_THESAURI", str(tmp_path))
    forge.write_terms("party", [(1, term, "draw", 2) for term in ("cab", "taxi", "café", "owl")])
    assert found(forge, "synonym", "party") == []
    assert "café (the same meaning)" in forge("add", "party", "term=coffee shop").stderr
    assert [each["terms"] for each in found(forge, "synonym", "party")] == [["café", "coffee shop"]]
    assert len(found(forge, "synonym", "party", "--all")) == 2
    forge("waive", "party", "synonym", "term:cab", "--reason", "Both are good")
    assert len(found(forge, "synonym", "party", "--all")) == 1
    assert found(forge, "stale-waiver", "party") == []


@pytest.mark.parametrize("name", ["th_en_US_v2.dat", "words.dat"])
def test_a_thesaurus_in_another_language_is_said_to_be_so(forge, name):
    words = [
        "house",
        "water",
        "through",
        "should",
        "thought",
        "children",
        "between",
        "because",
        "mother",
    ]
    Path(name).write_text("UTF-8\n" + "".join(f"{word}|1\n(noun)|x\n" for word in words), "utf-8")
    pool(forge, ["Sofa", "Couch"], "de")
    assert "thesaurus of 'en'" in forge("check", "party", "--thesaurus", name).stderr


@pytest.mark.parametrize(
    ("language", "terms", "kept"),
    [
        ("de", "der See,die See,See", 3),
        ("de", "Arm,arm,der Arm", 2),
        ("de", "das Essen,essen,die Leiter,Leiter", 4),
        ("de", "der Hund,ein Hund,Hund,hund,HUND", 1),
        ("en", "Turkey,turkey,Ear-Worm,earworm,Teapot,teapot,the moon,a moon", 5),
        ("en", "Snowman,snowman,SNOWMAN", 1),
        ("ru", "Вера,вера,Дом,дом,ДОМ,Белый медведь,белый медведь", 4),
        ("xx", "Łódź,łódź,KOT,kot", 3),
        ("fr", "le tour,la tour,le chat,un chat", 3),
    ],
)
def test_dropping_duplicates_never_drops_another_word(forge, language, terms, kept):
    pool(forge, terms.split(","), language)
    forge("check", "party", "--drop-duplicates")
    assert len(forge.column("party", "term")) == kept
    assert bool(found(forge, "near-duplicate", "party")) == (kept > 1)


def test_an_edit_of_thousands_of_rows_says_that_it_leaves_the_slow_checks(forge, monkeypatch):
    monkeypatch.setattr("cardforge.cli.results._MOST_AT_A_GLANCE", 2)
    told = forge("import", "party", listed("collander", "kite", "kites"), "--lang", "en").stderr
    assert "near-duplicate" in told and "misspelt" not in told and "only the quick checks" in told
    assert found(forge, "misspelt", "party")
