"""A whole workspace as one ZIP file: its files as they are, and each table as JSON lines."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from cardforge.actions.editing.decks import bundled_files
from cardforge.model.errors import CardforgeError, counted, listed, quoted
from cardforge.model.files import replacing
from cardforge.store.content.journal import STATE_FOLDER
from cardforge.store.database import dump
from cardforge.store.database.schema import current_version
from cardforge.workspace import Workspace

FORMAT = 1

_MANIFEST = "cardforge-backup.json"
_TABLES = "database/"
_FOLDERS = ("content/", "templates/", f"{STATE_FOLDER}/replaced/")
_SETTINGS = ("cardforge.toml",)
_GIT_FILES = (".gitignore", ".gitattributes")
_SITTINGS = f"{STATE_FOLDER}/review-*.json"
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError
_MOST_BYTES = 4 * 1024**3
_SURELY_FITS, _MOST_GROWTH = 100 * 1024**2, 100


class BackupContents(NamedTuple):
    files: int
    changes: int
    playtests: int


def back_up(workspace: Workspace, file: Path) -> BackupContents:
    root = workspace.content_folder.root
    if any(file.resolve().is_relative_to(root / folder) for folder in _FOLDERS):
        raise CardforgeError(f"{file}: is inside what is to be backed up; choose another place")
    # Under the lock, so that the files and the tables are of one moment.
    with workspace.store.in_step() as session, replacing(file) as scratch:
        for problem in dict.fromkeys(session.unsettled.values()):
            workspace.notify(f"warning: saved as it is: {problem.lines[0]}")
        # A deck is the workspace's own wherever it lies; any other link may lead to anything.
        decks = [f"content/{path}" for path in session.files if path not in session.unsettled]
        found = dict.fromkeys([*_own_files(root), *decks])
        paths = [path for path in found if path in decks or _is_inside(root / path, root)]
        if links := [path for path in found if path not in paths]:
            workspace.notify(f"warning: left out links to other places: {listed(links)}")
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zip:
            zip.writestr(_MANIFEST, json.dumps({"format": FORMAT, "database": current_version()}))
            for path in paths:
                zip.write(root / path, path)
            for name, lines in dump.dumped(session.connection):
                with zip.open(_table_file(name), "w", force_zip64=True) as table:
                    table.writelines(lines)
        return BackupContents(len(paths), *dump.counts(session.connection))


def unsaved_work(workspace: Workspace, file: Path) -> str | None:
    """Words what a file holds beyond an earlier backup of this workspace."""
    root = workspace.content_folder.root
    with workspace.store.in_step() as session, suppress(CardforgeError), _opened(file) as zip:
        changes, games = dump.lacking(session.connection, lambda name: zip.open(_table_file(name)))
        # Decks and sittings live on in the log, and a file that has only moved is not lost.
        unlogged = (each for each in zip.infolist() if _is_unlogged(each.filename))
        gone = [each for each in unlogged if not (root / each.filename).exists()]
        here = (root / path for path in _own_files(root)) if gone else ()
        sums = {zlib.crc32(each.read_bytes()) for each in here if _is_inside(each, root)}
        files = [each.filename for each in gone if each.CRC not in sums]
        if changes:
            return "a backup with a history that this workspace lacks"
        lost = [counted(games, "playtest")] * bool(games) + files
        return f"a backup with what this workspace lacks: {listed(lost, most=3)}" if lost else None
    return "something other than a backup"


def restore(workspace: Workspace, file: Path) -> BackupContents:
    """Overwrites no one's work: the database is unused, and the folder new or left as it is."""
    store, journal = workspace.store, workspace.content_folder.journal
    files, tables = _unpacked(file)
    if not journal.is_unfinished():  # A killed restore's files are judged once they are whole.
        _writes(workspace, files)
    (journal.root / "output").mkdir(parents=True, exist_ok=True)
    with store.database.transaction() as connection:
        journal.recover()
        writes = _writes(workspace, files)
        if not writes and dump.holds_just(connection, tables):  # It was killed at its very end.
            return BackupContents(len(files), *dump.counts(connection))
        try:
            if not dump.is_unused(connection, tables if store.is_shared else None):
                raise CardforgeError(
                    f"{store.database.name}: is in use already; restore into an empty one"
                    if store.is_shared
                    else f"{journal.root}: has a history of its own; restore in a new, empty folder"
                )
            dump.load(connection, tables)
        except (ValueError, LookupError, TypeError, RecursionError):
            raise CardforgeError(f"{file}: is damaged; its tables cannot be read") from None
        if writes:
            journal.write(writes, {})
        contents = BackupContents(len(files), *dump.counts(connection))
    store.read()
    return contents


