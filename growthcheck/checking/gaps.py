"""The gap between the sides of a link as a gauge for the certified search, ties and bounds included."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from growthcheck.certified.box import Box
from growthcheck.certified.order import Order, sign
from growthcheck.certified.signs import (
    ANY,
    HAS_VALUE,
    HOLDING,
    Gauge,
    Place,
    Reading,
    Sides,
    Signs,
    signs_in,
    united,
)
from growthcheck.certified.work import Unable, Undefined
from growthcheck.certified.worst_ends import replace, worst_choices
from growthcheck.checking.laws import expanded
from growthcheck.formula.tree import (
    BINDERS,
    HALF,
    INFINITY,
    ONE,
    ZERO,
    E,
    Formula,
    N,
    log,
    nodes,
    number,
    rebuild,
)

Choices = dict[Formula, Formula]
STEPS_FOR_A_NODE = 4
_ALGEBRAIC = ("add", "mul", "pow", "exp", "log", "number")


@dataclass(frozen=True)
class Gap:
    """right − left, for the relation <, <=, = or !=, and for every sequence that the bounds in them allow.

    An inequality is read at the worst ends of the bounds. It is said to fail only where `is_allowed` finds
    that those ends make a schedule.
    """

    left: Formula
    relation: str
    right: Formula
    is_allowed: Callable[[Box, Choices], bool]

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return self.left, self.right

    def read(self, place: Place, wanted: Signs) -> Reading:
        if len(place.boxes) == 1:
            return self._read(place, wanted)
        return Reading(
            united(place.boxes, lambda box: self._read(place._replace(boxes=(box,)), wanted)[0], wanted)
        )

    def trend(self, place: Place) -> int | None:
        sides = self._at(self.worst_ends(place.boxes[0]))
        return None if any(f.is_free for f in sides.formulas) else sides.trend(place)

    def is_steep(self, place: Place) -> bool:
        return False

    def worst_ends(self, box: Box) -> Choices:
        """The end of each bound at which the inequality is hardest, where there is one such end."""
        excess = self.left - self.right
        if not excess.is_free or not self.relation.startswith("<"):
            return {}
        choices = worst_choices(box, excess)
        if (rest := replace(excess, choices)).is_free and (plainer := _by_laws(box, rest)):
            choices |= worst_choices(box, plainer)
        return choices

    def _at(self, choices: Choices) -> Sides:
        if INFINITY in choices.values():
            raise Unable
        return Sides(replace(self.left, choices), replace(self.right, choices))

    def _read(self, place: Place, wanted: Signs) -> Reading:
        (box,) = place.boxes
        if not (self.left.is_free or self.right.is_free):
            return _read(Sides(self.left, self.right), place, wanted)
        for part in (*_exact_parts(self.left), *_exact_parts(self.right)):
            box.settled(part)
        try:
            choices = self.worst_ends(box)
            found = _read(self._at(choices), place, wanted)
        except Unable:
            # That one end of a bound has no value says nothing of the sequences within.
            raise Unable from None
        is_sure = found.signs <= HOLDING[self.relation] or (place.is_point and self.is_allowed(box, choices))
        return found if is_sure else Reading(ANY, found.margin)


@dataclass(frozen=True)
class Either:
    """Two gauges of one gap, of which the second is asked where the first leaves the sign open."""

    first: Gauge
    second: Gauge

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return self.second.formulas

    def read(self, place: Place, wanted: Signs) -> Reading:
        with suppress(Unable):
            if (found := self.first.read(place, wanted)).signs <= wanted:
                return found
        return self.second.read(place, wanted)

    def trend(self, place: Place) -> int | None:
        return None

    def is_steep(self, place: Place) -> bool:
        return False


def _exact_parts(f: Formula) -> list[Formula]:
    if f.is_free:
        return [part for arg in f.args for part in _exact_parts(arg)] if f.op not in BINDERS else []
    return [] if f == INFINITY else [f]


def _read(sides: Sides, place: Place, wanted: Signs) -> Reading:
    """The enclosures are asked first, since they also show that the sides have values."""
    try:
        signs, margin = sides.read(place, wanted)
    except Undefined:
        raise
    except Unable:
        _require_values(place.boxes[0], sides)
        signs, margin = HAS_VALUE, None
    sharper = _by_algebra(place, *sides.formulas)
    while signs & wanted and signs - wanted and (more := next(sharper, None)):
        signs &= more
    return Reading(signs, margin)


def _require_values(box: Box, sides: Sides) -> None:
    """Raises Unable unless the sides have values for any counts within their standard bounds."""
    for side in sides.formulas:
        try:
            box(_relaxed(side, partial(_count_between, box, way=0)))
        except Undefined:
            raise Unable from None


def _by_algebra(place: Place, left: Formula, right: Formula) -> Iterator[Signs]:
    """Sets of signs, each of which holds all those of right − left."""
    (box,) = place.boxes
    if place.is_point and (n := box.exactly(N)) is not None:
        left, right = (_evaluated(box, f).at(N, number(n)) for f in (left, right))
    gaps = [right - left]
    if any(f.op == "pow" and f.args[1] == HALF for f in nodes(gaps[0])):
        gaps += [right**2 - left**2] if all(Order(box).is_at_most(ZERO, f) for f in (left, right)) else []
    for gap in gaps:
        yield _signs(box, gap)
    if any(_exceeds_rounding(box, gaps[0], f) for f in _unbound(gaps[0]) if f.op in ("floor", "ceil")):
        yield frozenset({1})
    for gap in gaps:
        for relaxed in _relaxations(box, _by_laws(box, gap) or gap):
            with suppress(Unable):
                least = min(_signs(box, replace(relaxed, worst_choices(box, -relaxed))))
                yield frozenset(range(least, 2))
    for power, other, way in ((left, right, 1), (right, left, -1)):
        if power.op == "pow" and power.args[1].names:
            with suppress(Unable):
                gaps.append(way * _gap_of_logarithms(box, power, other))
                yield signs_in(sign(box, gaps[-1]))
    if place.stretch.is_endless and any(_falls_towards_zero(place, gap) for gap in gaps):
        yield frozenset({1})


def _falls_towards_zero(place: Place, gap: Formula) -> bool:
    """A gap that falls strictly for ever and is never negative is never zero either."""
    sides = Sides(ZERO, gap)
    is_falling = not gap.is_free and sides.trend(place) == -1 and sides.is_steep(place)
    return is_falling and Order(place.boxes[0]).is_at_most(ZERO, gap)


def _exceeds_rounding(box: Box, gap: Formula, rounded: Formula) -> bool:
    """Whether the gap is positive because this floor or ceiling moves its argument by less than 1."""
    moved = rounded.args[0] - rounded if rounded.op == "floor" else rounded - rounded.args[0]
    return min(_signs(box, gap - (1 - moved))) >= 0


def _gap_of_logarithms(box: Box, power: Formula, other: Formula) -> Formula:
    """Has the sign of other − power. Raises Unable unless base, exponent and other are positive."""
    base, exponent = power.args
    if any(sign(box, f).sign <= 0 for f in (base, exponent, other)):
        raise Unable
    return (other.args[0] if other.op == "exp" else log(other)) / exponent - log(base)


def _evaluated(box: Box, f: Formula) -> Formula:
    """f with the value of each floor, binomial or other function that is a known fraction on the box."""
    if f.op not in _ALGEBRAIC and not f.is_free:
        with suppress(Unable):
            if (value := box.exactly(f)) is not None:
                return number(value)
    return Formula(f.op, tuple(_evaluated(box, arg) for arg in f.args), f.value) if f.op in _ALGEBRAIC else f


def _unbound(f: Formula) -> Iterator[Formula]:
    """The nodes outside all sums, products and integrals. A box knows nothing of their indices."""
    yield f
    for arg in () if f.op in BINDERS else f.args:
        yield from _unbound(arg)


def _relaxed(f: Formula, rule: Callable[[Formula], Formula]) -> Formula:
    """f with the rule applied to each of those nodes, leaves first."""
    return f if f.op in BINDERS else rule(rebuild(f, tuple(_relaxed(arg, rule) for arg in f.args)))


def _relaxations(box: Box, gap: Formula) -> Iterator[Formula]:
    """The gap with each floor, binomial and factorial as any number between two standard bounds.

    The counts go first, since their bounds hold for whole arguments only. What a bound stands for is its tag.
    """
    counts = [f for f in _unbound(gap) if f.op in ("binomial", "factorial")]
    ways = (_relaxed(gap, partial(_count_between, box, way=way)) for way in range(3 if counts else 0))
    for relaxed in dict.fromkeys(ways) or [gap]:
        yield from (f for f in dict.fromkeys((relaxed, _relaxed(relaxed, _unrounded))) if f != gap)


def _count_between(box: Box, f: Formula, way: int) -> Formula:
    """(k/e)^k ≤ k! ≤ k^k, and (a/k)^k ≤ C(a, k) ≤ each of 2^a, a^k and (e·a/k)^k, for whole 1 ≤ k ≤ a."""
    if f.op not in ("binomial", "factorial"):
        return f
    a, k, order = f.args[0], f.args[-1], Order(box)
    if not (
        order.is_integer(a) and order.is_integer(k) and _is_at_most(box, ONE, k) and _is_at_most(box, k, a)
    ):
        return f
    if f.op == "factorial":
        return Formula("at_most", (k**k, (k / E) ** k), f)
    ends = [(2**a, ONE), (a**k, ONE), ((E * a / k) ** k, (a / k) ** k)]
    return Formula("at_most", ends[way], f)


def _is_at_most(box: Box, a: Formula, b: Formula) -> bool:
    with suppress(Unable):
        choices = worst_choices(box, a - b)
        return Order(box).is_at_most(replace(a, choices), replace(b, choices))
    return False


def _unrounded(f: Formula) -> Formula:
    if f.op == "floor":
        return Formula("at_most", (f.args[0], f.args[0] - 1), f)
    return Formula("at_least", (f.args[0], f.args[0] + 1), f) if f.op == "ceil" else f


def _by_laws(box: Box, f: Formula) -> Formula | None:
    """f multiplied out, if the laws are shown to apply throughout the box."""
    box.work.spend(STEPS_FOR_A_NODE * f.size)
    if (found := expanded(f)) is None:
        return None
    order = Order(box)
    applies = all(order.signs(part)[0] > 0 for part in found.positive)
    return (
        found.formula if applies and all(order.is_at_most(ZERO, part) for part in found.nonnegative) else None
    )


def _signs(box: Box, gap: Formula) -> frozenset[int]:
    plainer = _by_laws(box, gap)
    least, most = Order(box).signs(plainer) if plainer else (-1, 1)
    return frozenset(range(least, most + 1))
