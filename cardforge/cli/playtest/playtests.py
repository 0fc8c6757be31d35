"""`playtests` and `replay`: the stored games."""

import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click
import wcwidth

from cardforge.actions.playtesting.playtests import playtest_store, stored_game, stored_games
from cardforge.cli.common import (
    complete_deck,
    current_workspace,
    deck_argument,
    echo_json,
    format_option,
    say,
)
from cardforge.cli.playtest.options import (
    cards_option,
    complete_game,
    focus_option,
    language_option,
    only_option,
)
from cardforge.model.errors import counted
from cardforge.model.fields import Field
from cardforge.play.match import as_stored
from cardforge.play.playtest import AnyPlaytest
from cardforge.plugins import plugin_of, referee_of
from cardforge.terminal.columns import echo_table
from cardforge.terminal.output import shortest

_FILE = click.Path(dir_okay=False, path_type=Path)
_HEADER = ("no", "game", "started", "by", "result", "players")
_NARROWEST = 10
_AN_EVENING = 100
"""A sheet with more cards than this is for more than one."""


@click.group(invoke_without_command=True, epilog="Example: cardforge playtests --game activity")
@click.option("--game", metavar="GAME", shell_complete=complete_game, help="List only this game's.")
@format_option
@click.pass_context
def playtests(ctx: click.Context, game: str | None, output_format: str) -> None:
    """List the stored games; delete, export or import some, or make a score sheet."""
    if ctx.invoked_subcommand:
        return
    if game is not None:
        referee_of(game)
    games = list(stored_games(current_workspace(), game))
    if output_format == "json":
        echo_json([each.overview() for each in games])
    elif games:
        _echo_games(games)
    else:
        say("No game is stored yet; `cardforge play GAME` plays one.")


@playtests.command(epilog="Example: cardforge playtests delete 3")
@click.argument("numbers", metavar="N...", type=int, nargs=-1, required=True)
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(numbers: tuple[int, ...], yes: bool) -> None:
    """Delete stored games, for good."""
    numbers = tuple(dict.fromkeys(numbers))
    which = f"{'games' if len(numbers) > 1 else 'game'} {', '.join(map(str, numbers))}"
    if not yes and sys.stdin.isatty():
        click.confirm(f"Delete {which} for good?", abort=True, err=True)
    playtest_store(current_workspace()).delete(numbers)
    click.echo(f"Deleted {which}.")


@playtests.command(epilog="Example: cardforge playtests export friday.json 4 5")
@click.argument("file", type=_FILE)
@click.argument("numbers", metavar="[N]...", type=int, nargs=-1)
@format_option
def export(file: Path, numbers: tuple[int, ...], output_format: str) -> None:
    """Write the stored games, or those named, to a file."""
    from cardforge.actions.playtesting.playtest_files import export_games

    count = export_games(current_workspace(), file, numbers)
    if output_format == "json":
        echo_json({"file": str(file), "games": count})
    else:
        click.echo(f"Wrote {counted(count, 'game')} to {file}.")


