"""Judges two terms that look alike: are they one term, and if so, how do they differ?"""

import re
from collections.abc import Sequence
from functools import cache

from rapidfuzz.distance import Indel, Prefix

from cardforge.words.compounds import is_first_part, is_last_part, is_made_of_words
from cardforge.words.function_words import ARTICLES, is_function_word
from cardforge.words.lexicon import lexicon_for
from cardforge.words.plurals import is_plural, stem
from cardforge.words.spellings import standard
from cardforge.words.typos import is_beyond_doubt, is_typo
from cardforge.words.wording import Wording, plain

PLURAL = "a plural"
SPELLING = "another spelling"
TYPO = "a likely typo"
ORDER = "another word order"
ENDING = "another ending"
FILLER = "a little word more or less"

_FILLERS = {"en": {"to", "your", "my", "ones", "his", "her"}, "de": {"sich", "etwas", "jemanden"}}
_CONJUNCTIONS = {"and", "or", "und", "oder", "et", "ou", "y", "e", "en"}
_SHORTEST_LINKED = 9
_COMMON = 4.0
_ING = re.compile(r"(?<=..)(?:(?<=([^ls]))\1)?ing$")
_ADJECTIVE_ENDINGS = ("e", "er", "es", "en")


def without_ing(word: str) -> str:
    """What an English verb shares with its -ing form."""
    return _ING.sub("", word)


