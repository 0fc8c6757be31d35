"""Lets one exported file be imported again and again, by remembering what it said each time."""

from cardforge.actions.importing.baseline import Baseline, Imported
from cardforge.actions.importing.identity import Copies, Copy
from cardforge.actions.importing.plan import ImportPlan, Merger, Settle
from cardforge.model.deck import Deck
from cardforge.store.database import exports
from cardforge.store.database.exports import SpreadsheetNote
from cardforge.store.database.history import History
from cardforge.store.draft import Draft
from cardforge.tables.records import Table
from cardforge.workspace import Workspace


def merge_table(
    workspace: Workspace, deck: Deck, table: Table, prune: bool, settle: Settle | None = None
) -> ImportPlan:
    """What importing the table would do. Afterwards, `remember` it on the draft."""
    with workspace.store.database.reading() as connection:
        history = History(connection, workspace.content_folder.root)
        baseline = Baseline(deck, table.records, history)
        notes = {stamp: exports.about(connection, str(stamp), history) for stamp in baseline.stamps}
        baseline.parts = {s: note.notes for s in notes for note in notes[s] if not note.file}
        export = max(notes, key=baseline.stamps.__getitem__, default=None)
        known = _by_file(notes[export], workspace, deck) if export else {}
        copies, copy = Copies(known, deck, table), Copy.of(table)
        past = baseline.imported = copies.past_of(copy, workspace.content_folder.root)
        merge = Merger(deck, table, baseline, history).merge(prune)
    # A person may take long to answer, and must not hold the database meanwhile.
    merge.notes += merge.conflicts.settle(settle)
    if export:
        merge.export, merge.file = str(export), str(copy)
        merge.inherited = None if merge.file in known else past
        merge.notes += copies.kept(past, merge)
        told = table.grid.reading.warnings  # A merge is repeated if someone writes meanwhile.
        told += [each for each in copies.taken_back(past, merge) if each not in told]
    return merge


def _by_file(notes: list[SpreadsheetNote], workspace: Workspace, deck: Deck) -> dict[str, Imported]:
    # Notes on a deck that is no more are from before it was renamed.
    others = workspace.declared().specs.keys() - {deck.name} if notes else ()
    known: dict[str, Imported] = {}
    for note in notes:
        if note.file and note.notes["deck"] not in others:
            known.setdefault(note.file, Imported()).update(note.notes)
    return known


def remember(draft: Draft, merge: ImportPlan, before: Deck, after: Deck) -> None:
    if not merge.export:
        return
    news = Imported(pruned=merge.pruned)
    for id, (record, base) in merge.matched.items():
        values = {name: value for name, value in record.values.items() if name != after.kind.key}
        if said := {name: v for name, v in values.items() if not base.file_had(name, v)}:
            news.said[id] = said
        if not base.exported and (id not in before.by_id or not record.values.get(after.kind.key)):
            news.added[id] = record.line
    for id, row in after.by_id.items():
        old, said = before.by_id.get(id, {}), news.said.get(id, {})
        if said or row != old:
            own = (n for n, v in row.items() if v != old.get(n) or (n in said and v == said[n]))
            news.left[id] = {name: row[name] for name in own}
    (notes := merge.inherited or Imported()).update(vars(news))
    if any(vars(notes).values()):
        draft.spreadsheet = SpreadsheetNote(
            merge.export, merge.file, {"deck": after.name, **vars(notes)}
        )
