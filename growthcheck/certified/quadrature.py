"""Binders on a box, by the quadrature that `formula/` has for constants.

The parts of a term that lack the bound name are its parameters. A wide one is set to its ends if the term
is monotone in it. An end of the range that is wide adds what the term can gain and lose there.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise

from flint import arb, ctx

from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.intervals import INF, NEG_INF, NOUGHT, ZERO, Interval, around
from growthcheck.certified.order import Order, under
from growthcheck.certified.trend import trend
from growthcheck.certified.values import range_of
from growthcheck.certified.work import Unable, Undefined, Work
from growthcheck.formula import shape, tree
from growthcheck.formula.tree import BINDERS, INFINITY, Formula, Unknown, call, symbol

ROUGH_BITS, USUAL_BITS, MOST_BITS = 16, 44, 96
FAR = arb(2**128)
HIGH_PRECISION = 320
MOST_STEPS = 200_000
STEPS_IN_ONE = 4
"""So many steps of quadrature take about as long as one on intervals."""

Values = Mapping[str, Interval]
_FIRST, _LAST = symbol(Unknown("first", "end")), symbol(Unknown("last", "end"))


def by_quadrature(box: Evaluator, f: Formula) -> Interval:
    """A binder that has an index of its own. A product's parameters and ends must be narrow."""
    values: dict[str, Interval] = {}
    term = _with_parameters(box, f.args[0], frozenset([f.value]), values)
    ends = shape.ends_of(f, box.naturals)
    first, last = (
        end if end in (INFINITY, -INFINITY) else _parameter(box, end, name, values)
        for end, name in zip(ends, (_FIRST, _LAST), strict=True)
    )
    f = Formula(f.op, (term, first, last), f.value)
    are_settled = f.op == "integral" or all(values[end.value].is_point for end in (first, last) if end.names)
    if are_settled and all(map(_is_narrow, values.values())):
        try:
            return _sharpest(box.work, f, values)
        except _Diverges as stop:
            raise Undefined(str(stop)) from None
        except Unable:
            if not any(_is_out_of_reach(_range_of_end(end, values, is_whole=False)) for end in (first, last)):
                raise
    if f.op == "product":
        raise Unable
    with suppress(Unable):
        return _between_corners(box, f, values)
    return _with_wide_ends(box.work, f, values)


def long_sum(box: Evaluator, term: Formula, index: str, first: Interval, last: Interval) -> Interval:
    """A sum between two given integers, if no parameter is wide."""
    values = {_FIRST.value: first, _LAST.value: last}
    f = Formula("sum", (_with_parameters(box, term, frozenset([index]), values), _FIRST, _LAST), index)
    if not all(map(_is_narrow, values.values())):
        raise Unable
    return _sharpest(box.work, f, values)


def _is_narrow(x: Interval) -> bool:
    return x.is_narrow(USUAL_BITS)


def _with_parameters(
    box: Evaluator, f: Formula, bound: frozenset[str], values: dict[str, Interval]
) -> Formula:
    """f with a number or a new name for each largest part that lacks the bound names."""
    if f in (INFINITY, -INFINITY):
        return f
    if f.names.isdisjoint(bound):
        return _parameter(box, f, symbol(Unknown("parameter", len(values))), values)
    if f.op not in BINDERS:
        return tree.rebuild(f, tuple([_with_parameters(box, arg, bound, values) for arg in f.args]))
    term, *ends = f.args
    try:
        inner = _with_parameters(box, term, bound | {f.value}, values)
    except Undefined:
        # The inner range may be empty.
        raise Unable from None
    return tree.rebuild(f, (inner, *(_with_parameters(box, end, bound, values) for end in ends)))


def _parameter(box: Evaluator, f: Formula, name: Formula, values: dict[str, Interval]) -> Formula:
    x = range_of(box.settled(f))
    exact = box.exactly(f) if _is_narrow(x) else None
    if exact is not None and tree.height_bits(exact) <= tree.FOLDED_BITS:
        return tree.number(exact)
    values[name.value] = x
    return name


def _between_corners(box: Evaluator, f: Formula, values: Values) -> Interval:
    """Between the binders of the least and of the greatest term. For a term of one sign, 0 may be one."""
    term, x = f.args[0], f.value
    inner = box
    for name, value in values.items():
        inner = inner.where(name, value, whole=False)
    inner = under(inner, f)
    inner(term)
    wide = sorted(name for name in term.names - {x} if not _is_narrow(values[name]))
    ways = {name: trend(inner, term, symbol(name)) for name in wide}
    if not wide or None in ways.values():
        raise Unable

    def corner(side: int) -> Interval:
        ends = {name: values[name].hi if way == side else values[name].lo for name, way in ways.items()}
        if not all(end.is_finite() for end in ends.values()):
            raise Unable
        return _with_wide_ends(box.work, f, {**values, **{name: around(end) for name, end in ends.items()}})

    if not (side := Order(inner).sign(term)):
        return corner(1).hull(corner(-1))
    largest = corner(side)
    with suppress(Unable):
        return largest.hull(corner(-side))
    return largest.hull(ZERO)


