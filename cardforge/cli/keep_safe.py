"""The commands under "Keep safe": `sync`, `git-setup`, `backup`, `restore` and `upgrade`."""

import sys
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardforge.actions.sharing import git
from cardforge.actions.sharing.backup import BackupContents, back_up, restore, unsaved_work
from cardforge.actions.sharing.sync import compare_sides, settle
from cardforge.cli.common import (
    FILE,
    chosen_folder,
    command,
    current_workspace,
    dry_run_option,
    force_option,
    note,
    say,
    spare,
)
from cardforge.cli.results import SHOWN, difference_lines
from cardforge.cli.settling import asker
from cardforge.model.errors import and_more, counted, listed
from cardforge.store.content.repository import CONFLICT
from cardforge.store.sync import Side
from cardforge.terminal.columns import emphasised
from cardforge.terminal.output import Aside, Json, Output
from cardforge.workspace import Workspace, bundled_folder

if TYPE_CHECKING:
    from cardforge.actions.migrating.newer_terms import NewerTerms


@command("sync", example="--prefer database")
@click.option(
    "--prefer",
    type=click.Choice(["files", "database"]),
    help="The side that wins where they clash.",
)
def sync(prefer: Side | None) -> Output:
    """Show how content/ and the database differ, and settle what clashes.

    Other commands take in edited files by themselves. This one is for a file that is damaged,
    looks cut or stale, or would overrule a colleague. At a terminal it asks row by row; a script
    says --prefer. A file that loses is kept in .cardforge/set-aside/.
    """
    workspace = current_workspace()
    ask = asker("database") if sys.stdin.isatty() else None
    change = settle(workspace, prefer, ask)
    differences, outdated, problems = state = compare_sides(workspace)
    lines = []
    for deck, group in groupby(differences, lambda each: each.deck):
        lines.append(emphasised(f"{deck}, from the database to the file"))
        lines += (f"  {line}" for line in difference_lines(list(group), SHOWN))
    lines += [*(f"{path}: lacks colleagues' changes" for path in outdated), *problems]
    if not any(state):
        lines.append("content/ and the database agree.")
    elif not problems:
        lines.append("Nothing clashes: the next command brings them into step.")
    sides = state._asdict() | {"differences": [each._asdict() for each in differences]}
    return Output({"change": change, "in_step": not any(state), **sides}, lines)


@command("git-setup", example="")
@click.option("--merge", "versions", nargs=4, type=FILE, hidden=True, help="As git calls it.")
def git_setup(versions: tuple[Path, Path, Path, Path] | None) -> Output:
    """Let git merge decks by row and field, and game.toml by section.

    Run it once in each clone, and commit .gitattributes.
    """
    if versions:
        is_clean, notes = git.merge_file(*versions)
        return Output(None, messages=map(note, notes), exit_code=0 if is_clean else CONFLICT)
    file = git.set_up(current_workspace().writable_root(), say)
    return Output(
        {"attributes": str(file)},
        [
            "git now merges content/ by row, field and section.",
            Aside(f"Commit {file.name}, and run `cardforge git-setup` in every other clone."),
        ],
    )


@command("backup", example="cards.zip")
@click.argument("file", type=FILE)
@force_option
def backup(file: Path, force: bool) -> Output:
    """Save content, templates, settings, history and playtests in one file."""
    workspace = current_workspace()
    spare(file, force, lambda: unsaved_work(workspace, file))
    contents = back_up(workspace, file)
    return _contents_output(contents, f"Wrote {file} with", {"file": str(file)})


@command("restore", example="cards.zip")
@click.argument("file", type=FILE)
def restore_workspace(file: Path) -> Output:
    """Make this folder a workspace from a backup.

    With CARDFORGE_DB set, the history and playtests go into that database, which must be empty.
    """
    folder = (chosen_folder() or Path()).resolve()
    contents = restore(Workspace(folder, say), file)
    return _contents_output(contents, f"Restored {folder} with", {"workspace": str(folder)})


def _contents_output(contents: BackupContents, start: str, place: Json) -> Output:
    files, changes, games = map(counted, contents, ("file", "change", "playtest"))
    return Output(place | contents._asdict(), [f"{start} {files}, {changes} and {games}."])


@command("upgrade", example="--terms --dry-run")
@click.option("--terms", is_flag=True, help="Merge the shipped decks' newer terms into yours too.")
@click.option(
    "--prefer",
    type=click.Choice(["deck", "shipped"]),
    help="The side that wins where both have changed a term. [default: deck]",
)
@dry_run_option
def upgrade_workspace(terms: bool, prefer: str | None, dry_run: bool) -> Output:
    """Move an old workspace on to the newest format, as one change that can be undone.

    Deck files become safe in spreadsheets, four-term decks gain status, tags and note, and shipped
    templates and art that you have not changed are renewed. Only --terms changes cards.
    """
    from cardforge.actions.migrating.upgrade import upgrade

    if prefer and not terms:
        raise click.UsageError("--prefer goes with --terms")
    done = upgrade(current_workspace(), dry_run, terms, shipped_wins=prefer == "shipped")
    lines = [f"content/{game}: in the newest format" for game in done.games]
    lines += (f"{deck}: new columns {', '.join(new)}" for deck, new in done.columns.items())
    lines += (f"{board}: a new board; `cardforge build {board}` prints it" for board in done.boards)
    if done.replaced or done.added:
        renewed = counted(len(done.replaced), "file")
        lines.append(f"templates and art: {renewed} renewed, {len(done.added):,} added")
    for deck, news in done.terms.items():
        lines += _newer_terms_lines(deck, news, prefer == "shipped", dry_run)
    if not lines:
        lines.append(f"The {'format' if done.began_as else 'workspace'} is up to date.")
    elif dry_run:
        lines.append("Dry run: nothing was written.")
    else:
        lines.append(f"Change {done.change}: upgraded; `cardforge undo` takes it back.")
    for deck, edition in done.began_as.items() if not terms else ():
        lines.append(
            f"{deck} began as the edition {edition}, and newer terms exist; "
            "`cardforge upgrade --terms` merges them, and keeps your edits."
        )
    kept = [f"kept your {path}; the new one is {bundled_folder() / path}" for path in done.kept]
    json = {key: value for key, value in asdict(done).items() if key != "notes"}
    return Output(json, lines, map(note, [*kept, *done.notes]))


def _newer_terms_lines(
    deck: str, news: "NewerTerms", shipped_wins: bool, dry_run: bool
) -> Iterator[str]:
    yield emphasised(f"{deck}: newer terms on {counted(news.cards, 'card')}")
    kinds = {"new": news.added, "taken out": news.taken_out, "changed": news.changed}
    yield from (
        f"  {len(terms):,} {what}: {listed(terms)}" for what, terms in kinds.items() if terms
    )
    if news.conflicts:
        first = "" if dry_run else "undo this and "
        ours = f"yours stand, unless you {first}add --prefer shipped"
        winner = "the shipped deck wins" if shipped_wins else ours
        yield f"  {counted(len(news.conflicts), 'conflict')} with your edits; {winner}:"
        yield from (f"    {line}" for line in news.conflicts[:SHOWN])
        yield from (f"    {line}" for line in and_more(len(news.conflicts), SHOWN))
    if news.cards and not dry_run:
        yield f"  The update pack: cardforge print {deck} --since {news.before}"
