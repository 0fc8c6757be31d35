"""`add`, `set`, `reject`, `remove` and `swap`."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import click

from cardforge.actions.editing.reject import rejecting
from cardforge.actions.editing.rows import (
    add,
    matching,
    parse_adjustments,
    parse_values,
    reject,
    remove,
    swap,
    update,
)
from cardforge.actions.history.differences import Result
from cardforge.cli.common import (
    confirm,
    current_workspace,
    deck_argument,
    dry_run_option,
    note,
    prints_output,
    say,
    warning,
    yes_option,
)
from cardforge.cli.results import as_typed, change_output, findings_after, row_table
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import CardforgeError, and_more
from cardforge.model.fields import Row
from cardforge.model.game import SET_ASIDE
from cardforge.terminal.output import Output
from cardforge.workspace import Workspace

_ASSIGNMENT = re.compile(r"\w[\w -]*\+?=")
_SHOWN_BEFORE_ASKING = 30
_NEAREST_SHOWN = 3


@click.command(
    "add", epilog='Example: cardforge add activity-en "term=snow|globe" mode=draw points=2'
)
@deck_argument
@click.argument("assignments", metavar="FIELD=VALUE...", nargs=-1, required=True)
@prints_output
def add_row(deck_name: str, assignments: tuple[str, ...]) -> Output:
    """Add one row. A split, mode or points left out are suggested, and a term joins the pool."""
    workspace = current_workspace()
    deck = workspace.store.read().deck(deck_name)
    values = parse_values(deck.kind, assignments)
    for each in parse_adjustments(deck.kind, assignments):
        values[each.field.name] = each.applied(values.get(each.field.name))
    result = add(workspace, deck, values, as_typed("add", deck_name, *assignments))
    row = new_row(deck.kind, result.differences[0].after)
    if deck.with_rows([row]).pool:
        result.notes.append(f"it waits in the pool; `cardforge deal {deck_name}` makes cards")
    nearest = _nearest_terms(workspace, deck, row, result.differences[0].id)
    warnings = findings_after(workspace, deck_name, result)
    return change_output(result, messages=chain(warnings, nearest))


def _nearest_terms(workspace: Workspace, deck: Deck, row: Row, id: str) -> Iterator[str]:
    if not deck.kind.role("term"):
        return
    from cardforge.actions.checking.nearest import Neighbours

    try:
        neighbours = Neighbours(workspace, workspace.read(), deck.name)
    except CardforgeError as error:
        yield warning(f"the change is saved, but could not be compared: {error}")
        return
    if found := neighbours.of(deck.split_of(row), _NEAREST_SHOWN, but=id):
        names = dict.fromkeys(f"{each.term} ({each.why})" for each in found)
        yield note(f"nearest are {', '.join(names)}")


@click.command("set", epilog="Example: cardforge set activity-en term:earworm points=5")
@deck_argument
@click.argument("words", metavar="QUERY... FIELD=VALUE...", nargs=-1, required=True)
@yes_option
@dry_run_option
@prints_output
def set_fields(deck_name: str, words: tuple[str, ...], yes: bool, dry_run: bool) -> Output:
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
    values = parse_values(deck.kind, assignments)
    adjustments = parse_adjustments(deck.kind, assignments)
    rows = matching(deck, query)
    _confirm_many("Change", deck, rows, yes or dry_run)
    summary = as_typed("set", deck_name, *words)
    result = update(workspace, deck, rows, values, summary, dry_run, adjustments)
    return _edit_output(workspace, deck, result, dry_run)


@click.command(
    "reject", epilog='Example: cardforge reject activity-en term:earworm --reason "Too rare"'
)
@deck_argument
@click.argument("query", nargs=-1, required=True)
@click.option("--reason", metavar="TEXT", required=True, help="Shown if the term ever returns.")
@yes_option
@dry_run_option
@prints_output
def reject_rows(
    deck_name: str, query: tuple[str, ...], reason: str, yes: bool, dry_run: bool
) -> Output:
    """Take the matching terms off their cards, and remember them with the reason."""
    workspace = current_workspace()
    deck = workspace.store.read().deck(deck_name)
    rows = matching(deck, query)
    rejecting(deck, rows[0], reason)  # Refuses before it asks.
    _confirm_many("Reject", deck, rows, yes or dry_run)
    summary = as_typed("reject", deck_name, *query, "--reason", reason)
    result = reject(workspace, deck, rows, reason, summary, dry_run)
    return _edit_output(workspace, deck, result, dry_run)


@click.command("remove", epilog="Example: cardforge remove activity-en term:earworm")
@deck_argument
@click.argument("query", nargs=-1, required=True)
@yes_option
@dry_run_option
@prints_output
def remove_rows(deck_name: str, query: tuple[str, ...], yes: bool, dry_run: bool) -> Output:
    """Remove the rows that match a query."""
    workspace = current_workspace()
    deck = workspace.store.read().deck(deck_name)
    rows = matching(deck, query)
    _confirm_many("Remove", deck, rows, yes or dry_run)
    result = remove(workspace, deck, rows, as_typed("remove", deck_name, *query), dry_run)
    return _edit_output(workspace, deck, result, dry_run)


@click.command("swap", epilog="Example: cardforge swap activity-en earworm lighthouse")
@deck_argument
@click.argument("one", metavar="ID")
@click.argument("other", metavar="ID")
@prints_output
def swap_terms(deck_name: str, one: str, other: str) -> Output:
    """Let two terms change cards. Name each by its id, or by the term itself."""
    workspace = current_workspace()
    result = swap(workspace, deck_name, one, other)
    return change_output(result, messages=findings_after(workspace, deck_name, result))


def _edit_output(workspace: Workspace, deck: Deck, result: Result, dry_run: bool) -> Output:
    card, status = deck.kind.role("card") or "", deck.kind.role("status") or ""
    edits = [(each.before, each.after) for each in result.differences if card and not dry_run]
    if any(old.get(card) and not new.get(card) for old, new in edits):
        result.notes.append(f"`cardforge deal {deck.name}` fills a card's holes from the pool")
    elif any(_is_released(old, new, status) and not new.get(card) for old, new in edits):
        result.notes.append(f"back in the pool; `cardforge deal {deck.name}` makes cards")
    return change_output(result, dry_run, findings_after(workspace, deck.name, result))


def _is_released(old: Row, new: Row, status: str) -> bool:
    return status in new and old[status] in SET_ASIDE and new[status] not in SET_ASIDE


def _confirm_many(verb: str, deck: Deck, rows: Sequence[Row], is_sure: bool) -> None:
    if is_sure or len(rows) == 1:
        return
    rest = and_more(len(rows), _SHOWN_BEFORE_ASKING, "row")
    say("\n".join([row_table(deck, rows[:_SHOWN_BEFORE_ASKING]), *rest]))
    confirm(
        f"{verb} these {len(rows):,} rows?",
        f"{len(rows):,} rows match; narrow the query, or add --yes to {verb.lower()} them all",
    )
