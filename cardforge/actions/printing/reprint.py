"""The update pack for a box: the cards that have changed since a print or an edition."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path

from cardforge.actions.history.editions import earlier, is_pdf
from cardforge.actions.migrating.old_pdfs import by_fingerprint, seems_whole
from cardforge.actions.printing.cards import (
    PrintOutcome,
    refuse_other_endings,
    usual_path,
    write_cards,
)
from cardforge.actions.printing.earlier import earlier_prints
from cardforge.actions.printing.lists import write_slip
from cardforge.actions.printing.preflight import preflight
from cardforge.actions.printing.record import Changes, look_of, recorded_fields, shown_fields
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Card, Deck
from cardforge.model.errors import CardforgeError, counted, listed
from cardforge.model.progress import Progress, silent
from cardforge.printing.options import PrintOptions
from cardforge.printing.pdf.manifest import (
    Identities,
    Manifest,
    PrintedCard,
    read_manifest,
    slot_of,
)
from cardforge.printing.templates.faces import Layout
from cardforge.terminal.output import shortest
from cardforge.workspace import Workspace


def changes_since(
    box: Manifest, deck: Deck, shown: Sequence[str], wanted: Sequence[Card] | None
) -> Changes:
    """Compares a box with the deck. Without `wanted`, only what belongs in the box is printed."""
    of_entry, of_card = _by_values(box, shown) if box.fields else by_fingerprint(box, deck, shown)
    # Where numbers only count the copies, a card with another number is still the same.
    is_dealt = bool(deck.kind.role("card"))
    unpaired: defaultdict[Hashable, deque[PrintedCard]] = defaultdict(deque)
    for entry in box.entries:
        unpaired[is_dealt and entry.number, of_entry(entry)].append(entry)
    kept, missing = [], []
    for card in deck.cards:
        if alike := unpaired[is_dealt and card.number, of_card(card)]:
            kept.append((alike.popleft(), card))
        else:
            missing.append(card)
    if wanted is not None:
        numbers = {card.number for card in wanted}
        missing = [card for card in missing if card.number in numbers]
    elif box.slots is not None:
        free = Counter(box.slots) - Counter(slot_of(card, deck) for _, card in kept)
        missing = list(_in_free_slots(free, missing, deck))
    outdated = (entry for entries in unpaired.values() for entry in entries)
    return Changes(missing, sorted(outdated, key=lambda entry: entry.number), kept)


def _with_slots(box: Manifest, deck: Deck) -> Manifest:
    """Gives a PDF's cards, each with its place in the deck as it is now."""
    if deck.kind.role("card"):
        entries = [entry._replace(slot=entry.number) for entry in box.entries]
    else:
        by_label = {deck.label_of(row): row for row in deck.in_play.rows}
        by_number = {card.number: card.rows[0] for card in deck.cards}

        def slot(entry: PrintedCard) -> str:
            there = by_number.get(entry.number)
            is_there = there and deck.label_of(there) == entry.label
            row = there if is_there else by_label.get(entry.label, there)
            return deck.id_of(row) if row else ""

        entries = [entry._replace(slot=slot(entry)) for entry in box.entries]
    is_whole = box.slots is None if box.fields else seems_whole(box, deck)
    return box._replace(
        entries=entries, slots=None if is_whole else box.slots or [each.slot for each in entries]
    )


def _in_free_slots(free: Counter[int | str], cards: list[Card], deck: Deck) -> Iterator[Card]:
    for card in cards:
        free[slot := slot_of(card, deck)] -= 1
        if free[slot] >= 0:
            yield card


def _by_values(box: Manifest, shown: Sequence[str]) -> Identities:
    """Identifies cards by their values. A field that the box did not show counts as empty."""
    places = [box.fields.index(name) if name in box.fields else None for name in shown]
    return (
        lambda entry: tuple(
            None if at is None else row[at] for row in entry.values for at in places
        ),
        lambda card: tuple(row[name] for row in card.rows for name in shown),
    )


