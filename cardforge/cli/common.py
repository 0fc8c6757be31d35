"""What commands share: printing their result, common options, the workspace and messages."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click

from cardforge.cli.settling import asker
from cardforge.model.errors import CardforgeError
from cardforge.model.files import read_bytes, read_within_limit
from cardforge.model.progress import Progress, silent
from cardforge.store.content.snapshot import Unsettled
from cardforge.terminal.output import Output, print_output
from cardforge.terminal.safe import one_line, unfiltered
from cardforge.workspace import Workspace

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

FILE = click.Path(dir_okay=False, path_type=Path)
_QUERY_HELP = """\b
A query is words that must all hold:
  worm           anywhere in the term, whatever the case or accents
  term:ear       the whole field; `card:` is an empty one, `not:card:` any value
  points:4..5    a range
  near:erworm    close to
  not:mode:draw  not
  cat or:dog     this word, or the one before it"""

_ERASE_LINE_ABOVE = "\x1b[A\x1b[2K"


def command(
    name: str,
    example: str,
    parent: click.Group | None = None,
    has_subcommands: bool = False,
    has_csv: bool = False,
) -> Callable[[Callable[..., Output | Iterable[Output]]], Any]:
    """Makes a command of a function: adds --format, and prints each `Output` that it gives.

    `example` is what follows the name in the example that ends the command's --help.
    """
    path = f"{parent.name} {name}" if parent else name
    usage = f"Example: cardforge {path} {example}".rstrip()
    format_option = click.Option(
        ["--format", "output_format"],
        type=click.Choice(["text", "json", "csv"] if has_csv else ["text", "json"]),
        default="text",
        help=f"Text for people, JSON for programs{', CSV for spreadsheets' if has_csv else ''}.",
    )

    def decorate(function: Callable[..., Output | Iterable[Output]]) -> click.Command:
        @wraps(function)
        def run(output_format: str, **arguments: Any) -> None:
            if click.get_current_context().invoked_subcommand:
                return
            try:
                result = function(**arguments)
                for output in [result] if isinstance(result, Output) else result:
                    print_output(output, output_format)
            except Unsettled:
                if not sys.stdin.isatty():
                    raise
                from cardforge.actions.sharing.sync import settle

                settle(current_workspace(), None, asker("database"))
                run(output_format, **arguments)

        if has_subcommands:
            made: click.Command = click.group(name, epilog=usage, invoke_without_command=True)(run)
        else:
            made = (parent or click).command(name, epilog=usage)(run)
        if any("QUERY" in (each.metavar or each.human_readable_name) for each in made.params):
            made.epilog = f"{_QUERY_HELP}\n\n{usage}"
        made.params.append(format_option)
        return made

    return decorate


def chosen_folder(ctx: click.Context | None = None) -> Path | None:
    """Gives the folder that -C names."""
    directory = (ctx or click.get_current_context()).find_root().params.get("directory")
    return Path(directory) if directory else None


def current_workspace(ctx: click.Context | None = None) -> Workspace:
    return Workspace.find(chosen_folder(ctx), notify=say)


def completing(names: Callable[[click.Context], Iterable[str]]) -> Callable[..., list[str]]:
    """Makes a shell completion, which offers nothing if the workspace cannot be read."""

    def complete(ctx: click.Context, _param: click.Parameter, start: str) -> list[str]:
        try:
            return [name for name in names(ctx) if name.startswith(start)]
        except CardforgeError:
            return []

    return complete


complete_deck = completing(lambda ctx: current_workspace(ctx).declared().specs)
complete_game = completing(lambda ctx: current_workspace(ctx).declared().games)


def _deck(ctx: click.Context) -> str:
    """Gives the deck of a half-typed command, which click leaves unparsed after a bare option."""
    return ctx.params.get("deck_name") or next(iter(ctx.args), "")


def _editions(ctx: click.Context) -> Iterable[str]:
    from cardforge.actions.history.editions import edition_dates

    return edition_dates(current_workspace(ctx).declared(), _deck(ctx))


complete_edition = completing(_editions)
_complete_field = completing(
    lambda ctx: current_workspace(ctx).declared().spec(_deck(ctx)).kind.columns
)


def complete_query(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    """Offers a deck's fields and, after `FIELD:` or `FIELD=`, the values that it has."""
    from cardforge.model.query import completions

    # bash makes a word of each : and =, replaces only what follows it, and quotes nothing.
    is_bash = os.environ.get("_CARDFORGE_COMPLETE", "").startswith("bash")
    words = list(ctx.params.get(param.name or "") or ()) if is_bash else []
    if is_bash and os.environ.get("COMP_WORDS", "").endswith((":", "=")):
        words, start = [*words, ":"], ""
    field = f"{words[-2]}:" if len(words) > 1 and words[-1] in ":=" else ""
    try:
        deck = current_workspace(ctx).declared().deck(_deck(ctx))
    except CardforgeError:
        return []
    found = [word.removeprefix(field) for word in completions(deck, field + start)]
    # click's script reads one of the two backslashes away.
    return [re.sub(r"[^\w:=.+-]", r"\\\\\g<0>", word) for word in found] if is_bash else found


