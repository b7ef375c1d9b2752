"""log Γ and Hurwitz's ζ, from which factorials, binomials, harmonic numbers and power sums are made.

At infinity both have their Euler-Maclaurin series, to any order; at a finite point, Taylor's. Arguments
are first shifted by whole numbers to a standard place, so that Γ(x + 1) and x·Γ(x) come out the same.
"""

from math import comb, factorial

from flint import fmpq, fmpz

from growthcheck.asymptotics.constants import atoms
from growthcheck.asymptotics.germs import elementary, envelope
from growthcheck.asymptotics.germs.field import TINY, Field, Rule
from growthcheck.asymptotics.germs.leading import limit_of, sign
from growthcheck.asymptotics.germs.units import power_series
from growthcheck.asymptotics.ring import EMPTY, ONE, ZERO, Element, floor, lift, product, total
from growthcheck.asymptotics.work import Undecided, Undefined, Unsteady

HALF = fmpq(1, 2)
LONGEST_SHIFT = 12
LARGEST_EXACT = 300
_LOG_PI = atoms.positive_log(atoms.PI)
_LOG_ROOT_TWO_PI = (_LOG_PI + atoms.log_rational(2)) * HALF


def _limit(field: Field, x: Element) -> Element | None:
    """The coefficient that x approaches, or None if it tends to +∞."""
    limit = limit_of(field, x, steady=False)
    if limit is None and sign(field, x) < 0:
        raise Undecided("the gamma function is not expanded at −∞")
    return limit


def _shift(field: Field, x: Element, limit: Element | None) -> int:
    """The whole k for which x − k is in its standard place."""
    if limit is None:
        k = floor(x.terms.get(EMPTY, 0))
    elif limit.rational is not None:
        k = -floor(-limit.rational) - 1
    else:
        k = floor(limit.terms.get(EMPTY, 0)) if limit.parameters else 0
        k = k if k > 0 and atoms.evident_sign(limit - k) == 1 else 0
    return k if abs(k) <= (LONGEST_SHIFT if x.rational is None else LARGEST_EXACT) else 0


def _passed(x: Element, k: int) -> list[Element]:
    """The points, the last left out, that lie between x − k and x at whole distances."""
    return [x - j for j in range(1, k + 1)] if k > 0 else [x + j for j in range(-k)]


def _stirling(j: int) -> Element:
    return lift(fmpq.bernoulli(j + 1) / (j * (j + 1))) if j % 2 else ZERO


def _loggamma(field: Field, x: Element) -> Element:
    limit = _limit(field, x)
    if limit is not None and limit.wobbles and x.scale:
        # Taylor coefficients about an unsteady point would pass for constants.
        raise Unsteady
    k = _shift(field, x, limit)
    steps = total(elementary.log(field, y) for y in _passed(x, k)) * (1 if k > 0 else -1)
    x = x - k
    if limit is None:
        field.rules.add(Rule.STIRLING)
        tail = power_series(field, "Stirling", _stirling, elementary.power(field, x, -1))
        return total([(x - HALF) * elementary.log(field, x), -x, _LOG_ROOT_TWO_PI, tail, steps])
    c = limit - k
    if field.sign(c) <= 0:
        raise Undecided("the gamma function is not expanded left of zero")

    def coefficient(j: int) -> Element:
        if j:
            return zeta(field, lift(j), c) * fmpq((-1) ** j, j)
        if c.rational == 1:
            return ZERO
        return _LOG_PI * HALF if c.rational == HALF else atoms.constant("loggamma", c) ** 1

    return power_series(field, ("loggamma", c.key), coefficient, x - c) + steps


def loggamma(field: Field, x: Element) -> Element:
    """log Γ(x) for positive x."""
    try:
        return _loggamma(field, x)
    except Unsteady:
        low, high = envelope.envelope(field, x)
    if sign(field, low) <= 0:
        field.assumed, low = True, TINY
    # log Γ is convex, and nowhere below −1/8.
    at_low, at_high = _loggamma(field, low), _loggamma(field, high)
    least = at_low if sign(field, low - 2) >= 0 else lift(fmpq(-1, 8))
    return envelope.between(field, ("loggamma", x.key), least, envelope.maximum(field, at_low, at_high))


