"""A schedule with its bounds attained is a witness only if it is valid."""

import math

import pytest

import growthcheck as gc
from growthcheck.answers.base import Verdict


def schedule(**inputs):
    return gc.Schedule(**{"delta": "1/20", **inputs})


@pytest.mark.parametrize(
    "inputs",
    [
        {"M": "<= 2^n", "K": "floor(n/M)"},  # K ≥ 1 needs M ≤ n.
        {"M": ">= 1", "K": "n/M"},
        {"M": "<= n", "K": "2^m", "weights": "1/10"},  # The sum needs M ≤ 10.
        {"M": ">= 1", "K": "2^m", "weights": "1/10"},
        {"M": "<= n", "K": "2^m", "weights": "1/sqrt(n)"},
        {"M": ">= 1", "K": "binomial(30, m)"},
    ],
)
def test_a_remainder_that_vanishes_for_all_valid_sequences(inputs):
    found = schedule(**inputs)
    size = found.sample_size(0.5)
    assert size.verdict is not Verdict.NO and "beyond" not in str(size.reason)
    assert "at the bounds" not in found.analyze().to_text()


def test_the_worst_model_is_one_that_the_weights_allow():
    with pytest.raises(gc.InputError, match="as many models as M allows"):
        schedule(M="<= 10", K="2^m", weights="1/5").at(100)
    # With five models the remainder is √(2·log(6400)/n).
    five = schedule(M="<= 5", K="2^m", weights="1/5").sample_size(0.5)
    assert (five.n0, five.least) == (math.ceil(8 * math.log(6400)), True)


@pytest.mark.parametrize(
    "inputs",
    [
        {"M": "n", "K": "2^m", "m": ">= 1"},  # At m = n.
        {"M": "n", "K": "2^(n/m)", "m": "<= n"},  # At m = 1.
        {"M": "<= n", "log_cover": 5, "let": {"eps": "1/M"}},  # At M = 1.
    ],
)
def test_the_worst_sequence_need_not_attain_its_bound(inputs):
    assert schedule(**inputs).sample_size(0.5).verdict is Verdict.NO


def test_all_weights_must_be_positive_beside_a_comparator():
    # The first is 1/4 − 10/n.
    assert schedule(M=3, K=2, m=3, weights="1/4 + 10(m-2)/n").sample_size(2).n0 == 41


@pytest.mark.parametrize("name", ["eps", "eta"])
def test_only_the_penalty_has_a_variable_of_its_own(name):
    with pytest.raises(gc.InputError, match=f"parameter {name} has no value"):
        schedule(M="n", K=f"2^(n^{name})").sample_size(0.5)


def test_a_cover_is_not_judged_at_one_radius():
    # At the radius n/10^6 the cover has one member, so the remainder is at most 4n/10^6 + √(2·log(40)/n).
    size = schedule(M=1, log_cover="log(n/(10^6 eps))").sample_size(0.5)
    assert (size.n0, size.least) == (math.ceil(8 * math.log(40)), True)
    pole = schedule(M="n", log_cover="1/(eps log(1/eps))")
    assert "beyond" not in str(pole.sample_size(0.5).reason)
    with pytest.raises(gc.InputError, match="no value at n = 3"):
        schedule(M=1, log_cover="log(n - 5)/eps").at(3)


@pytest.mark.parametrize("H", ["-1", "log(eps)", "(2 - m)/eps"])
def test_a_cover_that_is_negative_at_all_fine_radii_is_refused(H):
    with pytest.raises(gc.InputError, match="at least 0"):
        schedule(M=3, log_cover=H).at(100)
