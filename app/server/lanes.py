"""A lane lets so many calls run at once, each for so long."""

import asyncio
from collections import deque

from sequela.server.errors import Refusal

_MOST_WAITING = 1000


class Lane:
    def __init__(self, places: int, seconds: float | None = None, niceness: int = 0) -> None:
        self.seconds = seconds
        """The processor time that a call may use before it must move on. The last lane has only the deadline."""
        self.niceness = niceness
        self._free = places
        self._waiting: deque[asyncio.Future[None]] = deque()

    def try_enter(self) -> bool:
        if not self._free:
            return False
        self._free -= 1
        return True

    async def enter(self) -> None:
        if self.try_enter():
            return
        if len(self._waiting) >= _MOST_WAITING:
            raise Refusal(503, "the server has too many requests waiting; try again shortly")
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.leave()
            elif turn in self._waiting:
                self._waiting.remove(turn)
            raise

    def leave(self, *, overran: bool = False) -> None:
        """The place goes to whoever has waited longest, unless the call overran.

        Slow queries come in bursts. After one, the newest arrival goes first, so that it need not sit out the burst.
        """
        while self._waiting:
            turn = self._waiting.pop() if overran else self._waiting.popleft()
            if not turn.done():
                turn.set_result(None)
                return
        self._free += 1
