"""Whatever a box says about a formula is true at each of its points."""

import random
from contextlib import suppress
from itertools import pairwise

import mpmath as mp
import pytest
from flint import arb

from growthcheck.certified.box import Box
from growthcheck.certified.extremum import from_one_to, integer_peak
from growthcheck.certified.intervals import INF, Interval, around
from growthcheck.certified.order import is_at_most, sign
from growthcheck.certified.trend import trend
from growthcheck.certified.values import range_of
from growthcheck.certified.work import OutOfWork, Unable, Undefined, Work
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import MODEL, ONE, N
from tests.certified.random_formulas import NoReference, formula, to_mpf, value


def random_box(rng):
    first = rng.choice([1, 2, 3, 7, 16, 100, 250, 10**4, 10**9]) + rng.randrange(3)
    last = rng.choice([first, first, first + 1, first + 9, 2 * first, first**2 + 5, None, None])
    work = Work(100_000)
    if first == last:
        return Box.at(first, work), [first]
    top = last or first * 10**6
    points = [first, first + 1, top, *(rng.randint(first, min(top, first * 2**k)) for k in (1, 3, 30))]
    return Box.over(Interval(arb(first), arb(last) if last else INF), work), points


def holds(enclosure, x):
    with mp.workdps(120):
        slack = abs(x) * mp.mpf(10) ** -50
        return to_mpf(enclosure.lo) - slack <= x <= to_mpf(enclosure.hi) + slack


def check_enclosure(rng):
    """The number of values that were compared."""
    f = formula(rng, rng.choice([2, 3, 3, 4]))
    box, points = random_box(rng)
    try:
        enclosure, signs, at_least_one = range_of(box.settled(f)), sign(box, f), is_at_most(box, ONE, f)
    except Undefined:
        with suppress(NoReference):
            assert len(points) > 1 or value(f, n=points[0]) is None, (f, points)
        return 0
    except (Unable, OutOfWork):
        return 0
    compared = 0
    for n in points:
        with suppress(NoReference):
            x = value(f, n=n)
            assert x is not None and holds(enclosure, x), (f, points, n, enclosure, x)
            assert signs.hi > 0 if x > 0 else signs.lo < 0 if x < 0 else signs.sign == 0, (f, points, n)
            assert not at_least_one or x > 1 - 1e-15, (f, points, n)
            compared += 1
    return compared


def check_peak(rng):
    f = formula(rng, rng.choice([2, 3]), (N, MODEL, MODEL))
    n = rng.randint(2, 40)
    box = (
        Box.at(n, Work(100_000))
        if rng.random() < 0.5
        else Box.over(Interval(arb(n), arb(3 * n)), Work(100_000))
    )
    try:
        heights = [value(f, n=n, m=m) for m in range(1, n + 1)]
        direction = trend(from_one_to(box, "m", box(N)), f, MODEL)
        peak = integer_peak(box, f, "m", N, lambda at, top: Interval(at.lo, top).is_narrow(20))
    except (Unable, OutOfWork, NoReference):
        return 0
    defined = [height for height in heights if height is not None]
    assert holds(peak.height, max(defined)), (f, n, peak.height, max(defined))
    with mp.workdps(120):
        assert not direction or all((b - a) * direction >= -1e-50 * abs(a) for a, b in pairwise(defined)), (
            f,
            n,
        )
    return 1


@pytest.mark.parametrize("seed", range(4))
def test_enclosures_hold_the_values(seed):
    rng = random.Random(seed)
    with working_precision(96):
        assert sum(check_enclosure(rng) for _ in range(150)) > 150


def test_peaks_agree_with_a_visit_of_every_model():
    rng = random.Random(0)
    with working_precision(96):
        assert sum(check_peak(rng) for _ in range(80)) > 30


def test_a_product_with_an_unbounded_interval():
    product = Interval(arb(-1), arb(0)) * Interval(arb(2), INF)
    assert not product.lo.is_finite() and product.hi == 0
    assert (around(0) * Interval(arb(2), INF)).is_zero
