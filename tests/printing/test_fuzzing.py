"""Whatever is typed into a template, an icon, a card or an option: a PDF, or a clear refusal.

For a longer search, set FUZZ_ROUNDS to some thousands.
"""

import os
import random
import re
from itertools import islice

import pytest
import tomlkit

from cardforge.printing.templates.properties import BY_TYPE, COMMON
from tests.printing.reading import Pdf

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 25))
NUMBERS = [0, 1, 2, 5, 40, -3, 0.01, 1e-9, 999, 5000, 10**30, float("inf")]
TEXTS = ["", " ", "\n", "\0", "%", "50%", "-0%", "{", "{word}", "{index}", "rows", "none", "red"]
SUITED = {
    "text": ["{split}", "a b\n\nc", "\u200b", "a\u200b\u200bb c", "\t", "א\n1", "{card.code}"],
    "icon": ["a", "{word}"],
    "d": ["M0 0", "", "M0 0h9v9z", "M1 1a0 0 0 0 0 1 1"],
    "tile": [[9, 9], [0.01, 9000], [10000, 10000]],
    "file": ["{note}", "."],
}
CHOICES = [
    True,
    [],
    [0, 0],
    [1, 2],
    {},
    {"by": "word", "else": 1},
    {"word": ""},
    "ellipse",
    "cover",
]
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" width="2mm">
<style>.a{fill:rgb(1,2,3);opacity:.5}</style><g transform="rotate(9 1 2) scale(2) skewX(5)">
<path class="a" d="M1 2l3 4h5v6c1 2 3 4 5 6s1 2 3 4q1 2 3 4t5 6a5 5 30 1 0 7 8z"/></g>
<rect x="1" width="5" height="6" rx="1" stroke="#123" stroke-width="2" stroke-dasharray="1 2"/>
<circle r="3" fill-opacity="0.5"/><polygon points="1,2 3,4 5,6" transform="matrix(1 0 0 1 0 0)"/>
</svg>"""
ODD_NUMBERS = ["0", "-1", "1e-320", "1e-99", "999999999999e9", "90", "", "1e999", ".", "1 1", "5%"]
LETTERS = "aZ ß-|/(1.ًعلשָׁकि्ุ้\u200c\u200d\u200e\u202e\u2066\u2069\u0301\ufe0f\u2028\xa0★😀。"
OPTION_PIECES = [*"0159x,.-+ e٣²", "mm", "in", "63", "88", "a4", "nan", "..", "9" * 400]
FAIR_NUMBERS = ["1", "2", "10", "13", "40", "63", "105", "297", "2000"]


@pytest.fixture
def rounds():
    return map(random.Random, range(ROUNDS))


def assert_prints_or_refuses(probe, *options):
    result = probe("print", "probe", "-o", probe.root / "fuzz.pdf", *options, exit_code=None)
    if result.exit_code:
        assert result.exit_code == (1 if "add --draft" in result.stderr else 2)
        assert "error: " in result.stderr
    else:
        assert not re.search(r"\b(nan|inf|\d+e[+-]\d+) ", Pdf(probe.root / "fuzz.pdf").operators)


def element(chance, depth=0):
    kind = chance.choice(list(BY_TYPE))
    table = {"type": kind} | {k: chance.choice(v) for k, v in SUITED.items() if k in BY_TYPE[kind]}
    for key in chance.sample([*COMMON, *BY_TYPE[kind], "when"], chance.randrange(4)):
        table[key] = chance.choice(chance.choice([NUMBERS[:5]] * 4 + [NUMBERS, TEXTS, CHOICES]))
    if kind == "group" and chance.random() < 0.7:
        table["repeat"] = chance.choice(["rows", 0, 3, -1, "word"])
    if kind in ("group", "pattern") and depth < 2:
        table["child"] = element(chance, depth + 1)
    return table


def test_templates(probe, rounds):
    probe.write("templates/icons/a.svg", ICON)
    for chance in rounds:
        probe.front(tomlkit.dumps({"draw": {"it": element(chance)}}))
        assert_prints_or_refuses(probe, "--ink", chance.choice(["full", "low"]))


def test_icons(probe, rounds):
    probe.draw('type="icon", icon="a"')
    for chance in islice(rounds, ROUNDS // 5):
        pieces = re.split(r"((?<![/w\d.])[\d.]+)", ICON)
        for _ in range(chance.randint(1, 4)):
            pieces[chance.randrange(1, len(pieces), 2)] = chance.choice(ODD_NUMBERS)
        probe.write("templates/icons/a.svg", "".join(pieces))
        assert_prints_or_refuses(probe, "--ink", chance.choice(["full", "low"]))


def test_card_text(probe, rounds):
    for chance in rounds:
        probe.words(
            "".join(chance.choices(LETTERS[: chance.randint(9, 40)], k=chance.randint(1, 40)))
        )
        assert_prints_or_refuses(probe)


def test_an_arc_of_a_vast_circle_is_a_line(probe):
    probe.draw('type="path", d="M0 50 a999999999999e9 999999999999e9 0 0 1 100 0", stroke="red"')
    assert "63.000 44.000 l" in probe.pdf().operators


def typed_number(chance):
    if chance.random() < 0.7:
        return chance.choice(FAIR_NUMBERS)
    return "".join(chance.choices(OPTION_PIECES, k=chance.randint(1, 2)))


def test_options(probe, rounds):
    for chance in rounds:
        options = [
            f"--{name}={typed_number(chance)}{sign}{typed_number(chance)}"
            for name, sign in {"size": "x", "paper": "x", "offset": ",", "cards": "-"}.items()
            if chance.random() < 0.4
        ]
        layout = chance.choice(["duplex", "fold", "shop"])
        assert_prints_or_refuses(probe, *options, "--layout", layout)
