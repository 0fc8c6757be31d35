"""A deck, or a whole game, as a saved object for Tabletop Simulator."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from cardforge.kit.plan import Contents, Document, KitPlan, Prop
from cardforge.model.deck import Card, is_addition
from cardforge.model.files import write_bytes
from cardforge.model.progress import Progress
from cardforge.printing.graphics.drawing import Page, Point
from cardforge.printing.layouts import tabletop
from cardforge.printing.pdf.document import render_pdf
from cardforge.printing.pdf.manifest import PrintedCard
from cardforge.printing.pdf.raster import Batch, Png, rasterize_all
from cardforge.printing.shops import DPI
from cardforge.printing.sizes import Size
from cardforge.printing.templates.faces import Face, Layout, refuse_problems

_GAP = 25.0
_BOOKLET_WIDTH = 190.0


def write_deck(
    layout: Layout,
    cards: Sequence[Card],
    folder: Path,
    dpi: int,
    base_url: str | None,
    progress: Progress,
) -> list[Path]:
    """Writes a deck's sheets and, as the last file, its saved object."""
    name, images = layout.deck.name, _Images(folder, base_url)
    title = layout.deck.spec.printed_name
    if layout.token:
        states = tabletop.token_piles(layout.token, images.tokens(layout, cards, dpi), (0, 0))
    else:
        states = [tabletop.deck(title, images.sheets(name, layout, cards, dpi))]
    return images.save(name, tabletop.saved_file(title, states), progress)


def write_game(
    kit: KitPlan, contents: Contents, folder: Path, base_url: str | None, progress: Progress
) -> list[Path]:
    """Writes decks, board, pieces and rules and, as the last file, the saved object."""
    images = _Images(folder, base_url)
    states = [
        _prop(prop, images.picture(f"{prop.kind}-{kit.language}", prop.picture))
        for prop in contents.props
    ]
    decks = [deck for deck in kit.decks if deck.cards]
    edge = max((prop.place[0] + prop.picture.width / 2 for prop in contents.props), default=0)
    step = max((max(kit.layout_of(deck).size) for deck in decks), default=0) + _GAP
    # What has no place of its own lies in columns of three, to the right of the rules.
    left = edge + _BOOKLET_WIDTH + 2 * _GAP + step / 2
    spare: Iterator[Point] = ((left + n // 3 * step, (n % 3 - 1) * step) for n in count())
    piles, first_sheet, below = dict(contents.piles), 1, 1.5 * step
    for deck in decks:
        layout = kit.layout_of(deck)
        if layout.token:
            copies = images.tokens(layout, deck.cards, DPI)
            states += (
                tiles := tabletop.token_piles(layout.token, copies, (left - step / 2, below))
            )
            below = tabletop.lowest(tiles) + _GAP
            continue
        sheets = images.sheets(deck.name, layout, deck.cards, DPI)
        has_place = deck.kind.name in piles and not is_addition(deck)
        place = piles.pop(deck.kind.name) if has_place else next(spare)
        title = kit.title_of(deck)
        states.append(tabletop.deck(title, sheets, first_sheet, place, layout.size.height))
        first_sheet += len(sheets)
    if rules := contents.rules:
        place = edge + _GAP + _BOOKLET_WIDTH / 2, 0
        states.append(tabletop.booklet(rules.title, images.document(rules), place))
    saved = tabletop.saved_file(kit.title, states)
    return images.save(f"{kit.place.name}-{kit.language}", saved, progress)


def _prop(prop: Prop, url: str) -> tabletop.State:
    if prop.kind == "figure":
        return tabletop.figurine(prop.name, url, prop.place)
    return tabletop.tile(prop.name, url, prop.place, prop.picture.height, locked=prop.kind == "mat")


class _Images:
    """The files that a saved object names. None is written before all are laid out."""

    def __init__(self, folder: Path, base_url: str | None) -> None:
        self._folder, self._base_url = folder, base_url
        self._batches: dict[Path, Batch] = {}
        self._documents: dict[Path, bytes] = {}

    def sheets(
        self, name: str, layout: Layout, cards: Sequence[Card], dpi: int
    ) -> list[tabletop.ImageSheet]:
        def sheet(part: str, faces: Sequence[Face], grid: tabletop.SheetGrid) -> str:
            width, height = grid.cell(layout.size, dpi)
            page = grid.page(faces, layout.size)
            return self._png(f"{name}-{part}", page, width * grid.columns, height * grid.rows)

        first = layout.card(cards[0]).back
        backs_differ = any(layout.card(card).back != first for card in cards[1:])
        shared = "" if backs_differ else sheet("back-1", [first], tabletop.SheetGrid(1, 1))
        found: list[tabletop.ImageSheet] = []
        for number, start in enumerate(range(0, len(cards), tabletop.CARDS_A_SHEET), 1):
            group = cards[start : start + tabletop.CARDS_A_SHEET]
            grid = tabletop.SheetGrid.holding(len(group) if number == 1 else max(2, len(group)))
            fronts, backs = zip(*map(layout.card, group), strict=True)
            front = sheet(f"sheet-{number}", fronts, grid)
            back = shared or sheet(f"back-{number}", backs, grid)
            names = [PrintedCard.of(card, layout.deck).label for card in group]
            found.append(tabletop.ImageSheet(grid, front, back, backs_differ, names))
        refuse_problems(layout)
        return found

    def tokens(
        self, layout: Layout, cards: Sequence[Card], dpi: int
    ) -> Counter[tabletop.TokenImages]:
        """Counts the copies of each token. Those that look alike share their files."""
        token = layout.token
        assert token
        pixels = tabletop.SheetGrid(1, 1).cell(Size(token.widest, token.widest), dpi)

        def url(side: Face) -> str:
            return self._png(f"{layout.deck.name}-token", tabletop.token_page(side, token), *pixels)

        copies = Counter[tabletop.TokenImages]()
        for card in cards:
            face, back = map(url, layout.card(card))
            copies[tabletop.TokenImages(PrintedCard.of(card, layout.deck).label, face, back)] += 1
        refuse_problems(layout)
        return copies

    def picture(self, name: str, page: Page) -> str:
        pixels = tabletop.SheetGrid(1, 1).cell(Size(page.width, page.height), DPI)
        return self._png(name, page, *pixels)

    def document(self, document: Document) -> str:
        pdf = render_pdf(document.pages, document.title, language=document.language)
        self._documents[path := self._path(document.name, pdf, "pdf")] = pdf
        return tabletop.address(path, self._base_url)

    def save(self, name: str, saved_object: bytes, progress: Progress) -> list[Path]:
        total = len(self._batches)
        progress("Drawing images", 0, total)
        for done, _ in enumerate(rasterize_all(self._batches.values(), in_parallel=total > 2), 1):
            progress("Drawing images", done, total)
        self._documents[self._folder / f"{name}.json"] = saved_object
        for path, data in self._documents.items():
            write_bytes(path, data)
        return [*self._batches, *self._documents]

    def _png(self, name: str, page: Page, width: int, height: int) -> str:
        pdf = render_pdf([page], name)
        path = self._path(name, pdf + str(width).encode(), "png")
        self._batches[path] = Batch(pdf, [Png(path, width, height, width / page.width * 25.4)])
        return tabletop.address(path, self._base_url)

    def _path(self, name: str, content: bytes, ending: str) -> Path:
        """Names a file by its content, since the game caches files by address."""
        return self._folder / f"{name}-{hashlib.sha256(content).hexdigest()[:8]}.{ending}"
