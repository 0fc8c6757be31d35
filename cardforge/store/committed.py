"""Which of a file's edits came through git, and so are meant, and who made them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from cardforge.model.change import NO_ROWS, Cell, FileEdit, StoredFile, compare
from cardforge.model.errors import CardforgeError
from cardforge.model.game import DeckSpec
from cardforge.store.content.changed_files import read_changed
from cardforge.store.merge import with_theirs
from cardforge.store.session import NewContent, Session

_COMING_IN = ("HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD")
_MOST_COMMITS = 50


class Committed:
    """The versions that git has had of one file since it was last settled."""

    def __init__(self, session: Session, path: str, spec: DeckSpec | None) -> None:
        self._git, self._path, self._spec = session.repository, path, spec
        self._data = session.files.get(path)
        self._moves = self._git.moves - max(1, session.last_sync.git_moves_for(path))
        self._parsed: dict[bytes | None, StoredFile | None] = {}

    def has_file(self) -> bool:
        """Tells whether some commit has the file just as it is."""
        return bool(self._data and self._git.has_committed(self._path, self._data))

    def has_written(self, file: StoredFile) -> bool:
        """Tells whether a switch, a pull or a stash has put the file there, rather than a hand."""
        has_moved = self._moves > 0 and not self._git.was_last_committing()
        return has_moved and file.rows == (self._at("HEAD") or NO_ROWS).rows

    def without_gits_own(
        self, cells: Iterable[Cell], file: StoredFile | None, stored: StoredFile | None
    ) -> list[Cell]:
        """Leaves out what a switch or a merge did, also if the file has been edited since."""
        if self.has_file():
            return []
        left = [f"HEAD@{{{move}}}" for move in range(1, min(self._moves, _MOST_COMMITS) + 1)]
        now = [self._at(each) for each in _COMING_IN if each == "HEAD" or self._has(each)]
        was = [self._at(each) for each in ("HEAD", *left, *(["refs/stash"] if left else []))]
        return [
            cell
            for cell in cells
            if not (_is_among(cell, file, now) and _is_among(cell, stored, was))
        ]

    def authors(self, edit: FileEdit, outcome: StoredFile | None) -> dict[Cell, str | None]:
        """Finds whose commit gave each cell of the edit its value, if anyone's did."""
        found = dict[Cell, str | None].fromkeys(edit.cells() or [Cell("")])
        since = f"HEAD@{{{self._moves}}}"
        commits = self._git.commits(self._path, since, _MOST_COMMITS) if self._moves > 0 else ()
        for commit, author in commits:
            after = self._at(commit)
            made = compare(self._path, self._at(f"{commit}^"), after)
            for cell in made.cells() if made else ():
                if found.get(cell, "") is None and _is_among(cell, outcome, [after]):
                    found[cell] = author
        return found

    def _has(self, revision: str) -> bool:
        return self._git.file(revision, self._path) is not None

    def _at(self, revision: str) -> StoredFile | None:
        if (data := self._git.file(revision, self._path)) not in self._parsed:
            self._parsed[data] = None
            with suppress(CardforgeError):
                self._parsed[data] = read_changed(self._path, self._spec, data, None).content
        return self._parsed[data]


def steps_by_author(
    session: Session, edits: Iterable[FileEdit], outcome: NewContent, specs: Mapping[str, DeckSpec]
) -> Iterator[tuple[str | None, NewContent]]:
    """Yields each author with the files as that one's edits leave them. None is whoever is here."""
    authors = {
        edit.path: Committed(session, edit.path, specs.get(edit.path)).authors(
            edit, outcome[edit.path]
        )
        for edit in edits
    }
    waiting = list(dict.fromkeys(by for cells in authors.values() for by in cells.values()))
    while waiting:
        author, step = waiting.pop(0), {}
        for path, cells in authors.items():
            if author in cells.values():
                step[path] = outcome[path]
                if later := [cell for cell, by in cells.items() if by in waiting]:
                    stored = session.stored.get(path)
                    step[path] = with_theirs(outcome[path] or stored or NO_ROWS, stored, later)
        if session.edits_for(step):
            yield author, step


def _is_among(cell: Cell, file: StoredFile | None, versions: Iterable[StoredFile | None]) -> bool:
    value = cell.value_in((file or NO_ROWS).rows)
    return any(cell.value_in((each or NO_ROWS).rows) == value for each in versions)
