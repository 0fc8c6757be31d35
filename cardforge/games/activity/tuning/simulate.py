"""`simulate activity`: games on the referee's engine, with guess times drawn from a model.

They show what the points and the rules do to a game. The model knows a term only by its points
and its mode, so they cannot show how hard any term is.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from typing import NamedTuple

from cardforge.actions.playtesting.playtests import stored_games
from cardforge.actions.playtesting.simulating import run_trials, warn_of_findings
from cardforge.games.activity.referee import rules
from cardforge.games.activity.referee.cards import PlayedCard, cards_of, chosen_deck
from cardforge.games.activity.referee.referee import ActivityReferee
from cardforge.games.activity.referee.rules import LAST_SPACE, PREVIEW_SECONDS, Ruleset
from cardforge.games.activity.referee.state import GUESSED, ActivityState, Turn
from cardforge.games.activity.tuning.calibration import ENOUGH_PERFORMANCES, calibrate
from cardforge.games.activity.tuning.evidence import Evidence, gather
from cardforge.games.activity.tuning.guess_times import ASSUMED, GuessTimes
from cardforge.games.activity.tuning.seen_terms import SeenTerms
from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError, counted
from cardforge.play.batches import generator
from cardforge.play.referee import Action
from cardforge.play.simulation import (
    Estimate,
    Request,
    Simulation,
    against_heading,
    difference_json,
    estimated,
    mean,
    rules_name,
    share,
    tables_json,
    verdict,
    with_interval,
)
from cardforge.terminal.columns import emphasised, table
from cardforge.terminal.output import Json, Output, paragraph
from cardforge.workspace import Workspace

PATIENCE = 30
"""Seconds after which a performer tries another term."""
SECONDS_A_GUESS, SECONDS_BETWEEN_TURNS = 5, 15
"""Assumed, for moving the pieces and handing on."""
SKILL_SPREAD = 0.3
"""Assumed: the standard deviation of the logarithm of how often a player guesses first."""
SHARED_GUESSES = 0.1
"""Assumed: how often a second player calls the term at the same moment."""
TURN_LIMIT = 500

# In standard errors. The usual 2 would find some favoured seat among 52 in most runs.
_BEYOND_LUCK = 3.3

_ALSO_ASSUMED = (
    f"Also assumed: performers take cheap terms first and switch after {PATIENCE} s, "
    f"players differ a little in skill, {SHARED_GUESSES:.0%} of guesses are shared, and a "
    f"turn costs {PREVIEW_SECONDS + SECONDS_BETWEEN_TURNS} s off the clock, "
    f"plus {SECONDS_A_GUESS} s a guess."
)
_NOT_ABOUT_TERMS = (
    "These games know a term only by its points and mode, so they say nothing about how hard "
    "any term is. Only people's playtests do: see `cardforge calibrate`."
)


class Evening(NamedTuple):
    turns: int
    seconds: float
    top_score: int
    winners: tuple[int, ...]
    """None of the seats, for a game that reached the limit of turns."""


class _Audience:
    """Everyone but the performer. The more skilled call a term more often."""

    def __init__(self, skills: Sequence[float], performer: int) -> None:
        self._seats = [seat for seat in range(len(skills)) if seat != performer]
        self._bounds = list(accumulate(skills[seat] for seat in self._seats))

    def guessers(self, luck: Random) -> tuple[int, ...]:
        calls = 2 if luck.random() < SHARED_GUESSES else 1
        return tuple(set(luck.choices(self._seats, cum_weights=self._bounds, k=calls)))


@dataclass(frozen=True)
class ActivityTrial:
    """Everything about a simulated game but its number."""

    setup: Ruleset
    cards: Sequence[PlayedCard]
    model: GuessTimes
    seed: int

    def __call__(self, number: int) -> Evening:
        pile = self._pile(generator(self.seed, number, "shuffles"))
        luck = generator(self.seed, number, "guesses")
        skills = [luck.lognormvariate(0, SKILL_SPREAD) for _ in range(self.setup.seats)]
        audiences = [_Audience(skills, performer) for performer in range(self.setup.seats)]
        state = rules.start(self.setup)
        while not state.over and len(state.past) < TURN_LIMIT:
            self._play_turn(state, next(pile), audiences[state.performer], luck)
        seconds = sum(map(_duration, state.past))
        return Evening(len(state.past), seconds, max(state.scores), tuple(state.winners))

    def _pile(self, random: Random) -> Iterator[PlayedCard]:
        remaining: list[PlayedCard] = []
        while True:
            remaining = remaining or list(self.cards)
            yield remaining.pop(random.randrange(len(remaining)))

    def _play_turn(
        self, state: ActivityState, card: PlayedCard, audience: _Audience, luck: Random
    ) -> None:
        """Performs cheap terms first. A slow one waits until the others have had their try."""
        setup, model = self.setup, self.model
        rules.advance(setup, state, Action("draw", (card,)))
        to_go = deque(
            (number, luck.lognormvariate(model.log_median(term.points, term.mode), model.sigma))
            for number, term in enumerate(card.terms, 1)
        )
        while state.turn:
            number, needed = to_go.popleft()
            rules.advance(setup, state, Action("perform", (number,)))
            rules.advance(setup, state, Action("wait", (min(needed, PATIENCE),)))
            if needed > PATIENCE:
                to_go.append((number, needed - PATIENCE))
            elif state.turn:
                rules.advance(setup, state, Action("guessed", audience.guessers(luck)))


def _duration(turn: Turn) -> float:
    guesses = sum(attempt.ending == GUESSED for attempt in turn.attempts)
    pauses = PREVIEW_SECONDS + guesses * SECONDS_A_GUESS + SECONDS_BETWEEN_TURNS
    return turn.elapsed + pauses


class Evenings:
    """The figures of one row's games."""

    def __init__(self, trial: ActivityTrial, evenings: Sequence[Evening]) -> None:
        self.trial, self.evenings = trial, evenings
        self.games, self.players = games, players = len(evenings), trial.setup.seats
        self.variants = ["two-minute"] if trial.setup.two_minute else []
        self.unfinished = sum(not each.winners for each in evenings)
        self.rounds = mean([each.turns / players for each in evenings])
        self.minutes = mean([each.seconds / 60 for each in evenings])
        self.ties = share(sum(len(each.winners) > 1 for each in evenings), games)
        self.past_the_end = share(sum(each.top_score > LAST_SPACE for each in evenings), games)
        # A tie is split.
        self.seat_wins = [
            share(sum(1 / len(each.winners) for each in evenings if seat in each.winners), games)
            for seat in range(players)
        ]
        # Ahead by more than the luckiest of so many equal seats would be.
        fair = 1 / players
        bound = fair + _BEYOND_LUCK * math.sqrt(fair * (1 - fair) / games)
        self.favoured_seats = [seat for seat, won in enumerate(self.seat_wins) if won.value > bound]

    def minutes_over(self, other: "Evenings") -> Estimate:
        pairs = zip(self.evenings, other.evenings, strict=True)
        return mean([(ours.seconds - theirs.seconds) / 60 for ours, theirs in pairs])


