"""Keeps users' text from steering the terminal.

While a command runs, every control or direction character that it prints is spelled out as
`\\u001b`, which is also how JSON writes it. Only the colours made by `styled` get through.
"""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import click

# A number that no text can foresee tells our own escape sequences from those in a title or a name.
_OWN_ESCAPE = f"\x1b[{int.from_bytes(os.urandom(6))};"
_STEERING = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f"  # Control characters, but tab and line feed,
    "\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"  # those that turn or break a line,
    "\udc80-\udcff]"  # and the bytes of a file's name that are not UTF-8.
    "(?<!\r(?=\n))"  # Windows ends a line so.
)


def styled(text: str, **style: Any) -> str:
    """Styles text as `click.style` does, in a way that passes the safe streams."""
    start, end = click.style("\0", **style).replace("\x1b[", _OWN_ESCAPE).split("\0")
    return start + inert(text) + end


def inert(text: str) -> str:
    parts = text.split(_OWN_ESCAPE)
    return _OWN_ESCAPE.join(_STEERING.sub(_spelled_out, part) for part in parts)


def one_line(text: str) -> str:
    return text if text.isprintable() else inert(text).replace("\n", "⏎").replace("\t", " ")


def _spelled_out(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"


class _SafeStream:
    def __init__(self, stream: TextIO) -> None:
        self.unfiltered = stream

    def write(self, text: str) -> int:
        return self.unfiltered.write(inert(text).replace(_OWN_ESCAPE, "\x1b["))

    def fileno(self) -> int:
        if os.name == "nt":  # Given it, click would write to the console behind our back.
            raise io.UnsupportedOperation
        return self.unfiltered.fileno()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unfiltered, name)


def unfiltered(stream: Any) -> Any:
    """Gives the raw stream, for a library that moves the cursor and shows no users' text."""
    return getattr(stream, "unfiltered", stream)


@contextmanager
def safe_streams() -> Iterator[None]:
    before = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = map(_SafeStream, before)
    try:
        yield
    finally:
        sys.stdout, sys.stderr = before
