"""Printing a deck's cards to a PDF."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cardforge.actions.printing.earlier import keep_earlier
from cardforge.actions.printing.record import record_of
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Card, Deck, how_to_get_cards
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.files import replacing
from cardforge.model.progress import Progress, silent
from cardforge.model.query import nearest_value, select
from cardforge.model.ranges import parse_ranges
from cardforge.printing.graphics.drawing import Box, Page
from cardforge.printing.layouts.sheets import Imposition, single_card
from cardforge.printing.options import PrintOptions
from cardforge.printing.pdf.document import render_pdf, write_pdf
from cardforge.printing.pdf.manifest import Manifest, PrintedCard
from cardforge.printing.sizes import Size
from cardforge.printing.templates.faces import Faces, Layout, refuse_problems
from cardforge.printing.templates.placement import BLEED
from cardforge.words.wording import ENGLISH, Wording
from cardforge.workspace import Workspace


class Printed(NamedTuple):
    path: Path
    cards: int
    sheets: int
    """Pieces of paper; for a print shop, cards."""
    pages: int
    earlier: Path | None
    """Where the PDF of other cards is kept whose place it took."""
    noun: str


class PrintOutcome(NamedTuple):
    printed: Printed | None
    """None if no card has changed."""
    cards: Sequence[Card]
    to_take_out: Sequence[PrintedCard] = ()
    slip: Path | None = None
    restyled: Sequence[str] = ()
    """The templates and art that have changed since the box was printed."""


class _Batch(NamedTuple):
    """The cards of one deck."""

    layout: Layout
    cards: Sequence[Card]
    blanks: int = 0
    box: Manifest | None = None

    def faces(self) -> Iterator[Faces]:
        yield from map(self.layout.card, self.cards)
        yield from (self.layout.blank() for _ in range(self.blanks))


def lay_out(workspace: Workspace, deck: Deck, options: PrintOptions) -> Layout:
    return Layout(deck, workspace.templates_dir, options.size, options.ink, options.draft)


def write_cards(
    workspace: Workspace,
    deck: Deck,
    cards: Sequence[Card],
    options: PrintOptions,
    path: Path,
    *,
    blanks: int = 0,
    box: Manifest | None = None,
    progress: Progress = silent,
) -> Printed:
    """Writes the cards and then `blanks` empty ones, or nothing if some text cannot be set.

    `box` holds the cards that a reprint joins; the next reprint counts them as printed.
    """
    layout = lay_out(workspace, deck, options)
    return _write(workspace, [_Batch(layout, cards, blanks, box)], options, path, progress)


def print_together(
    workspace: Workspace,
    decks: Sequence[Deck],
    options: PrintOptions,
    path: Path | None = None,
    progress: Progress = silent,
) -> PrintOutcome:
    """Prints whole decks in one file, as one order."""
    refuse_other_endings(path)
    layouts = [lay_out(workspace, deck, options) for deck in decks]
    tokens = {layout.token: layout.deck.name for layout in layouts}
    if len(tokens) > 1:
        names = " and ".join(tokens.values())
        raise CardforgeError(f"{names} differ in shape or size; print each by itself")
    if len({layout.size.upright for layout in layouts}) > 1:
        sizes = ", ".join(f"{layout.deck.name} is {layout.size} mm" for layout in layouts)
        raise CardforgeError(f"one file takes one size of card, but {sizes}; give --size")
    if len({layout.size for layout in layouts}) > 1:
        upright = options._replace(size=layouts[0].size.upright)
        layouts = [lay_out(workspace, deck, upright) for deck in decks]
    batches = [_Batch(layout, choose_cards(layout.deck)) for layout in layouts]
    name = "+".join(deck.name for deck in decks)
    path = path or usual_path(workspace, decks[0]).with_name(f"{name}.pdf")
    printed = _write(workspace, batches, options, path, progress)
    return PrintOutcome(printed, [card for batch in batches for card in batch.cards])


def _write(
    workspace: Workspace,
    batches: Sequence[_Batch],
    options: PrintOptions,
    path: Path,
    progress: Progress,
) -> Printed:
    size, spec = batches[0].layout.size, batches[0].layout.deck.spec
    title = " + ".join(batch.layout.deck.spec.printed_name for batch in batches)
    total = sum(len(batch.cards) + batch.blanks for batch in batches)

    def faces() -> Iterator[Faces]:
        for done, drawn in enumerate(each for batch in batches for each in batch.faces()):
            progress("Drawing cards", done, total)
            if done == total - 1:
                refuse_problems(*(batch.layout for batch in batches))
            yield _flat(drawn, size) if options.pdfx else drawn

    def notes() -> dict[str, str]:
        found: dict[str, str] = {}
        for place, (layout, cards, _, box) in enumerate(batches):
            found |= record_of(layout, cards, box).as_notes(place)
        return found

    pages: Iterator[Page]
    if options.layout == "shop":
        sheets, order = total, -1 if options.back_first else 1
        pages = (single_card(side, size) for card in faces() for side in card[::order])
    else:
        folder = workspace.content_folder.path / spec.game
        say = Wording("cardforge.printing", spec.language or ENGLISH, folder)
        paper = Imposition(size, options, title, say, batches[0].layout.token)
        sheets, pages = paper.count(total), paper.pages(faces(), total)
    pdf = render_pdf(
        pages,
        ": ".join(dict.fromkeys((spec.title, title))),
        flip=options.flip if options.layout == "duplex" else None,
        cmyk=options.cmyk,
        profile=options.profile,
        pdfx=options.pdfx,
        language=spec.language,
        notes=notes,
    )
    with replacing(path) as scratch:
        scratch.write_bytes(pdf)
        kept = keep_earlier(workspace, spec.game, path, scratch) if options.keeps_earlier else None
    for batch in batches:
        for warning in batch.layout.warnings(for_a_shop=options.layout == "shop"):
            workspace.notify(f"warning: {warning}")
    sides = 2 if options.layout in ("duplex", "shop") else 1
    return Printed(path, total, sheets, sheets * sides, kept, batches[0].layout.noun)


def _flat(faces: Faces, size: Size) -> Faces:
    from cardforge.printing.press.flattening import flattened

    return Faces(*(flattened(face, Box(0, 0, *size).inset(-BLEED)) for face in faces))


def translated(workspace: Workspace, catalog: Catalog, name: str, language: str | None) -> Deck:
    """Gives the deck, with its template's words in that language if one is given."""
    deck = catalog.deck(name)
    if language is None:
        return deck
    from cardforge.actions.printing.languages import game_languages, in_language

    games = [catalog.games[deck.spec.game]]
    _, code = next(game_languages(games, workspace.content_folder.path, language, workspace.notify))
    if (result := in_language(deck, code)).spec.language != code:
        raise CardforgeError(f"--lang: {name} holds terms of its own; name a deck in '{code}'")
    return result


