"""The one measure by which readings are judged: do these texts look like terms?"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, mode
from typing import NamedTuple

# What a text may hold, and how much of its likeness that leaves.
_BLEMISHES = [
    (re.compile(pattern), share)
    for pattern, share in (
        (r"^[\W\d_]*$|(?i:^(true|false|null|none|nan)$)", 0.1),
        (
            r"[_{}\[\]<>=\\@;\t]|,\S|:\D|\s[-–—/•]\s|\| ?[^ a-zß-ÿа-я]|(\w-.*){3}|\.[a-z]\w{2,3}$",
            0.3,
        ),
        (r"[a-z]{3}.* [^a-z]*[\u0370-\u052f\u3040-\ud7ff]", 0.3),  # A word with its translation.
        (r"\w\|[^|]*\|[^|]*\|[^|]*\||^/|\w{31}", 0.3),
        (r"\d|#|/| \| |\s\(.*\)$|^[A-Za-z]$", 0.6),
        (r",.*,", 0.5),
        (r"[.!?…。]$|,", 0.75),
    )
]
_LETTERS_A_WORD = 12
_NUMBER = re.compile(r"\W{0,2}\d[\d.,:/-]*\W{0,2}")


class Form(NamedTuple):
    """What the cells of one column have in common, and a title or another column may not."""

    sort: str
    script: str
    case: tuple[bool, bool]


def likeness(text: str) -> float:
    """Rates one text from 0 to 1: words and short phrases without marks or numbers do best."""
    if not (text := text[:300].strip()):
        return 0.0
    words = max(text.count(" ") + 1, len(text) // _LETTERS_A_WORD)
    blemish = min((share for pattern, share in _BLEMISHES if pattern.search(text)), default=1.0)
    return blemish * (1.0 if words < 4 else 0.85 if words < 6 else 0.6 if words < 9 else 0.5)


def mean_likeness(texts: Sequence[str]) -> float:
    return fmean(map(likeness, texts)) if texts else 0.0


def merit(texts: Sequence[str]) -> float:
    """Rates texts as a list of terms: each like a term, all in one script, and none twice."""
    if not texts:
        return 0.0
    scripts = Counter(filter(None, map(_script_of, texts)))
    alike = max(scripts.values()) / scripts.total() if scripts else 1.0
    return mean_likeness(texts) * (1 + alike) / 2 * (len(set(texts)) / len(texts)) ** 2


def are_loose_words(texts: Sequence[str]) -> bool:
    """Tells lines of unrelated words from sayings, which have small, repeated or mixed words."""
    words = " ".join(lines := [text for text in texts if text.count(" ") > 1]).split()
    plain = {word for word in words if word[2:] and word.replace("-", "").isalpha()}
    capitals = sum(word[0].isupper() for word in words)
    are_alike = len(plain) > 0.93 * len(words) and not 0.1 < capitals / len(words) < 0.9
    return are_alike and len(lines) * 3 >= len(texts) * 2 and len(words) > 3 * len(lines)


def form_of(text: str) -> Form:
    sort = "number" if _NUMBER.fullmatch(text) else "prose" if text.count(" ") > 2 else "words"
    return Form(sort, _script_of(text), (text[:1].isupper(), text.isupper()))


def usual_form(texts: Sequence[str]) -> Form:
    return mode([form_of(text.strip()) for text in texts if text.strip()] or [form_of("")])


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _script_of(text: str) -> str:
    """Names the alphabet of the first letter, such as LATIN."""
    name = next((unicodedata.name(each, "") for each in text[:100] if each.isalpha()), "")
    return "CJK" if name.startswith(("HIRAGANA", "KATAKANA")) else name.partition(" ")[0]
