"""`print`: choosing cards, the file it writes, kept settings, reprints and watching."""

import re
import subprocess
import sys

import pytest
from PIL import ImageStat

from cardforge.actions.printing import watching
from tests.conftest import SMALL_DECK
from tests.printing.reading import Pdf


def numbers(pdf):
    return [int(number) for number in re.findall(r"F(\d+)", pdf.text)]


def ink(page):
    return 255 - ImageStat.Stat(page.picture(2).convert("L")).mean[0]


def test_the_whole_deck_is_small_searchable_vector_art(shipped):
    result = shipped.json("print", "activity-en")
    path = shipped.root / "output/activity/activity-en.pdf"
    assert (result["file"], result["sheets"], result["pages"]) == (str(path), 62, 124)
    pdf = Pdf(path)
    assert len(pdf.data) < 1_000_000
    assert b"/Image" not in pdf.data
    assert pdf.data.count(b"/FontFile") == pdf.data.count(b"/Type /FontDescriptor") > 0
    text = "".join(front.text for front in pdf[::2])
    dealt = [row["term"] for row in shipped.json("list", "activity-en") if row["card"]]
    assert len(dealt) == 2200
    assert [term for term in dealt if term not in text] == []


def test_the_same_content_gives_the_same_bytes_without_the_database(forge, tmp_path):
    forge("print", "small", "-o", "here.pdf")
    arguments = "-X", "importtime", "-m", "cardforge", "-C", forge.root, "print", "small"
    run = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    assert "sqlalchemy" not in run.stderr
    there = forge.root / "output/activity/small.pdf"
    assert there.read_bytes() == (tmp_path / "here.pdf").read_bytes()


def test_ranges_and_queries_choose_cards(probe):
    probe.cards(12)
    assert numbers(probe.pdf("--cards", "2-4,9, 11-")) == [2, 3, 4, 9, 11, 12]
    assert numbers(probe.pdf("--cards", "11-60")) == [11, 12]
    assert numbers(probe.pdf("word1")) == [1, 10, 11, 12]
    assert numbers(probe.pdf("word1", "--cards", "5-10")) == [10]


def test_every_copy_is_printed(forge):
    copies = sum(row["copies"] for row in forge.json("list", "everest-movers"))
    assert len(forge.json("print", "everest-movers")["cards"]) == copies


def test_terms_in_the_pool_are_not_left_out_in_silence(forge):
    forge.write_terms("half", [*SMALL_DECK, ("", "fox", "draw", 1)])
    assert "1 row on no card yet" in forge("print", "half").stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--cards", "7"], "has no card 7"),
        (["--cards", "3-1"], "runs backwards"),
        (["--cards", "1;2"], "not a number or range"),
        (["zebra"], "no card of probe matches 'zebra'"),
        (["--size", "pokr"], "did you mean 'poker'"),
        (["--size", "2.5x3.5"], "for inches write"),
        (["--paper", "0x0"], "from 10 to 2,000 mm"),
        (["--offset", "1,5,2"], "not X,Y"),
        (["--offset", "0,50"], "limit of 10 mm"),
    ],
)
def test_a_bad_option_is_named(probe, options, cause):
    assert cause in probe.refusal(*options)


def test_low_ink_spares_most_of_it(forge, tmp_path):
    for deck in ("small", "everest-equipment"):
        for each in ("full", "low"):
            forge("print", deck, "--cards", "1-3", "--ink", each, "-o", f"{each}.pdf")
        full, low = (Pdf(tmp_path / f"{each}.pdf") for each in ("full", "low"))
        assert sum(map(ink, low)) < sum(map(ink, full)) / 3


def test_any_template_has_a_readable_low_ink_look(probe):
    probe.front(
        'draw.a = {type="rect", fill="navy"}\ndraw.b = {type="text", text="owl", color="white"}'
    )
    page = probe.face("--ink", "low")
    word = page.find("owl")
    letters = page.picture().crop([4 * edge for edge in word[:4]]).convert("L")
    assert ink(page) < 10 and letters.getextrema()[0] < 120


def test_cmyk_leaves_no_rgb_and_keeps_to_the_ink_limit(forge, tmp_path):
    forge("print", "everest-equipment", "--layout", "shop", "--cmyk", "-o", "shop.pdf")
    pdf = Pdf(tmp_path / "shop.pdf")
    assert b"RGB" not in pdf.data and not re.search(r" (rg|RG) ", pdf.operators)
    inks = re.findall(r"((?:[\d.]+ ){4})[kK] ", pdf.operators)
    assert 1 < max(sum(map(float, each.split())) for each in inks) <= 2.402


