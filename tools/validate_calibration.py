"""Measures `calibrate` on synthetic playtests, in which the truth about every term is known.

    python -m tools.validate_calibration

A tenth of the terms are two points off. Times are log-normal (sigma 0.7), with a median of 18 s
at 3 points that doubles every two points. Groups differ in pace (log-sd 0.3), and so do terms of
equal points (log-sd 0.1). An attempt is cut off at 30 s, or by the sandglass of the referee's
engine. With --write, such games are made for a workspace's deck, for `playtests import`.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import click

from cardforge.actions.playtesting.playtest_files import FORMAT, VERSION
from cardforge.games.activity.referee.cards import PlayedCard, cards_of
from cardforge.games.activity.referee.referee import ActivityReferee
from cardforge.games.activity.referee.state import ActivityState
from cardforge.games.activity.tuning.calibration import calibrate
from cardforge.games.activity.tuning.evidence import Evidence, gather
from cardforge.games.activity.tuning.seen_terms import SeenTerms
from cardforge.model.deck import Deck, new_row
from cardforge.model.fields import Row
from cardforge.play.config import GameConfig
from cardforge.play.match import Match, as_stored
from cardforge.play.referee import PastGame
from cardforge.workspace import Workspace

POINTS = range(1, 6)
PLAYERS = 4
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
PATIENCE = 30
OFF = 2


class Score(NamedTuple):
    found: float
    """The share of the wrong terms that were moved the right way."""
    exact: float
    """The share of the wrong terms that were given their true points."""
    disturbed: float
    """The share of the right terms that were changed."""


def median_seconds(points: float) -> float:
    return 18 * 2 ** ((points - 3) / 2)


def made_up_deck(terms: int, random: Random) -> Deck:
    spec = Workspace(None).declared().spec("activity-en")
    modes = list(spec.kind.field("mode").choices)
    rows = []
    for n in range(terms):
        row: Row = {"id": f"t{n}", "card": n // 4 + 1, "term": f"term {n}"}
        drawn: Row = {"mode": random.choice(modes), "points": random.choice(POINTS)}
        rows.append(new_row(spec.kind, {**row, **drawn}))
    return Deck(spec, rows)


def true_points(deck: Deck, random: Random, off: int = OFF) -> dict[str, int]:
    truth = {term.id: term.points for card in cards_of(deck) for term in card.terms}
    for wrong in random.sample(list(truth), len(truth) // 10):
        truth[wrong] = random.choice([p for p in POINTS if abs(p - truth[wrong]) == off])
    return truth


class Playtesters:
    """People whose times follow the true points."""

    def __init__(self, deck: Deck, truth: Mapping[str, int], random: Random) -> None:
        self.deck = deck
        self.random = random
        self._groups = count(1)
        self.log_medians = {
            term: math.log(median_seconds(points)) + random.gauss(0, 0.1)
            for term, points in truth.items()
        }
        self.due = Counter(dict.fromkeys(truth, 10**9))

    def group(self) -> tuple[tuple[str, ...], float]:
        """New people's names, and their pace."""
        number = next(self._groups)
        return tuple(f"G{number}-{seat + 1}" for seat in range(PLAYERS)), self.random.gauss(0, 0.3)

    def games(self, performances: int) -> Iterator[Match[ActivityState]]:
        """Until every term has been performed so often."""
        self.due = Counter(dict.fromkeys(self.log_medians, performances))
        cards = cards_of(self.deck)
        while pile := [card for card in cards if any(self.due[term.id] for term in card.terms)]:
            self.random.shuffle(pile)
            while pile:
                yield self.game(pile, *self.group())

    def game(
        self, pile: list[PlayedCard], players: tuple[str, ...], pace: float
    ) -> Match[ActivityState]:
        """Takes its cards from the end of the pile."""
        match = Match(ActivityReferee(GameConfig("activity", players, decks=(self.deck.name,))))
        while pile and not match.is_over:
            self._turn(match, pile.pop(), pace)
        return match

    def _turn(self, match: Match[ActivityState], card: PlayedCard, pace: float) -> None:
        def do(verb: str, *values: object) -> None:
            match.restore([json.loads(json.dumps([verb, *values]))])

        do("draw", card)
        guessers = [seat for seat in range(PLAYERS) if seat != match.state.performer]
        terms = [(n, term.id) for n, term in enumerate(card.terms, 1) if self.due[term.id]]
        self.random.shuffle(terms)
        for number, term in terms:
            self.due[term] -= 1
            seconds = round(self.random.lognormvariate(self.log_medians[term] + pace, 0.7), 2)
            do("perform", number)
            do("wait", min(seconds, PATIENCE))
            if match.state.turn and seconds < PATIENCE:
                do("guessed", self.random.choice(guessers))
            if not match.state.turn:
                return
        do("end")


