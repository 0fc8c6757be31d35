"""Whether one of two similar words is a slip for the other, or a word of its own."""

from functools import lru_cache

from rapidfuzz.distance import OSA

from cardforge.model.terms import fold, parts
from cardforge.words.affixes import AFFIXES
from cardforge.words.lexicon import Lexicon
from cardforge.words.spellings import sound
from cardforge.words.splits import suggest_split
from cardforge.words.wording import plain

# Frequencies are on the Zipf scale, where 1 more is ten times as common.
_TOO_COMMON_FOR_A_SLIP = 3.3
_RARE = 2.4
_CLEARLY_RARER = 1.0
_LONG_WORD = 9


def is_typo(first: str, second: str, language: str, lexicon: Lexicon | None) -> bool:
    if not (first + second).isalpha() and any(map(str.isdigit, first + second)):
        return False
    one, other = plain(first, language), plain(second, language)
    one_edit = OSA.distance(one, other, score_cutoff=1) == 1
    if lexicon is None:
        # Words this long seldom differ by a letter, unless in an ending or a prefix.
        same_ends = one[:2] == other[:2] and one[-2:] == other[-2:]
        return one_edit and same_ends and len(one) >= _LONG_WORD
    sounds_alike = sound(one, language) == sound(other, language) or fold(first) == fold(second)
    if not (one_edit or sounds_alike) or max(len(one), len(other)) < 4:
        return False
    slip, word = sorted((first.lower(), second.lower()), key=lambda it: _standing(it, lexicon))
    return _is_slip(slip, word, sounds_alike, lexicon)


def _is_slip(slip: str, word: str, sounds_alike: bool, lexicon: Lexicon) -> bool:
    (listed, frequency), (word_listed, word_frequency) = (
        _standing(it, lexicon) for it in (slip, word)
    )
    if frequency >= _TOO_COMMON_FOR_A_SLIP:
        return False
    rarer = word_frequency - frequency >= _CLEARLY_RARER
    if sounds_alike and len(slip) >= 6:
        return not listed or (frequency < _RARE and rarer and word_listed)
    if listed or slip in (word + "r", word + "d", word + "y") or _is_compound(slip, lexicon):
        return False
    if len(slip) <= 4 or slip[0] != word[0]:
        # Names and abbreviations crowd here.
        return rarer and frequency < (_RARE if sounds_alike else 1.8)
    return rarer or (frequency < _RARE and (word_listed or len(slip) >= _LONG_WORD))


@lru_cache(maxsize=1 << 16)
def _standing(word: str, lexicon: Lexicon) -> tuple[bool, float]:
    return bool(lexicon.lemmas(word)), lexicon.frequency(word)


@lru_cache(maxsize=1 << 16)
def _is_compound(word: str, lexicon: Lexicon) -> bool:
    """Dictionaries lack most compounds, so one that is made of words counts as a word."""
    links = AFFIXES[lexicon.language].links
    *firsts, last = parts(suggest_split(word, lexicon.language))
    return bool(firsts and lexicon.lemmas(last)) and all(
        any(lexicon.lemmas(part.removesuffix(link) + ending) for link, ending in links)
        for part in firsts
    )
