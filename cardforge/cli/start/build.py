"""`init` and `build`, which lead from nothing to a printed game."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardforge.checks.findings import Finding, fails
from cardforge.cli.check.findings import finding_as_json, finding_line
from cardforge.cli.common import (
    chosen_folder,
    command,
    completing,
    current_workspace,
    progress_bar,
)
from cardforge.cli.printing import (
    HOSTING,
    draft_option,
    file_as_json,
    ink_option,
    left_in_the_pool,
    paper_option,
)
from cardforge.cli.settling import with_broken_games
from cardforge.model.errors import CardforgeError, counted
from cardforge.printing.options import CHOICES
from cardforge.terminal.output import Aside, Output, shortest
from cardforge.terminal.safe import styled

if TYPE_CHECKING:
    from cardforge.actions.printing.kit import KitFile

_MOST_ERRORS_SHOWN = 20
_complete_name = completing(
    lambda ctx: [*(catalog := current_workspace(ctx).declared()).games, *catalog.specs]
)


@command("init", example="my-games")
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
@click.option(
    "--games",
    metavar="GAME",
    multiple=True,
    help="Only these, of activity and everest; or none. Repeatable. [default: both]",
)
def init(folder: Path, games: tuple[str, ...]) -> Output:
    """Make a workspace holding the shipped games, in DIR or here."""
    from cardforge.actions.editing import decks

    chosen = " ".join(games).lower().replace(",", " ").split()
    wanted = [] if chosen == ["none"] else chosen or None
    workspace = decks.init((chosen_folder() or Path()) / folder, wanted)
    step = "`cardforge build` writes everything to print"
    names = workspace.declared().deck_names
    return Output(
        {"workspace": str(workspace.root), "decks": names},
        [
            f"Made a workspace in {workspace.root} with {', '.join(names) or 'no game'}.",
            Aside(f"In that folder, {step if names else '`cardforge new GAME FILE` makes one'}."),
            Aside("To share it through git, run `cardforge git-setup` in each clone."),
        ],
    )


@command("build", example="activity --lang de --paper letter")
@click.argument("names", metavar="[NAME]...", nargs=-1, shell_complete=_complete_name)
@paper_option
@click.option(
    "--lang", metavar="CODE", help="Only this language. [default: each of a deck or wording file]"
)
@click.option(
    "--layout",
    type=click.Choice(CHOICES["layout"], case_sensitive=False),
    help="Of the cards, as for `print`. [default: duplex]",
)
@ink_option
@click.option(
    "--thickness", metavar="MM", help="Of one card, for the boxes. [default: 0.3; folded, 0.6]"
)
@click.option(
    "--for",
    "target",
    type=click.Choice(["print", "tts"], case_sensitive=False),
    default="print",
    show_default=True,
    help="PDFs; or the whole game as a saved object for Tabletop Simulator, in output/GAME/tts/.",
)
@click.option("--base-url", metavar="URL", help="Where you will host Tabletop Simulator's files.")
@draft_option
def build(
    names: tuple[str, ...],
    lang: str | None,
    thickness: str | None,
    target: str,
    base_url: str | None,
    **given: str | bool | None,
) -> Output:
    """Check, then write each game's print-and-play kit to output/GAME/.

    A deck or a board gets a kit of its own, in output/GAME/NAME/.
    Exits 1 and writes nothing if the check finds an error. Options that are not given, and those
    that only `print` has, come from the workspace's cardforge.toml.
    """
    from cardforge.actions.checking.damage import without_broken_games
    from cardforge.actions.checking.linting import check
    from cardforge.actions.printing import kit

    workspace = current_workspace()
    catalog = workspace.read_for_printing()
    if not names:
        catalog = without_broken_games(workspace, catalog)
    if not (names or catalog.games or catalog.broken):
        raise CardforgeError("there is no game to build; `cardforge new GAME FILE` makes one")
    if base_url and target != "tts":
        raise CardforgeError("--base-url is only for --for tts")
    if target == "tts":  # A screen has no ink to spare, whatever is kept for the printer.
        given["ink"] = given["ink"] or "full"
    millimetres = kit.card_thickness(workspace, thickness)
    kits = kit.plan(workspace, catalog, names, lang, given)
    with progress_bar() as progress:
        findings = check(workspace, catalog, kit.sources(kits), progress=progress)
        if is_refused := fails(findings) and not given["draft"]:
            files = []
        elif target == "tts":
            files = kit.build_for_tabletop(workspace, kits, base_url, progress)
        else:
            files = kit.build(workspace, kits, given, progress, millimetres)
    dealt = {deck.name: deck for each in kits for deck in each.decks if files and deck.cards}
    output = Output(
        {"files": map(file_as_json, files), "findings": map(finding_as_json, findings)},
        _saved_object_lines(files, base_url) if target == "tts" else _file_lines(files),
        [*left_in_the_pool(dealt.values()), *_finding_messages(findings, is_refused)],
        exit_code=int(is_refused),
    )
    return output if names else with_broken_games(output, catalog)


def _kit_of(file: "KitFile") -> tuple[Path, str]:
    return file.path.parent, file.language


def _file_lines(files: Sequence["KitFile"]) -> Iterator[str]:
    width = max((len(str(shortest(file.path))) for file in files), default=0)
    for (folder, language), its_files in groupby(files, _kit_of):
        yield styled(f"{folder.name} ({language})", bold=True)
        for file in its_files:
            sheets = f"{file.sheets:3} {'sheet' if file.sheets == 1 else 'sheets':6}"
            yield f"  {shortest(file.path)!s:{width}}  {sheets}  {file.title}"
    if files:
        yield Aside(f"Open {shortest(files[0].path)} first: it says what to print, and on what.")


def _saved_object_lines(files: Sequence["KitFile"], base_url: str | None) -> Iterator[str]:
    for _, (saved, *images) in groupby(files, _kit_of):
        yield f"{shortest(saved.path)}, with {counted(len(images), 'file')} beside it"
    if files:
        yield Aside("Copy the .json into Tabletop Simulator's folder Saves/Saved Objects.")
        yield Aside(f"Upload the other files to {base_url}." if base_url else HOSTING)


def _finding_messages(findings: Sequence[Finding], is_refused: bool) -> Iterator[str]:
    errors = [finding for finding in findings if finding.severity == "error"]
    for error in errors[:_MOST_ERRORS_SHOWN]:
        cure = error.cure.replace("DECK", error.deck)
        yield finding_line(error) + (f"; {cure}" if cure else "")
    if is_refused:
        yield (
            f"Nothing was built: the check found {counted(len(errors), 'error')}. "
            "`cardforge check` lists them; mend or waive them, or add --draft."
        )
    elif warnings := sum(finding.severity == "warning" for finding in findings):
        yield f"The check found {counted(warnings, 'warning')}; `cardforge check` has the details."
