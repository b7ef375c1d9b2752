"""The gap between the sides of a link as a gauge for the certified search, ties and bounds included."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from growthcheck.certified.box import Box
from growthcheck.certified.order import Order
from growthcheck.certified.signs import ANY, HOLDING, Place, Reading, Sides, Signs, united
from growthcheck.certified.work import Unable
from growthcheck.certified.worst_ends import replace, worst_choices
from growthcheck.checking.laws import expanded
from growthcheck.formula.tree import HALF, INFINITY, ZERO, Formula, N, Tag, nodes, number, transform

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


def _exact_parts(f: Formula) -> list[Formula]:
    if f.is_free:
        return [part for arg in f.args for part in _exact_parts(arg)] if f.op != "sum" else []
    return [] if f == INFINITY else [f]


def _read(sides: Sides, place: Place, wanted: Signs) -> Reading:
    """The enclosures are asked first, since they also show that the sides have values."""
    signs, margin = sides.read(place, wanted)
    sharper = _by_algebra(place, *sides.formulas)
    while signs & wanted and signs - wanted and (more := next(sharper, None)):
        signs &= more
    return Reading(signs, margin)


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
    for gap in gaps:
        with suppress(Unable):
            smooth = transform(_by_laws(box, gap) or gap, _unrounded)
            if smooth.is_free:
                yield frozenset(range(min(_signs(box, replace(smooth, worst_choices(box, -smooth)))), 2))


def _evaluated(box: Box, f: Formula) -> Formula:
    """f with the value of each floor, binomial or other function that is a known fraction on the box."""
    if f.op not in _ALGEBRAIC and not f.is_free:
        with suppress(Unable):
            if (value := box.exactly(f)) is not None:
                return number(value)
    return Formula(f.op, tuple(_evaluated(box, arg) for arg in f.args), f.value) if f.op in _ALGEBRAIC else f


def _unrounded(f: Formula) -> Formula:
    """A floor or a ceiling as any number within 1 of its argument, on the right side of it."""
    if f.op == "floor":
        return Formula("at_most", (f.args[0], f.args[0] - 1), Tag("floor", 0))
    return Formula("at_least", (f.args[0], f.args[0] + 1), Tag("ceil", 0)) if f.op == "ceil" else f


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
