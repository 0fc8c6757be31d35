"""What a title in a sheet of cards means, by the patterns in `card_titles.toml`."""

import re
import tomllib
from pathlib import Path

from cardforge.model.terms import fold
from cardforge.tables.readings.column_matcher import QUANTITY_TITLES, TERM_TITLES, plain

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_USUAL = ("name", "count", "cost", "type", "rules")
_ALSO = {"name": TERM_TITLES, "count": QUANTITY_TITLES}
_PATTERNS = {key: "|".join([*fold(x).split(), *_ALSO.get(key, ())]) for key, x in _WORDS.items()}


def means(title: str, *meanings: str) -> bool:
    """Tells whether a title has one of these meanings, or by default one that most sheets have."""
    word = plain(title[:100])
    return bool(word) and any(re.fullmatch(_PATTERNS[each], word) for each in meanings or _USUAL)
