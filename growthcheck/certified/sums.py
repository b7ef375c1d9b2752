"""Sums of any length, over the integers from ⌈first⌉ to ⌊last⌋.

Short sums are added up. Powers, geometric terms and rows of Pascal's triangle have closed forms. Any
other sum is bracketed block by block, which is sharp only if the terms near one end dominate it.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from flint import arb, ctx, fmpq_poly

from growthcheck.certified.functions import binomial, digamma
from growthcheck.certified.intervals import HALF, INF, NOUGHT, ONE, UNIT, ZERO, Interval, around, ball
from growthcheck.certified.values import (
    Value,
    add,
    div,
    exp,
    hull,
    log,
    maximum,
    mul,
    power,
    range_of,
    real_power,
    signum,
    sub,
)
from growthcheck.certified.work import Unable, Work
from growthcheck.formula import tree
from growthcheck.formula.tree import Formula

if TYPE_CHECKING:
    from growthcheck.certified.box import Box

SHORT = 8
MOST_TERMS = 4096
MOST_RATIOS = 1 << 14
HIGHEST_DEGREE = 64


def summation(box: Box, f: Formula) -> Value:
    term, first, last = f.args
    first = first if box.is_integer(first) else tree.call("ceil", first)
    last = last if box.is_integer(last) else tree.call("floor", last)
    return _sum(box, term, f.value, box.settled(first), box.settled(last))


def _sum(box: Box, term: Formula, index: str, first: Value, last: Value) -> Value:
    count = add(sub(last, first), ONE)
    if signum(count).hi <= NOUGHT:
        return ZERO
    if index not in term.names:
        return mul(box(term), maximum(count, ZERO))
    if isinstance(count, Interval) and count.is_point and count.hi <= SHORT:
        return _term_by_term(box, term, index, first, count)
    if term.op == "add":
        return reduce(add, (_sum(box, part, index, first, last) for part in term.args))
    if term.op == "mul" and (constants := [factor for factor in term.args if index not in factor.names]):
        rest = tree.mul(*(factor for factor in term.args if index in factor.names))
        return mul(box(tree.mul(*constants)), _sum(box, rest, index, first, last))
    if signum(count).lo >= NOUGHT and (total := _closed_form(box, term, index, first, last)) is not None:
        return total
    if isinstance(count, Interval) and count.is_point and count.hi <= MOST_TERMS:
        return _term_by_term(box, term, index, first, count)
    if isinstance(first, Interval) and isinstance(last, Interval) and first.is_point and last.is_point:
        return reduce(add, (_block(box, term, index, a, b) for a, b in _blocks(first, last)))
    return _block(box, term, index, first, last)


def _term_by_term(box: Box, term: Formula, index: str, first: Value, count: Interval) -> Value:
    box.work.spend(2 * int(count.hi.fmpz()))
    indices = (add(first, around(k)) for k in range(int(count.hi.fmpz())))
    return reduce(add, (box.where(index, k, whole=True)(term) for k in indices))


def _block(box: Box, term: Formula, index: str, first: Value, last: Value) -> Value:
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


def _closed_form(box: Box, term: Formula, index: str, first: Value, last: Value) -> Value | None:
    k = tree.symbol(index)
    if term == k:
        return _power_sum(Fraction(1), first, last)
    if term.op == "pow" and term.args[0] == k and term.args[1].op == "number":
        return _power_sum(term.args[1].value, first, last)
    if term.op == "binomial" and term.args[1] == k and index not in term.args[0].names:
        if not (box.is_integer(term.args[0]) and signum(box(term.args[0])).lo >= NOUGHT):
            return None
        n = box(term.args[0])
        return sub(hamming_ball(n, last, box.work), hamming_ball(n, sub(first, ONE), box.work))
    if _is_geometric(term, index):
        return _geometric_sum(box, term, index, first, last)
    return None


def _power_sum(p: Fraction, first: Value, last: Value) -> Value | None:
    """Σ k^p: Faulhaber's polynomial, or Euler and Maclaurin's integral with Hurwitz's zeta for the rest."""
    if p.denominator == 1 and 0 < p <= HIGHEST_DEGREE:
        return sub(_faulhaber(p.numerator, add(last, ONE)), _faulhaber(p.numerator, first))
    if signum(first).sign <= 0 or abs(p) > HIGHEST_DEGREE:
        return None
    return sub(_antidifference(p, add(last, ONE)), _antidifference(p, first))


