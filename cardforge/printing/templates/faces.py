"""Cards laid out by their deck's templates. Printing, images and `check` all use this."""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cardforge.model.deck import Card, Deck
from cardforge.model.errors import CardforgeError, FailedCheck
from cardforge.model.fields import Row
from cardforge.model.settings import Settings
from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import (
    WHITE,
    Box,
    Group,
    Item,
    Shape,
    Text,
    Transform,
    rotate,
    translate,
)
from cardforge.printing.graphics.line_art import LineArt
from cardforge.printing.sizes import Size
from cardforge.printing.templates.assets import Assets, Unavailable
from cardforge.printing.templates.findings import DRAFT_INK, SAFE_MARGIN, Problem
from cardforge.printing.templates.plain import plain_back, plain_front
from cardforge.printing.templates.side import Side
from cardforge.printing.templates.template import read_template
from cardforge.printing.templates.values import CODE, DRAFT, MARK, NUMBER, ROW, ROWS
from cardforge.printing.typesetting.shaping import MissingGlyph, Typeface, built_in
from cardforge.printing.typesetting.text import Style, ink_box, label, text_width

_MOST_LISTED = 20


Face = Sequence[Item]
"""One side of a card, from its top left corner. Art may run past its edges, as bleed."""

_MARK_HEIGHT = 3.2
_MARK_INK = "#333333"


class Faces(NamedTuple):
    front: Face
    back: Face


class Layout:
    """Lays out one deck's cards, and gathers in `problems` what is wrong with them.

    A landscape design on an upright card is turned by a quarter. A token without a template for
    its back is the same on both sides. A draft is marked so on both, and no problem stops it.
    """

    def __init__(
        self,
        deck: Deck,
        templates_dir: Path,
        size: Size | None = None,
        ink: str = "full",
        draft: bool = False,
    ) -> None:
        self.deck, self.draft = deck, draft
        self.problems: list[Problem] = []
        self._subjects: set[tuple[str, str]] = set()
        assets = Assets(templates_dir)
        # An expansion must shuffle in unseen.
        base = deck.spec.base or deck.spec
        front = read_template(_template_file(deck, "front", assets), assets, deck.spec, ink)
        back = front
        if deck.kind.back or not front.token:
            back = read_template(_template_file(deck, "back", assets), assets, base, ink)
        self.files = assets.files
        self.shown = frozenset(deck.kind.fields) & (front.reads | back.reads)
        """The fields on which a card's look depends."""
        self.own_size = front.size
        self.token = front.token and front.token.resized(size)
        self.size = self.token.size if self.token else size or front.size
        self.noun = "token" if self.token else "card"
        self._mark_typeface = None if MARK in front.reads else front.family["bold"]
        self._sides = []
        for template, angle in ((front, 90), (back, -90)):
            design = template.size if template.has_own_size else front.size
            turns = design.is_landscape and self.size.turned.is_landscape and not self.token
            drawn = self.size.turned if turns else self.size
            side = Side(template, drawn, deck.kind, assets, self.token)
            line_art = LineArt() if ink == "low" and not template.has_low_ink else None
            self._sides.append((side, line_art, _turn(self.size, angle) if turns else None))

    def card(self, card: Card) -> Faces:
        return self._faces(card.rows, card.number, card.code)

    def blank(self) -> Faces:
        kind = self.deck.kind
        return self.unnumbered([dict.fromkeys(kind.fields)] * kind.rows_per_card)

    def unnumbered(self, rows: Sequence[Row]) -> Faces:
        return self._faces(rows, None, None)

    def warnings(self, for_a_shop: bool) -> list[str]:
        """Words the warnings. At home, only those on art that may look wrong matter."""
        return [
            _line(self.deck, each)
            for each in self.problems
            if each.stops_printing or for_a_shop or each.code == "bad-art"
        ][:_MOST_LISTED]

    def _faces(self, rows: Sequence[Row], number: int | None, code: str | None) -> Faces:
        scope = {**rows[0], ROW: rows[0], ROWS: rows, NUMBER: number, CODE: code}
        scope |= {DRAFT: True} if self.draft else {}
        faces: list[Face] = []
        for side, line_art, turn in self._sides:
            area = self.token.inner.inset(-SAFE_MARGIN) if self.token else side.card
            scope[MARK] = mark = None if faces else self.deck.spec.mark
            try:
                items, problems = side.draw(scope)
                if mark and self._mark_typeface:
                    items = (*items, _set_mark(mark, self._mark_typeface, area, items))
            except CardforgeError as error:
                raise CardforgeError(f"{error} (card {number})" if number else str(error)) from None
            except MissingGlyph as cause:
                place = f"content/{self.deck.spec.game}/game.toml: decks.{self.deck.name}.mark"
                raise CardforgeError(f"{place} cannot be set: {cause}") from None
            for problem in problems:
                self._note(problem, number)
            items = line_art(items) if line_art else items
            items = marked_as_draft(items, area) if self.draft else items
            faces.append((Group(tuple(items), turn),) if turn else items)
        return Faces(*faces)

    def _note(self, problem: Problem, number: int | None) -> None:
        subject = problem.subject or f"{number} {self.deck.id_of(problem.row)} {problem.message}"
        if (problem.code, subject) not in self._subjects:
            self._subjects.add((problem.code, subject))
            message = f"{'in the pool' if number is None else f'card {number}'}: {problem.message}"
            self.problems.append(problem._replace(message=message, card=number))


