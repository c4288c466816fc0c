"""Keeps the public copy up to date, in a process of its own, for as long as a server shows it."""

import multiprocessing
import signal
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from sequela import __version__
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.ontology.errors import SequelaError
from sequela.server.errors import ServeError
from sequela.server.settings import Settings
from sequela.server.view import shown_folder
from sequela.server.worker import end_with_server

_POLL_SECONDS, _RETRY_SECONDS = 0.25, 10


@contextmanager
def following(settings: Settings) -> Iterator[None]:
    """The block begins once the copy is of the newest version. With no profile there is nothing to do."""
    if settings.profile is None:
        yield
        return
    stopping = threading.Event()
    follower, first_fault = _start(settings)

    def keep_alive() -> None:
        nonlocal follower
        while not stopping.wait(_RETRY_SECONDS):
            if not follower.is_alive():
                follower, _ = _start(settings)

    try:
        try:
            fault = first_fault.recv()
        except EOFError:
            fault = "its process ended, perhaps for lack of memory"
        if fault:
            raise ServeError(f"the public copy in {shown_folder(settings).path} cannot be made: {fault}")
        threading.Thread(target=keep_alive, daemon=True).start()
        yield
    finally:
        stopping.set()
        follower.kill()
        follower.join()


def _start(settings: Settings) -> tuple[multiprocessing.process.BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    with theirs:
        process = context.Process(target=_follow, args=(settings, theirs), daemon=True)
        process.start()
    return process, ours


def _follow(settings: Settings, first_fault: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the server's to handle
    threading.Thread(target=end_with_server, daemon=True).start()
    source, copy = StoreFolder(settings.store), shown_folder(settings)
    seen = _state(source)
    fault = _update(source, copy)
    with suppress(BrokenPipeError):  # nobody waits for a follower that takes another's place
        first_fault.send(fault)
    while True:
        time.sleep(_RETRY_SECONDS if fault else _POLL_SECONDS)
        # `remove --erase` deletes the copy.
        if seen != (seen := _state(source)) or fault or not copy.exists():
            fault = _update(source, copy)
            if fault:
                print(f"The public copy is behind the store, and will be tried again: {fault}", file=sys.stderr)


def _state(source: StoreFolder) -> object:
    with suppress(OSError):
        found = source.manifest.stat()
        return found.st_ino, found.st_mtime_ns
    return None


def _update(source: StoreFolder, copy: StoreFolder) -> str | None:
    from sequela.graph.export.mirror import update_mirror  # only the follower needs it

    try:
        update_mirror(Snapshot(source), copy, __version__)
    except (SequelaError, OSError, sqlite3.Error) as error:
        return str(error)
    return None