def _group_option(help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def parsed(_ctx: click.Context, _param: click.Parameter, typed: str) -> object:
        return Field("--group").parse(typed) or ""

    return click.option("--group", metavar="NAME", default="", callback=parsed, help=help)


@playtests.command(
    epilog="Example: cardforge playtests sheet activity-en --cards 1-54 -o friday.xlsx"
)
@deck_argument
@click.option(
    "-o",
    "--output",
    type=_FILE,
    help="A PDF, XLSX or CSV file. [default: output/GAME/DECK-sheet.pdf]",
)
@cards_option
@only_option
@focus_option
@_group_option("Who will play: a name for the group, or the players' names joined by commas.")
@click.option("--paper", metavar="SIZE", help="For a PDF. [default: as for `print`]")
@format_option
def sheet(deck_name: str, output: Path | None, output_format: str, **terms: Any) -> None:
    """Make a score sheet for a table with printed cards and a timer."""
    from cardforge.actions.playtesting.score_sheets import write_sheet
    from cardforge.play.sheets import SheetOrder

    order = SheetOrder(**{key: value for key, value in terms.items() if value})
    path, cards = write_sheet(current_workspace(), deck_name, order, output)
    if output_format == "json":
        echo_json({"file": str(path), "cards": cards})
        return
    click.echo(f"{shortest(path)}: a score sheet for {counted(len(cards), 'card')}")
    if order.focus:
        click.echo(f"Play these cards: {','.join(map(str, cards))}")
    elif len(cards) > _AN_EVENING:
        say("An evening gets through about 80 cards; --cards or --focus chooses them.")


@playtests.command(
    "import", epilog="Example: cardforge playtests import friday.xlsx --deck activity-en"
)
@click.argument("file", type=_FILE)
@click.option(
    "--deck", metavar="DECK", shell_complete=complete_deck, help="The deck of a score sheet."
)
@_group_option("Who played the rows of a score sheet that name no group.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
@click.option("--encoding", metavar="NAME", help="A score sheet's, if it is guessed wrongly.")
@format_option
def import_file(file: Path, deck: str | None, group: str, output_format: str, **how: Any) -> None:
    """Take in the games of an exported file, or the rows of a score sheet, once each.

    A sheet has the columns group and term, and any of seconds, result (guessed or missed),
    verdict (easy, hard or bad) and note.
    """
    from cardforge.actions.playtesting.playtest_files import holds_games, import_games

    if deck is not None and not holds_games(file):
        _import_sheet(file, deck, group, output_format, **how)
        return
    result = import_games(current_workspace(), file)
    if output_format == "json":
        echo_json(asdict(result))
        return
    others = {
        "played further": result.continued,
        "here already": result.skipped,
        "different here": result.differing,
    }
    notes = "".join(f"; {len(games):,} {what}" for what, games in others.items() if games)
    click.echo(f"Imported {counted(len(result.added), 'game')}{notes}.")


def _import_sheet(file: Path, deck: str, group: str, output_format: str, **how: Any) -> None:
    from cardforge.actions.playtesting.score_sheets import import_sheet
    from cardforge.tables.read import ReadOptions

    result = import_sheet(current_workspace(), deck, file, ReadOptions(**how), group)
    if output_format == "json":
        echo_json(asdict(result))
        return
    known = f"; {result.known_rows:,} here already" if result.known_rows else ""
    groups = f" of {counted(len(result.added), 'group')}" if result.added else ""
    click.echo(f"Imported {counted(result.rows, 'row')}{groups}{known}.")


@click.command(epilog="Example: cardforge replay 3")
@click.argument("number", metavar="N", type=int)
@click.option("--all", "at_once", is_flag=True, help="Print every step without waiting for a key.")
@language_option
@format_option
def replay(number: int, at_once: bool, language: str | None, output_format: str) -> None:
    """Step through stored game N, with the cards as they were then.

    In a terminal the arrow keys step; otherwise every step is printed. The JSON is the state
    as `play` gave it, with the game's steps and details added.
    """
    from cardforge.actions.playtesting.playing import speak

    ws = current_workspace()
    playtest = stored_game(ws, number)
    match, referee = playtest.match, playtest.match.referee
    if output_format != "json":
        speak(ws, match, language)
    story = match.story()
    is_stepped = (
        not (at_once or playtest.config.paper)
        and match.steps
        and sys.stdin.isatty()
        and sys.stdout.isatty()
    )
    if output_format == "json":
        told = zip(match.steps, story, strict=True)
        steps = [{"action": as_stored(step.action), "text": text} for step, text in told]
        additions = {"playtest": playtest.overview(), **referee.details(match.state)}
        echo_json({**referee.summary(match.state), **additions, "steps": steps})
    elif is_stepped and (screen := plugin_of(referee.config.game).screen(match)):
        screen.replay()
    else:
        lines = (f"{index:4}  {text}" for index, text in enumerate(story, 1))
        click.echo("\n".join([*lines, *referee.describe(match.state)]))


def _echo_games(games: Sequence[AnyPlaytest]) -> None:
    """In a terminal too narrow for one line a game, long cells go on in the line below."""
    rows = [_row(playtest) for playtest in games]
    if sys.stdout.isatty():
        columns = zip(_HEADER, *rows, strict=True)
        widths = [max(wcwidth.width(str(cell)) for cell in cells) for cells in columns]
        room = shutil.get_terminal_size().columns - 2 * (len(widths) - 1)
        while sum(widths) > room and max(widths) > _NARROWEST:
            widths[widths.index(max(widths))] -= 1
        rows = [line for row in rows for line in zip_longest(*map(_wrapped, row, widths))]
    echo_table(_HEADER, rows)


def _wrapped(cell: object, width: int) -> Sequence[object]:
    return wcwidth.wrap(cell, width) if isinstance(cell, str) else [cell]


def _row(playtest: AnyPlaytest) -> Sequence[object]:
    config, match = playtest.config, playtest.match
    started = datetime.fromisoformat(playtest.started).astimezone()
    return [
        playtest.number,
        " ".join((config.game, *config.variants)),
        f"{started:%Y-%m-%d}",
        config.source,
        match.referee.standing(match.state),
        ", ".join(config.players),
    ]
