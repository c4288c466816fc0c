"""Compiles the loops that must be sequential."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Loop = TypeVar("_Loop", bound=Callable[..., Any])


def compiled(loop: _Loop) -> _Loop:
    """Compiled on its first call, and cached beside the source or else in the user's cache folder."""
    options: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "arcp"}}
    try:
        return cast(_Loop, numba.njit(cache=True, **options)(loop))
    except RuntimeError:  # neither folder can be written to
        return cast(_Loop, numba.njit(**options)(loop))