def refuse_problems(*layouts: Layout) -> None:
    """Raises FailedCheck if any card so far could not be drawn, unless it is a draft."""
    final = (each for each in layouts if not each.draft)
    if lines := [_line(each.deck, p) for each in final for p in each.problems if p.stops_printing]:
        raise FailedCheck(lines)


def marked_as_draft(items: Face, box: Box) -> Face:
    return (*items, _set_mark("DRAFT", built_in("bold"), box, items, DRAFT_INK))


def _line(deck: Deck, problem: Problem) -> str:
    return f"{deck.spec.source}: {problem.code}: {problem.message}"


def _turn(card: Size, angle: float) -> Transform:
    """Maps a landscape design onto the upright card."""
    x, y = card.width / 2, card.height / 2
    return translate(x, y) @ rotate(angle) @ translate(-y, -x)


def noun_of(deck: Deck, templates_dir: Path) -> str:
    """Tells whether a deck's pieces are each a `card` or a `token`."""
    with suppress(CardforgeError):  # A broken template is for `check` to report.
        return Layout(deck, templates_dir).noun
    return "card"


def find_problems(deck: Deck, templates_dir: Path, only: Set[str] | None = None) -> list[Problem]:
    """Lays out the cards and the pool, and reports each row, file or element at fault once.

    With `only`, cards that have none of these rows are skipped.
    """
    layout = Layout(deck, templates_dir)
    originals: dict[int, Card] = {}  # Copies of a card share its row.
    for card in deck.cards:
        originals.setdefault(id(card.rows[0]), card)
    for card in originals.values():
        if only is None or not only.isdisjoint(map(deck.id_of, card.rows)):
            layout.card(card)
    step = deck.kind.rows_per_card
    for start in range(0, len(deck.pool), step):
        layout.unnumbered(deck.pool[start : start + step])
    return layout.problems


def _template_file(deck: Deck, side: str, assets: Assets) -> Settings:
    name = deck.kind.front if side == "front" else deck.kind.back
    if name is None:
        return plain_front(deck.kind) if side == "front" else plain_back()
    try:
        return assets.template(name)
    except Unavailable as cause:
        place = f"content/{deck.spec.game}/game.toml: kinds.{deck.kind.name}.{side}"
        raise CardforgeError(f"{place} {cause}") from None


def _set_mark(mark: str, typeface: Typeface, card: Box, face: Face, ink: str = _MARK_INK) -> Group:
    """Draws a mark in the first place that hides no text. Raises MissingGlyph."""
    taken = list(_text_boxes(face, Transform()))
    badges = _badges(mark, typeface, card, ink)
    return min(badges, key=lambda badge: sum(map(badge[0].meets, taken)))[1]


@lru_cache(maxsize=8)
def _badges(mark: str, typeface: Typeface, card: Box, ink: str) -> list[tuple[Box, Group]]:
    """Draws the mark in each possible place, on white so that it shows on any card."""
    style, room = Style(typeface, 6, ink, "center"), card.inset(SAFE_MARGIN + 0.225)
    style = style._replace(size=min(6, 6 * room.width / 2 / (text_width(mark, style) or 1)))
    width = max(_MARK_HEIGHT, text_width(mark, style) + 2)
    badges = []
    for y in (room.bottom - _MARK_HEIGHT, room.y):
        for x in (room.center[0] - width / 2, room.x, room.right - width):
            box = Box(x, y, width, _MARK_HEIGHT)
            ground = Shape(outlines.rectangle(box, _MARK_HEIGHT), WHITE, ink, 0.15)
            badge = Group((ground, label(mark, *box.center, style)), reused=True)
            badges.append((box.inset(-0.5), badge))
    return badges


def _text_boxes(items: Iterable[Item], to_card: Transform) -> Iterator[Box]:
    for item in items:
        if isinstance(item, Text):
            yield outlines.moved_box(ink_box(item), to_card)
        elif isinstance(item, Group):
            yield from _text_boxes(item.items, to_card @ (item.transform or Transform()))
