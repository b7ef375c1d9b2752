"""The elementary functions of an infinitesimal ε: (1 + ε)^k, log(1 + ε), exp ε, sin ε and cos ε.

Each is an atom that knows its Taylor coefficients about any smaller-scale infinitesimal. Nothing here
checks that ε tends to zero; an ε without a scale is therefore zero.
"""

from collections.abc import Callable, Hashable
from functools import partial
from math import comb, factorial, prod

from flint import fmpq

from growthcheck.asymptotics.constants.atoms import sole_atom
from growthcheck.asymptotics.germs.field import Field, Rule
from growthcheck.asymptotics.ring import (
    ONE,
    ZERO,
    Element,
    Rational,
    Role,
    primitive,
    raised,
    tidy,
    total,
)


def _is_unit_product(u: Element) -> bool:
    return len(u.terms) == 1 and all(
        q == 1 and all(a.kind in ("base", "exp") and a.scale for a, _ in m) for m, q in u
    )


def unit_power(field: Field, u: Element, k: Rational) -> Element:
    """u^k for u → 1."""
    if u.scale is None:
        return ONE
    if _is_unit_product(u):
        return raised(next(iter(u.terms)), k)
    return field.function("base", u, Role.UNIT, partial(_binomial_series, field)) ** k


def _binomial_series(field: Field, x: Element, j: int, k: Rational) -> Element:
    choose = prod((fmpq(k - i) / (i + 1) for i in range(j)), start=fmpq(1))
    return unit_power(field, x + 1, k - j) * tidy(choose)


def unit_log(field: Field, u: Element) -> Element:
    """log u for u → 1."""
    if u.scale is None:
        return ZERO
    if _is_unit_product(u):
        (monomial,) = u.terms
        return total((a.args[0] if a.kind == "exp" else unit_log(field, a.args[0])) * k for a, k in monomial)
    field.rules.add(Rule.TAYLOR)
    return field.function("log", u, Role.SMALL, partial(_mercator_series, field)) ** 1


def _mercator_series(field: Field, x: Element, j: int, _: Rational) -> Element:
    return unit_power(field, x + 1, -j) * tidy(fmpq(-((-1) ** j), j)) if j else unit_log(field, x + 1)


def small_exp(field: Field, x: Element) -> Element:
    """exp x for x → 0."""
    if x.scale is None:
        return ONE
    q, x = primitive(x)
    atom = sole_atom(next(iter(x.terms))) if len(x.terms) == 1 else None
    if atom is not None and atom.kind == "log":
        return unit_power(field, atom.args[0], q)
    return field.function("exp", x, Role.UNIT, partial(_exponential_series, field)) ** q


def _exponential_series(field: Field, x: Element, j: int, k: Rational) -> Element:
    return small_exp(field, x * k) * (fmpq(k) ** j / factorial(j))


def small_sine(field: Field, x: Element, quarter_turns: int) -> Element:
    """sin(x + quarter_turns·π/2) for x → 0."""
    odd, sign = quarter_turns % 2, -1 if quarter_turns % 4 >= 2 else 1
    if x.scale is None:
        return ONE * (odd * sign)
    if primitive(x)[0] < 0:
        return -small_sine(field, -x, -quarter_turns)

    def taylor(centre: Element, j: int, _: Rational) -> Element:
        return small_sine(field, centre, odd + j) * fmpq(1, factorial(j))

    kind, role = ("cos", Role.UNIT) if odd else ("sin", Role.SMALL)
    return field.function(kind, x, role, taylor) ** 1 * sign


def power_series(
    field: Field, name: Hashable, a: Callable[[int], Element], x: Element, d: int = 0
) -> Element:
    """F⁽ᵈ⁾(x)/d! for x → 0, where F, known by this name, has the expansion Σ a(j)·xʲ.

    The expansion may diverge, as Stirling's does, but it must be differentiable term by term.
    """
    if x.scale is None:
        return a(d)

    def taylor(centre: Element, j: int, _: Rational) -> Element:
        value = power_series(field, name, a, centre, d + j) * comb(d + j, j)
        return value if j else value - a(d)

    return field.function("series", x, Role.SMALL, taylor, (name, d)) ** 1 + a(d)
