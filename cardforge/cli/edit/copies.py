"""`export` and `derive`, which copy rows to a file or to a deck of their own."""

from itertools import chain
from pathlib import Path

import click

from cardforge.actions.editing.rows import matching
from cardforge.actions.importing.export import export
from cardforge.cli.common import (
    FILE,
    complete_deck,
    current_workspace,
    deck_argument,
    dry_run_option,
    prints_output,
    progress_bar,
    query_argument,
    sort_option,
)
from cardforge.cli.results import as_typed, change_output
from cardforge.model.errors import counted
from cardforge.model.query import ordered
from cardforge.terminal.output import Output


@click.command(
    "export", epilog="Example: cardforge export activity-en terms.xlsx mode:draw --sort term"
)
@deck_argument
@click.argument("file", type=FILE)
@query_argument
@sort_option
@prints_output
def export_rows(
    deck_name: str, file: Path, query: tuple[str, ...], sort: tuple[str, ...]
) -> Output:
    """Write a deck, or its matching rows, as CSV, TSV, XLSX or JSON, by the file's ending.

    Leave the last column as it is: by it, `import` tells your edits from other people's.
    """
    workspace = current_workspace()
    deck = workspace.read().deck(deck_name)
    rows = ordered(deck, matching(deck, query) if query else deck.rows, sort)
    export(workspace, deck, rows, file)
    return Output(
        {"file": str(file), "rows": len(rows)}, [f"Wrote {counted(len(rows), 'row')} to {file}."]
    )


@click.command("derive", epilog="Example: cardforge derive sketches --from activity-en mode:draw")
@click.argument("name", metavar="NEW", shell_complete=complete_deck)
@query_argument
@click.option(
    "--from",
    "source",
    metavar="DECK",
    shell_complete=complete_deck,
    help="The deck whose terms to take.",
)
@dry_run_option
@prints_output
def derive_deck(name: str, query: tuple[str, ...], source: str | None, dry_run: bool) -> Output:
    """Deal the terms that match a query as a deck of their own.

    Without --from, bring that deck up to date with its source, changing few cards.
    """
    from cardforge.actions.editing.derive import derive
    from cardforge.cli.check.balance import fault_messages, pool_messages

    if query and not source:
        raise click.UsageError("a query goes with --from DECK")
    summary = as_typed("derive", name, *(["--from", source, *query] if source else []))
    with progress_bar() as progress:
        result, dealt = derive(current_workspace(), name, source, query, summary, dry_run, progress)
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
    return output._replace(text=chain(output.text, [size]))  # type: ignore[arg-type]
