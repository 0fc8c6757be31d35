"""What cannot be printed, or would print badly, as the code that lays out the cards sees it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from cardforge.checks.findings import Code, Finding
from cardforge.checks.scope import Scope, lint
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
BAD_ART = Code(
    "bad-art", "error", "An icon or picture is missing or cannot be drawn.", waivable=False
)
LOW_RESOLUTION = Code("low-resolution", "warning", "A picture prints at under 200 pixels an inch.")
TOO_MUCH_INK = Code("too-much-ink", "warning", "A CMYK picture has more than 240% of ink.")
OUTSIDE_SAFE_AREA = Code(
    "outside-safe-area", "warning", "Text is within 1/8 in of the edge, where a cut may drift."
)

_CODES = (OVERFLOW, MISSING_GLYPH, BAD_ART, LOW_RESOLUTION, TOO_MUCH_INK, OUTSIDE_SAFE_AREA)
_CARDS_A_BATCH = 1_000


@lint(*_CODES)
def find(scope: Scope) -> Iterator[Finding]:
    deck = scope.deck
    if deck.spec.is_table:
        return
    if scope.is_whole:
        batches, subjects = _batches(deck), set[str]()
        for done, batch in enumerate(batches):
            scope.progress("Laying out the cards", done, len(batches))
            yield from _problems(scope, batch, subjects)
    else:
        # A broken template is for `check` and `print` to report; it must not fail an edit.
        with suppress(CardforgeError):
            found = _problems(scope, _edited_cards(scope), set())
            yield from (each for each in found if each.code != OUTSIDE_SAFE_AREA.name)


def _batches(deck: Deck) -> list[Deck]:
    """Cuts the deck in pieces of whole cards, so that a large one can report its progress."""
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


def _problems(scope: Scope, deck: Deck, subjects: set[str]) -> Iterator[Finding]:
    """Lays the cards out. `subjects` holds the files and elements that were reported already."""
    from cardforge.printing.templates.faces import find_problems

    for problem in find_problems(deck, scope.templates_dir, scope.only):
        if problem.subject and problem.subject in subjects:
            continue
        subjects.add(problem.subject)
        code = next(each for each in _CODES if each.name == problem.code)
        finding = code.finding(
            deck,
            [problem.row],
            problem.message,
            severity="error" if problem.stops_printing else "warning",
            subject=problem.subject or None,
        )
        yield replace(finding, card=problem.card)
