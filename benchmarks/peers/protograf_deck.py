#!/usr/bin/env python3
"""Peer benchmark: the party deck in protograf 0.6.0.  Usage: protograf_deck.py CSV OUT.pdf

CSV header: card,term,mode,points (four rows a card).  Needs Python 3.13+, `pip install
protograf==0.6.0` and DejaVu Sans.  59x91 mm cards, 3x3 on A4, grid marks, card backs.
Options (environment): TEXT=plain (default; fastest, no fitting) | wrap | html (shrinks, shapes);
PNG=1 also export a 300 dpi PNG per card beside OUT; CMYK=1.
"""

import csv
import os
import sys

if len(sys.argv) != 3:
    sys.exit(__doc__)
src, out = sys.argv[1], os.path.abspath(sys.argv[2])
del sys.argv[1:]  # protograf parses the command line itself

from protograf import (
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

TEXT, CMYK = os.environ.get("TEXT", "plain"), os.environ.get("CMYK") == "1"
FONT = "DejaVu Sans"


def col(h):
    if not CMYK:
        return h
    rgb = [int(h[i : i + 2], 16) / 255 for i in (1, 3, 5)]
    m = max(rgb)
    return ",".join(str(round(100 * v)) for v in [(m - c) / m for c in rgb] + [1 - m])


cards = {}
with open(src, newline="", encoding="utf-8") as f:
    for r in csv.DictReader(f):
        cards.setdefault(r["card"], []).extend([r["term"], r["mode"], r["points"]])

# Centred grid; the far margins are a little smaller so that three cards surely fit.
Create(
    filename=os.path.basename(out),
    paper="A4",
    color_model="CMYK" if CMYK else "RGB",
    margin_left=1.65,
    margin_right=float(os.environ.get("MR", 1.64)),
    margin_top=1.2,
    margin_bottom=1.1,
)
Data(data_list=[[f"{k}{i}" for i in range(4) for k in "TMP"], *cards.values()])
Deck(
    cards=len(cards),
    width=5.9,
    height=9.1,
    stroke=col("#999999"),
    grid_marks=True,
    grid_marks_length=0.5,
)
for i in range(4):
    y = 1.55 + 2 * i
    icons = {
        "draw": polyshape(
            points=[(0.7, y - 0.4), (1.1, y + 0.4), (0.3, y + 0.4)], fill_stroke=col("#d62828")
        ),
        "explain": circle(cx=0.7, cy=y, radius=0.4, fill_stroke=col("#1d70b8")),
        "pantomime": rectangle(x=0.3, y=y - 0.4, width=0.8, height=0.8, fill_stroke=col("#2a9d3f")),
    }
    for mode, icon in icons.items():
        if ids := [n for n, c in enumerate(cards.values(), 1) if c[3 * i + 1] == mode]:
            Card(ids, icon)
    box = (
        dict(y=y + 0.14)
        if TEXT == "plain"
        else dict(y=y - 0.3, width=3.6, height=1.3, **{TEXT: True})
    )
    Card(
        "*",
        text(text=T("{{ T%d }}" % i), x=1.25, align="left", font_name=FONT, font_size=11, **box),
        circle(cx=5.3, cy=y, radius=0.35, fill_stroke=col("#333333")),
        text(
            text=T("{{ P%d }}" % i),
            x=5.3,
            y=y + 0.13,
            font_name=FONT,
            font_size=10,
            stroke=col("#ffffff"),
        ),
    )
CardBack(
    "*",
    rectangle(x=0, y=0, width=5.9, height=9.1, fill_stroke=col("#264653")),
    circle(cx=2.95, cy=4.55, radius=2, fill_stroke=col("#e9c46a")),
    text(text="PARTY", x=2.95, y=4.78, font_name=FONT, font_size=18),
)
Save(directory=os.path.dirname(out), cards=os.environ.get("PNG") == "1", dpi=300)
