"""What reports, balances and checks say in words must be true too."""

import pytest
from sympy import Rational, log, sqrt

import growthcheck as gc
from growthcheck import n


def schedule(**inputs):
    return gc.Schedule(**{"M": "n", "delta": "1/20", **inputs})


def test_a_rough_peak_is_not_printed_as_sharp():
    # The peak of C(n, m)·(n/m)^m is near 0.45n.
    assert "m ~ n\n" not in schedule(K="binomial(n,m)*(n/m)^m").analyze().to_text() + "\n"


def test_no_case_has_a_zero_remainder():
    report = schedule(M="p", K="binomial(p,m)", m="s").analyze()
    assert report.vanishes and all(case.remainder.relation == "~" for case in report.cases)


def test_a_note_of_one_case_says_so():
    report = schedule(M="exp(n^b)", K=1, delta="n^(-a)/2", assume="a >= 0").analyze()
    about_delta = [note for note in report.notes if "confidence tends only to 1/2" in note]
    assert about_delta and all(note.startswith("When") for note in about_delta)


def test_all_models_say_what_they_need():
    text = schedule(K="binomial(p,m)", let={"p": "floor(n^a)"}, m=3).analyze().to_text()
    assert "valid only when a ≥ 1" in " ".join(text.split())


def test_the_worst_model_is_at_least_the_comparator():
    assert not schedule(M="<= n", K="3^m", m="n/4").analyze().uniform.vanishes


def test_weights_that_may_be_too_heavy_are_assumed_not_to_be():
    report = schedule(weights="2^-m*(1+o(1))", K=1, m=2).analyze()
    assert report.vanishes and any("sum of the weights" in note for note in report.notes)
    with pytest.raises(gc.InputError, match="more than 1"):
        schedule(weights="2^(1-m)*(1+o(1))", K=1, m=2).analyze()


def test_weights_are_summed_at_the_n_that_is_asked_for():
    with pytest.raises(gc.InputError, match="sum"):
        schedule(M="3+floor(500*binomial(2n,n)/4^n)", K=1, weights="1/3").at(30)


def test_the_final_penalty_must_not_be_negative():
    with pytest.raises(gc.InputError, match="deviation"):
        schedule(M=1, deviation="log(1/(50 eta))/n").analyze()


def test_a_cover_has_at_least_one_member():
    found = schedule(log_cover="log(1/(n eps))").analyze().penalty
    assert found.relation == "unknown" or found.leading == sqrt(log(n) / (2 * n))


def test_a_vc_dimension_of_zero_costs_nothing():
    assert schedule(vc=0).check("penalty = sqrt(log(40 n)/(2n))").outcome == "right"


def test_a_balance_that_finds_no_comparator_is_unknown():
    found = schedule(K="2^(m*(2+sin(m)))").balance("1/m")
    assert found.comparator.relation != "unknown" or (found.is_unknown and "equally" not in found.to_text())


def test_the_comparator_is_that_of_attained_bounds():
    assert schedule(K="3^m", delta="<= 1/n").balance("<= m^-2").comparator.order == n ** Rational(1, 5)


@pytest.mark.parametrize(
    ("inputs", "approx", "limited"),
    [
        ({"M": "n^(1/3)", "K": "2^m"}, "1/log(m+2)", False),
        ({"M": "log(n)", "K": "2^m"}, "1/m", True),
        ({"M": "n", "K": "binomial(n,m)"}, "1/m", False),
    ],
)
def test_limited_means_a_better_rate(inputs, approx, limited):
    assert schedule(**inputs).balance(approx).limited_by_M is limited


def test_a_frontier_needs_a_model_past_it():
    assert schedule(M=30, K="binomial(30,m)").balance("1/m").frontier is None
    assert "among the models 1..M" in schedule(K="binomial(n^2,m)").balance("1/m").to_text()


@pytest.mark.parametrize(
    ("inputs", "claim", "outcome"),
    [
        ({"K": 1}, "confidence -> 1.0", "wrong"),
        ({"K": 1, "delta": 0.005}, "confidence -> 0.99", "wrong"),
        ({"K": 1, "delta": "1/3"}, "delta -> 0.3", "wrong"),
        ({"K": 1, "delta": "1/3"}, "delta -> 33.3%", "right"),
        ({"K": 1, "delta": "1/3"}, "delta -> 0.34", "wrong"),
        ({"K": 1, "delta": "0.1234567"}, "delta -> 0.12", "right"),
        ({"K": 1, "delta": "0.123456"}, "delta -> 0.12", "wrong"),
        ({"K": 1}, "remainder ~ 1.41 sqrt(log(n)/n)", "right"),
        ({"K": 1}, "remainder ~ 1.42 sqrt(log(n)/n)", "wrong"),
        ({"K": 1, "M": "exp(n^(1/3))"}, "remainder ~ sqrt(2) n^(-0.33)", "wrong"),
        ({"K": "3^m", "m": "O(log n)"}, "numerator = log(2 M K/delta)", "right"),
        ({"K": 1, "M": "<= n^2", "m": "n"}, "numerator ~ log(M)", "right"),
        ({"K": "binomial(n,m)", "M": "<= n"}, "numerator = O(M log(n))", "right"),
        ({"K": 3}, "remainder = 2t", "right"),
        ({"K": 3}, "ratio = L/n", "right"),
        ({"K": 3}, "penalty = 0", "wrong"),
    ],
)
def test_outcomes(inputs, claim, outcome):
    assert schedule(**inputs).check(claim).outcome == outcome


@pytest.mark.parametrize("claim", ["confidence = 1", "numerator = 3 log(n) + o(1)", "penalty -> 1"])
def test_no_slip_is_named_that_was_not_made(claim):
    checked = schedule(K=1, delta="1/n").check(claim)
    assert (checked.outcome, checked.slip) == ("wrong", None)


def test_a_model_on_a_flat_peak_is_not_certified():
    # The peak is at m = 50, and all the penalties agree to 28 digits.
    bound = schedule(K="2^(2^n) binomial(n,m)").at(100)
    assert bound.m == "50" or "may lie elsewhere" in bound.to_text()


def test_a_derivation_attains_no_bound_that_is_out_of_range():
    # The comparator is at most √n, so K is never 2^n.
    assert "2^n" not in schedule(M="sqrt(n)", K="2^m", m="<= n").analyze().to_text(steps=True)


@pytest.mark.parametrize(("K", "verb"), [("2^n", "is"), ("<= 2^n", "may be")])
def test_a_bound_need_not_drive_the_numerator(K, verb):
    assert f"numerator {verb} driven by K" in schedule(K=K).analyze().to_text()
