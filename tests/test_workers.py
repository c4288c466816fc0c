import itertools
import os
import subprocess
import sys
import time
from contextlib import closing

import pytest

from sequela import WorkerError
from sequela.workers import parallel_map

PID = "__import__('os').getpid()"


def test_order_is_kept_whichever_finishes_first():
    work = [f"__import__('time').sleep({0.05 * (n % 3 == 0)}) or {n}" for n in range(30)]
    assert list(parallel_map(eval, work, 3)) == list(range(30))


def test_input_is_read_only_a_little_ahead_and_workers_end_on_closing():
    taken = itertools.count()
    with closing(parallel_map(eval, (PID for _ in taken), 2)) as results:
        pids = set(itertools.islice(results, 50))
        assert next(taken) <= 50 + 2 * 8
    assert os.getpid() not in pids
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_heavy_items_are_taken_one_for_each_worker():
    taken = itertools.count()
    with closing(parallel_map(str, taken, 2, weight=lambda item: 100)) as results:
        assert next(results) == "0" and next(taken) <= 2


def test_numeric_libraries_get_one_thread():
    assert list(parallel_map(os.getenv, ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], 1)) == ["1", "1"]


def test_an_exception_comes_back():
    with pytest.raises(ValueError, match="seven"):
        list(parallel_map(int, ["1", "seven"], 2))


def test_a_dead_worker_is_an_error():
    with pytest.raises(WorkerError, match="status 9"):
        list(parallel_map(os._exit, [9] * 40, 2))


def test_printing_does_not_disturb_the_answers():
    assert list(parallel_map(eval, ["print('noise', flush=True) or 1"], 1)) == [1]


def test_workers_end_when_their_parent_is_killed():
    script = f"from sequela.workers import *\nfor pid in parallel_map(eval, [{PID!r}], 1): print(flush=True); input()"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        parent.stdout.readline()
        parent.kill()
        started = time.monotonic()
        # The worker shares this pipe, which ends only when the worker does.
        assert parent.stderr.read() == b""
        assert time.monotonic() - started < 10
