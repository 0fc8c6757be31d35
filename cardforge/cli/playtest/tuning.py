"""`calibrate` and `report`."""

from pathlib import Path

import click

from cardforge.actions.playtesting.reporting import write_report
from cardforge.cli.common import (
    current_workspace,
    deck_argument,
    echo_json,
    echo_output,
    format_option,
    progress_bar,
)
from cardforge.cli.playtest.options import bots_seed_option
from cardforge.model.errors import CardforgeError, counted
from cardforge.play.simulation import MOST_GAMES, USUAL_GAMES, Run
from cardforge.plugins import all_plugins, plugin_of, refereed_games
from cardforge.system.parallel import all_cores


@click.command(epilog="Example: cardforge report -o friday.html")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Where to write it (output/report.html).",
)
@click.option(
    "--games",
    type=click.IntRange(0, MOST_GAMES),
    default=USUAL_GAMES,
    metavar="N",
    help=f"Bot games of Everest for each variant ({USUAL_GAMES:,}); 0 for none.",
)
@bots_seed_option
@format_option
def report(output: Path | None, games: int, seed: int, output_format: str) -> None:
    """Write one page with the findings, the balance, the playtests, the mountain and the cards.

    It needs no network and no server, so it can be sent round as it is.
    """
    ws = current_workspace()
    path = output or ws.output_dir / "report.html"
    with progress_bar() as progress:
        written, parts = write_report(ws, path, Run(games, seed, None, all_cores(), progress))
    counts = {
        "card": sum(len(deck.cards) for deck in written.decks),
        "finding": len(written.findings),
        "playtest": len(written.games),
        "flag": sum(part.flags for part in parts),
    }
    if output_format == "json":
        echo_json({"file": str(path), **{f"{noun}s": count for noun, count in counts.items()}})
    else:
        click.echo(f"Wrote {path}: {', '.join(counted(n, noun) for noun, n in counts.items())}.")


@click.command(epilog="Example: cardforge calibrate activity-en --apply")
@deck_argument
@click.option("--apply", is_flag=True, help="Make the changes, as one that `undo` takes back.")
@click.option("--times", "all_times", is_flag=True, help="List the times of every term played.")
@click.option(
    "--cards", metavar="1-54,60", default="", help="Say how many more evenings these cards need."
)
@format_option
def calibrate(deck_name: str, apply: bool, all_times: bool, cards: str, output_format: str) -> None:
    """Rank the terms whose points look wrong, and propose the changes that playtests support.

    Scripted games and games with bots never count.
    """
    ws = current_workspace()
    deck = ws.read().deck(deck_name)
    game = deck.spec.game
    for plugin in (plugin_of(game), *all_plugins()):
        if output := plugin.calibrate(ws, deck, apply=apply, all_times=all_times, cards=cards):
            echo_output(output, output_format)
            return
    hint = f"; `cardforge simulate {game}` tunes it" if game in refereed_games() else ""
    raise CardforgeError(f"{deck.name} has no terms with modes and points to calibrate{hint}")
