"""Plans an import: what a file's records would add to a deck, change in it and remove from it."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from cardforge.model.deck import Deck, new_id
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import Value, as_text, members
from cardforge.model.game import NOTE, TAGS
from cardforge.model.limits import is_large_loss
from cardforge.model.terms import spelled
from cardforge.store.draft import Draft
from cardforge.tables.formula_escaping import is_at_risk, retyped
from cardforge.tables.readings.column_matcher import OWN_ID
from cardforge.tables.records import Record, Table

Settle = Callable[[str], bool]
"""Is told a conflict, and answers whether the file wins."""

_TYPED_ID = re.compile(r"[A-Za-z][\w-]{0,39}")


@dataclass
class ImportPlan:
    updates: dict[str, dict[str, Value]] = field(default_factory=dict)
    additions: list[Record] = field(default_factory=list)
    removals: set[str] = field(default_factory=set)
    repeats: int = 0
    left_out: int = 0
    new_ids: int = 0
    """New rows whose ids were another program's."""
    missing: int = 0
    """Rows of the deck that the file lacks and that stay."""
    newly_deleted: int = 0
    """Of those, the ones that an export's editor has deleted since its last import."""
    notes: list[str] = field(default_factory=list)
    remember: Callable[[Draft, Deck], None] | None = None
    """For an export: given the deck as imported, stores what the file's next import must know."""

    def large_loss(self, deck: Deck, source: str) -> str | None:
        """Words the removals, if they are so many that the file may be the wrong one."""
        lost, rows = len(self.removals), len(deck.rows)
        if is_large_loss(lost, rows):
            return f"{source}: would remove {lost:,} of the {rows:,} rows of {deck.name}"
        return None


