"""A board as one large page, and tiled over home paper."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from cardforge.kit.artwork import Artwork
from cardforge.kit.plan import Document, KitPlan, Prop
from cardforge.printing.graphics.drawing import (
    MM_PER_POINT,
    WHITE,
    Box,
    Group,
    Item,
    Page,
    Shape,
    Text,
    moved,
    rotate,
    scale,
    stretch,
    translate,
)
from cardforge.printing.graphics.outlines import line, moved_box, rectangle
from cardforge.printing.sizes import MARGIN, Size
from cardforge.printing.typesetting.fonts import EM
from cardforge.printing.typesetting.text import Style, fit_text
from cardforge.words.wording import Wording

_CLEARANCE = 1.0

_FLAP = 6.0
_OVERLAP = 1.2
"""How far the picture runs on under the next sheet, so that a wavy cut leaves no white."""
_CAPTION = 5.0
_BORDER = 10.0


class Seams(NamedTuple):
    xs: Sequence[float] = ()
    ys: Sequence[float] = ()

    def beside(self, box: Box, room: Box) -> Box:
        """Moves `box` within `room` to where no seam crosses it, and shrinks it if it must."""
        spots = [
            _nearest(box, Box(x, y, right - x, bottom - y))
            for x, right in _gaps(room.x, room.right, self.xs)
            for y, bottom in _gaps(room.y, room.bottom, self.ys)
        ]
        return min(
            spots, key=lambda spot: (-round(spot.width, 6), math.dist(spot.center, box.center))
        )

    def clear(self, items: Sequence[Item], box: Box, room: Box) -> Group:
        """Moves the items that fill `box` to `beside(box, room)`."""
        return Group(tuple(items), stretch(box, self.beside(box, room)))

    def text(self, text: str, room: Box, style: Style) -> Group:
        fitted = fit_text(text, room, style)
        return self.clear([fitted], bounds_of(fitted), room)


def bounds_of(text: Text) -> Box:
    """Measures text from the top of its accents to the foot of its tails."""
    em = text.size * MM_PER_POINT
    if not text.runs:  # It is all emoji.
        return Box(0, 0, 0, 0)
    left = min(run.x for run in text.runs)
    right = max(run.x + sum(each.advance for each in run.glyphs) * em / EM for run in text.runs)
    top, bottom = text.runs[0].y - 0.85 * em, text.runs[-1].y + 0.15 * em
    return Box(left, top, right - left, bottom - top)


def _gaps(start: float, end: float, seams: Sequence[float]) -> list[tuple[float, float]]:
    spans = (
        (max(start, low + _CLEARANCE), min(end, high - _CLEARANCE))
        for low, high in pairwise([-math.inf, *seams, math.inf])
    )
    return [(low, high) for low, high in spans if high > low]


def _nearest(box: Box, room: Box) -> Box:
    factor = min(1, room.width / box.width, room.height / box.height)
    x, y, width, height = Box.around(*box.center, box.width * factor, box.height * factor)
    x, y = min(max(x, room.x), room.right - width), min(max(y, room.y), room.bottom - height)
    return Box(x, y, width, height)


class Board(NamedTuple):
    width: float
    height: float
    items: Sequence[Item]
    enlargement: float = 1
    """How many times its drawn size it is printed."""

    @property
    def size(self) -> Size:
        return Size(self.width * self.enlargement, self.height * self.enlargement)


class _Grid(NamedTuple):
    paper: Size
    columns: int
    rows: int


def seams_of(kit: KitPlan, width: float, height: float, enlargement: float = 1) -> Seams:
    """Finds where the sheets of such a board will join, in the lengths that it is drawn in."""
    grid = _grid(Size(width * enlargement, height * enlargement), kit.paper)
    return Seams(
        [width * column / grid.columns for column in range(1, grid.columns)],
        [height * row / grid.rows for row in range(1, grid.rows)],
    )


def board_prop(kit: KitPlan, board: Board) -> Prop:
    picture = Page(*board.size, (Group(tuple(board.items), scale(board.enlargement)),))
    return Prop("mat", kit.say("board.title"), picture, (0, 0))


def board_documents(kit: KitPlan, board: Board, own: Wording) -> list[Document]:
    """Makes the board in tiles and as one page. `own` are the words that it is lettered in."""
    say, grid = kit.say, _grid(board.size, kit.paper)
    places = product(range(grid.rows), range(grid.columns))
    tiles = [_tile(kit, board, grid, column, row) for row, column in places]
    width, height = (round(side / 10) for side in board.size)
    how = say("board.how", columns=grid.columns, rows=grid.rows, width=width, height=height)
    whole = Box(0, 0, *board.size)
    picture = moved([_window(board, whole), _edge(kit.art, whole)], _BORDER, _BORDER)
    large = Page(whole.width + 2 * _BORDER, whole.height + 2 * _BORDER, (picture,))
    large_how = say("board.large_how", width=round(large.width), height=round(large.height))
    name, language = kit.file_name("board", own), own.language
    return [
        Document(name, language, say("board.title"), how, tiles, "card"),
        Document(f"{name}-large", language, say("board.large"), large_how, [large], "poster", True),
    ]


def _grid(board: Size, paper: Size) -> _Grid:
    """Lays the paper upright or on its side, whichever takes fewer sheets."""
    spare = 2 * MARGIN + _FLAP
    grids = (
        _Grid(
            sheet,
            math.ceil(board.width / (sheet.width - spare)),
            math.ceil(board.height / (sheet.height - spare - _CAPTION)),
        )
        for sheet in (paper, paper.turned)
    )
    return min(grids, key=lambda grid: grid.columns * grid.rows)


def _tile(kit: KitPlan, board: Board, grid: _Grid, column: int, row: int) -> Page:
    """Draws one sheet. Each row is glued into a strip, and strips join only at their left end.

    So the board folds along its joins, first row by row, to the size of one sheet.
    """
    art, say = kit.art, kit.say
    width, height = board.size.width / grid.columns, board.size.height / grid.rows
    tile = Box(column * width, row * height, width, height)
    number = row * grid.columns + column + 1
    right, below = column + 1 < grid.columns, column == 0 and row + 1 < grid.rows
    shown = Box(*tile[:2], width + (_OVERLAP if right else 0), height + (_OVERLAP if below else 0))
    items: list[Item] = [_window(board, shown), _edge(art, tile)]
    if right:
        flap = _flap(art, height, say("board.glue", number=number + 1))
        items.append(Group(flap, translate(tile.right, tile.bottom) @ rotate(-90)))
    if below:
        flap = _flap(art, width, say("board.glue", number=number + grid.columns))
        items.append(Group(flap, translate(tile.x, tile.bottom)))
    items += _joining_marks(art, tile, (column > 0, column == 0 and row > 0, right, below))
    items += _caption(kit, grid, number, Box(tile.x, tile.y - _CAPTION, width, _CAPTION - 1))
    x = (grid.paper.width - width - _FLAP) / 2
    y = (grid.paper.height - height - _FLAP + _CAPTION) / 2
    return Page(*grid.paper, (moved(items, x - tile.x, y - tile.y),))


def _window(board: Board, box: Box) -> Group:
    drawn = Box(*(length / board.enlargement for length in box))
    shown = tuple(item for item in board.items if _may_show(item, drawn))
    return Group(shown, scale(board.enlargement), rectangle(drawn))


def _may_show(item: Item, box: Box) -> bool:
    """Tells what belongs on a sheet. Text from another one would be found by a search here."""
    if isinstance(item, Group) and item.transform and len(item.items) == 1:
        [inner], back = item.items, item.transform.inverse()
        if isinstance(inner, Text):
            return _may_show(inner, moved_box(box, back))
    if not (isinstance(item, Text) and item.runs):
        return True
    x, y = bounds_of(item).center
    return box.x < x < box.right and box.y < y < box.bottom


def _edge(art: Artwork, box: Box) -> Shape:
    return Shape(rectangle(box), None, art["quiet"], 0.12)


def _flap(art: Artwork, length: float, text: str) -> tuple[Item, ...]:
    strip = Box(0.1, _OVERLAP, length - 0.2, _FLAP - _OVERLAP - 0.2)
    return (
        Shape(rectangle(strip), None, art["rule"], 0.2, (1, 1)),
        fit_text(text, strip, art.type(8, color="quiet", align="center")),
    )


def _joining_marks(art: Artwork, tile: Box, joined: Sequence[bool]) -> Iterator[Shape]:
    """Draws two ticks on each edge that meets another sheet: left, top, right, bottom."""
    xs, ys = (tile.x + 6, tile.right - 6), (tile.y + 6, tile.bottom - 6)
    edges = (
        [line(tile.x, y, tile.x + 2, y) for y in ys],
        [line(x, tile.y, x, tile.y + 2) for x in xs],
        [line(tile.right - 2, y, tile.right + _FLAP - 1, y) for y in ys],
        [line(x, tile.bottom - 2, x, tile.bottom + _FLAP - 1) for x in xs],
    )
    for (first, second), is_joined in zip(edges, joined, strict=True):
        if is_joined:
            yield Shape(first + second, None, WHITE, 0.7)
            yield Shape(first + second, None, art["ink"], 0.25)


def _caption(kit: KitPlan, grid: _Grid, number: int, box: Box) -> Iterator[Item]:
    """Draws a small map with this sheet's place on it, and what to do with the sheet."""
    art, count = kit.art, grid.columns * grid.rows
    width, height = 5.5 / grid.columns, (box.height - 0.2) / grid.rows
    for index, (row, column) in enumerate(product(range(grid.rows), range(grid.columns)), 1):
        cell = rectangle(Box(box.x + column * width, box.y + 0.2 + row * height, width, height))
        yield Shape(cell, art["ink"] if index == number else None, art["ink"], 0.15)
    before = number - 1 if (number - 1) % grid.columns else number - grid.columns
    task = kit.say("board.next", number=before) if number > 1 else kit.say("board.first")
    words = f"{kit.say('board.sheet', number=number, count=count)}  ·  {task}"
    yield fit_text(
        words, box._replace(x=box.x + 8, width=box.width - 8), art.type(8)._replace(min_size=4)
    )
