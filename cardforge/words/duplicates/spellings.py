"""Spellings of one word: those that dictionaries allow, and those that only sound right."""

import re
from functools import cache

from cardforge.words.languages import Language

# A single letter is seldom meant as a number, so I, V and X are left out.
_ROMAN = {2: "ii", 3: "iii", 4: "iv", 6: "vi", 7: "vii", 8: "viii", 9: "ix", 11: "xi", 12: "xii"}
_INNER_VOWELS = re.compile(r"(?<=.)[aeiou]+")
_TELLING_CONSONANTS = 5
_TELLING_LETTERS = 7
_DOUBLED = re.compile(r"([^\W\d])(?=\1)")


def standard(word: str, language: Language) -> str:
    """One of a plain word's allowed spellings, the same one for all of them."""
    return language.spellings(_written_out(language).get(word, word))


def sound(word: str, language: Language) -> str:
    """What a word in standard spelling shares with its misspellings, and with some others."""
    return _DOUBLED.sub("", language.sounds(word)) if language.sounds else word


def skeleton(heard: str, language: Language) -> str:
    """A word's sound, and of a long word only the consonants: vowels are what people mix up."""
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
