"""Weighs each card's worth against its cost, and finds the cards far off the deck's own curve.

Worth is a weighted sum of a card's numbers. Every estimate rests on medians or leaves the doubtful
cards out, so that a card which is far off cannot bend the curve towards itself.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, combinations, pairwise
from operator import mul
from statistics import NormalDist, fmean, median, median_high, median_low, quantiles
from typing import NamedTuple

from cardforge.balance.spreads import type_field
from cardforge.model.deck import Deck
from cardforge.model.fields import Row, as_text, members

_FEWEST_CARDS = 5
_FEWEST_OF_A_TYPE = 3  # to shift the deck's curve
_LARGE_TYPE = 12  # has a curve of its own
_MOST_PAIRED = 60
_FALSE_ALARMS = 0.01  # the share of fair decks with a finding, if their scatter were normal
# With whole numbers, a fair card may well be a step of cost or two points off.
_LEAST_COST_STEPS, _LEAST_POINTS = 1.9, 2.1
_LEAST_EXPLAINED = 0.25  # of the costs' variance; with less, fitted weights would be noise
_SERIAL = re.compile(r"(?i)(.*_)?(id|no|nr|number|ref)")
_RIDGE = 0.1  # shares the weight among fields that rise together


class Outlier(NamedTuple):
    row: Row
    cost: float
    worth: float
    usual_worth: float
    """Of the cards of its cost and type."""

    @property
    def verdict(self) -> str:
        verdict = "too strong" if self.worth > self.usual_worth else "too weak"
        usual = f"at a cost of {self.cost:g}, about {self.usual_worth:g} is usual"
        return f"{verdict}: it is worth {self.worth:g}, and {usual}"


class Weighing(NamedTuple):
    basis: str
    """In words: by what the cards were weighed, or why they were not."""
    weights: Mapping[str, float] = {}
    outliers: Sequence[Outlier] = ()
    """The furthest off first."""


class _Card(NamedTuple):
    """Rows that are equal in these count as one."""

    name: str
    type: str
    cost: float
    numbers: tuple[float, ...]

    def worth(self, weights: Sequence[float]) -> float:
        return math.fsum(map(mul, weights, self.numbers))


def weigh(deck: Deck) -> Weighing:
    table = f"[kinds.{deck.kind.name}.balance]"
    if not (pricing := deck.kind.pricing):
        return Weighing(f'To weigh the cards, name their price under {table}: cost = "FIELD".')
    deck = deck.with_rows(filter(deck.copies_of, deck.in_play.rows))
    names = _statistics(deck, pricing.cost) if pricing.worth is None else list(pricing.worth)
    rows = _cards(deck, pricing.cost, names)
    if len(cards := list(rows)) < _FEWEST_CARDS:
        return Weighing(f"Too few cards have numbers besides their {pricing.cost} to weigh them.")
    weights = list(pricing.worth.values()) if pricing.worth else _fitted_weights(cards)
    far_off = _far_off(cards, weights)
    if not pricing.worth:
        far_off |= _far_off_in_one_field(cards, weights)
    outliers = [
        Outlier(row, card.cost, round(card.worth(weights), 2), round(usual, 1))
        for card, usual in far_off.items()
        for row in rows[card]
    ]
    outliers.sort(key=lambda each: -abs(each.worth - each.usual_worth))
    named = dict(zip(names, weights, strict=True))
    formula = ", ".join(f"{name} = {weight:g}" for name, weight in named.items())
    basis = (
        f"Weighed {sum(map(len, rows.values())):,} of {len(deck.rows):,} rows by their numbers, "
        f"with the {'given' if pricing.worth else 'fitted'} worth = {{ {formula} }}."
    )
    return Weighing(basis, named, outliers)


def _statistics(deck: Deck, cost: str) -> list[str]:
    """Lists the printed numbers that several cards have, but for a serial number."""
    names = []
    for name in deck.kind.printed:
        values = [value for row in deck.rows if isinstance(value := row[name], int | float)]
        is_unique = len(set(values)) == len(deck.rows) > 9
        is_serial = _SERIAL.fullmatch(name) or (
            is_unique and max(values) - min(values) < 1.2 * len(values)
        )
        is_number = deck.kind.fields[name].type in ("integer", "number") and name != cost
        if is_number and sum(map(bool, values)) >= _FEWEST_OF_A_TYPE and not is_serial:
            names.append(name)
    return names


def _cards(deck: Deck, cost: str, names: Sequence[str]) -> dict[_Card, list[Row]]:
    """Gathers the rows that can be weighed: not one with an X, nor one that has only text."""
    lists = {name for name in names if deck.kind.fields[name].type == "list"}
    by, found = type_field(deck), defaultdict(list)
    for row in deck.rows:
        values = [len(members(row[name])) if name in lists else row[name] for name in names]
        numbers = tuple(value or 0 for value in values if not isinstance(value, str))
        has_numbers = len(numbers) == len(names) > values.count(None)
        if has_numbers and isinstance(price := row[cost], int | float):
            found[_Card(deck.label_of(row), as_text(by and row[by]), price, numbers)].append(row)
    # Where many cards are all zeros, the sheet means a blank by 0.
    numbered = {card: rows for card, rows in found.items() if any(card.numbers)}
    return numbered if len(found) - len(numbered) > max(1, len(found) / 20) else found


def _fitted_weights(cards: Sequence[_Card]) -> list[float]:
    """Fits weights to the cards that lie near the curve, beginning with all fields alike."""
    columns = zip(*(card.numbers for card in cards), strict=True)
    weights = alike = [1 / (fmean(map(abs, _centred(column))) or 1) for column in columns]
    for _ in range(2):
        worth = {card: card.worth(weights) for card in cards}
        miss = {card: abs(worth[card] - curve(card.cost)) for card, curve in _curves(worth).items()}
        most = _upper_quartile(miss.values())
        weights = _least_squares([card for card in cards if miss[card] <= most + 1e-9]) or alike
    doubtful = _far_off(cards, weights)
    weights = _least_squares([card for card in cards if card not in doubtful]) or alike
    heaviest = max(map(abs, weights))
    return [float(f"{weight / heaviest:.2g}") for weight in weights]


def _least_squares(cards: Sequence[_Card]) -> list[float] | None:
    """Regresses cost on the numbers within each type, with a ridge, by Gauss-Seidel steps."""
    by_type = [
        [_centred(each) for each in zip(*((c.cost, *c.numbers) for c in alike), strict=True)]
        for alike in _by_type(cards).values()
    ]
    costs, *columns = (list(chain(*parts)) for parts in zip(*by_type, strict=True))
    products = [[sum(map(mul, one, other)) for other in (*columns, costs)] for one in columns]
    weights = [0.0] * len(columns)
    for _ in range(100):
        for index, row in enumerate(products):
            weights[index] = 0
            unexplained = row[-1] - sum(map(mul, row, weights))
            weights[index] = unexplained / (row[index] * (1 + _RIDGE) or math.inf)
    explained = sum(weight * row[-1] for weight, row in zip(weights, products, strict=True))
    return weights if explained > _LEAST_EXPLAINED * sum(map(mul, costs, costs)) else None


def _centred(values: Sequence[float]) -> list[float]:
    mean = fmean(values)
    return [value - mean for value in values]


def _by_type(cards: Sequence[_Card]) -> dict[str | None, list[_Card]]:
    """Groups the cards. Those of the rarest types stand together under None."""
    types, groups = Counter(card.type for card in cards), defaultdict(list)
    for card in cards:
        groups[card.type if types[card.type] >= _FEWEST_OF_A_TYPE else None].append(card)
    return groups


class _Curve(NamedTuple):
    """Worth as a straight line over a power of the cost."""

    power: float
    slope: float
    base: float = 0

    def __call__(self, cost: float) -> float:
        return self.base + self.slope * math.copysign(abs(cost) ** self.power, cost)


def _curve(points: Sequence[tuple[float, float]]) -> _Curve:
    """Fits a Theil-Sen line to costs and worths, or a bent one if that is clearly better."""
    sample = sorted(points)[:: math.ceil(len(points) / _MOST_PAIRED)]
    fits = []
    for power in (1, 2, 0.5):
        bent = _Curve(power, 1)
        pairs = combinations([(bent(cost), worth) for cost, worth in sample], 2)
        slopes = [(y2 - y1) / (x2 - x1) for (x1, y1), (x2, y2) in pairs if x1 != x2]
        curve = _Curve(power, max(0, median(slopes or [0])))
        curve = curve._replace(base=median(worth - curve(cost) for cost, worth in points))
        misses = sorted(abs(worth - curve(cost)) for cost, worth in points)
        fits.append((sum(misses[: len(misses) * 19 // 20]) * (1 if power == 1 else 1.5), curve))
    return min(fits, key=lambda fit: fit[0])[1]


def _curves(worth: Mapping[_Card, float]) -> dict[_Card, _Curve]:
    """Gives each card the curve of its type; for a small type, the deck's, moved up or down."""
    whole = _curve([(card.cost, each) for card, each in worth.items()])
    curves: dict[_Card, _Curve] = {}
    for name, alike in _by_type(list(worth)).items():
        shift = 0 if name is None else median(worth[card] - whole(card.cost) for card in alike)
        curve = whole._replace(base=whole.base + shift)
        if name is not None and len(alike) >= _LARGE_TYPE:
            curve = _curve([(card.cost, worth[card]) for card in alike])
        curves |= dict.fromkeys(alike, curve)
    return curves


