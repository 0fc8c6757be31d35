"""The log of changes, as the database holds it."""

import getpass
import json
import os
import socket
import uuid
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from sqlalchemy import Connection, or_, select

from cardforge.model.change import Change, FileEdit, RowEdit, step_back
from cardforge.model.fields import Row
from cardforge.store.database.files import to_json
from cardforge.store.database.schema import changes

START = 0
"""The number of the entry that marks a database's first filling; it is no change to anyone."""

_ENTRY = changes.c["number", "time", "author", "summary", "origin", "undoes"]
_PAGE, _FEW_ROWS = 100, 20


class Revision(NamedTuple):
    number: int
    token: str


class RowChange(NamedTuple):
    """What one change did to one row."""

    change: Change
    is_own: bool
    """Made in this workspace: by this author, or in its files."""
    row: RowEdit


class PastState(NamedTuple):
    """A file's rows at one time. The next step back changes them in place, and so is cheap."""

    order: Sequence[str]
    rows: Mapping[str, Row]
    next_edits: Sequence[RowEdit]
    """What the change that ended this state did."""


class History:
    def __init__(self, connection: Connection, root: Path) -> None:
        self._connection = connection
        # Each revision's token starts with this, since colleagues may share a login name.
        self._place = f"{zlib.crc32(os.fsencode(f'{socket.gethostname()} {root}')):08x}"

    def head(self) -> Revision | None:
        newest = select(changes.c.number, changes.c.revision).order_by(changes.c.number.desc())
        found = self._connection.execute(newest.limit(1)).first()
        return Revision(*found) if found else None

    def number_of(self, token: str) -> int | None:
        number: int | None = self._connection.scalar(
            select(changes.c.number).where(changes.c.revision == token)
        )
        return number

    def token_of(self, number: int) -> str | None:
        token: str | None = self._connection.scalar(
            select(changes.c.revision).where(changes.c.number == number)
        )
        return token

    def undone(self) -> Mapping[int, int]:
        undos = select(*_ENTRY).where(changes.c.undoes > START).order_by(changes.c.number.desc())
        return undone_by([Change(*found) for found in self._connection.execute(undos)])

    def changes(self, ids: Collection[str] = ()) -> list[Change]:
        """Lists the log, newest first. Given a few rows' ids, it skips what names none of them."""
        query = select(*_ENTRY).where(changes.c.number > START).order_by(changes.c.number.desc())
        if 0 < len(ids) <= _FEW_ROWS:
            naming = (changes.c.edits.contains(to_json(id), autoescape=True) for id in ids)
            query = query.where(or_(*naming))
        return [Change(*found) for found in self._connection.execute(query)]

    def edits(self, number: int) -> list[FileEdit]:
        stored = self._connection.scalar(select(changes.c.edits).where(changes.c.number == number))
        return _parsed(stored or "[]")

    def edits_of(self, path: str, after: int = START) -> Iterator[FileEdit]:
        """Yields what has been done to one file after change `after`, newest first."""
        return (edit for _, _, edit in self._entries(after, path) if edit.path == path)

    def former_rows(self, path: str, label: str, naming: str = "") -> Iterator[tuple[Change, Row]]:
        """Yields each row that was removed or got another `label`, as it was just before.

        Changes in which no cell begins with `naming` are skipped unread.
        """
        for change, edit in self._edits_across_renames(path, START, naming=naming):
            for _, before, after, _ in edit.rows if edit.columns_after else ():
                if before and (after is None or after.get(label) != before.get(label)):
                    yield change, before

    def changes_to(self, path: str, until: int) -> Iterator[tuple[Change, FileEdit]]:
        """Yields what was done to one file up to change `until`, newest first."""
        entries = self._entries(START, path, until)
        return ((change, edit) for change, _, edit in entries if edit.path == path)

    def states(self, path: str, now: Mapping[str, Row], after: int = START) -> Iterator[PastState]:
        """Yields what a file holds now and held before each change, back to just after `after`."""
        rows, order = dict(now), list(now)
        yield PastState(order, rows, ())
        for _, edit in self._edits_across_renames(path, after):
            step_back(rows, order, edit)
            yield PastState(order, rows, edit.rows)

    def _edits_across_renames(
        self, path: str, after: int, until: int | None = None, naming: str = ""
    ) -> Iterator[tuple[Change, FileEdit]]:
        found = self._entries(after, naming or path, until)
        for change, entries in groupby(found, lambda each: each[0]):
            edits = {edit.path: edit for _, _, edit in entries}
            if (edit := edits.get(path)) and (old_path := _renamed_from(edit, edits.values())):
                yield from self._edits_across_renames(old_path, after, change.number - 1, naming)
                return
            if edit:
                yield change, edit

    def paths_changed(self, after: int) -> set[str]:
        return {edit.path for _, _, edit in self._entries(after, "")}

    def touches(self, path: str, ids: Container[str]) -> Mapping[str, list[RowChange]]:
        """Collects the past of each of these rows, newest first."""
        found: defaultdict[str, list[RowChange]] = defaultdict(list)
        me = author()
        for change, token, edit in self._entries(START, path) if ids else ():
            is_mine = change.author == me or change.origin == "outside"
            is_own = is_mine and token.startswith(self._place)
            for row in edit.rows if edit.path == path else ():
                if row.id in ids:
                    found[row.id].append(RowChange(change, is_own, row))
        return found

    def _entries(
        self, after: int, naming: str, until: int | None = None
    ) -> Iterator[tuple[Change, str, FileEdit]]:
        """Reads the log backwards a page at a time, since most readers stop early."""
        if until is None:
            until = head.number if (head := self.head()) else START
        query = select(*_ENTRY, changes.c.revision, changes.c.edits)
        query = query.where(changes.c.edits.contains(to_json(naming)[:-1], autoescape=True))
        for last in range(until, after, -_PAGE):
            page = query.where(changes.c.number.between(max(last - _PAGE, after) + 1, last))
            found = self._connection.execute(page.order_by(changes.c.number.desc())).all()
            for *entry, token, stored in found:
                yield from ((Change(*entry), token, edit) for edit in _parsed(stored))

    def record(
        self,
        summary: str,
        origin: Literal["command", "outside", "undo"],
        edits: Sequence[FileEdit],
        undoes: int | None = None,
        by: str | None = None,
    ) -> Change:
        head = self.head()
        now = datetime.now(UTC).isoformat(timespec="seconds")
        number = head.number + 1 if head else START
        change = Change(
            number, now, _printable(by or author()), _printable(summary), origin, undoes
        )
        token, stored = self._place + uuid.uuid4().hex[8:], to_json(edits if head else [])
        self._connection.execute(
            changes.insert().values(**change._asdict(), revision=token, edits=stored)
        )
        return change


