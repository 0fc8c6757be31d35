"""Charts as inline SVG. Widths are percentages, so type keeps its size on any screen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardforge.report.markup import MOST_ROWS, Content, Markup, folded, own_words, tag

_TOP, _FLOOR, _HEIGHT = 20, 140, 162
_MOST_LABELS = 16
_WIDEST_COLUMN = 16.0


class Bar(NamedTuple):
    label: str
    value: float
    style: str = ""
    """A class that colours it."""
    text: str | None = None
    """In place of the value."""

    @property
    def reading(self) -> str:
        return f"{self.value:,}" if self.text is None else self.text


def columns(title: str, groups: Sequence[tuple[str, Sequence[Bar]]]) -> Markup:
    """Draws upright bars, side by side in labelled groups."""
    bars = [bar for _, group in groups for bar in group]
    most = max((bar.value for bar in bars), default=0) or 1
    slot = 100 / max(len(groups), 1)
    label_every = -(-len(groups) // _MOST_LABELS)
    marks: list[Content] = []
    for index, (label, group) in enumerate(groups):
        middle, width = (index + 0.5) * slot, min(slot * 0.84 / len(group), _WIDEST_COLUMN)
        for place, bar in enumerate(group):
            x = middle + (place - (len(group) - 1) / 2) * width
            marks += _column(bar, x, width * 0.92, bar.value / most, len(bars) <= _MOST_LABELS)
        if index % label_every == 0:
            marks.append(tag("text.label", label, x=_percent(middle), y=_HEIGHT - 4))
    floor = tag("line.axis", x2="100%", y1=_FLOOR, y2=_FLOOR)
    spoken = ", ".join(f"{bar.label}: {bar.reading}" for bar in bars)
    return _svg("columns", _HEIGHT, f"{title}. {spoken}", marks, floor)


def histogram(title: str, bars: Sequence[Bar]) -> Markup:
    return columns(title, [(bar.label, [bar]) for bar in bars])


def ranking(bars: Sequence[Bar], shown: int = 7) -> Markup:
    """Draws level bars, with their labels outside the SVG, where long ones can wrap."""
    most = max((bar.value for bar in bars), default=0) or 1
    lines = [
        tag(
            "li.extra" if index >= shown else "li",
            own_words(bar.label),
            meter([(bar.style, bar.value / most)]),
            tag("span", bar.reading),
        )
        for index, bar in enumerate(bars[:MOST_ROWS])
    ]
    return folded(len(lines) - shown, tag("ol.ranking", lines))


def meter(shares: Sequence[tuple[str, float]]) -> Markup:
    """Draws one bar of coloured stretches. It only repeats figures that stand beside it."""
    stretches, start = [], 0.0
    for style, share in shares:
        width = _percent(100 * share)
        stretches.append(tag(f"rect.bar.{style}", x=_percent(start), width=width, height="100%"))
        start += 100 * share
    return tag("svg.meter", stretches, aria_hidden="true")


def legend(entries: Sequence[tuple[str, Content]]) -> Markup:
    return tag("ul.legend", (tag("li", tag(f"i.{style}"), text) for style, text in entries))


def times(
    attempts: Sequence[tuple[float, bool]], longest: float, spoken: str, usual: float | None = None
) -> Markup:
    """Draws a dot for each guess, an arrowhead for each time that ended without one."""

    def at(seconds: float) -> str:
        return _percent(3 + 93 * min(seconds / longest, 1))

    marks = [tag("line.axis", x1=at(0), x2=at(longest), y1=12, y2=12)]
    for seconds in (0, longest / 2, longest):
        marks.append(tag("text.tick", f"{seconds:.0f}", x=at(seconds), y=33))
    if usual is not None:
        marks.append(tag("line.usual", x1=at(usual), x2=at(usual), y1=1, y2=23))
    for index, (seconds, guessed) in enumerate(attempts):
        # Many performances end at the same second, and would hide one another in a line.
        x, y = at(seconds), 12 + (0, -5, 5, -2.5, 2.5)[index % 5]
        if guessed:
            marks.append(tag("circle.guessed", cx=x, cy=y, r=3.5))
        else:
            marks.append(tag("svg", tag("path.unguessed", d="M-2-4l5 4-5 4"), x=x, y=y))
    return _svg("times", 36, f"Seconds: {spoken}", tag("title", spoken), marks)


def _column(bar: Bar, x: float, width: float, share: float, labelled: bool) -> Iterator[Markup]:
    height = max(share * (_FLOOR - _TOP), 2.0) if bar.value else 0.0
    yield tag(
        f"rect.bar.{bar.style}",
        tag("title", f"{bar.label}: {bar.reading}"),
        x=_percent(x - width / 2),
        y=_FLOOR - height,
        width=_percent(width),
        height=height,
        rx=2,
    )
    if labelled and (bar.value or bar.text):
        yield tag("text.value", bar.reading, x=_percent(x), y=_FLOOR - height - 5)


def _svg(style: str, height: int, spoken: str, *marks: Content) -> Markup:
    return tag(f"svg.{style}", marks, width="100%", height=height, role="img", aria_label=spoken)


def _percent(number: float) -> str:
    return f"{number:.4g}%"
