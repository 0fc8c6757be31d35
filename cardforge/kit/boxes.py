"""Tuck boxes for a kit's cards and pieces, and a label for whatever holds them all."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cardforge.kit import flow
from cardforge.kit.page_frame import AREA, bullets, centred, heading, logo, page, warning
from cardforge.kit.plan import Cards, Contents, Document, KitPlan
from cardforge.model.deck import Card, is_addition
from cardforge.printing.graphics.colors import lightness
from cardforge.printing.graphics.drawing import (
    WHITE,
    Box,
    Color,
    Group,
    Item,
    Page,
    Point,
    Shape,
    rotate,
    stretch,
    ungrouped,
)
from cardforge.printing.graphics.outlines import bounds, circle, line, polygon, rectangle
from cardforge.printing.sizes import Size
from cardforge.printing.typesetting.text import fit_text

THICKNESS = 0.3
"""Of one card, in millimetres: about that of 250 g/m²."""
THICKNESSES = 0.05, 3
PLAY = 2.0
"""A box is this much larger than its cards each way, for the folds and for fingers."""
_SHALLOWEST = 10.0
_SMALLEST_BOXED = 50.0
"""Smaller tokens lie loose in the box for the pieces."""
_AIR = 3
"""Loose tokens take this many times their own volume."""
_CAPTION = 9.0
_NOTCH = 7.0

TAB = 10.0
"""The width of the strip that is glued inside the side."""
TUCK = 13.0
"""The length of the tongue that holds a lid shut."""
_SLANT = 2.5
"""Flaps narrow by this, so that they slip past their neighbours."""

Edge = tuple[Point, Point]


class Net(NamedTuple):
    """A box laid flat, seen from outside. Every fold is a right angle away from the viewer."""

    size: Size
    faces: dict[str, Box]
    """`back`, `left`, `front`, `right`, `lid` and `bottom`."""
    flaps: dict[str, list[Point]]

    @property
    def panels(self) -> dict[str, list[Point]]:
        return {name: _corners(box) for name, box in self.faces.items()} | self.flaps

    @property
    def folds(self) -> list[Edge]:
        return [edge for edge, panels in self._edges().items() if panels == 2]

    @property
    def cuts(self) -> list[Edge]:
        return [edge for edge, panels in self._edges().items() if panels == 1]

    def _edges(self) -> Counter[Edge]:
        rounded = ([(round(x, 6), round(y, 6)) for x, y in each] for each in self.panels.values())
        return Counter(
            (min(a, b), max(a, b)) for each in rounded for a, b in pairwise([*each, each[0]])
        )


def tuck_box(face: Size, depth: float) -> Net:
    """Makes a net. The lid hangs on the back and the bottom on the front, to tuck in opposite."""
    width, height = face
    top = TUCK + depth
    back = Box(TAB, top, width, height)
    left = Box(back.right, top, depth, height)
    front = back._replace(x=left.right)
    right = left._replace(x=front.right)
    lid = Box(back.x, TUCK, width, depth)
    bottom = Box(front.x, front.bottom, width, depth)
    tuck, wing = min(TUCK, height / 2), min(depth + TUCK, width / 2 - 1, 0.8 * depth + 6)
    flaps = {
        "tab": _flap((back.x, back.y), (back.x, back.bottom), min(TAB, depth - 1)),
        "lid tuck": _flap((lid.right, lid.y), (lid.x, lid.y), tuck),
        "bottom tuck": _flap((bottom.x, bottom.bottom), (bottom.right, bottom.bottom), tuck),
    }
    for name, side in (("left", left), ("right", right)):
        flaps[f"{name} top"] = _flap((side.right, side.y), (side.x, side.y), wing)
        flaps[f"{name} foot"] = _flap((side.x, side.bottom), (side.right, side.bottom), wing)
    faces = {"back": back, "left": left, "front": front, "right": right}
    return Net(
        Size(right.right, bottom.bottom + TUCK), faces | {"lid": lid, "bottom": bottom}, flaps
    )


def deepest(face: Size, room: Size) -> float:
    """Gives the depth of the deepest box whose net fits `room`."""
    return min(room.width - TAB - 2 * face.width, room.height - 2 * TUCK - face.height) / 2


def _corners(box: Box) -> list[Point]:
    return [(box.x, box.y), (box.right, box.y), (box.right, box.bottom), (box.x, box.bottom)]


def _flap(start: Point, end: Point, length: float) -> list[Point]:
    """Makes a flap to the right of someone who walks along its fold from `start` to `end`."""
    a, b = complex(*start), complex(*end)
    along = (b - a) / abs(b - a)
    out, slant = along * 1j * length, along * min(_SLANT, abs(b - a) / 4)
    return [start, end, *((p.real, p.imag) for p in (b + out - slant, a + out + slant))]


class _Filling(NamedTuple):
    """What goes into one box."""

    title: str
    detail: str
    card: Size
    cover: Page
    depth: float
    is_addition: bool = False
    """Whether its cover is the back of another deck's cards, and so needs its title."""


class _Listing(NamedTuple):
    """What the back of each box says."""

    about: str
    contents: Sequence[str]


