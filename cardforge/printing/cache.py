"""Results that are slow to make and never change, kept in the user's cache folder."""

import hashlib
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from cardforge.model.errors import CardforgeError
from cardforge.model.files import replacing
from cardforge.words.word_table import cache_folder


def disk_cached(package: str, key: bytes, make: Callable[[], bytes]) -> bytes:
    """What `make` gives, as long as the code in that package of `printing` stays the same.

    An empty result is not kept, and a cache that fails only costs time.
    """
    name = Path(package, hashlib.sha256(_version(package) + key).hexdigest()[:32])
    with suppress(OSError, RuntimeError):  # The latter where there is no home folder.
        kept = (cache_folder() / name).read_bytes()
        if kept[:4] == _checksum(data := kept[4:]):
            return data
    if data := make():
        with suppress(CardforgeError, RuntimeError), replacing(cache_folder() / name) as scratch:
            scratch.write_bytes(_checksum(data) + data)
    return data


@cache
def _version(package: str) -> bytes:
    files = sorted(Path(__file__).with_name(package).glob("*.py"))
    return _checksum(b"".join(map(Path.read_bytes, files)))


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