deck_argument = click.argument("deck_name", metavar="DECK", shell_complete=complete_deck)
query_argument = click.argument("query", nargs=-1, shell_complete=complete_query)
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the difference; write nothing.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
force_option = click.option(
    "--force", is_flag=True, help="Replace the file even if it holds what the workspace lacks."
)
sort_option = click.option(
    "--sort",
    metavar="FIELD",
    multiple=True,
    shell_complete=_complete_field,
    help="Sort by this; -FIELD downwards. Repeatable.",
)
thesaurus_option = click.option(
    "--thesaurus",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A MyThes .dat file. [default: from cardforge.toml, or the system's]",
)


def edition_option(name: str, text: str, required: bool = False) -> Decorator:
    return click.option(
        name, metavar="NAME", required=required, shell_complete=complete_edition, help=text
    )


def output_option(what: str, default: str) -> Decorator:
    return click.option("-o", "--output", type=FILE, help=f"{what} [default: {default}]")


def read_file(file: Path) -> tuple[bytes, str]:
    """Reads a file or, for -, standard input. Gives its bytes, and its name in messages."""
    if str(file) == "-":
        return read_within_limit(sys.stdin.buffer, "standard input"), "standard input"
    return read_bytes(file), str(file)


def at_terminal() -> bool:
    """Tells whether a full screen can be shown."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def say(message: str) -> None:
    """Tells the person at the terminal at once. What can wait goes into the `Output`."""
    click.echo(message, err=True)


def note(message: str) -> str:
    return f"note: {message}"


def warning(message: str) -> str:
    return f"warning: {message}"


def error_lines(error: CardforgeError) -> str:
    """Words an error after which the command goes on."""
    return "\n".join(f"error: {one_line(line)}" for line in error.with_advice())


def confirm(question: str, refusal: str) -> None:
    """Asks a person at a terminal. A script is refused, and has to say --yes."""
    if not sys.stdin.isatty():
        raise CardforgeError(refusal)
    click.confirm(question, abort=True, err=True)


def spare(file: Path, force: bool, unsaved: Callable[[], str | None]) -> None:
    """Asks before a file is replaced in which `unsaved` finds what the workspace lacks."""
    if not (file.is_file() and file.stat().st_size):
        return
    if current_workspace().consists_of(file):
        raise CardforgeError(f"{file}: is the workspace's own file; choose another place")
    if not force and (what := unsaved()):
        loss = one_line(f"{file}: holds {what}")
        confirm(f"{loss}. Replace it?", f"{loss}; choose another name, or add --force")


def removal_check(yes: bool) -> Callable[[str], None]:
    """Makes the question before a large removal, which --yes has answered already."""

    def check(loss: str) -> None:
        if not yes:
            confirm(f"{one_line(loss)}. Go on?", f"{loss}; add --yes if that is meant")

    return check


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shows a bar on standard error if that is a terminal, and leaves nothing behind."""
    if not sys.stderr.isatty():
        yield silent
        return
    terminal, bar = unfiltered(sys.stderr), None

    def report(activity: str, done: int, total: int) -> None:
        nonlocal bar
        if bar is None:  # Not before, so that a question can be asked first.
            at_exit.callback(click.echo, _ERASE_LINE_ABOVE, terminal, nl=False, color=True)
            unshown = click.progressbar(length=total, width=20, show_eta=False, file=terminal)
            bar = at_exit.enter_context(unshown)
        bar.label, bar.length, bar.finished = one_line(activity), total, False
        bar.pos = 0
        bar.update(done)

    with ExitStack() as at_exit:
        yield report
