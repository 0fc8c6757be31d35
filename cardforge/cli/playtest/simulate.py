"""`simulate`: bot games."""

from pathlib import Path

import click

from cardforge.cli.common import (
    current_workspace,
    echo_output,
    format_option,
    progress_bar,
)
from cardforge.cli.playtest.options import (
    bots_seed_option,
    complete_game,
    deck_option,
    hidden_option,
    variant_option,
)
from cardforge.model.errors import CardforgeError
from cardforge.play.config import USUAL_PLAYERS, player_names
from cardforge.play.simulation import GAMES_A_ROW, MOST_GAMES, USUAL_GAMES, Request, Run
from cardforge.plugins import plugin_of, referee_of
from cardforge.system.parallel import all_cores


@click.command(epilog='Example: cardforge simulate everest --set "everest-movers steps:4 copies=5"')
@click.argument("game", metavar="GAME", shell_complete=complete_game)
@click.option(
    "--games",
    type=click.IntRange(1, MOST_GAMES),
    metavar="N",
    help=f"How many to play ({USUAL_GAMES:,}; {GAMES_A_ROW} for each row of a table).",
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
@click.option("--bot", metavar="KIND", help="Everest: random, greedy (the default) or planner.")
@hidden_option
@click.option(
    "--against",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Compare with another workspace, on the same seeds.",
)
@click.option(
    "--set",
    "changes",
    multiple=True,
    metavar='"DECK QUERY FIELD=VALUE"',
    help="Everest: try a change without making it, against the unchanged game. Repeatable.",
)
@click.option("--each-card", is_flag=True, help="Everest: rank what each card is worth in wins.")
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
    changes: tuple[str, ...],
    each_card: bool,
    seed: int,
    jobs: int | None,
    output_format: str,
) -> None:
    """Let bots play many games of everest or activity with the cards as they are now."""
    referee_of(game)
    names = None if players is None else player_names(players)
    with progress_bar() as progress:
        run = Run(games, seed, against, jobs or all_cores(), progress)
        request = Request(game, run, names, variants, sweep, decks, bot, hidden, changes, each_card)
        output = plugin_of(game).simulate(current_workspace(), request)
    if output is None:
        raise CardforgeError(f"{game} has no bots to simulate it")
    echo_output(output, output_format)
