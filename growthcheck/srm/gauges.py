"""A statement about a schedule as a gauge for the certified search."""

from contextlib import suppress
from dataclasses import replace

from flint import arb

from growthcheck.certified.box import Box
from growthcheck.certified.extremum import Peak, unit_peak
from growthcheck.certified.intervals import INF, NEG_INF, NOUGHT, REALS, Interval, around
from growthcheck.certified.ladders import Point, Stretch
from growthcheck.certified.order import sign
from growthcheck.certified.signs import (
    ANY,
    GUARD_BITS,
    NO_VALUE,
    Gauge,
    Place,
    Reading,
    Sides,
    Signs,
    margin,
    signs_in,
    united,
)
from growthcheck.certified.trend import trend
from growthcheck.certified.values import Exponential, Value, range_of
from growthcheck.certified.work import LIMITS, Unable, Undefined, Work
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Span
from growthcheck.formula.precision import working_precision
from growthcheck.formula.shape import whole_ends
from growthcheck.formula.tree import (
    BINDERS,
    FREE_COMPARATOR,
    MODEL,
    ONE,
    Formula,
    N,
    Unknown,
    call,
    difference,
    nodes,
    symbol,
)
from growthcheck.srm.comparisons import stays_above, stays_below
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.validity.given_n import all_models
from growthcheck.srm.validity.rules import among_the_models
from growthcheck.srm.worst_case import Guarantee

STEPS_FOR_A_TREND = 5_000
_POSITIVE, _FROM_ONE = Exponential(1, REALS), Interval(arb(1), INF)

WORST = symbol(Unknown("t", "worst"))
"""In the sides of `AtWorst`, the quantity at the worst model."""
X = symbol(Unknown("x", "sought"))
"""Any unknown but the sample size, since n, m and eps have meanings of their own on a box."""


def guarantee_in(inputs: Inputs, span: Span, x: Formula) -> Guarantee:
    """The schedule with x for the unknown of a span. The unknown m takes the place of the comparator."""
    is_model = span.name == MODEL.value
    letter = FREE_COMPARATOR if is_model else symbol(span.name)
    inputs = inputs.refilled({slot: f.at(letter, x) for slot, f in inputs.filled.items()})
    if inputs.weights and inputs.weights.holds(X) and inputs.M is None:
        raise InputError(f"weights: they change with {span.name}, so give M, for their sum to be checked")
    guarantee = Guarantee(replace(inputs, comparator=x) if is_model else inputs, None, x.names)
    if is_model and span.high == inputs.M:
        # The span sees to this rule, which rounding would keep from being proved next to a vast M.
        guarantee.requirements.remove(among_the_models(x, span.high))
    return guarantee


def plainly_worst_model(inputs: Inputs, span: Span, real: frozenset[str] = frozenset()) -> Formula | None:
    """The last or the first model, if the penalty follows an input that is monotone in m whatever the rest.

    The letters are positive, but for those in `real` and an unknown whose span may hold 0.
    """
    M, complexity = inputs.M, inputs.complexity
    if (
        not (M and complexity)
        or M.is_free
        or complexity.is_free
        or inputs.weights
        or inputs.record.trend != 1
    ):
        return None
    is_positive = not span.has_low or (span.low.op == "number" and span.low.value > 0)
    whole = N.names | {span.name} if span.whole and is_positive else N.names
    real = real if is_positive else real | {span.name}
    with suppress(*LIMITS), working_precision(GUARD_BITS):
        box = Box({}, frozenset(), Work(STEPS_FOR_A_TREND))
        for name in complexity.names:
            is_whole = name in whole | MODEL.names
            values = _FROM_ONE if is_whole else REALS if name in real else _POSITIVE
            box = box.where(name, values, whole=is_whole)
        if (way := trend(box, complexity, MODEL)) is not None:
            return whole_ends(ONE, M, whole)[way > 0]
    return None


def at_worst(guarantee: Guarantee, sides: Sides, quantity: Formula, relation: str) -> Gauge:
    """The gauge of a statement in WORST. That is a plain formula if there is nothing to maximise."""
    if guarantee.inputs.has_bounds:
        return AtWorst(guarantee, sides, quantity, falls=relation.startswith("<"))
    if quantity.holds(MODEL) or guarantee.inputs.has_free_radius:
        return AtWorst(guarantee, sides, quantity)
    return Sides(*(f.at(WORST, quantity) for f in sides.formulas))


