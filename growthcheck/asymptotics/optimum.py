"""The one optimiser: where a formula in n and x is least, for x between two germs.

A monotone objective is least at an end. Otherwise the zero of its slope is guessed and then verified:
by the slope, if that changes sign only once, or by the values, if the objective is a falling part plus a
rising one. What is known only roughly comes back as a `between`, so the engine never overstates it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

from growthcheck.asymptotics.bounds import between, choices
from growthcheck.asymptotics.crossing import SLACK, Crossing, Side, brackets, locate
from growthcheck.asymptotics.germs.envelope import ends
from growthcheck.asymptotics.monotony import Box
from growthcheck.asymptotics.properties import sizes
from growthcheck.asymptotics.study import Study
from growthcheck.asymptotics.work import Exhausted, Undecided
from growthcheck.asymptotics.world import World, is_quotable, unfolded
from growthcheck.formula.calculus import NotSmooth, derivative, is_integer, piecewise_smooth
from growthcheck.formula.tree import (
    ONE,
    ZERO,
    Formula,
    add,
    call,
    is_whole,
    log,
    nodes,
    number,
    replaced,
    substitute,
    symbol,
)

LONGEST_LIST = 64


class Range(NamedTuple):
    """A variable and its ends, which are whole numbers if it is."""

    name: str
    low: Formula
    high: Formula
    whole: bool


@dataclass(frozen=True)
class Optimum:
    """The optimal `value`, and where it is taken, if that is known.

    The place is `point` if the `precision` is exact; within 1 of it if close; and `point` times a factor
    that tends to one if sharp, or that is bounded if rough.
    """

    value: Formula
    point: Formula | None = None
    precision: str = "exact"


def whole_range(name: str, low: Formula, high: Formula) -> Range:
    return Range(
        name, *(x if is_integer(x) else call(op, x) for op, x in (("ceil", low), ("floor", high))), whole=True
    )


def maximum(study: Study, f: Formula, over: Range, inner: Range | None = None) -> Optimum:
    """The greatest value of f; with `inner`, of the least that f can be made by that second variable."""
    return _Problem(study, f, over, inner, -1).solve()


def minimum(study: Study, f: Formula, over: Range, inner: Range | None = None) -> Optimum:
    """The least value of f, over `inner` as well. Raises `Undecided` if it cannot be found."""
    return _Problem(study, f, over, inner, 1).solve()


@dataclass(frozen=True)
class _Problem:
    """To make sense·f least."""

    study: Study
    f: Formula
    over: Range
    inner: Range | None
    sense: int

    def box(self) -> Box:
        ranges = [r for r in (self.over, self.inner) if r]
        return Box(
            self.study,
            {r.name: (r.low, r.high) for r in ranges},
            frozenset(r.name for r in ranges if r.whole),
        )

    def at(self, point: Formula, f: Formula | None = None) -> Formula:
        g = substitute(self.f if f is None else f, {self.over.name: point})
        return minimum(self.study, g, self.inner).value if self.inner and self.inner.name in g.names else g

    def between(self, low: Formula, high: Formula) -> Formula:
        return between(low, high, (self.f, self.over, self.inner, self.sense))

    def best(self, *values: Formula) -> Formula:
        return call("min" if self.sense > 0 else "max", *values) if len(values) > 1 else values[0]

    def solve(self) -> Optimum:
        x, low, high, whole = self.over
        box = self.box()
        trend = box.trend(self.f, x)
        if trend is not None:
            return self.among([low if trend * self.sense >= 0 else high])
        if whole and is_whole(low) and is_whole(high) and high.value - low.value < LONGEST_LIST:
            return self.among([number(k) for k in range(int(low.value), int(high.value) + 1)])
        if free := [name for name in choices(self.f) if name not in high.names]:
            return self.over_choices(free)
        core, sense = _core(box, self.f, x, self.sense)
        found = self.by_slope(core, sense) or self.by_values() or self.by_parts(core, sense)
        if found is None:
            where = (" over ", symbol(x), " of ", self.f) if is_quotable(self.f) else ()
            raise Undecided(
                f"the {'least' if self.sense > 0 else 'greatest'} value", *where, " could not be found"
            )
        return found

    def among(self, points: list[Formula]) -> Optimum:
        """The best of a few points."""
        values = {point: self.at(point) for point in points}
        best = points[0]
        for point in points[1:]:
            side = self.study.sign(values[point] - values[best])
            if side is None:
                return Optimum(self.best(*values.values()))
            best = point if side * self.sense < 0 else best
        return Optimum(values[best], best)

    def over_choices(self, names: list[str]) -> Optimum:
        """With bounds that f is monotone in: the two extreme problems, and all that lies between."""
        outer = self.box()
        box = Box(self.study, dict.fromkeys(names, (ZERO, ONE)) | dict(outer.ranges), outer.whole)
        trends = [box.trend(self.f, name) for name in names]
        if None in trends:
            raise Undecided("the optimum is not monotone in a bounded input")
        # The top is the extreme at which the first bound is attained.
        top = {name: ONE if trend == trends[0] else ZERO for name, trend in zip(names, trends, strict=True)}
        first, second = (
            replace(self, f=substitute(self.f, corner)).solve()
            for corner in (top, {k: 1 - v for k, v in top.items()})
        )
        return replace(first, value=second.value + symbol(names[0]) * (first.value - second.value))

    def side_of(self, slope: Formula) -> Side:
        """Which side of the optimum a point is on, judged by the slope there."""
        x, low, high, _ = self.over

        def side(study: Study, point: Formula) -> int | None:
            if study.signs(log(point) - log(high))[0] > 0:
                return 1
            if study.signs(log(point) - log(low))[1] < 0:
                return -1
            g = substitute(slope, {x: point})
            if self.inner and self.inner.name in g.names:
                settled = minimum(study, substitute(self.f, {x: point}), self.inner).point
                g = substitute(g, {self.inner.name: settled or self.inner.high})
            least, most = study.signs(g)
            return least if least == most else None

        return side

    def landmarks(self) -> Iterator[Formula]:
        yield from (self.over.low, self.over.high)
        variables = {r.name for r in (self.over, self.inner) if r} | {"·"}
        for g in nodes(self.f):
            if g.op != "sum" and not g.names.isdisjoint(variables):
                yield from (
                    arg for arg in g.args if arg.names.isdisjoint(variables) and arg.names <= self.f.names
                )

    def by_slope(self, core: Formula, sense: int, guess: Crossing | None = None) -> Optimum | None:
        """When the slope of a function with the same optimum changes sign at most once."""
        x, low, high, _ = self.over
        box = self.box()
        try:
            found = None if self.inner else box.monotone_proxy(derivative(box.pruned(core), x) * sense, x)
        except NotSmooth:
            return None
        if found is None:
            return None
        slope, trend = found
        if trend <= 0:
            return self.among([low, high])
        side = self.side_of(slope)
        for end, outward in ((low, 1), (high, -1)):
            if side(self.study, end) in (0, outward):
                return self.among([end])
        if not (guess and brackets(self.study, side, guess.point, 1 + 1 / SLACK if guess.sharp else SLACK)):
            guess = locate(self.study, side, self.landmarks())
        if guess is None or not guess.sharp:
            return guess and self.near(guess.point)
        exact = side(self.study, guess.point) == 0
        if exact and not self.over.whole:
            return self.among([guess.point])
        return self.around(guess.point, exact)

    def clamped(self, point: Formula, rounding: str) -> Formula:
        point = call(rounding, point) if self.over.whole else point
        return call("max", self.over.low, call("min", self.over.high, point))

    def around(self, point: Formula, exact: bool) -> Optimum:
        """The optimum, given that the slope changes sign at the point or within a factor near 1 of it."""
        margin = ZERO if exact else point / SLACK
        left, right = self.clamped(point - margin, "floor"), self.clamped(point + margin, "ceil")
        if self.over.whole and not self.is_large(point):
            return self.among([left, self.clamped(point + number(1) / 2, "floor"), right])
        margin = ONE if exact else 2 * margin
        value = self.at(self.between(point - margin, point + margin))
        if None in self.study.survey(lambda world: _has_leading_term(world, value)):
            value = self.best(value, self.at(left), self.at(right))
        return Optimum(value, point, "close" if exact else "sharp")

    def is_large(self, point: Formula) -> bool:
        return all(found == (1, 1) for found in self.study.survey(lambda world: sizes(world, point)))

    def parts(self) -> tuple[Formula, Formula] | None:
        """For a minimum, f as a falling plus a rising function."""
        box = self.box()
        terms = {t: box.trend(t, self.over.name) for t in (self.f.args if self.f.op == "add" else ())}
        if self.sense < 0 or not terms or None in terms.values() or len(terms) < len(self.f.args):
            return None
        falling = add(*(t for t, trend in terms.items() if trend == -1))
        if self.inner and self.inner.name in falling.names:
            return None
        return falling, add(*(t for t, trend in terms.items() if trend != -1))

    def floor_on(self, parts: tuple[Formula, Formula], left: Formula, right: Formula) -> Formula:
        """A lower bound on f between two points."""
        return self.at(right, parts[0]) + self.at(left, parts[1])

    def near(self, point: Formula) -> Optimum | None:
        """The optimum, given that it lies within a bounded factor of the point."""
        _, low, high, _ = self.over
        tries = [self.clamped(point * k, "ceil") for k in (ONE, number(2), number(1) / 2)]
        reached = self.best(*map(self.at, tries))
        if parts := self.parts():
            floors = (call("min", self.floor_on(parts, low, t), self.floor_on(parts, t, high)) for t in tries)
            return Optimum(self.between(call("max", *floors), reached), point, "rough")
        spread = self.between(self.clamped(point / SLACK, "floor"), self.clamped(point * SLACK, "ceil"))
        return Optimum(self.best(self.at(spread), reached), point, "rough")

    def by_values(self) -> Optimum | None:
        """When f is worse than at a guessed point everywhere but within a bounded factor of it."""
        x, low, high, _ = self.over
        parts = self.parts()
        try:
            slope = derivative(piecewise_smooth(unfolded(self.f), x), x)
        except NotSmooth:
            return None
        guess = locate(self.study, self.side_of(slope), self.landmarks()) if parts else None
        if parts is None or guess is None:
            return None
        reached = call("min", *(self.at(self.clamped(guess.point * k, "ceil")) for k in (1, 2)))
        left, right = self.clamped(guess.point / SLACK, "floor"), self.clamped(guess.point * SLACK, "ceil")
        for a, b in ((low, left), (right, high)):
            if (
                self.study.signs(a - b) != (0, 0)
                and self.study.signs(self.floor_on(parts, a, b) - reached)[0] <= 0
            ):
                return None
        local = replace(self, over=self.over._replace(low=left, high=right))
        return local.by_slope(self.f, 1, guess) or self.near(guess.point)

    def by_parts(self, core: Formula, sense: int) -> Optimum | None:
        """When the core is a sum or an extremum: bounds from the optimum of each part alone."""
        if core.op not in ("add", "min", "max") or self.inner:
            return None
        try:
            optima = [replace(self, f=part, sense=sense).solve() for part in core.args]
        except Exhausted:
            raise
        except Undecided:
            return None
        ideal = replaced(self.f, core, Formula(core.op, tuple(o.value for o in optima)))
        if core.op == ("min" if sense > 0 else "max"):
            return Optimum(ideal)
        points = [self.clamped(o.point, "ceil") for o in optima if o.point is not None]
        return Optimum(self.between(ideal, self.best(*map(self.at, points)))) if points else None


def _has_leading_term(world: World, f: Formula) -> bool | None:
    low, high = ends(world.field, world.germ(f))
    return low is high or None


def _core(box: Box, f: Formula, x: str, sense: int) -> tuple[Formula, int]:
    """The innermost part through which alone f depends on x, monotonically; and the sense to optimise it in."""
    carriers = [arg for arg in f.args if x in arg.names]
    if len(carriers) == 1 and f.op != "sum":
        (inner,) = carriers
        others = [box.sign(arg) for arg in f.args if arg is not inner] if f.op in ("mul", "pow") else []
        if f.op in ("add", "exp", "floor", "ceil", "min", "max") or (f.op == "rising" and inner is f.args[1]):
            return _core(box, inner, x, sense)
        if f.op == "log":
            core, direction = _core(box, inner, x, sense)
            return (f, sense) if core is inner and inner.op in _PRODUCTS else (core, direction)
        if f.op == "pow" and inner is f.args[1] and (side := box.sign(f.args[0] - 1)):
            return _core(box, inner, x, sense * side)
        if others and all(others) and (f.op == "mul" or (inner is f.args[0] and box.sign(inner) == 1)):
            return _core(box, inner, x, sense * prod(s for s in others if s))
    return (log(f), sense) if f.op in _PRODUCTS and f.op != "mul" and box.sign(f) == 1 else (f, sense)


_PRODUCTS = ("mul", "pow", "binomial", "factorial", "gamma")
