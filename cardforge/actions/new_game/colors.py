"""The colours of a new game's cards, all dark enough for white letters."""

import re

_COLOR_WORDS = {
    "#1f5f8b": "blue blau bleu azul water wasser",
    "#a8382c": "red rot rouge rojo fire feuer",
    "#2b7350": "green grün vert verde nature",
    "#64408f": "purple violet lila",
    "#b5601a": "orange",
    "#14747c": "teal türkis",
    "#a3336d": "pink rosa",
    "#5d6673": "grey gray grau",
    "#a88408": "yellow gelb jaune amarillo gold",
    "#6b4a32": "brown braun earth erde",
    "#8b9099": "white weiß blanc blanco",
    "#2e323b": "black schwarz noir negro",
}
PALETTE = tuple(_COLOR_WORDS)
NAMED_COLORS = {word: color for color, words in _COLOR_WORDS.items() for word in words.split()}


def darkened(code: str) -> str | None:
    """Makes a colour such as `#ffcc00` dark enough for white letters."""
    if not re.fullmatch("#[0-9A-Fa-f]{6}", code):
        return None
    red, green, blue = parts = bytes.fromhex(code[1:])
    factor = 140 / max(140, 0.3 * red + 0.59 * green + 0.11 * blue)
    return "#" + bytes(round(part * factor) for part in parts).hex()
