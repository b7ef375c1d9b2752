"""A minimum seen from close by: with x = c·z, for z the order of its place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from growthcheck.asymptotics.growth import growth
from growthcheck.asymptotics.magnitudes.algebra import substituted
from growthcheck.asymptotics.magnitudes.crossings import branches
from growthcheck.asymptotics.magnitudes.optima import letter
from growthcheck.asymptotics.magnitudes.ordering import Ordering
from growthcheck.asymptotics.magnitudes.terms import Exponent, Letter, Magnitude, lowest_terms, total
from growthcheck.asymptotics.optimiser.orders import Orders
from growthcheck.asymptotics.optimiser.problem import Problem
from growthcheck.asymptotics.work import Undecided
from growthcheck.formula.precision import cached_property
from growthcheck.formula.tree import ZERO, Formula, Unknown, add, symbol


class NoLimit(Undecided):
    def __init__(self) -> None:
        super().__init__("the rescaled objective was not shown to have a plain limit")


class Slope(NamedTuple):
    """sign·A·c^a for A > 0, up to a factor that all the slopes share. It is a power unless A holds c."""

    sign: int
    A: Formula
    a: Formula


class Wall(NamedTuple):
    """A value of c that the optimum cannot exceed (side 1), or fall short of (−1).

    It is `steep` if the rounding of a whole x is felt at it.
    """

    c: Formula
    side: int
    steep: bool = False


@dataclass(frozen=True)
class Zoom:
    """For a place z that exceeds the lower end by an unbounded factor, so that a whole x can be rounded.

    The prover of `p` splits no cases, so a limit is one formula for every c > 0. The members raise
    `Undecided` where they do not apply.
    """

    p: Problem
    orders: Orders
    z: Magnitude
    point: Formula  # z as a formula

    @property
    def order(self) -> Ordering:
        return self.orders.e.order

    @property
    def x(self) -> Letter:
        return letter(self.p.over.span)

    @property
    def c(self) -> Formula:
        return symbol(Unknown("c", self.p.over.name))

    @cached_property
    def top(self) -> list[Wall]:
        """The upper end, if that is in sight."""
        return [Wall(self.limit(self.p.over.high / self.point), 1)] if self.orders.is_near_the_top else []

    def at_place(self, terms: Magnitude) -> Magnitude:
        return substituted(self.order, terms, {self.x: self.z})

    def is_negligible(self, terms: Magnitude, beside: Magnitude) -> bool:
        return self.order.is_below(self.at_place(terms), beside, strict=True)

    def index(self, terms: Magnitude, level: Magnitude) -> Exponent:
        """A guess at the power of c in the limit: that of x in a term that reaches the level."""
        parts = total(branches(self.order, terms, self.x))
        leaders = (t for t in parts if self.order.is_level(self.at_place((t,)), level))
        return next((lowest_terms(t.exponent(self.x)) for t in leaders), 0)

    def limit(self, f: Formula) -> Formula:
        """The positive number to which f tends."""
        found = growth(self.p.prover, f)
        limit = found.term if found.relation == "~" and found.term == found.tends_to else None
        if limit is None or self.side(limit, ZERO) < 0:
            raise NoLimit
        return limit

    def side(self, a: Formula, b: Formula) -> int:
        """The sign of a − b, for two constants that differ."""
        least, most = self.p.prover.signs(a - b)
        if not least == most != 0:
            raise NoLimit
        return least

    def lowest(self, slopes: Sequence[Slope], walls: Sequence[Wall]) -> Formula:
        """The c at which a sum with these slopes turns upwards, or the wall that it meets before that."""
        signs = {slope.sign for slope in slopes}
        c = self._turn(slopes) if len(signs) == 2 else None
        for wall in walls:
            if self.side(c, wall.c) == wall.side if c else -wall.side in signs:
                c = wall.c
        if c is None:
            raise NoLimit
        return c

    def _turn(self, slopes: Sequence[Slope]) -> Formula:
        """Where A·c^a overtakes B·c^b."""
        down, up = ([slope for slope in slopes if slope.sign == sign] for sign in (-1, 1))
        (b, *lower), (a, *higher) = ({slope.a for slope in side} for side in (down, up))
        B, A = (add(*(slope.A for slope in side)) for side in (down, up))
        if lower or higher or (A + B).holds(self.c) or self.side(a, b) < 0:
            raise NoLimit
        return (B / A) ** (1 / (a - b))
