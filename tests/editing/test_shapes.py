"""A list comes in as its owner meant it, in whatever shape; or the import asks."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from xlsxwriter import Workbook

CASES = Path(__file__).parent / "cases"
TO_LIST = "--map 2=forbidden --map 3=forbidden --map 4=forbidden"
TABOO = [("lighthouse", "sea+tower+lamp"), ("waffle", "iron+syrup+square")]


@pytest.fixture
def forge(forge):
    shutil.copytree(CASES / "games", forge.root / "content", dirs_exist_ok=True)
    return forge


def run(forge, command, content=None, exit_code=0):
    """Imports one of the cases or, with `content`, a file of that name. Gives the messages."""
    name, *options = shlex.split(command)
    Path(name).write_bytes((CASES / name).read_bytes() if content is None else content.encode())
    language = [] if "--lang" in options else ["--lang", "xx"]
    return forge("import", "d", name, *language, *options, exit_code=exit_code).stderr


def stored(forge, *fields):
    return [tuple(row[name] for name in fields) for row in forge.json("list", "d")]


def grouped(forge, field):
    groups = {}
    for term, value in stored(forge, "term", field):
        groups[value] = f"{groups[value]}, {term}" if value in groups else term
    return groups


ANIMALS, THINGS = "walrus, otter, heron, badger", "kettle, lantern, teapot, ladder"
GROUPS = {
    "list.md": ("category", {"Animals": ANIMALS, "Things": THINGS}),
    "headings.txt": (
        "category",
        {
            "Animals": "walrus, otter, heron",
            "THINGS": "kettle, lantern",
            "Jobs": "plumber, pilot, baker",
        },
    ),
    "category-lines.txt": (
        "category",
        {"Animals": ANIMALS, "Things": THINGS, "Jobs": "plumber, pilot, baker, tailor"},
    ),
    "columns-as-categories.csv --shape columns": (
        "category",
        {"Animals": ANIMALS, "Food": "pancake, pretzel, noodle", "Jobs": "plumber, pilot, baker"},
    ),
    "columns-as-categories.csv --map 1=term": ("category", {None: ANIMALS}),
    "columns-as-levels.csv --shape columns": (
        "points",
        {1: "walrus, otter, heron", 3: "pancake, pretzel, noodle", 5: "irony, nostalgia, entropy"},
    ),
    "nested.yaml": (
        "points",
        {1: "walrus, kettle, 1984", 5: "à la mode, Otters: The Musical, irony, heron, lantern"},
    ),
    "wrapped-commas.txt --shape list": (
        "category",
        {None: f"{ANIMALS}, {THINGS}, plumber, pilot, baker, tailor, anchor, candle"},
    ),
    "es-header.csv --map 1=term": (
        "category",
        {"animales": "morsa, nutria", "cosas": "tetera, farol"},
    ),
    "category-first.txt --lang pl": (
        "category",
        {
            "FILM": "Zielony czajnik, Wydra w wielkim mieście",
            "PRZYSŁOWIA": "Kto rano pije herbatę, ten ma ciepły dzień, Mors w wannie nie tonie",
            "MUZYKA": "Żółte latarnie",
        },
    ),
    "points-tags.txt": (
        "points",
        {1: "kettle, lantern, nostalgia", 2: "irony, entropy", 4: "ladder", 5: "walrus, teapot"},
    ),
    "level-tags.txt": (
        "tags",
        {
            "e": "kettle, lantern, teapot",
            "m": "walrus, ladder",
            "h": "nostalgia, irony",
            "i": "entropy",
        },
    ),
    "difficulty-column.csv": (
        "points",
        {1: "walrus, otter, photosynthesis, ladder", 3: "kettle, heron", 5: "irony, cat"},
    ),
    "card-objects.json --map *=term --map cardnumber=": (
        "points",
        {
            1: "hátizsák",
            2: "esőkabát",
            3: "teáskanna, kapukulcs",
            4: "hóember, mézeskalács",
            5: "lámpaoszlop, vasútállomás",
        },
    ),
    "taboo-keyed-empty.json --shape keyed": (
        "category",
        {None: "Leuchtturm, Pfannkuchen, Fahrrad, Regenschirm"},
    ),
    "scratch-sheet.xlsx --sheet cards --map 1=term --header yes": (
        "category",
        {None: "walrus, kettle, heron, ladder"},
    ),
}


@pytest.mark.parametrize("command", GROUPS)
def test_a_case_gives_its_terms_with_what_their_owner_knows(forge, command):
    field, groups = GROUPS[command]
    run(forge, command)
    assert grouped(forge, field) == groups
    assert forge.json("list", "d", f"suggested:{field}") == []


SAME = [("otter", "Animals"), ("heron", "Animals"), ("kettle", "Things"), ("no", "Things")]
CATEGORIES = {
    "bullets.txt": "Animals\n- otter\n- heron\nThings\n- kettle\n- no\n",
    "bold.txt": "**Animals**\r\notter\r\nheron\r\n\r\n== Things ==\r\nkettle\r\nno",
    "nested.md": "* Animals\n  * otter\n  * _heron_\n* Things\n  * `kettle`\n  * no\n",
    "table.md": "Ours:\n\nword|topic\n-|-\n**otter**|Animals\n"
    "heron|Animals\nkettle|Things\nno|Things",
    "flow.yml": "title: ours\nwords:\n  Animals: [otter, heron]\n  Things: [kettle, no]\n",
    "merged.yaml": "- &a {term: otter, category: Animals}\n- {<<: *a, term: heron}\n"
    "- {term: kettle, category: &t Things}\n- {term: no, category: *t}\n",
    "rows.json": json.dumps(
        {"Animals": [{"word": "otter"}, {"word": "heron"}], "Things": [{"word": "kettle"}, "no"]}
    ),
    "tables.md": "# Animals\n|word|\n|-|\n|otter|\n|heron|\n# Things\n|word|\n|-|\n|kettle|\n|no|",
    "remarks.txt": "Animals\n=====\n\n1. otter\n2. heron\nThings:\n3. kettle\n4. no\n\n4 in all",
    "indented.txt": "Our party list\n\nAnimals\n\totter\n\theron\nThings\n  kettle\n  no\n",
    "outline.csv": "Animals,\n,otter\n,heron\nThings,\n,kettle\n,no\n",
    "blocks.txt": "Animals\notter\nheron\n\nThings\nkettle\nno\n",
    "lone.txt": "Animals\n\notter\nheron\n\nThings\n\nkettle\nno\n",
    "bars.txt": "otter | Animals\nheron | Animals\nkettle | Things\nno | Things\n",
    "beside.csv": "word,topic,word,topic\notter,Animals,heron,Animals\nkettle,Things,no,Things\n",
    "packs.json": '[{"name": "Animals", "words": ["otter", "heron"]},'
    '{"name": "Things", "words": ["kettle", "no"]}]',
    "column.csv": "Animals:\notter\nheron\nThings :\nkettle\nno\n",
    "typed-once.csv": "topic,word\nAnimals,otter\n,heron\nThings,kettle\n,no\n",
    "typed-above.csv": "topic,word\nAnimals,\n,otter\n,heron\nThings,\n,kettle\n,no\n",
    "contents.md": "# Contents\n- [Things](#things)\n# Animals\n- otter\n- heron\n"
    "# Things\n- kettle\n- no",
    "comments.txt": "# Ours\n# By: Kim\n# Animals\notter\nheron\n# Keep sorted.\n"
    "# Things\nkettle\nno",
    "languages.json": '{"de": {"Tiere": ["Igel"]}, "en": {"Tiere": ["hedgehog"]},'
    '"xx": {"Animals": ["otter", "heron"], "Things": ["kettle", "no"]}}',
    "bold.md": "# Ours\n**Animals**\n- otter\n- heron\n\nThings:\n- kettle\n- no",
    "hashes.txt": "#Animals\notter\nheron\n#Things\nkettle\nno\n",
    "gap.csv": "Animals,otter\n\nAnimals,heron\nThings,kettle\nThings,no\n",
    "named.txt": "Category: Animals\notter\nheron\nCategory: Things\nkettle\nno\n",
    "leading.txt": "Animals - otter\nAnimals - heron\nThings - kettle\nThings - no\n",
    "tight.txt --shape table": "Animals|otter\nAnimals|heron\nThings|kettle\nThings|no\n",
    "blocks.txt --shape columns": "Animals\notter\nheron\n\nThings\nkettle\nno\n",
    "mixed.json": '[{"term": "otter", "topic": "Animals"}, {"word": "heron", "topic": "Animals"},'
    '{"word": "kettle", "category": "Things"}, {"term": "no", "topic": "Things"}]',
    "second.csv": "otter,Animals\nheron,Animals\nkettle,Things\nno,Things\n",
}


@pytest.mark.parametrize("name", CATEGORIES)
def test_categories_are_kept_however_they_are_written(forge, name):
    run(forge, name, CATEGORIES[name])
    assert stored(forge, "term", "category") == SAME


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.csv", "1 Punkt;4 Punkte\nHund;Mut\n"),
        ("l.json", '{"1": ["Hund"], "4": ["Mut"]}'),
        ("l.txt", "1) Hund – 1 point\n2) Mut – 4 points\n"),
    ],
)
def test_points_are_kept_however_they_are_written(forge, name, content):
    run(forge, name, content)
    assert stored(forge, "term", "points", "category") == [("Hund", 1, None), ("Mut", 4, None)]


def test_keys_at_two_depths_are_the_mode_and_the_level(forge):
    run(forge, "nested.yaml")
    assert set(stored(forge, "mode")) == {("draw",)}


@pytest.mark.parametrize(
    ("command", "content"),
    [
        (
            f"taboo-columns-2.csv --map 1=word {TO_LIST}",
            None,
        ),
        (f"taboo-columns.csv {TO_LIST}", None),
        ("taboo-columns.csv --map taboo=forbidden", None),
        ("taboo-columns.csv --shape keyed", None),
        ("t.csv --shape keyed", "lighthouse,sea,tower,lamp\nwaffle,iron,syrup,square\n"),
        ("t.txt", "lighthouse\n  sea\n  tower\n  lamp\nwaffle\n  iron\n  syrup\n  square\n"),
        ("t.json", json.dumps({word: rest.replace("+", ", ") for word, rest in TABOO})),
        ("t.txt", "lighthouse: sea, tower, lamp\nwaffle: iron, syrup, square\n"),
        ("t.csv", "word;forbidden\nlighthouse;sea, tower, lamp\nwaffle;iron, syrup, square\n"),
        ("t.json", json.dumps({word: {"forbidden": rest.split("+")} for word, rest in TABOO})),
    ],
)
def test_several_words_fill_one_list(forge, command, content):
    run(forge, f"{command} --game hush", content)
    assert stored(forge, "word", "forbidden") == TABOO


def test_keys_are_terms_where_cards_show_a_list(forge):
    run(forge, "taboo-keyed-empty.json --game hush")
    assert stored(forge, "word", "forbidden")[:2] == [
        ("Leuchtturm", "Meer+Licht"),
        ("Pfannkuchen", "Teig+Pfanne+Sirup"),
    ]
    assert len(stored(forge, "word")) == 4


@pytest.mark.parametrize(
    ("command", "content", "told"),
    [
        ("unknown-header.csv", None, "header in row 1"),
        ("l.txt", "cat\nPlease add all your own words here.\ndog\n", "is unlike most terms"),
        ("l.json", '["cat", "-----", "dog"]', "skipped '-----' as no term"),
        ("l.csv", "term,a,b,c\nx,p,q,r\n", "cardforge new GAME FILE"),
    ],
)
def test_what_is_doubtful_is_named(forge, command, content, told):
    assert told in run(forge, command, content)


@pytest.mark.parametrize(
    ("command", "content", "told"),
    [
        ("l.txt", "cat (1)\ndog (8)\n", "widen `min` or `max` of points in content/activity/game"),
        ("l.json --game hush", '{"a": ["x"], "b": [], "c": ["y"]}', "(at 'b'): forbidden is empty"),
        ("l.json --game hush", '{"code": ["C++", "x"], "b": ["y"]}', "forbidden is 'C++', but +"),
        (
            "l.csv --game loot --map x=body --map y=body",
            "name,x,y\na,b,c\n",
            'give body type = "list"',
        ),
        ("taboo-columns.csv --game hush", None, "with --map COLUMN=forbidden"),
        ("l.json", "[]", "l.json: is empty"),
        ("l.yaml", "# nothing yet\n", "l.yaml: is empty"),
        ("l.yaml", "a:\n - x\n b: [\n", "l.yaml:3: not valid YAML"),
        (
            "l.yaml",
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)),
            "limit",
        ),
        ("l.csv", "term" + ",x" * 1000 + "\ncat\n", "l.csv:1: past the limit of 1,000 columns"),
        ("l.csv", "term,note\ncat," + "x" * 100_001, "the limit of 100,000 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_told_or_taken_is_refused_with_the_way_out(forge, command, content, told):
    before = forge.files()
    assert told in run(forge, command, content, exit_code=2)
    assert forge.files() == before


@pytest.mark.parametrize(
    ("command", "content", "field", "rows"),
    [
        ("l.txt", "# Ours\n# License: CC0\n\ncat\n", "category", {"cat": None}),
        ("l.csv", "word,topic\na,x\nb,\nc,y\n", "category", {"a": "x", "b": None, "c": "y"}),
        (
            "l.csv --map 1=term --header no",
            "Hund,Tier\nEi,Kost",
            "tags",
            {"Hund": None, "Ei": None},
        ),
        ("l.csv --map 1=term", "Hund,bellt\nEi,rollt\n", "tags", {"Hund": None, "Ei": None}),
        ("l.txt", "EASY WORDS\nsun\n\nHARD WORDS\nenvy\n", "points", {"sun": 1, "envy": 5}),
        ("l.txt", "Leichte Begriffe:\nEi\nSchwere Begriffe:\nMut", "points", {"Ei": 1, "Mut": 5}),
        ("l.txt", "Level 1\nsun\n\nLevel 2\nenvy\n", "points", {"sun": 1, "envy": 2}),
        ("l.txt", "# Easy (2 pts)\nsun\n# Hard (4 pts)\nenvy", "points", {"sun": 2, "envy": 4}),
        ("l.txt", "# Hard rock\nriff\n", "category", {"riff": "Hard rock"}),
        ("l.txt", "a - easy\na - easy\nb - hard\nc - easy", "points", {"a": 1, "b": 5, "c": 1}),
        ("l.csv", "word,difficulty\nsun,*\nenvy,***\n", "points", {"sun": 1, "envy": 3}),
        ("l.json", '{"easy_words": ["a"], "hard_words": ["b"]}', "points", {"a": 1, "b": 5}),
        ("l.txt", "easy: sun\nhard: envy\n", "points", {"sun": 1, "envy": 5}),
        ("l.txt", "(1) sun\n(4) envy\n(1) cat\n", "points", {"sun": 1, "envy": 4, "cat": 1}),
        ("l.csv", "word,difficulty\nsun,E\nenvy,H\n", "tags", {"sun": "E", "envy": "H"}),
        (
            "l.txt",
            "Ohr|wurm\nEis|bär\nEi|gelb\nTee|ei",
            "category",
            dict.fromkeys(["Ohrwurm", "Eisbär", "Eigelb", "Teeei"]),
        ),
        ("l.txt", "Jaws (1975)\nUp (2009)\n", "tags", {"Jaws": "1975", "Up": "2009"}),
        ("l.txt", "a 1\nb 5\nc 2\nd 2\ne 4", "points", {"a": 1, "b": 5, "c": 2, "d": 2, "e": 4}),
        ("l.txt", "Apollo 13\nArea 51\n", "tags", {"Apollo 13": None, "Area 51": None}),
        (
            "l.txt",
            "Alien: Romulus\nJaws\nUp",
            "tags",
            dict.fromkeys(["Alien: Romulus", "Jaws", "Up"]),
        ),
        ("l.yaml", "- {name: A, difficulty: hard, cards: [x]}", "points", {"x": 5}),
        ("l.yaml", "a: [x]\nb: [y]\na: [z]\n", "category", {"x": "a", "z": "a", "y": "b"}),
        ("l.csv", "term,level\notter,0\nenvy,2\n", "points", {"otter": 1, "envy": 3}),
        ("l.json", '{"0": ["otter"], "2": ["envy"]}', "points", {"otter": 1, "envy": 3}),
        ("l.csv", "term,level\notter,3\nenvy,10\n", "tags", {"otter": "3", "envy": "10"}),
        (
            "l.txt",
            "## beasts\n# tame\ngoat\n# wild\nseal\n\n## tools\nrake\nsaw\n",
            "tags",
            {"goat": "beasts", "seal": "beasts", "rake": None, "saw": None},
        ),
        ("l.yaml", "A:\n  p: [x]\nB:\n  q: [y]\n", "tags", {"x": "A", "y": "B"}),
    ],
)
def test_a_term_gets_what_its_list_says_of_it_and_no_more(forge, command, content, field, rows):
    run(forge, command, content)
    assert dict(stored(forge, "term", field)) == rows


def test_a_short_list_of_borrowed_words_needs_no_language(forge):
    told = forge("import", "d", "-", "--dry-run", input="piano\npasta\nopera\n").stderr
    assert "language to be en" in told


def test_the_reading_is_shown(forge):
    told = run(forge, "difficulty-column.csv")
    assert told[told.index("Read ") :].splitlines()[:3] == [
        "Read difficulty-column.csv: shape table, header in row 1, 8 rows",
        "  columns: word → term, difficulty → points",
        "  row 2: term 'walrus', points 1",
    ]


def test_the_user_says_whether_there_is_a_header(forge):
    run(forge, "unknown-header.csv --header yes")
    assert stored(forge, "term")[0] == ("WALRUS",)
    run(forge, "l.csv --header no --prune", "word\ncat\n")
    assert stored(forge, "term") == [("word",), ("cat",)]


def test_lines_of_settings_are_no_terms(forge):
    run(forge, "anki-export.txt --map 1=term")
    assert forge.column("d", "term") == ["kettle", "lantern", "fish & chips", "walrus"]


def test_tags_of_several_kinds_each_find_their_field_or_the_one_named(forge):
    run(forge, "l.txt", "1. Hund (zeichnen) - sehr leicht\n2. Mut (erklären) - schwer\n")
    assert stored(forge, "term", "mode", "points") == [("Hund", "draw", 1), ("Mut", "explain", 4)]
    run(forge, "l.txt --map tag= --prune", "drum (37)\nkite (12)\n")
    assert stored(forge, "term", "tags") == [("drum", None), ("kite", None)]


def test_another_language_is_recognised_or_asked_for(forge):
    assert "language to be ru" in forge("import", "d", CASES / "russian.txt").stderr
    Path("l.txt").write_text("ქვაბი\nფარანი\n", "utf-8")
    assert "--lang" in forge.refused("import", "e", "l.txt")


@pytest.mark.parametrize(
    ("language", "pairs"),
    [("tr", [{"ışık", "IŞIK"}, {"incir", "İNCİR"}]), ("ru", [{"ёлка", "елка"}, {"мёд", "мед"}])],
)
def test_a_languages_own_case_and_spelling_make_duplicates(forge, language, pairs):
    run(forge, f"{language}-dups.txt --lang {language}")
    findings = forge.json("check", "d", exit_code=None)["findings"]
    found = [set(each["terms"]) for each in findings if "duplicate" in each["code"]]
    assert len(found) == 2 and all(pair in found for pair in pairs)


@pytest.mark.parametrize(("name", "category"), [("Animals", "Animals"), ("Card 1", None)])
def test_a_named_group_of_four_is_a_card_only_if_it_is_numbered(forge, name, category):
    run(forge, "l.json", json.dumps([{"name": name, "words": ANIMALS.split(", ")}]))
    assert grouped(forge, "category") == {category: ANIMALS}


@pytest.mark.parametrize("content", [None, "3x Scout\n2 × Knight\n", "Scout x3\nKnight (2x)\n"])
def test_a_quantity_makes_copies(forge, content):
    run(forge, "qty.csv --game loot", content)
    assert stored(forge, "name", "copies") == [("Scout", 3), ("Knight", 2)]


def test_text_keeps_what_steers_its_typesetting_and_a_term_does_not(forge):
    run(forge, "line-break.csv --game loot")
    run(forge, "l.csv", 'name,body\nElf," 2\u00a0gold \r\n\r\nZau\u00adber\u200b "\n')
    bodies = [("Attack: 2\nDefend: 1",), ("2\u00a0gold\n\nZau\u00adber",)]
    for ending in ("csv", "xlsx", "json"):
        forge("export", "d", f"e.{ending}")
        assert forge.json("import", "d", f"e.{ending}")["change"] is None
    assert stored(forge, "body") == bodies
    forge("add", "small", "term=Zau\u00adber\nhut")
    assert forge.column("small", "term")[-1] == "Zauber hut"


def test_the_plain_card_has_room_for_many_fields(forge):
    run(forge, "nine-fields.csv --game wide")
    assert "1 card" in forge("print", "d").stdout


@pytest.mark.parametrize("ending", ["xlsx", "ods", "xls"])
def test_a_workbook_gives_what_its_cells_show(forge, ending):
    told = run(forge, f"shown.{ending}")
    assert "left 1 cell comment behind, such as 'Too easy?' in row 3" in told
    assert "sheet 'terms' and not 'failed' (" in told
    assert grouped(forge, "points") == {2: "100%, 007, $100, 1/2, 1,234.50 €, 1984"}
    assert grouped(forge, "category")["two words\nand a line"] == "100%, 007"
    refusal = run(forge, f"shown.{ending} --sheet failed", exit_code=2)
    assert "row 2: category is '#DIV/0!'" in refusal


FORMATS = [
    (0.125, "0.0%", "12.5%"),
    (2.5, "0", "3"),
    (-3, "0;(0)", "(3)"),
    (-3, "[Red]0.00", "-3.00"),
    (2, "+0;-0;0", "+2"),
    (0, '0;-0;"none"', "none"),
    (1.75, "# ??/??", "1 3/4"),
    (0.5, "?/8", "4/8"),
    (5, 'General" km"', "5 km"),
    (9, '_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)', "$9"),
]


def test_a_number_is_taken_as_its_format_shows_it_or_refused(forge):
    with Workbook("n.xlsx") as book:
        for rows in (FORMATS, [(5551234, "000-0000"), (1e6, "0.00E+00")]):
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["name", "body"])
            for row, (number, code, *_) in enumerate(rows, 1):
                sheet.write(row, 1, number, book.add_format({"num_format": code}))
    forge("import", "d", "n.xlsx", "--game", "loot")
    assert forge.column("d", "body") == [shown for *_, shown in FORMATS]
    assert forge.refused("import", "d", "n.xlsx", "--sheet", "Sheet2").count("number format") == 2


def test_no_error_word_becomes_a_term(forge):
    words = ["#ERROR!", "#SPILL!", "#NULL!", "Err:502", "#ЗНАЧ!", "#¡VALOR!", "#NOM ?"]
    told = run(forge, "l.txt", "\n".join(["#1", *words]), exit_code=2).splitlines()
    assert told == [
        f"error: l.txt:{line}: term is {word}, which a failed formula has left"
        for line, word in enumerate(words, 2)
    ]
