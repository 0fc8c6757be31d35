"""Shares a long list of terms among the processor's cores.

A worker is this module run as a program. Unlike those of `multiprocessing`, it does not import
the caller's script, which therefore needs no `__main__` guard.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryFile
from typing import TypeVar

from cardforge.model.cores import all_cores
from cardforge.model.progress import Progress, silent

Answer = TypeVar("Answer")

_LEAST_SHARE = 4000
# Each worker holds a lexicon of its own in memory.
_MOST_SHARES = 8
_WARM_UP = 100
# This process answers about so many terms while a worker starts.
_HEAD_START = 1500


def for_each_term(
    function: Callable[[str, str | None], Answer],
    terms: Sequence[str],
    language: str | None,
    progress: Progress = silent,
    activity: str = "",
) -> list[Answer]:
    """The answers in order. `function` must stand at the top of a module."""
    count = max(1, min(all_cores(), _MOST_SHARES, len(terms) // _LEAST_SHARE))
    # These first, so that a lexicon that is not yet in the cache is built only once.
    answers = {term: function(term, language) for term in terms[:_WARM_UP]}
    # Neighbours in the alphabet begin alike, so each process looks up fewer word parts.
    ordered = sorted(set(terms) - answers.keys())
    size = max(0, len(ordered) - _HEAD_START) // count
    shares = [ordered[number * size : (number + 1) * size] for number in range(count - 1)]
    own = ordered[(count - 1) * size :]
    with ExitStack() as stack:
        workers = [stack.enter_context(_worker((function, share, language))) for share in shares]
        for done, term in enumerate(own):
            if done % 500 == 0:
                progress(activity, done * len(terms) // len(own), len(terms))
            answers[term] = function(term, language)
        for share, worker in zip(shares, workers, strict=True):
            # A worker that failed, or could not start, costs only time.
            theirs = worker() or [function(term, language) for term in share]
            answers.update(zip(share, theirs, strict=True))
    return [answers[term] for term in terms]


@contextmanager
def _worker(task: object) -> Iterator[Callable[[], list[Answer]]]:
    """Starts a worker, and yields a function that waits for its answers."""
    with ExitStack() as stack:
        process = None
        with suppress(OSError):
            file = stack.enter_context(TemporaryFile())
            pickle.dump(task, file)
            file.seek(0)
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=file,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
            stack.enter_context(process)
            stack.callback(process.kill)
        yield lambda: _answers_of(process) if process else []


def _answers_of(process: subprocess.Popen[bytes]) -> list[Answer]:
    output, _ = process.communicate()
    return [] if process.returncode else pickle.loads(output)


if __name__ == "__main__":
    gc.disable()
    work, texts, code = pickle.load(sys.stdin.buffer)
    pickle.dump([work(text, code) for text in texts], sys.stdout.buffer)
    gc.freeze()  # or the way out, through all that was looked up, takes a fifth as long again
