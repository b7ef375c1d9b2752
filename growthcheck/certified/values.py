"""Arithmetic on enclosures, which moves to logarithms when a number is astronomical.

A Value encloses a function on a range of n. It is an Interval, a Series, or ±exp(Value), so that
2^(2^n) costs no more than n. Every operation returns an enclosure or raises Unable.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from flint import arb

from growthcheck.certified.intervals import MINUS_ONE, NOUGHT, ONE, UNIT, ZERO, Interval, around, rational
from growthcheck.certified.series import Series, Term, raised, terms_of, times
from growthcheck.certified.work import Unable, Undefined

# exp(x) is multiplied out for |x| up to this; so are powers with such exponents.
MODERATE = 2**12
# Below this size a term survives f(1 + u) as a first-order term, to be cancelled or magnified later.
SMALL = 1 / 16
# Each operation on a tower visits all its storeys, so a taller one is only known to be very large.
TALLEST_TOWER = 6
RECIPROCAL = Fraction(-1)


class Exponential(NamedTuple):
    """sign·exp(exponent), which is never zero."""

    sign: int
    exponent: Value


Value: TypeAlias = Interval | Series | Exponential


def range_of(x: Value) -> Interval:
    """An interval that holds all values."""
    if isinstance(x, Interval):
        return x
    if isinstance(x, Series):
        return x.range
    size = range_of(x.exponent).exp()
    return size if x.sign > 0 else -size


def signum(x: Value) -> Interval:
    """An interval that holds a positive multiple of each value: 1/n on a tail is seen to be positive."""
    if isinstance(x, Exponential):
        return ONE if x.sign > 0 else MINUS_ONE
    return x if isinstance(x, Interval) else x.signum


def neg(x: Value) -> Value:
    if isinstance(x, Exponential):
        return Exponential(-x.sign, x.exponent)
    return -x if isinstance(x, Interval) else Series(x.span, tuple([(m, -c) for m, c in x.terms]))


def signed(sign: int, x: Value) -> Value:
    return x if sign > 0 else neg(x)


def sub(x: Value, y: Value) -> Value:
    return add(x, neg(y))


def add(x: Value, y: Value) -> Value:
    if isinstance(x, Exponential):
        return _add_exponential(x, y)
    if isinstance(y, Exponential):
        return _add_exponential(y, x)
    if isinstance(x, Series):
        return x.span.collect(x.terms + terms_of(y))
    return x + y if isinstance(y, Interval) else add(y, x)


def _one_plus(r: Interval) -> Interval:
    """1 + r, which rounding must not carry to the wrong side of 1."""
    total = ONE + r
    return Interval(
        max(total.lo, ONE.lo) if r.lo >= NOUGHT else total.lo,
        min(total.hi, ONE.hi) if r.hi <= NOUGHT else total.hi,
    )


def _add_exponential(x: Exponential, y: Value) -> Value:
    """x + y as the larger of the two times (1 + ratio)."""
    if signum(y).is_zero:
        return x
    ratio = mul(y, Exponential(x.sign, neg(x.exponent)))
    if range_of(ratio).within(2):
        return mul(x, _one_plus(range_of(ratio)))
    if signum(y).sign:
        inverse = range_of(power(ratio, RECIPROCAL))
        if inverse.within(2):
            return mul(y, _one_plus(inverse))
    if signum(y).sign == x.sign:
        larger = maximum(x.exponent, log(signed(x.sign, y)))
        return Exponential(x.sign, add(larger, Interval(NOUGHT, arb.const_log2())))
    if isinstance(y, Series):
        return add(y, range_of(x))
    return range_of(x) + range_of(y)


def mul(x: Value, y: Value) -> Value:
    if isinstance(x, Exponential):
        return _mul_exponential(x, y)
    if isinstance(y, Exponential):
        return _mul_exponential(y, x)
    if isinstance(x, Series):
        left, right = _ready_for(x, y), _ready_for(y, x)
        return x.span.collect([(times(a, b), c * d) for a, c in left for b, d in right])
    return x * y if isinstance(y, Interval) else mul(y, x)


def _ready_for(x: Series | Interval, factor: Series | Interval) -> tuple[Term, ...]:
    """The terms of x. A wide factor would be free to weigh those of opposite sign differently."""
    if isinstance(x, Series) and not x.is_one_signed:
        c = terms_of(factor)[0][1]
        if not (c.hi < 2 * c.lo or c.lo > 2 * c.hi):
            return terms_of(x.factored())
    return terms_of(x)


def _mul_exponential(x: Exponential, y: Value) -> Value:
    if sign := signum(y).sign:
        return signed(sign * x.sign, exp(add(x.exponent, log(signed(sign, y)))))
    if isinstance(y, Series):
        return range_of(mul(x, y.span.collect([(y.pivot[0], ONE)]))) * y.cofactor
    return range_of(x) * range_of(y)


def div(x: Value, y: Value) -> Value:
    return mul(x, power(y, RECIPROCAL))


def _first_order(f: Callable[[arb], arb], slope: arb, u: Value) -> Value:
    """f(u) as u times a chord's slope, for a convex or concave f with f(0) = 0 and this slope at 0."""
    ends = range_of(u)
    left, right = (around(slope if end.is_zero() else f(end) / end) for end in (ends.lo, ends.hi))
    return mul(u, left.hull(right))


