"""Sums along a row of Pascal's triangle."""

from __future__ import annotations

from flint import arb, ctx

from growthcheck.certified.functions import binomial
from growthcheck.certified.intervals import HALF, INF, NOUGHT, ONE, UNIT, ZERO, Interval, around
from growthcheck.certified.values import (
    Value,
    add,
    div,
    exp,
    hull,
    log,
    mul,
    range_of,
    real_power,
    signum,
    sub,
)
from growthcheck.certified.work import Unable, Work

MOST_RATIOS = 1 << 14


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
