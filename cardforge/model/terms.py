"""Terms and their splits: `snow|ball fight` is the term `snowball fight` in three parts."""

import re
import unicodedata

BAR = "|"
_PART_DIVIDERS = re.compile(r"[|\s\-‐‑–]+")
_UNDECOMPOSABLE = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe", "’": "'"})


def spelled(split: str) -> str:
    """Gives the term that a split spells."""
    return split.replace(BAR, "")


def clean_split(typed: str) -> str:
    """Keeps only the bars that cut in a split as people type it: `Ohr | wurm`, `|ear||worm`."""
    return BAR.join(filter(None, typed.replace(f" {BAR} ", BAR).split(BAR))).strip()


def parts(split: str) -> list[str]:
    """Lists the parts of a split. Spaces and hyphens divide by themselves."""
    return [part for part in _PART_DIVIDERS.split(split) if part]


def fold(text: str) -> str:
    """Drops case and accents, for searching and sorting."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_UNDECOMPOSABLE))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
