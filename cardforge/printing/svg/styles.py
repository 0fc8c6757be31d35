"""An SVG's CSS, settled on each element in the plain forms that resvg and svgelements both read.

Both pass over what they do not know. So whatever cannot be put plainly is noted on its element.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2
from tinycss2.color4 import parse_color

from cardforge.model.errors import quoted

_LEFT_OUT = "data-left-out"
_LONGEST_VARIABLE = 1000
_COLORS = ("fill", "stroke", "color", "stop-color", "flood-color", "lighting-color")
_GEOMETRY = ("x", "y", "width", "height", "cx", "cy", "r", "rx", "ry", "d")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,\s*((?:[^()]|\([^()]*\))*))?\)")
_WIDE_COLOR = re.compile(r"(?i)\b(?:(?:ok)?l(?:ab|ch)|color|color-mix|light-dark)\(")
_DEGREES = {"deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}
_ONE_AXIS = {
    "translatex": "translate({} 0)",
    "translatey": "translate(0 {})",
    "scalex": "scale({} 1)",
    "scaley": "scale(1 {})",
    "rotatez": "rotate({})",
}
# A card is like a light screen, on which nothing moves.
_MEDIA_THAT_HOLD = re.compile(r"(only )?(all|screen)|\(prefers-color-scheme: ?light\)")
_MEDIA_THAT_FAIL = re.compile(r"(only )?print|.*(prefers-|forced-colors|-ms-high-contrast).*")
_BEYOND_RESVG = re.compile(
    r"calc\(|^(?:x|y|c[xy]|r[xy]?|width|height|stroke-width|font-size):[\d.]+(?:rem|ch|v[a-z]+)$"
    r"|non-scaling-stroke|^transform-box:(?!view)|^clip-path:(?!url|none|$)"
    r"|^transform:.*?(?:%|3d|perspective|rotate[XY]|skew\(|\dr?em)"
    r"|^(?:rotate|scale|translate|offset-path|text-transform|text-shadow):(?=[^n])"
    r"|^animation(?:-name)?:(?!none)"
)
_ANIMATIONS = ("set", "animate", "animateTransform", "animateMotion")


def settle_styles(root: Element) -> None:
    """Rewrites elements so that none depends on a style sheet, a class or a variable."""
    sheets = [each.text or "" for each in root.iter() if _name(each) == "style"]
    matcher = cssselect2.Matcher()
    for sheet in sheets:
        _add_rules(tinycss2.parse_stylesheet(sheet, True, True), matcher, root)
    declared = {
        each.etree_element: _declared(each, matcher)
        for each in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
    }
    # What a <use> shows takes its variables from there.
    of_uses: dict[str, Mapping[str, str]] = {}
    for element, variables in _scopes(root, {}, declared, {}):
        if _name(element) == "use":
            link = "".join(value for key, value in element.items() if key.endswith("href"))
            if of_uses.setdefault(link[1:], variables) != variables:
                leave_out(element, "different variables for each <use>")
    for element, variables in _scopes(root, {}, declared, of_uses):
        _settle(element, declared[element], variables)


def leave_out(element: Element, what: str) -> None:
    element.set(_LEFT_OUT, f"{element.get(_LEFT_OUT, '')}\n{what}")


def left_out(root: Element) -> list[str]:
    """Lists what only a browser draws. Raises ValueError for a colour that would turn black."""
    for element in root.iter():
        if found := _WIDE_COLOR.search(" ".join(element.get(name, "") for name in _COLORS)):
            raise ValueError(f"has a colour in {found[0]}); write it as #rrggbb")
    notes = (element.get(_LEFT_OUT, "").splitlines() for element in root.iter())
    return sorted({what for each in notes for what in each if what})


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _add_rules(rules: Iterable[Any], matcher: Any, root: Element) -> None:
    for rule in rules:
        if rule.type == "qualified-rule":
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:
                leave_out(root, f"the selector {_text(rule.prelude)[:40]}")
                continue
            declarations = _declarations(rule.content)
            for selector in selectors:
                if selector.pseudo_element is None:
                    matcher.add_selector(selector, declarations)
        elif rule.type == "at-rule":
            keyword, query = rule.lower_at_keyword, _text(rule.prelude).lower()
            if keyword == "media" and _MEDIA_THAT_HOLD.fullmatch(query):
                _add_rules(tinycss2.parse_rule_list(rule.content or ()), matcher, root)
            elif keyword in ("import", "supports", "layer", "container") or (
                keyword == "media" and not _MEDIA_THAT_FAIL.fullmatch(query)
            ):
                leave_out(root, f"@{keyword}")


def _text(tokens: Any) -> str:
    return " ".join(tinycss2.serialize(each for each in tokens if each.type != "comment").split())


def _declarations(css: Any) -> list[tuple[bool, str, str]]:
    """Lists whether each is important, its name and its value."""
    return [
        (each.important, each.name if each.name[:2] == "--" else each.lower_name, _text(each.value))
        for each in tinycss2.parse_blocks_contents(css)
        if each.type == "declaration"
    ]


def _declared(element: Any, matcher: Any) -> list[tuple[str, str]]:
    """Lists an element's declarations in the order of the cascade: the last one wins."""
    found = [each for *_, declarations in matcher.match(element) for each in declarations]
    found += _declarations(element.etree_element.get("style", ""))
    return [(name, value) for _, name, value in sorted(found, key=lambda each: each[0])]