class WhereValid:
    """A gap that has no value where the inputs are not valid."""

    def __init__(self, guarantee: Guarantee, gauge: Gauge) -> None:
        self.guarantee, self.gauge = guarantee, gauge
        self.formulas = (*gauge.formulas, guarantee.inputs.M or ONE, guarantee.comparator or ONE)
        self._valid_from = INF

    def read(self, place: Place, wanted: Signs) -> Reading:
        if self._is_known_valid(place.stretch) or all(self._is_valid(place, box) for box in place.boxes):
            self._remember(place.stretch)
            return self.gauge.read(place, wanted)
        is_invalid = place.is_point or (None in wanted and self._is_invalid_throughout(place))
        return Reading(NO_VALUE if is_invalid else ANY)

    def trend(self, place: Place) -> int | None:
        return self.gauge.trend(place)

    def is_steep(self, place: Place) -> bool:
        return self.gauge.is_steep(place)

    def _is_valid(self, place: Place, box: Box) -> bool:
        valid = _validity(self.guarantee, box)
        if valid is None and place.is_point:
            raise Unable
        return bool(valid)

    def _is_known_valid(self, stretch: Stretch) -> bool:
        return all(isinstance(x, arb) and x >= self._valid_from for x in stretch[:2])

    def _remember(self, stretch: Stretch) -> None:
        start, end, _ = stretch
        if isinstance(start, arb) and isinstance(end, arb) and start < end and end + 1 >= self._valid_from:
            self._valid_from = min(self._valid_from, start)

    def _is_invalid_throughout(self, place: Place) -> bool:
        """Where M moves, only the first and the last model are sure to be there throughout."""
        inputs, judges = self.guarantee.inputs, [self.guarantee]
        if any(f.op in BINDERS for given in inputs.filled.values() for f in nodes(given)):
            return False
        moves_M = inputs.M is not None and inputs.M.holds(place.unknown)
        if moves_M and not all(_has_weights(inputs, box) for box in place.boxes):
            return False
        if self.guarantee.comparator is None and inputs.M and moves_M:
            models = (ONE,) if inputs.M.is_free else (ONE, call("floor", inputs.M))
            judges = [Guarantee(inputs, model, place.unknown.names) for model in models]
        return all(any(_validity(judge, box) is False for judge in judges) for box in place.boxes)


def _has_weights(inputs: Inputs, box: Box) -> bool:
    """Whether the weights, if any, have a value for every model that may be there."""
    with suppress(Unable):
        if inputs.weights:
            all_models(box, inputs.M)(inputs.weights)
        return True
    return False


def _validity(guarantee: Guarantee, box: Box) -> bool | None:
    try:
        return guarantee.is_valid(box)
    except Undefined:
        return False


