"""How long terms take to guess: a log-normal model, and its fit to playtests.

    log(seconds) = log(median) + slope * (difficulty - 3) + the group's pace + the mode's + luck

A term's difficulty is on the scale of points, and is not known: the editor's points are where the
fit starts. A performance that ended without a guess says only that the term takes longer.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from operator import mul
from statistics import NormalDist
from typing import Any, NamedTuple

MIDDLE_POINTS = 3

# Nobody guesses faster: a shorter time is a late key press.
_LEAST_SECONDS = 1.0
# Some performances are flukes, which say nothing about their term.
_FLUKES = 0.01
# "3 points" stands for any difficulty from 2.5 to 3.5.
_WITHIN_A_POINT = (-1 / 3, 0.0, 1 / 3)
# The odds, before any playtest, of a term being 0, 1, 2, 3 or more points from the editor's.
# One point weighs less than two: a term that near is seldom worth a reprint.
_ODDS_BY_DISTANCE = (1.0, 0.04, 0.11, 0.01, 0.002)
# Assumed: each point in a rating's direction doubles its likelihood, up to two points. People
# rate what they have just timed, so a rating must weigh less than a fresh performance.
_ODDS_A_RATED_POINT, _MOST_RATED_POINTS = 2.0, 2
# Assumed, without a time: a guess came within the first, and a miss had at least the second.
_UNTIMED_SECONDS = {True: 45, False: 15}

# How many performances the assumed model is worth when it meets real ones.
_WEIGHT_OF_MEDIAN = 2
_WEIGHT_OF_SLOPE = 50
_WEIGHT_OF_SIGMA = 20
_WEIGHT_OF_GROUP = 5
_WEIGHT_OF_MODE = 30
# Points must mean something, or no time could speak for any of them.
_LEAST_SLOPE = 0.15
_ROUNDS_OF_FITTING = 5
_STEPS_A_ROUND = 2
# Times that differ by less than about half a percent share their likelihoods.
_FINENESS = 200

_NORMAL = NormalDist()


@dataclass(frozen=True)
class Performance:
    """All the time that one group spent on one term."""

    group: Hashable
    seconds: float
    guessed: bool
    """If not, `seconds` is a lower bound."""

    @cached_property
    def log_seconds(self) -> float:
        return math.log(max(self.seconds, _LEAST_SECONDS))


class Opinion(NamedTuple):
    """A group's rating of a term."""

    points: int
    """What the card said."""
    too_hard: bool


@dataclass(frozen=True)
class TimedTerm:
    points: int
    mode: str
    performances: Sequence[Performance]
    untimed: Sequence[bool] = ()
    """Whether it was guessed, for each performance that nobody timed."""
    opinions: Sequence[Opinion] = ()


@dataclass(frozen=True)
class GuessTimes:
    """The defaults are an assumption, not a measurement."""

    median: float = 18.0
    """Seconds, for a term of 3 points and an average group."""
    slope: float = math.log(2) / 2
    sigma: float = 0.7
    group_pace: Mapping[Hashable, float] = field(default_factory=dict)
    mode_pace: Mapping[str, float] = field(default_factory=dict)

    @property
    def points_to_double(self) -> float:
        return math.log(2) / self.slope

    @property
    def figures(self) -> dict[str, float]:
        return {
            "median_seconds": round(self.median, 2),
            "points_to_double": round(self.points_to_double, 2),
            "sigma": round(self.sigma, 3),
        }

    def log_median(self, difficulty: float, mode: str, group: Hashable = None) -> float:
        pace = self.mode_pace.get(mode, 0.0) + self.group_pace.get(group, 0.0)
        return math.log(self.median) + self.slope * (difficulty - MIDDLE_POINTS) + pace


ASSUMED = GuessTimes()


def prior_odds(points: int, editors_points: int, scale: range) -> float:
    """Gives the odds of other points. A distance's are shared between the sides that have room."""
    distance = abs(points - editors_points)
    sides = 2 if distance and 2 * editors_points - points in scale else 1
    return _ODDS_BY_DISTANCE[min(distance, len(_ODDS_BY_DISTANCE) - 1)] / sides


def likelihoods(model: GuessTimes, term: TimedTerm, scale: range) -> dict[int, float]:
    """Says how well each number of points on the scale explains the term's times, relatively."""
    fine = _fine_likelihoods(model, term, scale)
    width = len(_WITHIN_A_POINT)
    return {points: sum(fine[i * width : (i + 1) * width]) for i, points in enumerate(scale)}


def fit(terms: Sequence[TimedTerm], scale: range) -> GuessTimes:
    """Estimates each term from the model, then the model from them (expectation-maximisation)."""
    model = ASSUMED
    for _ in range(_ROUNDS_OF_FITTING):
        estimates = [_difficulty(model, term, scale) for term in terms]
        for _ in range(_STEPS_A_ROUND):
            model = _improved(model, list(_residuals(model, terms, estimates)))
    return model


@cache
def _difficulties(scale: range) -> Sequence[float]:
    return [points + offset for points in scale for offset in _WITHIN_A_POINT]


@cache
def _priors(editors_points: int, scale: range) -> Sequence[float]:
    return [prior_odds(round(each), editors_points, scale) for each in _difficulties(scale)]


def _fine_likelihoods(model: GuessTimes, term: TimedTerm, scale: range) -> list[float]:
    product = [1.0] * len(_difficulties(scale))
    for count, factors in enumerate(_factors(model, term, scale), 1):
        product = list(map(mul, product, factors))
        if count % 20 == 0:  # Or it would underflow.
            largest = max(product)
            product = [value / largest for value in product]
    return product


