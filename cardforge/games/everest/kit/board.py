"""Everest's board: a route's track, climbing the mountain.

The printed board and the HTML report both draw from this.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, pairwise

from cardforge.games.everest.kit.pictures import item, landmark, space_symbol, symbol
from cardforge.games.everest.referee.setup import SAFE, SLIDE, SUPPLY, TROUBLE, Setup, Space
from cardforge.kit.artwork import Artwork
from cardforge.kit.boards import Board, Seams, seams_of
from cardforge.kit.plan import KitPlan
from cardforge.kit.trail import Trail, arc, around
from cardforge.model.errors import CardforgeError
from cardforge.printing.graphics.colors import mix
from cardforge.printing.graphics.drawing import WHITE, Box, Group, Item, Outline, Point, Shape
from cardforge.printing.graphics.outlines import CLOSE, circle, polygon, polyline, rectangle, smooth
from cardforge.printing.typesetting.text import fit_text, label
from cardforge.words.wording import Wording

WIDTH, HEIGHT = 504.0, 372.0

OUTLINE: tuple[Point, ...] = (
    (0, 372), (0, 272), (18, 250), (34, 245), (58, 204), (76, 198), (102, 160), (120, 153),
    (140, 114), (158, 107), (180, 70), (197, 65), (220, 35), (233, 31), (252, 11), (272, 33),
    (285, 37), (310, 68), (326, 73), (350, 109), (366, 114), (388, 153), (404, 159), (428, 196),
    (448, 204), (470, 242), (486, 249), (504, 272), (504, 372),
)  # fmt: skip
"""The mountain's silhouette, clockwise from the bottom left corner."""

# fmt: off
_FAR_RANGE = (
    (0, 190), (30, 150), (52, 170), (96, 110), (128, 86), (141, 70), (166, 100), (250, 150),
    (344, 92), (366, 62), (380, 80), (410, 104), (452, 168), (476, 146), (504, 184),
)
_RIDGE = (
    (252, 11), (247, 48), (266, 84), (256, 118), (284, 160), (272, 198), (306, 240), (296, 282),
    (326, 330), (320, 372),
)
_SNOW_LINE = (
    (0, 170), (100, 176), (124, 168), (122, 196), (152, 172), (166, 204), (192, 176), (214, 210),
    (238, 178), (262, 206), (284, 174), (312, 208), (330, 176), (360, 202), (372, 170),
    (400, 190), (408, 166), (504, 170),
)
_MEADOW = (
    (0, 296), (50, 284), (120, 296), (200, 288), (290, 300), (380, 290), (450, 280), (504, 290),
)
_GULLIES = (
    ((220, 35), (212, 74), (197, 65)), ((180, 70), (176, 122), (158, 107)),
    ((140, 114), (142, 164), (120, 153)), ((102, 160), (104, 240), (76, 198)),
    ((58, 204), (62, 292), (34, 245)), ((285, 37), (292, 82), (310, 68)),
    ((326, 73), (330, 126), (350, 109)), ((366, 114), (368, 166), (388, 153)),
    ((404, 159), (402, 236), (428, 196)), ((448, 204), (446, 286), (470, 242)),
)
_PINES = (
    (10, 304, 24), (25, 298, 17), (11, 336, 20), (481, 294, 17), (495, 300, 24), (474, 336, 18),
    (492, 338, 27), (428, 366, 20), (445, 361, 25), (463, 368, 19), (485, 369, 26), (94, 368, 17),
)
_TENTS = (Box(6, 346, 22, 22),)
# fmt: on
_PEAK = _RIDGE[0]
_CLOUDS = (Box(170, 20, 36, 15), Box(-8, 200, 46, 20), Box(452, 118, 44, 19), Box(312, 14, 36, 15))

MOST_SPACES = 300
SMALLEST_PITCH = 24.0
"""A safe spot is four fifths of this across, which just holds the pawn's foot."""

_BASE_CAMP: Point = (52.0, 324.0)
_SUMMIT: Point = (252.0, 56.0)
_LARGEST_PITCH = 36.0
# Rows must lie further apart than neighbouring spaces, or the eye loses the trail.
_ROW_CLEARANCE = 1.3
# Base camp and the summit are drawn larger, so their neighbours keep this many steps further off.
_END_ROOM = 0.22


