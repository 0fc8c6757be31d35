"""`new`: any spreadsheet becomes a game that prints at once."""

import csv
import json
import re
import tomllib
import uuid
from datetime import date
from pathlib import Path

import openpyxl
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


def workbook(sheets, merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    for area in merged:
        page.merge_cells(area)
    book.save("cards.xlsx")
    return "cards.xlsx"


def faces(forge, rows):
    """The words on both sides of the first card."""
    forge("new", "mine", sheet(rows), "--lang", "en")
    forge("print", "mine", "--layout", "shop", "-o", "shop.pdf")
    pages = pypdfium2.PdfDocument("shop.pdf")
    return [" ".join(pages[at].get_textpage().get_text_range().split()) for at in (0, 1)]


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
        ("headings.txt", {"name": None, "category": "choice"}, "Animals otter"),
        ("russian.txt", {"name": None}, "фонарь"),
    ],
)
def test_any_shape_becomes_a_game(forge, name, fields, words):
    file, *options = name.split()
    forge("new", "mine", CASES / file, *options, "--lang", "en")
    assert types(forge) == fields | {"copies": "copies"}
    assert words in printed(forge)


def test_every_number_and_text_is_on_the_card_under_its_title(forge):
    stats = [f"stat {a}{b}" for a in "ab" for b in "klmnopq"]
    titles = ["name", *stats, "💰", "Trade", "Flee"]
    cells = [
        "Moon",
        *range(100, 115),
        "Give two fish to take a lantern.",
        "Lose a gem 🎉 and go back.",
    ]
    text, _ = faces(forge, [titles, cells])
    assert all(f"{title.capitalize()} {n}" in text for n, title in enumerate(stats, 100))
    assert (
        "💰 114" in text
        and "Trade: Give two" in text
        and "Flee: Lose a gem [party-popper] and" in text
    )
    assert forge.json("import", "mine", "cards.csv")["change"] is None


def test_an_emoji_that_no_font_has_prints_as_its_name_wherever_it_stands(forge):
    rows = [["name", "type", "🔋", "pay", "back"], ["Imp 👍🏽", "🔥", 3, "💧💧", "From 🇩🇪"]]
    front, back = faces(forge, rows)
    for words in ("Imp [thumbs-up]", "[fire]", "[battery] 3", "[droplet] [droplet]"):
        assert words in front
    assert back == "From [flag-de]"
    taboo = [["name", "Not 1", "Not 2", "Not 3"], ["Imp", "🔥", "tail", "horn"]]
    forge(
        "new", "other", workbook({"🔥 Hot": taboo, "Cold": taboo}), "--sheet=🔥 Hot", "--sheet=Cold"
    )
    assert forge("print", "other-hot").stderr.count("warning") == 1


def test_numbered_columns_that_go_in_pairs_keep_their_numbers(forge):
    titles = [f"{stem} {n}" for n in (1, 2, 3) for stem in ("Move", "Pay")]
    front, _ = faces(forge, [["name", *titles], ["Imp", "Hop", 4, "Run", 5, "Fly", 6]])
    assert "Move 2 Run Pay 2 5" in front


def test_numbers_and_counts_as_spreadsheets_save_them(forge):
    rows = [["name", "Mana", "Power", "Issue", "Qty"], ["Ant", "4.00", "1.50", "1.1", "3x"]]
    forge("new", "mine", file := sheet([*rows, ["Bee", "2.00", "2.00", "1.10", "x2"]]))
    columns = [forge.column("mine", name) for name in ("mana", "power", "issue", "copies")]
    assert columns == [[4, 2], [1.5, 2], ["1.1", "1.10"], [3, 2]]
    assert forge.json("balance", "mine")["curve"] == {"all": {"2": 2, "4": 3}}
    assert forge.json("import", "mine", file)["change"] is None
    forge("new", "other", sheet([["name", "Count"], ["Ant", ""], ["Bee", ""]]))
    forge("import", "other", sheet([["name", "Count"], ["Ant", 4], ["Bee", ""]]))
    assert forge.column("other", "copies") == [4, 1]


def test_columns_without_a_title_are_told_apart_by_number(forge):
    rows = [[name, 7, "Guard the next unit, whatever it costs."] for name in ("Ant", "Bee", "Cat")]
    assert "labelled by number" in forge("new", "mine", sheet(rows), "--header", "no").stderr
    assert "Ant Guard the next unit, whatever it costs. Column 2 7 1 ·" in printed(forge)


