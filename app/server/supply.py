"""Starts worker processes, and keeps some in reserve."""

import asyncio
import multiprocessing
import socket
import sys
from collections import deque
from collections.abc import Coroutine
from multiprocessing.process import BaseProcess

from sequela.server import worker
from sequela.server.errors import Refusal
from sequela.server.processes import PARENT, Worker
from sequela.server.settings import Settings

if sys.platform == "win32":
    _CONTEXT = multiprocessing.get_context("spawn")
else:
    # Forking a process that has done the imports replaces a worker several times sooner than starting Python does.
    _CONTEXT = multiprocessing.get_context("forkserver")
    _CONTEXT.set_forkserver_preload(["__main__", "sequela.server.worker", "sequela.server.answers"])


class Supply:
    """Hands out idle workers, and starts new ones ahead of need."""

    def __init__(self, settings: Settings, spare: int, prepare: worker.Prepare | None = None) -> None:
        self._settings, self._spare, self._prepare = settings, spare, prepare
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._waiting: deque[asyncio.Future[Worker]] = deque()
        self._coming: set[asyncio.Task[None]] = set()
        """One for each worker that is getting ready."""
        self._closed = False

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
        if not self._closed:
            for _ in range(len(self._waiting) + self._spare - len(self._idle) - len(self._coming)):
                self._expect(self._start())

    async def ready(self) -> None:
        self.replenish()
        await asyncio.gather(*self._coming)

    async def refresh(self) -> None:
        """Takes the idle workers to the newest version, one at a time."""
        for idle in self._idle[::-1]:
            if idle.alive and idle in self._idle:
                self._idle.remove(idle)
                idle.send(worker.frame((worker.get_ready, (self._prepare,), {})))
                await self._expect(self._admit(idle))
                self.replenish()

    async def close(self) -> None:
        self._closed = True
        for task in self._coming:
            task.cancel()
        await asyncio.gather(*self._coming, return_exceptions=True)
        for each in list(self._all):
            self.discard(each)

    def _expect(self, arrival: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(arrival)
        self._coming.add(task)
        return task

    async def _start(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            process, connection = await loop.run_in_executor(PARENT, self._launch)
            _, new = await loop.create_connection(lambda: Worker(process), sock=connection)
        except (OSError, EOFError) as error:
            self._coming.discard(asyncio.current_task())
            self._disappoint(str(error))
        else:
            self._all.add(new)
            await self._admit(new)

    async def _admit(self, new: Worker) -> None:
        await new.finished()
        self._coming.discard(asyncio.current_task())
        if new.alive:
            new.take_answer()
            self.give_back(new)
        else:
            self.discard(new)
            self._disappoint("it ended at once; --max-memory may be too low")

    def _disappoint(self, cause: str) -> None:
        if turn := self._next_turn():
            turn.set_exception(Refusal(503, f"no worker process could be started: {cause}"))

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