def _far_off(
    cards: Sequence[_Card], weights: Sequence[float], strictness: float = 1
) -> dict[_Card, float]:
    """Finds the cards far off their curves, each with the usual worth at its cost."""
    worth = {card: card.worth(weights) for card in cards}
    curves, types = _curves(worth), _by_type(cards).values()
    usual = {card: curves[card](card.cost) for card in cards}
    # The dearest cards scatter more widely than the rest.
    high = _upper_quartile(map(abs, worth.values())) or 1
    miss = {c: abs(worth[c] - usual[c]) / math.sqrt(max(1, usual[c] / high)) for c in cards}
    # A fit hugs few cards too closely, so their scatter counts for more.
    caution = 1 + 2.5 / max(1, len(cards) - len(types) - sum(map(bool, weights)))
    sigmas = NormalDist().inv_cdf(1 - _FALSE_ALARMS / 2 / len(cards)) * caution * strictness
    step, *steps = map(_step, zip(*((card.cost, *card.numbers) for card in cards), strict=True))
    point = median_high(map(abs, map(mul, weights, steps)))
    found, overall = {}, _scatter(list(miss.values()))
    for alike in types:
        is_large = len(alike) >= _LARGE_TYPE or len(types) == 1
        scatter = max(overall, _scatter([miss[card] for card in alike]) if is_large else 0)
        # A small type may be paid for in text, so a weak card must be weak among its own too.
        enough = math.inf if is_large else median(worth[card] for card in alike)
        for card in alike:
            rise = curves[card](card.cost + step) - usual[card]
            least = max(_LEAST_COST_STEPS * rise, _LEAST_POINTS * point)
            is_far = abs(worth[card] - usual[card]) > least and miss[card] > sigmas * scatter
            if is_far and not enough <= worth[card] < usual[card]:
                found[card] = usual[card]
    return found


def _far_off_in_one_field(cards: Sequence[_Card], weights: Sequence[float]) -> dict[_Card, float]:
    """Finds the cards that one number sets apart, which a poorly fitted weight would hide."""
    doubtful, fields = _far_off(cards, weights, strictness=0.55), range(len(weights))
    alone = (_far_off(cards, [field == other for other in fields]) for field in fields)
    return {card: doubtful[card] for found in alone for card in found if card in doubtful}


def _upper_quartile(values: Iterable[float]) -> float:
    return quantiles(values, method="inclusive")[-1]


def _scatter(misses: Sequence[float]) -> float:
    """Estimates the standard deviation from the bulk of the cards."""
    rough = _upper_quartile(misses)
    return math.sqrt(fmean(miss**2 for miss in misses if miss <= 3 * rough))


def _step(values: Sequence[float]) -> float:
    """Gives the usual distance between neighbouring values, and a tenth of the median at least."""
    steps = [high - low for low, high in pairwise(sorted({round(each, 6) for each in values}))]
    return max(median_low(steps or [1]), abs(median(values)) / 10)