def test_a_crowded_card_keeps_long_titles_whole_and_all_its_type_legible(forge):
    stats = ["Victory points for each adjacent forest", *(f"Resistance {a}" for a in "abcdefghijk")]
    front, back = faces(
        forge, [["name", *stats, "text", "Hint (back)"], ["Elk", *range(12), "Run. " * 60, "Moo."]]
    )
    assert f"{stats[0]}: 0" in front and "Resistance k 11" in front and "Moo." in back
    template = (forge.root / "templates/mine-front.toml").read_text("utf-8")
    assert min(map(float, re.findall(r"size = ([\d.]+)", template))) >= 5


def test_a_card_that_no_size_holds_is_named_and_a_long_one_gets_larger_cards(forge):
    rows = [["name", "rules"], ["Lamb", "Gain wool."], ["Dragon", "Roar.\n" * 90]]
    assert "card 2" in forge("new", "mine", sheet(rows), "--lang", "en").stderr
    forge("remove", "mine", "Dragon")
    assert "Gain wool." in printed(forge)
    rows = [*rows[:2], ["Dragon", "Roar.\n" * 35]]
    assert "made the cards" in forge("new", "large", sheet(rows), "--lang", "en").stderr
    forge("print", "large")
    assert "size = [69.85, 120.65]" in (forge.root / "templates/large-front.toml").read_text(
        "utf-8"
    )


def test_a_header_of_two_rows_keeps_its_meaning_and_sums_stay_off(forge):
    rows = [
        [None, "Costs", None, "Yields", None],
        ["Name", "Wood", "Stone", "Wood", "Stone", "Points", None, "Totals by type"],
        ["Hut", 2, 1, 0, 1, 7, None, "Houses", 2],
        ["Quarry", 3, 0, 0, 2, 8],
        ["Sawmill", 1, 2, 3, 0, 9],
        ["Total", 6, 3, 3, 3, 24.5],
        [],
        ["Ask Sam about stone"],
    ]
    file = workbook({"Cards": rows}, merged=("B1:C1", "D1:E1"))
    assert "with 3 cards" in forge("new", "mine", file, "--lang", "en").stdout
    groups = [f"{a}_{b}" for a in ("costs", "yields") for b in ("wood", "stone")]
    assert list(types(forge)) == ["name", *groups, "points", "copies"]
    text = printed(forge)
    assert "Costs Wood 2 Stone 1 Yields Wood 0 Stone 1" in text and "Houses" not in text
    assert forge.json("import", "mine", file)["change"] is None


def test_a_group_above_the_name_and_count_hides_neither(forge):
    rows = [["", "Card", "", "Stats", ""], ["Text", "Name", "Qty", "Cost", "Power"]]
    front, _ = faces(forge, [*rows, ["Draw.", "Owl", 2, 1, 3], ["Steal.", "Fox", 3, 2, 4]])
    assert "Owl" in front and "Name" not in front
    assert forge.column("mine", "copies") == [2, 3]
    assert forge.json("import", "mine", "cards.csv")["change"] is None


def test_headings_become_a_column_and_rows_with_only_an_id_are_no_cards(forge):
    rows = [
        ["id", "name", "cost", "text"],
        ["", "Beasts"],
        [1, "Owl", 2, "Draw."],
        [2, "Fox", 1, "Steal."],
    ]
    forge("new", "mine", sheet([*rows, ["", "Spells"], [3, "Gust", 1, "Blow."]]))
    assert forge.column("mine", "section") == ["Beasts", "Beasts", "Spells"]
    forge("new", "other", sheet([rows[0], *rows[2:], ["", "Pass"], *([n] for n in range(4, 20))]))
    assert forge.column("other", "name") == ["Owl", "Fox", "Pass"]


def test_unknown_and_repeated_titles_are_columns_and_a_dash_is_nothing(forge):
    rows = [["label", "link", "Pay", "Gain", "Pay", "Gain", "item-count"]]
    rows += [[f"Mill {n}", f"https://example.org/{n}.png", 1, 2, 3, "-", 2] for n in range(3)]
    front, _ = faces(forge, rows)
    assert "Pay (2): 3" in front and "Gain (2)" not in front and "example" not in front
    assert forge.column("mine", "copies") == [2, 2, 2]
    assert forge.json("import", "mine", "cards.csv")["change"] is None


def test_row_numbers_and_the_state_of_the_work_stay_off_but_a_games_status_is_on(forge):
    rows = [[n, name, "Asleep"] for n, name in enumerate(("Ant", "Bee", "Cat", "Dog"))]
    front, _ = faces(forge, [["", "name", "status"], *rows])
    assert front.startswith("Ant Status Asleep 1 ·")
    told = forge("new", "other", sheet([["name", "status"], ["Ant", "Done"], ["Bee", "WIP"]]))
    assert "more pictures): status" in told.stderr