def simulate(ws: Workspace, request: Request) -> Output:
    """Plays every row with one deck, and both workspaces with this one's guess times."""
    if request.bot:
        raise CardforgeError("--bot is for everest; activity is played by a model of guess times")
    configs, run = request.configs(ActivityReferee, every_count=True), request.run
    if len(request.decks) > 1:
        raise CardforgeError("Activity is played with one deck")
    catalog = ws.read()
    deck = chosen_deck(catalog, request.decks[0] if request.decks else None)
    evidence = gather(deck, SeenTerms.of(stored_games(ws, "activity")))
    times = calibrate(evidence).model or ASSUMED

    def trials_of(catalog: Catalog) -> list[ActivityTrial]:
        cards = cards_of(chosen_deck(catalog, deck.name))
        rulesets = (Ruleset(len(each.players), "two-minute" in each.variants) for each in configs)
        return [ActivityTrial(ruleset, cards, times, run.seed) for ruleset in rulesets]

    warn_of_findings(ws, catalog, [deck])
    found = run_trials(catalog, trials_of, Evenings, run), evidence
    return Output(_as_json(*found), _as_text(*found))


def _as_json(simulation: Simulation[Evenings], evidence: Evidence) -> Json:
    trial = simulation.ours[0].trial
    head = {"game": "activity", "deck": evidence.deck.name, "seed": trial.seed}
    source = "assumed" if trial.model is ASSUMED else "fitted"
    model = {"source": source, "performances": evidence.performances, **trial.model.figures}
    return head | tables_json(
        simulation, _figures, _differences, model=model, note=_NOT_ABOUT_TERMS
    )


