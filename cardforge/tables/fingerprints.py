"""Writes and reads an export's extra column, which tells the editor's changes from others'.

A cell is a letter, a stamp of the export, and a hash of each field in column order. The stamp
hashes the deck's name, its last row's id and all its rows, and ends in a random serial. Every
cell has it, because any row may be deleted. The letter is `w` for a whole deck, `p` for a part,
and `v` from release 1.0, which wrote no serial.
"""

import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cardforge.model.deck import Deck
from cardforge.model.fields import Row, Value, as_text

_WIDTH = 4
_STAMP_ENDS = {"v": 1 + 3 * _WIDTH, "w": 1 + 4 * _WIDTH, "p": 1 + 4 * _WIDTH}
_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"
_PAIRS = [first + second for first in _LETTERS for second in _LETTERS]


class Stamp(NamedTuple):
    letter: str
    deck: str
    last_row: str
    rows: str
    serial: str = ""

    @classmethod
    def of(cls, deck: Deck, is_part: bool) -> "Stamp":
        last = deck.id_of(deck.rows[-1]) if deck.rows else None
        rows = rows_hash(deck.rows, deck.kind.columns)
        serial = short_hash(os.urandom(8).hex())
        return cls("p" if is_part else "w", short_hash(deck.name), short_hash(last), rows, serial)

    @property
    def is_part(self) -> bool:
        return self.letter == "p"

    def __str__(self) -> str:
        return "".join(self)


class Fingerprint(NamedTuple):
    stamp: Stamp
    fields: Mapping[str, str]

    def had(self, name: str, value: Value) -> bool:
        """Tells whether the field was exported, and with this value."""
        return self.fields.get(name) == short_hash(value)


def short_hash(value: Value) -> str:
    number = zlib.crc32(as_text(value).encode())
    return _PAIRS[number >> 22] + _PAIRS[number & 1023]


def rows_hash(rows: Iterable[Row], columns: Sequence[str]) -> str:
    return short_hash("\n".join(as_text(row.get(name)) for row in rows for name in columns))


def fingerprint(stamp: Stamp, row: Row, columns: Sequence[str]) -> str:
    return str(stamp) + "".join(short_hash(row.get(name)) for name in columns)


def deck_hash(text: str) -> str:
    return text[1 : 1 + _WIDTH].lower()


def has_hash_of(text: str, value: Value) -> bool:
    """Tells whether any field was exported with this value."""
    hashes = text.lower()[_STAMP_ENDS.get(text[:1].lower(), len(text)) :]
    return short_hash(value) in (hashes[at : at + _WIDTH] for at in range(0, len(hashes), _WIDTH))


def is_untouched(text: str | None, row: Row) -> bool:
    """Tells whether a row, with its columns in the exported order, is as its fingerprint says."""
    return (text or "").endswith("".join(map(short_hash, row.values())))


def field_count(text: str) -> int | None:
    """Counts the columns that the export had; None if the cell is damaged."""
    count, rest = divmod(len(text) - _STAMP_ENDS.get(text[:1].lower(), len(text)), _WIDTH)
    return count if count > 0 and not rest else None


def parse_fingerprint(text: str, columns: Sequence[str]) -> Fingerprint:
    """Reads a cell, given as many `columns` as `field_count` says."""
    cell = text.lower()
    hashes = [cell[start : start + _WIDTH] for start in range(1, len(cell), _WIDTH)]
    stamp, fields = hashes[: -len(columns)], hashes[-len(columns) :]
    return Fingerprint(Stamp(cell[0], *stamp), dict(zip(columns, fields, strict=True)))
