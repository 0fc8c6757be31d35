"""The database's tables, and the way from older versions of them."""

from collections.abc import Callable

from sqlalchemy import Column, Connection, ForeignKey, Integer, MetaData, Table, Text

UPGRADES: list[Callable[[Connection], None]] = []
"""The first turns version 1 into 2, and so on. Each commits together with its record."""


def current_version() -> int:
    return len(UPGRADES) + 1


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

# Made on first need where it is missing. Release 1.0 passes it over, and so can share a database.
spreadsheets = Table(
    "spreadsheets",
    metadata,
    Column("export", Text, primary_key=True),
    Column("step", Integer, primary_key=True, autoincrement=False),
    Column("file", Text, nullable=False),
    Column("change", Integer),
    Column("notes", Text, nullable=False),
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
