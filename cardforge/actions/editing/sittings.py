"""Keeps a review's decisions on disk, each with its old row, and merges them into the deck."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from cardforge.actions.editing.reject import spare_duplicates
from cardforge.actions.history.differences import Result, net_differences
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.fields import Row
from cardforge.model.files import read_bytes, write_bytes
from cardforge.model.merge import Conflict, merge_row
from cardforge.store.content.journal import STATE_FOLDER
from cardforge.store.database.history import author, last_change
from cardforge.workspace import Workspace


class Sitting:
    """Its file is locked while it goes on, so one that can be locked was interrupted."""

    def __init__(self, workspace: Workspace, deck_name: str, file: Path) -> None:
        self._workspace, self._deck_name, self._file = workspace, deck_name, file
        self.owner = author()
        self._rows: dict[str, tuple[Row, Row]] = {}
        """By id, each row as the sitting found it and as it left it."""
        self._lock: sqlite3.Connection | None = None

    @classmethod
    def begin(cls, workspace: Workspace, deck_name: str) -> "Sitting":
        name = f"review-{deck_name}.{uuid4().hex[:8]}.json"
        return cls(workspace, deck_name, workspace.writable_root() / STATE_FOLDER / name)

    @classmethod
    def interrupted(cls, workspace: Workspace, deck_name: str) -> Iterator["Sitting"]:
        files = (workspace.writable_root() / STATE_FOLDER).glob(f"review-{deck_name}.*json")
        for file in sorted(files):
            if (sitting := cls(workspace, deck_name, file))._take_lock() and file.exists():
                sitting._load()
                yield sitting

    def note(self, id: str, old: Row, new: Row) -> None:
        self._rows[id] = old, new
        self._write()

    def save(self, ask: Callable[[str], bool] | None) -> Result:
        """Makes one change of the decisions. Conflicts wait, unless `ask` says whether they win."""
        try:  # A person may take long to answer, and must not hold the database meanwhile.
            asked = self._conflicts() if ask else []
            return self._saved({str(each): ask(text) for each, text in asked if ask})
        finally:
            self._release()

    def _saved(self, answers: Mapping[str, bool]) -> Result:
        waiting = {}
        with self._workspace.change(f"review {self._deck_name}") as draft:
            draft.author, deck = self.owner, draft.deck(self._deck_name)
            rows: dict[str, Row | None] = dict(deck.by_id)
            for id, (old, new) in self._rows.items():
                row, conflicts = self._merged(deck, id)
                wins = [answers.get(str(each)) for each in conflicts]
                if None in wins:
                    waiting[id] = old, new
                    continue
                for (_, names, _, theirs), won in zip(conflicts, wins, strict=True):
                    if not won:
                        row = row and theirs and {**row, **{name: theirs[name] for name in names}}
                rows[id] = row
            after = deck.with_rows(new_row(deck.kind, row) for row in rows.values() if row)
            draft.put(after)
            notes = spare_duplicates(draft, deck, after)
        self._rows = waiting
        if not waiting:
            self._file.unlink(missing_ok=True)
        else:
            self._write()
            notes.append(
                f"decisions on {counted(len(waiting), 'term')} conflict with changes made since, "
                f"and wait: `cardforge review {deck.name}` at a terminal asks about them"
            )
        return Result(Result.of(draft).change, net_differences(deck, after), notes=notes)

    def _merged(self, deck: Deck, id: str) -> tuple[Row | None, list[Conflict]]:
        """Merges a row. What was decided of one term does not hold unasked for another."""
        (old, new), now, kind = self._rows[id], deck.by_id.get(id), deck.kind
        if now and old != new and now[kind.label] != old[kind.label]:
            own = (name for name in new if new[name] != old.get(name) or name == kind.role("split"))
            names = [name for name in (kind.label, *own) if name in now]
            return {**now, **{name: new[name] for name in names}}, [Conflict(id, names, new, now)]
        row, conflicts = merge_row(kind.fields, id, old, new, now)
        if row and (card := kind.role("card")) and deck.is_set_aside(row):  # Wherever it was moved.
            return {**row, card: None}, [each for each in conflicts if each.cell.field != card]
        return row, conflicts

    def _conflicts(self) -> list[tuple[Conflict, str]]:
        deck = self._workspace.store.read().deck(self._deck_name)
        found = [each for id in self._rows for each in self._merged(deck, id)[1]]
        with self._workspace.store.history() as history:
            past = history.touches(deck.spec.path, {each.id for each in found})

        def text(conflict: Conflict) -> str:
            label = quoted(self._rows[conflict.id][0].get(deck.kind.label))
            change = last_change(past[conflict.id], conflict.cell.field)
            return (
                f"{self.owner}'s sitting: conflict: {conflict.describe(label, 'the deck', change)}"
            )

        return [(each, text(each)) for each in found]

    def _take_lock(self) -> bool:
        """Locks through SQLite, whose locks end with their process on every system."""
        self._file.parent.mkdir(exist_ok=True)
        self._lock = sqlite3.connect(self._file.with_suffix(".lock"), timeout=0)
        with suppress(sqlite3.OperationalError):
            self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            return True
        self._lock.close()  # Or on Windows its owner could not delete it.
        return False

    def _write(self) -> None:
        if not self._lock:
            self._take_lock()
        write_bytes(self._file, json.dumps([self.owner, self._rows]).encode())

    def _release(self) -> None:
        if self._lock:
            self._lock.close()
            with suppress(OSError):
                self._file.with_suffix(".lock").unlink()

    def _load(self) -> None:
        try:
            stored = json.loads(read_bytes(self._file))
            if isinstance(stored, dict):
                stored = self.owner, self._with_old_rows(stored)
            self.owner = str(stored[0])
            self._rows = {id: (dict(old), dict(new)) for id, (old, new) in stored[1].items()}
        except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
            raise CardforgeError(f"{self._file}: is damaged; delete it, and review again") from None

    def _with_old_rows(self, decisions: dict[str, Row]) -> dict[str, tuple[Row, Row]]:
        """Completes a sitting of release 1.1, which has only new values, from the log."""
        deck = self._workspace.store.read().deck(self._deck_name)
        time = datetime.fromtimestamp(int(self._file.stat().st_mtime), UTC).isoformat()
        with self._workspace.store.history() as history:
            past = history.touches(deck.spec.path, decisions)
        rows: dict[str, tuple[Row, Row]] = {}
        for id, values in decisions.items():
            since = (each.row.before for each in reversed(past[id]) if each.change.time > time)
            if old := next(since, deck.by_id.get(id)):
                rows[id] = old, {**old, **values}
        return rows
