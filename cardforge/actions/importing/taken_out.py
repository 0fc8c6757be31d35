"""Keeps the terms that an editor has taken out of a deck from returning with a list."""

from collections.abc import Iterator

from cardforge.actions.importing.plan import ImportPlan
from cardforge.model.deck import Deck
from cardforge.model.errors import counted, listed, quoted
from cardforge.model.fields import Row
from cardforge.store.database.history import History


def leave_out(plan: ImportPlan, deck: Deck, history: History, own_summary: str) -> None:
    """Drops the additions that were removed or reworded, unless the file has their old id.

    What this file itself has pruned, in a change with `own_summary`, may return with its line.
    """
    label, key = deck.kind.label, deck.kind.key
    former = list(_former_rows(history, deck.spec.path, label, own_summary))
    terms, ids = {row.get(label) for row in former}, {row[key] for row in former}
    out = {
        record.values.get(label): None
        for record in plan.additions
        if record.values.get(label) in terms and record.values.get(key) not in ids
    }
    if out:
        plan.additions = [each for each in plan.additions if each.values.get(label) not in out]
        plan.left_out = len(out)
        plan.notes.append(
            f"left out {counted(len(out), 'term')} that had been removed or reworded: "
            f"{listed([*map(quoted, out)])} (`add` brings one back, --prefer file all)"
        )


def _former_rows(history: History, path: str, label: str, but: str) -> Iterator[Row]:
    """Yields the rows as they were before a change that still stands removed or reworded them."""
    undone, paths = history.undone(), [(path, head.number if (head := history.head()) else 0)]
    for path, until in paths:
        for change, edit in history.changes_to(path, until):
            if change.origin != "undo" and change.number not in undone and change.summary != but:
                for _, before, after, _ in edit.rows:
                    if before and (after is None or after.get(label) != before.get(label)):
                        yield before
            if edit.columns_before is None:  # The deck began here, perhaps under a new name.
                gone = (e.path for e in history.edits(change.number) if e.columns_after is None)
                paths += ((old_path, change.number - 1) for old_path in gone)
                break
