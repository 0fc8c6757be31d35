"""Targets for the deck as a whole, which only other terms or other values can meet."""

from collections import defaultdict
from collections.abc import Iterator

from cardforge.balance.modes import ModeFigures, change_of_mode, mode_mix, such_as
from cardforge.balance.shortages import shortages
from cardforge.balance.targets import Targets, word_parts
from cardforge.checks.findings import Code, Finding, Severity
from cardforge.checks.scope import Scope, lint
from cardforge.model.deck import Deck
from cardforge.model.errors import listed, quoted
from cardforge.model.fields import Row
from cardforge.model.game import Balance

SHORTAGE = Code(
    "shortage",
    "warning",
    "No dealing can meet a target; says which terms to add or change.",
    "after that, `balance DECK --apply` mends the cards",
)
MODE_SHARE = Code("mode-share", "warning", "The modes are not about equally common.")
MODE_POINTS = Code("mode-points", "warning", "The modes differ in their mean points.")
OVERUSED_PART = Code(
    "overused-part", "warning", "One word part is in too many terms.", "`list DECK PART` shows them"
)

# In a smaller deck a single term moves the shares and means by more than the targets allow.
_FEWEST_TERMS = 100


@lint(SHORTAGE, MODE_SHARE, MODE_POINTS, OVERUSED_PART)
def find(scope: Scope) -> Iterator[Finding]:
    if scope.is_whole and (targets := Targets.of(scope.deck)):
        for shortage in shortages(scope.deck, targets):
            yield SHORTAGE.finding(
                scope.deck,
                [],
                shortage.message,
                severity=_severity(scope.deck),
                subject=f"terms {shortage.wanted}",
            )
        yield from misses(scope.deck, targets)


def misses(deck: Deck, targets: Targets) -> Iterator[Finding]:
    deck = deck.in_play
    if (balance := deck.kind.balance) and len(deck.rows) >= _FEWEST_TERMS:
        if modes := mode_mix(deck, targets):
            yield from _mode_shares(deck, targets, balance, modes)
            yield from _mode_points(deck, targets, balance, modes)
        yield from _overused_parts(deck, balance)


def _severity(deck: Deck) -> Severity:
    """Warns only a deck that sets its own `card_total`; a word list gets hints."""
    return "warning" if deck.spec.card_total else "hint"


def _mode_shares(
    deck: Deck, targets: Targets, balance: Balance, modes: list[ModeFigures]
) -> Iterator[Finding]:
    most, allowed = max(modes, key=lambda mode: mode.terms), balance.mode_share_spread
    slack = max(1, int(allowed * sum(mode.terms for mode in modes)))
    lack = {mode.name: most.terms - slack - mode.terms for mode in modes}
    if additions := [f"{count:,} {name}" for name, count in lack.items() if count > 0]:
        shares = ", ".join(f"{mode.name} {mode.share:.1%}" for mode in modes)
        message = f"shares by {balance.mode} differ by more than {allowed * 100:g}% ({shares})"
        advice = f"add {listed(additions)} terms"
        if deck.spec.cards:
            even = sum(mode.terms for mode in modes) // len(modes)
            short = [mode for mode in modes if mode.terms < even] or [
                min(modes, key=lambda mode: mode.terms)
            ]
            advice = "; ".join(
                change_of_mode(deck, targets, mode.name, max(even - mode.terms, 1))
                for mode in short
            )
        yield MODE_SHARE.finding(deck, [], f"{message}: {advice}", severity=_severity(deck))


def _mode_points(
    deck: Deck, targets: Targets, balance: Balance, modes: list[ModeFigures]
) -> Iterator[Finding]:
    means = {mode.name: mode.mean for mode in modes if mode.mean is not None}
    ranked = sorted(means, key=means.__getitem__)
    if ranked and round(means[ranked[-1]] - means[ranked[0]], 9) > balance.mode_mean_spread:
        figures = ", ".join(f"{name} {mean:.2f}" for name, mean in means.items())
        low, high = ranked[0], ranked[-1]
        advice = f"add hard {low} terms or easy {high} terms"
        if deck.spec.cards:
            of_high = (row for row in deck.rows if targets.mode_of(row) == high)
            hard = [row for row in of_high if (targets.points_of(row) or 0) >= targets.hard]
            advice = f"change hard {high} terms to {low}{such_as(deck, targets, hard, low)}"
        message = (
            f"mean points by {balance.mode} differ by more than {balance.mode_mean_spread:g} "
            f"({figures}): {advice}"
        )
        yield MODE_POINTS.finding(deck, [], message, severity=_severity(deck))


def _overused_parts(deck: Deck, balance: Balance) -> Iterator[Finding]:
    rows_by_part: defaultdict[str, list[Row]] = defaultdict(list)
    for row in deck.rows:
        for part in word_parts(deck, row):
            rows_by_part[part].append(row)
    for part, rows in sorted(rows_by_part.items(), key=lambda entry: -len(entry[1])):
        if len(rows) > balance.max_part_uses:
            message = (
                f"{quoted(part)} is in {len(rows):,} terms; the most is {balance.max_part_uses}"
            )
            yield OVERUSED_PART.finding(deck, rows, message, severity=_severity(deck), subject=part)
