"""Activity's board: a track that winds twice around the piles and a reminder of the modes."""

from collections.abc import Iterator
from itertools import product

from cardforge.games.activity.referee.rules import LAST_SPACE
from cardforge.games.activity.referee.state import FINISH
from cardforge.kit.artwork import Artwork
from cardforge.kit.boards import Board, Seams, seams_of
from cardforge.kit.flow import Block
from cardforge.kit.plan import KitPlan
from cardforge.kit.rulebook import COLUMN
from cardforge.kit.trail import Trail, arc
from cardforge.printing.graphics.colors import mix
from cardforge.printing.graphics.drawing import (
    WHITE,
    Box,
    Color,
    Group,
    Item,
    Point,
    Shape,
    rotate,
    translate,
)
from cardforge.printing.graphics.outlines import circle, line, polygon, polyline, rectangle, star
from cardforge.printing.typesetting.shaping import SPLIT
from cardforge.printing.typesetting.text import fit_text, label, text_width
from cardforge.words.wording import Wording

MODES = ("draw", "explain", "pantomime")

_AREA = Box(0, 0, 504, 372)
START = Box(14, 290, 70, 70)
_START_PAD = polygon([(START.x, START.y), *arc(START.center, START.width / 2, -80, 180)])
_HALF_WIDTH = 19.0
_LINE_WIDTH = 9.5
"""Of the finish line, which takes this much of the track for itself."""


def mode_badge(art: Artwork, mode: str, box: Box) -> list[Item]:
    return [
        art.icon(f"shape-{mode}", box, mode),
        art.icon(f"mode-{mode}", box.inset(box.width * 0.19), WHITE),
    ]


def symbol(art: Artwork, name: str, box: Box) -> list[Item]:
    return mode_badge(art, name, box) if name in MODES else []


def sample_term(art: Artwork, say: Wording) -> Block:
    """Draws one line of a card, with a note under each of its three signs."""
    panel = Box.around(COLUMN / 2, 7.5, 66, 14)
    tab = panel._replace(x=panel.right - 6.6, width=6.6)
    badge = Box.around(panel.x + 8, panel.center[1], 10)
    y, left, points = panel.center[1], badge.right + 4, tab.center[0]
    first, _, second = say("sample.term").partition("|")
    style = art.type(14, "bold")._replace(split_color=art["explain-dark"])
    items = [
        art.area(rectangle(panel, 2.6), "explain" if art.low_ink else "explain-tint"),
        Group((art.area(rectangle(panel, 2.6), "explain"),), clip=rectangle(tab)),
        *mode_badge(art, "explain", badge),
        label(first + SPLIT + second, left, y, style),
        label("4", points, y, art.type(18, "bold", art.on_color, "center")),
    ]
    split = left + text_width(first + SPLIT + second, style) - text_width(second, style) - 0.2
    note = art.type(8.5, "italic", align="center")
    for key, x, top in (
        ("mode", badge.center[0], 5.6),
        ("split", split, 5.2),
        ("points", points, 7),
    ):
        items.append(Shape(line(x, y + top, x, panel.bottom + 1.8), None, art["quiet"], 0.2))
        items.append(label(say(f"sample.{key}"), x, panel.bottom + 4, note))
    return Block(panel.bottom + 6, items)


_MIDDLE = Box(117, 109, 270, 154)
PILE = Box(150, 191, 90, 65)
_OUTER_LAP = [
    (33, START.y),
    *arc((107, 107), 74, 180, 270),
    *arc((397, 107), 74, 270, 360),
    *arc((397, 265), 74, 0, 90),
    *arc((187, 233), 106, 90, 180),
]
_INNER_LAP = [
    *arc((125, 125), 44, 180, 270),
    *arc((379, 125), 44, 270, 360),
    *arc((379, 247), 44, 0, 90),
    (222, 291),
]
_TRACK = Trail([*_OUTER_LAP, *_INNER_LAP])
_GOAL = (197.0, 291.0)
_GOAL_PAD = polygon([(222, 272), (222, 310), *arc((192, 291), _HALF_WIDTH, 90, 270)])
_STEP = (_TRACK.length - _LINE_WIDTH) / (LAST_SPACE - 1)


def board(kit: KitPlan, say: Wording) -> Board:
    art, seams = kit.art, seams_of(kit, _AREA.width, _AREA.height)
    items = [*_ground(art), *_track(art, seams), *_start(art, say), *_middle(art, say, seams)]
    return Board(_AREA.width, _AREA.height, items)


def from_the_middle(box: Box) -> Point:
    return box.center[0] - _AREA.center[0], box.center[1] - _AREA.center[1]


def _ground(art: Artwork) -> Iterator[Item]:
    if art.low_ink:
        return
    yield Shape(rectangle(_AREA), art["cream"])
    tone = mix(art["cream"], art["gold"], 0.3)
    for row, column in product(range(17), range(22)):
        x, y = column * 24 + row % 2 * 12, row * 23 + 2
        symbol = art.icon(f"mode-{MODES[(column + row % 2 * 2) % 3]}", Box.around(x, y, 11), tone)
        yield Group((symbol,), rotate(-18, x, y))
    yield Shape(polygon([*_OUTER_LAP[:-8], (80, 290)]), art["cream"])


