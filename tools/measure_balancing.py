"""Deals the shipped decks anew, spoils and mends them, for the figures in docs/methods.md."""

from collections.abc import Callable, Sequence
from random import Random
from statistics import median

from cardforge.actions.checking.balancing import outcome
from cardforge.balance.dealing import deal
from cardforge.balance.mending import mend
from cardforge.balance.targets import Targets
from cardforge.model.deck import Card, Deck
from cardforge.model.fields import Row
from cardforge.workspace import Workspace

DECKS = ("activity-en", "activity-de")
DEALS, TRIALS, SPOILT = 100, 25, 10

Spoiler = Callable[[Sequence[Card], Targets, Random], dict[str, Row]]


def regrouped(cards: Sequence[Card], targets: Targets, _chance: Random) -> dict[str, Row]:
    rows = sorted((row for card in cards for row in card.rows), key=lambda row: str(row["points"]))
    return {str(row["id"]): {"card": cards[n // targets.size].number} for n, row in enumerate(rows)}


def one_value_each(cards: Sequence[Card], targets: Targets, chance: Random) -> dict[str, Row]:
    edits: list[Row] = [{"points": points} for points in range(1, 6)]
    edits += [{"mode": mode} for mode in targets.modes]
    values: dict[str, Row] = {}
    for card in cards:
        harmful = [
            (str(row["id"]), edit)
            for row in card.rows
            for edit in edits
            if targets.faults_of({**r, **edit} if r is row else r for r in card.rows).weight
        ]
        values.update([chance.choice(harmful)])
    return values


def easiest_to_five(cards: Sequence[Card], _targets: Targets, _chance: Random) -> dict[str, Row]:
    return {str(card.rows[0]["id"]): {"points": 5} for card in cards}


def all_to_five(cards: Sequence[Card], _targets: Targets, _chance: Random) -> dict[str, Row]:
    return {str(row["id"]): {"points": 5} for card in cards for row in card.rows}


def trial(deck: Deck, spoiler: Spoiler, chance: Random) -> tuple[int, int, int]:
    """The cards changed, how many more that is than the least possible, and those left bad."""
    targets = Targets.required(deck)
    spoilt = deck.updated(spoiler(chance.sample(deck.cards, SPOILT), targets, chance))
    done = outcome(spoilt, mend(spoilt))
    bad = set(outcome(spoilt, spoilt).cards_off_target)
    # The bad cards must change, and a good one can take up only the width of the target.
    lowest, highest = targets.total
    points = sum(targets.total_of(card.rows) for card in spoilt.cards if card.number in bad)
    surplus = max(points - highest * len(bad), lowest * len(bad) - points, 0)
    least = len(bad) + -(-surplus // (highest - lowest))
    return len(done.changed_cards), len(done.changed_cards) - least, len(done.cards_off_target)


def main() -> None:
    decks = [Workspace(None).read().deck(name) for name in DECKS]
    deals = (deal(deck, everything=True, seed=seed) for deck in decks for seed in range(DEALS))
    missed = sum(len(outcome(each, each).cards_off_target) for each in deals)
    print(f"{DEALS} deals of each deck: {missed} cards off target")
    for spoiler in (regrouped, one_value_each, easiest_to_five, all_to_five):
        trials = [trial(deck, spoiler, Random(seed)) for deck in decks for seed in range(TRIALS)]
        changed, above_least, left = zip(*trials, strict=True)
        print(
            f"{spoiler.__name__}: median {median(changed):g} changed, at most {max(changed)}, "
            f"at most {max(above_least)} above the least possible; {sum(left)} left off target"
        )


if __name__ == "__main__":
    main()
