"""Parses PDF, Word and Excel files in a process of their own, under limits on memory and time.

Their libraries build whatever a file describes, and native code that runs out of memory aborts its process.
"""

import atexit
import io
import os
import pickle
import subprocess
import sys
import threading
import zipfile
from collections.abc import Callable
from contextlib import suppress
from typing import IO, BinaryIO, TypeVar, cast

from sequela.extractors.readers import limits
from sequela.extractors.readers.cleaning import RecordError

_Result = TypeVar("_Result")

_TOO_MUCH = (
    f"it is damaged, or past the limits of {limits.MAX_MEMORY // limits.MEGABYTE:,} MB of memory and "
    f"{limits.MAX_SECONDS} s for one file; split it, or save it again"
)
_lock = threading.Lock()
_idle: dict[int, subprocess.Popen[bytes]] = {}
"""By the process that started it, since a forked one must not share its pipes."""


def parse_contained(parse: Callable[[bytes], _Result], stream: BinaryIO, what: str) -> _Result:
    """`parse` is a module's function. `what` begins messages: "the PDF"."""
    data = limits.read_whole(stream, limits.MAX_BINARY, what)
    if zipfile.is_zipfile(io.BytesIO(data)):
        limits.check_expansion(len(data), sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist))
    with _lock:
        process = _idle.pop(os.getpid(), None) or _start()
        try:
            _send((parse, data), cast(IO[bytes], process.stdin))
            failure, result = pickle.load(cast(IO[bytes], process.stdout))
        except BaseException as error:
            _end(process)
            if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise RecordError(_TOO_MUCH) from None
            raise
        _idle[os.getpid()] = process
    if isinstance(failure, str):
        raise RecordError(f"{what} cannot be opened ({failure}); save it again with no password, or split it")
    if failure:
        raise failure
    return cast(_Result, result)


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
    )


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError), process:  # closes the pipes, and waits
        pass


@atexit.register
def _end_idle() -> None:
    if process := _idle.pop(os.getpid(), None):
        _end(process)


def _send(value: object, pipe: IO[bytes]) -> None:
    pickle.dump(value, pipe)
    pipe.flush()


def _set_limits() -> None:
    if sys.platform == "linux":
        import resource
        import time

        seconds = int(time.process_time()) + limits.MAX_SECONDS
        for kind, most in ((resource.RLIMIT_DATA, limits.MAX_MEMORY), (resource.RLIMIT_CPU, seconds)):
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if hard < 0 else min(most, hard), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _serve() -> None:
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        parse, data = pickle.load(sys.stdin.buffer)
        _set_limits()
        try:
            _send((None, parse(data)), sys.stdout.buffer)
        except MemoryError:
            return
        except (RecordError, ImportError) as error:
            _send((error, None), sys.stdout.buffer)
        except Exception as error:  # Each library has its own for a damaged file, and lets Python's through too.
            _send((" ".join(str(error).split())[:200].rstrip(".") or type(error).__name__, None), sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
