"""Connections to SQLite or PostgreSQL: locks, schema versions, and failures in plain words."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    NullPool,
    create_engine,
    event,
    func,
    inspect,
    make_url,
)
from sqlalchemy.exc import ArgumentError, DBAPIError

from cardforge.model.errors import CardforgeError, quoted
from cardforge.store.content.journal import DATABASE_FILE
from cardforge.store.database import schema

LOCK_WAIT_SECONDS = 20

_POSTGRES_LOCK = 0x63617264
_ENCODING = func.current_setting("server_encoding")
# The text is never repeated, and a stray @ would turn part of a password into the host's name.
_NOT_A_URL = (
    "CARDFORGE_DB is not a URL like postgresql://USER:PASSWORD@HOST:PORT/DATABASE "
    "(write @ in a password as %40)"
)
_SET_ASIDE = (
    "move it away, and the cards come back from content/; "
    "history and playtests come back only with `cardforge restore`"
)
_NOT_UTF8 = "is not in UTF-8; use one made with `createdb --encoding UTF8 --template template0`"
_EXPLANATIONS = {
    ("SQLITE_BUSY", "SQLITE_LOCKED", "55P03"): (
        "is locked by another program; let that finish or close it, then try again"
    ),
    ("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM", "25006"): (
        "cannot be written ({cause}); check its permissions and its folder's"
    ),
    ("SQLITE_FULL", "SQLITE_IOERR", "53100"): (
        "cannot be written ({cause}); make room on the disk, then try again"
    ),
    ("22P05",): _NOT_UTF8,
}


class Database:
    def __init__(self, root: Path, shared_url: str | None) -> None:
        self._url = _parse_url(shared_url) if shared_url else _sqlite_url(root / DATABASE_FILE)
        self._is_sqlite = self._url.get_backend_name() == "sqlite"
        self.name = "the database in CARDFORGE_DB" if shared_url else str(root / DATABASE_FILE)
        try:
            self._engine = _engine(self._url, LOCK_WAIT_SECONDS)
        except ImportError:
            raise CardforgeError(
                "CARDFORGE_DB needs the PostgreSQL driver; install cardforge with its "
                "`postgres` extra"
            ) from None
        except ArgumentError:
            raise CardforgeError(_NOT_A_URL) from None
        self._known_version = 0

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Yields a connection that sees one moment of the database."""
        self._make_readable()
        with self._begun(write=False) as connection:
            yield connection

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Yields a connection that holds the one write lock, and commits what the block writes.

        An older database is migrated with that write, so a dry run or a refusal leaves it as it is.
        """
        self._make_readable()
        with self._begun(write=True) as connection:
            if self._known_version < schema.current_version():
                self._migrate(connection)
            statements = []
            event.listen(connection, "before_execute", lambda _, sql, *rest: statements.append(sql))
            yield connection
            if any(statement.is_dml for statement in statements):
                connection.exec_driver_sql("COMMIT")

    @contextmanager
    def _begun(self, write: bool) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:  # Closing it rolls back.
                for statement in self._beginning(write):
                    connection.exec_driver_sql(statement)
                yield connection
        except DBAPIError as error:
            raise CardforgeError(f"{self.name}: {self._explain(error)}") from None
        except UnicodeEncodeError as error:
            raise CardforgeError(f"{quoted(error.object)} is not valid UTF-8") from None
        except json.JSONDecodeError:
            raise CardforgeError(f"{self.name}: is damaged; {_SET_ASIDE}") from None

    def _beginning(self, write: bool) -> list[str]:
        if self._is_sqlite:
            return ["BEGIN IMMEDIATE" if write else "BEGIN"]
        if not write:
            return ["BEGIN ISOLATION LEVEL REPEATABLE READ"]
        return [
            "BEGIN",
            f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'",
            f"SELECT pg_advisory_xact_lock({_POSTGRES_LOCK})",
        ]

    def _make_readable(self) -> None:
        """Makes the tables of a new database, and migrates one that is too old to be read."""
        if self._known_version < schema.READABLE_SINCE:
            with self._begun(write=False) as connection:
                self._known_version = self._version(connection)
        if self._known_version < schema.READABLE_SINCE:
            with self._begun(write=True) as connection:
                self._migrate(connection)
                connection.exec_driver_sql("COMMIT")
            self._known_version = schema.current_version()

    def _version(self, connection: Connection) -> int:
        """Reads the version of the schema; 0 for a new database."""
        tables = set(inspect(connection).get_table_names())
        if schema.schema_versions.name not in tables:
            if tables and (self._is_sqlite or tables & set(schema.metadata.tables)):
                raise CardforgeError(f"{self.name}: is another program's database; move it away")
            return 0
        version: int = connection.scalar(func.max(schema.schema_versions.c.version).select()) or 0
        if version > schema.current_version():
            raise CardforgeError(
                f"{self.name}: was written by a newer cardforge (schema {version}, and this one "
                f"reads up to {schema.current_version()}); upgrade cardforge"
            )
        return version

    def _migrate(self, connection: Connection) -> None:
        version = self._version(connection)  # Again: someone else may have held the lock.
        if version == schema.current_version():
            return
        if version == 0:
            if not self._is_sqlite and connection.scalar(_ENCODING.select()) != "UTF8":
                raise CardforgeError(f"{self.name}: {_NOT_UTF8}")
            schema.metadata.create_all(connection)
        else:
            self._back_up(connection, version)
            for migrate in schema.MIGRATIONS[version - 1 :]:
                migrate(connection)
        connection.execute(schema.schema_versions.insert().values(version=schema.current_version()))

    def _back_up(self, connection: Connection, version: int) -> None:
        if self._is_sqlite:
            file = str(self._url.database)
            with (
                closing(sqlite3.connect(file)) as original,
                closing(sqlite3.connect(f"{file}.v{version}.backup")) as copy,
            ):
                original.backup(copy)
            return
        for table in set(inspect(connection).get_table_names()) & set(schema.metadata.tables):
            connection.exec_driver_sql(f"CREATE TABLE {table}_v{version}_backup AS TABLE {table}")

    def _explain(self, error: DBAPIError) -> str:
        cause = " ".join(str(error.orig).partition("\n")[0].split())
        for secret in (self._url.password, *self._url.normalized_query.get("password", ())):
            cause = cause.replace(secret, "***") if secret else cause
        # By the code, since the text may hold the name of a database or a user.
        code = getattr(error.orig, "sqlite_errorname", None) or getattr(
            error.orig, "sqlstate", None
        )
        for codes, explanation in _EXPLANATIONS.items():
            if str(code).startswith(codes):
                return explanation.format(cause=cause)
        if self._is_sqlite:
            return f"is damaged ({cause}); {_SET_ASIDE}"
        return f"{cause}; check the server and the URL"


@lru_cache(maxsize=8)  # An engine holds no connection here, only its compiled statements.
def _engine(url: URL, lock_wait: float) -> Engine:
    is_sqlite = url.get_backend_name() == "sqlite"
    # A pooler such as PgBouncer passes a connection on, and prepared statements with it.
    postgres = {"connect_timeout": 10, "client_encoding": "utf8", "prepare_threshold": None}
    options = {"timeout": lock_wait} if is_sqlite else postgres
    # Transactions are begun by hand: SQLite's driver would let schema changes outlive them.
    return create_engine(
        url, isolation_level="AUTOCOMMIT", poolclass=NullPool, connect_args=options
    )


def _sqlite_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))


def _parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise CardforgeError(_NOT_A_URL) from None
    if url.get_backend_name() == "sqlite" and url.database:
        return _sqlite_url(Path(url.database))
    is_sound = text.isprintable() and text.count("@") <= 1 and 0 < (url.port or 1) < 2**16
    if url.get_backend_name() not in ("postgres", "postgresql") or not is_sound:
        raise CardforgeError(_NOT_A_URL)
    return url.set(drivername="postgresql+psycopg")
