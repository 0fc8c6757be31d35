"""HTML and SVG built from calls, so that any text which did not come from `tag` is escaped."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias


class Markup(str):
    """Text that is HTML already."""

    __slots__ = ()


Content: TypeAlias = str | int | Iterable["Content"] | None
Attribute = str | float | None

_VOID = frozenset({"input", "meta"})


def tag(selector: str, /, *content: Content, **attributes: Attribute) -> Markup:
    """`tag("p.note", "Hi", data_deck="en")`. An attribute that is None or False is left out."""
    name, *classes = selector.split(".")
    named = {"class": " ".join(filter(None, classes)) or None, **attributes}
    start = "".join([name, *map(_attribute, named, named.values())])
    return Markup(f"<{start}>" if name in _VOID else f"<{start}>{joined(content)}</{name}>")


def joined(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return Markup(escape(content, quote=False))
    if isinstance(content, int):
        return Markup(f"{content:,}")
    return Markup("".join(map(joined, content or ())))


def _attribute(name: str, value: Attribute) -> str:
    if value is None or value is False:
        return ""
    name = name.replace("_", "-")
    if value is True:
        return f" {name}"
    return f' {name}="{escape(str(round(value, 2) if isinstance(value, float) else value))}"'