def box_document(
    kit: KitPlan,
    decks: Sequence[Cards],
    contents: Contents,
    thickness: float,
    notify: Callable[[str], None],
) -> Document | None:
    fillings: list[_Filling] = []
    loose = 0.0
    for cards in decks:
        if max(size := kit.layout_of(cards.deck).size) < _SMALLEST_BOXED:
            loose += len(cards.cards) * math.prod(size) * thickness * _AIR
        elif found := _fillings(kit, cards, thickness):
            fillings += found
        else:
            notify(
                f"{cards.deck.name} gets no box: none for its cards fits paper of {kit.paper} mm; "
                "choose a larger --paper"
            )
    if not fillings:
        return None
    whole = fillings[0]._replace(detail="", cover=contents.cover or fillings[0].cover)
    if needed := contents.pieces_depth + loose / math.prod(whole.card):
        depth = min(max(needed, _SHALLOWEST), _deepest(kit, whole.card))
        fillings.append(whole._replace(title=kit.say("box.pieces"), depth=depth))
    about = "\n".join(filter(None, (kit.subtitle and kit.title, contents.facts)))
    listed, count = _Listing(about, kit.inventory(contents.blanks, *contents.listed)), len(fillings)
    pages = [
        _sheet(kit, filling, listed, kit.say("box.sheet", number=number, count=count))
        for number, filling in enumerate(fillings, 1)
    ]
    if count > 1:
        pages.append(_label(kit, whole, listed))
    title = kit.say("box.title", number=count)
    millimetres = f"{thickness:g}".replace(".", kit.say("box.decimal"))
    how = kit.say("box.how", number=count, thickness=millimetres)
    return Document(f"box-{kit.language}", kit.say.language, title, how, pages, "card")


def _fillings(kit: KitPlan, part: Cards, thickness: float) -> list[_Filling]:
    """Divides the deck among as few boxes as the paper allows, all of one size."""
    layout = kit.layout_of(part.deck)
    if (deepest := _deepest(kit, layout.size)) < _SHALLOWEST:
        return []
    count = len(part.cards) + part.blanks
    each = math.ceil(count / math.ceil(count / math.floor((deepest - PLAY) / thickness)))
    depth = max(_SHALLOWEST, each * thickness + PLAY)
    stacks = [part.cards[start : start + each] for start in range(0, count, each)]

    def numbers(stack: Sequence[Card]) -> str:
        return kit.say("box.cards", first=stack[0].number, last=stack[-1].number)

    return [
        _Filling(
            kit.title_of(part.deck),
            numbers(stack) if stack and len(stacks) > 1 else "",
            layout.size,
            Page(*layout.size, tuple(layout.card((stack or part.cards)[0]).back)),
            depth,
            is_addition(part.deck),
        )
        for stack in stacks
    ]


def _face(card: Size) -> Size:
    return Size(card.width + PLAY, card.height + PLAY)


def _rooms(kit: KitPlan) -> list[Size]:
    """Gives the room for a net below its caption: on the upright paper, and on its side."""
    width, height = kit.printable
    return [Size(width, height - _CAPTION), Size(height, width - _CAPTION)]


def _deepest(kit: KitPlan, card: Size) -> float:
    return max(deepest(_face(card), room) for room in _rooms(kit))


def _sheet(kit: KitPlan, filling: _Filling, listed: _Listing, name: str) -> Page:
    net = tuck_box(_face(filling.card), filling.depth)
    room = next(r for r in _rooms(kit) if deepest(_face(filling.card), r) >= filling.depth - 1e-6)
    above = Box((net.size.width - room.width) / 2, -_CAPTION, room.width, _CAPTION - 1.5)
    style = kit.art.type(8.5, align="center")._replace(min_size=4)
    caption = fit_text(f"{name}  ·  {kit.say('box.steps')}", above, style)
    items = [caption, *_faces(kit, net, filling, listed), *_lines(kit, net, _ground(kit, filling))]
    whole = above._replace(height=_CAPTION + net.size.height)
    return centred(kit, items, whole, on_its_side=room != _rooms(kit)[0])


def _ground(kit: KitPlan, filling: _Filling) -> Color:
    """Gives the colour of the cards' backs, or the game's own where they have none."""
    grounds = (
        item.fill
        for item in ungrouped(filling.cover.items)
        if isinstance(item, Shape)
        and item.fill
        and bounds(item.outline).width >= filling.cover.width
    )
    return WHITE if kit.art.low_ink else next(grounds, kit.art["night"])


def _ink_on(kit: KitPlan, ground: Color) -> Color:
    return WHITE if lightness(ground) < 0.6 else kit.art["ink"]


def _cover(cover: Page, box: Box) -> Group:
    whole = Box(0, 0, cover.width, cover.height)
    items = Shape(rectangle(whole), WHITE), *cover.items
    return Group(items, stretch(whole, box.fitting(*whole[2:])), rectangle(whole))