def test_columns_of_two_sides_go_each_to_its_own(forge):
    titles = ["Name", "Front Output", "Back Output", "Back Factory"]
    front, back = faces(forge, [titles, ["Mill", 4, 6, "wood for gold"]])
    assert "Front Output 4" in front and "Back" not in front
    assert "Back Output 6" in back and "wood for gold" in back


def test_a_scrap_below_a_gap_is_no_card(forge):
    cards = [[name, "Bug", 1, 2, "Dig.", "Draw."] for name in "ABCDE"]
    rows = [["name", "type", "cost", "power", "day", "night"], *cards, [], [*[""] * 4, "Hm", "Or"]]
    assert "with 5 cards" in forge("new", "mine", sheet(rows)).stdout


def test_the_name_is_on_every_card_and_the_back_on_the_back(forge):
    rows = [["File", "Reminder", "Move", "Back text"], ["a.png", "", "wait", "The answer."]]
    front, back = faces(forge, [*rows, ["b.png", "Hit the nearest foe.", "slash", ""]])
    assert front.startswith("wait") and "answer" not in front and back == "The answer."


@pytest.mark.parametrize(
    ("title", "numbers", "cards"),
    [
        ("Card Quantity", [4, 2, 1, 1], 8),
        ("Qty", [2, 3, 1, 2], 8),
        ("#", [4, 2, 2, 1], 9),
        ("#", [1, 2, 3, 4], 4),
        ("Number", [4, 2, 2, 1], [9, 4]),
        ("Instances", [4, 2, 2, 1], [9, 4]),
        ("Count", [1, 2, 3, 4], [10, 4]),
        ("Amount", [4, 2, 2, 1], [9, 4]),
        ("枚数", [4, 2, 2, 1], 9),
        ("Количество в колоде", [4, 2, 2, 1], [9, 4]),
        ("Many", ["x4", "x2", "", ""], [8, 4]),
    ],
)
def test_a_count_is_known_by_title_and_numbers_or_asked_about(forge, title, numbers, cards):
    file = sheet([["Name", title], *zip(("Ant", "Bee", "Cat", "Dog"), numbers, strict=True)])
    answers = [([], cards)]
    if isinstance(cards, list):
        choices = forge.json("new", "mine", file, exit_code=2)["choices"]
        answers = zip([each["options"] for each in choices], cards, strict=True)
    for options, count in answers:
        assert f"with {count} cards" in forge("new", "mine", file, *options).stdout
        assert forge.json("import", "mine", file)["change"] is None
        forge("undo")


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("Name,Cost,Name,Cost\nAnt,1,Bee,2\nCat,3,Dog,4", 4),
        ("Name,Cost,Power,,Name,Cost\nAnt,1,5,,Zap,2\nCat,3,6,,Hex,4\nElk,2,2,,,", 5),
        ("Name,Cost,Name,Text\nAnt,1,Bite,Deal one.\nCat,3,Claw,Deal two.", 2),
    ],
)
def test_tables_side_by_side_under_the_same_titles_are_one_deck(forge, text, cards):
    file = sheet(csv.reader(text.splitlines()))
    assert f"with {cards} cards" in forge("new", "mine", file, "--lang", "en").stdout
    assert forge.json("import", "mine", file)["change"] is None


def test_numbered_cards_side_by_side_are_a_card_each(forge):
    rows = [["Card 1", "Card 2", "Card 3"], ["Ant", "Bee", "Cat"], ["Dog", "Elk", "Fox"]]
    forge("new", "mine", sheet(rows))
    assert sorted(forge.column("mine", "card")) == [*rows[1], *rows[2]]


def test_the_same_titles_under_two_groups_are_one_card(forge):
    text = "Front,,Back,\nName,Cost,Name,Cost\nAnt,1,Queen,2\nCat,3,Lion,4"
    assert "with 2 cards" in forge("new", "mine", sheet(csv.reader(text.splitlines()))).stdout
    assert forge.json("import", "mine", "cards.csv")["change"] is None
    forge("import", "mine", sheet(csv.reader(f"{text}\nElk,2,Stag,5".splitlines())))
    assert forge.column("mine", "back_name") == ["Queen", "Lion", "Stag"]


def test_an_untitled_column_is_on_the_few_cards_that_fill_it_unless_it_sums(forge):
    rows = [["name", "cost", "", ""], ["Ant", 1, "Flies"], *([x, 2] for x in ("Bee", "Cat", "Dog"))]
    assert "Flies" in faces(forge, rows)[0]
    forge("import", "mine", sheet([*rows, ["Elk", 3, "Runs"]]))
    assert forge.column("mine", "column_3") == ["Flies", None, None, None, "Runs"]
    rows[1][2:] = "Total", 7
    assert "'Total' and 1 more beside the cards" in forge("new", "other", sheet(rows)).stderr


