"""Rules text: breaks, markup, inline icons, fonts, and what else a designer's card needs."""

import csv
import io
import struct

import pytest
from PIL import Image

from cardforge.printing.typesetting.fonts import built_in_font
from cardforge.printing.typesetting.markup import Markup
from cardforge.printing.typesetting.shaping import ICON, Family, InlineIcon
from tests.printing.reading import WHITE, Pdf

RED, BLUE = (255, 0, 0), (0, 0, 255)
SQUARE = '<svg viewBox="0 0 9 9"><rect width="9" height="9" fill="currentColor"/></svg>'
NOTE = 'type="text", text="{note}", left=5, top=5, width=50, height=40, valign="top"'


def write_notes(probe, *notes):
    file = io.StringIO()
    csv.writer(file).writerows([("word", "note"), *((f"w{i}", n) for i, n in enumerate(notes))])
    probe.write("content/probe/probe.csv", file.getvalue())


def area_of(page, color):
    """The left, top, right and bottom of all that has this colour."""
    picture = page.picture(10)
    found = bytes(
        bytes(color) == bytes(each) for each in zip(*[iter(picture.tobytes())] * 3, strict=True)
    )
    return [edge / 10 for edge in Image.frombytes("L", picture.size, found).getbbox()]


@pytest.mark.parametrize(
    ("typed", "text", "looks"),
    [
        ("a **b** *c*", "a b c", "..b.i"),
        ("***a***", "a", "x"),
        ("*a **b** c*", "a b c", "iixii"),
        ("**a *b***", "a b", "bbx"),
        ("**A:** b", "A: b", "bb.."),
        ("2:coin::coin:", f"2{ICON}{ICON}", ".oo"),
        ("❤️❤ :d6:", f"{ICON}{ICON} {ICON}", "oo.o"),
        (r"a\nb \*c\* \:d:", "a\nb *c* :d:", "." * 11),
        *((same, same, "." * len(same)) for same in ("2 * 3 * 4", "2*3*4", "10:30:45", "a:b:c")),
        *((same, same, "." * len(same)) for same in ("X*2 or 3*Y", "2*(X+1) or (Y-1)*3")),
        *((same, same, "." * len(same)) for same in ("*open", "f****", "Cost: 2: x", "<i>a</i>")),
    ],
)
def test_markup_is_read_as_its_writer_means_it(typed, text, looks):
    family, icon = Family({}, (), None), InlineIcon(1000, None)
    letters = {"regular": ".", "bold": "b", "italic": "i", "bold-italic": "x"}
    read, found = Markup(family, lambda name: icon, {"❤️": "heart"}).read(typed, family["regular"])
    assert (read, "".join("o" if each is icon else letters[each.name] for each in found)) == (
        text,
        looks,
    )


def test_marks_are_text_unless_markup_is_asked_for(probe):
    write_notes(probe, "**Ambush** :coin:")
    probe.draw(NOTE)
    assert "**Ambush** :coin:" in probe.face().text


def test_breaks_print_as_lines_and_paragraphs(probe):
    write_notes(probe, "HA\nHB\n\nHC")
    for gap in (1, 0.5):
        probe.draw(f"{NOTE}, paragraph_gap={gap}")
        a, b, c = (probe.face().find(word).top for word in ("HA", "HB", "HC"))
        assert (c - b) / (b - a) == pytest.approx(1 + gap, abs=0.05)


@pytest.mark.parametrize("size", [10, 20])
def test_an_icon_stands_in_its_line_and_grows_with_it(probe, size):
    probe.write("templates/icons/coin.svg", SQUARE.replace("currentColor", "red"))
    write_notes(probe, "**THE** :coin: HIT")
    probe.draw(f'{NOTE}, markup=true, size={size}, case="upper"')
    page, em = probe.face(), size * 25.4 / 72
    left, top, right, bottom = area_of(page, RED)
    assert page.find("THE").right < left < right < page.find("HIT").left
    assert bottom - top == pytest.approx(em, abs=0.3)
    assert 0 <= bottom - page.find("HIT").bottom < em / 5
    assert b"FiraGO-Bold" in probe.pdf().data


