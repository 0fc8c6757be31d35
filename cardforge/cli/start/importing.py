"""`import`, and what it shares with `new`: the options of a file, and showing how it was read."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from cardforge.actions.importing.run import ImportOptions, import_table
from cardforge.cli.common import (
    current_workspace,
    deck_argument,
    format_option,
    progress_bar,
    say,
    warn,
)
from cardforge.cli.results import (
    dry_run_option,
    echo_result,
    prefer_option,
    settler,
    warn_of_findings,
)
from cardforge.model.errors import counted, quoted
from cardforge.model.files import read_bytes, read_within_limit
from cardforge.tables.read import ReadOptions, read_table
from cardforge.tables.readings.shapes import SHAPES
from cardforge.tables.records import Table

Command = TypeVar("Command", bound=Callable[..., Any])

_ROWS_SHOWN, _FIELDS_SHOWN, _COLUMNS_SHOWN = 3, 6, 16
_FILE_OPTIONS = (
    click.argument("file", type=click.Path(allow_dash=True, path_type=Path)),
    click.option("--lang", metavar="CODE", help="The deck's language, such as en, de or pl."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read."),
    click.option(
        "--shape",
        type=click.Choice(SHAPES),
        help="table: a row a record; list: every cell or item a term; columns: a list under each "
        "title; keyed: each key a term.",
    ),
    click.option(
        "--header",
        type=click.Choice(["yes", "no"]),
        callback=lambda _context, _option, answer: answer and answer == "yes",
        help="Whether the first row is a header.",
    ),
    click.option(
        "--encoding", metavar="NAME", help="The text's encoding, if it is guessed wrongly."
    ),
)


def file_options(command: Command) -> Command:
    for option in reversed(_FILE_OPTIONS):
        command = option(command)
    return command


@click.command("import", epilog="Example: cardforge import party words.txt --lang en")
@deck_argument
@file_options
@click.option(
    "--map",
    "mappings",
    metavar="COLUMN=FIELD",
    multiple=True,
    help="Say what a column holds, by its title or number. Repeatable.",
)
@click.option("--game", metavar="GAME", help="The game of a new deck, if it is not four-term.")
@click.option("--extends", metavar="BASE", help="Make the new deck an expansion of this one.")
@click.option("--mark", metavar="TEXT", help="The small set mark on an expansion's fronts.")
@click.option("--prune", is_flag=True, help="Remove the rows that the file lacks.")
@prefer_option
@dry_run_option
@format_option
def import_file(
    deck_name: str,
    file: Path,
    lang: str | None,
    prefer: str | None,
    output_format: str,
    **options: Any,
) -> None:
    """Merge a table, workbook or list into a deck: CSV, XLSX, ODS, JSON, YAML, Markdown or text.

    A new name makes a new deck. A FILE of - is standard input. If any row is bad, all such rows
    are listed and nothing is written. A conflict is asked about, or settled by --prefer.
    """
    workspace = current_workspace()
    data, source = read_file(file)
    how = {key: options.pop(key) for key in ("encoding", "sheet", "mappings", "shape", "header")}
    with progress_bar() as progress:
        result, table = import_table(
            workspace,
            deck_name,
            lambda kind, language: read_table(data, source, kind, ReadOptions(language, **how)),
            ImportOptions(lang, settle=settler(prefer), **options),
            progress,
        )
    say_reading(table)
    echo_result(result, output_format, options["dry_run"])
    for warning in table.grid.reading.warnings:
        warn(warning)
    warn_of_findings(workspace, deck_name, result)


def read_file(file: Path) -> tuple[bytes, str]:
    """Its bytes, and its name in messages."""
    if str(file) == "-":
        return read_within_limit(sys.stdin.buffer, "standard input"), "standard input"
    return read_bytes(file), str(file)


def say_reading(table: Table) -> None:
    reading = table.grid.reading
    facts = [f"sheet {quoted(reading.sheet)}"] if reading.sheet else []
    header = f"header in row {reading.header_line}" if reading.header_line else "no header"
    facts += [f"shape {reading.shape}", "keys as header" if reading.has_keys else header]
    say(f"Read {table.grid.source}: {', '.join(facts)}, {counted(len(table.records), 'row')}")
    say(f"  columns: {_some(reading.columns, _COLUMNS_SHOWN)}")
    for record in table.records[:_ROWS_SHOWN]:
        values = [(name, value) for name, value in record.values.items() if name != "id"]
        shown = [
            f"{name} {quoted(v) if type(v) is str else v}" for name, v in values if v is not None
        ]
        say(f"  row {record.line}: {_some(shown, _FIELDS_SHOWN)}")


def _some(words: list[str], most: int) -> str:
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if words[most:] else "")
