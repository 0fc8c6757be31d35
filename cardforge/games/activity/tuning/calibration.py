"""What playtests say of each term's points: suspects, and the changes that they support."""

import math
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from cardforge.games.activity.tuning import guess_times
from cardforge.games.activity.tuning.evidence import Evidence, TermHistory
from cardforge.games.activity.tuning.guess_times import GuessTimes, TimedTerm
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import as_text

ENOUGH_PERFORMANCES = 100
"""With fewer, the model of guess times is more assumption than fit, and nothing is proposed."""
TOO_LITTLE = (
    f"Too little evidence to propose a change: that takes at least {ENOUGH_PERFORMANCES} "
    "performances, and several of one term."
)

# A wrong term stays wrong in every game, while a needless change costs one reprinted card.
# Among terms seen a few times, more long odds are luck: n performances must add 0.25 / n.
_CHANCE_WORTH_A_CHANGE, _CAUTION = 0.35, 0.25
# From about ten on, a term that is not cleared is mostly a point off at least.
_ODDS_WORTH_A_CHANGE, _MANY = 0.5, 10
_MOST_LEVELS = 50
_FAR_OFF = 2


class Assessment(NamedTuple):
    record: TermHistory
    points: int
    proposed: int
    """The likeliest of the other points."""
    likelihood_ratio: float
    """How many times better the proposed points explain the evidence than the present ones."""
    usual_seconds: float
    """The median time of a term with the present points and mode, in these groups."""
    chance: float
    """That the term is two points off, or more."""
    is_worth_a_change: bool

    @property
    def odds(self) -> str:
        return "over 999:1" if self.likelihood_ratio > 999 else f"{self.likelihood_ratio:.0f}:1"

    @property
    def percent(self) -> str:
        return f"{min(self.chance, 0.99):.0%}"


@dataclass(frozen=True)
class Calibration:
    evidence: Evidence
    model: GuessTimes | None
    """None until there are enough performances."""
    assessments: list[Assessment]
    """Of every term of which something is known, the likeliest to be wrong first."""

    @property
    def suspects(self) -> list[Assessment]:
        """The terms whose evidence fits other points better than their own."""
        return [each for each in self.assessments if each.likelihood_ratio > 1]

    @property
    def unproven(self) -> list[Assessment]:
        """The suspects that need more games before a change."""
        return [each for each in self.suspects if not (self.model and each.is_worth_a_change)]

    @property
    def proposals(self) -> list[Assessment]:
        """The strongest first."""
        worthy = (each for each in self.assessments if self.model and each.is_worth_a_change)
        return sorted(worthy, key=lambda each: -each.likelihood_ratio)


def calibrate(evidence: Evidence) -> Calibration:
    """Assesses each term. One performance is enough, since the fit starts from assumed times."""
    if not (records := [r for r in evidence.records if r.signs and r.row["points"] is not None]):
        return Calibration(evidence, None, [])
    scale, terms = _scale_of(evidence.deck), _as_played([r for r in records if r.performances])
    model = guess_times.fit(terms, scale)
    found = filter(None, (_assess(model, record, scale) for record in records))
    ranked = sorted(found, key=lambda each: -each.chance)
    is_enough = sum(len(term.performances) for term in terms) >= ENOUGH_PERFORMANCES
    return Calibration(evidence, model if is_enough else None, ranked)


def _scale_of(deck: Deck) -> range:
    """Gives the points that a term may be given: as declared, or else as far as the deck goes."""
    field = deck.kind.field("points")
    used = [int(row["points"]) for row in deck.rows if row["points"] is not None]
    lowest = min(used, default=0) if field.minimum is None else field.minimum
    highest = max(used, default=0) if field.maximum is None else field.maximum
    if highest - lowest >= _MOST_LEVELS:
        raise CardforgeError(
            f"{deck.name} has points from {lowest:,} to {highest:,}; playtests can tell at most "
            f"{_MOST_LEVELS} levels apart, so narrow min and max in game.toml"
        )
    return range(lowest, highest + 1)


def _timed_term(record: TermHistory) -> TimedTerm:
    points, mode = int(record.row["points"] or 0), as_text(record.row["mode"])
    return TimedTerm(points, mode, record.performances, record.untimed, record.opinions)


def _as_played(records: list[TermHistory]) -> list[TimedTerm]:
    """Gives the terms with the points that they were played with.

    Points set from these very times would flatter the fit, and each run propose a few more.
    But where most points have changed, the deck has a new scale, on which the old mean nothing.
    """
    now = [_timed_term(record) for record in records]
    then = [
        replace(term, points=record.played_points or term.points)
        for term, record in zip(now, records, strict=True)
    ]
    changed = sum(old.points != new.points for old, new in zip(then, now, strict=True))
    return now if 2 * changed > len(now) else then


def _assess(model: GuessTimes, record: TermHistory, scale: range) -> Assessment | None:
    """Weighs a term's points against the others of the scale; None if it has no others."""
    term = _timed_term(record)
    likelihood = guess_times.likelihoods(model, term, scale)
    present = max(likelihood.pop(term.points, 0), 1e-200)
    odds = {
        points: guess_times.prior_odds(points, term.points, scale) * value / present
        for points, value in likelihood.items()
    }
    if not odds:
        return None
    proposed, against = max(odds, key=odds.__getitem__), sum(odds.values())
    far = min(_FAR_OFF, max(abs(points - term.points) for points in odds))
    chance = sum(odds[each] for each in odds if abs(each - term.points) >= far) / (1 + against)
    # A group's time and its rating are one witness.
    seen = max(len(term.performances) + len(term.untimed), len(term.opinions))
    is_worthy = seen >= 2 and (
        chance >= _CHANCE_WORTH_A_CHANGE + _CAUTION / seen
        or against >= _ODDS_WORTH_A_CHANGE * max(_MANY / seen, 1) ** 3
    )
    groups = [each.group for each in term.performances] or [None]
    usual = math.exp(fmean(model.log_median(term.points, term.mode, each) for each in groups))
    ratio = likelihood[proposed] / present
    return Assessment(record, term.points, proposed, ratio, usual, chance, is_worthy)
