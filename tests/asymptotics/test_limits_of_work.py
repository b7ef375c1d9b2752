"""Huge and crowded inputs end in an answer or a stated limit, and calls do not disturb one another."""

import gc as collector
from concurrent.futures import ThreadPoolExecutor

import pytest
from sympy import oo

import growthcheck as gc
from growthcheck.asymptotics.constants import atoms


@pytest.mark.parametrize(
    "constant", ["9^9^9^9", "(10^9)!", "1e999999999", "binomial(10^30, 10^15)", "sum(k^k, (k, 1, 10^12))"]
)
def test_a_huge_constant_is_still_a_constant(constant):
    report = gc.analyze(M="n", K=constant, delta="1/n")
    assert report.numerator.to_dict()["leading"] == "2*log(n)"


def test_many_terms():
    assert gc.order("+".join(f"n^({k}/500)" for k in range(1, 501))).leading == gc.n


def test_deep_nesting():
    assert gc.order("log(" * 30 + "n + 1" + ")" * 30).limit == oo
    assert gc.order("floor(1/3 + sqrt(2) * " * 30 + "n" + ")" * 30).leading == 2**15 * gc.n


def test_many_periods():
    found = gc.order("n + " + "+".join(f"(-1)^floor(n/{k})" for k in range(1, 41)))
    assert found.leading == gc.n


def test_too_many_cases_ask_for_an_assumption():
    found = gc.order("+".join(f"n^a_{k}" for k in range(12)))
    assert found.relation == "unknown"
    assert "assume" in str(found.reason)


def test_an_identity_beyond_the_zero_test_is_unknown():
    found = gc.order("gamma(2n) - 2^(2n - 1) gamma(n) gamma(n + 1/2)/sqrt(pi)")
    assert found.relation == "unknown"
    assert "work limit" in str(found.reason)


def test_threads_agree_with_one():
    texts = [f"log(binomial({k} n, floor(n/2))) - n log({k} + sqrt({k}))" for k in range(2, 42)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(gc.order, texts)) == [gc.order(text) for text in texts]


def test_constants_are_forgotten():
    collector.collect()
    before = len(atoms._TABLE)
    for k in range(300):
        gc.order(f"n log({k} + pi)")
    collector.collect()
    assert len(atoms._TABLE) < before + 20


def test_many_factors():
    assert gc.order("*".join(f"(n + {k})" for k in range(500)) + " - n^500").leading == 124750 * gc.n**499


def test_an_integer_that_python_will_not_print():
    assert "vanishes" in gc.analyze(M="n", K="7" * 15000, delta="1/n").to_text(steps=True)
