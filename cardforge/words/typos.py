"""Whether one of two similar words is a slip for the other, or a word of its own."""

from functools import lru_cache

from rapidfuzz.distance import OSA

from cardforge.model.terms import fold, parts
from cardforge.words.affixes import AFFIXES
from cardforge.words.lexicon import Lexicon
from cardforge.words.spellings import skeleton, sound
from cardforge.words.splits import suggest_split
from cardforge.words.wording import plain

# Frequencies are on the Zipf scale, where 1 more is ten times as common.
_TOO_COMMON_FOR_A_SLIP = 3.3
_RARE = 2.4
_VERY_RARE = 1.8
_CLEARLY_RARER = 1.0
_LONG_WORD = 9
_TOO_LONG_FOR_A_HOMOPHONE = 7
_ENDINGS = ("ing", "ings", "ed", "er", "ers", "en", "ee", "et", "y")


def is_typo(first: str, second: str, language: str, lexicon: Lexicon | None) -> bool:
    if any(map(str.isdigit, first + second)):
        return False
    one, other = plain(first, language), plain(second, language)
    edits = OSA.distance(one, other, score_cutoff=2)
    if lexicon is None:
        # Words this long seldom differ by a letter, unless in an ending or a prefix.
        same_ends = one[:2] == other[:2] and one[-2:] == other[-2:]
        return edits == 1 and same_ends and len(one) >= _LONG_WORD
    if max(len(one), len(other)) < 4:
        return False
    slip, word = sorted((first.lower(), second.lower()), key=lambda it: _standing(it, lexicon))
    if lexicon.frequency(slip) >= _TOO_COMMON_FOR_A_SLIP:
        return False
    if sound(one, language) == sound(other, language) or fold(first) == fold(second):
        return _is_misheard(slip, word, lexicon)
    if edits == 2 and len(slip) >= _LONG_WORD:
        same_consonants = skeleton(one, language) == skeleton(other, language)
        is_strange = _is_rarer(slip, word, lexicon) and not _is_compound(slip, lexicon)
        return same_consonants and is_strange and _is_mistyped(slip, word, lexicon)
    return edits == 1 and _is_mistyped(slip, word, lexicon)


def _is_misheard(slip: str, word: str, lexicon: Lexicon) -> bool:
    """For two words that sound alike: one word in two spellings, or two words?"""
    listed, frequency = _standing(slip, lexicon)
    rare = frequency < _RARE and _is_rarer(slip, word, lexicon)
    if len(slip) < 6:
        return not listed and (rare or (len(slip) > 4 and _is_rarer(slip, word, lexicon)))
    if not listed or rare:
        return True
    # Endings, umlauts and seams make long words sound alike: `scraping`, `Ächtung`, `Nachttisch`.
    if slip.endswith(_ENDINGS) or fold(slip) == fold(word):
        return False
    if _is_compound(slip, lexicon) or _is_compound(word, lexicon):
        return False
    return min(len(slip), len(word)) >= _TOO_LONG_FOR_A_HOMOPHONE


def _is_mistyped(slip: str, word: str, lexicon: Lexicon) -> bool:
    """For two words that look alike: is the rarer no word at all?"""
    listed, frequency = _standing(slip, lexicon)
    if listed or frequency >= _RARE or slip in (word + "r", word + "d", word + "y"):
        return False
    if _is_compound(slip, lexicon):
        # A slip may fall into two words by chance (`light|hose`), but then nobody uses it.
        lost_a_letter = len(slip) < len(word) or sorted(slip) == sorted(word)
        is_common = lexicon.frequency(word) >= _RARE
        return frequency == 0 and is_common and lost_a_letter and slip[0] == word[0]
    if len(slip) <= 4 or slip[0] != word[0]:
        # Names and abbreviations crowd here.
        return frequency < _VERY_RARE and _is_rarer(slip, word, lexicon)
    return _is_rarer(slip, word, lexicon) or _standing(word, lexicon)[0] or len(slip) >= _LONG_WORD


def _is_rarer(slip: str, word: str, lexicon: Lexicon) -> bool:
    return _standing(word, lexicon)[1] - _standing(slip, lexicon)[1] >= _CLEARLY_RARER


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
