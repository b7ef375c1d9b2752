"""Leading terms and limits that are known from analysis."""

import pytest
from sympy import E, EulerGamma, Rational, exp, log, oo, pi, simplify, sqrt

import growthcheck as gc
from growthcheck import n


def assert_leads(text, expected):
    found = gc.order(text)
    assert found.relation == "~"
    assert simplify(found.leading / expected) == 1


@pytest.mark.parametrize(
    ("text", "leading"),
    [
        ("sqrt(n^2 + 3) - n", 3 / (2 * n)),
        ("(1 + 2/n)^n - e^2", -2 * E**2 / n),
        ("log(n + e^-n) - log(n)", exp(-n) / n),
        ("(n + 1)^(10^9) - n^(10^9)", 10**9 * n ** (10**9 - 1)),
        ("n^5 (sin(1/n) - 1/n + 1/(6 n^3))", Rational(1, 120)),
        ("exp(exp(n + e^(-2n))) - exp(exp(n))", exp(exp(n)) * exp(-n)),
        ("log(log(n + 1)) - log(log(n))", 1 / (n * log(n))),
        ("1/(1 - 1/log(n)) - log(n)/(log(n) - 1) + n^-3", n**-3),
    ],
)
def test_cancellation(text, leading):
    assert_leads(text, leading)


@pytest.mark.parametrize(
    ("text", "leading"),
    [
        ("binomial(2n, n)/(n + 1)", 4**n / (sqrt(pi) * n ** Rational(3, 2))),
        ("n! e^n / (n^n sqrt(2 pi n)) - 1 - 1/(12 n)", 1 / (288 * n**2)),
        ("harmonic(n) - log(n) - EulerGamma - 1/(2n)", -1 / (12 * n**2)),
        ("gamma(1 + 1/n) - 1", -EulerGamma / n),
        ("gamma(n + 3/4)/gamma(n + 1/4)", sqrt(n)),
    ],
)
def test_special_functions(text, leading):
    assert_leads(text, leading)


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(n + 2 sqrt(n - 1)) - sqrt(n - 1) - 1",
        "log(n^3 - 1) - log(n - 1) - log(n^2 + n + 1)",
        "log(sqrt(n + 1) + sqrt(n)) + log(sqrt(n + 1) - sqrt(n))",
        "exp(n/(n + 2)) exp(2/(n + 2)) - e",
        "(n + 2)! - (n + 2)(n + 1) n!",
        "sin(2n) - 2 sin(n) cos(n)",
        "n (sqrt(5 + 2 sqrt(6)) - sqrt(2) - sqrt(3))",
        "n (log((3 + sqrt(5))/2) + log((3 - sqrt(5))/2))",
        "floor(n/3) + floor((n + 1)/3) + floor((n + 2)/3) - n",
        "sum(k^3, (k, 1, n)) - sum(k, (k, 1, n))^2",
        "sum(binomial(n, k) 2^k, (k, 0, n)) - 3^n",
    ],
)
def test_identities_are_zero(text):
    assert gc.order(text).relation == "zero"


def test_a_tiny_constant_is_not_zero():
    # exp(π√163) falls short of this integer by 7.5·10⁻¹³.
    assert gc.order("n (exp(pi sqrt(163)) - 640320^3 - 744)").limit == -oo


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("floor(3 - 1/log(n))", 2),
        ("ceil(3 - 1/log(n))", 3),
        ("floor(sqrt(n^2 + 3n)) - n", 1),
        ("floor(n sqrt(2))/n", sqrt(2)),
        ("sin(pi sqrt(n^2 + 1))", 0),
        ("sum((-1)^k/k, (k, 1, n))", -log(2)),
        ("sum(1/(n + k), (k, 1, 2n))", log(3)),
        ("sum(1/(k (k + 2)), (k, 1, n))", Rational(3, 4)),
        ("sum(k/3^k, (k, 1, n))", Rational(3, 4)),
        ("sum(k/(n^2 + k), (k, 1, n))", Rational(1, 2)),
        ("sum(k!, (k, 1, n))/n!", 1),
        ("sum(1/(k log(k)), (k, 2, n))/log(log(n))", 1),
    ],
)
def test_floors_and_sums(text, limit):
    assert gc.order(text).limit == limit


