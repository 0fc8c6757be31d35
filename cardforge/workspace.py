"""Finding a workspace, and opening its content for reading or for one change."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Row
from cardforge.model.game import DeckSpec
from cardforge.store.content.folder import ContentFolder
from cardforge.store.content.journal import DATABASE_FILE, STATE_FOLDER, FileInUse
from cardforge.store.content.snapshot import Snapshot

if TYPE_CHECKING:
    from cardforge.store.draft import Draft
    from cardforge.store.store import Store

DATABASE_VARIABLE = "CARDFORGE_DB"


def bundled_folder() -> Path:
    """Finds the shipped games: in the wheel or, for an editable install, in the checkout."""
    package = Path(__file__).resolve().parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


def is_workspace(folder: Path) -> bool:
    """Tells whether a folder has games, or has had some that `undo` can bring back."""
    has_remains = (folder / "content").is_dir() or (folder / STATE_FOLDER).is_dir()
    return any(folder.glob("content/*/game.toml")) or (
        has_remains and (folder / DATABASE_FILE).is_file()
    )


class Workspace:
    """A folder with `content/` and `templates/`; outside one, the bundled games, read-only."""

    def __init__(self, root: Path | None, notify: Callable[[str], None] | None = None) -> None:
        self.root = root
        self.notify = notify or (lambda message: None)
        home = root or bundled_folder()
        self.content_folder = ContentFolder(home)
        self.templates_dir = home / "templates"
        self.output_dir = (root or Path()) / "output"

    @classmethod
    def find(
        cls, directory: Path | None = None, notify: Callable[[str], None] | None = None
    ) -> "Workspace":
        """Finds the workspace at `directory` (or the current folder), or the nearest above it."""
        if directory is not None and not directory.is_dir():
            raise CardforgeError(f"{directory}: no such folder; `cardforge init` makes a workspace")
        start = (directory or Path.cwd()).resolve()
        workspace = cls(next(filter(is_workspace, (start, *start.parents)), None), notify)
        if workspace.root is None and directory is not None:
            workspace.output_dir = directory / "output"
        return workspace

    def declared(self) -> Catalog:
        """Reads the files as they are, without a look at the database."""
        return Snapshot(self.content_folder, bool(os.environ.get(DATABASE_VARIABLE))).catalog()

    def read(self) -> Catalog:
        """Reads the decks from the database, after it has taken in what changed outside."""
        return self.store.read() if self.has_store() else self.declared()

    def has_store(self) -> bool:
        """Tells whether there is a database, or one can be made."""
        if self.root is None:
            return False
        has_database = os.environ.get(DATABASE_VARIABLE) or (self.root / DATABASE_FILE).exists()
        return bool(has_database) or os.access(self.root, os.W_OK)

    def read_for_printing(self) -> Catalog:
        """Does as `read`, but spares the import of SQLAlchemy if the files are as last settled."""
        if os.environ.get(DATABASE_VARIABLE) or self.content_folder.journal.is_unfinished():
            return self.read()
        files = Snapshot(self.content_folder, is_shared=False)
        has_database = self.root and (self.root / DATABASE_FILE).exists()
        if not files.unsettled and (files.is_as_settled() or not has_database):
            return files.catalog()
        settled = self.read()

        def rows(spec: DeckSpec) -> Sequence[Row]:
            try:
                return settled.deck(spec.name).rows
            except FileInUse:  # It is sound, and only waits for the ids of its new rows.
                return files.catalog().deck(spec.name).rows

        return Catalog(settled.games, rows, settled.broken)

    def change(self, summary: str, dry_run: bool = False) -> AbstractContextManager["Draft"]:
        """Locks the store and yields a draft, which becomes one logged change if all goes well."""
        return self.store.change(summary, dry_run)

    def consists_of(self, file: Path) -> bool:
        """Tells whether a file is the database, a deck's or a `game.toml`, under whatever name."""
        content = self.content_folder.path
        decks = (content / spec.path for spec in self.declared().specs.values())
        own = (content.with_name(DATABASE_FILE), *content.glob("*/game.toml"), *decks)
        return any(each.exists() and file.samefile(each) for each in own)

    def writable_root(self) -> Path:
        if self.root is None:
            raise CardforgeError(
                "this folder is not in a workspace; run `cardforge init` to make one, "
                "or name one with -C DIR"
            )
        return self.root

    @cached_property
    def store(self) -> "Store":
        self.writable_root()
        from cardforge.store.store import Store

        shared_url = os.environ.get(DATABASE_VARIABLE) or None
        return Store(self.content_folder, shared_url, bundled_folder(), self.notify)
