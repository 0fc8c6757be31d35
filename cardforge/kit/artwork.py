"""A game's colours, fonts, icons and item names, which its kit shares with its card templates."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

from cardforge.model.errors import CardforgeError
from cardforge.model.game import Game
from cardforge.printing.graphics.colors import lightness, mix
from cardforge.printing.graphics.drawing import (
    BLACK,
    WHITE,
    Box,
    Color,
    Group,
    Item,
    Outline,
    Picture,
    Shape,
)
from cardforge.printing.graphics.line_art import LineArt
from cardforge.printing.graphics.outlines import rectangle
from cardforge.printing.graphics.pictures import PictureFile
from cardforge.printing.graphics.svg import Icon
from cardforge.printing.templates.assets import Assets, Unavailable
from cardforge.printing.templates.template import (
    read_colors,
    read_typefaces,
    read_words,
    with_ancestors,
)
from cardforge.printing.typesetting.shaping import Typeface
from cardforge.printing.typesetting.text import Style
from cardforge.words.wording import card_words

_PLAIN = {"ink": "#222831", "quiet": "#6b7280", "rule": "#d3d7de", "night": "#2f3b52"}
_ENDINGS = ("png", "jpg", "jpeg", "svg")
_LIGHTEST_LINE = 0.62
"""A line any lighter is lost in greyscale."""


class Artwork:
    """A game's look, from `GAME-base.toml` and `icons/`. The next folder has what one lacks."""

    def __init__(self, folders: Sequence[Path], game: Game, language: str, low_ink: bool) -> None:
        self.low_ink = low_ink
        self.on_color = "ink" if low_ink else WHITE
        """The colour for whatever stands on an `area`."""
        self._folders = {folder: Assets(folder) for folder in folders}
        self._colors = dict(_PLAIN)
        words: dict[str, dict[str, str]] = {}
        for assets in reversed(self._folders.values()):
            with suppress(Unavailable):
                base = with_ancestors(assets.template(f"{game.name}-base"), assets)
                colors = read_colors(base, "full")
                self._colors |= {name: color for name, color in colors.items() if color}
                for code, table in read_words(base).items():
                    words.setdefault(code, {}).update(table)
        self._names = card_words(folders[0].parent / "content" / game.name, language, words)
        self._typefaces = _typefaces(game, self._folders[folders[0]], language)

    def __getitem__(self, color: str) -> Color:
        """Gives a colour by its name; `#rrggbb` stands for itself."""
        return color if color.startswith("#") else self._colors[color]

    def name_of(self, item: str) -> str:
        return self._names.get(item, item)

    def type(
        self, size: float, font: str = "regular", color: str = "ink", align: str = "left"
    ) -> Style:
        typeface = self._typefaces.get(font, font)
        return Style(typeface, size, self[color], align, min_size=min(size, 6))

    def area(
        self, outline: Outline, color: str, rim: str | None = None, width: float = 0.4
    ) -> Shape:
        """Draws a patch of colour, of which low ink leaves only the edge."""
        if not self.low_ink:
            return Shape(outline, self[color], rim and self[rim], width, join="round")
        edge = mix(self[color], BLACK, max(0, 1 - _LIGHTEST_LINE / (lightness(self[color]) or 1)))
        return Shape(outline, WHITE, edge, min(width, 0.8), join="round")

    def icon(self, name: str, box: Box, color: str = BLACK, fallback: str = "") -> Group:
        if icon := self._find(name) or self._find(fallback):
            return icon.draw(box, self[color])
        raise CardforgeError(f"templates/icons/{name}.svg is missing; put it back")

    def scene(self, names: Sequence[str], box: Box) -> Item | None:
        """Draws the first of these pictures under `icons/`, cropped to fill `box`."""
        for (folder, assets), name, ending in product(self._folders.items(), names, _ENDINGS):
            if (folder / (file := f"icons/{name}.{ending}")).is_file():
                with suppress(Unavailable):
                    found = assets.picture(file, "", box)
                    return Group(
                        (self.drawn(found, box.covering(*found.size)),), clip=rectangle(box)
                    )
        return None

    def picture(self, file: str, box: Box) -> PictureFile | Icon:
        """Reads a file of the workspace, by its path from there. Raises Unavailable."""
        return next(iter(self._folders.values())).picture(f"../{file}", "", box)

    def drawn(self, picture: PictureFile | Icon, box: Box) -> Item:
        item = picture.draw(box) if isinstance(picture, Icon) else Picture(picture.data, box)
        return LineArt()([item])[0] if self.low_ink else item

    def has_icon(self, name: str) -> bool:
        return self._find(name) is not None

    def _find(self, name: str) -> Icon | None:
        for assets in self._folders.values() if name else ():
            with suppress(Unavailable):
                return assets.icon(name)
        return None


def _typefaces(game: Game, assets: Assets, language: str) -> dict[str, Typeface]:
    """Reads the fonts of the first card front, so that the kit can show what a card can."""
    for front in filter(None, (kind.front for kind in game.kinds.values())):
        with suppress(Unavailable):
            fonts = with_ancestors(assets.template(front), assets).table("fonts")
            return read_typefaces(fonts, assets, language)
    return {}
