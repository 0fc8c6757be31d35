"""The update pack for a box: the cards that have changed since a print or an edition."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, zip_longest
from pathlib import Path
from typing import NamedTuple

from cardforge.actions.history.editions import earlier, edition_dates, is_pdf
from cardforge.actions.printing.cards import (
    PrintOutcome,
    refuse_other_endings,
    usual_path,
    write_cards,
)
from cardforge.actions.printing.lists import (
    QUIET,
    WIDTH,
    TextSetter,
    pages,
    rule,
    side_by_side,
)
from cardforge.actions.printing.record import look_of, recorded_fields, shown_fields
from cardforge.checks.findings import listed
from cardforge.kit.flow import Block, stack
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Card, Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import Row, as_text
from cardforge.model.progress import Progress, silent
from cardforge.model.wording import ENGLISH, Wording
from cardforge.printing.graphics.drawing import Box, Shape
from cardforge.printing.graphics.outlines import rectangle
from cardforge.printing.options import PrintOptions
from cardforge.printing.pdf.document import write_pdf
from cardforge.printing.pdf.manifest import Manifest, PrintedCard, Slot, read_manifest, slot_of
from cardforge.printing.sizes import Size
from cardforge.printing.templates.faces import Layout
from cardforge.workspace import Workspace

_MOST_NEW_COLUMNS = 8
_CARDS_SAMPLED = 30

_OUT_LEFT, _IN_LEFT, _CHANGES_LEFT = 6, 34, 62


class Changes(NamedTuple):
    to_print: list[Card]
    to_take_out: list[PrintedCard]
    kept: list[tuple[PrintedCard, Card]]
    """Each card that stays in the box, with the deck's card that it is."""


def changes_since(
    box: Manifest, deck: Deck, shown: Sequence[str], wanted: Sequence[Card] | None
) -> Changes:
    """Without `wanted`, the cards to print are those that belong in this box."""
    of_entry, of_card = _by_values(box, shown) if box.fields else _by_fingerprint(box, deck, shown)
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
        missing = list(_filling(free, missing, deck))
    outdated = (entry for entries in unpaired.values() for entry in entries)
    return Changes(missing, sorted(outdated, key=lambda entry: entry.number), kept)


def with_slots(box: Manifest, deck: Deck) -> Manifest:
    """A PDF's cards, each with its place in the deck as it is now."""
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
    is_whole = box.slots is None if box.fields else _seems_whole(box, deck)
    return box._replace(
        entries=entries, slots=None if is_whole else box.slots or [each.slot for each in entries]
    )


def _seems_whole(box: Manifest, deck: Deck) -> bool:
    """A PDF of cardforge 1.0 does not say whether it held the whole deck; its size tells."""
    first, numbers = deck.cards[0].number, [entry.number for entry in box.entries]
    if len(numbers) >= min(deck.card_count, deck.spec.cards or deck.card_count):
        return True
    is_a_run = numbers == list(range(first, first + len(numbers)))
    return is_a_run and not deck.spec.cards and 2 * len(numbers) >= deck.card_count


def _filling(free: Counter[int | str], cards: list[Card], deck: Deck) -> Iterator[Card]:
    for card in cards:
        free[slot := slot_of(card, deck)] -= 1
        if free[slot] >= 0:
            yield card


_Identities = tuple[Callable[[PrintedCard], Hashable], Callable[[Card], Hashable]]


def _by_values(box: Manifest, shown: Sequence[str]) -> _Identities:
    """A field that the box's cards did not show was as good as empty."""
    places = [box.fields.index(name) if name in box.fields else None for name in shown]
    return (
        lambda entry: tuple(
            None if at is None else row[at] for row in entry.values for at in places
        ),
        lambda card: tuple(row[name] for row in card.rows for name in shown),
    )


