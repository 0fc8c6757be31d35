"""Prints cards as plain lists, such as the proof for a proof-reader."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, repeat
from pathlib import Path

from cardforge.actions.editing.rows import matching
from cardforge.actions.printing.cards import refuse_other_endings, usual_path
from cardforge.checks.findings import place_of
from cardforge.kit import flow
from cardforge.kit.flow import Block, stack
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import Row, as_text
from cardforge.printing.graphics.drawing import Box, Color, Group, Item, Page, Shape, stretch
from cardforge.printing.graphics.outlines import line
from cardforge.printing.pdf.document import write_pdf
from cardforge.printing.sizes import Size
from cardforge.printing.templates.assets import Assets
from cardforge.printing.templates.faces import Layout
from cardforge.printing.typesetting.fonts import built_in_font
from cardforge.printing.typesetting.shaping import MissingGlyph, Typeface
from cardforge.printing.typesetting.text import Style, label, text_width
from cardforge.workspace import Workspace

WIDTH, GUTTER = 186.0, 6.0
INK, QUIET, RULE = "#1c1c1c", "#666666", "#bbbbbb"
_HEIGHT, _MARGIN, _HEAD = 258.0, 8.0, 11.0
_FONT_ENDINGS = (".ttf", ".otf", ".ttc")

_COLUMN = (WIDTH - GUTTER) / 2
_TEXT_LEFT, _MODE_LEFT, _POINTS_LEFT, _MARKS_LEFT = 10.5, 52, 69, 73.5
_SIZE = 8.5
_MOST_ROWS_A_BLOCK = 12


class TextSetter:
    """Sets any of a deck's text: what the built-in fonts lack comes from its templates' own."""

    def __init__(self, deck: Deck, templates_dir: Path) -> None:
        own = []
        with suppress(CardforgeError):  # A list of terms can do without a working template.
            files = Layout(deck, templates_dir).files
            names = (name for name in files if name.lower().endswith(_FONT_ENDINGS))
            own = [Assets(templates_dir).font(name.removeprefix("templates/")) for name in names]
        self._faces = {
            weight: Typeface([built_in_font(weight), *own], deck.spec.language)
            for weight in ("regular", "bold", "italic")
        }

    def __call__(
        self, text: str, width: float, size: float = 9, weight: str = "regular", color: Color = INK
    ) -> Block:
        style = Style(self._faces[weight], size, color)
        try:
            widest = max((text_width(word, style) for word in text.split()), default=0)
        except MissingGlyph:
            text = "".join(_printable(letter, style) for letter in text)
            return self(text, width, size, weight, color)
        smaller = size * width / widest if widest > width else size
        return flow.paragraph(text, width, style._replace(size=smaller))


def _printable(letter: str, style: Style) -> str:
    try:
        text_width(letter.strip(), style)
    except MissingGlyph:
        return f"[U+{ord(letter):04X}]"
    return letter


def side_by_side(*cells: tuple[float, Block]) -> Block:
    """Each cell at its distance from the left."""
    return Block(max(cell.height for _, cell in cells), [cell.at(x, 0) for x, cell in cells])


def rule(left: float, right: float, y: float = 0, dotted: bool = False) -> Item:
    return Shape(line(left, y, right, y), None, RULE, 0.2, (0.3, 0.7) if dotted else ())


def pages(
    head: Block, blocks: Iterable[Block], columns: int, gap: float, paper: Size
) -> Iterator[Page]:
    """The blocks in columns, under the head and the page's number."""
    top = max(_HEAD, head.height + 4)
    filled = flow.columns(blocks, repeat(_HEIGHT - top), gap)
    sheet, area = Box(0, 0, *sorted(paper)), Box(0, 0, WIDTH, _HEIGHT)
    placing = stretch(area, sheet.inset(_MARGIN).fitting(WIDTH, _HEIGHT))
    starts = range(0, len(filled), columns)
    for number, start in enumerate(starts, 1):
        items: list[Item] = [head.at(0, 0)]
        if len(starts) > 1:
            items.append(
                label(
                    f"{number} / {len(starts)}", WIDTH, 2, Style(size=9, color=QUIET, align="right")
                )
            )
        for index, column in enumerate(filled[start : start + columns]):
            items.append(flow.stack(column, gap).at(index * (WIDTH + GUTTER) / columns, top))
        yield Page(sheet.width, sheet.height, (Group(tuple(items), placing),))


