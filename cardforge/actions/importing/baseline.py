"""Where an editor's file and the deck last agreed: at the export, or at its latest import."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, product
from typing import Any, NamedTuple

from cardforge.model.deck import Deck
from cardforge.model.fields import JOINER, Row, Value, members
from cardforge.model.game import Kind
from cardforge.model.merge import Unknown, is_set
from cardforge.store.database.history import History, states_that_fit
from cardforge.tables.fingerprints import (
    Fingerprint,
    Stamp,
    field_count,
    fingerprint,
    parse_fingerprint,
    rows_hash,
    short_hash,
)
from cardforge.tables.records import Record

_SAMPLE = 50
_STORED_KEYS = ("said", "left", "added", "pruned")


@dataclass
class Imported:
    """What the imports of one file have brought since its export. All is by the rows' ids."""

    file_values: dict[str, dict[str, Value]] = field(default_factory=dict)
    """The cells that the editor had changed."""
    deck_values: dict[str, dict[str, Value]] = field(default_factory=dict)
    """What those imports made of the deck, suggestions and dealing included."""
    added: dict[str, int] = field(default_factory=dict)
    """The rows that the editor had added, each with its line."""
    pruned: dict[str, bool | None] = field(default_factory=dict)
    """The rows that the editor had deleted, and whether the deck followed; None while open."""

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Imported":
        return cls(*(stored[key] for key in _STORED_KEYS))

    def as_stored(self) -> dict[str, Any]:
        return dict(zip(_STORED_KEYS, vars(self).values(), strict=True))

    def update(self, later: "Imported") -> None:
        pairs = (self.file_values, later.file_values), (self.deck_values, later.deck_values)
        for rows, later_rows in pairs:
            rows |= {id: rows.get(id, {}) | values for id, values in later_rows.items()}
        self.added |= later.added
        self.pruned |= later.pruned


class RowBase(NamedTuple):
    """What a row held when the file and the deck last agreed, as far as that is known."""

    exported: Fingerprint | None
    file_values: Row
    deck_values: Row
    kind: Kind

    def file_had(self, name: str, value: Value) -> bool:
        return self._had(self.file_values, name, value)

    def deck_had(self, name: str, value: Value) -> bool:
        return self._had(self.deck_values, name, value)

    def edits_in(self, values: Row) -> dict[str, Value]:
        """Picks the values that the editor has changed since."""
        edited = (name for name in values if not self.file_had(name, values[name]))
        return {name: values[name] for name in edited if name != self.kind.key}

    def _had(self, imported: Row, name: str, value: Value) -> bool:
        if name in imported:
            return imported[name] == value
        if self.exported and name in self.exported.fields:
            return self.exported.had(name, value)
        return value in (None, self.kind.fields[name].default)  # A new row, or a new column.


