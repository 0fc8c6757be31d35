"""`edit`, which opens rows in a text editor."""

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
from cardforge.cli.common import (
    current_workspace,
    deck_argument,
    prints_output,
    query_argument,
    say,
    yes_option,
)
from cardforge.cli.results import as_typed, change_output, difference_lines, findings_after
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.files import read_bytes
from cardforge.terminal.output import Output
from cardforge.workspace import Workspace


@click.command(epilog="Example: cardforge edit activity-en card:17")
@deck_argument
@query_argument
@yes_option
@prints_output
def edit(deck_name: str, query: tuple[str, ...], yes: bool) -> Output:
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
    return change_output(result, messages=findings_after(workspace, deck_name, result))


def _editor() -> str | None:
    """Spells the command for click, which would else take a Windows path's backslashes away."""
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
    """Edits, previews and confirms; after a fault, a person may go back to the same text."""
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
                    say("\n".join(difference_lines(preview.differences)))
                    click.confirm("Apply?", default=True, abort=True, err=True)
            return text_editor.take_in(workspace, shown, data, file.name, summary)
        except CardforgeError as error:
            if not sys.stdin.isatty():
                raise
            say("\n".join(f"error: {line}" for line in error.lines))
            click.confirm("Edit again?", default=True, abort=True, err=True)
