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
            "barbeque": "barbecue",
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
_SOUNDS = {
    "en": _rewriter(
        {"ph": "f", "ck|c(?![eihy])|q": "k", "[cz]": "s", "(?<=[gkrtw])h": "", "ie|ei|ea|y": "i"}
    ),
    "de": _rewriter(
        {"v": "f", "ck|c(?!h)": "k", "tz": "z", "sch": "ch", "ie|y": "i", "ai": "ei", "dt": "t"}
        | {"ae": "e", "ou": "u", "(?<=[aeiourt])h": ""}
    ),
}
_DOUBLED = re.compile(r"([^\W\d])(?=\1)")


def standard(word: str, language: str) -> str:
    """One of a plain word's allowed spellings, the same one for all of them."""
    return _ALLOWED[language](word) if language in _ALLOWED else word


def sound(word: str, language: str) -> str:
    """What a plain word shares with its likely misspellings, and with some other words."""
    if language not in _SOUNDS:
        return word
    return _DOUBLED.sub("", _SOUNDS[language](standard(word, language)))
