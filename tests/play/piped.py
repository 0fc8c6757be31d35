"""Runs cardforge with pipes for its terminal, as Windows has no pseudo-terminal to give it."""

import io
import os
import sys
import threading
import time

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from cardforge.cli import cli


class Display(io.TextIOWrapper):
    def isatty(self):
        return True


class Keyboard(io.TextIOBase):
    """Gives a question's answer from the same keys that the full screen reads."""

    def __init__(self, keys):
        self._keys = keys

    def isatty(self):
        return True

    def readline(self):
        line = ""
        while not line.endswith("\r"):
            time.sleep(0.05)
            line += "".join(key.data for key in self._keys.read_keys())
        return line.replace("\r", "\n")


def pass_on(keys):
    while typed := os.read(0, 1024):
        keys.send_text(typed.decode())


if __name__ == "__main__":
    sys.stdout = sys.stderr = Display(sys.stdout.detach(), "utf-8", line_buffering=True)
    output = Vt100_Output(
        sys.stdout, lambda: Size(24, 80), "xterm", ColorDepth.from_env(), enable_cpr=False
    )
    with create_pipe_input() as keys, create_app_session(keys, output):
        sys.stdin = Keyboard(keys)
        threading.Thread(target=pass_on, args=[keys], daemon=True).start()
        cli(prog_name="cardforge")
