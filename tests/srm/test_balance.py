import pytest
from sympy import Rational, Symbol, log, simplify, sqrt

import growthcheck as gc
from growthcheck import n

s = Symbol("s")


def balance(approx, **inputs):
    return gc.Schedule(**{"M": "n", "delta": "1/10", **inputs}).balance(approx)


def test_constants_of_the_optimum():
    # 1/m + 2·√(m/n) has the slope zero at m = n^(1/3).
    found = balance("1/m", K="exp(2m)")
    assert found.comparator.leading == n ** Rational(1, 3)
    assert found.excess_risk.leading == 3 / n ** Rational(1, 3)
    assert found.limited_by_M is False


@pytest.mark.parametrize(
    ("approx", "inputs", "risk", "frontier"),
    [
        ("m^-s", {"K": "3^m"}, n ** (-s / (2 * s + 1)), n),
        ("m^-2", {"K": "m!"}, (log(n) / n) ** Rational(2, 5), n / log(n)),
        ("exp(-sqrt(m))", {"K": "3^m"}, log(n) / sqrt(n), n),
        ("2^-m", {"K": "2^(2^m)"}, n ** Rational(-1, 3), log(n)),
        ("1/m", {"rademacher": "m/sqrt(n)"}, n ** Rational(-1, 4), sqrt(n)),
        ("1/m", {"log_cover": "m/eps"}, n ** Rational(-1, 4), n),
    ],
)
def test_rates(approx, inputs, risk, frontier):
    found = balance(approx, **inputs)
    assert simplify(found.excess_risk.order / risk) == 1
    assert found.frontier.order == frontier


def test_M_can_be_the_limit():
    found = balance("1/m", K="3^m", M="n^(1/4)")
    assert found.limited_by_M
    assert found.excess_risk.leading == n ** Rational(-1, 4)


def test_a_hidden_exponent_in_M_leaves_the_comparator_open():
    assert balance("1/m", K="3^m", M="poly(n)").comparator.relation == "unknown"


def test_no_frontier_when_models_cost_the_same():
    assert balance("1/m", K=7).frontier is None


@pytest.mark.parametrize(("approx", "words"), [("-1/m", "negative"), ("1/10", "depend on m")])
def test_bad_approximation_errors(approx, words):
    with pytest.raises(gc.InputError, match=words):
        balance(approx, K="3^m")


@pytest.mark.parametrize("inputs", [{"K": 2}, {"K": "2^m", "M": "n^(1/3)"}])
def test_M_limits_nothing_if_more_models_give_the_same_rate(inputs):
    assert balance("1/m", **inputs).limited_by_M is False


def test_an_error_that_dips_below_zero():
    with pytest.raises(gc.InputError, match="negative"):
        balance("(m - 5)^2 - 1", K="3^m")


def test_no_frontier_if_late_models_are_cheap_again():
    assert balance("1/m", M="n^2", K="binomial(n^2, m)").frontier is None


def test_an_o_term_fixes_no_comparator():
    assert balance("1/m", K="2^o(m)").comparator.relation == "unknown"


def test_the_error_may_be_a_bound():
    found = balance("<= 1/m", K="exp(2m)").excess_risk
    assert (found.relation, found.leading) == ("O", 3 / n ** Rational(1, 3))
