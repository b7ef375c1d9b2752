"""The side conditions of the lemmas: what is at least 1, what stays away from 1, and what is at most what."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from growthcheck.asymptotics.expander import is_quotable
from growthcheck.asymptotics.magnitudes.inequalities import Inequalities
from growthcheck.asymptotics.magnitudes.ordering import Ordering
from growthcheck.asymptotics.magnitudes.terms import (
    UNIT,
    Magnitude,
    may_vanish,
)
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.unknowns import choices, is_constant
from growthcheck.asymptotics.work import Exhausted, Undecided
from growthcheck.formula.conditions import Comparison, GrowthCondition
from growthcheck.formula.tree import (
    ONE,
    TWO,
    ZERO,
    Formula,
    add,
    difference,
    exp,
    is_finite_sum,
    mul,
    number,
)

ABOVE_ONE = number(1 + Fraction(1, 10**6))
"""A logarithm is of the order max(1, log u) once u is at least some constant above 1."""


class Signed(NamedTuple):
    """The magnitude of |f|, and the weak sign of f; None if that is not known."""

    sign: int | None
    terms: Magnitude


class SideConditions(ABC):
    """Inequalities for all values of the `letters` within their `bounds` and `orders`, once n is large."""

    def __init__(
        self,
        prover: Prover,
        letters: frozenset[str],
        bounds: Sequence[Comparison],
        orders: Sequence[GrowthCondition],
    ) -> None:
        self.prover, self.letters, self.bounds, self.orders = prover, letters, tuple(bounds), tuple(orders)
        self.pointwise = Inequalities(prover, letters, bounds)
        self.order = Ordering(prover, letters)

    @abstractmethod
    def signed(self, f: Formula) -> Signed: ...

    def magnitude(self, f: Formula) -> Magnitude:
        """The magnitude of an explicit formula that is never negative. Raises `Undecided` for any other.

        >>> from growthcheck.asymptotics import sole_prover
        >>> from growthcheck.asymptotics.magnitudes.lemmas import Estimator
        >>> from growthcheck.formula.tree import N, symbol
        >>> Estimator(sole_prover(), frozenset("p")).magnitude((3 * symbol("p") + 5) * N)
        (mul(n, p), n)
        """
        sign, terms = self.signed(f)
        if terms and sign != 1:
            raise Undecided(
                *((f, " was") if is_quotable(f) else ("a term was",)), " not shown to be positive"
            )
        return terms

    def is_fixed(self, f: Formula) -> bool:
        return f.names.isdisjoint(self.letters) and is_constant(f)

    def is_at_most(self, a: Formula, b: Formula, *, strict: bool = False) -> bool:
        """Whether a ≤ b for all large n: by the bounds, or since a is of smaller order."""
        if self.pointwise.is_at_most(a, b, strict=strict):
            return True
        if self.letters.isdisjoint(a.names | b.names) or not (self.orders or a == ZERO):
            return False
        try:
            with self.prover.oracle.closing():
                small, large = self.signed(a).terms, self.magnitude(b)
                is_zero = strict and may_vanish(large)
                return bool(large) and not is_zero and replace(self.order).is_below(small, large, strict=True)
        except Exhausted:
            raise
        except Undecided:
            return False

    def shows(self, a: Formula, b: Formula, *, strict: bool = False) -> bool:
        """`is_at_most` with no case split, and with the rules of shape for a ≤ b where a is 0 or 1."""
        with suppress(Undecided), self.prover.oracle.closing():
            if a == ONE and not strict:
                return self.is_at_least_one(b)
            return (a == ZERO and not strict and self.signed(b).sign == 1) or self.is_at_most(
                a, b, strict=strict
            )
        return False

    def is_at_least_one(self, u: Formula) -> bool:
        return self._clears(u, ONE)

    def is_above_one(self, u: Formula) -> bool:
        """Whether u is at least some constant above 1."""
        return self._clears(u, ABOVE_ONE)

    def _clears(self, u: Formula, level: Formula) -> bool:
        """Whether u ≥ 1, or is bounded away from 1 if the level is above it: by its shape, or outright."""
        if self.is_fixed(u):
            return self.pointwise.is_at_most(ONE, u, strict=level != ONE)
        is_open = not u.names.isdisjoint(self.letters) or bool(choices(u))
        return (is_open and self._clears_by_shape(u, level)) or self.is_at_most(level, u)

    def _clears_by_shape(self, u: Formula, level: Formula) -> bool:
        def is_firm(g: Formula) -> bool:
            """Whether g ≥ 0, and is ≳ 1 if the level asks for that."""
            with suppress(Undecided):
                terms = self.magnitude(g)
                return level == ONE or self.order.is_below((UNIT,), terms)
            return False

        match u.op, u.args:
            case "exp", (g,):
                return is_firm(g)
            case "pow", (base, k) if len(list(factors_of(u))) == 1:
                return (is_firm(k) and self._clears(base, level)) or (
                    is_firm(-k) and self._reaches(base, level)
                )
            case "mul" | "pow", _:
                return self._product_clears(list(factors_of(u)), level)
            case "add", summands if all(self.signed(g).sign == 1 for g in summands):
                ones = [i for i, g in enumerate(summands) if self.is_at_least_one(g)]
                return any(is_firm(add(*summands[:i], *summands[i + 1 :])) for i in ones) or any(
                    self._clears(summands[i], level) for i in ones
                )
            case "ceil", (g,):
                return self.is_at_most(ZERO, g, strict=True) if level == ONE else self._clears(g, level)
            case "floor" | "factorial", (g,):
                return self.is_at_least_one(g) if level == ONE else self.is_at_most(TWO, g)
            case "max" | "min", args:
                return (any if u.op == "max" else all)(self._clears(g, level) for g in args)
            case "binomial", (p, k):
                margin = ZERO if level == ONE else ONE
                return self.is_at_most(margin, k) and self.is_at_most(margin, difference(p, k))
            case "sum", _ if found := partial_row(u):
                return all(map(self.is_at_least_one, found))
        return False

    def _reaches(self, u: Formula, level: Formula) -> bool:
        """Whether 1/u clears the level."""
        if u.op == "exp":
            return self._clears(exp(-u.args[0]), level)
        return self.is_at_most(ZERO, u, strict=True) and self.is_at_most(u, 1 / level)

    def _product_clears(self, factors: list[Formula], level: Formula) -> bool:
        """A factor that may be below 1 is lifted by another, as in e·n/d."""
        constant = mul(*filter(self.is_fixed, factors))
        factors = [constant, *(g for g in factors if not self.is_fixed(g))]
        large = [g for g in factors if self.is_at_least_one(g)]
        small = [g for g in factors if g not in large]
        if not small:
            return any(self._clears(g, level) for g in large)
        for i, lift in enumerate(large):
            if self.pointwise.is_at_most(ONE, group := mul(lift, *small)):
                others = large[:i] + large[i + 1 :]
                if self.pointwise.is_at_most(level, group) or any(self._clears(g, level) for g in others):
                    return True
        return False


def factors_of(f: Formula) -> Iterator[Formula]:
    """The factors of a product, with whole powers of products taken apart."""
    if f.op == "mul":
        for g in f.args:
            yield from factors_of(g)
    elif f.op == "pow" and f.args[1] == -ONE and f.args[0].op == "mul":
        for g in f.args[0].args:
            yield from factors_of(1 / g)
    elif f.op == "pow" and f.args[1] == -ONE and f.args[0].op == "pow":
        yield from factors_of(f.args[0].args[0] ** -f.args[0].args[1])
    else:
        yield f


def partial_row(f: Formula) -> tuple[Formula, Formula] | None:
    """(p, d) if f is the sum of binomial(p, j) over j from 0 to d."""
    summand, first, last = f.args
    is_row = summand.op == "binomial" and summand.args[1].op == "symbol" and summand.args[1].value == f.value
    return (
        (summand.args[0], last)
        if is_row and is_finite_sum(f) and first == ZERO and f.value not in summand.args[0].names
        else None
    )