class Baseline:
    def __init__(self, deck: Deck, records: Sequence[Record], history: History) -> None:
        self._deck, self._history = deck, history
        self._columns: dict[int | None, Sequence[str] | None] = {None: None}
        self._records = [record for record in records if record.fingerprint]
        cells = (record.fingerprint or "" for record in self._records)
        self.fingerprints = {cell: found for cell in cells if (found := self._parsed(cell))}
        """By their text; a damaged one is missing."""
        self.stamps = Counter(each.stamp for each in self.fingerprints.values())
        self.imported = Imported()
        self.parts: dict[Stamp, Mapping[str, str]] = {}
        """For an export of part of the deck, the fingerprint of each row that it had."""

    def know_part(self, stamp: Stamp, cells: Mapping[str, str]) -> None:
        """Adds the rows that were shown just now, even if the editor has deleted them all."""
        self.stamps[stamp] += 1
        self.parts[stamp] = cells
        self._columns[len(self._deck.kind.columns)] = self._deck.kind.columns

    def of(self, id: str, exported: Fingerprint | None) -> RowBase:
        in_file, in_deck = self.imported.file_values, self.imported.deck_values
        return RowBase(exported, in_file.get(id, {}), in_deck.get(id, {}), self._deck.kind)

    def exported(self, record: Record) -> Fingerprint | None:
        return self.fingerprints.get(record.fingerprint or "")

    def former_set(self, id: str, name: str, base: RowBase, value: Value) -> Value | Unknown:
        """Finds the tags that a cell of the file held before `value`, of which we have a hash."""
        now = self._deck.by_id[id][name]
        shared = JOINER.join(each for each in members(value) if each in members(now)) or None
        likeliest = (base.file_values.get(name), now, shared)
        if not (found := [each for each in likeliest if base.file_had(name, each)]):
            found = [each for each in self._past_sets[id, name] if base.file_had(name, each)]
        if not found and name == self._deck.kind.role("suggested"):
            return JOINER.join([*members(value), *members(now)])  # Either side may have confirmed.
        return found[0] if found else Unknown.BASE

    @cached_property
    def _past_sets(self) -> Mapping[tuple[str, str], list[Value]]:
        past = defaultdict(list)
        names = [name for name, each in self._deck.kind.fields.items() if is_set(each)]
        for state in self._history.states(self._deck.spec.path, self._deck.by_id):
            for (id, before, _, _), name in product(state.next_edits, names):
                past[id, name].append((before or {}).get(name))
        return past

    def once_in_file(self, missing: Sequence[str], present: set[str]) -> dict[str, RowBase | None]:
        """Finds the missing rows that the editor has deleted; None where their past is lost."""
        found: dict[str, RowBase | None] = {}
        for stamp in self.stamps:
            cells = self.parts.get(stamp, {}) if stamp.is_part else self._at_export(stamp, missing)
            if cells is None:
                found = dict.fromkeys(self._older(stamp, missing, present)) | found
            else:
                found |= {id: self.of(id, self._parsed(cells[id])) for id in missing if id in cells}
        own = (id for id in missing if id in self.imported.added and not found.get(id))
        return found | {id: self.of(id, None) for id in own}

    def _at_export(self, stamp: Stamp, missing: Sequence[str]) -> dict[str, str] | None:
        """Finds the export's revision by its hash, and gives the fingerprints of missing rows."""
        deck = self._deck
        known = {
            str(record.values.get(deck.kind.key)): each
            for record in self._records
            if (each := self.exported(record)) and each.stamp == stamp
            if each.had(deck.kind.key, record.values.get(deck.kind.key))
        }
        columns = next([*each.fields] for each in self.fingerprints.values() if each.stamp == stamp)

        def fits(id: str, row: Row | None) -> bool:
            each = known.get(id)
            return not each or bool(row and all(each.had(name, row.get(name)) for name in columns))

        states = self._history.states(deck.spec.path, deck.by_id)
        for order, rows, _ in states_that_fit(states, known, fits):
            ends_alike = order and short_hash(order[-1]) == stamp.last_row
            if ends_alike and rows_hash(map(rows.__getitem__, order), columns) == stamp.rows:
                return {id: fingerprint(stamp, rows[id], columns) for id in missing if id in rows}
        return None

    def _older(self, stamp: Stamp, missing: Iterable[str], present: set[str]) -> Iterator[str]:
        """Yields the missing rows up to the export's last, for one from another workspace."""
        ids, exported = list(self._deck.by_id), present - self.imported.added.keys()
        known = {each.fields.get(self._deck.kind.key) for each in self.fingerprints.values()}
        ends = (
            place
            for place, id in enumerate(ids)
            if short_hash(id) == stamp.last_row or (id in exported and short_hash(id) in known)
        )
        older = set(ids[: max(ends, default=-1) + 1])
        return (id for id in missing if id in older)

    def _parsed(self, cell: str) -> Fingerprint | None:
        if (count := field_count(cell)) not in self._columns:
            self._columns[count] = self._columns_then(count or 0)
        return parse_fingerprint(cell, columns) if (columns := self._columns[count]) else None

    def _columns_then(self, count: int) -> Sequence[str] | None:
        """Finds the columns that fit the hashes best; the deck may have gained or lost some."""
        now, key = self._deck.kind.columns, self._deck.kind.key
        sample = [r for r in self._records if field_count(r.fingerprint or "") == count][:_SAMPLE]
        if not sample:
            return None
        in_file = [name for name in now if name in sample[0].values]
        if len(now) == len(in_file) == count:
            return now
        edits = self._history.edits_of(self._deck.spec.path)
        past = (edit.columns_before or () for edit in edits)
        candidates = chain([now, in_file, [*sample[0].values], now[:count]], past)

        def agreement(columns: Sequence[str]) -> int:
            pairs = ((parse_fingerprint(r.fingerprint or "", columns), r.values) for r in sample)
            return sum(each.had(*cell) for each, values in pairs for cell in values.items())

        fitting = dict.fromkeys(tuple(each) for each in candidates if len(each) == count)
        best = max((each for each in fitting if key in each), key=agreement, default=None)
        # One cell that is cut short must not pass for an export of fewer columns.
        is_odd_one = len(sample) == 1 < len(self._records) and count != len(now)
        return best if best and not is_odd_one and agreement(best) else None
