"""The sums that have a closed form: powers, geometric terms, waves, binomials, rational functions."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import comb, prod
from typing import Protocol

from flint import fmpq, fmpq_poly, fmpz

from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.shape import is_positive, whole_ends
from growthcheck.formula.tree import (
    HALF,
    ONE,
    PI,
    ZERO,
    E,
    Formula,
    add,
    call,
    exp,
    is_whole,
    log,
    mul,
    nodes,
    number,
    replaced,
    substitute,
    symbol,
)

HIGHEST_DEGREE = 12
MOST_PARTS = 64


class Signs(Protocol):
    """What an engine knows of the formulas that do not hold the index."""

    @property
    def whole(self) -> frozenset[str]:
        """The names of positive integers."""

    def signs(self, f: Formula) -> tuple[int, int]:
        """The least and the greatest sign that f may have."""

    def is_constant(self, f: Formula) -> bool: ...


@dataclass(frozen=True)
class Indices:
    """The integers from low to high, where high ≥ low − 1 is proved, and that there are at least `fewest`."""

    name: str
    low: Formula
    high: Formula
    fewest: int

    @property
    def count(self) -> Formula:
        return self.high - self.low + 1

    def at(self, h: Formula, index: Formula) -> Formula:
        return substitute(h, {self.name: index})


def _rational(q: fmpq) -> Formula:
    return number(Fraction(int(q.p), int(q.q)))


def separated(h: Formula, x: str, positive: frozenset[str]) -> list[tuple[Formula, Formula]]:
    """h as a sum of products (free of x) × (the rest), multiplied out if short; some names are `positive`.

    >>> separated(symbol("a") * (symbol("k") + 1), "k", frozenset())
    [(a, k), (a, 1)]
    """
    if x not in h.names:
        return [(h, ONE)]
    if h.op == "add":
        return [part for t in h.args for part in separated(t, x, positive)]
    factors = h.args if h.op == "mul" else ()
    inner = h.args[0] if h.args else h
    splits = inner.op in ("mul", "pow") and is_positive(inner, positive)
    if h.op == "log" and splits:
        apart = add(*map(log, inner.args)) if inner.op == "mul" else inner.args[1] * log(inner.args[0])
        return separated(apart, x, positive)
    if h.op == "pow" and (is_whole(h.args[1]) or splits):
        base, e = h.args
        if base.op == "mul":
            factors = tuple(g**e for g in base.args)
        elif base.op == "add" and is_whole(e) and 0 < e.value <= HIGHEST_DEGREE:
            factors = (base,) * int(e.value)
        elif base.op == "pow":
            return separated(base.args[0] ** (base.args[1] * e), x, positive)
    lists = [separated(g, x, positive) for g in factors]
    if not lists or prod(map(len, lists)) > MOST_PARTS:
        return [(ONE, h)]
    return [(mul(*(c for c, _ in pick)), mul(*(g for _, g in pick))) for pick in product(*lists)]


def slope_of(f: Formula, x: str) -> Formula | None:
    """a, if f is plainly a·x + b."""
    try:
        slope = derivative(f, x)
    except NotSmooth:
        return None
    return None if x in slope.names else slope


def closed_form(known: Signs, h: Formula, k: Indices) -> Formula | None:
    """The sum of h, a product that `separated` does not split. It may lack a value where the sum has one."""
    x = k.name
    if x not in h.names:
        return h * k.count
    if h.op in ("sin", "cos") and (slope := slope_of(h.args[0], x)):
        return _wave_sum(known, h, slope, k)
    if h.op == "log":
        return _sum_of_logs(known, h.args[0], k)
    first, ratio, degree, tops = ONE, ONE, ZERO, []
    for factor in h.factors:
        base, exponent = _as_power(factor)
        if base == symbol(x) and x not in exponent.names and known.is_constant(exponent):
            degree += exponent
        elif x not in base.names and (slope := slope_of(exponent, x)):
            first, ratio = first * k.at(factor, k.low), ratio * base**slope
        elif factor == call("binomial", k.high, symbol(x)) and (k.low == ONE or (k.low == ZERO and k.fewest)):
            tops.append(k.high)
        else:
            return _rational_sum(known, h, k)
    if tops:
        row = _binomial_moment(known, degree, ratio, k) if len(tops) == 1 else None
        return row and first * row * (1 if k.low == ZERO else 1 / ratio)
    least, most = known.signs(ratio - 1)
    if least == most == 0:
        return _power_sum(known, degree, ZERO, k, first)
    if least == most and is_whole(degree) and 0 <= degree.value <= HIGHEST_DEGREE:
        return first * _geometric_sum(int(degree.value), ratio, k)
    if ratio == -ONE:
        # An alternating sum is twice that of the even terms, less that of all.
        halves = Indices(x, *whole_ends(k.low / 2, k.high / 2, known.whole), fewest=k.fewest // 2)
        even = _power_sum(known, degree, ZERO, halves, 2 * 2**degree)
        every = _power_sum(known, degree, ZERO, k)
        return even and every and first * ratio**k.low * (even - every)
    return None


def _sum_of_logs(known: Signs, u: Formula, k: Indices) -> Formula | None:
    """Σ log u, where u falls into positive linear factors."""
    x = symbol(k.name)
    if slope := slope_of(u, k.name):
        side, most = (1, 1) if slope == ONE else known.signs(slope)
        if side != most or not side:
            return None
        least, greatest = (k.at(u, end) / (slope * side) for end in (k.low, k.high)[::side])
        return (
            call("loggamma", greatest + 1)
            - call("loggamma", least)
            + (ZERO if slope == ONE else k.count * log(slope * side))
        )
    factors = _linear_factors(known, u, k)
    if (
        factors is None
        and known.signs(k.low)[0] > 0
        and slope_of(v := replaced(u, 1 / x, x), k.name)
        and not replaced(u, 1 / x, ONE).holds(x)
    ):
        factors = [(k.at(v, ZERO) * x + derivative(v, k.name), 1), (x, -1)]
    sums = [(closed_form(known, log(g), k), j) for g, j in factors or ()]
    return add(*(s * j for s, j in sums if s)) if sums and all(s for s, _ in sums) else None


def _linear_factors(known: Signs, u: Formula, k: Indices) -> list[tuple[Formula, int]] | None:
    """A rational function as a positive constant times powers of k + a, each positive on the range."""
    quotient = _quotient(u, k.name)
    if quotient is None or not all(quotient):
        return None
    unit = quotient[0].coeffs()[-1] / quotient[1].coeffs()[-1]
    factors = [(g, j * side) for p, side in zip(quotient, (1, -1), strict=True) for g, j in p.factor()[1]]
    shifts = [(_rational(g[0] / g[1]), j) for g, j in factors if g.degree() == 1]
    if unit < 0 or len(shifts) < len(factors) or any(known.signs(k.low + a)[0] <= 0 for a, _ in shifts):
        return None
    return [(_rational(unit), 1), *((symbol(k.name) + a, j) for a, j in shifts)]


def _binomial_moment(known: Signs, degree: Formula, r: Formula, k: Indices) -> Formula | None:
    """Σ k^degree·C(N, k)·r^k over 0..N or 1..N, through falling powers of k."""
    if degree == ZERO:
        return (1 + r) ** k.high - k.low
    if not (is_whole(degree) and 0 < degree.value <= HIGHEST_DEGREE and known.signs(k.high - degree)[0] > 0):
        return None
    falling = _falling_powers(int(degree.value))
    return add(
        *(c * mul(*(k.high - i for i in range(j))) * r**j * (1 + r) ** (k.high - j) for j, c in falling)
    )


def _falling_powers(degree: int) -> list[tuple[int, int]]:
    """k^degree as Σ c·k(k − 1)…(k − j + 1), in pairs (j, c). The c are Stirling's numbers."""
    return [(j, c) for j in range(degree + 1) if (c := int(fmpz.stirling_s2(degree, j)))]


