"""Reading and writing users' files so that a failure is clear and loses nothing."""

import base64
import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from cardforge.model.errors import CardforgeError
from cardforge.model.limits import MAX_FILE_BYTES

_FIRST_READ = 256 * 1024  # Windows sets aside all that is asked for, however small the file.

# A parser needs memory by the square of a key's parts.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){100}""")
_STRING_VALUE = re.compile(r"""=[ \t]*+(?:"{3}.*?"{3}|'{3}.*?'{3}|"[^"\n]*+"|'[^'\n]*+')""", re.S)


def read_bytes(path: Path, source: str | None = None) -> bytes:
    """Reads a file's bytes, within the size limit. `source` is its name in messages."""
    try:
        with path.open("rb") as file:
            return read_within_limit(file, source or str(path))
    except OSError as error:
        raise CardforgeError(f"{source or path}: cannot be read: {error.strerror}") from None


def read_within_limit(file: BinaryIO, source: str) -> bytes:
    data = file.read(_FIRST_READ)
    if len(data) == _FIRST_READ:
        data += file.read(MAX_FILE_BYTES)
    if len(data) > MAX_FILE_BYTES:
        raise CardforgeError(f"{source}: past the limit of 50 MB a file; split it")
    return data


def read_toml_text(path: Path, source: str) -> str:
    """Reads the text of a TOML file, which Notepad may have saved with a mark or as UTF-16."""
    return decode_toml(read_bytes(path, source), source)


def decode_toml(data: bytes, source: str) -> str:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CardforgeError(f"{source}:{line}: not UTF-8; save the file as UTF-8") from None
    # A value, such as a drawing's path, may have as many dots as it likes.
    if _LONG_KEY.search(text) and (key := _LONG_KEY.search(_STRING_VALUE.sub("=", text))):
        raise CardforgeError(f"{source}: a key is past the limit of 100 parts: {key[0][:20]}...")
    return text


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch file that takes the place of `path` only if the block succeeds."""
    scratch = path.parent / f".{path.name[:100]}.{os.getpid()}.tmp"
    try:
        with suppress(FileExistsError):  # A file in the way: writing will say "not a directory".
            path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise CardforgeError(
            f"{path}: cannot be written: {error.strerror or error}; "
            "close it, make room or choose another place"
        ) from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_bytes(path: Path, data: bytes) -> None:
    """Writes the whole file or, on failure, leaves the old one untouched."""
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def packed(value: object, piece_length: int, effort: int) -> list[str]:
    """Compresses a value into pieces of base64. `effort` is zlib's level."""
    data = json.dumps(value, separators=(",", ":"), check_circular=False).encode()
    text = base64.b64encode(zlib.compress(data, effort)).decode()
    return [text[at : at + piece_length] for at in range(0, len(text), piece_length)]


@contextmanager
def unpacking(text: str, refusal: str) -> Iterator[Any]:
    """Yields what `packed` was given. Damage, or a shape that the block cannot read, is refused."""
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(text), 2 * MAX_FILE_BYTES)
        yield json.loads(data)
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError, zlib.error):
        raise CardforgeError(refusal) from None
