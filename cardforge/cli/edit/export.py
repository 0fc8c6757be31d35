"""`export`."""

from pathlib import Path

import click

from cardforge.actions.editing.rows import matching
from cardforge.actions.importing import export as exporting
from cardforge.cli.common import current_workspace, deck_argument, echo_json, format_option
from cardforge.cli.look.browse import sort_option
from cardforge.model.errors import counted
from cardforge.model.query import ordered


@click.command(epilog="Example: cardforge export activity-en terms.xlsx mode:draw --sort term")
@deck_argument
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("query", nargs=-1)
@sort_option
@format_option
def export(
    deck_name: str, file: Path, query: tuple[str, ...], sort: tuple[str, ...], output_format: str
) -> None:
    """Write a deck, or its matching rows, as CSV, TSV, XLSX or JSON, by the file's ending.

    Leave the last column as it is: by it, `import` tells your edits from other people's.
    """
    workspace = current_workspace()
    deck = workspace.read().deck(deck_name)
    rows = ordered(deck, matching(deck, query) if query else deck.rows, sort)
    exporting.export(workspace, deck, rows, file)
    if output_format == "json":
        echo_json({"file": str(file), "rows": len(rows)})
    else:
        click.echo(f"Wrote {counted(len(rows), 'row')} to {file}.")
