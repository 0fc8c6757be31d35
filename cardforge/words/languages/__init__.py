"""Reads what cardforge knows of each language from the file that bears its code."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from cardforge.model.errors import CardforgeError, did_you_mean
from cardforge.model.files import read_toml_text
from cardforge.words.languages.rules import Endings, Rewrites, check_pattern

FOLDER = Path(__file__).parent
MODELS = FOLDER.parent / "models"


@dataclass(frozen=True, eq=False, repr=False)
class Language:
    """A language's rules. docs/methods.md explains each field."""

    code: str = ""
    name: str = ""
    has_lexicon: bool = False
    has_meanings: bool = False
    accents_matter: bool = True
    capitalises_nouns: bool = False
    upper_case: Rewrites = field(default_factory=Rewrites)
    lower_case: Rewrites = field(default_factory=Rewrites)
    letters: Rewrites = field(default_factory=Rewrites)
    spellings: Rewrites = field(default_factory=Rewrites)
    sounds: Rewrites = field(default_factory=Rewrites)
    abbreviations: dict[str, str] = field(default_factory=dict)
    numbers: tuple[str, ...] = ()
    not_synonyms: frozenset[str] = frozenset()

    articles: frozenset[str] = frozenset()
    genders: dict[str, str] = field(default_factory=dict)
    two_genders: frozenset[str] = frozenset()
    little_words: frozenset[str] = frozenset()
    fillers: frozenset[str] = frozenset()
    conjunctions: tuple[str, ...] = ()
    possessives: frozenset[str] = frozenset()
    verb_endings: tuple[str, ...] = ()
    adjective_endings: tuple[str, ...] = ()
    action_endings: tuple[str, ...] = ()
    doer_endings: tuple[str, ...] = ()
    levels: dict[str, str] = field(default_factory=dict)
    modes: dict[str, str] = field(default_factory=dict)

    split_model: str = ""
    split_threshold: float = 0.5
    prefixes: frozenset[str] = frozenset()
    particles: frozenset[str] = frozenset()
    suffixes: frozenset[str] = frozenset()
    weak_endings: frozenset[str] = frozenset()
    links: Endings = field(default_factory=Endings)
    optional_links: tuple[str, ...] = ()
    inflections: tuple[str, ...] = ()
    derivations: Endings = field(default_factory=Endings)
    roots: Endings = field(default_factory=Endings)
    vowels: str = "aeiouyäöü"
    has_fossils: bool = False
    uncut: frozenset[str] = frozenset()

    plurals: Endings = field(default_factory=Endings)
    rare_plurals: Endings = field(default_factory=Endings)
    irregular_plurals: dict[str, str] = field(default_factory=dict)
    not_plurals: frozenset[str] = frozenset()
    plurals_may_be_headwords: bool = False
    stem_ending: str = ""
    stem_changes: Rewrites = field(default_factory=Rewrites)
    changing_ends: tuple[str, ...] = ("",)

    def lower(self, text: str) -> str:
        return self.lower_case(text).lower() if self.lower_case else text.lower()

    def upper(self, text: str) -> str:
        return self.upper_case(text).upper()

    def is_function_word(self, word: str) -> bool:
        """Tells the little words that hold a phrase together, and that nobody performs."""
        lower = word.lower().replace("’", "'")
        return lower in self.articles or lower in self.little_words

    def words_for(self, mode: str) -> tuple[str, ...]:
        """Lists the headings that ask for a mode, such as the Spanish `acciones` for pantomime."""
        return tuple(filter(None, map(str.strip, self.modes.get(mode, "").split(","))))


_WRITTEN_AS = {tuple: str, frozenset: str, Endings: list, Rewrites: dict}
_DESCRIBED = {
    str: "text in quotes",
    bool: "true or false",
    float: "a number such as 0.5",
    list: "a list of rules in quotes",
    dict: "a table of texts",
}


def language_of(code: str | None) -> Language:
    """Finds a language: English for `en-GB`. Of a language without a file, nothing is known."""
    return _load((code or "").partition("-")[0].lower())


def level_of(word: str) -> int | None:
    """Rates a word from 1 for `very easy` to 5 for `very hard`, in any language with a file."""
    return _levels().get(" ".join(re.split(r"[\s_-]+", word.strip().casefold())))


def _folders() -> list[Path]:
    own_folder = os.environ.get("CARDFORGE_LANGUAGES")
    if own_folder and not Path(own_folder).is_dir():
        raise CardforgeError(f"CARDFORGE_LANGUAGES: {own_folder} is no folder")
    return [FOLDER, Path(own_folder)] if own_folder else [FOLDER]


@cache
def _levels() -> dict[str, int]:
    return {
        word.strip().casefold(): int(level)
        for folder in _folders()
        for file in sorted([*folder.glob("??.toml"), *folder.glob("???.toml")])
        for level, words in language_of(file.stem).levels.items()
        for word in words.split(",")
    }


@cache
def _load(code: str) -> Language:
    """Reads a language's shipped file, and the user's own, whose keys take precedence."""
    keys: dict[str, Any] = {"name": f"'{code}'"}
    for folder in _folders():
        if (file := folder / f"{code}.toml").is_file():
            keys |= _read(file)
    language = Language(code, **keys)
    if folder != FOLDER and file.is_file():
        _check(language, file)
    return language


def _check(language: Language, file: Path) -> None:
    """Refuses what a user's file gets wrong beyond its form. Tests hold the shipped files."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
    from wordfreq import available_languages

    code, model = language.code, language.split_model
    try:
        for key, rules in vars(language).items():
            for pattern in rules if isinstance(rules, Rewrites) else ():
                check_pattern(pattern, key)
        check_pattern(language.stem_ending, "stem_ending")
        if not language.levels.keys() <= set("12345"):
            raise ValueError("levels: the keys are 1 to 5")
        if language.has_lexicon and not (
            code in SUPPORTED_LANGUAGES and code in available_languages()
        ):
            raise ValueError(f"has_lexicon: there is no lexicon for '{code}'")
        if language.has_meanings and not (MODELS / f"traits-{code}.bin").exists():
            raise ValueError(f"has_meanings: there is no model of meanings for '{code}'")
        if model and not (language.has_lexicon and (MODELS / f"splits-{model}.json").exists()):
            raise ValueError('split_model: needs has_lexicon = true, and is "de" or "en"')
    except ValueError as error:
        raise CardforgeError(f"{file}: {error}") from None


def _read(file: Path) -> dict[str, Any]:
    defaults = {key: value for key, value in vars(Language()).items() if key != "code"}
    keys, place = {}, str(file)
    try:
        for key, value in tomllib.loads(read_toml_text(file, place)).items():
            place = f"{file}: {key}"
            if key not in defaults:
                raise ValueError(f"no such key; {did_you_mean(key, defaults)}")
            keys[key] = _converted(defaults[key], value)
    except ValueError as error:
        raise CardforgeError(f"{place}: {error}") from None
    return keys


def _converted(default: object, value: Any) -> Any:
    kind: Any = type(default)
    written = _WRITTEN_AS.get(kind, kind)
    texts = value.values() if isinstance(value, dict) else value if written is list else ()
    if not (isinstance(value, written) and all(isinstance(text, str) for text in texts)):
        raise ValueError(f"must be {_DESCRIBED[written]}")
    return kind(value.split() if kind in (tuple, frozenset) else value)
