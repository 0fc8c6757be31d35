"""Suggests where a compound divides: at its likeliest cut, and then within each side."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from cardforge.model.limits import MAX_PARTS
from cardforge.model.progress import Progress, silent
from cardforge.model.terms import BAR, parts, spelled
from cardforge.words.languages import MODELS, Language, language_of
from cardforge.words.lexicon import lexicon_of
from cardforge.words.splits.cuts import cutter_of
from cardforge.words.splits.network import Network
from cardforge.words.workers import for_each_term

_WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*){4,}")
_LETTER = re.compile(r".[\u0300-\u036f]*")
_LONGEST_WORD = 70
_MOST_DOUBT_WHEN_SURE = 0.1
_IN_USE = 2.5


class _Bar(NamedTuple):
    """A cut. Sorting puts the main cuts first and, among equals, the surest."""

    depth: int
    doubt: float
    place: int


def suggest_split(term: str, language: str | None, only_sure: bool = False) -> str:
    """Gives the term with bars between its parts. Bars that are there already stand.

    `only_sure` is for questioning an editor, where a wrong cut costs more than a missed one.
    """
    base = language_of(language)
    room = MAX_PARTS - len(parts(term))
    if not base.split_model or BAR in term or room <= 0:
        return term
    bars = sorted(bar for word in _WORD.finditer(term) for bar in _bars_in(word, base))
    if only_sure and all(bar.depth or bar.doubt > _MOST_DOUBT_WHEN_SURE for bar in bars):
        return term
    places = sorted(bar.place for bar in bars[:room])
    return BAR.join(
        term[start:end] for start, end in zip([0, *places], [*places, None], strict=True)
    )


def suggest_splits(
    terms: Sequence[str], language: str | None, progress: Progress = silent
) -> list[str]:
    """Splits a whole list, on all cores if it is long."""
    return for_each_term(suggest_split, terms, language, progress, "Suggesting splits")


def _bars_in(word: re.Match[str], language: Language) -> list[_Bar]:
    """Finds a word's cuts at their places in the term, however its accents are encoded."""
    letters = word[0] if word[0].isalpha() else _LETTER.findall(word[0])
    if len(letters) > _LONGEST_WORD:
        return []
    plain = unicodedata.normalize("NFC", word[0]).lower()
    if len(plain) != len(letters):
        plain = "".join(unicodedata.normalize("NFC", letter).lower()[0] for letter in letters)
    return [
        _Bar(depth, doubt, word.start() + len("".join(letters[:place])))
        for depth, doubt, place in _bars(plain, language, 0)
    ]


@lru_cache(maxsize=1 << 16)
def _bars(word: str, language: Language, depth: int) -> tuple[_Bar, ...]:
    if depth == MAX_PARTS - 1:
        return ()
    if (known := _exceptions(language).get(word)) is not None:
        return tuple(_Bar(depth, 0.0, place) for place in known)
    if word in language.uncut:
        return ()
    # A form divides as its base does, though `seasons` looks like `sea|sons`.
    if base := _base_form(word, language):
        bars = _bars(base, language, depth)
        if not bars or word.removeprefix(base) in language.inflections:
            return bars
    model = _model(language)
    cuts = cutter_of(language).cuts(word, is_part=depth > 0)
    probability, cut = max(
        ((model.probability(cut.features), cut) for cut in cuts), default=(0.0, None)
    )
    if cut is None or probability < language.split_threshold:
        return ()
    before = _bars(cut.first, language, depth + 1)
    after = _bars(cut.last, language, depth + 1)
    return (
        _Bar(depth, 1 - probability, cut.place),
        # A base form may be longer than the letters that stand for it.
        *(bar for bar in before if bar.place < cut.place - 1),
        *(bar._replace(place=cut.place + bar.place) for bar in after),
    )


def _base_form(word: str, language: Language) -> str | None:
    lexicon = lexicon_of(language)
    for base, _, ending in language.derivations.bases(word):
        is_in_use = ending in language.inflections or lexicon.frequency(base) >= _IN_USE
        if base in language.uncut or (is_in_use and lexicon.lemmas(word) == {base}):
            return base
    return None


@cache
def _exceptions(language: Language) -> dict[str, list[int]]:
    """Reads the cuts of those of our own examples that the network gets wrong."""
    file = MODELS / f"splits-{language.code}.txt"
    splits = file.read_text("utf-8").split() if file.exists() else []
    return {spelled(split): cut_places(split) for split in splits}


def cut_places(split: str) -> list[int]:
    """Finds where a split's bars stand in its term."""
    return list(accumulate(map(len, split.split(BAR)[:-1])))


@cache
def _model(language: Language) -> Network:
    return Network.load(f"splits-{language.split_model}")
