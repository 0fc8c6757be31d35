"""The print shops that take images, and the cards that each makes."""

from typing import NamedTuple

from cardforge.model.errors import CardforgeError
from cardforge.printing.sizes import CARD_SIZES, Size, parse_size

DPI = 300
_NEAR_ENOUGH = 1.0


class Shop(NamedTuple):
    name: str
    bleed: float
    """In pixels."""
    sizes: tuple[str, ...]
    most_cards: int | None = None

    def like(self, size: Size) -> str | None:
        """Names its card of that size, whichever way up."""
        for name in self.sizes:
            pairs = zip(parse_size(name, CARD_SIZES), sorted(size), strict=True)
            if all(abs(own - given) <= _NEAR_ENOUGH for own, given in pairs):
                return name
        return None

    def card(self, size: Size | None) -> Size:
        """Gives the size upright, as the shop takes it; poker, unless one is asked for."""
        if name := self.like(size) if size else "poker":
            return parse_size(name, CARD_SIZES)
        raise CardforgeError(
            f"--size: no card of {size} mm is known for {self.name}; "
            f"choose from {', '.join(self.sizes)}"
        )


_COMMON = ("poker", "bridge", "tarot", "1.75x2.5in")
SHOPS = {
    "gamecrafter": Shop(
        "The Game Crafter", 37.5, (*_COMMON, "1.25x1.75in", "3.5x3.5in", "3.5x5.5in")
    ),
    "mpc": Shop("MakePlayingCards", 36, (*_COMMON, "2x3.5in", "3.5x5.75in"), 612),
}
