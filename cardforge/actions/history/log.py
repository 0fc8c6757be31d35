"""Reads the log, of a workspace, a deck or some rows, and takes changes back."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cardforge.actions.history.differences import Difference, Result, differences
from cardforge.model.change import Change
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import CardforgeError, and_more, listed
from cardforge.model.fields import Row
from cardforge.model.game import editions_name
from cardforge.model.query import select
from cardforge.store.database.history import History, author, undone_by
from cardforge.workspace import Workspace

_MOST_OBSTACLES = 6


class LogEntry(NamedTuple):
    change: Change
    undone_by: int | None
    differences: list[Difference]


def log(
    workspace: Workspace,
    number: int | None = None,
    limit: int | None = None,
    ids: Collection[str] = (),
) -> Iterator[LogEntry]:
    """Yields every change, newest first, or the one with this number, or those that name an id."""
    catalog = workspace.store.read()
    with workspace.store.history() as history:
        changes, undos = history.changes(ids), history.undone()
    for change in islice(changes if number is None else [_numbered(changes, number)], limit):
        # One by one, so that a pager at the end of a pipe does not hold the database.
        with workspace.store.history() as history:
            edits = history.edits(change.number)
        yield LogEntry(change, undos.get(change.number), differences(edits, catalog))


def undo(workspace: Workspace, number: int | None = None, dry_run: bool = False) -> Result:
    with workspace.change("undo", dry_run) as draft:
        changes = draft.history.changes()
        undos = undone_by(changes)
        change = _own_latest(changes, set(undos)) if number is None else _numbered(changes, number)
        if undoer := undos.get(change.number):
            raise CardforgeError(
                f"change {change.number} is undone already; `cardforge undo {undoer}` restores it"
            )
        try:
            draft.take_back(change.number)
        except CardforgeError as obstacles:
            raise _refusal(draft.history, change, obstacles.lines) from None
        draft.summary = f"undo {change.number}: {change.summary}"
    result = Result.of(draft)
    result.notes.append(
        f"{'would take' if dry_run else 'took'} back change {change.number}: {change.summary}"
    )
    return result


def _refusal(history: History, change: Change, obstacles: Sequence[str]) -> CardforgeError:
    """Words why a change cannot be undone: the later changes to its cells, and then the rows."""
    later, undone = set(), history.undone()
    for edit in history.edits(change.number):
        cells = {row.id: {cell.field for cell in row.cells()} for row in edit.rows}
        for id, past in history.touches(edit.path, cells).items():
            for each, _, row in past:
                fields = {cell.field for cell in row.cells()}
                is_standing = each.number not in undone and (each.undoes or 0) < change.number
                overlaps = fields & cells[id] or None in fields | cells[id]
                if each.number > change.number and is_standing and overlaps:
                    later.add(each)
    first = [f"change {each.number} ({each.summary})" for each in sorted(later, reverse=True)]
    cure = f"first undo {listed(first) or 'what came after it'}"
    return CardforgeError(
        f"change {change.number} cannot be undone; {cure}",
        *obstacles[:_MOST_OBSTACLES],
        *and_more(len(obstacles), _MOST_OBSTACLES),
    )


def _numbered(changes: Sequence[Change], number: int) -> Change:
    for change in changes:
        if change.number == number:
            return change
    raise CardforgeError(f"there is no change {number}; `cardforge log` lists them")


def _own_latest(changes: Sequence[Change], undone: set[int]) -> Change:
    me = author()
    for change in changes:
        if change.origin == "command" and change.author == me and change.number not in undone:
            return change
    hint = "; `cardforge undo N` takes back any change in the log" if changes else ""
    raise CardforgeError(f"{me} has no change left to undo{hint}")


def log_of(workspace: Workspace, deck_name: str, query: Sequence[str]) -> Iterator[LogEntry]:
    """Yields the changes to a deck, newest first, or to its rows that match or once matched."""
    deck = workspace.store.read().deck(deck_name)
    ids = None
    if query:
        ever = deck.with_rows([*deck.rows, *_former_rows(workspace, deck, query)])
        if not (ids := set(map(deck.id_of, select(ever, query)))):
            return
    for entry in log(workspace, ids=ids or ()):
        if differences := [each for each in entry.differences if _concerns(each, deck, ids)]:
            yield entry._replace(differences=differences)


def _former_rows(workspace: Workspace, deck: Deck, query: Sequence[str]) -> list[Row]:
    """Lists the rows that were removed or renamed, as they were just before.

    If the query spells out one row's id or name, only that row's namesakes are looked for.
    """
    typed = query[0].rpartition(":")[2].casefold()
    found = select(deck, query) if len(query) == 1 else []
    names = (deck.id_of(found[0]), deck.label_of(found[0])) if len(found) == 1 else ()
    name = next((each for each in names if each.casefold() == typed), "")
    with workspace.store.history() as history:
        former = history.former_rows(deck.spec.path, deck.kind.label, name)
        return [new_row(deck.kind, row) for _, row in former]


def _concerns(difference: Difference, deck: Deck, ids: set[str] | None) -> bool:
    if ids is not None:
        return difference.deck == deck.name and difference.id in ids
    if difference.deck == editions_name(deck.spec.game):
        return deck.name in (difference.before.get("deck"), difference.after.get("deck"))
    return difference.deck == deck.name or difference.id == f"[decks.{deck.name}]"
