"""Replaces several files as one, even if the process is killed half-way.

New contents are staged beside their files and listed in a journal. The first replacement is the
point of no return: whoever next holds the database's lock finishes the rest, or before that point
throws everything staged away. If a file cannot be replaced, those before it are put back.
"""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cardforge.model.errors import CardforgeError

STATE_FOLDER = ".cardforge"
DATABASE_FILE = "cardforge.db"

_IN_USE = (errno.EACCES, errno.EPERM, errno.EBUSY)


class FileInUse(CardforgeError):
    """Windows lets no one replace a file that a spreadsheet has open."""

    def __init__(self, path: str, cause: str | None) -> None:
        super().__init__(
            f"{path}: cannot be replaced ({cause}); close it in the program that has it open, "
            "then try again"
        )
        self.path = path


class FileWrite(NamedTuple):
    path: str
    old_digest: str | None
    deletes: bool


def digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()[:32]


class Journal:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.file = root / STATE_FOLDER / "journal.json"

    def is_unfinished(self) -> bool:
        return self.file.exists()

    def write(self, new: Mapping[str, bytes | None], expected: Mapping[str, str | None]) -> None:
        """Writes the files at these paths under the root; None deletes.

        `expected` holds the digests of the files as the caller read them, so that a save by
        someone else in between is not overwritten.
        """
        old = {path: self.read(path) for path in new}
        steps = [
            FileWrite(path, expected.get(path, digest(old[path])), data is None)
            for path, data in sorted(new.items(), key=lambda entry: entry[1] is None)
        ]
        at_fault = str(self.file.relative_to(self.root))
        applied: list[str] | None = None
        try:
            _write_to_disk(self.file, json.dumps(steps).encode())
            for step in steps:
                self._stage(at_fault := step.path, new[step.path])
            self._refuse_if_changed(steps)
            applied = []
            for step in steps:
                at_fault = step.path
                self._apply(step)
                applied.append(step.path)
        except OSError as error:
            self._discard(steps)
            if applied:
                self.write({path: old[path] for path in applied}, {})
            if applied is not None and error.errno in _IN_USE:
                raise FileInUse(at_fault, error.strerror) from None
            raise CardforgeError(
                f"{at_fault}: cannot be written: {error.strerror}; nothing was changed"
            ) from None
        except BaseException:
            self.recover()
            raise
        self._discard(steps)

    def recover(self) -> None:
        """Finishes or discards what a killed process left."""
        if not self.is_unfinished():
            return
        try:
            steps = [FileWrite(*step) for step in json.loads(self.file.read_bytes())]
        except (ValueError, TypeError):
            steps = []  # Killed while writing the journal, so before anything was staged.
        steps = [step for step in steps if self.is_inside(step.path)]
        if steps and not self._staged(steps[0].path).exists():
            self._finish(steps)
        self._discard(steps)

    def _stage(self, path: str, data: bytes | None) -> None:
        target, staged = self.root / path, self._staged(path)
        _write_to_disk(staged, data or b"")
        if target.exists():
            shutil.copymode(target, staged)

    def _refuse_if_changed(self, steps: list[FileWrite]) -> None:
        for step in steps:
            if digest(self.read(step.path)) != step.old_digest:
                raise CardforgeError(
                    f"{step.path}: another program has just saved it; nothing was changed, "
                    "so run the command again"
                )

    def _apply(self, step: FileWrite) -> None:
        target, staged = self.root / step.path, self._staged(step.path)
        if step.deletes:
            target.unlink(missing_ok=True)
            staged.unlink(missing_ok=True)
            with suppress(OSError):  # Unless it was the folder's last file.
                target.parent.rmdir()
        else:
            staged.replace(target.resolve())  # A symbolic link stays one.
        _flush_folder(staged.parent)

    def _finish(self, steps: list[FileWrite]) -> None:
        for step in steps:
            # A file that was edited after the kill keeps that edit.
            if self._staged(step.path).exists() and digest(self.read(step.path)) == step.old_digest:
                try:
                    self._apply(step)
                except OSError as error:
                    raise FileInUse(step.path, error.strerror) from None

    def _discard(self, steps: list[FileWrite]) -> None:
        # The first file goes last: without it, the others would look due for finishing.
        for file in (*(self._staged(step.path) for step in reversed(steps)), self.file):
            with suppress(OSError):
                file.unlink()

    def _staged(self, path: str) -> Path:
        target = (self.root / path).resolve()
        return target.with_name(f".{target.name}.new")

    def read(self, path: str) -> bytes | None:
        file = self.root / path
        return file.read_bytes() if file.exists() else None

    def place_aside(self, path: str, data: bytes, folder: str = "set-aside") -> str:
        """Finds the path at which to keep a file that gives way, and spares those kept before."""
        first = PurePosixPath(STATE_FOLDER, folder, path)
        places = (first.with_stem(f"{first.stem}.{n}") if n > 1 else first for n in count(1))
        return next(each for each in map(str, places) if self.read(each) in (None, data))

    def is_inside(self, path: str) -> bool:
        return Path(os.path.normpath(self.root / path)).is_relative_to(self.root)


def _write_to_disk(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and need not.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
