"""The extra column of an export, by which an import tells the editor's changes from others'.

A cell is `v`, then a stamp of the whole export (the deck's name, its last row's id and all its
rows, hashed), then a hash of each field in column order. Every cell has the stamp, because any
row may be deleted.
"""

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cardforge.model.deck import Deck
from cardforge.model.fields import Row, Value, as_text
from cardforge.model.game import Kind

_PREFIX = "v"
_WIDTH = 4
_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"
_PAIRS = [first + second for first in _LETTERS for second in _LETTERS]


class Stamp(NamedTuple):
    deck: str
    last_row: str
    rows: str


class Fingerprint(NamedTuple):
    stamp: Stamp
    fields: dict[str, str]

    def had(self, name: str, value: Value) -> bool:
        """Whether the field had this value when it was exported."""
        return self.fields[name] == short_hash(value)


def short_hash(value: Value) -> str:
    number = zlib.crc32(as_text(value).encode())
    return _PAIRS[number >> 22] + _PAIRS[number & 1023]


def rows_hash(rows: Iterable[Row], kind: Kind) -> str:
    return short_hash("\n".join(as_text(row.get(name)) for row in rows for name in kind.fields))


def fingerprints(deck: Deck) -> Iterator[str]:
    """One for each row."""
    last = deck.id_of(deck.rows[-1]) if deck.rows else None
    stamp = Stamp(short_hash(deck.name), short_hash(last), rows_hash(deck.rows, deck.kind))
    start = _PREFIX + "".join(stamp)
    return (
        start + "".join(short_hash(row[name]) for name in deck.kind.fields) for row in deck.rows
    )


def parse_fingerprint(text: str, kind: Kind) -> Fingerprint | None:
    """None if the cell is damaged, or from a deck with other columns."""
    cell = text.lower()
    hashes = [cell[start : start + _WIDTH] for start in range(len(_PREFIX), len(cell), _WIDTH)]
    count = len(Stamp._fields)
    if not cell.startswith(_PREFIX) or len(cell) - 1 != (count + len(kind.fields)) * _WIDTH:
        return None
    return Fingerprint(Stamp(*hashes[:count]), dict(zip(kind.fields, hashes[count:], strict=True)))