@dataclass(frozen=True)
class BoardLayout:
    trail: Trail
    spaces: tuple[Point, ...]
    """The centre of each space by its position: base camp first, the summit last."""
    pitch: float
    """The width that one space may take without touching another."""


def lay_out(count: int) -> BoardLayout:
    """Switchbacks for `count` spaces: as many as leave each space the most room."""
    layouts = (_with_rows(count, rows) for rows in range(3, 5 + math.isqrt(count)))
    return max(layouts, key=lambda layout: layout.pitch)


def _with_rows(count: int, rows: int) -> BoardLayout:
    rise = (_BASE_CAMP[1] - _SUMMIT[1]) / (rows - 0.6)
    trail = Trail(_switchbacks(rows, rise))
    step = trail.length / (max(count, 2) - 1 + 2 * _END_ROOM)
    between = [trail.at((position + _END_ROOM) * step) for position in range(1, count - 1)]
    spaces = (_BASE_CAMP, *between, _SUMMIT)
    nearest = min(math.dist(a, b) for a, b in pairwise(spaces))
    return BoardLayout(trail, spaces[:count], min(nearest, rise / _ROW_CLEARANCE, _LARGEST_PITCH))


def _switchbacks(rows: int, rise: float) -> list[Point]:
    radius = min(rise * 0.42, 26.0)
    points = [_BASE_CAMP]
    for turn in range(rows - 1):
        y = _BASE_CAMP[1] - (turn + 0.55) * rise
        side = 1 if turn % 2 == 0 else -1
        centre = (_SUMMIT[0] + side * (_reach(y) - radius), y)
        points += _traverse(points[-1], around(centre, radius, 90))
        points += arc(centre, radius, 90, 90 - side * 180)
    return points + _traverse(points[-1], _SUMMIT)


def _reach(y: float) -> float:
    """Says how far from the middle the trail may go at this height."""
    return 24 + (y - _SUMMIT[1]) * 0.72


def _traverse(start: Point, end: Point) -> list[Point]:
    """Gives a climb that leaves `start` and meets `end` level, so that bends join smoothly."""
    shares = [n / 24 for n in range(1, 25)]
    return [
        (
            start[0] + (end[0] - start[0]) * share,
            start[1] + (end[1] - start[1]) * (1 - math.cos(math.pi * share)) / 2,
        )
        for share in shares
    ]


_NAME = Box(14, 16, 140, 29)
_TITLE = Box(14, 49, 140, 19)
_FACTS = Box(256, 356, 160, 10)
_KEY = Box(382, 10, 112, 96)
_SMALLEST_NEED = 5.0
"""An item's icon is lost on the board below this many millimetres."""


def scenery(art: Artwork) -> Iterator[Item]:
    if art.low_ink:
        yield Shape(polyline(OUTLINE[1:-1]), None, art["quiet"], 0.5, join="round")
        return
    yield from _sky(art)
    yield Group(tuple(_slopes(art)), clip=polygon(OUTLINE))
    yield Shape(_down_to_the_foot(smooth(_MEADOW)), art["meadow"])
    foreground = smooth([(x, 338 + (y - 290) * -0.5) for x, y in _MEADOW])
    yield Shape(_down_to_the_foot(foreground), mix(art["meadow"], art["forest"], 0.25))
    for x, y, height in _PINES:
        yield art.icon("pine", Box(x - height / 2, y - height, height, height), "forest")
    for box in _TENTS:
        yield art.icon("item-tent", box)
    yield from _prayer_flags(art)


def _sky(art: Artwork) -> Iterator[Item]:
    x, y = _PEAK
    yield Shape(rectangle(Box(0, 0, WIDTH, HEIGHT)), art["day"])
    for step in range(5):
        yield Shape(circle(x, y + 260, 330 - step * 42), mix(art["day"], WHITE, 0.1 + step * 0.1))
    yield Shape(_down_to_the_foot(polyline(_FAR_RANGE)), mix(art["day"], WHITE, 0.5))
    for box in _CLOUDS:
        yield art.icon("cloud", box, WHITE)


def _slopes(art: Artwork) -> Iterator[Item]:
    shade = polygon([*_RIDGE, (WIDTH, HEIGHT), (WIDTH, 0)])
    yield from _faces(art["rock"], WHITE)
    dark = mix(art["rock"], art["ink"], 0.17), mix(art["sky"], art["day"], 0.08)
    yield Group(_faces(*dark), clip=shade)
    for gully in _GULLIES:
        yield Shape(polygon(gully), art["day"] if gully[0][1] < 150 else art["ink"], opacity=0.14)


