"""`init` and `decks`."""

from pathlib import Path

import click

from cardforge.actions.editing import decks as managing
from cardforge.actions.history.differences import Result
from cardforge.cli.common import (
    confirm,
    current_workspace,
    deck_argument,
    echo_json,
    format_option,
    say,
    yes_option,
)
from cardforge.model.deck import Deck
from cardforge.model.errors import counted
from cardforge.terminal.columns import echo_table

_COLUMNS = ("name", "game", "language", "cards", "rows", "pool")


@click.command(epilog="Example: cardforge init my-games")
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
@format_option
@click.pass_context
def init(ctx: click.Context, folder: Path, output_format: str) -> None:
    """Make a workspace holding both games, in DIR or here."""
    folder = Path(ctx.find_root().params["directory"] or "") / folder
    workspace = managing.init(folder)
    names = workspace.declared().deck_names
    if output_format == "json":
        echo_json({"workspace": str(workspace.root), "decks": names})
    else:
        click.echo(f"Made a workspace in {workspace.root} with {', '.join(names)}.")
        say("In that folder, `cardforge build` writes everything to print.")
        say("To share it through git, run `cardforge git-setup` in each clone.")


@click.group(invoke_without_command=True, epilog="Example: cardforge decks rename party birthday")
@format_option
@click.pass_context
def decks(ctx: click.Context, output_format: str) -> None:
    """List the decks; rename or delete one."""
    if ctx.invoked_subcommand:
        return
    catalog = current_workspace().read()
    overviews = [_overview(catalog.deck(name)) for name in catalog.deck_names]
    if output_format == "json":
        echo_json([dict(zip(_COLUMNS, each, strict=True)) for each in overviews])
    else:
        echo_table(_COLUMNS, overviews)


@decks.command(epilog="Example: cardforge decks rename party birthday")
@deck_argument
@click.argument("new_name", metavar="NAME")
@format_option
def rename(deck_name: str, new_name: str, output_format: str) -> None:
    """Give a deck, and its file, another name."""
    result = managing.rename_deck(current_workspace(), deck_name, new_name)
    _echo_change(result, f"renamed {deck_name} to {new_name}", output_format)


@decks.command(epilog="Example: cardforge decks delete party --yes")
@deck_argument
@yes_option
@format_option
def delete(deck_name: str, yes: bool, output_format: str) -> None:
    """Delete a deck. `undo` brings it back."""
    workspace = current_workspace()
    rows = counted(len(workspace.store.read().deck(deck_name).rows), "row")
    if not yes:
        confirm(f"Delete {deck_name} ({rows})?", f"{deck_name} has {rows}; add --yes to delete it")
    _echo_change(managing.delete_deck(workspace, deck_name), f"deleted {deck_name}", output_format)


def _overview(deck: Deck) -> tuple[object, ...]:
    spec = deck.spec
    return spec.name, spec.game, spec.language, deck.card_count, len(deck.rows), len(deck.pool)


def _echo_change(result: Result, done: str, output_format: str) -> None:
    if output_format == "json":
        echo_json({"change": result.change})
    else:
        click.echo(f"Change {result.change}: {done}.")
