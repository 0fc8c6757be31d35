"""The screens, in a real pseudo-terminal of 80 by 24."""

import re

import pytest

from tests.play.terminal import CTRL_C, DOWN, END, ENTER, ESCAPE, RIGHT, Terminal

COLOUR = re.compile(r"\x1b\[[\d;]*\b[349][0-8][;m]")


@pytest.fixture
def venue(forge):
    return forge


@pytest.fixture
def launch(forge):
    terminals = []

    def start(*arguments, **environment):
        terminals.append(Terminal(forge.root, *arguments, **environment))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.close()


def test_a_turn_of_activity_and_a_killed_game_resumed(launch, forge):
    table = launch("play", "activity", "--players", "Ann,Ben,Cy", "--in-order")
    assert "worm" not in table.press("", "The card is face down", "next: Ben", "finish", "q quit")
    table.press(" ", "explain    4 pts  ear·worm", "preview")
    table.press("3", "running", "Never say the term", gone="worm")
    assert "worm" not in table.press(" ", "Press Space again")
    table.press(" ", "ear·worm")
    table.press("bca", "✓ Ben, Cy", "stopped", "Cy    4", "not the performer (rule A4)")
    table.press("1v", "violation", "running", "closes unscored")
    table.press("u", "Undone: the violation", "running")
    table.press(f"f2too easy{ENTER}", "Term 2 is flagged")
    table.press(f"=3b{ENTER}", "Corrected: term 3 was guessed by Ben", "Cy    0")
    table.press(f"=3ben, cy{ENTER}", "Cy    4")
    assert COLOUR.search(table.output)
    table.kill()

    table = launch("play", "--resume", NO_COLOR="1")
    table.press("", "✓ Ben, Cy", "flagged", "performing", "PAUSED")
    table.press("c", "Cy    5")
    table.press("n", "Ann's card was", "Ben: turn the screen")
    code = forge.json("play", "activity", "--script", "-", "--in-order")["code"]
    table.press(f"#1{ENTER}", f"card 1 · code {code}", "Ben performs", "out of date")
    assert table.leave(CTRL_C) == 0
    assert not COLOUR.search(table.output)
    game = forge.json("replay", 1)
    assert (game["scores"], game["playtest"]["source"]) == ({"Ann": 5, "Ben": 4, "Cy": 5}, "people")
    assert game["attempts"][1]["flags"] == ["too easy"]


def test_the_sand_runs_out_rings_and_ends_the_last_round(launch, activity):
    activity.players = "10"
    all_four = ";".join(f"perform {number}; guessed P10" for number in (1, 2, 3, 4))
    activity(f"{all_four};" * 5 + "end;" * 4 + "perform 1; wait 59.7")
    table = launch("play", "--resume")
    table.press("", "LAST ROUND", "the last turn", "P10  60", "PAUSED", "u undo")
    table.press("p", "P10 wins with 60!", "out of time")
    assert "\a" in table.output
    # A guess that came just in time can still be given.
    table.press("u", "Undone: the end of the time")
    table.press("a", "P10  61")
    assert table.leave() == 0


def test_everest_with_a_bot_to_the_summit_and_its_replay(launch, everest):
    everest.movers(4, 3, 1, 20, 5, 20)
    everest.equip("rope", "axe", "team", pile=["map"])
    play = ("play", "everest", "--players", "Ann,Ben", "--in-order", "--variant", "quick")
    table = launch(*play, "--bot", "Ben=greedy", NO_COLOR="1")
    table.press("", "[⌂]", "Ben (bot)", "move 4: to space 4, star 1, costs rope and axe", "q quit")
    table.press("", "move 5: to space 5, star 2, RETREAT for lack of tent")
    table.press("9", "holds no mover of 9", "(rule E7)")
    table.press("b", "Ice wall", "slides back 3")
    table.press(ESCAPE, "Ann: play a mover")
    table.press(DOWN, "(★1)")
    table.press(ENTER, "[★1]", "1  pay rope and axe (the cheapest)", "pay rope and team")
    table.press("1", "✓1", "Ben draws map", "move 5: to space 12, the summit!")
    table.press("u", "Undone: Ann pays rope and axe", "[★1]")
    table.press("2", "Ben draws map", "the summit!")
    table.press("5", "The team has won!")
    assert table.leave() == 0
    assert "`cardforge replay 1` steps through it" in table.output
    assert not COLOUR.search(table.output)

    replay = launch("replay", 1)
    replay.press("", "step 1 of")
    replay.press(RIGHT * 2, "Ann plays a 4 to star 1 (Ice wall)")
    replay.press(END, "[TOP]", "The team has won!")
    assert replay.leave() == 0


def test_hidden_hands_show_only_to_their_player(launch, everest):
    everest.movers(1, 3, 1, 3, 1, 3)
    everest.equip("lamp", "whistle")
    table = launch("play", "everest", "--players", "Ann,Ben", "--in-order", "--hidden")
    table.press("", "Hand the screen to Ann", "q quit", gone="lamp")
    assert "whistle" not in table.press(" ", "Ann  1 1 1", "lamp", "Ben  ? ? ?")
    assert "whistle" not in table.press("1", "Hand the screen to Ben", gone="lamp")
    table.press(" ", "Ben  3 3 3", "whistle", "needs rope+axe")
    table.press(f"syes{ENTER}", "rescued", "lamp")
    assert table.leave() == 0


def test_the_list_of_games_keeps_its_columns_in_a_narrow_terminal(launch, everest):
    everest.players = "Maximiliane,Bartholomew,Christabel"
    everest("pass", "--variant", "quick+challenge", "--variant", "backpack")
    listing = launch("playtests")
    lines = listing.press("", "Christabel").splitlines()
    players = lines[0].index("players")
    assert [line[players:].strip(", ") for line in lines[1:4]] == everest.players.split(",")
