"""A file comes in right at once, or after one question whose choices have been tried."""

import json
import shutil
from pathlib import Path

import pytest
from xlsxwriter import Workbook

from tests.conftest import Forge

WORDS = ["otter", "heron", "kettle", "lantern", "saddle", "glacier", "violin", "cactus"]
GERMAN = ["Fischotter", "Reiher", "Kessel", "Laterne", "Sattel", "Gletscher", "Geige", "Kaktus"]
HINTS = [f"what you get by taking the number {n} to be a clue for it" for n in range(8)]
PAIRS = "".join(f"{word},{other}\n" for word, other in zip(WORDS, GERMAN, strict=True))
TABOO = {word: [f"{side}{word}" for side in ("up", "down", "over")] for word in WORDS}


def lines(pattern, *columns):
    return "".join(pattern.format(*row) + "\n" for row in zip(*columns, strict=True))


def saved(name, content):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return name


AT_ONCE = {
    "key-and-list.txt": lines("{0}: up-down-over-{0}s", WORDS),
    "unusual-mark.txt": lines("{}@{}", WORDS, HINTS),
    "hint-first.tsv": lines("{}\t{}", HINTS, WORDS),
    "glossary.md": "# Ours\n" + lines("- **{}** - {}", WORDS, HINTS),
    "unknown-titles.csv": "nr;naam;uitleg\n" + lines("{};{};{}", range(8), WORDS, HINTS),
    "by-number.json": dict(enumerate(WORDS)),
    "by-term.json": {word: {"seen": 3, "difficulty": 0.25} for word in WORDS},
    "pack.json": {"name": "Ours", "lang": "en", "tags": ["home"], "pantry": WORDS},
    "settings.json": {"settings": {"rounds": 3, "theme": "dark"}, "list": WORDS},
    "groups.json": [{"id": 1, "easy": WORDS[:4], "hard": WORDS[4:]}],
    "program.js": "const words = [\n" + lines('  "{}",', WORDS) + "];\n",
    "markup.txt": "<b>otter</b>\nheron&nbsp;\n-\n**kettle**\n?\n" + lines("{}", WORDS[3:]),
    "markup-and-ids.csv": "id,word\n" + lines("{},<i>{}</i>", range(1, 9), WORDS),
    "several.txt": "otter\nheron, kettle, lantern\n" + lines("{}", WORDS[4:]),
    "quoted-lines.csv": '"word,hint"\n' + lines('"{},{}"', WORDS, HINTS),
    "all-on-a-line.txt": ";".join(f"things|{word}" for word in WORDS),
    "dots.txt": lines(".{}", WORDS),
    "numbered-blanks.csv": "no,word\n" + lines("{},{}", range(10), [*WORDS, "", ""]),
    "one-cell.json": [", ".join([*WORDS, "-", "?"])],
    "one-line.py": f"words = {WORDS}",
    "pairs.yaml": lines("- {}: {}", WORDS, HINTS),
    "every-other-line.txt": lines("{}\n{}", WORDS, HINTS),
    "brackets.txt": lines("[{}] (thing)", WORDS),
    "bar-and-list.txt": lines("{0}|up,down,{0}s", WORDS),
    "lists-in-cells.csv": 'topic,words\nWild,"{}, {}, {}"\nOdd,"{},{},{},{},{}"'.format(*WORDS),
    "capitals.txt": lines("{}", ["ANIMALS", *WORDS[:4], "THINGS", *WORDS[4:]]),
    "titled-blocks.txt": "good ideas\n{}\n{}\n{}\n{}\n\nmore ideas\n{}\n{}\n{}\n{}".format(*WORDS),
    "clue-first.csv": "clue,solution\n" + lines("{},{}", GERMAN, WORDS),
    "spaces.txt": lines("{} {}", ["WILD"] * 4 + ["HOME"] * 4, WORDS),
    "topics.csv": "animales,cosas\n{},{}\n{},{}\n{},{}\n{},{}".format(*WORDS),
    "mixed-marks.txt": "{} - a\n{} = b\n{}: c\n{}\n{}：d\n{} → e\n{} -- f\n{} = g".format(*WORDS),
    "bold-start.md": lines("- **{}** {}", WORDS, HINTS),
    "two-tables.md": "|word|use|hint|\n|-|-|-|\n"
    + lines("|{}|noun|{}|", WORDS[:5], HINTS[:5])
    + "\n|phrase|hint|use|\n|-|-|-|\n"
    + lines("|{}|{}|noun|", WORDS[5:], HINTS[5:]),
    "lines-in-a-cell.csv": 'word\n"{}\n{}\n{}"\n"{}\n{}\n{}\n{}\n{}"'.format(*WORDS),
    "aligned.txt": lines("{:9}{}", WORDS, HINTS),
    "two-topics.csv": "word,category,theme\n" + lines("{},things,home", WORDS),
    "quotes.md": lines("- {0}\n\n> an {0}\n> or two\n", WORDS),
    "long-titles.csv": "Sıra;Yeni Sözler;Kısa Anlamı\n" + lines("{};{};{}", range(8), WORDS, HINTS),
    "word-and-words.csv": "word,word 1,word 2\n" + lines("{0},up{0},{0}s", WORDS),
    "masks.csv": lines("{0};**{1[2]}**{1[4]}*;{1}", range(8), WORDS),
    "lines.yaml": lines("{}: {}", WORDS, GERMAN).replace("\nsaddle", "\n-----\nsaddle"),
    "checklist.md": lines("- [ ] {}", WORDS),
    "labelled.txt": lines("Word: {0}\nTaboo: up, down, {0}s\n", WORDS),
    "footer.txt": lines("{}", [*WORDS, "N/A", "Please add your own words.", "© 2026 Ours"]),
    "count.csv": "word,theme\n" + lines("{},things", WORDS) + "Total words:,8\n",
    "sentence.txt": ", ".join(WORDS) + ".",
    "with-hints.json": {"pantry": WORDS, "hints": [f"up{word}" for word in WORDS]},
    "topics.txt": lines("{}", ["Animals", *WORDS[:4], "Things", *WORDS[4:]]),
    "comments.txt": lines("{}", WORDS).replace("kettle", "kettle  # too easy"),
    "rounds.json": [{"round": at, "options": WORDS[at : at + 2]} for at in range(0, 8, 2)],
    "keyed-hints.json": {x: {"hints": HINTS * 2, "emojis": ["🦦"]} for x in WORDS},
    "typed.json": "[ // ours\n" + lines('  "{}",', WORDS) + "]",
    "stray-quotes.txt": '{}"\n"{}\n{}\n{}\n{}\n{}\n{}\n{}'.format(*WORDS),
    "games.yaml": "a: {{Words: [{}, {}, {}, {}]}}\nb: {{Words: [{}, {}, {}, {}]}}".format(*WORDS),
    "gaps.tsv": lines("{}\t{}", WORDS, HINTS) + "\tthe last hint goes on in a line of its own\n",
    "taboo-objects.json": [{"anahtar": key, "yasaklı": x} for key, x in TABOO.items()],
    "foreign-fields.csv": "word,mode,status,card\n" + lines("{},kids,new,red", WORDS),
    "initials.txt": "O\notter\nH\nheron\n" + lines("{}", WORDS[2:]),
}


