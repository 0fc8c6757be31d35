"""`check` on decks of terms and on a game that it has never heard of."""

from pathlib import Path

import pytest

from cardforge.actions.checking.linting import findings_about
from cardforge.workspace import Workspace

MODES = ("draw", "explain", "pantomime")


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def found(forge, *arguments):
    return forge.json("check", *arguments, exit_code=None)["findings"]


def codes(forge, *arguments):
    return sorted(finding["code"] for finding in found(forge, *arguments))


def test_a_sound_workspace_has_no_findings(forge):
    assert forge("check", "--strict").stdout == "No findings.\n"


def test_a_finding_has_its_code_terms_card_and_line(forge):
    edit(forge.file("small"), "penguin,penguin", "Snow Man,Snow Man")
    (finding,) = forge.json("check", "small", exit_code=1)["findings"]
    message = finding.pop("message")
    assert "'snowman' (card 1) and 'Snow Man' (card 3)" in message
    assert finding == {
        "code": "duplicate",
        "severity": "error",
        "deck": "small",
        "ids": ["t1", "t9"],
        "terms": ["snowman", "Snow Man"],
        "card": 1,
        "file": "content/activity/small.csv",
        "line": 2,
        "fixable": False,
    }
    assert forge("check", "small", exit_code=1).stdout.splitlines() == [
        f"content/activity/small.csv:2: error duplicate: {message}",
        "  `check small --drop-duplicates` removes the repeats",
        "",
        "1 error, 0 warnings, 0 hints.",
    ]


@pytest.mark.parametrize(
    ("old", "new", "code", "severity"),
    [
        ("penguin,penguin", "jugglers,jugglers", "near-duplicate", "warning"),
        ("ear|worm", "ear|wurm", "split-mismatch", "error"),
        ("ear|worm", "ear||worm|", "stray-bar", "warning"),
        (",piece of cake,draw", ",pi|ece of ca|ke,draw", "too-many-parts", "warning"),
        ("light|house", "lighthouse", "split-missing", "hint"),
        ("t9,3", "t9,", "card-size", "error"),
        ("juggler,pantomime,2", "juggler,pantomime,5", "card-total", "warning"),
        ("juggler,juggler", "snowball,snow|ball", "shared-part", "warning"),
        ("juggler,pantomime", "juggler,", "missing-value", "warning"),
        ("juggler,pantomime", "juggler,draw", "mode-mix", "warning"),
        ("juggler,juggler", f"{'W' * 150},", "overflow", "error"),
        ("juggler,juggler", "juggler 🤹,", "missing-glyph", "error"),
    ],
)
def test_each_fault_has_its_code_and_severity(forge, old, new, code, severity):
    edit(forge.file("small"), old, new)
    (finding,) = forge.json("check", "small", exit_code=int(severity == "error"))["findings"]
    assert (finding["code"], finding["severity"]) == (code, severity)


def test_strict_fails_on_warnings_but_not_on_hints(forge):
    edit(forge.file("small"), "light|house", "lighthouse")
    forge("check", "small", "--strict")
    edit(forge.file("small"), "ear|worm", "ear||worm")
    forge("check", "small", "--strict", exit_code=1)


def test_a_card_of_middling_terms_lacks_range(forge):
    forge.write_terms("tiny", [(1, f"w{n}", MODES[n % 3], 3) for n in range(4)], language="xx")
    messages = [each["message"] for each in found(forge, "tiny") if each["code"] == "point-range"]
    assert messages == ["card 1 has no easy term (2 or less) and no hard term (4 or more)"]


def test_function_words_are_not_shared_parts(forge):
    edit(forge.file("small"), "juggler,juggler", "bag of tricks,bag of tricks")
    assert codes(forge, "small") == []


def test_duplicates_between_decks_only_when_asked(forge):
    forge.write_terms("extra", [("", "the Penguin", "draw", 1), ("", "owl", "draw", 1)])
    assert codes(forge, "extra") == []
    (finding,) = found(forge, "extra", "--against", "small")
    assert (finding["code"], finding["terms"]) == ("duplicate", ["the Penguin", "penguin"])
    assert "no terms" in forge.refused("check", "extra", "--against", "everest-movers")