def closed_series(h: Formula, k: Indices) -> Formula | None:
    """The infinite sum of k^j·r^k/k! from a small k on, or of that with a shifted index."""
    shifts = (
        k.at(g.args[0], ZERO) for g in nodes(h) if g.op == "factorial" and slope_of(g.args[0], k.name) == ONE
    )
    if (shift := next(filter(is_whole, shifts), ZERO)) != ZERO:
        parts = separated(k.at(h, symbol(k.name) - shift), k.name, frozenset())
        sums = [(c, _exponential_series(g, replace(k, low=k.low + shift))) for c, g in parts]
        return add(*(c * s for c, s in sums if s)) if all(s for _, s in sums) else None
    return _exponential_series(h, k)


def _exponential_series(h: Formula, k: Indices) -> Formula | None:
    x, factors = symbol(k.name), list(h.factors)
    if 1 / call("factorial", x) not in factors or not (
        is_whole(k.low) and 0 <= k.low.value <= HIGHEST_DEGREE
    ):
        return None
    factors.remove(1 / call("factorial", x))
    first, ratio, degree = ONE, ONE, ZERO
    for base, exponent in map(_as_power, factors):
        if base == x and is_whole(exponent):
            degree += exponent
        elif not base.holds(x) and (slope := slope_of(exponent, k.name)):
            first, ratio = first * base ** k.at(exponent, ZERO), ratio * base**slope
        else:
            return None
    if not 0 <= degree.value <= HIGHEST_DEGREE:
        return None
    moments = add(*(c * ratio**j if j else number(c) for j, c in _falling_powers(int(degree.value))))
    return first * moments * exp(ratio) - add(*(k.at(h, number(j)) for j in range(int(k.low.value))))


def _as_power(f: Formula) -> tuple[Formula, Formula]:
    return (f.args[0], f.args[1]) if f.op == "pow" else (E, f.args[0]) if f.op == "exp" else (f, ONE)


