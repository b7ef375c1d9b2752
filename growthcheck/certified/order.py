"""Signs and inequalities on a box.

An enclosure cannot show that ⌊x⌋ ≤ x, or that a binomial is at least 1 where it equals 1. The form of
a formula can, so it is asked first. False always means "not shown".
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from operator import mul
from typing import Self

from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.intervals import INF, NEG_INF, UNIT, Interval
from growthcheck.certified.intervals import ONE as POSITIVE
from growthcheck.certified.values import hull, range_of, signum
from growthcheck.certified.work import Unable
from growthcheck.formula import shape
from growthcheck.formula.tree import (
    INFINITY,
    NATURALS,
    ONE,
    ZERO,
    Formula,
    difference,
    is_endless,
    with_own_index,
)


def sign(box: Evaluator, f: Formula) -> Interval:
    """An interval that holds a positive multiple of each value of f."""
    if f.op == "mul":
        return reduce(mul, (sign(box, factor) for factor in f.args))
    if f.op == "pow" and sign(box, f.args[0]).sign > 0:
        box(f.args[1])
        return POSITIVE
    if f.op in ("binomial", "factorial") and _is_at_least_one(box, f):
        return POSITIVE
    try:
        signs = signum(box.settled(f))
    except Unable:
        # These have a value if their parts have the signs that the rules of shape ask for.
        if f.op not in ("log", "add", "min", "sauer") or not _is_at_least_zero(box, f):
            raise
        return UNIT
    return UNIT if signs.lo < 0 < signs.hi and _is_at_least_zero(box, f) else signs


def is_below(box: Evaluator, a: Formula, b: Formula) -> bool:
    """Whether a < b throughout the box."""
    return sign(box, difference(b, a)).sign > 0


def is_at_most(box: Evaluator, a: Formula, b: Formula) -> bool:
    """Whether a ≤ b throughout the box."""
    if a == b or (a == ONE and _is_at_least_one(box, b)) or sign(box, difference(b, a)).lo >= 0:
        return True
    if a in box.ceilings and b.names.isdisjoint(a.names) and is_at_most(box, box.ceilings[a], b):
        return True
    if a.op in ("min", "max"):
        return (any if a.op == "min" else all)(is_at_most(box, arg, b) for arg in a.args)
    if b.op in ("min", "max"):
        return (any if b.op == "max" else all)(is_at_most(box, a, arg) for arg in b.args)
    if a.op == "floor" or (a.op == "ceil" and box.is_integer(b)):
        return is_at_most(box, a.args[0], b) or (a.op == b.op and is_at_most(box, a.args[0], b.args[0]))
    if b.op == "ceil" or (b.op == "floor" and box.is_integer(a)):
        return is_at_most(box, a, b.args[0])
    return False


def _is_at_least_zero(box: Evaluator, f: Formula) -> bool:
    return shape.sign_by_shape(Order(box), f) in (0, 1)


@dataclass(frozen=True)
class Order:
    """A box as the rules of shape, and of closed sums, see it when nothing moves."""

    box: Evaluator

    @property
    def whole(self) -> frozenset[str]:
        return self.box.naturals

    def signs(self, f: Formula) -> tuple[int, int]:
        with suppress(Unable):
            found = sign(self.box, f)
            least = -1 if found.lo < 0 else found.sign
            return least, 1 if found.hi > 0 else found.sign
        return -1, 1

    def sign(self, f: Formula) -> shape.Sign:
        return shape.weak_sign(*self.signs(f))

    def is_positive(self, f: Formula) -> bool:
        return self.signs(f)[0] > 0

    def is_at_most(self, a: Formula, b: Formula) -> bool:
        with suppress(Unable):
            return is_at_most(self.box, a, b)
        return False

    def difference(self, a: Formula, b: Formula) -> Formula:
        return difference(a, b)

    def is_integer(self, f: Formula) -> bool:
        return self.box.is_integer(f)

    def is_constant(self, f: Formula) -> bool:
        return isinstance(self.box(f), Interval)

    def moves(self, f: Formula) -> bool:
        return False

    def trend(self, f: Formula) -> shape.Sign:
        return 0

    def inside(self, f: Formula) -> tuple[Self, Formula]:
        f = with_own_index(f, NATURALS)
        return replace(self, box=under(self.box, f)), f.args[0]


def under(box: Evaluator, f: Formula) -> Evaluator:
    """The box on the range of a binder too, which must have an index of its own."""
    is_whole = f.op != "integral"
    first, last = shape.ends_of(f, box.naturals)
    if not is_endless(f):
        return box.where(f.value, hull(box(first), box(last)), whole=is_whole)
    low = NEG_INF if first == -INFINITY else range_of(box(first)).lo
    high = INF if last == INFINITY else range_of(box(last)).hi
    return box.where(f.value, Interval(low, high), whole=is_whole)


def _is_at_least_one(box: Evaluator, f: Formula) -> bool:
    match f.op:
        case "exp":
            return is_at_most(box, ZERO, f.args[0])
        case "pow":
            return is_at_most(box, ONE, f.args[0]) and is_at_most(box, ZERO, f.args[1])
        case "mul":
            return all(is_at_most(box, ONE, factor) for factor in f.args)
        case "floor" | "ceil" | "factorial":
            return is_at_most(box, ONE, f.args[0])
        case "binomial":
            return is_at_most(box, ZERO, f.args[1]) and is_at_most(box, f.args[1], f.args[0])
    return False
