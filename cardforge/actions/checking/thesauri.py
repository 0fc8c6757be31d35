"""Finds the thesaurus for a deck's language: one that the user names, or else the system's."""

import os
from pathlib import Path

from cardforge.actions.printing.settings import kept_settings
from cardforge.model.deck import Deck
from cardforge.workspace import Workspace

_SYSTEM_FOLDERS = (
    "/usr/share/mythes",
    "/usr/share/myspell",
    "/Applications/LibreOffice.app/Contents/Resources/extensions",
    "C:/Program Files/LibreOffice/share/extensions",
)


def thesaurus_for(workspace: Workspace, deck: Deck, named: Path | None = None) -> Path | None:
    """Takes the file `named`, or that of `cardforge.toml`, unless it is in another language."""
    if not (deck.kind.role("term") and deck.spec.language):
        return named
    code = deck.spec.language.partition("-")[0].lower()
    if file := named or _kept(workspace, [deck.spec.language, code]):
        from cardforge.words.duplicates.synonyms import Thesaurus

        if (its_own := Thesaurus(file, code).own_language()) in (code, None):
            return file
        workspace.notify(
            f"warning: {file} is a thesaurus of '{its_own}', "
            f"so it is not used for {deck.name}, which is in '{code}'"
        )
    own_folder = os.environ.get("CARDFORGE_THESAURI")
    installed = (
        file
        for folder in ([own_folder] if own_folder else _SYSTEM_FOLDERS)
        for pattern in (f"th_{code}_*.dat", f"dict-{code}*/th_{code}_*.dat")
        for file in sorted(Path(folder).glob(pattern))
    )
    return next(filter(Path.is_file, installed), None)


def _kept(workspace: Workspace, languages: list[str]) -> Path | None:
    kept = kept_settings(workspace).table("thesaurus")
    keys = [key for key in languages if key in kept]
    if not (keys and workspace.root):
        return None
    path = workspace.root / Path(kept.get(keys[0], str)).expanduser()
    if path.is_file():
        return path
    # The settings are shared, and a colleague may not have the file.
    workspace.notify(f"warning: {kept.error(keys[0], f'names {path}, which is missing')}")
    return None
