"""Keeps the terms that an editor has taken out of a deck from returning with a list."""

from cardforge.actions.importing.plan import ImportPlan
from cardforge.model.deck import Deck
from cardforge.model.errors import counted, listed, quoted
from cardforge.model.fields import Row
from cardforge.store.content.repository import Repository
from cardforge.workspace import Workspace


def leave_out(plan: ImportPlan, deck: Deck, workspace: Workspace, source: str) -> None:
    """Drops the additions that were removed or reworded, unless the file has their old id."""
    label, key = deck.kind.label, deck.kind.key
    former = _taken_out(deck, workspace, f"import {deck.name} {source} --prune")
    terms, ids = {row.get(label) for row in former}, {row.get(key) for row in former} - {None}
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


def _taken_out(deck: Deck, workspace: Workspace, own_pruning: str) -> list[Row]:
    """Lists the deck's former rows, but for those that `undo` or the file itself took out."""
    label, path = deck.kind.label, deck.spec.path
    with workspace.store.history() as history:
        undone, logged = history.undone(), list(history.former_rows(path, label))
    rows = [
        row
        for change, row in logged
        if change.origin != "undo" and change.number not in undone and change.summary != own_pruning
    ]
    # A clone's log begins with the clone, and git knows what went before.
    lines = Repository(workspace.root).former_cells(path) if workspace.root else []
    older = (dict(zip(deck.kind.columns, cells, strict=False)) for cells in lines)
    known = {row.get(label) for _, row in logged}
    return [*rows, *(row for row in older if row.get(label) not in known)]