def gamma(field: Field, x: Element) -> Element:
    q = x.rational
    if q is not None and q.denominator == 1 and q <= LARGEST_EXACT:
        if q <= 0:
            raise Undefined("the factorial of a negative integer is undefined")
        return lift(factorial(int(q) - 1))
    least, most = envelope.signs(field, x)
    if least >= 0 and most > 0:
        return envelope.exp(field, loggamma(field, x))
    limit = _limit(field, x)
    if limit is None or limit.rational is None or limit.rational < -LARGEST_EXACT:
        raise Undecided("the gamma function is not expanded left of zero")
    return gamma(field, x + 1) * elementary.power(field, x, -1)


def falling_binomial(x: Element, k: int) -> Element:
    """binomial(x, k) as the polynomial that it is."""
    q = x.rational
    if k >= 0 and q is not None and q.denominator == 1 and q >= 0:
        return lift(comb(int(q), k))
    return product(x - j for j in range(k)) * fmpq(1, factorial(k)) if k >= 0 else ZERO


def real_power(field: Field, x: Element, k: Element) -> Element:
    """x^k for positive x."""
    if k.rational is not None:
        return envelope.power(field, x, k.rational)
    return envelope.exp(field, k * envelope.log(field, x))


def _rising(s: Element, j: int) -> Element:
    return product(s + i for i in range(j))


def zeta(field: Field, s: Element, x: Element) -> Element:
    """ζ(s, x) for constant s and positive x; at the pole s = 1, −ψ(x), which obeys the same rules."""
    if s.scale or s.wobbles:
        raise Undecided("the first argument of zeta must be a constant")
    k = s.rational
    if k is not None and k.denominator == 1 and -LARGEST_EXACT <= k <= 0:
        d = 1 - int(k)
        bernoulli = (envelope.power(field, x, d - j) * (fmpq.bernoulli(j) * comb(d, j)) for j in range(d + 1))
        return total(bernoulli) * fmpq(-1, d)
    if field.sign(s) < 0:
        # Its slope −s·ζ(s + 1, x) changes sign, so it cannot be squeezed.
        return _zeta(field, s, x)
    return envelope.monotone(field, ("zeta", s.key), lambda y: _zeta(field, s, y), x, TINY)


def _zeta(field: Field, s: Element, x: Element) -> Element:
    pole = field.sign(s - 1) == 0
    limit = _limit(field, x)
    k = _shift(field, x, limit)
    if x.wobbles and limit is not None:
        raise Unsteady
    steps = total(real_power(field, y, -s) for y in _passed(x, k)) * (-1 if k > 0 else 1)
    x = x - k
    if limit is None:

        def euler_maclaurin(j: int) -> Element:
            return _rising(s, j - 1) * ((-1) ** j * fmpq.bernoulli(j) / factorial(j)) if j else ZERO

        field.rules.add(Rule.EULER_MACLAURIN)
        tail = power_series(field, ("zeta", s.key), euler_maclaurin, elementary.power(field, x, -1))
        if pole:
            return tail - elementary.log(field, x) + steps
        return real_power(field, x, 1 - s) * (elementary.power(field, s - 1, -1) + tail) + steps
    c = limit - k
    if field.sign(c) <= 0:
        raise Undecided("the zeta and digamma functions are not expanded left of zero")

    def coefficient(j: int) -> Element:
        if j:
            return zeta(field, s + j, c) * _rising(s, j) * fmpq((-1) ** j, factorial(j))
        return _digamma_constant(c) * -1 if pole else _zeta_constant(field, s, c)

    return power_series(field, ("zeta", s.key, c.key), coefficient, x - c) + steps


def _digamma_constant(c: Element) -> Element:
    if c.rational in (1, HALF):
        return -atoms.EULER - (atoms.log_rational(4) if c.rational == HALF else ZERO)
    return atoms.constant("digamma", c) ** 1


def _zeta_constant(field: Field, s: Element, c: Element) -> Element:
    if c.rational == HALF:
        return (real_power(field, lift(2), s) - 1) * _zeta_constant(field, s, ONE)
    k = s.rational
    if c.rational == 1 and k is not None and (fmpq(k) / 2).q == 1 and 0 < k <= LARGEST_EXACT:
        j = int(k)
        return atoms.PI**j * (abs(fmpq.bernoulli(j)) * fmpz(2) ** (j - 1) / factorial(j))
    return atoms.constant("zeta", s, c, positive=field.sign(s - 1) > 0) ** 1