@pytest.mark.parametrize("name", AT_ONCE)
def test_a_clear_winner_is_taken_and_no_junk_with_it(forge, name):
    forge("import", "d", saved(name, AT_ONCE[name]), "--lang", "xx")
    assert forge.column("d", "term") == WORDS


@pytest.mark.parametrize("options", [[], ["--map", "1=term"]])
@pytest.mark.parametrize("pattern", ["{}", "{},{}"])
def test_a_name_at_the_top_is_no_header(forge, options, pattern):
    file = saved("l.txt", lines(pattern, ["Santa Claus", *WORDS], ["feasts", *["things"] * 8]))
    assert "header in" not in forge("import", "d", file, "--lang", "xx", *options).stderr
    assert forge.column("d", "term")[0] == "Santa Claus"


ASKED = {
    "pairs.csv": PAIRS,
    "pairs.json": dict(zip(WORDS, GERMAN, strict=True)),
    "rows-of-four.csv": "otter,heron,-,kettle\nlantern,saddle,glacier,?\nviolin,cactus,-,-\n",
    "columns.csv": "Wild,Home,Odd\notter,heron,kettle\nlantern,saddle,glacier\nviolin,cactus,",
    "capitals.txt": lines("{}", ["WILD", *WORDS[:4], "HOME", *WORDS[4:]]),
    "described.txt": lines("{}", ["Ours", "These are some that we liked best last year", *WORDS]),
    "guess-and-words.csv": "guess_word,word_1,word_2\n" + lines("{0},up{0},{0}s", WORDS),
    "themes.txt": "Kitchen\n{}\n{}\n{}\n{}\n\nspace\n{}\n{}\n{}\n{}".format(*WORDS).lower(),
    "dashed-hints.txt": lines("{0}\n-up{0}\n-{0}s", WORDS),
    "history.json": {"words": WORDS, "played": [*GERMAN, "Zelt"]},
    "titled.txt": lines("{}", ["charades ideas", *WORDS]),
    "taboo.json": TABOO,
    "taboo.txt": "".join(f"{word}: {', '.join(rest)}\n" for word, rest in TABOO.items()),
    "credits.json": {"version": 2, "makers": ["Kim"], "pantry": WORDS},
    "taboo-blocks.txt": "\n".join(lines("{}", [key, *x, f"{key}s"]) for key, x in TABOO.items()),
    "underscores.txt": PAIRS.replace(",", "_"),
    "small-title.csv": "codename\n" + lines("{}", WORDS),
    "column-numbers.csv": ",".join(map(str, range(8))) + "\n" + ", ".join(WORDS),
    "two-titles.csv": "word,phrase\n" + PAIRS,
    "titled-rows.csv": "Wild,{},{}\nAttic,{},{},{},{}\nOdd,{}\nDry,{}".format(*WORDS),
    "loose-words.txt": "{} {} {} {}\n{} {} {} {}".format(*WORDS),
    "languages.json": {"en": WORDS, "de": GERMAN},
}


