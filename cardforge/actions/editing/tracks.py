"""Keeps the spaces and stars of a board numbered while it is edited."""

from bisect import bisect
from collections.abc import Mapping
from itertools import count

from cardforge.model.deck import Deck
from cardforge.model.errors import counted
from cardforge.model.fields import Row

_POSITION, _STAR, _KIND = "position", "star", "kind"
_STARRED = ("trouble", "slide")
_OF_STARS = {_STAR: _STARRED, "situation": _STARRED, "needs": ("trouble",)}
"""The kinds of space that have a use for each field."""


def is_track(deck: Deck) -> bool:
    return deck.spec.is_table and deck.kind.key == _POSITION and _POSITION in _numberings(deck)


def with_space(track: Deck, space: Row) -> tuple[Deck, list[str]]:
    """Adds a space to a track, and notes it if later ones are renumbered to make room."""
    rows = list(track.rows)
    for name in _numberings(track):
        if (new := space[name]) is not None and any(row[name] == new for row in rows):
            rows = [
                {**row, name: int(old) + 1}
                if (old := row[name]) is not None and int(old) >= int(new)
                else row
                for row in rows
            ]
    in_order = sorted([*rows, space], key=lambda row: int(row[_POSITION] or 0))
    numbered = with_stars_numbered(track.with_rows(rows), track.with_rows(in_order))
    return numbered, _note(track, rows)


def without_spaces(track: Deck, spaces: Mapping[str, Row]) -> tuple[Deck, list[str]]:
    kept = track.without(spaces)
    rows = list(kept.rows)
    for name in _numberings(track):
        freed = {row[name] for row in spaces.values()} - {row[name] for row in rows}
        gone = sorted(int(number) for number in freed if number is not None)
        rows = [
            row if (old := row[name]) is None else {**row, name: int(old) - bisect(gone, int(old))}
            for row in rows
        ]
    return track.with_rows(rows), _note(kept, rows)


def with_stars_numbered(before: Deck, after: Deck) -> Deck:
    """Gives a space that has become a star the lowest free number, which leaves printed ones right.

    One that has ceased to be a star loses what it had as one.
    """
    if not is_track(after) or not {_KIND, *_OF_STARS} <= after.kind.fields.keys():
        return after
    taken = {row[_STAR] for row in after.rows}
    free = (number for number in count(1) if number not in taken)
    rows = []
    for row in after.rows:
        old = before.by_id.get(after.id_of(row), {})
        if old.get(_KIND) != (kind := row[_KIND]):
            stale = (name for name, kinds in _OF_STARS.items() if kind not in kinds)
            row = {**row, **{name: None for name in stale if row[name] == old.get(name)}}
        rows.append(
            {**row, _STAR: next(free)}
            if row != old and kind in _STARRED and not row[_STAR]
            else row
        )
    return after.with_rows(rows)


def _numberings(track: Deck) -> list[str]:
    fields = track.kind.fields
    return [
        name for name in (_POSITION, _STAR) if name in fields and fields[name].type == "integer"
    ]


def _note(before: Deck, rows: list[Row]) -> list[str]:
    moved = sum(old != new for old, new in zip(before.rows, rows, strict=True))
    return [f"renumbered {counted(moved, 'later space')}"] if moved else []
