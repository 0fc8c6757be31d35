"""Tells which language a list of terms is in, or that it cannot be told."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardforge.words.languages import language_of
from cardforge.words.lexicon import lexicon_of

_SAMPLE, _FEW_WORDS = 200, 50
_HOME_LETTERS = re.compile("[a-zäöüé]+")
_WORD = re.compile(r"[^\s\d|,.;:!?()'’\"/-]+")
_SHORTEST_PART, _LONGEST_WORD = 3, 40
# Scores add up Zipf frequencies, so 1 more is ten times as likely. The word lists end at 3.
_UNLISTED = 2.0
_COST_OF_A_CUT = 1.0
_CLEAR_LEAD = 2.0
_CLEAR_LEAD_A_WORD = 0.15
_AT_HOME_A_WORD = 0.5
_HEAD_START = {"en": 1.5, "de": 1.5}
_SCRIPTS = "[ぁ-ゖァ-ヺ]", "[가-힣]", "[一-鿿]", "[A-Za-z\xc0-\u1fff]+"
_NATIONAL_SETS = {"zh": "gb2312", "zh-Hant": "big5", "ja": "shift_jis"}


class Recognition(NamedTuple):
    language: str | None
    """None when unsure."""
    likeliest: tuple[str, ...]
    """Up to three, of those that know some of the words."""


def recognise(terms: Sequence[str]) -> Recognition:
    """Finds the language in which the terms' words are commonest, if it clearly leads."""
    sample = terms[:: len(terms) // _SAMPLE + 1]
    if east_asian := _east_asian_language(" ".join(sample)):
        return Recognition(east_asian, (east_asian.partition("-")[0],))
    words = {word.casefold() for term in sample for word in _WORD.findall(term)}
    scores = {code: score + _HEAD_START.get(code, 0) for code, score in _scores(words) if score}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:3]
    best, second, *_ = *(scores[code] for code in ranked), 0, 0
    lead = max(_CLEAR_LEAD, _CLEAR_LEAD_A_WORD * len(words))
    is_sure = best - second >= lead and best >= _AT_HOME_A_WORD * len(words)
    language = ranked[0] if is_sure else None
    if not (ranked and ranked[0] in _HEAD_START) and len(words) <= _FEW_WORDS:
        language = _dictionary_with_all(words) or language
    return Recognition(language, tuple(ranked))


def _east_asian_language(text: str) -> str | None:
    """Tells Chinese, Japanese or Korean by their letters, each of which counts as a word."""
    kana, hangul, han, other_words = (len(re.findall(script, text)) for script in _SCRIPTS)
    if kana + hangul + han <= other_words:
        return None
    if max(kana, hangul) * 10 > han:
        return "ja" if kana > hangul else "ko"
    return max(_NATIONAL_SETS, key=lambda code: len(text.encode(_NATIONAL_SETS[code], "ignore")))


def _dictionary_with_all(words: set[str]) -> str | None:
    """Finds English or German if it has every word, as with `piano, pasta, opera`."""
    if words and all(map(_HOME_LETTERS.fullmatch, words)):
        for code in _HEAD_START:
            lexicon = lexicon_of(language_of(code))
            if all(lexicon.look_up(word).lemmas for word in words):
                return code
    return None


def _scores(words: set[str]) -> Iterator[tuple[str, float]]:
    from wordfreq import available_languages, read_cBpack

    cuts = {word: list(_cuts(word[:_LONGEST_WORD])) for word in words}
    wanted = words.union(*(cut for each in cuts.values() for cut in each))
    for code, file in sorted(available_languages("small").items()):
        known = {
            word: 9 - centibels / 100 - _UNLISTED
            for centibels, listed in enumerate(read_cBpack(file))
            for word in wanted.intersection(listed)
        }
        yield code, sum(known.get(word) or _as_compound(cuts[word], known) for word in words)


def _cuts(word: str) -> Iterator[tuple[str, str]]:
    """Yields each way to cut a word in two, with and without a linking letter."""
    for place in range(_SHORTEST_PART, len(word) - _SHORTEST_PART):
        yield word[:place], word[place:]
        if place > _SHORTEST_PART and word[place - 1] in "sn":
            yield word[: place - 1], word[place:]


def _as_compound(cuts: list[tuple[str, str]], known: dict[str, float]) -> float:
    """Scores a compound as less common than its rarer part, and than any listed word."""
    rarer = (min(known[one], known[other]) for one, other in cuts if {one, other} <= known.keys())
    return min(1.0, max(rarer, default=_COST_OF_A_CUT) - _COST_OF_A_CUT)
