"""Reports on schedules whose numerators can be worked out by hand."""

import pickle

import pytest
from sympy import Rational, Symbol, log, simplify, sqrt, zeta

import growthcheck as gc
from growthcheck import n

a, b = Symbol("a"), Symbol("b")


def analyze(**inputs):
    return gc.analyze(**{"M": "n", "K": 1, "delta": "1/10", **inputs})


def test_rate_of_a_comparator():
    report = analyze(M="n^3", K="5^m", m="ceil(n^(1/3))", delta="n^-3")
    assert report.numerator.leading == log(5) * n ** Rational(1, 3)
    assert simplify(report.remainder.leading / (sqrt(2 * log(5)) / n ** Rational(1, 3))) == 1
    assert report.vanishes and report.confidence_tends_to_one and report.delta_summable
    assert not report.uniform.vanishes
    assert report.drivers == ("K",)


@pytest.mark.parametrize(
    ("K", "ratio"),
    [
        ("binomial(n, m) 3^m", log(4)),
        ("exp(2n/(m + 1))", 1),
        ("exp(m^2 (n - m)/n^2)", Rational(4, 27)),
        ("sum(binomial(n, k), (k, 0, m))", log(2)),
        ("2^abs(3m - n)", log(4)),
    ],
)
def test_worst_model(K, ratio):
    assert simplify(analyze(K=K).ratio.limit - ratio) == 0


@pytest.mark.parametrize(
    ("inputs", "vanishes"),
    [
        ({"K": "<= 3^n"}, "inconclusive"),
        ({"K": "<= binomial(n, m)"}, "inconclusive"),
        ({"K": ">= 3^n"}, "no"),
        ({"K": "2^m", "m": "o(n)"}, "yes"),
        ({"K": "2^O(m)", "m": "n"}, "inconclusive"),
        ({"M": "<= 3^n", "m": "2^n"}, "no"),
        ({"delta": ">= 1/n"}, "yes"),
        ({"delta": "O(1/n)"}, "inconclusive"),
    ],
)
def test_bounds(inputs, vanishes):
    assert analyze(**inputs).vanishes == vanishes


def test_only_yes_and_no_are_truth_values():
    with pytest.raises(TypeError, match="inconclusive"):
        bool(analyze(K="<= 3^n").vanishes)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"delta": "n/(n - 1)"}, "below 1"),
        ({"delta": "sin(n)/2"}, "above 0"),
        ({"M": "1 + cos(n)"}, "at least 1"),
        ({"K": "<= 1/2"}, "at least 1"),
        ({"M": "sqrt(n)", "m": "ceil(sqrt(n))"}, "comparator"),
        ({"M": "n^2", "K": "binomial(n, m)"}, "last model"),
        ({"M": "n^a", "assume": ["a < b", "b < a"]}, "assumptions"),
    ],
)
def test_invalid_inputs(inputs, words):
    with pytest.raises(gc.InputError, match=words):
        analyze(**inputs)


def test_no_worst_model_where_K_is_not_valid():
    report = analyze(M="n^2", K="(e n/m)^m", m="log(n)")
    assert report.uniform is None
    assert any("not valid on all" in note for note in report.notes)


def test_notes_fit_the_schedule():
    assert any("vanishes, but the confidence" in note for note in analyze().notes)
    assert not any("vanishes, but the confidence" in note for note in analyze(delta="1/n").notes)
    assert any("a sharper bound" in note for note in analyze(M="3^n").notes)


def test_map_of_parameters():
    report = analyze(M="exp(n^a)", K="3^m", m="floor(n^b)")
    assert report.vanishes_when == (a < 1) & (b < 1)
    assert analyze(K="3^m", m="n^b").requires == (b <= 1)


@pytest.mark.parametrize(
    "w", ["2/3^m", "2/((m + 1)(m + 2))", "90/(pi m)^4", "1/(2 m!)", "1/(4 m log(m + 1)^2)"]
)
def test_weights_that_sum_to_at_most_one(w):
    assert analyze(M=None, weights=w, m=2).vanishes


@pytest.mark.parametrize("w", ["1/m!", "1/(9m)", "2.001/3^m"])
def test_weights_that_do_not(w):
    with pytest.raises(gc.InputError, match="more than 1"):
        analyze(M=None, weights=w, m=2)


def test_covering_radius_is_optimised():
    # 2ε + 1/(ε·√(2n)) is least at ε = (8n)^(−1/4).
    found = analyze(M=1, K=None, log_cover="eps^-2").penalty.leading
    assert simplify(found / (4 * (8 * n) ** Rational(-1, 4))) == 1


def test_steps_show_what_is_dropped():
    steps = analyze(M="ceil(exp(sqrt(n)))", K="<= c + 1", delta="n^-3").steps
    sums = [step.chain for step in steps if str(step.rule).startswith("Add")]
    assert repr(sums) == "[(L, '≤', add(pow(n, 1/2), mul(3, log(n)), signed_O(1)))]"


