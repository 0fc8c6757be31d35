"""The real program in a pseudo-terminal, and just enough of a terminal to read its screen."""

import codecs
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

_PATIENCE_SECONDS = 60
_TOKEN = re.compile(r"\x1b\[([?\d; ]*)([A-Za-z])|(.)", re.DOTALL)
UP, DOWN, RIGHT, END, ENTER, ESCAPE, CTRL_C = (
    "\x1b[A",
    "\x1b[B",
    "\x1b[C",
    "\x1b[F",
    "\r",
    "\x1b",
    "\x03",
)


def _in_a_pseudo_terminal(arguments, environment):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [sys.executable, "-m", "cardforge", *arguments]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    return process, ours, os.dup(ours)


def _with_pipes(arguments, environment):
    (their_keys, keys), (display, their_display) = os.pipe(), os.pipe()
    process = subprocess.Popen(
        [sys.executable, Path(__file__).with_name("piped.py"), *arguments],
        stdin=their_keys,
        stdout=their_display,
        stderr=their_display,
        env=environment,
    )
    os.close(their_keys)
    os.close(their_display)
    return process, keys, display


class Terminal:
    def __init__(self, root, *arguments, **environment):
        start = _with_pipes if sys.platform == "win32" else _in_a_pseudo_terminal
        self.process, self._keys, self._display = start(
            ["-C", str(root), *map(str, arguments)],
            {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment},
        )
        self.output = ""
        # Read all the time, as a terminal does, or the program would block on a full buffer.
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def press(self, keys, *expected, gone=None):
        """Types, and gives the screen once it shows all that is expected."""
        os.write(self._keys, keys.encode())
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            is_there, screen = self._reader.is_alive(), self.screen
            if all(text in screen for text in expected) and not (gone and gone in screen):
                return screen
            assert is_there and time.monotonic() < deadline, f"{expected} not in:\n{screen}"
            time.sleep(0.1)

    def leave(self, key="q"):
        """Gives the exit code."""
        os.write(self._keys, key.encode())
        self._reader.join(_PATIENCE_SECONDS)
        assert not self._reader.is_alive(), self.screen
        return self.process.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.kill()
        self._reader.join()
        os.close(self._keys)
        os.close(self._display)

    @property
    def screen(self):
        cells, row, column = {}, 0, 0
        for number, command, letter in _TOKEN.findall(self.output.rpartition("\x1b[?1049h")[2]):
            count = int(number) if number.isdigit() else 1
            row += {"A": -count, "B": count}.get(command, letter == "\n")
            column += {"C": count, "D": -count}.get(command, -(letter == "\b"))
            if command == "H":
                row = column = 0
            elif command in ("J", "K"):
                last = row if command == "K" else 99
                cells = {at: v for at, v in cells.items() if not (row, column) <= at <= (last, 99)}
            elif letter == "\r":
                column = 0
            elif letter >= " ":
                cells[row, column] = letter
                column = min(column + 1, 79)
        rows = ("".join(cells.get((row, at), " ") for at in range(80)) for row in range(24))
        return "\n".join(row.rstrip() for row in rows)

    def _read(self):
        decoder = codecs.getincrementaldecoder("utf-8")()
        with suppress(OSError):
            while data := os.read(self._display, 1 << 16):
                self.output += decoder.decode(data)