def _writes(workspace: Workspace, files: Mapping[str, bytes]) -> dict[str, bytes | None]:
    """Plans the writes: what `init` made gives way, and other files stay."""
    root, shipped = workspace.content_folder.root, bundled_files()
    here = {
        path: (root / path).read_bytes() for path in _own_files(root) if (root / path).is_file()
    }
    own = [
        path
        for path, data in here.items()
        if data != files.get(path)
        and path not in _GIT_FILES
        and not (path in shipped and data == shipped[path].read_bytes())
    ]
    if own and not workspace.store.is_shared:
        raise CardforgeError(f"{root / own[0]}: is in the way; restore in a new, empty folder")
    kept = here if own else _GIT_FILES
    stays = {path for path in here if path in kept or here[path] == files.get(path)}
    gone = (path for path in here if path.startswith("content/"))
    return {path: files.get(path) for path in (*files, *gone) if path not in stays}


def _own_files(root: Path) -> Iterator[str]:
    yield from (name for name in (*_SETTINGS, *_GIT_FILES) if (root / name).is_file())
    found = (file for folder in _FOLDERS for file in _files_under(root / folder, root, ()))
    yield from (file.relative_to(root).as_posix() for file in (*found, *root.glob(_SITTINGS)))


def _files_under(path: Path, root: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Yields a folder's files, also behind links. One that leads out of `root` is not entered."""
    if path.is_file() or (path.is_symlink() and not _is_inside(path, root)):
        yield path
    elif path.is_dir() and path.name != ".git" and (real := path.resolve()) not in above:
        for entry in sorted(path.iterdir()):
            yield from _files_under(entry, root, (*above, real))


def _is_inside(path: Path, root: Path) -> bool:
    real, home = Path(os.path.realpath(path)), root.resolve()
    return real.is_relative_to(home) and ".git" not in real.relative_to(home).parts


def _is_unlogged(name: str) -> bool:
    return name.startswith(("templates/", "content/")) and not name.endswith((".csv", "/game.toml"))


def _table_file(name: str) -> str:
    return f"{_TABLES}{name}.jsonl"


@contextmanager
def _opened(file: Path) -> Iterator[zipfile.ZipFile]:
    """Opens a backup that is within the limits. Damage that the block meets is refused too."""
    try:
        with zipfile.ZipFile(file) as zip:
            size = sum(each.file_size for each in zip.infolist())
            if size > min(_MOST_BYTES, max(_SURELY_FITS, _MOST_GROWTH * file.stat().st_size)):
                limit = f"4 GB, or {_MOST_GROWTH} times its size"
                raise CardforgeError(
                    f"{file}: unpacks to {size >> 20:,} MB, past the limit of {limit}"
                )
            versions = json.loads(_member(zip, _MANIFEST))
            if versions["format"] > FORMAT or versions["database"] > current_version():
                raise CardforgeError(f"{file}: was written by a newer cardforge; upgrade cardforge")
            yield zip
    except _DAMAGE:
        raise CardforgeError(f"{file}: is damaged, or not made by `cardforge backup`") from None


def _member(zip: zipfile.ZipFile, name: str) -> bytes:
    with zip.open(name) as member:  # Without a length, it would unpack more than was declared.
        return member.read(zip.getinfo(name).file_size + 1)


def _unpacked(file: Path) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """Reads the files by path, and the tables by name."""
    with _opened(file) as zip:
        names = [name for name in zip.namelist() if name != _MANIFEST and name[-1] != "/"]
        if strange := [name for name in names if not _belongs(name)]:
            raise CardforgeError(f"{file}: holds {quoted(strange[0])}, as no backup does")
        files = {name: _member(zip, name) for name in names}
    tables = [name for name in files if name.startswith(_TABLES)]
    return files, {Path(name).stem: files.pop(name) for name in tables}


def _belongs(name: str) -> bool:
    steps = PureWindowsPath(name).parts  # Which knows both kinds of slash.
    is_known = name.startswith((*_FOLDERS, _TABLES)) or name in (*_SETTINGS, *_GIT_FILES)
    is_known = is_known or fnmatchcase(name, _SITTINGS)
    return is_known and ".." not in steps and ".git" not in map(str.lower, steps)