def write_proof(
    workspace: Workspace, deck: Deck, query: Sequence[str], paper: Size, path: Path | None
) -> tuple[Path, int, int]:
    """The file, and how many rows and pages it has. Held and rejected terms must be asked for."""
    refuse_other_endings(path)
    if not deck.rows:
        raise CardforgeError(f"{deck.name} has no rows yet")
    status = deck.kind.role("status")
    asks_for_status = status and any(f"{status}:" in word.lower() for word in query)
    rows = matching(deck if asks_for_status else deck.in_play, query)
    write = TextSetter(deck, workspace.templates_dir)
    is_of_terms = deck.kind.rows_per_card > 1 and deck.kind.role("split")
    is_compact = bool(
        is_of_terms and set(deck.kind.printed) <= {*_compact_fields(deck), deck.kind.label}
    )
    about = [" ".join(query), counted(len(rows), "term" if is_of_terms else "row")]
    about += ["| divides a term"] if is_of_terms else []
    if any(map(deck.suggested_in, rows)):
        about.append("grey italics are only suggested")
    title = write(f"{deck.spec.title}: {deck.name}", WIDTH - 20, 12, "bold")
    head = stack([title, write("  ·  ".join(filter(None, about)), WIDTH - 20, 8, color=QUIET)], 1.2)
    blocks = _blocks(deck, rows, write, is_compact)
    sheets = list(pages(head, blocks, 2 if is_compact else 1, 1.1, paper))
    path = path or usual_path(workspace, deck).with_stem(f"{deck.name}-proof")
    write_pdf(path, sheets, f"{deck.spec.title}: {deck.name}, proof", language=deck.spec.language)
    return path, len(rows), len(sheets)


def _compact_fields(deck: Deck) -> tuple[str, str, str]:
    balance = deck.kind.balance
    return (
        str(deck.kind.role("split")),
        balance.mode if balance else "",
        balance.points if balance else "",
    )


def _blocks(
    deck: Deck, rows: Sequence[Row], write: TextSetter, is_compact: bool
) -> Iterator[Block]:
    """A card's rows stay together, in the order in which it shows them."""
    line, width = (_term_line, _COLUMN) if is_compact else (_field_lines, WIDTH)
    for place, group in groupby(_placed(deck, rows), key=lambda each: each[0]):
        lines = [line(deck, row, write) for _, row in group]
        step = _MOST_ROWS_A_BLOCK if is_compact and place.isdecimal() else 1
        for start in range(0, len(lines), step):
            number = write("" if start else place, _TEXT_LEFT - 1, _SIZE, "bold")
            body = side_by_side((0, number), (0, stack(lines[start : start + step], 1.2)))
            yield Block(body.height + 1.1, [*([] if start else [rule(0, width)]), body.at(0, 1.1)])


def _placed(deck: Deck, rows: Sequence[Row]) -> Iterator[tuple[str, Row]]:
    waiting = {deck.id_of(row): row for row in rows}
    for card in () if deck.spec.is_table else deck.cards:
        for row in card.rows:
            if waiting.pop(deck.id_of(row), None):
                yield str(card.number), row
    rest = ((place_of(deck, row), row) for row in waiting.values())
    if deck.spec.is_table:
        yield from ((deck.id_of(row), row) for _, row in rest)
    else:
        yield from sorted(rest, key=lambda each: each[0])


def _term_line(deck: Deck, row: Row, write: TextSetter) -> Block:
    split, mode, points = _compact_fields(deck)

    def cell(text: str, left: float, right: float, name: str) -> tuple[float, Block]:
        look = ("italic", QUIET) if name in deck.suggested_in(row) else ("regular", INK)
        return left, write(text, right - left - 1, _SIZE, *look)

    cells = side_by_side(
        cell(deck.split_of(row), _TEXT_LEFT, _MODE_LEFT, split),
        cell(as_text(row.get(mode)), _MODE_LEFT, _POINTS_LEFT, mode),
        cell(as_text(row.get(points)), _POINTS_LEFT, _MARKS_LEFT, points),
    )
    return Block(
        cells.height, [*cells.items, rule(_MARKS_LEFT, _COLUMN, cells.height, dotted=True)]
    )


def _field_lines(deck: Deck, row: Row, write: TextSetter) -> Block:
    kind, lines = deck.kind, []
    copies = [name] if (name := kind.role("copies")) else []
    for name in (*kind.printed, *copies):
        if row[name] is not None and not (name == kind.key and deck.spec.is_table):
            look = ("italic", QUIET) if name in deck.suggested_in(row) else ("regular", INK)
            value = write(as_text(row[name]), 100, _SIZE, *look)
            lines.append(side_by_side((_TEXT_LEFT, write(name, 22, 7.5, color=QUIET)), (34, value)))
    block = stack(lines, 1.2)
    return Block(block.height, [*block.items, rule(138, WIDTH, block.height, dotted=True)])
