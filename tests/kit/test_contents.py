"""What is in the box, for the shipped games."""

import csv
import re
from itertools import combinations, product
from pathlib import Path

import pytest
from PIL import ImageChops, ImageStat
from pypdfium2.raw import FPDF_PAGEOBJ_TEXT

from cardforge.printing.graphics.drawing import WHITE, Shape
from cardforge.printing.graphics.line_art import LineArt
from cardforge.printing.graphics.outlines import circle
from tests.conftest import copy_of_the_shipped_games

A4, LETTER = (210, 297), (216, 279)
UNPRINTABLE_MM = 6


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    forge = copy_of_the_shipped_games(tmp_path_factory.mktemp("whole"))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("CARDFORGE_DB", raising=False)
        return forge, forge.json("build")["files"]


@pytest.fixture
def kit(built, read_pdf):
    return lambda name: read_pdf(built[0].root / "output" / f"{name}.pdf")


def rows_of(built, game, file):
    with built[0].file(file, game).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def misfit(image, other):
    return sum(ImageStat.Stat(ImageChops.difference(image, other)).mean)


def test_every_part_is_written_and_nothing_else(built):
    forge, files = built
    shared = ["00-start-here-{}", "board-{}", "board-{}-large", "pieces-{}", "rules-{}", "box-{}"]
    activity = [*shared, "activity-{}", "activity-{}-starter"]
    expected = {f"activity/{name.format(code)}.pdf" for name in activity for code in ("en", "de")}
    everest = [*shared, "troubles-{}", "everest-movers", "everest-equipment"]
    routes = ("everest", "everest/everest-foothills", "everest/everest-north-face")
    expected |= {f"{route}/{name.format('en')}.pdf" for name in everest for route in routes}
    output = forge.root / "output"
    written = [path for path in output.glob("*/**/*") if path.is_file()]
    assert {path.relative_to(output).as_posix() for path in written} == expected
    assert {Path(file["file"]) for file in files} == {output / name for name in expected}
    assert max(path.stat().st_size for path in written) < 1_000_000


def test_the_first_page_names_each_file_with_its_sheets(built, kit, read_pdf):
    for file in built[1]:
        path = Path(file["file"])
        assert len(read_pdf(path).pages) == file["pages"]
        first_page = read_pdf(path.with_name(f"00-start-here-{file['language']}.pdf"))
        assert len(first_page.pages) == 1
        if not path.name.startswith("00"):
            assert f"{path.name} {file['sheets']} " in first_page.text()
    assert "flip on long edge" in kit("everest/00-start-here-en").text()
    assert "Tatsächliche Größe" in kit("activity/00-start-here-de").text()


def test_the_starter_set_is_the_first_six_sheets(kit):
    starter = kit("activity/activity-de-starter")
    assert len(starter.pages) == 12
    assert re.findall(r"(\d+) · \w{4}\b", starter.text(10)) == [str(n) for n in range(46, 55)]


@pytest.mark.parametrize("deck", ["activity-en", "activity-de"])
def test_no_shipped_term_is_set_small(kit, deck):
    sizes = set()
    pages = kit(f"activity/{deck}").pages
    for page in map(pages.get_page, range(0, len(pages), 2)):
        texts = page.get_textpage()
        for each in page.get_objects(filter=[FPDF_PAGEOBJ_TEXT], max_depth=1, textpage=texts):
            if "Bold" in each.get_font().get_base_name():
                a, b, *_ = each.get_matrix().get()
                sizes.add(round(each.get_font_size() * abs(complex(a, b)), 1))
    assert 11 <= min(sizes) <= 12.5


def test_everest_has_four_blank_cards(kit):
    for deck in ("movers", "equipment"):
        sheets = kit(f"everest/everest-{deck}")
        assert re.findall(r"(\d+) · \w{4}\b", sheets.text(6)) == ["28", "29", "30"]
        second_row = sheets.image(6)
        printed = [second_row.getpixel((x, 112)) != (255, 255, 255) for x in (17, 80, 143)]
        assert printed == [True, True, False]


@pytest.mark.parametrize("name", ["board-en", "board-en-large", "board-de"])
def test_activitys_board_has_every_space(kit, name):
    board = kit(f"activity/{name}")
    assert board.numbers() == set(range(1, 71))
    assert "START" in board.text()


def test_every_star_has_its_own_picture_on_a_place_as_wide_as_a_card(built, kit):
    strips = kit("everest/troubles-en")
    for row in rows_of(built, "everest", "board"):
        if row["star"]:
            assert f"{row['star']} {row['situation']}" in strips.text()
    assert "Twisted ankle First aid Team" in strips.text()
    assert len({scene.tobytes() for scene in strips.scenes()}) == 24
    for first, second in combinations(strips.scenes(), 2):
        assert misfit(first, second) > 40
    assert kit("everest/board-en-large").numbers() == set(range(1, 25))


