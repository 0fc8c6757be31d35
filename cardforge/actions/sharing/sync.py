"""Showing and settling how `content/` and the database differ."""

from typing import NamedTuple

from cardforge.actions.history.differences import Difference, differences
from cardforge.model.catalog import Catalog
from cardforge.model.change import compare
from cardforge.model.errors import CardforgeError
from cardforge.store.sync import Side, Sync
from cardforge.workspace import Workspace


class SyncState(NamedTuple):
    differences: list[Difference]
    """From the database to the files."""
    outdated: list[str]
    """Files that only lack what colleagues have changed."""
    problems: list[str]


def compare_sides(workspace: Workspace) -> SyncState:
    """Changes nothing."""
    with workspace.store.locked() as session:
        plan = Sync(session)
        pairs = (
            (path, session.stored.get(path), file.content) for path, file in plan.in_files.items()
        )
        edits = [edit for pair in pairs if (edit := compare(*pair))] if session.head else []
        try:
            catalog = Catalog(session.games, lambda spec: ())
        except CardforgeError:
            catalog = Catalog({}, lambda spec: ())  # It is among the problems.
    outdated = [f"content/{path}" for path in plan.outdated]
    return SyncState(differences(edits, catalog), outdated, session.problems())


def settle(workspace: Workspace, prefer: Side) -> int | None:
    """Brings all files into step. Returns the number of the change that did, if one did."""
    with workspace.store.history() as history:
        before = history.head()
    with workspace.store.in_step(prefer) as session:
        problems, head = session.problems(), session.head
    if problems:
        raise CardforgeError(*problems)
    return head.number if head and before and head != before else None