def _is_small(u: Value | None) -> bool:
    return isinstance(u, Series) and u.range.within(SMALL)


def _height(x: Value) -> int:
    return 1 + _height(x.exponent) if isinstance(x, Exponential) else 0


def exp(x: Value) -> Value:
    if _height(x) >= TALLEST_TOWER:
        return range_of(x).exp()
    if isinstance(x, Series) and not x.is_bounded:
        return Exponential(1, x)
    if _is_small(x):
        return add(ONE, _first_order(arb.expm1, arb(1), x))
    return range_of(x).exp() if range_of(x).within(MODERATE) else Exponential(1, x)


def log1p(u: Value) -> Value:
    """log(1 + u), without losing a small u."""
    if not range_of(u).within(SMALL):
        return log(add(ONE, u))
    return u.increasing(arb.log1p) if isinstance(u, Interval) else _first_order(arb.log1p, arb(1), u)


def log(x: Value) -> Value:
    if isinstance(x, Exponential) and x.sign > 0:
        return x.exponent
    if not isinstance(x, Series) or x.signum.sign <= 0:
        return signum(x).log()
    if x.cofactor.sign <= 0:
        return x.range.log() if not x.span.is_tail else _log_between(x)
    monomial, c = x.pivot
    u = x.deviation()
    rest = add(c.log(), log1p(u)) if u is not None and _is_small(u) else x.cofactor.log()
    return add(x.span.collect(x.span.log(monomial)), rest)


def _log_between(x: Series) -> Value:
    """The logarithm of a positive series whose leading coefficient may vanish."""
    if x.pivot[1].sign:
        return x.range.log()
    least, most = map(log, x.envelopes())
    gap = sub(most, least)
    if not isinstance(gap, Series):
        return hull(least, most)
    return add(least, x.span.collect([(gap.pivot[0], UNIT * gap.cofactor.max(ZERO))]))


def power(x: Value, p: Fraction) -> Value:
    """x^p for a rational p. A negative x needs a whole p."""
    if isinstance(x, Interval) and (abs(p.numerator) <= MODERATE or not x.sign):
        return x.power(p)
    sign = signum(x).sign
    if sign < 0 and p.denominator > 1:
        raise Undefined("it takes a root of a negative number")
    if sign < 0:
        return signed(-1 if p.numerator % 2 else 1, power(neg(x), p))
    if isinstance(x, Series) and abs(p.numerator) <= MODERATE * p.denominator:
        result = _power_of_series(x, p)
        if result is not None:
            return result
    return exp(mul(around(p), log(x))) if sign else range_of(x).power(p)


