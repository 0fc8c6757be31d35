"""`import` and `new`, which take in a file and say how it was read."""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import click

from cardforge.actions.editing.decks import is_shipped_deck
from cardforge.actions.history.differences import Result
from cardforge.actions.importing.plan import Settle
from cardforge.actions.importing.run import ImportOptions, import_table
from cardforge.actions.new_game.declare import new_game
from cardforge.actions.new_game.plans import NewOptions
from cardforge.cli.common import (
    command,
    current_workspace,
    deck_argument,
    dry_run_option,
    progress_bar,
    read_file,
    removal_check,
    say,
    warning,
    yes_option,
)
from cardforge.cli.questions import ask
from cardforge.cli.results import change_output, findings_after
from cardforge.cli.settling import asker
from cardforge.model.errors import counted, listed, quoted
from cardforge.model.fields import tidy
from cardforge.printing.tokens import SHAPES as TOKEN_SHAPES
from cardforge.tables.read import ReadOptions, read_table
from cardforge.tables.readings.shapes import SHAPES
from cardforge.tables.records import Table
from cardforge.terminal.output import Output
from cardforge.workspace import Workspace

_ROWS_SHOWN, _FIELDS_SHOWN, _COLUMNS_SHOWN = 3, 6, 16
_FILE_OPTIONS = (
    click.argument("file", type=click.Path(allow_dash=True, path_type=Path)),
    click.option("--lang", metavar="CODE", help="The deck's language, such as en, de or pl."),
    click.option("--key", metavar="NAME", help="The branch of a JSON or YAML file to read."),
    click.option(
        "--separator",
        metavar="TEXT",
        help="Cut each line of a text file into columns there; also tab, none, or any.",
    ),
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


def _file_options(function: Callable[..., Output]) -> Callable[..., Output]:
    for option in reversed(_FILE_OPTIONS):
        function = option(function)
    return function


@command("import", example="party words.txt --lang en")
@deck_argument
@_file_options
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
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
@click.option("--title", metavar="TEXT", help="The deck's printed name.")
@click.option("--prune", is_flag=True, help="Remove the rows that the file lacks.")
@click.option(
    "--prefer",
    type=click.Choice(["file", "deck"]),
    help="The side that wins where both have changed a field. Without it, you are asked.",
)
@yes_option
@dry_run_option
def import_file(
    deck_name: str, file: Path, lang: str | None, prefer: str | None, **options: Any
) -> Output:
    """Merge a table, workbook or list into a deck: CSV, XLSX, ODS, JSON, YAML, Markdown or text.

    A new name makes a new deck. A FILE of - is standard input. If any row is bad, all such rows
    are listed and nothing is written. A conflict is asked about, or settled by --prefer.
    """
    workspace = current_workspace()
    data, source = read_file(file)
    how = {key: options.pop(key) for key in ReadOptions._fields if key in options}
    options |= {"file": "" if str(file) == "-" else file.name, "settle": _settler(prefer)}
    options["check_removal"] = cache(removal_check(options.pop("yes") or options["dry_run"]))
    options["title"] = tidy(options["title"] or "") or None
    options["keeps_out"] = prefer != "file"
    options["is_shipped"] = not prefer and is_shipped_deck(data)
    with progress_bar() as progress:
        result, table = import_table(
            workspace,
            deck_name,
            partial(read_table, data, source),
            ImportOptions(ReadOptions(lang, **how), ask=ask, **options),
            progress,
        )
    _say_reading(table)
    return change_output(result, options["dry_run"], _warnings(workspace, deck_name, result, table))


@command("new", example="dungeon cards.xlsx")
@click.argument("game")
@_file_options
@click.option(
    "--sheet", "sheets", metavar="NAME", multiple=True, help="A deck from this sheet. Repeatable."
)
@click.option(
    "--map",
    "mappings",
    metavar="COLUMN=FIELD",
    multiple=True,
    help="Name a column: name, copies, back, cost, or nothing to leave it out. Repeatable.",
)
@click.option("--deck", metavar="NAME", help="The deck's name; it may join a game that exists.")
@click.option("--token", type=click.Choice(TOKEN_SHAPES), help="Make tokens of this shape.")
@dry_run_option
def new(game: str, file: Path, lang: str | None, dry_run: bool, **how: Any) -> Output:
    """Make a game, or another deck of one, from a spreadsheet's own columns, ready to print."""
    workspace = current_workspace()
    own = {key: how.pop(key) for key in ("sheets", "deck", "token")}
    options = NewOptions(ReadOptions(lang, **how), **own)
    result, plans = new_game(workspace, game, *read_file(file), options, dry_run, ask)
    warnings, lines = list[str](), list[str]()
    for _, deck, _, table in plans:
        _say_reading(table)
        warnings += _warnings(workspace, deck.name, result, table)
        pieces = counted(deck.card_count, "token" if options.token else "card")
        look = [f"templates/{side}.toml" for side in (deck.kind.front, deck.kind.back) if side]
        lines += [
            f"Change {result.change}: made {deck.name}, with {pieces}.",
            f"  its fields  content/{game}/game.toml",
            f"  its cards   {deck.spec.source}",
            f"  its look    {', '.join(look)}",
        ]
    output = change_output(result, dry_run, warnings)
    step = f"build {game}" if plans[1:] else f"print {plans[0].deck.name}"
    return output if dry_run else output._replace(text=[*lines, f"Next: cardforge {step}"])


def _say_reading(table: Table) -> None:
    reading = table.reading
    facts = [f"sheet {quoted(table.grid.sheet)}"] if table.grid.sheet else []
    header = f"header in row {reading.header_line}" if reading.header_line else "no header"
    facts += [f"shape {reading.shape}", "keys as header" if reading.header_line == 0 else header]
    say(f"Read {table.grid.source}: {', '.join(facts)}, {counted(len(table.records), 'row')}")
    say(f"  columns: {listed(reading.told, '', _COLUMNS_SHOWN)}")
    for record in table.records[:_ROWS_SHOWN]:
        values = [(name, value) for name, value in record.values.items() if name != "id"]
        shown = [
            f"{name} {quoted(v) if type(v) is str else v}" for name, v in values if v is not None
        ]
        say(f"  row {record.line}: {listed(shown, '', _FIELDS_SHOWN)}")


def _warnings(workspace: Workspace, deck_name: str, result: Result, table: Table) -> Iterator[str]:
    yield from map(warning, table.warnings)
    yield from findings_after(workspace, deck_name, result)


def _settler(prefer: str | None) -> Settle | None:
    """Settles conflicts as --prefer says, or else by asking at a terminal."""
    if prefer:
        return lambda conflict: prefer == "file"
    return asker("deck") if sys.stdin.isatty() else None
