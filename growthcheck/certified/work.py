"""How a computation ends without a value, and the count of steps that makes it end."""

from typing import Any

from flint import ctx


class Unable(ArithmeticError):
    """The enclosures at hand do not show that the formula has a value."""


class Undefined(Unable):
    """The formula provably has no value."""


class OutOfWork(Exception):
    """The allowed steps are spent."""


# What ends a computation early: the steps, or Python's stack on a deeply nested formula.
LIMITS = (OutOfWork, RecursionError)


class Work:
    """A stock of steps. A step is about one operation on intervals, and dearer at high precision.

    The `memo` holds dear results that these steps have paid for already.
    """

    def __init__(self, steps: int) -> None:
        self.left = steps
        self.memo: dict[object, Any] = {}

    def spend(self, steps: int = 1) -> None:
        self.left -= steps * (1 + (ctx.prec // 3000) ** 2)
        if self.left < 0:
            raise OutOfWork
