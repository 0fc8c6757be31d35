"""What a file that was changed from outside would do to the database, and the words for it."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sized
from functools import cached_property
from itertools import takewhile

from cardforge.model.change import (
    NO_ROWS,
    Cell,
    FileEdit,
    RowEdit,
    StoredFile,
    compare,
    same_values,
)
from cardforge.model.errors import counted, listed, quoted
from cardforge.model.fields import Row, Value
from cardforge.model.game import APPROVED, Kind
from cardforge.model.game_file import recoded_kinds
from cardforge.model.limits import is_large_loss
from cardforge.model.merge import Conflict
from cardforge.store.content import sections
from cardforge.store.content.changed_files import ChangedFile
from cardforge.store.database.history import START, History, RowChange, last_change, states_that_fit
from cardforge.tables.formula_escaping import guarded, is_at_risk

MERGED = ", and merged"
"""Ends the summary of an outside edit whose file did not have all that the deck then held."""

_NAMED = 10
_LAST_CARD = 4
_SHORT_DATE = re.compile(r"\d\d?-[^\W\d]{3,5}\.?|[^\W\d]{3,5}\.?-\d\d")  # 03-juin, mrt-24
_FOREIGN_LETTERS = re.compile(r"[^\x00-\x7f]+")


class OutsideEdit:
    """The step from the database's rows to those that the file asks for."""

    def __init__(
        self,
        path: str,
        kind: Kind | None,
        stored: StoredFile | None,
        wanted: StoredFile | None,
        history: History,
    ) -> None:
        self._path, self._kind, self._history = path, kind, history
        self._stored, self._wanted = (stored or NO_ROWS).rows, (wanted or NO_ROWS).rows
        edit = compare(path, stored, wanted)
        self.rows = edit.rows if edit else ()
        self.cells = edit.cells() if edit else []
        self.removed = [Cell(row.id) for row in self.rows if row.after is None]

    @cached_property
    def taken_back(self) -> dict[Cell, list[RowChange]]:
        """The logged changes that it would take back, as a file from before them does."""
        found = {
            cell: _undone(self._past[row.id], row, cell.field)
            for row in self.rows
            for cell in row.cells()
        }
        return {cell: undone for cell, undone in found.items() if undone}

    def against_colleagues(self) -> list[Cell]:
        return [cell for cell, past in self.taken_back.items() if not all(t.is_own for t in past)]

    def doubts(self, file: ChangedFile, data: bytes, base: int) -> dict[Cell, str]:
        """Finds what is seldom meant, each with how it makes the file look.

        The file's bytes are `data`, and it was last in step at change `base`.
        """
        rows = (file.content or NO_ROWS).rows
        stale = self.stale_cells(rows, base)
        if file.is_generated:  # A script may go back on what it wrote itself.
            stale = [c for c in stale if self._past[c.id][0].change.origin != "outside"]
        if all(map(self._only_confirms, stale)):
            stale = []
        found = {
            "looks converted by a spreadsheet": self._converted(data),
            "has lost all of a column's values": self._emptied_columns(file.left_out),
            "looks saved from an old copy": stale,
            f"lacks {len(self.removed):,} of its {self._counted(self._stored)}": self._large_loss(),
        }
        doubts = {cell: cause for cause, cells in found.items() for cell in cells}
        return {} if doubts and self.is_earlier_state(rows) else doubts

    def stale_cells(self, rows: Mapping[str, Row], base: int) -> list[Cell]:
        """Finds what `rows` take back only because they began as an earlier state of the file.

        That state is the one that they are most like. If it is the present one, their editor has
        seen the changes, and goes back on purpose.
        """
        lead, best, first_unseen = 0, 0, base + 1
        for change, edit in self._history.changes_to(self._path, base) if self.taken_back else ():
            votes = [_vote(row, cell, rows) for row in edit.rows for cell in row.cells()]
            # What an old copy itself has brought is no sign that it has seen the rest.
            lead += votes.count(1) if change.summary.endswith(MERGED) else sum(votes)
            if lead >= best:
                best, first_unseen = lead, change.number
        return [
            cell
            for cell in self.taken_back
            if any(
                each.change.number >= first_unseen and _vote(each.row, cell, rows) > 0
                for each in self._past[cell.id]
            )
        ]

    def is_earlier_state(self, rows: Mapping[str, Row], since: int = START) -> bool:
        """Tells whether these are just the rows that the deck had at or after change `since`."""
        states = self._history.states(self._path, self._stored, since)
        alike = states_that_fit(states, rows, lambda id, row: same_values(row, rows.get(id)))
        return bool(rows) and any(alike)

    def disagreement(self, cell: Cell) -> str:
        id, name = cell
        change, label = last_change(self._past[id], name), self._label(id)
        mine, other = self._wanted.get(id), self._stored.get(id)
        if self._kind is None and name and mine and other:
            by = f" ({change.credit()})" if change else ""
            ours, theirs = _lines_apart(mine, other), _lines_apart(other, mine)
            return f"{label} has {ours} here, but {theirs} in the database{by}"
        if name and mine and other and not change:
            here, there = quoted(mine.get(name)), quoted(other.get(name))
            return f"{name} of {label} is {here} here, but {there} in the database"
        conflict = Conflict(id, [name] if name and self._kind else [], mine, other)
        return conflict.describe(label, "the database", change)

    def giving_way(self, file: StoredFile | None, conflicts: Iterable[Cell]) -> str:
        """Words how a file with nothing of its own follows the shared database again."""
        if file is None:
            return (
                "was gone, and is back from the shared database; `cardforge decks delete` "
                "removes a deck for everyone"
            )
        return (
            "was an old copy, and now follows the shared database again: "
            f"{listed_once(map(self.disagreement, conflicts))}; "
            "if you meant that, do it with `cardforge set`, `remove` or `undo`"
        )

    def warnings(self) -> Iterator[str]:
        """Yields what an edit that is meant does besides, once it has been taken in."""
        if self.removed:
            rows = self._counted(self.removed)
            yield f"{rows} removed: {listed_once(self._label(id) for id, _ in self.removed)}"
        if steps := [self._step_back(cell) for cell in self.taken_back if cell.id in self._wanted]:
            yield f"goes back on logged changes: {listed_once(steps)}"

    def recoded_kinds(self) -> Iterator[str]:
        if self._kind is None and self._stored and self._wanted:
            sides = (StoredFile((), self._stored), StoredFile((), self._wanted))
            yield from recoded_kinds(*(sections.to_game(self._path, side) for side in sides))

    def approved_terms(self) -> list[Cell]:
        """Gives the changed terms of the rows that stay approved."""
        if not (self._kind and (status := self._kind.role("status"))):
            return []
        return [
            cell
            for cell in self.cells
            if cell.field
            and cell.field == self._kind.role("term")
            and self._stored[cell.id].get(status) == self._wanted[cell.id].get(status) == APPROVED
        ]

    def _only_confirms(self, cell: Cell) -> bool:
        """Tells a cleared `suggested`, and the approval of a term that had been typed over."""
        if self._kind and cell.field and cell.field == self._kind.role("suggested"):
            return cell.value_in(self._wanted) is None
        is_approval = (cell.value_in(self._stored), cell.value_in(self._wanted)) == (None, APPROVED)
        return is_approval and self._past[cell.id][0].change.summary.endswith(MERGED)

    def _large_loss(self) -> list[Cell]:
        """Gives the removed rows if they are many, or the file's end is gone."""
        lost, all_rows = len(self.removed), len(self._stored)
        end = list(takewhile(lambda id: id not in self._wanted, reversed(list(self._stored))))
        is_large = is_large_loss(lost, all_rows) or is_large_loss(len(end), len(end))
        # A file with new rows has been rewritten, not cut.
        is_cut = self._wanted.keys() <= self._stored.keys() and (
            len(end) > (_LAST_CARD if self._kind else 0) or lost == all_rows > 1
        )
        return self.removed if is_large or is_cut else []

    def _emptied_columns(self, left_out: Container[str]) -> Iterator[Cell]:
        """Yields their cells, but not those cleared to confirm all terms or to deal anew."""
        for name, field in self._kind.fields.items() if self._kind else ():
            if field.type == "suggested" or (field.type == "card" and name not in left_out):
                continue
            cells = [cell for cell in self.cells if cell.field == name]
            if len(cells) > _LAST_CARD and all(r.get(name) is None for r in self._wanted.values()):
                yield from cells

    def _converted(self, data: bytes) -> Iterator[Cell]:
        for row in self.rows if self._kind else ():
            for name, old, new in row.fields():
                # A cell that still has its apostrophe was typed.
                if _looks_converted(old, new) and f"'{new}".encode() not in data:
                    yield Cell(row.id, name)

    @cached_property
    def _past(self) -> Mapping[str, list[RowChange]]:
        return self._history.touches(self._path, {row.id for row in self.rows})

    def _step_back(self, cell: Cell) -> str:
        id, name = cell
        by = self.taken_back[cell][0].change.credit()
        if name and self._kind:
            return f"{name} of {self._label(id)} was {quoted(self._stored[id].get(name))} ({by})"
        return f"{self._label(id)} was {'changed' if name else 'removed'} ({by})"

    def _counted(self, rows: Sized) -> str:
        return counted(len(rows), "row" if self._kind else "section")

    def _label(self, id: str) -> str:
        row = self._stored.get(id) or self._wanted[id]
        return quoted(row.get(self._kind.label) or id) if self._kind else f"[{id}]"


