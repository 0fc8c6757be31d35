"""A change: what it did to the rows of each file, and how to take that back."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import Row, Value


class StoredFile(NamedTuple):
    """The rows of one file under `content/`, by id and in order."""

    columns: tuple[str, ...]
    rows: Mapping[str, Row]


NO_ROWS = StoredFile((), {})


class Cell(NamedTuple):
    id: str
    field: str | None = None
    """None stands for the whole row: whether it is there or not."""

    def value_in(self, rows: Mapping[str, Row]) -> Value | bool:
        return rows.get(self.id, {}).get(self.field) if self.field else self.id in rows


class RowEdit(NamedTuple):
    id: str
    before: Row | None
    after: Row | None
    place: int
    """Where the row stood before, or for a new row where it stands now."""

    def fields(self) -> Iterator[tuple[str, Value, Value]]:
        """Yields each field that differs, with its value before and after."""
        before, after = self.before or {}, self.after or {}
        for name in {**before, **after}:
            if before.get(name) != after.get(name):
                yield name, before.get(name), after.get(name)

    def cells(self) -> list[Cell]:
        if self.before is None or self.after is None:
            return [Cell(self.id)]
        return [Cell(self.id, name) for name, _, _ in self.fields()]


class FileEdit(NamedTuple):
    path: str
    columns_before: Sequence[str] | None
    """None if the file did not exist; likewise `columns_after`."""
    columns_after: Sequence[str] | None
    rows: Sequence[RowEdit]
    order_before: Sequence[str] | None
    """The old order of the ids, kept only if rows changed places."""

    def cells(self) -> list[Cell]:
        return [cell for row in self.rows for cell in row.cells()]


class Change(NamedTuple):
    number: int
    time: str
    author: str
    summary: str
    origin: Literal["command", "outside", "undo"]
    undoes: int | None = None

    def credit(self) -> str:
        """Says who made it and when, for a message."""
        time = datetime.fromisoformat(self.time).astimezone().strftime("%Y-%m-%d %H:%M")
        return f"{self.author}, {time}, change {self.number}"


def compare(path: str, old: StoredFile | None, new: StoredFile | None) -> FileEdit | None:
    """Finds the edit that turns `old` into `new`, or None if they are the same."""
    before, after = old.rows if old else {}, new.rows if new else {}
    edits = [
        RowEdit(id, row, after.get(id), place)
        for place, (id, row) in enumerate(before.items())
        if row is not after.get(id) and not same_values(row, after.get(id))
    ]
    reordered = False
    if list(before) != list(after):
        edits += (
            RowEdit(id, None, row, place)
            for place, (id, row) in enumerate(after.items())
            if id not in before
        )
        reordered = [id for id in before if id in after] != [id for id in after if id in before]
    old_columns, new_columns = old.columns if old else None, new.columns if new else None
    if not edits and not reordered and old_columns == new_columns:
        return None
    return FileEdit(path, old_columns, new_columns, edits, list(before) if reordered else None)


def same_values(one: Row | None, other: Row | None) -> bool:
    """Tells whether two rows are equal, a missing field being an empty one."""
    if one is None or other is None or one.keys() == other.keys():
        return one == other
    return all(one.get(name) == other.get(name) for name in {*one, *other})


def revert(content: StoredFile | None, edit: FileEdit, label: str = "") -> StoredFile | None:
    """Takes `edit` back. Later changes stay, and one in the way is an error that names `label`."""
    if obstacles := list(_obstacles(content, edit, label)):
        raise CardforgeError(*(f"content/{edit.path}: {cause}" for cause in obstacles))
    if edit.columns_before is None:
        return None
    rows = dict(content.rows) if content else {}
    order = list(rows)
    step_back(rows, order, edit)
    keeps_columns = content is not None and edit.columns_before == edit.columns_after
    columns = content.columns if content and keeps_columns else tuple(edit.columns_before)
    return StoredFile(columns, {id: rows[id] for id in order if id in rows} | rows)


def step_back(rows: dict[str, Row], order: list[str], edit: FileEdit) -> None:
    """Takes `edit` out of the rows and their order, in place, so that a step costs little."""
    for row in reversed(edit.rows):
        if row.before is None:
            rows.pop(row.id, None)
            if order[row.place : row.place + 1] == [row.id]:
                del order[row.place]
    if len(order) > len(rows):  # Later changes have moved some of them.
        order[:] = [id for id in order if id in rows]
    for row in edit.rows:
        if row.before is not None:
            old = {name: value for name, value, _ in row.fields()}
            rows[row.id] = {**rows.get(row.id, row.before), **old}
        if row.after is None:
            order.insert(row.place, row.id)
    if edit.order_before:
        order[:] = edit.order_before


def _obstacles(content: StoredFile | None, edit: FileEdit, label: str) -> Iterator[str]:
    if content is None and edit.columns_after is not None:
        yield "the file has been deleted or renamed since"
        return
    rows = content.rows if content else {}
    if edit.columns_after is None and content is not None:
        yield "a file of this name has been made since"
    if edit.columns_before is None and len(rows) > len(edit.rows):
        yield "rows have been added since"
    for row in edit.rows:
        now = rows.get(row.id)
        named = quoted((row.after or row.before or {}).get(label) or row.id)
        if row.after is None:
            if now is not None:
                yield f"{named} has been added again since"
        elif now is None:
            yield f"{named} has been removed since"
        else:
            touched = row.after if row.before is None else [name for name, *_ in row.fields()]
            for name in touched:
                if now.get(name) != row.after.get(name):
                    yield f"{name} of {named} has changed since, to {quoted(now.get(name))}"
