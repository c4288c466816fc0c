"""What runs in a worker process: it answers calls, one at a time, until its socket closes."""

import gc
import multiprocessing
import os
import pickle
import signal
import socket
import struct
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress

from sequela.ontology.errors import SequelaError
from sequela.server.errors import Refusal
from sequela.server.settings import MEGABYTE, Settings
from sequela.server.view import View, publication
from sequela.workers import ONE_THREAD

LENGTH = struct.Struct("!Q")
Prepare = Callable[[View], object]


def frame(content: object) -> bytes:
    pickled = pickle.dumps(content, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(pickled)) + pickled


def out_of_memory(settings: Settings) -> Refusal:
    return Refusal(
        507, f"this needs more than {settings.max_memory:g} MB of memory; ask for less, or raise --max-memory"
    )


def work(connection: socket.socket, settings: Settings, prepare: Prepare | None) -> None:
    """The first frame says that the worker is ready. Each later one is a result or an exception."""
    _confine(settings)
    views = _Views(settings)
    with suppress(Exception):  # the first call meets the same error, and has someone to tell
        get_ready(views.newest(), prepare)
    with suppress(ConnectionError), connection, connection.makefile("rb") as calls:
        connection.sendall(frame(None))
        while header := calls.read(LENGTH.size):
            connection.sendall(_answer(calls.read(LENGTH.unpack(header)[0]), views))


def get_ready(view: View, prepare: Prepare | None) -> None:
    if prepare:
        prepare(view)


class _Views:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._seen: object = None
        self._view: View | None = None

    def newest(self) -> View:
        published = publication(self.settings)
        if self._view is None or published != self._seen:
            self._view = None  # let go of the old version, even if there is no new one to open
            gc.collect()  # An idle worker may never get to it, and a cycle would keep the old version on disk.
            self._view = View(self.settings)
            self._seen = published
        return self._view


def _answer(call: bytes, views: _Views) -> bytes:
    try:
        function, arguments, keywords = pickle.loads(call)
        return frame(function(views.newest(), *arguments, **keywords))
    except SequelaError as error:
        return frame(error)
    except MemoryError:
        return frame(out_of_memory(views.settings))
    except Exception:
        traceback.print_exc()
        return frame(Refusal(500, "the server met an error of its own; its log has the details"))


def _confine(settings: Settings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the server's to handle
    os.environ.update(ONE_THREAD)
    threading.Thread(target=end_with_server, daemon=True).start()
    if sys.platform == "linux":
        import resource

        most = int(settings.max_memory * MEGABYTE)
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (most if hard < 0 else min(most, hard), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not fill the disk


def end_with_server() -> None:
    """Otherwise a runaway query would outlive a server that was killed. Oxigraph lets threads run meanwhile."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
