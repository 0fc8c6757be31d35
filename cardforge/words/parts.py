"""Finds the parts of terms, and tells whether two are forms of one word: `guns` and `gun`."""

import re
from functools import cache
from typing import NamedTuple

from cardforge.model.terms import BAR
from cardforge.words.duplicates.plurals import is_plural, stem
from cardforge.words.duplicates.spellings import standard
from cardforge.words.languages import Language
from cardforge.words.lexicon import lexicon_of
from cardforge.words.normal_form import normal_form, plain

_POSSESSIVE = re.compile(r"['’]s\b")
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w\w\w)")


class TermPart(NamedTuple):
    text: str
    is_linked: bool = False
    """Whether the next part follows without a gap."""


def parts_of(split: str, language: Language) -> list[TermPart]:
    """Lists a split's parts, without punctuation and a leading article."""
    text = _APOSTROPHE.sub(" ", _POSSESSIVE.sub("", split))
    return [
        TermPart(part, is_linked=bool(bar))
        for word in normal_form(text, language).words
        for part, bar in re.findall(rf"([^{BAR}]+)([{BAR}]?)", word)
    ]


class WordForms:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._lexicon = lexicon_of(language)
        self._spelled = cache(lambda word: standard(plain(word, language), language))
        self.stems = cache(self._stems)

    def _stems(self, word: str) -> set[str]:
        """Gives a word's stems, of which its forms have one in common."""
        language = self._language
        return {stem(self._spelled(word), language), stem(plain(word, language), language)}

    def is_form_of(self, part: TermPart, base: str) -> bool:
        """Tells `base` in any spelling, its plural, or its form at the start of a compound."""
        language, word = self._language, part.text
        if self._spelled(word) == self._spelled(base):
            return True
        if is_plural(word.capitalize(), base.capitalize(), self._lexicon):
            return True
        bases = language.links.bases(word.lower(), shortest_stem=3) if part.is_linked else []
        # `Reis` is a word of its own, and no form of `Reise`.
        is_linked = any(each == base.lower() for each, _, _ in bases)
        return is_linked and word.lower() not in self._lexicon.lemmas(word)

    def are_one_word(self, one: TermPart, other: TermPart) -> bool:
        return self.is_form_of(one, other.text) or self.is_form_of(other, one.text)
