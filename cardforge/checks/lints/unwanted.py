"""Terms that the team does not want: those that it rejected, and the words of `avoid.txt`."""

import re
from collections.abc import Iterator, Sequence

from cardforge.checks.findings import Code, Finding
from cardforge.checks.scope import Scope, lint
from cardforge.model.deck import Deck
from cardforge.model.errors import quoted
from cardforge.model.fields import Row, as_text, tidy
from cardforge.model.files import read_bytes
from cardforge.model.game import NOTE
from cardforge.model.settings import refuse_conflict_markers
from cardforge.tables.encoding import decode
from cardforge.words.avoiding import AvoidedWords
from cardforge.words.duplicates.finder import matches_between
from cardforge.words.languages import language_of

REJECTED_TERM = Code(
    "rejected-term",
    "warning",
    "A term that was rejected has returned, in any spelling.",
    "`remove` it, or `waive` the finding",
)
AVOIDED_WORD = Code(
    "avoided-word",
    "warning",
    "A term holds a word of `avoid.txt`, perhaps as a part or a plural.",
    "`reject` it, or `waive` the finding",
)

_COMMENT = re.compile(r"(?:^|\s)#")
_SECTION = re.compile(r"\[([A-Za-z]{2,3})\]")


@lint(REJECTED_TERM, AVOIDED_WORD, reads=("term", "split", "text", "list", "status"))
def find(scope: Scope) -> Iterator[Finding]:
    if not scope.deck.spec.is_table:
        rows = [row for row in scope.rows if not scope.deck.is_set_aside(row)]
        decks = (scope.catalog.deck(each.name) for each in (scope.deck, *scope.against))
        rejected = [(each, row) for each in decks for row in each.rows if each.is_rejected(row)]
        yield from returned(scope.deck, rows, rejected)
        yield from _avoided(scope, rows)


def story(deck: Deck, rejected: Row) -> str:
    reason = as_text(rejected.get(NOTE))
    return f"{quoted(deck.label_of(rejected))} was rejected" + (f": {reason}" if reason else "")


def returned(
    deck: Deck, rows: Sequence[Row], rejected: Sequence[tuple[Deck, Row]]
) -> Iterator[Finding]:
    """Finds those of the deck's `rows` that are the same as a rejected row of any deck."""
    if not rejected:
        return
    terms, known = list(map(deck.label_of, rows)), [each.label_of(row) for each, row in rejected]
    for index, known_index, why in matches_between(terms, known, deck.spec.language):
        home, row = rejected[known_index]
        where = "" if home.name == deck.name else f"in {home.name}, "
        message = f"{quoted(terms[index])} is back ({why}); {where}{story(home, row)}"
        yield REJECTED_TERM.finding(deck, [rows[index]], message)


def _avoided(scope: Scope, rows: list[Row]) -> Iterator[Finding]:
    deck, kind = scope.deck, scope.deck.kind
    if not (reasons := _reasons(scope)):
        return
    avoided = AvoidedWords(reasons, deck.spec.language)
    prose = [name for name in kind.printed if kind.fields[name].type in ("text", "list")]
    for row in rows:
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
    text, _ = decode(
        read_bytes(file, source), source, scope.deck.spec.language, wanted="UTF-8 text"
    )
    refuse_conflict_markers(text, source)
    reasons, holds = {}, True
    for line in text.splitlines():
        entry, reason, *_ = map(tidy, [*_COMMENT.split(line, maxsplit=1), ""])
        if section := _SECTION.fullmatch(entry):
            holds = language_of(section[1]) is language_of(scope.deck.spec.language)
        elif entry and holds:
            reasons[entry] = reason
    return reasons
