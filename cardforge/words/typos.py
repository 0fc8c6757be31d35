"""Whether one of two similar words is a slip for the other, or a word of its own."""

from functools import lru_cache

from rapidfuzz.distance import OSA

from cardforge.model.terms import fold
from cardforge.words.compounds import is_made_of_words
from cardforge.words.lexicon import Lexicon
from cardforge.words.spellings import skeleton, sound, standard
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
    if _standing(slip, lexicon)[1] >= _TOO_COMMON_FOR_A_SLIP:
        return False
    if _sound(one, language) == _sound(other, language) or fold(first) == fold(second):
        return _is_misheard(slip, word, lexicon)
    if edits == 2 and len(slip) >= _LONG_WORD and _is_rarer(slip, word, lexicon):
        skeletons = {skeleton(standard(it, language), language) for it in (one, other)}
        is_strange = len(skeletons) == 1 and not is_made_of_words(slip, lexicon)
        return is_strange and _is_mistyped(slip, word, lexicon)
    return edits == 1 and _is_mistyped(slip, word, lexicon)


def is_beyond_doubt(word: str, lexicon: Lexicon) -> bool:
    """Whether a word is so well known that nobody would take it for a slip of the finger."""
    listed, frequency = _standing(word.lower(), lexicon)
    return listed or frequency >= _RARE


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
    if is_made_of_words(slip, lexicon) or is_made_of_words(word, lexicon):
        return False
    return min(len(slip), len(word)) >= _TOO_LONG_FOR_A_HOMOPHONE


def _is_mistyped(slip: str, word: str, lexicon: Lexicon) -> bool:
    """For two words that look alike: is the rarer no word at all?"""
    if is_beyond_doubt(slip, lexicon) or slip in (word + "r", word + "d", word + "y"):
        return False
    frequency = _standing(slip, lexicon)[1]
    if is_made_of_words(slip, lexicon):
        # A slip may fall into two words by chance (`light|hose`), but then nobody uses it.
        lost_a_letter = len(slip) < len(word) or sorted(slip) == sorted(word)
        is_common = _standing(word, lexicon)[1] >= _RARE
        return frequency == 0 and is_common and lost_a_letter and slip[0] == word[0]
    if len(slip) <= 4 or slip[0] != word[0]:
        # Names and abbreviations crowd here.
        return frequency < _VERY_RARE and _is_rarer(slip, word, lexicon)
    return _is_rarer(slip, word, lexicon) or _standing(word, lexicon)[0] or len(slip) >= _LONG_WORD


def _is_rarer(slip: str, word: str, lexicon: Lexicon) -> bool:
    return _standing(word, lexicon)[1] - _standing(slip, lexicon)[1] >= _CLEARLY_RARER


@lru_cache(maxsize=1 << 18)
def _standing(word: str, lexicon: Lexicon) -> tuple[bool, float]:
    return bool(lexicon.lemmas(word)), lexicon.frequency(word)


@lru_cache(maxsize=1 << 18)
def _sound(word: str, language: str) -> str:
    return sound(standard(word, language), language)
