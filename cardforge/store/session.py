"""One look at the files and the database together, and the writing of both."""

import json
from collections.abc import Mapping
from typing import Literal

from sqlalchemy import Connection

from cardforge.model.change import Change, FileEdit, StoredFile, compare
from cardforge.model.errors import CardforgeError
from cardforge.model.game_file import game_of
from cardforge.model.limits import MAX_FILE_BYTES, MAX_ROWS
from cardforge.store.content import old_formats
from cardforge.store.content.folder import ContentFolder, format_file
from cardforge.store.content.journal import STATE_FOLDER, digest
from cardforge.store.content.repository import Repository
from cardforge.store.content.snapshot import LastSync, Snapshot
from cardforge.store.database.files import StoredFiles
from cardforge.store.database.history import History

NewContent = Mapping[str, StoredFile | None]
NewFiles = Mapping[str, bytes | None]


class Session(Snapshot):
    def __init__(
        self, connection: Connection, content_folder: ContentFolder, is_shared: bool
    ) -> None:
        self.connection = connection
        self.stored = StoredFiles(connection, {})
        self.history = History(connection, content_folder.root)
        self.head = self.history.head()
        """As it was when the session began."""
        super().__init__(content_folder, is_shared)
        self.behind = self.last_sync.behind
        self.repository = Repository(content_folder.root)
        self._journal = content_folder.journal

    def is_in_step(self) -> bool:
        return (
            self.head is not None
            and self.last_sync.revisions[:1] == [self.head.token]
            and self.last_sync.digests == self.digests
            and self.last_sync.behind == self.behind
        )

    def is_clean(self) -> bool:
        """Tells whether there is nothing to sync, not even a file that waits."""
        return self.is_in_step() and not (self.behind or self.unsettled)

    def problems(self) -> list[str]:
        """Lists why files are unsettled, each cause once."""
        return list(dict.fromkeys(line for each in self.unsettled.values() for line in each.lines))

    def edits_for(self, new: NewContent) -> list[FileEdit]:
        return [edit for path in new if (edit := compare(path, self.stored.get(path), new[path]))]

    def record(
        self,
        summary: str,
        origin: Literal["command", "outside", "undo"],
        edits: list[FileEdit],
        new: NewContent,
        undoes: int | None = None,
        author: str | None = None,
    ) -> Change:
        for edit in edits:
            self.stored.save(edit, new[edit.path])
        return self.history.record(summary, origin, edits, undoes, author)

    def write_files(self, new: NewContent, other_files: NewFiles) -> list[str]:
        """Writes the files, and returns what to tell. This is the point of no return."""
        new = {path: new[path] for path in new if path not in self.unsettled}
        waiting = {path: each for path, each in self.unsettled.items() if path not in self.copies}
        old_games = old_formats.games_to_migrate(new, self.specs.values(), waiting)
        own = (path for path in self.files if path not in self.copies)
        old_files = {path: self.files[path] for path in own if game_of(path) in old_games}
        new = {path: self.stored.get(path) for path in old_files} | new
        files = {path: stored and _within_limits(path, stored) for path, stored in new.items()}
        expected = {f"content/{path}": self._digest_to_replace(path, files[path]) for path in files}
        digests = self.digests | {path: digest(data) for path, data in files.items()}
        last_sync = LastSync(
            revisions=[each.token for each in (self.history.head(), self.head) if each],
            digests={path: each for path, each in digests.items() if each},
            behind=self.behind,
            git_moves=self.repository.moves,
            git_moves_behind={path: self.last_sync.git_moves_for(path) for path in self.behind},
        )
        writes = {f"content/{path}": data for path, data in files.items()} | dict(other_files)
        writes |= old_formats.copies(self.folder.root, old_games, old_files)
        writes[self.last_sync_path] = json.dumps(vars(last_sync)).encode()
        self._journal.write(writes, expected)
        return old_formats.notices(old_games, old_files)

    def with_undo_copies(self, files: NewFiles, number: int) -> NewFiles:
        """Adds a copy of what these files replace, since templates have no history."""
        old = {path: self._journal.read(path) for path in files}
        kept = {path: (data and data.hex(), digest(files[path])) for path, data in old.items()}
        return {**files, self._undo_copies(number): json.dumps(kept).encode()} if files else {}

    def files_before(self, number: int) -> dict[str, bytes | None]:
        """Reads the other files that a change wrote here, as they were, unless edited since."""
        kept = json.loads(self._journal.read(self._undo_copies(number)) or "{}")
        return {
            path: None if old is None else bytes.fromhex(old)
            for path, (old, written) in kept.items()
            if self._journal.is_inside(path) and digest(self._journal.read(path)) == written
        }

    def _undo_copies(self, number: int) -> str:
        return f"{STATE_FOLDER}/replaced/{self.history.token_of(number)}.json"

    def _digest_to_replace(self, path: str, data: bytes | None) -> str | None:
        """Guards files that no `game.toml` declares, and the rest of the disk."""
        steps = path.replace("\\", "/").split("/")
        if len(steps) != 2 or any(step in ("", ".", "..") or ":" in step for step in steps):
            raise CardforgeError(f"the database names a file outside content/: {path}")
        if path in self.digests:
            return self.digests[path]
        stranger = self.folder.read(path)
        if stranger not in (None, data):
            raise CardforgeError(f"content/{path}: is in the way and not a deck; move it elsewhere")
        return digest(stranger)


def _within_limits(path: str, content: StoredFile) -> bytes:
    data = format_file(path, content)
    if len(content.rows) > MAX_ROWS or len(data) > MAX_FILE_BYTES:
        raise CardforgeError(
            f"content/{path}: would pass the limit of {MAX_ROWS:,} rows or 50 MB a file; "
            "use a second deck"
        )
    return data
