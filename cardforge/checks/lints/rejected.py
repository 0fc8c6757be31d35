"""Terms that the team has rejected, and that have come back."""

from collections.abc import Iterator, Sequence

from cardforge.checks.findings import Code, Finding
from cardforge.checks.scope import Scope, lint
from cardforge.model.deck import Deck
from cardforge.model.errors import quoted
from cardforge.model.fields import Row, as_text
from cardforge.model.game import NOTE
from cardforge.words.duplicates.finder import matches_between

REJECTED_TERM = Code(
    "rejected-term",
    "warning",
    "A term that was rejected has returned, in any spelling.",
    "`remove` it, or `waive` the finding",
)


@lint(REJECTED_TERM, reads=("term", "text", "status"))
def find(scope: Scope) -> Iterator[Finding]:
    decks = (scope.catalog.deck(each.name) for each in (scope.deck, *scope.against))
    rejected = [(each, row) for each in decks for row in each.rows if each.is_rejected(row)]
    rows = [row for row in scope.rows if not scope.deck.is_set_aside(row)]
    return returned(scope.deck, rows, rejected)


def story(deck: Deck, rejected: Row) -> str:
    reason = as_text(rejected.get(NOTE))
    return f"{quoted(deck.label_of(rejected))} was rejected" + (f": {reason}" if reason else "")


def returned(
    deck: Deck, rows: Sequence[Row], rejected: Sequence[tuple[Deck, Row]]
) -> Iterator[Finding]:
    """Finds those of the deck's `rows` that are the same as a rejected row of any deck."""
    terms, known = list(map(deck.label_of, rows)), [each.label_of(row) for each, row in rejected]
    for index, known_index, why in matches_between(terms, known, deck.spec.language):
        home, row = rejected[known_index]
        where = "" if home.name == deck.name else f"in {home.name}, "
        message = f"{quoted(terms[index])} is back ({why}); {where}{story(home, row)}"
        yield REJECTED_TERM.finding(deck, [rows[index]], message)
