"""Plans an import: what a file's records would add, change and remove, and the conflicts."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from cardforge.actions.importing.added_rows import match_added_rows
from cardforge.actions.importing.baseline import Baseline, Imported, RowBase
from cardforge.model.change import Cell
from cardforge.model.deck import Deck, new_id
from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.fields import JOINER, Value, as_text, members
from cardforge.model.game import NOTE, TAGS
from cardforge.model.terms import spelled
from cardforge.store.database.history import History, last_change
from cardforge.tables.fingerprints import Fingerprint, short_hash
from cardforge.tables.formula_escaping import guarded
from cardforge.tables.readings.column_matcher import OWN_ID
from cardforge.tables.records import Record, Table

Settle = Callable[[str], bool]
"""Is told a conflict, and answers whether the file wins."""

_PREFER = "choose with --prefer file or --prefer deck"

_TYPED_ID = re.compile(r"[A-Za-z][\w-]{0,39}")


class _Conflict(NamedTuple):
    line: int
    cell: Cell
    text: str
    let_file_win: Callable[[], None]


class Conflicts:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._all: list[_Conflict] = []

    def add(self, line: int, cell: Cell, text: str, let_file_win: Callable[[], None]) -> None:
        self._all.append(_Conflict(line, cell, f"conflict: {text}", let_file_win))

    def name_authors(self, history: History, path: str) -> None:
        past = history.touches(path, {conflict.cell.id for conflict in self._all})
        for index, conflict in enumerate(self._all):
            if change := last_change(past.get(conflict.cell.id, ()), conflict.cell.field):
                self._all[index] = conflict._replace(text=f"{conflict.text} ({change.credit()})")

    def settle(self, settle: Settle | None, advice: str = _PREFER) -> list[str]:
        """Tells who won each. Without someone to ask, they join the table's problems."""
        if settle is None:
            self._table.problems += ((each.line, f"{each.text}; {advice}") for each in self._all)
        if settle is None or self._table.problems:
            return []
        verdicts = []
        for line, _, text, let_file_win in sorted(self._all, key=lambda each: each.line):
            told = f"{self._table.grid.place(line)}: {text}"
            if wins := settle(told):
                let_file_win()
            verdicts.append(f"{told}; the {'file' if wins else 'deck'} won")
        return verdicts


@dataclass
class ImportPlan:
    conflicts: Conflicts
    updates: dict[str, dict[str, Value]] = field(default_factory=dict)
    additions: list[Record] = field(default_factory=list)
    removals: set[str] = field(default_factory=set)
    repeats: int = 0
    new_ids: int = 0
    """New rows whose ids were another program's."""
    missing: int = 0
    """Rows of the deck that the file lacks and that stay."""
    stay_removed: int = 0
    """Rows of the file that were removed from the deck after the export."""
    notes: list[str] = field(default_factory=list)

    # For the next import of the same file:
    export: str = ""
    file: str = ""
    inherited: Imported | None = None
    matched: dict[str, tuple[Record, RowBase]] = field(default_factory=dict)
    pruned: dict[str, bool | None] = field(default_factory=dict)


