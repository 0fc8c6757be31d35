"""The first templates of a new game, as text for its designer to change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, groupby
from statistics import median
from textwrap import wrap
from typing import Any

import tomlkit

from cardforge.actions.new_game.colors import NAMED_COLORS, PALETTE, darkened
from cardforge.actions.new_game.contents import Content, Places
from cardforge.actions.new_game.emoji import spelled_length
from cardforge.printing.sizes import Size
from cardforge.printing.templates.properties import BY_TYPE, COMMON
from cardforge.tables.formats.toml import toml_item
from cardforge.tables.readings.card_table import GROUP_MARK

Element = dict[str, Any]
Elements = Iterator[tuple[str, Element]]

_COLORS = {"ink": "#23272e", "quiet": "#5c5446", "paper": "#fffcf4", "tint": "#f1e9d6"}
_COLORS |= {"rule": "#d6c9a8", "gold": "#f6cf5c"}
_MOST_COLORS = 40
_SMALLEST_TYPE = 5
_TAGS = re.compile(r"</?(b|i|br|em|strong|p|span|color)\b[^<>]*>|%n|&\w+;", re.IGNORECASE)
_MARKUP = re.compile(r"(?<![\w*])\*+[^\s*][^*]*\*|:[^\W\d][\w/#-]*:|\\n")
_AS_MARKUP = {"markup": True, "spell_icons": True}
_HEXAGON, _DIAMOND = "M25 0H75L100 50 75 100H25L0 50Z", "M50 0 100 50 50 100 0 50Z"
_KEYS = {*COMMON, *BY_TYPE["stack"], *BY_TYPE["grid"], "type", "when", "unless", "by"}
_HOW_TO = (
    "Each [draw.NAME] is one element, drawn in this order. Measures are millimetres from the "
    "edges, and sizes are points. {name} stands for a field. A stack fits its elements to each "
    "card. With markup = true, a text takes **bold**, *italic* and :icon:."
)


def card_front(places: Places, accent: str, size: Size) -> str:
    name, cost, kind = places.name, places.cost, places.type
    if kind and not name and not places.subtype:
        name, kind = kind, None
    top = 19 if kind else 17.5 if name or cost else 4.5
    panel = {"left": 3.5, "right": 3.5, "top": top, "bottom": 7}
    heading = {"left": 5, "right": 5, "top": 3.8, "height": 11.8, "font": "bold", "color": "white"}
    if cost:
        heading |= {"left": {"by": cost.field.name, **dict.fromkeys(cost.blanks, 5), "else": 17.5}}
        heading |= {"align": "start"}
    body = {"type": "stack", "inset": 6.4, "top": top + (4.6 if kind else 3), "bottom": 9.8}
    elements: dict[str, Element | None] = {
        "frame": {"type": "rect", "bleed": True, "fill": _fill(places.color)},
        "panel": {"type": "rect", **panel, "radius": 2.6, "fill": "paper"},
        "keyline": {"type": "rect", "inset": 4.5, "top": top + 1, "bottom": 8, "radius": 1.8}
        | {"stroke": "rule", "stroke_width": 0.2},
        "name": _name(name) | heading if name else None,
        "cost": _badge(cost) if cost else None,
        "type-line": _type_line(kind, places.subtype) if kind else None,
        "body": body | {"gap": 2.2} | dict(_body(places.body, places.empty)),
        "footer": {"type": "grid", "left": 5, "right": 5, "bottom": 3.4, "height": 3}
        | dict(_footer(places.footnotes)),
    }
    settings = {"size": list(size), "symbols": places.emoji}
    return _toml(f"The front of a card. {_HOW_TO}", settings, accent, elements)


def card_back(places: Places, accent: str) -> str:
    texts = [each for each in places.back if not each.picture]
    edged = {"type": "rect", "radius": 2.6, "stroke": "gold", "stroke_width": 0.6}
    diamond = {"type": "path", "d": _DIAMOND, "stroke": "gold", "stroke_width": 0.12}
    title = {"left": 11, "right": 11, "height": 22, "font": "bold", "color": "accent"}
    elements = {
        "ground": {"type": "rect", "bleed": True, "fill": "accent"},
        "lattice": {"type": "pattern", "inset": 4.5, "radius": 2.6, "tile": [9, 13.2]}
        | {"diamond": diamond},
        "frame": edged | {"inset": 4.5},
        "plate": edged | {"inset": 9, "fill": "paper"} | ({} if texts else {"height": 26}),
        "title": _text("{deck.title}", 22) | title,
    }
    if texts:
        elements["title"]["when"] = _if_any(*texts)["unless"]
        elements["body"] = {"type": "stack", "inset": 12, "gap": 1.8, **dict(_body(texts))}
    for each in places.back:
        if each.picture:
            art = {"type": "picture", **each.picture, "fit": "cover", "bleed": True}
            elements[_key(each)] = art | _if_any(each)
    settings = {"symbols": texts and places.emoji}
    return _toml("The back. Its title is the deck's, from game.toml.", settings, accent, elements)


def token_side(shape: str, contents: Sequence[Content], width: int, accent: str) -> str:
    """Draws a token as a coloured rim round all that it says. The first content is its name."""
    kinds = [each for each in contents if each.field.choices and not each.picture]
    face: Element = {"type": "ellipse"} if shape == "circle" else {"type": "path", "d": _HEXAGON}
    size = [width, width if shape == "circle" else round(width * 0.866, 2)]
    body: Element = {"type": "stack", "width": "60%", "height": "62%", "gap": 0.4}
    points = 7 + width // 12
    for each in sorted(contents, key=lambda each: not each.picture):
        if each.picture:
            element = {"type": "picture", **each.picture, "height": width / 3.5}
        elif each is contents[0]:
            element = _field_text(each, points) | {"font": "bold", "leading": 1}
        else:
            element = _field_text(each, points - 2, is_labelled=not each.is_rules)
        body[_key(each)] = element | _if_any(each)
    elements = {
        "rim": {"type": "rect", "bleed": True, "fill": _fill([*kinds, *contents][0])},
        "face": face | {"inset": "7%", "fill": "paper", "stroke": "gold", "stroke_width": 0.4},
        "body": body,
    }
    settings = {"shape": shape, "size": size, "symbols": Places(contents).emoji}
    return _toml(f"A token. {_HOW_TO}", settings, accent, elements)


def token_width(contents: Sequence[Content]) -> int:
    """Chooses the smallest usual size that has room for the fullest token."""
    letters = sum(30 if each.picture else max(each.longest, 12) for each in contents)
    return next((width for width in (25, 32, 40, 50) if letters <= width**2 / 10), 63)


def _name(name: Content) -> Element:
    """Words the heading. A column of few values needs its title, as a name does not."""
    is_plain = name.is_name or name.is_untitled or name.is_titled("name")
    is_plain |= name.is_type and name.longest > 2
    return _field_text(name, 16, is_labelled=not is_plain) | {"leading": 1.05} | _if_any(name)


def _badge(cost: Content) -> Element:
    return {
        "type": "group",
        "left": 3.6,
        "top": 3.6,
        "width": 12,
        "height": 12,
        **_if_any(cost),
        "disc": {"type": "ellipse", "fill": "gold", "stroke": "white", "stroke_width": 0.5},
        "value": _field_text(cost, 18) | {"inset": 1.4, "top": 1, "bottom": 3.8, "font": "bold"},
        "caption": _caption(cost, cost.caption.capitalize(), 5.2)
        | {"inset": 0.8, "top": 7.6, "bottom": 2},
    }


def _type_line(kind: Content, subtype: Content | None) -> Element:
    words: object = (
        alone := _phrase(kind, not (kind.is_type or kind.is_untitled) or kind.longest < 3)
    )
    if subtype:
        words = {
            "by": subtype.field.name,
            **dict.fromkeys(subtype.blanks, alone),
            "else": f"{alone} — {_phrase(subtype)}",
        }
    pill = {"type": "rect", "radius": 2.5, "fill": "ink", "stroke": "gold", "stroke_width": 0.3}
    style = {"left": 2, "right": 2, "font": "bold", "color": "white"}
    return {
        "type": "group",
        "left": 8,
        "right": 8,
        "top": 16.7,
        "height": 5,
        **_if_any(kind, subtype),
        "pill": pill,
        "words": _text(words, 8.5) | _AS_MARKUP | style,
    }


def _body(contents: Sequence[Content], empty: Sequence[Content] = ()) -> Elements:
    """Yields the picture, the texts in the sheet's order, the flavour, and the numbers."""
    is_alone = len(contents) == 1
    stats = [each for each in contents if each.is_stat and not each.is_name]
    texts = [each for each in contents if each not in stats and not each.picture]
    prose = [each for each in texts if each.is_prose and not (each.is_flavour or each.is_note)]
    for each in contents:
        if each.picture and not each.is_icon:
            height = 14 if "fallback" in each.picture else 20
            yield _key(each), {"type": "picture", **each.picture, "height": height, **_if_any(each)}
    size = 10 if prose[1:] else 13 if is_alone else 11
    size = 22 if is_alone and contents[0].is_name and contents[0].longest < 30 else size
    for each in sorted(texts, key=lambda each: (each.is_note, each.is_flavour)):
        is_plain = each.is_flavour or (each.is_rules and not prose[1:]) or each.is_name
        if each.field.type == "list" and len(texts) == 1:
            entries = {"type": "group", "repeat": each.field.name, "cell": [50, 9]}
            yield _key(each), entries | {"entry": _text("{item}", 14) | _emoji_keys(each)}
            continue
        is_aside = each.is_flavour or (prose and each not in prose)
        element = _field_text(each, 9 if is_aside else size, is_labelled=not is_plain)
        element |= {"leading": 1.2, "paragraph_gap": 0.4}
        if each.is_note and prose:
            element |= {"size": 7, "color": "quiet"}
        elif each.is_flavour:
            element |= {"font": "italic", "color": "quiet"}
        elif prose[1:] or texts[3:] or max(e.longest for e in texts) > 250:
            element |= {"align": "start"}
        yield _key(each), element | _if_any(each)
    for each in empty:
        yield _key(each), _field_text(each, 9, is_labelled=True) | _if_any(each)
    foot = {} if len(stats) == len(contents) else {"bottom": 0}
    zoom = 1 if foot or stats[9:] else 1.4 if stats[2:] else 2
    groups = groupby(stats, lambda each: each.caption.rpartition(GROUP_MARK)[0])
    for number, (heading, alike) in enumerate(groups, 1):
        group = list(alike)
        if heading:
            caption = _caption(group[0], heading, 8.5) | {"font": "bold", **foot}
            yield f"heading-{number}", caption | _if_any(*group)
        yield f"numbers-{number}", _grid(group, zoom) | foot


