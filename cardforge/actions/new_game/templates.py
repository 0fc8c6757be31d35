"""The first templates of a new game, as text for its designer to change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from textwrap import wrap
from typing import Any

import tomlkit

from cardforge.model.fields import Field, members
from cardforge.tables.formats.toml import toml_item

_COLOR_WORDS = {
    "#1f5f8b": "blue blau water wasser",
    "#b23a2e": "red rot fire feuer",
    "#2b7a4b": "green grün nature",
    "#6b3f98": "purple violet lila",
    "#a85f00": "orange brown braun",
    "#14747c": "teal türkis",
    "#a3336d": "pink rosa",
    "#4f5866": "grey gray grau white weiß",
    "#9a7b00": "yellow gelb gold",
    "#23272e": "black schwarz",
}
_PALETTE = tuple(_COLOR_WORDS)
_NAMED_COLORS = {word: color for color, words in _COLOR_WORDS.items() for word in words.split()}
_MARGIN, _WIDTH, _TOP, _BOTTOM, _GAP = 5, 53, 19.5, 80.5, 1.5
_TILE, _TILES_A_ROW, _MOST_TILES, _LABELS_HEIGHT, _LEAST_PICTURE = 10, 4, 8, 4, 16
_LONGEST_TITLE, _LONGEST_VALUE, _LONGEST_LINE = 48, 6, 26
_SIZES = (20, 14, 12, 10, 9, 8, 7, 6)
_MM_A_POINT = 0.353
_FLAVOUR = re.compile("flavou?r|lore|quote|zitat")

Element = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Content:
    """A field, and what the cards hold in it."""

    field: Field
    caption: str
    values: Sequence[str]
    picture: Mapping[str, str] | None = None
    """For a field that names pictures, the `file` and `fallback` of its element."""
    is_hidden: bool = False

    @property
    def longest(self) -> int:
        return max(map(len, self.values))

    def height(self, size: float) -> float:
        """About what its fullest value needs, in mm."""
        if self.picture:
            return _LEAST_PICTURE
        if self.field.type == "list":
            return max(len(members(each)) for each in self.values) * size * _MM_A_POINT * 1.45
        letters = int(_WIDTH / (size * _MM_A_POINT * 0.53))
        fullest = sorted(self.values, key=lambda each: len(each) + letters * each.count("\n"))[-20:]
        lines = (sum(len(wrap(line, letters)) or 1 for line in e.split("\n")) for e in fullest)
        return max(lines) * size * _MM_A_POINT * 1.25 + 0.5


def starter_front(
    contents: Sequence[Content], all_there_are: Sequence[Content]
) -> tuple[str, list[Content]]:
    """The template, and those of `contents` that it shows. The very first names the card."""
    title = next((each for each in all_there_are[:1] if each in contents and _is_title(each)), None)
    title = title if len(contents) > 1 else None  # Alone, it fills the card.
    rest = [each for each in contents if each is not title]
    tiles = [each for each in rest if _is_value(each) and contents[1:]][:_MOST_TILES]
    labels = [each for each in rest if each.field.choices and not _is_value(each)][:3]
    top = _TOP + (_LABELS_HEIGHT + _GAP if labels else 0)
    bottom = _BOTTOM - ceil(len(tiles) / _TILES_A_ROW) * (_TILE + _GAP)
    others = [
        each for each in rest if each not in tiles + labels and not (tiles and _is_value(each))
    ]
    blocks, size = _fitting(others, bottom - top)
    choices = [each for each in labels[0].field.choices if each != "by"] if labels else []
    colors = _colors(choices)
    fill = {"by": labels[0].field.name, **colors, "else": "accent"} if labels else "accent"
    heading = (
        _text(title, size=15)
        if title
        else {"type": "text", "text": "{deck.title}", "size": 13, "min_size": 5}
    )
    elements = {
        "top-band": {"type": "rect", "top": 0, "height": 17.5, "bleed": True, "fill": fill},
        "card-title": heading
        | _box(4, 11.5)
        | {"font": "bold", "color": "white", "align": "center"},
        **dict(_labels(labels)),
        **dict(_blocks(blocks, size, top, bottom)),
        **dict(_tiles(tiles, bottom + _GAP)),
        "card-code": {"type": "text", "text": "{card.number} · {card.code}", **_box(81.5, 2.8)}
        | {"size": 5.5, "color": "quiet", "align": "end"},
    }
    for name in elements.keys() & {each.field.name for each in contents if each.is_hidden}:
        elements[name]["hidden"] = True
    shown = [each for each in contents if each is title or each in tiles + labels + blocks]
    unshown = ", ".join(f"{{{each.field.name}}}" for each in all_there_are if each not in shown)
    comment = (
        "The front of a card of 63 × 88 mm. Each [draw.NAME] is one element, drawn in this order. "
        "Measures are millimetres from the card's edges, and sizes are points; text shrinks to "
        "its min_size if it must. {name} stands for a field of the card. With markup = true, a "
        "text takes **bold**, *italic* and :icon:."
    )
    return _toml(
        f"{comment} No room was left for {unshown}." if unshown else comment, elements
    ), shown


def starter_back() -> str:
    frame = {"type": "rect", "inset": 5, "radius": 3, "stroke": "white", "stroke_width": 0.5}
    title = {"type": "text", "text": "{deck.title}", "inset": 9, "font": "bold", "size": 26}
    elements: dict[str, Element] = {
        "ground": {"type": "rect", "bleed": True, "fill": "accent"},
        "frame": frame,
        "title": title | {"min_size": 5, "color": "white", "align": "center"},
    }
    return _toml("The back, the same for every card. Its title is the one in game.toml.", elements)


def _colors(choices: Sequence[str]) -> dict[str, str]:
    """A choice that names a colour gets it, and the others share what is left."""
    named = {each: _NAMED_COLORS[each.lower()] for each in choices if each.lower() in _NAMED_COLORS}
    free = (color for color in _PALETTE if color not in named.values())
    return {each: named.get(each) or next(free, "accent") for each in choices}


def _is_title(content: Content) -> bool:
    return (
        content.longest <= _LONGEST_TITLE and not content.picture and content.field.type != "list"
    )


def _is_value(content: Content) -> bool:
    """A number or the like, which says nothing without its caption."""
    if content.field.choices and not {each.lower() for each in content.values} & {"yes", "true"}:
        return content.longest < 3
    is_short = content.longest <= _LONGEST_VALUE and content.field.type != "list"
    return content.field.is_numeric or (is_short and not content.picture)


def _is_line(content: Content) -> bool:
    return content.longest <= _LONGEST_LINE and content.field.type != "list" and not content.picture


def _fitting(contents: Sequence[Content], room: float) -> tuple[list[Content], float]:
    """As many as have room, in the largest type at which they do. Short lines yield first."""

    def need(chosen: Sequence[Content], size: float) -> float:
        return sum(each.height(_size_of(each, size, chosen)) + _GAP for each in chosen) - _GAP

    chosen: list[Content] = []
    for each in sorted(contents, key=_is_line):
        is_second_picture = each.picture and any(other.picture for other in chosen)
        if not is_second_picture and need([*chosen, each], 7 if _is_line(each) else 6) <= room:
            chosen.append(each)
    # A picture is to have more than its least height, and a card of several texts small type.
    spare = 10 if any(each.picture for each in chosen) else 0
    sizes = _SIZES[3 if spare or chosen[2:] else 2 if chosen[1:] else 1 :]
    sizes = _SIZES if len(chosen) == 1 and _is_line(chosen[0]) else sizes
    size = next((each for each in sizes if need(chosen, each) + spare <= room), _SIZES[-1])
    return sorted((e for e in contents if e in chosen), key=lambda each: not each.picture), size


def _labels(labels: Sequence[Content]) -> Iterator[tuple[str, Element]]:
    aligns = (["center"], ["start", "end"], ["start", "center", "end"])[len(labels) - 1]
    for index, each in enumerate(labels):
        width = _WIDTH / len(labels)
        box = {
            "left": _MARGIN + index * width,
            "width": width,
            "top": _TOP,
            "height": _LABELS_HEIGHT,
        }
        style = {"font": "bold", "color": "quiet", "align": aligns[index]}
        yield each.field.name, _text(each, size=8, min_size=4) | box | style


def _blocks(
    blocks: Sequence[Content], size: float, top: float, bottom: float
) -> Iterator[tuple[str, Element]]:
    """Spare room goes to the picture, or else is shared by the longer texts."""
    heights = [each.height(_size_of(each, size, blocks)) for each in blocks]
    growing = [e for e in blocks if e.picture] or [e for e in blocks if not _is_line(e)] or blocks
    spare = bottom - top - sum(heights) - _GAP * (len(blocks) - 1)
    for each, least in zip(blocks, heights, strict=True):
        height = least + (spare / len(growing) if each in growing else 0)
        yield (
            each.field.name,
            _block(each, _size_of(each, size, blocks), len(blocks) == 1, _box(top, height)),
        )
        top += height + _GAP


def _block(content: Content, size: float, is_alone: bool, box: Element) -> Element:
    style, unless = {"color": "ink", "align": "center"}, {"unless": {content.field.name: ""}}
    if content.picture:
        return {"type": "picture", **content.picture, **box, "fit": "contain", **unless}
    if content.field.type == "list":
        entry = {"type": "text", "text": "{item}", "size": size, "min_size": 5, **style}
        return {
            "type": "group",
            "repeat": content.field.name,
            **box,
            "cell": [_WIDTH, 10],
            "entry": entry,
        }
    if _is_line(content) and not is_alone and not _FLAVOUR.search(content.field.name):
        captioned = {"text": f"{_caption(content, 20)}: {{{content.field.name}}}"}
        return _text(content, size=size) | captioned | box | style | unless
    flavour = {"font": "italic", "color": "quiet"} if _FLAVOUR.search(content.field.name) else {}
    return _text(content, size=size) | box | style | flavour


def _size_of(content: Content, size: float, blocks: Sequence[Content]) -> float:
    is_aside = _is_line(content) or _FLAVOUR.search(content.field.name)
    return min(size, 8) if is_aside and len(blocks) > 1 else size


def _tiles(tiles: Sequence[Content], top: float) -> Iterator[tuple[str, Element]]:
    across = ceil(len(tiles) / ceil(len(tiles) / _TILES_A_ROW)) if tiles else 1
    width = min((_WIDTH + _GAP) / across - _GAP, 17)
    for index, each in enumerate(tiles):
        row, column = divmod(index, across)
        in_row = min(across, len(tiles) - row * across)
        left = _MARGIN + (_WIDTH + _GAP - in_row * (width + _GAP)) / 2 + column * (width + _GAP)
        caption = {
            "type": "text",
            "text": _caption(each, 13),
            "inset": 0.4,
            "top": 0.8,
            "height": 3,
        }
        yield (
            each.field.name,
            {
                "type": "group",
                "unless": {each.field.name: ""},
                "left": left,
                "width": width,
                "top": top + row * (_TILE + _GAP),
                "height": _TILE,
                "plate": {"type": "rect", "radius": 1.5, "fill": "tint"},
                "caption": caption
                | {"size": 6, "min_size": 4, "color": "quiet", "align": "center"},
                "value": _text(each, size=13, min_size=4)
                | {"top": 3.5, "font": "bold", "color": "ink", "align": "center"},
            },
        )


def _text(content: Content, size: float, min_size: float = 5) -> Element:
    return {"type": "text", "text": f"{{{content.field.name}}}", "size": size, "min_size": min_size}


def _caption(content: Content, longest: int) -> str:
    caption = re.sub(r"[^\w%#/.+-]+|_", " ", content.caption).strip() or content.field.name
    return caption if len(caption) <= longest else f"{caption[: longest - 1].rstrip()}…"


def _box(top: float, height: float) -> Element:
    return {"left": _MARGIN, "right": _MARGIN, "top": top, "height": height}


def _toml(comment: str, elements: Mapping[str, Element]) -> str:
    colors = {"accent": _PALETTE[0], "ink": "#23272e", "quiet": "#5d6570", "tint": "#edf0f4"}
    heading = "".join(f"# {line}\n" for line in wrap(comment, 96))
    draw = {
        name: {key: toml_item(_rounded(value)) for key, value in element.items()}
        for name, element in elements.items()
    }
    return f"{heading}\n{tomlkit.dumps({'colors': colors, 'draw': draw})}"


def _rounded(value: object) -> object:
    """Rounds every measure in a value to a tenth of a millimetre."""
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, float):
        return int(tenths) if (tenths := round(value, 1)).is_integer() else tenths
    return value
