"""Shipped translations, and a workspace's own."""

import re
import tomllib

import pytest

from cardforge.words.wording import Wording
from tests.conftest import CHECKOUT
from tests.kit.test_build import add_game, replace_in

SHIPPED = sorted((CHECKOUT / "cardforge").glob("**/wording/??.toml"))
SHIPPED = [file for file in SHIPPED if file.stem != "en"]


def write(forge, text, game="everest", code="es", encoding="utf-8"):
    path = forge.root / f"content/{game}/wording/{code}.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("file", SHIPPED, ids=lambda file: f"{file.parts[-4:]}")
def test_a_shipped_translation_is_whole_and_says_who_made_it(file):
    words = Wording(".".join(file.relative_to(CHECKOUT).parts[:-2]), file.stem)
    assert set(words.translated) == set(words.english)
    for key, forms in words.translated.items():
        needed = set(re.findall(r"\{\w+\}", words.english[key]["other"])) - {"{number}"}
        assert needed <= set(re.findall(r"\{\w+\}", forms["other"])), key
    assert "translated by a model" in file.read_text("utf-8").splitlines()[0].lower()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("de", ["Eispickel", "Verlaufen", "GIPFEL", "Streng nach Vorschrift", "Zugkarten: 30"]),
        ("nl", ["IJsbijl", "Verdwaald", "BASISKAMP", "Volgens het boekje", "Loopkaarten: 30"]),
        ("fr", ["Piolet", "Sentier perdu", "SOMMET", "À la lettre", "Marche : 30"]),
    ],
)
def test_everest_comes_in_three_more_languages_with_the_same_codes(forge, read_pdf, code, words):
    files = forge.json("build", "everest", "--lang", code)["files"]
    assert all(f"-{code}" in file["file"][-16:] for file in files)
    parts = ["everest-equipment-{}", "troubles-{}", "board-{}-large", "rules-{}", "box-{}"]
    pdfs = [read_pdf(forge.root / f"output/everest/{part.format(code)}.pdf") for part in parts]
    assert [word for word, pdf in zip(words, pdfs, strict=True) if word not in pdf.text()] == []
    assert re.search("Sprachmodell|taalmodel|modèle de langage", pdfs[3].text(0))
    assert "4 · PRN5" in pdfs[0].text(0)
    assert (len(pdfs[3].pages), files[0]["pages"]) == (2, 1)
    assert pdfs[2].cut_words(2, 2) == []
    assert forge.json("translate", "everest", "--lang", code)["file"].endswith(f"{code}.toml")
    lacking = [f for f in forge.json("check", "everest")["findings"] if f["code"] == "untranslated"]
    assert not [finding for finding in lacking if "cards." in finding["message"]]


def test_a_translation_is_begun_counted_used_and_kept(forge, read_pdf):
    begun = forge.json("translate", "everest", "--lang", "ES")
    path = forge.root / "content/everest/wording/es.toml"
    assert begun["texts"] == begun["untranslated"] == begun["added"] > 250
    tables = tomllib.loads(path.read_text("utf-8"))
    assert {"cards", "kit", "everest-kit", "everest"} <= set(tables)
    assert {"rope", "Lost trail", "Movers"} <= set(tables["cards"])
    replace_in(path, '# > Rope\nrope = ""', '# mía\nrope = "Cuerda"')
    replace_in(path, '# > SUMMIT\nsummit = ""', 'summit = "CUMBRE"\nsumit = "CIMA"')
    replace_in(path, '# > Tent\ntent = ""', "")
    found = {each["code"]: each for each in forge.json("check", "everest")["findings"]}
    assert f"{begun['texts'] - 2} of {begun['texts']} texts" in found["untranslated"]["message"]
    assert "did you mean 'everest-kit.board.summit'" in found["unknown-wording"]["message"]

    before = path.read_text("utf-8")
    assert forge.json("translate", "everest", "--lang", "es")["added"] == 1
    assert path.read_text("utf-8").replace('\n\n# > Tent\ntent = ""', "") == before

    forge("build", "everest", "--lang", "es")
    board = read_pdf(forge.root / "output/everest/board-es-large.pdf").text()
    cards = read_pdf(forge.root / "output/everest/everest-equipment-es.pdf").text()
    assert "CUMBRE" in board and "BASE CAMP" in board and "Cuerda + Pitons" in cards


