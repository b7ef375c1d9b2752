"""Claims about the sign of a gap between two sides, at a point or on a stretch of an unknown.

A `Gauge` says which signs the gap may have on a box. A `SignClaim` makes the boxes, raises the precision,
and compares those signs with the ones at which its relation holds.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

from flint import arb

from growthcheck.certified.box import Box
from growthcheck.certified.inequalities import follows_by_lemmas
from growthcheck.certified.intervals import INF, ONE, Interval, around
from growthcheck.certified.ladders import EXACT_BITS, Point, Stretch
from growthcheck.certified.order import Order, sign
from growthcheck.certified.series import Span
from growthcheck.certified.threshold import Probe
from growthcheck.certified.trend import trend
from growthcheck.certified.values import RECIPROCAL, Value, add, mul, neg, power, range_of
from growthcheck.certified.work import Unable, Undefined, Work
from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import BINDERS, MINUS_ONE, Formula, N, difference, height_bits, nodes

GUARD_BITS = 64
EXTRA_BITS = (0, 256, 2048)

Signs: TypeAlias = frozenset[int | None]
"""Of right − left. None stands for a point at which a side has no value."""

NO_VALUE: Signs = frozenset({None})
HAS_VALUE: Signs = frozenset({-1, 0, 1})
ANY = NO_VALUE | HAS_VALUE
HOLDING: dict[str, Signs] = {
    "<": frozenset({1}),
    "<=": frozenset({0, 1}),
    "=": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({-1, 0}),
    ">": frozenset({-1}),
}


class Reading(NamedTuple):
    """The signs that a gap may have, and a number that passes smoothly through 0 where it does."""

    signs: Signs
    margin: arb | None = None


class Place(NamedTuple):
    """A stretch, which may be one point, and boxes that cover it: one, or one for each parity."""

    unknown: Formula
    stretch: Stretch
    boxes: tuple[Box, ...]

    @property
    def is_point(self) -> bool:
        return self.stretch.start is self.stretch.end

    @property
    def is_wide(self) -> bool:
        """Whether it is a stretch of sample sizes that at least double, and so worth a dearer proof."""
        start, end, _ = self.stretch
        return self.unknown == N and isinstance(start, arb) and isinstance(end, arb) and end >= 2 * start

    def exact(self, f: Formula) -> Formula:
        """f with the point written in, where no ball holds that exactly."""
        x = self.stretch.start
        return f.at(self.unknown, x) if self.is_point and isinstance(x, Formula) else f


class Gauge(Protocol):
    @property
    def formulas(self) -> tuple[Formula, ...]:
        """All that the gap is made of."""

    def read(self, place: Place, wanted: Signs) -> Reading:
        """Stops once it is clear whether the signs are all wanted.

        Raises Undefined if the gap has no value, and Unable if it is not shown to have one.
        """

    def trend(self, place: Place) -> int | None:
        """1 if a gap that has values throughout never falls as the unknown rises, −1 if it never rises."""

    def is_steep(self, place: Place) -> bool:
        """Whether a gap that has values throughout is shown to have a slope that is nowhere 0."""


@dataclass(frozen=True)
class Axis:
    """An unknown, and the sample size `n` if that is fixed beside it. The unknown n is whole and positive."""

    unknown: Formula
    whole: bool
    work: Work
    n: int | None = None

    def bits(self, x: Point) -> int:
        """Enough precision to tell x from its neighbours, or for a vast x, to take its powers."""
        if isinstance(x, Formula):
            length = GUARD_BITS + (height_bits(x.value) if x.op == "number" else GUARD_BITS)
        else:
            mantissa, exponent = x.man_exp()
            length = int(exponent) + int(mantissa.bit_length())
            length = length if length <= EXACT_BITS + 1 else GUARD_BITS + length.bit_length()
        return GUARD_BITS + length + (self.n or 0).bit_length()

    def at(self, x: Point) -> Place:
        if isinstance(x, arb) and x > 1 << EXACT_BITS:
            box = self._box(Span(around(x)).n)
        else:
            box = self._box(self._enclosed(x), int(x.fmpz()) % 2 if isinstance(x, arb) else None)
        return Place(self.unknown, Stretch(x, x), (box,))

    def over(self, stretch: Stretch, *, by_parity: bool = False) -> Place:
        parities = (0, 1) if by_parity and self.unknown == N else (None,)
        return Place(self.unknown, stretch, tuple(self._box(self._moving(stretch), p) for p in parities))

    def rises(self, stretch: Stretch) -> bool:
        """Whether the stretch goes up from its start. Raises Unable if its ends cannot be told apart."""
        if stretch.is_endless:
            return True
        if way := (self._enclosed(stretch.end) - self._enclosed(stretch.start)).sign:
            return way > 0
        raise Unable

    def _box(self, x: Value, parity: int | None = None) -> Box:
        if self.unknown == N:
            return Box({N: x}, N.names, self.work, parity)
        fixed = Box({}, frozenset(), self.work) if self.n is None else Box.at(self.n, self.work)
        return fixed.where(self.unknown.value, x, whole=self.whole)

    def _enclosed(self, x: Point) -> Interval:
        return around(x) if isinstance(x, arb) else range_of(Box({}, frozenset(), self.work).settled(x))

    def _moving(self, stretch: Stretch) -> Value:
        """The unknown as a series in some t ≥ 1, which tends to infinity towards an open end."""
        start = self._enclosed(stretch.start)
        if stretch.is_endless:
            return _as_series(Interval(start.lo, INF))
        end = self._enclosed(stretch.end)
        if not stretch.is_open:
            return _as_series(start.hull(end))
        length = abs(end - start).hi
        unit = around(length).max(ONE)
        distance = mul(unit, power(Span(Interval(unit.lo / length, INF).max(ONE)).n, RECIPROCAL))
        return add(end, neg(distance) if self.rises(stretch) else distance)


def _as_series(x: Interval) -> Value:
    """The members of x as t or as 1/t, where one of these covers them."""
    if x.lo >= 1:
        return Span(x).n
    return power(Span(x.power(RECIPROCAL).max(ONE)).n, RECIPROCAL) if x.sign > 0 and x.hi <= 1 else x


def signs_in(x: Interval) -> Signs:
    return frozenset(range(-1 if x.lo < 0 else x.sign, 1 + (1 if x.hi > 0 else x.sign)))


def united(boxes: Sequence[Box], read: Callable[[Box], Signs], wanted: Signs) -> Signs:
    """The signs on all the boxes. After one that is not wanted, the others are not looked at."""
    found: Signs = frozenset()
    for box in boxes:
        found = found | read(box) if found <= wanted else ANY
    return found


def margin(left: Interval, right: Interval) -> arb | None:
    """log(left/right), which is nearly straight for powers and exponentials; or else the difference."""
    a, b = left.hi, right.hi
    found = (a / b).log().mid() if a > 0 and b > 0 else (a - b).mid()
    return found if found.is_finite() else None


@dataclass(frozen=True)
class Sides:
    """The gap between two formulas in the unknown."""

    left: Formula
    right: Formula

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return self.left, self.right

    def read(self, place: Place, wanted: Signs) -> Reading:
        left, right = map(place.exact, self.formulas)
        if not place.is_point:
            return Reading(united(place.boxes, lambda box: self._on(box, wanted, place.is_wide), wanted))
        (box,) = place.boxes
        signs = _signs(box, left, right, wanted)
        with suppress(Unable):
            if len(signs) > 1 and (gap := box.exactly(difference(right, left))) is not None:
                signs = signs_in(around(gap))
        if place.unknown == N and len(signs) > 1:
            signs = _by_lemmas(box, left, right, signs, wanted)
        return Reading(signs, margin(range_of(box(left)), range_of(box(right))))

    def _on(self, box: Box, wanted: Signs, is_wide: bool) -> Signs:
        signs = _signs(box, self.left, self.right, wanted)
        return _by_lemmas(box, self.left, self.right, signs, wanted) if is_wide else signs

    def trend(self, place: Place) -> int | None:
        box, *others = place.boxes
        return None if others else trend(box, difference(self.right, self.left), place.unknown)

    def is_steep(self, place: Place) -> bool:
        with suppress(NotSmooth, Unable):
            slope = derivative(difference(self.right, self.left), place.unknown.value)
            return sign(place.boxes[0], slope).sign != 0
        return False


def _signs(box: Box, left: Formula, right: Formula, wanted: Signs) -> Signs:
    # The terms that the sides share must have a value too, so each side is taken whole first.
    box.settled(left)
    box.settled(right)
    signs = HAS_VALUE
    with suppress(Unable):
        signs = signs_in(sign(box, difference(right, left)))
    for smaller, larger, excluded in ((left, right, -1), (right, left, 1)):
        if signs - wanted == {excluded} and len(signs) > 1 and Order(box).is_at_most(smaller, larger):
            signs -= {excluded}
    return signs


def _by_lemmas(box: Box, left: Formula, right: Formula, signs: Signs, wanted: Signs) -> Signs:
    """The signs without those that a weak inequality rules out, if that is all that is wanted."""
    if 0 not in signs & wanted:
        return signs
    for smaller, larger, excluded in ((left, right, -1), (right, left, 1)):
        if excluded in signs - wanted:
            if not follows_by_lemmas(box, smaller, larger):
                break
            signs -= {excluded}
    return signs


class SignClaim:
    """The claim that a gap has one of the `holding` signs."""

    def __init__(self, axis: Axis, gauge: Gauge, holding: Signs) -> None:
        self.axis, self.gauge, self.holding = axis, gauge, holding
        parts = [node for f in gauge.formulas for node in nodes(f)]
        self._alternates = any(f.op == "pow" and f.args[0] == MINUS_ONE for f in parts)
        # A sum without a value on a range may still have one where it is empty.
        self._no_value_on_ranges = ANY if any(f.op in BINDERS for f in parts) else NO_VALUE

    def probe(self, x: Point) -> Probe:
        signs, margin = self.read(x)
        return Probe(True if signs <= self.holding else None if signs & self.holding else False, margin)

    def read(self, x: Point) -> Reading:
        """The gap at a point, with as much precision as it takes to decide the claim."""
        for extra in EXTRA_BITS:
            with working_precision(self.axis.bits(x) + extra):
                try:
                    found = self.gauge.read(self.axis.at(x), self.holding)
                except Undefined:
                    return Reading(NO_VALUE)
                except Unable:
                    continue
            if found.signs <= self.holding or not found.signs & self.holding:
                return found
        return Reading(ANY)

    def is_throughout(self, truth: bool, stretch: Stretch) -> bool:
        wanted = self.holding if truth else ANY - self.holding
        with working_precision(self.axis.bits(stretch.start)), suppress(Unable):
            place = self.axis.over(stretch, by_parity=self._alternates)
            signs = self._on(place, wanted)
            return signs <= wanted or (None not in signs and self._by_trend(place) & signs <= wanted)
        return False

    def _on(self, place: Place, wanted: Signs) -> Signs:
        try:
            return self.gauge.read(place, wanted).signs
        except Undefined:
            return self._no_value_on_ranges if len(place.boxes) == 1 else ANY

    def _by_trend(self, place: Place) -> Signs:
        """A monotone gap has no signs but those at its ends, and those between them."""
        way = self.gauge.trend(place)
        if way is None:
            return ANY
        first = self.read(place.stretch.start).signs
        onward = way if self.axis.rises(place.stretch) else -way
        last = first if way == 0 else self._at_the_end(place, way) or frozenset({onward})
        ends = [s for s in first | last if s is not None]
        return ANY if None in first | last else frozenset(range(min(ends), max(ends) + 1))

    def _at_the_end(self, place: Place, way: int) -> Signs | None:
        """The signs at the end of the stretch, or next to an open one, if the trend lasts that far."""
        stretch = place.stretch
        if not stretch.is_open:
            return self.read(stretch.end).signs
        if stretch.is_endless or not self._keeps(way, self.axis.over(stretch._replace(is_open=False))):
            return None
        signs = self.read(stretch.end).signs
        if signs == {0} and self.gauge.is_steep(place):
            return frozenset({-way if self.axis.rises(stretch) else way})
        return signs

    def _keeps(self, way: int, place: Place) -> bool:
        with suppress(Unable):
            return None not in self._on(place, HAS_VALUE) and self.gauge.trend(place) == way
        return False
