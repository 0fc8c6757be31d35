"""Keeps results that are slow to make in the user's cache folder. A failure only costs time."""

import hashlib
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from cardforge.model.errors import CardforgeError
from cardforge.model.files import replacing


def disk_cached(package: str, key: bytes, make: Callable[[], bytes]) -> bytes:
    """Keeps what `make` gives until the code in `package` (such as `printing/svg`) changes.

    An empty result is not kept.
    """
    digest = hashlib.sha256(code_checksum(package) + key).hexdigest()[:32]
    name = f"{Path(package).name}/{digest}"
    kept = read_cached(name)
    if (data := kept[4:]) and kept[:4] == _checksum(data):
        return data
    if data := make():
        write_cached(name, _checksum(data) + data)
    return data


def read_cached(name: str) -> bytes:
    """Reads a file in the cache; it is empty if it cannot be read."""
    try:
        return (_folder() / name).read_bytes()
    except (OSError, RuntimeError):  # The latter where there is no home folder.
        return b""


def write_cached(name: str, data: bytes) -> None:
    with suppress(CardforgeError, RuntimeError), replacing(_folder() / name) as scratch:
        scratch.write_bytes(data)


def _folder() -> Path:
    chosen = os.environ.get("CARDFORGE_CACHE")
    return Path(chosen or user_cache_path("cardforge", appauthor=False, opinion=False))


@cache
def code_checksum(package: str) -> bytes:
    files = sorted((Path(__file__).parents[1] / package).glob("*.py"))
    return _checksum(b"".join(file.read_bytes() for file in files))


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
