"""The commands under "Edit" but for `review`: they change rows, or copy them elsewhere."""

import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import click

from cardforge.actions.editing.reject import rejecting
from cardforge.actions.editing.rows import Assignments, add, change_each, matching, remove, swap
from cardforge.actions.history.differences import Result
from cardforge.cli.common import (
    FILE,
    command,
    complete_deck,
    complete_query,
    confirm,
    current_workspace,
    deck_argument,
    dry_run_option,
    error_lines,
    force_option,
    note,
    progress_bar,
    query_argument,
    removal_check,
    say,
    sort_option,
    spare,
    warning,
    yes_option,
)
from cardforge.cli.results import (
    as_typed,
    change_output,
    difference_lines,
    findings_after,
    row_table,
)
from cardforge.model.deck import Deck, how_to_fill_holes, how_to_get_cards, new_row
from cardforge.model.errors import CardforgeError, and_more, counted
from cardforge.model.fields import Row
from cardforge.model.files import read_bytes
from cardforge.model.game import SET_ASIDE
from cardforge.model.query import ordered
from cardforge.terminal.output import Output
from cardforge.workspace import Workspace

_ASSIGNMENT = re.compile(r"\w[\w -]*\+?=")
_SHOWN_BEFORE_ASKING = 30
_NEAREST_SHOWN = 5


@command("add", example='activity-en "term=snow|fort" mode=draw points=2')
@deck_argument
@click.argument(
    "assignments", metavar="FIELD=VALUE...", nargs=-1, required=True, shell_complete=complete_query
)
def add_row(deck_name: str, assignments: tuple[str, ...]) -> Output:
    """Add one row. A split, mode or points left out are suggested, and a term joins the pool."""
    workspace = current_workspace()
    deck = workspace.store.read().deck(deck_name)
    values = Assignments(deck.kind, assignments).values_for({})
    result = add(workspace, deck, values, as_typed("add", deck_name, *assignments))
    row = new_row(deck.kind, result.differences[0].after)
    if deck.with_rows([row]).pool:
        cure = how_to_get_cards(deck.with_rows([*deck.rows, row]))
        result.notes.append(f"it waits in the pool; {cure}")
    nearest = _nearest_terms(workspace, deck, {**row, deck.kind.key: result.differences[0].id})
    warnings = findings_after(workspace, deck_name, result)
    return change_output(result, messages=chain(warnings, nearest))


def _nearest_terms(workspace: Workspace, deck: Deck, row: Row) -> Iterator[str]:
    if not deck.kind.role("term"):
        return
    from cardforge.actions.checking.nearest import Neighbours

    try:
        catalog = workspace.read()
        neighbours = Neighbours(workspace, [catalog.deck(deck.name), *catalog.family(deck.name)])
    except CardforgeError as error:
        yield warning(f"the change is saved, but could not be compared: {error}")
        return
    if found := neighbours.of_row(row, _NEAREST_SHOWN):
        names = dict.fromkeys(f"{each.term} ({each.why})" for each in found)
        yield note(f"nearest are {', '.join(names)}")


@command("set", example="activity-en term:earworm points=5")
@deck_argument
@click.argument(
    "words",
    metavar="QUERY... FIELD=VALUE...",
    nargs=-1,
    required=True,
    shell_complete=complete_query,
)
@yes_option
@dry_run_option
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
    values_for = Assignments(deck.kind, assignments).applied
    rows = matching(deck, query)
    values_for(deck, rows[0])  # Refuses before it asks, and loads the lexicon before the lock.
    _confirm_many("Change", deck, rows, yes or dry_run)
    summary = as_typed("set", deck_name, *words)
    result = change_each(workspace, deck_name, rows, values_for, summary, dry_run)
    return _edit_output(workspace, deck, result, dry_run)


