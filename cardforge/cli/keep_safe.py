"""`sync`, `git-setup`, `backup`, `restore` and `upgrade`."""

from itertools import groupby
from pathlib import Path

import click

from cardforge.actions.migrating import upgrade as upgrading
from cardforge.actions.sharing import backup as backups
from cardforge.actions.sharing import git
from cardforge.actions.sharing import sync as syncing
from cardforge.cli.common import current_workspace, dry_run_option, echo_json, format_option, say
from cardforge.cli.results import SHOWN, difference_lines
from cardforge.model.errors import counted
from cardforge.store.sync import Side
from cardforge.terminal.columns import emphasised
from cardforge.workspace import Workspace, bundled_folder

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command(epilog="Example: cardforge sync --prefer database")
@click.option(
    "--prefer",
    type=click.Choice(["files", "database"]),
    help="The side that wins where they clash.",
)
@format_option
def sync(prefer: Side | None, output_format: str) -> None:
    """Show how content/ and the database differ or, with --prefer, settle it.

    Other commands take in edited files by themselves. This one is for a file that is damaged or
    would overrule a colleague. A file that loses is kept in .cardforge/set-aside/.
    """
    workspace = current_workspace()
    change = syncing.settle(workspace, prefer) if prefer else None
    differences, outdated, problems = state = syncing.compare_sides(workspace)
    if output_format == "json":
        listed = {"differences": [each._asdict() for each in differences]}
        echo_json({"change": change, "in_step": not any(state), **state._asdict(), **listed})
        return
    for deck, group in groupby(differences, lambda each: each.deck):
        lines = difference_lines(list(group), SHOWN, None)
        click.echo("\n  ".join([emphasised(f"{deck}, from the database to the file"), *lines]))
    for line in (*(f"{path}: lacks colleagues' changes" for path in outdated), *problems):
        click.echo(line)
    if not any(state):
        click.echo("content/ and the database agree.")
    elif not problems:
        click.echo("Nothing clashes: the next command brings them into step.")


@click.command("git-setup", epilog="Example: cardforge git-setup")
@click.option("--merge", "versions", nargs=4, type=_FILE, hidden=True, help="As git calls it.")
@format_option
def git_setup(versions: tuple[Path, Path, Path, Path] | None, output_format: str) -> None:
    """Let git merge decks by row and field, and game.toml by section.

    Run it once in each clone, and commit .gitattributes.
    """
    if versions:
        is_clean, notes = git.merge_file(*versions)
        for note in notes:
            say(f"note: {note}")
        raise click.exceptions.Exit(0 if is_clean else 1)
    file = git.set_up(current_workspace().writable_root())
    if output_format == "json":
        echo_json({"attributes": str(file)})
    else:
        click.echo("git now merges content/ by row, field and section.")
        say(f"Commit {file.name}, and run `cardforge git-setup` in every other clone.")


@click.command(epilog="Example: cardforge backup cards.zip")
@click.argument("file", type=_FILE)
@format_option
def backup(file: Path, output_format: str) -> None:
    """Save content, templates, settings, history and playtests in one file."""
    contents = backups.back_up(current_workspace(), file)
    _echo_contents(contents, f"Wrote {file} with", {"file": str(file)}, output_format)


@click.command(epilog="Example: cardforge restore cards.zip")
@click.argument("file", type=_FILE)
@format_option
@click.pass_context
def restore(ctx: click.Context, file: Path, output_format: str) -> None:
    """Make this folder a workspace from a backup.

    With CARDFORGE_DB set, the history and playtests go into that database, which must be empty.
    """
    folder = Path(ctx.find_root().params["directory"] or "").resolve()
    contents = backups.restore(Workspace(folder, say), file)
    _echo_contents(contents, f"Restored {folder} with", {"workspace": str(folder)}, output_format)


@click.command(epilog="Example: cardforge upgrade --dry-run")
@dry_run_option
@format_option
def upgrade(dry_run: bool, output_format: str) -> None:
    """Move an old workspace on to the newest format, as one change that can be undone.

    Deck files become safe in spreadsheets, four-term decks gain status, tags and note, and shipped
    templates and art that you have not changed are renewed. No card's code changes.
    """
    done = upgrading.upgrade(current_workspace(), dry_run)
    if output_format == "json":
        echo_json({key: value for key, value in vars(done).items() if key != "notes"})
    else:
        lines = [f"content/{game}: files that are safe in spreadsheets" for game in done.games]
        lines += (f"{deck}: new columns {', '.join(new)}" for deck, new in done.columns.items())
        if done.replaced or done.added:
            renewed = counted(len(done.replaced), "file")
            lines.append(f"templates and art: {renewed} renewed, {len(done.added):,} added")
        if not lines:
            lines.append("The workspace is up to date.")
        elif dry_run:
            lines.append("Dry run: nothing was written.")
        else:
            lines.append(f"Change {done.change}: upgraded; `cardforge undo` takes it back.")
        click.echo("\n".join(lines))
    for path in done.kept:
        say(f"note: kept your {path}; the new one is {bundled_folder() / path}")
    for note in done.notes:
        say(f"note: {note}")


def _echo_contents(
    contents: backups.BackupContents, start: str, place: dict[str, str], output_format: str
) -> None:
    if output_format == "json":
        echo_json({**place, **contents._asdict()})
    else:
        files, changes, games = map(counted, contents, ("file", "change", "playtest"))
        click.echo(f"{start} {files}, {changes} and {games}.")
