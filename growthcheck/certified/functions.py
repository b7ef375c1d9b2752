"""The functions of the language, on enclosures. `ENCLOSURES` lists them for the evaluator."""

from collections.abc import Callable
from functools import partial

from flint import arb, ctx

from growthcheck.certified.intervals import HALF, INF, NOUGHT, ONE, SIGNS, UNIT, ZERO, Interval, around
from growthcheck.certified.series import Series
from growthcheck.certified.values import (
    SMALL,
    Exponential,
    Value,
    add,
    div,
    exp,
    log,
    log1p,
    maximum,
    minimum,
    mul,
    neg,
    range_of,
    signum,
    sub,
)
from growthcheck.certified.work import Unable, Undefined

LAMBERT_ROUNDS = 8


def floor(x: Value) -> Value:
    """The integers that occur, if they are few; otherwise x − θ, which keeps the growth of x."""
    ends = range_of(x)
    steps = ends.floor()
    if isinstance(x, Interval):
        return steps
    if not (steps.hi - steps.lo <= 1 or (isinstance(x, Series) and x.is_bounded)):
        return sub(x, UNIT)
    if steps.hi.is_finite() and steps.hi == ends.hi and signum(sub(x, around(ends.hi))).sign < 0:
        return Interval(steps.lo, steps.hi - 1)
    return steps


def ceil(x: Value) -> Value:
    return neg(floor(neg(x)))


def absolute(x: Value) -> Value:
    return abs(x) if isinstance(x, Interval) else maximum(maximum(x, neg(x)), ZERO)


def sin(x: Value) -> Value:
    angle = range_of(x)
    if angle.within(SMALL):
        return mul(x, abs(angle).decreasing(arb.sinc))
    return around(angle.ball.sin()).meet(SIGNS)


def cos(x: Value) -> Value:
    return around(range_of(x).ball.cos()).meet(SIGNS)


def _log_root_two_pi() -> arb:
    return (2 * arb.pi()).log() / 2