def test_icons_wrap_and_overflow_with_the_text(probe):
    probe.write("templates/icons/coin.svg", SQUARE)
    probe.draw(f'{NOTE}, markup=true, color="red"')
    write_notes(probe, ":coin: " * 20)
    _, top, right, bottom = area_of(probe.face(), RED)
    assert right < 58.2 and bottom - top > 7
    write_notes(probe, ":coin: " * 250)
    assert "overflow" in probe.refusal()


def test_an_unknown_icon_is_a_finding(probe):
    write_notes(probe, "Pay :gold:", "Take :wood:", "Again :gold:")
    probe.draw(f"{NOTE}, markup=true")
    found = probe("check", "probe", exit_code=1).stdout
    assert [
        found.count(each) for each in ("bad-art", "needs 'icons/gold", "needs 'icons/wood")
    ] == [2, 1, 1]


def test_a_no_break_space_holds_and_a_soft_hyphen_gives(probe):
    write_notes(
        probe,
        "Take from that big bank 10\xa0gold\nEnd",
        "Hochwasser\xadschutz\xadanlagen\xadverwaltung",
    )
    probe.draw(f"{NOTE}, size=13, min_size=13")
    first, _, second, _ = probe.pdf("--layout", "shop")
    assert first.find("10 gold").top > first.find("Take").bottom
    assert "Hochwasserschutzanlagenverwaltung" in second.text


@pytest.mark.parametrize(
    ("code", "word", "upper"), [("tr", "ışık bir", "IŞIK BİR"), ("el", "άλογο", "ΑΛΟΓΟ")]
)
def test_upper_case_follows_the_language(probe, code, word, upper):
    game = probe.root / "content/probe/game.toml"
    game.write_text(game.read_text("utf-8").replace('"en"', f'"{code}"'), "utf-8")
    write_notes(probe, word)
    probe.draw(f'{NOTE}, case="upper"')
    assert upper in probe.face().text


def test_the_split_mark_lies_clear_of_the_tails(probe):
    probe.words("egg|jug")
    probe.draw('type="text", text="{split}", size=40, font="bold", split_color="red", color="blue"')
    left, top, right, _ = area_of(page := probe.face(), RED)
    assert top > area_of(page, BLUE)[3] and right - left > 4.5


