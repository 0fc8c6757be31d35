"""Adds, changes, removes and swaps rows, each as one change."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from cardforge.actions.editing.reject import spare_duplicates
from cardforge.actions.editing.suggest import completed, edited
from cardforge.actions.editing.tracks import (
    is_track,
    with_space,
    with_stars_numbered,
    without_spaces,
)
from cardforge.actions.history.differences import Result, net_differences
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import JOINER, BadValue, Field, Row, Value, members
from cardforge.model.game import TAGS, Kind
from cardforge.model.query import nearest_value, no_match, select
from cardforge.model.terms import clean_split, fold
from cardforge.workspace import Workspace


class Adjustment(NamedTuple):
    """A `FIELD+=VALUE` or `FIELD-=VALUE`."""

    field: Field
    is_minus: bool
    value: Value

    def applied(self, old: Value) -> Value:
        if self.field.is_numeric:
            if isinstance(old, str):  # One more than X is still X.
                return old
            total = float(old or 0) + float(self.value or 0) * (-1 if self.is_minus else 1)
            return self.field.parse(f"{total:.9f}".rstrip("0").rstrip("."))
        entries = members(old)
        for entry in members(self.value):
            alike = [each for each in entries if fold(each) == fold(entry)]
            if self.is_minus and alike:
                entries.remove(alike[0])
            # Equipment may hold two ropes, but a tag is there or not.
            elif not self.is_minus and not (alike and self.field.name == TAGS):
                entries.append(entry)
        return self.field.parse(JOINER.join(entries))


class Assignments:
    """What `add` and `set` are given: each `FIELD=VALUE`, `FIELD+=VALUE` and `FIELD-=VALUE`."""

    def __init__(self, kind: Kind, words: Iterable[str]) -> None:
        values: dict[str, Value] = {}
        self._adjustments = []
        for word in words:
            name, equals, typed = word.partition("=")
            if not equals:
                example = f"{kind.label}={word}"
                example = example if word.isalnum() else f'"{example}"'  # As every shell quotes.
                hint = "put a value with spaces in quotes" if values else f"did you mean {example}?"
                raise CardforgeError(f"{quoted(word)} is not FIELD=VALUE; {hint}")
            if name.endswith(("+", "-")):
                self._adjustments.append(_adjustment(kind.field_called(name[:-1]), name[-1], typed))
            elif (field := kind.field_called(name)).name in values:
                raise CardforgeError(f"{field.name} is given twice")
            elif field.name == "id":
                raise CardforgeError("an id is made by cardforge and never changes")
            else:
                values[field.name] = field.parse(typed)
        if (split := kind.role("split")) and isinstance(typed_split := values.get(split), str):
            values[split] = clean_split(typed_split) or None
        self._values = kind.with_term_and_split(values) if kind.label in values else values

    def values_for(self, row: Row) -> dict[str, Value]:
        values = dict(self._values)
        for each in self._adjustments:
            name = each.field.name
            values[name] = each.applied(values.get(name, row.get(name)))
        return values

    def applied(self, deck: Deck, row: Row) -> Row:
        try:
            values = self.values_for(row)
        except BadValue as cause:
            raise CardforgeError(f"{quoted(deck.label_of(row))}: {cause}") from None
        new = edited(deck.spec, row, values)
        if values.get(deck.kind.role("card") or "") and deck.is_set_aside(new):
            raise _off_the_cards(deck, new)
        return new


def _adjustment(field: Field, sign: str, typed: str) -> Adjustment:
    if not (field.is_numeric or field.type in ("list", "suggested")):
        name = field.name
        raise CardforgeError(f"{name}{sign}= needs a list or a number; write {name}=VALUE")
    amount = replace(field, required=True, default=None, minimum=None, maximum=None, also=())
    return Adjustment(field, sign == "-", amount.parse(typed))


def matching(deck: Deck, query: Sequence[str]) -> list[Row]:
    """Selects the rows that match a query; none is an error."""
    if rows := select(deck, query):
        return rows
    raise CardforgeError(no_match(deck, query))


def add(workspace: Workspace, deck: Deck, values: Row, summary: str) -> Result:
    values = deck.kind.with_term_and_split(dict(values))
    if lacking := deck.kind.lacking(values):
        raise CardforgeError(f"a row of {deck.name} needs {lacking[0]}=VALUE")
    # Before the lock, since the lexicon is slow to load.
    (row,) = completed(deck.spec, [new_row(deck.kind, values)], catalog=workspace.read())
    with workspace.change(summary) as draft:
        deck = draft.deck(deck.name)
        if is_track(deck):
            after, notes = with_space(deck, row)
            row = after.by_id[deck.id_of(row)]
        else:
            after, notes = deck.with_rows([*deck.rows, row]), []
        draft.put(after)
    added = net_differences(deck.with_rows([]), deck.with_rows([row]))
    return replace(Result.of(draft), differences=added, notes=notes)


def change_each(
    workspace: Workspace,
    deck_name: str,
    rows: Sequence[Row],
    values_for: Callable[[Deck, Row], Row],
    summary: str,
    dry_run: bool,
) -> Result:
    with workspace.change(summary, dry_run) as draft:
        deck = draft.deck(deck_name)
        present = _still_there(deck, rows)
        after = deck.updated({id: values_for(deck, row) for id, row in present.items()})
        after = with_stars_numbered(deck, after)
        draft.put(after)
        rejects = any(after.is_rejected(after.by_id.get(id, row)) for id, row in present.items())
        notes = spare_duplicates(draft, deck, after) if rejects else []
    return Result(Result.of(draft).change, net_differences(deck, after), notes=notes)


def remove(
    workspace: Workspace, deck: Deck, rows: Sequence[Row], summary: str, dry_run: bool = False
) -> Result:
    with workspace.change(summary, dry_run) as draft:
        deck = draft.deck(deck.name)
        gone = _still_there(deck, rows)
        after, notes = without_spaces(deck, gone) if is_track(deck) else (deck.without(gone), [])
        draft.put(after)
    removed = net_differences(deck.with_rows(gone.values()), deck.with_rows([]))
    return replace(Result.of(draft), differences=removed, notes=notes)


def _off_the_cards(deck: Deck, row: Row) -> CardforgeError:
    return CardforgeError(
        f"{quoted(deck.label_of(row))} is {deck.status_of(row)}, and so on no card; "
        f"set {deck.kind.role('status')}= first"
    )


def swap(workspace: Workspace, deck_name: str, one: str, other: str) -> Result:
    """Swaps the cards of two rows, each named by its id or its term."""
    with workspace.change(f"swap {deck_name} {one} {other}") as draft:
        deck = draft.deck(deck_name)
        if not (card := deck.kind.role("card")):
            raise CardforgeError(f"{deck.name} has nothing to swap: each of its rows stands alone")
        first, second = _named(deck, one), _named(deck, other)
        if set_aside := [row for row in (first, second) if deck.is_set_aside(row)]:
            raise _off_the_cards(deck, set_aside[0])
        if first[card] == second[card]:
            place = "in the pool" if first[card] is None else f"on card {first[card]}"
            raise CardforgeError(f"{quoted(one)} and {quoted(other)} are both {place}")
        cards = {deck.id_of(first): second[card], deck.id_of(second): first[card]}
        draft.put(deck.updated({id: {card: number} for id, number in cards.items()}))
    return Result.of(draft)


def _still_there(deck: Deck, rows: Collection[Row]) -> Mapping[str, Row]:
    """Gives the chosen rows as they are now: others may have written since they were shown."""
    for row in rows:
        if deck.id_of(row) not in deck.by_id:
            raise CardforgeError(
                f"someone has just removed {quoted(deck.label_of(row))}; nothing was changed"
            )
    return {id: deck.by_id[id] for id in map(deck.id_of, rows)}


def _named(deck: Deck, name: str) -> Row:
    if row := deck.by_id.get(name.removeprefix("id:")):
        return row
    rows = [row for row in deck.rows if deck.label_of(row) == name]
    if len(rows) == 1:
        return rows[0]
    if rows:
        ids = ", ".join(map(deck.id_of, rows))
        raise CardforgeError(f"{deck.name} has {quoted(name)} more than once; name one of {ids}")
    raise CardforgeError(f"{deck.name} has no row {quoted(name)}{nearest_value(deck, [name])}")
