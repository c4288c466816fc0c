"""Runs calls in worker processes, under a deadline, so that slow ones do not hold up quick ones.

Nothing tells a runaway query from an ordinary one except running it. So each call begins in the first lane, and moves
to the next when its time there is up. If that lane is full, its worker is ended, and it waits there to start afresh.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from sequela.server import worker
from sequela.server.errors import Refusal
from sequela.server.lanes import Lane
from sequela.server.processes import Worker
from sequela.server.settings import Settings
from sequela.server.supply import Supply

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_REMEMBERED = 4096


class Pool:
    def __init__(self, settings: Settings, lanes: Sequence[Lane], supply: Supply) -> None:
        self.supply = supply
        self._settings, self._lanes = settings, lanes
        self._slow: dict[int, None] = {}
        """The hashes of calls that reached the last lane and have not been answered since, oldest first."""

    async def call(
        self,
        function: Callable[Concatenate[Any, _Arguments], _Result],
        *arguments: _Arguments.args,
        **keywords: _Arguments.kwargs,
    ) -> _Result:
        """`function(view, *arguments)` in a worker. A SequelaError that it raises is raised here.

        The function must be importable, and its arguments and result fit for pickle.
        """
        answer = await self._answer(worker.frame((function, arguments, keywords)))
        if isinstance(answer, Exception):
            raise answer
        return cast(_Result, answer)

    async def _answer(self, call: bytes) -> object:
        """A result, or an exception to raise."""
        try:
            async with asyncio.timeout(self._settings.timeout):
                answer = await self._run(call)
        except TimeoutError:
            seconds = self._settings.timeout
            return Refusal(504, f"stopped after {seconds:g} s with no answer; ask for less, or raise --timeout")
        except Refusal as refusal:
            return refusal
        if self._slow:
            self._slow.pop(hash(call), None)
        return answer

    async def _run(self, call: bytes) -> object:
        last = len(self._lanes) - 1
        level = last if self._slow and hash(call) in self._slow else 0
        while True:
            await self._lanes[level].enter()
            used: Worker | None = None
            overran = False
            try:
                used = await self.supply.take()
                used.give_way(self._lanes[level].niceness)
                used.send(call)
                while not await used.finished(self._lanes[level].seconds):
                    if level + 1 == last:
                        self._remember(call)
                    if overran := not self._lanes[level + 1].try_enter():
                        break
                    self._lanes[level].leave(overran=True)
                    level += 1
                    used.give_way(self._lanes[level].niceness)
                else:
                    if not used.alive:
                        raise await self._cause_of_death(used)
                    answer = used.take_answer()
                    self.supply.give_back(used)
                    used = None
                    return answer
            finally:
                if used:
                    self.supply.discard(used)
                self._lanes[level].leave(overran=overran)
            level += 1

    def _remember(self, call: bytes) -> None:
        self._slow[hash(call)] = None
        if len(self._slow) > _REMEMBERED:
            del self._slow[next(iter(self._slow))]

    async def _cause_of_death(self, dead: Worker) -> Refusal:
        if await dead.aborted():
            return worker.out_of_memory(self._settings)
        return Refusal(
            500, "this crashed the worker that ran it; if the query is deeply nested or very long, simplify it"
        )


class LastingPool(Pool):
    """Its workers are costly to replace, so a call runs on when its client leaves. The deadline still holds."""

    async def _answer(self, call: bytes) -> object:
        return await asyncio.shield(super()._answer(call))
