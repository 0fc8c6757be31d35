"""How hard a term is to get across, and how well each mode suits it."""

import json
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from hashlib import blake2s
from math import log
from operator import mul
from struct import Struct
from typing import NamedTuple

from cardforge.model.terms import parts, spelled
from cardforge.words.languages import language_of
from cardforge.words.lexicon import Lexicon, lexicon_of
from cardforge.words.network import MODELS

RECORD = Struct("4s4b")
"""A word's hash, and what the word adds to each trait."""
STEPS_PER_UNIT = 32
_EDGE_MARKS = ".,;:!?\"'’“”„()[]"


class TermShape(NamedTuple):
    """What tells of a term apart from its meaning. Counts and the length are logarithms."""

    words: float
    parts: float
    length: float
    familiarity: float
    is_unknown: bool
    has_function_word: bool
    begins_with_an_action: bool
    ends_with_an_action: bool
    ends_with_a_doer: bool


class Traits(NamedTuple):
    hardness: float
    """About 1 to 5."""
    draw: float
    explain: float
    pantomime: float

    def fit(self, mode: str) -> float:
        """About 0 to 1."""
        return self[self._fields.index(mode)]


def traits_of(split: str, language: str | None) -> Traits:
    """Of a language without a model of meanings, every term is as hard and as fit as any other."""
    lexicon = lexicon_of(language_of(language))
    if not lexicon.language.has_meanings:
        return Traits(3, 0, 0, 0)
    table, weights = _model(lexicon.language.code)
    rows = [table.scores(word) for word in known_words(split, lexicon, table.scores)]
    shape = (*shape_of(split, lexicon, len(rows)), 1)
    meaning = [sum(column) / len(rows) for column in zip(*rows, strict=True)] or [0.0] * len(
        weights
    )
    return Traits(
        *(
            score / STEPS_PER_UNIT + sum(map(mul, shape, row))
            for score, row in zip(meaning, weights, strict=True)
        )
    )


def known_words(split: str, lexicon: Lexicon, is_known: Callable[[str], object]) -> list[str]:
    """The words that carry a term's meaning; an unknown compound stands for its parts."""
    found = []
    for word in split.replace("-", " ").split():
        if not lexicon.language.is_function_word(word):
            word = word.strip(_EDGE_MARKS)
            if whole := _known_form(spelled(word), lexicon, is_known):
                found.append(whole)
            else:
                found += filter(None, (_known_form(it, lexicon, is_known) for it in parts(word)))
    return found


def shape_of(split: str, lexicon: Lexicon, known: int) -> TermShape:
    words = parts(spelled(split).lower()) or [""]
    rarest = min(_familiarity(word.strip(_EDGE_MARKS), lexicon) for word in words)
    endings = lexicon.language.action_endings
    return TermShape(
        words=log(len(words)),
        parts=log(len(parts(split)) or 1),
        length=log(min(len(split), 30) + 1),
        familiarity=max(rarest, 2) / 2,
        is_unknown=known == 0,
        has_function_word=any(map(lexicon.language.is_function_word, words)),
        begins_with_an_action=words[0].endswith(endings),
        ends_with_an_action=words[-1].endswith(endings),
        ends_with_a_doer=words[-1].endswith(lexicon.language.doer_endings),
    )


def word_hash(word: str) -> bytes:
    return blake2s(word.encode(errors="replace"), digest_size=4).digest()


@lru_cache(maxsize=1 << 16)
def _known_form(word: str, lexicon: Lexicon, is_known: Callable[[str], object]) -> str | None:
    return next(filter(is_known, _forms(word, lexicon)), None)


def _familiarity(word: str, lexicon: Lexicon) -> float:
    return max(map(lexicon.frequency, {word, *lexicon.lemmas(word)}))


def _forms(word: str, lexicon: Lexicon) -> Iterator[str]:
    """Likeliest first: as typed, in another case, as a base form, without a linking letter."""
    yield from dict.fromkeys((word, word.lower(), word.capitalize()))
    for lemma in sorted(lexicon.lemmas(word)):
        yield from (lemma.capitalize(), lemma)
    for base, _, _ in lexicon.language.links.bases(word.lower(), shortest_stem=3):
        yield from (base.capitalize(), base)


class _Table:
    """Scores by a word's hash. It holds no words."""

    def __init__(self, data: bytes) -> None:
        self._scores = {record[0]: record[1:] for record in RECORD.iter_unpack(data)}

    def scores(self, word: str) -> tuple[int, ...]:
        """Empty for an unknown word."""
        return self._scores.get(word_hash(word), ())


@cache
def _model(language: str) -> tuple[_Table, list[list[float]]]:
    table = _Table((MODELS / f"traits-{language}.bin").read_bytes())
    return table, json.loads((MODELS / f"traits-{language}.json").read_bytes())
