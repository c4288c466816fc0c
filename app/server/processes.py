"""Starts worker processes, talks to them, and keeps some in reserve."""

import asyncio
import multiprocessing
import os
import pickle
import signal
import socket
import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

from sequela.server import worker
from sequela.server.errors import Refusal
from sequela.server.settings import Settings

if sys.platform == "win32":
    _CONTEXT = multiprocessing.get_context("spawn")
else:
    # Forking a process that has done the imports replaces a worker several times sooner than starting Python does.
    _CONTEXT = multiprocessing.get_context("forkserver")
    _CONTEXT.set_forkserver_preload(["__main__", "sequela.server.worker", "sequela.server.answers"])

# Starting and joining block, and multiprocessing's records of its children are not safe among threads.
_PARENT = ThreadPoolExecutor(1, "sequela-workers")


class Worker(asyncio.Protocol):
    """The server's end of one worker."""

    def __init__(self, process: BaseProcess) -> None:
        self.alive = True
        self.reusable = True
        self._process = process
        self._received = bytearray()
        self._whole = False
        self._woken: asyncio.Future[None] | None = None

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.Transport = transport

    def data_received(self, data: bytes) -> None:
        received = self._received
        received += data
        size = worker.LENGTH.size
        if len(received) >= size and len(received) - size >= worker.LENGTH.unpack_from(received)[0]:
            self._whole = True
            self._wake()

    def connection_lost(self, exc: Exception | None) -> None:
        self.alive = False
        self._wake()

    def send(self, call: bytes) -> None:
        self._transport.write(call)

    async def finished(self, seconds: float | None = None) -> bool:
        """Whether it answers or dies in that time."""
        if self.alive and not self._whole:
            loop = asyncio.get_running_loop()
            self._woken = loop.create_future()
            timer = None if seconds is None else loop.call_later(seconds, self._wake)
            await self._woken
            if timer:
                timer.cancel()
        return self._whole or not self.alive

    def take_answer(self) -> Any:
        received, self._received, self._whole = self._received, bytearray(), False
        return pickle.loads(memoryview(received)[worker.LENGTH.size :])

    async def aborted(self) -> bool:
        """Of one that has died: whether it did so as Rust and C++ do when memory is refused."""
        await asyncio.get_running_loop().run_in_executor(_PARENT, self._process.join, 1)
        return self._process.exitcode == -signal.SIGABRT

    def give_way(self) -> None:
        """Leaves it only the processor time that others do not want. That cannot be undone."""
        self.reusable = False
        if sys.platform != "win32" and self._process.pid:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, 19)

    def end(self) -> None:
        if self.alive:
            self.alive = False
            self._process.kill()
            self._transport.abort()

    def _wake(self) -> None:
        if self._woken and not self._woken.done():
            self._woken.set_result(None)


class Supply:
    """Hands out idle workers, and starts new ones ahead of need."""

    def __init__(self, settings: Settings, spare: int, prepare: worker.Prepare | None = None) -> None:
        self._settings, self._spare, self._prepare = settings, spare, prepare
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._waiting: deque[asyncio.Future[Worker]] = deque()
        self._starting: set[asyncio.Task[None]] = set()

    async def take(self) -> Worker:
        while self._idle:
            # The last used has the warmest caches.
            if (found := self._idle.pop()).alive:
                self.replenish()
                return found
            self._all.discard(found)
        turn: asyncio.Future[Worker] = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        self.replenish()
        try:
            return await turn
        except asyncio.CancelledError:
            if turn in self._waiting:
                self._waiting.remove(turn)
            elif not turn.cancelled() and not turn.exception():
                self.give_back(turn.result())
            raise

    def give_back(self, used: Worker) -> None:
        if not (used.alive and used.reusable):
            self.discard(used)
        elif turn := self._next_turn():
            turn.set_result(used)
        else:
            self._idle.append(used)

    def discard(self, used: Worker) -> None:
        used.end()
        self._all.discard(used)

    def replenish(self) -> None:
        for _ in range(len(self._waiting) + self._spare - len(self._idle) - len(self._starting)):
            task = asyncio.create_task(self._start())
            self._starting.add(task)
            task.add_done_callback(self._starting.discard)

    async def ready(self) -> None:
        self.replenish()
        await asyncio.gather(*self._starting)

    async def refresh(self) -> None:
        """Takes the idle workers to the newest version, one at a time."""
        for idle in self._idle[::-1]:
            if idle.alive and idle in self._idle:
                self._idle.remove(idle)
                idle.send(worker.frame((worker.get_ready, (self._prepare,), {})))
                await idle.finished()
                if idle.alive:
                    idle.take_answer()
                self.give_back(idle)

    async def close(self) -> None:
        self._spare = 0
        for task in self._starting:
            task.cancel()
        await asyncio.gather(*self._starting, return_exceptions=True)
        for each in list(self._all):
            self.discard(each)

    async def _start(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            process, connection = await loop.run_in_executor(_PARENT, self._launch)
            _, new = await loop.create_connection(lambda: Worker(process), sock=connection)
            self._all.add(new)
            await new.finished()
            if not new.alive:
                self.discard(new)
                raise ChildProcessError("it ended at once; --max-memory may be too low")
        except (OSError, EOFError) as error:
            if turn := self._next_turn():
                turn.set_exception(Refusal(503, f"no worker process could be started: {error}"))
        else:
            new.take_answer()
            self.give_back(new)
        finally:
            # Not left to the callback: whoever was just woken counts the tasks before that runs.
            self._starting.discard(asyncio.current_task())

    def _launch(self) -> tuple[BaseProcess, socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            process = _CONTEXT.Process(target=worker.work, args=(theirs, self._settings, self._prepare), daemon=True)
            process.start()
        return process, ours

    def _next_turn(self) -> asyncio.Future[Worker] | None:
        while self._waiting:
            if not (turn := self._waiting.popleft()).done():
                return turn
        return None
