"""What every command shares: the workspace, --format, messages and progress."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from cardforge.model.errors import CardforgeError
from cardforge.model.progress import Progress, silent
from cardforge.terminal.output import Output, print_output
from cardforge.terminal.safe import one_line, unfiltered
from cardforge.workspace import Workspace

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"]),
    default="text",
    help="Text for people, JSON for programs.",
)


def current_workspace(ctx: click.Context | None = None) -> Workspace:
    directory = (ctx or click.get_current_context()).find_root().params.get("directory")
    return Workspace.find(Path(directory) if directory else None, notify=say)


def complete_deck(ctx: click.Context, _param: click.Parameter, start: str) -> list[str]:
    try:
        return [name for name in current_workspace(ctx).declared().specs if name.startswith(start)]
    except CardforgeError:
        return []


deck_argument = click.argument("deck_name", metavar="DECK", shell_complete=complete_deck)


def say(message: str) -> None:
    """A message for the person at the terminal, apart from the results."""
    click.echo(message, err=True)


def warn(message: str) -> None:
    say(f"warning: {message}")


def echo_json(result: object) -> None:
    click.echo(json.dumps(result, ensure_ascii=False))


def echo_output(output: Output, output_format: str) -> None:
    print_output(output, output_format)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error if that is a terminal; it leaves nothing behind."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    console = Console(file=unfiltered(sys.stderr))
    bar = Bar(console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
    task = bar.add_task("")

    def report(activity: str, done: int, total: int) -> None:
        bar.update(task, description=escape(one_line(activity)), completed=done, total=total)
        bar.start()  # Not before, so that a question can be asked first.

    try:
        yield report
    finally:
        bar.stop()
