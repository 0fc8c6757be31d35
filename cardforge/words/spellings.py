"""Spellings of one word: those that dictionaries allow, and those that only sound right."""

import re
from collections.abc import Callable


def _rewriter(rules: dict[str, str]) -> Callable[[str], str]:
    """Applies all rules, each a pattern and its replacement, in one pass."""
    pattern = re.compile("|".join(f"({rule})" for rule in rules))
    replacements = ["", *rules.values()]
    return lambda word: pattern.sub(lambda found: replacements[found.lastindex or 0], word)


# These hold even between two real words, so each is narrow: `our` must spare `four` and `tour`.
_ALLOWED = {
    "en": _rewriter(
        {
            r"(?<=[a-z]{2}[bdilmnpv])our|(?<=od)our|(?<=[ir]g)our": "or",
            r"(?<=[a-z]{2}[bt])re(?=s?$)": "er",
            r"(?<=[a-z]{3}[iy])s(?=e[drs]?$|ing|ation)": "z",
            r"(?<=[a-z]{2}[fct]en)ce(?=s?$)": "se",
            r"(?<=[a-z]{2}[lg]og)ue(?=s?$)": "",
            r"(?<=[a-z]{3}[ae]l)l(?=ed|ing|er(?!y)|or)": "",
            r"(?<=[a-z]{3})ae(?=[a-z]{3})|(?<=[hf])oe(?=[at][a-z])": "e",
            r"(?<=[a-z]{3}(?:am|et))(?:me|te)$": "",
            "grey": "gray",
            "doughnut": "donut",
            "plough": "plow",
            "draught": "draft",
            "pyjama": "pajama",
            "moustache": "mustache",
            "mould": "mold",
            "^tyre": "tire",
            "aeroplane": "airplane",
            "aluminium": "aluminum",
            "jewellery": "jewelry",
            "yoghurt": "yogurt",
            "whiskey": "whisky",
            "sceptic": "skeptic",
            "sulph": "sulf",
            "cheque": "check",
            "^cosy": "cozy",
            "^kerb": "curb",
            "(?<![tw])axe$": "ax",
            "disc$": "disk",
            "(?<=[a-z]{3}e)que$": "cue",
            "(?<=[a-z]{2}[io])l(?=l(?:ful|ment|en))|(?<=fulfi)l(?=l)": "",
            "(?<=apt|ect|ert)or(?=s?$)": "er",
            "(?<=[a-z]{3}i)sor(?=s?$)": "zer",
            "^(?:cz|tz)(?=ar)": "ts",
            "racquet": "racket",
            "^mum$": "mom",
            "chilli": "chili",
            "liquorice": "licorice",
            "manoeuvre": "maneuver",
            "(?<=dg)e(?=ment)": "",
            "(?<=[a-z]{2}ward)s$": "",
            "^blonde$": "blond",
        }
    ),
    "de": _rewriter(
        {
            "ph": "f",
            "(?<=[a-z]{2})th|th(?=[a-z]{4})": "t",
            "(?<=[a-z]{2})gh": "g",
            "(?<=n)t(?=i[ae]l)": "z",
            "(?<=[a-z]{3})eur$": "oer",
            "^schi(?=$|fahr|l[ai])": "ski",
            "tsch(?=up)": "tch",
            "mayonnaise": "majonaese",
            "portemonnaie": "portmonee",
            "albtr": "alptr",
            "^yacht": "jacht",
            "^yoga": "joga",
            "sauce": "sosse",
            "c(?=[aou][a-z]{2}|[lr][a-z]{2})": "k",
            "^c(?=[ei])": "z",
            "(?<=ff)f|(?<=tt)t": "",
            "(?<=ll)l|(?<=ee)e": "",
            "selbstst": "selbst",
        }
    ),
}
_NUMBERS = {
    "en": "zero one two three four five six seven eight nine ten eleven twelve",
    "de": "null eins zwei drei vier fuenf sechs sieben acht neun zehn elf zwoelf",
}
_ABBREVIATIONS = {
    "en": {
        "dr": "doctor",
        "mr": "mister",
        "st": "saint",
        "mt": "mount",
        "n": "and",
        "1st": "first",
    },
    "de": {"dr": "doktor", "st": "sankt", "hl": "heilige", "u": "und"},
}
_WRITTEN_OUT = {
    language: _ABBREVIATIONS[language] | {str(n): word for n, word in enumerate(words.split())}
    for language, words in _NUMBERS.items()
}
_SOUNDS = {
    "en": _rewriter(
        {"ph": "f", "ck|c(?![eihy])|q": "k", "[cz]": "s", "(?<=[gkrtw])h": "", "ie|ei|ea|y": "i"}
    ),
    "de": _rewriter(
        {
            "v": "f",
            "ck|c(?!h)|qu(?=e)": "k",
            "tz": "z",
            "sch": "ch",
            "ie|y": "i",
            "ai": "ei",
            "dt": "t",
        }
        | {"ae": "e", "ou": "u", "(?<=[aeiourt])h": ""}
    ),
}
_INNER_VOWELS = re.compile(r"(?<=.)[aeiou]+")
_TELLING_CONSONANTS = 5
_DOUBLED = re.compile(r"([^\W\d])(?=\1)")


def standard(word: str, language: str) -> str:
    """One of a plain word's allowed spellings, the same one for all of them."""
    if language not in _ALLOWED:
        return word
    return _ALLOWED[language](_WRITTEN_OUT[language].get(word, word))


def sound(word: str, language: str) -> str:
    """What a plain word shares with its likely misspellings, and with some other words."""
    if language not in _SOUNDS:
        return word
    return _DOUBLED.sub("", _SOUNDS[language](standard(word, language)))


def skeleton(word: str, language: str) -> str:
    """A word's sound, and of a long word only the consonants: vowels are what people mix up."""
    heard = sound(word, language)
    consonants = _INNER_VOWELS.sub("", heard)
    return consonants if language in _SOUNDS and len(consonants) >= _TELLING_CONSONANTS else heard
