"""Merges what two sides did to one cell or row, and words their conflicts.

Git, `sync`, `import` and `derive` all decide here. Each brings the base from which the two sides
started, and its own policy for a conflict.
"""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from cardforge.model.change import Cell, Change, same_values
from cardforge.model.errors import quoted
from cardforge.model.fields import JOINER, Field, Row, Value, as_text, members


class Unknown(Enum):
    BASE = "a base of which we know only that both sides have left it"


class Conflict(NamedTuple):
    """A field that both sides changed, or a row that one changed and the other removed."""

    id: str
    fields: Sequence[str]
    """The one that both changed or, against a removal, those that the other side changed."""
    ours: Row | None
    """None if this side removed the row; likewise `theirs`."""
    theirs: Row | None

    @property
    def cell(self) -> Cell:
        return Cell(self.id, self.fields[0] if self.fields and self.ours and self.theirs else None)

    def describe(self, label: str, there: str, change: Change | None = None) -> str:
        """Words it for the row `label`. Our side is "here", theirs `there`, as of `change`."""
        by = f" ({change.credit()})" if change else ""
        name = self.fields[0] if self.fields else None
        if self.theirs is None:
            edits = [f"{each} is {quoted((self.ours or {}).get(each))}" for each in self.fields]
            if edits:
                return f"{' and '.join(edits)} here, but {label} was removed from {there}{by}"
            return f"{label} is here, but was removed from {there}{by}"
        if name is None:
            how = "is missing here, but is in" if self.ours is None else "is not as in"
            return f"{label} {how} {there}{by}"
        became = f"became {quoted(self.theirs.get(name))} in {there}{by}"
        if self.ours is None:
            return f"{label} was deleted here, but its {name} {became}"
        return f"{name} of {label} is {quoted(self.ours.get(name))} here, but {became}"


class MergedCell(NamedTuple):
    value: Value
    """Ours, in a conflict."""
    is_conflict: bool = False


class MergedRow(NamedTuple):
    row: Row | None
    """None if it is removed. In a conflict it has our side."""
    conflicts: list[Conflict]


def merge_cell(
    field: Field | None, base: Value | Unknown, ours: Value, theirs: Value
) -> MergedCell:
    """Takes the side that changed `base`. If both did, sets add up and other values conflict."""
    if as_text(ours) == as_text(theirs):
        return MergedCell(ours)
    if isinstance(base, Unknown):
        return MergedCell(ours, is_conflict=True)
    if as_text(ours) == as_text(base):
        return MergedCell(theirs)
    if as_text(theirs) == as_text(base):
        return MergedCell(ours)
    if field and is_set(field):
        return MergedCell(_merged_members(members(base), members(ours), members(theirs)))
    return MergedCell(ours, is_conflict=True)


def merge_row(
    fields: Mapping[str, Field], id: str, base: Row | None, ours: Row | None, theirs: Row | None
) -> MergedRow:
    """Merges a row cell by cell. None is a row that is not there; ours may lack columns."""
    if same_values(ours, base) or same_values(ours, theirs):
        return MergedRow(theirs, [])
    old = base or {}
    if ours is None or theirs is None:
        if same_values(theirs, base):
            return MergedRow(ours, [])
        edited = [name for name, value in (ours or theirs or {}).items() if value != old.get(name)]
        return MergedRow(ours, [Conflict(id, edited, ours, theirs)])
    row, conflicts = dict(theirs), []
    for name, value in ours.items():
        if as_text(value) != as_text(old.get(name)):
            merged = merge_cell(fields.get(name), old.get(name), value, theirs.get(name))
            row[name] = merged.value
            if merged.is_conflict:
                conflicts.append(Conflict(id, [name], ours, theirs))
    return MergedRow(row, conflicts)


def is_set(field: Field) -> bool:
    """Tells whether two edits of the field add up: tags do, but not the items that a card shows."""
    return field.type in ("list", "suggested") and not field.printed


def _merged_members(base: list[str], ours: list[str], theirs: list[str]) -> Value:
    """Keeps what either side has added, and drops what either has taken out."""
    both = dict.fromkeys((*theirs, *ours))
    return JOINER.join(e for e in both if e not in base or (e in ours and e in theirs)) or None
