"""`edit`: rows in a text editor."""

import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import click

from cardforge.actions.editing.rows import matching
from cardforge.actions.history.differences import Result
from cardforge.actions.importing import text_editor
from cardforge.cli.common import current_workspace, deck_argument, format_option, say, yes_option
from cardforge.cli.results import as_typed, difference_lines, echo_result, warn_of_findings
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.files import read_bytes
from cardforge.workspace import Workspace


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
    shown = deck.with_rows(matching(deck, query)) if query else deck
    file = Path(tempfile.mkdtemp(prefix="cardforge-")) / f"{deck_name}.csv"
    file.write_bytes(text_editor.as_editable(shown))
    try:
        result = _edited(workspace, shown, file, as_typed("edit", deck_name, *query), yes)
    except (CardforgeError, click.Abort, KeyboardInterrupt):
        say(f"Nothing was changed. Your text is kept in {file}")
        raise
    shutil.rmtree(file.parent)
    echo_result(result, output_format)
    warn_of_findings(workspace, deck_name, result)


def _editor() -> str | None:
    """The command as click will split it, which would take a Windows path's backslashes away."""
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not command:
        return None
    if shutil.which(command):  # A bare path, spaces and all.
        return shlex.quote(command)
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt" or not re.search(r"""\\[ "']""", command):
        words.escape = ""
    try:
        return shlex.join(words)
    except ValueError:
        raise CardforgeError(f"the editor's command has an unclosed quote: {command}") from None


def _edited(workspace: Workspace, shown: Deck, file: Path, summary: str, yes: bool) -> Result:
    """Edit, preview, confirm; after a fault, a person may go back to the same text."""
    while True:
        try:
            click.edit(filename=str(file), editor=_editor())
        except click.ClickException as failure:
            raise CardforgeError(failure.message) from None
        if not (data := read_bytes(file)).strip():
            return Result(None, [])
        try:
            if sys.stdin.isatty() and not yes:
                preview = text_editor.take_in(workspace, shown, data, file.name, summary, True)
                if preview.differences:
                    say("\n".join(difference_lines(preview.differences, None, None)))
                    click.confirm("Apply?", default=True, abort=True, err=True)
            return text_editor.take_in(workspace, shown, data, file.name, summary)
        except CardforgeError as error:
            if not sys.stdin.isatty():
                raise
            say("\n".join(f"error: {line}" for line in error.lines))
            click.confirm("Edit again?", default=True, abort=True, err=True)
