"""An optimum by its order of magnitude, and its leading constant where that has a closed form."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from growthcheck.asymptotics.growth import growth
from growthcheck.asymptotics.magnitudes import optima
from growthcheck.asymptotics.magnitudes.algebra import substituted
from growthcheck.asymptotics.magnitudes.crossings import branches, exponentials, threshold
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.optima import Bracket, letter, ranging, summands
from growthcheck.asymptotics.magnitudes.terms import UNIT, Exponent, Magnitude, Term, lowest_terms, total
from growthcheck.asymptotics.magnitudes.writing import written
from growthcheck.asymptotics.optimiser.problem import Optimum, Place, Precision, Problem
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.readback import rational
from growthcheck.asymptotics.ring import Element
from growthcheck.asymptotics.unknowns import FAST, HiddenConstant, between, implied_constants
from growthcheck.asymptotics.work import attempt
from growthcheck.formula.conditions import Span
from growthcheck.formula.precision import cached_property
from growthcheck.formula.tree import INFINITY, ZERO, Formula, add, symbol

_C = symbol(HiddenConstant("c", "scale"))


@dataclass(frozen=True)
class Orders:
    """A problem seen without its constants. Its members raise `Undecided` where no lemma applies."""

    p: Problem

    @cached_property
    def moves(self) -> list[optima.Move]:
        inner = [(self.p.inner.span, 1)] if self.p.inner else []
        return [*inner, (self.p.over.span, self.p.sense)]

    @cached_property
    def e(self) -> Estimator:
        return ranging(Estimator(self.p.prover, frozenset()), [span for span, _ in self.moves])

    @cached_property
    def value(self) -> Bracket:
        return optima.optimum(self.e, self.p.f, self.moves)

    @cached_property
    def place(self) -> Magnitude | None:
        return optima.place(self.e, self.p.f, self.moves, self.p.over.span) if self.value.is_tight else None

    @cached_property
    def point(self) -> Formula | None:
        return written(self.e, self.place) if self.place else None

    def rough(self) -> Optimum:
        """The optimum between multiples of its bounds, by constants that are not known."""
        (low, high), (c, C) = self.value, implied_constants(self.p.identity)
        if self.value.is_tight:
            value = written(self.e, low) * between(c, C, self.p.identity)
        else:
            value = self.p.between(
                c * written(self.e, low), FAST if high is None else C * written(self.e, high)
            )
        return Optimum(value, Place(self.point, Precision.ROUGH) if self.point else None)

    @cached_property
    def indices(self) -> dict[Formula, Exponent] | None:
        """The power of x in each summand that matters at a place well inside the range, if all have one."""
        e, span, x = self.e, self.p.over.span, letter(self.p.over.span)
        if self.p.inner or self.p.sense < 0 or not self.place or exponentials(e.magnitude(self.p.f), x):
            return None
        is_below_top = span.high == INFINITY or e.order.is_below(
            self.place, e.magnitude(span.high), strict=True
        )
        if not (is_below_top and e.order.is_below(e.magnitude(span.low), self.place, strict=True)):
            return None
        found = {}
        for g in summands(self.p.f):
            terms = optima.bracket(e, e.magnitude(g), [span]).high
            if terms is None:
                return None
            if not e.order.is_below(
                substituted(e.order, terms, {x: self.place}), self.value.low, strict=True
            ):
                level = (t for t in total(branches(e.order, terms, x)) if self._matters(t))
                found[g] = next((lowest_terms(t.exponent(x)) for t in level), 0)
        return found

    def _matters(self, t: Term) -> bool:
        at_place = substituted(self.e.order, (t,), {letter(self.p.over.span): self.place or ()})
        return self.e.order.is_level(at_place, self.value.low)

    @property
    def has_symbolic_powers(self) -> bool:
        """Whether the leading constant would be a function of the exponents, which no one would quote."""
        return any(isinstance(k, Element) for k in (self.indices or {}).values())

    def sharp(self, p: Problem) -> Optimum | None:
        """For f(c·z)/V → A·c^a + B·c^(−b) + D, where z and V are the orders of the place and the value.

        The summands are monotone and their limits continuous, so they converge uniformly near each c.
        """
        if not (self.indices and self.point):
            return None
        V, x, limits = written(self.e, self.value.low), symbol(self.p.over.name), defaultdict(list)
        for g, k in self.indices.items():
            if isinstance(k, Element) or p.box.real.trend(g, x.value) is None:
                return None
            found = growth(p.prover, g.at(x, _C * self.point) / (_C ** rational(k) * V))
            if found.relation != "~" or found.term != found.tends_to or found.term is None:
                return None
            limits[rational(k)].append(found.term)
        D, near_one = add(*limits.pop(ZERO, [])), self.p.between(1 - 1 / self.p.slack, 1 + 1 / self.p.slack)
        if not limits:
            return Optimum(D * V * near_one, Place(self.point, Precision.ROUGH))
        minus_b, *others = sorted(limits, key=lambda k: k.value)
        if len(others) != 1 or not minus_b.value < 0 < others[0].value:
            return None
        a, b, A, B = others[0], -minus_b, add(*limits[others[0]]), add(*limits[minus_b])
        c = (b * B / (a * A)) ** (1 / (a + b))
        return Optimum(((1 + a / b) * A * c**a + D) * V * near_one, Place(c * self.point, Precision.SHARP))


def least_order(prover: Prover, f: Formula, spans: Sequence[Span]) -> tuple[Formula, Formula | None]:
    """Orders below and above the least value of f; 0 and None where none is found."""
    with attempt():
        e = ranging(Estimator(prover, frozenset()), spans)
        low, high = optima.optimum(e, f, [(span, 1) for span in spans])
        return written(e, low), None if high is None else written(e, high)
    return ZERO, None


def vanishing_order(prover: Prover, f: Formula, over: Span, inner: Span | None) -> Formula | None:
    """The z such that f, made least over `inner`, vanishes for x = o(z) and does not for x = ω(z)."""
    with attempt():
        spans = [inner] if inner else []
        e = ranging(Estimator(prover, frozenset()), [*spans, over])
        ends = optima.optimum(e, f, [(inner, 1)]) if inner else optima.bracket(e, e.magnitude(f), [over])
        z = threshold(e.order, ends.low, (UNIT,), letter(over), weakly=True) if ends.is_tight else None
        if z and e.order.is_below((UNIT,), z, strict=True):
            return written(e, e.order.settled(z))
    return None
