"""Whether one word is the plural of another."""

import re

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
_IRREGULAR_END = re.compile(f"(?:{'|'.join(_IRREGULAR)})$")
_ENDINGS = {
    "en": re.compile(r"(?<=..)(?:ves|fe?|ies|us|um|on|ae|[aeiysz])+$"),
    "de": re.compile(r"(?<=..)(?:um|us|[aeinors])+$"),
}
_PLURAL_IN_S = ("ca", "es", "fr", "nl", "pt")
_DOTS = re.compile("(?<=[aou])e")
_NO_DOTS = str.maketrans("äöü", "aou")

# A plural's ending, and what the singular has in its place.
_ENGLISH_REGULAR = (("(?<!s)s", ""), ("(?<=[sxzho])es", ""), ("ies", "y"), ("ves", "f"),
                    ("ves", "fe"), ("zzes", "z"), ("ae", "a"))  # fmt: skip
_ENGLISH_LEARNED = (("i", "us"), ("a", "um"), ("a", "on"), ("es", "is"))
_GERMAN = re.compile(r"(?:|us|um|on|[aeos])>(?:e|e?n|er|e?s|nen|sen?|ien|a|i)|>")
_OWN_MEANING = frozenset(
    """arms blues braces briefs checkers customs glasses goods greens jeans manners means news odds
    pants physics quarters shorts sights spectacles thanks tights trunks woods""".split()  # noqa: SIM905
)


def stem(word: str, language: str) -> str:
    """What a plain word shares with its plural, and with some words that are neither."""
    if language == "en":
        word = _IRREGULAR_END.sub(lambda end: _IRREGULAR[end[0]], word)
    elif language == "de":
        word = _DOTS.sub("", word)
    else:
        return word.rstrip("es") or word
    return _ENDINGS[language].sub("", word)


def is_plural(plural: str, singular: str, language: str, lexicon: Lexicon | None) -> bool:
    if lexicon is None:
        ending = plural.lower().removeprefix(singular.lower())
        return language in _PLURAL_IN_S and len(singular) >= 4 and ending in ("s", "es")
    if language == "de":
        return _is_german_plural(plural, singular, lexicon)
    return _is_english_plural(plural.lower(), singular.lower(), lexicon)


def _is_english_plural(plural: str, singular: str, lexicon: Lexicon) -> bool:
    def by(rules: tuple[tuple[str, str], ...]) -> bool:
        return any(re.sub(f"{end}$", base, plural) == singular for end, base in rules)

    if plural in _OWN_MEANING or len(singular) < 2:
        return False
    if _IRREGULAR_END.sub(lambda end: _IRREGULAR[end[0]], plural) == singular:
        return plural in _IRREGULAR or len(plural) > 5 or singular == "woman"
    if by(_ENGLISH_LEARNED):
        return lexicon.lemma(plural) == singular
    if not by(_ENGLISH_REGULAR):
        return False
    # `lens` is a word of its own with a plural of its own, and `planes` belongs to `plane`.
    if plural == singular + "s":
        return lexicon.lemma(plural + "es") != plural or lexicon.lemma(plural) == singular
    return lexicon.lemma(plural) in (singular, plural, None) or plural.endswith(("ves", "ies"))


def _is_german_plural(plural: str, singular: str, lexicon: Lexicon) -> bool:
    many, one = plural.lower(), singular.lower()
    if not _has_german_ending(many, one):
        return False
    if plural.islower() and lexicon.lemma(many) == many:
        return False  # The verb: `ernten` beside `Ernte`.
    if singular.islower() and not plural.islower() and lexicon.lemma(one) == one:
        return False  # The adjective: `freiwillig` beside `Freiwillige`.
    # The dictionary lacks most compounds, but has their last parts.
    for start in range(max(1, len(one) - 2)):
        if lemma := lexicon.lemma(many[start:].capitalize()):
            noun = one[start:].capitalize()
            if lemma == noun or (one.endswith("e") and many == one + "n"):
                return True
            if start == 0 or lexicon.lemma(noun):
                return many == one + "s" and lexicon.lemma(many[start:].capitalize() + "es") is None
    return many in (one + "s", one + "n", one + "en", one + "e")


def _has_german_ending(plural: str, singular: str) -> bool:
    many, one = (word.casefold().translate(_NO_DOTS) for word in (plural, singular))
    return any(
        many.startswith(one[:shared]) and _GERMAN.fullmatch(f"{one[shared:]}>{many[shared:]}")
        for shared in range(max(2, len(one) - 2), len(one) + 1)
    )
