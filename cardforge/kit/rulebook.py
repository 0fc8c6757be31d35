"""A game's rule sheet, set in two columns from the `[rules]` table of its wording."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import Any

from cardforge.kit import flow
from cardforge.kit.artwork import Artwork
from cardforge.kit.edition import Document, Edition
from cardforge.kit.flow import Block, paragraph, stack
from cardforge.kit.stationery import AREA, BANNER, FOOT, banner, heading, numbered, page
from cardforge.kit.wording import Wording
from cardforge.printing.graphics.drawing import Box, Item, Page
from cardforge.printing.typesetting.text import fit_text

Symbol = Callable[[Artwork, str, Box], Sequence[Item]]
"""Draws the picture that an entry names."""

_GUTTER = 8.0
_COLUMN = (AREA.width - _GUTTER) / 2
_GAP = 4.5
_SYMBOL = 11.0
_GALLERY_COLUMNS, _GALLERY_MOST = 5, 25
_TYPE_SIZES = (10.5, 10, 9.75, 9.5, 9.25, 9, 8.75, 8.5)


def rulebook(
    edition: Edition, say: Wording, symbol: Symbol, key: Mapping[str, str] | None = None
) -> Document:
    """In the largest type at which the rules keep to their number of pages.

    `key` names symbols, for a gallery at the end.
    """
    rules = say.tables["rules"]
    for size in _TYPE_SIZES:
        sections = [_section(edition.art, each, size, symbol) for each in rules["sections"]]
        if key:
            sections.append(_gallery(edition.art, rules["key"], key, size, symbol))
        columns = flow.columns(sections, chain([FOOT - BANNER] * 2, repeat(FOOT)), _GAP)
        if len(columns) <= 2 * rules["pages"]:
            break
    pairs = [columns[start : start + 2] for start in range(0, len(columns), 2)]
    pages = [_page(edition, rules, pair, number) for number, pair in enumerate(pairs, 1)]
    title, how = edition.say("rules"), edition.say("rules_how")
    return Document(f"rules-{say.language}", say.language, title, how, pages)


def _page(
    edition: Edition, rules: Mapping[str, Any], pair: Sequence[Sequence[Block]], number: int
) -> Page:
    top = BANNER if number == 1 else 0
    items = banner(edition, rules["tagline"], "  ·  ".join(rules["facts"])) if top else []
    for index, column in enumerate(pair):
        box = Box(index * (_COLUMN + _GUTTER), top, _COLUMN, FOOT - top)
        items.append(flow.spread(column, box, 2 * _GAP))
    return page(edition, items, f"{edition.game.title}  ·  {edition.say('rules')}  ·  {number}")


def _section(art: Artwork, section: Mapping[str, Any], size: float, symbol: Symbol) -> Block:
    def paragraphs(key: str) -> list[Block]:
        return [paragraph(text, _COLUMN, art.type(size)) for text in section.get(key, ())]

    blocks = [heading(art, section["title"], _COLUMN, size * 1.3), *paragraphs("text")]
    if "steps" in section:
        blocks.append(numbered(art, section["steps"], _COLUMN, size))
    if "entries" in section:
        entries = (_entry(art, entry, size, symbol) for entry in section["entries"])
        blocks.append(stack(entries, size * 0.29))
    return stack([*blocks, *paragraphs("after")], size * 0.24)


def _entry(art: Artwork, entry: Mapping[str, str], size: float, symbol: Symbol) -> Block:
    indent = _SYMBOL + 3 if "symbol" in entry else 0
    title = paragraph(entry["title"], _COLUMN - indent, art.type(size, "bold"))
    body = stack([title, paragraph(entry["text"], _COLUMN - indent, art.type(size))], size * 0.11)
    if not indent:
        return body
    figure = Block(_SYMBOL, symbol(art, entry["symbol"], Box(0, 0, _SYMBOL, _SYMBOL)))
    return flow.beside(figure, indent, body)


def _gallery(
    art: Artwork, title: str, key: Mapping[str, str], size: float, symbol: Symbol
) -> Block:
    width, height = _COLUMN / _GALLERY_COLUMNS, 20.0
    style = art.type(8, align="center")._replace(min_size=3)
    items: list[Item] = []
    for index, (name, caption) in enumerate(islice(key.items(), _GALLERY_MOST)):
        row, column = divmod(index, _GALLERY_COLUMNS)
        cell = Box(column * width, row * height, width, height)
        items += symbol(art, name, Box.around(cell.center[0], cell.y + 7, 13))
        items.append(fit_text(caption, Box(cell.x, cell.y + 14, width, 5), style))
    pictures = Block(cell.bottom, items)
    return stack([heading(art, title, _COLUMN, size * 1.3), pictures], size * 0.24)