def _scopes(
    element: Element,
    inherited: Mapping[str, str],
    declared: Mapping[Element, list[tuple[str, str]]],
    of_uses: Mapping[str, Mapping[str, str]],
) -> Iterator[tuple[Element, Mapping[str, str]]]:
    """Yields each element, with the variables that hold there."""
    own = {name: value for name, value in declared[element] if name.startswith("--")}
    given = of_uses.get(element.get("id", "#"), {})
    variables = {**inherited, **given, **own} if own or given else inherited
    yield element, variables
    for child in element:
        yield from _scopes(child, variables, declared, of_uses)


def _settle(
    element: Element, declared: list[tuple[str, str]], variables: Mapping[str, str]
) -> None:
    element.attrib.pop("class", None)
    attributes, style = element.attrib, dict[str, str]()
    for name, value in element.items():
        value = _filled_in(value, variables)
        attributes[name] = (_plain_color(value) or value) if name in _COLORS else value
    for name, value in declared:
        value = _filled_in(value, variables)
        if value in ("inherit", "unset"):
            attributes.pop(name, None)
            style.pop(name, None)
        elif name in _COLORS:
            # Design programs write a wide colour after a plain one, which then holds.
            if color := _plain_color(value):
                attributes[name] = color
            elif _WIDE_COLOR.search(value):
                attributes.setdefault(name, value)
        elif name in _GEOMETRY and _name(element) != "svg":
            attributes[name] = re.sub(r"^path\(\s*\"|\"\s*\)$", "", value)
        elif name in ("display", "visibility"):
            attributes[name] = value
        elif name == "transform":
            attributes[name] = _plain_transform(value)
        elif not name.startswith("-"):
            style.pop(name, None)  # so that it follows any shorthand that it overrides
            style[name] = value
    attributes["style"] = ";".join(f"{name}:{value}" for name, value in style.items())
    _note_the_unknown(element, style)


def _note_the_unknown(element: Element, style: Mapping[str, str]) -> None:
    # The card decides on a drawing's size, and some attributes only share a property's name.
    harmless = ("style", "scale", "rotate", *(_GEOMETRY if _name(element) == "svg" else ()))
    properties = {name: value for name, value in element.items() if name not in harmless}
    properties |= {name: value for name, value in style.items() if name not in _GEOMETRY}
    for name, value in properties.items():
        if _BEYOND_RESVG.search(declaration := f"{name}:{value[:200]}"):
            leave_out(element, quoted(declaration))
    if "pathLength" in properties and properties.get("stroke-dasharray", "none") != "none":
        leave_out(element, "pathLength")
    if _name(element) in _ANIMATIONS:
        leave_out(element, "animation")


def _filled_in(value: str, variables: Mapping[str, str]) -> str:
    def value_of(use: re.Match[str]) -> str:
        return variables.get(use[1], use[2] or "inherit")[:_LONGEST_VARIABLE]

    for _ in range(4):  # A variable may name another.
        if "var(" in value and len(value) < _LONGEST_VARIABLE:
            value = _VARIABLE.sub(value_of, value)
    return value


@lru_cache(maxsize=1024)
def _plain_color(value: str) -> str | None:
    """Rewrites a paint plainly. Gives None if it is none, or one that sRGB does not hold."""
    if value.lower().startswith(("none", "context-")):
        return value.lower()
    if value.startswith("url("):
        return value.replace('"', "").replace("'", "")
    color = parse_color(value.partition(" icc-color")[0])
    if color == "currentcolor":
        return "currentColor"
    if color is None or color.space not in ("srgb", "hsl", "hwb"):
        return None
    *channels, alpha = (min(1, max(0, each or 0)) for each in color.to("srgb"))
    red, green, blue = (round(255 * each) for each in channels)
    return (
        f"#{red:02x}{green:02x}{blue:02x}" if alpha == 1 else f"rgba({red},{green},{blue},{alpha})"
    )


def _plain_transform(css: str) -> str:
    """Rewrites a CSS transform as an attribute: without units, and with SVG's own functions."""

    def unitless(number: re.Match[str]) -> str:
        return f"{float(number[1]) * _DEGREES.get(number[2], 1):g}"

    def on_both_axes(call: re.Match[str]) -> str:
        form = _ONE_AXIS.get(call[1].lower())
        return form.format(call[2]) if form else call[0]

    plain = re.sub(r"(\d*\.?\d+)(px|deg|grad|rad|turn)", unitless, css)
    return "" if css == "none" else re.sub(r"(\w+)\(([^()]*)\)", on_both_axes, plain)