def _prayer_flags(art: Artwork) -> Iterator[Item]:
    x, y = _PEAK
    colors = cycle(("safe", "supply", "trouble", "forest"))
    for side in (-1, 1):
        cord = [(x + side * 3.1 * n, y + 5.4 * n - 0.17 * n * n) for n in range(12)]
        yield Shape(smooth(cord), None, art["ink"], 0.35)
        for (x0, y0), (x1, y1) in zip(cord[1::2], cord[2::2], strict=False):
            flag = polygon([(x0, y0), (x1, y1), (x1, y1 + 4.2), (x0, y0 + 4.2)])
            yield Shape(flag, art[next(colors)])


def _faces(rock: str, snow: str) -> tuple[Item, ...]:
    return (
        Shape(rectangle(Box(0, 0, WIDTH, HEIGHT)), rock),
        Shape(polygon([*_SNOW_LINE, (WIDTH, 0), (0, 0)]), snow),
    )


def _down_to_the_foot(skyline: Outline) -> Outline:
    return (*skyline, ("L", (WIDTH, HEIGHT)), ("L", (0, HEIGHT)), CLOSE)


def board(kit: KitPlan, say: Wording, setup: Setup, source: str) -> Board:
    """Draws the board. A long track makes it larger, never its spaces smaller."""
    spaces = setup.board
    if len(spaces) > MOST_SPACES:
        raise CardforgeError(
            f"{source}: {len(spaces):,} spaces are past the limit of {MOST_SPACES} for a printed "
            "board; shorten the track"
        )
    art, layout = kit.art, lay_out(len(spaces))
    enlargement = math.ceil(2 * max(1, SMALLEST_PITCH / layout.pitch)) / 2
    seams = seams_of(kit, WIDTH, HEIGHT, enlargement)
    centres = _off_the_seams(spaces, layout, seams)
    title = art.type(44, "bold", art.on_color)
    items = [
        *scenery(art),
        *([seams.text(kit.subtitle, _TITLE, title)] if kit.subtitle else []),
        seams.text(say("facts"), _FACTS, art.type(20, "bold", align="center")),
        seams.clear([art.icon("logo-everest", _NAME, art.on_color)], _NAME, _NAME),
        art.icon("helicopter", Box(36, 78, 52, 38)),
        *_key(art, say, setup, seams),
        *_trail(art, layout),
        *_spaces(art, say, setup, centres, layout.pitch, seams),
        *_needs(art, spaces, centres, layout.pitch, _SMALLEST_NEED / enlargement),
    ]
    return Board(WIDTH, HEIGHT, items, enlargement)


def _key(art: Artwork, say: Wording, setup: Setup, seams: Seams) -> Iterator[Item]:
    """Draws a key to the kinds of space, and to the movers."""
    rules = setup.rules
    hints = {
        SAFE: say("board.safe_hint"),
        SUPPLY: say("board.supply_hint", number=rules.supply, cards=rules.supply),
        TROUBLE: say("board.trouble_hint"),
        SLIDE: say("board.slide_hint", number=rules.slide, steps=rules.slide),
        "movers": say("board.movers_hint")
        if rules.reshuffles is None
        else say("board.reshuffles_hint", number=rules.reshuffles),
    }
    yield Shape(rectangle(_KEY, 6), WHITE, art["ink"], 0.6)
    for index, (kind, hint) in enumerate(hints.items()):
        x, y = _KEY.x + 24, _KEY.y + 12 + 18 * index
        yield from symbol(art, kind, Box.around(x - 11, y, 15))
        yield seams.text(say(f"board.{kind}"), Box(x, y - 7.5, 84, 8), art.type(17, "bold"))
        yield seams.text(hint, Box(x, y + 0.5, 84, 7), art.type(14))


def _trail(art: Artwork, layout: BoardLayout) -> Iterator[Item]:
    path, width = polyline(layout.trail.points), layout.pitch * 0.26
    if art.low_ink:
        yield Shape(path, None, art["trail-edge"], 1.2, join="round")
        return
    yield Shape(path, None, art["trail-edge"], width + 1, join="round")
    yield Shape(path, None, art["trail"], width, join="round")
    yield Shape(path, None, art["trail-edge"], width * 0.2, (0.01, width * 0.42), "round")