def _differences(ours: Evenings, theirs: Evenings) -> Json:
    return difference_json(ours.minutes_over(theirs))


def _figures(summary: Evenings) -> Json:
    return {
        "players": summary.players,
        "variants": summary.variants,
        "games": summary.games,
        "unfinished": summary.unfinished,
        **estimated("rounds", summary.rounds),
        **estimated("minutes", summary.minutes),
        **estimated("tie_rate", summary.ties),
        **estimated("past_70_rate", summary.past_the_end),
        "seats": [estimated("win_rate", wins) for wins in summary.seat_wins],
        "favoured_seats": summary.favoured_seats,
    }


def _as_text(simulation: Simulation[Evenings], evidence: Evidence) -> Iterator[str]:
    rows, trial = simulation.ours, simulation.ours[0].trial
    games = counted(rows[0].games, "game") + (" a row" if len(rows) > 1 else "")
    yield emphasised(f"Activity, {games}: {evidence.deck.name}, seed {trial.seed}") + "\n"
    header = ["Rules", "Players", "Rounds", "Minutes", "Ties", f"Past {LAST_SPACE}"]
    yield table([*header, "Wins by seat (%)"], map(_row, rows))
    yield paragraph(_seats(rows))
    if stopped := sum(row.unfinished for row in rows):
        yield paragraph(f"Stopped unfinished after {TURN_LIMIT} turns: {stopped:,}.")
    if simulation.theirs:
        yield against_heading(simulation.against)
        header = ["Rules", "Players", "Minutes there", "Difference (95% interval)", ""]
        yield table(header, (_compared(*pair) for pair in simulation.pairs))
    yield paragraph(f"{_model_text(trial.model, evidence.performances)} {_ALSO_ASSUMED}")
    yield paragraph(_NOT_ABOUT_TERMS)


def _row(row: Evenings) -> list[object]:
    return [
        rules_name(row.variants),
        row.players,
        round(row.rounds.value, 1),
        round(row.minutes.value),
        f"{row.ties.value:4.0%}",
        f"{row.past_the_end.value:7.0%}",
        " ".join(f"{100 * wins.value:2.0f}" for wins in row.seat_wins),
    ]


def _seats(rows: list[Evenings]) -> str:
    favoured = [
        f"seat {seat + 1} of {row.players} wins {with_interval(row.seat_wins[seat], '.0%')}"
        for row in rows
        for seat in row.favoured_seats
    ]
    if favoured:
        return f"Ahead by more than noise: {'; '.join(favoured)}."
    return "The starting player's seat comes first. No seat is ahead by more than noise."


def _compared(ours: Evenings, theirs: Evenings) -> list[object]:
    longer = ours.minutes_over(theirs)
    setting = rules_name(theirs.variants), theirs.players
    return [*setting, round(theirs.minutes.value), with_interval(longer, "+.1f"), verdict(longer)]


def _model_text(times: GuessTimes, performances: int) -> str:
    shape = (
        f"log-normal (sigma {times.sigma:.2g}), with a median of {times.median:.0f} "
        f"s at 3 points that doubles every {times.points_to_double:.2g} points"
    )
    if times is not ASSUMED:
        stored = counted(performances, "performance")
        return f"Guess times are fitted to {stored} in people's playtests: {shape}."
    return (
        f"Guess times are an assumption: {shape}. They will be fitted once people's playtests "
        f"hold {ENOUGH_PERFORMANCES} performances; they hold {performances:,}."
    )
