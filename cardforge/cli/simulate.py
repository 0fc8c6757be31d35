"""`simulate`: bot games."""

from pathlib import Path

import click

from cardforge.cli import simulate_activity, simulate_everest
from cardforge.cli.common import current_workspace, echo_json, format_option, progress_bar
from cardforge.cli.play_options import bots_seed_option, deck_option, hidden_option, variant_option
from cardforge.games.batches import all_cores
from cardforge.games.everest.bots import BOTS
from cardforge.games.referee import REFEREES, referee_class
from cardforge.games.sitting import USUAL_PLAYERS, Sitting, numbered_players, player_names
from cardforge.workspace import simulating
from cardforge.workspace.simulating import MOST_GAMES, USUAL_GAMES

_GAMES_A_ROW = 400


@click.command(epilog="Example: cardforge simulate everest --games 5000 --against ../before")
@click.argument("game", metavar="GAME", type=click.Choice(list(REFEREES)))
@click.option(
    "--games",
    type=click.IntRange(1, MOST_GAMES),
    metavar="N",
    help=f"How many to play ({USUAL_GAMES:,}; {_GAMES_A_ROW} for each row of a table).",
)
@click.option(
    "--players",
    metavar="NAMES|N",
    help=f"A count, or names joined by commas (Everest: {USUAL_PLAYERS}; Activity: every count).",
)
@variant_option
@click.option(
    "--sweep",
    is_flag=True,
    help="A table of every player count and variant, but for what --players and --variant fix.",
)
@deck_option
@click.option("--bot", type=click.Choice(list(BOTS)), help="Everest: who plays (greedy).")
@hidden_option
@click.option(
    "--against",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Compare with another workspace, on the same seeds.",
)
@bots_seed_option
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help="How many cores to use (all). The result is the same.",
)
@format_option
def simulate(
    game: str,
    games: int | None,
    players: str | None,
    variants: tuple[str, ...] | None,
    sweep: bool,
    decks: tuple[str, ...],
    bot: str | None,
    hidden: bool,
    against: Path | None,
    seed: int,
    jobs: int | None,
    output_format: str,
) -> None:
    """Let bots play many games of everest or activity with the cards as they are now."""
    if bot and game != "everest":
        raise click.UsageError("--bot is for everest; activity is played by a model of guess times")
    sittings = [
        Sitting(game, names, variants=chosen, decks=decks, seed=seed, hidden=hidden)
        for chosen in _variant_choices(game, variants, sweep)
        for names in _player_choices(game, players, sweep or game == "activity")
    ]
    ws = current_workspace()
    with progress_bar() as progress:
        games = games or (USUAL_GAMES if len(sittings) == 1 else _GAMES_A_ROW)
        run = simulating.Run(games, against, jobs or all_cores(), progress)
        if game == "everest":
            climbs = simulating.simulate_everest(ws, sittings, bot or "greedy", run)
            result = simulate_everest.as_json(climbs, against)
        else:
            evenings = simulating.simulate_activity(ws, sittings, run)
            result = simulate_activity.as_json(evenings, against)
    if output_format == "json":
        echo_json(result)
    else:
        (simulate_everest if game == "everest" else simulate_activity).echo(result)


def _player_choices(game: str, typed: str | None, every: bool) -> list[tuple[str, ...]]:
    if typed is not None:
        return [player_names(typed)]
    counts = referee_class(game).seats if every else [USUAL_PLAYERS]
    return [numbered_players(count) for count in counts]


def _variant_choices(
    game: str, typed: tuple[str, ...] | None, every: bool
) -> list[tuple[str, ...]]:
    if typed is not None or not every:
        return [typed or ()]
    return [(), *((name,) for name in referee_class(game).variants)]
