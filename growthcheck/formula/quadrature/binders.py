"""Enclosures of sums, products and integrals in which every other name has a value.

A singular end of an integral is moved to infinity, and a product is taken through its logarithm.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from math import prod

from flint import acb, arb, ctx, fmpq

from growthcheck.formula import tree
from growthcheck.formula.functions import definition
from growthcheck.formula.precision import working_precision
from growthcheck.formula.quadrature import endless, terms
from growthcheck.formula.quadrature.alternation import alternates, with_signs_settled
from growthcheck.formula.quadrature.balls import NAN, OnBalls, on_balls
from growthcheck.formula.quadrature.effort import Divergent, Effort, NotEnclosed, Number, Spent
from growthcheck.formula.quadrature.tails import Tail
from growthcheck.formula.quadrature.terms import finite, on_reals
from growthcheck.formula.tree import BINDERS, INFINITY, ZERO, Formula, Unknown, symbol

GUARD_BITS = 64
LONGEST_END = 2048
FIRST_FACTORS = 256
LONGEST_DIFFERENTIATED = 120
_DEAR = {
    "zeta": 900,
    "polygamma": 300,
    "harmonic": 50,
    "binomial": 30,
    "erfc": 30,
    "LambertW": 30,
} | dict.fromkeys(("gamma", "factorial", "loggamma"), 10)


@dataclass(frozen=True)
class Point:
    """Values for some names."""

    values: Mapping[str, Number]
    effort: Effort

    def where(self, name: str, value: Number) -> Point:
        return replace(self, values={**self.values, name: value})

    def number(self, f: Formula) -> Number:
        """The value of f, which stays exact under the four operations."""
        if f.op == "number":
            return fmpq(*f.value.as_integer_ratio())
        if f.op == "symbol" and f.value in self.values:
            return self.values[f.value]
        if f.op in ("add", "mul"):
            parts = map(self.number, f.args)
            return sum(parts, fmpq(0)) if f.op == "add" else prod(parts, start=fmpq(1))
        if f.op == "pow" and f.args[1] == tree.MINUS_ONE:
            divisor = self.number(f.args[0])
            if not abs(arb(divisor)) > 0:
                raise NotEnclosed
            return 1 / divisor
        if f.op in BINDERS:
            return self._of_binder(f)
        return finite(on_reals(self.function(f, ""), 0))

    def function(self, f: Formula, name: str) -> OnBalls:
        """f as a function of one name, each call of which is paid for."""
        self.effort.spend(_operations(f))
        compiled = on_balls(f, name, self.values, lambda inner: self._nested(inner, name))
        cost = (1 + _operations(f) // 3) * (1 + ctx.prec // 512)

        def counted(z: acb, analytic: bool) -> acb:
            self.effort.spend(cost)
            return compiled(z, analytic)

        return counted

    def _nested(self, f: Formula, name: str) -> OnBalls:
        """A binder as a function of an outer name: sharp at a point, and merely bounded on a ball."""
        if name not in f.names:
            value = acb(self._of_binder(f))
            return lambda z, _: value

        if (written := self._written_out(f, name)) is not None:
            return self.function(written, name)

        def function(z: acb, analytic: bool) -> acb:
            if analytic or not z.real.rad() <= self.effort.tolerance(z.real):
                return self._mean_value(f, name, z, analytic)
            try:
                return acb(self.where(name, z.real)._of_binder(f))
            except Spent:
                raise
            except NotEnclosed:
                return NAN

        return function

    def _written_out(self, f: Formula, name: str) -> Formula | None:
        """A short sum or product, term by term, unless its ends move with this name."""
        term, low, high = f.args
        if f.op == "integral" or tree.is_endless(f) or name in low.names | high.names:
            return None
        first, last = _whole(self.number(low), "ceil"), _whole(self.number(high), "floor")
        if last - first >= terms.SHORT:
            return None
        self.effort.spend(max(last - first, 0) * term.size)
        each = (term.at(symbol(f.value), k) for k in range(first, last + 1))
        return (tree.add if f.op == "sum" else tree.mul)(*each)

    def _mean_value(self, f: Formula, name: str, z: acb, analytic: bool) -> acb:
        """An integral lies in its length times the convex hull of the values of its integrand."""
        if f.op != "integral" or tree.is_endless(f):
            return NAN
        f = tree.with_own_index(f, frozenset([name]))
        a, b = (self.function(end, name)(z, analytic) for end in f.args[1:])
        if not (a.is_finite() and b.is_finite()):
            return NAN
        self.effort.spend(_operations(f))
        inner = on_balls(f.args[0], f.value, {**self.values, name: z}, _refused)
        return (b - a) * inner(a.union(b), analytic)

    def _of_binder(self, f: Formula) -> arb:
        f = tree.with_own_index(f, frozenset(self.values))
        term, low, high = f.args
        if f.op == "integral":
            return self._integral(term, f.value, low, high)
        first = _whole(self.number(low), "ceil")
        last = None if high == INFINITY else _whole(self.number(high), "floor")
        return (self._sum if f.op == "sum" else self._product)(term, f.value, first, last)

    def _sum(self, term: Formula, name: str, first: int, last: int | None) -> arb:
        if last is not None and last < first:
            return arb(0)
        if alternates(term, name) and (last is None or last - first >= terms.SHORT):
            return self._in_pairs(term, name, first, last)
        if last is not None:
            return self._terms(term, name, first, last + 1, arb(0))

        def beyond(cut: int) -> arb:
            return endless.series(self._tail(name, cut), term)

        return endless.total(first, partial(self._terms, term, name), beyond, self.effort)

    def _terms(self, term: Formula, name: str, start: int, stop: int, size: arb) -> arb:
        is_smooth = not any(g.op in BINDERS and name in g.names for g in tree.nodes(term))
        with self._precision_for(start, stop):
            f = self.function(term, name)
            return terms.summed(f, start, stop - 1, self.effort, size.abs_lower(), is_smooth=is_smooth)

    def _in_pairs(self, term: Formula, name: str, first: int, last: int | None) -> arb:
        """An alternating sum, two terms at a time."""
        k = symbol(name)
        sizes = [with_signs_settled(term, k, parity=first + j) for j in (0, 1)]
        even, odd = (size.at(k, 2 * k + first + j) for j, size in enumerate(sizes))
        if alternates(even + odd, name):
            raise NotEnclosed
        if last is not None:
            pairs, is_odd = divmod(last - first + 1, 2)
            return self._sum(even + odd, name, 0, pairs - 1) + self._sum(
                even, name, pairs, pairs + is_odd - 1
            )

        is_smooth = sizes[0] == -sizes[1] and _operations(even) <= LONGEST_DIFFERENTIATED

        def beyond(cut: int) -> arb:
            return endless.paired_series(self._tail(name, cut), even, odd, is_smooth=is_smooth)

        return endless.total(0, partial(self._terms, even + odd, name), beyond, self.effort)

    def _product(self, term: Formula, name: str, first: int, last: int | None) -> arb:
        """The first factors as they are, whatever their signs, and the others through their logarithms."""
        if last is not None and last < first:
            return arb(1)
        f, rest = self.function(term, name), first + FIRST_FACTORS
        indices = range(first, rest if last is None else min(rest, last + 1))
        head = finite(prod((finite(on_reals(f, k)) for k in indices), start=arb(1)))
        try:
            return finite(head * self._sum(tree.log(term), name, rest, last).exp())
        except Divergent as divergence:
            # The partial products have a limit if they tend to 0, or if a factor is 0.
            if divergence.side <= 0 or not abs(head) > 0:
                raise NotEnclosed from None
            # The proof may count the factors in pairs.
            self._sum(tree.log(term), name, rest, abs(rest) + 2 * _whole(divergence.start, "ceil"))
            raise Divergent("a product", divergence.start) from None

    def _integral(self, term: Formula, name: str, low: Formula, high: Formula) -> arb:
        x = symbol(name)
        if low == -INFINITY and high == INFINITY:
            return self._integral(term, name, low, ZERO) + self._integral(term, name, ZERO, high)
        if low == -INFINITY:
            return self._integral(term.at(x, -x), name, -high, INFINITY)
        if high == INFINITY:
            far = 2 * _whole(arb(self.number(low)).abs_upper(), "ceil") + 1
            return self._to_infinity(term, name, far) + self._integral(term, name, low, tree.number(far))
        return self._between(term, name, self.number(low), self.number(high))

    def _between(self, term: Formula, name: str, a: Number, b: Number) -> arb:
        """A finite range, in which the integrand may be singular at the ends and at 0."""
        f, length = self.function(term, name), arb(b - a)
        if length.is_zero():
            return length
        if a * b < 0 and not self._is_bounded_near(f, arb(0), length):
            return self._between(term, name, a, fmpq(0)) + self._between(term, name, fmpq(0), b)
        if all(self._is_bounded_near(f, arb(end), length) for end in (a, b)):
            return self._proper(term, name, a, b)
        if length.contains(0):
            raise NotEnclosed
        middle = (a + b) / 2
        return self._from_end(term, name, a, middle) - self._from_end(term, name, b, middle)

    def _is_bounded_near(self, f: OnBalls, x: arb, length: arb) -> bool:
        scale = min(length.abs_upper(), x.abs_lower()) if abs(x) > 0 else length
        return bool(on_reals(f, x + arb(0, self.effort.tolerance(scale))).is_finite())

    def _proper(self, term: Formula, name: str, a: Number, b: Number, tolerance: arb | None = None) -> arb:
        return terms.integral(self.function(term, name), arb(a), arb(b), self.effort, tolerance)

    def _from_end(self, term: Formula, name: str, end: Number, middle: Number) -> arb:
        """The integral from an end that may be singular. x = end + length/y takes it to infinity."""
        if self._is_bounded_near(self.function(term, name), arb(end), arb(middle - end)):
            return self._proper(term, name, end, middle)
        y, origin, length = symbol(name), *(symbol(Unknown(letter, name)) for letter in "ah")
        there = self.where(origin.value, end).where(length.value, middle - end)
        return there._to_infinity(term.at(y, origin + length / y) * length * y**-2, name, 1)

    def _to_infinity(self, term: Formula, name: str, start: int) -> arb:
        def between(a: int, b: int, size: arb) -> arb:
            with self._precision_for(a, b):
                tolerance = None if size.is_zero() else self.effort.tolerance(size)
                return self._proper(term, name, fmpq(a), fmpq(b), tolerance)

        return endless.total(
            start, between, lambda cut: endless.integral(self._tail(name, cut), term), self.effort
        )

    def _precision_for(self, *ends: int) -> AbstractContextManager[None]:
        """Enough bits to tell the integers between the ends apart."""
        return working_precision(
            max(ctx.prec, self.effort.bits + GUARD_BITS + max(map(int.bit_length, ends)))
        )

    def _tail(self, name: str, cut: int) -> Tail:
        return Tail(name, arb(cut), self.number, lambda f: self.function(f, name), self.effort)


@lru_cache(maxsize=4096)
def _operations(f: Formula) -> int:
    """The work of one evaluation. A definition may repeat an argument, so this can be far above the size."""
    inner = definition(f)
    return _operations(inner) if inner else _DEAR.get(f.op, 1) + sum(map(_operations, f.args))


def _refused(_: Formula) -> OnBalls:
    return lambda z, analytic: NAN


def _whole(x: Number, way: str) -> int:
    """The floor or the ceiling of x, if it is plain and of modest length."""
    if not abs(arb(x)) < arb(2) ** LONGEST_END:
        raise NotEnclosed
    rounded = x.floor() if way == "floor" else x.ceil()
    if isinstance(rounded, arb):
        if not rounded.is_exact():
            raise NotEnclosed
        return int(rounded.fmpz())
    return int(rounded)
