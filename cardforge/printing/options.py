"""How cards are to be printed."""

import re
from pathlib import Path
from typing import NamedTuple

from cardforge.model.errors import did_you_mean, quoted
from cardforge.printing.sizes import CARD_SIZES, PAPER_SIZES, Size, parse_size

CHOICES = {
    "layout": ("duplex", "fronts", "backs", "fold", "shop"),
    "flip": ("long", "short"),
    "ink": ("full", "low"),
}
FLAGS = ("cmyk", "pdfx", "back_first")
LARGEST_OFFSET = 10
LARGEST_GAP = 30

_MILLIMETRES = r"\s*([+-]?(?:\d+\.?\d*|\.\d+))\s*(?:mm)?\s*"


class PrintOptions(NamedTuple):
    size: Size | None = None
    """None for the size that the deck's template is written for."""
    paper: Size = PAPER_SIZES["a4"]
    layout: str = "duplex"
    flip: str = "long"
    offset: tuple[float, float] = (0, 0)
    """Moves the backs right and down on their page."""
    ink: str = "full"
    cmyk: bool = False
    gap: float = 0
    """Between the cards on a sheet, of which each card's bleed takes half."""
    profile: Path | None = None
    """The ICC profile of the shop's press."""
    pdfx: bool = False
    back_first: bool = False
    draft: bool = False
    """Whether to draw cards in spite of their errors, and mark them."""
    keeps_earlier: bool = True
    """Whether a PDF of other cards that is in the way is kept."""

    @property
    def flips_sideways(self) -> bool:
        """Whether a sheet turns over like a book's page, and not like a calendar's."""
        return (self.flip == "long") == (self.paper.width <= self.paper.height)


def parse_option(name: str, text: str) -> object:
    """Reads the value of an option as users write it. Raises ValueError with the cause."""
    if name in CHOICES:
        if text.lower() not in CHOICES[name]:
            raise ValueError(f"{quoted(text)} is unknown; {did_you_mean(text, CHOICES[name])}")
        return text.lower()
    if name == "profile":
        return Path(text)
    if name == "gap":
        return _gap(text)
    if name == "offset":
        return _offset(text)
    return parse_size(text, CARD_SIZES if name == "size" else PAPER_SIZES)


def _gap(text: str) -> float:
    match = re.fullmatch(_MILLIMETRES, text.replace(",", "."))
    if not (match and 0 <= float(match[1]) <= LARGEST_GAP):
        raise ValueError(f"{quoted(text)} is not from 0 to {LARGEST_GAP} millimetres")
    return float(match[1])


def _offset(text: str) -> tuple[float, float]:
    if not (match := re.fullmatch(f"{_MILLIMETRES},{_MILLIMETRES}", text.replace("−", "-"))):
        raise ValueError(f"{quoted(text)} is not X,Y in millimetres, such as 0.5,-1")
    x, y = map(float, match.groups())
    if max(abs(x), abs(y)) > LARGEST_OFFSET:
        raise ValueError(f"{quoted(text)} is past the limit of {LARGEST_OFFSET} mm")
    return x, y
