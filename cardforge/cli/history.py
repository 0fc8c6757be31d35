"""The commands under "History": `log`, `undo`, `edition` and `diff`."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice

import click

from cardforge.actions.history import editions
from cardforge.actions.history.differences import net_differences
from cardforge.actions.history.log import LogEntry, log, log_of, undo
from cardforge.cli.common import (
    command,
    complete_deck,
    complete_edition,
    current_workspace,
    deck_argument,
    dry_run_option,
    edition_option,
)
from cardforge.cli.results import change_output, difference_lines, differences_as_json, tally_text
from cardforge.model.errors import counted
from cardforge.terminal.columns import emphasised, table
from cardforge.terminal.output import Aside, Json, Output

_LINES_AN_ENTRY = 5


@command("log", example="activity-en term:earworm -n 5")
@click.argument("words", metavar="[N | DECK [QUERY]...]", nargs=-1, shell_complete=complete_deck)
@click.option("--limit", "-n", type=click.IntRange(1, 10**9), help="Show only the newest changes.")
def show_log(words: tuple[str, ...], limit: int | None) -> Output:
    """Show the history of changes, newest first: all, change N, or those of a deck or its rows."""
    workspace = current_workspace()
    number = int(words[0]) if len(words) == 1 and re.fullmatch(r"\d{1,18}", words[0]) else None
    if words and number is None:
        entries: Iterable[LogEntry] = islice(log_of(workspace, words[0], words[1:]), limit)
    else:
        entries = log(workspace, number, limit)
    nothing = f"Nothing {'of that ' if words else ''}has been changed yet."
    most = None if number else _LINES_AN_ENTRY
    return Output(map(_entry_as_json, entries), _log_lines(entries, most, nothing))


def _entry_as_json(entry: LogEntry) -> Json:
    differences = [each._asdict() for each in entry.differences]
    return {**entry.change._asdict(), "undone_by": entry.undone_by, "differences": differences}


def _log_lines(entries: Iterable[LogEntry], most: int | None, nothing: str) -> Iterator[str]:
    is_empty = True
    for change, undone_by, differences in entries:
        time = datetime.fromisoformat(change.time).astimezone().strftime("%Y-%m-%d %H:%M")
        state = f"  (undone by {undone_by})" if undone_by else ""
        heading = f"{change.number}  {time}  {change.author}  {change.summary}{state}"
        lines = difference_lines(differences, most, change.number)
        if len(differences) > _LINES_AN_ENTRY:
            lines.insert(0, tally_text(differences))
        yield "\n   ".join([emphasised(heading), *lines])
        is_empty = False
    if is_empty:
        yield Aside(nothing)


@command("undo", example="12")
@click.argument("number", metavar="[N]", type=int, required=False)
@dry_run_option
def undo_change(number: int | None, dry_run: bool) -> Output:
    """Take back change N or, without N, your latest change; repeat it to walk back.

    An undo is a change too: undo it by its number to redo.
    """
    return change_output(undo(current_workspace(), number, dry_run), dry_run)


@command("edition", example="activity-en spring")
@deck_argument
@click.argument("name", required=False, shell_complete=complete_edition)
@click.option("--delete", is_flag=True, help="Forget this edition.")
def edition(deck_name: str, name: str | None, delete: bool) -> Output:
    """Name the deck as it is now, for `diff` and `print --since`.

    Without NAME, list its editions.
    """
    workspace = current_workspace()
    if name is None:
        if delete:
            raise click.UsageError("say which edition to delete")
        dates = editions.edition_dates(workspace.read(), deck_name)
        none = Aside(f"{deck_name} has no edition yet.")
        text = table(["edition", "date"], dates.items()) if dates else none
        return Output([{"edition": name, "date": date} for name, date in dates.items()], [text])
    if delete:
        change = editions.delete_edition(workspace, deck_name, name)
        text = f"deleted the edition '{name}' of {deck_name}"
    else:
        deck, change = editions.name_edition(workspace, deck_name, name)
        size = (len(deck.rows), "row") if deck.spec.is_table else (deck.card_count, "card")
        text = f"the edition '{name}' of {deck_name} has {counted(*size)}"
    return Output(
        {"change": change, "deck": deck_name, "edition": name}, [f"Change {change}: {text}."]
    )


@command("diff", example="activity-en --since spring")
@deck_argument
@edition_option("--since", "An edition, or a change's number.", required=True)
@edition_option("--until", "Another, in place of the deck as it is.")
def diff(deck_name: str, since: str, until: str | None) -> Output:
    """Show the net changes since an edition or a change, old beside new."""
    workspace = current_workspace()
    catalog = workspace.read()
    then = editions.earlier(workspace, catalog, deck_name, since)
    later = editions.earlier(workspace, catalog, deck_name, until) if until else None
    differences = net_differences(then.deck, later.deck if later else catalog.deck(deck_name))
    span = f"From {then.name} to {later.name}" if later else f"Since {then.name}"
    names = {"deck": deck_name, "since": then.name, "until": later and later.name}
    return Output(
        {**names, **differences_as_json(differences)},
        ["\n".join([f"{span}: {tally_text(differences)}.", *difference_lines(differences)])],
    )
