"""Prints cards as plain lists: the proof for a proof-reader, and the slip of a reprint."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, zip_longest
from pathlib import Path

from cardforge.actions.editing.rows import matching
from cardforge.actions.migrating.old_pdfs import rows_by_label
from cardforge.actions.printing.cards import refuse_other_endings, usual_path
from cardforge.actions.printing.record import Changes, shown_fields
from cardforge.checks.findings import place_of
from cardforge.kit import flow
from cardforge.kit.flow import Block, stack
from cardforge.kit.page_frame import AREA, paginate
from cardforge.model.deck import Card, Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import Row, as_text
from cardforge.printing.graphics.drawing import Box, Color, Item, Page, Shape
from cardforge.printing.graphics.outlines import line, rectangle
from cardforge.printing.pdf.document import write_pdf
from cardforge.printing.pdf.manifest import Manifest, PrintedCard, Slot, slot_of
from cardforge.printing.sizes import Size
from cardforge.printing.templates.assets import Assets
from cardforge.printing.templates.faces import Layout
from cardforge.printing.typesetting.fonts import built_in_font
from cardforge.printing.typesetting.shaping import MissingGlyph, Typeface
from cardforge.printing.typesetting.text import Style, label, text_width
from cardforge.words.wording import ENGLISH, Wording
from cardforge.workspace import Workspace

_WIDTH, _GUTTER = AREA.width, 6.0
_INK, _QUIET, _RULE = "#1c1c1c", "#666666", "#bbbbbb"
_HEAD = 11.0
_FONT_ENDINGS = (".ttf", ".otf", ".ttc")

_COLUMN = (_WIDTH - _GUTTER) / 2
_TEXT_LEFT, _MODE_LEFT, _POINTS_LEFT, _MARKS_LEFT = 10.5, 52, 69, 73.5
_SIZE = 8.5
_MOST_ROWS_A_BLOCK = 12

_OUT_LEFT, _IN_LEFT, _CHANGES_LEFT = 6, 34, 62


class TextSetter:
    """Sets any of a deck's text: what the built-in fonts lack comes from its templates' own."""

    def __init__(self, deck: Deck, templates_dir: Path) -> None:
        own = []
        with suppress(CardforgeError):  # A list of terms can do without a working template.
            files = Layout(deck, templates_dir).files
            names = (name for name in files if name.lower().endswith(_FONT_ENDINGS))
            own = [Assets(templates_dir).font(name.removeprefix("templates/")) for name in names]
        self._faces = {
            weight: Typeface([built_in_font(weight), *own], deck.spec.language, weight)
            for weight in ("regular", "bold", "italic")
        }

    def __call__(
        self, text: str, width: float, size: float = 9, weight: str = "regular", color: Color = _INK
    ) -> Block:
        style = Style(self._faces[weight], size, color)
        widest = None
        while widest is None:
            try:
                widest = max((text_width(word, style) for word in text.split()), default=0)
            except MissingGlyph as missing:
                text = text.replace(missing.character, f"[U+{ord(missing.character):04X}]")
        smaller = size * width / widest if widest > width else size
        return flow.paragraph(text, width, style._replace(size=smaller))


def _side_by_side(*cells: tuple[float, Block]) -> Block:
    """Puts each cell at its distance from the left."""
    return Block(max(cell.height for _, cell in cells), [cell.at(x, 0) for x, cell in cells])


def _rule(left: float, right: float, y: float = 0, dotted: bool = False) -> Item:
    return Shape(line(left, y, right, y), None, _RULE, 0.2, (0.3, 0.7) if dotted else ())


def _pages(
    head: Block, blocks: Iterable[Block], columns: int, gap: float, paper: Size
) -> list[Page]:
    """Sets the blocks in columns, under the head and the page's number."""

    def frame(number: int, count: int) -> Iterator[Item]:
        yield head.at(0, 0)
        if count > 1:
            style = Style(size=9, color=_QUIET, align="right")
            yield label(f"{number} / {count}", _WIDTH, 2, style)

    top, step = max(_HEAD, head.height + 4), (_WIDTH + _GUTTER) / columns
    boxes = [Box(at * step, top, step - _GUTTER, AREA.height - top) for at in range(columns)]
    return paginate(blocks, paper, frame, boxes, gap)


