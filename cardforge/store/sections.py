"""`game.toml` as a sheet with one row a section, so that it has a history like any deck."""

import re

from cardforge.model.change import Sheet
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Row
from cardforge.model.game import DeckSpec
from cardforge.model.game_file import GAME_FILE

_COLUMNS = ("section", "text")
_HEADER = re.compile(r"\s*\[([\w\-.\"' ]+)\]\s*(#.*)?\s*")
_LANGUAGE_LINE = re.compile(r"^[ \t]*language[ \t]*=[^\r\n]*", re.MULTILINE)
_FILE_LINE = re.compile(r"^[ \t]*file[ \t]*=.*\n?", re.MULTILINE)


def is_game_file(path: str) -> bool:
    return path.endswith(f"/{GAME_FILE}")


def to_sheet(text: str) -> Sheet:
    """Blank lines and comments above a header belong to its section."""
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
    rows: dict[str, Row] = {
        name: {"section": name, "text": "".join(lines)} for name, lines in sections.items()
    }
    return Sheet(_COLUMNS, rows)


def to_text(sheet: Sheet) -> str:
    return "".join(str(row["text"]) for row in sheet.rows.values())


def with_deck(sheet: Sheet, name: str, kind: str, language: str) -> Sheet:
    text = to_text(sheet).removesuffix("\n") + "\n"
    return to_sheet(f'{text}\n[decks.{_key(name)}]\nkind = "{kind}"\nlanguage = "{language}"\n')


def without_deck(sheet: Sheet, spec: DeckSpec) -> Sheet:
    gone = _sections_of(sheet, spec)
    return Sheet(_COLUMNS, {name: row for name, row in sheet.rows.items() if name not in gone})


def with_deck_renamed(sheet: Sheet, spec: DeckSpec, new_name: str) -> Sheet:
    header = re.compile(rf"(\[\s*decks\s*\.\s*)[\"']?{re.escape(spec.name)}[\"']?")
    texts = {
        name: _FILE_LINE.sub("", header.sub(rf"\g<1>{_key(new_name)}", text))
        for name, text in _sections_of(sheet, spec).items()
    }
    return _with_texts(sheet, texts)


def with_language(sheet: Sheet, spec: DeckSpec, language: str) -> Sheet:
    name, text = next(iter(_sections_of(sheet, spec).items()))
    line = f'language = "{language}"'
    text, replaced = _LANGUAGE_LINE.subn(line, text)
    return _with_texts(sheet, {name: text if replaced else f"{text.rstrip()}\n{line}\n"})


def _sections_of(sheet: Sheet, spec: DeckSpec) -> dict[str, str]:
    texts = {
        name: str(row["text"])
        for name, row in sheet.rows.items()
        if f"{name}.".startswith(f"decks.{spec.name}.")
    }
    if not texts:
        raise CardforgeError(
            f"content/{spec.game}/{GAME_FILE}: {spec.name} has no [decks.{spec.name}] section "
            "of its own; change the file by hand"
        )
    return texts


def _with_texts(sheet: Sheet, texts: dict[str, str]) -> Sheet:
    return to_sheet("".join(texts.get(name, str(row["text"])) for name, row in sheet.rows.items()))


def _key(name: str) -> str:
    return name if name.isascii() else f'"{name}"'
