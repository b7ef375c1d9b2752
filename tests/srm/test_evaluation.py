import json
import math
import random
from concurrent.futures import ThreadPoolExecutor

import mpmath as mp
import numpy as np
import pytest
from flint import ctx

from growthcheck.errors import InputError
from growthcheck.srm.questions.evaluation import at
from growthcheck.srm.reading import read_inputs
from tests.srm.random_schedules import cover_penalty, schedule


def bound(n, **keywords):
    return at(read_inputs(**{"delta": 0.05} | keywords), n)


def is_rounded_up(digits, exact):
    with mp.workdps(40):
        return -1e-12 <= mp.mpf(digits) / exact - 1 <= 1.1e-6


def remainder(n, log_search):
    """For δ = 0.05."""
    return 2 * mp.sqrt((mp.log(40) + log_search) / (2 * n))


@pytest.mark.parametrize("seed", range(60))
def test_random_schedules_against_numpy(seed):
    rng = random.Random(seed)
    keywords, reference = schedule(rng)
    n = int(3000 ** rng.random())
    (expected,) = reference([n])
    if np.isnan(expected):
        with pytest.raises(InputError, match=f"at n = {n}"):
            at(read_inputs(**keywords), n)
    else:
        result = at(read_inputs(**keywords), n)
        assert is_rounded_up(result.remainder, expected) and is_rounded_up(result.penalty, expected / 2)
        assert result.trivial == (expected >= 1)


def test_the_shares_are_the_terms_of_the_numerator():
    result = bound(500, M="n^2", K="3^m", m=4, delta="1/n")
    expected = {"M": 2 * math.log(500), "K": math.log(81), "delta": math.log(1000)}
    assert all(is_rounded_up(digits, expected.pop(name)) for name, digits in result.shares) and not expected
    assert is_rounded_up(result.numerator, math.log(2 * 500**3 * 81))
    assert (result.m, float(result.delta), float(result.confidence)) == ("4", 0.002, 0.998)


def test_weights_take_the_place_of_M():
    name, share = bound(500, weights="2^-m", K=1, m=7).shares[0]
    assert name == "weights" and is_rounded_up(share, 7 * math.log(2))


def test_confidence_is_rounded_down():
    assert bound(10**9, M=1, K=1, delta="1/n^2").confidence == "0.9999999"


