"""Does on Windows what a terminal and a shell do elsewhere."""

import io
import os
import re
import sys

assert sys.platform == "win32"

_SHOWS_COLOURS = 0x0007  # ENABLE_VIRTUAL_TERMINAL_PROCESSING, and the two modes that it builds on.


def prepare_console() -> None:
    # NUL passes for a terminal, at which a question would wait for ever.
    if sys.stdin.isatty() and isinstance(sys.stdin.buffer.raw, io.FileIO):
        sys.stdin = io.TextIOWrapper(io.BytesIO(), "utf-8")
    for stream in (sys.stdout, sys.stderr):
        if stream.isatty():
            import ctypes
            import msvcrt

            console = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
            ctypes.windll.kernel32.SetConsoleMode(console, _SHOWS_COLOURS)


def with_home(word: str) -> str:
    """Spells out the ~ that starts a path, which would else become a folder of that name."""
    return os.path.expanduser(word) if re.match(r"~[/\\]", word) else word  # noqa: PTH111
