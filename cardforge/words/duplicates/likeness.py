"""Judges two terms that look alike: are they one term, and if so, how do they differ?"""

import re
from collections.abc import Sequence
from functools import cache

from rapidfuzz.distance import Postfix, Prefix

from cardforge.words.compounds import is_first_part, is_last_part, is_made_of_words
from cardforge.words.duplicates.plurals import is_plural, stem
from cardforge.words.duplicates.spellings import Standing, Word, word_of
from cardforge.words.duplicates.typos import is_beyond_doubt, is_typo, is_typo_in_a_phrase
from cardforge.words.languages import Language
from cardforge.words.lexicon import lexicon_of
from cardforge.words.normal_form import NormalForm

PLURAL = "a plural"
SPELLING = "another spelling"
TYPO = "a likely typo"
ORDER = "another word order"
ENDING = "another ending"
FILLER = "a little word more or less"

_SHORTEST_LINKED = 9
_COMMON = 4.0
_NO_LETTER = re.compile(r"[^\w\u0300-\u036f]|_")


class Judge:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._lexicon = lexicon_of(language)
        self._fillers = language.articles | language.fillers
        endings = "|".join(map(re.escape, language.verb_endings)) or "(?!)"
        self._verb_ending = re.compile(rf"(?<=..)(?:(?<=([^ls]))\1)?(?:{endings})$")
        self.word = cache(lambda typed: word_of(typed, language))

    def bag_of_stems(self, form: NormalForm) -> str:
        """Gives what a phrase shares with its other word orders, endings and little words."""
        telling, of = self._telling_words(form), self.language.possessives
        words = [self.word(word).standard for word in telling if word not in of]
        if len(words) == 1:
            return words[0]
        stems = (stem(self._verb_ending.sub("", word), self.language) for word in words)
        return " ".join(sorted(stems))

    def as_one_word(self, form: NormalForm) -> str:
        """Closes two words up: `rowboat` for `rowing boat`, `dollhouse` for `doll's house`."""
        if not self.language.verb_endings or len(form.words) != 2:
            return form.key
        first, last = self._plain(form.words)
        return re.sub("(?<=..[^s])s$", "", self._verb_ending.sub("", first)) + last

    def standing(self, form: NormalForm) -> Standing:
        """Gives the standing of a term's least known word."""
        return min(self.word(word).standing for word in form.words)

    def _telling_words(self, form: NormalForm) -> Sequence[str]:
        """Drops articles and the like: `walk dog` for `to walk your dog`."""
        words = form.words
        if len(words) == 1:
            return words
        # At the end, as in `vitamin A`, such a word tells much.
        return [*(word for word in words[:-1] if word.lower() not in self._fillers), words[-1]]

    def sameness(self, forms: Sequence[NormalForm]) -> str:
        """Says how forms with one key differ."""
        lower, terms = self.language.lower, {form.term for form in forms}
        if len(terms) == 1:
            return "the same term"
        if len(set(map(lower, terms))) == 1:
            return "another case"
        if len({_NO_LETTER.sub("", lower(term)) for term in terms}) == 1:
            return "other spacing or punctuation"
        if len({lower("".join(form.words)) for form in forms}) == 1:
            return "with and without an article"
        return "other accents or umlaut spelling"

    def difference(self, first: NormalForm, second: NormalForm) -> str | None:
        """Says how two forms of one term differ; None if they are different terms."""
        if first.key == second.key:
            if self._are_told_apart_by_sharp_s(first, second):
                return None
            return self.doubt(first, second) or self.sameness([first, second])
        if len(first.words) == len(second.words) == 1:
            return self._word_difference(first.words[0], second.words[0], is_last=True)
        one, other = self._telling_words(first), self._telling_words(second)
        plain_one, plain_other = self._plain(one), self._plain(other)
        if plain_one == plain_other:
            return FILLER if len(first.words) + len(second.words) > 2 else None
        if sorted(plain_one) == sorted(plain_other):
            inverted = any(mark in first.term + second.term for mark in ",(")
            return ORDER if inverted or self._order_is_free(one, other) else None
        if self._is_named_two_ways(one, other) or self._is_named_two_ways(other, one):
            return ORDER
        if len(one) != len(other):
            return self._spaced_difference(first, second)
        reasons = [
            self._word_difference(one[at], other[at], is_last=at == len(one) - 1)
            or (TYPO if is_typo_in_a_phrase(self.word(one[at]), self.word(other[at])) else None)
            for at in range(len(one))
            if plain_one[at] != plain_other[at]
        ]
        return reasons[-1] if all(reasons) else None

    def may_be_mistyped(self, form: NormalForm) -> bool:
        """Rules out a short, well-known word: two such, a letter apart, are two words."""
        may_be_linked = self.language.optional_links and len(form.key) > _SHORTEST_LINKED
        if may_be_linked or not self.language.has_lexicon:
            return True
        return len(form.words) > 1 or not is_beyond_doubt(self.word(form.words[0]))

    def doubt(self, first: NormalForm, second: NormalForm) -> str | None:
        """Says why two forms with one key may be two words; None if they are surely one."""
        if self._are_told_apart_by_sharp_s(first, second):
            return "ß or ss makes another word"
        if self._may_differ_in_gender(first, second):
            return "the article may make another word"
        if self._may_differ_by_a_capital(first, second):
            return "the capital may make another word"
        return None

    def _may_differ_in_gender(self, first: NormalForm, second: NormalForm) -> bool:
        """Tells `die See` from `der See` and from `See`, but not `der Hund` from `ein Hund`."""
        articles, genders = {first.article, second.article}, self.language.genders.values()
        if len(articles) == 1 or not genders:
            return False
        if "" in articles:
            return " ".join(first.words).lower() in self.language.two_genders
        return not any(articles <= set(gender.split()) for gender in genders)

    def _may_differ_by_a_capital(self, first: NormalForm, second: NormalForm) -> bool:
        """Tells `Arm` from `arm`, and `Turkey` from `turkey`."""
        if len(first.words) != len(second.words):
            return False
        pairs = list(zip(first.words, second.words, strict=True))
        if len(pairs) > 1:  # Any phrase may begin with a capital, or be written as a title.
            pairs = pairs[1:] if self.language.capitalises_nouns else []
        return any(
            self._lexicon.has_another_with_a_capital(min(pair, key=str.istitle))
            for pair in pairs
            if any(map(str.islower, pair)) and any(map(str.istitle, pair))
        )

    def _are_told_apart_by_sharp_s(self, first: NormalForm, second: NormalForm) -> bool:
        """Tells `Maße` from `Masse`, of which neither is a spelling of the other."""
        one, other = ("".join(it.words).capitalize() for it in (first, second))
        if not self.language.has_lexicon or ("ß" in one) == ("ß" in other):
            return False
        with_sharp_s, with_ss = (one, other) if "ß" in one else (other, one)
        sharp, double = self._lexicon.lemma(with_sharp_s), self._lexicon.lemma(with_ss)
        if not (sharp and double) or sharp.casefold() == double.casefold():
            return False
        # `Strasse` is listed as a form of the rare `Strass`, which nobody means by it.
        return double == with_ss or self._lexicon.frequency(double) >= _COMMON

    def _plain(self, words: Sequence[str]) -> list[str]:
        return [self.word(word).plain for word in words]

    def _is_named_two_ways(self, long: Sequence[str], short: Sequence[str]) -> bool:
        """Matches `Tower of London` with `London Tower`. A wine glass is no glass of wine."""
        at = next((at for at, word in enumerate(long) if word in self.language.possessives), 0)
        if not 0 < at < len(long) - 1:
            return False
        turned = [*long[at + 1 :], *long[:at]]
        return long[-1].istitle() and self._plain(turned) == self._plain(short)

    def _spaced_difference(self, one: NormalForm, other: NormalForm) -> str | None:
        """Closes the gap and compares the words, as for `pine cones` and `pinecone`."""
        first, second = ("".join(it.words).capitalize() for it in (one, other))
        reason = self._word_difference(first, second, is_last=True)
        if reason not in (PLURAL, SPELLING) and self.as_one_word(one) == self.as_one_word(other):
            return ENDING
        if reason == TYPO and self.standing(one).listed and self.standing(other).listed:
            return None
        return reason

    def _word_difference(self, first: str, second: str, is_last: bool) -> str | None:
        language, lexicon = self.language, self._lexicon
        one, other = self.word(first), self.word(second)
        if one.standard == other.standard:
            return SPELLING
        if one.stem == other.stem and (
            is_plural(first, second, lexicon) or is_plural(second, first, lexicon)
        ):
            return PLURAL
        if not is_last and (self._is_one_verb(one, other) or self._is_one_adjective(first, second)):
            return ENDING
        short, long = (first, second) if len(first) <= len(second) else (second, first)
        if language.capitalises_nouns:
            if long[:-1] == short and self._is_inflected(short, long):
                return ENDING
            if long == short + "e" and self._is_feminine(short):
                return SPELLING
        if len(short) >= _SHORTEST_LINKED and self._has_another_link(one.lower, other.lower):
            return SPELLING
        return TYPO if is_typo(one, other, lexicon) else None

    def _is_one_verb(self, one: Word, other: Word) -> bool:
        """Matches `mow` with `mowing`, and the `ice` of `ice tea` with `iced`."""
        base, form = sorted((one.lower, other.lower), key=len)
        return form.endswith(self.language.verb_endings) and (
            self._lexicon.lemma(form) == base or form == base + self.language.verb_endings[0]
        )

    def _is_one_adjective(self, one: str, other: str) -> bool:
        endings = self.language.adjective_endings
        stems = [
            {word.lower().removesuffix(end) for end in endings if word.endswith(end)}
            for word in (one, other)
        ]
        return bool(stems[0] & stems[1])

    def _is_inflected(self, short: str, long: str) -> bool:
        """Matches `laufe` with `laufen`, and `schön` with `schöne`. `falte` may be the noun."""
        lemma = self._lexicon.lemma
        if not long.islower() or long[-1] not in "en":
            return False
        is_one_word = lemma(short) == long if long[-1] == "n" else lemma(long) == short
        with_e = (short if long[-1] == "n" else long).capitalize()
        return is_one_word and lemma(with_e) != with_e

    def _is_feminine(self, word: str) -> bool:
        """Tells whether a German noun may take an e that makes no plural: `Tür`, `Türe`."""
        lemma = self._lexicon.lemma
        is_noun = word.istitle() and lemma(word) == word and not lemma(word.lower())
        return is_noun and not (lemma(word + "s") or lemma(word + "es"))

    def _has_another_link(self, one: str, other: str) -> bool:
        """Matches the same parts with other letters between, as in `Schwein(e/s)braten`."""
        at = Prefix.similarity(one, other)
        after = Postfix.similarity(one[at:], other[at:])
        first, last = one[:at], one[len(one) - after :]
        return (
            min(at, after) >= 3
            and {one[at:-after], other[at:-after]} - {""} <= set(self.language.optional_links)
            and is_first_part(first, self._lexicon)
            and (is_last_part(last, self._lexicon) or is_made_of_words(last, self._lexicon))
        )

    def _order_is_free(self, one: Sequence[str], other: Sequence[str]) -> bool:
        """Tells `salt and pepper` from `dog house`, where the last word is the thing."""
        contents = [
            self._plain([word for word in words if not self.language.is_function_word(word)])
            for words in (one, other)
        ]
        little_words = set(self._plain(one)).difference(contents[0])
        if len(contents[0]) < 2:
            return False
        if little_words.intersection(self.language.conjunctions) or contents[0] == contents[1]:
            return True
        if self.language.capitalises_nouns:
            # Two words may stand either way; in a sentence, nouns that swap places swap roles.
            nouns = [
                [word for word in words if not self._is_verb_or_adjective(word)]
                for words in (one, other)
            ]
            return len(one) == 2 or self._plain(nouns[0]) == self._plain(nouns[1])
        if little_words or not self.language.verb_endings:
            return False
        if len(one) > 2:
            # In `dog bites man`, nouns that swap places around a verb swap roles.
            is_mirrored = contents[0] == contents[1][::-1]
            return not (is_mirrored and self._is_no_base_form(contents[0][1]))
        # Neither a name nor an inflected word makes a new thing by standing first.
        lemma = self._lexicon.lemma
        return any(not lemma(word) or self._is_no_base_form(word) for word in contents[0])

    def _is_verb_or_adjective(self, word: str) -> bool:
        if self.language.is_function_word(word) or not self._lexicon.lemma(word.lower()):
            return False
        is_verb = word.endswith(self.language.action_endings)
        return word.islower() or is_verb or not self._lexicon.lemma(word)

    def _is_no_base_form(self, word: str) -> bool:
        return self._lexicon.lemma(word) not in (word, None)