def listed_once(items: Iterable[str]) -> str:
    """Joins the first distinct items for a message."""
    return listed(list(dict.fromkeys(items)), "", _NAMED)


def tally(edit: FileEdit) -> str:
    if not edit.rows and edit.columns_before and edit.columns_after:
        return "rows in another order" if edit.order_before else "other columns"
    counts = Counter(
        "added" if row.before is None else "changed" if row.after else "removed"
        for row in edit.rows
    )
    return ", ".join(f"{counts[word]:,} {word}" for word in ("added", "changed", "removed"))


def _lines_apart(section: Row, other: Row) -> str:
    """Names the lines of a section of `game.toml` that another version of it lacks."""
    own, others = (str(each["text"]).splitlines() for each in (section, other))
    return listed_once(f"`{line}`" for line in own if line.strip() and line not in others) or "less"


def _vote(edit: RowEdit, cell: Cell, rows: Mapping[str, Row]) -> int:
    """Gives 1 if `rows` have the cell as it was before this edit, and -1 if as it was after."""
    if cell.field and cell.id not in rows:
        return 0
    before, after = (cell.value_in({cell.id: r} if r else {}) for r in (edit.before, edit.after))
    return (cell.value_in(rows) == before) - (cell.value_in(rows) == after)


def _undone(past: Iterable[RowChange], edit: RowEdit, field: str | None) -> list[RowChange]:
    """Lists the changes since the field last had its new value; for a whole row, all of them."""
    if field is None or edit.after is None:
        return list(past)
    since = []
    for earlier in past:
        before, after = earlier.row.before, earlier.row.after
        if before and (after is None or before.get(field) != after.get(field)):
            since.append(earlier)
            if before.get(field) == edit.after.get(field):
                return since
    return []


def _looks_converted(old: Value, new: Value) -> bool:
    """Tells whether `24/7` became a date, or a code page spoiled the letters beyond ASCII."""
    if not (isinstance(old, str) and isinstance(new, str)):
        return False
    if guarded(old) != old and (is_at_risk(new) or _SHORT_DATE.fullmatch(new)):
        return True
    is_lost = sum(map(new.count, "?\ufffd")) > sum(map(old.count, "?\ufffd"))
    is_blown_up = len(new) > len(old) and _FOREIGN_LETTERS.split(old) == _FOREIGN_LETTERS.split(new)
    return not old.isascii() and (is_lost or (is_blown_up and len(new) == len(old.encode())))
