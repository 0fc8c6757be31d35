"""Notes on the exports that are out: which rows one had, and what each import of it brought."""

import json
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, inspect, select

from cardforge.model.change import Change
from cardforge.store.database.files import to_json
from cardforge.store.database.history import History
from cardforge.store.database.schema import spreadsheets


class SpreadsheetNote(NamedTuple):
    export: str
    file: str
    """The path that was imported; empty for the note of the export itself."""
    notes: Any


def add(connection: Connection, note: SpreadsheetNote, change: Change | None = None) -> None:
    step = connection.scalar(select(func.count()).where(spreadsheets.c.export == note.export))
    row = note._replace(notes=to_json(note.notes))._asdict()
    connection.execute(
        spreadsheets.insert().values(**row, step=step, change=change and change.number)
    )


def about(connection: Connection, export: str, history: History) -> list[SpreadsheetNote]:
    """Lists the notes on an export, oldest first, without those of imports that were undone."""
    if not inspect(connection).has_table(spreadsheets.name):  # Version 1, read as it is.
        return []
    query = select(spreadsheets).where(spreadsheets.c.export == export)
    found = connection.execute(query.order_by(spreadsheets.c.step)).all()
    undone = history.undone() if found else ()
    return [
        SpreadsheetNote(export, row.file, json.loads(row.notes))
        for row in found
        if row.change not in undone
    ]
