"""Named and custom sizes of cards and paper, in millimetres."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from cardforge.model.errors import did_you_mean, quoted

MARGIN = 6.35
"""The edge of the paper that home printers cannot reach."""

_SMALLEST, _LARGEST = 10, 2000
PRINTABLE = f"from {_SMALLEST} to {_LARGEST:,} mm a side"


class Size(NamedTuple):
    width: float
    height: float

    def __str__(self) -> str:
        return f"{self.width:g}x{self.height:g}"

    @property
    def is_landscape(self) -> bool:
        return self.width > self.height

    @property
    def turned(self) -> "Size":
        return Size(self.height, self.width)

    @property
    def upright(self) -> "Size":
        return Size(*sorted(self))

    @property
    def is_printable(self) -> bool:
        return all(_SMALLEST <= side <= _LARGEST for side in self)


CARD_SIZES = {
    "standard": Size(63, 88),
    "poker": Size(63.5, 88.9),
    "bridge": Size(57.15, 88.9),
    "euro": Size(59, 92),
    "tarot": Size(69.85, 120.65),
    "mini": Size(44, 68),
    "mini-american": Size(41, 63),
    "square": Size(70, 70),
}
PAPER_SIZES = {
    "a4": Size(210, 297),
    "letter": Size(215.9, 279.4),
    "a3": Size(297, 420),
    "a5": Size(148, 210),
    "legal": Size(215.9, 355.6),
    "tabloid": Size(279.4, 431.8),
}

_CUSTOM = re.compile(r"(\d+(?:[.,]\d+)?)(?:mm)?[x×](\d+(?:[.,]\d+)?)(mm|cm|in)?")
_UNITS = {None: 1, "mm": 1, "cm": 10, "in": 25.4}


def parse_size(text: str, named: Mapping[str, Size]) -> Size:
    """Reads a name, or `63x88`, or `2.5x3.5in`. Raises ValueError with the cause."""
    word = text.lower().replace(" ", "")
    if word in named:
        return named[word]
    if not (match := _CUSTOM.fullmatch(word)):
        hint = did_you_mean(word, named)
        raise ValueError(f"{quoted(text)} is neither a name nor millimetres such as 63x88; {hint}")
    sides = [
        round(float(side.replace(",", ".")) * _UNITS[match[3]], 3) for side in match.groups()[:2]
    ]
    if not (size := Size(*sides)).is_printable:
        raise ValueError(f"{quoted(text)} is not {PRINTABLE}; for inches write 2.5x3.5in")
    return size
