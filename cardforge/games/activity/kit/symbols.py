"""The three modes' badges, as the cards show them."""

from cardforge.kit.artwork import Artwork
from cardforge.printing.graphics.drawing import WHITE, Box, Item

MODES = ("draw", "explain", "pantomime")


def mode_badge(art: Artwork, mode: str, box: Box) -> list[Item]:
    return [
        art.icon(f"shape-{mode}", box, mode),
        art.icon(f"mode-{mode}", box.inset(box.width * 0.19), "ink" if art.low_ink else WHITE),
    ]
