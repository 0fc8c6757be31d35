"""The templates of a kind of deck that names none: every printed field, plainly."""

from typing import Any

from cardforge.model.fields import Field
from cardforge.model.game import Kind
from cardforge.model.settings import Settings

Table = dict[str, Any]

_SOURCE = "the plain template"
_GREY = "#666666"
_FRAME = {"type": "rect", "inset": 3, "radius": 3, "stroke": _GREY, "stroke_width": 0.3}
_SHARE_OF_HEIGHT = {"text": 4, "list": 3}
_MOST_SHARES = 15  # With more, a share is lower than a line of 8 pt.


def plain_front(kind: Kind) -> Settings:
    title = kind.role("split") if kind.label == kind.role("term") else None
    heading = _text(f"{{{title or kind.label}}}", font="bold", size=16)
    shown = (kind.label, title)
    details = [kind.fields[name] for name in kind.printed if name not in shown]
    if kind.rows_per_card > 1:
        line = _text(" · ".join(f"{{{field.name}:words}}" for field in details), size=8)
        content = {
            "repeat": "rows",
            "heading": heading | {"size": 13, "bottom": "28%"},
            "details": line | {"top": "72%", "valign": "top", "color": _GREY},
        }
    else:
        content = {
            "heading": heading | {"bottom": "72%" if details else 0},
            "details": {"type": "group", "top": "30%", **_stacked(details)},
        }
    corner = _text("{card.number} {card.code}", size=5.5, color=_GREY, bottom=4, height=3)
    body = {"type": "group", "inset": 5, "bottom": 8, **content}
    return Settings({"draw": {"frame": _FRAME, "body": body, "corner": corner}}, _SOURCE)


def plain_back() -> Settings:
    title = _text("{deck.title}", font="bold", size=20, inset=7)
    # The name stays: with another back, a reprinted card would be known in the hand.
    name = _text("{deck.name}", size=8, color=_GREY, inset=6, top="80%")
    return Settings({"draw": {"frame": _FRAME, "title": title, "name": name}}, _SOURCE)


def _text(text: str, **properties: Any) -> Table:
    return {"type": "text", "text": text, "align": "center", **properties}


def _stacked(fields: list[Field]) -> Table:
    """Stacks the fields. Where that leaves a line too low, short ones stand side by side."""
    shares = [_SHARE_OF_HEIGHT.get(field.type, 1) for field in fields]
    across = 1 if sum(shares) <= _MOST_SHARES else 3
    short = [field for field in fields if across > 1 and field.type not in _SHARE_OF_HEIGHT]
    lines = [[field] for field in fields if field not in short]
    lines += [short[start : start + across] for start in range(0, len(short), across)]
    shares = [_SHARE_OF_HEIGHT.get(line[0].type, 1) for line in lines]
    crowded = {} if across == 1 else {"size": 9, "min_size": 4}
    return {
        f"{field.name} field": _text(
            f"{{{field.name}:words}}"
            if field.type in _SHARE_OF_HEIGHT
            else f"{field.name}: {{{field.name}}}",
            size=11,
            top=f"{100 * sum(shares[:index]) / sum(shares):f}%",
            height=f"{100 * shares[index] / sum(shares):f}%",
            left=f"{100 * place / len(line):f}%",
            width=f"{100 / len(line):f}%",
            unless={field.name: ""},
        )
        | crowded
        for index, line in enumerate(lines)
        for place, field in enumerate(line)
    }
