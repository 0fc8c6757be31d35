"""The games' own colours, pictures and type, as style rules that the page holds once."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

import uharfbuzz as hb

from cardforge.kit.artwork import Artwork
from cardforge.model.deck import Deck
from cardforge.printing.graphics.colors import mix
from cardforge.printing.graphics.drawing import (
    BLACK,
    WHITE,
    Box,
    Group,
    Item,
    Outline,
    Picture,
    Shape,
)
from cardforge.printing.typesetting.fonts import built_in_font
from cardforge.report.markup import Markup, tag

_ICON = Box(0, 0, 64, 64)
_SPARE_COLORS = ("#4c6fd6", "#3f9b57", "#9558c9", "#b07d1c", "#c4553f", "#5b7f8c")
_FONT_WEIGHTS = {"regular": 400, "bold": 700}


class Gallery:
    """Each method gives the name of a class, and `rules` then defines them all."""

    def __init__(self, art: Mapping[str, Artwork]) -> None:
        self._art = art
        self._classes: dict[str, str] = {}
        self._known: dict[tuple[str, ...], str] = {}

    @property
    def rules(self) -> str:
        return "\n".join(f".{name}{{{style}}}" for style, name in self._classes.items())

    def mode(self, deck: Deck, mode: str) -> str:
        """Sets `--tone`, `--tint`, `--shade` and `--icon`. A mode without an icon gets a dot."""
        if (key := (deck.name, mode)) not in self._known:
            art = self._art[deck.spec.game]
            try:
                color = art[mode.lstrip("#")]
            except KeyError:
                place = list(deck.kind.fields["mode"].choices).index(mode)
                color = _SPARE_COLORS[place % len(_SPARE_COLORS)]
            icon = f"radial-gradient({color} 40%,transparent 43%)"
            if art.has_icon(f"mode-{mode}"):
                shape = art.icon(f"shape-{mode}", _ICON, color, fallback="shape-explain")
                icon = _url([shape, art.icon(f"mode-{mode}", _ICON.inset(12), WHITE)], _ICON)
            tones = f"--tint:{mix(color, WHITE, 0.88)};--shade:{mix(color, BLACK, 0.3)}"
            self._known[key] = self._class(f"--tone:{color};{tones};--icon:{icon}")
        return self._known[key]

    def item(self, game: str, item: str) -> str:
        """Sets `--icon`. Empty for an item that has no picture."""
        if (key := (game, "item", item)) not in self._known:
            art, name = self._art[game], f"item-{item}"
            icon = _url([art.icon(name, _ICON)], _ICON) if art.has_icon(name) else None
            self._known[key] = self._class(f"--icon:{icon}") if icon else ""
        return self._known[key]

    def backdrop(self, items: Iterable[Item], view: Box) -> str:
        return self._class(f"background-image:{_url(items, view)}")

    def _class(self, style: str) -> str:
        return self._classes.setdefault(style, f"art-{len(self._classes)}")


def font_rules(characters: Iterable[str]) -> Iterator[str]:
    """Embeds the cards' typeface, cut down to what the page uses."""
    wanted = hb.SubsetInput()
    wanted.unicode_set.update({*map(ord, characters), *range(32, 127)})
    wanted.flags = hb.SubsetFlags.NO_HINTING
    for name, weight in _FONT_WEIGHTS.items():
        source = _data("font/ttf", hb.subset(built_in_font(name).face, wanted).blob.data)
        yield f"@font-face{{font-family:Cards;font-weight:{weight};src:{source}}}"


def path_data(outline: Outline) -> str:
    return "".join(verb + " ".join(f"{n:.5g}" for n in numbers) for verb, numbers in outline)


def view_box(view: Box) -> str:
    return " ".join(f"{number:g}" for number in view)


def _url(items: Iterable[Item], view: Box) -> str:
    shapes = _drawn(items, count())
    picture = tag("svg", shapes, xmlns="http://www.w3.org/2000/svg", viewBox=view_box(view))
    return _data("image/svg+xml", picture.encode())


def _data(media_type: str, data: bytes) -> str:
    return f"url(data:{media_type};base64,{b64encode(data).decode()})"


def _drawn(items: Iterable[Item], ids: Iterator[int]) -> Iterator[Markup]:
    """Draws icons and scenery, which hold no text. An icon that is not flat art is a PNG."""
    for item in items:
        if isinstance(item, Shape):
            yield _shape(item)
        elif isinstance(item, Picture):
            link = f"data:image/png;base64,{b64encode(item.data).decode()}"
            yield tag("image", href=link, preserveAspectRatio="none", **item.box._asdict())
        elif isinstance(item, Group):
            clip = f"c{next(ids)}"
            if item.clip:
                yield tag("clipPath", tag("path", d=path_data(item.clip)), id=clip)
            matrix = item.transform and f"matrix({' '.join(f'{n:.5g}' for n in item.transform)})"
            clipped = f"url(#{clip})" if item.clip else None
            yield tag("g", _drawn(item.items, ids), transform=matrix, clip_path=clipped)


def _shape(shape: Shape) -> Markup:
    pen: dict[str, str | float | None] = {
        "stroke": shape.stroke,
        "stroke_width": shape.stroke_width,
        "stroke_linecap": shape.cap,
        "stroke_linejoin": shape.join,
        "stroke_miterlimit": shape.miter_limit,
        "stroke_dashoffset": shape.dash_offset or None,
        "stroke_dasharray": " ".join(map(str, shape.dash)) or None,
    }
    return tag(
        "path",
        d=path_data(shape.outline),
        fill=shape.fill or "none",
        fill_rule="evenodd" if shape.even_odd else None,
        opacity=shape.opacity if shape.opacity < 1 else None,
        **(pen if shape.stroke else {}),
    )
