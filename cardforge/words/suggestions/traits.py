"""Rates how hard a term is to get across, and how well each mode suits it."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from hashlib import blake2s
from math import log
from operator import mul
from struct import Struct
from typing import NamedTuple
from unicodedata import east_asian_width

from cardforge.model.terms import parts, spelled
from cardforge.words.languages import MODELS, Language, language_of
from cardforge.words.lexicon import Lexicon, frequencies_of, lexicon_of

MODES = ("draw", "explain", "pantomime")

RECORD = Struct("4s4b")
"""A word's hash, and what the word adds to each trait."""
STEPS_PER_UNIT = 32
_EDGE_MARKS = ".,;:!?¿¡\"'’“”„()[]"
_ELISION = re.compile(r"^[dl]['’]")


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
    """The points, before they are rounded and kept within 1 to 5."""
    draw: float
    explain: float
    pantomime: float

    def fit(self, mode: str) -> float:
        """Says how well a mode suits the term, from about 0 to 1."""
        return self[self._fields.index(mode)]

    @property
    def points(self) -> int:
        return min(max(round(self.hardness), 1), 5)

    @property
    def best_mode(self) -> str:
        return max(MODES, key=self.fit)


def traits_of(split: str, language: str | None) -> Traits:
    """Rates a term by its meaning and shape, or by its shape alone, or as middling in every way."""
    rules, rows = language_of(language), []
    if rules.has_meanings:
        scores = _scores(rules.code)
        rows = list(map(scores, known_words(split, lexicon_of(rules), scores)))
    elif not (rules.has_lexicon or frequencies_of(rules.code)):
        return Traits(3, 0, 0, 0)
    weights = _weights(rules.code if rules.has_meanings else "any")
    meaning = [sum(column) / len(rows) for column in zip(*rows, strict=True)] or [0] * len(weights)
    shape = (*shape_of(split, rules, len(rows)), 1)
    return Traits(
        *(
            score / STEPS_PER_UNIT + sum(map(mul, shape, row))
            for score, row in zip(meaning, weights, strict=True)
        )
    )


def known_words(split: str, lexicon: Lexicon, is_known: Callable[[str], object]) -> list[str]:
    """Lists the words that carry a term's meaning; an unknown compound stands for its parts."""
    found = []
    for word in split.replace("-", " ").split():
        if not lexicon.language.is_function_word(word):
            word = word.strip(_EDGE_MARKS)
            if whole := _known_form(spelled(word), lexicon, is_known):
                found.append(whole)
            else:
                found += filter(None, (_known_form(it, lexicon, is_known) for it in parts(word)))
    return found


def shape_of(split: str, language: Language, known: int) -> TermShape:
    """Measures a term, of whose words the model of meanings knows so many."""
    words = parts(language.lower(spelled(split))) or [""]
    rarest = min(_familiarity(word.strip(_EDGE_MARKS), language) for word in words)
    # A Chinese or Korean character stands for a syllable.
    letters = sum(3 if east_asian_width(letter) == "W" else 1 for letter in split)
    endings = language.action_endings
    return TermShape(
        words=log(len(words)),
        parts=log(len(parts(split)) or 1),
        length=log(min(letters, 30) + 1),
        familiarity=max(rarest, 2) / 2,
        is_unknown=known == 0,
        has_function_word=any(map(language.is_function_word, words)),
        begins_with_an_action=words[0].endswith(endings),
        ends_with_an_action=words[-1].endswith(endings),
        ends_with_a_doer=words[-1].endswith(language.doer_endings),
    )


def word_hash(word: str) -> bytes:
    return blake2s(word.encode(errors="replace"), digest_size=4).digest()


@lru_cache(maxsize=1 << 16)
def _known_form(word: str, lexicon: Lexicon, is_known: Callable[[str], object]) -> str | None:
    return next(filter(is_known, _forms(word, lexicon)), None)


def _familiarity(word: str, language: Language) -> float:
    word = _ELISION.sub("", word)
    if not language.has_lexicon:
        frequency = frequencies_of(language.code)
        return frequency(word) if frequency else 0
    lexicon = lexicon_of(language)
    return max(map(lexicon.frequency, {word, *lexicon.lemmas(word)}))


def _forms(word: str, lexicon: Lexicon) -> Iterator[str]:
    """Gives a word as typed, in another case, as a base form, and without a linking letter."""
    yield from dict.fromkeys((word, word.lower(), word.capitalize()))
    for lemma in sorted(lexicon.lemmas(word)):
        yield from (lemma.capitalize(), lemma)
    for base, _, _ in lexicon.language.links.bases(word.lower(), shortest_stem=3):
        yield from (base.capitalize(), base)


@cache
def _scores(code: str) -> Callable[[str], tuple[int, ...]]:
    """Gives what a word adds to each trait, or nothing if unknown. The file holds no words."""
    records = RECORD.iter_unpack((MODELS / f"traits-{code}.bin").read_bytes())
    by_hash = {record[0]: record[1:] for record in records}
    return lambda word: by_hash.get(word_hash(word), ())


@cache
def _weights(name: str) -> list[list[float]]:
    """Reads what each measure of a term's shape adds to each trait, and last the constant."""
    weights: list[list[float]] = json.loads((MODELS / f"traits-{name}.json").read_bytes())
    return weights