def _spaces(
    art: Artwork, say: Wording, setup: Setup, centres: Sequence[Point], pitch: float, seams: Seams
) -> Iterator[Item]:
    for space, centre in list(zip(setup.board, centres, strict=True))[1:-1]:
        yield from space_symbol(art, space.kind, Box.around(*centre, pitch), space.star)
        if space.kind == SLIDE:
            yield _slide_tag(art, setup.rules.slide, centre, pitch, seams)
    radius = pitch * 0.64
    for (x, y), color, icon in ((centres[0], "supply", "item-tent"), (centres[-1], WHITE, "flag")):
        yield landmark(art, circle(x, y, radius), color, radius * 0.06)
        yield art.icon(icon, Box.around(x, y, radius * 1.35))
    x, y = centres[0]
    yield _sign(art, say("board.base"), Box.around(x + 4, y + radius + 4, 46, 11), seams)
    x, y = centres[-1]
    yield _sign(art, say("board.summit"), Box(x + radius - 3, y - 5.5, 38, 11), seams)


def _needs(
    art: Artwork, spaces: Sequence[Space], centres: Sequence[Point], pitch: float, smallest: float
) -> Iterator[Item]:
    """Hangs a tag with its needs on each star: below it, or wherever it covers nothing."""
    taken = [Box.around(*centre, pitch * 0.84) for centre in centres]
    for position, (space, (x, y)) in enumerate(zip(spaces, centres, strict=True)):
        if not space.needs or (side := pitch * min(0.28, 0.92 / len(space.needs))) < smallest:
            continue
        width = side * len(space.needs)
        far, high = pitch * 0.42 + width / 2, pitch * 0.4 + side / 2
        out = far if x > WIDTH / 2 else -far
        steps = [(0, high), (out, 0), (0, -high - side / 4), (out, high), (-out, 0)]
        # On a bend, a tag between a star and the next would seem to belong to both.
        others = [Box.around(*centres[position + n], pitch * 0.84, pitch * 1.4) for n in (-1, 1)]
        others += taken[:position] + taken[position + 1 :]
        tags = [Box.around(x + across, y + down, width, side) for across, down in steps]
        taken.append(tag := min(tags, key=lambda tag: sum(map(tag.meets, others))))
        yield Shape(rectangle(tag.inset(-0.3), side / 4), WHITE, art["trouble"], 0.4)
        for index, name in enumerate(space.needs):
            yield item(art, name, Box(tag.x + index * side, tag.y, side, side).inset(0.4))


def _off_the_seams(spaces: Sequence[Space], layout: BoardLayout, seams: Seams) -> list[Point]:
    """Moves a star whose number lies on a seam aside, and its neighbours a little."""
    centres = [complex(*centre) for centre in layout.spaces]
    for reach in (5, 4, 3, 2, 1):
        for place, space in enumerate(spaces):
            if not space.star:
                continue
            width = layout.pitch * min(0.55, 0.24 * len(str(space.star)))
            x, y = centres[place].real, centres[place].imag + 0.035 * layout.pitch
            number = Box.around(x, y, width, layout.pitch * 0.34)
            step = complex(*seams.beside(number, number.inset(-layout.pitch)).center) - complex(
                x, y
            )
            for other in range(max(1, place - reach + 1), min(len(spaces) - 1, place + reach)):
                centres[other] += step * (1 - abs(other - place) / reach)
    return [(centre.real, centre.imag) for centre in centres]


def _slide_tag(art: Artwork, spaces: int, centre: Point, pitch: float, seams: Seams) -> Item:
    tag = Box.around(centre[0], centre[1] + pitch * 0.48, pitch * 0.42, pitch * 0.24)
    items: list[Item] = [
        art.area(rectangle(tag, tag.height / 2), "ink", WHITE, 0.5),
        label(f"−{spaces}", *tag.center, art.type(pitch * 0.55, "bold", art.on_color, "center")),
    ]
    return seams.clear(items, tag, tag.inset(-tag.width))


def _sign(art: Artwork, name: str, box: Box, seams: Seams) -> Item:
    words = fit_text(name, box.inset(2), art.type(18, "bold", art.on_color, "center"))
    plate = art.area(rectangle(box, 3), "ink", WHITE, 0.6)
    return seams.clear([plate, words], box, box.inset(-8))