def states_that_fit(
    states: Iterable[PastState], ids: Iterable[str], fits: Callable[[str, Row | None], bool]
) -> Iterator[PastState]:
    """Yields the states in which every row fits. `ids` are tried even where they have no row."""
    misfits: set[str] = set()
    for step, state in enumerate(states):
        for id in (row.id for row in state.next_edits) if step else {*state.rows, *ids}:
            (misfits.discard if fits(id, state.rows.get(id)) else misfits.add)(id)
        if not misfits:
            yield state


def _renamed_from(edit: FileEdit, together: Iterable[FileEdit]) -> str | None:
    """Finds the file that went, with the same rows, in the change that made this one."""
    if edit.columns_before is not None:
        return None
    ids = {row.id for row in edit.rows}
    gone = (each for each in together if each.columns_after is None)
    return next((each.path for each in gone if {row.id for row in each.rows} == ids), None)


def _parsed(stored: str) -> list[FileEdit]:
    return [
        FileEdit(path, before, after, [RowEdit(*row) for row in rows], order)
        for path, before, after, rows, order in json.loads(stored)
    ]


def _printable(text: str) -> str:
    """Blanks out control characters, and the bytes of a non-UTF-8 name: no database takes them."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def last_change(past: Sequence[RowChange], field: str | None) -> Change | None:
    """Finds the newest change to a row's field or, for None, to any."""
    for each in past:
        if field is None or any(name == field for name, _, _ in each.row.fields()):
            return each.change
    return None


def author() -> str:
    try:
        return _printable(os.environ.get("CARDFORGE_AUTHOR") or getpass.getuser())
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"


def undone_by(newest_first: Sequence[Change]) -> dict[int, int]:
    """Maps each change that stands undone to its undo. An undone undo does not count."""
    undos: dict[int, int] = {}
    for change in newest_first:
        if change.undoes is not None and change.number not in undos:
            undos[change.undoes] = change.number
    return undos