def _by_fingerprint(box: Manifest, deck: Deck, shown: Sequence[str]) -> _Identities:
    """A fingerprint of 1.0 covers the columns of its day. Any that no card shows may be newer."""
    printed = deck.kind.printed
    unseen = [n for n in printed if n not in shown or all(row[n] is None for row in deck.rows)]
    unseen = unseen[-_MOST_NEW_COLUMNS:]
    kinds = [
        replace(deck.kind, code=tuple(name for name in printed if name not in newer))
        for count in range(len(unseen) + 1)
        for newer in combinations(unseen, count)
    ]
    known = {entry.fingerprint for entry in box.entries}
    labels = {entry.label for entry in box.entries}
    sample = [card for card in deck.cards if PrintedCard.of(card, deck).label in labels]
    sample = sample[:: len(sample) // _CARDS_SAMPLED + 1]
    then = max(
        kinds, key=lambda kind: sum(replace(c, kind=kind).fingerprint in known for c in sample)
    )
    return lambda entry: entry.fingerprint, lambda card: replace(card, kind=then).fingerprint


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
    """Of the `wanted` cards or, if none are named, of those that belong in the box."""
    refuse_other_endings(path)
    usual, edition = usual_path(workspace, deck), None
    if _names_a_file(catalog, deck, since):
        box = _printed_box(workspace, deck, Path(since), options)
        options = options._replace(size=options.size or box.size)
        if usual.exists() and usual.samefile(since):
            usual = usual.with_stem(f"{deck.name}-changes")
    else:
        edition, box = _edition_box(workspace, catalog, deck, since)
        usual = usual.with_stem(f"{deck.name}-since-{edition.replace(' ', '-')}")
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
        kept = [
            PrintedCard.of(card, deck, fields)._replace(number=entry.number, code=entry.code)
            for entry, card in changes.kept
        ]
        printed = write_cards(
            workspace,
            deck,
            changes.to_print,
            options,
            path,
            box=box._replace(entries=kept),
            progress=progress,
        )
    if changes.to_print or changes.to_take_out:
        slip = path.with_stem(f"{path.stem}-slip")
        write_slip(slip, layout, workspace.templates_dir, box, changes, edition, options.paper)
    return PrintOutcome(printed, changes.to_print, changes.to_take_out, slip, restyled)


def _names_a_file(catalog: Catalog, deck: Deck, since: str) -> bool:
    if is_pdf(since):
        return True
    return since not in edition_dates(catalog, deck.name) and Path(since).is_file()


def _printed_box(workspace: Workspace, deck: Deck, file: Path, options: PrintOptions) -> Manifest:
    box = read_manifest(file, deck.name)
    if options.size not in (None, box.size):
        workspace.notify(f"warning: the cards in {file} are {box.size} mm, not {options.size}")
    return with_slots(box, deck)


def _edition_box(
    workspace: Workspace, catalog: Catalog, deck: Deck, since: str
) -> tuple[str, Manifest]:
    name, _, then, printing = earlier(workspace, catalog, deck.name, since)
    named = printing.get("fields", (deck.kind.label, *deck.kind.printed))
    fields = [each for each in dict.fromkeys(named) if each in deck.kind.fields]
    entries = [PrintedCard.of(card, then, fields) for card in then.cards]
    return name, Manifest(deck.name, None, entries, fields, None, printing.get("look", {}))


def _restyled(box: Manifest, layout: Layout, kept: Sequence[Card]) -> list[str]:
    """What would make the cards that stay look different if they were printed today."""
    if not (box.look and kept):
        return []
    return [name for name, digest in look_of(layout, kept).items() if box.look.get(name) != digest]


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
    about = [deck.name, words("since", edition=edition) if edition else ""]
    about += (f"{words(key)}: {count:,}" for key, count in counts.items())
    titles = zip((_OUT_LEFT, _IN_LEFT, _CHANGES_LEFT), ("out", "in", "changes"), strict=True)
    head = [
        write(title, WIDTH - 20, 18, "bold"),
        write("  ·  ".join(filter(None, about)), WIDTH, 10, color=QUIET),
        write(words("how"), WIDTH, 10),
        Block(1),
        side_by_side(*((left, write(words(key), 40, 9, "bold")) for left, key in titles)),
    ]
    lines = []
    for old, new in _pairs(deck, changes):
        told = "\n".join(_told(layout, box, old, new, words))
        cells = side_by_side(
            (_OUT_LEFT, write(_corner(old), 27, 10)),
            (_IN_LEFT, write(_corner(new), 27, 10)),
            (_CHANGES_LEFT, write(told, WIDTH - _CHANGES_LEFT, 10)),
        )
        tick = Shape(rectangle(Box(0.2, 0.2, 3.2, 3.2), 0.6), None, QUIET, 0.25)
        lines.append(Block(cells.height, [rule(0, WIDTH, -1.8), tick, *cells.items]))
    write_pdf(
        path, pages(stack(head, 2.5), lines, 1, 3.6, paper), title, language=deck.spec.language
    )


def _corner(card: PrintedCard | Card | None) -> str:
    return f"{card.number} · {card.code}" if card else "–"


def _named(name: str, words: Wording) -> str:
    return words(f"names.{name}") if f"names.{name}" in words else name


def _pairs(deck: Deck, changes: Changes) -> list[tuple[PrintedCard | None, Card | None]]:
    """Each card that goes with the one that takes its place, by number."""
    slots: defaultdict[Slot, tuple[list[PrintedCard], list[Card]]] = defaultdict(lambda: ([], []))
    for entry in changes.to_take_out:
        slots[entry.slot][0].append(entry)
    for card in changes.to_print:
        slots[slot_of(card, deck)][1].append(card)
    pairs = (pair for old, new in slots.values() for pair in zip_longest(old, new))
    return sorted(pairs, key=lambda pair: next(filter(None, pair)).number)


def _told(
    layout: Layout, box: Manifest, old: PrintedCard | None, new: Card | None, words: Wording
) -> Iterator[str]:
    deck = layout.deck
    if old is None or new is None:
        label = old.label if old else ", ".join(map(deck.label_of, new.rows if new else ()))
        yield f"{words('gone' if old else 'new')}: {label}"
        return
    rows: list[Row] = [dict(zip(box.fields, values, strict=True)) for values in old.values]
    before = {as_text(row.get(deck.kind.label)): row for row in rows} or _by_label(old, new, deck)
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
            f"{_named(name, words)} " + " → ".join(_shown(r, name, deck, words) for r in (was, now))
            for name in shown_fields(layout)
            if name != deck.kind.label and was.get(name) != now[name]
        ]
        lines += [f"{label}: {'; '.join(details)}"] if details else []
    yield from lines or [f"{words('corrected')}: {old.label}"]


def _by_label(old: PrintedCard, new: Card, deck: Deck) -> dict[str, Row]:
    """A PDF of cardforge 1.0 has only the labels, joined by commas."""
    rest, labels = f", {old.label}, ", []
    for name in map(deck.label_of, new.rows):
        if f", {name}, " in rest:
            rest = rest.replace(f", {name}, ", ", ", 1)
            labels.append(name)
    return {name: {} for name in (*labels, rest[2:-2]) if name}


def _shown(row: Row, name: str, deck: Deck, words: Wording) -> str:
    text = " ".join(as_text(row.get(name)).split()) or "–"
    return _named(text, words) if deck.kind.fields[name].choices else text
