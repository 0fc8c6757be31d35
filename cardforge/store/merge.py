"""Merges a file that was edited here with what colleagues have done to it in the database."""

from collections import defaultdict
from collections.abc import Sequence

from cardforge.model.change import Sheet, SheetEdit, compare, revert, same_values
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import Row

_EMPTY = Sheet((), {})


def merge(
    path: str, ours: Sheet | None, theirs: Sheet | None, since: Sequence[SheetEdit]
) -> Sheet | None:
    """Both sides' edits, field by field. `since` led from the file's revision to `theirs`."""
    if not since:
        return ours
    base = theirs
    # git may have brought any later revision, so no value that a row has had since is our edit.
    versions: defaultdict[str, list[Row]] = defaultdict(list)
    for edit in since:
        base = revert(base, edit)
        for row in edit.rows:
            versions[row.id] += (version for version in (row.before, row.after) if version)
    if compare(path, base, ours) is None:
        return theirs

    base_rows, our_rows, their_rows = ((side or _EMPTY).rows for side in (base, ours, theirs))
    merged: dict[str, Row] = {}
    conflicts: list[str] = []
    for id in {**their_rows, **our_rows}:
        mine, other, old = our_rows.get(id), their_rows.get(id), base_rows.get(id)
        if id not in versions:
            outcome = mine
        elif mine is None:
            outcome = None if old else other
            if old and not same_values(old, other):
                conflicts.append(f"row {id} was removed here, but changed by a colleague")
        else:
            outcome = _merge_row(id, mine, other, versions[id], conflicts)
        if outcome is not None:
            merged[id] = outcome
    if conflicts:
        advice = "give the file the database's value, then make your change again"
        raise CardforgeError(*(f"content/{path}: {each}; {advice}" for each in conflicts))
    if (ours is None or theirs is None) and not merged:
        return None
    columns = [*(theirs or _EMPTY).columns, *(ours or _EMPTY).columns]
    return Sheet(tuple(dict.fromkeys(columns)), merged)


def _merge_row(
    id: str, mine: Row, other: Row | None, versions: list[Row], conflicts: list[str]
) -> Row | None:
    edited = {
        name: value
        for name, value in mine.items()
        if all(version.get(name) != value for version in versions)
    }
    if other is None:
        if edited:
            conflicts.append(f"row {id} was changed here, but removed by a colleague")
        return None
    conflicts += (
        f"{name} of row {id} is {quoted(value)} here, but a colleague made it "
        + quoted(other.get(name))
        for name, value in edited.items()
        if any(version.get(name) != other.get(name) for version in versions)
    )
    return {**other, **edited}
