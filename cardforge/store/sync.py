"""Takes in what changed in the files, and writes out what colleagues changed.

Each file is merged with the database from the revision at which the two last agreed. One that
cannot be read, that would overrule a colleague, or that looks cut or stale is left unsettled until
someone says whose values stay.
"""

from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from functools import cached_property, reduce
from typing import Literal

from cardforge.model.change import NO_ROWS, Cell, FileEdit, StoredFile, compare, revert
from cardforge.model.errors import CardforgeError, listed, quoted
from cardforge.model.game import DERIVED, EDITIONS, FORMAT, DeckSpec, Kind
from cardforge.model.game_file import game_file_of, game_of, is_game_file
from cardforge.store.committed import Committed, steps_by_author
from cardforge.store.content import sections
from cardforge.store.content.changed_files import ChangedFile, as_meant, read_changed
from cardforge.store.content.folder import CutFile
from cardforge.store.content.snapshot import Unsettled
from cardforge.store.merge import merge, with_theirs
from cardforge.store.outside import MERGED, OutsideEdit, listed_once, tally
from cardforge.store.session import Session
from cardforge.words.replacing import reopened

Side = Literal["files", "database"]

Answers = Mapping[str, bool]
"""For each question of an unsettled file, whether the file wins."""


class Sync:
    def __init__(
        self, session: Session, prefer: Side | None = None, answers: Answers | None = None
    ) -> None:
        """Works out what is to be done, and writes nothing."""
        self._session, self._history = session, session.history
        self._prefer, self._answers = prefer, answers or {}
        self.in_files: dict[str, ChangedFile] = {}
        """Those that have changed, and can be read."""
        self.outdated: list[str] = []
        """Those that have not, but that colleagues have."""
        self._outcome: dict[str, StoredFile | None] = {}
        self._specs: dict[str, DeckSpec] = {}
        """By path, as the outcome declares them."""
        self._kept: dict[str, bytes | None] = {}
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
        for copy, path in session.copies.items():
            try:
                if session.unsettled.keys().isdisjoint((copy, path)) and session.head:
                    self._merge_copy(copy, path, session.head.number)
            except CardforgeError as problem:
                if prefer == "database":
                    self._put_away(copy)
                else:
                    session.unsettled[copy] = problem

    def write(self) -> list[str] | None:
        """Writes both sides. Returns what to tell the user, or None if there was nothing to do."""
        session = self._session
        session.behind = {path: self._token(path) for path in session.unsettled}
        edits = session.edits_for(self._outcome)
        stale = {path: content for path, content in self._outcome.items() if self._is_stale(path)}
        if session.is_in_step() and not (edits or stale or self._kept):
            return None
        if session.head is None:
            session.record("edited outside", "outside", edits, self._outcome)
        told = list(self._record(edits)) if session.head and edits else []
        self._notices += session.write_files(stale, self._kept)
        if self.outdated:
            files = ", ".join(f"content/{path}" for path in self.outdated)
            self._notices.append(f"Brought up to date from the shared database: {files}")
        return [*told, *self._notices]

    def _record(self, edits: list[FileEdit]) -> Iterator[str]:
        """Logs a change for each author whose commits brought edits, and one for the rest."""
        session, undos = self._session, list[str]()
        for author, step in steps_by_author(session, edits, self._outcome, self._specs):
            own = session.edits_for(step)
            summary = "edited outside: " + ", ".join(f"content/{edit.path}" for edit in own)
            summary += MERGED if any(map(self._is_merged, step)) else ""
            number = session.record(summary, "outside", own, step, author=author).number
            undos.insert(0, f"`cardforge undo {number}`")
            counts = "; ".join(f"content/{edit.path} ({tally(edit)})" for edit in own)
            yield f"Change {number}, edited outside{f' by {author}' if author else ''}: {counts}"
        yield from (f"warning: {each}; {listed(undos)} takes that back" for each in self._warnings)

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
        """Leaves a game in an old format unwritten, since its files are migrated together."""
        specs = {**self._specs, **self._session.specs}
        old = [path for path, spec in specs.items() if spec.game == game and spec.format < FORMAT]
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
        base = reduce(revert, self._history.edits_of(path, number or 0), stored)
        spec = self._session.specs.get(path) or self._specs.get(path)
        self.in_files[path] = as_meant(self.in_files[path], spec, base)
        ours = self.in_files[path].content
        if not (path in self._specs or is_game_file(path)):
            if stored:
                self._warnings.append(f"content/{path}: gone, as game.toml no longer declares it")
            return self._set_aside(path, None) if ours and compare(path, base, ours) else None
        if compare(path, base, ours) is None:
            return stored
        return self._merged(path, base, ours, stored, number or 0)

    def _merged(
        self,
        path: str,
        base: StoredFile | None,
        ours: StoredFile | None,
        stored: StoredFile | None,
        base_number: int,
    ) -> StoredFile | None:
        session, kind = self._session, self._kind(path)
        content, clashes, renamed = merge(base, ours, stored, kind)
        content = _with_columns(content, kind)
        edit = OutsideEdit(path, kind, stored, content, self._history)
        committed = Committed(session, path, self._specs.get(path))
        conflicts, doubts = [*clashes], dict[Cell, str]()
        if not self._is_own_write(path):
            if session.is_shared:
                is_drastic = kind is None or not (ours and ours.rows)
                conflicts += [*edit.against_colleagues(), *(edit.removed if is_drastic else ())]
            doubts = edit.doubts(self.in_files[path], session.files.get(path, b""), base_number)
        if conflicts and ours and kind is EDITIONS and ours != (own := _records_as_in(base, ours)):
            return self._merged(path, base, own, stored, base_number)
        if conflicts and session.is_shared and not self._prefer:
            # Typing a value back gives an earlier state too, but none that is newer than the base.
            file, is_passed_on = self.in_files[path].content, {*conflicts} <= {*clashes}
            if file is None or (
                (is_passed_on and edit.is_earlier_state(file.rows, base_number))
                or (committed.has_written(file) and edit.is_earlier_state(file.rows))
            ):
                self._notices.append(f"warning: content/{path}: {edit.giving_way(file, conflicts)}")
                return stored
        unsure = committed.without_gits_own(doubts, ours, stored) if doubts else []
        conflicts = list(dict.fromkeys([*conflicts, *unsure]))
        if self._prefer == "database" and edit.rows and not conflicts:
            return self._set_aside(path, stored)
        causes = "".join(f"{cause}, and " for cause in dict.fromkeys(map(doubts.get, unsure)))
        verdict = f"{causes if ours else 'is gone, and '}was not taken in"
        if lost := self._lost(path, edit, conflicts, self.in_files[path].lines, verdict):
            lacking = edit.removed if self._prefer else ()
            content = with_theirs(content, stored, [*lost, *lacking])
            content = content._replace(columns=content.columns or (stored or NO_ROWS).columns)
            self._set_aside(path, content)
            edit = OutsideEdit(path, kind, stored, content, self._history)
        if (warnings := list(edit.warnings())) and not session.is_shared and committed.has_file():
            warnings = []  # Another branch's deck is no loss.
        self._warnings += (f"content/{path}: {each}" for each in (*warnings, *edit.recoded_kinds()))
        if kind and not self._is_own_write(path):
            content = self._with_replaced_unapproved(path, edit, content, stored)
        if renamed:
            moves = listed_once(f"your new {each}" for each in renamed)
            self._notices.append(f"content/{path}: a colleague came first, so {moves}")
        return content if content.rows or (ours and (stored or not base)) else None

    def _with_replaced_unapproved(
        self, path: str, edit: OutsideEdit, content: StoredFile, stored: StoredFile | None
    ) -> StoredFile:
        """Reopens each approved term that was typed over. What comes through git stands."""
        if not (stored and (cells := edit.approved_terms())):
            return content
        spec, rows = self._specs[path], dict(content.rows)
        for id, _ in Committed(self._session, path, spec).without_gits_own(cells, content, stored):
            rows[id] = reopened(spec, stored.rows[id], rows[id])
            if rows[id] != content.rows[id]:
                term = quoted(rows[id][spec.kind.label])
                self._notices.append(f"content/{path}: {term} is a new term, and not yet approved")
        return content._replace(rows=rows)

    def _lost(
        self,
        path: str,
        edit: OutsideEdit,
        cells: list[Cell],
        lines: Mapping[str, int],
        verdict: str,
    ) -> list[Cell]:
        """Gives those of the cells that the database wins. An open question is an error."""
        if self._prefer:
            return cells if self._prefer == "database" else []
        places = (f":{lines[cell.id]}" if cell.id in lines else "" for cell in cells)
        questions = [
            f"content/{path}{place}: conflict: {edit.disagreement(cell)}"
            for cell, place in zip(cells, places, strict=True)
        ]
        if not self._answers.keys() >= set(questions):
            raise Unsettled(f"content/{path}", verdict, questions)
        return [cell for cell, q in zip(cells, questions, strict=True) if not self._answers[q]]

    def _merge_copy(self, copy: str, path: str, head: int) -> None:
        """Takes the edits of a cloud folder's conflicted copy, once they are answered for."""
        session, kind = self._session, self._kind(path)
        current, data = self._outcome.get(path, session.stored.get(path)), session.files[copy]
        spec = session.specs.get(path)
        named = spec and spec._replace(file=copy.partition("/")[2])
        content, lines, *_ = as_meant(read_changed(copy, named, data, current), spec, current)
        edit = OutsideEdit(path, kind, current, content, self._history)
        lacking = {*edit.stale_cells((content or NO_ROWS).rows, head), *edit.removed}
        if not (content and (own := [cell for cell in edit.cells if cell not in lacking])):
            return
        verdict = f"is a conflicted copy with edits that content/{path} lacks"
        lost = self._lost(copy, edit, own, lines, verdict)
        base, wanted = with_theirs(content, current, own), with_theirs(content, current, lost)
        self._outcome[path] = _with_columns(merge(base, wanted, current, kind).content, kind)
        self._put_away(copy)

    def _put_away(self, copy: str) -> None:
        kept = self._session.folder.journal.place_aside(copy, data := self._session.files[copy])
        self._kept |= {f"content/{copy}": None, kept: data}
        self._notices.append(f"content/{copy} is settled, and kept as {kept}")

    def _kind(self, path: str) -> Kind | None:
        return self._specs[path].kind if path in self._specs else None

    def _read(self, path: str, stored: StoredFile | None) -> ChangedFile:
        data, is_accepted = self._session.files.get(path), self._prefer == "files"
        spec = self._session.specs.get(path) or self._specs.get(path)
        if spec and path not in self._session.specs and (data or b"").startswith(BOM_UTF8):
            spec = spec._replace(format=FORMAT)  # The database's `game.toml` may still say less.
        try:
            file = read_changed(path, spec, data, stored, is_accepted)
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
            self._kept[kept := self._session.folder.journal.place_aside(path, data, folder)] = data
            self._notices.append(f"content/{path} is in step again; the old file is {kept}")
        elif content:
            self._notices.append(f"content/{path} is back from the database")
        return content

    def _is_stale(self, path: str) -> bool:
        file = self.in_files.get(path)
        return (
            not file or file.needs_writing or bool(compare(path, file.content, self._outcome[path]))
        )

    def _is_merged(self, path: str) -> bool:
        file = self.in_files.get(path)
        edit = compare(path, file.content, self._outcome[path]) if file else None
        return bool(edit and edit.rows)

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


def _records_as_in(base: StoredFile | None, editions: StoredFile) -> StoredFile:
    """Takes out what git did to the records of derived decks, which no one can be asked about."""
    rows = {**(base or NO_ROWS).rows, **editions.rows}
    records = [Cell(id) for id, row in rows.items() if str(row["edition"]).startswith(DERIVED)]
    return with_theirs(editions, base, records)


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
