"""`check` and `waive`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import compress, groupby
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from cardforge.actions.checking import fixing, linting, waiving
from cardforge.checks.findings import SEVERITIES, Finding, fails
from cardforge.cli.common import (
    complete_deck,
    current_workspace,
    deck_argument,
    echo_json,
    format_option,
    progress_bar,
)
from cardforge.cli.look.browse import thesaurus_option
from cardforge.model.errors import counted, listed, quoted
from cardforge.terminal.columns import echo_table
from cardforge.terminal.safe import styled

_COLORS = {"error": "red", "warning": "yellow", "hint": "cyan"}
_SHOWN = {"error": 25, "warning": 20, "hint": 3}
"""How many findings of one code are listed without --all."""
_JSON_KEYS = ("code", "severity", "deck", "ids", "terms", "message", "card", "file", "line")


@click.command(epilog="Example: cardforge check activity-en --strict")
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
@click.option("--all", "in_full", is_flag=True, help="Do not shorten long runs of one code.")
@click.option("--codes", is_flag=True, help="List the finding codes, and check nothing.")
@format_option
def check(
    deck_names: tuple[str, ...],
    fix: bool,
    drop_duplicates: bool,
    strict: bool,
    against: tuple[str, ...],
    thesaurus: Path | None,
    in_full: bool,
    codes: bool,
    output_format: str,
) -> None:
    """Find duplicates, bad splits, unfair cards and more.

    Checks the named decks or games, or else everything. Exits 1 if it finds an error.
    """
    if codes:
        _echo_codes(output_format)
        return
    workspace = current_workspace()
    repairs = list(compress(("--fix", "--drop-duplicates"), (fix, drop_duplicates)))
    with progress_bar() as progress:
        find = partial(
            linting.check,
            workspace,
            deck_names=deck_names,
            against=against,
            thesaurus=thesaurus,
            progress=progress,
        )
        if repairs:
            summary = " ".join(["check", *deck_names, *repairs])
            fixed, findings = fixing.fix(workspace, find, summary, fix, drop_duplicates, against)
        else:
            fixed, findings = [], find(workspace.read())
    if output_format == "json":
        result = {"findings": findings} | ({"fixed": fixed} if repairs else {})
        echo_json({key: list(map(as_json, each)) for key, each in result.items()})
    else:
        if fixed:
            _echo_fixed(fixed, in_full)
        _echo_findings(findings, in_full)
    if fails(findings, strict=strict):
        raise SystemExit(1)


def _complete_code(
    _ctx: click.Context, _param: click.Parameter, start: str
) -> list[CompletionItem]:
    return [
        CompletionItem(name, help=code.meaning)
        for name, code in linting.all_codes().items()
        if code.waivable and name.startswith(start)
    ]


@click.command(
    epilog='Example: cardforge waive activity-en near-duplicate term:glasses --reason "Not glass"'
)
@deck_argument
@click.argument("code", shell_complete=_complete_code)
@click.argument("query", nargs=-1)
@click.option("--reason", metavar="TEXT", required=True, help="Why the finding is all right.")
@thesaurus_option
@format_option
def waive(
    deck_name: str,
    code: str,
    query: tuple[str, ...],
    reason: str,
    thesaurus: Path | None,
    output_format: str,
) -> None:
    """Accept the findings with CODE that concern the rows matching QUERY.

    The waiver is kept in content/GAME/waivers.csv, and lapses when one of its terms changes.
    A finding about a whole deck needs no query.
    """
    waived = waiving.waive(current_workspace(), deck_name, code, query, reason, thesaurus)
    if output_format == "json":
        echo_json({"waived": list(map(as_json, waived))})
        return
    click.echo("\n".join(f"Waived {finding.code}: {finding.message}" for finding in waived))


def described(finding: Finding) -> str:
    """`file:line: severity code: message`, which editors and CI logs turn into a link."""
    place = ":".join(str(part) for part in (finding.file or finding.deck, finding.line) if part)
    label = styled(f"{finding.severity} {finding.code}", fg=_COLORS[finding.severity])
    return f"{place}: {label}: {finding.message}"


def as_json(finding: Finding) -> dict[str, object]:
    return {key: getattr(finding, key) for key in _JSON_KEYS} | {"fixable": bool(finding.fix)}


def _echo_findings(findings: Sequence[Finding], in_full: bool) -> None:
    """Each run of one code, then what to do about it, and at the end the counts."""
    runs = [
        list(run)
        for _, run in groupby(findings, lambda each: (each.deck, each.severity, each.code))
    ]
    for run in runs:
        notes = _echo_some(map(described, run), None if in_full else _SHOWN[run[0].severity])
        for cure in dict.fromkeys(finding.cure for finding in run if finding.cure):
            notes.append(cure.replace("DECK", run[0].deck))
        click.echo("".join(styled(f"  {note}\n", dim=True) for note in notes))
    if len(runs) > 1 and len(findings) > _SHOWN["error"]:
        echo_table(
            ["deck", "severity", "code", "findings"],
            ([run[0].deck, run[0].severity, run[0].code, len(run)] for run in runs),
        )
        click.echo()
    counts = Counter(finding.severity for finding in findings)
    summary = ", ".join(counted(counts[severity], severity) for severity in SEVERITIES)
    click.echo(f"{summary}." if findings else "No findings.")


def _echo_some(lines: Iterable[str], most: int | None) -> list[str]:
    """Prints the first lines, and returns a note about the others if there are any."""
    everything = list(lines)
    shown = everything if most is None or len(everything) <= most + 1 else everything[:most]
    click.echo("\n".join(shown))
    more = len(everything) - len(shown)
    return [f"... and {more:,} more; --all lists them"] if more else []


def _echo_fixed(fixed: Sequence[Finding], in_full: bool) -> None:
    notes = _echo_some(map(_repair, fixed), None if in_full else _SHOWN["error"])
    if any(finding.card and None in finding.fix.values() for finding in fixed):
        notes.append("The cards that lost a term were filled from the pool and from each other.")
    notes.append(f"Fixed {counted(len(fixed), 'finding')}; `cardforge undo` takes that back.")
    click.echo("".join(f"  {note}\n" for note in notes))


def _repair(finding: Finding) -> str:
    results = []
    for id, term in dict(zip(finding.ids[::-1], finding.terms[::-1], strict=True)).items():
        if id in finding.fix:
            values = finding.fix[id]
            new = " ".join(f"{name}={value}" for name, value in (values or {}).items())
            results.append(new or f"removed {quoted(term)}")
    label = styled(f"fixed {finding.code}", fg="green")
    return f"{finding.file}: {label}: {finding.message} -> {listed(results)}"


def _echo_codes(output_format: str) -> None:
    """As text, a Markdown table: docs/checks.md holds this very output."""
    codes = linting.all_codes().values()
    if output_format == "json":
        echo_json([vars(code) for code in codes])
        return
    click.echo("| Code | Severity | `--fix` | Meaning |\n|---|---|---|---|")
    for code in codes:
        fixable = "yes" if code.fixable else "no"
        click.echo(f"| `{code.name}` | {code.severity} | {fixable} | {code.meaning} |")
