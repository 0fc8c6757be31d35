"""Keeps `game.toml` as rows, one a section, so that it has a history like any deck."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from cardforge.model.change import StoredFile
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Value, as_text
from cardforge.model.game import DeckSpec, Game
from cardforge.model.game_file import GAME_FILE, game_of, parse_game

_HEADER = re.compile(r"\s*\[([\w\-.\"' ]+)\]\s*(#.*)?\s*")
_KEY = re.compile(r"\s*([\w\-.\"']+)\s*=")
_FILE_LINE = re.compile(r"^[ \t]*file[ \t]*=.*\n?", re.MULTILINE)


def from_text(text: str) -> StoredFile:
    """Cuts TOML into sections. Blank lines and comments above a header belong to its section."""
    sections: dict[str, list[str]] = {"top": []}
    lines = sections["top"]
    for line in text.splitlines(keepends=True):
        header = _HEADER.fullmatch(line)
        if header and (name := re.sub("[\"' ]", "", header[1])) not in sections:
            above: list[str] = []
            while lines and lines[-1].strip()[:1] in ("", "#"):
                above.insert(0, lines.pop())
            lines = sections[name] = above
        lines.append(line)
    return _from_texts({name: "".join(lines) for name, lines in sections.items()})


def to_text(game_file: StoredFile) -> str:
    *texts, last = _texts(game_file).values() or [""]
    return "".join(map(_ended, texts)) + last


def to_game(path: str, game_file: StoredFile) -> Game:
    return parse_game(game_of(path), to_text(game_file))


def lines_of(game_file: StoredFile) -> dict[str, int]:
    """Finds the line of each section's header."""
    lines, start = {}, 1
    for name, text in _texts(game_file).items():
        own = text.splitlines()
        lines[name] = next((at for at, it in enumerate(own, start) if _HEADER.fullmatch(it)), start)
        start += len(own)
    return lines


def by_key(section: Value) -> StoredFile:
    """Cuts a section's text into one row a key. Other lines belong to the key above them."""
    lines, key = {"": ""}, ""
    for line in _ended(as_text(section)).splitlines(keepends=True):
        if (found := _KEY.match(line)) and found[1] not in lines:
            key = found[1]
        lines[key] = lines.get(key, "") + line
    return StoredFile(("lines",), {key: {"lines": text} for key, text in lines.items()})


def with_section(
    game_file: StoredFile, table: Sequence[str], keys: Mapping[str, object]
) -> StoredFile:
    from cardforge.tables.formats.toml import toml_key

    text = _ended(to_text(game_file))
    return with_keys(from_text(f"{text}\n[{toml_key(*table)}]\n"), table, keys)


def with_keys(
    game_file: StoredFile, table: Sequence[str], keys: Mapping[str, object]
) -> StoredFile:
    """Sets keys of the table at this path, and leaves all else as typed. None removes a key."""
    import tomlkit

    from cardforge.tables.formats.toml import toml_item

    # In its own section where it has one, so that the next section keeps the comments above it.
    name = ".".join(table) or "top"
    section = _texts(game_file).get(name)
    document = tomlkit.parse(to_text(game_file) if section is None else section)
    outer: Any = None
    values: Any = document
    for step in table:
        outer, values = values, values[step]
    for key, value in keys.items():
        if value is None:
            values.pop(key, None)
        else:
            values[key] = toml_item(value)
    if isinstance(values, tomlkit.items.InlineTable):
        outer[table[-1]] = toml_item(values.unwrap())  # tomlkit leaves its spaces uneven.
    text = document.as_string()
    return from_text(text) if section is None else _with_texts(game_file, {name: text})


def without_deck(game_file: StoredFile, spec: DeckSpec) -> StoredFile:
    gone = _sections_of(game_file, spec)
    return _from_texts({name: text for name, text in _texts(game_file).items() if name not in gone})


def with_deck_renamed(game_file: StoredFile, spec: DeckSpec, new_name: str) -> StoredFile:
    from cardforge.tables.formats.toml import toml_key

    header = re.compile(rf"(\[\s*{spec.section[0]}\s*\.\s*)[\"']?{re.escape(spec.name)}[\"']?")
    texts = {
        name: _FILE_LINE.sub("", header.sub(rf"\g<1>{toml_key(new_name)}", text))
        for name, text in _sections_of(game_file, spec).items()
    }
    return _with_texts(game_file, texts)


def _sections_of(game_file: StoredFile, spec: DeckSpec) -> dict[str, str]:
    own = ".".join(spec.section)
    sections = _texts(game_file).items()
    texts = {name: text for name, text in sections if f"{name}.".startswith(f"{own}.")}
    if not texts:
        raise CardforgeError(
            f"content/{spec.game}/{GAME_FILE}: {spec.name} has no [{own}] section "
            "of its own; change the file by hand"
        )
    return texts


def _with_texts(game_file: StoredFile, texts: dict[str, str]) -> StoredFile:
    return from_text("".join((_texts(game_file) | texts).values()))


def _texts(game_file: StoredFile) -> dict[str, str]:
    return {name: str(row["text"]) for name, row in game_file.rows.items()}


def _from_texts(texts: Mapping[str, str]) -> StoredFile:
    rows = {name: {"section": name, "text": text} for name, text in texts.items()}
    return StoredFile(("section", "text"), rows)


def _ended(text: str) -> str:
    return text.removesuffix("\n") + "\n" if text else ""
