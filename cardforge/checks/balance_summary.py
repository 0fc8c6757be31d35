"""A deck's balance as plain data, for the terminal, JSON and the HTML report."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from cardforge.balance.coverage import Coverage, coverage
from cardforge.balance.modes import ModeFigures, mode_mix
from cardforge.balance.plan import PlannedEdit, commands, plan
from cardforge.balance.shortages import shortages
from cardforge.balance.targets import Targets, category_of
from cardforge.checks.lints import card_balance
from cardforge.model.deck import Card, Deck
from cardforge.model.query import select


@dataclass(frozen=True)
class CardOffTarget:
    card: int
    total: int
    terms: list[str]
    faults: list[str]


@dataclass(frozen=True)
class BalanceSummary:
    deck: str
    cards: int
    terms: int
    pool: int
    target_total: tuple[int, int]
    card_totals: dict[int, int]
    """How many full cards have each total."""
    points: dict[int, int]
    """How many terms have each number of points."""
    mode_field: str
    modes: list[ModeFigures]
    categories: dict[str, int]
    """Terms in each, the largest first."""
    coverage: Coverage
    off_target: list[CardOffTarget]
    """The furthest off first."""
    incomplete_cards: list[int]
    """Those with too few or too many terms, which are not judged."""
    shortages: list[str]
    """The targets that no swap can meet."""
    plan: list[PlannedEdit]
    advice: list[str]
    """The plan as commands."""


def summarise(
    deck: Deck,
    accepted: Collection[int] = (),
    waived: Collection[str] = (),
    query: Sequence[str] = (),
) -> BalanceSummary:
    """Sums a deck up. Raises CardforgeError if its kind declares no balance.

    The `accepted` cards are counted but not judged, nor are shortages with a `waived` code.
    A `query` picks terms, with their cards. Only a whole deck gets a plan.
    """
    deck = deck.in_play
    targets = Targets.required(deck)
    part = deck.with_rows(select(deck, query)) if query else deck
    numbers = {card.number for card in part.cards}
    cards = [card for card in deck.cards if card.number in numbers]
    full = [card for card in cards if len(card.rows) == targets.size]
    judged = [card for card in cards if card.number not in accepted]
    points = (each for each in map(targets.points_of, part.rows) if each is not None)
    categories = Counter(filter(None, map(category_of, part.rows)))
    off_target = _off_target(deck, targets, judged)
    incomplete = [card.number for card in judged if len(card.rows) != targets.size]
    lacking = [] if query else [e.message for e in shortages(deck, targets) if e.code not in waived]
    needs_plan = lacking or (not query and (off_target or incomplete))
    steps = plan(deck, accepted, waived) if needs_plan else []
    return BalanceSummary(
        deck=deck.name,
        cards=len(cards),
        terms=len(part.rows),
        pool=len(part.pool),
        target_total=targets.total,
        card_totals=dict(sorted(Counter(targets.total_of(card.rows) for card in full).items())),
        points=dict(sorted(Counter(points).items())),
        mode_field=targets.mode_field,
        modes=mode_mix(targets.mix_of(part.rows), targets),
        categories=dict(sorted(categories.items(), key=lambda entry: (-entry[1], entry[0]))),
        coverage=coverage(deck, targets, query),
        off_target=off_target,
        incomplete_cards=incomplete,
        shortages=lacking,
        plan=steps,
        advice=commands(deck, steps),
    )


def _off_target(deck: Deck, targets: Targets, cards: list[Card]) -> list[CardOffTarget]:
    faults: defaultdict[int | None, list[str]] = defaultdict(list)
    for finding in card_balance.misses(deck, targets, cards):
        faults[finding.card].append(finding.message.removeprefix(f"card {finding.card} "))
    for card in cards:
        if blanks := sorted({name for row in card.rows for name in targets.blanks_of(row)}):
            faults[card.number].append(f"has terms without {' or '.join(blanks)}")
    failing = [card for card in cards if card.number in faults]
    failing.sort(key=lambda card: -targets.faults_of(card.rows).weight - len(faults[card.number]))
    return [
        CardOffTarget(
            card.number,
            targets.total_of(card.rows),
            list(map(deck.label_of, card.rows)),
            faults[card.number],
        )
        for card in failing
    ]
