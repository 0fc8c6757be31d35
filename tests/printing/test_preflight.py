"""Nothing with an error goes to paper but as a draft, and no record of a printed box is lost."""

from pathlib import Path

import pytest
from PIL import Image

from cardforge.actions.printing import watching
from cardforge.checks.lints import LINTS, PREFLIGHT, load_lints
from tests.conftest import SMALL_DECK
from tests.printing.reading import Pdf

DRAWING = [
    ["print", "small"],
    ["print", "small", "--pdfx"],
    ["images", "small", "--for", "mpc"],
    ["images", "small", "--for", "tts"],
    ["build", "activity"],
]
FAULTS = {
    "garbled-text": [*SMALL_DECK[:-1], (3, "KÃ¤se", "pantomime", 5)],
    "duplicate": [*SMALL_DECK[:-1], (3, "The Snow Man", "pantomime", 5)],
    "card-size": SMALL_DECK[:-3],
    "missing-glyph": [*SMALL_DECK[:-1], (3, "a\U00013000", "pantomime", 5)],
    "overflow": [*SMALL_DECK[:-1], (3, "W" * 60, "pantomime", 5)],
}


def written(forge):
    return list(forge.root.glob("output/**/*.*"))


@pytest.mark.parametrize("code", FAULTS)
@pytest.mark.parametrize("command", DRAWING, ids=" ".join)
def test_an_error_stops_every_command_that_draws_cards(forge, command, code):
    forge.write_terms("small", FAULTS[code])
    said = forge(*command, exit_code=1).stderr
    assert code in said and "small.csv" in said and "--draft" in said
    assert not written(forge)


def test_every_lint_that_can_find_an_error_runs_before_printing():
    lints = dict(zip(LINTS, load_lints(LINTS), strict=True))
    grave = {name for name in LINTS if any(c.severity == "error" for c in lints[name].codes)}
    assert grave == {*PREFLIGHT, "print_fit"}


@pytest.mark.parametrize("text", ["FuÃŸball", "РџСЂРёРІРµС‚", "itâ€™s", "Froschk√∂nig"])
def test_text_is_seen_to_be_garbled_in_any_code_page(forge, text):
    forge.write_terms("small", [*SMALL_DECK[:-1], (3, text, "pantomime", 5)])
    assert "garbled-text" in forge("print", "small", exit_code=1).stderr


@pytest.mark.parametrize("code", FAULTS)
def test_only_the_cards_concerned_are_checked(forge, code):
    forge.write_terms("small", FAULTS[code])
    assert forge.json("print", "small", "--cards", "2")["cards"] == [2]
    forge("print", "small", "--cards", "3", exit_code=1)


def test_the_pool_and_waived_errors_stop_nothing(forge):
    forge.write_terms(
        "small", [*SMALL_DECK, (None, "KÃ¤se", "draw", 1), (None, "juggler", "draw", 1)]
    )
    forge("print", "small")
    forge.write_terms("small", FAULTS["duplicate"])
    forge("waive", "small", "duplicate", "--reason", "meant")
    forge("print", "small")


def test_an_update_pack_is_checked_for_the_cards_that_it_prints(forge):
    forge.write_terms("small", FAULTS["garbled-text"])
    forge("print", "small", "--draft", "-o", "box.pdf")
    forge("set", "small", "term:juggler", "points=3")
    assert forge.json("print", "small", "--since", "box.pdf")["cards"] == [1]
    forge("set", "small", "term:penguin", "points=2")
    forge("print", "small", "--since", "box.pdf", exit_code=1)


def test_a_draft_draws_what_it_can_and_says_what_it_is(forge):
    terms = [(1, "a\U00013000b", "draw", 1), (1, "W" * 60, "draw", 2), *FAULTS["duplicate"]]
    forge.write_terms("small", terms)
    said = forge("print", "small", "--draft", "-o", "draft.pdf").stderr
    assert all(code in said for code in ("missing-glyph", "overflow", "duplicate", "card-size"))
    fronts, backs = Pdf(Path("draft.pdf"))
    assert "a□b" in fronts.text and "WWW" in fronts.text and "[…]" in fronts.text
    assert fronts.text.count("DRAFT") == backs.text.count("DRAFT") == 3


def test_each_image_and_each_page_of_a_draft_is_marked(forge):
    def is_marked(file):
        return (208, 2, 27) in {
            color for _, color in Image.open(file).convert("RGB").getcolors(10**6)
        }

    assert not any(map(is_marked, forge.json("images", "small", "--for", "mpc")["files"]))
    forge.write_terms("small", FAULTS["overflow"])
    assert all(map(is_marked, forge.json("images", "small", "--for", "mpc", "--draft")["files"]))
    for file in forge.json("build", "activity", "--draft")["files"]:
        assert all("DRAFT" in page.text for page in Pdf(Path(file["file"])))


class TestEarlierPrints:
    @pytest.mark.parametrize("command", [["print", "small"], ["build", "activity"]])
    def test_a_print_of_other_cards_is_kept_and_since_points_to_it(self, forge, command):
        box = Path(forge.json("print", "small")["file"])
        printed = box.read_bytes()
        forge("set", "small", "term:juggler", "points=3")
        said = forge(*command).stderr
        [kept] = (box.parent / "earlier").iterdir()
        assert kept.read_bytes() == printed and kept.name in said
        assert kept.name in forge("print", "small", "--since", box).stderr
        assert forge.json("print", "small", "--since", kept)["cards"] == [1]

    def test_the_same_cards_in_another_form_replace_it(self, forge):
        for options in [], [], ["--paper", "letter"], ["--ink", "low"]:
            forge("print", "small", *options)
        forge("build", "activity")
        assert not list(forge.root.glob("output/*/earlier"))

    def test_each_print_of_a_day_is_kept_and_so_is_a_strangers_file(self, forge):
        Path("box.pdf").write_bytes(b"%PDF-1.4 my tax return")
        for points in 1, 3, 4:
            forge("set", "small", "term:juggler", f"points={points}")
            forge("print", "small", "-o", "box.pdf")
        kept = {file.read_bytes() for file in forge.root.glob("output/activity/earlier/box-*.pdf")}
        assert len(kept) == 3 and b"%PDF-1.4 my tax return" in kept

    def test_trials_and_update_packs_have_names_of_their_own(self, forge):
        def name(*arguments):
            return Path(forge.json("print", "small", *arguments)["file"]).name

        assert name("-o", "box.pdf") == "box.pdf"
        assert name("--cards", "1-2") == "small-cards-1-2.pdf"
        assert name("term:juggler") == "small-card-1.pdf"
        assert name("--cards", "1,3") == "small-selection.pdf"
        forge("set", "small", "term:juggler", "points=3")
        assert name("--since", "box.pdf") == "small-changes.pdf"
        assert name("--cards", "1-3") == "small.pdf"

    def test_watch_keeps_only_the_first(self, probe, monkeypatch):
        def editor():
            for word in "two", "three", "seventeen":
                yield from [None] * 3
                probe.words(word)
            yield from [None] * 3
            raise KeyboardInterrupt

        box = Path(probe.json("print", "probe")["file"])
        printed, steps = box.read_bytes(), editor()
        monkeypatch.setattr(watching, "sleep", lambda seconds: next(steps))
        probe("print", "probe", "--watch", exit_code=130)
        assert [file.read_bytes() for file in (box.parent / "earlier").iterdir()] == [printed]
        assert "seventeen" in Pdf(box).text
