"""Products, series and integrals in certified numbers."""

from itertools import pairwise

import mpmath
import pytest
from flint import arb

import growthcheck as gc
from growthcheck.answers.floats import evaluated
from growthcheck.certified.box import Box
from growthcheck.certified.intervals import INF, Interval, around
from growthcheck.certified.trend import trend
from growthcheck.certified.values import range_of
from growthcheck.certified.work import Unable, Undefined, Work
from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.precision import working_precision
from growthcheck.formula.shape import is_positive
from growthcheck.formula.tree import N
from growthcheck.language.reader import read

# Each with a closed form that holds no binder.
TWINS = [
    ("product(k, (k, 1, n))", "n!"),
    ("product(1 + 1/k, (k, 1, n))", "n + 1"),
    ("product(-2, (k, 1, n))", "(-2)^n"),
    ("product(1/2, (k, 20, n))", "2^(-max(n - 19, 0))"),
    ("product(1 - 1/k^2, (k, n + 1, oo))", "n/(n + 1)"),
    ("sum(k^-2, (k, n + 1/2, oo))", "polygamma(1, n + 1)"),
    ("sum(3*2^-k, (k, n, oo))", "6*2^-n"),
    ("sum(1/(k (k + 1)), (k, n, oo))", "1/n"),
    ("sum(1/((k + 1) (k + 2)), (k, n - 1, oo))", "1/n"),
    ("sum(1/k - 1/(k + 1), (k, n/3, oo))", "1/ceil(n/3)"),
    ("sum(1/(k + n)^2, (k, 0, oo))", "polygamma(1, n)"),
    ("sum(-1/(k + n)^2, (k, n, oo))", "-polygamma(1, 2n)"),
    ("sum((-1)^k (1/k + 1/(k + 1)), (k, n, oo))", "(-1)^n/n"),
    ("sum((1 - 1/(n + 1))^k, (k, 0, oo))", "n + 1"),
    ("integral(x^(-3/2), (x, 1/n, 1))", "2 sqrt(n) - 2"),
    ("integral(1/x, (x, n, 20))", "log(20/n)"),
    ("integral(x^2, (x, -n, 1))", "(n^3 + 1)/3"),
    ("integral(exp(x/n), (x, -oo, 0))", "n"),
    ("integral(1/(1 + x^2), (x, n, 20))", "atan(20) - atan(n)"),
    ("integral(1/(1 + x^2), (x, 30 - n, n - 30))", "2 atan(n - 30)"),
    ("integral(1/(1 + x^2), (x, -n, oo))", "pi/2 + atan(n)"),
    ("integral(1/(1 + x^2), (x, n, 2n))", "atan(2n) - atan(n)"),
    ("integral(1/(n + x^2), (x, -oo, oo))", "pi/sqrt(n)"),
    ("integral(1/(n + x)^2, (x, 1, 0))", "1/(n + 1) - 1/n"),
    ("integral(cos(x), (x, 0, n/7))", "sin(n/7)"),
    ("integral(cos(x/n), (x, 0, 9))", "n sin(9/n)"),
    ("integral(log(x), (x, 0, 20/n))", "20 (log(20/n) - 1)/n"),
    ("integral(sqrt(abs(x - 1)/n), (x, 0, 2))", "4/(3 sqrt(n))"),
    ("integral(n^2, (n, -1, 1))*n", "2n/3"),
]
RANGES = [(1, 3), (5, 40), (19, 21), (100, 130), (3, None), (1000, None)]


def at(f, n):
    return range_of(Box.at(n, Work(10**6))(f))


@pytest.mark.parametrize(("written", "closed"), TWINS)
def test_points_are_sharp(written, closed):
    with working_precision(128):
        for n in (1, 7, 300):
            found, truth = at(read(written), n), at(read(closed), n)
            assert found.ball.overlaps(truth.ball)
            assert found.is_narrow(32) or found.within(1e-20)


