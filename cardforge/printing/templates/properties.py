"""The keys of a template's elements, and how each one's value is read."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, cast

from cardforge.model.errors import did_you_mean, quoted
from cardforge.model.settings import Settings
from cardforge.printing.graphics.colors import parse_color
from cardforge.printing.graphics.drawing import Color
from cardforge.printing.graphics.svg import parse_path
from cardforge.printing.templates.placement import Length
from cardforge.printing.templates.values import Values
from cardforge.printing.typesetting.shaping import Typeface
from cardforge.printing.typesetting.text import ALIGNMENTS, SPLIT_MARKS, VERTICAL_ALIGNMENTS


class Names(NamedTuple):
    """What the names in an element can refer to."""

    values: Values
    colors: Mapping[str, Color | None]
    typefaces: Mapping[str, Typeface]


Reader = Callable[[Settings, str, Names], Any]
"""Reads one key of a table. A ValueError gives the cause, to follow the key's name."""


def read_color(table: Settings, key: str, named: Mapping[str, Color | None]) -> Color | None:
    text = table.get(key, str)
    if text in named or text == "none":
        return named.get(text)
    if color := parse_color(text):
        return color
    hint = did_you_mean(text, named) if named and text[:1] != "#" else 'write it as "#rrggbb"'
    raise table.error(key, f"is {quoted(text)}, which is no colour; {hint}")


def read_pair(table: Settings, key: str) -> tuple[float, float]:
    numbers = table.get_list(key, float)
    if len(numbers) != 2 or not all(0.01 <= number <= 10_000 for number in numbers):
        raise table.error(key, "must be [width, height], each from 0.01 to 10,000")
    return numbers[0], numbers[1]


def _number(least: float, most: float, kind: type[float] = float) -> Reader:
    def read(table: Settings, key: str, _: Names) -> float:
        if not least <= (number := table.get(key, kind)) <= most:
            raise ValueError(f"is {number:g}, but must be from {least:g} to {most:g}")
        return number

    return read


def _one_of(words: Collection[str]) -> Reader:
    def read(table: Settings, key: str, _: Names) -> str:
        if (word := table.get(key, str)) not in words:
            raise ValueError(f"is {quoted(word)}; {did_you_mean(word, words)}")
        return word

    return read


def _length(table: Settings, key: str, names: Names) -> Length:
    if not isinstance(text := table.values[key], str):
        return Length(_number(-5000, 5000)(table, key, names), 0)
    digits = text.removesuffix("%").strip().removeprefix("-").replace(".", "", 1)
    if not (text.endswith("%") and digits.isdecimal() and abs(float(text[:-1])) <= 5000):
        raise ValueError(f'is {quoted(text)}; write millimetres as 4.5, or a share as "50%"')
    return Length(0, float(text[:-1]) / 100)


def _flag(table: Settings, key: str, _: Names) -> bool:
    return table.get(key, bool)


def _pair(table: Settings, key: str, _: Names) -> tuple[float, float]:
    return read_pair(table, key)


def _color(table: Settings, key: str, names: Names) -> Color | None:
    return read_color(table, key, names.colors)


def _fill(table: Settings, key: str, names: Names) -> object:
    """Reads a colour, or the colours of a gradient."""
    if not isinstance(table.values[key], list):
        return _color(table, key, names)
    if not 2 <= len(stops := table.get_list(key, str)) <= 50:
        raise ValueError('must list from 2 to 50 colours, as in ["gold", "red"]')
    return tuple(
        _color(Settings({key: each}, table.source, table.path), key, names) for each in stops
    )


def _gradient(table: Settings, key: str, names: Names) -> float | str:
    if not isinstance(table.values[key], str):
        return cast(float, _number(-360, 360)(table, key, names))
    return _GRADIENTS[_one_of(_GRADIENTS)(table, key, names)]


