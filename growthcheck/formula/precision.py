"""What threads share: locks that survive a fork, and the working precision of ball arithmetic.

A forked child has only the thread that forked, so a lock that another thread held is never released there.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any, Generic, TypeVar

from flint import ctx

T = TypeVar("T")


def _in_each_child(action: Callable[[], None]) -> None:
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=action)


class Guard:
    """Holds a re-entrant `lock`, which is a new one in each forked child. Make one a module, not a call."""

    def __init__(self) -> None:
        self._renew()
        _in_each_child(self._renew)

    def _renew(self) -> None:
        self.lock = RLock()


class cached_property(Generic[T]):
    """That of functools, without the lock that it holds in Python 3.11. Two threads may both compute."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value


_GUARD = Guard()
# FLINT keeps one precision for the whole process. These are the ones to go back to, outermost first.
_SET_ASIDE: list[int] = []


def _restore(depth: int = 0) -> None:
    if _SET_ASIDE[depth:]:
        ctx.prec = _SET_ASIDE[depth]
        del _SET_ASIDE[depth:]


_in_each_child(_restore)


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute with this many bits, undisturbed by other threads, and restore the caller's setting."""
    with _GUARD.lock:
        depth = len(_SET_ASIDE)
        _SET_ASIDE.append(ctx.prec)
        try:
            ctx.prec = bits
            yield
        finally:
            _restore(depth)