def _power_of_series(x: Series, p: Fraction) -> Value | None:
    monomial = raised(x.pivot[0], p)
    if monomial is None or not (
        x.cofactor.lo > NOUGHT or (p > 0 and (x.cofactor.lo >= NOUGHT or p.denominator == 1))
    ):
        return None
    u = x.deviation()
    if u is None or not _is_small(u):
        return x.span.collect([(monomial, x.cofactor.power(p))])
    slope = around(p).ball
    factor = add(ONE, _first_order(lambda t: (slope * t.log1p()).expm1(), slope, u))
    return mul(x.span.collect([(monomial, x.pivot[1].power(p))]), factor)


def real_power(x: Value, y: Value) -> Value:
    """x^y for any y."""
    if isinstance(y, Interval) and y.is_point and y.within(2**62) and (p := rational(y.lo)) is not None:
        return power(x, p)
    base, exponent = signum(x), signum(y)
    if base.sign > 0:
        return exp(mul(y, log(x)))
    if base.lo >= NOUGHT and exponent.sign > 0:
        if base.is_zero:
            return ZERO
        top = range_of(x).hi
        return UNIT * range_of(real_power(around(top), y)) if top.is_finite() else range_of(x)
    if isinstance(y, Interval) and base.sign < 0 and not y.ball.contains_integer():
        raise Undefined("it takes a root of a negative number")
    raise Undefined("it divides by zero") if base.is_zero and exponent.sign < 0 else Unable


def maximum(x: Value, y: Value) -> Value:
    if isinstance(x, Interval) and isinstance(y, Interval):
        return x.max(y)
    is_astronomical = isinstance(x, Exponential) or isinstance(y, Exponential)
    if is_astronomical and (sign := signum(x).sign) == signum(y).sign:
        a, b = (signed(sign, log(signed(sign, z))) for z in (x, y))
        larger = maximum(a, b)
        return x if larger is a else y if larger is b else signed(sign, exp(signed(sign, larger)))
    lead = sub(y, x)
    if signum(lead).hi <= NOUGHT:
        return x
    if signum(lead).lo >= NOUGHT:
        return y
    ends = range_of(x).max(range_of(y))
    is_steady = isinstance(x, Interval) or isinstance(y, Interval)
    if (
        isinstance(lead, Series)
        and lead.span.is_tail
        and not (is_steady and ends.ball.is_finite() and ends.sign)
    ):
        return add(x, lead.span.collect([(lead.pivot[0], lead.cofactor.max(ZERO))]))
    return ends


def minimum(x: Value, y: Value) -> Value:
    return neg(maximum(neg(x), neg(y)))


def hull(x: Value, y: Value) -> Value:
    """An enclosure of everything between x and y."""
    if isinstance(x, Interval) and isinstance(y, Interval):
        return x.hull(y)
    if signum(x).sign == signum(y).sign == 1 and not _grow_alike(x, y):
        logs = (z.factored() if isinstance(z, Series) else z for z in (log(x), log(y)))
        return exp(_termwise_hull(*logs))
    return _termwise_hull(x, y)


def _grow_alike(x: Value, y: Value) -> bool:
    return isinstance(x, Series) and isinstance(y, Series) and x.terms[0][0] == y.terms[0][0]


def _termwise_hull(x: Value, y: Value) -> Value:
    if isinstance(x, Exponential) or isinstance(y, Exponential):
        return range_of(x).hull(range_of(y))
    if isinstance(x, Interval):
        return x.hull(y) if isinstance(y, Interval) else _termwise_hull(y, x)
    a, b = dict(x.terms), dict(terms_of(y))
    return x.span.collect([(m, a.get(m, ZERO).hull(b.get(m, ZERO))) for m in a | b])
