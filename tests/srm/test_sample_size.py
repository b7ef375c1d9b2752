import json
import math
import random

import mpmath as mp
import numpy as np
import pytest

from growthcheck.answers.base import Verdict
from growthcheck.errors import InputError
from growthcheck.srm.questions.least_size import first_useful, sample_size
from growthcheck.srm.reading import read_inputs
from tests.srm.random_schedules import schedule

SCANNED = np.arange(1, 8001)


def size(eps, **keywords):
    return sample_size(read_inputs(**{"delta": 0.05} | keywords), eps)


def scanned_threshold(remainders, eps):
    return int(SCANNED[~(remainders <= eps)].max(initial=0)) + 1


def schedule_that_settles(rng):
    """One whose scan ends far below eps, so that it holds the threshold."""
    while True:
        keywords, reference = schedule(rng)
        remainders = reference(SCANNED)
        eps = float(f"{remainders[rng.randint(10, 600)]:.3g}")
        if remainders[4000:].max() < 0.6 * eps and "binomial(30, m)" not in keywords.values():
            return keywords, eps, remainders


@pytest.mark.parametrize("seed", range(40))
def test_random_schedules_against_a_scan_of_every_n(seed):
    keywords, eps, remainders = schedule_that_settles(random.Random(seed))
    result = sample_size(read_inputs(**keywords), repr(eps))
    assert (result.n0, result.least) == (scanned_threshold(remainders, eps), True)


def test_the_first_dip_is_not_the_threshold():
    n = SCANNED
    remainders = 2 * np.sqrt((np.log(2 * n**3) + 2 * np.floor(np.sqrt(n)) * np.log(n)) / (2 * n))
    first_dip = int(n[remainders <= 1].min())
    inputs = read_inputs(M="n", K="n^(2m)", m="floor(sqrt(n))", delta="n^-2")
    assert first_useful(inputs).n0 == scanned_threshold(remainders, 1) > first_dip


def test_a_lone_spike_far_out():
    # log M is 10^9 at one n, and about log n at all others.
    result = size(0.1, M="n + exp(10^9*(1 - (n - 123456789)^2))", K=1)
    assert (result.n0, result.least) == (123456790, True)


def test_logarithms_nested_deeper_than_the_monomials():
    M = SCANNED.astype(float)
    for _ in range(12):
        M = np.log(2 + M)
    result = size(0.1, M="log(2 + " * 12 + "n" + ")" * 12, K=1)
    assert (result.n0, result.least) == (scanned_threshold(np.sqrt(2 * np.log(40 * M) / SCANNED), 0.1), True)


def test_invalid_inputs_count_as_failures():
    assert size(10, M="n", K=1, delta="5000/n").n0 == 5001


def test_a_remainder_equal_to_eps_passes():
    # The remainder is 4/√n.
    assert size(0.1, M=1, K=1, delta="2*exp(-8)").n0 == 1600


def test_every_n_may_pass():
    result = size(100, M=1, K=1)
    assert (result.n0, result.least) == (1, True)


def test_a_threshold_of_six_hundred_digits():
    result = size("1e-300", M=3, K=5)
    with mp.workdps(700):
        assert result.n0 == int(mp.ceil(2 * mp.log(600) * mp.mpf(10) ** 600))
    assert result.least and json.loads(json.dumps(result.to_dict()))["n0"] == result.n0


def test_a_threshold_too_large_to_write_has_its_size():
    # The remainder is √(2/log log n) to within far less than the digits shown.
    result = size(0.1, M="exp(n/log(log(n)))", K=1)
    low, high = map(float, result.log10_n0)
    assert result.verdict is Verdict.YES and result.n0 is None
    assert low <= math.exp(200) / math.log(10) <= high < low * 1.00001
    json.dumps(result.to_dict())


def test_a_threshold_beyond_reach_is_unknown():
    result = size(0.1, M="exp(n/log(log(log(n))))", K=1)
    assert result.is_unknown and "limits" in str(result.reason)


def test_a_peak_that_moves_with_n():
    result = size(1.25, M="n", K="binomial(n, m)")
    failures = [n for n in range(1, 2000) if 2 * math.log(40 * n * math.comb(n, n // 2)) / n > 1.25**2]
    assert (result.n0, result.least) == (failures[-1] + 1, True)


@pytest.mark.parametrize("eps", [1, "sqrt(2)"])
@pytest.mark.parametrize("K", ["exp(n)", "<= exp(n)"])
def test_a_limit_at_or_above_eps(K, eps):
    result = size(eps, M=1, K=K)
    assert result.verdict is Verdict.NO and result.n0 is None
    assert float(result.limit) == pytest.approx(math.sqrt(2))


def test_a_limit_just_below_eps():
    assert size(1.42, M=1, K="exp(n)").n0 == math.ceil(math.log(40) / (1.42**2 / 2 - 1))


def test_an_unbounded_worst_case():
    result = size(0.1, M="n", K=1, delta="<= 1/n")
    assert result.verdict is Verdict.NO and "unbounded" in str(result.reason)


@pytest.mark.parametrize("eps", [0, -1, "log(1)", "n", "a", "1/0"])
def test_eps_must_be_a_positive_number(eps):
    with pytest.raises(InputError, match="eps"):
        size(eps, M="n", K=1)


def test_a_schedule_that_is_invalid_for_large_n_is_refused():
    with pytest.raises(InputError, match="comparator"):
        size(0.1, M=10, K=1, m="log(n)")


def test_the_bound_may_never_be_useful():
    assert first_useful(read_inputs(M="2^n", K=1, delta=0.05)).verdict is Verdict.NO


@pytest.mark.parametrize(
    "keywords",
    [
        {"M": "n^a", "K": 1},
        {"M": "O(n)", "K": 1},
        {"M": "n", "K": ">= 2"},
        {"M": 10, "K": 1, "m": "n"},
        {"M": "exp(100*n/log(log(log(n))))", "K": 1},
        {},
    ],
)
def test_first_useful_keeps_quiet_without_an_answer(keywords):
    assert first_useful(read_inputs(delta=0.05, **keywords)) is None


@pytest.mark.parametrize(
    ("M", "last"), [("3 + (-1)^n", 3 + (-1) ** SCANNED), ("min(n, 5)", SCANNED.clip(max=5))]
)
def test_weights_over_a_few_models_whose_number_varies(M, last):
    eta = 0.05 * 6 / (np.pi * last) ** 2
    remainders = 2 * np.sqrt(np.log(2 * 2.0**last / eta) / (2 * SCANNED))
    answer = size(0.15, M=M, K="2^m", weights="6/(pi^2 m^2)")
    assert (answer.n0, answer.least) == (scanned_threshold(remainders, 0.15), True)


@pytest.mark.parametrize(("shift", "k"), [(0, 3), (2, 7), (1, 100)])
def test_a_remainder_on_division(shift, k):
    remainders = 2 * np.sqrt(np.log(40 * (1 + (SCANNED + shift) % k)) / (2 * SCANNED))
    answer = size(0.1, M=f"1 + mod(n + {shift}, {k})", K=1)
    assert (answer.n0, answer.least) == (scanned_threshold(remainders, 0.1), True)