def _faulhaber(p: int, x: Value) -> Value:
    total: Value = ZERO
    for c in reversed((fmpq_poly.bernoulli_poly(p + 1) / (p + 1)).coeffs()):
        total = add(mul(total, x), around(arb(c)))
    return total


def _antidifference(p: Fraction, x: Value) -> Value:
    """F(x) = −ζ(−p, x), for which F(x + 1) − F(x) = x^p."""
    if p == -1:
        return digamma(x)
    s, ends = ball(-p), range_of(x).integers().max(ONE)
    if ends.hi.is_finite() and ends.hi < 2**ctx.prec and (isinstance(x, Interval) or ends.hi < 2 * ends.lo):
        return ends.increasing(lambda a: -s.zeta(a))
    # The sum from the left end of the range differs from the integral by less than its largest term.
    start = around(ends.lo)
    integral = mul(around(1 / (p + 1)), sub(power(x, p + 1), power(start, p + 1)))
    slack = mul(Interval(arb(-1), NOUGHT), power(x, p)) if p > 0 else mul(UNIT, power(start, p))
    return add(add(integral, slack), around(-s.zeta(start.lo)))


def _is_geometric(term: Formula, index: str) -> bool:
    match term.op:
        case "mul":
            return all(_is_geometric(factor, index) for factor in term.args)
        case "exp":
            return _is_linear(term.args[0], index)
        case "pow" if index in term.args[0].names:
            return tree.is_whole(term.args[1]) and _is_geometric(term.args[0], index)
        case "pow":
            return _is_linear(term.args[1], index)
    return index not in term.names


def _is_linear(f: Formula, index: str) -> bool:
    moving = [arg for arg in f.args if index in arg.names]
    if f.op == "add" or (f.op == "mul" and len(moving) <= 1):
        return all(_is_linear(arg, index) for arg in moving)
    return f.op == "symbol" or index not in f.names


def _geometric_sum(box: Box, term: Formula, index: str, first: Value, last: Value) -> Value | None:
    def at(k: Value) -> Value:
        return box.where(index, k, whole=True)(term)

    try:
        return div(sub(at(add(last, ONE)), at(first)), sub(div(at(ONE), at(ZERO)), ONE))
    except Unable:
        return None


def hamming_ball(n: Value, radius: Value, work: Work) -> Value:
    """The sum of binomial(n, k) over k ≤ radius, for whole n ≥ 0 and a whole radius."""
    if signum(radius).sign < 0:
        return ZERO
    if signum(radius).lo < NOUGHT:
        raise Unable
    if signum(radius).is_zero:
        return ONE
    beyond = signum(sub(add(add(radius, radius), ONE), n))
    if beyond.hi <= NOUGHT:
        return mul(binomial(n, radius), _ball_over_sphere(n, radius, work))
    cube = real_power(around(2), n)
    if beyond.sign <= 0:
        return hull(ONE, cube)
    complement = sub(sub(n, radius), ONE)
    if signum(complement).lo < NOUGHT and signum(complement).sign == 0:
        return mul(cube, HALF.hull(ONE))
    missing = range_of(div(hamming_ball(n, complement, work), cube))
    return mul(cube, (ONE - missing).max(HALF))


def _ball_over_sphere(n: Value, radius: Value, work: Work) -> Value:
    """1 + r/(n − r + 1) + r(r − 1)/((n − r + 1)(n − r + 2)) + …, which rises with r and falls with n."""
    size, r = range_of(n), range_of(radius).integers().max(ZERO)
    if size.hi.is_finite() and 2 * r.hi < size.lo:
        least = _falling_ratios(size.hi, r.lo, work)
        return least if size.is_point and r.is_point else least.hull(_falling_ratios(size.lo, r.hi, work))
    ratio = range_of(div(radius, add(sub(n, radius), ONE)))
    if ratio.hi < 1:
        return Interval(arb(1), 1 / (1 - ratio.hi))
    return exp(mul(UNIT, log(add(radius, ONE))))


def _falling_ratios(n: arb, r: arb, work: Work) -> Interval:
    """The ratios of successive terms fall, so a geometric series bounds the terms left out."""
    total = term = arb(1)
    negligible, rest = arb((1, -ctx.prec)), INF
    for i in range(MOST_RATIOS):
        if i % 4 == 0:
            work.spend()
        ratio = (r - i) / (n - r + i + 1)
        rest = term * ratio / (1 - ratio)
        if rest < negligible or not r > i:
            break
        term *= ratio
        total += term
    return Interval(total, total + rest.nonnegative_part())