def test_reports_pickle_with_their_lazy_parts():
    report = analyze(K="2^m", m="n^a")
    copy = pickle.loads(pickle.dumps(report))
    assert copy.to_dict() == report.to_dict()
    assert copy.steps == report.steps


def test_the_worst_model_can_sit_at_a_kink():
    assert analyze(K="2^min(m, n/m)").numerator.leading == log(2) * sqrt(n)


def test_an_entropy_is_known_to_be_positive():
    assert analyze(K="binomial(n, m)", m="floor(a n)").requires == (a <= 1)


def test_an_excluded_value_is_in_no_case():
    report = analyze(M="exp(n^a)", assume="a != 1")
    assert not any(case.when.subs(a, 1) for case in report.cases)


def test_an_input_bounded_from_below_can_be_named():
    assert analyze(M=">= n^2", delta="1/M").delta_summable


@pytest.mark.parametrize("w", [">= 2^-m", "(m - 3)^2/(100 * 2^m)"])
def test_weights_that_may_be_too_large_or_zero(w):
    with pytest.raises(gc.InputError, match="weights"):
        analyze(weights=w)


def test_a_bound_on_K_keeps_the_rest_of_the_numerator():
    assert analyze(K="<= n^(3m)", m="floor(sqrt(n))", delta="n^-2").numerator.to_dict()["limit"] == "oo"


def test_a_cover_with_a_bound_on_delta():
    assert analyze(K=None, log_cover="m log(3/eps)", m="sqrt(n)", delta="<= 1/n").vanishes == "inconclusive"


@pytest.mark.parametrize(
    ("inputs", "vanishes"),
    [
        ({"M": "O(n)", "m": "Theta(n)", "K": "2^m"}, "no"),
        ({"M": "<= 2^n", "m": "2^Theta(n)"}, "no"),
        ({"M": "<= n", "m": "<= n^2", "K": "exp(sqrt(m))"}, "yes"),
        ({"m": "o(n)", "K": "binomial(n, m)"}, "yes"),
    ],
)
def test_bounds_on_both_M_and_the_comparator(inputs, vanishes):
    assert analyze(**inputs).vanishes == vanishes


def test_sparse_selection_among_polynomially_many_variables():
    report = analyze(K="binomial(n^a, m)", m="floor(n^b)", assume="b < 1")
    assert report.requires == (a >= b)
    assert report.vanishes


def test_the_cover_of_a_ball():
    found = analyze(M="floor(sqrt(n))", K=None, log_cover="m log(1 + 2/eps)").penalty
    assert simplify(found.leading / sqrt(log(n) / (8 * sqrt(n)))) == 1


def test_a_fixed_number_of_models():
    assert analyze(M=200, K="binomial(200, m)").worst_model.point.value == 100


def test_weights_with_parameters():
    report = analyze(M=None, weights="a/m^b", m="n", assume="b > 1")
    assert report.requires == (a * zeta(b) <= 1)


@pytest.mark.parametrize("inputs", [{"M": "floor(n^a)", "assume": "a < 1"}, {"m": "k"}])
def test_sauers_sum_with_a_parameter(inputs):
    assert analyze(K="sum(binomial(n, k), (k, 0, m))", **inputs).vanishes


def test_a_polynomial_delta_tends_to_zero():
    assert gc.analyze(delta="1/poly(n)").delta.limit == 0


def test_an_invalid_sequence_is_no_witness():
    # K ≥ 1 forces M ≥ 2ⁿ.
    assert analyze(M="<= 4^n", K="M/2^n").vanishes in ("no", "unknown")


def test_no_condition_is_given_while_a_case_is_unknown():
    # For b > 1 it turns on how near sin n comes to −1.
    report = analyze(M="exp(n^a)", delta="(1 + max(0, min(1, n (b - 1))) sin(n))/3", assume="b != 1")
    assert report.vanishes == "depends"
    assert report.vanishes_when is None
    assert "one case or more is unknown" in report.to_text()


@pytest.mark.parametrize("K", ["m^m", "m!"])
@pytest.mark.parametrize(
    ("M", "log_M"),
    [
        ("exp(n^(3/5))", n ** Rational(3, 5)),
        ("floor(n^(3/5))!", n ** Rational(3, 5) * log(n)),
        ("binomial(n^3, floor(n^(3/5)))", n ** Rational(3, 5) * log(n)),
    ],
)
def test_the_best_model_when_the_search_swamps_its_size(M, log_M, K):
    # The slope of 2t is like log m / √(n·log M) there, and that of 1/m like 1/m².
    best = gc.Schedule(M=M, K=K, delta="1/10").balance("1/m")
    assert simplify(best.comparator.order**4 * log(n) ** 2 / (n * log_M)) == 1
    assert simplify(best.excess_risk.order**2 * n / log_M) == 1


def test_the_best_model_when_the_slope_of_the_error_is_a_difference():
    # The slope of 2t is like 1/n while m = o(n), and that of the error like log m / m².
    best = gc.Schedule(M="2^n", K="3^m", delta="1/10").balance("log(m + 1)/m")
    assert simplify(best.comparator.order**2 / (n * log(n))) == 1
