"""`review`."""

import sys
from pathlib import Path

import click

from cardforge.actions.editing.review import Review, save
from cardforge.cli.common import current_workspace, deck_argument, echo_json, format_option, say
from cardforge.cli.look.browse import QUERY_HELP, thesaurus_option
from cardforge.cli.results import echo_result
from cardforge.model.errors import CardforgeError


@click.command(epilog=f"{QUERY_HELP}\n\nExample: cardforge review activity-en category:sayings")
@deck_argument
@click.argument("query", nargs=-1)
@thesaurus_option
@format_option
def review(
    deck_name: str, query: tuple[str, ...], thesaurus: Path | None, output_format: str
) -> None:
    """Step through the terms with suggested values, or those that match, the least certain first.

    The sitting is one change, which `undo` takes back. With --format json, only lists the terms.
    """
    workspace = current_workspace()
    if (earlier := save(workspace, deck_name)) and earlier.change:
        say(f"note: saved an interrupted sitting as change {earlier.change}")
    catalog = workspace.store.read()
    sitting = Review(workspace, catalog, deck_name, query)
    if output_format == "json":
        echo_json([sitting.deck.by_id[id] for id in sitting.queue])
        return
    if not sitting.queue:
        say(f"Nothing in {deck_name} is only suggested; a query picks other terms to review.")
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise CardforgeError(
            "review needs a terminal; --format json lists the terms that it would show"
        )
    from cardforge.actions.checking.nearest import Neighbours
    from cardforge.cli.review.screen import ReviewScreen

    screen = ReviewScreen(sitting, Neighbours(workspace, catalog, deck_name, thesaurus))
    try:
        screen.run()
    finally:
        result = save(workspace, deck_name)
    if result is None:
        click.echo("Nothing changed.")
        return
    if sitting.leaves_cards_to_mend():
        result.notes.append(
            f"`cardforge balance {deck_name} --apply` fills holes and evens the cards out"
        )
    echo_result(result, output_format)
