#!/usr/bin/env python3
"""Peer benchmark: the party deck in Typst.  Usage: typst_deck.py CSV OUT.pdf

CSV header: card,term,mode,points (four rows a card).  Needs `pip install typst` and DejaVu Sans.
59x91 mm cards, 3x3 on A4, crop marks, a mirrored back sheet after each front sheet.
Options (environment): FIT=0 no shrink-to-fit; FALLBACK=1 use all system fonts; CMYK=1;
an OUT such as dir/{0p}.png writes one 300 dpi PNG per card front instead.
"""

import csv
import json
import os
import sys
from pathlib import Path

import typst

SOURCE = r"""
#let opt = sys.inputs
#let cards = json(bytes(opt.cards))
#let (W, H) = (59mm, 91mm)
#let (X, Y) = ((210mm - 3 * W) / 2, (297mm - 3 * H) / 2)
#let col(c) = if opt.cmyk == "1" { cmyk(rgb(c)) } else { rgb(c) }
#set document(date: none)
#set text(font: "DejaVu Sans", size: 11pt)
#let icons = (
  draw: polygon(fill: col("#d62828"), (4mm, 0mm), (8mm, 8mm), (0mm, 8mm)),
  explain: circle(radius: 4mm, fill: col("#1d70b8")),
  pantomime: square(size: 8mm, fill: col("#2a9d3f")),
)
#let fit(t) = if opt.fit == "0" { t } else {
  context { text(size: 11pt * calc.min(1, 35.9mm / calc.max(measure(t).width, 1pt)), t) }
}
#let badge(p) = box(width: 7mm, height: 7mm, radius: 3.5mm, fill: col("#333333"),
  align(center + horizon, text(fill: white, size: 10pt, p)))
#let front(rows) = box(width: W, height: H, stroke: 0.3pt + gray, {
  for (i, (term, mode, points)) in rows.enumerate() {
    let y = 15.5mm + i * 20mm
    place(dx: 3mm, dy: y - 4mm, icons.at(mode))
    place(dx: 12.5mm, dy: y - 8mm, box(width: 36mm, height: 16mm, align(horizon, fit(term))))
    place(dx: 49.5mm, dy: y - 3.5mm, badge(points))
  }
})
#let back = box(width: W, height: H, fill: col("#264653"), place(center + horizon,
  box(width: 40mm, height: 40mm, radius: 20mm, fill: col("#e9c46a"),
    align(center + horizon, text(size: 18pt, "PARTY")))))
#let marks = for i in range(4) {
  for y in (Y - 7mm, Y + 3 * H + 2mm) {
    place(dx: X + i * W, dy: y, line(angle: 90deg, length: 5mm, stroke: 0.3pt))
  }
  for x in (X - 7mm, X + 3 * W + 2mm) {
    place(dx: x, dy: Y + i * H, line(length: 5mm, stroke: 0.3pt))
  }
}
#if opt.png == "1" {
  for c in cards { page(width: W, height: H, margin: 0pt, front(c)) }
} else {
  for sheet in cards.chunks(9) {
    for is-back in (false, true) {
      page(paper: "a4", margin: 0pt, {
        marks
        for (i, c) in sheet.enumerate() {
          let k = calc.rem(i, 3)
          place(dx: X + (if is-back { 2 - k } else { k }) * W, dy: Y + calc.quo(i, 3) * H,
            if is-back { back } else { front(c) })
        }
      })
    }
  }
}
"""


def main(src, out):
    cards = {}
    with Path(src).open(newline="", encoding="utf-8") as f:
        for r in csv.DictReader(f):
            cards.setdefault(r["card"], []).append([r["term"], r["mode"], r["points"]])
    png = out.endswith(".png")
    env = os.environ.get
    inputs = {
        "cards": json.dumps(list(cards.values())),
        "fit": env("FIT", "1"),
        "cmyk": env("CMYK", "0"),
        "png": str(int(png)),
    }
    _, warnings = typst.compile_with_warnings(
        SOURCE.encode(),
        output=out,
        sys_inputs=inputs,
        font_paths=[env("FONT_DIR", "/usr/share/fonts/truetype/dejavu")],
        ignore_system_fonts=env("FALLBACK") != "1",
        **({"format": "png", "ppi": 300} if png else {}),
    )
    for w in warnings:
        print("warning:", w, file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
