"""Shows rows, what an editing command changed in them, and what a check would say of it."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from cardforge.actions.history.differences import Difference, Result
from cardforge.cli.common import note, warning
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, and_more
from cardforge.model.fields import Row, Value
from cardforge.model.game import NOTE, SET_ASIDE
from cardforge.terminal.columns import table
from cardforge.terminal.output import Json, Output
from cardforge.terminal.safe import one_line, styled
from cardforge.workspace import Workspace

SHOWN = 12
_JUDGED_NOW = ("duplicate", "rejected-term", "avoided-word", "component-count", "deck-size")
_ACTIONS = {"added": ("+", "green"), "changed": ("~", "yellow"), "removed": ("-", "red")}


def as_typed(*words: str) -> str:
    """Spells a command for the log, quoted only where a word has spaces."""
    return " ".join(shlex.quote(word) if " " in word else word for word in words)


def differences_as_json(differences: Sequence[Difference]) -> Json:
    counts = dict.fromkeys(_ACTIONS, 0) | _tally(differences)
    return {**counts, "differences": (each._asdict() for each in differences)}


def tally_text(differences: Sequence[Difference]) -> str:
    counts = (f"{number:,} {action}" for action, number in _tally(differences).items())
    return ", ".join(counts) or "no row changed"


def _tally(differences: Sequence[Difference]) -> Counter[str]:
    return Counter(each.action for each in differences if not each.is_setting)


def change_output(result: Result, dry_run: bool = False, messages: Iterable[str] = ()) -> Output:
    """Shows a change: its rows, their tally, its notes and then `messages`."""
    return Output(
        {"change": result.change, **differences_as_json(result.differences), **result.counts},
        _change_lines(result, dry_run),
        chain(map(note, result.notes), messages),
    )


def _change_lines(result: Result, dry_run: bool) -> Iterator[str]:
    yield from difference_lines(result.differences, None if dry_run else SHOWN, result.change)
    if dry_run:
        yield f"Dry run: {tally_text(result.differences)}; nothing was written."
    elif result.change:
        yield f"Change {result.change}: {tally_text(result.differences)}."
    else:
        yield "Nothing changed."


def findings_after(workspace: Workspace, deck_name: str, result: Result) -> Iterator[str]:
    """Warns of what `check` would say of the rows just written. The change stands in any case."""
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
        yield warning(f"the change is saved, but could not be checked: {error}")
        return
    # First what an editor can best judge right now.
    findings.sort(key=lambda finding: not finding.code.endswith(_JUDGED_NOW))
    for finding in findings[:SHOWN]:
        yield warning(f"{finding.code}: {finding.message}")
    if rest := Counter(finding.code for finding in findings[SHOWN:]):
        kinds = ", ".join(f"{number:,} {code}" for code, number in rest.items())
        yield warning(f"also {kinds}; `cardforge check {deck_name}` lists all")


def row_table(deck: Deck, rows: Sequence[Row]) -> str:
    """Aligns the rows, without the columns that all of them leave empty."""
    columns = [name for name in deck.kind.columns if any(row[name] is not None for row in rows)]
    return table(columns, ([row[name] for name in columns] for row in rows))


def difference_lines(
    differences: Sequence[Difference], most: int | None = None, change: int | None = None
) -> list[str]:
    hint = f" (`cardforge log {change}` shows all)" if change else ""
    return [*map(_line, differences[:most]), *and_more(len(differences), most, "row", hint)]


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
