"""The largest value of a formula over one variable, by branch and bound.

A piece on which the formula is monotone is settled by one of its ends, so only the pieces around a
peak are split, and the work grows with the digits of the range.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable
from itertools import count, pairwise
from typing import NamedTuple

from flint import arb

from growthcheck.certified.box import Box
from growthcheck.certified.functions import floor
from growthcheck.certified.intervals import INF, NEG_INF, NOUGHT, ONE, REALS, Interval, around
from growthcheck.certified.series import Series
from growthcheck.certified.trend import slope, trend
from growthcheck.certified.values import Exponential, Value, exp, hull, log, mul, range_of
from growthcheck.certified.work import Unable
from growthcheck.formula.tree import Formula, substitute, symbol

FEW_PIECES = 24
MOST_PIECES = 4000

# Given the value at the best point so far and a bound on all values: is that enough?
Goal = Callable[[Interval, arb], bool]


class Peak(NamedTuple):
    """`height` encloses the maximum. `box` has the variable at the best point; `is_sharp` if that is it."""

    height: Interval
    box: Box
    is_sharp: bool


def _sharp(box: Box, f: Formula) -> Peak:
    return Peak(range_of(box.settled(f)), box, True)


def from_one_to(box: Box, name: str, last: Value, ceiling: Formula | None = None) -> Box:
    """The box in which the variable runs over the integers from 1 to `last`, the value of the `ceiling`."""
    return box.where(name, hull(ONE, last), whole=True, ceiling=ceiling)


def unit_range(box: Box, name: str) -> Box:
    """The box in which the variable runs over (0, 1]."""
    return box.where(name, _up_to(arb(1)), whole=False)


def _up_to(end: arb) -> Value:
    return Exponential(1, Interval(NEG_INF, end.log()))


def integer_peak(box: Box, f: Formula, name: str, last: Formula, goal: Goal) -> Peak:
    """The maximum of f over the integers from 1 to `last`, which is at least 1.

    >>> from growthcheck.certified.work import Work
    >>> from growthcheck.formula.tree import MODEL, N
    >>> integer_peak(Box.at(10, Work(9999)), MODEL * (N - MODEL), "m", N, lambda at, top: False).height
    [25.00000000, 25.00000000]
    """
    if name not in f.names:
        return _sharp(box.where(name, ONE, whole=True), f)
    top = box.settled(last)
    direction = trend(from_one_to(box, name, top), f, symbol(name))
    if direction is not None:
        return _sharp(box.where(name, floor(top) if direction > 0 else ONE, whole=True), f)
    steps = range_of(floor(top)).integers()
    # The numbers below forget that the variable is at most `last`, which f may need to stay finite.
    detached = box.where(name, ONE.hull(steps), whole=True)
    if isinstance(top, Series) and not _height(detached, f).hi.is_finite():
        peak = _peak_by_fractions(box, f, name, last, goal)
        if goal(around(peak.height.lo), peak.height.hi):
            return peak
    if not steps.hi.is_finite():
        return _peak_near_the_start(box, f, name, top, goal) or _peak_by_powers(box, f, name, top)
    return _Search(box, f, name, whole=True, surely=steps.lo).run(arb(1), steps.hi, goal)


def unit_peak(box: Box, f: Formula, name: str, goal: Goal) -> Peak:
    """The supremum of f over the reals in (0, 1]."""
    return _Search(box, f, name, whole=False, surely=arb(1)).run(NOUGHT, arb(1), goal)


def _peak_near_the_start(box: Box, f: Formula, name: str, top: Value, goal: Goal) -> Peak | None:
    """Where the range has no end in numbers, f may still be monotone beyond a fixed point."""
    surely = range_of(floor(top)).lo
    for end in (arb(2**bits) for bits in (4, 8, 16, 32)):
        rest = Interval(end, INF) if surely < end else hull(around(end), top)
        direction = trend(box.where(name, rest, whole=True), f, symbol(name))
        if direction is not None:
            peak = _Search(box, f, name, whole=True, surely=surely).run(arb(1), end, goal)
            last = _height(box.where(name, floor(top), whole=True), f)
            return Peak(peak.height.max(last) if direction > 0 else peak.height, peak.box, False)
    return None


def _peak_by_powers(box: Box, f: Formula, name: str, top: Value) -> Peak:
    """Otherwise the variable is top^t, for t in a few pieces of [0, 1]."""
    first = _sharp(box.where(name, ONE, whole=True), f)
    highest = first.height.hi
    for start, end in pairwise(arb(k) / 8 for k in range(9)):
        piece = box.where(name, exp(mul(Interval(start, end), log(top))), whole=True)
        direction = trend(piece, f, symbol(name))
        if direction is not None:
            edge = around(end if direction > 0 else start)
            piece = box.where(name, exp(mul(edge, log(top))), whole=False)
        highest = max(highest, _height(piece, f).hi)
    return Peak(Interval(first.height.lo, highest), first.box, False)


def _peak_by_fractions(box: Box, f: Formula, name: str, last: Formula, goal: Goal) -> Peak:
    """The variable as t·last for real t in (0, 1], which follows a peak that moves with n."""
    first = _sharp(box.where(name, ONE, whole=True), f)
    scaled = substitute(f, {name: symbol(name) * last})
    try:
        search = _Search(box, scaled, name, whole=False, surely=NOUGHT)
        highest = search.run(NOUGHT, arb(1), goal, FEW_PIECES).height.hi
    except Unable:
        highest = INF
    return Peak(Interval(first.height.lo, highest), first.box, False)


def _height(box: Box, f: Formula) -> Interval:
    try:
        return range_of(box(f))
    except Unable:
        return REALS


class _Search:
    """Always splits the piece whose upper bound is highest. Points beyond `surely` may be out of range."""

    def __init__(self, box: Box, f: Formula, name: str, *, whole: bool, surely: arb) -> None:
        self.box, self.f, self.name, self.whole, self.surely = box, f, name, whole, surely
        self.pieces: list[tuple[arb, int, arb, arb]] = []
        self.order = count()
        self.best = _sharp(self._place(ONE), f)
        self.lowest = self.best.height.lo

    def run(self, first: arb, last: arb, goal: Goal, most_pieces: int = MOST_PIECES) -> Peak:
        self._examine(first, last)
        for _ in range(most_pieces):
            if self._highest() <= self.best.height.hi or goal(self.best.height, self._highest()):
                break
            _, _, a, b = self.pieces[0]
            middle = self._middle(a, b)
            if not a <= middle < b:
                break
            heapq.heappop(self.pieces)
            self._examine(a, middle)
            self._examine((middle + 1).lower() if self.whole else middle, b)
        is_sharp = bool(self._highest() <= self.lowest)
        return Peak(Interval(self.lowest, max(self._highest(), self.best.height.hi)), self.best.box, is_sharp)

    def _highest(self) -> arb:
        return -self.pieces[0][0] if self.pieces else NEG_INF

    def _place(self, value: Value) -> Box:
        self.box.work.spend(8)
        return self.box.where(self.name, value, whole=self.whole)

    def _middle(self, a: arb, b: arb) -> arb:
        middle = (b * b / 4 if a.is_zero() else (a * b).sqrt() if b > 4 * a else (a + b) / 2).mid()
        return middle.floor().lower() if self.whole else middle

    def _examine(self, a: arb, b: arb) -> None:
        if a == b:
            self._visit(a)
            return
        piece = self._place(_up_to(b) if a.is_zero() else Interval(a, b))
        rate = slope(piece, self.f, self.name) if b < 2 * a else REALS
        is_smooth = rate.ball.is_finite()
        direction = (rate.sign or None) if is_smooth else trend(piece, self.f, symbol(self.name))
        if direction is not None and (direction > 0 or a > 0):
            self._visit(b if direction > 0 else a)
            return
        middle = self._middle(a, b)
        by_mean_value = self._visit(middle) + rate * Interval(a - middle, b - middle)
        highest = min(by_mean_value.hi, _height(piece, self.f).hi)
        heapq.heappush(self.pieces, (-highest, next(self.order), a, b))

    def _visit(self, x: arb) -> Interval:
        point = _sharp(self._place(around(x)), self.f)
        if x <= self.surely:
            self.lowest = max(self.lowest, point.height.lo)
        if point.height.hi > self.best.height.hi:
            self.best = point
        return point.height
