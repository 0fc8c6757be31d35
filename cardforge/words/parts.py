"""Finds the parts of terms, and tells whether two are forms of one word: `guns` and `gun`."""

import re
from functools import cache
from typing import NamedTuple

from cardforge.model.terms import BAR, fold
from cardforge.words.duplicates.plurals import is_plural, stem
from cardforge.words.duplicates.spellings import standard
from cardforge.words.languages import Language
from cardforge.words.lexicon import lexicon_of
from cardforge.words.normal_form import normal_form, plain

_IN_USE = 3.0
_PART = re.compile(rf"([^{BAR}]+)([{BAR}]?)")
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
        for part, bar in _PART.findall(word)
    ]


class WordForms:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._lexicon = lexicon_of(language)
        self._spelled = cache(lambda word: standard(plain(word, language), language))
        self.stems = cache(self._stems)
        self.base = cache(self._base)
        self.roots = cache(self._roots)

    def _base(self, word: str) -> str:
        """Gives one form for all of a word's: `spill` for `spilt` and `spilled`."""
        language, lemma = self._language, self._lexicon.lemma
        if not language.has_lexicon:
            return stem(self._spelled(word), language)
        as_typed = word if language.capitalises_nouns else word.lower()
        return self._spelled(lemma(as_typed) or lemma(word.lower()) or lemma(word.title()) or word)

    def _roots(self, word: str) -> set[str]:
        """Gives a word and those it derives from: `waitress`, `waiter`, `waiting` and `wait`."""
        found = {self.base(word)}
        sources = [word.lower(), *self._lexicon.lemmas(word)] if self._language.roots.pairs else []
        for source in sources:  # The list grows as it is read.
            for root, _, _ in self._language.roots.bases(source, shortest_stem=3):
                for form in dict.fromkeys((root, fold(root))):  # `Köchin` comes from `Koch`.
                    is_word = self._lexicon.frequency(form) >= _IN_USE
                    if is_word and self._lexicon.lemmas(form) and form not in sources:
                        sources.append(form)
        return found.union(map(self._spelled, sources))

    def _stems(self, word: str) -> set[str]:
        """Gives a word's stems, of which its forms have one in common."""
        spellings = {self._spelled(word), plain(word, self._language)}
        return {stem(spelling, self._language) for spelling in spellings}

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
