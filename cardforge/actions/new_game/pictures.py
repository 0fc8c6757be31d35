"""The pictures that a new game's sheet names."""

import os
import re
import shutil
from collections.abc import Sequence
from itertools import product
from pathlib import Path, PurePosixPath

from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.printing.templates.assets import in_its_case

_FOLDERS = (".", "images", "img", "art", "pictures", "assets", "icons")
_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg")
_NAMES_TRIED = 20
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
        near = product((beside, beside / ".."), _FOLDERS)
        self._folders = [each / in_its_case(each, folder) for each, folder in near]
        self._folders = [*filter(Path.is_dir, self._folders), templates_dir / "icons"]
        self._copies: dict[Path, Path] = {}

    def keys(self, field: str, values: Sequence[str]) -> dict[str, str] | None:
        """Gives the `file` and `fallback` of the element that shows them.

        Names without an ending are taken for pictures only if most of them are found.
        """
        typed = [value.replace("\\", "/") for value in values]
        # Paths that lead elsewhere are looked for near the sheet only, and kept by their last part.
        names = [_WAY_OUT.sub("", name) for name in typed]
        is_flat = names != typed
        if is_flat and len({PurePosixPath(name).name for name in names}) < len(set(names)):
            return None
        has_suffix = any(PurePosixPath(name).suffix.lower() in _SUFFIXES for name in names)
        folder, suffix = max(
            product(self._folders, [""] if has_suffix else _SUFFIXES),
            key=lambda way: sum(bool(_found(way[0], n + way[1])) for n in names[:_NAMES_TRIED]),
        )
        folder, names = folder.resolve(), [name + suffix for name in names]
        found = {name: path for name in names if (path := _found(folder, name))}
        if not has_suffix and len(found) * 2 < len(names):
            return None
        place = self._home
        if found and not is_flat and folder.is_relative_to(self._templates.parent.resolve()):
            place = Path(os.path.relpath(folder, self._templates.resolve())).as_posix()
        elif found:
            for name, path in found.items():
                self._copies[self._templates / place / (path.name if is_flat else name)] = path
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


def _found(folder: Path, name: str) -> Path | None:
    # Path.is_file raises for a name that is too long.
    if not os.path.isfile(path := folder / name):  # noqa: PTH113
        path = folder / in_its_case(folder, name)
    return path if os.path.isfile(path) else None  # noqa: PTH113
