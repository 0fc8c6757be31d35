"""An expansion's own kit."""

import pytest

TERMS = "term,mode,points\nwhisk,draw,1\nladle,explain,2\nkneading,pantomime,4\nbrunch,draw,5\n"


@pytest.mark.parametrize(
    ("options", "title"), [((), "Pots and pans"), (("--title", "Bon appétit"), "Bon appétit")]
)
def test_an_expansion_has_its_own_kit_under_its_title(forge, tmp_path, read_pdf, options, title):
    (tmp_path / "list.csv").write_text(TERMS, "utf-8")
    forge("decks", "rename", "small", "activity-en")
    forge("import", "pots-and-pans", "list.csv", "--extends", "activity-en", *options)

    forge("build", "pots-and-pans")

    texts = {f.stem: read_pdf(f).text() for f in forge.root.glob("output/activity/*/*.pdf")}
    assert sorted(texts) == ["00-start-here-en", "box-en", "pots-and-pans"]
    for text in texts.values():
        assert title in text
        assert "activity-en" not in text and "pots-and-pans" not in text.replace("pans.pdf", "")
    for page in ("00-start-here-en", "box-en"):
        assert f"{title}: 1 card" in texts[page] and "shuffle it into Activity." in texts[page]
    assert "optional" not in texts["00-start-here-en"]


def test_a_deck_without_cards_gets_no_kit(forge):
    forge("derive", "few", "--from", "small", "term:penguin")
    assert "few has no cards yet" in forge.refused("build", "few")


def test_a_kit_says_which_terms_it_leaves_out(forge):
    forge("add", "small", "term=owl", "mode=draw", "points=1")
    assert "1 row on no card yet, and so left out" in forge("build", "small").stderr


def test_a_workspace_without_a_game_has_nothing_to_build(forge, tmp_path):
    forge("init", tmp_path / "bare", "--games", "none")
    assert "no game to build" in type(forge)(tmp_path / "bare").refused("build")