def _grid(stats: Sequence[Content], zoom: float) -> Element:
    """Lays out numbers on plates, each under its title."""
    are_wide = any(spelled_length(each.own_caption) > 10 for each in stats)
    columns = min(3 if are_wide else 4, round(4 / zoom))
    cell = [round(16 * zoom), round(10.5 * zoom, 1)]
    grid: Element = {"type": "grid", "columns": columns, "gap": 1.2, "cell": cell}
    for each in stats:
        caption = each.own_caption
        is_sign = spelled_length(caption) < 3 and not caption.isascii() and not caption.isalpha()
        is_word = median(map(spelled_length, each.values)) > 3 and not each.field.is_numeric
        value = _field_text(each, round((10 if is_word else 14) * zoom))
        value |= {"font": "bold", "leading": 0.95}
        grid[_key(each)] = {
            "type": "group",
            **_if_any(each),
            "plate": {"type": "rect", "radius": 1.6, "fill": "tint"},
            "caption": _caption(each, caption, round((11 if is_sign else 6.5) * zoom, 1))
            | {"inset": 0.5, "bottom": "56%", "leading": 0.95}
            | ({"font": "bold"} if is_sign else {"color": "quiet"}),
            "value": ({"type": "picture", **each.picture} if each.picture else value)
            | {"inset": 0.5, "top": "42%"},
        }
    return grid