def _with_wide_ends(work: Work, f: Formula, values: Values) -> Interval:
    """The part between the ends, and all that the ranges of the two ends may add to it."""
    (term, first, last), step = f.args, around(int(f.op == "sum"))
    low, high = (_range_of_end(end, values, is_whole=f.op == "sum") for end in (first, last))

    def part(g: Formula, a: arb, b: arb, bits: int) -> Interval:
        total = ZERO
        # A piece of a sum stops one short of the next, so that must be a whole number, and exact.
        stones = [x for x in _milestones(a, b) if f.op != "sum" or (x - 1).is_integer()]
        for start, stop in pairwise([a, *stones, b]):
            piece, ends = _on_range(f, g, start, stop if stop is b else (around(stop) - step).hi)
            total += _enclosed(work, piece, {**values, **ends}, bits)
        return total

    def some_of(a: arb, b: arb) -> Interval:
        """The sum or integral over any part of the range from a to b."""
        if not (a <= b if f.op == "sum" else a < b):
            return ZERO
        loss, gain = (part(call(op, term, 0), a, b, ROUGH_BITS) for op in ("min", "max"))
        return Interval(min(loss.lo, NOUGHT), max(gain.hi, NOUGHT))

    if not low[1] <= high[0] or low[1] == INF or high[0] == NEG_INF:
        forward = some_of(low[0], high[1])
        return forward if f.op == "sum" else forward.hull(-some_of(high[0], low[1]))
    before = some_of(low[0], (around(low[1]) - step).hi) if low[0] < low[1] else ZERO
    after = some_of((around(high[0]) + step).lo, high[1]) if high[0] < high[1] else ZERO
    return before + part(term, low[1], high[0], USUAL_BITS) + after


def _milestones(a: arb, b: arb) -> list[arb]:
    """The powers of 2 nearest to the ends, between them. What lies beyond one is the same for many ranges."""
    if not NOUGHT <= a < b:
        return []
    above = [2 ** (a.log_base(2).mid().floor() + 1)] if a > 0 else []
    below = [2 ** (b.log_base(2).mid().ceil() - 1)] if b.is_finite() else []
    inside = [x for x in above + below if x.is_exact() and a < x < b]
    return inside if len(inside) < 2 or inside[0] < inside[1] else inside[:1]


def _on_range(f: Formula, term: Formula, a: arb, b: arb) -> tuple[Formula, Values]:
    """The binder f with another term and other ends, and the values of those."""
    ends = (_FIRST if a.is_finite() else -INFINITY, _LAST if b.is_finite() else INFINITY)
    return Formula(f.op, (term, *ends), f.value), {_FIRST.value: around(a), _LAST.value: around(b)}


def _is_out_of_reach(end: tuple[arb, arb]) -> bool:
    return end in ((FAR, INF), (NOUGHT, 1 / FAR))


def _range_of_end(end: Formula, values: Values, *, is_whole: bool) -> tuple[arb, arb]:
    if end in (INFINITY, -INFINITY):
        return (INF, INF) if end == INFINITY else (NEG_INF, NEG_INF)
    x = around(end.value) if end.op == "number" else values[end.value]
    x = x.integers() if is_whole else x
    # Quadrature does not reach further, and a wider range of an end is still a true one.
    return (
        FAR if x.lo > FAR else NOUGHT if 0 < x.lo < 1 / FAR else x.lo,
        INF if x.hi > FAR else 1 / FAR if 0 < x.hi < 1 / FAR else x.hi,
    )


class _Diverges(Unable):
    """This very binder diverges. One that merely bounds another says nothing of that."""


def _sharpest(work: Work, f: Formula, values: Values) -> Interval:
    """More bits are dear, and are sought only at the precision of a second attempt."""
    found = _enclosed(work, f, values, USUAL_BITS)
    if ctx.prec >= HIGH_PRECISION:
        with suppress(Unable):
            return found.meet(_enclosed(work, f, values, MOST_BITS))
    return found


def _enclosed(work: Work, f: Formula, values: Values, bits: int) -> Interval:
    # Imported here, so that a command without such a binder does not load it.
    from growthcheck.formula.quadrature import Divergent, Effort, NotEnclosed, enclosure

    balls = {name: values[name].ball for name in sorted(f.names)}
    if not all(map(arb.is_finite, balls.values())):
        raise Unable
    key = f, bits, *((x.mid().man_exp(), x.rad().man_exp()) for x in balls.values())
    if key not in work.memo:
        allowed = min(MOST_STEPS, work.left * STEPS_IN_ONE // 2)
        effort = Effort(bits, allowed)
        try:
            work.memo[key] = around(enclosure(f, balls, effort))
        except NotEnclosed as stop:
            work.memo[key] = stop
        work.left -= (allowed - effort.left) // STEPS_IN_ONE
        work.spend()
    found: Interval | NotEnclosed = work.memo[key]
    if isinstance(found, NotEnclosed):
        raise _Diverges(str(found)) if isinstance(found, Divergent) else Unable
    return found
