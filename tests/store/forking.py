"""Real processes for kills and races, forked so that none pays for the imports again."""

import gc
import multiprocessing
import sys
import warnings


class Forked:
    """A command in a process of its own, which calls `first` before it."""

    def __init__(self, forge, *arguments, first=lambda: None):
        def run():
            gc.disable()  # A collection would copy every page of the parent.
            first()
            result = forge(*arguments, exit_code=None)
            print(result.stderr, file=sys.stderr)
            sys.exit(result.exit_code)

        self._process = multiprocessing.get_context("fork").Process(target=run)
        with warnings.catch_warnings():
            # pytest-xdist keeps a thread, which holds nothing that a command needs.
            warnings.filterwarnings("ignore", "This process .* is multi-threaded")
            self._process.start()

    def wait(self):
        """The exit code, or minus the signal that killed it."""
        self._process.join()
        return self._process.exitcode
