"""Terms and texts that hold a word of the game's `avoid.txt`."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import filterfalse

from cardforge.checks.findings import Code, Finding
from cardforge.checks.scope import Scope, lint
from cardforge.model.errors import quoted
from cardforge.model.fields import as_text, tidy
from cardforge.model.files import read_bytes
from cardforge.model.settings import refuse_conflict_markers
from cardforge.tables.encoding import decode
from cardforge.words.avoiding import AvoidedWords
from cardforge.words.languages import language_of

AVOIDED_WORD = Code(
    "avoided-word",
    "warning",
    "A term holds a word of `avoid.txt`, perhaps as a part or a plural.",
    "`reject` it, or `waive` the finding",
)

_COMMENT = re.compile(r"(?:^|\s)#")
_SECTION = re.compile(r"\[([A-Za-z]{2,3})\]")


@lint(AVOIDED_WORD, reads=("term", "split", "text", "list", "status"))
def find(scope: Scope) -> Iterator[Finding]:
    deck, kind = scope.deck, scope.deck.kind
    if deck.spec.is_table or not (reasons := _reasons(scope)):
        return
    avoided = AvoidedWords(reasons, deck.spec.language)
    prose = [name for name in kind.printed if kind.fields[name].type in ("text", "list")]
    for row in filterfalse(deck.is_set_aside, scope.rows):
        term = [deck.split_of(row)] if kind.role("term") else []
        texts = [*term, *(as_text(row[name]) for name in prose)]
        for word in dict.fromkeys(word for text in texts for word in avoided.found_in(text)):
            message = f"{quoted(deck.label_of(row))} has {quoted(word)}, which is in avoid.txt"
            yield AVOIDED_WORD.finding(
                deck, [row], f"{message}: {reasons[word]}" if reasons[word] else message
            )


def _reasons(scope: Scope) -> dict[str, str]:
    """Reads each entry of `avoid.txt` for the deck's language, with the comment on its line."""
    source = f"content/{scope.deck.spec.game}/avoid.txt"
    if not (file := scope.templates_dir.parent / source).exists():
        return {}
    data, language = read_bytes(file, source), scope.deck.spec.language
    # The shipped file has this mark, which spares every check the slow guess at its encoding.
    encoding = "utf-8" if data.startswith(BOM_UTF8) else None
    text, _ = decode(data, source, language, encoding, wanted="UTF-8 text")
    refuse_conflict_markers(text, source)
    reasons, holds = {}, True
    for line in text.splitlines():
        entry, reason, *_ = map(tidy, [*_COMMENT.split(line, maxsplit=1), ""])
        if section := _SECTION.fullmatch(entry):
            holds = language_of(section[1]) is language_of(language)
        elif entry and holds:
            reasons[entry] = reason
    return reasons
