"""Sums, products and integrals: classical values, and inputs aimed at the rules' hypotheses."""

import pytest

import growthcheck as gc


@pytest.mark.parametrize(
    ("f", "leading"),
    [
        ("sum(binomial(n, k)^2, (k, 0, n))", "binomial(2n, n)"),
        ("sum(binomial(n, k)/k, (k, 1, n))", "2^(n + 1)/n"),
        ("sum(n!/((n - k)! n^k), (k, 1, n))", "sqrt(pi n/2)"),
        ("sum(1/sqrt(k (n - k)), (k, 1, n - 1))", "pi"),
        ("sum(exp(-k^2/n), (k, 1, oo))", "sqrt(pi n)/2"),
        ("sum((k/n)^n, (k, 1, n))", "e/(e - 1)"),
        ("sum(1/sqrt(k^2 + n), (k, 1, n))", "log(n)/2"),
        ("sum(floor(log2(k)), (k, 1, n))", "n log2(n)"),
        ("sum(2^-k (1 + k^-n), (k, 1, oo))", "3/2"),
        ("sum(1/(1 + k^2/n), (k, -n, n))", "pi sqrt(n)"),
        ("sum(k + O(1), (k, 1, n))", "n^2/2"),
        ("sum(sum(j k, (j, 1, k)), (k, 1, n))", "n^4/8"),
        ("sum(1/k - log(1 + 1/k), (k, 1, oo)) n", "EulerGamma n"),
        ("product((2k - 1)/(2k), (k, 1, n))", "1/sqrt(pi n)"),
        ("integral(cos(x)^n, (x, 0, pi/2))", "sqrt(pi/(2n))"),
        ("integral(1/log(x), (x, 2, n))", "n/log(n)"),
        ("integral(exp(-x)/x, (x, 1/n, oo))", "log(n)"),
        ("integral(1/sqrt(1 - x^2), (x, 1 - 1/n, 1))", "sqrt(2/n)"),
        ("integral(exp(-n abs(x)), (x, -oo, oo))", "2/n"),
        ("integral(x, (x, n, 1))", "-n^2/2"),
    ],
)
def test_leading_terms(f, leading):
    assert gc.compare(f"n ({f})", f"n ({leading})").relation == "~"


@pytest.mark.parametrize(
    "f",
    [
        "sum(1/(k log(k)), (k, n, oo))",
        "sum((-1)^k, (k, n, oo))",
        "sum(1/(n^9 k), (k, 1, oo))",
        "integral(1/x, (x, 0, n))",
        "n product(1 + 1/k, (k, 1, oo))",
    ],
)
def test_what_diverges_is_said_to(f):
    with pytest.raises(gc.InputError, match="diverges"):
        gc.order(f)


def test_an_infinite_series_is_summed_exactly():
    assert gc.order("n (sum(2^-k, (k, 1, oo)) - 1)").relation == "zero"


@pytest.mark.parametrize("f", ["integral(1/x^2, (x, -1, n))", "sum(o(1/k^2), (k, 1, n))"])
def test_a_pole_or_an_unclear_o_term_gets_no_value(f):
    assert gc.order(f).relation == "unknown"


def test_a_far_second_peak_is_not_lost():
    found = gc.compare("sum(exp(-k^2/n) + n exp(-(k - n)^2), (k, 1, 2n))", "n")
    assert found.relation in ("Theta", "unknown")


def test_an_integrand_is_not_read_at_whole_numbers_only():
    assert gc.order("integral(sin(pi x)^2, (x, 0, n))").leading == gc.n / 2


@pytest.mark.parametrize(
    ("f", "over", "order"),
    [
        ("sum(k^-3, (k, m + 1, oo)) + m/n", "m", "n^(-2/3)"),
        ("h^2 + sum(1/(1 + h k^2), (k, 1, oo))/n", "0 < h <= 1", "n^(-4/5)"),
        ("a + integral(x^(-3/2), (x, a, 1))/sqrt(n)", "0 < a <= 1", "n^(-1/3)"),
    ],
)
def test_totals_in_an_objective(f, over, order):
    assert gc.compare(gc.minimize(f, over).value.order, order).relation in ("~", "Theta")


@pytest.mark.parametrize("weights", ["exp(-1)/(m - 1)!", "2^(-2 floor(log2 m) - 1)", "exp(-sqrt(m))/2"])
def test_weights_that_plainly_sum_to_at_most_one(weights):
    assert gc.analyze(K=1, delta=0.1, weights=weights, m=3).vanishes
    with pytest.raises(gc.InputError, match="more than 1"):
        gc.analyze(K=1, delta=0.1, weights=f"1.25*{weights}", m=3)


@pytest.mark.parametrize(
    ("f", "limit"), [("cos(pi n!)", 1), ("(-1)^(5^n + 2)", -1), ("n - floor(n^(1/3))^3", "none")]
)
def test_whole_arguments_and_related_floors(f, limit):
    assert gc.order(f).limit == limit


def test_an_end_that_changes_sign_is_not_folded_over():
    assert gc.order("integral(exp(-x^2), (x, (-1)^n, 2))").limit in ("none", "unknown")


def test_a_free_letter_may_come_near_a_pole():
    assert gc.order("integral(1/(1 - x)^2, (x, 0, p))/n", free="p", assume="p < 1").relation == "unknown"


def test_a_logarithm_in_an_exponent_is_kept_as_it_is():
    found = gc.order("integral(exp(-x log(x)^2), (x, p, oo))/n", free="p", assume="p >= 2").to_dict()
    truth = "exp(-n log(n)^2)/(n log(n)^2)"
    assert found["order"] is None or gc.compare(found["order"], truth, let={"p": "n"}).relation in (
        "~",
        "Theta",
    )