def _recolor(table: Settings, key: str, names: Names) -> dict[Color | None, Color | None]:
    swaps = table.table(key)
    for old in swaps.values:
        if not parse_color(old):
            raise swaps.error(old, 'is no colour; write it as "#rrggbb"')
    return {parse_color(old): _color(swaps, old, names) for old in swaps.values}


def _dash(table: Settings, key: str, _: Names) -> tuple[float, ...]:
    if not all(0 <= length <= 1000 for length in table.get_list(key, float)):
        raise ValueError("must list lengths from 0 to 1,000")
    return table.get_list(key, float)


def _phrase(table: Settings, key: str, names: Names) -> object:
    return names.values.phrase(table.get(key, str), bool(table.values.get("markup")))


def _font(table: Settings, key: str, names: Names) -> Typeface:
    return names.typefaces[_one_of(names.typefaces)(table, key, names)]


def _path(table: Settings, key: str, _: Names) -> object:
    try:
        return parse_path(table.get(key, str))
    except ValueError as cause:
        raise ValueError(f"is wrong: {cause}") from None


_GRADIENTS: dict[str, float | str] = {"across": 0, "down": 90, "up": 270, "radial": "radial"}
_EDGES = ("inset", "left", "right", "top", "bottom", "x", "y", "width", "height")
COMMON: dict[str, Reader] = {
    **dict.fromkeys(_EDGES, _length),
    **dict.fromkeys(("square", "bleed", "hidden"), _flag),
    "rotate": _number(-360, 360),
}
_MILLIMETRES = _number(0, 1000)
_PAINT: dict[str, Reader] = {
    "fill": _fill,
    "gradient": _gradient,
    "stroke": _color,
    "stroke_width": _MILLIMETRES,
    "dash": _dash,
    "cap": _one_of(("butt", "round", "square")),
    "join": _one_of(("miter", "round", "bevel")),
    "opacity": _number(0, 1),
}
_CLIP: dict[str, Reader] = {"clip": _one_of(("rect", "ellipse")), "radius": _MILLIMETRES}
_CELLS = {"columns": _number(1, 1000, int), "gap": _number(-1000, 1000), "cell": _pair}

BY_TYPE: dict[str, dict[str, Reader]] = {
    "rect": {**_PAINT, "radius": _MILLIMETRES},
    "ellipse": _PAINT,
    "line": _PAINT,
    "path": {**_PAINT, "d": _path, "view": _pair},
    "text": {
        "text": _phrase,
        "font": _font,
        "size": _number(1, 999),
        "min_size": _number(1, 999),
        "color": _color,
        "align": _one_of(ALIGNMENTS),
        "valign": _one_of(VERTICAL_ALIGNMENTS),
        "leading": _number(0.5, 10),
        "max_lines": _number(1, 1000, int),
        "case": _one_of(("upper", "lower")),
        "split_mark": _one_of(SPLIT_MARKS),
        "split_color": _color,
        "markup": _flag,
        "spell_icons": _flag,
        "break_words": _flag,
        "recolor": _recolor,
        "paragraph_gap": _number(0, 10),
        "stroke": _color,
        "stroke_width": _number(0.01, 20),
    },
    "icon": {"icon": _phrase, "fallback": _phrase, "color": _color, "recolor": _recolor},
    "picture": {
        "file": _phrase,
        "fallback": _phrase,
        "fit": _one_of(("contain", "cover", "stretch")),
        "file_bleed": _number(0, 50),
    },
    "group": {**_CLIP, **_CELLS, "direction": _one_of(("down", "across"))},
    "stack": {"gap": _MILLIMETRES, "valign": _one_of(VERTICAL_ALIGNMENTS)},
    "grid": _CELLS,
    "pattern": {**_CLIP, "tile": _pair, "stagger": _flag},
}
PARENTS = ("group", "pattern", "stack", "grid")
REQUIRED = {"path": "d", "text": "text", "icon": "icon", "picture": "file", "pattern": "tile"}