def lopsided(forge):
    """Thirty cards without pantomime, with dear explaining and `sun` on each."""
    words = [f"{'sun' if n % 4 == 0 else chr(97 + n % 26) * 3}|{n * 7919:x}" for n in range(120)]
    terms = [(n // 4 + 1, word, MODES[n % 2], 2 + n % 2 * 2) for n, word in enumerate(words)]
    forge.write_terms("party", terms, language="xx")


def test_a_lopsided_word_list_gets_a_few_hints(forge):
    lopsided(forge)
    text = forge("check", "party", "--strict").stdout
    assert "pantomime terms for 30 cards" in text
    assert "... and 27 more; --all lists them" in text
    assert len(text.splitlines()) < 30
    assert forge("check", "party", "--all").stdout.count("hint mode-mix") == 30


def test_a_deck_with_targets_of_its_own_is_held_to_them(forge):
    lopsided(forge)
    game_file = forge.root / "content/activity/game.toml"
    edit(game_file, "[decks.party]\n", "[decks.party]\ncards = 31\ncard_total = [11, 13]\n")
    warnings = {each["code"] for each in found(forge, "party") if each["severity"] == "warning"}
    assert warnings == {"deck-size", "shortage", "mode-share", "mode-points", "overused-part"}


def test_fix_repairs_splits_as_one_change_to_undo(forge):
    file = forge.file("small")
    edit(file, "snow|man", "Snow-Man")
    edit(file, "ear|worm", "|ear|worm")
    edit(file, "birth|day", "")
    edit(file, "light|house", "light|mouse")
    edit(file, "home|work", "homework")
    broken = forge.json("list", "small")

    result = forge.json("check", "small", "--fix")

    assert len(result["fixed"]) == 4
    assert [each["terms"] for each in result["findings"]] == [["homework"]]
    rows = forge.json("list", "small")
    changed = {new["split"]: new["suggested"] for new in rows if new not in broken}
    assert changed == {
        "snow|man": None,
        "ear|worm": None,
        "birth|day": "split",
        "light|house": "split",
    }
    forge("undo")
    assert forge.json("list", "small") == broken


def test_only_drop_duplicates_removes_terms_and_it_closes_the_holes(forge):
    edit(forge.file("small"), "penguin,penguin", "the Juggler,the Juggler")
    forge("add", "small", "term=owl", "mode=pantomime", "points=1")
    before = forge.json("list", "small")
    assert forge.json("check", "small", "--fix", exit_code=1)["fixed"] == []

    assert (
        "removed 'the Juggler'" in forge("check", "small", "--drop-duplicates", "--strict").stdout
    )

    changed = [row for row in forge.json("list", "small") if row not in before]
    assert [(row["term"], row["card"]) for row in changed] == [("owl", 3)]
    forge("undo")
    assert forge.json("list", "small") == before


def test_an_expansion_drops_what_its_base_has_although_their_ids_clash(forge):
    forge.write_terms("extra", [("", word, "draw", 1) for word in ("Juggler", "owl", "jugglers")])
    text = forge("check", "extra", "--against", "small", exit_code=1).stdout
    assert "`check extra --against small --drop-duplicates`" in text
    forge("check", "activity", "--against", "small", "--drop-duplicates")
    assert [row["term"] for row in forge.json("list", "extra")] == ["owl", "jugglers"]
    assert len(forge.json("list", "small")) == 12


def test_the_shipped_games_pass_strictly(shipped):
    shipped("check", "--strict")


def test_an_edit_hears_only_about_its_own_rows(forge):
    edit(forge.file("small"), "penguin,penguin", "Juggler,Juggler")
    edit(forge.file("small"), "birth|day", "birth|dya")
    workspace = Workspace.find(forge.root)
    about = findings_about(workspace, workspace.read(), "small", ["t9"])
    assert [(each.code, each.ids) for each in about] == [("duplicate", ("t2", "t9"))]


def test_a_game_with_other_fields_is_checked_and_dealt(forge):
    folder = forge.root / "content/quiz"
    folder.mkdir()
    (folder / "game.toml").write_text(
        "format = 1\n[kinds.questions]\nrows_per_card = 2\n[kinds.questions.fields]\n"
        'question = {}\nlevel = { type = "integer" }\nsheet = { type = "card" }\n'
        '[decks.trivia]\ncounts = { "level:9" = 1 }\n'
    )
    (folder / "trivia.csv").write_text(
        "question,level,sheet\nWhy?,1,1\nWhy?,2,\nWho?,3,\nHow?,3,\n"
    )
    assert codes(forge, "quiz") == ["card-size", "component-count"]
    forge("deal", "trivia")
    assert codes(forge, "quiz") == ["component-count"]


def test_an_unknown_deck_is_bad_usage(forge):
    assert "did you mean 'small'" in forge.refused("check", "smal")


def test_the_manual_lists_the_codes_as_the_program_does(forge):
    manual = (Path(__file__).parents[2] / "docs/checks.md").read_text("utf-8")
    table = forge("check", "--codes").stdout
    assert f"\n\n{table}\n" in manual, "paste the output of `cardforge check --codes`"
