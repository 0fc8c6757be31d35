"""Styled lines of text, measured in terminal cells."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, zip_longest

import wcwidth

from cardforge.terminal.safe import one_line

Piece = tuple[str, str]
"""A style and its text. Styles only ever repeat what the text says, for screens without colour."""
Line = list[Piece]

BOLD, FAINT, MARKED, ALERT = "bold", "ansibrightblack", "reverse", "bold ansired"


def plain(text: str, style: str = "") -> Line:
    return [(style, text)]


def width_of(line: Line) -> int:
    return sum(wcwidth.width(text) for _, text in line)


def padded(line: Line, width: int) -> Line:
    """Pads to exactly `width` cells; what does not fit ends in an ellipsis.

    A full screen is drawn past the safe streams, so control characters are spelled out here.
    """
    line = [(style, one_line(text)) for style, text in line]
    if width_of(line) > width:
        starts = accumulate((width_of([piece]) for piece in line), initial=0)
        cut = zip(line, (max(width - 1 - start, 0) for start in starts), strict=False)
        line = [*((style, wcwidth.clip(text, 0, room)) for (style, text), room in cut), ("", "…")]
    return [*line, ("", " " * (width - width_of(line)))]


def spread(left: Line, right: Line, width: int, filler: str = " ") -> Line:
    """Puts `left` and `right` at the ends of one line."""
    gap = width - width_of(left) - width_of(right)
    if gap < 1:
        return [*padded(left, width - width_of(right) - 1), ("", " "), *right]
    return [*left, (FAINT, filler * gap), *right]


def ruled(title: Line, width: int, note: Line | None = None) -> Line:
    right = [("", " "), *note, (FAINT, " ─")] if note else []
    return spread([(FAINT, "─ "), *title, ("", " ")], right, width, "─")


def flowed(units: Iterable[Line], width: int, gap: str = " ") -> list[Line]:
    """Sets units side by side, on as many lines as they need."""
    lines: list[Line] = []
    for unit in units:
        if lines and width_of(lines[-1]) + len(gap) + width_of(unit) <= width:
            lines[-1] += [("", gap), *unit]
        else:
            lines.append(list(unit))
    return lines


def wrapped(text: str, width: int, style: str = "") -> list[Line]:
    return flowed((plain(word, style) for word in text.split()), width)


def key_hints(keys: Iterable[tuple[str, str]], width: int) -> list[Line]:
    return flowed(([(BOLD, key), ("", f" {meaning}")] for key, meaning in keys), width, "   ")


def sized(lines: Sequence[Line], height: int) -> list[Line]:
    """Cuts or fills to exactly `height` lines."""
    return [*lines[:height], *([] for _ in range(height - len(lines)))]


def in_columns(cells: Sequence[Line], chosen: int, width: int, height: int) -> list[Line]:
    """Sets cells down one column or several; of too many, the page with the chosen one."""
    columns = max(1, width // (max(map(width_of, cells)) + 1))
    is_paged = len(cells) > columns * height
    rows = height - is_paged
    page, pages = chosen // (columns * rows), -(-len(cells) // (columns * rows))
    shown = cells[page * columns * rows :][: columns * rows]
    lines = [
        [piece for cell in shown[row::rows] for piece in padded(cell, width // columns)]
        for row in range(rows)
    ]
    return [*lines, plain(f"  ↓ {page + 1}/{pages}", FAINT)] if is_paged else lines


def beside(left: Sequence[Line], right: Sequence[Line], width: int) -> list[Line]:
    return [spread(one or [], other or [], width) for one, other in zip_longest(left, right)]


def blocks(dots: Sequence[Sequence[object]]) -> list[str]:
    """Draws rows of square dots as text, two rows a line."""
    pairs = zip_longest(dots[::2], dots[1::2], fillvalue=())
    return ["".join(" ▀▄█"[bool(a) + 2 * bool(b)] for a, b in zip_longest(*pair)) for pair in pairs]


def stacked(parts: Sequence[Sequence[Line]], height: int) -> list[Line]:
    """Stacks the blocks, with a blank line between as many as there is room for."""
    spare = height - sum(map(len, parts))
    lines: list[Line] = []
    for index, block in enumerate(parts):
        lines += [[], *block] if 0 < index <= spare else block
    return sized(lines, height)
