"""Indexes that find the few pairs worth judging, in time that grows in step with the list."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

Pair = tuple[int, int]

_NEIGHBOURS = 12
_SHORTEST = 4


def groups(keys: Iterable[Hashable]) -> list[list[int]]:
    """The positions of each distinct key, in the order of first appearance."""
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return list(positions.values())


def sharing_a_key(keys: Sequence[Hashable]) -> Iterator[Pair]:
    """Pairs of positions with equal keys; in a crowd, each only with its nearest neighbours."""
    latest: dict[Hashable, int] = {}
    previous: dict[int, int] = {}
    for position, key in enumerate(keys):
        if key in latest:
            previous[position] = latest[key]
        latest[key] = position
    for position, earlier in previous.items():
        for _ in range(_NEIGHBOURS):
            yield earlier, position
            if (earlier := previous.get(earlier, -1)) < 0:
                break


class EditIndex:
    """Finds keys that are one letter apart, a length at a time so that memory stays small."""

    def __init__(self, keys: Sequence[str]) -> None:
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
                yield from ((positions[a], positions[b]) for a, b in sharing_a_key(cut))
            if not rests.isdisjoint(shorter):
                found = zip(map(shorter.get, cut), positions, strict=True)
                yield from ((short, long) for short, long in found if short is not None)
            # Two keys with swapped letters are equal once each has lost a different one.
            for key, rest in zip(keys, before, strict=False):
                if rest in rests and key[at - 1] < key[at]:
                    swapped = key[: at - 1] + key[at] + key[at - 1] + key[at + 1 :]
                    if swapped in keys:
                        yield keys[key], keys[swapped]
            before = cut