class ImportPlanner:
    """Plans a file that has no past with the deck: its values win, so nothing can conflict."""

    def __init__(self, deck: Deck, table: Table) -> None:
        self._deck, self._kind, self._table = deck, deck.kind, table
        self._plan = ImportPlan()
        self._claimed: dict[str, int] = {}
        """The line that speaks for each row of the deck."""

    def plan(self, prune: bool) -> ImportPlan:
        """Matches the records to the deck's rows. One that cannot be taken joins the problems."""
        self._refuse_other_kinds()
        self._match_by_label(self._match_by_id(list(self._distinct_records())))
        missing = [id for id in self._deck.by_id if id not in self._claimed]
        self._prune(missing, prune and not self._table.problems)  # A bad row is not a deleted one.
        self._plan.missing = len(missing) - len(self._plan.removals)
        self._refuse_taken_cards()
        return self._plan

    def _refuse_other_kinds(self) -> None:
        """Refuses a file of another kind of deck: that is one mistake, not one in every row."""
        records, label = self._table.records, self._kind.label
        is_unknown = all(self._id_of(record) not in self._deck.by_id for record in records)
        if records and is_unknown and label not in records[0].values:
            raise CardforgeError(
                f"{self._table.grid.source}: has no column {label}, "
                f"and no row of {self._deck.name}",
                cure=f"name the column with --map COLUMN={label}, or a new deck's game with --game",
            )

    def _refuse_taken_cards(self) -> None:
        """Refuses another deck's file, whose card numbers would put its terms on full cards."""
        card, deck, records = self._kind.role("card"), self._deck, self._table.records
        if not card or any(self._id_of(record) in deck.by_id for record in records):
            return
        staying = Counter(row[card] for row in deck.without(self._plan.removals).rows)
        added = Counter(filter(None, (each.values.get(card) for each in self._plan.additions)))
        crowded = [
            n for n in added if staying[n] and staying[n] + added[n] > self._kind.rows_per_card
        ]
        if sum(map(added.__getitem__, crowded)) >= max(self._kind.rows_per_card, len(records) / 2):
            raise CardforgeError(
                f"{self._table.grid.source}: has no id of {deck.name}, and would overfill "
                f"{len(crowded):,} of its cards",
                cure="if it is meant for this deck, --map card= adds its terms without their cards",
            )

    def _distinct_records(self) -> Iterator[Record]:
        seen: dict[object, int] = {}
        # Where rows count cards, two equal rows without ids are two cards.
        counts_cards = self._kind.role("copies") is not None
        for record in self._table.records:
            content = (*record.values.items(), record.card_mates)
            is_repeat = content in seen and not (record.card_mates and seen[content] == record.line)
            if is_repeat and (self._id_of(record) or not counts_cards):
                self._plan.repeats += 1
            else:
                seen.setdefault(content, record.line)
                yield record

    def _match_by_id(self, records: list[Record]) -> list[Record]:
        """Updates the rows whose ids the records have, and returns the other records."""
        others = []
        for record in records:
            if (id := self._id_of(record)) in self._claimed:
                self._refuse(record, f"line {self._claimed[id]} has the id {id} too; clear one")
            elif id in self._deck.by_id:
                self._update(id, record)
            else:
                others.append(record)
        return others

    def _match_by_label(self, records: list[Record]) -> None:
        """Updates the row that has exactly a record's term, or else adds the record."""
        key, label = self._kind.key, self._kind.label
        # Equal rows first, so that look-alikes do not trade values.
        columns = [name for name in (records[0].values if records else ()) if name != key]
        for compared in (columns, [label]) if key == "id" else ():
            records = list(self._match_by_values(records, compared))
        given_ids: dict[str, int] = {}
        for record in records:
            id = self._id_of(record)
            if key == "id" and not self._may_keep(id, record):
                self._plan.new_ids += bool(id)
                record = replace(record, values={**record.values, key: new_id()}, fingerprint=None)
            elif given_ids.setdefault(id, record.line) != record.line:
                self._refuse(record, f"line {given_ids[id]} has the {key} {id} too; change one")
            self._add(record)

    def _match_by_values(self, records: list[Record], names: list[str]) -> Iterator[Record]:
        """Updates the rows that equal a record in these fields, and yields the other records."""
        waiting: defaultdict[object, deque[str]] = defaultdict(deque)
        for id, row in self._deck.by_id.items():
            if id not in self._claimed:
                waiting[tuple(map(row.get, names))].append(id)
        for record in records:
            ids = waiting.get(tuple(map(record.values.get, names)))
            if ids and self._kind.label in record.values:
                self._update(ids.popleft(), record)
            else:
                yield record

    def _may_keep(self, id: str, record: Record) -> bool:
        """Tells whether an id is ours, or was typed into a file that has the deck's own columns.

        Another program's ids (1, 2, 3...) would clash with the next file's.
        """
        if OWN_ID.fullmatch(id):
            return True
        optional = {self._kind.role("suggested"), self._kind.role("status"), TAGS, NOTE}
        lacking = self._kind.fields.keys() - record.values.keys() - optional
        return not lacking and bool(_TYPED_ID.fullmatch(id)) and not is_at_risk(id)

    def _add(self, record: Record) -> None:
        for name in self._kind.lacking(record.values):
            self._refuse(record, f"is a new row, but has no {name}")
        self._plan.additions.append(record)

    def _update(self, id: str, record: Record) -> None:
        """Gives a row the record's values. An empty cell clears a field only beside the id."""
        self._claimed[id] = record.line
        row, suggested = self._deck.by_id[id], self._kind.role("suggested") or ""
        # Stating a suggested value confirms it, unless the file says itself what is suggested.
        confirmed = () if suggested in record.values else members(row.get(suggested))
        for name, value in record.values.items():
            is_stated = name != self._kind.key and (value is not None or self._id_of(record) == id)
            if is_stated and (value != row[name] or name in confirmed):
                self._set(id, record, name, value)

    def _set(self, id: str, record: Record, name: str, value: Value) -> None:
        values = self._plan.updates.setdefault(id, {})
        values[name] = retyped(self._deck.by_id[id][name], value)
        # A term that is typed back as it was meets its own split again.
        split = self._kind.role("split") or ""
        if name == self._kind.role("term") and spelled(as_text(record.values.get(split))) == value:
            values.setdefault(split, record.values[split])

    def _prune(self, missing: list[str], is_asked: bool) -> None:
        """Removes the rows that the file lacks or, unless it is asked, tells of them."""
        if is_asked:
            self._plan.removals.update(missing)
        else:
            self._note_kept(len(missing), "(--prune removes them)")

    def _note_kept(self, number: int, reason: str) -> None:
        if number:
            self._plan.notes.append(f"kept {counted(number, 'row')} that the file lacks {reason}")

    def _id_of(self, record: Record) -> str:
        return as_text(record.values.get(self._kind.key))

    def _refuse(self, record: Record, cause: str) -> None:
        self._table.problems.append((record.line, cause))
