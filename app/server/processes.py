"""Talks to a worker process, times it, and ends it."""

import asyncio
import pickle
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

import psutil

from sequela.server import worker

# Starting and joining block, and multiprocessing's records of its children are not safe among threads.
PARENT = ThreadPoolExecutor(1, "sequela-workers")
_TICK_SECONDS = 0.01
_MOST_CHECKS = 60  # for a call that waits on the disk, and so uses no processor time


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
        """Whether it answers or dies within about that much processor time.

        By the clock, a busy machine would make every query look slow. Most answer before the first reading is taken.
        """
        if seconds is None:
            return await self._wait(None)
        if await self._wait(_TICK_SECONDS):
            return True
        first = self._processor_time()
        for _ in range(_MOST_CHECKS):
            if await self._wait(max(seconds / 4, _TICK_SECONDS)):
                return True
            if self._processor_time() - first >= seconds:
                break
        return False

    def take_answer(self) -> Any:
        received, self._received, self._whole = self._received, bytearray(), False
        return pickle.loads(memoryview(received)[worker.LENGTH.size :])

    async def aborted(self) -> bool:
        """Of one that has died: whether it did so as Rust and C++ do when memory is refused."""
        await asyncio.get_running_loop().run_in_executor(PARENT, self._process.join, 1)
        return self._process.exitcode == -signal.SIGABRT

    def give_way(self, niceness: int) -> None:
        """Lowers its priority. That cannot be undone, so it takes no further call."""
        if niceness and sys.platform != "win32":
            self.reusable = False
            with suppress(psutil.Error):
                psutil.Process(self._process.pid).nice(niceness)

    def end(self) -> None:
        if self.alive:
            self.alive = False
            self._process.kill()
            self._transport.abort()

    async def _wait(self, seconds: float | None) -> bool:
        if self.alive and not self._whole:
            loop = asyncio.get_running_loop()
            self._woken = loop.create_future()
            timer = None if seconds is None else loop.call_later(seconds, self._wake)
            await self._woken
            if timer:
                timer.cancel()
        return self._whole or not self.alive

    def _processor_time(self) -> float:
        try:
            used = psutil.Process(self._process.pid).cpu_times()
        except psutil.Error:
            return 0
        return used.user + used.system

    def _wake(self) -> None:
        if self._woken and not self._woken.done():
            self._woken.set_result(None)
