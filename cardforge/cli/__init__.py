"""The command line. Each command's module is imported only when that command runs."""

import gc
import io
import os
import sys
from importlib import import_module

import click

# Section, command, "module:function", summary. Summaries stand here so that --help loads no module.
COMMANDS: dict[str, dict[str, tuple[str, str]]] = {
    "Start": {
        "init": ("start.build:init", "Make a workspace holding both games."),
        "build": ("start.build:build", "Check, then write each game's print-and-play kit."),
        "import": ("start.importing:import_file", "Merge a spreadsheet or word list into a deck."),
        "new": ("start.importing:new", "Make a game from a spreadsheet's own columns."),
    },
    "Look": {
        "decks": ("look:decks", "List the decks; rename or delete one."),
        "list": ("look:list_rows", "List a deck's rows, or those that match a query."),
        "show": ("look:show", "Draw one card in the terminal."),
        "similar": ("look:similar", "List the nearest existing terms."),
    },
    "Edit": {
        "add": ("edit:add_row", "Add one row."),
        "set": ("edit:set_fields", "Change the rows that match a query."),
        "remove": ("edit:remove_rows", "Remove the rows that match a query."),
        "reject": ("edit:reject_rows", "Take terms off their cards, and remember why."),
        "swap": ("edit:swap_terms", "Let two terms change cards."),
        "review": ("review.command:review", "Step through terms on one screen."),
        "edit": ("edit:edit", "Open rows in your text editor."),
        "export": ("edit:export_rows", "Write a deck as CSV, XLSX or JSON."),
        "derive": ("edit:derive_deck", "Deal the matching terms as a deck of their own."),
    },
    "Check": {
        "check": ("check.check:check", "Find duplicates, bad splits, unfair cards and more."),
        "waive": ("check.check:waive", "Accept a finding, with a reason."),
        "split": ("check.split:split", "Suggest how compounds divide."),
        "balance": ("check.balance:balance", "Report a deck's balance, or mend it."),
        "deal": ("check.balance:deal", "Put pool terms on balanced cards."),
        "draw": ("check.draw:draw", "Deal sample hands, and give exact odds."),
    },
    "Print": {
        "print": ("printing:print_deck", "Write a deck's card sheets as a PDF."),
        "align": ("printing:align", "Write a test sheet for lining up fronts and backs."),
        "images": ("printing:images", "Write PNG cards for print shops and online tables."),
        "proof": ("printing:proof", "Write a compact list for a proof-reader."),
        "translate": ("printing:translate", "Write a game's words to a file for a translator."),
    },
    "Playtest": {
        "play": ("playtest.play:play", "Referee a game."),
        "playtests": (
            "playtest.playtests:playtests",
            "List stored games; write or take in score sheets.",
        ),
        "replay": ("playtest.playtests:replay", "Step through a stored game."),
        "simulate": ("playtest.tuning:simulate", "Let bots play many games."),
        "calibrate": ("playtest.tuning:calibrate", "Propose point changes from playtests."),
        "report": ("playtest.tuning:report", "Write the state of the games as one HTML page."),
    },
    "History": {
        "log": ("history:show_log", "Show the history of changes."),
        "undo": ("history:undo_change", "Take back a change."),
        "edition": ("history:edition", "Name a deck as it is now."),
        "diff": ("history:diff", "Show the net changes since an edition."),
    },
    "Keep safe": {
        "sync": ("keep_safe:sync", "Show or settle how content/ and the database differ."),
        "git-setup": ("keep_safe:git_setup", "Let git merge decks by row and field."),
        "backup": ("keep_safe:backup", "Save the workspace, with its history, in one file."),
        "restore": ("keep_safe:restore_workspace", "Make a workspace from a backup."),
        "upgrade": ("keep_safe:upgrade_workspace", "Move an old workspace to the newest format."),
    },
}


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in COMMANDS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for section in COMMANDS.values():
            if cmd_name in section:
                module, function = section[cmd_name][0].split(":")
                command: click.Command = getattr(import_module(f"{__name__}.{module}"), function)
                return command
        if ctx.resilient_parsing:
            return None
        from cardforge.model.errors import did_you_mean

        hint = did_you_mean(cmd_name, self.list_commands(ctx))
        raise click.UsageError(f"there is no command '{cmd_name}'; {hint}", ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:9}", entry[1]) for name, entry in section.items()])

    def invoke(self, ctx: click.Context) -> object:
        from cardforge.cli.failures import reported_in_one_line

        with reported_in_one_line():
            return super().invoke(ctx)


@click.group(
    cls=LazyCommands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Example: cardforge print activity-en --cards 1-9",
)
@click.option(
    "-C",
    "directory",
    metavar="DIR",
    type=click.Path(file_okay=False),
    help="The workspace, if not this folder or one above it.",
)
@click.version_option(package_name="cardforge")
@click.pass_context
def cli(ctx: click.Context, directory: str | None) -> None:
    """Take a card game from word list to printed deck to playtest and back."""
    if os.environ.get("NO_COLOR"):
        ctx.color = False


def main() -> None:
    # Cards are in any alphabet, whatever the locale or code page says.
    if sys.getfilesystemencoding() == "ascii":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if sys.platform == "win32":
        from cardforge.cli import windows

        windows.prepare_console()
        sys.argv[1:] = map(windows.with_home, sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Decks are many small objects, and searching them for cycles is slow, above all a second time.
    gc.set_threshold(200_000, 1_000)
    try:
        cli(prog_name="cardforge", windows_expand_args=False)
    finally:
        gc.freeze()  # spares the same search on the way out
        try:
            sys.stdout.flush()
        except OSError:
            # The reader (`head`) has gone; without this Python complains on the way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
