"""`import`, `export` and `edit`: rows on their way to and from other programs."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import click

from cardforge.cli.common import (
    current_workspace,
    deck_argument,
    echo_json,
    format_option,
    progress_bar,
    say,
)
from cardforge.cli.results import (
    as_typed,
    difference_lines,
    dry_run_option,
    echo_result,
    warn_of_findings,
    yes_option,
)
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.files import read_bytes, read_within_limit
from cardforge.tables.reading import ReadOptions
from cardforge.tables.writing import write_table
from cardforge.workspace import editing, importing, text_editing
from cardforge.workspace.core import Workspace
from cardforge.workspace.differences import Result


@click.command("import", epilog="Example: cardforge import party words.txt --lang en")
@deck_argument
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
@click.option("--lang", metavar="CODE", help="The deck's language, such as en, de or pl.")
@click.option("--game", metavar="GAME", help="The game of a new deck, if it is not four-term.")
@click.option("--prune", is_flag=True, help="Remove the rows that the file lacks.")
@click.option(
    "--map",
    "mappings",
    metavar="COLUMN=FIELD",
    multiple=True,
    help="Say what a column holds, by its title or number. Repeatable.",
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
@click.option("--encoding", metavar="NAME", help="The text's encoding, if it is guessed wrongly.")
@dry_run_option
@format_option
def import_file(
    deck_name: str,
    file: Path,
    lang: str | None,
    game: str | None,
    prune: bool,
    mappings: tuple[str, ...],
    sheet: str | None,
    encoding: str | None,
    dry_run: bool,
    output_format: str,
) -> None:
    """Merge a CSV, TSV, XLSX, ODS or JSON file, or a plain list, into a deck.

    A new name makes a new deck. A FILE of - is standard input. If any row is bad or in conflict,
    all such rows are listed and nothing is written.
    """
    workspace = current_workspace()
    source = "standard input" if str(file) == "-" else str(file)
    data = read_within_limit(sys.stdin.buffer, source) if str(file) == "-" else read_bytes(file)
    with progress_bar() as progress:
        result = importing.import_table(
            workspace,
            deck_name,
            data,
            source,
            ReadOptions(lang, encoding, sheet, mappings),
            game=game,
            prune=prune,
            dry_run=dry_run,
            progress=progress,
        )
    echo_result(result, output_format, dry_run)
    warn_of_findings(workspace, deck_name, result)


@click.command(epilog="Example: cardforge export activity-en terms.xlsx")
@deck_argument
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@format_option
def export(deck_name: str, file: Path, output_format: str) -> None:
    """Write a deck as CSV, TSV, XLSX or JSON, by the file's ending.

    Leave the last column as it is: by it, `import` tells your edits from other people's.
    """
    workspace = current_workspace()
    catalog = workspace.read()
    deck = catalog.deck(deck_name)
    if file.resolve() in (
        (workspace.twin.content / s.path).resolve() for s in catalog.specs.values()
    ):
        raise CardforgeError(f"{file}: is a deck's own file; export to another place")
    write_table(deck, file)
    if output_format == "json":
        echo_json({"file": str(file), "rows": len(deck.rows)})
    else:
        click.echo(f"Wrote {counted(len(deck.rows), 'row')} to {file}.")


@click.command(epilog="Example: cardforge edit activity-en card:17")
@deck_argument
@click.argument("query", nargs=-1)
@yes_option
@format_option
def edit(deck_name: str, query: tuple[str, ...], yes: bool, output_format: str) -> None:
    """Open rows in your text editor ($VISUAL or $EDITOR).

    A deleted line removes its row, and a line without an id adds one. An emptied file cancels.
    """
    if not (sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise CardforgeError("there is no terminal for an editor; set EDITOR, or use `set`")
    workspace = current_workspace()
    deck = workspace.store.read().deck(deck_name)
    shown = deck.with_rows(editing.matching(deck, query)) if query else deck
    file = Path(tempfile.mkdtemp(prefix="cardforge-")) / f"{deck_name}.csv"
    file.write_bytes(text_editing.as_editable(shown))
    try:
        result = _edited(workspace, shown, file, as_typed("edit", deck_name, *query), yes)
    except (CardforgeError, click.Abort, KeyboardInterrupt):
        say(f"Nothing was changed. Your text is kept in {file}")
        raise
    shutil.rmtree(file.parent)
    echo_result(result, output_format)
    warn_of_findings(workspace, deck_name, result)


def _edited(workspace: Workspace, shown: Deck, file: Path, summary: str, yes: bool) -> Result:
    """Edit, preview, confirm; after a fault, a person may go back to the same text."""
    while True:
        try:
            click.edit(filename=str(file))
        except click.ClickException as failure:
            raise CardforgeError(failure.message) from None
        if not (data := read_bytes(file)).strip():
            return Result(None, [])
        try:
            if sys.stdin.isatty() and not yes:
                preview = text_editing.take_in(workspace, shown, data, file.name, summary, True)
                if preview.differences:
                    say("\n".join(difference_lines(preview.differences, None, None)))
                    click.confirm("Apply?", default=True, abort=True, err=True)
            return text_editing.take_in(workspace, shown, data, file.name, summary)
        except CardforgeError as error:
            if not sys.stdin.isatty():
                raise
            say("\n".join(f"error: {line}" for line in error.lines))
            click.confirm("Edit again?", default=True, abort=True, err=True)
