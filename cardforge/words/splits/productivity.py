"""Counts how readily a run of letters begins or ends compounds.

Most words that begin with `snow` go on with another word, and few that begin with `car` do.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from cardforge.words.lexicon import Lexicon
from cardforge.words.word_table import cached_table

_WORDS_COUNTED = 250_000
_COMMON_WORDS = 40_000
_SHORTEST_PARTNER = 4


class Uses(NamedTuple):
    compounds: int
    """Words that have these letters at that end, and a common word for the rest."""
    words: int
    """Words that have these letters at that end."""

    @property
    def share(self) -> float:
        return self.compounds / (self.words + 3)


_UNUSED = Uses(0, 0)


class Productivity:
    def __init__(self, lexicon: Lexicon) -> None:
        no_parts = lexicon.language.prefixes | lexicon.language.suffixes
        name = f"parts-{lexicon.edition}-{crc32(' '.join(sorted(no_parts)).encode()):08x}"
        self._table = cached_table(name, lambda: dict(_count(lexicon, no_parts)))
        cached = lru_cache(maxsize=1 << 16)
        self.as_first = cached(lambda letters: self._uses(f"{letters.casefold()}-"))
        self.as_last = cached(lambda letters: self._uses(f"-{letters.casefold()}"))

    def _uses(self, key: str) -> Uses:
        counts = self._table.get(key)
        return Uses(*map(int, counts.split())) if counts else _UNUSED


def _count(lexicon: Lexicon, no_parts: frozenset[str]) -> Iterator[tuple[str, str]]:
    words = [word for word, _ in islice(lexicon.by_frequency(), _WORDS_COUNTED) if word.isalpha()]
    common = {
        word
        for word in words[:_COMMON_WORDS]
        if len(word) >= _SHORTEST_PARTNER and lexicon.lemmas(word)
    } - no_parts
    for letters, uses in _beginnings(words, common):
        yield f"{letters}-", uses
    backwards = _beginnings([word[::-1] for word in words], {word[::-1] for word in common})
    for letters, uses in backwards:
        yield f"-{letters[::-1]}", uses


def _beginnings(words: list[str], partners: set[str]) -> Iterator[tuple[str, str]]:
    compounds = Counter(
        word[:place]
        for word in words
        for place in range(2, len(word) - _SHORTEST_PARTNER + 1)
        if word[place:] in partners
    )
    ordered = sorted(words)
    for letters, count in compounds.items():
        if count > 1:
            total = bisect_left(ordered, letters + "\uffff") - bisect_left(ordered, letters)
            yield letters, f"{count} {total}"
