"""The record of its cards that each PDF carries."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from cardforge.model.deck import Card, Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Value, as_text
from cardforge.model.files import packed, unpacking
from cardforge.printing.sizes import Size, parse_size

_KEY = "CardforgeCards"
_LONGEST_STRING = 30_000  # some PDF readers stop at 32,767 bytes

Slot = int | str
"""A card's place in the box: its number if it was dealt, or else the id of its row."""


class PrintedCard(NamedTuple):
    number: int
    code: str
    values: Sequence[Sequence[Value]] = ()
    """Of each row, those of the manifest's `fields`, of which the label is the first."""
    slot: Slot = ""
    """Not recorded, since a row may have no lasting id."""
    fingerprint: str = ""
    """With `own_label`, what a PDF of cardforge 1.0 holds in the place of the values."""
    own_label: str = ""

    @classmethod
    def of(cls, card: Card, deck: Deck, fields: Sequence[str] = ()) -> "PrintedCard":
        fields = fields or [deck.kind.label]
        values = [[row[name] for name in fields] for row in card.rows]
        return cls(card.number, card.code, values, slot_of(card, deck))

    @property
    def label(self) -> str:
        return self.own_label or ", ".join(as_text(row[0]) for row in self.values)


Identities = tuple[Callable[[PrintedCard], Hashable], Callable[[Card], Hashable]]
"""Two functions that give the same value for a printed card and a deck's if they are alike."""


def slot_of(card: Card, deck: Deck) -> Slot:
    return card.number if deck.kind.role("card") else deck.id_of(card.rows[0])


class Manifest(NamedTuple):
    deck: str
    size: Size | None
    entries: Sequence[PrintedCard]
    """All that the box holds: after a reprint, also the cards that stayed."""
    fields: Sequence[str] = ()
    """Empty in a PDF of cardforge 1.0, whose entries end with the label."""
    slots: Sequence[Slot] | None = None
    """Of a box that holds only a part of the deck. Only numbers are recorded."""
    look: Mapping[str, str] = {}
    """A digest of each template and piece of art."""

    def as_notes(self, place: int = 0) -> dict[str, str]:
        """Packs it as document properties, which outlast saving from most viewers.

        `place` is the deck's among those in the file.
        """
        # The values make a fingerprint needless, and spell the label.
        entries = [(each.number, "", each.code, "", each.values) for each in self.entries]
        numbers = self.slots and [slot for slot in self.slots if isinstance(slot, int)]
        record = self.deck, self.size, entries, self.fields, numbers, self.look
        pieces = packed(record, _LONGEST_STRING, effort=1)
        return {_key(place, index): piece for index, piece in enumerate(pieces)}


def _key(place: int, piece: int) -> str:
    return f"{_KEY}{piece}Deck{place}" if place else f"{_KEY}{piece}"


def read_manifest(path: Path, deck: str = "") -> Manifest:
    """Reads a PDF's record of that deck, or else of its first."""
    manifests = read_manifests(path)
    return next((each for each in manifests if each.deck == deck), manifests[0])


def read_manifests(path: Path) -> list[Manifest]:
    import pypdfium2

    try:
        with path.open("rb") as file, pypdfium2.PdfDocument(file) as document:

            def text_at(place: int) -> str:
                notes = (document.get_metadata_value(_key(place, piece)) for piece in count())
                return "".join(takewhile(bool, notes))

            texts = list(takewhile(bool, map(text_at, count())))
    except OSError as error:
        raise CardforgeError(f"{path}: cannot be read: {error.strerror}") from None
    except pypdfium2.PdfiumError:
        raise CardforgeError(f"{path}: not a readable PDF") from None
    refusal = (
        f"{path}: holds no record of its cards, as when another program has saved it again; "
        "give the PDF as `cardforge print` wrote it, or the name of an edition "
        "(`cardforge edition DECK NAME` names a deck when it is printed)"
    )
    manifests = []
    for text in texts or [""]:
        with unpacking(text, refusal) as record:
            manifests.append(_manifest(*record))
    return manifests


def _manifest(
    deck: Any, size: Any, entries: Any, fields: Any = (), slots: Any = None, look: Any = ()
) -> Manifest:
    return Manifest(
        str(deck),
        parse_size("x".join(map(str, size)), {}),
        [_entry(len(fields), *entry) for entry in entries],
        list(map(str, fields)),
        None if slots is None else list(map(int, slots)),
        dict(look),
    )


def _entry(
    width: int, number: Any, fingerprint: Any, code: Any, label: Any, rows: Any = ()
) -> PrintedCard:
    if any(len(row) != width or not row for row in rows):
        raise ValueError
    values = list(map(_plain, rows))
    return PrintedCard(int(number), str(code), values, "", str(fingerprint), str(label))


def _plain(values: Any) -> list[Any]:
    if any(isinstance(value, list | dict) for value in values):
        raise TypeError
    return list(values)