class Judge:
    def __init__(self, language: str) -> None:
        self.language = language
        self._lexicon = lexicon_for(language)
        self._fillers = {*ARTICLES.get(language, ()), *_FILLERS.get(language, ())}
        self.standard = cache(lambda word: standard(word, language))
        self.stem = cache(lambda word: stem(self.standard(word), language))

    def telling_words(self, wording: Wording) -> Sequence[str]:
        """The words without articles and the like: `walk dog` for `to walk your dog`."""
        words = wording.words
        if len(words) == 1:
            return words
        # At the end, as in `vitamin A`, such a word tells much.
        return [*(word for word in words[:-1] if word.lower() not in self._fillers), words[-1]]

    def difference(self, first: Wording, second: Wording) -> str | None:
        """How two wordings of one term differ; None if they are different terms."""
        if len(first.words) == len(second.words) == 1 and first.key != second.key:
            return self._word_difference(first.words[0], second.words[0], is_last=True)
        one, other = self.telling_words(first), self.telling_words(second)
        plain_one, plain_other = self._plain(one), self._plain(other)
        if plain_one == plain_other:
            return FILLER if len(first.words) + len(second.words) > 2 else None
        if sorted(plain_one) == sorted(plain_other):
            inverted = "," in first.term + second.term
            return ORDER if inverted or self._order_is_free(one, other) else None
        if self._is_named_two_ways(one, other) or self._is_named_two_ways(other, one):
            return ORDER
        if len(one) != len(other):
            return self._spaced_difference(first.words, second.words)
        reasons = [
            self._word_difference(one[at], other[at], is_last=at == len(one) - 1)
            for at in range(len(one))
            if plain_one[at] != plain_other[at]
        ]
        return reasons[-1] if all(reasons) else None

    def may_be_mistyped(self, wording: Wording) -> bool:
        """False for a short, well-known word: two such, a letter apart, are two words."""
        lexicon = self._lexicon
        if lexicon is None or (self.language == "de" and len(wording.key) > _SHORTEST_LINKED):
            return True
        return len(wording.words) > 1 or not is_beyond_doubt(wording.words[0], lexicon)

    def are_two_words(self, first: Wording, second: Wording) -> bool:
        """`Maße` and `Masse` have one key, yet neither is a spelling of the other."""
        one, other = ("".join(it.words).capitalize() for it in (first, second))
        if self._lexicon is None or ("ß" in one) == ("ß" in other):
            return False
        with_sharp_s, with_ss = (one, other) if "ß" in one else (other, one)
        sharp, double = self._lexicon.lemma(with_sharp_s), self._lexicon.lemma(with_ss)
        if not (sharp and double) or plain(sharp, "de") == plain(double, "de"):
            return False
        # `Strasse` is listed as a form of the rare `Strass`, which nobody means by it.
        return double == with_ss or self._lexicon.frequency(double) >= _COMMON

    def _plain(self, words: Sequence[str]) -> list[str]:
        return [plain(word, self.language) for word in words]

    def _is_named_two_ways(self, long: Sequence[str], short: Sequence[str]) -> bool:
        """True for `Tower of London` and `London Tower`, but a wine glass is no glass of wine."""
        if "of" not in long[1:-1]:
            return False
        at = long.index("of")
        turned = [*long[at + 1 :], *long[:at]]
        return long[-1].istitle() and self._plain(turned) == self._plain(short)

    def _spaced_difference(self, one: Sequence[str], other: Sequence[str]) -> str | None:
        """For `pine cones` and `pinecone`, closes the gap and compares the words."""
        spaced, closed = sorted((one, other), key=len, reverse=True)
        first, second = "".join(spaced).capitalize(), "".join(closed).capitalize()
        reason = self._word_difference(first, second, is_last=True)
        if reason == TYPO and self._lexicon and all(map(self._lexicon.lemmas, [*one, *other])):
            return None
        return reason

    def _word_difference(self, one: str, other: str, is_last: bool) -> str | None:
        language, lexicon = self.language, self._lexicon
        plain_one, plain_other = plain(one, language), plain(other, language)
        if self.stem(plain_one) == self.stem(plain_other) and (
            is_plural(one, other, language, lexicon) or is_plural(other, one, language, lexicon)
        ):
            return PLURAL
        if self.standard(plain_one) == self.standard(plain_other):
            return SPELLING
        if language == "en" and not is_last and self._is_one_verb(one.lower(), other.lower()):
            return ENDING
        if language == "de":
            if not is_last and self._is_one_adjective(one, other):
                return ENDING
            if self._has_optional_letter(*sorted((one, other), key=len)):
                return SPELLING
        return TYPO if is_typo(one, other, language, lexicon) else None

    def _is_one_verb(self, one: str, other: str) -> bool:
        """`mow the lawn` and `mowing the lawn` are one act."""
        assert self._lexicon
        base, gerund = sorted((one, other), key=len)
        return gerund.endswith("ing") and (
            self._lexicon.lemma(gerund) == base or gerund == base + "ing"
        )

    def _is_one_adjective(self, one: str, other: str) -> bool:
        stems = [
            {word.lower().removesuffix(end) for end in _ADJECTIVE_ENDINGS if word.endswith(end)}
            for word in (one, other)
        ]
        return bool(stems[0] & stems[1])

    def _has_optional_letter(self, short: str, long: str) -> bool:
        """A German feminine's last e (`Tür`, `Türe`), or a link (`Schaden(s)ersatz`)."""
        assert self._lexicon
        if Indel.distance(short.lower(), long.lower(), score_cutoff=1) != 1:
            return False
        if long == short + "e":
            lemma = self._lexicon.lemma
            has_genitive = lemma(short + "s") or lemma(short + "es")
            is_noun = short.istitle() and lemma(short) == short and not lemma(short.lower())
            return is_noun and not has_genitive
        if len(short) < _SHORTEST_LINKED:
            return False
        at = Prefix.similarity(short.lower(), long.lower())
        first, link, last = long[:at].lower(), long[at], long[at + 1 :].lower()
        return (
            link in "sne"
            and min(len(first), len(last)) >= 3
            and is_first_part(first, self._lexicon)
            and (is_last_part(last, self._lexicon) or is_made_of_words(last, self._lexicon))
        )

    def _order_is_free(self, one: Sequence[str], other: Sequence[str]) -> bool:
        """True for `salt and pepper`; false for `dog house`, where the last word is the thing."""
        contents = [
            self._plain([word for word in words if not is_function_word(word, self.language)])
            for words in (one, other)
        ]
        little_words = set(self._plain(one)).difference(contents[0])
        if len(contents[0]) < 2:
            return False
        if little_words & _CONJUNCTIONS or contents[0] == contents[1]:
            return True
        if self.language == "de":
            # Two words may stand either way; in a sentence, nouns that swap places swap roles.
            nouns = [
                [word for word in words if not self._is_german_verb_or_adjective(word)]
                for words in (one, other)
            ]
            return len(one) == 2 or self._plain(nouns[0]) == self._plain(nouns[1])
        if little_words or self._lexicon is None:
            return False
        is_name = not any(self._lexicon.lemma(word) for word in contents[0])
        return len(one) > 2 or is_name or any(map(self._is_english_gerund, contents[0]))

    def _is_german_verb_or_adjective(self, word: str) -> bool:
        assert self._lexicon
        if is_function_word(word, "de") or not self._lexicon.lemma(word.lower()):
            return False
        return word.islower() or word.endswith(("en", "ln", "rn")) or not self._lexicon.lemma(word)

    def _is_english_gerund(self, word: str) -> bool:
        assert self._lexicon
        return word.endswith("ing") and self._lexicon.lemma(word) not in (word, None)
