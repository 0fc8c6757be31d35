#!/usr/bin/env python3
"""Peer benchmark: the party deck in protograf 0.6.0.  Usage: protograf_deck.py CSV OUT.pdf

CSV header: card,term,mode,points (four rows a card).  Needs Python 3.13+, `pip install
protograf==0.6.0` and DejaVu Sans.  59x91 mm cards, 3x3 on A4, grid marks, card backs.
Its text is plain, which is fastest: it neither wraps nor shrinks.
"""

import csv
import sys
from pathlib import Path

if len(sys.argv) != 3:
    sys.exit(__doc__)
src, out = Path(sys.argv[1]), Path(sys.argv[2]).resolve()
del sys.argv[1:]  # protograf parses the command line itself

from protograf import (  # noqa: E402
    Card,
    CardBack,
    Create,
    Data,
    Deck,
    Save,
    T,
    circle,
    polyshape,
    rectangle,
    text,
)

FONT = "DejaVu Sans"

cards = {}
with src.open(newline="", encoding="utf-8") as f:
    for r in csv.DictReader(f):
        cards.setdefault(r["card"], []).extend([r["term"], r["mode"], r["points"]])

# Centred grid; the far margins are a little smaller so that three cards surely fit.
Create(
    filename=out.name,
    paper="A4",
    margin_left=1.65,
    margin_right=1.64,
    margin_top=1.2,
    margin_bottom=1.1,
)
Data(data_list=[[f"{k}{i}" for i in range(4) for k in "TMP"], *cards.values()])
Deck(
    cards=len(cards),
    width=5.9,
    height=9.1,
    stroke="#999999",
    grid_marks=True,
    grid_marks_length=0.5,
)
for i in range(4):
    y = 1.55 + 2 * i
    icons = {
        "draw": polyshape(
            points=[(0.7, y - 0.4), (1.1, y + 0.4), (0.3, y + 0.4)], fill_stroke="#d62828"
        ),
        "explain": circle(cx=0.7, cy=y, radius=0.4, fill_stroke="#1d70b8"),
        "pantomime": rectangle(x=0.3, y=y - 0.4, width=0.8, height=0.8, fill_stroke="#2a9d3f"),
    }
    for mode, icon in icons.items():
        if ids := [n for n, c in enumerate(cards.values(), 1) if c[3 * i + 1] == mode]:
            Card(ids, icon)
    Card(
        "*",
        text(
            text=T(f"{{{{ T{i} }}}}"),
            x=1.25,
            align="left",
            font_name=FONT,
            font_size=11,
            y=y + 0.14,
        ),
        circle(cx=5.3, cy=y, radius=0.35, fill_stroke="#333333"),
        text(
            text=T(f"{{{{ P{i} }}}}"),
            x=5.3,
            y=y + 0.13,
            font_name=FONT,
            font_size=10,
            stroke="#ffffff",
        ),
    )
CardBack(
    "*",
    rectangle(x=0, y=0, width=5.9, height=9.1, fill_stroke="#264653"),
    circle(cx=2.95, cy=4.55, radius=2, fill_stroke="#e9c46a"),
    text(text="PARTY", x=2.95, y=4.78, font_name=FONT, font_size=18),
)
Save(directory=str(out.parent))
