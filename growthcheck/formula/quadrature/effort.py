"""How sharp a result is to be, what it may cost, and the ways in which none is found."""

from collections.abc import Iterator
from contextlib import contextmanager

from flint import arb, fmpq

Number = fmpq | arb
"""A real number: exact if it is a known rational, so that it can cancel, and otherwise a ball."""

_NEGLIGIBLE = arb((1, -(2**40)))


class NotEnclosed(ArithmeticError):
    """No enclosure was found. That says nothing of the formula."""


class Spent(NotEnclosed):
    """The allowed steps are spent."""


class Divergent(NotEnclosed):
    """A series, product or integral is proved to diverge: upward if `side` is 1, and downward if it is −1.

    The proof looks at what lies from `start` on.
    """

    def __init__(self, what: str, start: arb, side: int = 0) -> None:
        super().__init__(f"{what} in it diverges")
        self.start, self.side = start, side


class Effort:
    """The number of `bits` that are aimed at, and a stock of steps. A step is about three operations."""

    def __init__(self, bits: int, steps: int) -> None:
        self.bits, self.left = bits, steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Spent

    @contextmanager
    def on_half(self) -> Iterator[None]:
        """Keep half of the steps for later."""
        kept = max(self.left, 0) // 2
        self.left -= kept
        try:
            yield
        finally:
            self.left += kept

    def tolerance(self, size: arb) -> arb:
        """The error that does not matter beside a number of this size. It is never 0, which none is below."""
        middle = size.mid().abs_upper() if size.is_finite() else arb(0)
        return middle * arb(2) ** -self.bits if middle > 0 else _NEGLIGIBLE


def either_sign(x: arb) -> arb:
    """The ball of all numbers that are no larger than x in size."""
    return arb(0, x.abs_upper())


def is_zero(x: Number) -> bool:
    return x.is_zero() if isinstance(x, arb) else not x
