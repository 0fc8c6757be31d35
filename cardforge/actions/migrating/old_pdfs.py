"""Reads the record in a PDF of cardforge 1.0, which has only labels and fingerprints."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from cardforge.model.deck import Card, Deck
from cardforge.model.fields import Row
from cardforge.printing.pdf.manifest import Identities, Manifest, PrintedCard

_MOST_NEW_COLUMNS = 8
_CARDS_SAMPLED = 30


def seems_whole(box: Manifest, deck: Deck) -> bool:
    """Tells from the number of cards whether the PDF held the whole deck."""
    first, numbers = deck.cards[0].number, [entry.number for entry in box.entries]
    if len(numbers) >= min(deck.card_count, deck.spec.cards or deck.card_count):
        return True
    is_a_run = numbers == list(range(first, first + len(numbers)))
    return is_a_run and not deck.spec.cards and 2 * len(numbers) >= deck.card_count


def by_fingerprint(box: Manifest, deck: Deck, shown: Sequence[str]) -> Identities:
    """Compares cards by their fingerprints.

    These cover the columns of their day, and any column that no card shows may be newer.
    """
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


def rows_by_label(old: PrintedCard, new: Card, deck: Deck) -> dict[str, Row]:
    """Divides the old card's labels, which were joined by commas, into rows without values."""
    rest, labels = f", {old.label}, ", []
    for name in map(deck.label_of, new.rows):
        if f", {name}, " in rest:
            rest = rest.replace(f", {name}, ", ", ", 1)
            labels.append(name)
    return {name: {} for name in (*labels, rest[2:-2]) if name}
