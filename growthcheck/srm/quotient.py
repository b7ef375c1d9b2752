"""The remainder divided by its order, enclosed on a box of n for every sequence that the inputs allow."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from growthcheck.certified.box import Box
from growthcheck.certified.estimates import enclosed, estimate
from growthcheck.certified.extremum import unit_peak, unit_range
from growthcheck.certified.intervals import INF, NOUGHT, Interval, around
from growthcheck.certified.lemmas import Lemma
from growthcheck.certified.order import Order, sign
from growthcheck.certified.series import Series
from growthcheck.certified.terms import multiplied_out
from growthcheck.certified.values import range_of
from growthcheck.certified.work import Unable
from growthcheck.certified.worst_ends import replace, worst_choices
from growthcheck.formula.literals import from_float
from growthcheck.formula.shape import whole_ends
from growthcheck.formula.tree import (
    HALF,
    MODEL,
    ONE,
    Formula,
    N,
    Unknown,
    call,
    symbol,
)
from growthcheck.srm.comparisons import (
    RADIUS_SHARES,
    among_all_models,
    on_all_radii,
    without_logarithms,
    worst_model,
)
from growthcheck.srm.worst_case import Guarantee

# A constant within this factor of the leading one is not worth a second attempt.
_NEAR = 1.5
_X = symbol(Unknown("x", "share"))


@dataclass(frozen=True)
class Quotient:
    """`leading`, about the limit of the quotient, and `peak`, about the worst model, are hints only."""

    guarantee: Guarantee
    scale: Formula
    leading: float | None = None
    peak: Formula | None = None

    def at_worst(self, box: Box) -> Interval:
        """An interval whose upper end bounds the quotient. For exact inputs its lower end does too."""
        if sign(box, self.scale).sign <= 0:
            raise Unable
        if self.guarantee.inputs.has_free_radius:
            return Interval(NOUGHT, self._height(box, self.radius(box)).hi)
        if not isinstance(box(N), Series):
            return self._by_enclosure(box)
        if self.model(box):
            return self._narrowest(box, (self._by_enclosure, self._by_lemmas), INF)
        # Enclosures lose track of a worst model in the midst of ever more models, and are slow to fail.
        routes = (self._by_lemmas, self._by_scaling, self._by_enclosure)
        return self._narrowest(box, routes, arb(_NEAR * self.leading) if self.leading else INF)

    def _narrowest(self, box: Box, routes: Sequence[Callable[[Box], Interval]], enough: arb) -> Interval:
        found = Interval(NOUGHT, INF)
        for route in routes:
            with suppress(Unable):
                found = found.meet(route(box))
            if found.hi < enough:
                break
        return found

    def model(self, box: Box) -> Formula | None:
        """The comparator, or the worst model if the penalty is shown to be monotone in m."""
        guarantee, M = self.guarantee, self.guarantee.inputs.M
        if guarantee.comparator or not (M and guarantee.penalty.holds(MODEL)):
            return guarantee.comparator or ONE
        return worst_model(box, guarantee.penalty, guarantee.at_comparator(M))

    def _by_enclosure(self, box: Box) -> Interval:
        return self._height(box, None)

    def _by_lemmas(self, box: Box) -> Interval:
        penalty, M = self.guarantee.penalty, self.guarantee.inputs.M or ONE
        model = self.model(box)
        wide, lemmas = (box, []) if model else among_all_models(box, M)
        return Interval(NOUGHT, self._estimated(wide, penalty.at(MODEL, model or MODEL), 1, lemmas).hi)

    def _by_scaling(self, box: Box) -> Interval:
        """With m as x·M for x in (0, 1]; or, if the peak is of a lesser order, as x·peak and as peak/x."""
        M = self.guarantee.at_comparator(self.guarantee.inputs.M or ONE)
        if not (self.peak and self.peak.holds(N)) or M.is_free or self.guarantee.penalty.is_free:
            raise Unable
        unit = unit_range(box, _X.value)

        def square(model: Formula) -> Formula:
            return multiplied_out(unit, self._squared(self.guarantee.penalty.at(MODEL, model)))

        def top(f: Formula) -> arb:
            return unit_peak(box, f, _X.value, _is_close).height.hi

        if range_of(box(self.peak / M)).lo > 0:
            highest = top(square(_X * M))
        else:
            beyond = sum((around(top(term)) for term in square(self.peak / _X).summands), around(0))
            highest = max(top(square(_X * self.peak)), beyond.hi)
        return Interval(NOUGHT, highest).power(HALF.value)

    def _estimated(self, box: Box, penalty: Formula, side: int, more: Sequence[Lemma] = ()) -> Interval:
        """The values of a bound on the quotient that the lemmas give."""
        terms = penalty.summands
        parts = terms if terms[1:] and all(Order(box).sign(term) in (0, 1) for term in terms) else (penalty,)
        squares = (
            enclosed(box, estimate(box, self._squared(part), side, more)[-1].formula) for part in parts
        )
        return sum((range_of(x).max(around(0)).power(HALF.value) for x in squares), around(0))

    def _squared(self, penalty: Formula) -> Formula:
        """The square of the quotient, in which like terms can cancel although they stood under a root."""
        is_root = penalty.op == "pow" and penalty.args[1] == HALF
        return (penalty.args[0] if is_root else penalty**2) * (2 / self.scale) ** 2

    def radius(self, box: Box) -> Formula:
        """A good radius for a cover, in (0, 1]. Any radius gives a bound from above."""
        plain = without_logarithms(self.scale)
        radii = dict.fromkeys(self._radius(share, f) for f in (plain, self.scale) for share in RADIUS_SHARES)
        heights = {radius: self._height(box, radius).hi for radius in radii}
        best = min(heights.values())
        return min(radii, key=lambda radius: (not _is_close(around(best), heights[radius]), radius.size))

    def _radius(self, share: Fraction, order: Formula) -> Formula:
        """One that makes up about this share of the remainder, to which it adds four times itself."""
        constant = float(f"{(self.leading or 1) * float(share) / 4:.1g}")
        return call("min", ONE, from_float(constant) * order)

    def _height(self, box: Box, radius: Formula | None) -> Interval:
        quotient = 2 * self.guarantee.penalty / self.scale
        return self.guarantee.worst(box, quotient, _is_close, box(radius) if radius else None).peak.height

    def least(self, box: Box) -> arb:
        """A bound from below, which is 0 if nothing better is shown. The scale must be positive."""
        best = NOUGHT
        for model in self._models():
            with suppress(Unable):
                best = max(best, self._least_at(box, model))
        return best

    def _models(self) -> Iterator[Formula]:
        """The comparator, or some models that the worst is no better than."""
        inputs = self.guarantee.inputs
        if inputs.comparator or not (inputs.M and inputs.penalty.holds(MODEL)):
            yield inputs.comparator or ONE
            return
        first, last = whole_ends(ONE, inputs.M, N.names)
        yield from (first, last)
        if self.peak and self.peak not in (first, last):
            yield call("max", first, call("min", last, call("floor", self.peak)))

    def _least_at(self, box: Box, model: Formula) -> arb:
        penalty = self.guarantee.inputs.penalty.at(MODEL, model)
        pieces = [penalty]
        if self.guarantee.inputs.has_free_radius:
            pieces = on_all_radii(box, penalty, from_float(self.leading or 1) * self.scale / 4)
        return min(self._least_of(box, replace(piece, worst_choices(box, -piece))) for piece in pieces)

    def _least_of(self, box: Box, penalty: Formula) -> arb:
        least = range_of(box(2 * penalty / self.scale)).lo
        is_near = _NEAR * least > (self.leading or 0)
        return least if is_near else max(least, self._estimated(box, penalty, -1).lo)


def _is_close(at: Interval, top: arb) -> bool:
    return bool(32 * top <= 33 * at.hi)