def prune_rows(
    merge: ImportPlan, deck: Deck, baseline: Baseline, present: set[str], is_asked: bool
) -> None:
    """Unless it is asked, only tells what `--prune` would do."""
    missing = [id for id in deck.by_id if id not in present]
    merge.missing = len(missing)
    undecided = [id for id in missing if baseline.imported.pruned.get(id) is None]
    deleted: dict[str, RowBase | None] = dict.fromkeys(undecided)
    if undecided and baseline.stamps:
        deleted = baseline.once_in_file(undecided, present)

    def remove(id: str) -> None:
        merge.removals.add(id)
        merge.pruned[id] = True
        merge.missing -= 1

    edited = 0
    for id, base in deleted.items():
        row = deck.by_id[id]
        changed = [name for name in row if base and not base.deck_had(name, row[name])]
        edited += bool(changed)
        if is_asked and changed:
            merge.pruned[id] = False
            text = (
                f"{quoted(deck.label_of(row))} was deleted here, but its {changed[0]} "
                f"became {quoted(row[changed[0]])} in the deck"
            )
            merge.conflicts.add(0, Cell(id, changed[0]), text, partial(remove, id))
        elif is_asked:
            remove(id)

    is_part = any(stamp.is_part for stamp in baseline.stamps)
    reasons = {
        "(--prune removes them)": 0 if is_asked else len(deleted) - edited,
        "but that the deck has changed since": 0 if is_asked else edited,
        "but that the deck has gained since the export": 0
        if is_part
        else len(undecided) - len(deleted),
    }
    merge.notes += (
        f"kept {counted(number, 'row')} that the file lacks {reason}"
        for reason, number in reasons.items()
        if number
    )
    if is_asked and is_part and not baseline.parts:
        merge.notes.append(
            "the file is a part of the deck that another workspace has exported, so --prune "
            "cannot tell which rows you deleted; it keeps them"
        )