def test_keys_stay_off_the_card_and_rules_that_look_like_them_stay_on(forge):
    rows = [["key", "id", "label", "model", "image", "effect"]]
    for n, name in enumerate(("Owl", "Fox", "Elk")):
        key = f"type-{uuid.uuid5(uuid.NAMESPACE_OID, name)}"
        rows.append([key, f"base_{n}", name, f"{name.lower()}_3d", f"{name}_0", f"draw_{n}"])
    front, _ = faces(forge, rows)
    assert front.startswith("Owl") and "draw_0" in front
    assert not any(words in front for words in ("type", "base_", "owl_", "Owl_"))
    assert forge.column("mine", "key") == [row[0] for row in rows[1:]]


def test_one_long_name_leaves_the_names_in_the_title(forge):
    rows = [["name", "text"], *([x, "Dig."] for x in ("Ant", "Bee", "Very " * 15 + "Old Cat"))]
    assert faces(forge, rows)[0].startswith("Ant")
    assert "[draw.name]" in (forge.root / "templates/mine-front.toml").read_text("utf-8")


MATRIX = (
    "Gold,Silver,Weather\nKing,Archer,Fog\nGiant,Rogue,Frost\nDragon,Goblin,Rain\nWhale,Rat,Sun"
)


UNLIKE = "Beast,Life,,Spell,Mana\nAnt,1,,Zap,2\nBee,2,,Hex,1\nCat,3,,Mend,4"


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        (MATRIX, (12, 15, 4)),
        (f"{MATRIX}\n4,4,4", (12, 18, 5)),
        (UNLIKE, (6, 3, 3)),
        (f"{UNLIKE}\nDog,4,,,", (7, 4, 4)),
    ],
)
def test_cards_that_may_stand_side_by_side_are_asked_about(forge, text, counts):
    file = sheet(csv.reader(text.splitlines()))
    choices = forge.json("new", "mine", file, exit_code=2)["choices"]
    for choice, cards in zip(choices, counts, strict=True):
        assert f"with {cards} cards" in forge("new", "mine", file, *choice["options"]).stdout
        forge("undo")


def test_unlike_tables_side_by_side_keep_their_own_titles(forge):
    forge("new", "mine", file := sheet(csv.reader(UNLIKE.splitlines())), "--shape", "columns")
    text = printed(forge)
    assert "Ant Beast Life 1" in text and "Mana 2 Zap Spell" in text
    assert forge.json("import", "mine", file)["change"] is None


def test_tables_below_each_other_keep_their_titles_and_captions_but_a_tally_is_none(forge):
    rows = [["Heroes"], ["Name", "Attack", "Life"], ["Elf", 1, 2], ["Orc", 3, 4], [], ["Gear"]]
    rows += [["Item", "Attack", "Weight", "Text"], ["Axe", 5, 6, "Chop."], ["Bow", 7, 8, "Aim."]]
    rows += [[], ["Name", "Life"], ["Elf", 2], ["Total", 2]]
    assert "with 4 cards" in forge("new", "mine", file := sheet(rows)).stdout
    text = printed(forge)
    assert "Elf Heroes Attack 1 Life 2" in text and "Axe Gear Chop. Attack 5 Weight 6" in text
    assert forge.json("import", "mine", file)["change"] is None


def test_columns_beyond_a_gap_are_on_the_card_but_a_tally_is_not(forge):
    rows = [["name", "type", "", "Toll", "Tide", "", "", "", "Kind", "Share"]]
    rows += [[x, "Boat", "", "", "", "", f"Sail to {x}."] for x in ("Ark", "Cog", "Dhow", "Junk")]
    rows[1][3:5], rows[1][7:] = (7, "low"), ("", "Boat", 44)
    rows[2][3:5] = 8, "high"
    front, _ = faces(forge, rows)
    assert all(x in front for x in ("Toll 7", "Tide low", "Sail to Ark.")) and "44" not in front


def test_notes_are_on_the_card_unless_they_are_its_designers(forge):
    rows = [["name", "Notes", "Design notes", "Comment", "Wallet", "Sum"]]
    rows += [
        ["Owl", "Draw two at night.", "Too good.", "TODO art", "0xA1b2C3d4E5f", "9f" * 9 + "a"]
    ]
    assert faces(forge, rows)[0].startswith("Owl Notes: Draw two at night. 1 ·")


