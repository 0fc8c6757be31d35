"""Merges two sides' edits of one file: by row and field, or by section and key."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import NamedTuple

from cardforge.model.change import NO_ROWS, Cell, StoredFile
from cardforge.model.fields import Row
from cardforge.model.game import Kind
from cardforge.model.merge import merge_row
from cardforge.store.content import sections

Rows = Mapping[str, Row]


class MergedFile(NamedTuple):
    content: StoredFile
    """In a conflict it has our side."""
    conflicts: list[Cell]
    renumbered: dict[int, int]
    """Our new cards whose numbers their new cards took, with the numbers that they got."""


def merge(
    base: StoredFile | None, ours: StoredFile | None, theirs: StoredFile | None, kind: Kind | None
) -> MergedFile:
    """Merges what both sides did to `base`. Without a kind, the file is a `game.toml`."""
    base, ours, theirs = (side or NO_ROWS for side in (base, ours, theirs))
    card = (kind and kind.role("card")) or ""
    numbers = _free_numbers(card, base.rows, ours.rows, theirs.rows) if card else {}
    rows: dict[str, Row] = {}
    conflicts: list[Cell] = []
    for id in _order(base.rows, ours.rows, theirs.rows):
        old, mine, other = base.rows.get(id), ours.rows.get(id), theirs.rows.get(id)
        if mine and isinstance(number := mine.get(card), int) and number in numbers:
            mine = {**mine, card: numbers[number]}
        row, disputes = merge_row(kind.fields if kind else {}, id, old, mine, other)
        if disputes and kind is None and mine and other and "text" in mine:
            row, is_clean = _merged_section(old or {}, mine, other)
            disputes = [] if is_clean else disputes
        conflicts += (each.cell for each in disputes)
        if row:
            rows[id] = row
    dropped = {name for name in base.columns for side in (ours, theirs) if _lacks(side, name)}
    columns = dict.fromkeys((*theirs.columns, *ours.columns))
    return MergedFile(
        StoredFile(tuple(n for n in columns if n not in dropped), rows), conflicts, numbers
    )


def with_theirs(
    content: StoredFile, theirs: StoredFile | None, cells: Iterable[Cell]
) -> StoredFile:
    """Gives `content` with these fields, or whole rows, as they are in `theirs`."""
    rows, others = dict(content.rows), (theirs or NO_ROWS).rows
    for id, name in cells:
        if id not in others:
            rows.pop(id, None)
        else:
            rows[id] = {**rows[id], name: others[id].get(name)} if name else others[id]
    order = _order(others, content.rows, others)
    return StoredFile(content.columns, {id: rows[id] for id in order if id in rows})


def _lacks(side: StoredFile, column: str) -> bool:
    return bool(side.columns) and column not in side.columns


def _merged_section(old: Row, mine: Row, other: Row) -> tuple[Row, bool]:
    """Merges a section of `game.toml` key by key, and tells whether that met no conflict."""
    old_keys, our_keys, their_keys = (sections.by_key(s.get("text")) for s in (old, mine, other))
    keys, conflicts, _ = merge(old_keys, our_keys, their_keys, None)
    text = "".join(str(each["lines"]) for each in keys.rows.values())
    return {**mine, "text": text}, not conflicts


def _order(base: Rows, ours: Rows, theirs: Rows) -> list[str]:
    """Orders the ids as the side that moved rows did, with the other's where it put them."""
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
    """Renumbers our new cards whose numbers theirs took, or a card would have eight terms."""
    old, ours, theirs = (_ids_by_card(card, rows) for rows in sides)
    twice_used = [
        n for n in sorted(ours) if n not in old and theirs.get(n, ours[n]).isdisjoint(ours[n])
    ]
    return dict(zip(twice_used, count(max((0, *ours, *theirs)) + 1), strict=False))


def _ids_by_card(card: str, rows: Rows) -> Mapping[int, set[str]]:
    ids: defaultdict[int, set[str]] = defaultdict(set)
    for id, row in rows.items():
        if isinstance(number := row.get(card), int):
            ids[number].add(id)
    return ids
