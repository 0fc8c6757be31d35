"""What a print and an edition remember, so that a later reprint can tell what has changed."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cardforge.model.deck import Card, Deck
from cardforge.model.errors import CardforgeError
from cardforge.printing.pdf.manifest import Manifest, PrintedCard
from cardforge.printing.templates.faces import Layout
from cardforge.workspace import Workspace


class Changes(NamedTuple):
    """What brings a box of printed cards up to date."""

    to_print: list[Card]
    to_take_out: list[PrintedCard]
    kept: list[tuple[PrintedCard, Card]]
    """Each card that stays in the box, with the deck's card that it is."""


def record_of(layout: Layout, cards: Sequence[Card], box: Manifest | None = None) -> Manifest:
    """Records cards that have been laid out. `box` holds those that they join."""
    deck, fields, look = layout.deck, recorded_fields(layout), look_of(layout)
    entries = [PrintedCard.of(card, deck, fields) for card in cards]
    slots = [entry.slot for entry in entries]
    if box is None:
        is_whole = len(cards) == len(deck.cards)
        return Manifest(deck.name, layout.size, entries, fields, None if is_whole else slots, look)
    everything = sorted([*box.entries, *entries], key=lambda entry: entry.number)
    held = Counter(entry.slot for entry in everything)
    places = None if box.slots is None else list((held | Counter(box.slots)).elements())
    look = {**look, **box.look} if box.entries else look
    return Manifest(deck.name, layout.size, everything, fields, places, look)


def shown_fields(layout: Layout) -> list[str]:
    """Lists the fields whose change outdates a card."""
    return [name for name in layout.deck.kind.printed if name in layout.shown]


def recorded_fields(layout: Layout) -> list[str]:
    """Lists the fields that a record holds. The label is first, to name a row on the slip."""
    return list(dict.fromkeys([layout.deck.kind.label, *shown_fields(layout)]))


def look_of(layout: Layout, cards: Iterable[Card] = ()) -> dict[str, str]:
    """Gives digests of the files that these cards use, and any laid out before."""
    for card in cards:
        layout.card(card)
    spec = layout.deck.spec
    parts = {name: path.read_bytes() for name, path in layout.files.items()}
    parts["the title or set mark"] = f"{spec.title}\n{spec.mark}".encode()
    # Git gives one file different line ends on different systems.
    return {
        name: hashlib.blake2b(data.replace(b"\r\n", b"\n"), digest_size=4).hexdigest()
        for name, data in parts.items()
    }


def printing_of(workspace: Workspace, deck: Deck) -> dict[str, Any]:
    if deck.spec.is_table:
        return {}
    try:
        layout = Layout(deck, workspace.templates_dir)
        return {"fields": recorded_fields(layout), "look": look_of(layout, deck.cards)}
    except CardforgeError as error:
        workspace.notify(f"warning: the edition will not know its templates: {error}")
        return {}