def write_proof(
    workspace: Workspace, deck: Deck, query: Sequence[str], paper: Size, path: Path | None
) -> tuple[Path, int, int]:
    """Writes a proof; gives its file, rows and pages. Held and rejected terms must be asked for."""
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
    title = write(f"{deck.spec.title}: {deck.name}", _WIDTH - 20, 12, "bold")
    facts = write("  ·  ".join(filter(None, about)), _WIDTH - 20, 8, color=_QUIET)
    head = stack([title, facts], 1.2)
    blocks = _blocks(deck, rows, write, is_compact)
    sheets = _pages(head, blocks, 2 if is_compact else 1, 1.1, paper)
    path = path or usual_path(workspace, deck).with_stem(f"{deck.name}-proof")
    write_pdf(path, sheets, f"{deck.spec.title}: {deck.name}, proof", language=deck.spec.language)
    return path, len(rows), len(sheets)


def _compact_fields(deck: Deck) -> tuple[str, str, str]:
    split, balance = str(deck.kind.role("split")), deck.kind.balance
    return (split, balance.mode, balance.points) if balance else (split, "", "")


def _blocks(
    deck: Deck, rows: Sequence[Row], write: TextSetter, is_compact: bool
) -> Iterator[Block]:
    """Sets the rows. Those of a card stay together, in the order in which it shows them."""
    line, width = (_term_line, _COLUMN) if is_compact else (_field_lines, _WIDTH)
    for place, group in groupby(_placed(deck, rows), key=lambda each: each[0]):
        lines = [line(deck, row, write) for _, row in group]
        step = _MOST_ROWS_A_BLOCK if is_compact and place.isdecimal() else 1
        for start in range(0, len(lines), step):
            number = write("" if start else place, _TEXT_LEFT - 1, _SIZE, "bold")
            body = _side_by_side((0, number), (0, stack(lines[start : start + step], 1.2)))
            yield Block(body.height + 1.1, [*([] if start else [_rule(0, width)]), body.at(0, 1.1)])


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


def _look(deck: Deck, row: Row, name: str) -> tuple[str, Color]:
    return ("italic", _QUIET) if name in deck.suggested_in(row) else ("regular", _INK)


def _term_line(deck: Deck, row: Row, write: TextSetter) -> Block:
    split, mode, points = _compact_fields(deck)

    def cell(text: str, left: float, right: float, name: str) -> tuple[float, Block]:
        return left, write(text, right - left - 1, _SIZE, *_look(deck, row, name))

    cells = _side_by_side(
        cell(deck.split_of(row), _TEXT_LEFT, _MODE_LEFT, split),
        cell(as_text(row.get(mode)), _MODE_LEFT, _POINTS_LEFT, mode),
        cell(as_text(row.get(points)), _POINTS_LEFT, _MARKS_LEFT, points),
    )
    dots = _rule(_MARKS_LEFT, _COLUMN, cells.height, dotted=True)
    return Block(cells.height, [*cells.items, dots])


def _field_lines(deck: Deck, row: Row, write: TextSetter) -> Block:
    kind, lines = deck.kind, []
    copies = [name] if (name := kind.role("copies")) else []
    for name in (*kind.printed, *copies):
        if row[name] is not None and not (name == kind.key and deck.spec.is_table):
            title = write(name, 22, 7.5, color=_QUIET)
            value = write(as_text(row[name]), 100, _SIZE, *_look(deck, row, name))
            lines.append(_side_by_side((_TEXT_LEFT, title), (34, value)))
    block = stack(lines, 1.2)
    return Block(block.height, [*block.items, _rule(138, _WIDTH, block.height, dotted=True)])


