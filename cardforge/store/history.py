"""The log of changes, as the database holds it."""

import getpass
import json
import os
import uuid
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from cardforge.model.change import Change, RowEdit, SheetEdit
from cardforge.store.schema import changes
from cardforge.store.sheets import to_json

START = 0
"""The number of the entry that marks a database's first filling; it is no change to anyone."""


class Revision(NamedTuple):
    number: int
    token: str


class History:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def head(self) -> Revision | None:
        newest = select(changes.c.number, changes.c.revision).order_by(changes.c.number.desc())
        found = self._connection.execute(newest.limit(1)).first()
        return Revision(*found) if found else None

    def number_of(self, token: str) -> int | None:
        number: int | None = self._connection.scalar(
            select(changes.c.number).where(changes.c.revision == token)
        )
        return number

    def changes(self) -> list[Change]:
        """Newest first."""
        columns = changes.c["number", "time", "author", "summary", "origin", "undoes"]
        query = select(*columns).where(changes.c.number > START).order_by(changes.c.number.desc())
        return [Change(*found) for found in self._connection.execute(query)]

    def edits(self, number: int) -> list[SheetEdit]:
        stored = self._connection.scalar(select(changes.c.edits).where(changes.c.number == number))
        return [
            SheetEdit(path, before, after, [RowEdit(*row) for row in rows], order)
            for path, before, after, rows, order in json.loads(stored or "[]")
        ]

    def edits_back_to(self, number: int) -> Iterator[SheetEdit]:
        """What has been done after change `number`, newest first."""
        head = self.head()
        for later in range(head.number if head else START, number, -1):
            yield from self.edits(later)

    def record(
        self,
        summary: str,
        origin: Literal["command", "outside", "undo"],
        edits: Sequence[SheetEdit],
        undoes: int | None = None,
    ) -> Change:
        head = self.head()
        now = datetime.now(UTC).isoformat(timespec="seconds")
        printable = "".join(letter if letter.isprintable() else " " for letter in summary)
        change = Change(
            head.number + 1 if head else START, now, author(), printable, origin, undoes
        )
        self._connection.execute(
            changes.insert().values(
                **vars(change), revision=uuid.uuid4().hex, edits=to_json(edits if head else [])
            )
        )
        return change


def author() -> str:
    try:
        return os.environ.get("CARDFORGE_AUTHOR") or getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"


def undone_by(newest_first: Sequence[Change]) -> dict[int, int]:
    """For each change that stands undone, the undo that did it. An undone undo does not count."""
    undos: dict[int, int] = {}
    for change in newest_first:
        if change.undoes is not None and change.number not in undos:
            undos[change.undoes] = change.number
    return undos
