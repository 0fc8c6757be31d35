"""`new`: any spreadsheet becomes a game that prints at once."""

import csv
import json
import tomllib
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image, ImageColor

CASES = Path(__file__).parent / "cases"
DUNGEON = [
    ["ID", "Name", "Type", "Cost", "Hit Points", "Bonus", "Rules Text", "Image", "@count", "Notes"],
    ["A1", "Scout", "Unit", 1, 2.5, "+1", "Look at two cards.\nPut one back.", "scout.png", 3, "x"],
    [
        "A2",
        "Knight",
        "Unit",
        4,
        5,
        "007",
        "Guard the next unit, whatever it costs you.",
        "",
        "",
        "",
    ],
    ["A3", "Fireball", "Spell", 2, "", "", "Deal 3 damage, then draw.", "fire.png", 2, ""],
]


def sheet(rows, name="cards.csv"):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return name


def types(forge):
    declared = tomllib.loads((forge.root / "content/mine/game.toml").read_text("utf-8"))
    return {name: each.get("type") for name, each in declared["kinds"]["card"]["fields"].items()}


def printed(forge):
    forge("print", "mine")
    page = pypdfium2.PdfDocument(forge.root / "output/mine/mine.pdf")[0]
    return " ".join(page.get_textpage().get_text_range().split())


def test_a_sheet_gives_its_fields_cards_and_look(forge):
    Path("art").mkdir()
    Image.new("RGB", (900, 600), "green").save("art/scout.png")
    result = forge("new", "mine", sheet([["Dungeon, second draft"], *DUNGEON]), "--lang", "en")
    assert "made mine, with 6 cards" in result.stdout
    assert "did not find 1 picture, such as 'fire.png'" in result.stderr
    assert types(forge) == {
        **dict.fromkeys(("ref", "name", "bonus", "rules_text", "image", "notes")),
        "type": "choice",
        "cost": "integer",
        "hit_points": "number",
        "copies": "copies",
    }
    assert forge.column("mine", "bonus") == ["+1", "007", None]
    assert (forge.root / "templates/pictures/mine/scout.png").is_file()
    text = printed(forge)
    assert text.count("Scout") == 3
    assert all(words in text for words in ("Put one back.", "Hit Points 2.5", "Spell", "007"))
    assert "error" not in [each["severity"] for each in forge.json("check", "mine")["findings"]]


def test_the_same_sheet_can_be_imported_again_and_new_can_be_undone(forge):
    before = forge.files()
    forge("new", "mine", file := sheet([row[1:7] for row in DUNGEON]), "--lang", "en")
    assert forge.json("import", "mine", file)["change"] is None
    assert "there is a game 'mine' already" in forge.refused("new", "mine", file)
    forge("undo")
    assert forge.files() == before
    assert not list((forge.root / "templates").glob("mine*"))
    assert forge.json("new", "mine", file, "--dry-run", "--lang", "en")["added"] == 3
    assert forge.files() == before


@pytest.mark.parametrize(
    ("name", "fields", "words"),
    [
        ("taboo-columns.csv", {"word": "term", "taboo": "list"}, "lighthouse sea tower lamp"),
        ("taboo-keyed.json", {"name": None, "entries": "list"}, "Leuchtturm Meer Licht Küste"),
        ("scratch-sheet.xlsx --sheet cards", {"guess_word": None, "taboo_word_1": None}, "walrus"),
        ("headings.txt", {"name": None, "category": "choice"}, "otter Animals"),
        ("russian.txt", {"name": None}, "фонарь"),
    ],
)
def test_any_shape_becomes_a_game(forge, name, fields, words):
    file, *options = name.split()
    forge("new", "mine", CASES / file, *options, "--lang", "en")
    assert types(forge) == fields | {"copies": "copies"}
    assert words in printed(forge)


def test_what_has_no_room_is_stored_and_named(forge):
    titles = [f"{kind} {a}{b}" for kind in ("stat", "text") for a in "abcd" for b in "klmnopq"]
    cells = [*range(28), *["A rule that goes on for a good while. " * 3] * 27, "W" * 900]
    told = forge("new", "mine", sheet([["name", *titles], ["Moon", *cells]]), "--lang", "en").stderr
    assert "has no room for" in told and "stat_dq" in told and "text_dq" in told
    assert forge.column("mine", "stat_dq") == [27]
    assert "A rule that goes on" in printed(forge)


def test_a_field_that_the_fonts_cannot_set_is_hidden_and_named(forge):
    rows = [["name", "rules"], ["Idea", "Gain two 💡 and draw a card, then rest."]]
    assert "lack characters of rules" in forge("new", "mine", sheet(rows), "--lang", "en").stderr
    assert "Idea" in printed(forge)


def test_odd_titles_and_values_stay_text(forge):
    titles = ["name", "Größe", "2nd {x}", "", "name", "index", 'say "a"', "copies", "else", "💡"]
    rows = [
        [f"n{n}", n, "{x}", "a", "b", n, ["by", "else"][n % 2], "many", "=1+1", n] for n in range(4)
    ]
    forge("new", "mine", sheet([titles, *rows]), "--lang", "en")
    assert len(types(forge)) == 11
    assert "=1+1" in printed(forge)


@pytest.mark.parametrize(
    ("name", "rows", "told"),
    [
        ("../up", [["name"], ["a"]], "cannot be a game's name"),
        ("small", [["name"], ["a"]], "deck 'small'"),
        ("mine", [["name", "cost"]], "has a header but no rows"),
        ("mine", [["Scout", 1], ["Knight", 2]], "--header no"),
        ("mine", [["name", "qty"], ["a", 5000]], "cards.csv:2: copies is 5000"),
        ("mine", [["name", "cost"], ["a", "#REF!"]], "cards.csv:2: cost is #REF!"),
    ],
)
def test_a_bad_sheet_or_name_leaves_nothing_behind(forge, name, rows, told):
    before = forge.files(), sorted((forge.root / "templates").iterdir())
    assert told in forge.refused("new", name, sheet(rows), "--lang", "en")
    assert (forge.files(), sorted((forge.root / "templates").iterdir())) == before


def test_a_sheet_with_its_own_ids_and_a_total_comes_in_again_and_so_does_an_export(forge):
    rows = [["ID", "Name", "# in deck"], [1, "Scout", 3], [2, "Knight", 2], ["", "Total", 5]]
    assert "with 5 cards" in forge("new", "mine", sheet(rows), "--lang", "en").stdout
    forge("import", "mine", sheet([*rows[:3], [7, "Elf", 1]]))
    assert forge.column("mine", "ref") == ["1", "2", "7"]
    forge("export", "mine", "out.csv")
    assert forge.json("import", "mine", "out.csv")["change"] is None


def test_nested_values_are_columns_and_a_colour_is_its_own(forge):
    colors = ("red", "blue", "red", "blue")
    cards = [{"name": f"c{n}", "color": c, "stats": {"attack": n}} for n, c in enumerate(colors)]
    Path("cards.json").write_text(json.dumps(cards), "utf-8")
    forge("new", "mine", "cards.json", "--lang", "en")
    assert forge.column("mine", "stats_attack") == [0, 1, 2, 3]
    front = tomllib.loads((forge.root / "templates/mine-front.toml").read_text("utf-8"))
    red, _, blue = ImageColor.getrgb(front["draw"]["top-band"]["fill"]["red"])
    assert red > 2 * blue
