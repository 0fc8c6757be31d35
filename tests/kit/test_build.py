"""`build`: its options, its refusals, and decks and games of the user's own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import SMALL_DECK, Forge

MORE = ["volcano", "giraffe", "trumpet", "anchor"]


def written(forge):
    output = forge.root / "output"
    return {path.relative_to(output).as_posix(): path.read_bytes() for path in output.glob("*/*")}


def names(result):
    return [Path(file["file"]).name for file in result["files"]]


def replace_in(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def add_game(forge, title="Quiz night", deck="quiz-cards"):
    folder = forge.root / "content/quiz"
    folder.mkdir()
    (folder / "game.toml").write_text(
        f'format = 1\ntitle = "{title}"\n[kinds.questions.fields]\nquestion = {{ type = "text" }}\n'
        f'[decks.{deck}]\nkind = "questions"\nlanguage = "en"\n',
        "utf-8",
    )
    (folder / f"{deck}.csv").write_text("id,question\nq1,Why is the sky blue?\n", "utf-8")


def test_outside_a_workspace_the_bundled_games_give_the_same_bytes(forge, tmp_path):
    forge("build", "everest")
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    command = [sys.executable, "-m", "cardforge", "build", "everest"]
    environment = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    subprocess.run(command, cwd=elsewhere, env=environment, check=True, capture_output=True)
    assert [path.name for path in elsewhere.iterdir()] == ["output"]
    assert written(Forge(elsewhere)) == written(forge) != {}


def test_an_error_in_any_deck_stops_the_whole_build(forge):
    forge.write_terms("small", [*SMALL_DECK[:-1], (3, "snow|man", "pantomime", 5)])
    result = forge("build", exit_code=1)
    assert "duplicate" in result.stderr and "snowman" in result.stderr
    assert written(forge) == {}
    report = forge.json("build", exit_code=1)
    assert report["files"] == []
    assert "duplicate" in {finding["code"] for finding in report["findings"]}


def test_a_run_that_fails_late_leaves_the_old_kit_as_it_was(forge):
    add_game(forge)
    forge("build", "quiz")
    before = written(forge)
    replace_in(forge.file("board", "everest"), "Lost trail", "W" * 150)
    message = forge.refused("build", "quiz", "everest", "--paper", "letter")
    assert "board.csv" in message and "star 1" in message
    assert written(forge) == before


def test_an_output_folder_that_cannot_be_made_is_named(forge):
    add_game(forge)
    (forge.root / "output").write_text("in the way")
    assert "quiz-cards.pdf: cannot be written" in forge.refused("build", "quiz")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["everst"], "did you mean 'everest'"),
        (["--lang", "xx"], "choose from en, de, fr, nl"),
        (["--thickness", "300"], "--thickness must be the millimetres of one card"),
        (["--thickness", "nan"], "--thickness"),
        (["--base-url", "https://example.org"], "--for tts"),
        (["--paper", "100x150"], "too small for a kit"),
        (["--paper", "napkin"], "--paper"),
        (["--ink", "none"], "--ink"),
    ],
)
def test_bad_usage_is_refused_in_one_line(forge, arguments, cause):
    message = forge.refused("build", *arguments)
    assert cause in message and len(message.splitlines()) == 1
    assert written(forge) == {}


def test_lang_picks_decks_and_words_and_a_game_without_it_comes_in_its_own(forge, read_pdf):
    terms = ["oor|wurm", "pinguïn", "sneeuw|pop", "tanden|borstel"]
    modes = ["draw", "explain", "pantomime", "draw"]
    forge.write_terms("klein", zip([1] * 4, terms, modes, [1, 2, 4, 5], strict=True), "nl")
    add_game(forge)
    result = forge("build", "activity", "quiz", "--lang", "nl")
    assert "quiz has no deck in 'nl'" in result.stderr
    files = written(forge)
    assert {"activity/klein.pdf", "activity/rules-nl.pdf", "quiz/box-en.pdf"} <= set(files)
    assert not {"activity/small.pdf", "activity/rules-en.pdf"} & set(files)
    folder = forge.root / "output/activity"
    assert "tandenborstel" in read_pdf(folder / "klein.pdf").text()
    assert "Begin hier" in read_pdf(folder / "00-start-here-nl.pdf").text()
    assert len(read_pdf(folder / "rules-nl.pdf").pages) == 1


def test_an_untranslated_kit_shares_the_english_board_and_lists_its_own_cards(forge, read_pdf):
    forge.write_terms("polska", SMALL_DECK[:4], "pl")
    files = names(forge.json("build", "activity", "--lang", "pl"))
    assert {"board-en.pdf", "board-en-large.pdf", "pieces-en.pdf"} <= set(files)
    assert "rules-en.pdf" not in files
    assert "Activity: 1 card" in read_pdf(forge.root / "output/activity/rules-pl.pdf").text()


def test_an_expansion_is_listed_and_boxed_and_a_selection_is_only_offered(forge, read_pdf):
    forge.write_terms(
        "more", [(9, term, *rest) for term, (_, _, *rest) in zip(MORE, SMALL_DECK, strict=False)]
    )
    game_file = forge.root / "content/activity/game.toml"
    replace_in(game_file, "[decks.more]", '[decks.more]\nextends = "small"')
    forge("derive", "kids", "--from", "small")
    forge("build", "activity", "--layout", "fronts")
    folder = forge.root / "output/activity"
    first_page, rules = (
        read_pdf(folder / f"{name}-en.pdf").text() for name in ("00-start-here", "rules")
    )
    assert "More: 1 card (optional) An expansion: shuffle it into Activity." in first_page
    assert "A choice of terms from Activity" in first_page and "both sides" not in first_page
    assert "More: 1 card" in rules and "Kids" not in rules
    assert "Box 4 of 4" in read_pdf(folder / "box-en.pdf").text()


def test_extra_decks_join_the_kit(forge, read_pdf):
    forge.write_terms("rules-en", SMALL_DECK[:4])
    forge.write_terms("polski", SMALL_DECK[4:8], "pl")
    forge.write_terms("empty", [])
    result = forge("build", "activity")
    assert "empty has no cards yet" in result.stderr
    assert "no board and rules in 'pl'" in result.stderr
    folder = forge.root / "output/activity"
    assert "snowman" in read_pdf(folder / "rules-en.pdf").text()
    assert "Setting up" in read_pdf(folder / "rules-en-kit.pdf").text()
    first_page = read_pdf(folder / "00-start-here-pl.pdf").text()
    assert "polski.pdf" in first_page and "board-en.pdf" in first_page
    assert "small.pdf" not in first_page


def test_a_third_game_needs_no_python(forge, read_pdf):
    deck = "questions-for-the-long-winter-evenings-at-the-mountain-hut"
    add_game(forge, deck=deck)
    assert names(forge.json("build", "quiz")) == [
        "00-start-here-en.pdf",
        f"{deck}.pdf",
        "box-en.pdf",
    ]
    first_page = read_pdf(forge.root / "output/quiz/00-start-here-en.pdf").text()
    assert "Quiz night: 1 card" in first_page and "board" not in first_page.lower()
    assert "sky" in read_pdf(forge.root / f"output/quiz/{deck}.pdf").text()


def test_a_title_that_the_font_lacks_is_refused_by_name(forge):
    replace_in(forge.root / "content/activity/game.toml", '"Activity"', '"ሀለ"')
    message = forge.refused("build", "activity")
    assert "content/activity/game.toml" in message and "ሀ" in message


def test_the_first_page_follows_the_kept_print_settings(forge, read_pdf):
    add_game(forge)
    (forge.root / "cardforge.toml").write_text('[print]\nlayout = "fold"\npaper = "a5"\n')
    forge("build", "quiz")
    first_page = read_pdf(forge.root / "output/quiz/00-start-here-en.pdf")
    assert first_page.sizes() == {(148, 210)}
    assert "fold line" in first_page.text() and "both sides" not in first_page.text()
    assert "must measure 7 cm" in first_page.text()
