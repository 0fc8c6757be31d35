"""`add`, `set`, `reject`, `remove` and `swap`."""

import re
from collections.abc import Sequence

import click

from cardforge.actions.editing import rows as row_edits
from cardforge.actions.editing.reject import rejecting
from cardforge.actions.history.differences import Result
from cardforge.cli.common import (
    confirm,
    current_workspace,
    deck_argument,
    dry_run_option,
    format_option,
    say,
    warn,
    yes_option,
)
from cardforge.cli.look.browse import row_lines
from cardforge.cli.results import as_typed, echo_result, warn_of_findings
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import Row
from cardforge.model.game import SET_ASIDE
from cardforge.workspace import Workspace

_ASSIGNMENT = re.compile(r"\w[\w -]*\+?=")
_SHOWN_BEFORE_ASKING = 30
_NEAREST_SHOWN = 3


@click.command(epilog='Example: cardforge add activity-en "term=snow|globe" mode=draw points=2')
@deck_argument
@click.argument("assignments", metavar="FIELD=VALUE...", nargs=-1, required=True)
@format_option
def add(deck_name: str, assignments: tuple[str, ...], output_format: str) -> None:
    """Add one row. A split, mode or points left out are suggested, and a term joins the pool."""
    workspace = current_workspace()
    deck = workspace.store.read().deck(deck_name)
    values = row_edits.parse_values(deck.kind, assignments)
    for each in row_edits.parse_adjustments(deck.kind, assignments):
        values[each.field.name] = each.applied(values.get(each.field.name))
    result = row_edits.add(workspace, deck, values, as_typed("add", deck_name, *assignments))
    row = new_row(deck.kind, result.differences[0].after)
    if deck.with_rows([row]).pool:
        result.notes.append(f"it waits in the pool; `cardforge deal {deck_name}` makes cards")
    echo_result(result, output_format)
    warn_of_findings(workspace, deck_name, result)
    if deck.kind.role("term"):
        _say_nearest(workspace, deck, row, result.differences[0].id)


def _say_nearest(workspace: Workspace, deck: Deck, row: Row, id: str) -> None:
    from cardforge.actions.checking.nearest import Neighbours

    try:
        neighbours = Neighbours(workspace, workspace.read(), deck.name)
    except CardforgeError as error:
        warn(f"the change is saved, but could not be compared: {error}")
        return
    if found := neighbours.of(deck.split_of(row), _NEAREST_SHOWN, but=id):
        names = dict.fromkeys(f"{each.term} ({each.why})" for each in found)
        say(f"note: nearest are {', '.join(names)}")


@click.command("set", epilog="Example: cardforge set activity-en term:earworm points=5")
@deck_argument
@click.argument("words", metavar="QUERY... FIELD=VALUE...", nargs=-1, required=True)
@yes_option
@dry_run_option
@format_option
def set_fields(
    deck_name: str, words: tuple[str, ...], yes: bool, dry_run: bool, output_format: str
) -> None:
    """Change the rows that match a query.

    FIELD= alone empties a field. FIELD+=VALUE and FIELD-=VALUE add to and take from a list or a
    number.
    """
    assignments = [word for word in words if _ASSIGNMENT.match(word)]
    query = [word for word in words if word not in assignments]
    if not assignments:
        raise click.UsageError("say what to change, as FIELD=VALUE")
    if not query:
        raise click.UsageError("say which rows to change; the query not:id: matches all")
    workspace = current_workspace()
    deck = workspace.store.read().deck(deck_name)
    values = row_edits.parse_values(deck.kind, assignments)
    adjustments = row_edits.parse_adjustments(deck.kind, assignments)
    rows = row_edits.matching(deck, query)
    if not (yes or dry_run):
        _confirm_many("Change", deck, rows)
    summary = as_typed("set", deck_name, *words)
    result = row_edits.update(workspace, deck, rows, values, summary, dry_run, adjustments)
    _echo_edit(workspace, deck, result, output_format, dry_run)


@click.command(epilog='Example: cardforge reject activity-en term:earworm --reason "Too rare"')
@deck_argument
@click.argument("query", nargs=-1, required=True)
@click.option("--reason", metavar="TEXT", required=True, help="Shown if the term ever returns.")
@yes_option
@dry_run_option
@format_option
def reject(
    deck_name: str,
    query: tuple[str, ...],
    reason: str,
    yes: bool,
    dry_run: bool,
    output_format: str,
) -> None:
    """Take the matching terms off their cards, and remember them with the reason."""
    workspace = current_workspace()
    deck = workspace.store.read().deck(deck_name)
    rows = row_edits.matching(deck, query)
    rejecting(deck, rows[0], reason)  # Refuses before it asks.
    if not (yes or dry_run):
        _confirm_many("Reject", deck, rows)
    summary = as_typed("reject", deck_name, *query, "--reason", reason)
    result = row_edits.reject(workspace, deck, rows, reason, summary, dry_run)
    _echo_edit(workspace, deck, result, output_format, dry_run)


@click.command(epilog="Example: cardforge remove activity-en term:earworm")
@deck_argument
@click.argument("query", nargs=-1, required=True)
@yes_option
@dry_run_option
@format_option
def remove(
    deck_name: str, query: tuple[str, ...], yes: bool, dry_run: bool, output_format: str
) -> None:
    """Remove the rows that match a query."""
    workspace = current_workspace()
    deck = workspace.store.read().deck(deck_name)
    rows = row_edits.matching(deck, query)
    if not (yes or dry_run):
        _confirm_many("Remove", deck, rows)
    result = row_edits.remove(workspace, deck, rows, as_typed("remove", deck_name, *query), dry_run)
    _echo_edit(workspace, deck, result, output_format, dry_run)


@click.command(epilog="Example: cardforge swap activity-en earworm lighthouse")
@deck_argument
@click.argument("one", metavar="ID")
@click.argument("other", metavar="ID")
@format_option
def swap(deck_name: str, one: str, other: str, output_format: str) -> None:
    """Let two terms change cards. Name each by its id, or by the term itself."""
    workspace = current_workspace()
    result = row_edits.swap(workspace, deck_name, one, other)
    echo_result(result, output_format)
    warn_of_findings(workspace, deck_name, result)


def _echo_edit(
    workspace: Workspace, deck: Deck, result: Result, output_format: str, dry_run: bool
) -> None:
    card, status = deck.kind.role("card") or "", deck.kind.role("status") or ""
    edits = [(each.before, each.after) for each in result.differences if card and not dry_run]
    if any(old.get(card) and not new.get(card) for old, new in edits):
        result.notes.append(f"`cardforge deal {deck.name}` fills a card's holes from the pool")
    elif any(_is_released(old, new, status) and not new.get(card) for old, new in edits):
        result.notes.append(f"back in the pool; `cardforge deal {deck.name}` makes cards")
    echo_result(result, output_format, dry_run)
    warn_of_findings(workspace, deck.name, result)


def _is_released(old: Row, new: Row, status: str) -> bool:
    return status in new and old[status] in SET_ASIDE and new[status] not in SET_ASIDE


def _confirm_many(verb: str, deck: Deck, rows: Sequence[Row]) -> None:
    if len(rows) == 1:
        return
    say("\n".join(row_lines(deck, rows[:_SHOWN_BEFORE_ASKING])))
    if len(rows) > _SHOWN_BEFORE_ASKING:
        say(f"… and {counted(len(rows) - _SHOWN_BEFORE_ASKING, 'more row')}")
    confirm(
        f"{verb} these {len(rows):,} rows?",
        f"{len(rows):,} rows match; narrow the query, or add --yes to {verb.lower()} them all",
    )