@pytest.mark.parametrize("name", ASKED)
def test_each_choice_gives_its_sample_and_the_first_is_right(forge, name):
    before, file = forge.files(), saved(name, ASKED[name])
    asked = forge.json("import", "d", file, "--lang", "xx", exit_code=2)
    assert forge.files() == before
    assert asked.keys() == {"question", "choices"} and 2 <= len(asked["choices"]) <= 3
    for number, choice in enumerate(asked["choices"]):
        forge("import", f"d{number}", file, "--lang", "xx", *choice["options"])
        assert forge.column(f"d{number}", "term")[:5] == choice["sample"]
    assert forge.column("d0", "term") == WORDS


def first_choice(forge, name, content):
    """Imports a file, by the first choice if it raises a question, and gives the terms."""
    command = "import", "d", saved(name, content), "--lang", "xx"
    if choices := forge.json(*command, exit_code=None).get("choices"):
        forge(*command, *choices[0]["options"])
    return forge.column("d", "term")


MANY = [first + last for first in WORDS[:4] for last in WORDS[4:]]


@pytest.mark.parametrize(
    ("top", "case", "end"),
    [("GENERAL:\n", str.upper, "\n"), ("GENERAL:\n", str.upper, "\n\n"), ("", str.title, "\n")],
)
def test_a_term_in_capitals_stands_above_its_taboo_words(forge, top, case, end):
    cards = ([case(term), *(f"{term}{x}" for x in "abcde")] for term in MANY)
    content = top + end.join(line for card in cards for line in card)
    assert first_choice(forge, "l.txt", content) == [*map(case, MANY)]


def test_a_taboo_word_in_capitals_starts_no_card(forge):
    cards = (lines("{}", [x.upper(), "up", "down", f"{x}s", "sun", "moon"]) for x in MANY)
    content = "\n".join(cards).replace("ottersaddles", "NASA")
    assert first_choice(forge, "l.txt", content) == [term.upper() for term in MANY]


def test_a_word_may_have_a_row_for_each_sense(forge):
    senses = ("{0},{0}heit\n", "{0},{0}keit (f.)\n", "{0},{0}ung/{0}en\n")
    assert first_choice(forge, "l.csv", lines("".join(senses), MANY)) == MANY


def test_a_term_above_the_first_heading_is_no_header(forge):
    terms = [word.title() for word in WORDS]
    assert first_choice(forge, "l.txt", lines("{}", [terms[0], "# Ours", *terms[1:]])) == terms


def test_every_other_line_may_be_a_translation(forge):
    assert first_choice(forge, "l.txt", lines("{0}\nżółty {0}", MANY)) == MANY


def test_keys_that_are_topics_are_no_terms_however_short_their_lists(forge):
    topics = ["Animals", "Food", "Places", "Jobs", "Odds", "Ends", "Films", "Sports"]
    groups = dict(zip(topics, zip(MANY[::2], MANY[1::2], strict=True), strict=True))
    forge("import", "d", saved("l.json", groups), "--lang", "xx")
    assert forge.column("d", "term") == MANY


@pytest.mark.parametrize("first", ["24 hours", "people", "Alien: Romulus", "a, an"])
def test_an_unusual_first_term_is_not_lost_as_a_header(forge, first):
    assert first_choice(forge, "l.txt", lines("{}", [first, *MANY])) == [first, *MANY]