@pytest.mark.parametrize(("written", "closed"), TWINS)
def test_ranges_hold_their_points_and_trends_are_true(written, closed):
    f, enclosed = read(written), 0
    with working_precision(128):
        for first, last in RANGES:
            box = Box.over(Interval(arb(first), arb(last) if last else INF), Work(10**5))
            top = last or 40 * first
            values = [at(read(closed), n) for n in sorted({first, first + 1, (first + top) // 2, top})]
            if (way := trend(box, f, N)) is not None:
                steps = [b - a for a, b in pairwise(values)]
                assert all((step * around(way or 1)).hi >= 0 and (way or step.lo <= 0) for step in steps)
            try:
                found = range_of(box(f))
            except Unable:
                continue
            enclosed += 1
            assert all(found.lo <= x.hi and x.lo <= found.hi for x in values), (first, last)
    assert enclosed or "(-2" in written


@pytest.mark.parametrize(("written", "closed"), [twin for twin in TWINS if twin[0].startswith("integral")])
def test_leibniz(written, closed):
    try:
        slope = derivative(read(written), "n")
    except NotSmooth:
        assert "oo" in written or "(n + x)" in written or "abs" in written
        return
    with working_precision(128):
        assert at(slope, 7).ball.overlaps(at(derivative(read(closed), "n"), 7).ball)


@pytest.mark.parametrize(
    "written",
    [
        "integral(n/(n^2 + x^2), (x, 0, 1))",
        "integral(sin(n x)/x, (x, 1, oo))",
        "integral(1/sqrt(n - x), (x, 0, n))",
        "integral(floor(x), (x, 0, n))",
        "integral(O(1), (x, n, 2n))",
    ],
)
def test_leibniz_needs_its_hypotheses(written):
    with pytest.raises(NotSmooth):
        derivative(read(written), "n")


@pytest.mark.parametrize(
    "written",
    [
        "sum(k^(-20/n), (k, 1, oo))",
        "sum(1/(1 + k^(20/n)), (k, 1, oo))",
        "sum((n/20)^k, (k, 1, oo))",
        "integral(x^(-n/20), (x, 0, 1))",
        "integral(1/x^2, (x, -1, n - 20))",
        "integral(1/(x - n)^2, (x, 19.5, 20.5))",
    ],
)
def test_a_range_on_which_it_diverges_somewhere_is_neither_enclosed_nor_condemned(written):
    with working_precision(128):
        box = Box.over(Interval(arb(15), arb(25)), Work(10**5))
        assert trend(box, read(written), N) is None
        with pytest.raises(Unable) as stop:
            box(read(written))
    assert not isinstance(stop.value, Undefined)


def test_a_series_needs_a_value_at_every_index():
    assert evaluated(read("sum(2^-k/(1/k), (k, 0, oo))")) is None
    assert evaluated(read("sum(2^-k/(1/k), (k, 1, oo))")) == pytest.approx(2)


def schedule(complexity):
    return gc.Schedule(M=1, rademacher=complexity, delta=0.05)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("sum(1/k, (k, n, oo))", "a series in it diverges"),
        ("integral(1/x, (x, 0, 1/n))", "an integral in it diverges"),
        ("product(1 + n/k, (k, 1, oo))", "a product in it diverges"),
    ],
)
def test_at_names_a_divergence(written, words):
    with pytest.raises(gc.InputError, match=words):
        schedule(written).at(100)


def test_a_chaining_bound():
    """The integral of √log(1/x) up to δ is Γ(3/2, log(1/δ))."""
    chained = schedule(r"\int_0^{1/\sqrt n} \sqrt{\log(1/x)} \, dx")

    def remainder(n):
        area = mpmath.gammainc(1.5, mpmath.log(n) / 2)
        return float(schedule(mpmath.nstr(area, 15)).at(n).remainder)

    assert float(chained.at(10**6).remainder) == pytest.approx(remainder(10**6), rel=1e-6)
    size = chained.sample_size(0.1)
    assert size.least and remainder(size.n0) <= 0.1 < remainder(size.n0 - 1)


def test_an_effective_dimension_with_a_billion_terms():
    n = 10**9
    root = mpmath.sqrt(n)
    # The whole series is (π√n·coth(π√n) − 1)/2, and its tail beyond n is 1 to eight digits.
    dimension = (mpmath.pi * root - 1) / 2 - 1
    assert evaluated(read("sum(1/(1 + k^2/n), (k, 1, n))"), n) == pytest.approx(float(dimension), rel=1e-6)


def test_the_worst_model_of_a_product():
    by_product, by_binomial = (
        gc.Schedule(M="n", K=K, delta=0.05).at(1000) for K in ("product(1 + n/k, (k, 1, m))", "C(n + m, m)")
    )
    assert (by_product.m, by_product.remainder) == (by_binomial.m, by_binomial.remainder)


def test_the_best_model_for_a_tail():
    models = gc.Schedule(M="n", K="2^m", delta=0.05)
    by_integral, closed = (
        models.balance(error, n=10**5).at
        for error in (r"\int_m^\infty e^{-\sqrt x} dx", "2 (sqrt(m) + 1) exp(-sqrt(m))")
    )
    assert by_integral == closed and closed.m


def test_solving():
    quantile = gc.solve("integral(exp(-t^2/2), (t, x, oo))/sqrt(2 pi) <= 0.025", "x")
    assert quantile.holds_from == "1.959964"
    root = gc.solve("integral(exp(-t^2/2), (t, 0, x)) = 1", "x").root
    assert float(root) == pytest.approx(
        float(mpmath.sqrt(2) * mpmath.erfinv(mpmath.sqrt(2 / mpmath.pi))), rel=1e-6
    )
    assert gc.solve("product(1 - k/365, (k, 1, n - 1)) <= 1/2", "n in 1..365").holds_from == 23


def test_a_product_is_positive_by_its_form_only_if_every_factor_is():
    positive, *others = map(
        read, ["product(1 + n/k, (k, 1, n))", "product(k, (k, -1, n))", "product(1/k, (k, 1, oo))"]
    )
    assert is_positive(positive, N.names) and not any(is_positive(f, N.names) for f in others)


def test_a_product_is_exact_at_a_tie():
    assert evaluated(read("floor(product(1 + 1/k, (k, 1, 20)))")) == 21


def test_a_constant_without_a_closed_form_has_a_decimal():
    truth = mpmath.quad(lambda x: mpmath.exp(-(x**3)) / (1 + x), [0, 1, 5])
    assert evaluated(read("integral(exp(-x^3)/(1 + x), (x, 0, oo))")) == pytest.approx(float(truth), rel=1e-6)
