"""Writing a game's wording file, for a translator to fill in."""

import re
import textwrap
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cardforge.checks.translations import PhraseTable, phrase_tables
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.files import read_toml_text, write_bytes
from cardforge.model.game_file import is_language
from cardforge.store.content.sections import from_text
from cardforge.tables.formats.toml import toml_item, toml_key
from cardforge.words.wording import (
    CARDS,
    FOLDER,
    Forms,
    own_keys,
    own_languages,
    plural_form,
    shipped_folder,
)
from cardforge.workspace import Workspace

_HEAD = """\
# {title} in '{code}'. Write each translation between its quotes, and save the file as UTF-8.
#
# - The original stands above each text, after ">". An empty text falls back: to the translation
#   after "=", if one is shipped (by a model), and else to the original.
# - Keep every {{placeholder}} as it is spelled. You may move it or leave it out.
# - Write \\n for a new line, and \\" for a straight quotation mark.
# - Of a counted text's forms, only `other` or `many` is required.
#
# `cardforge check {game}` counts what is left; `cardforge build {game} --lang {code}` prints it."""
_ABOUT = {
    CARDS: "The words on the cards and in the game's tables. Keep them short.",
    "printing": "The margin of a sheet of cards.",
    "actions": "The slip that goes with a reprint.",
    "kit": "The first page, the boxes, and what else every game's kit has.",
    "play": "What every game's referee says.",
}


class Translation(NamedTuple):
    path: Path
    texts: int
    untranslated: int
    added: int
    """The texts that the file did not have before."""


def translate(workspace: Workspace, game_name: str, language: str) -> Translation:
    """Makes the file. One that exists only gains the keys that it lacks."""
    catalog = workspace.read_for_printing()
    game = catalog.game(game_name)
    base, dash, region = language.strip().replace("_", "-").partition("-")
    if not is_language(code := base.lower() + dash + region):
        raise CardforgeError(f"--lang: {quoted(language)} is no language code, such as es or pt-BR")
    if workspace.root is None:
        raise CardforgeError("a translation needs a workspace; run `cardforge init` to make one")
    folder = workspace.content_folder.path / game.name
    code = next((each for each in own_languages(folder) if each.lower() == code.lower()), code)
    path = folder / FOLDER / f"{code}.toml"
    tables = phrase_tables(catalog, game, code, workspace.templates_dir)
    source = f"content/{game.name}/{FOLDER}/{path.name}"
    head = _HEAD.format(title=" ".join(game.title.split()), game=game.name, code=code)
    text = read_toml_text(path, source).replace("\r\n", "\n") if path.exists() else head
    text = f"{text.rstrip()}\n"
    present, added = set(own_keys(folder, code)), 0
    for table in tables:
        if keys := [key for key in table.original if f"{table.name}.{key}" not in present]:
            text, added = _with_entries(text, table, keys, code, present), added + len(keys)
    try:
        tomllib.loads(text)
    except ValueError:
        raise CardforgeError(
            f"{source}: its tables are so arranged that nothing can be added; "
            "move it away, translate again, and copy your texts over"
        ) from None
    if added:
        write_bytes(path, text.encode())
    texts = sum(len(table.original) for table in tables)
    return Translation(path, texts, sum(len(table.untranslated) for table in tables), added)


def _with_entries(
    text: str, table: PhraseTable, keys: list[str], code: str, present: set[str]
) -> str:
    """Adds each key at the end of the section in which the shipped file has it."""
    sections = {name: str(row["text"]) for name, row in from_text(text).rows.items()}
    notes = dict(_notes(table.package))
    filled = {key.rpartition(".")[0] for key in present}
    for key in keys:
        *path, last = [table.name, *(key.split(".") if table.package else [key])]
        name = [last]
        # A table that the translator wrote as dotted keys cannot get a header.
        while path[1:] and ".".join(path) in filled and ".".join(path) not in sections:
            name.insert(0, path.pop())
        if (section := ".".join(path)) not in sections:
            is_first = all(each.partition(".")[0] != table.name for each in sections)
            title = [f"# ==== {_about(table)} ===="] if is_first else []
            above = [*title, *notes.get(".".join(path[1:]), [])]
            sections[section] = "\n".join(["", "", *above, f"[{toml_key(*path)}]"])
        entry = [*notes.get(key, []), *_entry(table, key, toml_key(*name), code)]
        sections[section] = "\n".join([sections[section].rstrip(), "", *entry, ""])
    return "".join(sections.values())


def _about(table: PhraseTable) -> str:
    if table.name in _ABOUT:
        return _ABOUT[table.name]
    is_kit = table.name.endswith("-kit")
    return "The game's board, pieces and rules." if is_kit else "The game's referee."


def _entry(table: PhraseTable, key: str, name: str, code: str) -> Iterator[str]:
    original, shipped = table.original[key], table.translated.get(key, {})
    yield from _comments(">", original)
    yield from _comments("=", shipped) if shipped != original else ()
    if len(original) == 1:
        yield f'{name} = ""'
        return
    counted = (plural_form(code, number) for number in (*range(1, 120), 0))
    forms = [*filter(str.isdecimal, original), *counted]
    yield f"{name} = {toml_item(dict.fromkeys(forms, '')).as_string()}"


def _comments(sign: str, forms: Forms) -> Iterator[str]:
    for form, text in forms.items():
        shown = (f"{form}: " if len(forms) > 1 else "") + toml_item(text).as_string()[1:-1]
        yield from textwrap.wrap(shown, 100, initial_indent=f"# {sign} ", subsequent_indent="#   ")


def _notes(package: str | None) -> Iterator[tuple[str, list[str]]]:
    """Yields the comments that stand directly above a key or a table in the English file."""
    text = (shipped_folder(package) / "en.toml").read_text("utf-8") if package else ""
    table = ""
    for found in re.finditer(r"(?m)^((?:#.*\n)*)(?:\[([\w.-]+)\]|([\w.-]+) =)", text):
        comments, header, key = found.groups()
        table = header or table
        if comments:
            yield header or f"{table}.{key}".lstrip("."), comments.splitlines()
