"""The functions whose rules need only the germs of their arguments. `RULES` lists them for the expander."""

from collections.abc import Callable
from contextlib import suppress
from math import ceil, comb, factorial, floor, prod

from flint import fmpq, fmpq_poly

from growthcheck.asymptotics.constants import atoms
from growthcheck.asymptotics.constants.balls import ball
from growthcheck.asymptotics.germs import elementary, envelope
from growthcheck.asymptotics.germs.field import Field, is_smooth, iterate
from growthcheck.asymptotics.germs.leading import lead, limit_of, sign
from growthcheck.asymptotics.germs.units import power_series
from growthcheck.asymptotics.readback import LOG_STAR
from growthcheck.asymptotics.ring import ONE, ZERO, Element, lift, total
from growthcheck.asymptotics.work import Undecided, Undefined
from growthcheck.formula.precision import working_precision

LAMBERT_ROUNDS = 3
TALLEST_TOWER = 5
_OVER_ROOT_PI = atoms.positive_power(atoms.PI, fmpq(-1, 2))


def _at(polynomial: fmpq_poly, x: Element) -> Element:
    return total(x**j * c for j, c in enumerate(polynomial.coeffs()))


def _recognised(field: Field, value: Element, unit: Element, miss: Callable[[int], Element]) -> Element:
    """A constant, or the multiple k of a unit that it is: a ball proposes k, and `miss(k)` = 0 proves it."""
    with working_precision(64):
        multiple = ball(value) / ball(unit)
        nearest = multiple.unique_fmpz() if multiple.rad() < 1e-9 else None
    with suppress(Undecided):
        if nearest is not None and not field.sign(miss(int(nearest))):
            return unit * int(nearest)
    return value


def _sine_of_multiple(c: Element, q: int) -> Element:
    """The imaginary part of (1 + i·c)^q, which is zero just when q·atan c is a multiple of π."""
    return total(c**j * (comb(q, j) * (-1) ** (j // 2)) for j in range(1, q + 1, 2))


def atan(field: Field, x: Element) -> Element:
    """By Gregory's series, after the addition formula or the reflection at infinity."""

    def gregory(small: Element) -> Element:
        return power_series(field, "atan", lambda j: lift(fmpq((-1) ** (j // 2), j) if j % 2 else 0), small)

    c = limit_of(field, x)
    if c is None:
        return atoms.PI * fmpq(sign(field, x), 2) - gregory(elementary.power(field, x, -1))
    side = field.sign(c)
    if side <= 0:
        return -atan(field, -x) if side else gregory(x)
    angle = _recognised(
        field,
        atoms.constant("atan", c, positive=True) ** 1,
        atoms.PI * fmpq(1, 24),
        lambda k: _sine_of_multiple(c, int(fmpq(k, 24).q)),
    )
    return angle + gregory((x - c) * elementary.power(field, 1 + c * x, -1))


def erfc(field: Field, x: Element) -> Element:
    """At infinity by Laplace's series, and elsewhere by Taylor's, whose coefficients are Hermite's."""
    c = limit_of(field, x)
    side = sign(field, x) if c is None else field.sign(c)
    if side < 0:
        return 2 - erfc(field, -x)
    if c is None:

        def laplace(j: int) -> Element:
            return lift(prod(range(1, j - 1, 2)) * fmpq(-1, 2) ** (j // 2) if j % 2 else 0)

        inverse = elementary.power(field, x, -1)
        return elementary.exp(field, -x * x) * power_series(field, "erfc", laplace, inverse) * _OVER_ROOT_PI

    def taylor(j: int) -> Element:
        if not j:
            return atoms.constant("erfc", c, positive=True) ** 1 if side else ONE
        hermite = fmpq_poly([1])
        for _ in range(j - 1):
            hermite = fmpq_poly([0, 2]) * hermite - hermite.derivative()
        return _at(hermite, c) * atoms.exp(-c * c) * _OVER_ROOT_PI * fmpq(2 * (-1) ** j, factorial(j))

    return power_series(field, ("erfc", c.key), taylor, x - c)


def lambert_w(field: Field, x: Element) -> Element:
    """At infinity W = log x − log W, whose iterates enclose it from both sides in turn."""
    c = limit_of(field, x)
    if sign(field, x + atoms.exp(-ONE)) < 0:
        raise Undefined("LambertW is not real left of −1/e")
    if c is None:
        log = near = elementary.log(field, x)
        for _ in range(LAMBERT_ROUNDS):
            near = log - elementary.log(field, near)
        return envelope.between(field, ("W", x.key), near, log - elementary.log(field, near))
    if not field.sign(c + atoms.exp(-ONE)):
        raise Undecided("LambertW is not expanded at its branch point")
    side = field.sign(c)
    w = atoms.constant("LambertW", c, positive=side > 0) ** 1 if side else ZERO
    w = _recognised(field, w, ONE, lambda k: atoms.exp(lift(k)) * k - c)

    def taylor(j: int) -> Element:
        polynomial = fmpq_poly([1])
        for i in range(1, j):
            polynomial = fmpq_poly([1, 1]) * polynomial.derivative() - fmpq_poly([3 * i - 1, i]) * polynomial
        shrinking = w * elementary.power(field, c, -1) if side else ONE
        scale = shrinking**j * elementary.power(field, 1 + w, 1 - 2 * j) * fmpq(1, factorial(j))
        return _at(polynomial, w) * scale if j else w

    return power_series(field, ("W", c.key), taylor, x - c)


def log_star(field: Field, x: Element, log_of_base: Element) -> Element:
    """How often the logarithm to the base 2 or e must be taken to reach 1 or less.

    It is counted for a bounded x. Otherwise x lies between two iterates of exp or log at n, and each of
    those adds or saves one step on log* n. The binary count is at most two above the natural one.
    """
    if limit_of(field, x) is not None or sign(field, x) < 0:
        tower = ONE
        for height in range(TALLEST_TOWER):
            if sign(field, x - tower) <= 0:
                return lift(height)
            tower = atoms.exp(tower * log_of_base)
        raise Undecided("the iterated logarithm of so large a constant is not counted")
    first = lead(field, x)
    assert first is not None
    rank = max(scale.rank for scale, k in field.exponents(first.monomial).items() if field.sign(k))
    if not is_smooth(rank):
        raise Undecided("the iterated logarithm of so slow or fast a sequence is not expanded")
    steps = range(ceil(rank) - 1, floor(rank) + 2)
    sides = {k: sign(field, x - iterate(k).atom ** 1) for k in steps}
    least, most = max(k for k in steps if sides[k] >= 0), min(k for k in steps if sides[k] <= 0)
    extra = 0 if log_of_base.rational == 1 else 2
    return iterate(LOG_STAR).atom ** 1 + envelope.between(
        field, ("log*", extra, x.key), lift(least), lift(most + extra)
    )


def _monotone(name: str, rule: Callable[..., Element], *constants: Element) -> Callable[..., Element]:
    """The rule for a monotone function, which can be squeezed where its argument is only bounded."""
    return lambda field, x: envelope.monotone(field, name, lambda y: rule(field, y, *constants), x)


RULES: dict[str, Callable[..., Element]] = {
    "atan": _monotone("atan", atan),
    "erfc": _monotone("erfc", erfc),
    "LambertW": _monotone("LambertW", lambert_w),
    "logstar": _monotone("logstar", log_star, ONE),
    "lgstar": _monotone("lgstar", log_star, atoms.log_rational(2)),
}
LEFT_ENDS = {"LambertW": -atoms.exp(-ONE)}
"""Where a domain starts, so that no condition on parameters is widened past it."""
