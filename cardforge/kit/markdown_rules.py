"""A rule sheet from a Markdown file in the game's folder."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import dropwhile, repeat
from unicodedata import normalize
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from cardforge.kit.flow import LEADING, Block, beside, columns, stack
from cardforge.kit.page_frame import banner, bullet, numeral
from cardforge.kit.plan import Document, KitPlan
from cardforge.kit.rulebook import COLUMN, contents_section, in_columns, places, rule_sheet
from cardforge.model.errors import CardforgeError, quoted
from cardforge.printing.graphics.drawing import MM_PER_POINT, Box, Item, Shape
from cardforge.printing.graphics.outlines import line
from cardforge.printing.graphics.pictures import PictureFile
from cardforge.printing.templates.assets import Unavailable
from cardforge.printing.typesetting.fonts import EM
from cardforge.printing.typesetting.shaping import ICON, InlineIcon, Look, MissingGlyph
from cardforge.printing.typesetting.text import Overflow, set_line
from cardforge.printing.typesetting.wrapping import Wrapper

_SIZE = 10.0
_SPACE = Block(2.0)
_TALLEST_PICTURE = 75.0
_MOST_CHARACTERS = 200_000
_FONTS = ("regular", "bold", "italic", "bold-italic")
_EMPHASIS = {"strong": 1, "em": 2}
_FRONT_MATTER = re.compile(r"\A---\r?\n(?=[\w-]+:)(?:[^\r\n]+\r?\n)+?---(?=\r?\n|\Z)")
"""The settings that note-taking apps and site generators put at the top of a file."""

_LETTER = re.compile(r":[^\W\d][\w/-]*(?:#[\w.-]+)?:|.", re.DOTALL)

Letters = list[tuple[str, int]]
"""Characters and `:icons:`, each with its place in `_FONTS`."""


def markdown_rules(kit: KitPlan, text: str, source: str, listed: Sequence[str]) -> Document:
    if len(text) > _MOST_CHARACTERS:
        raise CardforgeError(f"{source}: past the limit of {_MOST_CHARACTERS:,} characters")
    nodes = _parse(text)
    titles = [kit.say("rules.title"), ""]
    if nodes and nodes[0].tag == "h1" and sum(node.tag == "h1" for node in nodes) == 1:
        own = "".join(letter for letter, _ in _letters(nodes.pop(0)))
        if own.casefold() not in (kit.game.title.casefold(), titles[0].casefold()):
            titles.insert(0, own)
    try:
        head = banner(kit, titles[0], titles[1])
    except (Overflow, MissingGlyph) as cause:
        raise CardforgeError(f"{source}: its title cannot be set: {cause}; change it") from None
    # The contents follow the introduction.
    setter = _MarkdownSetter(kit, source)
    first = next((place for place, node in enumerate(nodes) if node.type == "heading"), len(nodes))
    blocks = [
        *setter.blocks(nodes[:first], COLUMN),
        _SPACE,
        contents_section(kit, listed, _SIZE),
        _SPACE,
        *setter.blocks(nodes[first:], COLUMN),
    ]
    placed = [each.at(box.x, box.y) for each, box in zip(_columns(blocks), places(), strict=False)]
    return rule_sheet(kit, head, placed, kit.say("rules.title"), kit.language)


def _parse(text: str) -> list[Node]:
    # Some keyboards leave a no-break space after a #.
    text = re.sub(r"(?m)^([ \t]*(?:#+|[-*+>]|\d+\.))\xa0", r"\1 ", normalize("NFC", text))
    # Its lines stay, so that an error names the right one.
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    return Node(MarkdownIt("commonmark").enable("table").parse(text)).children


def _columns(blocks: Sequence[Block]) -> Iterator[Block]:
    """Fills columns, of about equal length on a single page. None begins with a gap."""
    half = sum(block.height for block in blocks) / 2
    heights = range(int(half), int(next(places()).height), 4)
    even = (columns(blocks, repeat(height), 0) for height in heights)
    for column in next((each for each in even if len(each) <= 2), None) or in_columns(blocks, 0):
        if kept := list(dropwhile(lambda block: not block.items, column)):
            yield stack(kept, 0)


class _MarkdownSetter:
    """Sets Markdown a block a line, so that a column can end anywhere."""

    def __init__(self, kit: KitPlan, source: str) -> None:
        self._art, self._game, self._source = kit.art, kit.game.name, source

    def blocks(self, nodes: Sequence[Node], width: float) -> list[Block]:
        blocks: list[Block] = []
        for node in reversed(nodes):
            try:
                own = list(self._blocks(node, width))
            except MissingGlyph as cause:
                raise self._error(node, f"{cause}; give the card front a fallback font") from None
            if node.type == "heading":  # stays with the line after it
                blocks[:1] = [stack([*own, *blocks[:1]], 0)]
            else:
                blocks[:0] = [*own, Block(0.6) if node.hidden else _SPACE] if own else []
        return blocks

    def _blocks(self, node: Node, width: float) -> Iterator[Block]:
        match node.type:
            case "heading":
                is_main = node.tag in ("h1", "h2")
                yield Block(1.5)
                size, color = (1.3 * _SIZE, "night") if is_main else (_SIZE, "ink")
                yield from self._lines(_letters(node, 1), width, size, color)
                yield self._rule(width) if is_main else Block(0.3)
            case "bullet_list" | "ordered_list":
                yield from self._list(node, width)
            case "blockquote":
                for block in self.blocks(node.children, width - 5)[:-1]:
                    bar = Shape(line(1, -0.6, 1, block.height - 0.6), None, self._art["rule"], 0.8)
                    yield beside(Block(0, [bar]), 5, block)
            case "table":
                yield from self._table(node, width)
            case "hr":
                yield self._rule(width)
            case _:
                yield from self._lines(_letters(node), width)
                yield from (self._picture(n, node, width) for n in node.walk() if n.type == "image")

    def _list(self, node: Node, width: float) -> Iterator[Block]:
        is_numbered = node.type == "ordered_list"
        indent = 6.6 if is_numbered else 3.6
        for number, entry in enumerate(node.children, int(node.attrs.get("start", 1))):
            mark = numeral(self._art, number, _SIZE) if is_numbered else bullet(self._art, _SIZE)
            for index, block in enumerate(self.blocks(entry.children, width - indent)):
                yield beside(Block(0) if index else mark, indent, block)

    def _table(self, node: Node, width: float) -> Iterator[Block]:
        rows = [
            [_letters(cell, int(cell.tag == "th")) for cell in row.children]
            for row in node.walk()
            if row.type == "tr"
        ]
        shares = [min(max(map(len, column)), 30) + 4 for column in zip(*rows, strict=True)]
        widths = [width * share / sum(shares) for share in shares]
        for row in rows:
            block = Block(0)
            for index, cell in enumerate(row):
                lines = stack(self._lines(cell, widths[index] - 1.5, _SIZE * 0.9), 0)
                block = beside(block, sum(widths[:index]), lines)
            yield stack([block, self._rule(width)], 0)

    def _rule(self, width: float) -> Block:
        return Block(1.8, [Shape(line(0, 0.2, width, 0.2), None, self._art["rule"], 0.35)])

    def _lines(
        self, letters: Letters, width: float, size: float = _SIZE, color: str = "ink"
    ) -> Iterator[Block]:
        styles = [self._art.type(size, font, color)._replace(valign="top") for font in _FONTS]
        text, looks, em = "", list[Look](), size * MM_PER_POINT
        for letter, font in letters:
            if self._art.has_icon(name := letter[1:-1]):
                text += ICON
                looks.append(InlineIcon(EM * 11 // 10, partial(self._icon, name)))
            else:  # A name without an icon stays as it is typed.
                text += letter
                looks += [styles[font].typeface] * len(letter)
        wrapper = Wrapper(text, styles[0].typeface, looks)
        for shaped in map(wrapper.shape, next(wrapper.ways(width / em * EM, break_words=True))):
            if shaped.width:
                yield Block(em * LEADING, [set_line(shaped, styles[0])])

    def _icon(self, name: str, x: float, baseline: float, em: float) -> Item:
        return self._art.icon(name, Box(x + 0.05 * em, baseline - 0.86 * em, em, em), "ink")

    def _picture(self, image: Node, within: Node, width: float) -> Block:
        name = unquote(str(image.attrs["src"]))
        room = Box(0, 0, width, _TALLEST_PICTURE)
        try:
            picture = self._art.picture(f"content/{self._game}/{name}", room)
        except Unavailable:
            cause = f"the picture {quoted(name)} is not in the workspace"
            raise self._error(within, cause) from None
        # No larger than on a screen, where a pixel is about a quarter of a millimetre.
        natural = picture.size[0] * 25.4 / 96 if isinstance(picture, PictureFile) else width / 2
        box = Box(0, 0, min(width, natural), room.height).fitting(*picture.size)
        box = box._replace(x=(width - box.width) / 2, y=0)
        return Block(box.height, [self._art.drawn(picture, box)])

    def _error(self, node: Node, cause: str) -> CardforgeError:
        return CardforgeError(f"{self._source}:{node.map[0] + 1 if node.map else 1}: {cause}")


def _letters(node: Node, font: int = 0) -> Letters:
    font |= _EMPHASIS.get(node.type, 0)
    if node.type == "image":
        return []
    if node.children or not node.token:
        return [letter for child in node.children for letter in _letters(child, font)]
    text = {"softbreak": " ", "hardbreak": "\n"}.get(node.type, node.content)
    if node.type.startswith("html"):
        text = re.sub(r"(?i)<br\s*/?>", "\n", re.sub(r"(?s)<!--.*?-->", "", text))
    text = text.replace("\t", " ").replace("\xad", "")
    return [(letter, font) for letter in (_LETTER.findall(text) if node.type == "text" else text)]
