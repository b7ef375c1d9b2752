"""Signs and inequalities on a box.

An enclosure cannot show that ⌊x⌋ ≤ x, or that a binomial is at least 1 where it equals 1. The form of
a formula can, so it is asked first. False always means "not shown".
"""

from __future__ import annotations

from collections import Counter
from functools import lru_cache, reduce
from operator import mul
from typing import TYPE_CHECKING

from growthcheck.certified.intervals import ONE as POSITIVE
from growthcheck.certified.intervals import UNIT, Interval
from growthcheck.certified.values import signum
from growthcheck.certified.work import Unable
from growthcheck.formula.tree import MINUS_ONE, ONE, ZERO, Formula, add

if TYPE_CHECKING:
    from growthcheck.certified.box import Box


def sign(box: Box, f: Formula) -> Interval:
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
        if not _is_at_least_zero(box, f):
            raise
        return UNIT
    return UNIT if signs.lo < 0 < signs.hi and _is_at_least_zero(box, f) else signs


@lru_cache(maxsize=256)
def difference(a: Formula, b: Formula) -> Formula:
    """a − b, without the terms that they share."""
    left, right = (Counter(f.args if f.op == "add" else (f,)) for f in (a, b))
    return add(*(left - right).elements(), *(MINUS_ONE * term for term in (right - left).elements()))


def is_below(box: Box, a: Formula, b: Formula) -> bool:
    """Whether a < b throughout the box."""
    return sign(box, difference(b, a)).sign > 0


def is_at_most(box: Box, a: Formula, b: Formula) -> bool:
    """Whether a ≤ b throughout the box."""
    if a == b or (a == ONE and _is_at_least_one(box, b)) or sign(box, difference(b, a)).lo >= 0:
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


def _is_at_least_zero(box: Box, f: Formula) -> bool:
    match f.op:
        case "log":
            return _is_at_least_one(box, f.args[0])
        case "add" | "min":
            return all(sign(box, arg).lo >= 0 for arg in f.args)
        case "sauer":
            return bool(sign(box, f.args[0]).lo >= 0)
    return False


def _is_at_least_one(box: Box, f: Formula) -> bool:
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
