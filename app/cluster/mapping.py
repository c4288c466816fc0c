"""The client's side: an ordered, bounded map over a Dask cluster."""

import pickle
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from sequela.cluster import parcels
from sequela.ontology.errors import SequelaError
from sequela.pipeline import Setup
from sequela.workers import WorkerError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 15
NEXT_WORKER_SECONDS = 120
"""How long a run waits once every worker has gone."""

# For each thread. Results wait on the workers, and come here one at a time.
_ITEMS_AHEAD = 8
_POLL_SECONDS = 1


def cluster_map(
    work: Callable[[Setup, _Item], _Result],
    setup: Setup,
    items: Iterable[_Item],
    address: str,
    weight: Callable[[_Item], int],
) -> Generator[_Result, None, None]:
    """Like `parallel_map`, with each worker's own copy of the setup as the first argument."""
    with _connect(address) as client:
        cluster = _Cluster(client, address, parcels.pack(work, setup))
        pending: deque[tuple[Any, int]] = deque()
        ahead = 0
        for item in items:
            pending.append((cluster.submit(item), min(weight(item), _ITEMS_AHEAD)))
            ahead += pending[-1][1]
            while pending and (pending[0][0].done() or ahead >= cluster.threads * _ITEMS_AHEAD):
                future, size = pending.popleft()
                ahead -= size
                yield cluster.result(future)
        while pending:
            yield cluster.result(pending.popleft()[0])


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise SequelaError("--scheduler needs Dask; install it with: pip install 'sequela[cluster]'") from None
    try:
        if not address.strip():  # Dask would take its configured scheduler, or start one
            raise ValueError
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError, TypeError, AssertionError):
        raise WorkerError(
            f"no Dask scheduler answers at {address!r}; give the address that it printed, like tcp://HOST:8786"
        ) from None


class _Cluster:
    def __init__(self, client: Any, address: str, parcel: parcels.Parcel) -> None:
        self._client, self._address = client, address
        self._check, self._task = _portable_functions(parcels.installation())
        self.threads = 0
        self._counted = 0.0
        with self._faults():
            self._wait_for_workers(FIRST_WORKER_SECONDS)
            for worker, fault in sorted(client.run(self._check, on_error="ignore").items()):
                if fault:
                    raise self._refusal(worker, fault)
            # A task, not scattered data, so that the scheduler can make it again if every holder dies.
            with warnings.catch_warnings(action="ignore"):  # that a model is large
                self._parcel = client.submit(partial, pickle.loads, pickle.dumps(parcel), pure=False)

    def submit(self, item: object) -> Any:
        with self._faults():
            return self._client.submit(self._task, self._parcel, pickle.dumps(item), pure=False, retries=1)

    def result(self, future: Any) -> Any:
        with self._faults():
            while True:
                if time.monotonic() - self._counted >= _POLL_SECONDS:
                    self._wait_for_workers(NEXT_WORKER_SECONDS)
                try:
                    answer = future.result(_POLL_SECONDS)
                except TimeoutError:
                    continue
                if not isinstance(answer, bytes):
                    raise self._refusal(*answer)
                return pickle.loads(answer)

    def _wait_for_workers(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not (threads := sum(self._client.nthreads().values())):
            if time.monotonic() > deadline:
                raise WorkerError(
                    f"the scheduler at {self._address} has had no workers for {seconds:g} s; "
                    f"start some with `dask worker {self._address}`, and run this again"
                )
            time.sleep(0.2)
        self.threads, self._counted = threads, time.monotonic()

    def _refusal(self, worker: str, fault: str) -> WorkerError:
        return WorkerError(f"the worker at {worker} {fault}; install the same Sequela there as here, and restart it")

    @contextmanager
    def _faults(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise WorkerError("one batch of documents killed several workers; give them more memory") from None
        except Exception as error:
            if isinstance(error, SequelaError) or not (
                isinstance(error, OSError | CancelledError) or self._client.status != "running"
            ):
                raise
            raise WorkerError(
                f"the cluster at {self._address} failed ({str(error) or type(error).__name__:.120}); "
                "what is stored is kept, so run this again when it is back"
            ) from None


def _portable_functions(wanted: dict[str, str]) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """Nested, so that Dask sends their code: the scheduler needs no Sequela, and a worker with another can say so."""

    def check() -> str | None:
        try:
            import sequela
        except ImportError:
            return "has no Sequela"
        found = {"release": getattr(sequela, "__version__", "unknown")}
        if found["release"] == wanted["release"]:
            try:
                from sequela.cluster.parcels import installation

                found = installation()
            except Exception as error:
                return f"has a Sequela that does not load ({error})"
        faults = (
            f"has the {key} {found.get(key)}, not {value}" for key, value in wanted.items() if found.get(key) != value
        )
        return next(faults, None)

    def task(parcel: Any, item: bytes) -> bytes | tuple[str, str]:
        if fault := check():  # it may have joined since the run began
            from distributed import get_worker

            return get_worker().address, fault
        from sequela.cluster.working import work

        return work(parcel, item)

    return check, task
