"""Strips a term of what never matters: case, spacing, punctuation, umlaut spelling, article."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from cardforge.model.terms import fold
from cardforge.words.languages import Language

_BARE_WORDS = re.compile("[A-Za-zÀ-ÖØ-öø-ÿ|][A-Za-zÀ-ÖØ-öø-ÿ| ]*")
_APOSTROPHES = re.compile("[’‘ʼ´`]")
_STRAY_SIGNS = re.compile("[©®™℠\u02c2-\u02c5]")
_DECIMAL_MARK = re.compile(r"(?<=\d)[.,:/](?=\d)")


class NormalForm(NamedTuple):
    term: str
    words: tuple[str, ...]
    """In the case typed."""
    key: str
    """Equal for duplicates."""
    article: str = ""


def normal_form(term: str, language: Language) -> NormalForm:
    if _BARE_WORDS.fullmatch(term):  # Most terms are, and need none of the slow steps below.
        words = tuple(term.split())
        if len(words) == 1 or words[0].lower() not in language.articles:
            return NormalForm(term, words, plain("".join(words), language))
    text = _STRAY_SIGNS.sub("", _APOSTROPHES.sub("'", term))
    text = unicodedata.normalize("NFKC", text).strip()
    ampersand = next(iter(language.conjunctions), "&")
    article = _article_pattern(language).search(text)
    text = _article_pattern(language).sub("", text).replace("&", f" {ampersand} ")
    words = tuple(_DECIMAL_MARK.sub("∙", text).translate(_PUNCTUATION).split()) or (term,)
    key = plain("".join(words), language)
    return NormalForm(term, words, key, article[0].strip(" ,()'").lower() if article else "")


def plain(word: str, language: Language) -> str:
    """Puts a word in lower case, and drops accents where they never tell words apart."""
    lower = language.lower(word).casefold()
    if lower.isascii():
        return lower
    return language.letters(lower) if language.accents_matter else fold(language.letters(lower))


@cache
def _article_pattern(language: Language) -> re.Pattern[str]:
    """Matches an article before a term, or behind it as an index has it: `Beatles, The`."""
    article = "|".join(map(re.escape, sorted(language.articles))) or "(?!)"
    before = rf"^(?:(?:{article})\s+|\((?:{article})\)\s*|(?=l')(?:{article})')(?=.*\w)"
    behind = rf"(?<=\w)(?:,\s*(?:{article})|\s*\((?:{article})\))$"
    return re.compile(f"{before}|{behind}", re.IGNORECASE)


class _Punctuation(dict[int, str]):
    """A table for `str.translate` that fills as it goes. Signs stay, as in C++ and C#."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        category = unicodedata.category(letter)
        if letter == "'" or category == "Cf":
            self[code] = ""
        else:
            self[code] = " " if category[0] in "PZC" and letter not in "#%&@" else letter
        return self[code]


_PUNCTUATION = _Punctuation()