def variable_font():
    """The built-in font with a weight axis that starts at 100, as Noto Sans JP's does."""
    face = built_in_font("mono").face
    tables = {tag.encode(): face.reference_table(tag).data for tag in face.table_tags}
    axis = struct.pack(">4s3l2H", b"wght", 100 << 16, 100 << 16, 900 << 16, 0, 2)
    tables[b"fvar"] = struct.pack(">8H", 1, 0, 16, 2, 1, 20, 0, 8) + axis
    head, body = struct.pack(">L4H", 0x10000, len(tables), 0, 0, 0), b""
    for tag, data in sorted(tables.items()):
        head += struct.pack(">4s3L", tag, 0, 12 + 16 * len(tables) + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    return head + body


@pytest.mark.parametrize(
    ("entry", "outcome"),
    [
        ('"v.ttf"', [b"-400", b"-700"]),
        ('{ file = "v.ttf", weight = "Semi Bold" }', [b"-600"]),
        ('{ file = "v.ttf", weight = 950 }', "has weights 100 to 900"),
        ('{ file = "v.ttf", weight = "blod" }', "did you mean 'bold'"),
    ],
)
def test_a_variable_font_takes_a_weight(probe, entry, outcome):
    probe.write("templates/v.ttf", variable_font())
    write_notes(probe, "a **b**")
    probe.front(f'fonts.own = {entry}\ndraw.it = {{ {NOTE}, font="own", markup=true }}')
    if isinstance(outcome, str):
        assert outcome in probe.refusal()
    else:
        assert all(b"FiraMono" + weight in probe.pdf().data for weight in outcome)


def test_outlined_text_is_found_once(probe):
    write_notes(probe, "HIT")
    probe.draw(f'{NOTE}, size=40, color="blue", stroke="red", stroke_width=1')
    page = probe.face()
    assert area_of(page, BLUE)[0] - area_of(page, RED)[0] == pytest.approx(1, abs=0.15)
    assert page.text.split() == ["HIT"]


@pytest.mark.parametrize(
    ("keys", "start", "end"),
    [
        ('fill=["red", "blue"]', (35, 3.5), (35, 91)),
        ('fill=["red", "blue"], gradient="across"', (3.5, 47), (66, 47)),
        ('fill=["red", "blue"], gradient="radial"', (34.7, 47.2), (4, 4)),
    ],
)
def test_a_gradient_runs_over_its_box(probe, keys, start, end):
    probe.draw(f'type="rect", {keys}')
    color = probe.face().colors()
    assert color(*start) == pytest.approx(RED, abs=6) and color(*end) == pytest.approx(BLUE, abs=6)
    assert color(1, 1) == WHITE


def test_a_gradient_fades_over_what_lies_below(probe):
    probe.front(
        'draw.a = { type="rect", fill="red" }\ndraw.b = { type="rect", fill=["none", "blue"] }'
    )
    assert probe.face().colors()(35, 47.2) == pytest.approx((127, 0, 127), abs=6)


@pytest.mark.parametrize(
    ("word", "slug"),
    [
        ("Hidden Cameras", "hidden-cameras"),
        ("King's Café: 2!", "kings-cafe-2"),
        ("Мой дом", "мой-дом"),
    ],
)
def test_a_slug_names_a_file(probe, word, slug):
    probe.words(word)
    probe.write(f"templates/icons/{slug}.svg", SQUARE)
    probe.draw('type="icon", icon="{word:slug}", color="red"')
    assert probe.face().colors()(35, 47) == RED


def test_a_pictures_own_bleed_lies_outside_the_cut(probe):
    picture = Image.new("RGB", (690, 940), "red")
    picture.paste("blue", (30, 30, 660, 910))
    picture.save(probe.root / "templates/a.png")
    probe.draw('type="picture", file="a.png", file_bleed=3')
    page = probe.face()
    assert area_of(page, BLUE) == pytest.approx([3.175, 3.175, 66.175, 91.175], abs=0.25)
    assert page.colors(20)(0.05, 40) == RED


class TestSetMark:
    @pytest.fixture(autouse=True)
    def expansion(self, probe):
        game = probe.root / "content/probe/game.toml"
        own = '[decks.more]\nextends = "probe"\nmark = "W1"\ntitle = "Winter"\n'
        game.write_text(game.read_text("utf-8") + own, "utf-8")
        probe.write("content/probe/more.csv", "word\nsnow\n")
        probe.write(
            "templates/back.toml",
            'draw.a = { type="text", text="{deck.title} {deck.name} {mark}" }',
        )

    def pages(self, probe, deck):
        probe("print", deck, "--layout", "shop", "-o", "x.pdf")
        return Pdf(probe.root.parent / "x.pdf")

    def test_it_is_added_clear_of_the_text_and_the_back_is_the_bases(self, probe):
        probe.draw('type="text", text="{word}", bottom=3.5, height=4, align="center"')
        front, back = self.pages(probe, "more")
        assert front.find("W1").right < front.find("snow").left
        assert back.text == self.pages(probe, "probe")[1].text

    def test_a_template_may_place_it(self, probe):
        probe.draw('type="text", text="Set {mark}"')
        assert self.pages(probe, "more")[0].text == "Set W1"
