"""Positive functions of x such as x^p·(log x)^q·exp(−a·√x), and their bounds on a tail [X, ∞), X ≥ 16.

A scale is given by its logarithm, a combination of monomials x^p·(log x)^q that tend to infinity. Among
those, (0, 0) stands for log log x, which is where that belongs in their order. A coefficient may be a ball,
and then any number in it, even another one at each x.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from flint import arb, fmpq

from growthcheck.formula.quadrature.effort import NotEnclosed, Number, is_zero

Monomial = tuple[fmpq, fmpq]


@dataclass(frozen=True, eq=False)
class Inexact:
    """One number that is known only by a ball. It is equal to itself alone, and so can still cancel."""

    ball: arb


Scale = Mapping[tuple[Monomial, Inexact | None], fmpq]
"""The rational multiple of each monomial, or of its product with an inexact number."""

LOG_LOG, LOG, X = (fmpq(0), fmpq(0)), (fmpq(0), fmpq(1)), (fmpq(1), fmpq(0))


def exponential(exponent: Mapping[Monomial, Number]) -> Scale:
    """The scale whose logarithm has these coefficients."""
    scale: dict[tuple[Monomial, Inexact | None], fmpq] = {}
    for monomial, c in exponent.items():
        if isinstance(c, arb) and not (c.is_exact() and 2**-64 < abs(c) < 2**64):
            scale[monomial, Inexact(c)] = fmpq(not c.is_zero())
        else:
            scale[monomial, None] = c.fmpq() if isinstance(c, arb) else c
    return times(scale, {})


def logarithm(a: Scale) -> dict[Monomial, Number]:
    """The coefficients of the logarithm, from the slowest monomial on."""
    total: dict[Monomial, Number] = {}
    for (monomial, factor), c in sorted(a.items(), key=lambda item: item[0][0]):
        total[monomial] = total.get(monomial, fmpq(0)) + (c * factor.ball if factor else c)
    return total


def plain(p: fmpq, q: fmpq = LOG_LOG[0]) -> Scale:
    """x^p·(log x)^q."""
    return exponential({LOG: p, LOG_LOG: q})


def times(a: Scale, b: Scale) -> Scale:
    total = {key: a.get(key, fmpq(0)) + b.get(key, fmpq(0)) for key in (*a, *b)}
    return {key: c for key, c in total.items() if c}


def raised(a: Scale, k: Number) -> Scale:
    if isinstance(k, fmpq):
        return {key: c * k for key, c in a.items() if k}
    return exponential({monomial: c * k for monomial, c in logarithm(a).items()})


def over(a: Scale, b: Scale) -> Scale:
    return times(a, raised(b, fmpq(-1)))


def direction(a: Scale) -> int | None:
    """1 if the scale tends to infinity, −1 if it tends to zero, and 0 if it is 1."""
    if not a:
        return 0
    *_, lead = logarithm(a).values()
    return 1 if lead > 0 else -1 if lead < 0 else None


def as_monomial(a: Scale) -> Monomial | None:
    p, q = a.get((LOG, None), fmpq(0)), a.get((LOG_LOG, None), fmpq(0))
    return (p, q) if a == plain(p, q) else None


def at(a: Scale, x: arb) -> arb:
    log = x.log()
    terms = (c * (log.log() if m == LOG_LOG else x ** m[0] * log ** m[1]) for m, c in logarithm(a).items())
    return sum(terms, arb(0)).exp()


def _monomial_range(monomial: Monomial, start: arb) -> arb:
    """The range of a monomial that is 1, or falls throughout the tail."""
    p, q = monomial
    if not (q <= 0 or p + q / start.log() < 0):
        raise NotEnclosed
    return arb(0).union(at(plain(p, q), start)) if p or q else arb(1)


def elasticity(a: Scale, start: arb) -> tuple[Monomial, arb]:
    """x times the slope of the logarithm, on the tail: a monomial, and the range of its cofactor."""
    terms: list[tuple[Monomial, Number]] = []
    for (p, q), c in logarithm(a).items():
        terms += [((p, q), c * p), ((p, q - 1), c * q)] if p or q else [((p, q - 1), c)]
    terms = [term for term in terms if not is_zero(term[1])]
    top = max((monomial for monomial, _ in terms), default=LOG_LOG)
    return top, sum((c * _monomial_range((p - top[0], q - top[1]), start) for (p, q), c in terms), arb(0))


def range_of(a: Scale, start: arb) -> arb:
    """The values on the tail of a scale that is 1, or falls throughout."""
    if not a:
        return arb(1)
    if not elasticity(a, start)[1] < 0:
        raise NotEnclosed
    return arb(0).union(at(a, start))


def integral(a: Scale, start: arb) -> arb:
    """The integral over the tail.

    With s = x·a and its elasticity c·m, it is that of −ds/(|c|·m). That is s/|c| at the start if m is 1,
    and at most s/(|c|·m) there if m rises. If m falls, a is 1/x times a power of log x, or out of reach.
    """
    s = times(a, plain(fmpq(1)))
    if logarithm(s).keys() == {LOG_LOG} and (k := logarithm(s)[LOG_LOG] + 1) < 0:
        return start.log() ** k / -k
    if not s:
        raise NotEnclosed
    (p, q), c = elasticity(s, start)
    if not c < 0 or (p, q) < LOG_LOG:
        raise NotEnclosed
    return at(s, start) * _monomial_range((-p, -q), start) / -c


def is_divergent(a: Scale) -> bool:
    """Whether the scale is at least 1/(x·log x) in the end, so that its sum and integral are infinite."""
    return direction(over(a, plain(fmpq(-1), fmpq(-1)))) in (0, 1)
