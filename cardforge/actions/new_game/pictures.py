"""The pictures that a new game's sheet names."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.terms import fold

_FOLDERS = re.compile("ima?g|art|pic|asset|icon|graphic|bild|res|svg|png", re.IGNORECASE)
"""How those start that are searched next to the sheet's own."""
_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg", ".webp", ".gif")
_START = re.compile(rb"\x89PNG|\xff\xd8|GIF8|RIFF|\W*<")
_MOST_FOLDERS = 500
_WAY_OUT = re.compile(r"^(.*(:|\.\./)/*|/+)", re.DOTALL)
_PLACEHOLDER = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 50 32">
  <rect width="50" height="32" rx="1.6" fill="#ece8df"/>
  <path d="M14 23 22 12 27 19 30 15.5 36 23Z" fill="#d5cfc0"/>
</svg>
"""


class SheetPictures:
    """Looks for them near the sheet. From outside the workspace, they are copied in."""

    def __init__(self, templates_dir: Path, game: str, beside: Path) -> None:
        self.notes: list[str] = []
        self.files: dict[str, bytes] = {}
        """Those to be written, by their paths in `templates/`."""
        self._templates = templates_dir
        self._home = f"pictures/{game}"
        self._beside = beside.resolve()
        self._copies: dict[Path, Path] = {}

    @cached_property
    def _near(self) -> dict[str, list[Path]]:
        """The pictures near the sheet and among the icons, by their names without case."""
        near = dict[str, list[Path]]()
        folders = _folders_near(self._beside, self._templates.resolve())
        for folder in [*islice(folders, _MOST_FOLDERS), self._templates.resolve() / "icons"]:
            for path in sorted(folder.glob("*.*")):
                if path.suffix.lower() in _SUFFIXES and path.is_file():
                    near.setdefault(fold(path.name), []).append(path)
        return near

    def _found(self, names: Sequence[str]) -> dict[str, Path]:
        """Of files with one name, takes that on the path given, or else that among most others."""
        alike = {name: self._near.get(fold(name.rpartition("/")[2]), []) for name in names}
        hits = Counter(path.parent for paths in alike.values() for path in paths)
        return {
            name: max(paths, key=lambda path: (bool(_root(path, name)), hits[path.parent]))
            for name, each in alike.items()
            if (paths := [*filter(_is_picture, each)])
        }

    def keys(self, field: str, values: Sequence[str], may_lack: bool) -> dict[str, str] | None:
        """Gives the `file` and `fallback` of the element that shows them.

        Half of them must be found, unless they have an ending, are no links, and `may_lack`.
        """
        typed = [value.replace("\\", "/") for value in values]
        # Paths that lead elsewhere are looked for near the sheet only, and kept by their last part.
        names = [_WAY_OUT.sub("", name) for name in typed]
        is_flat = names != typed
        if is_flat and len({PurePosixPath(name).name for name in names}) < len(set(names)):
            return None
        has_suffix = any(name.lower().endswith(_SUFFIXES) for name in names)
        suffixes = [""] if has_suffix else _SUFFIXES
        suffix = max(suffixes, key=lambda each: len(self._found([x + each for x in names[:50]])))
        found = self._found(names := [name + suffix for name in names])
        if not (has_suffix and may_lack and "://" not in typed[0]) and len(found) * 2 < len(names):
            return None
        place, (root, *others) = self._home, {_root(found[x], x) for x in found} or [None]
        if (
            root
            and not (others or is_flat)
            and root.is_relative_to(self._templates.parent.resolve())
        ):
            place = Path(os.path.relpath(root, self._templates.resolve())).as_posix()
        elif found:
            for name, path in found.items():
                self._copies[
                    self._templates / place / (name.rpartition("/")[2] if is_flat else name)
                ] = path
            self.notes.append(f"copied {counted(len(found), 'picture')} to templates/{place}/")
        value = f"{{{field}{':file' * is_flat}}}{suffix}"
        keys = {"file": f"{place.replace('{', '{{').replace('}', '}}')}/{value}"}
        if not (missing := [name for name in names if name not in found]):
            return keys
        self.notes.append(
            f"did not find {counted(len(missing), 'picture')}, such as {quoted(missing[0])}; a "
            f"grey box stands in until you put them in {os.path.normpath(f'templates/{place}')}"
        )
        if not (self._templates / (placeholder := f"{self._home}/missing.svg")).exists():
            self.files[placeholder] = _PLACEHOLDER
        return keys | {"fallback": placeholder}

    def copy(self) -> None:
        for target, original in self._copies.items():
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                if not target.exists():
                    shutil.copyfile(original, target)
            except OSError as error:
                raise CardforgeError(f"{original}: cannot be copied: {error.strerror}") from None


def _folders_near(beside: Path, templates: Path) -> Iterator[Path]:
    """Yields a folder, those in it, and those of pictures next to it, the nearest first."""
    folders, own = [beside, beside.parent], (beside, templates, templates.with_name("output"))
    for folder in folders:  # It grows on the way.
        yield folder
        inner = (x for x in sorted(folder.glob("[!.]*/")) if x not in own and not x.is_symlink())
        folders += [x for x in inner if folder != beside.parent or _FOLDERS.match(x.name)]


def _root(path: Path, name: str) -> Path | None:
    """Gives the folder from which `name` leads to a file, if there is one."""
    parts = PurePosixPath(name.lower()).parts
    leads_there = tuple(part.lower() for part in path.parts[-len(parts) :]) == parts
    return path.parents[len(parts) - 1] if leads_there else None


def _is_picture(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return bool(_START.match(file.read(100)))
    return False
