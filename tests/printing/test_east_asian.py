"""Chinese, Japanese and Korean, with no font but those that are installed with cardforge."""

import hashlib
from pathlib import Path

import pytest
from PIL import Image, ImageStat

from cardforge.printing.typesetting.fonts import cjk_file
from cardforge.printing.typesetting.text import Style, wrap
from tests.printing.reading import MM, Pdf

CARDS = {
    "zh": ("火焰剑士", "当这张牌进场时，对一个敌方生物造成2点伤害。"),
    "zh-Hant": ("厄運之骰", "骰子將決定你的命運，對敵人造成2點傷害。"),
    "ja": ("炎の剣士", "このカードが場に出たとき、カードを1枚引く。"),
    "ko": ("불의 검사", "상대 생물 하나에게 피해 2점을 입힌다."),
}


@pytest.mark.parametrize("language", CARDS)
def test_a_sheet_prints_at_the_first_try(forge, language):
    name, text = CARDS[language]
    Path("cards.csv").write_text(f"name,text\n{name},{text}\nImp,{text * 3}\n", "utf-8")
    assert f"language to be {language} " in forge("new", "mine", "cards.csv").stderr
    assert forge.json("check", "mine")["findings"] == []
    forge("print", "mine", "-o", "mine.pdf")
    pdf = Pdf(Path("mine.pdf"))
    found = "".join(pdf.text.split())
    assert name.replace(" ", "") in found and text.replace(" ", "") * 3 in found
    assert b"+NotoSansCJK" in pdf.data and len(pdf.data) < 600_000


def ink(picture):
    return 255 - ImageStat.Stat(picture.convert("L")).mean[0]


def test_bold_is_heavier_in_the_pdf_and_in_images(probe):
    probe.words("魔女")
    in_pdf, in_image = [], []
    for keys in ('text="{word}"', 'text="{word}", font="bold"', 'text="**{word}**", markup=true'):
        probe.draw(f'type="text", size=40, {keys}')
        in_pdf.append(ink(probe.face().picture()))
        probe("images", "probe", "-o", "images")
        with Image.open(max(probe.root.parent.rglob("*001*.png"))) as image:
            in_image.append(ink(image))
    for regular, bold, marked in (in_pdf, in_image):
        assert bold == pytest.approx(marked, 0.01) and bold > 1.15 * regular


def test_a_letter_takes_the_form_of_the_decks_language(probe):
    probe.words("骨")
    probe.draw('type="text", text="{word}", size=60')
    game_file = probe.root / "content/probe/game.toml"
    game, forms = game_file.read_text("utf-8"), set()
    for language in ("zh", "zh-Hant", "ja"):
        probe.write(game_file, game.replace('"en"', f'"{language}"'))
        forms.add(probe.face().picture().tobytes())
    assert len(forms) == 3


def test_text_in_an_svg_has_them_too(probe):
    probe.draw('type="icon", icon="sign", width=40')
    drawn = set()
    for letter in "火水":
        svg = f'<svg viewBox="0 0 20 20"><text y="15">{letter}</text></svg>'
        probe.write("templates/icons/sign.svg", svg)
        assert "bad-art" not in probe("check", "probe").output
        drawn.add(probe.face().picture().tobytes())
    assert len(drawn) == 2


@pytest.mark.parametrize(
    "lines",
    [
        "抽|牌。|「直|感」|と……|ちょっ|とー！",
        "他|说：|“好，|走”|对|(错),|吧——|完",
        "恢|复|12点|HP|和|+１０点|Mana。",
        "か\u3099|葛\U000e0100|城\u3000|町",
        "피해를 |입힌다.",
    ],
)
def test_lines_break_between_ideographs_but_punctuation_stays_with_its_word(lines):
    assert wrap(lines.replace("|", ""), 1, Style()) == [x.strip(" ") for x in lines.split("|")]


def test_lines_are_filled():
    assert wrap("一二三四五六。七", 3.1 * 10 * MM, Style(size=10)) == ["一二三", "四五", "六。七"]


def test_the_font_is_noto_sans_cjk_as_its_makers_released_it():
    """The checksum is that of the same file in Debian's fonts-noto-cjk."""
    digest = hashlib.sha256(Path(cjk_file()).read_bytes()).hexdigest()
    assert digest == "b76b0433203017ca80401b2ee0dd69350349871c4b19d504c34dbdd80541690a"
