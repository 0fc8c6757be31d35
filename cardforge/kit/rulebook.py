"""A game's rule sheet, set in two columns from the `rules` tables of its wording.

Each table is a section. In the order of the English file it holds a `title`, texts, numbered
steps, entries with a `title` and a `text` of their own, and a `caption` for its figure.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, groupby, repeat

from cardforge.kit import flow
from cardforge.kit.artwork import Artwork
from cardforge.kit.flow import Block, paragraph, stack
from cardforge.kit.page_frame import (
    AREA,
    BANNER,
    FOOT,
    banner,
    bullets,
    heading,
    numbered,
    page,
    warning,
)
from cardforge.kit.plan import Document, KitPlan
from cardforge.printing.graphics.drawing import Box, Item, Page
from cardforge.words.wording import Wording

Symbol = Callable[[Artwork, str, Box], Sequence[Item]]
"""Draws the picture beside the entry of that name, if it has one."""

GUTTER = 8.0
COLUMN = (AREA.width - GUTTER) / 2
_GAP = 4.0
_SYMBOL = 10.0
_TYPE_SIZES = [10.5 - step / 4 for step in range(9)]


def rulebook(
    kit: KitPlan,
    say: Wording,
    listed: Sequence[str],
    symbol: Symbol,
    figures: Mapping[str, Block],
    pages: int,
    omitted: tuple[str, ...] = (),
) -> Document:
    """Sets the rules in the largest type at which the rules keep to `pages`.

    `figures` are each a `COLUMN` wide, and go into the section of their name, or the `contents`.
    Texts whose keys begin with one of `omitted` are left out.
    """
    keys = [key for key in say.english if key.startswith("rules.") and not key.startswith(omitted)]
    sections_keys = {name: [*own] for name, own in groupby(keys, lambda key: key.split(".")[1])}
    for size in _TYPE_SIZES:
        first, *rest = (
            stack(_section(kit.art, say, own, size, symbol, figures.get(name)), size * 0.24)
            for name, own in sections_keys.items()
        )
        sections = [first, contents_section(kit, listed, size, figures.get("contents")), *rest]
        if len(columns := in_columns(sections, _GAP)) <= 2 * pages:
            break
    placed = [
        flow.spread(each, box, 2 * _GAP) for each, box in zip(columns, places(), strict=False)
    ]
    head = banner(kit, kit.subtitle or say("tagline"), say("facts"))
    return rule_sheet(kit, head, placed, kit.say("rules.footer"), say.language)


def contents_section(
    kit: KitPlan, listed: Sequence[str], size: float, figure: Block | None = None
) -> Block:
    blocks = [
        heading(kit.art, kit.say("rules.contents"), COLUMN, size * 1.3),
        bullets(kit.art, listed, COLUMN, size),
        figure,
        warning(kit, COLUMN, size * 0.9),
    ]
    return stack(filter(None, blocks), size * 0.24)


def places() -> Iterator[Box]:
    """Yields the box of every column that there could be."""
    for top in chain([BANNER], repeat(0)):
        yield from (Box(x, top, COLUMN, FOOT - top) for x in (0, COLUMN + GUTTER))


def in_columns(blocks: Sequence[Block], gap: float) -> list[list[Block]]:
    return flow.columns(blocks, (box.height for box in places()), gap)


def rule_sheet(
    kit: KitPlan, head: Sequence[Item], columns: Sequence[Item], footer: str, language: str
) -> Document:
    title = kit.say("rules.title")
    pages: list[Page] = []
    for start in range(0, len(columns), 2):
        items = [*(() if pages else head), *columns[start : start + 2]]
        pages.append(page(kit, items, f"{footer}  ·  {len(pages) + 1}"))
    return Document(f"rules-{kit.language}", language, title, kit.say("rules.how"), pages)


def _section(
    art: Artwork,
    say: Wording,
    keys: Sequence[str],
    size: float,
    symbol: Symbol,
    figure: Block | None,
) -> Iterator[Block]:
    for kind, alike in groupby(keys, lambda key: key.split(".")[2].rstrip("0123456789")):
        texts = [*map(say, alike)]
        if kind == "title":
            yield heading(art, texts[0], COLUMN, size * 1.3)
        elif kind == "step":
            yield numbered(art, texts, COLUMN, size)
        elif kind == "caption":
            yield from [figure] if figure else ()
            yield paragraph(texts[0], COLUMN, art.type(size - 1, "italic"))
            figure = None
        elif len(texts) == 2:
            picture = symbol(art, kind, Box(0, 0, _SYMBOL, _SYMBOL))
            yield _entry(art, texts[0], texts[1], size, picture)
        else:
            yield from (paragraph(text, COLUMN, art.type(size)) for text in texts[0].split("\n\n"))
    yield from [figure] if figure else ()


def _entry(art: Artwork, title: str, text: str, size: float, picture: Sequence[Item]) -> Block:
    indent = _SYMBOL + 2.5 if picture else 0
    head = paragraph(title, COLUMN - indent, art.type(size, "bold"))
    body = stack([head, paragraph(text, COLUMN - indent, art.type(size))], size * 0.11)
    return flow.beside(Block(_SYMBOL if picture else 0, picture), indent, body)
