"""Blocks of text and pictures, stacked into columns."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardforge.printing.graphics.drawing import Box, Item, moved
from cardforge.printing.typesetting.text import Style, label, text_height, wrap

LEADING = 1.32


class Block(NamedTuple):
    """Items of a known height, drawn from (0, 0) downwards."""

    height: float
    items: Sequence[Item] = ()

    def at(self, x: float, y: float) -> Item:
        return moved(self.items, x, y)


def paragraph(text: str, width: float, style: Style) -> Block:
    style = style._replace(valign="top", leading=LEADING)
    lines = wrap(text, width, style)
    words = label("\n".join(lines), 0, 0, style)
    return Block(text_height(len(lines), style), [words])


def stack(blocks: Iterable[Block], gap: float) -> Block:
    y, items = 0.0, list[Item]()
    for block in blocks:
        items.append(block.at(0, y))
        y += block.height + gap
    return Block(max(y - gap, 0), items)


def beside(figure: Block, indent: float, body: Block) -> Block:
    return Block(max(figure.height, body.height), [*figure.items, body.at(indent, 0)])


def columns(blocks: Iterable[Block], heights: Iterable[float], gap: float) -> list[list[Block]]:
    """Fills columns of the given heights in turn, never dividing a block."""
    filled: list[list[Block]] = []
    rooms, room = iter(heights), 0.0
    for block in blocks:
        if not filled or block.height > room:
            filled.append([])
            room = next(rooms)
        filled[-1].append(block)
        room -= block.height + gap
    return filled


def spread(blocks: Sequence[Block], box: Box, widest_gap: float) -> Item:
    """Stacks a column so that it reaches the foot of its box, unless that tears it apart."""
    spare = box.height - sum(block.height for block in blocks)
    return stack(blocks, min(spare / max(len(blocks) - 1, 1), widest_gap)).at(box.x, box.y)
