"""`build`."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import click

from cardforge.actions.checking.linting import check
from cardforge.checks.findings import Finding, fails
from cardforge.cli.check.check import as_json, described
from cardforge.cli.common import current_workspace, echo_json, format_option, progress_bar, say
from cardforge.cli.printing.cards import ink_option, paper_option
from cardforge.model.errors import CardforgeError, counted
from cardforge.printing.options import CHOICES
from cardforge.terminal.output import shortest
from cardforge.terminal.safe import styled

if TYPE_CHECKING:
    from cardforge.actions.printing.kit import KitFile

_MOST_ERRORS_SHOWN = 20


def complete_game(ctx: click.Context, _param: click.Parameter, start: str) -> list[str]:
    try:
        return [name for name in current_workspace(ctx).declared().games if name.startswith(start)]
    except CardforgeError:
        return []


@click.command(epilog="Example: cardforge build activity --lang de --paper letter")
@click.argument("game_names", metavar="[GAME]...", nargs=-1, shell_complete=complete_game)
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
@format_option
def build(
    game_names: tuple[str, ...],
    lang: str | None,
    thickness: str | None,
    target: str,
    base_url: str | None,
    output_format: str,
    **given: str | None,
) -> None:
    """Check, then write each game's print-and-play kit to output/GAME/.

    Exits 1 and writes nothing if the check finds an error. Options that are not given, and those
    that only `print` has, come from the workspace's cardforge.toml.
    """
    from cardforge.actions.printing import kit as building

    workspace = current_workspace()
    catalog = workspace.read_for_printing()
    if base_url and target != "tts":
        raise CardforgeError("--base-url is only for --for tts")
    if target == "tts":  # A screen has no ink to spare, whatever is kept for the printer.
        given["ink"] = given["ink"] or "full"
    millimetres = building.card_thickness(workspace, thickness)
    kits = building.plan(workspace, catalog, game_names, lang, given)
    with progress_bar() as progress:
        findings = check(workspace, catalog, building.sources(kits), progress=progress)
        if fails(findings):
            files = []
        elif target == "tts":
            files = building.build_for_tabletop(workspace, kits, base_url, progress)
        else:
            files = building.build(workspace, kits, given, progress, millimetres)
    if output_format == "json":
        listed = [_file_as_json(file) for file in files]
        echo_json({"files": listed, "findings": list(map(as_json, findings))})
    elif target == "tts":
        _echo_saved_objects(files, base_url)
    else:
        _echo_files(files)
    _say_findings(findings)
    if fails(findings):
        raise SystemExit(1)


def _file_as_json(file: "KitFile") -> dict[str, object]:
    values = file._asdict()
    return {"file": str(values.pop("path")), **values}


def _echo_files(files: Sequence["KitFile"]) -> None:
    width = max((len(str(shortest(file.path))) for file in files), default=0)
    for (game, language), kit in groupby(files, lambda file: (file.game, file.language)):
        click.echo(styled(f"{game} ({language})", bold=True))
        for file in kit:
            sheets = f"{file.sheets:3} {'sheet' if file.sheets == 1 else 'sheets':6}"
            click.echo(f"  {shortest(file.path)!s:{width}}  {sheets}  {file.title}")
    if files:
        say(f"Open {shortest(files[0].path)} first: it says what to print, and on what.")


def _echo_saved_objects(files: Sequence["KitFile"], base_url: str | None) -> None:
    for _, (saved, *images) in groupby(files, lambda file: (file.game, file.language)):
        click.echo(f"{shortest(saved.path)}, with {counted(len(images), 'file')} beside it")
    if files:
        hosting = f"Upload the other files to {base_url}."
        local = "Only you will see its images, unless you host them and give --base-url."
        say("Copy the .json into Tabletop Simulator's folder Saves/Saved Objects.")
        say(hosting if base_url else local)


def _say_findings(findings: Sequence[Finding]) -> None:
    errors = [finding for finding in findings if finding.severity == "error"]
    for finding in errors[:_MOST_ERRORS_SHOWN]:
        say(described(finding))
    if errors:
        say(
            f"Nothing was built: the check found {counted(len(errors), 'error')}. "
            "`cardforge check` lists them; mend or waive them, then build again."
        )
    elif warnings := sum(finding.severity == "warning" for finding in findings):
        say(f"The check found {counted(warnings, 'warning')}; `cardforge check` has the details.")
