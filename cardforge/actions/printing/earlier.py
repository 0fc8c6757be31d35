"""Keeps a PDF that a print of other cards would replace, for it is the record of a printed box."""

import re
from datetime import date
from itertools import count
from pathlib import Path

from cardforge.model.errors import CardforgeError
from cardforge.model.files import write_bytes
from cardforge.printing.pdf.manifest import read_manifests
from cardforge.terminal.output import shortest
from cardforge.workspace import Workspace


def keep_earlier(workspace: Workspace, game: str, path: Path, new: Path) -> Path | None:
    """Copies `path` to `output/GAME/earlier/` unless the PDF `new` holds the same cards."""
    if not path.is_file() or (old := path.read_bytes()) in (b"", new.read_bytes()):
        return None
    if _cards_in(path) == _cards_in(new):
        return None
    stem = f"{path.stem}-{date.fromtimestamp(path.stat().st_mtime)}"
    folder = _folder(workspace, game)
    places = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.pdf" for n in count(1))
    kept = next(each for each in places if not each.exists() or each.read_bytes() == old)
    write_bytes(kept, old)
    workspace.notify(f"note: {shortest(path)} held other cards, and is kept as {shortest(kept)}")
    return kept


def earlier_prints(workspace: Workspace, game: str, path: Path) -> list[Path]:
    """Lists the PDFs whose place `path` has taken, the latest first."""
    name = re.compile(rf"{re.escape(path.stem)}-\d{{4}}-\d\d-\d\d(-\d+)?")
    kept = (each for each in _folder(workspace, game).glob("*.pdf") if name.fullmatch(each.stem))
    return sorted(kept, key=lambda each: each.stat().st_mtime_ns, reverse=True)


def _folder(workspace: Workspace, game: str) -> Path:
    return workspace.output_dir / game / "earlier"


def _cards_in(path: Path) -> object:
    """Gives what a PDF records of its cards; None if it is not ours, or has lost its record."""
    try:
        return [(each.deck, each.entries) for each in read_manifests(path)]
    except CardforgeError:
        return None
