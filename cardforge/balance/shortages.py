"""Targets that no dealing can meet, and the terms that would have to be added."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, product

from cardforge.balance.modes import change_of_mode
from cardforge.balance.targets import Targets, word_parts
from cardforge.model.deck import Card, Deck
from cardforge.model.errors import counted

_OF_POINTS = ("card-total", "point-range")
_MOST_POINTS_TRIED = 50


@dataclass(frozen=True)
class Shortage:
    codes: tuple[str, ...]
    """The findings that it makes unavoidable on some cards."""
    add: int
    wanted: str
    """What the added terms must be like: `of at least 4 points`."""
    cause: str
    instead: str = ""
    """What to do in place of adding terms, where the deck's size is fixed."""

    @property
    def message(self) -> str:
        addition = f"add {counted(self.add, 'term')} {self.wanted}"
        return f"{self.cause}: {self.instead or addition}"


def shortages(deck: Deck, targets: Targets) -> list[Shortage]:
    """Finds what counting proves the terms to lack, the pool's too, for the cards there are."""
    deck = deck.in_play
    cards = min(len(deck.cards), len(deck.rows) // targets.size)
    if not cards:
        return []
    points = list(map(targets.points_of, deck.rows))
    of_points = [*_of_totals(points, targets, cards), *_of_easy_and_hard(points, targets, cards)]
    return [
        *(of_points or _of_extremes(points, targets, cards)),
        *_of_modes(deck, targets, cards),
        *_of_other_parts(deck, targets, cards),
    ]


def replacements(targets: Targets, cards: Iterable[Card]) -> list[Shortage]:
    """Names terms that would mend these cards, where counting proves nothing and swaps failed."""
    weight = cache(lambda tally: targets.faults(tally).weight)
    least, most = targets.points
    steps = range(least, most + 1, 1 + (most - least) // _MOST_POINTS_TRIED)
    scale = sorted(steps, key=lambda points: abs(2 * points - least - most))
    wanted: Counter[tuple[str | None, int]] = Counter()
    for card in cards:
        tallies = list(map(targets.tally, card.rows))
        # A blank counts as whatever the card needs, so each place can be given up in turn.
        blank, given_up = targets.tally_for(None, None), 0
        kept = sorted(tallies, key=lambda tally: -weight(sum(tallies) - tally + blank))
        while kept and weight(sum(kept) + given_up * blank):
            kept.pop()
            given_up += 1
        for blanks in reversed(range(given_up)):
            rest = sum(kept) + blanks * blank
            best = min(
                product(targets.modes or [None], scale),
                key=lambda term: weight(rest + targets.tally_for(*term)),
            )
            kept.append(targets.tally_for(*best))
            wanted[best] += 1
    return [
        Shortage(
            (*_OF_POINTS, "mode-mix"),
            add,
            f"of {counted(points, 'point')}" + (f" {_with_mode(targets, mode)}" if mode else ""),
            "no fair way to combine the terms was found",
        )
        for (mode, points), add in wanted.most_common()
    ]


def _of_totals(points: Sequence[int | None], targets: Targets, cards: int) -> Iterator[Shortage]:
    (least, most), (lowest, highest) = targets.points, targets.total
    places = cards * targets.size
    dearest = sorted(most if each is None else each for each in points)[-places:]
    cheapest = sorted((least if each is None else each for each in points), reverse=True)[-places:]
    if (lack := lowest * cards - sum(dearest)) > 0:
        cause = f"cards can average at most {sum(dearest) / cards:.1f} points, not {lowest}"
        add = _fewest([most - each for each in dearest], lack)
        yield Shortage(("card-total",), add, f"of {counted(most, 'point')}", cause)
    if (excess := sum(cheapest) - highest * cards) > 0:
        cause = f"cards must average at least {sum(cheapest) / cards:.1f} points, not {highest}"
        add = _fewest([each - least for each in cheapest], excess)
        yield Shortage(("card-total",), add, f"of {counted(least, 'point')}", cause)


def _fewest(gains: list[int], needed: int) -> int:
    """Counts how many of the falling `gains` make up what is needed."""
    return min(1 + sum(total < needed for total in accumulate(gains)), len(gains))


def _of_easy_and_hard(
    points: Sequence[int | None], targets: Targets, cards: int
) -> Iterator[Shortage]:
    easy = sum(each is None or each <= targets.easy for each in points)
    hard = sum(each is None or each >= targets.hard for each in points)
    for name, have, wanted in (
        ("easy", easy, f"of at most {counted(targets.easy, 'point')}"),
        ("hard", hard, f"of at least {counted(targets.hard, 'point')}"),
    ):
        if have < cards:
            cause = f"{counted(have, f'{name} term')} for {counted(cards, 'card')}"
            yield Shortage(_OF_POINTS, cards - have, wanted, cause)


def _of_extremes(points: Sequence[int | None], targets: Targets, cards: int) -> Iterator[Shortage]:
    """Finds more dear or cheap terms than fair cards can hold: two 5s spoil a total of 9."""
    (least, most), (lowest, highest), size = targets.points, targets.total, targets.size
    counts = Counter(each for each in points if each is not None)
    spare = len(points) - cards * size
    # Room is how far a card's terms may together lie from the other end of the scale.
    for other_end, room, beyond, instead in (
        (least, highest - size * least, "at least", "fewer"),
        (most, size * most - lowest, "at most", "more"),
    ):
        have, worst = 0, None
        for value in sorted(counts.keys() - {other_end}, key=lambda each: -abs(each - other_end)):
            have += counts[value]
            fit = max(room // abs(value - other_end), 0)
            if (excess := have - spare - cards * fit) > (worst.add if worst else 0):
                cause = (
                    f"{counted(have, 'term')} of {beyond} {counted(value, 'point')} for "
                    f"{counted(cards, 'card')}, and a total of {targets.total_text} "
                    f"has room for {fit} a card"
                )
                wanted = f"of {instead} than {counted(value, 'point')}"
                worst = Shortage(_OF_POINTS, excess, wanted, cause)
        if worst:
            yield worst


def _of_modes(deck: Deck, targets: Targets, cards: int) -> Iterator[Shortage]:
    have = Counter(map(targets.mode_of, deck.rows))
    if len(targets.modes) > targets.size:
        # A card cannot have them all, and must only repeat none.
        for mode in targets.modes:
            if (excess := have[mode] - cards - len(deck.rows) + cards * targets.size) > 0:
                cause = f"{counted(have[mode], f'{mode} term')} for {counted(cards, 'card')}"
                yield Shortage(("mode-mix",), excess, f"of another {targets.mode_field}", cause)
        return
    lack = {mode: cards - have[mode] for mode in targets.modes if have[mode] < cards}
    if sum(lack.values()) > have[None]:
        for mode, add in lack.items():
            cause = f"{counted(have[mode], f'{mode} term')} for {counted(cards, 'card')}"
            instead = change_of_mode(deck, targets, mode, add) if deck.spec.cards else ""
            yield Shortage(("mode-mix",), add, _with_mode(targets, mode), cause, instead)


def _with_mode(targets: Targets, mode: str) -> str:
    return f"with the {targets.mode_field} {mode}"


def _of_other_parts(deck: Deck, targets: Targets, cards: int) -> Iterator[Shortage]:
    spare = len(deck.rows) - cards * targets.size
    uses = Counter(part for row in deck.rows for part in word_parts(deck, row))
    for part, used in uses.most_common(targets.size):
        if used - spare > cards:
            cause = f"'{part}' is in {counted(used, 'term')} for {counted(cards, 'card')}"
            yield Shortage(("shared-part",), used - spare - cards, f"without '{part}'", cause)
