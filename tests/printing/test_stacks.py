"""Stacks and grids, which fit each card by itself."""

import pytest
from PIL import Image

from tests.printing.test_rules_text import RED, area_of, write_notes

STACK = """
[draw.body]
type = "stack"
inset = 5
valign = "top"
note = { type = "text", text = "{note}", size = 12, min_size = 5 }
word = { type = "text", text = "{word}", size = 12, min_size = 5 }
"""


def fronts(probe, *notes, more=""):
    probe.front(STACK + more)
    write_notes(probe, *notes)
    return probe.pdf("--layout", "shop")[::2]


def test_a_long_text_shrinks_its_own_card_alone_and_an_empty_one_takes_no_room(probe):
    short, long, empty = fronts(probe, "Draw.", "Draw a card, then rest. " * 40, "")
    assert short.find("Draw.").points == pytest.approx(12, abs=0.1)
    assert long.find("w1").points < 8 and long.text.count("rest") == 40
    assert empty.find("w2").top < short.find("w0").top - 3


def test_a_wide_word_is_broken(probe):
    (wide,) = fronts(probe, "Donaudampfschiff" * 4)
    assert wide.find("w0").points == pytest.approx(12, abs=0.1)
    assert "Donaudampfschiff" * 4 in "".join(wide.text.split())


def test_only_the_card_that_cannot_fit_is_named(probe):
    probe.front(STACK)
    write_notes(probe, "Draw.", "Line\n" * 90)
    (found,) = [
        line for line in probe("check", "probe", exit_code=1).stdout.splitlines() if "fit" in line
    ]
    assert "card 2: 'w1' does not fit 53 × 78 mm" in found


def test_a_picture_takes_the_spare_room_whatever_the_case_of_its_name(probe):
    Image.new("RGB", (900, 900), RED).save(probe.write("templates/Art/Red.PNG", b""), "PNG")
    art = 'art = { type = "picture", file = "art/red.png", fit = "cover", height = 10 }'
    short, long = (area_of(p, RED) for p in fronts(probe, "a", "a\n" * 8, more=art))
    assert short[3] == long[3] and long[1] > short[1] + 30


def test_a_grid_closes_its_gaps_and_stays_at_the_foot(probe):
    grid = """[draw.body.numbers]
    type = "grid"
    cell = [20, 8]
    bottom = 0
    a = { type = "text", text = "A", align = "center", unless = { note = "" } }
    b = { type = "text", text = "B", align = "center" }"""
    both, one = (page.find("B").center for page in fronts(probe, "x", "", more=grid))
    assert both[0] - one[0] == pytest.approx(10, abs=0.1) and both[1] == one[1] > 78


def test_markup_round_nothing_tags_and_an_icon_that_is_yet_to_be_drawn(probe):
    text = 'text = "{word} *{split}* {note:html}", markup = true, spell_icons = true'
    probe.draw(f'type = "text", inset = 5, {text}')
    write_notes(probe, "<b>Pay </b>2:gem: &amp;<br>go <3")
    assert " ".join(probe.face().text.split()).endswith("Pay 2 [gem] & go <3")
    probe.draw('type = "text", inset = 5, text = "{word} *{note}*", markup = true')
    write_notes(probe, "")
    assert probe.face().text.strip() == "w0"
