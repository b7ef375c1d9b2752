"""Positive functions of x such as x^p·(log x)^q·exp(−a·√x), and their bounds on a tail [X, ∞).

A scale is given by its logarithm, a combination of monomials x^p·(log x)^q that tend to infinity. Among
those, (0, 0) stands for log log x, which is where that belongs in their order. A coefficient may be a ball,
and then any number in it, even another one at each x.
"""

from collections.abc import Mapping

from flint import arb, fmpq

from growthcheck.formula.quadrature.effort import NotEnclosed, Number, is_zero

Monomial = tuple[fmpq, fmpq]
Scale = Mapping[Monomial, Number]

LOG_LOG, LOG, X = (fmpq(0), fmpq(0)), (fmpq(0), fmpq(1)), (fmpq(1), fmpq(0))
LEAST_START = 16
"""From here on log log x is above 1."""


def plain(p: Number, q: Number = LOG_LOG[0]) -> Scale:
    """x^p·(log x)^q."""
    return times({LOG: p}, {LOG_LOG: q})


def times(a: Scale, b: Scale) -> Scale:
    total = {monomial: a.get(monomial, fmpq(0)) + b.get(monomial, fmpq(0)) for monomial in {*a, *b}}
    return {monomial: c for monomial, c in total.items() if not is_zero(c)}


def raised(a: Scale, k: Number) -> Scale:
    return {monomial: c * k for monomial, c in a.items()}


def over(a: Scale, b: Scale) -> Scale:
    return times(a, raised(b, fmpq(-1)))


def direction(a: Scale) -> int | None:
    """1 if the scale tends to infinity, −1 if it tends to zero, and 0 if it is 1."""
    if not a:
        return 0
    lead = a[max(a)]
    return 1 if lead > 0 else -1 if lead < 0 else None


def as_monomial(a: Scale) -> Monomial | None:
    p, q = a.get(LOG, fmpq(0)), a.get(LOG_LOG, fmpq(0))
    return (p, q) if a.keys() <= {LOG, LOG_LOG} and isinstance(p, fmpq) and isinstance(q, fmpq) else None


def at(a: Scale, x: arb) -> arb:
    log = x.log()
    terms = (c * (log.log() if m == LOG_LOG else x ** m[0] * log ** m[1]) for m, c in sorted(a.items()))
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
    for (p, q), c in sorted(a.items()):
        terms += [((p, q), c * p), ((p, q - 1), c * q)] if p or q else [((p, q - 1), c)]
    terms = [term for term in terms if not is_zero(term[1])]
    top = max(monomial for monomial, _ in terms)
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
    if s.keys() == {LOG_LOG} and s[LOG_LOG] < -1:
        return start.log() ** (s[LOG_LOG] + 1) / -(s[LOG_LOG] + 1)
    if not s:
        raise NotEnclosed
    (p, q), c = elasticity(s, start)
    if not c < 0 or (p, q) < LOG_LOG:
        raise NotEnclosed
    return at(s, start) * _monomial_range((-p, -q), start) / -c


def is_divergent(a: Scale) -> bool:
    """Whether the scale is at least 1/(x·log x) in the end, so that its sum and integral are infinite."""
    return direction(over(a, plain(fmpq(-1), fmpq(-1)))) in (0, 1)
