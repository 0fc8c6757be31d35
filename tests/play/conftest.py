"""A test track, decks made to measure, and scripts to play on them."""

import json
import re

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import DummyInput
from prompt_toolkit.output import DummyOutput

from tests.conftest import SMALL_DECK, small_workspace

TRACK = """\
position,kind,star,situation,needs
0,base,,,
1,safe,,,
2,supply,,,
3,safe,,,
4,trouble,1,Ice wall,rope+axe
5,trouble,2,Blizzard,tent+team
6,safe,,,
7,supply,,,
8,slide,12,Glazed slab,
9,safe,,,
10,trouble,13,Crevasse,rope
11,safe,,,
12,summit,,,
"""


class Scripted:
    """Plays scripts, whose lines are joined by semicolons here, with every pile in order."""

    def __init__(self, forge, game, players):
        self.forge, self.game, self.players = forge, game, players

    def __call__(self, script, *options):
        return json.loads(self.run(script, *options, "--format", "json").stdout)

    def refused(self, script, *options):
        """The rule that the last line breaks."""
        result = self.run(script, *options, "--format", "json", exit_code=2)
        assert not result.stdout
        message = result.stderr.splitlines()[-1]
        assert f"line {script.count(';') + 1}," in message
        return re.search(r"\(rule (\w+)\)$", message)[1]

    def run(self, script, *options, exit_code=0):
        # Decks that are written anew for every script look like old copies to a workspace.
        self.forge("sync", "--prefer", "files")
        arguments = ["play", self.game, "--players", self.players, "--in-order", "--script", "-"]
        lines = script.replace(";", "\n")
        return self.forge(*arguments, *options, input=lines, exit_code=exit_code)


class Expedition(Scripted):
    """Two climbers on the test track. Unless told, the movers are just those the script plays."""

    def __init__(self, forge):
        super().__init__(forge, "everest", "Ann,Ben")
        self._movers = None
        self.board(TRACK)
        self.equip()

    def board(self, text):
        self.forge.file("board", "everest").write_text(text, "utf-8")

    def movers(self, *steps):
        self._movers = steps
        self._write_movers(steps)

    def equip(self, *starters, pile=("pebble",) * 8):
        """`rope:3` weighs 3 kg. The set-up deals four pebbles before `pile`; no star needs one."""
        cards = [(card, "yes") for card in starters]
        cards += [(card, "no") for card in ("pebble",) * 4 + tuple(pile)]
        rows = []
        for card, starter in cards:
            items, _, weight = card.partition(":")
            rows.append(f'"{items}",{weight or 0},{starter},1')
        self.write("everest-equipment", "items,weight,starter,copies", rows)

    def write(self, deck, columns, rows):
        lines = [f"id,{columns}", *(f"r{number},{row}" for number, row in enumerate(rows))]
        self.forge.file(deck, "everest").write_text("\n".join(lines) + "\n", "utf-8")

    def run(self, script, *options, exit_code=0):
        if self._movers is None:
            self._write_movers([*re.findall(r"move (\d+)", script), *[1] * 12])
        return super().run(script, *options, exit_code=exit_code)

    def _write_movers(self, steps):
        self.write("everest-movers", "steps,copies", [f"{each},1" for each in steps])


@pytest.fixture(scope="session")
def much_used(tmp_path_factory):
    return small_workspace(tmp_path_factory.mktemp("much-used"))


@pytest.fixture
def venue(much_used):
    """Where scripts are played. A module that counts stored games puts a fresh workspace here."""
    return much_used


@pytest.fixture
def activity(venue):
    venue.write_terms("small", SMALL_DECK)
    return Scripted(venue, "activity", "Ann,Ben,Cy")


@pytest.fixture
def everest(venue):
    return Expedition(venue)


@pytest.fixture(autouse=True)
def _no_console():
    """Lets a screen be made in this process, which on Windows would look for a console."""
    with create_app_session(DummyInput(), DummyOutput()):
        yield
