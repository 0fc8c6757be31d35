"""What is wrong with a card: what stops it from printing, and what a shop would query."""

from typing import NamedTuple

from cardforge.model.fields import Row

SAFE_MARGIN = 3.175
"""By how much a shop's cut may drift: the eighth of an inch that DriveThruCards asks for."""
FEWEST_PPI = 200
MOST_INK = 240
"""The four inks together, in per cent, as the strictest shops allow."""
DRAFT_INK = "#d0021b"


class Problem(NamedTuple):
    code: str
    row: Row
    message: str
    subject: str = ""
    """The file or element at fault, if it is not the row. It is reported once for all cards."""
    stops_printing: bool = True
    card: int | None = None
    """None for a row in the pool."""
