"""Searches for few changes to a route that bring its wins and its length into given ranges.

Each round tries many single changes on few games, the better ones on more, and keeps the best.
Whatever wins such a race was partly lucky, so no two steps of the search play on the same seeds.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from random import Random
from statistics import fmean

from cardforge.games.everest.referee.route import Route
from cardforge.games.everest.referee.setup import SLIDE, from_route
from cardforge.games.everest.tuning import changes as single
from cardforge.games.everest.tuning.changes import EASIER, HARDER, RouteChange, changed
from cardforge.games.everest.tuning.measures import Measures, measure
from cardforge.games.everest.tuning.simulation import EverestTrial
from cardforge.play.config import USUAL_PLAYERS
from cardforge.play.simulation import BalanceRequest, Span

Proposal = list[RouteChange]

_MOST_ROUNDS, _MOST_VAIN_ROUNDS = 12, 3
_HEATS = {
    "greedy": ((36, 40), (8, 150), (2, 500), (1, 1_200)),
    "planner": ((20, 20), (6, 60), (2, 200), (1, 500)),
}
"""How many proposals play how many games. The last is the winner's own test."""
_POINTS_A_MINUTE = 5
"""A minute off the target counts as much as so many points of wins."""
_NEARLY_NONE = 3
_UNTYPED_SEEDS = 10**18
"""No seed that `simulate` takes is as large, so the result can be judged on any of those."""


class RouteSearch:
    def __init__(self, route: Route, bot: str, request: BalanceRequest) -> None:
        self._route, self._bot, self._label = route, bot, "Playing the route"
        run = request.run
        self._run = replace(run, progress=lambda _, *counts: run.progress(self._label, *counts))
        # It aims well inside the ranges, since a result on the edge is outside half the time.
        self._wins = _inner(request.wins or Span(0, 100), 3, 100)
        self._minutes = _inner(request.minutes or Span(0, math.inf), 0.7, math.inf)
        self._heats = _HEATS.get(bot, _HEATS["greedy"])
        self._random = Random(run.seed)
        self._seeds = count(_UNTYPED_SEEDS * self._random.randrange(1, 10**9))

    def best(self) -> Proposal:
        """Gives the proposal that came nearest."""
        best: Proposal = []
        (result,) = self._played([best], self._heats[-1][1])
        vain_rounds = 0
        for number in range(1, _MOST_ROUNDS + 1):
            wins = result.rate().value
            self._label = f"Round {number}: {wins:.0%} won in {result.minutes:.0f} minutes"
            proposal, its_result = self._race([*self._next_to(best, result)] or [best], self._heats)
            # A change that gains less than a point is as likely luck, and not worth making.
            if self._distance(its_result) <= max(0, self._distance(result) - 1):
                best, result = proposal, its_result
            else:
                vain_rounds += 1
            if not self._distance(result):  # Perhaps by luck, so look again, and longer.
                (result,) = self._played([best], 2 * self._heats[-1][1])
            if not self._distance(result) or vain_rounds == _MOST_VAIN_ROUNDS:
                break
        return best if self._distance(result) else self._pruned(best)

    def _pruned(self, best: Proposal) -> Proposal:
        """Leaves out the changes without which a proposal is on target too."""
        if len(best) < 2:
            return best
        shorter, result = self._race([*_less_one(best)], self._heats[-2:])
        return best if self._distance(result) else self._pruned(shorter)

    def _next_to(self, best: Proposal, result: Measures) -> Iterator[Proposal]:
        """Yields proposals one change away, of all rules and of a sample of the spaces."""
        route, random, room = self._route, self._random, self._heats[0][0]
        too_easy = _excess(100 * result.rate().value, self._wins)
        too_long = _excess(result.minutes, self._minutes)
        wanted = HARDER if too_easy > 0 else EASIER
        spaces = [each for each in single.space_changes(route, random) if each.effect == wanted]
        changes = [*single.rule_changes(route)]
        current, growths = changed(route, best), set[int]()
        if too_long:
            surplus = len(current.board.rows) * too_long / max(result.minutes, 1)
            growths = {
                -round(surplus * share + math.copysign(1, surplus)) for share in (0.5, 1, 1.2)
            }
        elif current.rules.reshuffles is not None:
            growths = {wanted, 2 * wanted}  # Where movers run out, a longer way is a harder one.
        so_far = sum(each.growth for each in best)
        stretches = [each for n in growths for each in single.length_changes(route, so_far + n)]
        changes += _sample(random, stretches, room // 3 if too_easy else room)
        changes += _sample(random, spaces, room - len(changes) // 2) if too_easy else []
        yield from _less_one(best)
        for change in changes:
            proposal = [*(each for each in best if not each.clashes_with(change)), change]
            if change not in best and _slides_fit(changed(route, proposal)):
                yield proposal

    def _race(
        self, proposals: list[Proposal], heats: Sequence[tuple[int, int]]
    ) -> tuple[Proposal, Measures]:
        for heat, (room, games) in enumerate(heats):
            proposals = proposals[:room] if heat else proposals
            results = zip(proposals, self._played(proposals, games), strict=True)
            ranked = sorted(results, key=lambda pair: (self._distance(pair[1]), len(pair[0])))
            proposals = [proposal for proposal, _ in ranked]
        return ranked[0]

    def _distance(self, result: Measures) -> float:
        """Counts the points off target. Where all games end alike, how narrowly shows the way."""
        wins, games = 100 * result.rate().value, result.games
        off = abs(excess := _excess(wins, self._wins))
        if excess > 0 and wins > 100 - _NEARLY_NONE:
            off += fmean(each.cards_left for each in games)
        elif excess < 0 and wins < _NEARLY_NONE:
            off += 2 * result.trial.setup.summit - fmean(each.reached for each in games)
        return off + _POINTS_A_MINUTE * abs(_excess(result.minutes, self._minutes))

    def _played(self, proposals: Sequence[Proposal], games: int) -> list[Measures]:
        seed = next(self._seeds)
        setups = (from_route(changed(self._route, each), USUAL_PLAYERS) for each in proposals)
        return measure([EverestTrial(each, self._bot, seed) for each in setups], games, self._run)


def is_on_target(result: Measures, request: BalanceRequest) -> bool:
    figures = (100 * result.rate().value, request.wins), (result.minutes, request.minutes)
    return not any(span and _excess(value, span) for value, span in figures)


def _excess(value: float, span: Span) -> float:
    """Says how far a value lies above a span or, if negative, below it."""
    return value - min(max(value, span.low), span.high)


def _inner(span: Span, margin: float, most: float) -> Span:
    margin = min(margin, (span.high - span.low) / 4)
    return Span(span.low and span.low + margin, span.high - (margin if span.high < most else 0))


def _less_one(proposal: Proposal) -> Iterator[Proposal]:
    return ([each for each in proposal if each is not dropped] for dropped in proposal)


def _sample(random: Random, changes: Sequence[RouteChange], size: int) -> list[RouteChange]:
    return random.sample(changes, min(size, len(changes)))


def _slides_fit(route: Route) -> bool:
    kinds, length = [row["kind"] for row in route.board.rows], route.rules.slide
    return SLIDE not in kinds[:length] + kinds[-length:]
