"""A function on a range of n as a short sum of monomials in n, log n, log log n, … times intervals.

Plain intervals forget that the n above and the n below are the same: they put log(n)/n on [N, ∞) in
[0, ∞]. A monomial remembers it, and is monotone from some point on, so its range is read off the ends.
A Series claims that for each n in its span some choice of coefficients gives the function's value.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from operator import add, sub
from typing import TypeAlias

from flint import arb, fmpq

from growthcheck.certified.intervals import INF, NOUGHT, ONE, ZERO, Interval, around
from growthcheck.formula.precision import cached_property

# Exponents are whole multiples of 1/GRAIN, since tuples of integers are quick to add, order and hash.
GRAIN = 720720**2 * 10**6
DEPTH = 5
MOST_TERMS = 4

Monomial: TypeAlias = tuple[int, ...]
Term: TypeAlias = tuple[Monomial, Interval]

CONSTANT: Monomial = (0,) * DEPTH
LEVELS: tuple[Monomial, ...] = tuple(tuple(GRAIN * (i == k) for i in range(DEPTH)) for k in range(DEPTH))


def times(a: Monomial, b: Monomial) -> Monomial:
    return tuple(map(add, a, b))


def over(a: Monomial, b: Monomial) -> Monomial:
    return tuple(map(sub, a, b))


def raised(a: Monomial, p: Fraction) -> Monomial | None:
    """The monomial to the power p, if the grain allows it."""
    top, bottom = p.numerator, p.denominator
    return None if any(e % bottom for e in a) else tuple([e // bottom * top for e in a])


class Span:
    """A range of n ≥ 1. Its `levels` are the ranges of n, log n, …, as far as these stay at least 1."""

    def __init__(self, n: Interval) -> None:
        self._ends = [(n.lo, n.hi)]
        while len(self._ends) < DEPTH and self._ends[-1][0] >= 3:
            first, last = self._ends[-1]
            self._ends.append((first.log(), last.log()))
        self.levels = [Interval(*ends) for ends in self._ends]
        self.is_tail = not n.hi.is_finite()
        self._ranges = {CONSTANT: ONE, **dict(zip(LEVELS, self.levels, strict=False))}

    @property
    def n(self) -> Series:
        return Series(self, ((LEVELS[0], ONE),))

    def range(self, monomial: Monomial) -> Interval:
        if monomial not in self._ranges:
            self._ranges[monomial] = self._range(monomial)
        return self._ranges[monomial]

    def _range(self, monomial: Monomial) -> Interval:
        powers = [(k, arb(fmpq(e, GRAIN))) for k, e in enumerate(monomial) if e]
        first = last = arb(1)
        for k, e in powers:
            first *= self._ends[k][0] ** e
            last *= self._ends[k][1] ** e
        slope = self._elasticity(powers)
        if slope.sign > 0:
            return Interval(first, INF if self.is_tail else last).nonnegative()
        if slope.sign < 0:
            return Interval(NOUGHT if self.is_tail else last, first).nonnegative()
        outermost = self.levels[powers[0][0]]
        run = Interval(NOUGHT, (outermost.hi / outermost.lo).log())
        return around(first) * (slope * run).exp()

    def _elasticity(self, powers: list[tuple[int, arb]]) -> Interval:
        """d log(monomial) / d log(x), for the fastest level x in the monomial."""
        (outermost, exponent), *inner = powers
        slope = around(exponent)
        for k, e in inner:
            term = around(e)
            for level in self.levels[outermost + 1 : k + 1]:
                term *= Interval(1 / level.hi, 1 / level.lo)
            slope += term
        return slope

    def log(self, monomial: Monomial) -> list[Term]:
        """The terms of a monomial's logarithm."""
        return [
            (inner, around(arb(fmpq(e, GRAIN))) * c)
            for k, e in enumerate(monomial)
            if e
            for inner, c in self._log_of_level(k)
        ]

    def _log_of_level(self, k: int) -> list[Term]:
        if k + 1 < len(self.levels):
            return [(LEVELS[k + 1], ONE)]
        if not self.is_tail:
            return [(CONSTANT, self.levels[k].log())]
        # Past the last level there is still the tangent: log x ≤ log a + x/a.
        a = self._ends[k][0]
        return [(LEVELS[k], Interval(NOUGHT, 1 / a)), (CONSTANT, around(a.log()))]

    def collect(self, terms: Iterable[Term]) -> Series | Interval:
        """The sum of the terms. Those beyond the first few are absorbed into the last one kept."""
        total: dict[Monomial, Interval] = {}
        for monomial, c in terms:
            total[monomial] = total[monomial] + c if monomial in total else c
        kept = sorted([term for term in total.items() if not term[1].is_zero], reverse=True)
        if len(kept) > MOST_TERMS:
            last = kept[MOST_TERMS - 1][0]
            kept[MOST_TERMS - 1 :] = [(last, self.quotient(kept[MOST_TERMS - 1 :], last))]
        if not kept:
            return ZERO
        return kept[0][1] if len(kept) == 1 and kept[0][0] == CONSTANT else Series(self, tuple(kept))

    def quotient(self, terms: Iterable[Term], divisor: Monomial) -> Interval:
        """The range of a sum of terms over a monomial."""
        first, *rest = [
            c if monomial == divisor else c * self.range(over(monomial, divisor)) for monomial, c in terms
        ]
        return sum(rest, first)


