"""Zeta, polygamma and sums of logarithms, against mpmath and known values."""

import math
from fractions import Fraction

import mpmath as mp
import pytest
from flint import arb

import growthcheck as gc
from growthcheck.certified.box import Box
from growthcheck.certified.intervals import INF, Interval
from growthcheck.certified.values import range_of
from growthcheck.certified.work import Work
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import N, call
from tests.certified.random_formulas import to_mpf, value


def real(x):
    return mp.mpf(x.numerator) / x.denominator


ORDERS = [
    *(("zeta", Fraction(s)) for s in ("2", "7", "4/3", "1/2", "0", "-1/3", "-1", "-2", "-9/2")),
    *(("polygamma", Fraction(k)) for k in (1, 2, 5)),
]


@pytest.mark.parametrize(("op", "order"), ORDERS)
@pytest.mark.parametrize("x", [N, N / 50, 1 / N, 1 + 1 / N, N**2 + Fraction(1, 3)])
@pytest.mark.parametrize(("first", "last"), [(3, 3), (1, 2), (1, 30), (20, 24), (1, None), (20, None)])
def test_enclosures_hold_the_values(op, order, x, first, last):
    with working_precision(96):
        span = Interval(arb(first), arb(last) if last else INF)
        box = Box.at(first, Work(10**5)) if first == last else Box.over(span, Work(10**5))
        found = range_of(box(call(op, order, x)))
    with mp.workdps(50):
        for n in {first, last or 40, (first + (last or 40)) // 2}:
            true = getattr(mp, op)(real(order), value(x, n=n))
            slack = abs(true) * mp.mpf(10) ** -40
            assert to_mpf(found.lo) - slack <= true <= to_mpf(found.hi) + slack


@pytest.mark.parametrize(
    ("log_K", "n", "expected"),
    [
        ("zeta(2)", 100, math.pi**2 / 6),
        ("-zeta(-1)", 100, 1 / 12),
        ("-zeta(-1, n)", 100, (100**2 - 100 + 1 / 6) / 2),
        ("zeta(3, 1/2)", 100, 7 * 1.2020569031595943),
        ("polygamma(1, -1/2)", 100, math.pi**2 / 2 + 4),
        ("polygamma(3, 1)", 100, math.pi**4 / 15),
        ("log(-polygamma(1000, 1))", 100, math.lgamma(1001)),
        ("n zeta(2, n)", 10**50, 1),
        ("-log zeta(3, 2^n)", 10**9, (2 * 10**9 + 1) * math.log(2)),
        # The worst model is the first, and then the last.
        ("zeta(2, m)", 10**9, math.pi**2 / 6),
        ("3 + polygamma(2, m)", 10**9, 3),
        ("sum(log k, (k, 1, n))", 10**9, math.lgamma(10**9 + 1)),
        ("sum(lg k, (k, n, 2n))", 10**6, (math.lgamma(2e6 + 1) - math.lgamma(1e6)) / math.log(2)),
    ],
)
def test_the_bound_at_one_n(log_K, n, expected):
    bound = gc.Schedule(M="n", K=f"exp({log_K})", delta=0.05).at(n)
    assert float(dict(bound.shares)["K"]) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("K", "true"),
    [
        ("n zeta(2)", lambda n: n * mp.pi**2 / 6),
        ("1/polygamma(1, n)", lambda n: 1 / mp.polygamma(1, n)),
        ("-zeta(1/2, n)", lambda n: -mp.zeta(0.5, n)),
        ("sum(log k, (k, 1, n))", lambda n: mp.loggamma(n + 1)),
    ],
)
def test_sample_sizes(K, true):
    size = gc.Schedule(M=1, K=K, delta=0.05).sample_size(0.02)
    after, before = (2 * mp.sqrt(mp.log(40 * true(n)) / (2 * n)) for n in (size.n0, size.n0 - 1))
    assert size.least and after <= 0.02 < before


@pytest.mark.parametrize(
    "K", ["zeta(1)", "zeta(2, 0)", "zeta(1/2, -1/2)", "polygamma(1, -3)", "polygamma(1/2, 1)"]
)
def test_what_has_no_value_does_not_blame_the_limits(K):
    with pytest.raises(gc.InputError, match="has no value"):
        gc.Schedule(M=1, K=K, delta=0.05).at(100)
