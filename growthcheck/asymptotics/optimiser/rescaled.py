"""The leading constants of a minimum whose orders are known: V for the value, and z for the place.

With x = c·z, each summand over V tends to a function of c, most often a power, or jumps between 0 and ∞ at
some c, as an exponential does. Such a jump is a *wall*, and so is the top of the range. What is left is to
make the sum of the limits least between the walls. The summands that hold an inner variable count as one, at
their least.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import NamedTuple

from growthcheck.asymptotics.growth import growth
from growthcheck.asymptotics.magnitudes.algebra import substituted
from growthcheck.asymptotics.magnitudes.crossings import Chart, branches, exponentials, is_regular
from growthcheck.asymptotics.magnitudes.optima import Bracket, bracket, distributed, letter, optimum
from growthcheck.asymptotics.magnitudes.ordering import Ordering
from growthcheck.asymptotics.magnitudes.places import presses_on_the_top
from growthcheck.asymptotics.magnitudes.terms import (
    UNIT,
    Exponent,
    Letter,
    Magnitude,
    Term,
    lowest_terms,
    total,
    written_exponent,
)
from growthcheck.asymptotics.magnitudes.writing import written
from growthcheck.asymptotics.optimiser.orders import Orders
from growthcheck.asymptotics.optimiser.problem import Optimum, Place, Precision, Problem
from growthcheck.asymptotics.work import Undecided, attempt
from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.precision import cached_property
from growthcheck.formula.tree import ONE, ZERO, Formula, Unknown, add, log, symbol


class NoLimit(Undecided):
    def __init__(self) -> None:
        super().__init__("the rescaled objective was not shown to have a plain limit")


class Limit(NamedTuple):
    """A·c^a, which is constant or strictly monotone. It is a power unless A holds c."""

    A: Formula
    a: Formula
    trend: int


class Wall(NamedTuple):
    """A value of c that the optimum cannot exceed (side 1), or fall short of (−1).

    It is `steep` if the rounding of a whole x is felt at it.
    """

    c: Formula
    side: int
    steep: bool = False


@dataclass(frozen=True)
class Rescaled:
    """A minimum whose place z exceeds the lower end by an unbounded factor, so that a whole x can be rounded.

    The prover of `p` splits no cases, and the members raise `Undecided` where they do not apply.
    """

    p: Problem
    orders: Orders
    z: Magnitude
    point: Formula  # z as a formula

    @property
    def has_symbolic_balance(self) -> bool:
        """Whether the leading constant would be a function of the exponents, which no one would quote."""
        indices = [k for _, k in self._indices]
        is_symbolic = any(written_exponent(k).op != "number" for k in indices)
        return is_symbolic and {-1, 1} <= set(map(self._order.sign, indices))

    def optimum(self) -> Optimum:
        """Limits that are all constant may fix only the value, and two walls that meet fix only the place."""
        walls = list(self._walls())
        for low, high in ((a, b) for a, b in permutations(walls, 2) if a.side < b.side):
            if low.steep and high.steep and self.p.prover.sign(high.c - low.c) == 0:
                return Optimum(self.orders.rough().value, Place(low.c * self.point, Precision.SHARP))
            if self._side(high.c, low.c) < 0:
                raise NoLimit
        if not (limits := [self._limit_of(g, k) for g, k in self._indices]):
            raise NoLimit
        moving = [limit for limit in limits if limit.trend]
        c = self._best(moving, walls) if moving else ONE
        least = add(*(A * self._c**a for A, a, _ in limits)).at(self._c, c)
        near_one = self.p.between(1 - 1 / self.p.slack, 1 + 1 / self.p.slack)
        place = Place(c * self.point, Precision.SHARP) if moving else self._place_on_a_plain()
        return Optimum(least * self._V * near_one, place)

    def _place_on_a_plain(self) -> Place:
        """Where the value hardly moves with c."""
        with attempt():
            if self._top and presses_on_the_top(self.orders.e, self.p.f, self.orders.moves, self.p.over.span):
                return Place(self._top * self.point, Precision.SHARP)
        return Place(self.point, Precision.ROUGH)

    def _best(self, limits: Sequence[Limit], walls: Sequence[Wall]) -> Formula:
        """Where the sum of the limits turns, or the wall that it meets before that."""
        trends = {limit.trend for limit in limits}
        c = self._turn(limits) if len(trends) == 2 else None
        for wall in walls:
            if self._side(c, wall.c) == wall.side if c else -wall.side in trends:
                c = wall.c
        if c is None:
            raise NoLimit
        return c

    def _turn(self, limits: Sequence[Limit]) -> Formula:
        """Where A·c^a + B·c^b is least, for b < 0 < a."""
        exponents = {limit.a: limit.trend for limit in limits}
        if len(exponents) != 2 or any(limit.A.holds(self._c) for limit in limits):
            raise NoLimit
        b, a = sorted(exponents, key=exponents.__getitem__)
        B, A = (add(*(limit.A for limit in limits if limit.a == k)) for k in (b, a))
        return (-b * B / (a * A)) ** (1 / (a - b))

    def _side(self, a: Formula, b: Formula) -> int:
        """The sign of a − b, for two constants that differ."""
        least, most = self.p.prover.signs(a - b)
        if not least == most != 0:
            raise NoLimit
        return least

    # What becomes of the summands.

    @cached_property
    def _summands(self) -> list[tuple[Formula, Bracket]]:
        """Those that are not negligible at the place, with their orders."""
        e, span, inner, summands = self.orders.e, self.p.over.span, self.p.inner, distributed(self.p.f)
        joint = [g for g in summands if inner and inner.name in g.names]
        found = [(g, bracket(e, e.magnitude(g), [span])) for g in summands if g not in joint]
        if inner and joint:
            found.append((add(*joint), optimum(e, add(*joint), [(inner.span, 1)], others=[span])))
        return [(g, ends) for g, ends in found if ends.high is None or not self._is_negligible(ends.high)]

    @cached_property
    def _indices(self) -> list[tuple[Formula, Exponent]]:
        """A guess at the power of x in each summand without an exponential."""
        found = []
        for g, (_, high) in self._summands:
            if high is None:
                raise NoLimit
            if not exponentials(high, self._x):
                level = (t for t in total(branches(self._order, high, self._x)) if self._is_level(t))
                found.append((g, next((lowest_terms(t.exponent(self._x)) for t in level), 0)))
        return found

    def _limit_of(self, g: Formula, k: Exponent) -> Limit:
        """A monotone summand converges uniformly, if its limit is continuous up to the end of the range."""
        a, c, top = written_exponent(k), self._c, self._top

        def coefficient(x: Formula, c: Formula) -> Formula:
            return self._limit(replace(self.p, f=g).at(x) / (c**a * self._V))

        if self.p.box.real.trend(g, self.p.over.name) is None:
            raise NoLimit
        A = coefficient(c * self.point, c)
        if top and self.p.prover.sign(coefficient(self.p.over.high, top) - A.at(c, top)) != 0:
            raise NoLimit
        try:
            trend = self._side(derivative(A * c**a, c.value), ZERO) if A.holds(c) else self._order.sign(k)
        except NotSmooth:
            raise NoLimit from None
        return Limit(A, a, trend)

    @cached_property
    def _top(self) -> Formula | None:
        return self._limit(self.p.over.high / self.point) if self.orders.is_near_the_top else None

    def _walls(self) -> Iterator[Wall]:
        if self._top:
            yield Wall(self._top, 1)
        for g, ends in self._summands:
            if g not in dict(self._indices):
                if not ends.is_tight:
                    raise NoLimit
                yield from (self._wall(t) for t in ends.low if not self._is_negligible((t,)))

    def _wall(self, t: Term) -> Wall:
        """For t = R·exp(H), with R like a power of x, and H a multiple of x^b that is unbounded at z.

        Then log(t/V) is H(z)·c^b − log(V/R(z)) + O(1), which changes sign at one c.
        """
        fast = exponentials([t], self._x)
        if len(fast) != 1 or not is_regular(rest := t.without(fast[0]), self._x):
            raise NoLimit
        chart, k = Chart.of(fast[0], self._x), t.exponent(fast[0])
        size = self._at_place(chart.atom.size)
        if not self._order.is_below((UNIT,), size, strict=True):
            raise NoLimit
        H = written_exponent(k) * chart.atom.formula.args[0].at(self._x.formula, self.point)
        ratio = self._limit(log(self._V / written(self.orders.e, self._at_place((rest,)))) / H)
        steep = self.p.over.whole and self._order.is_below(self.z, size)
        return Wall(ratio ** (1 / written_exponent(chart.b)), self._order.sign(k * chart.b), steep)

    def _limit(self, f: Formula) -> Formula:
        """The positive number to which f tends."""
        found = growth(self.p.prover, f)
        limit = found.term if found.relation == "~" and found.term == found.tends_to else None
        if limit is None or self._side(limit, ZERO) < 0:
            raise NoLimit
        return limit

    # Orders at the place.

    @property
    def _order(self) -> Ordering:
        return self.orders.e.order

    @property
    def _x(self) -> Letter:
        return letter(self.p.over.span)

    @property
    def _c(self) -> Formula:
        return symbol(Unknown("c", self.p.over.name))

    @cached_property
    def _V(self) -> Formula:
        return written(self.orders.e, self.orders.value.low)

    def _at_place(self, terms: Magnitude) -> Magnitude:
        return substituted(self._order, terms, {self._x: self.z})

    def _is_negligible(self, terms: Magnitude) -> bool:
        return self._order.is_below(self._at_place(terms), self.orders.value.low, strict=True)

    def _is_level(self, t: Term) -> bool:
        return self._order.is_level(self._at_place((t,)), self.orders.value.low)
