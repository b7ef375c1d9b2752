"""An optimum by its order of magnitude."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from growthcheck.asymptotics.magnitudes import optima
from growthcheck.asymptotics.magnitudes.crossings import threshold
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.optima import Bracket, letter, ranging
from growthcheck.asymptotics.magnitudes.places import place_order
from growthcheck.asymptotics.magnitudes.terms import UNIT, Magnitude
from growthcheck.asymptotics.magnitudes.writing import written
from growthcheck.asymptotics.optimiser.problem import Optimum, Place, Precision, Problem
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.unknowns import FAST, between, implied_constants
from growthcheck.asymptotics.work import attempt
from growthcheck.formula.conditions import Span
from growthcheck.formula.precision import cached_property
from growthcheck.formula.tree import INFINITY, ZERO, Formula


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
        return place_order(self.e, self.p.f, self.moves, self.p.over.span) if self.value.is_tight else None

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
    def is_near_the_top(self) -> bool:
        """Whether the place may be of the order of the upper end."""
        high = self.p.over.span.high
        return high != INFINITY and not self._are_apart(self.place, self.e.magnitude(high))

    @cached_property
    def is_near_the_bottom(self) -> bool:
        return not self._are_apart(self.e.magnitude(self.p.over.span.low), self.place)

    def _are_apart(self, small: Magnitude | None, large: Magnitude | None) -> bool:
        return small is not None and large is not None and self.e.order.is_below(small, large, strict=True)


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