def _factors(model: GuessTimes, term: TimedTerm, scale: range) -> Iterator[Sequence[float]]:
    """Says how likely each thing known of the term is at each difficulty."""
    unit = model.sigma * math.sqrt(2)
    easiest, slope = model.log_median(0, term.mode), model.slope / unit
    for each in term.performances:
        z = (each.log_seconds - easiest - model.group_pace.get(each.group, 0.0)) / unit
        yield _curve(round(z * _FINENESS), slope, scale, 0 if each.guessed else 1)
    for guessed in term.untimed:
        z = (math.log(_UNTIMED_SECONDS[guessed]) - easiest) / unit
        yield _curve(round(z * _FINENESS), slope, scale, -1 if guessed else 1)
    for points, too_hard in term.opinions:
        gaps = (each - points if too_hard else points - each for each in _difficulties(scale))
        most = _MOST_RATED_POINTS
        yield [_ODDS_A_RATED_POINT ** max(-most, min(gap, most)) for gap in gaps]


@lru_cache(4096)
def _curve(steps: int, slope: float, scale: range, side: int) -> Sequence[float]:
    """Gives each difficulty's likelihood of a time, or of a longer (1) or shorter (-1) one."""
    gaps = (steps / _FINENESS - slope * each for each in _difficulties(scale))
    return [(math.erfc(side * x) / 2 if side else math.exp(-x * x)) + _FLUKES for x in gaps]


def _difficulty(model: GuessTimes, term: TimedTerm, scale: range) -> tuple[float, float]:
    """Estimates the mean and variance of the term's difficulty, given its points and its times."""
    grid = _difficulties(scale)
    weights = list(map(mul, _fine_likelihoods(model, term, scale), _priors(term.points, scale)))
    total = sum(weights)
    mean = sum(map(mul, weights, grid)) / total
    return mean, sum(w * (x - mean) ** 2 for w, x in zip(weights, grid, strict=True)) / total


@dataclass(slots=True)
class _Residual:
    """What the model leaves unexplained of one performance's log time."""

    group: Hashable
    mode: str
    above_middle: float
    doubt: float
    """The variance of the term's difficulty."""
    error: float
    variance: float = 0.0
    """Of `error`, which for a lower bound is only an expectation."""


def _residuals(
    model: GuessTimes, terms: Sequence[TimedTerm], estimates: Sequence[tuple[float, float]]
) -> Iterable[_Residual]:
    for term, (difficulty, doubt) in zip(terms, estimates, strict=True):
        usual = model.log_median(difficulty, term.mode)
        for each in term.performances:
            error = each.log_seconds - usual - model.group_pace.get(each.group, 0.0)
            residual = _Residual(each.group, term.mode, difficulty - MIDDLE_POINTS, doubt, error)
            if not each.guessed:
                bound = min(error / model.sigma, 6.0)
                beyond = _NORMAL.pdf(bound) / _NORMAL.cdf(-bound)
                residual.error = model.sigma * beyond
                residual.variance = model.sigma**2 * (1 + bound * beyond - beyond**2)
            yield residual


def _improved(model: GuessTimes, residuals: Sequence[_Residual]) -> GuessTimes:
    """Lets each part of the model in turn take up what it can of the residuals."""
    model = _with_slope(_with_median(model, residuals), residuals)
    groups = _paces(model.group_pace, residuals, "group", _WEIGHT_OF_GROUP)
    modes = _paces(model.mode_pace, residuals, "mode", _WEIGHT_OF_MODE)
    squares = sum(each.error**2 + each.variance + model.slope**2 * each.doubt for each in residuals)
    pooled = (squares + _WEIGHT_OF_SIGMA * ASSUMED.sigma**2) / (len(residuals) + _WEIGHT_OF_SIGMA)
    return replace(model, group_pace=groups, mode_pace=modes, sigma=math.sqrt(pooled))


def _with_median(model: GuessTimes, residuals: Sequence[_Residual]) -> GuessTimes:
    pull = _WEIGHT_OF_MEDIAN * math.log(ASSUMED.median / model.median)
    step = (sum(each.error for each in residuals) + pull) / (len(residuals) + _WEIGHT_OF_MEDIAN)
    for each in residuals:
        each.error -= step
    return replace(model, median=model.median * math.exp(step))


def _with_slope(model: GuessTimes, residuals: Sequence[_Residual]) -> GuessTimes:
    pull = _WEIGHT_OF_SLOPE * (ASSUMED.slope - model.slope)
    trend = sum(each.error * each.above_middle - model.slope * each.doubt for each in residuals)
    spread = sum(each.above_middle**2 + each.doubt for each in residuals)
    slope = max(model.slope + (trend + pull) / (spread + _WEIGHT_OF_SLOPE), _LEAST_SLOPE)
    for each in residuals:
        each.error -= (slope - model.slope) * each.above_middle
    return replace(model, slope=slope)


def _paces(
    before: Mapping[Any, float], residuals: Sequence[_Residual], factor: str, weight: float
) -> dict[Any, float]:
    """Estimates each group's or mode's pace, drawn towards the average where little is known."""
    members = defaultdict(list)
    for each in residuals:
        members[getattr(each, factor)].append(each)
    paces = {}
    for name, own in members.items():
        old = before.get(name, 0.0)
        paces[name] = new = sum([each.error + old for each in own]) / (len(own) + weight)
        for each in own:
            each.error -= new - old
    return paces
