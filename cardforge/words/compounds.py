"""Tells compounds, which dictionaries mostly lack, quickly. `splits` is slower and finer."""

from functools import lru_cache

from cardforge.words.lexicon import Lexicon

_SHORTEST_PART = 3
_LONGEST_WORD = 70


@lru_cache(maxsize=1 << 18)
def is_made_of_words(word: str, lexicon: Lexicon) -> bool:
    """Tells whether a word in lower case is two or more words in a row."""
    return len(word) <= _LONGEST_WORD and any(
        is_last_part(word[place:], lexicon) and is_first_part(word[:place], lexicon)
        for place in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    )


@lru_cache(maxsize=1 << 18)
def is_first_part(letters: str, lexicon: Lexicon) -> bool:
    bases = [letters, *(base for base, _, _ in lexicon.language.links.bases(letters))]
    return any(_is_word(base, lexicon) for base in bases) or is_made_of_words(letters, lexicon)


def is_last_part(letters: str, lexicon: Lexicon) -> bool:
    return letters not in lexicon.language.suffixes and _is_word(letters, lexicon)


@lru_cache(maxsize=1 << 18)
def _is_word(letters: str, lexicon: Lexicon) -> bool:
    """Tells a word that can be a part. A short one must be common: most letters spell some word."""
    least = 3.7 if len(letters) <= _SHORTEST_PART else 3.0 if len(letters) == 4 else 2.0
    return lexicon.frequency(letters) >= least and bool(lexicon.lemmas(letters))
