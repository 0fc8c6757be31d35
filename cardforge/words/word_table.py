"""Keeps large word lists on disk, ready to search, so that they open in milliseconds."""

import sys
from array import array
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import accumulate
from zlib import crc32

from cardforge.system.cache import read_cached, write_cached

_FORMAT = 2
_LINES_PER_BUCKET = 3


class WordTable:
    """A hash table that is never parsed as a whole.

    It holds the number of buckets, where each begins and ends, and then their `word<tab>value`
    lines. Raises ValueError if the data is not whole.
    """

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._buckets = int.from_bytes(data[:4], sys.byteorder)
        self._bounds = array("I", data[4 : 4 * self._buckets + 8])
        if len(self._bounds) != self._buckets + 1 or self._bounds[-1] != len(data) - 1:
            raise ValueError("cut off")

    def get(self, word: str) -> str | None:
        key = f"\n{word}\t".encode("utf-8", "replace")
        data, bucket = self._data, crc32(key) % self._buckets
        start = data.find(key, self._bounds[bucket], self._bounds[bucket + 1])
        if start < 0:
            return None
        start += len(key)
        return data[start : data.index(b"\n", start)].decode()


def cached_table(name: str, entries: Callable[[], Mapping[str, object]]) -> WordTable:
    """Opens the table `name`, made from `entries` unless the cache holds a whole copy."""
    name = f"{name}.v{_FORMAT}"
    with suppress(ValueError):
        return WordTable(read_cached(name))
    write_cached(name, data := _packed(entries()))
    return WordTable(data)


def _packed(entries: Mapping[str, object]) -> bytes:
    buckets = [b""] * (len(entries) // _LINES_PER_BUCKET + 1)
    for word, value in entries.items():
        key = f"\n{word}\t".encode()
        buckets[crc32(key) % len(buckets)] += key + str(value).encode()
    bounds = accumulate(map(len, buckets), initial=4 * len(buckets) + 8)
    return b"".join([array("I", [len(buckets), *bounds]).tobytes(), *buckets, b"\n"])
