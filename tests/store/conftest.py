"""The store's tests run on SQLite and, with a URL in CARDFORGE_TEST_POSTGRES, on PostgreSQL."""

import os
import uuid

import pytest
from sqlalchemy import create_engine, make_url

SERVER = os.environ.get("CARDFORGE_TEST_POSTGRES")
POSTGRES = ["postgres"] if SERVER else []


def _postgres_database():
    url, name = make_url(SERVER).set(drivername="postgresql+psycopg"), f"t{uuid.uuid4().hex}"
    server = create_engine(url, isolation_level="AUTOCOMMIT")
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    server.dispose()


@pytest.fixture(params=["own-file", *POSTGRES])
def any_database(request, monkeypatch):
    if request.param == "own-file":
        yield
        return
    for url in _postgres_database():
        monkeypatch.setenv("CARDFORGE_DB", url)
        yield


@pytest.fixture(params=["shared-file", *POSTGRES])
def shared_database(request, monkeypatch, tmp_path):
    is_file = request.param == "shared-file"
    for url in [f"sqlite:///{tmp_path / 'team.db'}"] if is_file else _postgres_database():
        monkeypatch.setenv("CARDFORGE_DB", url)
        yield url
