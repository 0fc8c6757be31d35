"""Finds where a word might divide, and describes each place in numbers for the model."""

from collections.abc import Iterator
from functools import cache, lru_cache
from math import log1p
from typing import NamedTuple

from cardforge.words.languages import Language, language_of
from cardforge.words.lexicon import Lexicon, lexicon_of
from cardforge.words.splits.productivity import Productivity, Uses

_COMMON = 2.5
_SHORTEST_COMPOUND = 7
_RARE = 1.8
_PRODUCTIVE = 3
_DIGRAPHS = {"ch", "ck", "sh", "th", "ph", "ng", "st", "tz", "ie", "ei", "au"}


class WordFacts(NamedTuple):
    """What the lexicon says of a word."""

    frequency: float
    listed: bool
    base_form: bool
    capitalised: bool
    """A German noun, or an English name."""
    lower_case: bool

    @property
    def known(self) -> bool:
        return self.listed or self.frequency >= _COMMON

    @property
    def weight(self) -> float:
        return self.frequency + 2 * self.listed + self.base_form


class SideFeatures(NamedTuple):
    """What either side of a cut is like. Counts and lengths are logarithms, here and below."""

    length: float
    has_two_letters: bool
    has_three_letters: bool
    is_function_word: bool
    compounds_at_this_end: float
    share_at_this_end: float
    compounds_at_the_other_end: float
    share_at_the_other_end: float


class FirstFeatures(NamedTuple):
    is_particle: bool
    frequency_with_link: float
    links_with_s: bool
    links_otherwise: bool
    lost_an_ending: bool
    has_more_parts: bool = False


class LastFeatures(NamedTuple):
    is_weak_ending: bool
    is_particle: bool
    frequency_of_base: float
    compounds_of_base: float
    has_more_parts: bool = False


class CutFeatures(NamedTuple):
    length: float
    is_within_a_part: bool
    inflects_like_last_part: float
    is_near_a_prefix: bool
    is_near_a_suffix: bool


class SeamFeatures(NamedTuple):
    """The letters around a cut; inside a simple word they are easy to say."""

    vowel_two_before: bool
    vowel_before: bool
    vowel_after: bool
    vowel_two_after: bool
    parts_a_double_letter: bool
    e_before: bool
    sonorant_before: bool
    h_or_w_after: bool
    parts_a_digraph: bool
    compounds_a_letter_later: float
    compounds_a_letter_earlier: float


FEATURES = [
    f"{side}.{name}"
    for side, names in {
        "first": (*WordFacts._fields, *SideFeatures._fields, *FirstFeatures._fields),
        "last": (*WordFacts._fields, *SideFeatures._fields, *LastFeatures._fields),
        "whole": (*WordFacts._fields, *CutFeatures._fields),
        "seam": SeamFeatures._fields,
    }.items()
    for name in names
]

_UNSEEN = WordFacts(0.0, False, False, False, False)


class CutSide(NamedTuple):
    """The letters on one side of a cut."""

    base: str
    """The word that they stand for: `Schule` for the `Schul` of `Schulhof`."""
    known: bool
    strong: bool
    """Sure enough of being a part that the other side may be unknown."""
    features: tuple[float, ...]


class Cut(NamedTuple):
    place: int
    first: str
    last: str
    features: tuple[float, ...]


