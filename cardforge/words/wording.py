"""The words of kits, cards and referees in any language: shipped, or translated in a workspace.

A package keeps its words in `wording/CODE.toml`. A workspace's `content/GAME/wording/CODE.toml`
has one table for each package, and wins. What is missing or empty falls back to English.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from string import Formatter

from cardforge.model.errors import quoted
from cardforge.model.files import read_toml_text
from cardforge.model.settings import Settings

ENGLISH = "en"
FOLDER = "wording"
CARDS = "cards"
"""The table for the words of a game's own templates and tables."""

Forms = dict[str, str]
"""A phrase by plural form. One that does not count has only `other`."""

_FORM = re.compile(r"zero|one|two|few|many|other|\d+")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Wording:
    """One package's words. `folder` is the game's under `content/`.

    A text that leaves out one of the `needed` placeholders counts as not translated.
    """

    def __init__(
        self,
        package: str,
        language: str = ENGLISH,
        folder: Path | None = None,
        needed: Collection[str] = (),
    ) -> None:
        self._needed = {f"{{{name}}}" for name in needed}
        self.english = _phrases(_read(shipped_folder(package), ENGLISH))
        self.language = ENGLISH
        """The language asked for, unless not a word is translated."""
        self.translated: dict[str, Forms] = {}
        self.values: dict[str, object] = {}
        """For the placeholders that many texts share."""
        self._spoken = {key: (ENGLISH, forms) for key, forms in self.english.items()}
        for code in dict.fromkeys([ENGLISH, *_codes(language)]):
            own = _own(folder, code).table(section_of(package))
            for table in (_read(shipped_folder(package), code), own):
                found = self._checked(table)
                self._spoken |= {key: (code, forms) for key, forms in found.items()}
                if found and code in _codes(language):
                    self.language = code
                    self.translated |= found

    def __call__(self, key: str, /, **values: object) -> str:
        """The value `number` chooses the plural form."""
        language, forms = self._spoken[key]
        text = forms["other"]
        if len(forms) > 1 and isinstance(number := values.get("number"), int):
            text = forms.get(str(number)) or forms.get(plural_form(language, number), text)
        return text.format_map(self.values | values)

    def __contains__(self, key: str) -> bool:
        return key in self.english

    def _checked(self, table: Settings) -> dict[str, Forms]:
        """Unknown keys are left to `check`, so that a file outlives a phrase that was dropped."""
        found = {key: forms for key, forms in _phrases(table).items() if key in self.english}
        for key, forms in found.items():
            allowed = {each for text in self.english[key].values() for each in _placeholders(text)}
            allowed |= {"{number}"} if len(self.english[key]) > 1 else set()
            for text in forms.values():
                try:
                    wrong = _placeholders(text) - allowed
                except ValueError:
                    raise table.error(key, "has a lone { or }; double it to print it") from None
                if wrong:
                    offer = f"it may use {', '.join(sorted(allowed))}" if allowed else "it has none"
                    raise table.error(key, f"has the placeholder {quoted(min(wrong))}; {offer}")
        return {key: forms for key, forms in found.items() if self._is_whole(key, forms)}

    def _is_whole(self, key: str, forms: Forms) -> bool:
        lacking = _placeholders(self.english[key]["other"]) - _placeholders(forms["other"])
        return self._needed.isdisjoint(lacking)


def card_words(
    folder: Path | None, language: str, in_template: Mapping[str, Mapping[str, str]] | None = None
) -> dict[str, str]:
    """What stands for a template's words and for a table's cells in a language.

    `in_template` holds a template's own words by language, of which the first is the fallback.
    """
    tables = {code.lower(): words for code, words in (in_template or {}).items()}
    words = dict(next(iter(tables.values()), {}))
    shipped = folder and _shipped_cards(folder)
    for code in _codes(language):
        words |= _texts(_read(shipped, code)) | dict(tables.get(code, {}))
        words |= _texts(_own(folder, code).table(CARDS))
    return words


def languages_of(package: str, folder: Path | None = None) -> list[str]:
    """Those that are shipped with a package, and those translated in the workspace."""
    files = _files(shipped_folder(package)) | _files(folder and folder / FOLDER)
    return sorted((file.stem for file in files.values()), key=lambda code: (code != ENGLISH, code))


def own_languages(folder: Path) -> list[str]:
    return sorted(file.stem for file in _files(folder / FOLDER).values())


def card_languages(folder: Path) -> list[str]:
    """Those in which the words of a game's cards are shipped."""
    return sorted(_files(_shipped_cards(folder)))


def own_keys(folder: Path, language: str) -> Iterator[str]:
    """The dotted keys of a workspace's file, be their texts empty or not."""
    return (key for key, _ in _entries(_own(folder, language.lower())))


def plural_form(language: str, number: int) -> str:
    """Names a number's form by Unicode's CLDR. An unknown language counts as English does."""
    from babel import Locale, localedata

    codes = (code.replace("-", "_") for code in reversed(_codes(language)))
    return Locale.parse(next(filter(localedata.exists, codes), ENGLISH)).plural_form(number)


def shipped_folder(package: str) -> Path:
    return Path(import_module(package).__path__[0], FOLDER)


def section_of(package: str) -> str:
    """A package's table in a workspace's file: `kit`, `play`, `everest` or `everest-kit`."""
    return package.removeprefix("cardforge.").removeprefix("games.").replace(".", "-")


def _shipped_cards(folder: Path) -> Path:
    return Path(__file__).parents[1] / "games" / folder.name / FOLDER / CARDS


def _codes(language: str) -> list[str]:
    """`pt-BR` builds on `pt`."""
    return list(dict.fromkeys([language.lower().partition("-")[0], language.lower()]))


def _files(folder: Path | None) -> dict[str, Path]:
    found = folder.glob("[!.]*.toml") if folder else ()
    return {file.stem.lower(): file for file in found}


def _read(folder: Path | None, code: str, place: str = "") -> Settings:
    if not (file := _files(folder).get(code)):
        return Settings({}, "")
    source = f"{place}/{file.name}" if place else str(file)
    return Settings.parse(unicodedata.normalize("NFC", read_toml_text(file, source)), source)


def _own(folder: Path | None, code: str) -> Settings:
    place = f"content/{folder.name}/{FOLDER}" if folder else ""
    return _read(folder and folder / FOLDER, code, place)


def _phrases(table: Settings) -> dict[str, Forms]:
    return {key: forms for key, forms in _entries(table) if forms}


def _entries(table: Settings, prefix: str = "") -> Iterator[tuple[str, Forms]]:
    for key, value in table.values.items():
        if not isinstance(value, dict):
            yield prefix + key, {"other": text} if (text := _text(table, key)) else {}
        elif not (value and all(map(_FORM.fullmatch, value))):
            yield from _entries(table.table(key), f"{prefix}{key}.")
        else:
            forms = _texts(table.table(key))
            if "many" in forms:  # In Russian or Polish no whole number takes `other`.
                forms.setdefault("other", forms["many"])
            if forms and "other" not in forms:
                raise table.error(f"{key}.other", "is missing; it is the form for most numbers")
            yield prefix + key, forms


def _texts(table: Settings) -> dict[str, str]:
    return {key: text for key in table.values if (text := _text(table, key))}


def _text(table: Settings, key: str) -> str:
    if _CONTROL.search(text := table.get(key, str)):
        raise table.error(key, "has a tab or another control character; take it out")
    return text if text.strip() else ""


def _placeholders(text: str) -> set[str]:
    return {
        "{" + name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "") + "}"
        for _, name, spec, conversion in Formatter().parse(text)
        if name is not None
    }