def choose_cards(deck: Deck, query: Sequence[str] = (), ranges: str | None = None) -> list[Card]:
    """Picks the cards, one at least, within `ranges` (`1-9,17`) that have a matching row."""
    if deck.spec.is_table:
        raise CardforgeError(
            f"{deck.name} is a table, and has no cards; `cardforge build` draws boards"
        )
    if not (cards := deck.cards):
        raise CardforgeError(f"{deck.name} has no cards yet; {how_to_get_cards(deck)}")
    if ranges is not None:
        numbers = parse_ranges(ranges, [card.number for card in cards])
        cards = [card for card in cards if card.number in numbers]
    if query:
        ids = set(map(deck.id_of, select(deck, query)))
        cards = [card for card in cards if not ids.isdisjoint(map(deck.id_of, card.rows))]
    if not cards:
        raise CardforgeError(
            f"no card of {deck.name} matches {quoted(' '.join(query))}{nearest_value(deck, query)}"
        )
    return cards


def print_cards(
    workspace: Workspace,
    deck: Deck,
    cards: Sequence[Card],
    options: PrintOptions,
    path: Path | None = None,
    progress: Progress = silent,
) -> PrintOutcome:
    refuse_other_endings(path)
    path = path or usual_path(workspace, deck, _part_name(deck, cards))
    printed = write_cards(workspace, deck, cards, options, path, progress=progress)
    return PrintOutcome(printed, cards)


def usual_path(workspace: Workspace, deck: Deck, ending: str = "") -> Path:
    return workspace.output_dir / deck.spec.game / f"{deck.name}{ending}.pdf"


def _part_name(deck: Deck, cards: Sequence[Card]) -> str:
    """Names some of a deck's cards, so that a trial does not take the whole deck's place."""
    if len(cards) == len(deck.cards):
        return ""
    first, last = cards[0].number, cards[-1].number
    if last - first >= len(cards):
        return "-selection"
    return f"-cards-{first}-{last}" if last > first else f"-card-{first}"


def write_alignment_sheet(workspace: Workspace, options: PrintOptions, path: Path | None) -> Path:
    from cardforge.printing.layouts.alignment import alignment_pages

    refuse_other_endings(path)
    path = path or workspace.output_dir / "align.pdf"
    write_pdf(path, alignment_pages(options), "Line up the backs", flip=options.flip)
    return path


def refuse_other_endings(path: Path | None) -> None:
    """Refuses a name without `.pdf`, lest a slip of the shell put a PDF in a deck's place."""
    if path and path.suffix.lower() != ".pdf":
        raise CardforgeError(f"{path}: the name must end in .pdf; `cardforge images` writes PNGs")