def reprint(
    workspace: Workspace,
    catalog: Catalog,
    deck: Deck,
    since: str,
    wanted: Sequence[Card] | None,
    options: PrintOptions,
    path: Path | None = None,
    progress: Progress = silent,
) -> PrintOutcome:
    """Prints what has changed of the `wanted` cards or, by default, of those in the box."""
    refuse_other_endings(path)
    if is_pdf(since):
        edition, box = None, _printed_box(workspace, deck, Path(since), options)
        options = options._replace(size=options.size or box.size)
        usual = usual_path(workspace, deck, "-changes")
    else:
        edition, box = _edition_box(workspace, catalog, deck, since)
        usual = usual_path(workspace, deck, f"-since-{edition.replace(' ', '-')}")
    layout = Layout(deck, workspace.templates_dir, options.size, options.ink)
    changes = changes_since(box, deck, shown_fields(layout), wanted)
    # A deck that was only renamed still has cards in common with its old print.
    if box.deck != deck.name and not changes.kept:
        raise CardforgeError(f"{since}: a print of {box.deck}, not of {deck.name}")
    if box.slots is not None and wanted is None:
        workspace.notify(
            f"note: {since} holds {counted(len(box.slots), 'card')} of the deck, and only those "
            f"are brought up to date; --cards {deck.cards[0].number}- takes in the others"
        )
    if restyled := _restyled(box, layout, [card for _, card in changes.kept]):
        workspace.notify(
            f"warning: a template or art has changed since {since} ({listed(restyled, most=3)}), "
            "so new cards may not match the old; without --since, all are printed"
        )

    path, printed, slip, fields = path or usual, None, None, recorded_fields(layout)
    if changes.to_print:
        preflight(workspace, catalog, deck, changes.to_print, options.draft)
        kept = [
            PrintedCard.of(card, deck, fields)._replace(number=entry.number, code=entry.code)
            for entry, card in changes.kept
        ]
        stays = box._replace(entries=kept)
        printed = write_cards(
            workspace, deck, changes.to_print, options, path, box=stays, progress=progress
        )
    if changes.to_print or changes.to_take_out:
        slip = path.with_stem(f"{path.stem}-slip")
        write_slip(slip, layout, workspace.templates_dir, box, changes, edition, options.paper)
    return PrintOutcome(printed, changes.to_print, changes.to_take_out, slip, restyled)


def _printed_box(workspace: Workspace, deck: Deck, file: Path, options: PrintOptions) -> Manifest:
    box = read_manifest(file, deck.name)
    if options.size not in (None, box.size):
        workspace.notify(f"warning: the cards in {file} are {box.size} mm, not {options.size}")
    if before := [shortest(each) for each in earlier_prints(workspace, deck.spec.game, file)]:
        workspace.notify(
            f"note: {file} has taken the place of a print of other cards; "
            f"if your box is from before, give --since {listed(before, 'or', most=3)}"
        )
    return _with_slots(box, deck)


def _edition_box(
    workspace: Workspace, catalog: Catalog, deck: Deck, since: str
) -> tuple[str, Manifest]:
    name, _, then, printing = earlier(workspace, catalog, deck.name, since)
    named = printing.get("fields", (deck.kind.label, *deck.kind.printed))
    fields = [each for each in dict.fromkeys(named) if each in deck.kind.fields]
    entries = [PrintedCard.of(card, then, fields) for card in then.cards]
    return name, Manifest(deck.name, None, entries, fields, None, printing.get("look", {}))


def _restyled(box: Manifest, layout: Layout, kept: Sequence[Card]) -> list[str]:
    """Names what would make the cards that stay look different if they were printed today."""
    if not (box.look and kept):
        return []
    return [name for name, digest in look_of(layout, kept).items() if box.look.get(name) != digest]
