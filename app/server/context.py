"""What a route needs: the pools of workers, and the address that its links begin with."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.requests import HTTPConnection

from sequela.server.keeping import Kept
from sequela.server.lanes import Lane
from sequela.server.modelling import warm_up
from sequela.server.pool import LastingPool, Pool
from sequela.server.settings import Settings
from sequela.server.supply import Supply
from sequela.server.view import publication
from sequela.server.worker import Prepare
from sequela.server.writing import Written

_UPKEEP_SECONDS = 1
_LARGEST_KEPT = 2**18


class Context:
    """Each kind of work has workers of its own, so none waits for another or carries its memory."""

    def __init__(self, settings: Settings, prepare_pages: Prepare | None = None) -> None:
        self.settings = settings
        self.root = settings.root
        places = settings.workers
        lanes = [
            Lane(places + 2, 0.02),
            Lane(places + 2, 0.12),
            Lane(places, 0.6),
            Lane(places, 3, niceness=5),
            Lane(places, niceness=19),
        ]
        self.queries = Pool(settings, lanes, Supply(settings, spare=2))
        """For queries that users write or choose. Its workers are ended freely."""
        self.pages = LastingPool(settings, [Lane(places + 1)], Supply(settings, spare=1, prepare=prepare_pages))
        """For our own reading of the store. Its workers, and what they cache, last."""
        self.models = LastingPool(settings, [Lane(1)], Supply(settings, spare=0, prepare=warm_up))
        """For extraction and prediction. Its one worker starts when it is first needed."""
        self.named_answers = Kept[Written](settings, lambda written: len(written.body) <= _LARGEST_KEPT)
        self.counts = Kept[tuple[int, dict[str, int]]](settings)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        upkeep = asyncio.create_task(self._keep_up())
        try:
            await asyncio.gather(self.queries.supply.ready(), self.pages.supply.ready())
            yield
        finally:
            upkeep.cancel()
            for pool in (self.queries, self.pages, self.models):
                await pool.supply.close()

    async def _keep_up(self) -> None:
        """Workers notice a new version at their next call. Idle ones would keep the old one on disk until then."""
        seen = publication(self.settings)
        while True:
            await asyncio.sleep(_UPKEEP_SECONDS)
            if seen != (seen := publication(self.settings)):
                for pool in (self.queries, self.pages, self.models):
                    await pool.supply.refresh()


def context_of(request: HTTPConnection) -> Context:
    context: Context = request.scope["sequela"]
    return context