def write_slip(
    path: Path,
    layout: Layout,
    templates_dir: Path,
    box: Manifest,
    changes: Changes,
    edition: str | None,
    paper: Size,
) -> None:
    deck = layout.deck
    folder = templates_dir.parent / "content" / deck.spec.game
    words = Wording("cardforge.actions", deck.spec.language or ENGLISH, folder)
    write = TextSetter(deck, templates_dir)
    title = f"{deck.spec.title}: {words('title')}"
    counts = {"out": len(changes.to_take_out), "in": len(changes.to_print)}
    own = deck.spec.printed_name
    about = [
        "" if own == deck.spec.title else own,
        words("since", edition=edition) if edition else "",
    ]
    about += (f"{words(key)}: {count:,}" for key, count in counts.items())
    titles = zip((_OUT_LEFT, _IN_LEFT, _CHANGES_LEFT), ("out", "in", "changes"), strict=True)
    head = [
        write(title, _WIDTH - 20, 18, "bold"),
        write("  ·  ".join(filter(None, about)), _WIDTH, 10, color=_QUIET),
        write(words("how"), _WIDTH, 10),
        Block(1),
        _side_by_side(*((left, write(words(key), 40, 9, "bold")) for left, key in titles)),
    ]
    lines = []
    for old, new in _pairs(deck, changes):
        differences = "\n".join(_differences(layout, box, old, new, words))
        cells = _side_by_side(
            (_OUT_LEFT, write(_number_and_code(old), 27, 10)),
            (_IN_LEFT, write(_number_and_code(new), 27, 10)),
            (_CHANGES_LEFT, write(differences, _WIDTH - _CHANGES_LEFT, 10)),
        )
        tick = Shape(rectangle(Box(0.2, 0.2, 3.2, 3.2), 0.6), None, _QUIET, 0.25)
        lines.append(Block(cells.height, [_rule(0, _WIDTH, -1.8), tick, *cells.items]))
    pages = _pages(stack(head, 2.5), lines, 1, 3.6, paper)
    write_pdf(path, pages, title, language=deck.spec.language)


def _number_and_code(card: PrintedCard | Card | None) -> str:
    return f"{card.number} · {card.code}" if card else "–"


def _translated(name: str, words: Wording) -> str:
    return words(f"names.{name}") if f"names.{name}" in words else name


def _pairs(deck: Deck, changes: Changes) -> list[tuple[PrintedCard | None, Card | None]]:
    """Pairs each card that goes with the one that takes its place, by number."""
    slots: defaultdict[Slot, tuple[list[PrintedCard], list[Card]]] = defaultdict(lambda: ([], []))
    for entry in changes.to_take_out:
        slots[entry.slot][0].append(entry)
    for card in changes.to_print:
        slots[slot_of(card, deck)][1].append(card)
    pairs = (pair for old, new in slots.values() for pair in zip_longest(old, new))
    return sorted(pairs, key=lambda pair: next(filter(None, pair)).number)


def _differences(
    layout: Layout, box: Manifest, old: PrintedCard | None, new: Card | None, words: Wording
) -> Iterator[str]:
    deck = layout.deck
    if old is None or new is None:
        label = old.label if old else ", ".join(map(deck.label_of, new.rows if new else ()))
        yield f"{words('gone' if old else 'new')}: {label}"
        return
    rows: list[Row] = [dict(zip(box.fields, values, strict=True)) for values in old.values]
    before = {as_text(row.get(deck.kind.label)): row for row in rows}
    before = before or rows_by_label(old, new, deck)
    after = {deck.label_of(row): row for row in new.rows}
    left = [label for label in before if label not in after]
    came = [label for label in after if label not in before]
    lines = [f"{', '.join(left) or '–'} → {', '.join(came) or '–'}"] if left or came else []
    # A card of one row is the same card under another name.
    same = [(label, before[label], row) for label, row in after.items() if label in before]
    if len(before) == len(after) == 1 and not same and not deck.kind.role("card"):
        same = [(came[0], before[left[0]], after[came[0]])]
    for label, was, now in same if rows else ():
        details = [
            f"{_translated(name, words)} "
            + " → ".join(_value_text(r, name, deck, words) for r in (was, now))
            for name in shown_fields(layout)
            if name != deck.kind.label and was.get(name) != now[name]
        ]
        lines += [f"{label}: {'; '.join(details)}"] if details else []
    yield from lines or [f"{words('corrected')}: {old.label}"]


def _value_text(row: Row, name: str, deck: Deck, words: Wording) -> str:
    text = " ".join(as_text(row.get(name)).split()) or "–"
    return _translated(text, words) if deck.kind.fields[name].choices else text
