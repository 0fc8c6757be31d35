"""Everest at the table: flags and notes, hidden hands, and the words on the screen."""

import re
from random import Random

import pytest

from cardforge.actions.playtesting.playing import new_game
from cardforge.games.everest.referee import rules
from cardforge.games.everest.referee.referee import EverestReferee
from cardforge.games.everest.referee.state import STUCK
from cardforge.games.everest.screen.terminal import EverestScreen
from cardforge.model.errors import CardforgeError
from cardforge.play.config import GameConfig
from cardforge.play.match import Match
from cardforge.terminal.lines import width_of
from cardforge.workspace import Workspace


@pytest.fixture
def venue(forge):
    return forge


def table(forge, language="en", **terms):
    config = GameConfig("everest", ("Ann", "Ben"), **terms)
    referee = EverestReferee(EverestReferee.configure(config, Workspace(forge.root).declared()))
    referee.speak(language, forge.root / "content" / "everest")
    match = Match(referee)
    match.settle()
    return EverestScreen(match)


def shown(screen, *keys):
    for key in keys:
        screen.press(key)
    return "\n".join("".join(text for _, text in line) for line in screen.body(21))


def test_the_screen_names_the_route(forge):
    assert table(forge).title == "Everest"
    assert table(forge, "de", decks=("everest-north-face",)).title == "Everest: Nordwand"


def test_flags_and_notes_reach_the_replay_and_the_report(forge, everest):
    script = "move 4; flag too <early>; flag 13: needs a picture; note oops; undo; stuck; note fun"
    assert everest(script)["outcome"] == "lost"
    remarks = forge.json("replay", 1)["remarks"]
    assert [(each["kind"], each["star"], each["note"]) for each in remarks] == [
        ("flag", 1, "too <early>"),
        ("flag", 13, "needs a picture"),
        ("note", 1, "fun"),
    ]
    story = forge("replay", 1).stdout
    assert "A flag is set at star 13 (Crevasse): needs a picture\n" in story
    assert "Note: fun\n" in story
    page = forge.root / "report.html"
    assert forge.json("report", "--games", 0, "-o", page)["flags"] == 2
    assert "too &lt;early&gt;" in page.read_text("utf-8")
    assert everest.refused("flag 99 odd") == "E3"


def test_a_note_leaves_a_peoples_game_theirs(forge):
    new_game(Workspace(forge.root), GameConfig("everest", ("Ann", "Ben"))).save()
    forge("play", "--resume", 1, "--script", "-", input="note slow start\nflag 3")
    replay = forge.json("replay", 1)
    assert (replay["playtest"]["source"], len(replay["remarks"])) == ("people", 2)


def test_the_list_of_drops_names_no_hidden_card(forge, everest):
    everest.equip("stove:3", "ladder:4", "lamp:1", "oxygen:2")
    everest.movers(*[1] * 6)
    screen = table(forge, hidden=True, in_order=True, variants=("backpack",))
    anns = shown(screen, "space")
    assert "drop stove, 3 kg" in anns and "Ben drops their heaviest card" in anns
    assert not re.search("ladder|oxygen", anns)
    assert "Hand the screen to Ben" in shown(screen, "o")
    bens = shown(screen, "space")
    assert "drop oxygen, 2 kg" in bens and not re.search("stove|lamp", bens)
    assert "Hand the screen to Ann" in shown(screen, "1", "1")


def test_nor_does_the_list_of_payments_or_a_refusal(forge, everest):
    everest.equip("rope", "axe+kazoo")
    everest.movers(*[4] * 6)
    screen = table(forge, hidden=True, in_order=True)
    with pytest.raises(CardforgeError) as refusal:
        screen.type_line("move 9")
    assert screen.referee.refusal(refusal.value) == "this player holds no mover of 9 (rule E7)"
    paying = shown(screen, "space", "4")
    assert "pay rope and 1 card of the others" in paying and "kazoo" not in paying


def test_cards_and_refusals_are_translated_but_json_is_not(forge, everest):
    everest.equip("rope")
    everest.movers(*[4] * 6)
    (folder := forge.root / "content/everest/wording").mkdir()
    words = '[cards]\nrope = "Tau"\naxe = "Beil"\n"Ice wall" = "Wand"\n'
    (folder / "de.toml").write_text(words, "utf-8")
    screen = table(forge, "de", in_order=True)
    assert "UMKEHR, es fehlt Beil" in shown(screen)
    assert "auf Stern 1 (Wand)" in shown(screen, "4")
    with pytest.raises(CardforgeError, match="only in the variant") as refusal:
        screen.press("t")
    assert screen.referee.refusal(refusal.value).endswith("Variante by-the-book (Regel E16)")
    assert screen.referee.summary(screen.state)["equipment"][0][0] == "rope"


def test_the_screen_offers_only_cards_that_are_there(forge, everest):
    everest.equip("tent", "team", pile=[])
    everest.movers(2, 3, 7, 5, 1, 1)
    screen = table(forge, in_order=True)
    assert "Ann takes nothing" in shown(screen, "2")
    screen.undo()
    assert screen.state.moves == 0
    at_7 = shown(screen, "2", "3", "1", "7", "5")
    assert "▶ 1  pick up tent and team" in at_7 and "draw" not in at_7


def test_the_screen_warns_of_the_mover_that_loses_the_game(forge, everest):
    everest.equip(pile=[])
    everest.movers(*[4] * 6)
    screen = table(forge, in_order=True)
    assert "star 1, GAME OVER for lack of rope and axe" in shown(screen)
    assert "the team is lost" in shown(screen, "4")


def test_a_space_is_never_a_bare_number(everest):
    story = everest.run("move 2; decline; move 3; move 3; decline; move 6").stdout
    assert "must go back to the supply spot on space 2." in story
    assert "slides to space 5." in story
    assert not re.search(r"\b(to|at|on) \d", story)


@pytest.mark.parametrize("hidden", [False, True])
def test_a_whole_game_in_german_fits_the_screen(forge, hidden):
    variants = ("backpack", "by-the-book", "challenge")
    screen, random = table(forge, "de", variants=variants, hidden=hidden), Random(1)
    while not screen.match.is_over:
        text = shown(screen, "space")
        assert not re.search(r"\b(pawn|star|space|movers?|and|to|pays?)\b", text)
        assert max(map(width_of, screen.body(21))) <= 78
        assert [key for key, _ in screen.hints()][-2:] == ["?", "q"]
        actions = rules.legal_actions(screen.setup, screen.state)
        screen.match.do(random.choice([each for each in actions if each != STUCK]))
    assert "Die Expedition ist zu Ende" in shown(screen)
