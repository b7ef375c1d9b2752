"""Real intervals, kept as two exact endpoints that are rounded outward.

A ball cannot say [0, ∞) or [1, 10^100], and a wide one gives nan under log. So each function here
finds where it is monotone, and uses ball arithmetic at the endpoints only.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from flint import arb, fmpq

from growthcheck.certified.work import Unable, Undefined

INF, NEG_INF, NOUGHT = arb.pos_inf(), arb.neg_inf(), arb(0)
_LARGE = arb(2**32)


class Interval:
    """The reals from the bottom of the ball `lo` to the top of the ball `hi`. Either end may be infinite."""

    __slots__ = ("hi", "lo")

    def __init__(self, lo: arb, hi: arb) -> None:
        self.lo: arb = lo.lower() if lo.is_finite() else NEG_INF
        self.hi: arb = hi.upper() if hi.is_finite() else INF

    def __repr__(self) -> str:
        return f"[{self.lo.str(10, radius=False)}, {self.hi.str(10, radius=False)}]"

    def __neg__(self) -> Interval:
        return Interval(-self.hi, -self.lo)

    def __add__(self, other: Interval) -> Interval:
        return Interval(self.lo + other.lo, self.hi + other.hi)

    def __sub__(self, other: Interval) -> Interval:
        return Interval(self.lo - other.hi, self.hi - other.lo)

    def __mul__(self, other: Interval) -> Interval:
        if self.hi.is_zero() and self.lo.is_zero():
            return self
        if other.hi.is_zero() and other.lo.is_zero():
            return other
        if self.lo >= NOUGHT:
            return Interval(
                other.lo * (self.lo if other.lo >= NOUGHT else self.hi),
                other.hi * (self.hi if other.hi > NOUGHT else self.lo),
            )
        if self.hi <= NOUGHT:
            return -(-self * other)
        return (Interval(NOUGHT, self.hi) * other).hull(Interval(self.lo, NOUGHT) * other)

    def __abs__(self) -> Interval:
        return self.max(-self).max(ZERO)

    @property
    def is_point(self) -> bool:
        return bool(self.lo == self.hi)

    @property
    def is_zero(self) -> bool:
        return self.lo.is_zero() and self.hi.is_zero()

    @property
    def sign(self) -> int:
        """1 or −1 if every member has that sign, else 0."""
        return 1 if self.lo > NOUGHT else -1 if self.hi < NOUGHT else 0

    @property
    def ball(self) -> arb:
        return self.lo.union(self.hi)

    def within(self, radius: float) -> bool:
        return bool(self.hi <= radius and self.lo >= -radius)

    def is_narrow(self, bits: int) -> bool:
        """Whether the endpoints agree in their leading bits."""
        return self.is_point or bool((self.hi - self.lo) * 2**bits < abs(self.lo))

    def hull(self, other: Interval) -> Interval:
        return Interval(min(self.lo, other.lo), max(self.hi, other.hi))

    def meet(self, other: Interval) -> Interval:
        """The common part of two enclosures of one number."""
        return Interval(max(self.lo, other.lo), min(self.hi, other.hi))

    def max(self, other: Interval) -> Interval:
        return Interval(max(self.lo, other.lo), max(self.hi, other.hi))

    def nonnegative(self) -> Interval:
        """The narrower enclosure of a number that is known not to be negative."""
        return self if self.lo >= NOUGHT else Interval(NOUGHT, self.hi)

    def increasing(self, f: Callable[[arb], arb]) -> Interval:
        """The image under a function that never falls."""
        low = f(self.lo)
        return Interval(low, low if self.lo == self.hi else f(self.hi))

    def decreasing(self, f: Callable[[arb], arb]) -> Interval:
        """The image under a function that never rises."""
        return Interval(f(self.hi), f(self.lo))

    def floor(self) -> Interval:
        return self.increasing(arb.floor)

    def integers(self) -> Interval:
        """The narrower enclosure of a number that is known to be whole."""
        return Interval(self.lo.ceil(), self.hi.floor())

    def exp(self) -> Interval:
        image = self.increasing(arb.exp)
        if image.lo > NOUGHT:
            return image
        # FLINT gives up on an argument that is too large for the precision.
        return Interval(_LARGE.exp() if self.lo > _LARGE else NOUGHT, image.hi)

    def log(self) -> Interval:
        if not self.lo > NOUGHT:
            raise (
                Unable
                if self.hi > NOUGHT
                else Undefined("it takes the logarithm of a number that is not positive")
            )
        return self.increasing(arb.log)

    def power(self, p: Fraction) -> Interval:
        if p.numerator == 0:
            return ONE
        if self.lo < NOUGHT:
            if p.denominator > 1:
                raise Undefined("it takes a root of a negative number") if self.hi < NOUGHT else Unable
            left = (-self).max(ZERO).power(p)
            left = -left if p.numerator % 2 else left
            return left.hull(self.max(ZERO).power(p)) if self.hi > NOUGHT else left
        exponent = ball(p)
        if p.numerator > 0:
            return self.increasing(lambda x: x**exponent).nonnegative()
        if self.lo.is_zero():
            raise Undefined("it divides by zero") if self.is_zero else Unable
        return self.decreasing(lambda x: x**exponent if x.is_finite() else NOUGHT).nonnegative()


def ball(x: Fraction | int) -> arb:
    return arb(x.numerator) if x.denominator == 1 else arb(fmpq(x.numerator, x.denominator))


def around(x: arb | Fraction | int) -> Interval:
    """The narrowest interval that holds a ball or a rational."""
    x = x if isinstance(x, arb) else ball(x)
    return Interval(x, x)


def rational(x: arb) -> Fraction | None:
    """An endpoint as a fraction, unless it is infinite or has too many digits."""
    if not x.is_finite():
        return None
    mantissa, exponent = map(int, x.man_exp())
    if abs(exponent) > 1 << 16:
        return None
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


ZERO, HALF, ONE, MINUS_ONE = around(0), around(arb(0.5)), around(1), around(-1)
UNIT, SIGNS = ZERO.hull(ONE), MINUS_ONE.hull(ONE)
REALS = Interval(NEG_INF, INF)
