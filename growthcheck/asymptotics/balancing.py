"""The working behind an optimum: which terms are balanced, and the equation that fixes the place.

The optimum is known by now. Each equation is proposed from the shape of the formula, and shown only if the
place that was found is proved to solve it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth, concluded
from growthcheck.answers.optima import Extremum
from growthcheck.asymptotics import predicates
from growthcheck.asymptotics.expander import is_quotable
from growthcheck.asymptotics.growth import growth
from growthcheck.asymptotics.monotony import Box
from growthcheck.asymptotics.prover import Prover, Test
from growthcheck.asymptotics.steps import at_its_bounds, case_by_case, on_its_branch
from growthcheck.asymptotics.unknowns import FAST, SLOW, attained, explicit
from growthcheck.asymptotics.work import STEPS_PER_QUESTION, Undecided, allowance, spend
from growthcheck.errors import InputError
from growthcheck.formula.calculus import NotSmooth, derivative, smoothed
from growthcheck.formula.conditions import Domain, Span
from growthcheck.formula.inverses import isolated
from growthcheck.formula.prose import Sentence, Step, say
from growthcheck.formula.terms import Algebra
from growthcheck.formula.tree import (
    INFINITY,
    ONE,
    ZERO,
    Formula,
    N,
    add,
    log,
    mul,
    substitute,
    symbol,
    transform,
)

LONGEST_EQUATION = 60
_TESTS = {"~": predicates.is_equivalent, "≍": predicates.is_of_order}


class Located(NamedTuple):
    """A variable's range, and its growth at the optimum."""

    span: Span
    growth: Growth

    @property
    def point(self) -> Formula | None:
        return {"~": self.growth.term, "Theta": self.growth.scale}.get(self.growth.relation)

    def steps(self, reason: Sentence) -> list[Step]:
        return concluded(reason, symbol(self.span.name), self.growth, with_limit=False)


def extremum_steps(f: Formula, spans: Sequence[Span], domain: Domain, found: Extremum) -> tuple[Step, ...]:
    name, title = ("f_max", "The maximum") if found.sense > 0 else ("f_min", "The least value")

    def work(prover: Prover, case: Extremum) -> Iterator[Step]:
        places = [Located(span, at) for span in spans if (at := dict(case.places).get(span.name))]
        yield from optimum_steps(prover, f, places, case.value, found.sense)
        yield from concluded(say(title), symbol(name), case.value)

    return case_by_case(found, domain, work)


def optimum_steps(
    prover: Prover, f: Formula, places: Sequence[Located], value: Growth, sense: int
) -> Iterator[Step]:
    """How each variable is found at the maximum (sense 1) or the minimum (−1) of f, its bounds attained."""
    f = explicit(at_its_bounds(f))
    points = {place.span.name: place.point for place in places if place.point}
    for place in places:
        steps: list[Step] = []
        with suppress(Undecided, InputError), allowance(STEPS_PER_QUESTION):
            if len(points) == len(places):
                near = _Near(prover, f, place, points, sense)
                steps += next(filter(None, (each.steps() for each in near.sharpened(value.scale))), [])
        yield from steps or place.steps(say("Locate the optimum"))


