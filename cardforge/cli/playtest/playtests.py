"""`playtests` and `replay`, which work on the stored games."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click
import wcwidth

from cardforge.actions.playtesting.playing import speak
from cardforge.actions.playtesting.playtests import overviews, playtest_store, stored_game
from cardforge.cli.common import (
    FILE,
    Decorator,
    at_terminal,
    command,
    complete_deck,
    confirm,
    current_workspace,
    deck_argument,
    force_option,
    output_option,
    spare,
    yes_option,
)
from cardforge.cli.playtest import options
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import Field
from cardforge.play.match import as_stored
from cardforge.play.playtest import Overview
from cardforge.play.sheets import ScoreSheets, SheetOrder
from cardforge.plugins import all_plugins, plugin_of, referee_of
from cardforge.terminal.columns import table
from cardforge.terminal.output import Aside, Output

_HEADER = ("no", "game", "started", "by", "result", "players")
_NARROWEST = 10


@command("playtests", example="--game activity", has_subcommands=True)
@click.option(
    "--game",
    metavar="GAME",
    shell_complete=options.complete_refereed,
    help="List only this game's.",
)
def playtests(game: str | None) -> Output:
    """List the stored games; delete, export or import some, or make a score sheet."""
    if game is not None:
        referee_of(game)
    games = overviews(current_workspace(), game)
    return Output(games, _game_lines(games))


@command("delete", example="3", parent=playtests)
@click.argument("numbers", metavar="N...", type=int, nargs=-1, required=True)
@yes_option
def delete(numbers: tuple[int, ...], yes: bool) -> Output:
    """Delete stored games, for good."""
    numbers = tuple(dict.fromkeys(numbers))
    which = f"{'games' if len(numbers) > 1 else 'game'} {', '.join(map(str, numbers))}"
    store = playtest_store(current_workspace())
    for number in numbers:
        store.require(number)
    if not yes:
        confirm(f"Delete {which} for good?", f"`undo` cannot bring {which} back; add --yes")
    store.delete(numbers)
    return Output({"deleted": numbers}, [f"Deleted {which}."])


@command("export", example="friday.json 4 5", parent=playtests)
@click.argument("file", type=FILE)
@click.argument("numbers", metavar="[N]...", type=int, nargs=-1)
@force_option
def export(file: Path, numbers: tuple[int, ...], force: bool) -> Output:
    """Write the stored games, or those named, to a file."""
    from cardforge.actions.playtesting.playtest_files import export_games, unsaved_games

    workspace = current_workspace()
    spare(file, force, lambda: unsaved_games(workspace, file))
    count = export_games(workspace, file, numbers)
    return Output(
        {"file": str(file), "games": count}, [f"Wrote {counted(count, 'game')} to {file}."]
    )


def _group_option(help: str) -> Decorator:
    def parsed(_ctx: click.Context, _param: click.Parameter, typed: str) -> object:
        return Field("--group").parse(typed) or ""

    return click.option("--group", metavar="NAME", default="", callback=parsed, help=help)


@command("sheet", example="activity-en --cards 1-54 -o friday.xlsx", parent=playtests)
@deck_argument
@output_option("A PDF, XLSX or CSV file.", "output/GAME/DECK-sheet.pdf")
@options.cards
@options.only
@options.focus
@_group_option("Who will play: a name for the group, or the players' names joined by commas.")
@click.option("--paper", metavar="SIZE", help="For a PDF. [default: as for `print`]")
@force_option
def sheet(deck_name: str, output: Path | None, force: bool, **terms: Any) -> Output:
    """Make a score sheet for a table with printed cards and a timer."""
    order = SheetOrder(**{key: value for key, value in terms.items() if value})
    workspace = current_workspace()
    deck = workspace.read().deck(deck_name)
    sheets = _sheets_for(deck)
    path = output or workspace.output_dir / deck.spec.game / f"{deck.name}-sheet.pdf"
    spare(path, force, lambda: sheets.unsaved(path))
    return sheets.write(order, path)


def _sheets_for(deck: Deck) -> ScoreSheets:
    for plugin in (plugin_of(deck.spec.game), *all_plugins()):
        if sheets := plugin.score_sheets(current_workspace(), deck):
            return sheets
    raise CardforgeError(
        f"{deck.name} has no terms with modes and points, so it has no score sheet"
    )


@command("import", example="friday.xlsx --deck activity-en", parent=playtests)
@click.argument("file", type=FILE)
@click.option(
    "--deck", metavar="DECK", shell_complete=complete_deck, help="The deck of a score sheet."
)
@_group_option("Who played the rows of a score sheet that name no group.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
@click.option("--encoding", metavar="NAME", help="A score sheet's, if it is guessed wrongly.")
def import_file(file: Path, deck: str | None, group: str, **how: Any) -> Output:
    """Take in exported games or a score sheet, once each.

    A sheet has the columns group and term, and any of seconds, result (guessed or missed),
    verdict (easy, hard or bad) and note.
    """
    from cardforge.actions.playtesting.playtest_files import holds_games, import_games
    from cardforge.tables.read import ReadOptions

    if deck is not None and not holds_games(file):
        sheets = _sheets_for(current_workspace().read().deck(deck))
        return sheets.take_in(file, ReadOptions(**how), group)
    result = import_games(current_workspace(), file)
    others = {
        "played further": result.continued,
        "here already": result.skipped,
        "different here": result.differing,
    }
    notes = "".join(f"; {len(games):,} {what}" for what, games in others.items() if games)
    return Output(asdict(result), [f"Imported {counted(len(result.added), 'game')}{notes}."])


@command("replay", example="3")
@click.argument("number", metavar="N", type=int)
@click.option("--all", "at_once", is_flag=True, help="Print every step without waiting for a key.")
@options.language
def replay(number: int, at_once: bool, language: str | None) -> Output:
    """Step through stored game N, with the cards as they were then.

    In a terminal the arrow keys step; otherwise every step is printed. The JSON is the state
    as `play` gave it, with the game's steps and details added.
    """
    workspace = current_workspace()
    playtest = stored_game(workspace, number)
    match, referee = playtest.match, playtest.match.referee
    told = zip(match.steps, match.story(), strict=True)
    json = {
        **referee.summary(match.state),
        "playtest": playtest.overview(),
        **referee.details(match.state),
        "steps": [{"action": as_stored(step.action), "text": text} for step, text in told],
    }

    def show() -> Iterator[str]:
        speak(workspace, match, language)
        is_stepped = match.steps and at_terminal() and not (at_once or playtest.config.paper)
        if is_stepped and (screen := plugin_of(referee.config.game).screen(match)):
            screen.replay()
        else:
            yield from (f"{index:4}  {text}" for index, text in enumerate(match.story(), 1))
            yield from referee.describe(match.state)

    return Output(json, show())


def _game_lines(games: Sequence[Overview]) -> Iterator[str]:
    """Lists the games. In a terminal that is too narrow, long cells go on in the line below."""
    if not games:
        yield Aside("No game is stored yet; `cardforge play GAME` plays one.")
        return
    rows = [_row(playtest) for playtest in games]
    if sys.stdout.isatty():
        columns = zip(_HEADER, *rows, strict=True)
        widths = [max(wcwidth.width(str(cell)) for cell in cells) for cells in columns]
        room = shutil.get_terminal_size().columns - 2 * (len(widths) - 1)
        while sum(widths) > room and max(widths) > _NARROWEST:
            widths[widths.index(max(widths))] -= 1
        rows = [line for row in rows for line in zip_longest(*map(_wrapped, row, widths))]
    yield table(_HEADER, rows)


def _wrapped(cell: object, width: int) -> Sequence[object]:
    return wcwidth.wrap(cell, width) if isinstance(cell, str) else [cell]


def _row(game: Overview) -> Sequence[object]:
    started = datetime.fromisoformat(game["started"]).astimezone()
    return [
        game["number"],
        " ".join((game["game"], *game["variants"])),
        f"{started:%Y-%m-%d}",
        game["source"],
        game["result"],
        ", ".join(game["players"]),
    ]
