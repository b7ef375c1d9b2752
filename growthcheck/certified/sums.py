"""Sums of any length, over the integers from ⌈first⌉ to ⌊last⌋.

Short sums are added up. Some have closed forms, and so do rows of Pascal's triangle.
Any other long sum is left to quadrature at a point, and bracketed on a range or where that fails.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import accumulate
from typing import TypeGuard

from flint import arb, ctx

from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.intervals import NOUGHT, ONE, UNIT, ZERO, Interval, around
from growthcheck.certified.order import Order, sign
from growthcheck.certified.pascal import hamming_ball
from growthcheck.certified.quadrature import long_sum
from growthcheck.certified.trend import trend
from growthcheck.certified.values import (
    Value,
    add,
    div,
    hull,
    maximum,
    mul,
    range_of,
    signum,
    sub,
)
from growthcheck.certified.work import Unable, Undefined
from growthcheck.formula import tree
from growthcheck.formula.closed_sums import Indices, closed_form, separated
from growthcheck.formula.functions import unfolded
from growthcheck.formula.shape import whole_ends
from growthcheck.formula.tree import Formula

SHORT = 8
FEW_LENGTHS = 32
MOST_TERMS = 4096
DOMINANT = 48


def summation(box: Evaluator, f: Formula) -> Value:
    f = tree.with_own_index(f)
    low, high = whole_ends(f.args[1], f.args[2], box.naturals)
    first, last = box.settled(low), box.settled(high)
    term, index, count = f.args[0], f.value, add(sub(last, first), ONE)
    if signum(count).hi <= NOUGHT:
        return ZERO
    if _is_point(count) and count.hi <= SHORT:
        return _term_by_term(box, term, index, first, count)
    if _is_point(first) and not _is_point(count) and range_of(count).hi <= FEW_LENGTHS:
        # A term that has no value may lie beyond every length that occurs.
        with suppress(Unable):
            return _every_length(box, term, index, first, range_of(count))
    high = high if signum(count).lo >= NOUGHT else tree.call("max", high, low - 1)
    k = Indices(index, low, high, fewest=int(signum(count).sign > 0))
    positive = box.naturals | {index} if signum(first).sign > 0 else box.naturals - {index}

    def of_part(part: Formula) -> Value:
        with suppress(Unable):
            if total := _along_row(box, part, k):
                return total
            if closed := closed_form(Order(box), part, k):
                return box(closed)
        return _without_closed_form(box, part, index, first, last)

    return reduce(add, (mul(box(c), of_part(part)) for c, part in separated(unfolded(term), index, positive)))


def _along_row(box: Evaluator, term: Formula, k: Indices) -> Value | None:
    if term.op != "binomial" or term.args[1] != tree.symbol(k.name) or k.name in term.args[0].names:
        return None
    top = term.args[0]
    if not box.is_integer(top) or signum(box(top)).lo < NOUGHT:
        return None
    up_to_high, before_low = (
        hamming_ball(box(top), box.settled(end), box.work) for end in (k.high, k.low - 1)
    )
    return sub(up_to_high, before_low)


def _is_point(x: Value) -> TypeGuard[Interval]:
    return isinstance(x, Interval) and x.is_point


def _without_closed_form(box: Evaluator, term: Formula, index: str, first: Value, last: Value) -> Value:
    count = add(sub(last, first), ONE)
    inner = box.where(index, hull(first, last), whole=True)
    direction = trend(inner, term, tree.symbol(index)) if signum(count).sign > 0 else None
    if direction and sign(inner, term).sign > 0:
        end = last if direction > 0 else first
        if not (_is_point(first) and _is_point(last)):
            return mul(box.where(index, end, whole=True)(term), hull(ONE, count))
        if (total := _from_largest(box, term, index, end, direction, range_of(count))) is not None:
            return total
    if _is_point(count) and count.hi <= MOST_TERMS:
        return _term_by_term(box, term, index, first, count)
    if _is_point(first) and _is_point(last):
        return _long(box, term, index, first, last)
    return _block(box, term, index, first, last)


def _long(box: Evaluator, term: Formula, index: str, first: Interval, last: Interval) -> Value:
    """By blocks, which are sharp if the terms near an end dominate, and otherwise by quadrature."""
    try:
        rough = reduce(add, (_block(box, term, index, a, b) for a, b in _blocks(first, last)))
    except Undefined:
        raise
    except Unable:
        return long_sum(box, term, index, first, last)
    if not range_of(rough).is_narrow(ctx.prec // 2):
        with suppress(Unable):
            return long_sum(box, term, index, first, last).meet(range_of(rough))
    return rough


def _from_largest(
    box: Evaluator, term: Formula, index: str, end: Value, direction: int, count: Interval
) -> Value | None:
    """Monotone positive terms from the largest down, if those left out soon become negligible."""
    total: Value = ZERO
    for done in range(DOMINANT):
        if not count.lo > done:
            break
        latest = box.where(index, sub(end, around(direction * done)), whole=True)(term)
        total = add(total, latest)
        rest = range_of(div(mul(latest, count), total))
        if rest.hi < arb((1, -(ctx.prec // 2 + 16))):
            return mul(total, ONE + UNIT * rest)
    return None


def _term_by_term(box: Evaluator, term: Formula, index: str, first: Value, count: Interval) -> Value:
    return reduce(add, _terms(box, term, index, first, int(count.hi.fmpz())))


def _every_length(box: Evaluator, term: Formula, index: str, first: Value, count: Interval) -> Value:
    """The range of a short sum whose number of terms is known only to lie in `count`."""
    totals = accumulate([ZERO, *_terms(box, term, index, first, int(count.hi.ceil().fmpz()))], add)
    return reduce(hull, (total for length, total in enumerate(totals) if not length < count.lo))


def _terms(box: Evaluator, term: Formula, index: str, first: Value, count: int) -> Iterator[Value]:
    box.work.spend(8 * count)
    return (box.where(index, add(first, around(k)), whole=True)(term) for k in range(count))


def _block(box: Evaluator, term: Formula, index: str, first: Value, last: Value) -> Value:
    """The number of terms times their range."""
    box.work.spend(8)
    count = maximum(add(sub(last, first), ONE), ZERO)
    terms = box.where(index, hull(first, last), whole=True)(term)
    return mul(count, terms)


def _blocks(first: Interval, last: Interval) -> Iterator[tuple[Interval, Interval]]:
    """Single terms at both ends, and blocks that double in length towards the middle."""
    done, length = 0, 1
    while (last - first).lo > 2 * (done + length) and done.bit_length() < ctx.prec - 8:
        near, far = around(done), around(done + length - 1)
        yield first + near, first + far
        yield last - far, last - near
        done += length
        length = 1 if done < 64 else done
    yield first + around(done), last - around(done)
