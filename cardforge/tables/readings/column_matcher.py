"""What a column's title means: by the kind's names and aliases, common words, and --map."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.model.fields import Field, tidy
from cardforge.model.game import Kind
from cardforge.model.terms import fold
from cardforge.words.languages import language_of

FINGERPRINT = Field("fingerprint")
OWN_ID = re.compile(r"[b-df-hjkmnp-tv-xz]{9}")
TAG = "tag"
"""To --map, the tags that trail terms are a column of this name."""
ANY_CARD = Kind(
    "card",
    {
        "name": Field("name", aliases=("card name", "card title", "title", "titel")),
        "category": Field("category"),
        "entries": Field("entries", "list"),
    },
    label="name",
)
"""Stands for the kind that `new` has yet to make of a file's own columns."""


def plain(title: str) -> str:
    return re.sub(r"[\W_]+", "", fold(title))


_WORDS = tomllib.loads(Path(__file__).with_name("titles.toml").read_text("utf-8"))
_LANGUAGES = {plain(x): code for code, xs in _WORDS.pop("languages").items() for x in xs.split()}
TITLES = {key: tuple(map(plain, words.split())) for key, words in _WORDS.items()}
QUANTITY_TITLES, TERM_TITLES, LEVEL_TITLES = TITLES["quantity"], TITLES["term"], TITLES["level"]
_PLURAL_ENDINGS = ("", "s", "e", "n", "list", "liste")
_SLOT_LETTER = re.compile(r"(?<=[ _])[A-Ha-h]$")
_REMARK = re.compile(r"\s*[(\[].*[)\]]\W*$")
_SLOT = re.compile(r"(\D+)(\d{1,3})|(\d{1,3})(\D+)")


class Column(NamedTuple):
    field: Field
    slot: int | None = None
    """Which term of the card, in a file with one row a card."""


class ColumnMatcher:
    def __init__(
        self, kind: Kind, mappings: Sequence[str] = (), language: str | None = None
    ) -> None:
        self.declared = kind
        self.kind = kind = _with_own_words_for_modes(kind, language)
        common = {
            kind.role("copies"): QUANTITY_TITLES,
            kind.role("term"): TERM_TITLES + TITLES["terms"],
            "category": TITLES["category"],
        }
        # The key comes last, so that no alias hides it.
        fields = [FINGERPRINT, *sorted(kind.fields.values(), key=lambda f: f.name == kind.key)]
        self._known = {word: each for each in fields for word in common.get(each.name, ())} | {
            plain(word) + ending: each
            for ending in reversed(_PLURAL_ENDINGS)
            for each in fields
            for word in (*each.aliases, each.name)
            if not (ending and each.type == "card")  # "cards" is a count, not a number.
        }
        self._exact = {x: each for each in fields for x in each.aliases if not x.isalnum()}
        """Titles such as `#` and `💰` have no plain form."""
        self.maps_rest = f"*={kind.label}" in mappings
        """Whether every column that is not named otherwise holds terms."""
        self.mapped = dict(self._mapping(each) for each in mappings if each != f"*={kind.label}")
        """By plain title or number; None for a column that is left out."""
        # As aliases too, so that `text=term` also names `text1` and `text2`.
        self._known |= {
            name: each.field for name, each in self.mapped.items() if each and name.isalpha()
        }

    def score(self, cells: Sequence[str]) -> int:
        return len({column for cell in cells if (column := self.column(cell))})

    def means_label(self, title: str) -> bool:
        return self.column(title) == Column(self.kind.fields[self.kind.label])

    def column(self, title: str) -> Column | None:
        if len(title) > 100:
            return None
        numbered = _SLOT_LETTER.sub(lambda letter: str(ord(letter[0]) % 32), title.strip())
        for name in map(plain, (title, _REMARK.sub("", title), numbered)):
            if name in self.mapped and not name.isdecimal():
                return self.mapped[name]
            if field := self._exact.get(tidy(title)):
                return Column(field)
            if column := self._known_column(name):
                return column
        return None

    def _known_column(self, name: str) -> Column | None:
        if name in self._known:
            return Column(self._known[name])
        numbered = _SLOT.fullmatch(name)
        if not numbered or not (field := self._known.get(numbered[1] or numbered[4])):
            return None
        if self.kind.rows_per_card > 1 and not (field.type == "list" and not field.printed):
            return Column(field, int(numbered[2] or numbered[3]))
        return Column(field) if field.type == "list" else None

    def _mapping(self, text: str) -> tuple[str, Column | None]:
        """`COLUMN=FIELD`, or the other way round; no field leaves the column out."""
        title, equals, name = text.rpartition("=")
        if not equals or not plain(title):
            raise CardforgeError(
                f"--map {quoted(text)}: write COLUMN=FIELD, such as Stichwort=term"
            )
        if not name.strip():
            return plain(title), None
        if name in self.kind.fields:
            return plain(title), Column(self.kind.fields[name])
        for one, other in ((title, name), (name, title)):
            if column := self._known_column(plain(other)):
                return plain(one), column
        hint = did_you_mean(name, self.kind.fields)
        raise CardforgeError(f"--map {quoted(text)}: there is no field '{name}'; {hint}")


def _with_own_words_for_modes(kind: Kind, code: str | None) -> Kind:
    """Lets a heading, a tag or a cell name a mode in the deck's language."""
    mode, language = kind.fields.get(kind.balance.mode if kind.balance else ""), language_of(code)
    if not (mode and language.modes):
        return kind
    choices = {name: (*language.words_for(name), *words) for name, words in mode.choices.items()}
    return replace(kind, fields={**kind.fields, mode.name: replace(mode, choices=choices)})


def language_named(title: str) -> str | None:
    """Gives the code of the language that `en`, `pt-BR` or `Deutsch` may stand for."""
    code = re.fullmatch(r"([A-Za-z]{2})([-_][A-Za-z]{2,4})?", title)
    return code[1].lower() if code else _LANGUAGES.get(plain(title))


def is_usual_title(text: str) -> bool:
    """Whether a text that names no field often stands above a list."""
    is_usual = plain(text) in (*TITLES["usual"], *TITLES["hint"], *TITLES["name"], *_LANGUAGES)
    return is_usual or has_word(text, "list", "terms") or (not text[20:] and has_word(text, "term"))


def has_word(title: str, *sorts: str) -> bool:
    """Whether a short title, also `main_word2` or `mainWord`, has a word of those lists."""
    words = {*map(plain, re.split(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])", title[:100]))} - {""}
    return len(words) < 7 and any(not words.isdisjoint(TITLES[each]) for each in sorts)
