"""A shared database behind a real PgBouncer in transaction mode."""

import os
import shutil
import socket
import subprocess
import time

import pytest
from sqlalchemy import make_url

from tests.conftest import small_workspace
from tests.store.conftest import SERVER

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
pytestmark = pytest.mark.skipif(not (SERVER and PGBOUNCER), reason="needs PostgreSQL and PgBouncer")


@pytest.fixture
def pooled(shared_database, tmp_path, monkeypatch):
    url = make_url(shared_database)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = tmp_path / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\n* = host={url.host} port={url.port} user={url.username} "
        f"password={url.password}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n"
        "unix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n",
        "utf-8",
    )
    user = ["--user", "nobody"] if os.getuid() == 0 else []  # It refuses to run as root.
    with subprocess.Popen([PGBOUNCER, "--quiet", *user, settings]) as pooler:
        while pooler.poll() is None and not is_listening(port):
            time.sleep(0.05)
        monkeypatch.setenv("CARDFORGE_DB", url.set(port=port).render_as_string(False))
        yield
        pooler.terminate()


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("shared_database", ["postgres"], indirect=True)
def test_a_team_works_through_it(pooled, tmp_path):
    ann, ben = small_workspace(tmp_path / "ann"), small_workspace(tmp_path / "ben")
    for forge, value in ((ann, "one"), (ben, "two"), (ann, "three")):
        forge("set", "small", "points:1..5", f"category={value}", "--yes")
    ben("undo")
    assert ann.column("small", "category") == ["two"] * 12