class TestOutputFile:
    def test_a_failed_run_leaves_the_old_file_whole(self, probe, tmp_path):
        old = probe.pdf().data
        probe.words(*"abcdefghijk", "x" * 150)
        probe("print", "probe", "-o", "probe.pdf", exit_code=1)
        assert (tmp_path / "probe.pdf").read_bytes() == old
        assert sorted(path.name for path in tmp_path.iterdir()) == ["probe", "probe.pdf"]

    @pytest.mark.parametrize(("command", "name"), [("print", "cards.pdf"), ("images", "cards")])
    def test_a_place_that_cannot_be_written_is_named(self, probe, tmp_path, command, name):
        (tmp_path / "taken").write_text("a file, not a folder")
        [line] = probe.refused(command, "probe", "-o", f"taken/{name}").splitlines()
        assert "taken" in line and "cannot be written" in line

    def test_a_pdf_never_takes_the_place_of_a_deck(self, probe):
        file = probe.file("probe", "probe")
        assert "must end in .pdf" in probe.refusal("-o", file)
        assert "word1" in file.read_text("utf-8")

    def test_a_deck_name_cannot_lead_out_of_the_folder(self, probe):
        probe.write("content/probe/game.toml", 'kinds.k.fields.a = {}\n[decks."../../../x"]')
        assert "not a usable name" in probe.refused("print", "../../../x")


class TestKeptSettings:
    def test_saved_options_hold_until_others_are_given(self, probe):
        file = probe.write("cardforge.toml", "# the printer upstairs\n")
        saved = probe.pdf("--paper", "letter", "--offset", "1,-1", "--size", "euro", "--save")
        assert probe.pdf().data == saved.data
        assert probe.pdf("--paper", "a4")[0].width == pytest.approx(210, abs=0.01)
        assert "upstairs" in file.read_text("utf-8")

    def test_a_size_is_kept_for_its_deck_alone(self, forge, tmp_path):
        forge("print", "small", "--size", "tarot", "--flip", "short", "--save")
        assert forge.json("print", "everest-movers", "--cards", "1-9", "-o", "m.pdf")["sheets"] == 1
        assert "short edge" in Pdf(tmp_path / "m.pdf").text

    def test_options_that_fail_are_not_saved(self, probe):
        probe.refusal("--size", "500x500", "--save")
        assert not (probe.root / "cardforge.toml").exists()

    @pytest.mark.parametrize(
        ("line", "cause"),
        [
            ('papr = "a4"', "print.papr is an unknown key"),
            ('flip = "up"', "print.flip is wrong"),
            ("offset = [1]", "print.offset is wrong"),
        ],
    )
    def test_a_bad_setting_is_named(self, probe, line, cause):
        probe.write("cardforge.toml", f"[print]\n{line}")
        assert f"cardforge.toml: {cause}" in probe.refusal()


class TestSince:
    def test_only_changed_cards_are_printed_and_the_old_ones_named(self, forge, tmp_path):
        forge("print", "small", "-o", "old.pdf")
        forge("set", "small", "term:birthday", "points=2")
        forge("set", "small", "term:penguin", "category=birds")
        result = forge.json("print", "small", "--since", "old.pdf", "-o", "new.pdf")
        assert result["cards"] == [2]
        [outdated] = result["take_out"]
        assert outdated["card"] == 2 and "birthday" in outdated["label"]
        old, new = Pdf(tmp_path / "old.pdf").text, Pdf(tmp_path / "new.pdf").text
        assert outdated["code"] in old and outdated["code"] not in new
        assert "birthday" in new and "penguin" not in new

    def test_a_reprint_remembers_the_whole_box(self, probe, tmp_path):
        probe.words("owl", "fox", "elk")
        probe("print", "probe", "-o", "first.pdf")
        probe.words("fox", "elk", "elk", "yak")
        probe("waive", "probe", "duplicate", "--reason", "two copies")
        result = probe.json("print", "probe", "--since", "first.pdf", "-o", "second.pdf")
        assert (result["cards"], [e["label"] for e in result["take_out"]]) == ([3, 4], ["owl"])
        again = probe("print", "probe", "--since", "second.pdf", "-o", "third.pdf")
        assert "No card is new" in again.stdout and not (tmp_path / "third.pdf").exists()

    def test_the_old_print_is_spared_and_gives_its_size(self, probe):
        old = probe.json("print", "probe", "--size", "tarot")["file"]
        probe.cards(2)
        probe("print", "probe", "--since", old, "--layout", "shop")
        [front, _] = Pdf(probe.root / "output/probe/probe-changes.pdf")
        assert front.height == pytest.approx(127, abs=0.01)

    def test_other_files_are_refused(self, forge, tmp_path):
        forge("align", "-o", "align.pdf")
        forge("print", "everest-movers", "--cards", "1", "-o", "movers.pdf")
        (tmp_path / "notes.pdf").write_text("not a PDF")
        for file, cause in [
            ("align.pdf", "no record of its cards"),
            ("movers.pdf", "a print of everest-movers"),
            ("notes.pdf", "not a readable PDF"),
        ]:
            assert cause in forge.refused("print", "small", "--since", file)


def test_watch_redraws_on_each_save_and_outlives_a_mistake(probe, tmp_path, monkeypatch):
    def editor():
        yield from [None] * 3
        probe.front("broken [")
        yield from [None] * 3
        probe.draw('type="text", text="mended"')
        yield from [None] * 3
        raise KeyboardInterrupt

    steps = editor()
    monkeypatch.setattr(watching, "sleep", lambda seconds: next(steps))
    result = probe("print", "probe", "--watch", "-o", "live.pdf", exit_code=130)
    assert result.stdout.count("live.pdf") == 2
    assert result.stderr.count("front.toml: not valid TOML") == 1
    assert "mended" in Pdf(tmp_path / "live.pdf").text
