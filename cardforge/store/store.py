"""The database and `content/` as one: what is read is in step, and a change writes both."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection

from cardforge.model.catalog import Catalog
from cardforge.model.change import StoredFile
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Row
from cardforge.model.game import DeckSpec
from cardforge.model.game_file import game_of, is_game_file
from cardforge.store.content.folder import ContentFolder
from cardforge.store.content.journal import FileInUse
from cardforge.store.database import exports
from cardforge.store.database.connection import Database
from cardforge.store.database.files import StoredFiles
from cardforge.store.database.history import History, Revision
from cardforge.store.draft import Draft, rows_of
from cardforge.store.session import Session
from cardforge.store.shared_files import SharedFiles
from cardforge.store.sync import Answers, Side, Sync


class Store:
    def __init__(
        self,
        content_folder: ContentFolder,
        shared_url: str | None,
        shipped: Path,
        notify: Callable[[str], None],
    ) -> None:
        self.database = Database(content_folder.root, shared_url)
        self.is_shared = shared_url is not None
        self._content_folder = content_folder
        self._shipped = shipped
        self._notify = notify
        self._told: set[str] = set()
        self._loaded: tuple[Revision | None, dict[str, StoredFile | None]] = (None, {})

    def read(self) -> Catalog:
        self.share_files()
        # Most of the time nothing has changed, and a reader need not wait for the write lock.
        if not self._content_folder.journal.is_unfinished():
            with self.database.reading() as connection:
                try:
                    session = Session(connection, self._content_folder, self.is_shared)
                    if session.is_clean():
                        return self._catalog(session)
                except CardforgeError:
                    pass  # A writer may be half-way; a real fault shows again under the lock.
        with self.in_step() as session:
            return self._catalog(session)

    @contextmanager
    def change(self, summary: str, dry_run: bool = False) -> Iterator[Draft]:
        is_written = False
        self.share_files()
        try:
            with self.in_step() as session:
                session.stored.loaded = self._loaded_at(session.head)
                draft = Draft(session, summary)
                yield draft
                draft.edits = session.edits_for(draft.new_content)
                if not dry_run:
                    links = self._links_removed(draft)
                    self._loaded = (None, {})  # In case the writing fails.
                    notices = _write(session, draft)
                    is_written = draft.change is not None
                    self._loaded = (session.history.head(), session.stored.loaded)
                    for notice in (*notices, *session.repository.mend_settings()):
                        self._notify(notice)
                    for path, target in links.items():
                        self._notify(f"warning: content/{path} was a link; {target} stays as it is")
            if is_written:
                self.share_files(deleted=[p for p, data in draft.new_files.items() if data is None])
        except CardforgeError as error:
            if not is_written:
                raise
            self._notify(
                f"warning: {error}. The change is safe in content/, and will be taken in from there"
            )

    def shared_files(self, connection: Connection) -> SharedFiles:
        return SharedFiles(connection, self._content_folder.root, self._shipped)

    def share_files(self, prefer: Side | None = None, deleted: Collection[str] = ()) -> None:
        """Exchanges templates, art and wording with a shared database."""
        if not self.is_shared:
            return
        with self.database.reading() as connection:
            files = self.shared_files(connection)
        if files.to_send or files.to_fetch or (prefer and files.conflicts):
            with self.database.transaction() as connection:
                files = self.shared_files(connection)
                for notice in files.exchange(prefer, deleted):
                    self._notify(notice)
        files.remember()
        for problem in () if prefer else files.problems():
            self._warn_once(problem)

    @contextmanager
    def history(self) -> Iterator[History]:
        with self.database.reading() as connection:
            yield History(connection, self._content_folder.root)

    @contextmanager
    def locked(self) -> Iterator[Session]:
        with self.database.transaction() as connection:
            self._content_folder.journal.recover()
            yield Session(connection, self._content_folder, self.is_shared)

    @contextmanager
    def in_step(
        self, prefer: Side | None = None, answers: Answers | None = None
    ) -> Iterator[Session]:
        """Holds the lock, with every file either in step or among the session's unsettled."""
        in_use: dict[str, CardforgeError] = {}
        while True:
            is_syncing = False
            try:
                with self.locked() as session:
                    is_syncing = True
                    session.unsettled |= in_use
                    # Committed by itself, so that it stands whatever becomes of the command.
                    plan = None if session.is_clean() else Sync(session, prefer, answers)
                    messages = plan.write() if plan else None
                    is_syncing = False
                    if messages is None:
                        yield session
                        return
                    for message in messages:
                        self._notify(message)
            except FileInUse as error:
                path = error.path.removeprefix("content/")
                if not is_syncing or path in (error.path, *in_use):
                    raise
                in_use[path] = error

    def _links_removed(self, draft: Draft) -> dict[str, Path]:
        """Finds the links that a change removes: a renamed deck gets a file of its own."""
        gone = (edit.path for edit in draft.edits if edit.columns_after is None)
        files = {path: self._content_folder.path / path for path in gone}
        return {path: file.resolve() for path, file in files.items() if file.is_symlink()}

    def _catalog(self, session: Session) -> Catalog:
        def rows(spec: DeckSpec) -> list[Row]:
            session.require_settled(spec.path)
            with self.database.reading() as connection:
                head = History(connection, self._content_folder.root).head()
                return rows_of(spec, StoredFiles(connection, self._loaded_at(head)).get(spec.path))

        # Unlike a deck's trouble, these would not show when a deck is read.
        for path, problem in session.unsettled.items():
            if path in session.copies or (
                is_game_file(path) and game_of(path) not in session.broken
            ):
                self._warn_once(problem.lines[-1])
        return Catalog(session.games, rows, session.broken)

    def _warn_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._notify(f"warning: {message}")

    def _loaded_at(self, head: Revision | None) -> dict[str, StoredFile | None]:
        """Gives the files loaded at this revision, since one command reads a deck several times."""
        if self._loaded[0] != head:
            self._loaded = (head, {})
        return self._loaded[1]


def _write(session: Session, draft: Draft) -> list[str]:
    """Logs the draft and writes its files. Returns what to tell the user."""
    if draft.undoes is None:
        for edit in draft.edits:
            session.require_settled(edit.path)
    if draft.edits or draft.new_files:
        draft.change = session.record(
            draft.summary,
            "command" if draft.undoes is None else "undo",
            draft.edits,
            draft.new_content,
            draft.undoes,
            draft.author,
        )
    if draft.spreadsheet:
        exports.add(session.connection, draft.spreadsheet, draft.change)
    if draft.change is None:
        return []
    changed = {edit.path: draft.new_content[edit.path] for edit in draft.edits}
    other_files = session.with_undo_copies(draft.new_files, draft.change.number)
    return session.write_files(changed, other_files)