def test_dates_print_as_shown_and_a_cell_that_cannot_is_named(forge):
    rows = [
        ["name", "day", "players", "cost", "qty"],
        ["Fair", date(1951, 5, 3), date(2020, 2, 4), 1, 2],
    ]
    rows += [["Flood", date(1962, 2, 17), "3+", "#REF!", "?"], ["Fire", None, "any", 3, 1]]
    book = openpyxl.load_workbook(workbook({"Cards": rows}))
    book.active["C2"].number_format = "m-d"
    book.save("cards.xlsx")
    told = forge("new", "mine", "cards.xlsx").stderr
    assert "row 3: left out '#REF!', which cost" in told and "'?', which copies" in told
    columns = [forge.column("mine", name) for name in ("day", "players", "cost", "copies")]
    assert columns == [
        ["1951-05-03", "1962-02-17", None],
        ["2-4", "3+", "any"],
        [1, None, 3],
        [2, 1, 1],
    ]


def test_stray_quotation_marks_are_read_as_a_spreadsheet_reads_them(forge):
    Path("cards.csv").write_text('name,text,cost\nOwl,"Who" it asks,1\nFox,"Run, hide",2', "utf-8")
    forge("new", "mine", "cards.csv")
    assert forge.column("mine", "text") == ["Who it asks", "Run, hide"]


def test_sheets_that_calculate_are_not_among_the_decks_offered(forge):
    beasts = [["name", "kind"], ["Owl", "Bird"], ["Jay", "Bird"], ["Fox", "Dog"]]
    gear = [["Tool", "Weight"], ["Axe", 3], ["Net", 1]]
    odds = [["Turn", "Chance"], ["first", 0.125], ["second", 0.375]]
    kinds = [["kind", "so far"], ["Bird", 2], ["Dog", 1]]
    file = workbook({"Odds": odds, "Beasts": beasts, "Kinds": kinds, "Gear": gear})
    first = forge.json("new", "mine", file, exit_code=2)["choices"][0]["options"]
    assert first == ["--sheet", "Beasts", "--sheet", "Gear"]
    assert "did not read 'Odds' and 'Kinds'" in forge("new", "mine", file, *first).stderr


def test_sheets_become_decks_and_a_later_file_adds_tokens(forge):
    lands = [["name", "text"], ["Lake", "Gain two food and a fish."], ["Hill", "Gain a stone."]]
    events = [["name", "text"], ["Frost", "Every player loses two food."], ["Fair", "All trade."]]
    file = workbook({"Lands": lands, "Big events": events})
    first = forge.json("new", "mine", file, exit_code=2)["choices"][0]
    assert first["options"] == ["--sheet", "Lands", "--sheet", "Big events"]
    forge("new", "mine", file, *first["options"])
    assert forge.column("mine-big-events", "name") == ["Frost", "Fair"]
    assert forge.json("import", "mine-big-events", file)["change"] is None
    before = forge.files()
    coins = sheet([["Name", "Value", "Art", "Qty"], ["Coin", 1, "coin", 5]])
    assert "--deck NAME" in forge.refused("new", "mine", coins)
    forge("new", "mine", coins, "--deck", "coins", "--token", "hexagon")
    assert "5 tokens" in forge("print", "coins").stdout
    assert "5 tokens" in forge("balance", "coins").stdout
    assert "No findings" in forge("check", "mine").stdout
    forge("undo")
    assert forge.files() == before


def test_markup_icons_and_a_cost_of_x(forge):
    rows = [
        ["Name", "Cost", "Rules", "Flavour", "Art", "Bonus"],
        ["Cook", 2, "**Scout:** gain 1 :coin: and 2 :ruby:.", "", "Item-Stove"],
        ["Mutiny", "X", "Take a card.", "Arr.", "flag"],
    ]
    front, _ = faces(forge, rows)
    assert "Scout: gain 1 and 2 [ruby]." in front and "*" not in front and "Stove" not in front
    forge("add", "mine", "name=Raid", "cost=7", "bonus=Rum")
    assert "Bonus: Rum" in printed(forge)
    assert [row["name"] for row in forge.json("list", "mine", "cost:2..")] == ["Cook", "Raid"]
    assert [row["cost"] for row in forge.json("list", "mine", "cost:x")] == ["X"]
    assert "outliers" in forge.json("balance", "mine")


def test_the_picture_that_varies_is_shown_whatever_its_case(forge):
    Path("Img").mkdir()
    for name in ("Heron.png", "otter.PNG", "frame.png"):
        Image.new("RGB", (900, 600), "green").save(f"Img/{name}", "PNG")
    rows = [
        ["name", "frame", "art"],
        *([n, "frame.png", f"../img/{n}.png"] for n in ("heron", "otter")),
    ]
    told = forge("new", "mine", sheet(rows), "--lang", "en").stderr
    assert "copied 2 pictures" in told and "pictures): frame" in told
    assert "No findings" in forge("check", "mine").stdout


