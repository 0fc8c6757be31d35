"""Showing and settling how `content/` and the database differ."""

from collections.abc import Callable, Container
from typing import NamedTuple

from cardforge.actions.editing.decks import bundled_files
from cardforge.actions.history.differences import Difference, differences
from cardforge.model.change import compare
from cardforge.model.errors import CardforgeError, listed
from cardforge.model.files import write_bytes
from cardforge.store.content.snapshot import Unsettled
from cardforge.store.sync import Side, Sync
from cardforge.workspace import Workspace

Ask = Callable[[str], bool]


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
        outdated, problems = [f"content/{path}" for path in plan.outdated], session.problems()
        if workspace.store.is_shared:
            files = workspace.store.shared_files(session.connection)
            outdated, problems = outdated + files.to_fetch, problems + files.problems()
    return SyncState(differences(edits, session.catalog()), outdated, problems)


def settle(workspace: Workspace, prefer: Side | None, ask: Ask | None) -> int | None:
    """Settles the files as preferred, or else as answered. Returns the last change that did."""
    store = workspace.store
    with store.locked() as session:
        before, games = session.head, {*session.games, *session.broken}
        if ask and not prefer:
            Sync(session)  # Finds the questions.
    if prefer:
        store.share_files(prefer)
        with store.in_step(prefer) as session:
            problems = session.problems()
        if problems:
            raise CardforgeError(*problems)
    answers: dict[str, bool] = {}
    # No lock is held while someone thinks, so each round may bring further questions.
    while ask and (waiting := [e for e in session.unsettled.values() if isinstance(e, Unsettled)]):
        workspace.notify(waiting[0].verdict)
        answers |= {question: ask(question) for question in waiting[0].questions}
        with store.in_step(answers=answers) as session:
            pass
    _restore_shipped_files(workspace, session.games.keys() - games)
    return session.head.number if session.head and before and session.head != before else None


def _restore_shipped_files(workspace: Workspace, games: Container[str]) -> None:
    """Completes games that are back from a database, which holds no word lists or wording."""
    root, shipped = workspace.writable_root(), bundled_files(games)
    others = (p for p in shipped if p.startswith("content/") and not p.endswith(".csv"))
    if lacking := [path for path in others if not (root / path).exists()]:
        for path in lacking:
            write_bytes(root / path, shipped[path].read_bytes())
        workspace.notify(f"Back as shipped, without any edits of yours: {listed(lacking)}")
