"""The numerical checks themselves: they confirm true statements and refute nearly true ones."""

import pytest

from tests.properties.evaluator import ANTIDIFFERENCES, ends, evaluate, precision
from tests.properties.numerics import Refuted, limit_holds, relation_holds, sequence
from tests.properties.optimiser import least

STIRLING = "factorial(n)*exp(n)/n**n"


@pytest.mark.parametrize(
    ("f", "relation", "true", "false"),
    [
        (STIRLING, "~", "sqrt(2*pi*n)", "sqrt(6*n)"),
        ("sqrt(n + 1) - sqrt(n)", "~", "1/(2*sqrt(n))", "1/sqrt(n)"),
        ("log(n) + 9*log(log(n))", "~", "log(n)", "log(n)*log(log(n))"),
        ("(2 + sin(n))*n*log(n)", "Theta", "n*log(n)", "n"),
        ("(2 + (-1)**n)*n", "Theta", "n", "n*sqrt(log(n))"),
        ("n*log(n)*cos(n)", "O", "n*log(n)", "n"),
        ("n/log(n)", "o", "n", "2*n/log(n)"),
    ],
)
def test_a_wrong_constant_or_logarithm_is_refuted(f, relation, true, false):
    assert relation_holds(relation, sequence(f), sequence(true))
    with pytest.raises(Refuted):
        relation_holds(relation, sequence(f), sequence(false))


@pytest.mark.parametrize(
    ("f", "true", "false"),
    [("(1 + 1/n)**n", "E", "8/3"), ("log(n)", "oo", "-oo"), ("1/n", "0", "none"), ("(-1)**n", "none", "1")],
)
def test_a_wrong_limit_is_refuted(f, true, false):
    assert limit_holds(true, sequence(f))
    with pytest.raises(Refuted):
        limit_holds(false, sequence(f))


@pytest.mark.parametrize("summand", ANTIDIFFERENCES)
def test_a_sum_holds_its_terms_added_up(summand):
    with precision(200):
        low, high = ends(
            evaluate(f"sum({summand}, (k, 1, 60))") - sum(evaluate(summand, k=k) for k in range(1, 61))
        )
    assert low <= 0 <= high


def test_the_search_finds_a_minimum_far_out():
    with precision(400):
        value, place = least(
            lambda m: evaluate("m + 10**80/m", m=m), ends(evaluate("10**100"))[0], whole=True
        )
    assert (float(value), float(place)) == pytest.approx((2e40, 1e40), rel=0.005)
