"""One look at the files under `content/`, beside what they were when last settled."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError, and_more
from cardforge.model.fields import Row
from cardforge.model.game import DeckSpec, Game
from cardforge.model.game_file import GAME_FILE, game_file_of, game_of
from cardforge.store.content.folder import ContentFolder, parse_file, parse_game_file, with_ids
from cardforge.store.content.journal import STATE_FOLDER, digest

_NAMED = 10
_SETTLE = "`cardforge sync` asks row by row; `--prefer database` or `--prefer files` settles all"
# What cloud folders put after a name: " (conflicted copy)", " 2", ".sync-conflict-…", "-LAPTOP".
_COPY_MARK = r"([ .(].*|.*(?i:[ck]onflic?k?t).*|-[A-Z][A-Z\d-]{3,})"


class Unsettled(CardforgeError):
    """A file that waits for someone to say, for each of `questions`, whose value stays."""

    def __init__(self, place: str, verdict: str, questions: Sequence[str]) -> None:
        self.verdict, self.questions = f"{place}: {verdict}", questions
        more = (f"{place}: {line}" for line in and_more(len(questions), _NAMED, "conflict"))
        super().__init__(*questions[:_NAMED], *more, f"{self.verdict}; {_SETTLE}")


@dataclass(frozen=True)
class LastSync:
    """What a workspace remembers of its last write."""

    revisions: list[str] = field(default_factory=list)
    """The revision that the files were written at, then the one before, in case the process
    died between writing the files and committing."""
    digests: dict[str, str | None] = field(default_factory=dict)
    behind: dict[str, str] = field(default_factory=dict)
    """The files that are unsettled, each with the revision at which it was last in step."""
    git_moves: int = 0
    """How often git's HEAD had moved by then."""
    git_moves_behind: dict[str, int] = field(default_factory=dict)
    """The same, for each file that is `behind`."""

    def git_moves_for(self, path: str) -> int:
        return self.git_moves_behind.get(path, self.git_moves)


class Snapshot:
    """Needs no database. All paths are those under `content/`."""

    def __init__(self, folder: ContentFolder, is_shared: bool) -> None:
        self.folder, self.is_shared = folder, is_shared
        self.last_sync_path = f"{STATE_FOLDER}/{'shared' if is_shared else 'local'}.json"
        self.last_sync = LastSync()
        with suppress(OSError, ValueError, TypeError):
            remembered = json.loads((folder.root / self.last_sync_path).read_bytes())
            self.last_sync = LastSync(**remembered)
        self.files: dict[str, bytes] = {}
        self.digests: dict[str, str | None] = {}
        self.unsettled: dict[str, CardforgeError] = {}
        """Why a file cannot be brought into step. It stops only the commands that need it."""
        self.games: dict[str, Game] = {}
        self.broken: dict[str, CardforgeError] = {}
        """The games whose `game.toml` cannot be read."""
        found = (game_file_of(file.parent.name) for file in folder.path.glob(f"*/{GAME_FILE}"))
        # Of two games with the same decks, the one that was there before is the original.
        for path in sorted(found, key=lambda path: (self._is_new(path), len(path), path)):
            self._read_game(path)
        self.games = dict(sorted(self.games.items()))
        self.specs = {s.path: s for game in self.games.values() for s in game.specs.values()}
        """As the files declare them."""
        self.copies = dict(self._copies())
        """A cloud folder's conflicted copies, each with its original."""
        for path in (*self.specs, *self.copies):
            self.look_at(path)

    def look_at(self, path: str) -> None:
        try:
            if (data := self.folder.read(path)) is not None:
                self.files[path], self.digests[path] = data, digest(data)
        except CardforgeError as error:
            self.unsettled[path] = error

    def is_as_settled(self) -> bool:
        return self.last_sync.digests == self.digests and not self.last_sync.behind

    def require_settled(self, path: str) -> None:
        if problem := self.unsettled.get(path):
            raise problem

    def catalog(self) -> Catalog:
        """Gives the decks as the files have them."""
        return Catalog(self.games, self._rows, self.broken)

    def _rows(self, spec: DeckSpec) -> list[Row]:
        self.require_settled(spec.path)
        rows = parse_file(spec, self.files[spec.path])[1] if spec.path in self.files else []
        return list(with_ids(spec, rows).rows.values())

    def _is_new(self, path: str) -> bool:
        return path not in self.last_sync.digests or path in self.last_sync.behind

    def _read_game(self, path: str) -> None:
        self.look_at(path)
        try:
            self.require_settled(path)
            game = parse_game_file(path, self.files.get(path, b""))
        except CardforgeError as error:
            self.broken[game_of(path)] = error
            return
        for other in self.games.values():
            if twice := [name for name in game.specs if name in other.specs]:
                self.unsettled[path] = CardforgeError(
                    f"content/{path}: is left out, as {other.name} has a deck '{twice[0]}' too; "
                    "rename its decks or, if the folder is a copy, `cardforge import` what you "
                    "need of it and move it away"
                )
                return
        self.games[game.name] = game

    def _copies(self) -> Iterator[tuple[str, str]]:
        # The longest first, since one deck's name may start another's.
        originals = sorted([*self.specs, *map(game_file_of, self.games)], key=len, reverse=True)
        for game in self.games:
            there = {f"{game}/{file.name}" for file in (self.folder.path / game).iterdir()}
            for path in sorted(there.difference(originals)):
                for original in originals:
                    stem, _, ending = original.rpartition(".")
                    if path.startswith(stem) and path.endswith(f".{ending}"):
                        if re.fullmatch(_COPY_MARK, path[len(stem) : -len(ending) - 1]):
                            yield path, original
                        break
