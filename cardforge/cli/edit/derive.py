"""`derive`."""

import click

from cardforge.actions.editing import derive as deriving
from cardforge.cli.check.balance import say_how_to_mend, say_what_remains, say_what_waits
from cardforge.cli.common import (
    complete_deck,
    current_workspace,
    dry_run_option,
    format_option,
    progress_bar,
)
from cardforge.cli.results import as_typed, echo_result
from cardforge.model.errors import counted


@click.command(epilog="Example: cardforge derive sketches --from activity-en mode:draw")
@click.argument("name", metavar="NEW", shell_complete=complete_deck)
@click.argument("query", nargs=-1)
@click.option(
    "--from",
    "source",
    metavar="DECK",
    shell_complete=complete_deck,
    help="The deck whose terms to take.",
)
@dry_run_option
@format_option
def derive(
    name: str, query: tuple[str, ...], source: str | None, dry_run: bool, output_format: str
) -> None:
    """Deal the terms that match a query as a deck of their own.

    Without --from, bring that deck up to date with its source, changing few cards.
    """
    if query and not source:
        raise click.UsageError("a query goes with --from DECK")
    summary = as_typed("derive", name, *(["--from", source, *query] if source else []))
    with progress_bar() as progress:
        result, dealt = deriving.derive(
            current_workspace(), name, source, query, summary, dry_run, progress
        )
    if dealt:
        cards = {
            "new": dealt.new_cards,
            "changed": dealt.changed_cards,
            "removed": dealt.removed_cards,
        }
        result.counts |= {"cards": dealt.deck.card_count, "pool": len(dealt.deck.pool)}
        result.counts |= {f"cards_{what}": len(numbers) for what, numbers in cards.items()}
    echo_result(result, output_format, dry_run)
    if dealt and result.differences:
        if output_format == "text":
            news = "".join(
                f", {len(numbers):,} {what}" for what, numbers in cards.items() if numbers
            )
            click.echo(f"{name}: {counted(dealt.deck.card_count, 'card')}{news}.")
        say_what_waits(dealt)
        say_what_remains(dealt)
        say_how_to_mend(dealt)
