"""`proof`."""

from pathlib import Path

import click

from cardforge.actions.printing.settings import print_options
from cardforge.cli.common import current_workspace, deck_argument, echo_json, format_option
from cardforge.cli.printing.cards import paper_option, query_argument
from cardforge.model.errors import counted
from cardforge.terminal.output import shortest


@click.command(epilog="Example: cardforge proof activity-en card:1..54")
@deck_argument
@query_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The PDF. [default: output/GAME/DECK-proof.pdf]",
)
@paper_option
@format_option
def proof(
    deck_name: str,
    query: tuple[str, ...],
    output: Path | None,
    paper: str | None,
    output_format: str,
) -> None:
    """Write a compact list for a proof-reader, card by card, with room for marks."""
    from cardforge.actions.printing.lists import write_proof

    workspace = current_workspace()
    deck = workspace.read_for_printing().deck(deck_name)
    size = print_options(workspace, deck_name, paper=paper).paper
    path, rows, pages = write_proof(workspace, deck, query, size, output)
    if output_format == "json":
        echo_json({"file": str(path), "rows": rows, "pages": pages})
    else:
        click.echo(f"{shortest(path)}: {counted(rows, 'row')} on {counted(pages, 'page')}")
