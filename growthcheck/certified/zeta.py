"""Hurwitz's zeta function ζ(s, x), and the derivatives of the digamma function, on enclosures."""

from flint import acb, arb, ctx

from growthcheck.certified.functions import digamma, factorial
from growthcheck.certified.intervals import HALF, NOUGHT, ONE, Interval, around
from growthcheck.certified.values import Value, add, div, mul, range_of, real_power, signed, signum
from growthcheck.certified.work import Unable, Undefined
from growthcheck.formula.precision import working_precision

# FLINT's time grows steeply with the precision, the size of s, and the distance of x left of zero.
MOST_BITS = 2048
LEFTMOST, RIGHTMOST = -256, 2**16

_UP_TO_TWICE = Interval(NOUGHT, arb(2))


def zeta(order: Value, x: Value) -> Value:
    """Σ (x + k)^−s over k ≥ 0, continued to s < 1. For s > 0 it falls as x > 0 rises."""
    s, ends = range_of(order), range_of(x)
    if s.is_point and s.lo == 1:
        raise Undefined("it takes zeta at its pole, 1")
    if not (s - ONE).sign or s.lo < LEFTMOST or not s.hi < RIGHTMOST:
        raise Unable
    if signum(x).sign <= 0:
        return _left_of_zero(s, ends)
    is_modest = ends.sign > 0 and ends.hi < 2**ctx.prec
    if is_modest and s.sign > 0 and (isinstance(x, Interval) or ends.hi < 2 * ends.lo):
        return ends.decreasing(lambda a: _ball(s, a))
    if is_modest and ends.is_narrow(ctx.prec // 2):
        return around(_ball(s, ends.ball))
    if ends.lo < 1:
        return add(real_power(x, -s), _euler_maclaurin(s, add(x, ONE)))
    return _euler_maclaurin(s, x)


def _ball(s: Interval, x: arb) -> arb:
    """ζ(s, x), where that is known to be real."""
    with working_precision(min(ctx.prec, MOST_BITS)):
        value = acb(s.ball).zeta(acb(x)).real
    if not value.is_finite():
        raise Unable
    return value


def _left_of_zero(s: Interval, x: Interval) -> Interval:
    if x.is_point and x.lo.is_integer() and s.sign > 0:
        raise Undefined("it takes zeta or polygamma at a pole")
    if x.sign < 0 and not s.ball.contains_integer():
        raise Undefined("it takes a root of a negative number")
    if not (s.is_point and s.lo.is_integer() and x.lo >= LEFTMOST and x.hi <= 1):
        raise Unable
    return around(_ball(s, x.ball))


def _euler_maclaurin(s: Interval, x: Value) -> Value:
    """x^−s·(x/(s − 1) + 1/2 + Σ Bⱼ/j!·s(s + 1)…(s + j − 2)·x^(1 − j)) over j = 2, 4, …, for x > 0.

    Once s + j > 1, all that is left out is at most the size of term j.
    """
    total = add(div(x, s - ONE), HALF)
    j, rising = 2, s
    while True:
        term = mul(around(arb.bernoulli(j) / arb.fac_ui(j)) * rising, real_power(x, around(1 - j)))
        if s.lo + j > 1:
            return mul(real_power(x, -s), add(total, mul(_UP_TO_TWICE, term)))
        total = add(total, term)
        j, rising = j + 2, rising * (s + around(j - 1)) * (s + around(j))


def polygamma(order: Value, x: Value) -> Value:
    """Derivative k of digamma, which is −(−1)^k·k!·ζ(k + 1, x) for k ≥ 1."""
    k = range_of(order)
    if k.sign < 0 or not k.ball.contains_integer():
        raise Undefined("the order of polygamma is not a natural number")
    if not k.is_point:
        raise Unable
    if k.is_zero:
        return digamma(x)
    return signed(-1 if (k.lo / 2).is_integer() else 1, mul(factorial(k), zeta(k + ONE, x)))
