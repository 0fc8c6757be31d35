"""Takes in what changed in the files, and writes out what colleagues changed.

Each file is merged with the database from the revision at which the two last agreed. One that
cannot be read, or that would overrule a colleague, is left unsettled until `sync` is told what
to prefer.
"""

from codecs import BOM_UTF8
from functools import cached_property, reduce
from typing import Literal

from cardforge.model.change import FileEdit, StoredFile, compare, revert
from cardforge.model.errors import CardforgeError
from cardforge.model.game import DeckSpec, Kind
from cardforge.model.game_file import game_file_of, game_of, is_game_file
from cardforge.store.content import sections
from cardforge.store.content.changed_files import ChangedFile, read_changed, with_kept_columns
from cardforge.store.content.folder import CutFile
from cardforge.store.content.journal import STATE_FOLDER
from cardforge.store.merge import merge, with_theirs
from cardforge.store.outside import OutsideEdit, listed_once, tally
from cardforge.store.session import Session

Side = Literal["files", "database"]

_SETTLE = "`cardforge sync --prefer database` or `--prefer files` settles it"


class Sync:
    def __init__(self, session: Session, prefer: Side | None = None) -> None:
        """Works out what is to be done, and writes nothing."""
        self._session, self._history, self._prefer = session, session.history, prefer
        self.in_files: dict[str, ChangedFile] = {}
        """Those that have changed, and can be read."""
        self.outdated: list[str] = []
        """Those that have not, but that colleagues have."""
        self._outcome: dict[str, StoredFile | None] = {}
        self._specs: dict[str, DeckSpec] = {}
        """By path, as the outcome declares them."""
        self._kept: dict[str, bytes] = {}
        self._notices: list[str] = []
        self._warnings: list[str] = []

        stored = set(session.stored.paths())
        for path in sorted(filter(is_game_file, {*stored, *session.files})):
            self._settle(path)
            if path in session.unsettled:
                self._specs |= self._undisputed_decks(path)
        for path in sorted({*stored, *session.specs, *self._specs}):
            if path not in self._specs and (problem := session.unsettled.get(game_file_of(path))):
                session.unsettled.setdefault(path, problem)
            elif not is_game_file(path):
                self._settle(path)
        for path in list(session.unsettled):
            self._hold_old_game(game_of(path), session.unsettled[path])

    def write(self) -> list[str] | None:
        """Writes both sides. Returns what to tell the user, or None if there was nothing to do."""
        session = self._session
        session.behind = {path: self._token(path) for path in session.unsettled}
        edits = session.edits_for(self._outcome)
        stale = {path: content for path, content in self._outcome.items() if self._is_stale(path)}
        if session.is_in_step() and not (edits or stale):
            return None
        change = None
        if edits or session.head is None:
            summary = "edited outside: " + ", ".join(f"content/{edit.path}" for edit in edits)
            change = session.record(summary, "outside", edits, self._outcome)
        self._notices += session.write_files(stale, self._kept)
        if self.outdated:
            files = ", ".join(f"content/{path}" for path in self.outdated)
            self._notices.append(f"Brought up to date from the shared database: {files}")
        if not (change and session.head):
            return self._notices
        number = change.number
        counts = "; ".join(f"content/{edit.path} ({tally(edit)})" for edit in edits)
        undo = f"`cardforge undo {number}` takes that back"
        warnings = (f"warning: {each}; {undo}" for each in self._warnings)
        return [f"Change {number}, edited outside: {counts}", *warnings, *self._notices]

    def _settle(self, path: str) -> None:
        session = self._session
        if path in self._specs and path not in session.specs:
            session.look_at(path)
        try:
            session.require_settled(path)
            stored = session.stored.get
            if self._is_edited(path):
                content = self._outcome[path] = self._with_file(path, stored(path))
            elif path in self._changed_by_others:
                content = self._outcome[path] = stored(path)
                self.outdated.append(path)
            else:
                content = stored(path) if is_game_file(path) else None
            if content and is_game_file(path):
                self._specs |= {s.path: s for s in sections.to_game(path, content).specs.values()}
        except CardforgeError as problem:
            self._outcome.pop(path, None)
            session.unsettled[path] = problem

    def _undisputed_decks(self, game_file: str) -> dict[str, DeckSpec]:
        """Finds the decks whose files mean the same, whichever side's `game.toml` wins."""
        stored, here = self._session.stored.get(game_file), self._session.specs
        specs = sections.to_game(game_file, stored).specs.values() if stored else ()
        return {s.path: s for s in specs if s.path in here and _layout(s) == _layout(here[s.path])}

    def _hold_old_game(self, game: str, problem: CardforgeError) -> None:
        """Leaves a game in format 1 unwritten, since its files can only be migrated together."""
        specs = {**self._specs, **self._session.specs}
        old = [path for path, spec in specs.items() if spec.game == game and not spec.is_escaped]
        if old and any(game_of(path) == game and self._is_stale(path) for path in self._outcome):
            for path in (game_file_of(game), *old):
                self._outcome.pop(path, None)
                self._session.unsettled.setdefault(path, problem)
            self.outdated = [path for path in self.outdated if path in self._outcome]

    def _with_file(self, path: str, stored: StoredFile | None) -> StoredFile | None:
        try:
            ours = self._read(path, stored).content
        except CardforgeError:
            if self._prefer != "database":
                raise
            return self._set_aside(path, stored)
        number = self._history.number_of(self._token(path))
        if number is None and self._session.head:
            return self._joined(path, ours, stored)
        last_sync = self._session.last_sync
        known = {*self._session.specs, *last_sync.digests, *last_sync.behind}
        if ours and path in self._specs and path not in known:
            # No deck of ours, but a file in the way of a colleague's.
            return self._set_aside(path, stored) if compare(path, ours, stored) else stored
        since = list(self._history.edits_of(path, number or 0))
        base = reduce(revert, since, stored)
        if ours and base:
            self.in_files[path] = with_kept_columns(self.in_files[path], base)
            ours = self.in_files[path].content
        if not (path in self._specs or is_game_file(path)):
            if stored:
                self._warnings.append(f"content/{path}: gone, as game.toml no longer declares it")
            return self._set_aside(path, None) if ours and compare(path, base, ours) else None
        if compare(path, base, ours) is None:
            return stored
        return self._merged(path, base, ours, stored, since)

    def _merged(
        self,
        path: str,
        base: StoredFile | None,
        ours: StoredFile | None,
        stored: StoredFile | None,
        since: list[FileEdit],
    ) -> StoredFile | None:
        kind = self._specs[path].kind if path in self._specs else None
        content, clashes, renumbered = merge(base, ours, stored, kind)
        content = _with_columns(content, kind)
        edit = OutsideEdit(path, kind, stored, content, self._history)
        if self._session.is_shared and not self._is_own_write(path):
            is_drastic = kind is None or not (ours and ours.rows)
            clashes += [*edit.against_colleagues(), *(edit.removed if is_drastic else ())]
        conflicts = list(dict.fromkeys(clashes))
        if self._prefer == "database" and edit.rows:
            if not conflicts:
                return self._set_aside(path, stored)
            content = with_theirs(content, stored, [*conflicts, *edit.removed])
            self._set_aside(path, content)
            edit = OutsideEdit(path, kind, stored, content, self._history)
        elif conflicts and self._prefer is None:
            if ours is None:
                self._notices.append(
                    f"warning: content/{path}: was gone, and is back from the shared database; "
                    "`cardforge decks delete` removes a deck for everyone"
                )
                return stored
            if not edit.is_old_copy(ours, base, since, conflicts):
                lines = edit.conflicts(conflicts, self.in_files[path].lines)
                raise CardforgeError(*lines, f"content/{path}: was not taken in; {_SETTLE}")
            self._notices.append(
                f"warning: content/{path}: was an old copy, and now follows the shared database "
                f"again: {listed_once(edit.disagreement(cell) for cell in conflicts)}; "
                "if you meant that, do it with `cardforge set`, `remove` or `undo`"
            )
            return stored
        self._warnings += (f"content/{path}: {each}" for each in edit.warnings())
        if renumbered:
            moves = listed_once(f"{old} → {new}" for old, new in renumbered.items())
            self._notices.append(
                f"content/{path}: a colleague took your new cards' numbers: {moves}"
            )
        return content if content.rows or (ours and (stored or not base)) else None

    def _read(self, path: str, stored: StoredFile | None) -> ChangedFile:
        data, is_accepted = self._session.files.get(path), self._prefer == "files"
        spec = self._session.specs.get(path) or self._specs.get(path)
        if spec and path not in self._session.specs and (data or b"").startswith(BOM_UTF8):
            spec = spec._replace(is_escaped=True)  # The database's `game.toml` may still say 1.
        try:
            file = read_changed(path, spec, data, None if is_accepted else stored)
        except CutFile as cut:
            if not is_accepted and (stored or (data or b"").strip()):
                raise
            file = read_changed(path, spec, cut.rest, None)._replace(needs_writing=True)
        self.in_files[path] = file
        return file

    def _joined(
        self, path: str, ours: StoredFile | None, stored: StoredFile | None
    ) -> StoredFile | None:
        """Takes from a newcomer's file, whose age is unknown, only what the team never had."""
        past = list(self._history.edits_of(path))
        joined = stored if stored or past else ours
        if ours and stored and is_game_file(path):
            known = {*stored.rows, *(row.id for edit in past for row in edit.rows)}
            novel = {id: row for id, row in ours.rows.items() if id not in known}
            joined = StoredFile(stored.columns, {**stored.rows, **novel})
        if ours and compare(path, ours, joined):
            self._set_aside(path, joined, "before-joining")
        return joined

    def _set_aside(
        self, path: str, content: StoredFile | None, folder: str = "set-aside"
    ) -> StoredFile | None:
        """Keeps a copy of the file whose place `content` takes."""
        if data := self._session.files.get(path):
            self._kept[kept := f"{STATE_FOLDER}/{folder}/{path}"] = data
            self._notices.append(f"content/{path} now follows the database; the old file is {kept}")
        elif content:
            self._notices.append(f"content/{path} is back from the database")
        return content

    def _is_stale(self, path: str) -> bool:
        file = self.in_files.get(path)
        return (
            not file or file.needs_writing or bool(compare(path, file.content, self._outcome[path]))
        )

    def _is_edited(self, path: str) -> bool:
        # New declarations may give a deck's old text another meaning.
        is_untouched = self._is_as_synced(path) and self._has_old_digest(game_file_of(path))
        return not is_untouched or self._session.last_sync.revisions[:1] != [self._base_token]

    def _is_own_write(self, path: str) -> bool:
        """Tells whether the file was written by a command that died before its commit."""
        return self._is_as_synced(path) and self._base_token != self._session.last_sync.revisions[0]

    def _is_as_synced(self, path: str) -> bool:
        return self._has_old_digest(path) and path not in self._session.last_sync.behind

    def _has_old_digest(self, path: str) -> bool:
        return self._session.digests.get(path) == self._session.last_sync.digests.get(path)

    def _token(self, path: str) -> str:
        """Finds the revision at which the file was last in step; empty if that is unknown."""
        token = self._session.last_sync.behind.get(path, self._base_token)
        is_known = self._session.is_shared or self._history.number_of(token) is not None
        return token if is_known else self._base_token

    @cached_property
    def _base_token(self) -> str:
        session = self._session
        if not session.is_shared:
            # No one else writes here, so files from another time were put back on purpose.
            return session.head.token if session.head else ""
        known = (t for t in session.last_sync.revisions if self._history.number_of(t) is not None)
        return next(known, "")

    @cached_property
    def _changed_by_others(self) -> set[str]:
        return self._history.paths_changed(self._history.number_of(self._base_token) or 0)


def _layout(spec: DeckSpec) -> object:
    return spec.kind.key, [*spec.kind.fields.values()]


def _with_columns(content: StoredFile, kind: Kind | None) -> StoredFile:
    if kind is None:
        return content
    rows = {
        id: row
        if row.keys() == kind.fields.keys()
        else {name: row.get(name, field.default) for name, field in kind.fields.items()}
        for id, row in content.rows.items()
    }
    return StoredFile(kind.columns, rows)
