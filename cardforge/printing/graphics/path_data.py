"""SVG's path syntax (`M0 0 h10 a5 5 0 0 1 ...`), read into an outline."""

import math
import re
from collections.abc import Iterator

from cardforge.model.errors import quoted
from cardforge.printing.graphics.drawing import Outline, Point, Segment, rotate, scale, translate
from cardforge.printing.graphics.outlines import CLOSE

NUMBER = r"[+-]?(?:\d{1,12}(?:\.\d*)?|\.\d+)(?:[eE](?:-\d+|\+?0*\d(?!\d)))?"
_NUMBER = re.compile(rf"[\s,]*({NUMBER})")
_FLAG = re.compile(r"[\s,]*([01])")
_COMMAND = re.compile(r"([MLHVCSQTAZ])([^MLHVCSQTAZ]*)", re.IGNORECASE)
# What each argument is: an x, a y, a plain number or a flag.
_ARGUMENTS = {
    "M": "xy",
    "L": "xy",
    "H": "x",
    "V": "y",
    "Z": "",
    "C": "xyxyxy",
    "S": "xyxy",
    "Q": "xyxy",
    "T": "xy",
    "A": "nnnffxy",
}


def parse_path(data: str) -> Outline:
    """Raises ValueError with the cause."""
    if data.strip()[:1] not in ("M", "m", ""):
        raise ValueError(f"the path {quoted(data)} does not begin with M")
    segments: list[Segment] = []
    x = y = 0.0
    start = handle = (x, y)
    previous = ""
    for letter, given in _commands(data):
        verb = letter.upper()
        origin = {"x": x, "y": y} if letter.islower() else {}
        values = [v + origin.get(role, 0) for role, v in zip(_ARGUMENTS[verb], given, strict=True)]
        if verb in "HV":
            verb, values = "L", [values[0], y] if verb == "H" else [x, values[0]]
        elif verb in "ST":
            verb = "C" if verb == "S" else "Q"
            values[:0] = (2 * x - handle[0], 2 * y - handle[1]) if previous == verb else (x, y)
        segments += _segments(verb, (x, y), values)
        x, y = values[-2:] or start
        if verb == "M":
            start = x, y
        elif verb in "CQ":
            handle = values[-4], values[-3]
        previous = verb
    return tuple(segments)


def _commands(data: str) -> Iterator[tuple[str, list[float]]]:
    """Each command with one set of arguments; a command's letter may stand for several."""
    for letter, rest in _COMMAND.findall(data):
        rest, position = rest.rstrip(", \t\r\n"), 0
        while True:
            values = []
            for role in _ARGUMENTS[letter.upper()]:
                if not (match := (_FLAG if role == "f" else _NUMBER).match(rest, position)):
                    raise ValueError(f"the path cannot be read at {quoted(letter + rest)}")
                values.append(float(match[1]))
                position = match.end()
            yield letter, values
            if position == len(rest):
                break
            letter = {"M": "L", "m": "l", "Z": "L", "z": "l"}.get(letter, letter)


def _segments(verb: str, start: Point, values: list[float]) -> list[Segment]:
    if verb == "Z":
        return [CLOSE]
    if verb == "A":
        return _arc(start, values)
    if verb == "Q":
        (x0, y0), (x1, y1, x2, y2) = start, values
        handles = (x0 + 2 * x1) / 3, (y0 + 2 * y1) / 3, (x2 + 2 * x1) / 3, (y2 + 2 * y1) / 3
        return [("C", (*handles, x2, y2))]
    return [(verb, tuple(values))]


def _arc(start: Point, values: list[float]) -> list[Segment]:
    """Curves along an ellipse, worked out where that ellipse is the unit circle."""
    rx, ry, tilt, large, sweep, x, y = values
    if min(abs(rx), abs(ry)) < 1e-9:
        return [("L", (x, y))]
    to_unit = scale(1 / abs(rx), 1 / abs(ry)) @ rotate(-tilt)
    (x1, y1), (x2, y2) = to_unit.apply(*start), to_unit.apply(x, y)
    half_chord = math.hypot(x2 - x1, y2 - y1) / 2
    if half_chord < 1e-9:
        return [("L", (x, y))]
    radius = max(1, half_chord)
    away = math.sqrt(radius**2 - half_chord**2) / (2 * half_chord) * (-1 if large == sweep else 1)
    cx, cy = (x1 + x2) / 2 - away * (y2 - y1), (y1 + y2) / 2 + away * (x2 - x1)
    begin = math.degrees(math.atan2(y1 - cy, x1 - cx))
    turn = (math.degrees(math.atan2(y2 - cy, x2 - cx)) - begin) % 360 - (0 if sweep else 360)
    back = rotate(tilt) @ scale(abs(rx), abs(ry)) @ translate(cx, cy) @ scale(radius)
    count = max(1, math.ceil(abs(turn) / 90.01))
    step = turn / count
    reach = 4 / 3 * math.tan(math.radians(step) / 4)
    ends = [back @ rotate(begin + index * step) for index in range(count + 1)]
    return [
        ("C", (*ends[i].apply(1, reach), *ends[i + 1].apply(1, -reach), *ends[i + 1].apply(1, 0)))
        for i in range(count)
    ]
