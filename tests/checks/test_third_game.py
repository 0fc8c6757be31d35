"""A game that cardforge has never heard of, with fields of other names."""

from collections import defaultdict

import pytest

GAME = """format = 1
[kinds.questions]
rows_per_card = 3
[kinds.questions.fields]
sheet = { type = "card" }
question = { type = "term" }
topic = { type = "choice", choices = ["art", "music", "science", "sport"] }
level = { type = "integer", min = 10, max = 50 }
[kinds.questions.balance]
points = "level"
mode = "topic"
easy = 20
hard = 40
total_spread = 10
[decks.trivia]
"""
TOPICS = ("art", "music", "science", "sport")


@pytest.fixture
def quiz(forge):
    folder = forge.root / "content/quiz"
    folder.mkdir()
    (folder / "game.toml").write_text(GAME, "utf-8")
    rows = (f"What is {n}?,{TOPICS[n % 4]},{10 + n % 5 * 10}\n" for n in range(60))
    (folder / "trivia.csv").write_text("question,topic,level\n" + "".join(rows), "utf-8")
    forge("deal", "trivia")
    return forge


def assert_fair(quiz):
    sheets = defaultdict(list)
    for row in quiz.json("list", "trivia"):
        sheets[row["sheet"]].append(row)
    assert sorted(sheets) == list(range(1, 21))
    for rows in sheets.values():
        levels = sorted(row["level"] for row in rows)
        assert 80 <= sum(levels) <= 100
        assert levels[0] <= 20 < 40 <= levels[2]
        assert len({row["topic"] for row in rows}) == 3


def test_it_is_dealt_and_charted_by_its_own_fields(quiz):
    assert_fair(quiz)
    assert quiz("check", "quiz").stdout == "No findings.\n"
    assert "Points by topic" in quiz("balance", "trivia").stdout


def test_it_is_checked_and_mended(quiz):
    quiz("set", "trivia", "sheet:1", "topic=art", "--yes")
    assert "card 1 repeats art" in quiz("check", "quiz", "--strict", exit_code=1).stdout
    quiz("balance", "trivia", "--apply")
    assert_fair(quiz)


def test_it_needs_no_mix(quiz):
    game_file = quiz.root / "content/quiz/game.toml"
    game_file.write_text(GAME.replace('mode = "topic"', 'mode = ""'), "utf-8")
    quiz("set", "trivia", "sheet:1", "topic=art", "--yes")
    quiz("check", "quiz", "--strict")
    points = quiz.json("balance", "trivia")["points"]
    assert points == dict.fromkeys(["10", "20", "30", "40", "50"], 12)


def test_a_balance_field_that_is_not_there_is_named(quiz):
    (quiz.root / "content/quiz/game.toml").write_text(GAME.replace('"level"', '"lvl"'), "utf-8")
    assert "needs a field 'lvl' of type 'integer'" in quiz.refused("balance", "trivia")