@pytest.mark.parametrize(
    "text", ["sin(n^2)", "(-1)^floor(sqrt(n))", "(-1)^(n (n + 1)/2)", "log2(n) - floor(log2(n))", "n cos(n)"]
)
def test_no_limit_comes_with_two_subsequences(text):
    found = gc.order(text)
    assert found.limit == "none"
    assert str(found.reason).count("along") == 2


@pytest.mark.parametrize("text", ["n sin(2 pi e n!)", "abs(sin(n))^(1/n)", "1/(n^3 sin(n)^2)"])
def test_what_rests_on_diophantine_approximation_is_unknown(text):
    found = gc.order(text)
    assert found.limit == "unknown"
    assert found.reason


@pytest.mark.parametrize(
    ("text", "relation", "order"),
    [
        ("3^floor(log(n, 3))", "Theta", n),
        ("n (1 + (-1)^n)", "O", n),
        ("floor(sqrt(n))!", "log~", sqrt(n) * log(n)),
        ("o(n) + sqrt(n)", "o", n),
        ("Omega(n) + 1", "Omega", n),
        ("n omega(1)", "omega", n),
    ],
)
def test_weaker_relations(text, relation, order):
    found = gc.order(text)
    assert (found.relation, found.order) == (relation, order)


@pytest.mark.parametrize(
    "text", ["1/(1 + (-1)^n)", "sqrt(sin(n))", "(-2)^sqrt(n)", "log(1 - n)", "1/(n - n)"]
)
def test_what_has_no_value_is_refused(text):
    with pytest.raises(gc.InputError, match=r"real|zero"):
        gc.order(text)


def test_ranking_names_the_incomparable_pairs():
    found = gc.rank("n^3", "n^(2 + (-1)^n)/log(n)", "n^2", "5 n^2 + 1", "log(n)").to_dict()
    assert found["classes"][0] == ["log(n)"]
    assert found["classes"][-1] == ["n**3"]
    assert ["n**2", "5*n**2 + 1"] in found["classes"]
    assert [pair["relation"] for pair in found["exceptions"]] == ["incomparable"]


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("sum(abs(k), (k, -n, n))", n**2),
        ("sum(k^66, (k, -n, 0))", n**67),
        ("sum(log(k^2), (k, -2n, -n))", n * log(n)),
    ],
)
def test_sums_over_negative_indices(text, order):
    assert gc.order(text).order == order


def test_a_power_sum_whose_exponent_grows():
    # The terms fall from the last by the factor 1/e, which Euler-Maclaurin does not see.
    found = gc.order("sum(k^n, (k, 1, n))/n^n")
    assert found.order == 1
    assert found.limit in ("unknown", E / (E - 1))


@pytest.mark.parametrize("text", ["sum(1/(k - 3), (k, 1, n))", "sum(1/log(k), (k, 1, n))"])
def test_a_sum_with_an_undefined_term_is_refused(text):
    with pytest.raises(gc.InputError, match="zero"):
        gc.order(text)


def test_a_sum_of_zeros():
    assert gc.order("sum(max(k, 0), (k, -n, 0))").relation == "zero"


def test_a_lower_bound_that_vanishes_bounds_nothing():
    assert gc.order("Omega(0)").limit == "inconclusive"


def test_binomials_with_a_negative_top():
    assert gc.order("binomial(-2, n) - (-1)^n (n + 1)").relation == "zero"


def test_equal_formulas_are_equivalent_even_where_their_quotient_is_undefined():
    found = gc.compare("1 + (-1)^n", "1 + (-1)^n").to_dict()
    assert (found["relation"], found["limit"]) == ("~", "none")


def test_an_unknown_names_its_term():
    assert "cos(n)" in str(gc.order("(cos(n) + 1)^(1/n)").reason)


def test_a_parameter_does_not_split_an_exponent_for_ever():
    found = gc.order("(1 - n^-a)^(n^b)")
    assert {case.limit for case in found.cases} == {0, 1, exp(-1)}


def test_a_riemann_sum_that_separates():
    assert gc.order("sum(sqrt(k/n), (k, 1, n))/n").limit == Rational(2, 3)


def test_one_decided_value_beside_an_unknown_is_no_dependence():
    found = gc.order("n^(a - 1)/sin(n)^2", assume="a != 1")
    assert {case.limit for case in found.cases} == {oo, "unknown"}
    assert found.limit == "unknown"
