"""The pictures that a new game's sheet names."""

import io
import os
import shutil
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.fields import Field

_FOLDERS = ("", "images", "img", "art", "pictures", "assets")


class SheetPictures:
    """Looks for them beside the sheet. From outside the workspace, they are copied in."""

    def __init__(self, templates_dir: Path, game: str, beside: Path) -> None:
        self.notes: list[str] = []
        self._templates = templates_dir
        self._home = f"pictures/{game}"
        self._beside = beside
        self._copies: dict[Path, Path] = {}
        self._lacks_some = False

    def keys(self, field: Field, values: Sequence[str]) -> dict[str, str] | None:
        """The `file` and `fallback` of the element that shows them."""
        names = [PurePosixPath(value.replace("\\", "/")) for value in values]
        if any(name.is_absolute() or ".." in name.parts or ":" in str(name) for name in names):
            self.notes.append(
                f"{field.name} names files outside the sheet's folder; it is shown as text"
            )
            return None
        folders = [self._beside / each for each in _FOLDERS]
        folder = max(folders, key=lambda each: sum(_is_file(each / n) for n in names)).resolve()
        missing = [name for name in names if not _is_file(folder / name)]
        if missing != names and folder.is_relative_to(self._templates.parent.resolve()):
            place = Path(os.path.relpath(folder, self._templates.resolve())).as_posix()
        else:
            place = self._home
            found = {self._templates / place / n: folder / n for n in names if n not in missing}
            self._copies |= found
            self.notes += (
                [f"copied {counted(len(found), 'picture')} to templates/{place}/"] if found else []
            )
        keys = {"file": f"{place.replace('{', '{{').replace('}', '}}')}/{{{field.name}}}"}
        if not missing:
            return keys
        self._lacks_some = True
        self.notes.append(
            f"did not find {counted(len(missing), 'picture')}, such as {quoted(missing[0])}; a "
            f"grey box stands in until you put them in {os.path.normpath(f'templates/{place}')}"
        )
        return keys | {"fallback": f"{self._home}/missing.png"}

    def placeholder(self) -> dict[str, bytes]:
        if not self._lacks_some:
            return {}
        from PIL import Image

        Image.new("L", (640, 400), 232).save(file := io.BytesIO(), "PNG")
        return {f"{self._home}/missing.png": file.getvalue()}

    def copy(self) -> None:
        for target, original in self._copies.items():
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                if not target.exists():
                    shutil.copyfile(original, target)
            except OSError as error:
                raise CardforgeError(f"{original}: cannot be copied: {error.strerror}") from None


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises for a name that is too long.)