def binet(z: Value) -> Interval:
    """What Stirling's formula leaves of log Γ(z), for z > 0. It falls, and lies between 0 and 1/12z."""

    def remainder(x: arb) -> arb:
        if not x.is_finite():
            return NOUGHT
        if x > 2 ** (ctx.prec // 3):
            return (1 / (12 * x + 1)).union(1 / (12 * x))
        return x.lgamma() - (x - 0.5) * x.log() + x - _log_root_two_pi()

    return range_of(z).decreasing(remainder).max(ZERO)


def loggamma(z: Value) -> Value:
    if signum(z).sign <= 0:
        raise Undefined("it takes loggamma of a number that is not positive") if signum(z).hi <= 0 else Unable
    if isinstance(z, Interval):
        return _loggamma_between(z)
    log_z = log(z)
    stirling = sub(mul(z, sub(log_z, ONE)), mul(HALF, log_z))
    return add(stirling, around(_log_root_two_pi()) + binet(z))


def _loggamma_between(z: Interval) -> Interval:
    """log Γ is convex, and least near 1.4616, where it is above −1/8."""
    if z.lo >= 1.47 or z.is_point:
        return z.increasing(arb.lgamma)
    if z.hi <= 1.46:
        return z.decreasing(arb.lgamma)
    top = around(z.lo.lgamma()).hull(around(z.hi.lgamma())).hi
    return Interval(arb(-0.125), top).meet(around(z.ball.lgamma()))


def gamma(z: Value) -> Value:
    if signum(z).sign > 0:
        return exp(loggamma(z))
    return _away_from_poles(range_of(z), range_of(z).ball.gamma())


def _away_from_poles(z: Interval, value: arb) -> Interval:
    if value.is_finite():
        return around(value)
    if z.is_point and z.lo.is_integer():
        raise Undefined("it takes the factorial of a negative integer")
    raise Unable


def factorial(x: Value) -> Value:
    return gamma(add(x, ONE))


def digamma(z: Value) -> Value:
    ends = range_of(z)
    if signum(z).sign <= 0:
        return _away_from_poles(ends, ends.ball.digamma())
    if isinstance(z, Interval):
        return z.increasing(arb.digamma)
    return add(log(z), ends.increasing(lambda x: x.digamma() - x.log() if x.is_finite() else NOUGHT))


def harmonic(x: Value) -> Value:
    return add(digamma(add(x, ONE)), around(arb.const_euler()))


def binomial(a: Value, k: Value) -> Value:
    """Γ(a + 1)/(Γ(k + 1)·Γ(a − k + 1))."""
    j = sub(a, k)
    if signum(k).is_zero:
        return ONE
    if signum(k).lo >= NOUGHT and signum(j).lo >= NOUGHT:
        return exp(log_choices(k, j))
    return _short_binomial(range_of(a), range_of(k))


def _short_binomial(a: Interval, k: Interval) -> Interval:
    """The binomial outside 0 ≤ k ≤ a, where it is small or zero."""
    if k.is_point and k.lo.is_integer() and 0 <= k.lo <= 64:
        product = ONE
        for i in range(int(k.lo.fmpz())):
            product *= (a - around(i)) * around(1 / arb(i + 1))
        return product
    value = (a.ball + 1).gamma() * (k.ball + 1).rgamma() * (a.ball - k.ball + 1).rgamma()
    if not value.is_finite():
        raise Unable
    return around(value)


def log_choices(k: Value, j: Value) -> Value:
    """log((k + j)!/(k!·j!)) for k, j ≥ 0. It is symmetric, and rises with each."""
    if signum(k).is_zero or signum(j).is_zero:
        return ZERO
    if not (isinstance(k, Interval) and isinstance(j, Interval)):
        return _stirling_choices(k, j)
    if (k.is_point and j.is_point) or (k.is_narrow(ctx.prec // 2) and j.is_narrow(ctx.prec // 2)):
        return range_of(_stirling_choices(k, j)).max(ZERO)
    least = range_of(log_choices(around(k.lo), around(j.lo)))
    is_bounded = k.hi.is_finite() and j.hi.is_finite()
    return Interval(least.lo, range_of(log_choices(around(k.hi), around(j.hi))).hi if is_bounded else INF)


def _stirling_choices(k: Value, j: Value) -> Value:
    """Stirling's formula for the three factorials, arranged so that no large terms cancel."""
    if signum(sub(k, j)).sign > 0:
        k, j = j, k
    whole, part, rest = add(add(k, j), ONE), add(k, ONE), add(j, ONE)
    entropy = sub(mul(k, log(div(whole, part))), mul(add(j, HALF), log1p(neg(div(k, whole)))))
    constant = around(1 - _log_root_two_pi()) + binet(whole) - binet(part) - binet(rest)
    return add(sub(entropy, mul(HALF, log(part))), constant)


def sauer(d: Value, n: Value) -> Value:
    """d'·log(e·n/d') with d' = min(d, n), for d ≥ 0 and n > 0. It is 0 at d = 0, and rises with each."""
    if signum(d).lo < NOUGHT or signum(n).sign <= 0:
        raise Undefined("it takes the logarithm of a negative number") if signum(d).sign < 0 else Unable
    if signum(d).is_zero:
        return ZERO
    if signum(sub(d, n)).lo >= NOUGHT:
        return n
    if signum(d).sign > 0 and signum(sub(d, n)).hi <= NOUGHT:
        return mul(d, add(ONE, log(div(n, d))))
    shattered, size = range_of(minimum(d, n)), range_of(n)
    if not size.hi.is_finite():
        bounded = shattered.hi.is_finite() and shattered.hi <= size.lo
        return mul(UNIT, sauer(around(shattered.hi), n) if bounded else n)
    least = range_of(sauer(around(shattered.lo), around(size.lo)))
    return least.hull(range_of(sauer(around(shattered.hi), around(size.hi))))


def atan(x: Value) -> Value:
    ends = range_of(x)
    if isinstance(x, Series) and ends.within(SMALL):
        return mul(x, Interval(1 - abs(ends).hi ** 2, arb(1)))
    if isinstance(x, Series) and (ends.lo > 1 / SMALL or ends.hi < -1 / SMALL):
        return sub(around(ends.sign * arb.pi() / 2), atan(div(ONE, x)))
    return ends.increasing(lambda a: a.atan() if a.is_finite() else (1 if a > 0 else -1) * arb.pi() / 2)


def erfc(x: Value) -> Value:
    """Far out it is exp(−x²)/(x·√π) times a factor between 1 − 1/2x² and 1."""
    ends = range_of(x)
    if ends.lo >= 1 and (not isinstance(x, Interval) or ends.lo > 2 ** (ctx.prec // 4)):
        factor = Interval(1 - 1 / (2 * ends.lo**2), arb(1)) * around(1 / arb.const_sqrt_pi())
        return mul(exp(neg(mul(x, x))), div(factor, x))
    if isinstance(x, Series) and ends.within(SMALL):
        slope = Interval((-(abs(ends).hi ** 2)).exp(), arb(1)) * around(2 / arb.const_sqrt_pi())
        return sub(ONE, mul(slope, x))
    return ends.decreasing(lambda a: a.erfc() if a.is_finite() else arb(0 if a > 0 else 2)).nonnegative()


def lambert_w(x: Value) -> Value:
    """From e on it lies between half of log x and all of it, and W = log x − log W sharpens that."""
    ends = range_of(x)
    if ends.hi < -arb(-1).exp():
        raise Undefined("it takes LambertW left of −1/e")
    if not ends.lo > -arb(-1).exp():
        raise Unable
    if isinstance(x, Series) and ends.within(SMALL):
        return mul(x, (-ends.increasing(arb.lambertw)).exp())
    if isinstance(x, Interval) or not ends.lo > 3:
        return ends.increasing(lambda a: a.lambertw() if a.is_finite() else INF)
    w = mul(HALF.hull(ONE), log(x))
    for _ in range(LAMBERT_ROUNDS):
        w = sub(log(x), log(w))
    return w


def log_star(x: Value, *, is_binary: bool) -> Value:
    """How many of the towers 1, b, b^b, … lie below x. Far out it is at most 2 plus a double logarithm."""
    log_base = around(arb.const_log2()) if is_binary else ONE

    def inner(y: Value) -> Value:
        return div(log(y), log_base)

    towers = [arb(1)]
    for _ in range(3):
        towers.append(2 ** towers[-1] if is_binary else towers[-1].exp())
    ends = range_of(x)
    least = around(sum(ends.lo > tower for tower in towers))
    if ends.hi <= towers[-1]:
        return least.hull(around(sum(not ends.hi <= tower for tower in towers)))
    if is_binary and ends.lo > towers[-1] and ends.hi <= 2 ** towers[-1]:
        return least
    if isinstance(x, Series) and x.span.is_tail and ends.lo > towers[-1]:
        return add(least, mul(UNIT, inner(inner(x))))
    if ends.lo > towers[-1] and (ends.hi.is_finite() or isinstance(x, Exponential)):
        return add(ONE, log_star(inner(x), is_binary=is_binary))
    if ends.hi.is_finite() and not ends.is_narrow(8):
        return Interval(least.lo, range_of(log_star(around(ends.hi), is_binary=is_binary)).hi)
    return Interval(least.lo, INF)


ENCLOSURES: dict[str, Callable[..., Value]] = {
    **{f.__name__: f for f in (exp, log, sin, cos, atan, erfc, floor, ceil)},
    **{f.__name__: f for f in (factorial, gamma, loggamma, harmonic, binomial, sauer)},
    "abs": absolute,
    "LambertW": lambert_w,
    "logstar": partial(log_star, is_binary=False),
    "lgstar": partial(log_star, is_binary=True),
}
