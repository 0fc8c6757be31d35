"""A score sheet to print, and to fill in with a pencil."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from cardforge.games.activity.phrases import mode_in
from cardforge.games.activity.referee.cards import PlayedCard, Term
from cardforge.kit.artwork import Artwork
from cardforge.kit.flow import Block, paragraph
from cardforge.kit.page_frame import AREA, FOOT, paginate
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.terms import spelled
from cardforge.printing.graphics.drawing import Box, Item, Page, Shape
from cardforge.printing.graphics.outlines import line, rectangle
from cardforge.printing.sizes import Size
from cardforge.printing.typesetting.shaping import MissingGlyph
from cardforge.printing.typesetting.text import Overflow, fit_text
from cardforge.words.wording import Wording

_WIDTHS = {"card": 12, "term": 46, "mode": 16, "points": 9, "seconds": 14}
_TICKED = {"guessed": 12, "missed": 12, "easy": 10.5, "hard": 10.5, "bad": 12.5}
_NAMES = (*_WIDTHS, *_TICKED, "note")
_EDGES = [0, *accumulate((*_WIDTHS.values(), *_TICKED.values())), AREA.width]
_COLUMNS = dict(zip(_NAMES, pairwise(_EDGES), strict=True))
_RULED = ("seconds", "guessed", "easy", "note")
_ROW, _TOP, _TICK = 6.0, 34.0, 3.2


class SheetPages:
    def __init__(self, art: Artwork, say: Wording, paper: Size) -> None:
        self._art, self._say, self._paper = art, say, paper

    def pages(self, title: str, cards: Sequence[PlayedCard], group: str) -> list[Page]:
        def frame(number: int, count: int) -> Iterator[Item]:
            yield from self._head(group)
            footer = self._say("sheet.footer", deck=title, page=number, pages=count)
            yield self._text(footer, Box(0, AREA.bottom - 4, AREA.width, 4), 7.5, "quiet", "center")

        table = Box(0, _TOP, AREA.width, FOOT - _TOP)
        return paginate(map(self._card, cards), self._paper, frame, [table])

    def _head(self, group: str) -> Iterator[Item]:
        art, say = self._art, self._say
        yield self._text(say("sheet.title"), Box(0, 0, 70, 10), 20, "night", font="bold")
        yield self._text(say("sheet.group"), Box(72, 4, 40, 5), 9, "quiet", "right")
        yield self._text(group, Box(115, 2, 71, 6), 11)
        yield Shape(line(114, 8.5, AREA.width, 8.5), None, art["quiet"], 0.25)
        yield paragraph(say("sheet.how"), AREA.width, art.type(8.5)).at(0, 13)
        for name in _NAMES:
            align = "left" if name in ("card", "term", "mode", "note") else "center"
            yield self._text(
                say(f"sheet.{name}"), _cell(name, _TOP - _ROW), 7.5, "night", align, "bold"
            )
        yield Shape(line(0, _TOP, AREA.width, _TOP), None, art["night"], 0.5)

    def _card(self, card: PlayedCard) -> Block:
        height = _ROW * max(len(card.terms), 2)
        items = [item for at, term in enumerate(card.terms) for item in self._term(term, at * _ROW)]
        for name in _RULED:
            x = _COLUMNS[name][0]
            items.append(Shape(line(x, 0, x, height), None, self._art["rule"], 0.25))
        items += [
            self._text(str(card.number), _cell("card", 0), 11, "night", font="bold"),
            self._text(card.code, _cell("card", _ROW - 1.5), 7, "quiet"),
            Shape(line(0, height, AREA.width, height), None, self._art["quiet"], 0.3),
        ]
        return Block(height, items)

    def _term(self, term: Term, y: float) -> Iterator[Item]:
        if y:
            yield Shape(line(_COLUMNS["term"][0], y, AREA.width, y), None, self._art["rule"], 0.2)
        yield self._text(spelled(term.split), _cell("term", y), 9.5)
        yield self._text(mode_in(self._say, term.mode), _cell("mode", y), 7.5, "quiet")
        yield self._text(str(term.points or ""), _cell("points", y), 9, align="center")
        for name in _TICKED:
            box = Box.around(*_cell(name, y).center, _TICK)
            yield Shape(rectangle(box, 0.6), None, self._art["quiet"], 0.2)

    def _text(
        self,
        text: str,
        box: Box,
        size: float,
        color: str = "ink",
        align: str = "left",
        font: str = "regular",
    ) -> Item:
        style = self._art.type(size, font, color, align)._replace(min_size=4)
        try:
            return fit_text(text, box, style)
        except (Overflow, MissingGlyph) as cause:
            raise CardforgeError(
                f"{quoted(text)} cannot be printed on the sheet: {cause}; "
                "a sheet ending in .xlsx takes any text"
            ) from None


def _cell(name: str, y: float) -> Box:
    left, right = _COLUMNS[name]
    margin = 1.5 if name == "note" else 0.3
    return Box(left + margin, y, right - left - 2 * margin, _ROW)
