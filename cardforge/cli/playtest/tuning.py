"""`simulate`, `report` and `calibrate`, which tell how well the games play."""

from pathlib import Path
from typing import Any

import click

from cardforge.cli.common import (
    command,
    complete_deck,
    current_workspace,
    deck_argument,
    output_option,
    progress_bar,
)
from cardforge.cli.playtest import options
from cardforge.cli.settling import with_broken_games
from cardforge.model.errors import CardforgeError, counted
from cardforge.play.config import USUAL_PLAYERS, player_names
from cardforge.play.simulation import GAMES_A_ROW, MOST_GAMES, USUAL_GAMES, Request, Run
from cardforge.plugins import all_plugins, plugin_of, referee_of, refereed_games
from cardforge.system.parallel import all_cores
from cardforge.terminal.output import Output

_seed_option = click.option(
    "--seed", type=int, default=0, metavar="N", help="Another seed gives other games."
)


@command("simulate", example='everest --set "everest-movers steps:4 copies=5"')
@click.argument("game", metavar="GAME", shell_complete=options.complete_refereed)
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
@options.variant
@click.option(
    "--sweep",
    is_flag=True,
    help="A table of every player count and variant, but for what --players and --variant fix.",
)
@options.deck
@options.rule
@click.option("--bot", metavar="KIND", help="Everest: random, greedy (the default) or planner.")
@options.hidden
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
@_seed_option
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help="How many cores to use (all). The result is the same.",
)
def simulate(
    game: str,
    games: int | None,
    players: str | None,
    against: Path | None,
    seed: int,
    jobs: int | None,
    **asked: Any,
) -> Output:
    """Let bots play many games of everest or activity with the cards as they are now."""
    referee_of(game)
    names = None if players is None else player_names(players)
    with progress_bar() as progress:
        run = Run(games, seed, against, jobs or all_cores(), progress)
        output = plugin_of(game).simulate(current_workspace(), Request(game, run, names, **asked))
    if output is None:
        raise CardforgeError(f"{game} has no bots to simulate it")
    return output


@command("report", example="-o friday.html")
@output_option("The page.", "output/report.html")
@click.option(
    "--games",
    type=click.IntRange(0, MOST_GAMES),
    default=USUAL_GAMES,
    metavar="N",
    help=f"Bot games of Everest for each variant ({USUAL_GAMES:,}); 0 for none.",
)
@click.option(
    "--deck", "board", metavar="ROUTE", shell_complete=complete_deck, help="Only this mountain."
)
@_seed_option
@click.option("--names", is_flag=True, help="Show the players' names, in place of numbers.")
def report(output: Path | None, games: int, board: str | None, seed: int, names: bool) -> Output:
    """Write one page with the findings, the balance, the playtests, the mountain and the cards.

    It needs no network and no server, so it can be sent round as it is.
    """
    from cardforge.actions.playtesting.reporting import write_report

    workspace = current_workspace()
    path = output or workspace.output_dir / "report.html"
    with progress_bar() as progress:
        run = Run(games, seed, None, all_cores(), progress)
        written, parts = write_report(workspace, path, run, board, names)
    counts = {
        "card": sum(len(deck.cards) for deck in written.decks),
        "finding": len(written.findings),
        "playtest": len(written.games),
        "flag": sum(part.flags for part in parts),
    }
    wrote = Output(
        {"file": str(path), **{f"{noun}s": count for noun, count in counts.items()}},
        [f"Wrote {path}: {', '.join(counted(n, noun) for noun, n in counts.items())}."],
    )
    return with_broken_games(wrote, written.catalog)


@command("calibrate", example="activity-en --apply")
@deck_argument
@click.option("--apply", is_flag=True, help="Make the changes, as one that `undo` takes back.")
@click.option("--times", "all_times", is_flag=True, help="List the times of every term played.")
@click.option(
    "--cards", metavar="1-54,60", default="", help="Say how many more evenings these cards need."
)
def calibrate(deck_name: str, **asked: Any) -> Output:
    """Rank the terms whose points look wrong, and propose the changes that playtests support.

    Scripted games and games with bots never count.
    """
    workspace = current_workspace()
    deck = workspace.read().deck(deck_name)
    game = deck.spec.game
    for plugin in (plugin_of(game), *all_plugins()):
        if output := plugin.calibrate(workspace, deck, **asked):
            return output
    hint = f"; `cardforge simulate {game}` tunes it" if game in refereed_games() else ""
    raise CardforgeError(f"{deck.name} has no terms with modes and points to calibrate{hint}")