@dataclass(frozen=True)
class _Near:
    """A formula near its optimum, as one variable moves. `points` has the place of every variable."""

    prover: Prover
    f: Formula
    place: Located
    points: Mapping[str, Formula]
    sense: int

    @property
    def x(self) -> Formula:
        return symbol(self.place.span.name)

    def steps(self) -> list[Step]:
        """Without any if nothing can be shown."""
        if at_an_end := list(self._at_an_end()):
            return at_an_end
        balanced = list(self._balance())
        return balanced if balanced and self.place.growth.relation != "~" else [*balanced, *self._slope()]

    def sharpened(self, level: Formula | None) -> Iterator[Self]:
        """This, and then with each point of its order at which a term reaches the level of the optimum.

        The order of a place alone is too coarse where the variable stands in an exponent.
        """
        yield self
        for term in self._along(self.f).summands if level else ():
            point = isolated(term, level or ONE, self.x)
            if point and self._holds(predicates.is_of_order, self.x, point):
                yield replace(self, points={**self.points, self.x.value: point})

    def _at(self, f: Formula) -> Formula:
        return substitute(f, self.points)

    def _holds(self, test: Test, *formulas: Formula) -> bool:
        return self.prover.decide(test, *map(self._at, formulas)) is Verdict.YES

    @property
    def _range(self) -> Box:
        """The real range of the variable, with the others at their places."""
        span = self.place.span
        low, high = (self._at(attained(explicit(end))) for end in (span.low, span.high))
        return Box(
            self.prover, {span.name: (1 / FAST if low == ZERO else low, FAST if high == INFINITY else high)}
        )

    def _along(self, f: Formula) -> Formula:
        return substitute(f, {name: point for name, point in self.points.items() if name != self.x.value})

    def _at_an_end(self) -> Iterator[Step]:
        way = self._range.trend(self._along(self.f), self.x.value)
        if way and len(self.points) == 1:
            moves, end = "rises" if way > 0 else "falls", "upper" if way == self.sense else "lower"
            reason = say(f"It {moves} with ", self.x, f" on the whole range, so go to the {end} end")
            yield from self.place.steps(reason)

    def _balance(self) -> Iterator[Step]:
        """A falling and a rising part that are of one order at the minimum."""
        point, terms = self.points[self.x.value], [term for term in self.f.summands if term.holds(self.x)]
        box = Box(self.prover, {self.x.value: (point / 2, 2 * point)})
        ways = [box.trend(self._along(term), self.x.value) for term in terms]
        if self.sense > 0 or set(ways) != {-1, 1} or not point.holds(N):
            return
        parts = [add(*(t for t, way in zip(terms, ways, strict=True) if way == side)) for side in (-1, 1)]
        are_positive = all(box.sign(self._along(part)) == 1 for part in parts)
        opening = say("Near the optimum one part falls with ", self.x, " and the other rises")
        if are_positive and self._holds(predicates.is_of_order, *parts):
            sign, sides = "≍", [self._order_of(part) for part in parts]
            words = ", so balance them. Keep only what matters there"
        elif (
            are_positive
            and self.place.growth.relation != "~"
            and self._holds(predicates.is_equivalent, *map(log, parts))
        ):
            sign, sides = "~", [self._leading(log(part)) for part in parts]
            words = ". Equate their logarithms, and keep the leading terms"
        else:
            return
        if sides[0] != sides[1] and (both := add(*sides)).holds(self.x) and is_quotable(both):
            yield Step(say(opening, words), (sides[0], sign, sides[1]))
            yield Step(say("Solve for ", self.x), (self.x, "≍", self.place.growth.scale or ZERO))

    def _slope(self) -> Iterator[Step]:
        """The terms of the derivative that pull down, against those that pull up."""
        with suppress(NotSmooth):
            for words, equation in self._equations():
                left, _, right = equation
                both = left + right
                is_plain = both.holds(self.x) and left != right and both.size <= LONGEST_EQUATION
                if is_plain and is_quotable(both) and self._fixes_the_place(*equation):
                    reason = say("Set the derivative in ", self.x, f" to zero{words}")
                    yield Step(say(reason, ", and keep the leading terms"), equation)
                    yield from self.place.steps(say("Solve for ", self.x))
                    return

    def _fixes_the_place(self, left: Formula, sign: str, right: Formula) -> bool:
        """Whether an equation holds at the place, and not as well beside it, as log m ≍ log n would."""
        beside = self.points[self.x.value] / (2 if sign == "~" else SLOW)
        moved = replace(self, points={**self.points, self.x.value: beside})
        return self._holds(_TESTS[sign], left, right) and not moved._holds(_TESTS[sign], left, right)

    def _equations(self) -> Iterator[tuple[str, tuple[Formula, str, Formula]]]:
        """Ways to write that the derivative is zero, the plainest first, each with what else was done."""
        is_sharp = self.place.growth.relation == "~"
        exact = derivative(self._smooth(self.f), self.x.value)
        plain = derivative(self._smooth(add(*map(self._leading, self.f.summands))), self.x.value)
        for slope in dict.fromkeys((plain, exact)):
            signs = {
                term: self.prover.sign(self._at(term)) for term in self._algebra.simplified(slope).summands
            }
            if set(signs.values()) != {-1, 1}:
                continue
            down, up = (add(*(side * term for term in signs if signs[term] == side)) for side in (-1, 1))
            if slope == exact or self._holds(predicates.is_little_o, exact - slope, down + up):
                left, right = _cancelled(*map(self._leading if is_sharp else self._order_of, (down, up)))
                yield "", (left, "~" if is_sharp else "≍", right)
                if is_sharp:
                    yield ", take logarithms", (self._leading(log(down)), "~", self._leading(log(up)))

    @property
    def _algebra(self) -> Algebra:
        return Algebra(lambda g: self.prover.signs(self._at(g))[0] > 0, partial(spend, 1))

    def _smooth(self, f: Formula) -> Formula:
        return on_its_branch(self.prover, smoothed(f, self.x.value), self._at)

    def _leading(self, f: Formula) -> Formula:
        """f without the terms that are negligible at the optimum, if that is proved to change nothing."""
        simplified = self._algebra.simplified
        found = simplified(transform(simplified(self._smooth(f)), self._pruned))
        return found if self._holds(predicates.is_equivalent, found, f) else f

    def _pruned(self, f: Formula) -> Formula:
        """A sum without its lesser terms, or the logarithm of a variable as a multiple of log n."""
        if f.op == "add":
            return add(*(t for t in f.args if not self._holds(predicates.is_little_o, t, f)))
        if f.op == "log" and f.args[0].op == "symbol" and f.args[0].value in self.points:
            found = growth(self.prover, self._at(f))
            return found.term if found.relation == "~" and found.term and found.scale == log(N) else f
        return f

    def _order_of(self, f: Formula) -> Formula:
        """The leading part without its constant factors, and with one term for each sum."""
        leading = self._leading(f)

        def rule(g: Formula) -> Formula:
            if g.op == "pow" and g.args[1].op == "number":
                return rule(g.args[0]) ** g.args[1]
            if g.op == "add":
                carriers = (t for t in g.args if t.holds(self.x) == g.holds(self.x))
                steady = (t for t in carriers if self.prover.sign(self._at(t * g)) == 1)
                return next((rule(t) for t in steady if self._holds(predicates.is_of_order, t, g)), g)
            if g.op == "mul":
                return mul(*map(rule, g.args))
            return g if g.holds(N) or not g.names.isdisjoint(self.points) else ONE

        bare = self._algebra.simplified(rule(leading))
        return bare if self._holds(predicates.is_of_order, bare, f) else leading


def _cancelled(a: Formula, b: Formula) -> tuple[Formula, ...]:
    """Two products without the factors that they share."""
    left, right = (Counter(f.factors) for f in (a, b))
    return mul(*(left - right).elements()), mul(*(right - left).elements())
