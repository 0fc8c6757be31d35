"""The database's tables, and the migrations from older versions of them."""

from collections.abc import Callable

from sqlalchemy import Column, Connection, ForeignKey, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()

schema_versions = Table(
    "schema_versions",
    metadata,
    Column("version", Integer, primary_key=True, autoincrement=False),
)

sheets = Table(
    "sheets",
    metadata,
    Column("path", Text, primary_key=True),
    Column("fields", Text, nullable=False),
)

sheet_rows = Table(
    "sheet_rows",
    metadata,
    Column("path", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("cells", Text, nullable=False),
)

changes = Table(
    "changes",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    # Numbers repeat in other databases, so a workspace remembers its revision by this.
    Column("revision", Text, nullable=False, unique=True),
    Column("time", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("undoes", Integer),
    Column("edits", Text, nullable=False),
)

spreadsheets = Table(
    "spreadsheets",
    metadata,
    Column("export", Text, primary_key=True),
    Column("step", Integer, primary_key=True, autoincrement=False),
    Column("file", Text, nullable=False),
    Column("change", Integer),
    Column("notes", Text, nullable=False),
)

shared_files = Table(
    "shared_files",
    metadata,
    Column("path", Text, primary_key=True),
    # Both are empty for a file that was deleted.
    Column("digest", Text),
    Column("data", LargeBinary),
)

playtests = Table(
    "playtests",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("uid", Text, nullable=False, unique=True),
    Column("game", Text, nullable=False),
    Column("started", Text, nullable=False),
    Column("setup", Text, nullable=False),
    sqlite_autoincrement=True,
)

playtest_actions = Table(
    "playtest_actions",
    metadata,
    Column("playtest", Integer, ForeignKey("playtests.number"), primary_key=True),
    Column("step", Integer, primary_key=True, autoincrement=False),
    Column("action", Text, nullable=False),
)


def _to_version_2(connection: Connection) -> None:
    spreadsheets.create(connection, checkfirst=True)  # Release 1.1 made it on first need.
    shared_files.create(connection, checkfirst=True)


MIGRATIONS: list[Callable[[Connection], None]] = [_to_version_2]
"""The first turns version 1 into 2, and so on. Each commits together with its record."""

READABLE_SINCE = 1
"""The oldest version that is read as it is, and migrated only by the first write. Raise it with
a migration that a reader depends on: no reader sees it before that write has committed."""


def current_version() -> int:
    return len(MIGRATIONS) + 1
