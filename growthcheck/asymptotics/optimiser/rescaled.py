"""The leading constants of a minimum whose orders are known: V for the value, and z for the place.

With x = c·z, each summand over V tends to a function of c, most often a power, or jumps between 0 and ∞ at
some c, as an exponential does. Such a jump is a *wall*, and so is the top of the range. What is left is to
make the sum of the limits least between the walls. The summands that hold an inner variable count as one, at
their least. If all limits are constant, the slopes are rescaled in the same way.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from growthcheck.asymptotics.magnitudes.crossings import Chart, exponentials, is_regular
from growthcheck.asymptotics.magnitudes.optima import Bracket, bracket, distributed, optimum
from growthcheck.asymptotics.magnitudes.places import presses_on_the_top, signed_slope
from growthcheck.asymptotics.magnitudes.terms import UNIT, Exponent, Term, total, written_exponent
from growthcheck.asymptotics.magnitudes.writing import written
from growthcheck.asymptotics.optimiser.problem import Optimum, Place, Precision
from growthcheck.asymptotics.optimiser.zoom import NoLimit, Slope, Wall, Zoom
from growthcheck.asymptotics.work import attempt
from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.functions import opened
from growthcheck.formula.precision import cached_property
from growthcheck.formula.tree import ONE, ZERO, Formula, add, log


class Rescaled(Zoom):
    @property
    def has_symbolic_balance(self) -> bool:
        """Whether the leading constant would be a function of the exponents, which no one would quote."""
        indices = [k for _, k in self._indices]
        return _are_symbolic(indices) and {-1, 1} <= set(map(self.order.sign, indices))

    @property
    def has_exponentials(self) -> bool:
        return len(self._indices) < len(self._summands)

    def optimum(self) -> Optimum:
        """Limits that are all constant may fix only the value, and two walls that meet fix only the place."""
        walls = [*self.top, *self._walls()]
        for low, high in ((a, b) for a, b in permutations(walls, 2) if a.side < b.side):
            if low.steep and high.steep and self.p.prover.sign(high.c - low.c) == 0:
                return Optimum(self.orders.rough().value, self._sharply(low.c))
            if self.side(high.c, low.c) < 0:
                raise NoLimit
        if not (limits := [self._limit_of(g, k) for g, k in self._indices]):
            raise NoLimit
        slopes = [slope for _, slope in limits if slope]
        c = self.lowest(slopes, walls) if slopes else ONE
        least = add(*(limit for limit, _ in limits)).at(self.c, c)
        near_one = self.p.between(1 - 1 / self.p.slack, 1 + 1 / self.p.slack)
        return Optimum(least * self._V * near_one, self._sharply(c) if slopes else self._place_on_a_plain())

    def _sharply(self, c: Formula) -> Place:
        return Place(c * self.point, Precision.SHARP)

    @cached_property
    def _V(self) -> Formula:
        return written(self.orders.e, self.orders.value.low)

    @cached_property
    def _summands(self) -> list[tuple[Formula, Bracket]]:
        """Those that are not negligible at the place, with their orders."""
        e, span, inner, summands = self.orders.e, self.p.over.span, self.p.inner, distributed(self.p.f)
        joint = [g for g in summands if inner and inner.name in g.names]
        found = [(g, bracket(e, e.magnitude(g), [span])) for g in summands if g not in joint]
        if inner and joint:
            found.append((add(*joint), optimum(e, add(*joint), [(inner.span, 1)], others=[span])))
        V = self.orders.value.low
        return [(g, ends) for g, ends in found if ends.high is None or not self.is_negligible(ends.high, V)]

    @cached_property
    def _indices(self) -> list[tuple[Formula, Exponent]]:
        """The summands without an exponential, each with a guess at its power of c."""
        found = []
        for g, (_, high) in self._summands:
            if high is None:
                raise NoLimit
            if not exponentials(high, self.x):
                found.append((g, self.index(high, self.orders.value.low)))
        return found

    def _limit_of(self, g: Formula, k: Exponent) -> tuple[Formula, Slope | None]:
        """The limit of g/V, and its slope unless it is constant.

        A monotone summand converges uniformly, if its limit is continuous up to the end of the range.
        """
        a, c = written_exponent(k), self.c

        def coefficient(x: Formula, c: Formula) -> Formula:
            return self.limit(replace(self.p, f=g).at(x) / (c**a * self._V))

        if self.p.box.real.trend(g, self.p.over.name) is None:
            raise NoLimit
        A = coefficient(c * self.point, c)
        if any(
            self.p.prover.sign(coefficient(self.p.over.high, top.c) - A.at(c, top.c)) != 0 for top in self.top
        ):
            raise NoLimit
        if not A.holds(c):
            sign = self.order.sign(k)
            return A * c**a, Slope(sign, sign * a * A, a) if sign else None
        with suppress(NotSmooth):
            sign = self.side(slope := c * derivative(A * c**a, c.value), ZERO)
            return A * c**a, Slope(sign, sign * slope, ZERO)
        raise NoLimit

    def _walls(self) -> Iterator[Wall]:
        for g, ends in self._summands:
            if g not in dict(self._indices):
                if not ends.is_tight:
                    raise NoLimit
                V = self.orders.value.low
                yield from (self._wall(t) for t in ends.low if not self.is_negligible((t,), V))

    def _wall(self, t: Term) -> Wall:
        """For t = R·exp(H), with R like a power of x, and H a multiple of x^b that is unbounded at z.

        Then log(t/V) is H(z)·c^b − log(V/R(z)) + O(1), which changes sign at one c.
        """
        fast = exponentials([t], self.x)
        if len(fast) != 1 or not is_regular(rest := t.without(fast[0]), self.x):
            raise NoLimit
        chart, k = Chart.of(fast[0], self.x), t.exponent(fast[0])
        size = self.at_place(chart.atom.size)
        if not self.order.is_below((UNIT,), size, strict=True):
            raise NoLimit
        H = written_exponent(k) * chart.atom.formula.args[0].at(self.x.formula, self.point)
        ratio = self.limit(log(self._V / written(self.orders.e, self.at_place((rest,)))) / H)
        steep = self.p.over.whole and self.order.is_below(self.z, size)
        return Wall(ratio ** (1 / written_exponent(chart.b)), self.order.sign(k * chart.b), steep)

    def _place_on_a_plain(self) -> Place:
        """Where the value hardly moves with c."""
        with attempt():
            if self.top and presses_on_the_top(self.orders.e, self.p.f, self.orders.moves, self.p.over.span):
                return self._sharply(self.top[0].c)
        with attempt():
            return self._sharply(self.lowest(list(self._slopes()), self.top))
        return Place(self.point, Precision.ROUGH)

    def _slopes(self) -> Iterator[Slope]:
        """The limits of the derivatives. Their orders dominate them, so their integrals converge too."""
        if self.p.inner:
            raise NoLimit
        e, span, x, c = self.orders.e, self.p.over.span, self.x, self.c
        orders = [(g, *signed_slope(e, g, span)) for g in distributed(self.p.f) if g.holds(x.formula)]
        whole = bracket(e, total(terms for _, _, terms in orders), [span])
        if not whole.is_tight or exponentials(whole.low, x):
            raise NoLimit
        level = self.at_place(whole.low)
        for g, sign, terms in orders:
            if sign is None:
                raise NoLimit
            if not self.is_negligible(terms, level):
                a = written_exponent(k := self.index(terms, level))
                if _are_symbolic([k]):
                    raise NoLimit
                slope = derivative(opened(g), span.name).at(x.formula, c * self.point)
                yield Slope(sign, self.limit(sign * slope / (c**a * written(e, level))), a)


def _are_symbolic(exponents: list[Exponent]) -> bool:
    return any(written_exponent(k).op != "number" for k in exponents)
