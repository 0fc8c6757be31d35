"""Modes and points that cardforge has suggested, and that no editor has confirmed."""

from collections.abc import Iterator

from cardforge.checks.findings import Code, Finding, card_of
from cardforge.checks.scope import Scope, lint
from cardforge.model.deck import Deck
from cardforge.model.errors import counted
from cardforge.model.fields import Row

UNCONFIRMED = Code(
    "unconfirmed",
    "warning",
    "Terms on cards have a suggested mode or points.",
    "`review DECK` confirms them",
)
GUESSED_MODE = Code(
    "guessed-mode",
    "error",
    "The same, for modes in a language whose meanings cardforge does not know.",
    "it takes one key a term; or import the list again with a heading for each mode",
    waivable=False,
)


@lint(UNCONFIRMED, GUESSED_MODE)
def find(scope: Scope) -> Iterator[Finding]:
    deck, balance = scope.deck, scope.deck.kind.balance
    if not (balance and (column := deck.kind.role("suggested"))):
        return
    marked = (row for row in scope.rows if row[column] and is_unconfirmed(deck, row))
    rows = [row for row in marked if card_of(deck, row) is not None]
    if rows and scope.is_whole:
        message = f"the mode or points of {counted(len(rows), 'term')} are only suggested"
        yield UNCONFIRMED.finding(deck, rows, message, subject=counted(len(rows), "term"))
    if guessed := [row for row in rows if balance.mode in deck.suggested_in(row)]:
        from cardforge.words.languages import language_of

        if not (language := language_of(deck.spec.language)).has_meanings:
            message = (
                f"cardforge knows no meanings in {language.name}, so it has guessed the mode of "
                f"{counted(len(guessed), 'term')}; confirm with `cardforge review {deck.name}`"
            )
            yield GUESSED_MODE.finding(deck, guessed, message, subject="")


def is_unconfirmed(deck: Deck, row: Row) -> bool:
    """Tells whether a term's mode or points are only suggested. Its split does not count."""
    balance, suggested = deck.kind.balance, deck.suggested_in(row)
    return bool(balance and (balance.mode in suggested or balance.points in suggested))
