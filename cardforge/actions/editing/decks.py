"""Makes a workspace, and renames and deletes decks."""

import shutil
from collections.abc import Container, Sequence
from pathlib import Path

from cardforge.actions.history.differences import Result
from cardforge.model.errors import CardforgeError
from cardforge.model.files import replacing
from cardforge.model.game import DeckSpec
from cardforge.model.game_file import GAME_FILE
from cardforge.store.content.journal import DATABASE_FILE
from cardforge.store.content.repository import LINE_ENDS
from cardforge.store.draft import Draft
from cardforge.workspace import Workspace, bundled_folder, is_workspace

_IGNORED_BY_GIT = "cardforge.db*\n.cardforge/\noutput/\n"


def bundled_files(games: Container[str] | None = None) -> dict[str, Path]:
    """Lists the icons and the files of these shipped games, or all, by their workspace path."""
    bundle = bundled_folder()
    found = sorted(bundle.glob("templates/*/**/*.*"))
    for game in sorted(file.parent.name for file in bundle.glob(f"content/*/{GAME_FILE}")):
        if games is None or game in games:
            found += sorted(bundle.glob(f"templates/{game}-*"))
            found += sorted(bundle.glob(f"content/{game}/**/*.*"))
    # These come last because they mark a workspace: an interrupted `init` can be repeated.
    found.sort(key=lambda file: file.name == GAME_FILE)
    return {file.relative_to(bundle).as_posix(): file for file in found if file.name[0] != "."}


def is_shipped_deck(data: bytes) -> bool:
    files = bundled_folder().glob("content/*/*.csv")
    return any(file.stat().st_size == len(data) and file.read_bytes() == data for file in files)


def init(folder: Path, games: Sequence[str] | None = None) -> Workspace:
    """Copies these bundled games, or all, into `folder`. No file there is overwritten."""
    for name in games or ():
        Workspace(None).declared().game(name)
    if is_workspace(folder):
        raise CardforgeError(f"{folder} is a workspace already; nothing was changed")
    copies = {folder / path: file for path, file in bundled_files(games).items()}
    for target, source in copies.items():
        if target.exists() and target.read_bytes() != source.read_bytes():
            raise CardforgeError(f"{target}: is in the way; move it, or choose another folder")
    (folder / "output").mkdir(parents=True, exist_ok=True)
    for name, text in ((".gitignore", _IGNORED_BY_GIT), (".gitattributes", f"{LINE_ENDS}\n")):
        if not (folder / name).exists():
            (folder / name).write_text(text, "utf-8")
    for target, source in copies.items():
        with replacing(target) as scratch:
            shutil.copyfile(source, scratch)
    if games is not None and not games:  # These mark a workspace that has no game.
        (folder / "content").mkdir(exist_ok=True)
        (folder / DATABASE_FILE).touch()
    return Workspace(folder.resolve())


def rename_deck(workspace: Workspace, old_name: str, new_name: str) -> Result:
    with workspace.change(f"decks rename {old_name} {new_name}") as draft:
        draft.rename_deck(_dispensable(draft, old_name), new_name)
    return Result.of(draft)


def delete_deck(workspace: Workspace, name: str) -> Result:
    with workspace.change(f"decks delete {name}") as draft:
        draft.delete_deck(_dispensable(draft, name))
    return Result.of(draft)


def _dispensable(draft: Draft, name: str) -> DeckSpec:
    spec = draft.spec(name)
    if spec.is_table and not draft.game(spec.game).alternatives(spec):
        raise CardforgeError(f"{name} is a table that {spec.game} needs, not a deck of cards")
    return spec