def synthetic_evidence(
    terms: int, performances: int, seed: int, off: int = OFF
) -> tuple[Evidence, dict[str, int]]:
    random = Random(seed)
    deck = made_up_deck(terms, random)
    truth = true_points(deck, random, off)
    matches = Playtesters(deck, truth, random).games(performances)
    games = (
        PastGame(n, LONG_AGO, each.referee.config, each.state) for n, each in enumerate(matches, 1)
    )
    return gather(deck, SeenTerms(games)), truth


def by_calibration(evidence: Evidence) -> dict[str, int]:
    return {str(each.record.row["id"]): each.proposed for each in calibrate(evidence).proposals}


def by_averaging(evidence: Evidence) -> dict[str, int]:
    """For comparison: the points nearest to the average of the times, if two or more off."""
    changes = {}
    for record in evidence.timed:
        average = fmean(each.seconds for each in record.performances)
        nearest = min(POINTS, key=lambda points: abs(math.log(median_seconds(points) / average)))
        if abs(nearest - int(record.row["points"] or 0)) >= 2:
            changes[str(record.row["id"])] = nearest
    return changes


def score(deck: Deck, truth: Mapping[str, int], changes: Mapping[str, int]) -> Score:
    points = {term: int(deck.by_id[term]["points"] or 0) for term in truth}
    wrong = [term for term in truth if truth[term] != points[term]]
    right = [term for term in truth if truth[term] == points[term]]
    after = points | dict(changes)
    return Score(
        fmean((after[t] - points[t]) * (truth[t] - points[t]) > 0 for t in wrong),
        fmean(after[term] == truth[term] for term in wrong),
        fmean(term in changes for term in right),
    )


def write_playtests(deck: Deck, performances: int, seed: int, path: Path) -> dict[str, int]:
    """Gives the true points."""
    random = Random(seed)
    truth = true_points(deck, random)
    write_games(Playtesters(deck, truth, random).games(performances), str(seed), path)
    return truth


def write_games(matches: Iterable[Match[ActivityState]], name: str, path: Path) -> None:
    games = [
        {
            "uid": f"synthetic-{name}-{number}",
            "game": "activity",
            "started": LONG_AGO.isoformat(),
            "setup": match.referee.config.to_json(),
            "actions": [as_stored(step.action) for step in match.steps],
        }
        for number, match in enumerate(matches)
    ]
    path.write_text(json.dumps({"format": FORMAT, "version": VERSION, "games": games}), "utf-8")


@click.command(help=__doc__)
@click.option("--performances", type=int, multiple=True, default=(2, 10, 15), help="Of each term.")
@click.option("--seed", type=int, default=100, help="The first of five.")
@click.option("--off", type=click.IntRange(1, 2), default=OFF, help="The wrong terms' error.")
@click.option("--write", type=(str, Path), metavar="DECK FILE", help="Only write games.")
def main(
    performances: tuple[int, ...], seed: int, off: int, write: tuple[str, Path] | None
) -> None:
    if write:
        deck = Workspace.find().declared().deck(write[0])
        write_playtests(deck, performances[-1], seed, write[1])
        return
    click.echo("Performances  Method      Wrong found  Set exactly  Right changed")
    for times in performances:
        trials = [synthetic_evidence(1_000, times, each, off) for each in range(seed, seed + 5)]
        for name, method in (("calibrate", by_calibration), ("averaging", by_averaging)):
            scores = [score(evidence.deck, truth, method(evidence)) for evidence, truth in trials]
            found, exact, disturbed = map(fmean, zip(*scores, strict=True))
            click.echo(f"{times:12}  {name:10}  {found:11.1%}  {exact:11.1%}  {disturbed:13.1%}")


if __name__ == "__main__":
    main()