def test_pictures_are_found_in_any_folder_and_a_second_one_is_an_icon(forge):
    for name in ("art/birds/heron_1.webp", "art/beasts/otter_1.webp", "signs/sun.png"):
        Path(name).parent.mkdir(parents=True)
        Image.new("RGB", (900, 600), "green").save(name)
    Path("art/stoat_1.webp").write_text("not a picture", "utf-8")
    rows = [["Heron", "heron_1", "sun.png"], ["Otter", "otter_1", ""], ["Stoat", "stoat_1", ""]]
    forge("new", "mine", sheet([["name", "image", "Weather"], *rows]), "--lang", "en")
    assert printed(forge).startswith("Heron Weather 1 ·")
    copied = {each.name for each in (forge.root / "templates/pictures/mine").iterdir()}
    assert copied == {"heron_1.webp", "otter_1.webp", "sun.png", "missing.svg"}
    assert "bad-art" not in forge("check", "mine").stdout


def test_pictures_may_be_named_after_their_cards(forge):
    for name in (names := ("Heron", "Otter", "Stoat")):
        Image.new("RGB", (900, 600), "green").save(f"{name}.png")
    forge("new", "mine", sheet([["name", "cost"], *([x, 1] for x in names)]), "--lang", "en")
    assert "Heron" in printed(forge)
    page = pypdfium2.PdfDocument(forge.root / "output/mine/mine.pdf")[0]
    assert sum(isinstance(each, pypdfium2.PdfImage) for each in page.get_objects()) == 3


@pytest.mark.parametrize(
    ("text", "field", "values"),
    [
        # Each table starts with a title of its own.
        (
            "Red,Move,Hit,Aim,Blue,Move,Hit,Aim\n,Jab,1,2,,Hop,3,4\n,Cut,5,6,,Dig,7,8",
            "section",
            ["Red", "Red", "Blue", "Blue"],
        ),
        (
            ",Name,Cost\nBugs,Ant,1\n,Bee,2\nPets,Cat,3\n,Dog,4",
            "section",
            ["Bugs", "Bugs", "Pets", "Pets"],
        ),
        (
            "name,hp,mp\nstring,int,int\nAnt,1,2\n# later\nBee,3,4\nCat,5,6",
            "name",
            ["Ant", "Bee", "Cat"],
        ),
        (
            "name,kind,text,n1\nAnt,Bug,Dig.,1\nBee,Bug,Fly.,2\nCat,Pet,Nap.,3\n"
            "Bug total,,,3\nWeight,2",
            "name",
            ["Ant", "Bee", "Cat"],
        ),
        (
            "Type,Name,Cost\nBug,Ant,1\n,Bee,2\nPet,Cat,3\n,Dog,4",
            "type",
            ["Bug", "Bug", "Pet", "Pet"],
        ),
        ("Name,Ant,Bee\nCost,1,2\nText,Dig.,Fly.", "text", ["Dig.", "Fly."]),
        (
            "name,hp,mp\nAnt,1,2\n-- Pets --\nCat,3,4\nFISH\nEel,5,6",
            "section",
            [None, "Pets", "FISH"],
        ),
        ("Hue,Value,Qty\nRed,1,2\nBlue,2,2\nBlue,3,2\n,Wild,4", "copies", [2, 2, 2, 4]),
        ("name,text\nAnt,Dig.\nBee,Fly, then sting.", "column_3", [None, "then sting."]),
        (
            "Grupo,Nombre del Bicho,Poder\nAire,Avispa,Pica\nAire,Mosca,Zumba\n"
            "Grupo,Nombre del Pez,Poder\nMar,Raya,Nada",
            "nombre_del_bicho",
            ["Avispa", "Mosca", "Raya"],
        ),
    ],
)
def test_cards_are_found_however_the_sheet_is_laid_out(forge, text, field, values):
    forge("new", "mine", sheet(csv.reader(text.splitlines())))
    assert forge.column("mine", field) == values


def test_a_first_card_is_not_taken_for_the_header(forge):
    file = sheet([["Paris", "France"], ["Rome", "Italy"], ["Oslo", "Norway"], ["Lima", "Peru"]])
    choices = forge.json("new", "mine", file, exit_code=2)["choices"]
    assert "with 4 cards" in forge("new", "mine", file, *choices[0]["options"]).stdout


def test_a_column_under_the_size_of_the_deck_may_be_its_counts(forge):
    rows = [[name, "Dig a hole.", "Bug", "Soil", "Day", 10] for name in ("Ant", "Bee", "Cat")]
    file = sheet([["Name", "Text", "Type", "Home", "Time", 30], *rows])
    assert "30 cards in all" in forge("new", "mine", file, exit_code=2).stderr


