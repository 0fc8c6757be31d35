"""Spellings of one word: those that dictionaries allow, and those that only sound right."""

import re
from collections.abc import Callable


def _rewriter(rules: dict[str, str]) -> Callable[[str], str]:
    """Applies all rules, each a pattern and its replacement, in one pass."""
    # An empty group behind each rule names it; a group around it would slow the search.
    pattern = re.compile("|".join(f"(?:{rule})()" for rule in rules))
    replacements = ["", *rules.values()]
    return lambda word: pattern.sub(lambda found: replacements[found.lastindex or 0], word)


# These hold even between two real words, so each is narrow: `our` must spare `four` and `tour`.
# Each begins with its letters and looks behind only then, which is several times faster.
_ALLOWED = {
    "en": _rewriter(
        {
            r"our(?:(?<=[a-z]{2}[bdilmnpv]our)|(?<=odour)|(?<=[ir]gour))": "or",
            r"re(?=s?$)(?<=[a-z]{2}[bt]re)": "er",
            r"s(?=e[drs]?$|ing|ation)(?<=[a-z]{3}[iy]s)": "z",
            r"ce(?=s?$)(?<=[a-z]{2}[fct]ence)": "se",
            r"ue(?=s?$)(?<=[a-z]{2}[lg]ogue)": "",
            r"l(?=ed|ing|er(?!y)|or)(?<=[a-z]{3}[ae]ll)": "",
            r"ae(?=[a-z]{3})(?:(?<=[a-z]{5})|(?<=[hp]ae))": "e",
            r"oe(?=[at][a-z])(?<=[hf]oe)": "e",
            r"amme$(?<=[a-z]{7})": "am",
            r"ette$(?<=[a-z]{7})": "et",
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
            "axe$(?<![tw]axe)": "ax",
            "disc$": "disk",
            "eque$(?<=[a-z]{7})": "ecue",
            "ll(?=ful|ment|en$)(?<=[a-z]{2}[io]ll)": "l",
            "fulfill": "fulfil",
            "or(?=s?$)(?<=aptor|ector|ertor)": "er",
            "sor(?=s?$)(?<=[a-z]{3}isor)": "zer",
            "^(?:cz|tz)(?=ar)": "ts",
            "racquet": "racket",
            "^mum$": "mom",
            "chilli": "chili",
            "liquorice": "licorice",
            "manoeuvre": "maneuver",
            "dgement": "dgment",
            "wards$(?<=[a-z]{7})": "ward",
            "^blonde$": "blond",
            "ie$(?<=ppie|ggie|mmie|ddie|bbie)": "y",
        }
    ),
    "de": _rewriter(
        {
            "ph": "f",
            "th(?:(?<=[a-z]{4})|(?=[a-z]{4}))": "t",
            "gh(?<=[a-z]{4})": "g",
            "nt(?=i[ae]l)": "nz",
            "eur$(?<=[a-z]{6})": "oer",
            "^schi(?=$|fahr|l[ai])": "ski",
            "tsch(?=up)": "tch",
            "mayonnaise": "majonaese",
            "portemonnaie": "portmonee",
            "albtr": "alptr",
            "^yacht": "jacht",
            "^yoga": "joga",
            "sauce": "sosse",
            "c(?=[aoulr][a-z]{2}|us$)": "k",
            "^c(?=[ei])": "z",
            "c(?=i[aeou]|[ei][a-z]{2})(?<=[aeilnor]c)": "z",
            **{letter * 3: letter * 2 for letter in "eflmnt"},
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
        "2nd": "second",
        "3rd": "third",
    },
    "de": {"dr": "doktor", "st": "sankt", "hl": "heilige", "u": "und"},
}
# A single letter is seldom meant as a number, so I, V and X are left out.
_ROMAN = {"ii": 2, "iii": 3, "iv": 4, "vi": 6, "vii": 7, "viii": 8, "ix": 9, "xi": 11, "xii": 12}
_WRITTEN_OUT = {
    language: _ABBREVIATIONS[language]
    | {str(number): word for number, word in enumerate(words.split())}
    | {numeral: words.split()[number] for numeral, number in _ROMAN.items()}
    for language, words in _NUMBERS.items()
}
_SOUNDS = {
    "en": _rewriter(
        {
            "ph": "f",
            "c(?=ch)": "",
            "ck|c(?![eihy])|q|ch(?=[lr])": "k",
            "[cz]": "s",
            "x": "ks",
            "gh(?=t)(?<=ugh)|h(?<=[dgkrtw]h)": "",
            "ie|ei|ea|ey$|y": "i",
        }
    ),
    "de": _rewriter(
        {
            "v": "f",
            "ck|c(?!h)|qu(?=e)|^ch(?=[aolr])": "k",
            "tz": "z",
            "sch": "ch",
            "ie|ey$|y": "i",
            "ai": "ei",
            "dt|d$": "t",
            "ae": "e",
            "ou": "u",
            "h(?<=[aeiourt]h)": "",
        }
    ),
}
_INNER_VOWELS = re.compile(r"(?<=.)[aeiou]+")
_TELLING_CONSONANTS = 5
_TELLING_LETTERS = 7
_DOUBLED = re.compile(r"([^\W\d])(?=\1)")


def standard(word: str, language: str) -> str:
    """One of a plain word's allowed spellings, the same one for all of them."""
    if language not in _ALLOWED:
        return word
    return _ALLOWED[language](_WRITTEN_OUT[language].get(word, word))


def sound(word: str, language: str) -> str:
    """What a word in standard spelling shares with its misspellings, and with some others."""
    if language not in _SOUNDS:
        return word
    return _DOUBLED.sub("", _SOUNDS[language](word))


def skeleton(heard: str, language: str) -> str:
    """A word's sound, and of a long word only the consonants: vowels are what people mix up."""
    consonants = _INNER_VOWELS.sub("", heard)
    is_long = len(consonants) >= _TELLING_CONSONANTS or len(heard) >= _TELLING_LETTERS
    return consonants if is_long and language in _SOUNDS else heard
