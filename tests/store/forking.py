"""Real processes for kills and races; where possible forked, so that none pays for imports."""

import gc
import multiprocessing
import os
import sys
import warnings

KILLED = 9 if sys.platform == "win32" else -9
"""The exit code after `die`."""


def die():
    """Kills this process outright."""
    os.kill(os.getpid(), 9)


class Forked:
    """A command in a process of its own, which calls `first` before it. That must pickle."""

    def __init__(self, forge, *arguments, first=None):
        context = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")
        self._process = context.Process(target=_run, args=(forge, arguments, first))
        with warnings.catch_warnings():
            # pytest-xdist keeps a thread, which holds nothing that a command needs.
            warnings.filterwarnings("ignore", "This process .* is multi-threaded")
            self._process.start()

    def wait(self):
        """The exit code."""
        self._process.join()
        return self._process.exitcode


def _run(forge, arguments, first):
    gc.disable()  # A collection would copy every page of the parent.
    if first:
        first()
    result = forge(*arguments, exit_code=None)
    print(result.stderr, file=sys.stderr)
    sys.exit(result.exit_code)