@command("reject", example='activity-en term:earworm --reason "Too rare"')
@deck_argument
@click.argument("query", nargs=-1, required=True, shell_complete=complete_query)
@click.option("--reason", metavar="TEXT", required=True, help="Shown if the term ever returns.")
@yes_option
@dry_run_option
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
    values_for = partial(rejecting, reason=reason)
    result = change_each(workspace, deck_name, rows, values_for, summary, dry_run)
    return _edit_output(workspace, deck, result, dry_run)


@command("remove", example="activity-en term:earworm")
@deck_argument
@click.argument("query", nargs=-1, required=True, shell_complete=complete_query)
@yes_option
@dry_run_option
def remove_rows(deck_name: str, query: tuple[str, ...], yes: bool, dry_run: bool) -> Output:
    """Remove the rows that match a query."""
    workspace = current_workspace()
    deck = workspace.store.read().deck(deck_name)
    rows = matching(deck, query)
    _confirm_many("Remove", deck, rows, yes or dry_run)
    result = remove(workspace, deck, rows, as_typed("remove", deck_name, *query), dry_run)
    return _edit_output(workspace, deck, result, dry_run)


@command("swap", example="activity-en earworm lighthouse")
@deck_argument
@click.argument("one", metavar="TERM")
@click.argument("other", metavar="TERM")
def swap_terms(deck_name: str, one: str, other: str) -> Output:
    """Let two terms change cards. An id may stand for a term."""
    workspace = current_workspace()
    result = swap(workspace, deck_name, one, other)
    return change_output(result, messages=findings_after(workspace, deck_name, result))


def _edit_output(workspace: Workspace, deck: Deck, result: Result, dry_run: bool) -> Output:
    card, status = deck.kind.role("card") or "", deck.kind.role("status") or ""
    edits = [(each.before, each.after) for each in result.differences if card and not dry_run]
    if any(old.get(card) and not new.get(card) for old, new in edits):
        result.notes.append(how_to_fill_holes(deck))
    elif any(_is_released(old, new, status) and not new.get(card) for old, new in edits):
        cure = how_to_get_cards(workspace.store.read().deck(deck.name))
        result.notes.append(f"back in the pool; {cure}")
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


