"""The forms by which a word is compared: its allowed spellings, its stem and its sound."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from cardforge.model.terms import fold
from cardforge.words.duplicates.plurals import stem
from cardforge.words.languages import Language
from cardforge.words.lexicon import lexicon_of
from cardforge.words.normal_form import plain

# A single letter is seldom meant as a number, so I, V and X are left out.
_ROMAN = {2: "ii", 3: "iii", 4: "iv", 6: "vi", 7: "vii", 8: "viii", 9: "ix", 11: "xi", 12: "xii"}
_INNER_VOWELS = re.compile(r"(?<=.)[aeiou]+")
_TELLING_CONSONANTS = 5
_TELLING_LETTERS = 7
_DOUBLED = re.compile(r"([^\W\d])(?=\1)")


class Standing(NamedTuple):
    """How surely some letters are a word. Sorts the surest last."""

    listed: bool
    frequency: float


class Word:
    """A word in all those forms, worked out once however many pairs it is in."""

    __slots__ = (  # noqa: RUF023
        "typed", "lower", "folded", "plain", "standard", "sound", "skeleton",
        "_language", "_standing",
    )  # fmt: skip

    def __init__(self, typed: str, language: Language) -> None:
        self.typed = typed
        self.lower = language.lower(typed)
        self.folded = self.lower if typed.isascii() else fold(typed)
        self.plain = plain(typed, language)
        self.standard = standard(self.plain, language)
        self.sound = _sound(self.standard, language)
        self.skeleton = _skeleton(self.sound, language)
        self._language = language
        self._standing = None if language.has_lexicon else Standing(False, 0.0)

    @property
    def stem(self) -> str:
        return stem(self.plain, self._language)

    @property
    def standing(self) -> Standing:
        """Looks the word up on demand, so that a list without look-alikes opens no lexicon."""
        if self._standing is None:
            lexicon, word = lexicon_of(self._language), self.lower
            listed = lexicon.lemma(word) or lexicon.lemma(word.capitalize())
            self._standing = Standing(bool(listed), lexicon.frequency(word))
        return self._standing


word_of = lru_cache(maxsize=1 << 14)(Word)
"""Shares the words of a deck among the checks."""


def standard(word: str, language: Language) -> str:
    """Gives one of a plain word's allowed spellings, the same one for all of them."""
    return language.spellings(_written_out(language).get(word, word))


def _sound(word: str, language: Language) -> str:
    """Gives what a word in standard spelling shares with its misspellings, and with some others."""
    return _DOUBLED.sub("", language.sounds(word)) if language.sounds else word


def _skeleton(heard: str, language: Language) -> str:
    """Keeps only the consonants of a long word's sound, since vowels are what people mix up."""
    consonants = _INNER_VOWELS.sub("", heard)
    is_long = len(consonants) >= _TELLING_CONSONANTS or len(heard) >= _TELLING_LETTERS
    return consonants if is_long and language.sounds else heard


@cache
def _written_out(language: Language) -> dict[str, str]:
    return language.abbreviations | {
        numeral: word
        for number, word in enumerate(language.numbers)
        for numeral in (str(number), _ROMAN.get(number, str(number)))
    }
