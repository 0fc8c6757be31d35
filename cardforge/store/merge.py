"""Merges two sides' edits of one file: by row and field, or by section and key."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import NamedTuple

from cardforge.model.change import NO_ROWS, Cell, StoredFile, same_values
from cardforge.model.fields import JOINER, Field, Row, Value, as_text, members
from cardforge.model.game import Kind
from cardforge.store.content import sections

Rows = Mapping[str, Row]


class MergedSheet(NamedTuple):
    sheet: StoredFile
    """Where the sides clash, it has ours."""
    clashes: list[Cell]
    renumbered: dict[int, int]
    """Our new cards whose numbers their new cards took, with the numbers that they got."""


def merge(
    base: StoredFile | None, ours: StoredFile | None, theirs: StoredFile | None, kind: Kind | None
) -> MergedSheet:
    """What both sides did to `base`. Without a kind, the file is a `game.toml`."""
    base, ours, theirs = (side or NO_ROWS for side in (base, ours, theirs))
    card = (kind and kind.role("card")) or ""
    numbers = _free_numbers(card, base.rows, ours.rows, theirs.rows) if card else {}
    rows: dict[str, Row] = {}
    clashes: list[Cell] = []
    for id in _order(base.rows, ours.rows, theirs.rows):
        old, mine, other = base.rows.get(id), ours.rows.get(id), theirs.rows.get(id)
        if mine and isinstance(number := mine.get(card), int) and number in numbers:
            mine = {**mine, card: numbers[number]}
        if same_values(mine, old) or same_values(mine, other):
            row = other
        elif mine and other:
            row, names = _merged_row(old or {}, mine, other, kind)
            clashes += (Cell(id, name) for name in names)
        else:
            row = mine
            if not same_values(other, old):
                clashes.append(Cell(id))
        if row:
            rows[id] = row
    dropped = {name for name in base.columns for side in (ours, theirs) if _lacks(side, name)}
    columns = dict.fromkeys((*theirs.columns, *ours.columns))
    return MergedSheet(
        StoredFile(tuple(n for n in columns if n not in dropped), rows), clashes, numbers
    )


def with_theirs(sheet: StoredFile, theirs: StoredFile | None, cells: Iterable[Cell]) -> StoredFile:
    """`sheet` with these fields, or whole rows, as they are in `theirs`."""
    rows, others = dict(sheet.rows), (theirs or NO_ROWS).rows
    for id, name in cells:
        if id not in others:
            rows.pop(id, None)
        else:
            rows[id] = {**rows[id], name: others[id].get(name)} if name else others[id]
    order = _order(others, sheet.rows, others)
    return StoredFile(sheet.columns, {id: rows[id] for id in order if id in rows})


def _is_set(field: Field | None) -> bool:
    """Whether two edits of the field add up: tags do, but not the items that a card shows."""
    return field is not None and field.type in ("list", "suggested") and not field.printed


def _merged_members(old: Value, mine: Value, other: Value) -> Value:
    """A list with what either side has added, and without what either has taken out."""
    before, ours, theirs = members(old), members(mine), members(other)
    both = dict.fromkeys((*theirs, *ours))
    return JOINER.join(e for e in both if e not in before or (e in ours and e in theirs)) or None


def _lacks(side: StoredFile, column: str) -> bool:
    return bool(side.columns) and column not in side.columns


def _merged_row(old: Row, mine: Row, other: Row, kind: Kind | None) -> tuple[Row, list[str]]:
    row, clashing = dict(other), []
    for name, value in mine.items():
        before, theirs = old.get(name), other.get(name)
        if as_text(value) == as_text(before):
            continue
        row[name] = value
        if as_text(theirs) in (as_text(before), as_text(value)):
            continue
        if kind and _is_set(kind.fields.get(name)):
            row[name] = _merged_members(before, value, theirs)
        elif kind is None and name == "text":
            old_keys, our_keys, their_keys = map(sections.by_key, (before, value, theirs))
            keys = merge(old_keys, our_keys, their_keys, None)
            row[name] = "".join(str(each["lines"]) for each in keys.sheet.rows.values())
            clashing += [name] if keys.clashes else []
        else:
            clashing.append(name)
    return row, clashing


def _order(base: Rows, ours: Rows, theirs: Rows) -> list[str]:
    """As on the side that has moved rows, with the other side's rows where it put them."""
    has_moved = [id for id in base if id in ours] != [id for id in ours if id in base]
    leading, other = (ours, theirs) if has_moved else (theirs, ours)
    ahead_of: dict[str, list[str]] = {}
    waiting: list[str] = []
    for id in other:
        if id not in leading:
            waiting.append(id)
        elif waiting:
            ahead_of[id], waiting = waiting, []
    return [*(each for id in leading for each in (*ahead_of.get(id, ()), id)), *waiting]


def _free_numbers(card: str, *sides: Rows) -> dict[int, int]:
    """Both sides number new cards from the same end, which would make cards of eight terms."""
    old, ours, theirs = (_ids_by_card(card, rows) for rows in sides)
    clashing = [
        n for n in sorted(ours) if n not in old and theirs.get(n, ours[n]).isdisjoint(ours[n])
    ]
    return dict(zip(clashing, count(max((0, *ours, *theirs)) + 1), strict=False))


def _ids_by_card(card: str, rows: Rows) -> Mapping[int, set[str]]:
    ids: defaultdict[int, set[str]] = defaultdict(set)
    for id, row in rows.items():
        if isinstance(number := row.get(card), int):
            ids[number].add(id)
    return ids
