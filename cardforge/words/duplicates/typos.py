"""Tells whether one of two similar words is a slip for the other, or a word of its own."""

from rapidfuzz.distance import OSA

from cardforge.words.compounds import is_made_of_words
from cardforge.words.duplicates.spellings import Word
from cardforge.words.lexicon import Lexicon

# Frequencies are on the Zipf scale, where 1 more is ten times as common.
_TOO_COMMON_FOR_A_SLIP = 3.3
_RARE = 2.4
_VERY_RARE = 1.8
_CLEARLY_RARER = 1.0
_LONG_WORD = 9
_MIDDLING_WORD = 7
_SHORTEST_HOMOPHONE_IN_DOUBT = 6
_TOO_LONG_FOR_A_HOMOPHONE = 7
_ENDINGS = ("ing", "ings", "ed", "er", "ers", "en", "ee", "et", "y")


def is_typo(one: Word, other: Word, lexicon: Lexicon) -> bool:
    if not lexicon.language.has_lexicon:
        return _is_slip_in_a_long_word(one.plain, other.plain)
    sound_alike = one.sound == other.sound or one.folded == other.folded
    if not (sound_alike or one.skeleton == other.skeleton or _edits(one, other) == 1):
        return False
    slip, word = _slip_first(one, other)
    if slip.standing.frequency >= _TOO_COMMON_FOR_A_SLIP:
        return False
    if max(len(slip.plain), len(word.plain)) < 4 or _has_digits(slip.plain + word.plain):
        return False
    if sound_alike:
        return _is_misheard(slip, word, lexicon)
    if is_beyond_doubt(slip):
        return False
    if _edits(slip, word) > 1 and not _has_its_vowels_mixed_up(slip, word, lexicon):
        return False
    return _is_mistyped(slip, word, lexicon)


def is_typo_in_a_phrase(one: Word, other: Word) -> bool:
    """Judges two words amid the same others, where it is enough to sound alike or be unlisted."""
    slip, word = _slip_first(one, other)
    if slip.sound == word.sound and max(len(slip.plain), len(word.plain)) > 4:
        return slip.folded != word.folded
    is_another_name = slip.typed.istitle() and slip.lower[0] != word.lower[0]
    return (
        word.standing.listed
        and not (slip.standing.listed or is_another_name or _has_digits(slip.plain + word.plain))
        and len(word.plain) > 2
        and _is_rarer(slip, word)
        and _edits(slip, word) == 1
    )


def is_beyond_doubt(word: Word) -> bool:
    """Tells whether a word is so well known that nobody would take it for a slip of the finger."""
    listed, frequency = word.standing
    return listed or frequency >= _RARE


def _slip_first(one: Word, other: Word) -> tuple[Word, Word]:
    is_first_rarer = (one.standing, one.lower) < (other.standing, other.lower)
    return (one, other) if is_first_rarer else (other, one)


def _edits(one: Word, other: Word) -> int:
    """Counts the edits between words. An umlaut is one key to hit or miss, however spelled."""
    edits = OSA.distance(one.lower, other.lower)
    return edits if edits == 1 else min(edits, OSA.distance(one.plain, other.plain))


def _is_slip_in_a_long_word(one: str, other: str) -> bool:
    """Words this long seldom differ by a letter, unless in an ending or a prefix."""
    same_ends = one[:2] == other[:2] and one[-2:] == other[-2:]
    is_long = min(len(one), len(other)) >= _LONG_WORD
    return is_long and same_ends and OSA.distance(one, other) == 1 and not _has_digits(one + other)


def _is_misheard(slip: Word, word: Word, lexicon: Lexicon) -> bool:
    """Tells whether two words that sound alike are one word in two spellings."""
    listed, frequency = slip.standing
    if len(slip.lower) < _SHORTEST_HOMOPHONE_IN_DOUBT:
        return not listed and _is_rarer(slip, word) and (frequency < _RARE or len(slip.lower) > 4)
    if not listed or (frequency < _RARE and _is_rarer(slip, word)):
        return True
    # Endings, umlauts and seams make long words sound alike: `scraping`, `Ächtung`, `Nachttisch`.
    if slip.lower.endswith(_ENDINGS) or slip.folded == word.folded:
        return False
    if is_made_of_words(slip.lower, lexicon) or is_made_of_words(word.lower, lexicon):
        return False
    return min(len(slip.lower), len(word.lower)) >= _TOO_LONG_FOR_A_HOMOPHONE


def _has_its_vowels_mixed_up(slip: Word, word: Word, lexicon: Lexicon) -> bool:
    return (
        slip.skeleton == word.skeleton
        and len(slip.lower) >= _MIDDLING_WORD
        and OSA.distance(slip.sound, word.sound) <= 2
        and _is_rarer(slip, word)
        and not is_made_of_words(slip.lower, lexicon)
    )


def _is_mistyped(slip: Word, word: Word, lexicon: Lexicon) -> bool:
    """Tells whether a rare, unlisted word that looks like another is no word."""
    wrong, right = slip.lower, word.lower
    if wrong[:-1] == right and wrong[-1] in "rdy":
        return False
    is_unused = slip.standing.frequency == 0
    if len(wrong) <= 4 or wrong[0] != right[0]:
        # Names and abbreviations crowd here.
        is_likely = slip.standing.frequency < _VERY_RARE and _is_rarer(slip, word)
    else:
        # A short word that is in use, and nearly as much as the other, is most often a name.
        is_no_name = is_unused or len(wrong) >= _MIDDLING_WORD
        is_word = word.standing.listed or len(wrong) >= _LONG_WORD
        is_likely = _is_rarer(slip, word) or (is_no_name and is_word)
    if not is_likely or not is_made_of_words(wrong, lexicon):
        return is_likely
    # A slip may fall into two words by chance (`light|hose`), but then nobody uses it.
    lost_a_letter = len(wrong) < len(right) or sorted(wrong) == sorted(right)
    is_common = word.standing.frequency >= _RARE
    return is_unused and is_common and lost_a_letter and wrong[0] == right[0]


def _is_rarer(slip: Word, word: Word) -> bool:
    return word.standing.frequency - slip.standing.frequency >= _CLEARLY_RARER


def _has_digits(text: str) -> bool:
    return not text.isalpha() and any(map(str.isdigit, text))
