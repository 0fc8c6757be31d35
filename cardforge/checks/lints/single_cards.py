"""Cards of one row: their worth against their cost, and their names."""

from collections import defaultdict
from collections.abc import Iterator

from cardforge.balance.weighing import Outlier, weigh
from cardforge.checks.findings import Code, Finding
from cardforge.checks.scope import Scope, lint
from cardforge.model.deck import Deck
from cardforge.model.errors import listed, quoted
from cardforge.model.fields import Row
from cardforge.model.terms import fold

OFF_CURVE = Code(
    "off-curve",
    "warning",
    "A card's numbers are worth far more or less than is usual at its cost.",
    "`balance DECK` shows the weights; if its text makes up for it, `waive` it",
)
REPEATED_NAME = Code("repeated-name", "hint", "Several rows of a deck of cards have one name.")

_MOST_WEIGHED_AFTER_AN_EDIT = 500


@lint(OFF_CURVE, REPEATED_NAME)
def find(scope: Scope) -> Iterator[Finding]:
    deck = scope.deck.in_play
    if deck.kind.rows_per_card == 1 and not deck.spec.is_table:
        if scope.is_whole or len(deck.rows) <= _MOST_WEIGHED_AFTER_AN_EDIT:
            yield from (off_curve(deck, outlier) for outlier in weigh(deck).outliers)
        yield from _repeated_names(deck)


def off_curve(deck: Deck, outlier: Outlier) -> Finding:
    message = f"{quoted(deck.label_of(outlier.row))} is {outlier.verdict}"
    return OFF_CURVE.finding(deck, [outlier.row], message)


def _repeated_names(deck: Deck) -> Iterator[Finding]:
    kind = deck.kind
    if kind.fields[kind.label].type != "text":  # Terms have checks of their own.
        return
    by_name: defaultdict[str, list[Row]] = defaultdict(list)
    for row in deck.rows:
        by_name[fold(deck.label_of(row))].append(row)
    for name, rows in by_name.items():
        if name and len(rows) > 1:
            others = [field for field in kind.printed if field != kind.label]
            differing = [field for field in others if len({row[field] for row in rows}) > 1]
            how = f"differ in {listed(differing)}" if differing else "are alike"
            message = f"{len(rows):,} rows are called {quoted(deck.label_of(rows[0]))}, and {how}"
            yield REPEATED_NAME.finding(deck, rows, message)
