"""The git repository around a workspace: its settings, and what it has committed."""

import csv
import re
import subprocess
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cardforge.model.errors import CardforgeError
from cardforge.model.files import read_bytes, write_bytes

LINE_ENDS = "content/** text=auto eol=lf"
"""The same bytes on every system, so that a change touches only its own lines."""

CONFLICT = 3
"""The merge driver's exit code for markers, as Python gives 1 when it cannot even start."""

DRIVER = "merge.cardforge.driver"
OR_BY_LINES = (
    f"; case $? in 0) ;; {CONFLICT}) exit 1 ;; "
    "*) git merge-file -L ours -L base -L theirs %A %O %B ;; esac"
)

_LOG = ("log", "--no-show-signature", "--format=%H %aN")
_REMOVED_LINE = re.compile(r"(?m)^-(?!-- )([^\r\n]{1,10000})")
_ALL_AS_TEXT = re.compile(rb"(?m)^content/\*\* text eol=lf(?=\r?$)")


def git(folder: Path, *arguments: str, data: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *arguments], cwd=folder, input=data, capture_output=True)
    except OSError:
        raise CardforgeError("git is not installed, or not on the PATH") from None


class Repository:
    """Knows nothing where there is none, or no git. Paths are those under `content/`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._exists = any((folder / ".git").exists() for folder in (root, *root.parents))

    @cached_property
    def moves(self) -> int:
        """How often HEAD has moved: by a commit, a pull, a switch or a stash."""
        return int(self._text("rev-list", "--walk-reflogs", "--count", "HEAD", "--") or 0)

    def was_last_committing(self) -> bool:
        """Tells whether HEAD's last move was a commit, and so left the files as they were."""
        return self._text("reflog", "-1", "--format=%gs").startswith(("commit:", "commit (amend"))

    def file(self, revision: str, path: str) -> bytes | None:
        return self._output("cat-file", "blob", f"{revision}:./content/{path}")

    def has_committed(self, path: str, data: bytes) -> bool:
        """Tells whether some commit has the file with these bytes, line ends aside."""
        spellings = {data, data.replace(b"\r\n", b"\n")}
        blobs = [self._text("hash-object", "--stdin", data=each) for each in spellings]
        found = (f"--find-object={blob}" for blob in blobs)
        return self.file("HEAD", path) in spellings or bool(
            self._text(*_LOG, "--all", "-1", *found)
        )

    def commits(self, path: str, since: str, most: int) -> list[tuple[str, str]]:
        """Lists the commits after `since` that edited the file, newest first, with authors."""
        options = ("--no-merges", "--full-history", f"-{most}")
        log = self._text(*_LOG, *options, f"{since}..HEAD", "--", f"content/{path}")
        return [line.partition(" ")[::2] for line in log.splitlines()]

    def former_cells(self, path: str) -> list[list[str]]:
        """Lists the cells of each line that any commit has changed in a table or taken out."""
        options = ("--follow", "--patch", "--unified=0", "--no-color", "--no-textconv")
        patches = self._text(*_LOG, *options, "--", f"content/{path}")
        return [next(csv.reader([line])) for line in _REMOVED_LINE.findall(patches)]

    def mend_settings(self) -> list[str]:
        """Replaces the settings of release 1.1 that lose work. Returns what to tell."""
        if (driver := self._text("config", "--local", DRIVER)).endswith("%B %P"):
            self._output("config", "--local", DRIVER, driver + OR_BY_LINES)
        file = self._root / ".gitattributes"
        if not (file.is_file() and _ALL_AS_TEXT.search(old := read_bytes(file))):
            return []
        write_bytes(file, _ALL_AS_TEXT.sub(LINE_ENDS.encode(), old))
        advice = "commit it, after `git add --renormalize content` where the pictures are whole"
        note = f"note: mended .gitattributes, by which git spoiled pictures; {advice}"
        return [note] if self._exists else []

    def _text(self, *arguments: str, data: bytes = b"") -> str:
        return (self._output(*arguments, data=data) or b"").decode(errors="replace").strip()

    def _output(self, *arguments: str, data: bytes = b"") -> bytes | None:
        with suppress(CardforgeError):
            if self._exists and (done := git(self._root, *arguments, data=data)).returncode == 0:
                return done.stdout
        return None