def test_a_heading_that_is_no_name_has_its_title(forge):
    rows = [[side, n] for side in ("North", "South") for n in range(10, 15)]
    assert faces(forge, [["Wind", "Force"], *rows])[0].startswith("Wind: North Force 10")


def test_a_glossary_beside_the_cards_is_asked_about(forge):
    rows = [["name", "cost", "", "Word", "Meaning"], ["Ant", 1, "", "Dig", "Go below."]]
    file = sheet([*rows, ["Bee", 2, "", "Fly", "Go above."], ["Cat", 3]])
    forge(
        "new", "mine", file, *forge.json("new", "mine", file, exit_code=2)["choices"][0]["options"]
    )
    assert list(types(forge)) == ["name", "cost", "copies"]


def test_a_name_that_a_few_cards_lack_is_still_their_heading(forge):
    rows = [
        [name, 7, "Bug" if n % 2 else "Pet"]
        for n, name in enumerate(("Ant", "Bee", "Cat", "Dog", "Elk", ""))
    ]
    forge("new", "other", sheet(rows), "--header", "no")
    assert 'label = "column_1"' in (forge.root / "content/other/game.toml").read_text("utf-8")
    front, _ = faces(
        forge, [["Move", "Name", "Hue"], ["Hop", "Ant", "#aa0000"], ["Dig", "", "#0000aa"]]
    )
    assert front.startswith("Ant Move Hop 1 ·")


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
        ("mine", [["Name", "Cost", "Power", "Rules", "Art", "Qty"]], "has a header but no rows"),
        ("mine", [["Scout", 1], ["Knight", 2]], "--header no"),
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
    red, _, blue = ImageColor.getrgb(front["draw"]["frame"]["fill"]["red"])
    assert red > 2 * blue


HEROES = ["Scout", "Knight", "Witch", "Giant", "Thief", "Bard", "Monk", "Smith"]
SOME = [3, 1, 1, 2, 1, 3, 2, 1]


def first_choice(forge, file):
    return forge.json("new", "mine", file, exit_code=2)["choices"][0]["options"]


def test_the_only_column_with_its_sum_below_may_be_the_count(forge):
    rows = [[name, n, 9 - n] for name, n in zip(HEROES, SOME, strict=True)]
    file = sheet([["Name", "Heap", "Luck"], *rows, ["", sum(SOME), ""]])
    forge("new", "mine", file, *first_choice(forge, file))
    assert forge.column("mine", "copies") == SOME


@pytest.mark.parametrize("title", ["Heap", "Player count"])
def test_numbers_that_may_be_counts_are_asked_about_but_are_likelier_the_cards_own(forge, title):
    file = sheet([[title, "Name"], *zip(SOME, HEROES, strict=True)])
    forge("new", "mine", file, *first_choice(forge, file))
    assert forge.column("mine", title.lower().replace(" ", "_")) == SOME


def test_a_level_is_no_count(forge):
    forge("new", "mine", sheet([["Level", "Name"], *zip(SOME, HEROES, strict=True)]))
    assert forge.column("mine", "level") == SOME


def test_a_short_first_card_is_not_taken_for_the_header(forge):
    pairs = [
        ("Dull", "Keen"),
        *((f"Hardly a {x}", f"Truly a {x}") for x in HEROES),
        ("Cold", "Hot"),
    ]
    forge("new", "mine", sheet(pairs), *first_choice(forge, "cards.csv"))
    assert len(forge.json("list", "mine")) == len(pairs)


def test_tables_of_sums_below_the_cards_are_no_cards(forge):
    titles = ["Name", "Wood", "Stone", "Clay", "Wool", "Effect"]
    cards = [[name, 1, 0, 2, 1, "Draw two cards."] for name in HEROES]
    sums = [[], ["", *titles[1:5], "Total"], ["Early", 4, 0, 8, 4, 16], ["Late", 4, 0, 8, 4, 16]]
    forge("new", "mine", workbook({"Cards": [titles, *cards, *sums]}))
    assert forge.column("mine", "name") == HEROES


def test_a_column_of_colours_colours_the_cards_whatever_its_title(forge):
    rows = zip(HEROES, ["red", "green"] * 4, ["open"] * 4 + ["secret"] * 4, strict=True)
    forge("new", "mine", sheet([["Name", "Team", "Type"], *rows]))
    front = tomllib.loads((forge.root / "templates/mine-front.toml").read_text("utf-8"))
    assert front["draw"]["frame"]["fill"]["by"] == "team"


