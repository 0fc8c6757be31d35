"""The files that templates name. Nothing outside the workspace is ever opened."""

import os
import posixpath
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.model.files import read_bytes, read_toml_text
from cardforge.model.settings import Settings
from cardforge.printing.graphics.drawing import Box
from cardforge.printing.graphics.svg import Icon
from cardforge.printing.typesetting.fonts import BUILT_IN, Font, built_in_font

if TYPE_CHECKING:
    from cardforge.printing.graphics.pictures import PictureFile

T = TypeVar("T")


class Unavailable(Exception):
    """A file that is not there, or out of bounds. The message follows the key that names it."""


def in_its_case(folder: Path, file: str) -> str:
    """Spells a path under a folder with the capitals that it has there, as Windows finds it."""
    parts: list[str] = []
    for part in file.replace("\\", "/").split("/"):
        try:
            names = sorted(each.name for each in folder.joinpath(*parts).iterdir())
        except (OSError, ValueError):
            return file
        alike = (name for name in names if _caseless(name) == _caseless(part))
        parts.append(part if part in names else next(alike, part))
    return "/".join(parts)


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Assets:
    def __init__(self, templates_dir: Path) -> None:
        self.files: dict[str, Path] = {}
        """Those found so far, by their names in messages."""
        self.workspace = templates_dir.parent
        self._folder = templates_dir
        self._bounds = templates_dir.resolve(), templates_dir.parent.resolve()
        self._known: dict[object, object] = {}

    def template(self, name: str) -> Settings:
        file = f"{name.removesuffix('.toml')}.toml"
        path, source = self._find(file)
        # Accents are composed, as in the cards, so that a choice meets the value that it names.
        return Settings.parse(unicodedata.normalize("NFC", read_toml_text(path, source)), source)

    def icon(self, name: str, fallback: str = "") -> Icon:
        """Finds an icon by its name; `sheet#coin` is one element of a file."""
        places = []
        for each in filter(None, (name, name.lower(), fallback)):
            file, sign, element = each.partition("#")
            # A file may have that sign in its own name.
            places += [(each, ""), (file, element)] if sign else [(file, "")]
        files = tuple((f"icons/{file.removesuffix('.svg')}.svg", id) for file, id in places)
        return self._once(files, lambda: self._drawing(*files))

    def picture(self, file: str, fallback: str, box: Box) -> "PictureFile | Icon":
        """Reads a picture, with no more pixels than a printer can put into `box`."""
        from cardforge.printing.graphics.pictures import read_picture

        def read() -> "PictureFile | Icon":
            path, source = self._find(*filter(None, (file, fallback)))
            if path.suffix.lower() == ".svg":
                return self._drawing((source.removeprefix("templates/"), ""))
            return read_picture(path, source, box)

        return self._once((file, fallback, *box[2:]), read)

    def font(self, name: str, weight: float | str | None = None) -> Font:
        if name in BUILT_IN and weight is None:
            return built_in_font(name)
        path, source = self._find(name)
        return self._once(
            (path, weight), lambda: Font(source, lambda: read_bytes(path, source), weight)
        )

    def _once(self, key: object, read: Callable[[], T]) -> T:
        """Remembers a result, and a failure too, since every card may ask for the same file."""
        if key not in self._known:
            try:
                self._known[key] = read()
            except (CardforgeError, Unavailable) as failure:
                self._known[key] = failure
        if isinstance(known := self._known[key], Exception):
            raise known.with_traceback(None)
        return cast(T, known)

    def _drawing(self, *names: tuple[str, str]) -> Icon:
        """Reads the first of these SVG files that exists and has the element named with it."""
        path, source = self._find(*(file for file, _ in names))
        place = next(at for at, (file, _) in enumerate(names) if source == f"templates/{file}")
        file, element = names[place]

        def read_link(link: str) -> bytes:
            try:
                return read_bytes(*self._find(posixpath.join(posixpath.dirname(file), link)))
            except Unavailable as cause:
                raise ValueError(str(cause)) from None

        def read() -> Icon:
            return Icon(read_bytes(path, source), source, element, read_link, self._font_files)

        try:
            return self._once((path, element), read)
        except CardforgeError as failure:
            if not (isinstance(failure.__cause__, LookupError) and names[place + 1 :]):
                raise
            return self._drawing(*names[place + 1 :])

    def _font_files(self) -> list[Path]:
        found = (each.resolve() for each in self._folder.rglob("*.[ot]t[fc]"))
        return sorted(filter(self._holds, found))

    def _find(self, *files: str) -> tuple[Path, str]:
        """Gives the first of the files that exists, and its name in messages."""
        for file in files:
            try:
                if not (path := self._inside(file)).is_file():
                    path = self._inside(in_its_case(self._folder, file))
                if path.is_file():
                    self.files[source := f"templates/{file}"] = path
                    return path, source
            except (OSError, ValueError, RuntimeError):
                continue
        wanted = Path(files[-1])
        similar = sorted(
            each.relative_to(self._folder).as_posix()
            for each in self._folder.rglob("*")
            if each.suffix == wanted.suffix and each.is_file()
        )
        hint = did_you_mean(files[-1], similar[:200])
        raise Unavailable(f"needs {quoted(files[-1])}, which is not in templates/; {hint}")

    def _inside(self, file: str) -> Path:
        # First by its spelling alone: on Windows, even a look at //host/share goes to the network.
        path = Path(os.path.normpath(self._bounds[0] / file.replace("\\", "/")))
        if self._holds(path) and self._holds(path := path.resolve()):
            return path
        raise Unavailable(f"names {quoted(file)}, which is outside the workspace")

    def _holds(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._bounds))
