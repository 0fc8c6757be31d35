"""Shows rows, what an editing command changed in them, and what a check would say of it."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from cardforge.actions.history.differences import Difference, Result
from cardforge.cli.common import note, warning
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, and_more, listed
from cardforge.model.fields import Row, Value, members
from cardforge.model.game import APPROVED, NOTE, SET_ASIDE, STATUS
from cardforge.terminal.columns import table
from cardforge.terminal.output import Json, Output
from cardforge.terminal.safe import one_line, styled
from cardforge.workspace import Workspace

SHOWN = 12
_MOST_AT_A_GLANCE = 5_000
_JUDGED_NOW = ("duplicate", "rejected-term", "avoided-word", "component-count", "deck-size")
_PLURALS = {"category": "categories", STATUS: "statuses"}
_ACTIONS = {"added": ("+", "green"), "changed": ("~", "yellow"), "removed": ("-", "red")}


def as_typed(*words: str) -> str:
    """Spells a command for the log, quoted only where a word has spaces."""
    return " ".join(shlex.quote(word) if " " in word else word for word in words)


def differences_as_json(differences: Sequence[Difference]) -> Json:
    counts = dict.fromkeys(_ACTIONS, 0) | _tally(differences)
    return {**counts, "differences": (each._asdict() for each in differences)}


def tally_text(differences: Sequence[Difference]) -> str:
    """Sums differences up: `2 added, 35 modes and 77 points changed, 120 confirmed`."""
    counts = _tally(differences)
    told = {action: f"{number:,} {action}" for action, number in counts.items()}
    if counts["changed"] > 1:
        edits = [_edit(each) for each in differences if not each.is_setting]
        fields = Counter(name for edit in edits for name in edit.fields)
        events = Counter(event for edit in edits for event in edit.events)
        amounts = [_amount(number, name) for name, number in fields.items()]
        texts = [f"{listed(amounts)} changed"] if fields else []
        told["changed"] = ", ".join([*texts, *(f"{n:,} {event}" for event, n in events.items())])
    return ", ".join(told.values()) or "no row changed"


def _amount(number: int, field: str) -> str:
    if number == 1:
        return f"1 {field if field == STATUS else field.removesuffix('s')}"
    return f"{number:,} {_PLURALS.get(field, field if field.endswith('s') else field + 's')}"


def _tally(differences: Sequence[Difference]) -> Counter[str]:
    return Counter(each.action for each in differences if not each.is_setting)


def change_output(result: Result, dry_run: bool = False, messages: Iterable[str] = ()) -> Output:
    """Shows a change: its tally, its rows, its notes and then `messages`."""
    return Output(
        {"change": result.change, **differences_as_json(result.differences), **result.counts},
        _change_lines(result, dry_run),
        chain(map(note, result.notes), messages),
    )


def _change_lines(result: Result, dry_run: bool) -> Iterator[str]:
    if dry_run:
        yield f"Dry run: {tally_text(result.differences)}; nothing was written."
    elif result.change:
        yield f"Change {result.change}: {tally_text(result.differences)}."
    else:
        yield "Nothing changed."
    yield from difference_lines(result.differences, None if dry_run else SHOWN, result.change)


def findings_after(workspace: Workspace, deck_name: str, result: Result) -> Iterator[str]:
    """Warns of what `check` would say of the rows just written. The change stands in any case."""
    from cardforge.actions.checking.linting import declared_counts, findings_about

    own = [each for each in result.differences if each.deck == deck_name]
    if not ((result.change or result.preview) and own):
        return
    ids = {each.id for each in own if each.action != "removed"}
    fields = {name for each in own for name in each.after}
    is_bulk = len(ids) > _MOST_AT_A_GLANCE
    try:
        catalog = result.preview or workspace.read()
        findings = findings_about(workspace, catalog, deck_name, ids, fields, is_bulk)
        findings += declared_counts(catalog, deck_name)
    except CardforgeError as error:
        yield warning(
            f"the change {'is saved, but ' if result.change else ''}could not be checked: {error}"
        )
        return
    # First what an editor can best judge right now.
    findings.sort(key=lambda finding: not finding.code.endswith(_JUDGED_NOW))
    most = SHOWN if result.change else len(findings)  # After a dry run, `check` cannot list them.
    for finding in findings[:most]:
        yield warning(f"{finding.code}: {finding.message}")
    if rest := Counter(finding.code for finding in findings[most:]):
        kinds = ", ".join(f"{number:,} {code}" for code, number in rest.items())
        yield warning(f"also {kinds}; `cardforge check {deck_name}` lists all")
    if is_bulk:
        yield f"So many rows got only the quick checks; `cardforge check {deck_name}` runs all."


def row_table(deck: Deck, rows: Sequence[Row]) -> str:
    """Aligns the rows, without the columns that all of them leave empty."""
    columns = [name for name in deck.kind.columns if any(row[name] is not None for row in rows)]
    return table(columns, ([row[name] for name in columns] for row in rows))


def difference_lines(
    differences: Sequence[Difference], most: int | None = None, change: int | None = None
) -> list[str]:
    hint = f" (`cardforge log {change}` shows all)" if change else ""
    # Last come the settings, and the rows that were only confirmed.
    differences = sorted(differences, key=lambda d: d.is_setting or _edit(d) == ([], ["confirmed"]))
    return [*map(_line, differences[:most]), *and_more(len(differences), most, "row", hint)]


def _line(difference: Difference) -> str:
    sign, color = _ACTIONS[difference.action]
    before, after = difference.before, difference.after
    if difference.action == "changed":
        details = _changes(difference)
    else:
        values = (before or after).items()
        details = [f"{name} {value}" for name, value in values if value != difference.label]
    named = difference.label or difference.id
    if difference.is_setting:
        named = f"{difference.deck} {named}"
    elif difference.id.isdecimal() and difference.id != named:  # A board's space.
        named = f"{difference.id} {named}"
    told = f": {', '.join(details)}" if details else ""
    return styled(one_line(f"{sign} {named}"), fg=color) + one_line(told)


def _changes(difference: Difference) -> list[str]:
    before, after, (names, events) = difference.before, difference.after, _edit(difference)
    names = [*names, "card"] if "moved" in events else names
    details = [f"{name} {_shown(before[name])} → {_shown(after[name])}" for name in names]
    if events and events[0] in SET_ASIDE:
        card = f" (was on card {before['card']})" if before.get("card") else ""
        return [*details, events[0] + card + (f": {after[NOTE]}" if after.get(NOTE) else "")]
    return [*details, *(event for event in events if event != "moved")]


class _Edit(NamedTuple):
    fields: list[str]
    events: list[str]
    """What the change of the bookkeeping fields means to an editor, such as `confirmed`."""


def _edit(difference: Difference) -> _Edit:
    if difference.action != "changed":
        return _Edit([], [])
    before, after, status = difference.before, difference.after, difference.after.get(STATUS)
    if status in SET_ASIDE or before.get(STATUS) in SET_ASIDE:
        event = str(status) if status in SET_ASIDE else "restored"
        return _Edit([n for n in after if n not in ("card", "suggested", STATUS, NOTE)], [event])
    were_open, are_open = (set(members(row.get("suggested"))) for row in (before, after))
    events = ["moved"] if "card" in after else []
    events += ["confirmed"] if status == APPROVED or were_open - are_open - after.keys() else []
    told = "card", "suggested", STATUS if status == APPROVED else ""
    return _Edit([n for n in after if n not in told] or ([] if events else list(after)), events)


def _shown(value: Value) -> str:
    return "(empty)" if value is None else str(value)
