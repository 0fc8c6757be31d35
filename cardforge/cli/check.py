"""`check` and `waive`."""

from collections import Counter
from collections.abc import Sequence

import click
from click.shell_completion import CompletionItem

from cardforge.checks.findings import SEVERITIES, Finding, fails
from cardforge.cli.common import (
    complete_deck,
    current_workspace,
    deck_argument,
    echo_json,
    format_option,
    progress_bar,
    say,
)
from cardforge.model.errors import counted
from cardforge.workspace import checking, waiving

_COLORS = {"error": "red", "warning": "yellow", "hint": "cyan"}
_SHOWN_OF_A_CODE = {"warning": 25, "hint": 3}
_JSON_KEYS = ("code", "severity", "deck", "ids", "terms", "message", "card", "file", "line")


@click.command(epilog="Example: cardforge check activity-en --strict")
@click.argument("deck_names", metavar="[DECK]...", nargs=-1, shell_complete=complete_deck)
@click.option("--fix", is_flag=True, help="Make the safe repairs, as one change to undo.")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option(
    "--against",
    metavar="DECK",
    multiple=True,
    shell_complete=complete_deck,
    help="Also look for duplicates in this deck. Repeatable.",
)
@click.option("--all", "in_full", is_flag=True, help="Do not shorten long runs of one code.")
@click.option("--codes", is_flag=True, help="List the finding codes, and check nothing.")
@format_option
def check(
    deck_names: tuple[str, ...],
    fix: bool,
    strict: bool,
    against: tuple[str, ...],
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
    with progress_bar() as progress:
        findings = checking.check(
            workspace, workspace.read(), deck_names, against=against, progress=progress
        )
        fixed: list[Finding] = []
        if fix and any(finding.fix for finding in findings):
            fixed = checking.fix(workspace, deck_names, against=against, progress=progress)
            findings = checking.check(
                workspace, workspace.read(), deck_names, against=against, progress=progress
            )
    if output_format == "json":
        result = {"findings": findings} | ({"fixed": fixed} if fix else {})
        echo_json({key: list(map(as_json, each)) for key, each in result.items()})
    else:
        _echo_fixed(fixed, in_full)
        _echo_findings(findings, in_full)
        click.echo(_summary(findings))
    if fails(findings, strict=strict):
        raise SystemExit(1)


def _complete_code(
    _ctx: click.Context, _param: click.Parameter, start: str
) -> list[CompletionItem]:
    return [
        CompletionItem(name, help=code.meaning)
        for name, code in checking.all_codes().items()
        if code.waivable and name.startswith(start)
    ]


@click.command(
    epilog='Example: cardforge waive activity-en near-duplicate term:glasses --reason "Not glass"'
)
@deck_argument
@click.argument("code", shell_complete=_complete_code)
@click.argument("query", nargs=-1)
@click.option("--reason", metavar="TEXT", required=True, help="Why the finding is all right.")
@format_option
def waive(
    deck_name: str, code: str, query: tuple[str, ...], reason: str, output_format: str
) -> None:
    """Accept the findings with CODE that concern the rows matching QUERY.

    The waiver is kept in content/GAME/waivers.csv, and lapses when one of its terms changes.
    A finding about a whole deck needs no query.
    """
    waived = waiving.waive(current_workspace(), deck_name, code, query, reason)
    if output_format == "json":
        echo_json({"waived": list(map(as_json, waived))})
        return
    for finding in waived:
        click.echo(f"Waived {finding.code}: {finding.message}")


def described(finding: Finding) -> str:
    """`file:line: severity code: message`, which editors and CI logs turn into a link."""
    place = ":".join(str(part) for part in (finding.file or finding.deck, finding.line) if part)
    label = click.style(f"{finding.severity} {finding.code}", fg=_COLORS[finding.severity])
    return f"{place}: {label}: {finding.message}"


def as_json(finding: Finding) -> dict[str, object]:
    return {key: getattr(finding, key) for key in _JSON_KEYS} | {"fixable": bool(finding.fix)}


def _echo_findings(findings: Sequence[Finding], in_full: bool) -> None:
    totals = Counter((each.deck, each.severity, each.code) for each in findings)
    shown: Counter[object] = Counter()
    for finding in findings:
        group = finding.deck, finding.severity, finding.code
        most = totals[group] if in_full else _SHOWN_OF_A_CODE.get(finding.severity, totals[group])
        shown[group] += 1
        if shown[group] <= most:
            click.echo(described(finding))
        if shown[group] == most < totals[group]:
            more = counted(totals[group] - most, f"more {finding.code} {finding.severity}")
            click.echo(click.style(f"  ... and {more}; --all lists them", dim=True))


def _echo_fixed(fixed: Sequence[Finding], in_full: bool) -> None:
    for finding in fixed if in_full else fixed[: _SHOWN_OF_A_CODE["warning"]]:
        new = [values for values in finding.fix.values() if values]
        result = " ".join(f"{name}={value}" for each in new for name, value in each.items())
        label = click.style(f"fixed {finding.code}", fg="green")
        click.echo(f"{finding.file}: {label}: {finding.message} -> {result or 'removed'}")
    if fixed:
        say(f"Fixed {counted(len(fixed), 'finding')}; `cardforge undo` takes that back.")


def _summary(findings: Sequence[Finding]) -> str:
    if not findings:
        return "No findings."
    counts = Counter(finding.severity for finding in findings)
    summary = ", ".join(counted(counts[severity], severity) for severity in SEVERITIES) + "."
    if fixable := sum(bool(finding.fix) for finding in findings):
        summary += f" `check --fix` repairs {fixable:,}."
    mendable = ("card-total", "point-range", "mode-mix", "shared-part")
    unfair = [each.deck for each in findings if each.code in mendable and each.severity != "hint"]
    return summary + (f" `balance {unfair[0]} --apply` mends unfair cards." if unfair else "")


def _echo_codes(output_format: str) -> None:
    """As text, a Markdown table: docs/checks.md holds this very output."""
    codes = checking.all_codes().values()
    if output_format == "json":
        echo_json([vars(code) for code in codes])
        return
    click.echo("| Code | Severity | `--fix` | Meaning |\n|---|---|---|---|")
    for code in codes:
        fixable = "yes" if code.fixable else "no"
        click.echo(f"| `{code.name}` | {code.severity} | {fixable} | {code.meaning} |")
