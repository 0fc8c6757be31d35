"""`new`."""

from pathlib import Path
from typing import Any

import click

from cardforge.actions.new_game.declare import new_game
from cardforge.cli.common import current_workspace, format_option, say, warn
from cardforge.cli.results import dry_run_option, echo_result, warn_of_findings
from cardforge.cli.start.importing import file_options, read_file, say_reading
from cardforge.model.errors import counted
from cardforge.tables.read import ReadOptions


@click.command(epilog="Example: cardforge new dungeon cards.xlsx")
@click.argument("game")
@file_options
@dry_run_option
@format_option
def new(
    game: str, file: Path, lang: str | None, dry_run: bool, output_format: str, **how: Any
) -> None:
    """Make a game from a spreadsheet's own columns, ready to print.

    Writes content/GAME/, with a first deck named GAME, and two templates to start from. A column
    such as qty says how many copies a card has.
    """
    workspace = current_workspace()
    result, table = new_game(workspace, game, *read_file(file), ReadOptions(lang, **how), dry_run)
    say_reading(table)
    if output_format == "json" or dry_run:
        echo_result(result, output_format, dry_run)
    else:
        for note in result.notes:
            say(f"note: {note}")
        cards = counted(result.counts["cards"], "card")
        click.echo(
            f"Change {result.change}: made {game}, with {cards}.\n"
            f"  its fields  content/{game}/game.toml\n"
            f"  its cards   content/{game}/{game}.csv\n"
            f"  its look    templates/{game}-front.toml, templates/{game}-back.toml\n"
            f"Next: cardforge print {game}"
        )
    for warning in table.grid.reading.warnings:
        warn(warning)
    warn_of_findings(workspace, game, result)