class Merger:
    def __init__(
        self,
        deck: Deck,
        table: Table,
        baseline: Baseline | None = None,
        history: History | None = None,
    ) -> None:
        self._deck, self._kind, self._table, self._history = deck, deck.kind, table, history
        self._baseline = baseline or Baseline(deck, table.records, history)
        self._merge = ImportPlan(Conflicts(table))
        self._claimed: dict[str, int] = {}
        """The line that speaks for each row of the deck."""

    def merge(self, prune: bool) -> ImportPlan:
        """All but the conflicts, which wait to be settled."""
        self._refuse_other_kinds()
        strangers = self._match_by_id(list(self._distinct_records()))
        self._match_by_label(self._match_added(strangers))
        is_asked = prune and not self._table.problems  # A bad row is not a deleted one.
        prune_rows(self._merge, self._deck, self._baseline, set(self._claimed), is_asked)
        if self._history:
            self._merge.conflicts.name_authors(self._history, self._deck.spec.path)
        return self._merge

    def _refuse_other_kinds(self) -> None:
        """An export of another kind of deck is one mistake, not one in every row."""
        records, label = self._table.records, self._kind.label
        source = self._table.grid.source
        is_unknown = all(self._id_of(record) not in self._deck.by_id for record in records)
        if records and is_unknown and label not in records[0].values:
            raise CardforgeError(
                f"{source}: has no column {label}, and no row of {self._deck.name}; name the "
                f"column with --map COLUMN={label}, or a new deck's game with --game"
            )
        cells = [record.fingerprint for record in records if record.fingerprint]
        if len(cells) > 1 and not self._baseline.fingerprints:
            raise CardforgeError(
                f"{source}: was exported from a deck with other columns; "
                "--map fingerprint= lets the file's values win"
            )

    def _distinct_records(self) -> Iterator[Record]:
        seen: dict[object, int] = {}
        # Where rows count cards, two equal rows without ids are two cards.
        counts_cards = self._kind.role("copies") is not None
        for record in self._table.records:
            content = (*record.values.items(), record.card_mates)
            is_repeat = content in seen and not (record.card_mates and seen[content] == record.line)
            if is_repeat and (self._id_of(record) or not counts_cards):
                self._merge.repeats += 1
            else:
                seen.setdefault(content, record.line)
                yield record

    def _match_by_id(self, records: list[Record]) -> list[Record]:
        """Merges the records whose ids the deck knows or once knew, and returns the others."""
        fingerprints = [self._fingerprint(record) for record in records]
        is_own_export = bool(self._deck.rows) and (
            any(stamp.deck == short_hash(self._deck.name) for stamp in self._baseline.stamps)
            or any(self._id_of(record) in self._deck.by_id for record in records)
        )
        # A row copied to start a new one has the original's id, but not its term.
        label = self._kind.label
        originals = {
            self._id_of(record): record
            for record, exported in zip(records, fingerprints, strict=True)
            if exported
            and self._baseline.of(self._id_of(record), exported).file_had(
                label, record.values.get(label)
            )
        }
        strangers = []
        for record, exported in zip(records, fingerprints, strict=True):
            id = self._id_of(record)
            original = originals.get(id, record) if id else record
            if original.values.get(label) != record.values.get(label):
                strangers.append(self._started_from(original, record))
            elif id in self._claimed:
                self._refuse(record, f"line {self._claimed[id]} has the id {id} too; clear one")
            elif id and is_own_export and (exported or id in self._baseline.imported.added):
                self._continue(id, record, self._baseline.of(id, exported))
            elif id in self._deck.by_id:
                self._update(id, record, None)
            else:
                strangers.append(record)
        return strangers

    def _started_from(self, original: Record, copy: Record) -> Record:
        """The copy as a new row, without the original's id and split."""
        values = {**copy.values, self._kind.key: None}
        if (split := self._kind.role("split")) and values.get(split) == original.values.get(split):
            values[split] = None
        return Record(copy.line, values)

    def _match_added(self, records: list[Record]) -> list[Record]:
        """Merges the records that an earlier import of this file added, and returns the others."""
        imported = self._baseline.imported
        earlier = {
            id: imported.said.get(id, {}) for id in imported.added if id not in self._claimed
        }
        ids = match_added_rows(self._kind, records, earlier, imported.added) if earlier else {}
        for index, id in ids.items():
            self._continue(id, records[index], self._baseline.of(id, None))
        return [record for index, record in enumerate(records) if index not in ids]

    def _match_by_label(self, records: list[Record]) -> None:
        """A record without a known id updates the row with exactly its term, or is added."""
        key, label = self._kind.key, self._kind.label
        by_label: defaultdict[Value, deque[str]] = defaultdict(deque)
        by_content: defaultdict[object, deque[str]] = defaultdict(deque)
        compared = [name for name in (records[0].values if records else ()) if name != key]
        for id, row in self._deck.by_id.items():
            if id not in self._claimed and key == "id":
                by_label[row[label]].append(id)
                by_content[tuple(map(row.get, compared))].append(id)

        # Equal rows first, so that look-alikes do not trade values.
        others = [
            record
            for record in records
            if not self._update_first(
                by_content.get(tuple(map(record.values.get, compared))), record
            )
        ]
        given_ids: dict[str, int] = {}
        for record in others:
            if self._update_first(by_label.get(record.values.get(label)), record):
                continue
            id = self._id_of(record)
            if key == "id" and not self._may_keep(id, record):
                self._merge.new_ids += bool(id)
                record = replace(record, values={**record.values, key: new_id()}, fingerprint=None)
            elif given_ids.setdefault(id, record.line) != record.line:
                self._refuse(record, f"line {given_ids[id]} has the {key} {id} too; change one")
            self._add(record)

    def _may_keep(self, id: str, record: Record) -> bool:
        """Another program's ids (1, 2, 3...) would clash with the next file's.

        So only ours are kept, and those typed into a file that has the deck's own columns.
        """
        if OWN_ID.fullmatch(id):
            return True
        optional = {self._kind.role("suggested"), self._kind.role("status"), TAGS, NOTE}
        lacking = self._kind.fields.keys() - record.values.keys() - optional
        return not lacking and bool(_TYPED_ID.fullmatch(id)) and guarded(id) == id

    def _update_first(self, ids: deque[str] | None, record: Record) -> bool:
        while ids and self._kind.label in record.values:
            if (id := ids.popleft()) not in self._claimed:
                exported = self._baseline.fingerprints.get(record.fingerprint or "")
                is_its_own = exported and exported.had("id", id)
                self._update(id, record, self._baseline.of(id, exported) if is_its_own else None)
                return True
        return False

    def _add(self, record: Record) -> None:
        for name in self._kind.lacking(record.values):
            self._refuse(record, f"is a new row, but has no {name}")
        self._merge.additions.append(record)
        exported = self._baseline.fingerprints.get(record.fingerprint or "")
        self._merge.matched[self._id_of(record)] = record, RowBase(exported, {}, {}, self._kind)

    def _continue(self, id: str, record: Record, base: RowBase) -> None:
        """Merges a row that the file has had before."""
        if id in self._deck.by_id:
            self._update(id, record, base)
            return
        self._claimed[id], self._merge.matched[id] = record.line, (record, base)
        again = replace(
            record,
            values={**record.values, self._kind.key: record.values.get(self._kind.key) or id},
        )
        changed = [
            f"{name} is {quoted(value)}"
            for name, value in record.values.items()
            if name != self._kind.key and not base.file_had(name, value)
        ]

        def add_again() -> None:
            self._merge.stay_removed -= 1
            self._merge.pruned[id] = None
            self._add(again)

        self._merge.stay_removed += 1
        if self._baseline.imported.pruned.get(id):
            add_again()
        elif changed:
            label = quoted(record.values.get(self._kind.label))
            text = f"{' and '.join(changed)} here, but {label} was removed from the deck"
            self._merge.conflicts.add(record.line, Cell(id), text, add_again)

    def _update(self, id: str, record: Record, base: RowBase | None) -> None:
        """Without a base, the file wins."""
        self._claimed[id] = record.line
        self._merge.matched[id] = record, base or self._baseline.of(id, None)
        row, suggested = self._deck.by_id[id], self._kind.role("suggested")
        blanks_count = base or self._id_of(record) == id
        for name, value in record.values.items():
            if name == self._kind.key or (value is None and not blanks_count):
                continue
            if base and base.file_had(name, value):
                continue
            if value == row[name]:
                # Stating a suggested value confirms it, unless the file lists it as suggested too.
                is_stated = suggested and (base or suggested not in record.values)
                if is_stated and name in members(row[suggested or ""]):
                    self._set(id, record, name, value)
            elif not base or base.deck_had(name, row[name]):
                self._set(id, record, name, value)
            elif name == suggested:
                still = [each for each in members(row[name]) if each in members(value)]
                self._set(id, record, name, JOINER.join(still) or None)
            else:
                text = (
                    f"{name} of {quoted(self._deck.label_of(row))} is {quoted(value)} here, "
                    f"but became {quoted(row[name])} in the deck"
                )
                win = partial(self._set, id, record, name, value)
                self._merge.conflicts.add(record.line, Cell(id, name), text, win)

    def _set(self, id: str, record: Record, name: str, value: Value) -> None:
        values = self._merge.updates.setdefault(id, {})
        values[name] = value
        # A term that is typed back as it was meets its own split again.
        split = self._kind.role("split") or ""
        if name == self._kind.role("term") and spelled(as_text(record.values.get(split))) == value:
            values.setdefault(split, record.values[split])

    def _fingerprint(self, record: Record) -> Fingerprint | None:
        if record.fingerprint is None:
            return None
        exported, id = self._baseline.fingerprints.get(record.fingerprint), self._id_of(record)
        if exported is None:
            cause = "is damaged, or from a deck with other columns; clear it to let the file win"
            self._refuse(record, f"the fingerprint {cause}")
        elif id and not exported.had(self._kind.key, id):
            cause = "belongs to another row (were only some columns sorted?); clear it or sort back"
            self._refuse(record, f"the fingerprint {cause}")
            return None
        return exported

    def _id_of(self, record: Record) -> str:
        id = record.values.get(self._kind.key)
        return "" if id is None else str(id)

    def _refuse(self, record: Record, cause: str) -> None:
        self._table.problems.append((record.line, cause))
