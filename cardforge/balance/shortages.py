"""What counting proves a deck's terms to lack, however they are dealt."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from cardforge.balance.modes import mode_mix
from cardforge.balance.targets import Mix, Targets, word_parts
from cardforge.model.deck import Deck
from cardforge.model.errors import counted, quoted
from cardforge.model.fields import Row
from cardforge.model.game import Balance

_OF_POINTS = ("card-total", "point-range")
# In a smaller deck a single term moves the shares and means by more than the targets allow.
_FEWEST_TERMS = 100
# A term in the wrong mode counts as this many points, so that a plan evens the modes out first.
_POINTS_A_TERM = 4


class Shortage(NamedTuple):
    message: str
    size: float
    """About how many points must move to end it."""
    subject: str = ""
    """What a waiver names."""
    spoils: tuple[str, ...] = ()
    """The findings that it makes unavoidable on some cards."""
    code: str = "shortage"
    rows: Sequence[Row] = ()
    """For a word part, the terms that have it. `size` is then how many must go."""


def shortages(deck: Deck, targets: Targets) -> list[Shortage]:
    """Finds the targets that no swap can meet, for the cards there are and with the pool."""
    deck = deck.in_play
    return [*of_mix(deck, targets, targets.mix_of(deck.rows)), *of_parts(deck, targets)]


def of_mix(deck: Deck, targets: Targets, mix: Mix) -> Iterator[Shortage]:
    """Finds the shortages that the deck would have with this mix of modes and points."""
    modes: Counter[str | None] = Counter()
    points: Counter[int | None] = Counter()
    for rating, terms in mix.items():
        modes[rating.mode] += terms
        points[rating.points] += terms
    if cards := _cards(deck):
        found = [*_of_totals(points, targets, cards), *_of_easy_and_hard(points, targets, cards)]
        yield from found or _of_extremes(+points, targets, cards)
        yield from _of_modes(modes, targets, cards)
    if deck.kind.balance and len(deck.rows) >= _FEWEST_TERMS:
        yield from _uneven_modes(mix, targets, deck.kind.balance)


def of_parts(deck: Deck, targets: Targets) -> Iterator[Shortage]:
    """Finds the word parts that are in more terms than there are cards, or than is allowed."""
    rows_by_part: defaultdict[str, list[Row]] = defaultdict(list)
    for row in deck.rows:
        for part in word_parts(deck, row):
            rows_by_part[part].append(row)
    cards, most = _cards(deck), (deck.kind.balance or Balance()).max_part_uses
    spare = len(deck.rows) - cards * targets.size
    for part, rows in sorted(rows_by_part.items(), key=lambda entry: -len(entry[1])):
        if cards and (excess := len(rows) - spare - cards) > 0:
            cause = f"'{part}' is in {counted(len(rows), 'term')} for {counted(cards, 'card')}"
            yield Shortage(cause, excess, f"terms without '{part}'", ("shared-part",), rows=rows)
        if len(rows) > most and len(deck.rows) >= _FEWEST_TERMS:
            cause = f"{quoted(part)} is in {len(rows):,} terms; the most is {most}"
            yield Shortage(cause, len(rows) - most, part, code="overused-part", rows=rows)


def _cards(deck: Deck) -> int:
    return min(len(deck.cards), len(deck.rows) // deck.kind.rows_per_card)


def _of_totals(points: Counter[int | None], targets: Targets, cards: int) -> Iterator[Shortage]:
    (least, most), (lowest, highest) = targets.points, targets.total

    def total(blank: int, dearest: bool) -> int:
        places, result = cards * targets.size, 0
        values = [(blank if value is None else value, terms) for value, terms in points.items()]
        for value, terms in sorted(values, reverse=dearest):
            result += value * min(terms, places)
            places -= min(terms, places)
        return result

    if (lack := lowest * cards - total(most, dearest=True)) > 0:
        cause = f"cards can average at most {lowest - lack / cards:.1f} points, not {lowest}"
        yield Shortage(cause, lack, f"terms of {counted(most, 'point')}", ("card-total",))
    if (excess := total(least, dearest=False) - highest * cards) > 0:
        cause = f"cards must average at least {highest + excess / cards:.1f} points, not {highest}"
        yield Shortage(cause, excess, f"terms of {counted(least, 'point')}", ("card-total",))


def _of_easy_and_hard(
    points: Counter[int | None], targets: Targets, cards: int
) -> Iterator[Shortage]:
    easy = sum(terms for each, terms in points.items() if each is None or each <= targets.easy)
    hard = sum(terms for each, terms in points.items() if each is None or each >= targets.hard)
    for name, have, bound, value in (
        ("easy", easy, "at most", targets.easy),
        ("hard", hard, "at least", targets.hard),
    ):
        if have < cards:
            wanted = f"of {bound} {counted(value, 'point')}"
            cause = f"{counted(have, f'{name} term')} ({wanted}) for {counted(cards, 'card')}"
            yield Shortage(cause, (cards - have) * _POINTS_A_TERM, f"terms {wanted}", _OF_POINTS)


def _of_extremes(points: Counter[int | None], targets: Targets, cards: int) -> Iterator[Shortage]:
    """Finds more dear or cheap terms than fair cards can hold: two 5s spoil a total of 9."""
    (least, most), (lowest, highest), size = targets.points, targets.total, targets.size
    spare = points.total() - cards * size
    # Room is how far a card's terms may together lie from the other end of the scale.
    for other_end, room, beyond, instead in (
        (least, highest - size * least, "at least", "fewer"),
        (most, size * most - lowest, "at most", "more"),
    ):
        have, worst = 0, None
        values = (each for each in points if each is not None and each != other_end)
        for value in sorted(values, key=lambda each: -abs(each - other_end)):
            have += points[value]
            fit = max(room // abs(value - other_end), 0)
            if (excess := have - spare - cards * fit) > (worst.size if worst else 0):
                cause = (
                    f"{counted(have, 'term')} of {beyond} {counted(value, 'point')} for "
                    f"{counted(cards, 'card')}, and a total of {targets.total_text} "
                    f"has room for {fit} a card"
                )
                wanted = f"terms of {instead} than {counted(value, 'point')}"
                worst = Shortage(cause, excess, wanted, _OF_POINTS)
        if worst:
            yield worst


def _of_modes(have: Counter[str | None], targets: Targets, cards: int) -> Iterator[Shortage]:
    if len(targets.modes) > targets.size:
        # A card cannot have them all, and must only repeat none.
        most = cards + have.total() - cards * targets.size
        off = {mode: have[mode] - most for mode in targets.modes if have[mode] > most}
        wanted = dict.fromkeys(off, f"terms of another {targets.mode_field}")
    else:
        off = {mode: cards - have[mode] for mode in targets.modes if have[mode] < cards}
        off = off if sum(off.values()) > have[None] else {}
        wanted = {mode: f"terms with the {targets.mode_field} {mode}" for mode in off}
    for mode, terms in off.items():
        cause = f"{counted(have[mode], f'{mode} term')} for {counted(cards, 'card')}"
        yield Shortage(cause, terms * _POINTS_A_TERM, wanted[mode], ("mode-mix",))


def _uneven_modes(mix: Mix, targets: Targets, balance: Balance) -> Iterator[Shortage]:
    modes = mode_mix(mix, targets)
    terms, allowed = sum(mode.terms for mode in modes), balance.mode_share_spread
    if excess := _beyond([mode.terms for mode in modes], max(1, int(allowed * terms))):
        shares = ", ".join(f"{mode.name} {mode.share:.1%}" for mode in modes)
        cause = f"shares by {balance.mode} differ by more than {allowed * 100:g}% ({shares})"
        yield Shortage(cause, excess * _POINTS_A_TERM, code="mode-share")
    means = {mode.name: mode.mean for mode in modes if mode.mean is not None}
    if excess := _beyond([*means.values()], allowed := balance.mode_mean_spread):
        figures = ", ".join(f"{name} {mean:.2f}" for name, mean in means.items())
        cause = f"mean points by {balance.mode} differ by more than {allowed:g} ({figures})"
        yield Shortage(cause, excess * terms / len(modes) / 2, code="mode-points")


def _beyond(values: list[float], allowed: float) -> float:
    """Adds up by how much each two values lie further apart than is allowed."""
    return sum(max(round(abs(a - b) - allowed, 9), 0) for a, b in combinations(values, 2))