class Series:
    """Terms in falling order of growth, not all constant."""

    def __init__(self, span: Span, terms: tuple[Term, ...]) -> None:
        self.span, self.terms = span, terms

    def __repr__(self) -> str:
        return " + ".join(f"{c}·{tuple(e / GRAIN for e in monomial)}" for monomial, c in self.terms)

    @property
    def is_bounded(self) -> bool:
        """Whether no monomial grows without bound."""
        return self.terms[0][0] <= CONSTANT

    @cached_property
    def pivot(self) -> Term:
        """The term that dominates: on a tail the fastest, elsewhere the largest."""
        if self.span.is_tail or len(self.terms) == 1:
            return self.terms[0]
        return max(self.terms, key=lambda term: (abs(term[1]).hi * self.span.range(term[0]).hi).mid())

    @cached_property
    def cofactor(self) -> Interval:
        """The range of the series over its pivot's monomial."""
        return self.span.quotient(self.terms, self.pivot[0])

    @cached_property
    def range(self) -> Interval:
        termwise = self.span.quotient(self.terms, CONSTANT)
        if self.is_one_signed:
            return termwise
        return termwise.meet(self.cofactor * self.span.range(self.pivot[0]))

    @cached_property
    def signum(self) -> Interval:
        """An interval that holds a positive multiple of each value."""
        if self.is_one_signed:
            return sum((c for _, c in self.terms[1:]), self.terms[0][1])
        if self.range.sign or self.cofactor.sign:
            return self.range if self.range.sign else self.cofactor
        # A leading term that may vanish leaves the sign to the rest, if that is on the same side.
        lead, rest = self.terms[0][1], self.span.collect(self.terms[1:])
        signs = rest if isinstance(rest, Interval) else rest.signum
        is_same_side = min(lead.lo, signs.lo) >= NOUGHT or max(lead.hi, signs.hi) <= NOUGHT
        return lead + signs if is_same_side else self.cofactor

    @property
    def is_one_signed(self) -> bool:
        return all(c.lo >= NOUGHT for _, c in self.terms) or all(c.hi <= NOUGHT for _, c in self.terms)

    def factored(self) -> Series | Interval:
        """The series as a single term."""
        return self.span.collect([(self.pivot[0], self.cofactor)])

    def deviation(self) -> Series | Interval | None:
        """The u in pivot·(1 + u), if the pivot cannot vanish."""
        monomial, c = self.pivot
        if not c.sign:
            return None
        inverse = Interval(1 / c.hi, 1 / c.lo)
        return self.span.collect((over(m, monomial), d * inverse) for m, d in self.terms if m != monomial)

    def envelopes(self) -> tuple[Series | Interval, Series | Interval]:
        """The least and the greatest function that the series allows."""
        return (
            self.span.collect((monomial, around(c.lo)) for monomial, c in self.terms),
            self.span.collect((monomial, around(c.hi)) for monomial, c in self.terms),
        )


def terms_of(x: Series | Interval) -> tuple[Term, ...]:
    return x.terms if isinstance(x, Series) else ((CONSTANT, x),)