def _faces(kit: KitPlan, net: Net, filling: _Filling, listed: _Listing) -> Iterator[Item]:
    faces, ground = net.faces, _ground(kit, filling)
    outline = tuple(part for box in faces.values() for part in rectangle(box))
    # The colour runs on past each fold and cut, so that a crooked one shows no white.
    yield Shape(outline + polygon(net.flaps["lid tuck"]), ground)
    yield Shape(outline, ground, ground, 1.5)
    yield _cover(filling.cover, faces["front"].inset(PLAY / 2))
    if filling.is_addition:
        front = faces["front"]
        band = Box(front.x + 4, front.bottom - 17, front.width - 8, 12)
        style = kit.art.type(16, "bold", align="center")._replace(min_size=3)
        yield Shape(rectangle(band, 2.5), WHITE, kit.art["ink"], 0.25)
        yield fit_text(filling.title, band.inset(1.5), style)
    yield Shape(rectangle(faces["back"].inset(3), 2.5), WHITE)
    yield _contents(kit, listed, faces["back"].inset(6), 10)
    for name, turn in (("left", -90), ("right", 90), ("lid", 180), ("bottom", 0)):
        box = faces[name]
        flat = Box.around(*box.center, *(box[:1:-1] if abs(turn) == 90 else box[2:]))
        yield Group(_spine(kit, filling, flat, _ink_on(kit, ground)), rotate(turn, *box.center))
    for name, turn in (("tab", -90), ("bottom tuck", 0)):
        x, y = bounds(polygon(net.flaps[name])).center
        style = kit.art.type(8, color="quiet", align="center")._replace(min_size=3)
        word = fit_text(kit.say("box.glue"), Box.around(x, y, filling.card.width / 2, 6), style)
        yield Group((word,), rotate(turn, x, y))


def _spine(kit: KitPlan, filling: _Filling, box: Box, color: Color) -> tuple[Item, ...]:
    """Sets the game's name and what the box holds: side by side, or on a deep box in two lines."""
    names = dict.fromkeys((kit.subtitle, filling.title, filling.detail))
    words = [each for each in names if each and each != kit.game.title]
    x, y, width, height = box = box.inset(2)
    if not words:
        return (logo(kit, Box.around(*box.center, 0.8 * width, min(height, 14)), color, "center"),)
    if height > 16:
        name = Box(x + 0.1 * width, y + 0.08 * height, 0.8 * width, 0.48 * height)
        rest = Box(x, y + 0.6 * height, width, 0.36 * height)
    else:
        name = Box.around(x + 0.22 * width, box.center[1], 0.4 * width, min(height, 7))
        rest = Box(x + 0.46 * width, y, 0.54 * width, height)
    style = kit.art.type(11 if height > 16 else 8, "bold", color, "center")._replace(min_size=2)
    return logo(kit, name, color, "center"), fit_text("  ·  ".join(words), rest, style)


def _contents(kit: KitPlan, listed: _Listing, box: Box, size: float) -> Item:
    """Sets the contents and the warning in the largest type up to `size` that fits."""
    while True:
        title = heading(kit.art, kit.say("rules.contents"), box.width, size * 1.3)
        blocks = [title, bullets(kit.art, listed.contents, box.width, size)]
        if listed.about:
            blocks.insert(0, flow.paragraph(listed.about, box.width, kit.art.type(size, "bold")))
        top = flow.stack(blocks, size * 0.3)
        foot = warning(kit, box.width, size * 0.85)
        if top.height + foot.height + 2 <= box.height or size < 1:
            return Group((top.at(box.x, box.y), foot.at(box.x, box.bottom - foot.height)))
        size *= 0.92


def _lines(kit: KitPlan, net: Net, ground: Color) -> Iterator[Item]:
    front, ink = net.faces["front"], kit.art["ink"]
    folds = tuple(part for start, end in net.folds for part in line(*start, *end))
    cuts = tuple(part for start, end in net.cuts for part in line(*start, *end))
    yield Shape(folds, None, _ink_on(kit, ground), 0.2, (1.5, 1.2))
    yield Shape(cuts, None, WHITE, 0.6, cap="round")
    yield Shape(cuts, None, ink, 0.25, cap="round")
    # A notch for the thumb that opens the lid.
    notch = circle(front.center[0], front.y - _NOTCH / 3, _NOTCH)
    yield Shape(notch, WHITE)
    yield Group((Shape(notch, None, ink, 0.25),), clip=rectangle(front))


def _label(kit: KitPlan, filling: _Filling, listed: _Listing) -> Page:
    art, ground = kit.art, _ground(kit, filling)
    box = Box(3, 24, AREA.width - 6, 110)
    steps = flow.paragraph(kit.say("box.label_steps"), box.width, art.type(10))
    items = [
        steps.at(box.x, box.y - steps.height - 5),
        Shape(rectangle(box), ground, art["ink"], 0.25),
        _cover(filling.cover, Box(box.x + 5, box.y + 5, 72, 100)),
        Shape(rectangle(panel := Box(box.x + 82, box.y + 8, 90, 94), 4), WHITE),
        _contents(kit, listed, panel.inset(6), 13),
    ]
    return page(kit, items, kit.say("box.label"))
