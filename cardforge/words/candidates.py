"""Indexes that find the few pairs worth judging, in time that grows in step with the list."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import compress, count
from operator import ne

Pair = tuple[int, int]

Rank = Callable[[int], tuple[bool, float]]
"""How surely the key at a position is spelled right."""

_NEIGHBOURS = 6
_LIKELIEST = 2
_SHORTEST = 4


def groups(keys: Iterable[Hashable]) -> list[list[int]]:
    """The positions of each distinct key, in the order of first appearance."""
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return list(positions.values())


def sharing_a_key(keys: Sequence[Hashable]) -> Iterator[Pair]:
    """Pairs of positions with equal keys; in a crowd, each only with its nearest neighbours."""
    for crowd in _crowds(keys):
        for place, position in enumerate(crowd):
            for earlier in crowd[max(0, place - _NEIGHBOURS) : place]:
                yield earlier, position


def slips_sharing_a_key(keys: Sequence[Hashable], rank: Rank) -> Iterator[Pair]:
    """As above, but each only with the best known of its crowd, which a slip is a slip for."""
    for crowd in _crowds(keys):
        if len(crowd) > _LIKELIEST + 1:
            crowd.sort(key=rank, reverse=True)
        for place, known in enumerate(crowd[:_LIKELIEST], 1):
            for position in crowd[place:]:
                yield known, position


def _crowds(keys: Sequence[Hashable]) -> Iterable[list[int]]:
    """Like `groups`, but without the keys that stand alone, which are most."""
    first_by_key: dict[Hashable, int] = {}
    firsts = list(map(first_by_key.setdefault, keys, count()))
    crowds: dict[int, list[int]] = {}
    for position in compress(count(), map(ne, firsts, count())):
        first = firsts[position]
        crowds.setdefault(first, [first]).append(position)
    return crowds.values()


class EditIndex:
    """Finds keys that are one letter apart, a length at a time so that memory stays small."""

    def __init__(self, keys: Sequence[str], rank: Rank) -> None:
        self._rank = rank
        self._by_length: dict[int, dict[str, int]] = defaultdict(dict)
        for position, key in enumerate(keys):
            self._by_length[len(key)][key] = position

    def lengths(self) -> dict[int, int]:
        """How many keys there are of each length that is worth searching."""
        return {size: len(keys) for size, keys in self._by_length.items() if size >= _SHORTEST}

    def pairs(self, length: int) -> Iterator[Pair]:
        """Keys of this length with a letter changed, a letter dropped or two swapped."""
        keys, shorter = self._by_length[length], self._by_length.get(length - 1, {})
        positions = list(keys.values())
        before: list[str] = []
        for at in range(length):
            cut = [key[:at] + key[at + 1 :] for key in keys]
            rests = set(cut)
            if len(rests) < len(cut):
                changed = slips_sharing_a_key(cut, lambda place: self._rank(positions[place]))
                yield from ((positions[one], positions[other]) for one, other in changed)
            for place in compress(count(), map(shorter.__contains__, cut)):
                yield shorter[cut[place]], positions[place]
            # Two keys with swapped letters are equal once each has lost a different one.
            for key in compress(keys, map(rests.__contains__, before)):
                if key[at - 1] < key[at]:
                    swapped = key[: at - 1] + key[at] + key[at - 1] + key[at + 1 :]
                    if swapped in keys:
                        yield keys[key], keys[swapped]
            before = cut