def _footer(footnotes: Sequence[Content]) -> Elements:
    style = {"color": "white", "align": "start"}
    for each in footnotes:
        words = f"{_literal(each.caption)} {_phrase(each)}"
        yield _key(each), _text(words, 5.5) | style | _emoji_keys(each) | _if_any(each)
    yield "card-code", _text("{card.number} · {card.code}", 5.5) | style | {"align": "end"}


def _fill(content: Content | None) -> object:
    """Gives each value a colour: the one that it names, or else one that no other has."""
    if content is None or not 1 < len(content.values) <= _MOST_COLORS:
        return "accent"
    values = [each for each in content.values if each not in ("by", "else")]
    named = {each: NAMED_COLORS.get(each.lower()) or darkened(each) for each in values}
    free = cycle([color for color in PALETTE if color not in named.values()] or PALETTE)
    colors = {each: color or next(free) for each, color in named.items()}
    return {"by": content.field.name, **colors, "else": "accent"}


def _text(words: object, size: float) -> Element:
    element = {"type": "text", "text": words, "size": size, "min_size": _SMALLEST_TYPE}
    return element | {"break_words": True, "color": "ink", "align": "center"}


def _field_text(content: Content, size: float, is_labelled: bool = False) -> Element:
    element = _text(words := _phrase(content, is_labelled), size)
    is_marked = "**" in words or ":html" in words or any(map(_MARKUP.search, content.values))
    return element | (_AS_MARKUP if is_marked else _emoji_keys(content))


