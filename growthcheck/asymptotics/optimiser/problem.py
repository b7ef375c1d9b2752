"""An optimisation problem, and what can be read off it without solving it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from math import prod
from typing import NamedTuple

from growthcheck.asymptotics.monotony import Box
from growthcheck.asymptotics.optimiser.crossing import Side, slack_beside
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.unknowns import FAST, between
from growthcheck.formula.conditions import Span
from growthcheck.formula.functions import FUNCTIONS
from growthcheck.formula.precision import cached_property
from growthcheck.formula.shape import whole_ends
from growthcheck.formula.tree import INFINITY, ONE, ZERO, Formula, N, add, call, log, nodes, substitute

_PRODUCTS = ("mul", "pow", "binomial", "factorial", "gamma")


class Range(NamedTuple):
    """A variable and its ends, which are whole numbers if it is."""

    name: str
    low: Formula
    high: Formula
    whole: bool

    @property
    def span(self) -> Span:
        """The range with 0 and ∞ for the ends that stand for them."""
        high = INFINITY if self.high in (FAST, call("floor", FAST)) else self.high
        has_low = self.low != 1 / FAST
        return Span(self.name, self.low if has_low else ZERO, high, self.whole, has_low)


def whole_range(name: str, low: Formula, high: Formula, whole: frozenset[str] = N.names) -> Range:
    return Range(name, *whole_ends(low, high, whole), whole=True)


def box_over(prover: Prover, *ranges: Range | None) -> Box:
    """The box of those ranges that are given, the outermost first."""
    given = [r for r in ranges if r]
    return Box(prover, {r.name: (r.low, r.high) for r in given}, frozenset(r.name for r in given if r.whole))


def samples(over: Range) -> list[Formula]:
    """A few points of a range: its ends, its middle, and a neighbour of each end."""
    _, low, high, whole = over
    step, middle = (ONE, call("ceil", (low + high) / 2)) if whole else (1 / N, (low + high) / 2)
    return [low, *(call("max", low, call("min", high, x)) for x in (low + step, middle, high - step)), high]


class Precision(Enum):
    """How a place is related to the point that names it."""

    EXACT = "="
    SHARP = "~"
    ROUGH = "≍"


@dataclass(frozen=True)
class Place:
    """Where an optimum is taken. With `at_bounds`, only when the bounds among the inputs are attained."""

    point: Formula
    precision: Precision = Precision.EXACT
    at_bounds: bool = False

    @property
    def is_certain(self) -> bool:
        return self.precision is Precision.EXACT and not self.at_bounds


class Optimum(NamedTuple):
    """The optimal `value`, which is a `between` unless a proved bound meets the value at a named point."""

    value: Formula
    place: Place | None = None


@dataclass(frozen=True)
class Problem:
    """To make sense·f least `over` a range, where f is first made least over the `inner` one, by `solve`."""

    prover: Prover
    f: Formula
    over: Range
    inner: Range | None
    sense: int
    solve: Callable[[Problem], Optimum]

    @cached_property
    def box(self) -> Box:
        return box_over(self.prover, self.over, self.inner)

    @cached_property
    def slack(self) -> Formula:
        return slack_beside(self.f, self.over.low, self.over.high)

    def _inside(self, f: Formula, point: Formula) -> Optimum:
        g = substitute(f, {self.over.name: point})
        if self.inner is None or self.inner.name not in g.names:
            return Optimum(g)
        return self.solve(replace(self, f=g, over=self.inner, inner=None, sense=1))

    def at(self, point: Formula) -> Formula:
        return self._inside(self.f, point).value

    def best(self, *values: Formula) -> Formula:
        return call("min" if self.sense > 0 else "max", *values) if values[1:] else values[0]

    @property
    def identity(self) -> Hashable:
        return self.f, self.over, self.inner, self.sense

    def between(self, low: Formula, high: Formula) -> Formula:
        return between(low, high, self.identity)

    def bracket(self, bound: Formula, points: list[Formula]) -> Optimum:
        """An optimum that is no better than a proved bound, and no worse than at these points."""
        return Optimum(self.between(bound, self.best(*map(self.at, points))))

    def clamped(self, point: Formula, rounding: str) -> Formula:
        point = call(rounding, point) if self.over.whole else point
        return call("max", self.over.low, call("min", self.over.high, point))

    def among(self, points: list[Formula]) -> Optimum:
        """The best of a few points."""
        values = {point: self.at(point) for point in points}
        best = points[0]
        for point in list(values)[1:]:
            side = self.prover.sign(values[point] - values[best])
            if side is None:
                return Optimum(self.best(*values.values()))
            best = point if side * self.sense < 0 else best
        return Optimum(values[best], Place(best))

    def side_of(self, slope: Formula) -> Side:
        """Which side of the optimum a point is on, judged by the range and by the slope there."""
        x, low, high, _ = self.over

        def side(prover: Prover, point: Formula) -> int | None:
            for end, outward in ((high, 1), (low, -1)):
                least, most = prover.signs((point - end) * outward)
                if most > 0:
                    return outward if least > 0 else None
            g = substitute(slope, {x: point})
            if self.inner and self.inner.name in g.names:
                settled = replace(self, prover=prover)._inside(self.f, point).place
                g = substitute(g, {self.inner.name: settled.point if settled else self.inner.high})
            least, most = prover.signs(g)
            return least if least == most else None

        return side

    def landmarks(self) -> Iterator[Formula]:
        """The sequences with which the variable is compared."""
        yield from (self.over.low, self.over.high)
        variables = set(self.box.ranges)
        for g in nodes(self.f):
            if not g.names.isdisjoint(variables):
                yield from (a for a in g.args if a.names.isdisjoint(variables) and a.names <= self.f.names)

    @cached_property
    def parts(self) -> tuple[Formula, Formula] | None:
        """For a minimum, f as a falling plus a rising function."""
        terms = self.f.args if self.f.op == "add" and self.sense > 0 else ()
        trends = [self.box.trend(t, self.over.name) for t in terms]
        falling = add(*(t for t, trend in zip(terms, trends, strict=True) if trend == -1))
        if not terms or None in trends or (self.inner and self.inner.name in falling.names):
            return None
        return falling, add(*(t for t, trend in zip(terms, trends, strict=True) if trend != -1))

    def floor_on(self, left: Formula, right: Formula) -> Formula:
        """A lower bound on f between two points, from its `parts`."""
        assert self.parts is not None
        return self._inside(self.parts[0], right).value + self._inside(self.parts[1], left).value

    def core(self) -> tuple[Formula, int]:
        """The innermost part through which alone, monotonically, f varies; and the sense for that part."""
        f, sense, x = self.f, self.sense, self.over.name
        while len(carriers := [arg for arg in f.args if x in arg.names]) == 1:
            direction = self._direction(f, carriers[0])
            if not direction:
                break
            f, sense = carriers[0], sense * direction
        return f, sense

    def _direction(self, f: Formula, part: Formula) -> int | None:
        sign = self.box.sign
        match f.op:
            case "add":
                return 1
            case "mul":
                return prod(sign(arg) or 0 for arg in f.args if arg is not part)
            case "pow" if part is f.args[1]:
                return sign(f.args[0] - 1) if sign(f.args[0]) == 1 else None
            case "pow" if sign(part) == 1:
                return sign(f.args[1])
        return (
            self.box.direction(f)
            if f.op in FUNCTIONS and part not in f.args[: FUNCTIONS[f.op].orders]
            else None
        )

    def additive(self, core: Formula) -> Formula:
        """The core in parts: |u| as a maximum, a positive product as the sum of its logarithms."""
        if core.op == "abs":
            return call("max", core.args[0], -core.args[0], 0)
        factors = core.factors
        bases = [g.args[0] if g.op == "pow" else g for g in factors]
        if core.op in _PRODUCTS and all(self.box.sign(base, 1) == 1 for base in bases):
            return add(*map(log, factors))
        return core
