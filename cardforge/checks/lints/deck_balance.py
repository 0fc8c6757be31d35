"""Targets for the deck as a whole, which only other terms or other values can meet."""

from collections.abc import Iterator

from cardforge.balance.shortages import shortages
from cardforge.balance.targets import Targets
from cardforge.checks.findings import Code, Finding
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
        for each in shortages(deck, targets):
            yield _CODES[each.code].finding(
                deck,
                each.rows if each.code == OVERUSED_PART.name else [],
                each.message,
                # Only a deck that sets its own `card_total` is warned; a word list gets hints.
                severity="warning" if deck.spec.card_total else "hint",
                subject=each.subject,
            )
