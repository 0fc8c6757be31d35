"""`log`, `undo`, `edition` and `diff`."""

import re
from collections.abc import Iterable
from datetime import datetime
from itertools import islice

import click

from cardforge.actions.history import editions
from cardforge.actions.history import log as history
from cardforge.actions.history.differences import net_differences
from cardforge.actions.history.log import log_of
from cardforge.cli.common import (
    complete_deck,
    current_workspace,
    deck_argument,
    dry_run_option,
    echo_json,
    format_option,
    say,
)
from cardforge.cli.results import difference_lines, differences_as_json, echo_result, tally_text
from cardforge.model.errors import counted
from cardforge.terminal.columns import echo_table, emphasised

_LINES_AN_ENTRY = 5


@click.command(epilog="Example: cardforge log activity-en term:earworm -n 5")
@click.argument("words", metavar="[N | DECK [QUERY]...]", nargs=-1, shell_complete=complete_deck)
@click.option("--limit", "-n", type=click.IntRange(1, 10**9), help="Show only the newest changes.")
@format_option
def log(words: tuple[str, ...], limit: int | None, output_format: str) -> None:
    """Show the history of changes, newest first: all, change N, or those of a deck or its rows."""
    workspace = current_workspace()
    number = int(words[0]) if len(words) == 1 and re.fullmatch(r"\d{1,18}", words[0]) else None
    if words and number is None:
        entries: Iterable[history.LogEntry] = islice(log_of(workspace, words[0], words[1:]), limit)
    else:
        entries = history.log(workspace, number, limit)
    if output_format == "json":
        echo_json([_as_json(entry) for entry in entries])
        return
    is_empty = True
    for change, undone_by, differences in entries:
        time = datetime.fromisoformat(change.time).astimezone().strftime("%Y-%m-%d %H:%M")
        state = f"  (undone by {undone_by})" if undone_by else ""
        heading = f"{change.number}  {time}  {change.author}  {change.summary}{state}"
        lines = difference_lines(differences, None if number else _LINES_AN_ENTRY, change.number)
        click.echo("\n   ".join([emphasised(heading), *lines]))
        is_empty = False
    if is_empty:
        say(f"Nothing {'of that ' if words else ''}has been changed yet.")


@click.command(epilog="Example: cardforge undo 12")
@click.argument("number", metavar="[N]", type=int, required=False)
@dry_run_option
@format_option
def undo(number: int | None, dry_run: bool, output_format: str) -> None:
    """Take back change N or, without N, your latest change; repeat it to walk back.

    An undo is a change too: undo it by its number to redo.
    """
    echo_result(history.undo(current_workspace(), number, dry_run), output_format, dry_run)


def _as_json(entry: history.LogEntry) -> dict[str, object]:
    differences = [each._asdict() for each in entry.differences]
    return {**entry.change._asdict(), "undone_by": entry.undone_by, "differences": differences}


@click.command(epilog="Example: cardforge edition activity-en spring")
@deck_argument
@click.argument("name", required=False)
@click.option("--delete", is_flag=True, help="Forget this edition.")
@format_option
def edition(deck_name: str, name: str | None, delete: bool, output_format: str) -> None:
    """Name the deck as it is now, for `diff` and `print --since`.

    Without NAME, list its editions.
    """
    workspace = current_workspace()
    if name is None:
        if delete:
            raise click.UsageError("say which edition to delete")
        dates = editions.edition_dates(workspace.read(), deck_name)
        if output_format == "json":
            echo_json([{"edition": name, "date": date} for name, date in dates.items()])
        elif dates:
            echo_table(["edition", "date"], dates.items())
        else:
            say(f"{deck_name} has no edition yet.")
        return
    if delete:
        change = editions.delete_edition(workspace, deck_name, name)
        text = f"deleted the edition '{name}' of {deck_name}"
    else:
        deck, change = editions.name_edition(workspace, deck_name, name)
        size = (len(deck.rows), "row") if deck.spec.is_table else (deck.card_count, "card")
        text = f"the edition '{name}' of {deck_name} has {counted(*size)}"
    if output_format == "json":
        echo_json({"change": change, "deck": deck_name, "edition": name})
    else:
        click.echo(f"Change {change}: {text}.")


@click.command(epilog="Example: cardforge diff activity-en --since spring")
@deck_argument
@click.option("--since", metavar="NAME", required=True, help="An edition, or a change's number.")
@format_option
def diff(deck_name: str, since: str, output_format: str) -> None:
    """Show the net changes since an edition or a change, old beside new."""
    workspace = current_workspace()
    catalog = workspace.read()
    then = editions.earlier(workspace, catalog, deck_name, since)
    differences = net_differences(then.deck, catalog.deck(deck_name))
    if output_format == "json":
        echo_json({"deck": deck_name, "since": then.name, **differences_as_json(differences)})
        return
    verdict = f"Since {then.name}: {tally_text(differences)}."
    click.echo("\n".join([*difference_lines(differences, None, None), verdict]))