def _begins(space: int) -> float:
    return (space - 1) * _STEP + (_LINE_WIDTH if space >= FINISH else 0)


def _track(art: Artwork, seams: Seams) -> Iterator[Item]:
    if not art.low_ink:
        yield Shape(polyline(_TRACK.points), None, art["ink"], 2 * _HALF_WIDTH + 3.6, join="round")
        yield Shape(_START_PAD + _GOAL_PAD, None, art["ink"], 3.6, join="round")
    for space in range(1, LAST_SPACE):
        along = [_begins(space) + _STEP * share / 8 for share in range(9)]
        left = [_TRACK.beside(distance, -_HALF_WIDTH) for distance in along]
        right = [_TRACK.beside(distance, _HALF_WIDTH) for distance in reversed(along)]
        yield art.area(polygon(left + right), _color(art, space), WHITE, 1)
    yield art.area(_GOAL_PAD, "night", WHITE, 1)
    yield Shape(star(_GOAL[0], _GOAL[1] + 0.8, 17.5, inner=0.62), art["gold"])
    yield from _finish_line(art)
    for space in range(1, LAST_SPACE + 1):
        yield from _number(art, space, seams)


def _color(art: Artwork, space: int) -> Color:
    """Picks a space's colour: cool at the start, hotter towards the line, gold beyond it."""
    if space >= FINISH:
        return mix(art["gold"], WHITE, 0.3 * (space % 2))
    stops = [art["draw"], mix(art["night"], "#6a62e8", 0.6), art["pantomime"], art["explain"]]
    stop, share = divmod((space - 1) / (FINISH - 1) * (len(stops) - 1), 1)
    return mix(mix(stops[int(stop)], stops[int(stop) + 1], share), WHITE, 0.13 * (space % 2))


def _number(art: Artwork, space: int, seams: Seams) -> Iterator[Item]:
    x, y = _GOAL if space == LAST_SPACE else _TRACK.at(_begins(space) + _STEP / 2)
    digits = Box.around(x, y, 14 if space > 9 else 7, 12)
    x, y = seams.beside(digits, Box.around(x, y, 32)).center
    is_milestone = space % 10 == 0 and space < LAST_SPACE
    if is_milestone:
        yield Shape(circle(x, y, 11.5), WHITE, art["ink"] if art.low_ink else None, 0.4)
    color = "ink" if is_milestone or space >= FINISH else art.on_color
    yield label(str(space), x, y, art.type(34, "bold", color, "center"))


def _finish_line(art: Artwork) -> Iterator[Item]:
    distance = _begins(FINISH) - _LINE_WIDTH / 2
    side = _LINE_WIDTH / 3
    band = Box.around(0, 0, _LINE_WIDTH, 14 * side)
    squares = [
        Shape(rectangle(Box(band.x + column * side, band.y + row * side, side, side)), "#000000")
        for row, column in product(range(14), range(3))
        if (row + column) % 2 == 0
    ]
    place = translate(*_TRACK.at(distance)) @ rotate(_TRACK.heading(distance))
    yield Group((Shape(rectangle(band), WHITE, "#000000", 0.6), *squares), place)


def _start(art: Artwork, say: Wording) -> Iterator[Item]:
    x, y = START.center
    style = art.type(46, "bold", art.on_color, "center")
    yield art.area(_START_PAD, "night", WHITE, 1)
    yield Shape(polygon([(33, y - 27), (41, y - 16), (25, y - 16)]), art["gold"])
    yield fit_text(say("board.start"), Box.around(x, y + 1, 58, 20), style)


def _middle(art: Artwork, say: Wording, seams: Seams) -> Iterator[Item]:
    """Draws the name, the reminders and the two piles, each in a quarter between the folds."""
    yield art.area(rectangle(_MIDDLE, 18), "night")
    name = Box(128, 133, 116, 30)
    yield seams.clear([art.icon("logo-activity", name, art.on_color)], name, name)
    faint = mix(art["night"], WHITE, 0.35 if art.low_ink else 0.6)
    for key, slot in (("pile", PILE), ("discards", PILE._replace(x=PILE.right + 24))):
        ground = None if art.low_ink else art["night-pattern"]
        yield Shape(rectangle(slot, 6), ground, faint, 0.6, (3, 2))
        yield seams.text(say(f"board.{key}"), slot.inset(4), art.type(18, "bold", faint, "center"))
    for index, mode in enumerate(MODES):
        y = _MIDDLE.y + 17 + index * 23.5
        yield from mode_badge(art, mode, Box.around(274, y, 20))
        title = art.type(21, "bold", art.on_color)._replace(valign="bottom")
        hint = art.type(15, color=art.on_color)._replace(valign="top", leading=1.08)
        yield seams.text(say(f"board.{mode}"), Box(289, y - 11, 88, 9), title)
        yield seams.text(say(f"board.{mode}_hint"), Box(289, y - 1.4, 88, 11.5), hint)