def test_a_text_that_spells_a_number_out_serves_only_where_that_holds(forge, read_pdf):
    lines = ['rules.setup.step4 = "Reparte 6."', 'rules.spaces.slide.text = "Retrocede 3."']
    write(forge, "\n".join(["[everest-kit]", *lines]))
    forge("build", "everest-north-face", "--lang", "es")
    rules = read_pdf(forge.root / "output/everest/everest-north-face/rules-es.pdf").text()
    assert "Retrocede 3." in rules and "Reparte" not in rules and "and deal 4," in rules


def test_a_begun_translation_overwrites_no_english_file(forge):
    write(forge, '[cards]\nrope = "Cuerda"\n')
    result = forge("build", "everest", "--lang", "es")
    assert "fill in content/everest/wording/es.toml" in result.stderr
    assert "troubles-es.pdf" in result.stdout and "-en" not in result.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_game_of_ones_own_is_translated_too(forge, read_pdf, encoding):
    add_game(forge)
    write(forge, '[kit]\r\nguide.title = "Empieza aquí"\r\n', "quiz", encoding=encoding)
    assert "quiz-cards, whose rows are in 'en'" in forge("build", "quiz").stderr
    assert "Empieza aquí" in read_pdf(forge.root / "output/quiz/00-start-here-es.pdf").text()
    assert forge.json("translate", "quiz", "--lang", "es")["added"] > 50


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (
            'board.glue = "Pega {numero}"',
            "kit.board.glue has the placeholder '{numero}'; it may use {number}",
        ),
        ('board.glue = "Pega {number.real}"', "placeholder"),
        ('board.glue = "Pega {"', "lone {"),
        ('guide.sheets = { one = "hoja" }', "kit.guide.sheets.other is missing"),
        ("board.glue = 3", "must be text in quotes"),
        ('board.glue = "Pega', "not valid TOML"),
        ('box.glue = "ሀ"', "ሀ"),
    ],
)
def test_a_faulty_file_is_refused_in_one_line(forge, line, cause):
    add_game(forge)
    write(forge, f"[kit]\n{line}\n", "quiz")
    message = forge.refused("build", "quiz")
    assert "content/quiz/wording/es.toml" in message and cause in message
    assert len(message.splitlines()) == 1 or cause == "ሀ"


def test_translate_takes_only_a_language_code(forge):
    assert "no language code" in forge.refused("translate", "everest", "--lang", "../es")


@pytest.mark.parametrize(
    ("code", "forms"),
    [
        ("ru", {1: "one", 2: "few", 5: "many", 12: "many", 21: "one", 22: "few"}),
        ("pl", {1: "one", 2: "few", 5: "many", 21: "many", 22: "few"}),
        ("ar", {0: "zero", 1: "one", 2: "two", 3: "few", 11: "many", 100: "other"}),
        ("pt", {0: "one", 1: "one", 2: "other"}),
        ("pt-PT", {0: "other", 1: "one"}),
        ("tlh", {1: "one", 2: "other"}),
    ],
)
def test_a_translator_is_asked_for_each_plural_form_and_each_is_used(forge, code, forms):
    forge("translate", "everest", "--lang", code)
    folder = forge.root / "content/everest"
    asked = tomllib.loads((folder / f"wording/{code}.toml").read_text("utf-8"))
    assert set(asked["kit"]["guide"]["sheets"]) == set(forms.values())
    texts = ", ".join(f'{form} = "{form}"' for form in set(forms.values()))
    write(forge, f"[kit.guide]\nsheets = {{ {texts} }}", code=code)
    say = Wording("cardforge.kit", code, folder)
    assert {number: say("guide.sheets", number=number) for number in forms} == forms


def test_plurals_follow_the_language_that_a_text_is_in(forge):
    forms = 'one = "{number} лист", few = "{number} листа", other = "{number} листов", 0 = "нет"'
    text = f"[kit.guide]\nsheets = {{ {forms} }}"
    folder = write(forge, text, code="ru").parents[1]
    say = Wording("cardforge.kit", "ru-RU", folder)
    said = [say("guide.sheets", number=number) for number in (0, 1, 3, 11, 21)]
    assert said == ["нет", "1 лист", "3 листа", "11 листов", "21 лист"]
    assert say("rules.blanks", number=21) == "21 blank cards"