def test_a_list_with_much_junk_is_not_taken_unasked(forge):
    file = saved("l.txt", lines("{}", [*WORDS, "width: calc(2px)", "x = y", "me@home"]))
    assert "which are the terms" in forge.refused("import", "d", file, "--lang", "xx")


def test_numbers_under_an_unknown_title_are_no_points(forge):
    first_choice(forge, "l.csv", "lesson,english\n" + lines("{},{}", [1, 2] * 4, WORDS))
    assert len(forge.json("list", "d", "suggested:points")) == len(WORDS)


def test_the_column_in_the_decks_language_comes_first(forge):
    asked = forge.json("import", "d", saved("l.csv", PAIRS), "--lang", "de", exit_code=2)
    assert asked["choices"][0]["sample"] == GERMAN[:5]


def test_a_translation_is_not_taken_unasked_for_being_tidier(forge):
    file = saved("l.tsv", lines("{}\t{}, die", WORDS, GERMAN))
    asked = forge.json("import", "d", file, "--lang", "de", exit_code=2)
    assert asked["choices"][0]["sample"][0] == "Fischotter, die"


def test_a_wide_grid_keeps_its_first_row(forge):
    words = [f"{a}{b}".title() for a in WORDS for b in WORDS[:7]]
    words[3:6] = "Point", "Date", "Film"
    grid = "\n".join(",".join(words[at : at + 14]) for at in range(0, 56, 14))
    assert first_choice(forge, "l.csv", grid) == words


def test_sayings_meet_no_question(forge):
    sayings = ["when in Rome, do as the Romans do", "let the cat out", "once in a blue moon"]
    sayings += ["better late than never", "hit the road", "time is money", "no pain, no gain"]
    sayings += ["eat when you can, drink, sleep, walk, sing, be merry."]
    forge("import", "d", saved("l.txt", lines("{}", sayings)), "--lang", "xx")
    assert forge.column("d", "term") == sayings


@pytest.mark.parametrize(("name", "pattern"), [("l.txt", "{}"), ("l.yaml", "- {}")])
def test_titles_with_colons_meet_no_question(forge, name, pattern):
    films = [f"{word}: The Return" for word in GERMAN[:3]] + WORDS
    forge("import", "d", saved(name, lines(pattern, films)), "--lang", "xx")
    assert forge.column("d", "term") == films


def test_a_sentence_in_a_table_is_a_term(forge):
    terms = [*WORDS, "All is well that ends well."]
    assert first_choice(forge, "l.csv", "word,points\n" + lines("{},2", terms)) == terms


def test_a_title_above_the_first_block_makes_no_headings_of_the_others(forge):
    blocks = [["Our word list", "page one"], MANY[:8], MANY[8:]]
    content = "\n".join(lines("{}", block) for block in blocks)
    assert first_choice(forge, "l.txt", content)[-len(MANY) :] == MANY


def test_a_category_is_tidied_and_found_under_any_title(forge):
    first_choice(forge, "l.txt", "# 1. Wild (2 words)\notter\nheron\n# *Home*\nkettle\n")
    assert forge.column("d", "category") == ["Wild", "Wild", "Home"]
    first_choice(forge, "l.csv", "word,shelf\notter,Animals\nheron,Animals\nkettle,Things\n")
    assert forge.column("d", "category") == ["Animals", "Animals", "Things"]


def test_phrases_with_articles_meet_no_question(forge):
    phrases = [
        f"{article} {word}" for article, word in zip(["der", "die"] * 4, GERMAN, strict=True)
    ]
    forge("import", "d", saved("l.txt", lines("{}", phrases)), "--lang", "xx")
    assert forge.column("d", "term") == phrases


@pytest.mark.parametrize("header", [[], ["word"]])
def test_sheets_that_are_alike_are_first_offered_together(forge, header):
    with Workbook("l.xlsx") as book:
        book.add_worksheet("Wild").write_column(0, 0, header + WORDS[:4])
        book.add_worksheet("Home").write_column(0, 0, header + WORDS[4:])
        if header:
            book.add_worksheet("About").write_row(0, 0, ["Made for the party", 2026])
    asked = forge.json("import", "d", "l.xlsx", "--lang", "xx", exit_code=2)
    forge("import", "d", "l.xlsx", "--lang", "xx", *asked["choices"][0]["options"])
    assert forge.column("d", "term") == WORDS
    assert forge.column("d", "category") == ["Wild"] * 4 + ["Home"] * 4


def test_a_sheet_is_not_chosen_for_a_column_of_notes(forge):
    with Workbook("l.xlsx") as book:
        book.add_worksheet("Ours").write_column(0, 0, WORDS)
        sheet = book.add_worksheet("Scores")
        sheet.write_row(0, 0, ["Team", "Notes"])
        sheet.write_row(1, 0, [1, "came late, left early."])
    forge("import", "d", "l.xlsx", "--lang", "xx")
    assert forge.column("d", "term") == WORDS