class AtWorst:
    """The gap between two sides in WORST, the largest that a quantity is for any model and any sequence.

    The gap must be monotone in the quantity. Then it, or its negative, is largest where the quantity is, and
    is enclosed as one formula, in which like terms cancel. Where the inputs are bounds, this speaks for every
    sequence only if a rise in the quantity works against the statement: `falls` says if the gap must fall.
    """

    def __init__(
        self, guarantee: Guarantee, sides: Sides, quantity: Formula, falls: bool | None = None
    ) -> None:
        self.guarantee, self.sides, self.quantity, self.falls = guarantee, sides, quantity, falls
        last = call("floor", guarantee.inputs.M) if guarantee.inputs.M and quantity.holds(MODEL) else ONE
        self.formulas = (*(side.at(WORST, quantity) for side in sides.formulas), last)
        self._samples = tuple(dict.fromkeys((last, call("ceil", last / 2), ONE))) if last != ONE else (ONE,)
        self._steady_way: int | None = None
        self._radii: list[tuple[Point, Value]] = []

    def read(self, place: Place, wanted: Signs) -> Reading:
        if place.is_point:
            (box,) = place.boxes
            found = self._at(place, box)
            is_tie = place.unknown == N and found.signs & wanted and found.signs - wanted
            # As a range of one n, it keeps the n apart from other numbers, so that like terms cancel.
            alone = Box.over(range_of(box(N)), box.work, box.parity) if is_tie else None
            signs = self._by_lemmas(alone, self._way(box), wanted) if alone else None
            return found._replace(signs=found.signs & signs) if signs else found
        return Reading(united(place.boxes, lambda box: self._on(place, box, wanted), wanted))

    def trend(self, place: Place) -> int | None:
        return None

    def is_steep(self, place: Place) -> bool:
        return False

    def _way(self, box: Box) -> int:
        """1 if the gap rises with the quantity, and −1 if it falls. The sides have values either way."""
        if self._steady_way:
            return self._steady_way
        values = _POSITIVE if self.guarantee.inputs.record.trend else Interval(NOUGHT, INF)
        box, (left, right) = box.where(WORST.value, values, whole=False), self.sides.formulas
        box(left)
        box(right)
        way = trend(box, difference(right, left), WORST)
        if way is None or (self.falls is not None and self.falls != (way <= 0)):
            raise Unable
        if left.names | right.names <= WORST.names:
            self._steady_way = way or -1
        return way or -1

    def _rising(self, way: int) -> tuple[Formula, Formula]:
        """The side that gains as the quantity rises, and the other."""
        left, right = self.formulas[:2]
        return (right, left) if way > 0 else (left, right)

    def _at(self, place: Place, box: Box) -> Reading:
        way = self._way(box)
        gaining, other = map(place.exact, self._rising(way))
        peak = self._with_a_known_radius(place, box, gaining - other)
        peak = peak or self.guarantee.worst(box, gaining - other, _is_decided).peak
        if self.guarantee.inputs.has_free_radius:
            self._radii.append((place.stretch.start, peak.box(EPS)))
        level = None if other.holds(MODEL) or other.holds(EPS) or other.is_free else range_of(box(other))
        guess = peak.height.hi if level is None else margin(level + around(peak.height.hi), level)
        return Reading(_signs(way, peak.height), guess)

    def _with_a_known_radius(self, place: Place, box: Box, excess: Formula) -> Peak | None:
        """With the radius that was best at a point close by, if that shows the excess to be negative."""
        radius = next((eps for x, eps in reversed(self._radii) if _are_close(x, place.stretch.start)), None)
        with suppress(Unable):
            if radius and (peak := self.guarantee.worst(box, excess, _is_decided, radius).peak).height.hi < 0:
                return peak._replace(height=Interval(NEG_INF, peak.height.hi), is_sharp=False)
        return None

    def _on(self, place: Place, box: Box, wanted: Signs) -> Signs:
        way = self._way(box)
        gaining, other = self._rising(way)
        excess = gaining - other
        has_like_terms = other.holds(N) or (place.stretch.is_endless and gaining.holds(MODEL))
        if place.is_wide and has_like_terms and (signs := self._by_lemmas(box, way, wanted)):
            return signs
        # The search may try a model that is there for part of the range only, where no value proves nothing.
        with suppress(Undefined):
            if way in wanted and any(self._is_witness(box, excess.at(MODEL, m)) for m in self._samples):
                return frozenset({way})
            if not self.guarantee.inputs.has_free_radius:
                goal = _is_above if way in wanted else _is_settled
                return _signs(way, self.guarantee.worst(box, excess, goal).peak.height)
            if -way in wanted:
                # Any radius gives an upper bound, and the best one where the range starts a close one.
                radius = next((eps for x, eps in reversed(self._radii) if x == place.stretch.start), None)
                top = self.guarantee.worst(box, excess, _is_settled, radius).peak.height.hi
                return _signs(way, Interval(NEG_INF, top))
        return ANY

    def _by_lemmas(self, box: Box, way: int, wanted: Signs) -> Signs | None:
        """A weak inequality between the quantity and a formula in n, where enclosures would not cancel."""
        gaining, other = self._rising(way)
        if other.names - N.names or other.is_free or gaining.is_free:
            return None
        M = self.guarantee.at_comparator(self.guarantee.inputs.M or ONE)
        with suppress(Unable):
            if wanted >= (below := frozenset({0, -way})) and stays_below(box, gaining, other, M):
                return below
            if wanted >= (above := frozenset({0, way})) and self.falls is None:
                at_samples = (gaining.at(MODEL, m) for m in self._samples)
                return above if any(stays_above(box, f, other) for f in at_samples) else None
        return None

    def _is_witness(self, box: Box, excess: Formula) -> bool:
        """Whether one model's excess is positive throughout, at any radius."""
        with suppress(Unable):
            if self.falls is None and excess.holds(EPS):
                return bool(unit_peak(box, -excess, EPS.value, _is_settled).height.hi < 0)
            return self.falls is None and sign(box, excess).sign > 0
        return False


def _are_close(x: Point, y: Point) -> bool:
    return isinstance(x, arb) and isinstance(y, arb) and bool(1024 * abs(x - y) < abs(x))


def _signs(way: int, height: Interval) -> Signs:
    return signs_in(height if way > 0 else -height)


def _is_decided(at: Interval, top: arb) -> bool:
    """The sign of the maximum is known, and enough of its digits to aim the next probe."""
    return Interval(at.lo, top).is_narrow(10)


def _is_settled(at: Interval, top: arb) -> bool:
    return bool(top <= 0 or at.hi > 0)


def _is_above(at: Interval, top: arb) -> bool:
    """The maximum is positive throughout, or nowhere, or a better model would gain less than is lost."""
    return bool(at.lo > 0 or top <= 0 or top - at.hi <= at.hi - at.lo)
