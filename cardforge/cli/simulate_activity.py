"""What `simulate activity` prints. The text is made from the JSON, so the two always agree."""

from pathlib import Path

import click

from cardforge.cli.columns import echo_table, emphasised
from cardforge.cli.figures import (
    Json,
    echo_against,
    echo_paragraph,
    estimated,
    rules_name,
    usual_table,
    verdict,
    with_interval,
)
from cardforge.games.activity import simulation as model
from cardforge.games.activity.calibration import ENOUGH_PERFORMANCES
from cardforge.games.activity.rules import LAST_SPACE, PREVIEW_SECONDS
from cardforge.games.activity.simulation import Summary
from cardforge.model.errors import counted
from cardforge.workspace.simulating import ActivitySimulation

_ALSO_ASSUMED = (
    f"Also assumed: performers take cheap terms first and switch after {model.PATIENCE} s, "
    f"players differ a little in skill, {model.SHARED_GUESSES:.0%} of guesses are shared, and a "
    f"turn costs {PREVIEW_SECONDS + model.SECONDS_BETWEEN_TURNS} s off the clock, "
    f"plus {model.SECONDS_A_GUESS} s a guess."
)
_NOT_ABOUT_TERMS = (
    "These games know a term only by its points and mode, so they say nothing about how hard "
    "any term is. Only people's playtests do: see `cardforge calibrate`."
)


def as_json(simulation: ActivitySimulation, against: Path | None) -> Json:
    tables = [_figures(summary) for summary in simulation.ours]
    for table, ours, theirs in zip(tables, simulation.ours, simulation.theirs, strict=False):
        longer = ours.minutes_over(theirs)
        table["against"] = {
            "workspace": str(against),
            **_figures(theirs),
            **estimated("difference", longer),
            "significant": longer.excludes_zero,
        }
    return {
        "game": "activity",
        "deck": simulation.evidence.deck.name,
        "seed": simulation.ours[0].table.seed,
        **usual_table(tables),
        "model": _model(simulation),
        "note": _NOT_ABOUT_TERMS,
        "tables": tables,
    }


def _figures(summary: Summary) -> Json:
    return {
        "players": summary.players,
        "variants": ["two-minute"] * summary.table.setup.two_minute,
        "games": summary.games,
        "unfinished": summary.unfinished,
        **estimated("rounds", summary.rounds),
        **estimated("minutes", summary.minutes),
        **estimated("tie_rate", summary.ties),
        **estimated("past_70_rate", summary.past_the_end),
        "seats": [estimated("win_rate", wins) for wins in summary.seat_wins],
        "favoured_seats": summary.favoured_seats,
    }


def _model(simulation: ActivitySimulation) -> Json:
    times = simulation.ours[0].table.model
    return {
        "source": "fitted" if simulation.fitted else "assumed",
        "performances": simulation.evidence.performances,
        "median_seconds": round(times.median, 2),
        "points_to_double": round(times.points_to_double, 2),
        "sigma": round(times.sigma, 3),
    }


def echo(result: Json) -> None:
    tables = result["tables"]
    games = counted(result["games"], "game") + " a row" * (len(tables) > 1)
    click.echo(emphasised(f"Activity, {games}: {result['deck']}, seed {result['seed']}") + "\n")
    header = ["Rules", "Players", "Rounds", "Minutes", "Ties", f"Past {LAST_SPACE}"]
    echo_table([*header, "Wins by seat (%)"], map(_row, tables))
    echo_paragraph(_seats(tables))
    if stopped := sum(table["unfinished"] for table in tables):
        echo_paragraph(f"Stopped unfinished after {model.TURN_LIMIT} turns: {stopped:,}.")
    if "against" in result:
        _echo_comparison(tables)
    echo_paragraph(f"{_model_text(result['model'])} {_ALSO_ASSUMED}")
    echo_paragraph(result["note"])


def _row(table: Json) -> list[object]:
    return [
        rules_name(table["variants"]),
        table["players"],
        round(table["rounds"], 1),
        round(table["minutes"]),
        f"{table['tie_rate']:4.0%}",
        f"{table['past_70_rate']:7.0%}",
        " ".join(f"{100 * seat['win_rate']:2.0f}" for seat in table["seats"]),
    ]


def _seats(tables: list[Json]) -> str:
    favoured = [
        f"seat {seat + 1} of {table['players']} wins "
        + with_interval(table["seats"][seat], "win_rate", ".0%")
        for table in tables
        for seat in table["favoured_seats"]
    ]
    if favoured:
        return f"Ahead by more than noise: {'; '.join(favoured)}."
    return "The starting player's seat comes first. No seat is ahead by more than noise."


def _echo_comparison(tables: list[Json]) -> None:
    echo_against(tables[0])
    echo_table(
        ["Rules", "Players", "Minutes there", "Difference (95% interval)", ""],
        [
            (
                rules_name(other["variants"]),
                other["players"],
                round(other["minutes"]),
                with_interval(other, "difference", "+.1f"),
                verdict(other["significant"]),
            )
            for other in (table["against"] for table in tables)
        ],
    )


def _model_text(times: Json) -> str:
    shape = (
        f"log-normal (sigma {times['sigma']:.2g}), with a median of {times['median_seconds']:.0f} "
        f"s at 3 points that doubles every {times['points_to_double']:.2g} points"
    )
    stored = counted(times["performances"], "performance")
    if times["source"] == "fitted":
        return f"Guess times are fitted to {stored} in people's playtests: {shape}."
    return (
        f"Guess times are an assumption: {shape}. They will be fitted once people's playtests "
        f"hold {ENOUGH_PERFORMANCES} performances; they hold {times['performances']:,}."
    )