def test_a_count_among_statistics_is_asked_about(forge):
    rows = [[name, 3, n, 5, 8] for name, n in zip(HEROES, [*SOME[1:], "endless"], strict=True)]
    file = sheet([["Name", "Speed", "Count", "Damage", "Health"], *rows])
    forge("new", "mine", file, *first_choice(forge, file))
    assert forge.column("mine", "number")[-1] == "endless"


def test_a_tally_that_touches_the_cards_is_left_out(forge):
    rows = [[name, kind] for name, kind in zip(HEROES, ["Ally", "Enemy"] * 4, strict=True)]
    rows[0] += ["Ally", 4]
    rows[1] += ["Enemy", 4]
    forge("new", "mine", workbook({"Cards": [["Name", "Type"], *rows]}))
    assert "column_3" not in forge.json("list", "mine")[0]


def test_garbled_letters_are_mended_and_colour_codes_stay_off_the_card(forge):
    rows = [["Name", "Text", "Edge", "Ink"], ["Elk", "Runâ€¦", "#aa0000", "#00aa00"]]
    front, _ = faces(forge, [*rows, ["Owl", "Fly", "#0000aa", "#000000"]])
    assert "Run…" in front and "#" not in front


def test_numbers_that_only_rise_are_likelier_no_counts(forge):
    rows = [[f"{name} {tier}", tier] for tier in (1, 2, 3) for name in HEROES]
    assert first_choice(forge, sheet([["Name", "Stock"], *rows])) == ["--map", "Stock=stock"]


@pytest.mark.parametrize("is_near", [True, False])
def test_a_link_to_a_picture_shows_it_only_if_the_file_is_near(forge, is_near):
    if is_near:
        Image.new("RGB", (900, 900), "red").save("elk.png")
    front, _ = faces(forge, [["Name", "Art"], ["Elk", "https://example.org/a/elk.png"]])
    page = pypdfium2.PdfDocument("shop.pdf")[0].render().to_pil()
    assert "example" not in front
    assert ((255, 0, 0) in [color for _, color in page.convert("RGB").getcolors(99999)]) == is_near


def test_the_only_number_beside_the_cards_own_may_be_the_count(forge):
    rows = [[at, name, n] for at, (name, n) in enumerate(zip(HEROES, SOME, strict=True), 1)]
    choices = forge.json("new", "mine", sheet(rows), exit_code=2)["choices"]
    assert ["--map", "3=copies"] in [each["options"] for each in choices]


def test_one_long_cell_does_not_make_rows_of_a_matrix(forge):
    rows = [[name, f"a {name} hat", f"{name}land"] for name in HEROES]
    rows[0][1] = "a very tall hat"
    file = sheet([["Who", "Wears", "Where"], *rows])
    forge("new", "mine", file, *first_choice(forge, file))
    assert len(forge.json("list", "mine")) == 3 * len(HEROES)


def test_a_sheet_of_another_tools_variables_alone_is_refused(forge):
    rows = [[2, "card.html", f"{{{{ {name}.png copy-only }}}}"] for name in HEROES]
    told = forge.refused("new", "mine", sheet([["@count", "@template", "front"], *rows]))
    assert "has only counts, links and code" in told


def test_a_count_that_is_mostly_0_is_likelier_a_statistic(forge):
    file = sheet([["Name", "nbCartes"], *zip(HEROES, [0, 2, 0, 0, 3, 0, 0, 1], strict=True)])
    assert first_choice(forge, file) == ["--map", "nbCartes=nbcartes"]


def test_the_sheet_with_the_cards_names_comes_first_in_any_language(forge):
    cards = [["カード名", "色"], *([name, "赤"] for name in HEROES)]
    code = [['{"name":"', name, '","picture":"picture-of-the-card"},'] for name in HEROES]
    colours = [[colour, at] for at, colour in enumerate("赤青緑黄紫白黒灰")]
    file = workbook({"色番号": colours, "Sheet1": cards, "JSON": code})
    options = first_choice(forge, file)
    assert options[:2] == ["--sheet", "Sheet1"] and "色番号" not in options


def test_a_comment_of_several_lines_makes_no_card(forge):
    cards = [[name, "Ally", 3] for name in HEROES]
    comment = [["/*"], ["Levels: low", "middle", "high"], ["*/"]]
    forge("new", "mine", sheet([["Name", "Type", "Level"], *cards, *comment]))
    assert forge.column("mine", "name") == HEROES


def test_a_name_fills_a_card_that_has_only_a_type_beside_it(forge):
    front, _ = faces(forge, [["Name", "Type"], *zip(HEROES, ["Ally", "Enemy"] * 4, strict=True)])
    assert front.startswith("Ally Scout")
