"""Writing a deck's cards as images: for anyone, for a print shop or for Tabletop Simulator."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from cardforge.model.deck import Card, Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.progress import Progress, silent
from cardforge.printing.graphics.drawing import BLACK, Shape
from cardforge.printing.graphics.underlay import Underlays
from cardforge.printing.layouts.sheets import single_card
from cardforge.printing.options import PrintOptions
from cardforge.printing.pdf.document import render_pdf
from cardforge.printing.pdf.raster import Batch, Png, rasterize_all
from cardforge.printing.shops import DPI, SHOPS
from cardforge.printing.templates.faces import Face, Layout, refuse_problems
from cardforge.workspace import Workspace

_BATCH = 48
_MOST_PIXELS = 50_000_000
_ENDINGS = r"-(\d+|(\d+-)?back|(sheet-\d+|back-\d+|token)-\w{8})\.png"


class Written(NamedTuple):
    files: list[Path]
    leftovers: list[Path]
    """Images of this deck that were in the folder before, and are not among `files`."""
    noun: str


def write_images(
    workspace: Workspace,
    deck: Deck,
    cards: Sequence[Card],
    options: PrintOptions,
    folder: Path,
    target: str = "plain",
    *,
    dpi: int = DPI,
    base_url: str | None = None,
    progress: Progress = silent,
) -> Written:
    """Writes PNGs for `plain`, `tts` or one of SHOPS, or nothing if some text cannot be set."""
    if (shop := SHOPS.get(target)) and shop.most_cards and len(cards) > shop.most_cards:
        raise CardforgeError(
            f"{shop.name} takes at most {shop.most_cards} cards a deck, not {len(cards):,}; "
            f"order it in parts, with --cards 1-{shop.most_cards}"
        )
    size = shop.card(options.size) if shop else options.size
    layout = Layout(deck, workspace.templates_dir, size, options.ink, options.draft)
    if target == "tts":
        from cardforge.actions.printing.tabletop import write_deck

        files = write_deck(layout, cards, folder, dpi, base_url, progress)
    else:
        bleed = shop.bleed * 25.4 / DPI if shop else 0
        files = _singles(layout, cards, folder, dpi, bleed, progress)
    for warning in layout.warnings(for_a_shop=bool(shop)):
        workspace.notify(f"warning: {warning}")
    is_poker = shop and not options.size and not layout.token
    if shop and is_poker and (own := shop.like(layout.own_size)) not in (None, "poker"):
        workspace.notify(
            f"warning: these are poker cards; for the template's own give --size {own}"
        )
    ours = re.compile(re.escape(deck.name) + _ENDINGS)
    others = set(folder.iterdir()) - set(files)
    return Written(files, sorted(p for p in others if ours.fullmatch(p.name)), layout.noun)


def _singles(
    layout: Layout, cards: Sequence[Card], folder: Path, dpi: int, bleed: float, progress: Progress
) -> list[Path]:
    """Writes a PNG a side. Cards are laid out twice, to refuse early yet hold few in memory."""
    name, size = layout.deck.name, layout.size
    width, height = (round((side + 2 * bleed) / 25.4 * dpi) for side in size)
    if width * height > _MOST_PIXELS:
        raise CardforgeError(f"{width} × {height} pixels a card is too many; lower --dpi")
    underlays, first = Underlays(), layout.card(cards[0]).back
    by_underlay: defaultdict[object, list[Card]] = defaultdict(list)
    backs_differ = False
    for card in cards:
        front, back = layout.card(card)
        by_underlay[underlays.split(front).kind].append(card)
        backs_differ |= back != first
    refuse_problems(layout)
    digits = max(3, len(str(layout.deck.cards[-1].number)))
    shared_back = {} if backs_differ else {folder / f"{name}-back.png": first}

    stencil = None
    if layout.token and not bleed:
        stencil = render_pdf([single_card([Shape(layout.token.outline(), BLACK)], size, 0)], name)

    def files_of(card: Card) -> list[Path]:
        endings = ("", "-back") if backs_differ else ("",)
        return [folder / f"{name}-{card.number:0{digits}}{each}.png" for each in endings]

    def faces() -> Iterator[tuple[Path, Face]]:
        yield from shared_back.items()
        for card in chain(*by_underlay.values()):
            yield from zip(files_of(card), layout.card(card), strict=False)

    def batches() -> Iterator[Batch]:
        waiting = faces()
        while some := {path: underlays.split(face) for path, face in islice(waiting, _BATCH)}:
            shared = {each.kind: each.underlay for each in some.values()}
            places = {kind: place for place, kind in enumerate(shared, len(some))}
            images = [
                Png(path, width, height, dpi, places[each.kind]) for path, each in some.items()
            ]
            pages = [*(each.rest for each in some.values()), *shared.values()]
            pdf = render_pdf((single_card(each, size, bleed) for each in pages), name)
            yield Batch(pdf, images, stencil)

    files = [*chain(*map(files_of, cards)), *shared_back]
    done, total = 0, len(files)
    progress("Drawing images", done, total)
    for images in rasterize_all(batches(), in_parallel=total > _BATCH + _BATCH // 4):
        progress("Drawing images", done := done + len(images), total)
    return files
