"""The print options that a workspace keeps in `cardforge.toml`."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

from cardforge.model.errors import CardforgeError
from cardforge.model.files import read_toml_text, write_bytes
from cardforge.model.settings import Settings
from cardforge.printing.options import FLAGS, PrintOptions, parse_option
from cardforge.workspace import Workspace

FILE = "cardforge.toml"
_NAMES = [name for name in PrintOptions._fields if name not in ("draft", "keeps_earlier")]
# The rest describe the printer, and so hold for every deck.
_OF_A_DECK = ("size",)
_FOR_CMYK = ("pdfx", "profile")


def print_options(
    workspace: Workspace, deck_name: str | None = None, **given: str | bool | None
) -> PrintOptions:
    """Takes each option as `given`, else as kept for the deck, else as kept for all."""
    table = kept_settings(workspace).table("print")
    table.allow(*_NAMES, "decks")
    values = _read(table)
    for name, own in table.tables("decks"):
        own.allow(*_NAMES)
        if (for_deck := _read(own)) and name == deck_name:
            values |= for_deck
    if "profile" in values and workspace.root:
        values["profile"] = workspace.root / values["profile"]
    if given.get("cmyk") is False:
        if any(map(given.get, _FOR_CMYK)):
            raise CardforgeError("--pdfx and --profile are for CMYK; drop --rgb")
        values |= {"pdfx": False, "profile": None}
    for name, text in given.items():
        try:
            if text is not None:
                values[name] = parse_option(name, text) if isinstance(text, str) else text
        except ValueError as cause:
            raise CardforgeError(f"--{name}: {cause}") from None
    if values.get("pdfx"):
        values.setdefault("layout", "shop")
    if any(map(values.get, _FOR_CMYK)):
        values["cmyk"] = True
    return PrintOptions(**values)


def settings_file(workspace: Workspace) -> Path:
    if workspace.root is None:
        raise CardforgeError("--save needs a workspace; run `cardforge init` to make one")
    return workspace.root / FILE


def keep_options(
    workspace: Workspace, deck_name: str, given: Mapping[str, str | bool | None]
) -> Path:
    """Adds the options to the file, whose comments and other keys stay."""
    import tomlkit

    path = settings_file(workspace)
    document: Any = tomlkit.parse(read_toml_text(path, FILE) if path.exists() else "")
    for name, value in given.items():
        if value is None:
            continue
        table = document.setdefault("print", {})
        if name in _OF_A_DECK or name in table.get("decks", {}).get(deck_name, {}):
            table = table.setdefault("decks", {}).setdefault(deck_name, {})
        table[name] = _from_the_root(value, path.parent) if name == "profile" else value
    if given.get("cmyk") is False:  # Either would bring CMYK back.
        kept = document["print"]
        for table, name in product((kept, kept.get("decks", {}).get(deck_name, {})), _FOR_CMYK):
            table.pop(name, None)
    write_bytes(path, tomlkit.dumps(document).encode())
    return path


def _from_the_root(file: object, root: Path) -> str:
    path, root = Path(str(file)).resolve(), root.resolve()
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def kept_settings(workspace: Workspace) -> Settings:
    if workspace.root is None or not (workspace.root / FILE).exists():
        return Settings({}, FILE)
    top = Settings.parse(read_toml_text(workspace.root / FILE, FILE), FILE)
    top.allow("print", "build", "thesaurus")
    return top


def _read(table: Settings) -> dict[str, Any]:
    return {name: _value(table, name) for name in _NAMES if name in table}


def _value(table: Settings, name: str) -> object:
    if name in FLAGS:
        return table.get(name, bool)
    if name == "gap" and not isinstance(table.values[name], str):
        text = f"{table.get(name, float):f}"
    elif name not in ("size", "paper", "offset") or not isinstance(table.values[name], list):
        text = table.get(name, str)
    else:
        text = ("," if name == "offset" else "x").join(map(str, table.get_list(name, float)))
    try:
        return parse_option(name, text)
    except ValueError as cause:
        raise table.error(name, f"is wrong: {cause}") from None
