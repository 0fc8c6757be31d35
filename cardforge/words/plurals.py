"""Whether one word is the plural of another."""

import re

from rapidfuzz.distance import Prefix

from cardforge.words.function_words import is_function_word
from cardforge.words.lexicon import Lexicon

_IRREGULAR = {
    "children": "child",
    "people": "person",
    "teeth": "tooth",
    "feet": "foot",
    "oxen": "ox",
    "geese": "goose",
    "mice": "mouse",
    "lice": "louse",
    "dice": "die",
    "men": "man",
}
_IRREGULAR_ENDS = tuple(_IRREGULAR)
# Where a plural is more than its singular and an ending: how one of the two ends.
_CHANGED_ENDS = {
    "en": ("ies", "ves", "us", "um", "on", "is", *_IRREGULAR),
    "de": ("us", "um", "on", "a", "o", "is", "os", "leute"),
}
_ENDINGS = {
    "en": re.compile(r"(?<=..)(?:um|on|[aefisuvyz])+$"),
    "de": re.compile(r"(?<=..)(?:um|us|[aeinors])+$"),
}
_PLURAL_IN_S = ("ca", "es", "fr", "nl", "pt")
_DOTS = re.compile("(?<=[aou])e")
_NO_DOTS = str.maketrans("äöü", "aou")

# These match `singular>plural`; the German one only what follows the letters that the two share.
_ENGLISH_REGULAR = re.compile(
    r"(.*[^s])>\1s|(.*(?:[sxzo]|[cs]h))>\2es|(.*)y>\3ies|(.*)fe?>\4ves|(.*z)>\5zes|(.*a)>\6e"
)
_ENGLISH_LEARNED = re.compile(r"(.*)(?:us>\1i|um>\1a|enon>\1ena|ion>\1ia|is>\1es)")
_GERMAN = re.compile(r"(?:|us|um|on|[aeos])>(?:e|e?e?n|ern?|e?s|nen|sen?|ien|a|i)|>")
_OWN_MEANING = frozenset(
    """arms blues braces briefs checkers customs glasses goods greens jeans manners means news odds
    pants physics quarters shorts sights spectacles thanks tights trunks woods""".split()  # noqa: SIM905
)


def stem(word: str, language: str) -> str:
    """What a plain word shares with its plural, and with some words that are neither."""
    if language == "en":
        word = _regular(word)
    elif language == "de":
        word = _DOTS.sub("", word.replace("leute", "mann"))
    else:
        return word.rstrip("es") or word
    return _ENDINGS[language].sub("", word)


def may_be_inflected(one: str, other: str, language: str) -> bool:
    """A quick look at two words of one stem, without case and accents. Most are unrelated."""
    ends = _CHANGED_ENDS.get(language, ())
    is_prefix = one.startswith(other) or other.startswith(one)
    return is_prefix or one.endswith(ends) or other.endswith(ends)


def is_plural(plural: str, singular: str, language: str, lexicon: Lexicon | None) -> bool:
    if len(plural) < len(singular) - 1:
        return False
    if lexicon is None:
        ending = plural.lower().removeprefix(singular.lower())
        return language in _PLURAL_IN_S and len(singular) >= 4 and ending in ("s", "es")
    if language == "de":
        return _is_german_plural(plural, singular, lexicon)
    return _is_english_plural(plural.lower(), singular.lower(), lexicon)


def _is_english_plural(plural: str, singular: str, lexicon: Lexicon) -> bool:
    if plural in _OWN_MEANING or len(singular) < 2:
        return False
    if not _ENGLISH_REGULAR.fullmatch(pair := f"{singular}>{plural}"):
        if _ENGLISH_LEARNED.fullmatch(pair):
            return lexicon.lemma(plural) == singular
        is_irregular = _regular(plural) == singular != plural
        return is_irregular and (plural in _IRREGULAR or len(plural) > 5 or singular == "woman")
    if is_function_word(singular, "en"):
        return False
    # `lens` is a word of its own with a plural of its own, and `planes` belongs to `plane`.
    if plural == singular + "s":
        return lexicon.lemma(plural + "es") != plural or lexicon.lemma(plural) == singular
    return lexicon.lemma(plural) in (singular, plural, None) or plural.endswith(("ves", "ies"))


def _regular(word: str) -> str:
    """An English word with an irregular plural at its end made singular."""
    if not word.endswith(_IRREGULAR_ENDS):
        return word
    end = next(filter(word.endswith, _IRREGULAR))
    return word.removesuffix(end) + _IRREGULAR[end]


def _is_german_plural(plural: str, singular: str, lexicon: Lexicon) -> bool:
    many, one = plural.lower(), singular.lower()
    if many.endswith("leute"):
        return many.removesuffix("leute") + "mann" == one
    if not _has_german_ending(many, one):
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
    """Lower case marks a verb or an adjective, most surely beside a word with a capital."""
    if plural.islower() != singular.islower():
        return bool(lexicon.lemma(plural if plural.islower() else singular))
    return plural.islower() and lexicon.lemma(plural) == plural


def _is_listed_german_plural(form: str, noun: str, lexicon: Lexicon) -> bool:
    """The dictionary gives each form one base form, often not the likeliest; use settles it."""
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


def _has_german_ending(plural: str, singular: str) -> bool:
    many, one = _without_dots(plural), _without_dots(singular)
    for shared in range(max(2, len(one) - 2), Prefix.similarity(many, one) + 1):
        if _GERMAN.fullmatch(f"{one[shared:]}>{many[shared:]}"):
            return True
    return False


def _without_dots(word: str) -> str:
    return word if word.isascii() else word.casefold().translate(_NO_DOTS)