def test_a_topic_that_names_a_mode_is_a_category_too(forge):
    forge("import", "d", saved("l.txt", "# Objets\ntable\n# Actions\nnager\n"), "--lang", "fr")
    assert forge.column("d", "mode") == ["draw", "pantomime"]
    assert forge.column("d", "category") == ["Objets", "Actions"]


def test_columns_of_modes_may_stand_beside_card_numbers(forge):
    file = saved("l.csv", "card,draw,mime\n1,otter,heron\n2,kettle,lantern\n")
    forge("import", "d", file, "--lang", "xx")
    assert forge.column("d", "mode") == ["draw", "pantomime"] * 2


def test_a_choice_that_would_fail_is_not_offered(forge):
    file = saved("l.csv", PAIRS * 30 + "anchor," + "x" * 201)
    asked = forge.json("import", "d", file, "--lang", "xx", exit_code=2)
    assert [each["sample"] for each in asked["choices"]] == [WORDS[:5]]


def test_one_question_settles_the_language_too(forge):
    file = saved("l.csv", "sol,luna\ncasa,mesa\nporta,rosa\n")
    choices = forge.json("import", "d", file, exit_code=2)["choices"]
    assert any("--lang" in each["options"] for each in choices)
    for each in choices:
        forge("import", "d", file, "--dry-run", *each["options"])


def test_a_script_is_told_the_options_as_they_are_typed(forge):
    told = forge.refused("import", "d", saved("l.txt", ASKED["taboo.txt"]), "--lang", "xx")
    assert "1. 'otter', 'heron'" in told and "--shape keyed" in told
    assert "… 8 in all" in told and "… 24 in all" in told


def test_at_a_terminal_one_key_chooses(forge, monkeypatch):
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True, raising=False)
    file = saved("l.csv", PAIRS)
    forge("import", "d", file, "--lang", "xx", input="q", exit_code=130)
    forge("import", "d", file, "--lang", "xx", input="x2")
    assert forge.column("d", "term") == GERMAN


def test_the_deck_remembers_the_answer_for_that_file(forge, tmp_path):
    forge("import", "d", saved("l.csv", PAIRS), "--lang", "xx", "--map", "2=term")
    shutil.copytree(forge.root / "content", tmp_path / "clone/content")
    shutil.copytree(forge.root / "templates", tmp_path / "clone/templates")
    clone = Forge(tmp_path / "clone")
    assert (
        "as before: --map 2=term"
        in clone("import", "d", saved("l.csv", PAIRS + "tent,Zelt")).stderr
    )
    assert clone.column("d", "term") == [*GERMAN, "Zelt"]
    clone.refused("import", "d", saved("other.csv", PAIRS))
    clone("import", "d", saved("l.csv", "term,note\nAnker,heavy\n"))
    assert clone.column("d", "term")[-1] == "Anker"


def test_a_backup_keeps_the_answer(forge, tmp_path):
    forge("import", "d", saved("l.csv", PAIRS), "--lang", "xx", "--map", "2=term")
    forge("backup", tmp_path / "all.zip")
    (tmp_path / "later").mkdir()
    later = Forge(tmp_path / "later")
    later("restore", tmp_path / "all.zip")
    later("import", "d", saved("l.csv", PAIRS + "tent,Zelt"))
    assert later.column("d", "term") == [*GERMAN, "Zelt"]


def test_options_that_answer_no_question_are_not_kept(forge):
    forge("import", "d", saved("l.txt", lines("{}", WORDS)), "--lang", "xx", "--shape", "list")
    assert "answers" not in (forge.root / "content/activity/game.toml").read_text("utf-8")


def test_a_separator_and_a_key_can_be_named(forge):
    forge(
        "import", "a", saved("l.txt", lines("{} 1", WORDS[:3])), "--separator", " ", "--lang", "xx"
    )
    assert forge.column("a", "term") == WORDS[:3]
    file = saved("l.json", {"packs": {"home": WORDS, "wild": ["lynx", "wolf"]}})
    forge("import", "b", file, "--key", "wild", "--lang", "xx")
    assert forge.column("b", "term") == ["lynx", "wolf"]
    assert "did you mean 'wild'" in forge.refused("import", "b", file, "--key", "wlid")
    forge("new", "mine", file, "--key", "wild", "--lang", "xx")
    assert forge.column("mine", "name") == ["lynx", "wolf"]
