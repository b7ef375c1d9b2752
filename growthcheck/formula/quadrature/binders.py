"""Enclosures of sums, products and integrals in which every other name has a value.

An infinite range is cut where the expansion of its tail is sharp enough, and a singular end of an integral
is first moved to infinity.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from math import prod

from flint import acb, arb, ctx, fmpq

from growthcheck.formula import tree
from growthcheck.formula.precision import working_precision
from growthcheck.formula.quadrature import scales, terms
from growthcheck.formula.quadrature.balls import NAN, OnBalls, on_balls
from growthcheck.formula.quadrature.effort import Divergent, Effort, NotEnclosed, Number, Spent
from growthcheck.formula.quadrature.tails import Expansion, Tail
from growthcheck.formula.quadrature.terms import finite, on_reals
from growthcheck.formula.tree import BINDERS, INFINITY, Formula, Unknown, symbol

GUARD_BITS = 64
LONGEST_END = 2048
FIRST_FACTORS = 256
CUTS = (4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 512, 1024)
"""An infinite range is cut at 2 to these powers, one after another."""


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
            if not abs(divisor) > 0:
                raise NotEnclosed
            return 1 / divisor
        if f.op in BINDERS:
            return self._of_binder(f)
        return finite(on_reals(self.function(f, ""), 0))

    def function(self, f: Formula, name: str) -> OnBalls:
        """f as a function of one name, each call of which is paid for."""
        self.effort.spend(f.size)
        compiled = on_balls(f, name, self.values, lambda inner: self._nested(inner, name))
        cost = (1 + f.size // 3) * (1 + ctx.prec // 512)

        def counted(z: acb, analytic: bool) -> acb:
            self.effort.spend(cost)
            return compiled(z, analytic)

        return counted

    def _nested(self, f: Formula, name: str) -> OnBalls:
        """A binder as a function of an outer name. It has a value at a point, and is no more than bounded
        on a ball."""
        if name not in f.names:
            value = acb(self._of_binder(f))
            return lambda z, _: value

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

    def _mean_value(self, f: Formula, name: str, z: acb, analytic: bool) -> acb:
        """An integral lies in its length times the convex hull of the values of its integrand."""
        if f.op != "integral" or tree.is_endless(f):
            return NAN
        f = tree.with_own_index(f, frozenset([name]))
        a, b = (self.function(end, name)(z, analytic) for end in f.args[1:])
        if not (a.is_finite() and b.is_finite()):
            return NAN
        self.effort.spend(f.size)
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
        if _alternates(term, name) and (last is None or last - first >= terms.SHORT):
            return self._in_pairs(term, name, first, last)
        is_smooth = not any(g.op in BINDERS and name in g.names for g in tree.nodes(term))

        def between(a: int, b: int, size: arb) -> arb:
            with working_precision(max(ctx.prec, self._bits_for(max(abs(a), abs(b)).bit_length()))):
                f = self.function(term, name)
                return terms.summed(f, a, b, self.effort, size.abs_lower(), is_smooth=is_smooth)

        if last is not None:
            return between(first, last, arb(0))
        return self._without_end(term, name, first, lambda a, b, size: between(a, b - 1, size), is_sum=True)

    def _in_pairs(self, term: Formula, name: str, first: int, last: int | None) -> arb:
        """An alternating sum, two terms at a time. That keeps the value of a series whose terms vanish."""
        even, odd = (_on_every_other(term, name, first + j) for j in (0, 1))
        if _alternates(even + odd, name):
            raise NotEnclosed
        if last is not None:
            pairs, is_odd = divmod(last - first + 1, 2)
            single = self._sum(even, name, pairs, pairs) if is_odd else arb(0)
            return self._sum(even + odd, name, 0, pairs - 1) + single
        for cut in CUTS:
            with suppress(_Unexpanded):
                tail, expansion = self._expanded(even, name, 2**cut)
                directions = [scales.direction(scale) for _, scale in expansion]
                if all(way == -1 for way in directions):
                    return self._sum(even + odd, name, 0, None)
                if tail.sign(expansion) and directions[0] in (0, 1):
                    raise Divergent("a series")
        raise NotEnclosed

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
            # Partial products that tend to 0 have a limit.
            is_unbounded = divergence.side > 0 and abs(head) > 0
            raise (Divergent("a product") if is_unbounded else NotEnclosed) from None

    def _integral(self, term: Formula, name: str, low: Formula, high: Formula) -> arb:
        x = symbol(name)
        if low == -INFINITY:
            middle = tree.ZERO if high == INFINITY else high
            left = self._integral(term.at(x, -x), name, -middle, INFINITY)
            return left + self._integral(term, name, middle, high) if high == INFINITY else left
        a = self.number(low)
        if high == INFINITY:
            middle = 2 * _whole(arb(abs(a)).upper(), "ceil") + 1
            far = self._to_infinity(term, name, middle)
            return self._integral(term, name, low, tree.number(middle)) + far
        b = self.number(high)
        if a == b:
            return arb(0)
        f = self.function(term, name)
        if a * b < 0 and not self._is_bounded_near(f, arb(0), arb(b - a)):
            return self._integral(term, name, low, tree.ZERO) + self._integral(term, name, tree.ZERO, high)
        if all(self._is_bounded_near(f, arb(end), arb(b - a)) for end in (a, b)):
            return self._proper(term, name, a, b)
        if not abs(b - a) > 0:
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
            with working_precision(max(ctx.prec, self._bits_for(b.bit_length()))):
                return self._proper(
                    term, name, fmpq(a), fmpq(b), self.effort.tolerance(size) if size else None
                )

        return self._without_end(term, name, start, between, is_sum=False)

    def _bits_for(self, end_bits: int) -> int:
        if end_bits > LONGEST_END:
            raise NotEnclosed
        return self.effort.bits + GUARD_BITS + end_bits

    def _without_end(
        self, term: Formula, name: str, start: int, between: Callable[[int, int, arb], arb], *, is_sum: bool
    ) -> arb:
        """A series or integral from `start` on, given those `between` two cuts. The sharpest that was found."""
        cuts = [cut for cut in (max(start, 0) + 2**bits for bits in CUTS) if cut >= start + start // 16]
        cuts = cuts or [2 * start]
        best, done, reached = None, arb(0), start
        for cut in cuts:
            try:
                rest = self._beyond(term, name, cut, is_sum=is_sum)
                done, reached = done + between(reached, cut, done), cut
            except _Unexpanded:
                continue
            except NotEnclosed as stop:
                if best is None or isinstance(stop, Divergent):
                    raise
                break
            total = done + rest
            best = total if best is None or total.rad() < best.rad() else best
            if rest.rad() <= max(self.effort.tolerance(total), done.rad()):
                break
        if best is None:
            raise NotEnclosed
        return best

    def _expanded(self, term: Formula, name: str, cut: int) -> tuple[Tail, Expansion]:
        tail = Tail(name, arb(cut), self.number, lambda f: self.function(f, name), self.effort)
        try:
            return tail, tail.expansion(term)
        except Spent:
            raise
        except NotEnclosed:
            raise _Unexpanded from None

    def _beyond(self, term: Formula, name: str, cut: int, *, is_sum: bool) -> arb:
        """The part from the cut on. The sum of falling terms exceeds their integral by at most the first."""
        tail, expansion = self._expanded(term, name, cut)
        if (side := tail.sign(expansion)) and scales.is_divergent(expansion[0].scale):
            raise Divergent("a series" if is_sum else "an integral", side)

        def of_scale(scale: scales.Scale) -> arb:
            return scales.integral(scale, tail.start) + (scales.range_of(scale, tail.start) if is_sum else 0)

        try:
            return finite(sum((c * of_scale(scale) for c, scale in expansion), arb(0)))
        except NotEnclosed:
            raise _Unexpanded from None


class _Unexpanded(NotEnclosed):
    """This tail has no bound. A later one may."""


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
        return int(rounded.unique_fmpz())
    return int(rounded)


def _is_sign(f: Formula, name: str) -> bool:
    return f.op == "pow" and f.args[0].op == "number" and f.args[0].value < 0 and name in f.args[1].names


def _alternates(term: Formula, name: str) -> bool:
    return any(_is_sign(g, name) for g in tree.nodes(term))


def _on_every_other(term: Formula, name: str, first: int) -> Formula:
    """The term at first + 2k, with the sign of each negative number to the power ±k + j settled."""
    k = symbol(name)

    def settled(f: Formula) -> Formula:
        if f.op in BINDERS or not f.holds(k):
            return f
        if _is_sign(f, name) and (parity := _parity(f.args[1], k, first)) is not None:
            size = tree.ONE if f.args[0] == tree.MINUS_ONE else (-f.args[0]) ** f.args[1]
            return size * (1 - 2 * parity)
        return tree.rebuild(f, tuple(map(settled, f.args)))

    return settled(term).at(k, 2 * k + first)


def _parity(f: Formula, k: Formula, of_k: int) -> int | None:
    """The parity of a polynomial in k with whole coefficients."""
    if f == k or tree.is_whole(f):
        return int(of_k if f == k else f.value) % 2
    parities = [parity for arg in f.args if (parity := _parity(arg, k, of_k)) is not None]
    if f.op not in ("add", "mul") or len(parities) < len(f.args):
        return None
    return sum(parities) % 2 if f.op == "add" else min(parities)
