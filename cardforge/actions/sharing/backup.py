"""A whole workspace as one ZIP file: its files as they are, and each table as JSON lines."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from cardforge.actions.editing.decks import bundled_files
from cardforge.model.errors import CardforgeError, quoted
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
_MOST_BYTES = 4 * 1024**3


class BackupContents(NamedTuple):
    files: int
    changes: int
    playtests: int


def back_up(workspace: Workspace, file: Path) -> BackupContents:
    root = workspace.content_folder.root
    if any(file.resolve().is_relative_to(root / folder) for folder in _FOLDERS):
        raise CardforgeError(f"{file}: is inside what is to be backed up; choose another place")
    if file.exists() and not _is_backup(file):
        raise CardforgeError(f"{file}: is there already, and is no backup; choose another name")
    # Under the lock, so that the files and the tables are of one moment.
    with workspace.store.in_step() as session, replacing(file) as scratch:
        for problem in dict.fromkeys(session.unsettled.values()):
            workspace.notify(f"warning: saved as it is: {problem.lines[0]}")
        paths = list(_own_files(root))
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zip:
            zip.writestr(_MANIFEST, json.dumps({"format": FORMAT, "database": current_version()}))
            for path in paths:
                zip.write(root / path, path)
            for name, lines in dump.dumped(session.connection):
                with zip.open(f"{_TABLES}{name}.jsonl", "w", force_zip64=True) as table:
                    table.writelines(lines)
        return BackupContents(len(paths), *dump.counts(session.connection))


def restore(workspace: Workspace, file: Path) -> BackupContents:
    """Overwrites no one's work: the database is unused, and the folder new or left as it is."""
    store, journal = workspace.store, workspace.content_folder.journal
    files, tables = _unpacked(file)
    writes = _writes(workspace, files)
    (journal.root / "output").mkdir(parents=True, exist_ok=True)
    with store.database.transaction() as connection:
        journal.recover()
        if not dump.is_unused(connection, tables if store.is_shared else None):
            raise CardforgeError(
                f"{store.database.name}: is in use already; restore into an empty one"
                if store.is_shared
                else f"{journal.root}: has a history of its own; restore in a new, empty folder"
            )
        try:
            dump.load(connection, tables)
        except ValueError:
            raise CardforgeError(f"{file}: is damaged; its tables cannot be read") from None
        if writes:
            journal.write(writes, {})
        contents = BackupContents(len(files), *dump.counts(connection))
    store.read()
    return contents


def _writes(workspace: Workspace, files: Mapping[str, bytes]) -> dict[str, bytes | None]:
    """Plans the writes: what `init` made gives way, and other files stay."""
    root, shipped = workspace.content_folder.root, bundled_files()
    here = {path: (root / path).read_bytes() for path in _own_files(root)}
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
    for folder in _FOLDERS:
        yield from (file.relative_to(root).as_posix() for file in _files_under(root / folder, ()))


def _files_under(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Yields a folder's files, also those behind links, which a backup must not depend on."""
    if folder.is_dir() and (real := folder.resolve()) not in above:
        for entry in sorted(folder.iterdir()):
            if entry.is_file():
                yield entry
            elif entry.name != ".git":
                yield from _files_under(entry, (*above, real))


def _is_backup(file: Path) -> bool:
    return zipfile.is_zipfile(file) and zipfile.Path(file, _MANIFEST).exists()


def _unpacked(file: Path) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """Reads the files by path, and the tables by name."""
    try:
        with zipfile.ZipFile(file) as zip:
            versions = json.loads(zip.read(_MANIFEST))
            if versions["format"] > FORMAT or versions["database"] > current_version():
                raise CardforgeError(f"{file}: was written by a newer cardforge; upgrade cardforge")
            if sum(each.file_size for each in zip.infolist()) > _MOST_BYTES:
                raise CardforgeError(f"{file}: past the limit of 4 GB unpacked")
            names = [name for name in zip.namelist() if name != _MANIFEST and name[-1] != "/"]
            if strange := [name for name in names if not _belongs(name)]:
                raise CardforgeError(f"{file}: holds {quoted(strange[0])}, as no backup does")
            files = {name: zip.read(name) for name in names}
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        TypeError,
        ValueError,
        RuntimeError,
    ):
        raise CardforgeError(f"{file}: is damaged, or not made by `cardforge backup`") from None
    return files, {Path(name).stem: files.pop(name) for name in names if name.startswith(_TABLES)}


def _belongs(name: str) -> bool:
    steps = PureWindowsPath(name).parts  # Which knows both kinds of slash.
    is_known = name.startswith((*_FOLDERS, _TABLES)) or name in (*_SETTINGS, *_GIT_FILES)
    return is_known and ".." not in steps and ".git" not in map(str.lower, steps)
