"""Every table as lines of JSON, which any kind of database can be filled from."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.exc import DataError, IntegrityError

from cardforge.store.database import schema
from cardforge.store.database.files import to_json
from cardforge.store.database.history import START

_SURELY_SHALLOW = 100
_LEFT_OUT = (schema.schema_versions, schema.shared_files)  # A backup has those files themselves.
_TABLES = [table for table in schema.metadata.sorted_tables if table not in _LEFT_OUT]


def dumped(connection: Connection) -> Iterator[tuple[str, Iterable[bytes]]]:
    for table in _TABLES:
        yield table.name, _lines(connection, table)


def counts(connection: Connection) -> tuple[int, int]:
    """Counts the changes and the playtests."""
    changes = select(func.count()).where(schema.changes.c.number > START)
    playtests = select(func.count()).select_from(schema.playtests)
    return connection.scalar(changes) or 0, connection.scalar(playtests) or 0


def lacking(connection: Connection, lines_of: Callable[[str], Iterable[bytes]]) -> list[int]:
    """Counts the entries of the log, and the playtests, that only a dump has."""
    return [
        len(
            {json.loads(line)[key.name] for line in lines_of(key.table.name)}
            - {*connection.scalars(select(key))}
        )
        for key in (schema.changes.c.revision, schema.playtests.c.uid)
    ]


def holds_just(connection: Connection, tables: Mapping[str, bytes]) -> bool:
    """Tells whether the database is as `load` would leave it."""
    return all(
        sorted(lines) == sorted(io.BytesIO(tables.get(name, b"")))
        for name, lines in dumped(connection)
    )


def is_unused(connection: Connection, tables: Mapping[str, bytes] | None) -> bool:
    """Tells whether the database has no past, and no rows that the given `tables` lack."""
    if any(counts(connection)):
        return False
    if tables is None:
        return True

    def without_places(lines: Iterable[bytes]) -> set[tuple[str, str]]:
        return {(row["path"], row["id"]) for row in map(json.loads, lines)}

    here = without_places(_lines(connection, schema.sheet_rows))
    return not here or here <= without_places(tables.get(schema.sheet_rows.name, b"").splitlines())


def load(connection: Connection, tables: Mapping[str, bytes]) -> None:
    """Replaces all that the database holds. Raises ValueError if the lines do not fit."""
    for table in reversed(_TABLES):
        connection.execute(table.delete())
    try:
        for table in _TABLES:
            rows = map(_row, io.BytesIO(tables[table.name]))
            if values := [{name: row[name] for name in table.c.keys()} for row in rows]:  # noqa: SIM118
                connection.execute(table.insert(), values)
    except (KeyError, TypeError, DataError, IntegrityError) as error:
        raise ValueError from error
    if connection.dialect.name == "postgresql":
        # The next game's number comes from a counter, which given numbers do not move.
        counter = func.pg_get_serial_sequence(schema.playtests.name, "number")
        connection.execute(select(func.setval(counter, func.max(schema.playtests.c.number))))


def _row(line: bytes) -> Any:
    """Parses a line. Raises RecursionError also if a cell's own JSON could never be read."""
    row = json.loads(line)
    for cell in dict(row).values():
        if isinstance(cell, str) and cell.count("[") + cell.count("{") > _SURELY_SHALLOW:
            with suppress(ValueError):
                json.loads(cell)
    return row


def _lines(connection: Connection, table: Table) -> Iterator[bytes]:
    for row in connection.execute(select(table).order_by(*table.primary_key)):
        yield f"{to_json(row._asdict())}\n".encode()
