"""Values at one n: exact where a tie matters, and instant where the number is astronomical."""

import math
from fractions import Fraction

import mpmath as mp
import pytest

from growthcheck.certified.box import Box
from growthcheck.certified.decimals import decimal, is_sure, rounded
from growthcheck.certified.values import range_of
from growthcheck.certified.work import OutOfWork, Undefined, Work
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import PI, Formula, N, call, exp, log, number, sqrt, symbol

K = symbol("k")


@pytest.fixture(autouse=True)
def precision():
    with working_precision(200):
        yield


def at(f, n):
    return Box.at(n, Work(100_000)).settled(f)


def total(term, first, last):
    return Formula("sum", (term, number(first), last), "k")


@pytest.mark.parametrize(
    ("inner", "n", "whole"),
    [
        (N ** Fraction(1, 3), 1000, 10),
        (N ** Fraction(2, 7), 11**7, 121),
        (log(N) / log(number(2)), 2**61, 61),
        (log(N) / log(number(8)), 8**9, 9),
        (log(N) / log(number(10)), 10**15, 15),
        (exp(2 * log(N)), 7, 49),
        (number(3) ** (log(N) / log(number(3))), 50, 50),
        (sqrt(N) * sqrt(2 * N + 4), 2, 4),
        (N / 3 + Fraction(2, 3), 7, 3),
        (call("binomial", N, 3), 10, 120),
        (call("factorial", N), 6, 720),
        (2 * call("sin", PI * N / 6), 13, 1),
        (total(1 / K, 2, N) * 12, 4, 13),
    ],
)
def test_floor_and_ceiling_are_exact_at_a_tie(inner, n, whole):
    for rounding in ("floor", "ceil"):
        value = at(call(rounding, inner), n)
        assert value.lo == value.hi == whole


def test_a_floor_just_below_a_perfect_power():
    value = at(call("floor", N ** Fraction(1, 3)), 10**30 - 1)
    assert value.lo == value.hi == 10**10 - 1


@pytest.mark.parametrize(
    ("f", "n", "expected"),
    [
        (call("floor", exp(N / 4)), 10**12, lambda: mp.mpf(10**12) / 4),
        (number(2) ** number(2) ** N, 10**12, lambda: 2 ** mp.mpf(10**12) * mp.log(2)),
        (call("binomial", N**2, N), 10**15, lambda: mp.log(mp.binomial(10**30, 10**15))),
        (total(K**K, 1, N), 10**12, lambda: 10**12 * mp.log(10**12)),
        (total(1 / K**2, 1, N), 10**9, lambda: mp.log(mp.zeta(2) - mp.zeta(2, 10**9 + 1))),
        (total(call("binomial", N, K), 0, N / 4), 4000, lambda: mp.log(ball_volume(4000, 1000))),
        (total(call("binomial", N, K), 0, N / 2), 4000, lambda: mp.log(ball_volume(4000, 2000))),
    ],
)
def test_logarithms_of_large_numbers(f, n, expected):
    value = at(log(f), n)
    with mp.workdps(80):
        assert is_sure(value)
        assert 0 <= mp.mpf(decimal(value, up=True)) / expected() - 1 <= 1e-6


def ball_volume(n, radius):
    return sum(math.comb(n, k) for k in range(radius + 1))


@pytest.mark.parametrize("f", [1 / log(N), log(N - 1), sqrt(N - 2), call("factorial", N - 2)])
def test_no_value_is_told_from_an_unknown_one(f):
    with pytest.raises(Undefined):
        at(f, 1)


def test_work_is_counted():
    with pytest.raises(OutOfWork):
        range_of(Box.at(3000, Work(1000))(total(call("sin", K**2), 1, N)))


def test_rounding_keeps_to_its_side():
    x = Fraction(99999995, 10**8)
    assert (rounded(x, up=True), rounded(x, up=False)) == ("1.000000", "0.9999999")
    assert (rounded(-x, up=True), rounded(x / 10**9, up=False)) == ("-0.9999999", "9.999999e-10")