def test_the_worst_model_lies_in_the_middle():
    n = 10**12
    result = bound(n, M="n", K="binomial(n, m)")
    assert result.m == str(n // 2)
    with mp.workdps(40):
        assert is_rounded_up(result.remainder, remainder(n, mp.log(n * mp.binomial(n, n // 2))))


def test_the_worst_of_astronomically_many_models():
    result = bound(10**6, M="2^(n^2)", K="exp(n^2*m*exp(-m/3))")
    assert result.m == "3"
    assert is_rounded_up(result.numerator, 10**12 * (mp.log(2) + 3 / mp.e) + mp.log(40))


@pytest.mark.parametrize("digits", [12, 100, 1000])
def test_large_n(digits):
    n = 10**digits
    result = bound(f"1e{digits}", M="(1 + 2/sqrt(n))^n", K="2^(2^n)" if digits == 12 else 1)
    with mp.workdps(40):
        log_K = 2 ** mp.mpf(n) * mp.log(2) if digits == 12 else 0
        assert is_rounded_up(result.remainder, remainder(n, n * mp.log1p(2 / mp.sqrt(n)) + log_K))
    assert json.loads(json.dumps(result.to_dict()))["n"] == n


def test_a_remainder_of_exactly_one_is_trivial():
    result = bound(8, M=1, K=1, delta="2*exp(-4)")
    assert result.trivial and float(result.remainder) == 1


@pytest.mark.parametrize(
    ("d", "log_growth"), [(0, 0), (3, 3 * math.log(math.e * 50 / 3)), (400, 50 * math.log(2))]
)
def test_vc_dimension_from_zero_to_beyond_n(d, log_growth):
    expected = 2 * math.sqrt(2 * log_growth / 50) + remainder(50, 0)
    assert is_rounded_up(bound(50, M=1, vc=d).remainder, expected)


def test_each_model_has_its_own_best_radius():
    m = np.arange(1, 11)
    penalties = cover_penalty(10**6, lambda eps: m * (10 - m) / eps, np.log(0.005) + 0 * m)
    result = bound(10**6, M=10, log_cover="m*(10 - m)/eps")
    assert result.m == "5" and is_rounded_up(result.penalty, penalties.max())


def test_a_radius_that_is_best_at_zero():
    assert is_rounded_up(bound(100, M=1, log_cover=7).remainder, remainder(100, 7))


def test_bounds_are_taken_at_their_worst():
    loose = bound(100, M="<= n", K="<= 2^m", m="<= sqrt(n)", delta=">= 1/M")
    assert is_rounded_up(loose.numerator, math.log(2 * 100 * 2**10 * 100))
    assert float(loose.confidence) == 0


@pytest.mark.parametrize("m", [">= 3", "<= n^2"])
def test_a_bounded_comparator_is_still_one_of_the_models(m):
    result = bound(100, M="n", K="2^m", m=m)
    assert result.m == "100" and is_rounded_up(result.numerator, math.log(40 * 100 * 2**100))


def test_a_tie_broken_by_a_term_below_any_precision():
    assert is_rounded_up(bound(10**6, M="n + exp(-n)", K=1, m="n").numerator, math.log(40 * 10**6))


def test_the_penalty_of_a_given_model():
    inputs = read_inputs(M="n", K="2^m", delta=0.05)
    for n in (10, 10**50):
        result = at(inputs, n, model=6)
        assert is_rounded_up(result.remainder, remainder(n, mp.log(64 * n)))


@pytest.mark.parametrize(
    ("n", "keywords", "words"),
    [
        (0, {}, "positive integer"),
        (2.5, {}, "positive integer"),
        ("1e999999999", {}, "4000 digits"),
        (1, {"delta": "1/n"}, r"delta \(δ\) must be below 1"),
        (1, {"delta": "1/log(n)"}, r"delta \(δ\) has no value"),
        (3, {"M": "n - 5"}, "M must be at least 1"),
        (3, {"m": 4}, "comparator m must be at most M"),
        (40, {"K": "binomial(30, m)"}, "K must be at least 1"),
        (5, {"weights": "10/n^2"}, "sum of the weights must be at most 1"),
        (5, {"M": "3 + floor(50/n)", "weights": "1/(2m)"}, "sum of the weights must be at most 1"),
        (5, {"weights": "1/m"}, "sum"),
        (5, {"M": "n^a"}, "parameter a"),
        (5, {"K": "O(n)"}, r"K: O\("),
        (5, {"delta": "fixed"}, "fixed"),
        (5, {"delta": "<= 1/n"}, "unbounded"),
        (5, {"K": ">= 2"}, "unbounded"),
        (5, {"K": "9^9^9^9^9"}, "limits"),
        (50, {"K": "binomial(n, m)", "m": "<= n"}, "monotone"),
    ],
)
def test_refusals_name_their_cause(n, keywords, words):
    with pytest.raises(InputError, match=words):
        bound(n, **{"M": "n", "K": 1} | keywords)


def test_threads_agree_and_leave_the_precision_alone():
    inputs, before = read_inputs(M="n^3", K="m!", m="floor(n^(1/3))", delta="1/n"), ctx.prec
    sizes = [10**k for k in range(1, 200, 3)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: at(inputs, n), sizes)) == [at(inputs, n) for n in sizes]
    assert ctx.prec == before


def test_a_difference_from_one_that_lies_below_every_precision():
    n = 10**6
    found = bound(n, M="1 + 2^-n", K=1)
    assert is_rounded_up(found.remainder, remainder(n, 0))
    assert is_rounded_up(dict(found.shares)["M"], mp.mpf(2) ** -n)
    confidence = bound(n, M=1, K=1, delta="1 - exp(-n)").confidence
    assert 1 - 1.1e-6 <= mp.mpf(confidence) / mp.exp(-n) <= 1
