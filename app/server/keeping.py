"""Keeps answers that depend only on the store's version, such as those of named queries."""

from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from sequela.server.settings import Settings
from sequela.server.view import publication

_Value = TypeVar("_Value")
_MOST_ANSWERS = 512


class Kept(Generic[_Value]):
    def __init__(self, settings: Settings, worth_keeping: Callable[[_Value], bool] = bool) -> None:
        self._settings, self._worth_keeping = settings, worth_keeping
        self._published: object = None
        self._values: dict[Hashable, _Value] = {}
        """The one used longest ago comes first."""

    async def get(self, key: Hashable, compute: Callable[[], Awaitable[_Value]], *, afresh: bool = False) -> _Value:
        published = publication(self._settings)
        if published != self._published:
            self._published, self._values = published, {}
        # Should a version come while this is computed, the value goes into a table that is no longer read.
        values = self._values
        value = await compute() if afresh or key not in values else values.pop(key)
        if self._worth_keeping(value):
            values[key] = value
            if len(values) > _MOST_ANSWERS:
                del values[next(iter(values))]
        return value
