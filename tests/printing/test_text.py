"""Fitting text, in every script."""

import pymupdf_fonts
import pytest
from PIL import Image, ImageChops

from cardforge.printing.typesetting.shaping import built_in
from tests.printing.reading import MM

# The probe's word has a box of 40 × 14 mm at 14 pt: two lines.
LEFT, TOP, RIGHT, BOTTOM = (edge + 3.175 for edge in (11.5, 35, 51.5, 49))


def set_word(probe, split):
    """The size of the word's type, and the box around its ink."""
    probe.words(split)
    page = probe.face()
    below_name = page.picture(8).crop((0, 200, 550, 750))
    paper = Image.new("RGB", below_name.size, below_name.getpixel((0, 0)))
    left, top, right, bottom = ImageChops.difference(below_name, paper).getbbox()
    assert left / 8 >= LEFT - 0.2 and right / 8 <= RIGHT + 0.2
    assert top / 8 + 25 >= TOP - 0.5 and bottom / 8 + 25 <= BOTTOM + 1
    assert split.replace("|", "") in page.text
    [size] = {float(each.split()[-1]) for each in probe.pdf().operators.split(" Tf")[:-1]} - {6, 10}
    return size, round((bottom - top) / 8 / (size * MM * 1.15) + 0.1)


@pytest.mark.parametrize(
    ("split", "size", "lines"),
    [
        ("snow|man", 14, 1),
        ("the elephant in the room", 14, 2),
        ("Fußball|welt|meister|schaft", 14, 2),
        ("Streichholzschachtel", 12, 1),
    ],
)
def test_text_wraps_at_spaces_then_at_splits_and_only_then_shrinks(probe, split, size, lines):
    assert set_word(probe, split) == (size, lines)


def test_shrinking_minds_the_height_too(probe):
    size, lines = set_word(probe, "a bird in the hand is worth two in the bush, they say")
    assert 8 <= size < 14 and lines == 3


def test_a_space_is_a_better_break_than_a_split(probe):
    probe.words("winter snow|ball")
    probe.draw('type="text", text="{split}", width=33, size=14')  # room for "winter snow-"
    wrapped = probe.face().picture()
    probe.words("snow|ball")
    probe.draw('type="text", text="winter\\n{split}", width=33, size=14')
    assert wrapped == probe.face().picture()


@pytest.mark.parametrize(
    ("word", "code"), [("m" * 30, "overflow"), ("so on " * 30, "overflow"), ("ሀ", "missing-glyph")]
)
def test_print_images_and_check_agree_on_text_that_cannot_be_set(probe, word, code):
    probe.words("owl", word.strip())
    assert f"{code}: card 2: " in probe.refusal()
    assert f"{code}: card 2: " in probe("images", "probe", exit_code=1).stderr
    assert not (probe.root / "output").exists()
    findings = probe.json("check", "probe", exit_code=1)["findings"]
    assert [each["terms"] for each in findings if each["code"] == code] == [[word.strip()]]
    assert len(probe.pdf("--cards", "1")) == 2


def test_a_smaller_card_never_takes_type_below_8_pt(probe):
    probe.words("owl")
    assert probe.face("--size", "30x40").find("owl").points == 8


@pytest.mark.parametrize(
    "word",
    [
        "{{ 7*7 }}",
        "{word}",
        "<Jerry> & co",
        ") Tj (\\",
        "007",
        "24/7",
        "Łódź żółć",
        "πυροσβέστης",
        "снегоход",
        "हिन्दी विद्यालय",
        "ตุ๊กตาหิมะ",
        "office ★",
    ],
)
def test_text_is_printed_as_it_stands_and_can_be_searched(probe, word):
    probe.words(word)
    assert word in probe.face().text


@pytest.mark.parametrize(
    "split", ["Fußball|welt|meister|schaft", "great-great-grandmother", "किताब", "धर्म", "น้ำ"]
)
def test_a_reader_that_ignores_actual_text_finds_the_whole_word_once(probe, split):
    probe.words(split)
    assert probe.pdf().text_by_glyph.count(split.replace("|", "")) == 1


def test_a_split_is_marked_without_hindering_a_search(probe):
    probe.words("snow|man", "snowman")
    probe("waive", "probe", "duplicate", "--reason", "to compare")
    marked, _, plain, _ = probe.pdf("--layout", "shop")
    for page, is_marked in ((marked, True), (plain, False)):
        word = page.find("snowman")
        below = page.picture(8).crop((0, 8 * word.bottom + 2, 500, 8 * word.bottom + 16))
        assert (len(below.getcolors()) > 1) == is_marked


@pytest.mark.parametrize(("first", "second"), [("שלום", "עולם"), ("رجل", "ثلج")])
def test_right_to_left_text_starts_at_the_right(probe, first, second):
    probe.words(f"{first} {second}")
    page = probe.face()
    text = page.pdfium.get_textpage()
    places = {chr(each): text.get_charbox(index) for index, each in enumerate(map(ord, page.text))}
    assert places[first[0]][0] > places[second[0]][0]
    assert places[first[0]][2] * MM == pytest.approx(RIGHT, abs=1)


def glyphs(text):
    return [glyph.id for _, run, _ in built_in("regular").shape(text).pieces for glyph in run]


def test_arabic_letters_join():
    assert len({*glyphs("ععع"), *glyphs("ع")}) == 4


def test_hindi_forms_conjuncts_and_puts_the_short_i_first():
    assert len(glyphs("क्ष")) == 1
    assert glyphs("कि")[1:] == glyphs("क")


def test_numbers_keep_their_order_within_hebrew():
    assert glyphs("א 12") == [*glyphs("12 "), *glyphs("א")]


def test_a_fallback_font_supplies_what_the_others_lack(probe):
    probe.words("clef 𝄞")
    assert "U+1D11E" in probe.refusal()
    probe.write("templates/fonts/music.ttf", bytes(pymupdf_fonts.myfont("music")))
    probe.front('fonts.fallback = ["fonts/music.ttf"]\ndraw.it = {type="text", text="{word}"}')
    assert b"NotoMusic" in probe.pdf().data
