"""Text that cannot be printed, as the code that lays out the cards sees it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from cardforge.checks.findings import Code, Finding
from cardforge.checks.scope import Scope
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError

OVERFLOW = Code(
    "overflow",
    "error",
    "Text does not fit its place, even at the smallest size.",
    "shorten the text, or give a long word a split to wrap at",
    waivable=False,
)
MISSING_GLYPH = Code("missing-glyph", "error", "The font lacks a character.", waivable=False)

_MOST_ROWS_AT_A_GLANCE = 5_000
_CARDS_A_BATCH = 1_000


def find(scope: Scope) -> Iterator[Finding]:
    deck = scope.deck
    if deck.spec.is_table:
        return
    if scope.is_whole:
        batches = _batches(deck)
        for done, batch in enumerate(batches):
            scope.progress("Laying out the cards", done, len(batches))
            yield from _problems(scope, batch)
    elif len(scope.rows) <= _MOST_ROWS_AT_A_GLANCE:
        # A broken template is for `check` and `print` to report; it must not fail an edit.
        with suppress(CardforgeError):
            yield from _problems(scope, _edited_cards(scope))


def _batches(deck: Deck) -> list[Deck]:
    """The deck in pieces of whole cards, so that a large one can report its progress."""
    if not deck.kind.role("card") or len(deck.cards) <= _CARDS_A_BATCH:
        return [deck]
    starts = range(0, len(deck.cards), _CARDS_A_BATCH)
    batches = (deck.cards[start : start + _CARDS_A_BATCH] for start in starts)
    dealt = [deck.with_rows(row for card in batch for row in card.rows) for batch in batches]
    return [*dealt, deck.with_rows(deck.pool)]


def _edited_cards(scope: Scope) -> Deck:
    deck = scope.deck
    if not deck.kind.role("card"):
        return deck
    rows = [*scope.rows, *(row for card in scope.cards for row in card.rows)]
    return deck.with_rows({deck.id_of(row): row for row in rows}.values())


def _problems(scope: Scope, deck: Deck) -> Iterator[Finding]:
    from cardforge.printing.templates.faces import find_problems

    for problem in find_problems(deck, scope.templates_dir):
        code = OVERFLOW if problem.code == OVERFLOW.name else MISSING_GLYPH
        rows = [deck.by_id[id] for id in problem.ids]
        yield replace(code.finding(deck, rows, problem.message), card=problem.card)
