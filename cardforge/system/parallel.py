"""Shares work among the processor's cores."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from cardforge.model.errors import CardforgeError

if TYPE_CHECKING:
    from ctypes import c_byte

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_JOBS = 61 if sys.platform == "win32" else sys.maxsize  # Windows cannot wait for more.

# Set in a worker, as it starts.
_function: Callable[[Any], Any]
_stop: "c_byte"


class WorkerDied(CardforgeError):
    """A worker process ended without an answer."""


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int, chunk_size: int = 1
) -> Iterator[Result]:
    """Yields `function` of each item, in order, from `jobs` processes; with one, from this one.

    The function, the items and the results must be fit for pickling. Only a few chunks are in
    memory at a time. The caller's script needs no `__main__` guard.
    """
    if (jobs := min(jobs, _MOST_JOBS)) <= 1:
        yield from map(function, items)
        return
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    # Forking spares the workers their imports, but is not safe beside another thread.
    may_fork = sys.platform == "linux" and threading.active_count() == 1
    context = get_context("fork" if may_fork else "spawn")
    try:
        stop = context.RawValue("b", 0)
        pool = ProcessPoolExecutor(jobs, context, _start_worker, (function, stop))
    except (OSError, ImportError, NotImplementedError):  # Some sandboxes have no semaphores.
        yield from map(function, items)
        return
    waiting, running = iter(items), deque[Future[list[Result]]]()
    try:
        while chunk := list(islice(waiting, chunk_size)):
            with _script_hidden(), _interrupts_held():
                running.append(pool.submit(_work, chunk))
            if len(running) > 2 * jobs:
                yield from running.popleft().result()
        for future in running:
            yield from future.result()
    except BrokenExecutor:
        raise WorkerDied("a worker process died, perhaps for lack of memory") from None
    finally:
        stop.value = 1  # After Ctrl-C or an error, the workers skip the rest of their chunks.
        pool.shutdown(cancel_futures=True)


@contextmanager
def _script_hidden() -> Iterator[None]:
    """Hides the caller's script, which a worker spawned meanwhile would otherwise run again."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Holds Ctrl-C back, so that a worker started meanwhile prints no traceback while it loads."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(function: Callable[[Any], Any], stop: "c_byte") -> None:
    global _function, _stop
    _function, _stop = function, stop
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Searching for garbage among all that a worker has looked up would take a fifth of its time.
    gc.set_threshold(200_000, 1_000)
    atexit.register(gc.freeze)


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(chunk: list[Any]) -> list[Any]:
    return [_function(item) for item in chunk if not _stop.value]
