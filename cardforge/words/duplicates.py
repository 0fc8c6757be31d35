"""Finds terms that are the same, or as good as."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cardforge.model.progress import Progress, silent


class Match(NamedTuple):
    indexes: tuple[int, ...]
    exact: bool
    reason: str


def find_duplicates(
    terms: Sequence[str],
    language: str | None,
    progress: Progress = silent,
    among: Collection[int] | None = None,
) -> list[Match]:
    groups: dict[str, list[int]] = {}
    for index, term in enumerate(terms):
        groups.setdefault("".join(filter(str.isalnum, term.casefold())), []).append(index)
    progress("Looking for duplicates", len(terms), len(terms))
    wanted = set(range(len(terms)) if among is None else among)
    return [
        Match(tuple(group), True, "the same term")
        for group in groups.values()
        if len(group) > 1 and not wanted.isdisjoint(group)
    ]
