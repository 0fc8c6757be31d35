"""Every table as lines of JSON, which any kind of database can be filled from."""

import json
from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.exc import DataError, IntegrityError

from cardforge.store.database import schema
from cardforge.store.database.files import to_json
from cardforge.store.database.history import START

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
            rows = map(json.loads, tables[table.name].splitlines())
            if values := [{name: row[name] for name in table.c.keys()} for row in rows]:  # noqa: SIM118
                connection.execute(table.insert(), values)
    except (KeyError, TypeError, DataError, IntegrityError) as error:
        raise ValueError from error
    if connection.dialect.name == "postgresql":
        # The next game's number comes from a counter, which given numbers do not move.
        counter = func.pg_get_serial_sequence(schema.playtests.name, "number")
        connection.execute(select(func.setval(counter, func.max(schema.playtests.c.number))))


def _lines(connection: Connection, table: Table) -> Iterator[bytes]:
    for row in connection.execute(select(table).order_by(*table.primary_key)):
        yield f"{to_json(row._asdict())}\n".encode()