@pytest.mark.parametrize("name", ["activity/board-en", "activity/board-de", "everest/board-en"])
def test_no_fold_runs_through_text(kit, name):
    large = kit(f"{name}-large")
    assert large.cut_words(2, 2) == []
    assert set(large.text().split()) <= set(kit(name).text().split())


def test_the_boxes_hold_every_card_and_say_which(kit):
    boxes = kit("activity/box-en")
    ranges = [re.search(r"Cards (\d+)–(\d+)", boxes.text(page)).groups() for page in range(5)]
    assert [n for first, last in ranges for n in range(int(first), int(last) + 1)] == [
        *range(1, 551)
    ]
    assert "Activity: 550 cards" in boxes.text(0) and "Choking hazard" in boxes.text(0)
    assert "Pieces" in boxes.text(5) and "shoebox" in boxes.text(6)


def test_equipment_shows_its_items_in_the_corner(kit):
    sheet = kit("everest/everest-equipment").image(pixels_per_mm=2)
    corners = [sheet.crop((31 + 126 * n, 43, 49 + 126 * n, 61)) for n in range(3)]
    assert min(misfit(*pair) for pair in combinations(corners, 2)) > 40


@pytest.mark.parametrize("game", ["activity", "everest"])
def test_the_tiles_join_into_the_large_board(kit, game):
    tiles, large = kit(f"{game}/board-en"), kit(f"{game}/board-en-large").image(pixels_per_mm=2)
    assert len(tiles.pages) == 4
    for page in range(4):
        row, column = divmod(page, 2)
        tile = tiles.image(page, 2).crop((39, 23, 39 + 504, 23 + 372))
        x, y = 20 + column * 504, 20 + row * 372
        # The tile matches the large board better in its place than 1 mm to any side of it.
        misfits = {
            (dx, dy): misfit(tile, large.crop((x + dx, y + dy, x + dx + 504, y + dy + 372)))
            for dx, dy in product((-2, 0, 2), repeat=2)
        }
        assert min(misfits, key=misfits.get) == (0, 0)
    assert "Glue sheet 2 here" in tiles.text(0) and "Glue sheet 3 here" in tiles.text(0)
    # One join stays open, or the board could not fold twice.
    assert "Glue sheet" not in tiles.text(1) + tiles.text(3) and "sheet 4 here" in tiles.text(2)


def test_there_are_ten_different_pieces_and_a_stone(kit):
    sheet = kit("activity/pieces-en")
    image = sheet.image(pixels_per_mm=2)
    places = [(27 + 52 * column, 216 + 172 * row) for row in range(2) for column in range(5)]
    assert len({image.getpixel(place) for place in places} - {(255, 255, 255)}) == 10
    assert "START STONE" in sheet.text()


@pytest.mark.parametrize(
    ("name", "pages", "facts"),
    [
        (
            "activity/rules-en",
            1,
            [
                "3–10 players",
                "60 seconds",
                "after space 50",
                "two minutes",
                "Activity: 550 cards",
                "pink heart",
                "Choking hazard",
            ],
        ),
        (
            "activity/rules-de",
            1,
            [
                "3–10 Personen",
                "60 Sekunden",
                "Feld 50",
                "zwei Minuten",
                "rosa Herz",
                "Erstickungsgefahr",
            ],
        ),
        (
            "everest/rules-en",
            2,
            [
                "2–6 players",
                "Quick climb",
                "Challenge",
                "Backpack",
                "12 kg",
                "By the book",
                "Movers: 30 cards",
                "4 blank cards",
                "6 strips",
                "yellow triangle",
                "Choking hazard",
            ],
        ),
    ],
)
def test_the_rules_keep_to_their_pages(kit, name, pages, facts):
    rules = kit(name)
    assert len(rules.pages) == pages
    assert [fact for fact in facts if fact not in rules.text()] == []


def test_letter_in_low_ink_stays_inside_the_margins_and_saves_ink(forge, kit, read_pdf):
    options = ("--paper", "letter", "--ink", "low")
    for file in forge.json("build", "activity", "everest", *options)["files"]:
        path = Path(file["file"])
        pdf = read_pdf(path)
        if path.stem.endswith("large"):
            continue
        assert pdf.sizes() == {LETTER}
        if path.stem != "small":
            in_full = kit(f"{file['game']}/{path.stem}")
            assert in_full.sizes() == {A4}
            assert pdf.ink() < in_full.ink() * (0.5 if "board" in path.stem else 0.9), path
        if not path.stem.startswith(("small", "everest")):
            for page in range(len(pdf.pages)):
                image = pdf.image(page)
                left, top, right, bottom = ImageChops.invert(image).getbbox()
                assert min(left, top, image.width - right, image.height - bottom) >= UNPRINTABLE_MM


def test_low_ink_leaves_the_white_of_an_eye_white_and_darkens_a_snowflake():
    eye, flake = Shape(circle(0, 0, 1), WHITE, "#16324f", 0.3), Shape(circle(5, 0, 1), WHITE)
    assert [shape.fill == WHITE for shape in LineArt()([eye, flake])] == [True, False]
