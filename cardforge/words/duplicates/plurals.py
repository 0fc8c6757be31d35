"""Tells whether one word is the plural of another."""

import re
from functools import cache

from cardforge.words.languages import Language
from cardforge.words.languages.rules import Endings
from cardforge.words.lexicon import Lexicon

_NO_DOTS = str.maketrans("äöü", "aou")


def stem(word: str, language: Language) -> str:
    """Gives what a plain word shares with its plural, and with some words that are neither."""
    return _stem_ending(language).sub("", language.stem_changes(_regular(word, language)))


def may_be_inflected(one: str, other: str, language: Language) -> bool:
    """Takes a quick look at two folded words of one stem. Most are unrelated."""
    ends = (*language.changing_ends, *language.irregular_plurals)
    is_prefix = one.startswith(other) or other.startswith(one)
    return is_prefix or one.endswith(ends) or other.endswith(ends)


def is_plural(plural: str, singular: str, lexicon: Lexicon) -> bool:
    language, many, one = lexicon.language, plural.lower(), singular.lower()
    if len(many) < len(one) - 1 or len(one) < 2 or many in language.not_plurals:
        return False
    if not language.has_lexicon:
        return len(one) >= 4 and _follows(language.plurals, many, one)
    if _regular(many, language) == one != many:
        # A short word may end so by chance: `omen`, `slice`.
        return many in language.irregular_plurals or len(many) > 5 or lexicon.lemma(many) == one
    if language.capitalises_nouns:
        return _is_german_plural(plural, singular, lexicon)
    if not _follows(language.plurals, many, one) or (one.endswith("s") and many == one + "s"):
        return _follows(language.rare_plurals, many, one) and lexicon.lemma(many) == one
    if language.is_function_word(one):
        return False
    return lexicon.lemma(many) == one or _is_plural_all_the_same(many, one, lexicon)


def _is_plural_all_the_same(many: str, one: str, lexicon: Lexicon) -> bool:
    """Judges a regular form that the dictionary lacks, or files under another word."""
    language, lemma = lexicon.language, lexicon.lemma(many)
    if lemma and not lexicon.lemmas(one):
        return False
    if lemma == many and not language.plurals_may_be_headwords:
        return False
    if many == one + "s":
        # `lens` is a word of its own, with a plural of its own.
        return lexicon.lemma(many + "es") != many and (lemma is None or len(one) > 2)
    doubled = one + one[-1]
    if not many.startswith(one) or (many.startswith(doubled) and one[-1] not in language.vowels):
        return True
    # The Dutch `mol` doubles its last letter, so `molen` is another word.
    other_plural = doubled + many.removeprefix(one)
    if _follows(language.plurals, other_plural, one) and lexicon.lemma(other_plural):
        return False
    # `planes` belongs to `plane`, and the Dutch `koken` to `kook` sooner than to `kok`.
    rivals = (base for base, _, _ in language.plurals.bases(many) if len(base) > len(one))
    return lemma in (many, None) and not any(map(lexicon.lemma, rivals))


@cache
def _stem_ending(language: Language) -> re.Pattern[str]:
    letters = "".join({*"es", *"".join(base + form for base, form in language.plurals.pairs)})
    return re.compile(f"(?<=..)(?:{language.stem_ending or f'[{letters}]'})+$")


def _follows(rules: Endings, plural: str, singular: str, shortest_stem: int = 0) -> bool:
    return any(base == singular for base, _, _ in rules.bases(plural, shortest_stem))


def _regular(word: str, language: Language) -> str:
    """Makes an irregular plural at a word's end singular."""
    if not word.endswith((*language.irregular_plurals,)):
        return word
    end = next(filter(word.endswith, language.irregular_plurals))
    return word.removesuffix(end) + language.irregular_plurals[end]


def _is_german_plural(plural: str, singular: str, lexicon: Lexicon) -> bool:
    many, one = plural.lower(), singular.lower()
    if not _follows(lexicon.language.plurals, _without_dots(many), _without_dots(one), 2):
        return False
    # `Vampiren` is only a case of the plural, but unlike `Teilen` it can be nothing else.
    if many.endswith("n") and lexicon.lemma(plural) == singular and not lexicon.lemma(many):
        return True
    if _is_no_german_noun(plural, singular, lexicon):
        return False
    # The dictionary lacks most compounds, but has their last parts.
    for start in range(max(1, len(one) - 2)):
        form, noun = many[start:].capitalize(), one[start:].capitalize()
        if lexicon.lemma(form) and (start == 0 or lexicon.lemma(noun)):
            return _is_listed_german_plural(form, noun, lexicon)
    return many in (one + "s", one + "n", one + "en", one + "e")


def _is_no_german_noun(plural: str, singular: str, lexicon: Lexicon) -> bool:
    """Tells a verb or an adjective by its lower case, most surely beside a word with a capital."""
    if plural.islower() != singular.islower():
        return bool(lexicon.lemma(plural if plural.islower() else singular))
    return plural.islower() and lexicon.lemma(plural) == plural


def _is_listed_german_plural(form: str, noun: str, lexicon: Lexicon) -> bool:
    """Judges by use, since the dictionary gives a form one base form, often not the likeliest."""
    lemma, frequency = lexicon.lemma, lexicon.frequency
    if form == noun + "e" and lemma(form + "n") == form:
        # `Kante`, `Schale`: a noun of its own, unless the short word declines like `Arm(e)s`.
        return lemma(form) == noun and frequency(form + "s") > frequency(form) - 1
    if form == noun + "en" and lemma(noun) == noun:
        # `Bären` is the plural, since `Bäre` is not in use; `Teilen` is not, since `Teile` is.
        return lemma(form) in (noun, noun + "e") and frequency(noun + "e") < frequency(form) - 0.5
    if lemma(form) == noun or (noun.endswith("us") and form == noun[:-2] + "een"):
        return True
    if noun.endswith("e") and form == noun + "n":
        # `Laden` is far too common to be the plural of `Lade`.
        return lemma(form) != form or frequency(form) < frequency(noun) + 0.7
    return form == noun + "s" and lemma(form + "es") is None


def _without_dots(word: str) -> str:
    return word if word.isascii() else word.casefold().translate(_NO_DOTS)
