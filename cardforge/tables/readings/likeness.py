"""The one measure by which readings are judged: do these texts look like terms?"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

# What a text may hold, and how much of its likeness that leaves.
_BLEMISHES = [
    (re.compile(pattern), share)
    for pattern, share in (
        (r"^[\W\d_]*$|(?i:^(true|false|null|none|nan)$)", 0.1),
        (r"[_{}\[\]<>=\\@*;\t]|,\S|:(?! [A-Z])\D|\s([-–—]+|[/•])\s|\| ?[^ a-zß-ÿа-я]", 0.3),
        (r"(\w-.*){3}|(\|.*){4}|^/|\w{31}|\.[a-z]\w{2,3}$|[ɐ-ʸˈː]{2}", 0.3),
        (r"[a-z]{3}.* [^a-z]*[\u0370-\u06ff\u3040-\ud7ff]", 0.3),  # A word with its translation.
        (r",.*,|: |^[A-ZÀ-Þ]{4,} [a-z]+$", 0.5),
        (r"\d|#|/| \| |\s\(.*\)$|^[A-Za-z]$", 0.6),
        (r"[.!?。]$|[,、]", 0.75),
    )
]
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_LETTERS_A_WORD = 12


def likeness(text: str) -> float:
    """Rates one text from 0 to 1: words and short phrases without marks or numbers do best."""
    words = max(text.strip().count(" ") + 1, len(_IDEOGRAPH.sub("word", text)) // _LETTERS_A_WORD)
    return neatness(text) * (1.0 if words < 4 else 0.85 if words < 6 else 0.6 if words < 9 else 0.5)


def neatness(text: str) -> float:
    """Rates a text by its marks alone, whatever its length."""
    text = unicodedata.normalize("NFKC", text[:300].strip())
    return min((share for mark, share in _BLEMISHES if mark.search(text)), default=1) if text else 0


def mean_likeness(texts: Sequence[str]) -> float:
    return fmean(map(likeness, texts)) if texts else 0.0


def merit(texts: Sequence[str]) -> float:
    """Rates texts as a list of terms: each like a term, all in one script, and none twice."""
    scripts = Counter(filter(None, map(script_of, texts)))
    alike = max(scripts.values()) / scripts.total() if scripts else 1.0
    runs, distinct = len([*groupby(texts)]), len(set(texts))
    # A vocabulary may give a word a row for each of its senses.
    are_senses = distinct > 0.95 * runs and runs > max(12, len(texts) / 4)
    variety = max((distinct / len(texts or "1")) ** 2, 0.8 * are_senses)
    return mean_likeness(texts) * (1 + alike) / 2 * variety


def are_unlike(some: Sequence[str], others: Sequence[str]) -> bool:
    """Tells two sorts of text, such as two languages, by a trait that chance cannot explain."""
    shares = ([*map(fmean, zip(*map(_traits, texts), strict=True))] for texts in (some, others))
    gap = max((abs(one - other) for one, other in zip(*shares, strict=False)), default=0)
    return gap > 0.25 and gap**2 * min(len(some), len(others)) > 4


def _traits(text: str) -> tuple[bool, ...]:
    is_latin = script_of(text) == "LATIN"
    return is_latin, text.isascii(), has_capital(text), text.isupper(), likeness(text) > 0.8


def has_capital(text: str) -> bool:
    return next(filter(str.isalpha, text), "").isupper()


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def script_of(text: str) -> str:
    """Names the alphabet of the first letter, such as LATIN."""
    name = next((unicodedata.name(each, "") for each in text[:100] if each.isalpha()), "")
    return "CJK" if name.startswith(("HIRAGANA", "KATAKANA")) else name.partition(" ")[0]
