"""Carries what a game needs besides its decks through a shared database.

Templates, art, wording and rule sheets travel as whole files, outside the log. Each is compared
with the version that this workspace last had. The version that gives way is set aside.
"""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from sqlalchemy import Connection, inspect, select

from cardforge.model.files import read_bytes, write_bytes
from cardforge.model.limits import MAX_FILE_BYTES
from cardforge.store.content.folder import ContentFolder
from cardforge.store.content.journal import STATE_FOLDER, Journal, digest
from cardforge.store.content.snapshot import Snapshot
from cardforge.store.database.schema import shared_files
from cardforge.store.outside import listed_once
from cardforge.store.sync import Side

_TEXTS = (".toml", ".md", ".txt", ".svg")
_OTHERS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".ttf", ".otf", ".ttc", ".icc")
_STATE = f"{STATE_FOLDER}/shared-files.json"


class SharedFiles:
    def __init__(self, connection: Connection, root: Path, shipped: Path) -> None:
        """Works out what is to be done, and writes nothing. Paths are those under `root`."""
        self._connection, self._root = connection, root
        self._had: dict[str, str | None] = {}
        self._known: dict[str, tuple[list[int], str | None]] = {}
        """Each file's size and time with its digest, so that large art is not read every time."""
        with suppress(OSError, ValueError):
            self._had, self._known = json.loads((root / _STATE).read_bytes())
        self._state = json.dumps([self._had, self._known])
        self.to_send: list[str] = []
        self.to_fetch: list[str] = []
        self.conflicts: list[str] = []
        if not inspect(connection).has_table(shared_files.name):  # Version 1, read as it is.
            return
        rows = connection.execute(select(shared_files.c.path, shared_files.c.digest))
        self._there = {path: each for path, each in rows if self._travels(path)}
        self._here = dict(self._digests())
        for path in sorted({*self._here, *self._there}):
            here, there = self._here.get(path), self._there.get(path)
            if here == there:
                self._had[path] = here
                continue
            had = self._had[path] if path in self._had else _digest_of(shipped / path)
            if path not in self._there or (here and there == had):
                self.to_send.append(path)
            else:
                (self.to_fetch if here in (None, had) else self.conflicts).append(path)
        if own := {path for path in self.to_send if path.startswith("content/")}:
            games = Snapshot(ContentFolder(root), is_shared=True).games  # Without copied folders.
            self.to_send = [p for p in self.to_send if p not in own or p.split("/")[1] in games]

    def exchange(self, prefer: Side | None, deleted: Collection[str]) -> Iterator[str]:
        """Writes both sides, and yields what to tell. Only what is `deleted` goes for everyone."""
        gone = [path for path in self.to_fetch if path not in self._here and self._had.get(path)]
        gone = [path for path in gone if prefer == "files" or path in deleted]
        for path in (*self.to_send, *gone, *(self.conflicts if prefer == "files" else ())):
            self._send(path)
        fetched = [*self.to_fetch, *(self.conflicts if prefer == "database" else ())]
        for path in (fetched := [path for path in fetched if path not in gone]):
            self._fetch(path)
        if fetched:
            yield f"Brought up to date from the shared database: {listed_once(fetched)}"

    def remember(self) -> None:
        """Notes what this workspace has had. Call it once the database has committed."""
        if (state := json.dumps([self._had, self._known])) != self._state:
            write_bytes(self._root / _STATE, state.encode())

    def problems(self) -> list[str]:
        return [
            f"{path}: a colleague has changed it too, so yours is not shared; "
            "`cardforge sync --prefer files` or `--prefer database` settles it"
            for path in self.conflicts
        ]

    def _send(self, path: str) -> None:
        data = read_bytes(self._root / path, path) if path in self._here else None
        self._had[path] = self._here.get(path)
        self._connection.execute(shared_files.delete().where(shared_files.c.path == path))
        row = {"path": path, "digest": self._had[path], "data": data}
        self._connection.execute(shared_files.insert(), row)

    def _fetch(self, path: str) -> None:
        file = self._root / path
        if file.exists():
            old = file.read_bytes()
            write_bytes(self._root / Journal(self._root).place_aside(path, old), old)
        query = select(shared_files.c.data).where(shared_files.c.path == path)
        if (data := self._connection.scalar(query)) is None:
            file.unlink()
        else:
            write_bytes(file, data)
        self._had[path] = self._there[path]

    def _digests(self) -> Iterator[tuple[str, str | None]]:
        for file in (*self._root.glob("templates/**/*.*"), *self._root.glob("content/*/**/*.*")):
            path = file.relative_to(self._root).as_posix()
            if self._travels(path) and file.is_file():
                stamp = [(status := file.stat()).st_size, status.st_mtime_ns]
                if status.st_size <= MAX_FILE_BYTES:
                    if self._known.get(path, [None])[0] != stamp:
                        self._known[path] = stamp, _digest_of(file)
                    yield path, self._known[path][1]

    def _travels(self, path: str) -> bool:
        """Tells whether the path is that of such a file, and stays inside the workspace."""
        top, *steps = PureWindowsPath(path).parts or [""]  # Which knows both kinds of slash.
        if top == "content":  # Neither a `game.toml`, nor a cloud folder's copy of one.
            is_in_place = len(steps) > 1 and not re.match(r"game\b.*\.toml", steps[1])
        else:
            is_in_place = top == "templates"
        return (
            is_in_place
            and path.lower().endswith((*_TEXTS, *_OTHERS))
            and not any(step.startswith(".") or ":" in step for step in steps)
            and (self._root / path).resolve().is_relative_to(self._root)
        )


def _digest_of(file: Path) -> str | None:
    """Gives the same for a text whatever git has done to its line ends."""
    data = file.read_bytes() if file.is_file() else None
    return digest(data.replace(b"\r\n", b"\n") if data and file.suffix in _TEXTS else data)
