"""An ordered, bounded map over worker processes.

Not multiprocessing: forking is unsafe beside RocksDB's threads, and its other start methods run the caller's script
again, which breaks any script without a `__main__` guard. These workers are plain subprocesses that end when their
input does, so none outlives a parent that is killed.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from typing import IO, Any, TypeVar, cast

from sequela.ontology.errors import SequelaError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

ONE_THREAD = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"), "1"),
    **dict.fromkeys(("VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS"), "1"),
    "TOKENIZERS_PARALLELISM": "false",
}
"""Numeric libraries read these when they are imported. Their idle threads spin, and would slow the other workers."""

# Enough to keep a worker busy while the caller writes a large batch to the store.
_ITEMS_AHEAD = 8
_MOST_NEW_OBJECTS = 500_000
_ITEMS_PER_FULL_COLLECTION = 100  # It walks all of spaCy and every cache.


class WorkerError(SequelaError):
    """A worker process ended without an answer."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(
    function: Callable[[_Item], _Result],
    items: Iterable[_Item],
    workers: int,
    weight: Callable[[_Item], int] = lambda item: 1,
) -> Generator[_Result, None, None]:
    """Like `map`. The function must be importable, and what it raises is raised here. Close it if unfinished.

    Fewer items are taken ahead if their `weight` is more than 1, though always enough to give each worker one.
    """
    pool = Pool()
    pending: deque[tuple[Future[_Result], int]] = deque()
    threads = ThreadPoolExecutor(workers)
    try:
        for item in items:
            pending.append((threads.submit(pool.call, function, item), min(weight(item), _ITEMS_AHEAD)))
            while pending and (pending[0][0].done() or sum(size for _, size in pending) >= workers * _ITEMS_AHEAD):
                yield pending.popleft()[0].result()
        while pending:
            yield pending.popleft()[0].result()
    finally:
        pool.kill()
        threads.shutdown(cancel_futures=True)
        pool.close()


class Pool:
    """Gives each calling thread a process of its own, started at its first call."""

    def __init__(self) -> None:
        self._own = threading.local()
        self._lock = threading.Lock()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._killed = False

    def call(self, function: Callable[[_Item], _Result], item: _Item) -> _Result:
        if not hasattr(self._own, "process"):
            self._own.process = self._start()
        process = self._own.process
        try:
            _send((function, item), process.stdin)
            failed, answer = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            del self._own.process  # so that another call starts a new one
            raise WorkerError(
                f"a worker process died with status {process.wait()}; if memory ran out, run again with fewer --workers"
            ) from None
        if failed:
            raise answer
        return cast(_Result, answer)

    def _start(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._killed:
                raise WorkerError("the work was cancelled")
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                process_group=0 if os.name == "posix" else None,  # Ctrl-C is the parent's to handle
            )
            self._processes.append(process)
            return process

    def kill(self) -> None:
        with self._lock:
            self._killed = True
        for process in self._processes:
            process.kill()

    def close(self) -> None:
        for process in self._processes:
            with suppress(OSError), process:  # closes the pipes and waits
                pass


def _send(message: Any, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _serve() -> None:
    # Whatever a library prints must not get in among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Garbage is collected between items, when the many records that one needs are gone and need not be walked.
    gc.set_threshold(_MOST_NEW_OBJECTS)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # the parent has gone
        for number in count(1):
            function, item = pickle.load(sys.stdin.buffer)
            try:
                answer = (False, function(item))
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                answer = (True, error)
            _send(answer, answers)
            del item, answer
            gc.collect(0 if number % _ITEMS_PER_FULL_COLLECTION else 2)
    os._exit(0)


if __name__ == "__main__":
    _serve()
