"""`check` and `waive`."""

from functools import partial
from itertools import chain, compress
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from cardforge.actions.checking import fixing, linting, waiving
from cardforge.actions.checking.damage import without_broken_games
from cardforge.checks.findings import Code, fails
from cardforge.cli.check.findings import finding_as_json, fixed_lines, report_lines
from cardforge.cli.common import (
    command,
    complete_deck,
    current_workspace,
    deck_argument,
    progress_bar,
    query_argument,
    thesaurus_option,
)
from cardforge.cli.settling import with_broken_games
from cardforge.terminal.output import Output


@command("check", example="activity-en --strict")
@click.argument("deck_names", metavar="[DECK]...", nargs=-1, shell_complete=complete_deck)
@click.option("--fix", is_flag=True, help="Make the safe repairs, as one change to undo.")
@click.option(
    "--drop-duplicates",
    is_flag=True,
    help="Remove all but one term of each `duplicate`, and close the holes; one change to undo.",
)
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option(
    "--against",
    metavar="DECK",
    multiple=True,
    shell_complete=complete_deck,
    help="Also look for duplicates in this deck. Repeatable.",
)
@thesaurus_option
@click.option(
    "--all", "in_full", is_flag=True, help="Shorten nothing, and hint at all terms' synonyms."
)
@click.option("--codes", is_flag=True, help="List the finding codes, and check nothing.")
def check(
    deck_names: tuple[str, ...],
    fix: bool,
    drop_duplicates: bool,
    strict: bool,
    against: tuple[str, ...],
    thesaurus: Path | None,
    in_full: bool,
    codes: bool,
) -> Output:
    """Find duplicates, bad splits, unfair cards and more.

    Checks the named decks or games, or else everything. Exits 1 if it finds an error.
    """
    if codes:
        return _codes_output()
    workspace = current_workspace()
    catalog = workspace.read()
    if not deck_names:
        catalog = without_broken_games(workspace, catalog)
    repairs = list(compress(("--fix", "--drop-duplicates"), (fix, drop_duplicates)))
    with progress_bar() as progress:
        find = partial(
            linting.check,
            workspace,
            deck_names=deck_names or list(catalog.specs),
            against=against,
            thesaurus=thesaurus,
            all_synonyms=in_full,
            progress=progress,
        )
        if repairs:
            summary = " ".join(["check", *deck_names, *repairs])
            fixed, findings = fixing.fix(workspace, find, summary, fix, drop_duplicates, against)
        else:
            fixed, findings = [], find(catalog)
    listings = {"findings": findings} | ({"fixed": fixed} if repairs else {})
    output = Output(
        {key: map(finding_as_json, each) for key, each in listings.items()},
        chain(fixed_lines(fixed, in_full), report_lines(findings, in_full)),
        exit_code=int(fails(findings, strict=strict)),
    )
    return output if deck_names else with_broken_games(output, catalog)


def _codes_output() -> Output:
    """Lists the codes; as text, in the very Markdown table that docs/checks.md holds."""
    codes = linting.all_codes().values()
    lines = ["| Code | Severity | `--fix` | Meaning |", "|---|---|---|---|"]
    for code in codes:
        fixable = "yes" if code.fixable else "no"
        lines.append(f"| `{code.name}` | {code.severity} | {fixable} | {code.meaning} |")
    return Output(map(Code._asdict, codes), lines)


def _complete_code(
    _ctx: click.Context, _param: click.Parameter, start: str
) -> list[CompletionItem]:
    return [
        CompletionItem(name, help=code.meaning)
        for name, code in linting.all_codes().items()
        if code.waivable and name.startswith(start)
    ]


@command("waive", example='activity-en near-duplicate term:glasses --reason "Not glass"')
@deck_argument
@click.argument("code", shell_complete=_complete_code)
@query_argument
@click.option("--reason", metavar="TEXT", required=True, help="Why the finding is all right.")
@thesaurus_option
def waive(
    deck_name: str, code: str, query: tuple[str, ...], reason: str, thesaurus: Path | None
) -> Output:
    """Accept the findings with CODE that concern the rows matching QUERY.

    The waiver is kept in content/GAME/waivers.csv, and lapses when one of its terms changes.
    A finding about a whole deck needs no query.
    """
    waived = waiving.waive(current_workspace(), deck_name, code, query, reason, thesaurus)
    lines = (f"Waived {finding.code}: {finding.message}" for finding in waived)
    return Output({"waived": map(finding_as_json, waived)}, lines)
