"""What a command returns, and the one place that prints it as text or as JSON."""

import errno
import json
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import click

Json = dict[str, object]


class Aside(str):
    """A line of an `Output`'s text that goes to standard error, such as what to do next."""


class Output(NamedTuple):
    """A command's result in each format. A generator in it runs only if its format is asked for."""

    json: object
    text: Iterable[str] = ()
    """Lines, or blocks of several."""
    messages: Iterable[str] = ()
    """Notes and warnings, which follow on standard error in every format."""
    exit_code: int = 0
    csv: Callable[[], str] | None = None


def print_output(output: Output, output_format: str) -> None:
    """Prints the result and its messages, and exits if the command has failed."""
    if output_format == "json":
        # PowerShell reads a pipe in the console's code page, which spares only ASCII.
        _echo(json.dumps(output.json, ensure_ascii=sys.platform == "win32", default=list))
    elif output_format == "csv" and output.csv:
        _echo(output.csv().encode(), nl=False)
    else:
        for line in output.text:
            _echo(line, err=isinstance(line, Aside))
    for message in output.messages:
        click.echo(message, err=True)
    if output.exit_code:
        raise click.exceptions.Exit(output.exit_code)


def _echo(text: str | bytes, nl: bool = True, err: bool = False) -> None:
    try:
        click.echo(text, nl=nl, err=err)
    except OSError as error:
        if error.errno == errno.EINVAL:  # As Windows says that a pipe's reader has gone.
            raise BrokenPipeError from None
        raise


def shortest(path: Path) -> Path:
    """Gives the path from the current folder, if it lies there."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def paragraph(text: str) -> str:
    """Wraps the text to the terminal, after a blank line."""
    width = min(shutil.get_terminal_size().columns, 100)
    # A command stays on one line, so that it can be copied.
    glued = re.sub("`[^`]*`", lambda command: command[0].replace(" ", "\0"), text)
    lines = textwrap.fill(glued, width, break_on_hyphens=False, break_long_words=False)
    return "\n" + lines.replace("\0", " ")