@command("edit", example="activity-en card:17")
@deck_argument
@query_argument
@yes_option
def edit(deck_name: str, query: tuple[str, ...], yes: bool) -> Output:
    """Open rows in your text editor ($VISUAL or $EDITOR).

    A deleted line removes its row, and a line without an id adds one. An emptied file cancels.
    """
    from cardforge.actions.importing import text_editor

    if not (sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise CardforgeError("there is no terminal for an editor; set EDITOR, or use `set`")
    workspace = current_workspace()
    deck = workspace.store.read().deck(deck_name)
    shown = deck.with_rows(matching(deck, query)) if query else deck
    file = Path(tempfile.mkdtemp(prefix="cardforge-")) / f"{deck_name}.csv"
    file.write_bytes(text_editor.as_editable(shown))
    try:
        result = _edited(workspace, shown, file, as_typed("edit", deck_name, *query), yes)
    except (CardforgeError, click.Abort, KeyboardInterrupt):
        say(f"Nothing was changed. Your text is kept in {file}")
        raise
    shutil.rmtree(file.parent, ignore_errors=True)  # On Windows, the editor may still hold it.
    return change_output(result, messages=findings_after(workspace, deck_name, result))


def _editor() -> str | None:
    """Spells the command for click, which would else take a Windows path's backslashes away."""
    editor = (os.environ.get("VISUAL") or os.environ.get("EDITOR") or "").strip()
    if not editor:
        return None
    if found := shutil.which(editor):  # A bare path, spaces and all.
        return shlex.quote(found)
    words = shlex.shlex(editor, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt" or not re.search(r"""\\[ "']""", editor):
        words.escape = ""
    try:
        program, *options = words
    except ValueError:
        raise CardforgeError(f"the editor's command has an unclosed quote: {editor}") from None
    return shlex.join([shutil.which(program) or program, *options])  # `code` may be code.cmd.


def _edited(workspace: Workspace, shown: Deck, file: Path, summary: str, yes: bool) -> Result:
    """Edits, previews and confirms; after a fault, a person may go back to the same text."""
    from cardforge.actions.importing import text_editor

    while True:
        try:
            click.edit(filename=str(file), editor=_editor())
        except click.ClickException as failure:
            raise CardforgeError(failure.message) from None
        if not (data := read_bytes(file)).strip():
            return Result(None, [])
        try:
            take_in = partial(text_editor.take_in, workspace, shown, data, file.name, summary)
            if sys.stdin.isatty() and not yes and (preview := take_in(dry_run=True).differences):
                say("\n".join(difference_lines(preview)))
                click.confirm("Apply?", default=True, abort=True, err=True)
            return take_in(check_removal=removal_check(yes or sys.stdin.isatty()))
        except CardforgeError as error:
            if not sys.stdin.isatty():
                raise
            say(error_lines(error))
            click.confirm("Edit again?", default=True, abort=True, err=True)


@command("export", example="activity-en terms.xlsx mode:draw --sort term")
@deck_argument
@click.argument("file", type=FILE)
@query_argument
@sort_option
@force_option
def export_rows(
    deck_name: str, file: Path, query: tuple[str, ...], sort: tuple[str, ...], force: bool
) -> Output:
    """Write a deck, or its matching rows, as CSV, TSV, XLSX or JSON, by the file's ending.

    Leave the last column as it is: by it, `import` tells your edits from other people's.
    """
    from cardforge.actions.importing.export import export, unsaved_edits

    workspace = current_workspace()
    deck = workspace.read().deck(deck_name)
    rows = ordered(deck, matching(deck, query) if query else deck.rows, sort)
    spare(file, force, lambda: unsaved_edits(workspace, deck, file))
    export(workspace, deck, rows, file)
    return Output(
        {"file": str(file), "rows": len(rows)}, [f"Wrote {counted(len(rows), 'row')} to {file}."]
    )


@command("derive", example="sketches --from activity-en mode:draw")
@click.argument("name", metavar="NEW", shell_complete=complete_deck)
@query_argument
@click.option(
    "--from",
    "sources",
    metavar="DECK",
    multiple=True,
    shell_complete=complete_deck,
    help="A deck whose terms to take; repeatable. Or a route, to copy.",
)
@dry_run_option
def derive_deck(
    name: str, query: tuple[str, ...], sources: tuple[str, ...], dry_run: bool
) -> Output:
    """Deal the terms that match a query as a deck of their own, or copy a route.

    Without --from, bring that deck up to date with its sources, changing few cards.
    """
    from cardforge.actions.editing.derive import derive
    from cardforge.cli.check.balance import fault_messages, pool_messages

    if query and not sources:
        raise click.UsageError("a query goes with --from DECK")
    summary = as_typed(
        "derive", name, *(word for each in sources for word in ("--from", each)), *query
    )
    with progress_bar() as progress:
        result, dealt = derive(
            current_workspace(), name, sources, query, summary, dry_run, progress
        )
    if not dealt:
        return change_output(result, dry_run)
    cards = {"new": dealt.new_cards, "changed": dealt.changed_cards, "removed": dealt.removed_cards}
    result.counts |= {"cards": dealt.deck.card_count, "pool": len(dealt.deck.pool)}
    result.counts |= {f"cards_{what}": len(numbers) for what, numbers in cards.items()}
    if not result.differences:
        return change_output(result, dry_run)
    news = "".join(f", {len(numbers):,} {what}" for what, numbers in cards.items() if numbers)
    size = f"{name}: {counted(dealt.deck.card_count, 'card')}{news}."
    output = change_output(
        result, dry_run, [*pool_messages(dealt), *fault_messages(dealt, may_swap=True)]
    )
    return output._replace(text=chain([size], output.text))
