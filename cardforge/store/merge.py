"""Merges two sides' edits of one file: by row and field, or by section and key."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import NamedTuple

from cardforge.model.change import NO_ROWS, Cell, StoredFile
from cardforge.model.fields import Row, Value
from cardforge.model.game import DERIVED, EDITIONS, Kind
from cardforge.model.merge import merge_row
from cardforge.store.content import sections

Rows = Mapping[str, Row]
Cards = Mapping[int, set[str]]
"""The ids on each card."""


class MergedFile(NamedTuple):
    content: StoredFile
    """In a conflict it has our side."""
    conflicts: list[Cell]
    renamed: list[str]
    """Says of our new cards and editions whose number or name theirs took what they got."""


def merge(
    base: StoredFile | None, ours: StoredFile | None, theirs: StoredFile | None, kind: Kind | None
) -> MergedFile:
    """Merges what both sides did to `base`. Without a kind, the file is a `game.toml`."""
    base, ours, theirs = (side or NO_ROWS for side in (base, ours, theirs))
    renamed: list[str] = []
    if kind is EDITIONS:
        ours, renamed = _with_whole_editions(base, ours, theirs)
    elif kind and (card := kind.role("card")):
        old_cards, our_cards, their_cards = (
            _ids_by_card(card, s.rows) for s in (base, ours, theirs)
        )
        numbers = _free_numbers(old_cards, our_cards, their_cards)
        renamed = [f"card {old} is now {new}" for old, new in numbers.items()]
        by_us, by_them = (_moved_cards(old_cards, side) for side in (our_cards, their_cards))
        for_ours = {old: new for old, new in by_them.items() if old not in by_us}
        for_theirs = {old: numbers.get(n, n) for old, n in by_us.items() if old not in by_them}
        base = _renumbered(base, card, for_ours | for_theirs)
        ours = _renumbered(ours, card, for_ours | numbers)
        theirs = _renumbered(theirs, card, for_theirs)
    rows: dict[str, Row] = {}
    conflicts: list[Cell] = []
    for id in _order(base.rows, ours.rows, theirs.rows):
        old, mine, other = base.rows.get(id), ours.rows.get(id), theirs.rows.get(id)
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
        StoredFile(tuple(n for n in columns if n not in dropped), rows), conflicts, renamed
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


def _free_numbers(old: Cards, ours: Cards, theirs: Cards) -> dict[int, int]:
    """Renumbers our new cards whose numbers theirs took, or a card would have eight terms."""
    twice_used = [
        n for n in sorted(ours) if n not in old and theirs.get(n, ours[n]).isdisjoint(ours[n])
    ]
    return dict(zip(twice_used, count(max((0, *ours, *theirs)) + 1), strict=False))


def _moved_cards(old: Cards, new: Cards) -> dict[int, int]:
    """Finds the cards that gave up their number to another, as in an earlier merge.

    What the other side has done to such a card since belongs under its new number.
    """
    was = {id: number for number, ids in old.items() for id in ids}
    origins = {number: {was[id] for id in ids if id in was} for number, ids in new.items()}
    uses = Counter(origin for each in origins.values() for origin in each)
    return {
        origin: number
        for number, each in origins.items()
        for origin in each
        if len(each) == uses[origin] == 1 and origin != number and origin in new
    }


def _renumbered(file: StoredFile, card: str, numbers: Mapping[int, int]) -> StoredFile:
    moved = {
        id: {**row, card: numbers[number]}
        for id, row in (file.rows.items() if numbers else ())
        if isinstance(number := row.get(card), int) and number in numbers
    }
    return StoredFile(file.columns, {**file.rows, **moved})


def _with_whole_editions(
    base: StoredFile, ours: StoredFile, theirs: StoredFile
) -> tuple[StoredFile, list[str]]:
    """Leaves no edition that both sides wrote, since the parts of two make none.

    Unless the two are the same, ours gets another name, as both may have been printed.
    """
    old, mine, others = (_parts_by_edition(side.rows) for side in (base, ours, theirs))
    rows, renamed = dict(ours.rows), []
    for (deck, name), parts in mine.items():
        rivals, before = others.get((deck, name)), old.get((deck, name), {})
        if (
            not rivals
            or parts.keys() == rivals.keys()
            or before.keys() in (parts.keys(), rivals.keys())
        ):
            continue
        own_data, other_data = ([row["data"] for row in each.values()] for each in (parts, rivals))
        if own_data == other_data:
            rows = {id: row for id, row in rows.items() if id not in parts}
        else:
            free = next(n for n in count(2) if (deck, f"{name}-{n}") not in {*mine, *others})
            rows |= {id: {**row, "edition": f"{name}-{free}"} for id, row in parts.items()}
            if not name.startswith(DERIVED):
                renamed.append(f"edition {name} of {deck} is now {name}-{free}")
    return StoredFile(ours.columns, rows), renamed


def _parts_by_edition(rows: Rows) -> Mapping[tuple[Value, str], Rows]:
    parts: defaultdict[tuple[Value, str], dict[str, Row]] = defaultdict(dict)
    for id, row in rows.items():
        parts[row.get("deck"), str(row.get("edition"))][id] = row
    return parts


def _ids_by_card(card: str, rows: Rows) -> Cards:
    ids: defaultdict[int, set[str]] = defaultdict(set)
    for id, row in rows.items():
        if isinstance(number := row.get(card), int):
            ids[number].add(id)
    return ids
