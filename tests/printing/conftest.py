"""A small game, `probe`, whose cards show where they are: F1 is the first front, B1 its back."""

import csv
import re

import pytest

from tests.conftest import Forge
from tests.printing.reading import Pdf

GAME = """
[kinds.probe]
front = "front"
back = "back"
fields = { word = { type = "term" }, split = { type = "split" }, note = {} }

[decks.probe]
language = "en"
"""
SIDE = """
[draw.paper]
type = "rect"
bleed = true
fill = "{color}"

[draw.name]
type = "text"
text = "{letter}{{card.number}}"
top = 10
height = 10
align = "center"
"""
WORD = """
[draw.word]
type = "text"
text = "{split}"
top = 35
width = 40
height = 14
size = 14
"""


class Probe(Forge):
    def __init__(self, root):
        super().__init__(root)
        self.write("content/probe/game.toml", GAME)
        self.write("templates/front.toml", SIDE.format(letter="F", color="#ffcc00") + WORD)
        self.write("templates/back.toml", SIDE.format(letter="B", color="#66aaff"))
        self.cards(1)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def cards(self, count):
        self.words(*(f"word{number}" for number in range(1, count + 1)))

    def words(self, *splits):
        with self.file("probe", "probe").open("w", encoding="utf-8", newline="") as file:
            rows = ((split.replace("|", ""), split) for split in splits)
            csv.writer(file).writerows([("word", "split"), *rows])

    def front(self, template):
        self.write("templates/front.toml", template)

    def draw(self, element):
        """A front of one element, given as the inside of an inline table."""
        self.front(f"draw.it = {{ {element} }}")

    def pdf(self, *options):
        self("print", "probe", "-o", "probe.pdf", *options)
        return Pdf(self.root.parent / "probe.pdf")

    def face(self, *options):
        """The first card's front, on a page that is 3.175 mm larger all round."""
        return self.pdf("--layout", "shop", *options)[0]

    def refusal(self, *options):
        """The line with which `print` refuses. A card's error has exit 1, and offers a draft."""
        result = self("print", "probe", *options, exit_code=None)
        line, *offer = result.stderr.splitlines()
        is_a_finding = re.search(": (overflow|missing-glyph|bad-art): ", line)
        assert (result.exit_code, len(offer)) == ((1, 1) if is_a_finding else (2, 0))
        assert not list(self.root.glob("output/**/*.*"))
        return line


@pytest.fixture
def probe(tmp_path):
    return Probe(tmp_path / "probe")
