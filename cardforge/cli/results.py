"""How every editing command shows what it did, and asks before it does much."""

import shlex
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import click

from cardforge.actions.history.differences import Difference, Result
from cardforge.actions.importing.plan import Settle
from cardforge.cli.common import echo_json, say, warn
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import Row, Value
from cardforge.model.game import NOTE, SET_ASIDE
from cardforge.terminal.safe import one_line, styled
from cardforge.workspace import Workspace

SHOWN = 12
_JUDGED_NOW = ("duplicate", "rejected-term", "avoided-word", "component-count", "deck-size")
_ACTIONS = {"added": ("+", "green"), "changed": ("~", "yellow"), "removed": ("-", "red")}

dry_run_option = click.option("--dry-run", is_flag=True, help="Show the difference; write nothing.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")

prefer_option = click.option(
    "--prefer",
    type=click.Choice(["file", "deck"]),
    help="The side that wins where both have changed a field. Without it, you are asked.",
)


def as_typed(*words: str) -> str:
    """A command for the log, quoted only where a word has spaces."""
    return " ".join(shlex.quote(word) if " " in word else word for word in words)


def confirm(question: str, refusal: str) -> None:
    """Asks a person at a terminal. A script is refused, and has to say --yes."""
    if not sys.stdin.isatty():
        raise CardforgeError(refusal)
    click.confirm(question, abort=True, err=True)


def differences_as_json(differences: Sequence[Difference]) -> dict[str, object]:
    counts = dict.fromkeys(_ACTIONS, 0) | _tally(differences)
    return {**counts, "differences": [each._asdict() for each in differences]}


def tally_text(differences: Sequence[Difference]) -> str:
    counts = (f"{number:,} {action}" for action, number in _tally(differences).items())
    return ", ".join(counts) or "no row changed"


def _tally(differences: Sequence[Difference]) -> Counter[str]:
    return Counter(each.action for each in differences if not each.is_setting)


def echo_result(result: Result, output_format: str, dry_run: bool = False) -> None:
    if output_format == "json":
        echo_json(
            {"change": result.change, **differences_as_json(result.differences), **result.counts}
        )
    else:
        if dry_run:
            verdict = f"Dry run: {tally_text(result.differences)}; nothing was written."
        elif result.change:
            verdict = f"Change {result.change}: {tally_text(result.differences)}."
        else:
            verdict = "Nothing changed."
        lines = difference_lines(result.differences, None if dry_run else SHOWN, result.change)
        click.echo("\n".join([*lines, verdict]))
    for note in result.notes:
        say(f"note: {note}")


def warn_of_findings(workspace: Workspace, deck_name: str, result: Result) -> None:
    """What `check` would say of the rows just written. The change stands whatever happens here."""
    from cardforge.actions.checking.linting import declared_counts, findings_about

    own = [each for each in result.differences if each.deck == deck_name]
    if not (result.change and own):
        return
    ids = {each.id for each in own if each.action != "removed"}
    fields = {name for each in own for name in each.after}
    try:
        catalog = workspace.read()
        findings = findings_about(workspace, catalog, deck_name, ids, fields)
        findings += declared_counts(catalog, deck_name)
    except CardforgeError as error:
        warn(f"the change is saved, but could not be checked: {error}")
        return
    # First what an editor can best judge right now.
    findings.sort(key=lambda finding: not finding.code.endswith(_JUDGED_NOW))
    for finding in findings[:SHOWN]:
        warn(f"{finding.code}: {finding.message}")
    if rest := Counter(finding.code for finding in findings[SHOWN:]):
        kinds = ", ".join(f"{number:,} {code}" for code, number in rest.items())
        warn(f"also {kinds}; `cardforge check {deck_name}` lists all")


def difference_lines(
    differences: Sequence[Difference], limit: int | None, change: int | None
) -> Iterable[str]:
    lines = [_line(each) for each in differences[:limit]]
    if hidden := len(differences) - len(lines):
        hint = f" (`cardforge log {change}` shows all)" if change else ""
        lines.append(f"… and {counted(hidden, 'more row')}{hint}")
    return lines


def _line(difference: Difference) -> str:
    sign, color = _ACTIONS[difference.action]
    before, after = difference.before, difference.after
    if difference.action == "changed":
        details = _changes(before, after)
    else:
        values = (before or after).items()
        details = [f"{name} {value}" for name, value in values if value != difference.label]
    place = f"{difference.deck} {difference.id}" if difference.is_setting else difference.id
    named = place if difference.label in ("", place) else f"{place} {difference.label}"
    told = f": {', '.join(details)}" if details else ""
    return styled(one_line(f"{sign} {named}"), fg=color) + one_line(told)


def _changes(before: Row, after: Row) -> list[str]:
    details = {name: f"{name} {_shown(before[name])} → {_shown(after[name])}" for name in after}
    if after.get("status") not in SET_ASIDE or before["status"] in SET_ASIDE:
        return list(details.values())
    # Being set aside is one event, though it touches three fields.
    event, told = str(after["status"]), {"status"}
    if before.get("card") and not after["card"]:
        event, told = f"{event} (was on card {before['card']})", told | {"card"}
    if after.get(NOTE):
        event, told = f"{event}: {after[NOTE]}", told | {NOTE}
    return [*(text for name, text in details.items() if name not in told), event]


def _shown(value: Value) -> str:
    return "(empty)" if value is None else str(value)


def settler(prefer: str | None) -> Settle | None:
    if prefer:
        return lambda conflict: prefer == "file"
    if not sys.stdin.isatty():
        return None
    for_the_rest: list[bool] = []

    @cache  # A merge is repeated if someone writes meanwhile.
    def ask(conflict: str) -> bool:
        if for_the_rest:
            return for_the_rest[0]
        say(conflict)
        question = "Keep the (f)ile's or the (d)eck's? F or D: for all the rest too"
        answer = click.prompt(question, type=click.Choice([*"fdFD"]), show_choices=False, err=True)
        if answer.isupper():
            for_the_rest.append(answer == "F")
        return answer in ("f", "F")

    return ask
