"""Suggests where a compound divides."""

import re

from cardforge.model.limits import MAX_PARTS
from cardforge.model.terms import BAR, parts
from cardforge.words.lexicon import Lexicon, lexicon_for


def suggest_split(term: str, language: str | None) -> str:
    lexicon = lexicon_for(language)
    if lexicon is None:
        return term
    split = re.sub(r"[^\W\d_]+", lambda word: _cut(word[0], lexicon), term)
    return split if len(parts(split)) <= MAX_PARTS else term


def _cut(word: str, lexicon: Lexicon) -> str:
    for place in range(4, len(word) - 3):
        halves = word[:place], word[place:]
        if all(lexicon.frequency(half) > 3 and lexicon.lemmas(half) for half in halves):
            return BAR.join(halves)
    return word
