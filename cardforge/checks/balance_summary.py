"""A deck's balance as plain data, for the terminal, JSON and the HTML report."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from cardforge.balance.modes import ModeFigures, mode_mix
from cardforge.balance.shortages import shortages
from cardforge.balance.targets import Targets, category_of
from cardforge.checks.lints import card_balance, deck_balance
from cardforge.model.deck import Card, Deck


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
    off_target: list[CardOffTarget]
    """The furthest off first."""
    incomplete_cards: list[int]
    """Those with too few or too many terms, which are not judged."""
    advice: list[str]
    """Targets that no swap can meet, with the terms to add."""


def summarise(deck: Deck, accepted: Collection[int] = ()) -> BalanceSummary:
    """Sums a deck up. Raises CardforgeError if its kind declares no balance.

    The `accepted` cards are counted, but not judged.
    """
    deck = deck.in_play
    targets = Targets.required(deck)
    full = [card for card in deck.cards if len(card.rows) == targets.size]
    judged = [card for card in deck.cards if card.number not in accepted]
    points = (each for each in map(targets.points_of, deck.rows) if each is not None)
    categories = Counter(filter(None, map(category_of, deck.rows)))
    return BalanceSummary(
        deck=deck.name,
        cards=len(deck.cards),
        terms=len(deck.rows),
        pool=len(deck.pool),
        target_total=targets.total,
        card_totals=dict(sorted(Counter(targets.total_of(card.rows) for card in full).items())),
        points=dict(sorted(Counter(points).items())),
        mode_field=targets.mode_field,
        modes=mode_mix(deck, targets),
        categories=dict(sorted(categories.items(), key=lambda entry: (-entry[1], entry[0]))),
        off_target=_off_target(deck, targets, judged),
        incomplete_cards=[card.number for card in judged if len(card.rows) != targets.size],
        advice=[each.message for each in shortages(deck, targets)]
        + [each.message for each in deck_balance.misses(deck, targets)],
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
