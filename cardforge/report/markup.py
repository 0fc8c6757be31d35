"""HTML and SVG built from calls, so that any text which did not come from `tag` is escaped."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from markupsafe import Markup as Markup
from markupsafe import escape

Content: TypeAlias = str | int | Iterable["Content"] | None

MOST_ROWS = 500
"""In one table. Nobody reads more, and the page must stay small enough to send."""


def tag(selector: str, /, *content: Content, **attributes: str | float | None) -> Markup:
    """Makes an element: `tag("p.note", "Hi", id="a")`. Attributes of None or False are left out."""
    name, *classes = selector.split(".")
    start = name
    for key, value in {"class": " ".join(filter(None, classes)) or None, **attributes}.items():
        if value is not None and value is not False:
            text = escape(round(value, 2) if isinstance(value, float) else value)
            start += f" {key.replace('_', '-')}" + ("" if value is True else f'="{text}"')
    rest = "" if name in ("input", "meta") else f"{joined(content)}</{name}>"
    return Markup(f"<{start}>{rest}")


def joined(content: Content) -> Markup:
    if isinstance(content, str | int):
        return escape(content if isinstance(content, str) else f"{content:,}")
    return Markup("".join(map(joined, content or ())))


def own_words(text: str) -> Markup:
    """Isolates a user's text, which may run from right to left."""
    return tag("bdi", text)


def note(*content: Content) -> Markup:
    return tag("p.note", content)


def command(arguments: str) -> Markup:
    return tag("code", f"cardforge {arguments}")


def badge(kind: str, text: Content) -> Markup:
    """Makes a badge, whose `kind` is `good`, `error`, `warning`, `hint` or `plain`."""
    return tag(f"span.badge.{kind}", text)


def panel(title: Content, *content: Content, aside: Content = None) -> Markup:
    return tag("div.panel", tag("div.panel-head", tag("h3", title), aside), content)


def figure(title: Content, *content: Content) -> Markup:
    return tag("figure", tag("figcaption", title), content)


def card_anchor(deck: str, number: int) -> str:
    return f"card-{deck}-{number}"


def card_link(deck: str, number: int | None) -> Content:
    if number is None:
        return None
    return tag("a.card-link", f"card {number}", href=f"#{card_anchor(deck, number)}")


def table(columns: Sequence[str], rows: Iterable[Sequence[Content]], shown: int = 10) -> Markup:
    """Makes a table. A column is its title, then perhaps `|number`, `|wide` or `|quiet`.

    On a phone the titles go and each row wraps, so its cells must explain themselves.
    """
    titles, styles = zip(*(column.partition("|")[::2] for column in columns), strict=True)
    body = list(rows)

    def line(cell: str, values: Sequence[Content], style: str = "") -> Markup:
        cells = zip(styles, values, strict=True)
        return tag(f"tr.{style}", (tag(f"{cell}.{kind}", value) for kind, value in cells))

    kept, left_out = body[:MOST_ROWS], len(body[MOST_ROWS:])
    lines = (line("td", row, "extra" if index >= shown else "") for index, row in enumerate(kept))
    return folded(
        len(kept) - shown,
        tag("table", tag("thead", line("th", titles)), tag("tbody", lines)),
        tag("p.note.extra", f"And {left_out:,} more, left out here.") if left_out else None,
    )


def folded(extras: int, *content: Content) -> Markup:
    """Hides what has the class `extra` in `content` behind a button."""
    button = tag("button.unfold", f"Show {extras:,} more", type="button") if extras > 0 else None
    return tag("div.folded", content, button)
