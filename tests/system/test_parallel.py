import os
import subprocess
import sys

import pytest

from cardforge.system.parallel import WorkerDied, parallel_map

SCRIPT = """
import os, threading
from cardforge.words.splits.splitter import suggest_split
from cardforge.words.workers import for_each_term

print("started", flush=True)
os.sched_getaffinity = lambda _: {0, 1}
threading.active_count = lambda: %d
terms = [f"Kite {number}" for number in range(9000)]
print(for_each_term(suggest_split, terms, "xx") == [suggest_split(term, "xx") for term in terms])
"""


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_come_in_order(jobs):
    assert list(parallel_map(hex, range(1000), jobs, 7)) == list(map(hex, range(1000)))


def test_only_a_few_items_are_taken_ahead():
    items = iter(range(1000))
    results = parallel_map(hex, items, 2)
    assert next(results) == "0x0"
    results.close()
    assert next(items) < 10


def test_a_workers_error_reaches_the_caller():
    with pytest.raises(ValueError, match="kite"):
        list(parallel_map(int, ["1", "kite"], 2))


def test_a_dead_worker_is_an_error_and_no_hang():
    with pytest.raises(WorkerDied):
        list(parallel_map(os._exit, [1, 1], 2))


def test_where_no_worker_can_start_this_process_does_the_work(monkeypatch):
    def refuse(*_):
        raise NotImplementedError

    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", refuse)
    assert list(parallel_map(hex, [1, 2], 2)) == ["0x1", "0x2"]


@pytest.mark.parametrize("threads", [1, 2], ids=["forked", "spawned as on Windows"])
def test_a_script_needs_no_main_guard(tmp_path, threads):
    (script := tmp_path / "script.py").write_text(SCRIPT % threads, "utf-8")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout.split(), done.stderr) == (["started", "True"], "")
