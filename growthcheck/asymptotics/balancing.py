"""The working behind an optimum: which terms are balanced, and the equation that fixes the place.

The optimum is known by now. Each equation is proposed from the shape of the formula, and shown only if the
place that was found is proved to solve it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Growth, concluded
from growthcheck.answers.optima import Extremum
from growthcheck.asymptotics import predicates
from growthcheck.asymptotics.expander import is_quotable
from growthcheck.asymptotics.optimiser.monotony import Box
from growthcheck.asymptotics.prover import Prover, Test
from growthcheck.asymptotics.steps import at_its_bounds, case_by_case, on_its_branch
from growthcheck.asymptotics.unknowns import FAST, attained, explicit
from growthcheck.asymptotics.work import STEPS_PER_QUESTION, Undecided, allowance, spend
from growthcheck.errors import InputError
from growthcheck.formula.calculus import NotSmooth, derivative, smoothed
from growthcheck.formula.conditions import Domain, Span
from growthcheck.formula.prose import Step, say
from growthcheck.formula.terms import Algebra, summands
from growthcheck.formula.tree import INFINITY, ZERO, Formula, N, add, log, mul, substitute, symbol, transform

LONGEST_EQUATION = 60


class Located(NamedTuple):
    """A variable's range, and its growth at the optimum."""

    span: Span
    growth: Growth

    @property
    def point(self) -> Formula | None:
        return {"~": self.growth.term, "Theta": self.growth.scale}.get(self.growth.relation)


def extremum_steps(f: Formula, spans: Sequence[Span], domain: Domain, found: Extremum) -> tuple[Step, ...]:
    name, title = ("f_max", "The maximum") if found.sense > 0 else ("f_min", "The least value")

    def work(prover: Prover, case: Extremum) -> Iterator[Step]:
        places = [Located(span, at) for span in spans if (at := dict(case.places).get(span.name))]
        yield from optimum_steps(prover, f, places, found.sense)
        yield from concluded(say(title), symbol(name), case.value)

    return case_by_case(found, domain, work)


def optimum_steps(prover: Prover, f: Formula, places: Sequence[Located], sense: int) -> Iterator[Step]:
    """How each variable is found at the maximum (sense 1) or the minimum (−1) of f, its bounds attained."""
    f = explicit(at_its_bounds(f))
    points = {place.span.name: place.point for place in places if place.point}
    for place in places:
        steps: list[Step] = []
        with suppress(Undecided, InputError), allowance(STEPS_PER_QUESTION):
            if len(points) == len(places):
                steps += _Near(prover, f, place, points, sense).steps()
        yield from steps or concluded(say("The optimum is taken at"), symbol(place.span.name), place.growth)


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
        return [*self._balance(), *(self._slope() if self.place.growth.relation == "~" else ())]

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
            yield from concluded(reason, self.x, self.place.growth)

    def _balance(self) -> Iterator[Step]:
        """A falling and a rising part that are of one order at the minimum."""
        box, terms = self._range, [term for term in summands(self.f) if term.holds(self.x)]
        ways = [box.trend(self._along(term), self.x.value) for term in terms]
        if self.sense > 0 or set(ways) != {-1, 1} or not self.points[self.x.value].holds(N):
            return
        parts = [add(*(t for t, way in zip(terms, ways, strict=True) if way == side)) for side in (-1, 1)]
        are_positive = all(box.sign(self._along(part)) == 1 for part in parts)
        if not (are_positive and self._holds(predicates.is_of_order, *parts)):
            return
        falling, rising = (self._order_of(part) for part in parts)
        if not is_quotable(falling + rising):
            return
        reason = say("One part falls with ", self.x, " and the other rises, so their sum is least, up to a ")
        yield Step(
            say(reason, "constant, where they balance. Keep only what matters there"), (falling, "≍", rising)
        )
        yield Step(say("Solve for ", self.x), (self.x, "≍", self.place.growth.scale or ZERO))

    def _slope(self) -> Iterator[Step]:
        """The terms of the derivative that pull up, against those that pull down."""
        try:
            slope = self._algebra.simplified(derivative(self._smooth(self.f), self.x.value))
        except NotSmooth:
            return
        signs = {term: self.prover.sign(self._at(term)) for term in summands(slope)}
        if set(signs.values()) != {-1, 1}:
            return
        down, up = (add(*(side * term for term in signs if signs[term] == side)) for side in (-1, 1))
        for words, sides in (("", (down, up)), (", take logarithms", (log(down), log(up)))):
            left, right = map(self._leading, sides)
            is_equation = (left.holds(self.x) or right.holds(self.x)) and left != right
            is_plain = is_equation and is_quotable(left + right) and (left + right).size <= LONGEST_EQUATION
            if is_plain and self._holds(predicates.is_equivalent, left, right):
                reason = say("Set the derivative in ", self.x, f" to zero{words}, and keep the leading terms")
                yield Step(reason, (left, "~", right))
                yield from concluded(say("Solve for ", self.x), self.x, self.place.growth)
                return

    @property
    def _algebra(self) -> Algebra:
        return Algebra(lambda g: self.prover.signs(self._at(g))[0] > 0, partial(spend, 1))

    def _smooth(self, f: Formula) -> Formula:
        return on_its_branch(self.prover, smoothed(f, self.x.value), self._at)

    def _leading(self, f: Formula) -> Formula:
        """f without the terms that are negligible at the optimum, if that is proved to change nothing."""

        def pruned(g: Formula) -> Formula:
            lesser = [t for t in g.args if self._holds(predicates.is_little_o, t, g)] if g.op == "add" else []
            return add(*(t for t in g.args if t not in lesser)) if lesser else g

        simplified = self._algebra.simplified
        found = simplified(transform(simplified(self._smooth(f)), pruned))
        return found if self._holds(predicates.is_equivalent, found, f) else f

    def _order_of(self, f: Formula) -> Formula:
        """The leading part without its constant factors."""
        leading = self._leading(f)
        factors = leading.args if leading.op == "mul" else (leading,)
        bare = mul(*(g for g in factors if g.holds(N) or not g.names.isdisjoint(self.points)))
        return bare if self._holds(predicates.is_of_order, bare, f) else leading
