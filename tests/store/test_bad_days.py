"""A database that cannot be used gets one clear line and a way forward."""

import os
import socket
import sqlite3
import uuid
from contextlib import closing

import pytest
from sqlalchemy import NullPool, create_engine, make_url

from cardforge.model.errors import CardforgeError
from cardforge.store.database import connection as database
from cardforge.store.database import schema

CHANGE = ("set", "small", "earworm", "points=1")


@pytest.fixture
def file(forge):
    forge("set", "small", "juggler", "points=3")
    return forge.root / "cardforge.db"


def sql(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def one_line(forge, file):
    before = forge.files(), file.read_bytes()
    (line,) = forge.refused(*CHANGE).splitlines()
    assert (forge.files(), file.read_bytes()) == before
    assert "cardforge.db" in line
    return line


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data.replace(b'"earworm"', b'"earworm,'),
    ],
)
def test_a_damaged_database_is_named_and_never_replaced(forge, file, damage):
    file.write_bytes(damage(file.read_bytes()))
    line = one_line(forge, file)
    assert "is damaged" in line and "move it away" in line
    forge("print", "small")


def test_a_newer_database_is_refused(forge, file):
    sql(file, "INSERT INTO schema_versions VALUES (99)")
    assert "upgrade cardforge" in one_line(forge, file)


def test_another_programs_database_is_left_alone(forge):
    file = forge.root / "cardforge.db"
    sql(file, "CREATE TABLE recipes (name)")
    assert "another program's" in one_line(forge, file)


def test_a_locked_database_is_named_and_can_still_be_read(forge, file, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.1)
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked by another program" in forge.refused(*CHANGE)
        assert len(forge.json("list", "small")) == 12


def test_a_read_only_database_is_named_and_can_still_be_read(forge, file):
    # A write version above 2 makes SQLite treat a file as read-only, even for root.
    data = file.read_bytes()
    file.write_bytes(data[:18] + b"\x03" + data[19:])
    assert "cannot be written" in one_line(forge, file)
    assert len(forge.json("list", "small")) == 12


def test_a_read_only_folder_without_a_database_can_still_be_read(forge, monkeypatch):
    # Permissions do not bind root, under whom containers run these tests.
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert len(forge.json("list", "small")) == 12
    assert not (forge.root / "cardforge.db").exists()


def test_a_migration_runs_once_after_a_backup(forge, file, monkeypatch):
    def upgrade(connection):
        connection.exec_driver_sql("CREATE TABLE notes (text TEXT)")

    old = schema.current_version()
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, upgrade])
    forge(*CHANGE)
    assert len(forge.json("log")) == 2
    assert sql(file, "SELECT max(version) FROM schema_versions") == [(old + 1,)]
    assert sql(f"{file}.v{old}.backup", "SELECT max(number) FROM changes") == [(1,)]


def test_a_failed_migration_leaves_the_old_schema(forge, file, monkeypatch):
    def upgrade(connection):
        connection.exec_driver_sql("DROP TABLE changes")
        raise CardforgeError("out of luck")

    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, upgrade])
        forge.refused(*CHANGE)
    assert len(forge.json("log")) == 1


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:s3cret@127.0.0.1:{port}/cards",
        "postgresql://ann@127.0.0.1:{port}/cards?password=s3cret",
        "postgresql://ann:x@s3cret@127.0.0.1:{port}/cards",
        "postgresql://ann:s3cret@127.0.0.1:port/cards",
        "mysql://ann:s3cret@127.0.0.1:{port}/cards",
        "host=127.0.0.1 password=s3cret",
    ],
)
def test_a_password_never_appears(forge, monkeypatch, url):
    with socket.socket() as nobody_listens:
        nobody_listens.bind(("127.0.0.1", 0))
        monkeypatch.setenv("CARDFORGE_DB", url.format(port=nobody_listens.getsockname()[1]))
        (line,) = forge.refused("decks").splitlines()
    assert "CARDFORGE_DB" in line and "s3cret" not in line


@pytest.mark.skipif("CARDFORGE_TEST_POSTGRES" not in os.environ, reason="needs PostgreSQL")
def test_a_wrong_password_is_refused_without_being_repeated(forge, monkeypatch):
    url = make_url(os.environ["CARDFORGE_TEST_POSTGRES"]).set(password="s3cret")
    monkeypatch.setenv("CARDFORGE_DB", url.render_as_string(hide_password=False))
    message = forge.refused("decks")
    assert "authentication failed" in message and "s3cret" not in message


@pytest.mark.parametrize("address", ["127.0.0.1:99999/cards", "127.0.0.1/cards?port=x"])
def test_a_bad_port_is_named(forge, monkeypatch, address):
    if "?port" in address:
        pytest.importorskip("psycopg", reason="only the driver reads a URL's options")
    monkeypatch.setenv("CARDFORGE_DB", f"postgresql://ann@{address}")
    assert "is not a URL like" in forge.refused("decks")


@pytest.mark.skipif("CARDFORGE_TEST_POSTGRES" not in os.environ, reason="needs PostgreSQL")
@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("SQL_ASCII", "not in UTF-8"), ("LATIN1", "not in UTF-8"), (None, "check the server")],
)
def test_a_missing_database_or_one_in_another_encoding_is_named(
    forge, monkeypatch, encoding, cause
):
    url = make_url(os.environ["CARDFORGE_TEST_POSTGRES"]).set(drivername="postgresql+psycopg")
    name = f"fullhouse{uuid.uuid4().hex}"
    monkeypatch.setenv("CARDFORGE_DB", url.set(database=name).render_as_string(False))
    with create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as server:
        if encoding:
            server.exec_driver_sql(
                f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0"
            )
        (line,) = forge.refused("decks").splitlines()
        server.exec_driver_sql(f"DROP DATABASE IF EXISTS {name}")
    assert cause in line
