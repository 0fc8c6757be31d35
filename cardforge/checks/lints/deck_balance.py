"""Targets for the deck as a whole, which only other terms or other values can meet."""

from collections.abc import Iterator

from cardforge.balance.shortages import shortages
from cardforge.balance.targets import Targets
from cardforge.checks.findings import Code, Finding
from cardforge.checks.lints.unconfirmed import is_unconfirmed
from cardforge.checks.scope import Scope, lint

_PLAN = "`balance DECK` plans which terms to change"

SHORTAGE = Code("shortage", "warning", "No dealing can meet a target.", _PLAN)
MODE_SHARE = Code("mode-share", "warning", "The modes are not about equally common.", _PLAN)
MODE_POINTS = Code("mode-points", "warning", "The modes differ in their mean points.", _PLAN)
OVERUSED_PART = Code(
    "overused-part", "warning", "One word part is in too many terms.", "`list DECK PART` shows them"
)

_CODES = {code.name: code for code in (SHORTAGE, MODE_SHARE, MODE_POINTS, OVERUSED_PART)}


@lint(*_CODES.values())
def find(scope: Scope) -> Iterator[Finding]:
    deck = scope.deck
    if scope.is_whole and (targets := Targets.of(deck)):
        # A word list gets hints, and so does a mix that is mostly cardforge's own suggestion.
        unconfirmed = sum(is_unconfirmed(deck, row) for row in deck.rows)
        is_warned = deck.spec.card_total and unconfirmed <= len(deck.rows) / 2
        for each in shortages(deck, targets):
            yield _CODES[each.code].finding(
                deck,
                each.rows if each.code == OVERUSED_PART.name else [],
                each.message,
                severity="warning" if is_warned else "hint",
                subject=each.subject,
            )
