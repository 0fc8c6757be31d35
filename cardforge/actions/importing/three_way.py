"""Plans the import of an export that comes back: the file's edits beside the deck's own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from cardforge.actions.importing.baseline import Baseline, Imported, RowBase
from cardforge.actions.importing.identity import Copies, match_added_rows
from cardforge.actions.importing.plan import ImportPlan, ImportPlanner, Settle
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.fields import Row, Value, members
from cardforge.model.merge import Conflict, Unknown, is_set, merge_cell
from cardforge.store.database import exports
from cardforge.store.database.history import History, last_change
from cardforge.store.draft import Draft
from cardforge.tables.fingerprints import Fingerprint, short_hash
from cardforge.tables.records import Record, Table
from cardforge.workspace import Workspace


def plan_export(
    workspace: Workspace, deck: Deck, table: Table, prune: bool, settle: Settle | None
) -> ImportPlan:
    """Plans a file with fingerprints, starting from what its earlier imports have brought."""
    with workspace.store.database.reading() as connection:
        history = History(connection, workspace.content_folder.root)
        baseline = Baseline(deck, table.records, history)
        notes = {each: exports.about(connection, str(each), history) for each in baseline.stamps}
        baseline.parts = {s: note.notes for s in notes for note in notes[s] if not note.file}
        export = max(notes, key=baseline.stamps.__getitem__, default=None)
        copies = Copies(workspace, notes[export] if export else [], deck, table)
        baseline.imported = copies.past
        planner = ThreeWayPlanner(deck, table, baseline, history)
        problems = list(table.problems)
        plan = planner.plan(prune)
        if copies.is_other_editors(plan, planner.bases):
            table.problems = problems
            planner = ThreeWayPlanner(deck, table, baseline, history, doubts_past=True)
            plan = planner.plan(prune)
    # A person may take long to answer, and must not hold the database meanwhile.
    planner.settle(settle, "choose with --prefer file or --prefer deck")
    plan.notes += copies.kept(plan)

    def remember(draft: Draft, after: Deck) -> None:
        news = Imported() if copies.is_known else copies.past
        news.update(planner.imported(after))
        if any(vars(news).values()):
            stored = {"deck": after.name, "save": copies.save, **news.as_stored()}
            draft.spreadsheet = exports.SpreadsheetNote(str(export), str(copies.own), stored)

    plan.remember = remember if export else None
    return plan


@dataclass
class _OpenConflict:
    line: int
    conflict: Conflict
    let_file_win: Callable[[], None]
    text: str = ""


class ThreeWayPlanner(ImportPlanner):
    """Takes from a file only what its editor has changed since the baseline."""

    def __init__(
        self,
        deck: Deck,
        table: Table,
        baseline: Baseline,
        history: History,
        doubts_past: bool = False,
    ) -> None:
        super().__init__(deck, table)
        self._baseline, self._history = baseline, history
        self._doubts_past = doubts_past
        """Whether earlier imports may be another editor's, so that taking one back conflicts."""
        self.bases: dict[str, RowBase] = {}
        """For each row that the file has, where the two last agreed."""
        self._records: dict[str, Record] = {}
        self._pruned: dict[str, bool | None] = {}
        self._stay_removed: set[str] = set()
        self._conflicts: list[_OpenConflict] = []

    def plan(self, prune: bool) -> ImportPlan:
        """Plans all but the conflicts, which wait for `settle`."""
        plan = super().plan(prune)
        ids = {each.conflict.id for each in self._conflicts}
        past = self._history.touches(self._deck.spec.path, ids)
        for each in self._conflicts:
            id, fields, in_file, in_deck = each.conflict
            change = last_change(past.get(id, ()), fields[0] if in_deck else None)
            label = quoted((in_deck or in_file or {}).get(self._kind.label))
            each.text = f"conflict: {each.conflict.describe(label, 'the deck', change)}"
        return plan

    def settle(self, ask: Settle | None, advice: str) -> None:
        """Asks who wins each conflict. Without someone to ask, they join the table's problems."""
        for each in sorted(self._conflicts, key=lambda each: each.line):
            if ask is None:
                self._table.problems.append((each.line, f"{each.text}; {advice}"))
            elif not self._table.problems:
                told = f"{self._table.grid.place(each.line)}: {each.text}"
                if wins := ask(told):
                    each.let_file_win()
                self._plan.notes.append(f"{told}; the {'file' if wins else 'deck'} won")
        if number := len(self._stay_removed):
            self._plan.notes.append(f"left out {counted(number, 'row')} removed since the export")

    def imported(self, after: Deck) -> Imported:
        """Tells what this import has brought, given the deck that it made."""
        news, key, before = Imported(pruned=self._pruned), self._kind.key, self._deck.by_id
        for id, record in self._records.items():
            if edits := self.bases[id].edits_in(record.values):
                news.file_values[id] = edits
            if not self.bases[id].exported and (id not in before or not record.values.get(key)):
                news.added[id] = record.line
        for id, row in after.by_id.items():
            old, edits = before.get(id, {}), news.file_values.get(id, {})
            if edits or row != old:
                news.deck_values[id] = {
                    name: value
                    for name, value in row.items()
                    if value != old.get(name) or (name, value) in edits.items()
                }
        return news

    def _refuse_other_kinds(self) -> None:
        super()._refuse_other_kinds()
        cells = [record.fingerprint for record in self._table.records if record.fingerprint]
        if len(cells) > 1 and not self._baseline.fingerprints:
            raise CardforgeError(
                f"{self._table.grid.source}: was exported from a deck with other columns",
                cure="--map fingerprint= lets the file's values win",
            )

    def _match_by_id(self, records: list[Record]) -> list[Record]:
        """Merges the rows that the file has had before, and returns the other records."""
        baseline, label = self._baseline, self._kind.label
        lines = [(self._id_of(record), record, self._fingerprint(record)) for record in records]
        is_own_export = bool(self._deck.rows) and (
            any(stamp.deck == short_hash(self._deck.name) for stamp in baseline.stamps)
            or any(id in self._deck.by_id for id, _, _ in lines)
        )
        # A row copied to start a new one has the original's id, but not its term.
        originals = {
            id: record
            for id, record, exported in lines
            if id
            and exported
            and baseline.of(id, exported).file_had(label, record.values.get(label))
        }
        others = []
        for id, record, exported in lines:
            original = originals.get(id, record)
            has_past = is_own_export and (exported or id in baseline.imported.added)
            if original.values.get(label) != record.values.get(label):
                others.append(self._started_from(original, record))
            elif id and has_past and id not in self._claimed:
                self._merge(id, record, baseline.of(id, exported))
            else:
                others += super()._match_by_id([record])
        return self._match_added(others)

    def _started_from(self, original: Record, copy: Record) -> Record:
        """Makes a new row of the copy, without the original's id and split."""
        values = {**copy.values, self._kind.key: None}
        if (split := self._kind.role("split")) and values.get(split) == original.values.get(split):
            values[split] = None
        return Record(copy.line, values)

    def _match_added(self, records: list[Record]) -> list[Record]:
        """Merges the records that an earlier import of this file added, and returns the others."""
        past = self._baseline.imported
        earlier = {id: past.file_values.get(id, {}) for id in past.added if id not in self._claimed}
        ids = match_added_rows(self._kind, records, earlier, past.added) if earlier else {}
        if self._doubts_past:  # A word like an earlier one, or on its line, is a row of its own.
            label = self._kind.label
            ids = {
                at: id
                for at, id in ids.items()
                if records[at].values.get(label) == earlier[id].get(label)
            }
        for index, id in ids.items():
            self._merge(id, records[index], self._baseline.of(id, None))
        return [record for index, record in enumerate(records) if index not in ids]

    def _add(self, record: Record) -> None:
        super()._add(record)
        id, exported = self._id_of(record), self._baseline.exported(record)
        self._records[id], self.bases[id] = record, RowBase(exported, {}, {}, self._kind)

    def _update(self, id: str, record: Record) -> None:
        """Merges a record that has lost its id but kept its fingerprint. Any other wins."""
        if (exported := self._baseline.exported(record)) and exported.had("id", id):
            self._merge(id, record, self._baseline.of(id, exported))
        else:
            super()._update(id, record)
            self._records[id], self.bases[id] = record, self._baseline.of(id, None)

    def _merge(self, id: str, record: Record, base: RowBase) -> None:
        """Takes in the editor's changes to a row that the file has had before."""
        self._claimed[id], self._records[id], self.bases[id] = record.line, record, base
        edits = base.edits_in(record.values)
        if row := self._deck.by_id.get(id):
            for name, value in edits.items():
                self._merge_cell(id, record, row, name, value)
        elif (was_pruned := self._baseline.imported.pruned.get(id)) and not self._doubts_past:
            self._add_again(id, record)
        else:
            self._stay_removed.add(id)
            if was_pruned:
                self._pruned[id] = None
            if edits or was_pruned:
                conflict = Conflict(id, list(edits), record.values, None)
                self._conflict(record.line, conflict, partial(self._add_again, id, record))

    def _merge_cell(self, id: str, record: Record, row: Row, name: str, value: Value) -> None:
        field, base = self._kind.fields[name], self.bases[id]
        if value == row[name]:
            # Stating a suggested value confirms it.
            if name in members(row.get(self._kind.role("suggested") or "")):
                self._set(id, record, name, value)
            return
        if self._doubts_past and name in base.file_values:
            base = RowBase(base.exported, {}, {}, self._kind)
        if base.file_had(name, value):  # As exported, against an edit that came in since.
            old: Value | Unknown = Unknown.BASE
        elif is_set(field):
            old = self._baseline.former_set(id, name, base, value)
        else:
            old = row[name] if base.deck_had(name, row[name]) else Unknown.BASE
        merged = merge_cell(field, old, value, row[name])
        take = partial(self._set, id, record, name, merged.value)
        if merged.is_conflict:
            self._conflict(record.line, Conflict(id, [name], record.values, row), take)
        else:
            take()

    def _add_again(self, id: str, record: Record) -> None:
        self._stay_removed.discard(id)
        self._pruned[id], key = None, self._kind.key
        self._add(replace(record, values={**record.values, key: record.values.get(key) or id}))

    def _prune(self, missing: list[str], is_asked: bool) -> None:
        """Removes only the rows that the editor has deleted, not those that the deck has gained."""
        baseline = self._baseline
        undecided = [id for id in missing if baseline.imported.pruned.get(id) is None]
        deleted = baseline.once_in_file(undecided, set(self._claimed)) if undecided else {}
        edited = 0
        for id, base in deleted.items():
            row = self._deck.by_id[id]
            changed = [name for name in row if base and not base.deck_had(name, row[name])]
            if self._doubts_past and base and (base.file_values or id in baseline.imported.added):
                changed = changed or [*base.file_values] or [self._kind.label]
            edited += bool(changed)
            if is_asked:
                self._pruned[id] = not changed
                if changed:
                    self._conflict(0, Conflict(id, changed, None, row), partial(self._remove, id))
                else:
                    self._plan.removals.add(id)
            elif base and id not in baseline.imported.pruned:
                self._pruned[id] = None
                self._plan.newly_deleted += 1
        if not is_asked:
            self._note_kept(len(deleted) - edited, "(--prune removes them)")
            self._note_kept(edited, "but that the deck has changed since")
        if not any(stamp.is_part for stamp in baseline.stamps):
            gained = len(undecided) - len(deleted)
            self._note_kept(gained, "but that the deck has gained since the export")
        elif is_asked and not baseline.parts:
            self._plan.notes.append(
                "the file is a part of the deck that another workspace has exported, so --prune "
                "cannot tell which rows you deleted; it keeps them"
            )

    def _remove(self, id: str) -> None:
        self._plan.removals.add(id)
        self._plan.missing -= 1
        self._pruned[id] = True

    def _conflict(self, line: int, conflict: Conflict, let_file_win: Callable[[], None]) -> None:
        self._conflicts.append(_OpenConflict(line, conflict, let_file_win))

    def _fingerprint(self, record: Record) -> Fingerprint | None:
        """Gives a record's fingerprint, and refuses one that is damaged or another row's."""
        exported, id = self._baseline.exported(record), self._id_of(record)
        if record.fingerprint is not None and exported is None:
            cause = "is damaged, or from a deck with other columns; clear it to let the file win"
        elif exported and id and not exported.had(self._kind.key, id):
            cause = "belongs to another row (were only some columns sorted?); clear it or sort back"
        else:
            return exported
        self._refuse(record, f"the fingerprint {cause}")
        return None
