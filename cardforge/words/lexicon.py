"""Looks up how common a word is (in wordfreq) and what its base form is (in simplemma)."""

import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, lru_cache, partial
from importlib.util import find_spec
from math import log10
from pathlib import Path
from typing import NamedTuple

from cardforge.words.languages import Language
from cardforge.words.word_table import WordTable, cached_table


class Spellings(NamedTuple):
    """What is known of some letters, in whatever case."""

    frequency: float
    lemmas: dict[str, str]
    """The base form of each way to write them that the dictionary has."""


_UNSEEN = Spellings(0.0, {})
_FILED_UNDER = {"bs": "sh", "hr": "sh", "sr": "sh", "no": "nb", "tl": "fil"}


class Lexicon:
    """One language's words. Its table is opened when it is first asked."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._cached = lru_cache(maxsize=1 << 16)(self.look_up)

    def look_up(self, word: str) -> Spellings:
        if (line := self._table.get(word.casefold())) is None:
            return _UNSEEN
        fields = iter(line.split("\t"))
        frequency = int(next(fields)) / 100
        return Spellings(frequency, {form: next(fields) or form for form in fields})

    def frequency(self, word: str) -> float:
        """Gives the Zipf frequency: 0 for unseen, 3 for once in a million, 6 for `people`."""
        return self._cached(word).frequency

    def lemma(self, word: str) -> str | None:
        """Gives the base form of a word in exactly this case, if the dictionary has it."""
        return self._cached(word).lemmas.get(word)

    def lemmas(self, word: str) -> set[str]:
        """Gives the base forms, in lower case, of a word in whatever case."""
        if not (lemmas := self._cached(word).lemmas):
            return set()
        return {
            lemmas[form].lower() for form in (word.lower(), word.capitalize()) if form in lemmas
        }

    def has_another_with_a_capital(self, word: str) -> bool:
        """Tells a word such as `arm` beside `Arm`. Without any dictionary, every word may be."""
        if self.language.has_lexicon:
            return _has_another_with_a_capital(word, self.lemma)
        return self._with_capitals is None or self._with_capitals.get(word) is not None

    def by_frequency(self) -> Iterator[tuple[str, int]]:
        """Yields every word in use, commonest first, with a hundred times its frequency."""
        from wordfreq import get_frequency_list

        for centibels, words in enumerate(get_frequency_list(self.language.code)):
            for word in words:
                yield word, 900 - centibels

    @cached_property
    def edition(self) -> str:
        """Names cached tables, so that new libraries get new ones."""
        code = self.language.code
        libraries = _data_sizes("wordfreq", f"*_{code}.*") + _data_sizes("simplemma", f"{code}.*")
        return f"{code}-{zlib.crc32(repr(libraries).encode()):08x}"

    @cached_property
    def _table(self) -> WordTable:
        return cached_table(f"words-{self.edition}", self._lines)

    @cached_property
    def _with_capitals(self) -> WordTable | None:
        """The little that is kept of the dictionary of a language without a lexicon."""

        def entries() -> dict[str, str]:
            lemmas = self._dictionary()
            words = (word.lower() for word in lemmas if word.istitle())
            return {word: "" for word in words if _has_another_with_a_capital(word, lemmas.get)}

        has_dictionary = _data_sizes("simplemma", f"{self.language.code}.*")
        return cached_table(f"capitals-{self.edition}", entries) if has_dictionary else None

    def _lines(self) -> dict[str, str]:
        lines = {word: str(frequency) for word, frequency in self.by_frequency()}
        for word, lemma in self._dictionary().items():
            key = word.casefold()
            lines[key] = f"{lines.get(key, 0)}\t{word}\t{'' if lemma == word else lemma}"
        return lines

    def _dictionary(self) -> Mapping[str, str]:
        from simplemma.strategies import DefaultDictionaryFactory

        return DefaultDictionaryFactory(cache_max_size=0).get_dictionary(self.language.code)


def _has_another_with_a_capital(word: str, lemma: Callable[[str], str | None]) -> bool:
    return lemma(word) == word and (lemma(word.capitalize()) or "").istitle()


@cache
def lexicon_of(language: Language) -> Lexicon:
    return Lexicon(language)


@cache
def frequencies_of(code: str) -> Callable[[str], float] | None:
    """Gives `Lexicon.frequency` for a language without a lexicon, if wordfreq knows it."""
    from wordfreq import available_languages, get_frequency_dict
    from wordfreq.preprocess import preprocess_text

    # Asked for a language that it lacks, wordfreq would answer with a neighbour's words.
    if (listed := _FILED_UNDER.get(code, code)) not in available_languages():
        return None
    shares = get_frequency_dict(listed)
    spelled = partial(preprocess_text, language=code)  # type: ignore[arg-type]
    return lambda word: 9 + log10(shares.get(spelled(word), 1e-9))


def _data_sizes(package: str, pattern: str) -> list[int]:
    """Tells releases apart without importing them or their metadata, which is slow."""
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is a dependency"
    return sorted(file.stat().st_size for file in Path(spec.origin).parent.rglob(f"data/{pattern}"))