def _power_sum(
    known: Signs, degree: Formula, shift: Formula, k: Indices, scale: Formula = ONE
) -> Formula | None:
    """Σ (k + shift)^degree."""
    low, high = k.low + shift, k.high + shift
    if is_whole(degree) and 0 <= degree.value <= MOST_PARTS:
        return scale * (_faulhaber(int(degree.value), high + 1) - _faulhaber(int(degree.value), low))
    if k.fewest and known.signs(low) == (0, 0) and known.signs(degree)[0] > 0:
        low = ONE
    if known.signs(low)[0] <= 0:
        return None
    if known.signs(degree + 1) == (0, 0):
        return scale * (call("polygamma", 0, high + 1) - call("polygamma", 0, low))
    return scale * (call("zeta", -degree, low) - call("zeta", -degree, high + 1))


def _faulhaber(degree: int, x: Formula) -> Formula:
    """An antidifference of x^degree, from Bernoulli's polynomial."""
    coefficients = fmpq_poly.bernoulli_poly(degree + 1).coeffs()
    return add(*(_rational(c / (degree + 1)) * x**j for j, c in enumerate(coefficients) if c and j))


def _geometric_sum(degree: int, r: Formula, k: Indices) -> Formula:
    """Σ k^degree·r^(k − low), from the polynomial P with r·P(k + 1) − P(k) = k^degree."""
    p: dict[int, Formula] = {}
    for j in range(degree, -1, -1):
        p[j] = (int(j == degree) - r * add(*(comb(i, j) * c for i, c in p.items()))) / (r - 1)

    def antidifference(x: Formula, steps: Formula) -> Formula:
        return add(*(c * x**j if j else c for j, c in p.items())) * r**steps

    return antidifference(k.high + 1, k.count) - antidifference(k.low, ZERO)


def _wave_sum(known: Signs, h: Formula, slope: Formula, k: Indices) -> Formula | None:
    """Σ sin(a·k + b) telescopes when multiplied by 2·sin(a/2)."""
    least, most = known.signs(call("sin", slope / 2))
    if least != most:
        return None
    if not least:
        return k.at(h, ZERO) * k.count
    after, before = (call(h.op, k.at(h.args[0], x) - PI / 2) for x in (k.high + HALF, k.low - HALF))
    return (after - before) / (2 * call("sin", slope / 2))


def _quotient(f: Formula, x: str) -> tuple[fmpq_poly, fmpq_poly] | None:
    """f as a quotient of rational polynomials in x, if it is one of modest degree."""
    one = fmpq_poly([1])
    if f.op == "number":
        return fmpq_poly([fmpq(*f.value.as_integer_ratio())]), one
    if f == symbol(x):
        return fmpq_poly([0, 1]), one
    if f.op == "pow" and is_whole(f.args[1]) and abs(e := int(f.args[1].value)) <= HIGHEST_DEGREE:
        inner = _quotient(f.args[0], x)
        return inner and ((inner[0] ** e, inner[1] ** e) if e >= 0 else (inner[1] ** -e, inner[0] ** -e))
    if f.op not in ("add", "mul"):
        return None
    top, bottom = one * int(f.op == "mul"), one
    for arg in f.args:
        part = _quotient(arg, x)
        if part is None or max(top.degree(), bottom.degree()) > MOST_PARTS:
            return None
        top, bottom = top * part[0] if f.op == "mul" else top * part[1] + part[0] * bottom, bottom * part[1]
    return top, bottom


def _rational_sum(known: Signs, h: Formula, k: Indices) -> Formula | None:
    """By partial fractions, when all poles are rational and lie left of the range."""
    if (
        h.op == "pow"
        and k.name not in h.args[1].names
        and known.is_constant(h.args[1])
        and (slope := slope_of(h.args[0], k.name))
        and (side := known.signs(slope)) in ((1, 1), (-1, -1))
    ):
        steps, size = (k, slope) if side[0] > 0 else (replace(k, low=-k.high, high=-k.low), -slope)
        scale = ONE if size == ONE else size ** h.args[1]
        if found := _power_sum(known, h.args[1], k.at(h.args[0], ZERO) / size, steps, scale):
            return found
    quotient = _quotient(h, k.name)
    if quotient is None or not quotient[1]:
        return None
    top, bottom = quotient
    parts = [(c, j, fmpq(0)) for j, c in enumerate((top // bottom).coeffs())]
    for factor, order in bottom.factor()[1]:
        shift = factor[0] / factor[factor.degree()]
        if factor.degree() > 1 or known.signs(k.low + _rational(shift))[0] <= 0:
            return None
        local = fmpq_poly([-shift, 1])
        near, far = top(local), bottom(local).right_shift(order)
        # The Laurent coefficients at the pole, from the inverse of the other factors modulo its power.
        laurent = near * far.xgcd(fmpq_poly([0] * order + [1]))[1]
        parts += [(laurent[j], j - order, shift) for j in range(order)]
    sums = [_power_sum(known, number(j), _rational(shift), k, _rational(c)) for c, j, shift in parts if c]
    return None if None in sums else add(*(s for s in sums if s))
