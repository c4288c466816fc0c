"""The worker's side. Each of its threads has a process of its own, as in a local run, since threads share one core."""

import pickle
import tempfile
import threading
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path

from distributed import get_worker

from sequela.cluster.parcels import Parcel
from sequela.workers import Pool

_lock = threading.Lock()
_runs: "weakref.WeakKeyDictionary[Callable[[], Parcel], Callable[[object], object]]" = weakref.WeakKeyDictionary()


def work(open_parcel: Callable[[], Parcel], item: bytes) -> bytes:
    """The processes and files go when Dask lets go of the parcel, which it does however the client ends."""
    with _lock:
        if open_parcel not in _runs:
            parcel, pool = open_parcel(), Pool()
            folder = tempfile.TemporaryDirectory(prefix="sequela-", dir=get_worker().local_directory)
            weakref.finalize(open_parcel, _end, pool, folder)
            _runs[open_parcel] = partial(pool.call, partial(parcel.work, parcel.unpack(Path(folder.name))))
        call = _runs[open_parcel]
    return pickle.dumps(call(pickle.loads(item)), pickle.HIGHEST_PROTOCOL)


def _end(pool: Pool, folder: "tempfile.TemporaryDirectory[str]") -> None:
    pool.kill()
    pool.close()
    folder.cleanup()