class Cutter:
    """Finds the possible cuts of lower-case words in one language."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._language = lexicon.language
        self._productivity = Productivity(lexicon)
        # A network that learned to look for German nouns is told that every word is one.
        self._sees_only_nouns = (
            language_of(self._language.split_model).capitalises_nouns
            and not self._language.capitalises_nouns
        )
        cached = lru_cache(maxsize=1 << 16)
        self._facts = cached(self._look_up)
        self._first = cached(self._as_first)
        self._endings = cached(self._listed_endings)
        self._last = cached(self._as_last)

    def cuts(self, word: str, is_part: bool) -> Iterator[Cut]:
        """Yields the possible cuts. `is_part` says that the word was cut from a longer one."""
        whole = self._facts(word)
        for place in range(2, len(word) - 1):
            if not (sides := self._sides(word[:place], word[place:])):
                continue
            first, last = sides
            if self._is_fossil(whole, first.base, last.base):
                continue
            cut = CutFeatures(
                length=log1p(len(word)),
                is_within_a_part=is_part,
                inflects_like_last_part=self._inflects_alike(word, word[place:]),
                is_near_a_prefix=self._is_near_a_prefix(word, place),
                is_near_a_suffix=self._is_near_a_suffix(word, place),
            )
            features = (*first.features, *last.features, *whole, *cut, *self._seam(word, place))
            yield Cut(place, first.base, last.base, features)

    def _sides(self, left: str, right: str) -> tuple[CutSide, CutSide] | None:
        if left in self._language.prefixes or right in self._language.suffixes:
            return None
        if not self._may_end(right) and not self._may_precede_unknown(left, right):
            return None
        first, last = self._first(left), self._last(right)
        if first.known and last.known:
            return first, last
        if last.strong and len(left) >= 4:
            return self._inner_first(left, first), last
        if first.strong and len(right) >= 4:
            return first, self._inner_last(right, last)
        return None

    def _may_end(self, letters: str) -> bool:
        """Tells a possible last part. More is asked of a short one, as most are in use."""
        facts = self._facts(letters)
        if len(letters) == 2 and self._language.capitalises_nouns:
            return facts.capitalised and facts.base_form
        return facts.listed if len(letters) <= 3 else facts.known

    def _is_fossil(self, whole: WordFacts, first: str, last: str) -> bool:
        """Tells an everyday word with a side that lives on nowhere else: `mistle|toe`."""
        if not (self._language.has_fossils and whole.base_form and whole.frequency >= _COMMON):
            return False
        is_short_and_alone = len(last) <= 3 and not self._productivity.as_last(last).compounds
        is_no_thing = is_short_and_alone and self._facts(last + "s").frequency < _COMMON
        return is_no_thing or 0 < self._facts(first).frequency < _RARE

    def _may_precede_unknown(self, left: str, right: str) -> bool:
        return len(left) >= 4 and len(right) >= 4 and self._strong_first(left) is not None

    def _inner_first(self, letters: str, side: CutSide) -> CutSide:
        """Describes a compound that the lexicon lacks by its part next to the cut."""
        if len(letters) >= _SHORTEST_COMPOUND:
            for place in range(3, len(letters) - 2):
                inner = self._strong_first(letters[place:])
                if inner and self._first(letters[:place]).known:
                    return CutSide(letters[:place] + inner.base, True, False, _nested(inner))
        return side

    def _inner_last(self, letters: str, side: CutSide) -> CutSide:
        if len(letters) >= _SHORTEST_COMPOUND:
            for place in range(len(letters) - 3, 2, -1):
                inner = self._strong_first(letters[:place])
                if inner and self._last(letters[place:]).known:
                    return CutSide(letters, True, False, _nested(self._last(inner.base)))
        return side

    def _strong_first(self, letters: str) -> CutSide | None:
        """Describes a first part if it is strong, which one look-up mostly rules out."""
        if self._productivity.as_first(letters).compounds < _PRODUCTIVE:
            return None
        side = self._first(letters)
        return side if side.strong else None

    def _as_first(self, letters: str) -> CutSide:
        uses = self._productivity.as_first(letters)
        base, ending, link = self._unlinked(letters)
        facts = self._facts(base)
        features = (
            *self._describe(letters, facts, uses, self._productivity.as_last(base)),
            *FirstFeatures(
                is_particle=letters in self._language.particles,
                frequency_with_link=self._facts(letters).frequency,
                links_with_s=link == "s",
                links_otherwise=link not in ("", "s"),
                lost_an_ending=ending != "",
            ),
        )
        known = facts.known or uses.compounds >= 4
        return CutSide(base, known, _is_strong(letters, facts, uses), features)

    def _as_last(self, letters: str) -> CutSide:
        facts = self._facts(letters)
        base = min(self._lexicon.lemmas(letters), default=letters) if facts.listed else letters
        uses = self._productivity.as_last(letters)
        features = (
            *self._describe(letters, facts, uses, self._productivity.as_first(base)),
            *LastFeatures(
                is_weak_ending=letters in self._language.weak_endings,
                is_particle=letters in self._language.particles,
                frequency_of_base=self._facts(base).frequency,
                compounds_of_base=log1p(self._productivity.as_last(base).compounds),
            ),
        )
        return CutSide(letters, facts.known, _is_strong(letters, facts, uses), features)

    def _describe(self, letters: str, facts: WordFacts, uses: Uses, other_end: Uses) -> list[float]:
        side = SideFeatures(
            length=log1p(min(len(letters), 8)),
            has_two_letters=len(letters) == 2,
            has_three_letters=len(letters) == 3,
            is_function_word=self._language.is_function_word(letters),
            compounds_at_this_end=log1p(uses.compounds),
            share_at_this_end=uses.share,
            compounds_at_the_other_end=log1p(other_end.compounds),
            share_at_the_other_end=other_end.share,
        )
        return [*facts, *side]

    def _unlinked(self, letters: str) -> tuple[str, str, str]:
        """Finds the likeliest word behind a first part, its ending, and the link in that place."""
        best, best_weight = (letters, "", ""), self._facts(letters).weight + 0.5
        for base, ending, link in self._language.links.bases(letters, shortest_stem=3):
            facts = self._facts(base)
            if facts.base_form and facts.weight > best_weight:
                best, best_weight = (base, ending, link), facts.weight
        return best

    def _look_up(self, word: str) -> WordFacts:
        frequency, lemmas = self._lexicon.look_up(word)
        if not (frequency or lemmas):
            return _UNSEEN
        lower, capital = lemmas.get(word), lemmas.get(word.capitalize())
        return WordFacts(
            frequency=frequency,
            listed=bool(lower or capital),
            base_form=lower == word or capital == word.capitalize(),
            capitalised=bool(capital or (lower and self._sees_only_nouns)),
            lower_case=bool(lower) and not self._sees_only_nouns,
        )

    def _inflects_alike(self, word: str, last: str) -> float:
        """Gives 1 if a word takes its last part's endings, as compounds do; -1 if others."""
        if self._facts(word) is _UNSEEN:
            return 0
        endings = self._endings(word)
        return 0 if not endings else 1 if endings <= self._endings(last) else -1

    def _listed_endings(self, word: str) -> set[str]:
        return {end for end in self._language.inflections if self._facts(word + end).listed}

    def _is_near_a_prefix(self, word: str, place: int) -> bool:
        """Tells whether an affix explains the word better: `en|d|angered`, `free|z|er`."""
        return any(
            word[:end] in self._language.prefixes and self._facts(word[end:]).listed
            for end in range(max(2, place - 3), place)
        )

    def _is_near_a_suffix(self, word: str, place: int) -> bool:
        return any(
            word[start:] in self._language.suffixes
            and any(self._facts(word[:start] + end).base_form for end in ("", "e", "en"))
            for start in range(place + 1, place + 3)
        )

    def _seam(self, word: str, place: int) -> SeamFeatures:
        before, after, vowels = word[place - 1], word[place], self._language.vowels
        uses = self._productivity
        return SeamFeatures(
            vowel_two_before=word[place - 2] in vowels,
            vowel_before=before in vowels,
            vowel_after=after in vowels,
            vowel_two_after=word[place + 1] in vowels,
            parts_a_double_letter=before == after,
            e_before=before == "e",
            sonorant_before=before in "lnrm",
            h_or_w_after=after in "hw",
            parts_a_digraph=before + after in _DIGRAPHS,
            compounds_a_letter_later=log1p(uses.as_first(word[: place + 1]).compounds),
            compounds_a_letter_earlier=log1p(uses.as_last(word[place - 1 :]).compounds),
        )


@cache
def cutter_of(language: Language) -> Cutter:
    return Cutter(lexicon_of(language))


def _is_strong(letters: str, facts: WordFacts, uses: Uses) -> bool:
    return len(letters) >= 4 and facts.listed and uses.compounds >= _PRODUCTIVE


def _nested(side: CutSide) -> tuple[float, ...]:
    """Gives a side's features with the last one, `has_more_parts`, set."""
    return (*side.features[:-1], True)