def _caption(content: Content, words: str, size: float) -> Element:
    return _text(_literal(words), size) | _emoji_keys(content)


def _emoji_keys(content: Content) -> Element:
    """Gives the keys under which `[symbols]` stands in for a column's emoji."""
    return _AS_MARKUP if content.emoji else {}


def _phrase(content: Content, is_labelled: bool = False) -> str:
    """Words a column's value, after its title in bold if it needs one."""
    filters = ":words" if content.field.type == "list" else ""
    filters += ":html" if any(map(_TAGS.search, content.values)) else ""
    label = re.sub(r"([*\\])", r"\\\1", _literal(content.caption)) if is_labelled else ""
    return (label and f"**{label}:** ") + f"{{{content.field.name}{filters}}}"


def _literal(words: str) -> str:
    return words.replace("{", "{{").replace("}", "}}")


def _key(content: Content) -> str:
    """Names a column's element, never as a key that its parent might have."""
    name = content.field.name
    return f"{name}-picture" if content.picture else f"{name}-field" if name in _KEYS else name


def _if_any(*contents: Content | None) -> Element:
    """Gives the condition that hides an element on a card that has none of these."""
    blanks = {each.field.name: each.blanks for each in contents if each}
    return {"unless": {name: words if words[1:] else "" for name, words in blanks.items()}}


def _toml(comment: str, top: Element, accent: str, elements: Mapping[str, Element | None]) -> str:
    def table(element: Element) -> Element:
        """Makes a table of each inner element, and leaves other values on one line."""
        return {
            key: table(value) if _is_element(key, value) else toml_item(value)
            for key, value in element.items()
        }

    heading = "".join(f"# {line}\n" for line in wrap(comment, 96))
    draw = {name: table(element) for name, element in elements.items() if element}
    settings = {key: value for key, value in top.items() if value}
    settings |= {"colors": {"accent": accent, **_COLORS}, "draw": draw}
    return f"{heading}\n{tomlkit.dumps(settings)}"


def _is_element(key: str, value: object) -> bool:
    is_table = isinstance(value, dict) and "type" in value and "by" not in value
    return is_table and key not in ("when", "unless")
