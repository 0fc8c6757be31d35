"""Cards that miss the balance targets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cardforge.balance.shortages import shortages
from cardforge.balance.targets import Targets, word_parts
from cardforge.checks.findings import Code, Finding, subject_of
from cardforge.checks.lints.unconfirmed import is_unconfirmed
from cardforge.checks.scope import Scope, lint
from cardforge.model.deck import Card, Deck
from cardforge.model.errors import counted, listed, quoted
from cardforge.model.fields import Row

_SWAP = "`balance DECK --apply` mends the cards with few swaps"

CARD_TOTAL = Code("card-total", "warning", "A card's points add up to too few or too many.", _SWAP)
POINT_RANGE = Code("point-range", "warning", "A card offers no easy term, or no hard one.", _SWAP)
MODE_MIX = Code("mode-mix", "warning", "A card lacks a mode that it has room for.", _SWAP)
SHARED_PART = Code("shared-part", "warning", "Terms on one card share a word part.", _SWAP)
MISSING_VALUE = Code(
    "missing-value", "warning", "A term on a card has no mode or no points.", "`set` the value"
)

_A_HANDFUL = 5


@lint(CARD_TOTAL, POINT_RANGE, MODE_MIX, SHARED_PART, MISSING_VALUE)
def find(scope: Scope) -> Iterator[Finding]:
    deck, targets = scope.deck, Targets.of(scope.deck)
    if targets is None:
        return
    yield from _softened(deck, targets, list(misses(deck, targets, scope.cards)))
    for row in (row for card in scope.cards for row in card.rows):
        if blank := targets.blanks_of(row):
            message = f"{quoted(deck.label_of(row))} has no {' and no '.join(blank)}"
            yield MISSING_VALUE.finding(deck, [row], message)


def misses(deck: Deck, targets: Targets, cards: Iterable[Card]) -> Iterator[Finding]:
    """Finds each target that a full card misses."""
    for card in cards:
        if len(card.rows) == targets.size:
            yield from _points_and_modes(deck, targets, card)
            yield from _shared_parts(deck, card)


def _points_and_modes(deck: Deck, targets: Targets, card: Card) -> Iterator[Finding]:
    faults, name = targets.faults_of(card.rows), f"card {card.number}"
    if faults.total_off:
        total = counted(targets.total_of(card.rows), "point")
        message = f"{name} totals {total}, not {targets.total_text}"
        subject = f"{subject_of(list(map(deck.label_of, card.rows)))} ({total})"
        yield CARD_TOTAL.finding(deck, card.rows, message, subject=subject)
    if faults.lacks_easy or faults.lacks_hard:
        lacks = [f"no easy term ({targets.easy} or less)"] if faults.lacks_easy else []
        lacks += [f"no hard term ({targets.hard} or more)"] if faults.lacks_hard else []
        yield POINT_RANGE.finding(deck, card.rows, f"{name} has {listed(lacks)}")
    if faults.modes_short:
        yield MODE_MIX.finding(deck, card.rows, f"{name} {_fault_of_modes(targets, card)}")


def _fault_of_modes(targets: Targets, card: Card) -> str:
    present = Counter(filter(None, map(targets.mode_of, card.rows)))
    if len(targets.modes) > targets.size:
        return f"repeats {listed([mode for mode, count in present.items() if count > 1])}"
    return f"has no {listed([mode for mode in targets.modes if mode not in present], 'or')} term"


def _shared_parts(deck: Deck, card: Card) -> Iterator[Finding]:
    rows_by_part: defaultdict[str, list[Row]] = defaultdict(list)
    for row in card.rows:
        for part in word_parts(deck, row):
            rows_by_part[part].append(row)
    for part, rows in rows_by_part.items():
        if len(rows) > 1:
            terms = listed([quoted(deck.label_of(row)) for row in rows])
            message = f"card {card.number} has {quoted(part)} in {terms}"
            yield SHARED_PART.finding(deck, rows, message)


def _softened(deck: Deck, targets: Targets, findings: list[Finding]) -> Iterator[Finding]:
    """Makes hints of faults that rest on suggested values, or that a shortage gives many cards."""
    counts = Counter(finding.code for finding in findings)
    many = {code for code, count in counts.items() if count > _A_HANDFUL}
    unavoidable = many and many & {
        code for each in shortages(deck, targets) for code in each.spoils
    }
    for finding in findings:
        rows = map(deck.by_id.__getitem__, finding.ids)
        if finding.code != SHARED_PART.name and any(is_unconfirmed(deck, row) for row in rows):
            yield replace(finding, severity="hint", cure="first confirm its values: `review DECK`")
        elif finding.code in unavoidable:
            yield replace(finding, severity="hint", cure="follow the plan of `balance DECK`")
        else:
            yield finding
