"""Sums of powers, of logarithms, of geometric terms, and along a row of Pascal's triangle."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from flint import arb, ctx, fmpq_poly

from growthcheck.certified.functions import binomial, digamma, loggamma
from growthcheck.certified.intervals import HALF, INF, NOUGHT, ONE, UNIT, ZERO, Interval, around, ball
from growthcheck.certified.values import (
    Value,
    add,
    div,
    exp,
    hull,
    log,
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

MOST_RATIOS = 1 << 14
HIGHEST_DEGREE = 64


def closed_form(box: Box, term: Formula, index: str, first: Value, last: Value) -> Value | None:
    """The sum between whole limits with last ≥ first − 1, if the term is of a known kind."""
    k = tree.symbol(index)
    if (p := _degree(term, k)) is not None:
        return _power_sum(p, first, last) if term == k**p or signum(first).sign > 0 else None
    if term == tree.log(k) and signum(first).sign > 0:
        return sub(loggamma(add(last, ONE)), loggamma(first))
    if term.op == "binomial" and term.args[1] == k and index not in term.args[0].names:
        if not (box.is_integer(term.args[0]) and signum(box(term.args[0])).lo >= NOUGHT):
            return None
        n = box(term.args[0])
        return sub(hamming_ball(n, last, box.work), hamming_ball(n, sub(first, ONE), box.work))
    if _is_geometric(term, index):
        return _geometric_sum(box, term, index, first, last)
    return None


def _degree(term: Formula, k: Formula) -> Fraction | None:
    """The p for which the term is k^p at positive k."""
    if term.op == "pow" and term.args[1].op == "number" and (p := _degree(term.args[0], k)) is not None:
        return Fraction(p * term.args[1].value)
    return Fraction(1) if term == k else None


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
