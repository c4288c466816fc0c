"""Keeps what is worked out from one version of the store for as long as a worker shows that version."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from sequela.server.view import View

_P = ParamSpec("_P")
_T = TypeVar("_T")
_MOST_KEPT = 32


def per_version(function: Callable[Concatenate[View, _P], _T]) -> Callable[Concatenate[View, _P], _T]:
    """The result must not hold the view."""
    kept: WeakKeyDictionary[View, dict[Hashable, _T]] = WeakKeyDictionary()

    @wraps(function)
    def cached(store: View, /, *arguments: _P.args, **keywords: _P.kwargs) -> _T:
        results, key = kept.setdefault(store, {}), (arguments, *keywords.items())
        if key not in results:
            if len(results) == _MOST_KEPT:
                del results[next(iter(results))]
            results[key] = function(store, *arguments, **keywords)
        return results[key]

    return cached
