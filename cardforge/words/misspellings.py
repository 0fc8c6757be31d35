"""Finds words that no dictionary has, and the common words that they are likely meant to be."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import takewhile

from rapidfuzz import process
from rapidfuzz.distance import OSA

from cardforge.model.terms import BAR, spelled
from cardforge.words.compounds import is_first_part, is_last_part, is_made_of_words
from cardforge.words.duplicates.spellings import Word, word_of
from cardforge.words.duplicates.typos import is_typo
from cardforge.words.languages import Language
from cardforge.words.lexicon import lexicon_of
from cardforge.words.word_table import WordTable, cached_table

# Frequencies are on the Zipf scale, where 1 more is ten times as common.
_COMMON = 2.2
_RARER, _RARER_FOR_A_NAME, _FAR_RARER = 1.0, 1.5, 2.2
_HARDLY_USED = 1.5
_SHORTEST, _SHORT, _LONGEST = 5, 6, 40
_WORD = re.compile(r"[\w'’|]+")


class Speller:
    def __init__(self, language: Language) -> None:
        self._language, self._lexicon = language, lexicon_of(language)
        self._meant = cache(self._likely_word)
        self._shelf = cache(self._words_on_shelf)

    def slips_in(self, split: str) -> Iterator[tuple[str, str]]:
        """Gives each misspelt word of a term, with the likely word. Bars in it are trusted."""
        for cut in _WORD.findall(split) if self._language.has_lexicon else ():
            word = spelled(cut)
            if word.isalpha() and _SHORTEST <= len(word) <= _LONGEST and not self._is_sound(cut):
                meant = self._meant(word) or self._likely_compound(cut.lower())
                if meant and self._word(meant).standard != self._word(word).standard:
                    yield word, meant.capitalize() if word[0].isupper() else meant

    def _is_sound(self, cut: str) -> bool:
        """Tells a listed word, or a new compound of such. `sand|witch` is in use, as a slip."""
        frequency, lemmas = self._lexicon.look_up(spelled(cut))
        is_new_compound = BAR in cut and not frequency
        return bool(lemmas) or (is_new_compound and all(map(self._is_listed, cut.split(BAR))))

    def _is_listed(self, word: str) -> bool:
        return bool(self._lexicon.look_up(word).lemmas)

    def _word(self, typed: str) -> Word:
        return word_of(typed, self._language)

    def _likely_word(self, typed: str) -> str | None:
        """Gives the nearest common word that this is a slip for, or only another spelling of."""
        slip = self._word(typed)
        near = map(self._word, self._near_words(slip))
        same_or_meant = (
            it for it in near if it.standard == slip.standard or self._is_slip(slip, it)
        )

        def unlikeliness(word: Word) -> tuple[bool, float]:
            is_inflected = word.lower not in self._lexicon.lemmas(word.lower)
            effort = (
                _edits(slip, word) / 2 + OSA.distance(slip.sound, word.sound) + is_inflected / 5
            )
            return word.standard != slip.standard, effort - word.standing.frequency / 3

        meant = min(same_or_meant, key=unlikeliness, default=None)
        return meant.lower if meant else None

    def _near_words(self, slip: Word) -> list[str]:
        """Lists the common words that sound like this one, or begin alike and are a letter off."""
        word, frequency = slip.lower, self._lexicon.frequency
        close = (
            each
            for ends in _ends_of(word)
            for each, _, _ in process.extract(
                word, self._shelf(ends, len(word)), scorer=OSA.distance, score_cutoff=1, limit=None
            )
            if frequency(each) - frequency(word) >= _RARER
        )
        return sorted({*close, *self._filed_under(slip.skeleton)})

    def _words_on_shelf(self, ends: str, size: int) -> list[str]:
        return [word for more in (-1, 0, 1) for word in self._filed_under(f"{ends}{size + more}")]

    def _filed_under(self, name: str) -> list[str]:
        return (self._common.get(name) or "").split()

    def _is_slip(self, slip: Word, word: Word) -> bool:
        """Asks more than `is_typo`, for which the right word stands in the same deck."""
        used = slip.standing.frequency
        rarer = word.standing.frequency - used
        is_name = slip.typed.istitle() and not self._language.capitalises_nouns
        if rarer < (_RARER_FOR_A_NAME if is_name else _RARER):
            return False
        if _edits(slip, word) > 2 and slip.sound != word.sound:
            return False
        if len(slip.lower) > _SHORT:
            # A usual slip may fall into two words, or be common itself: `sandwitch`.
            is_usual = used > 0 and rarer >= _FAR_RARER and not slip.lower.startswith(word.lower)
            return (is_usual and _edits(slip, word) == 1) or is_typo(slip, word, self._lexicon)
        # Among short words, names and new coinages are common: `Tigger`, `liger`.
        is_telling = used < _HARDLY_USED or (word.sound == slip.sound and not is_name)
        is_swap = sorted(slip.lower) == sorted(word.lower) and not is_name
        return (is_telling or is_swap) and is_typo(slip, word, self._lexicon)

    def _likely_compound(self, word: str) -> str | None:
        """Mends one part of a compound that nobody uses, where the other part is right."""
        lexicon = self._lexicon
        if not self._language.split_model or lexicon.frequency(spelled(word)):
            return None
        if BAR in word:
            *firsts, last = word.split(BAR)
            mended = (
                part if is_first_part(part, lexicon) else self._misheard_part(part) or part
                for part in firsts
            )
            return "".join(mended) + (self._misheard_part(last) or last)
        if is_made_of_words(word, lexicon):
            return None
        for place in range(4, len(word) - 3):
            first, last = word[:place], word[place:]
            if is_last_part(last, lexicon) and (meant := self._misheard_part(first)):
                return meant + last
            if is_first_part(first, lexicon) and (meant := self._misheard_part(last)):
                return first + meant
        return None

    def _misheard_part(self, part: str) -> str | None:
        """Among so many ways to cut a word, only a part that sounds like a word is telling."""
        if len(part) < _SHORTEST - 1 or self._is_listed(part):
            return None
        heard = self._word(part)
        filed = map(self._word, self._filed_under(heard.skeleton))
        alike = [word.lower for word in filed if word.sound == heard.sound]
        return meant if alike and (meant := self._meant(part)) in alike else None

    @cached_property
    def _common(self) -> WordTable:
        language = self._language
        rules = repr((language.letters, language.spellings, language.sounds)).encode()
        return cached_table(f"common-{self._lexicon.edition}-{zlib.crc32(rules):08x}", self._lines)

    def _lines(self) -> dict[str, str]:
        """Files each common word under its sound, and on its shelves."""
        lines: dict[str, str] = defaultdict(str)
        for key, _ in takewhile(lambda it: it[1] >= 100 * _COMMON, self._lexicon.by_frequency()):
            for form in {each.lower() for each in self._lexicon.look_up(key).lemmas}:
                if form.isalpha() and len(form) >= _SHORTEST - 1:
                    shelves = (f"{ends}{len(form)}" for ends in _ends_of(form))
                    for name in (self._word(form).skeleton, *shelves):
                        lines[name] += f"{form} "
        return lines


def _ends_of(word: str) -> tuple[str, str]:
    """Names a word's two shelves by its ends, of which a slip spares one."""
    return word[:2], word[0] + word[-2:]


def _edits(one: Word, other: Word) -> int:
    return OSA.distance(one.lower, other.lower)
