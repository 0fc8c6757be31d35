"""Targets that no dealing can meet, and the terms that would have to be added."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from cardforge.checks.targets import Targets, points_of, word_parts
from cardforge.model.deck import Deck
from cardforge.model.errors import counted


@dataclass(frozen=True)
class Shortage:
    code: str
    """The finding that it makes unavoidable on some cards."""
    add: int
    wanted: str
    """What the added terms must be like: `of 4 or more points`."""
    cause: str

    @property
    def message(self) -> str:
        return f"{self.cause}: add {counted(self.add, 'term')} {self.wanted}"


def shortages(deck: Deck, targets: Targets) -> list[Shortage]:
    """What the deck's terms, those in the pool too, lack for as many cards as it has."""
    cards = min(len(deck.cards), len(deck.rows) // targets.size)
    if not cards:
        return []
    return [
        *_of_totals(deck, targets, cards),
        *_of_easy_and_hard(deck, targets, cards),
        *_of_modes(deck, targets, cards),
        *_of_other_parts(deck, targets, cards),
    ]


def _of_totals(deck: Deck, targets: Targets, cards: int) -> Iterator[Shortage]:
    (least, most), (lowest, highest) = targets.points, targets.total
    points = [points_of(row) for row in deck.rows]
    places = cards * targets.size
    dearest = sorted(most if each is None else each for each in points)[-places:]
    cheapest = sorted((least if each is None else each for each in points), reverse=True)[-places:]
    if (lack := lowest * cards - sum(dearest)) > 0:
        cause = f"cards can average at most {sum(dearest) / cards:.1f} points, not {lowest}"
        add = _fewest([most - each for each in dearest], lack)
        yield Shortage("card-total", add, f"of {counted(most, 'point')}", cause)
    if (excess := sum(cheapest) - highest * cards) > 0:
        cause = f"cards must average at least {sum(cheapest) / cards:.1f} points, not {highest}"
        add = _fewest([each - least for each in cheapest], excess)
        yield Shortage("card-total", add, f"of {counted(least, 'point')}", cause)


def _fewest(gains: list[int], needed: int) -> int:
    """How many of the falling `gains` make up what is needed."""
    for used, gain in enumerate(gains, 1):
        needed -= gain
        if needed <= 0:
            return used
    return len(gains)


def _of_easy_and_hard(deck: Deck, targets: Targets, cards: int) -> Iterator[Shortage]:
    points = [points_of(row) for row in deck.rows]
    easy = sum(each is None or each <= targets.easy for each in points)
    hard = sum(each is None or each >= targets.hard for each in points)
    for name, have, wanted in (
        ("easy", easy, f"of at most {counted(targets.easy, 'point')}"),
        ("hard", hard, f"of at least {counted(targets.hard, 'point')}"),
    ):
        if have < cards:
            cause = f"{counted(have, f'{name} term')} for {counted(cards, 'card')}"
            yield Shortage("point-range", cards - have, wanted, cause)


def _of_modes(deck: Deck, targets: Targets, cards: int) -> Iterator[Shortage]:
    if len(targets.modes) > targets.size:
        return
    have = Counter(row["mode"] for row in deck.rows)
    lack = {mode: cards - have[mode] for mode in targets.modes if have[mode] < cards}
    if sum(lack.values()) > have[None]:
        for mode, add in lack.items():
            cause = f"{counted(have[mode], f'{mode} term')} for {counted(cards, 'card')}"
            yield Shortage("mode-mix", add, f"with the mode {mode}", cause)


def _of_other_parts(deck: Deck, targets: Targets, cards: int) -> Iterator[Shortage]:
    spare = len(deck.rows) - cards * targets.size
    uses = Counter(part for row in deck.rows for part in word_parts(deck, row))
    for part, used in uses.most_common(targets.size):
        if used - spare > cards:
            cause = f"'{part}' is in {counted(used, 'term')} for {counted(cards, 'card')}"
            yield Shortage("shared-part", used - spare - cards, f"without '{part}'", cause)
