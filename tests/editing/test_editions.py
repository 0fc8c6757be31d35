"""Editions, differences, update packs and proofs."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import CHECKOUT, Forge
from tests.printing.reading import Pdf


def since(forge, name, *more):
    return forge.json("print", "small", "--since", name, "-o", "pack.pdf", *more)


def replace_in(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), "utf-8")


def add_column(forge):
    game_file = forge.root / "content/activity/game.toml"
    replace_in(game_file, "[kinds.terms.balance]", "artist = {}\n[kinds.terms.balance]")
    return forge("set", "small", "term:penguin", "artist=Ida").stderr


def test_an_edition_outlasts_the_database_and_gives_the_net_changes(forge):
    forge("edition", "small", "first")
    forge("set", "small", "term:penguin", "points=3")
    forge("set", "small", "term:penguin", "points=2")
    forge("swap", "small", "snowman", "birthday")
    forge("undo")
    assert forge.json("diff", "small", "--since", 2)["differences"][0]["before"] == {"points": 3}
    (forge.root / "cardforge.db").unlink()
    forge("decks", "rename", "small", "tiny")
    [change] = forge.json("diff", "tiny", "--since", "first")["differences"]
    assert (change["label"], change["before"], change["after"]) == (
        "penguin",
        {"points": 1},
        {"points": 2},
    )
    assert forge.json("diff", "tiny", "--since", 0)["differences"] == []


def test_an_edition_is_one_change_and_keeps_its_name(forge):
    forge("edition", "small", "first")
    assert "another name" in forge.refused("edition", "small", "first")
    assert "did you mean 'first'" in forge.refused("diff", "small", "--since", "frist")
    forge("undo")
    assert forge.json("edition", "small") == []


def test_a_damaged_edition_is_named(forge):
    forge("edition", "small", "first")
    replace_in(forge.file("_editions"), ",1,z", ",1,zAAAA")
    assert "is damaged" in forge.refused("diff", "small", "--since", "first")


def test_the_slip_says_what_goes_and_what_changed(forge):
    code = forge.json("show", "small", 3)["code"]
    forge("edition", "small", "first")
    forge("set", "small", "term:penguin", "points=2")
    forge("set", "small", "term:homework", "term=detention")
    forge("remove", "small", "card:1", "--yes")
    result = since(forge, "first")
    assert (result["cards"], [each["card"] for each in result["take_out"]]) == ([3], [1, 3])
    slip = " ".join(Pdf(Path(result["slip"])).text.split())
    for words in (code, "homework → detention", "penguin: points 1 → 2", "No longer in the game"):
        assert words in slip


def test_a_reprint_covers_the_cards_that_were_printed(forge):
    forge("print", "small", "--cards", "2", "-o", "starter.pdf")
    forge("set", "small", "points:1", "points=2", "--yes")
    assert since(forge, "starter.pdf")["cards"] == [2]
    assert since(forge, "starter.pdf", "--cards", "1-")["cards"] == [1, 2, 3]


def test_a_dealt_card_with_a_new_number_is_printed_again(forge):
    forge("print", "small", "-o", "old.pdf")
    forge("set", "small", "card:3", "card=4", "--yes")
    result = since(forge, "old.pdf")
    assert (result["cards"], [each["card"] for each in result["take_out"]]) == ([4], [3])


def test_more_copies_of_one_card_outdate_none_of_those_after_it(forge):
    forge("print", "everest-movers", "-o", "old.pdf")
    first = forge.json("list", "everest-movers")[0]
    forge("set", "everest-movers", f"id:{first['id']}", f"copies={first['copies'] + 1}")
    result = forge.json("print", "everest-movers", "--since", "old.pdf", "-o", "pack.pdf")
    assert (len(result["cards"]), result["take_out"]) == (1, [])


def test_a_part_of_a_deck_with_copies_is_followed_by_its_rows(forge):
    forge("print", "everest-movers", "steps:4", "-o", "fours.pdf")
    forge("set", "everest-movers", "steps:4", "steps=5")
    result = forge.json("print", "everest-movers", "--since", "fours.pdf", "-o", "pack.pdf")
    assert result["cards"] == [28, 29, 30]


def test_changed_art_is_named_but_other_line_ends_are_not(forge):
    forge("edition", "small", "first")
    forge("print", "small", "-o", "old.pdf")
    template = forge.root / "templates/activity-front.toml"
    template.write_bytes(template.read_bytes().replace(b"\n", b"\r\n"))
    replace_in(forge.root / "templates/icons/mode-draw.svg", "<svg", "<svg id='new'")
    for name in ("first", "old.pdf"):
        assert since(forge, name)["restyled"] == ["templates/icons/mode-draw.svg"]


def test_a_new_column_outdates_only_the_cards_that_show_it(forge):
    code = forge.json("show", "small", 3)["code"]
    forge("print", "small", "-o", "old.pdf")
    add_column(forge)
    assert since(forge, "old.pdf")["cards"] == []
    assert forge.json("show", "small", 3)["code"] == code
    replace_in(forge.root / "templates/activity-front.toml", '"{split}"', '"{split}{artist}"')
    assert since(forge, "old.pdf")["cards"] == [3]


def test_a_new_column_outdates_no_card_of_the_first_release(tmp_path):
    shutil.unpack_archive(min((CHECKOUT / "tests/released").glob("*.zip")), tmp_path)
    old = Forge(tmp_path)
    code = old.json("show", "small", 3)["code"]
    cure = add_column(old).split("keeps the printed codes")[0].split("`")[-2]
    assert since(old, "printed.pdf")["cards"] == []
    replace_in(tmp_path / "content/activity/game.toml", "[kinds.terms]", f"[kinds.terms]\n{cure}")
    assert old.json("show", "small", 3)["code"] == code


@pytest.mark.skipif(not shutil.which("gs"), reason="needs Ghostscript")
def test_a_pdf_that_lost_its_record_points_to_editions(forge):
    forge("print", "small", "--cards", "1", "--layout", "fronts", "-o", "old.pdf")
    subprocess.run(["gs", "-q", "-sDEVICE=pdfwrite", "-o", "saved.pdf", "old.pdf"], check=True)
    assert "cardforge edition" in forge.refused("print", "small", "--since", "saved.pdf")


def test_a_proof_lists_splits_modes_and_points_of_the_terms_in_play(forge):
    forge("reject", "small", "term:penguin", "--reason", "Overused")
    forge("set", "small", "term:juggler", "term=ሀ")
    text = " ".join(Pdf(Path(forge.json("proof", "small")["file"])).text.split())
    assert "ear|worm explain 4" in text and "[U+1200]" in text and "penguin" not in text
