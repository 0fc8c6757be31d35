"""Reading and mixing colours."""

from PIL.ImageColor import getrgb

from cardforge.printing.graphics.drawing import Color


def parse_color(text: str) -> Color | None:
    """Reads a colour written as in CSS, or None if it is none."""
    try:
        channels = getrgb(text.strip())
    except ValueError:
        return None
    return "#" + bytes(channels).hex() if len(channels) == 3 and max(channels) < 256 else None


def rgb(color: Color) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in bytes.fromhex(color[1:]))


def mix(color: Color, other: Color, share: float) -> Color:
    """Mixes `color` with this share (0 to 1) of `other` in it."""
    pairs = zip(rgb(color), rgb(other), strict=True)
    return "#" + bytes(round(255 * (a + (b - a) * share)) for a, b in pairs).hex()


def lightness(color: Color) -> float:
    """Gives a colour's lightness, from 0 for black to 1 for white."""
    red, green, blue = rgb(color)
    return 0.299 * red + 0.587 * green + 0.114 * blue
