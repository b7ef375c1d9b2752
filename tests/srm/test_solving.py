"""Statements solved in numbers, and the best model at one n."""

import json
import math

import mpmath as mp
import pytest

import growthcheck as gc
from growthcheck.formula.conditions import Condition
from growthcheck.formula.notation import python


def ends(found):
    assert found.outcome == "solved", found.reason
    return found.holds_up_to, found.holds_from


def schedule(**keywords):
    return gc.Schedule(**{"delta": 0.05} | keywords)


def remainder(n, log_K, M, delta=0.05):
    return 2 * math.sqrt((math.log(2 * M / delta) + log_K) / (2 * n))


@pytest.mark.parametrize(
    ("statement", "unknown", "up_to", "onward"),
    [
        ("n^2 <= 2^n", "n", 2, 4),
        ("n^2 < 2^n", "n", 1, 5),
        ("n! >= 120", "n", None, 5),
        ("n! > 120", "n", None, 6),
        ("2^n >= 2^5000", "n", None, 5000),
        ("floor(n^(1/3)) >= 10", "n", None, 1000),
        ("log(n) >= 100 log(10)", "n", None, 10**100),
        ("log(n) < 100 log(10)", "n", 10**100 - 1, None),
        ("n + 10 (-1)^n > 100", "n", None, 110),
        ("(-1)^n < 0", "n", 1, None),
        ("sin(n) >= 0", "n", 3, None),
        ("1/(n - 7)^2 > 0", "n", 6, 8),
        ("k^2 > 0", "k in 0..100", None, 1),
        ("k^2 >= 0", "k in 0..100", None, 0),
        ("x^2 >= 4", "x", None, "2.000000"),
        ("x^2 > 4", "x", None, "2.000001"),
        ("3x >= 0.3", "x", None, "0.1000000"),
        ("3x <= 1", "x", "0.3333333", None),
        ("x - 1 >= log(x)", "x", None, "0"),
        ("x - 1 > log(x)", "x", "0.9999999", "1.000001"),
        ("log(1 + x) < x", "x", None, "0"),
        ("abs(x - 2) >= 10^-30", "x", "1.999999", "2.000001"),
        ("1/(x - pi) > 0", "x", None, "3.141593"),
        ("floor(x) <= 3", "x", "3.999999", None),
        ("log(x - 5) + 1 >= log(x - 5)", "x", None, "5.000001"),
        ("sqrt(5 - x) >= 0", "x", "5.000000", None),
        ("x^2 < 1", "0 < x < 1", None, "0"),
        ("x^2 < 1", "0 < x <= 1", "0.9999999", None),
        ("1/(1 - x) > 5", "0 < x < 1", None, "0.8000001"),
        ("x > 0.1", "1/3 < x < pi", None, "0.3333334"),
        ("x <= 10^-300", "x", "1.000000e-300", None),
        ("1 - exp(-x) >= 10^-300", "x", None, "1.000001e-300"),
        ("x^2 >= 10^4000", "x", None, "1.000000e+2000"),
    ],
)
def test_the_ends_of_an_inequality(statement, unknown, up_to, onward):
    assert ends(gc.solve(statement, unknown)) == (up_to, onward)


def test_reals_are_rounded_to_the_side_that_holds():
    small, large = (-mp.lambertw(-0.01, branch).real for branch in (0, -1))
    up_to, onward = map(float, ends(gc.solve("x exp(-x) <= 0.01", "x")))
    assert small * (1 - 1e-6) < up_to < small and large < onward < large * (1 + 1e-6)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("x > x", "for no x"),
        ("x^2 + 2 <= 3x", "up to 0.9999999 and from 2.000001 on"),
        ("sin(x) > 0.5", "neither"),
    ],
)
def test_a_statement_that_holds_at_neither_end_says_where_it_fails(statement, words):
    found = gc.solve(statement, "x")
    assert ends(found) == (None, None) and words in found.to_text().replace("\n", " ")


@pytest.mark.parametrize(
    ("statement", "unknown", "root", "words"),
    [
        ("x^2 = 2", "x", "1.414214", "only"),
        ("x^2 = 2^x", "x", "4.000000", "the first is 2.000000"),
        ("n^2 = 2^n", "n", 4, "the first is 2"),
        ("sin(x) = 1/2", "0 <= x <= 10", "8.901179", "the first is 0.5235988"),
        ("(x - 1)^2 = 0", "x", "1.000000", "between"),
        ("(x - 1)(x - 1.00000001)(x - 1.00000002) = 0", "x", "1.000000", "between"),
        ("1/(x - 1) = 2", "x", "1.500000", "neither found nor ruled out"),
        ("x^2 = 1", "0 < x <= 1", "1.000000", "only"),
        ("x^2 = 1", "0 < x < 1", None, "no number"),
        ("n^2 = 99", "n", None, "between 9 and 10"),
    ],
)
def test_the_last_root_comes_with_what_is_known_of_others(statement, unknown, root, words):
    found = gc.solve(statement, unknown)
    assert (found.outcome, found.root) == ("solved", root) and words in str(found.reason)


@pytest.mark.parametrize(
    "statement", ["1/(x - pi) = 0", "floor(x) = 2.5", "x + floor(x/pi) = 3.5", "sin(x) = 0"]
)
def test_a_pole_a_step_or_an_endless_wave_gives_no_root(statement):
    assert gc.solve(statement, "x").root is None


@pytest.mark.parametrize(
    "statement", ["x/e > log(x)", "(3x - 1)^2 > 0", "1/(x - pi)^2 > 0", "sin(1/x) < 0.5"]
)
def test_a_failure_between_the_decimals_is_not_passed_over(statement):
    found = gc.solve(statement, "x")
    assert found.is_unknown and found.reason and found.holds_from is None


def test_a_turn_too_far_out_to_write_has_its_size():
    found = gc.solve("log(n) >= 10^4 log(10)", "n")
    assert found.is_unknown and "10^(10000.0" in str(found.reason)


def test_the_range_starts_where_the_inputs_are_valid():
    found = schedule(M="n - 20", K=1).solve("remainder >= 0.3", "n")
    last = max(n for n in range(21, 5000) if remainder(n, 0, n - 20) >= 0.3)
    assert ends(found) == (last, None) and python(found.span.low) == "21"
    assert ends(schedule(M=30, K="2^m").solve("remainder <= 1", "m in 5..100", n=1000)) == (None, 5)


def test_an_input_without_a_value_in_the_last_models_only_does_not_shorten_the_range():
    found = schedule(M="ceil(n/10)", K="2 + sqrt(5 - m)").solve("remainder <= 9", "n in 1..200")
    assert ends(found) == (50, None)


def test_weights_without_a_value_in_the_last_models_only_do_not_empty_the_range():
    given = schedule(M="free", m=1, K=1, weights="sqrt(30.5 - m)/1000")
    found = given.solve("remainder <= 9", "M in 1..200", n=100)
    assert found.is_unknown or (found.holds_from, python(found.span.high)) == (1, "30")


@pytest.mark.parametrize("relation", ["<=", ">"])
def test_the_worst_model_moves_with_the_unknown(relation):
    last = max(M for M in range(1, 300) if remainder(10**4, math.log(math.comb(M, max(M // 2, 1))), M) <= 0.1)
    found = schedule(M="free", K="binomial(M, m)").solve(f"remainder {relation} 0.1", "M in 1..300", n=10**4)
    assert ends(found) == ((last, None) if relation == "<=" else (None, last + 1))


def test_the_least_delta_may_be_tiny():
    onward = schedule(M=10, K="2^m", delta="free").solve("remainder <= 0.1", "delta", n=10**6).holds_from
    assert 1 < mp.mpf(onward) / (20 * 2**10 * mp.exp(-5000)) < 1 + 1e-6


def test_a_cover_is_judged_at_its_best_radius():
    cover = schedule(M=3, log_cover="m log(3/eps)")
    last = cover.solve("remainder > 0.3", "n").holds_up_to
    assert float(cover.at(last).remainder) > 0.3 > float(cover.at(last + 1).remainder)


def test_with_bounds_it_must_hold_for_every_sequence():
    bounded = schedule(M="<= 100", K="<= 2^m")
    first = min(n for n in range(1, 10**5) if remainder(n, 100 * math.log(2), 100) <= 0.1)
    assert ends(bounded.solve("0.1 >= remainder", "n")) == (None, first)
    assert all(bounded.solve(f"remainder {relation} 0.1", "n").is_unknown for relation in (">=", "="))


def test_the_quantities_and_inputs_have_their_names():
    assert ends(schedule(M=100, K="2^m").solve("K <= 1024", "m")) == (10, None)
    assert ends(schedule(M=100, K="2^m").solve("numerator <= log(4000) + 7", "m")) == (10, None)
    assert ends(gc.Schedule(delta="1/n^2").solve("confidence >= 0.99", "n")) == (None, 10)


def test_weights_that_hold_the_unknown_must_sum_to_at_most_one():
    found = schedule(M=2, K=1, weights="c/m").solve("remainder <= 100", "c >= 0.1", n=100)
    assert 2 / 3 - 1e-6 < found.span.high.value <= 2 / 3


@pytest.mark.parametrize(
    ("keywords", "statement", "unknown", "n", "words"),
    [
        ({"M": 10, "K": "2^m"}, "K <= n", "n", None, "give the comparator"),
        ({"M": 10, "K": "2^m"}, "remainder <= 1", "m in 20..30", 100, "not valid for any m"),
        ({"M": 10, "K": "n^a"}, "remainder <= b", "a", 100, "b needs a value"),
        ({"M": 10, "K": ">= 2"}, "remainder <= 1", "n", None, "unbounded"),
        ({"M": "free", "K": "2 + sin(M m)"}, "remainder <= 1", "M", None, "give the comparator"),
    ],
)
def test_refusals(keywords, statement, unknown, n, words):
    with pytest.raises(gc.InputError, match=words):
        schedule(**keywords).solve(statement, unknown, n)


def test_free_inputs_are_solved_for_with_their_validity():
    found = schedule(M="free", K="2^m", delta="free").solve("numerator <= n", "m")
    assert python(found.span.high) == "M"
    assert "delta < 1" in [python(Condition(((c,),))) for c in found.domain.bounds]


@pytest.mark.parametrize("keywords", [{"M": 500}, {"M": 20}, {"weights": "2^-m"}, {"M": 500, "K": "<= 2^m"}])
def test_the_best_model_is_that_of_a_scan(keywords):
    count = keywords.get("M")
    risks = {
        m: 1 / m + remainder(10**5, m * math.log(2), count or 2**m) for m in range(1, (count or 500) + 1)
    }
    best = schedule(**{"K": "2^m"} | keywords).balance("1/m", n="1e5").at
    assert best.m == best.attained_by == min(risks, key=risks.get)
    assert 1 <= float(best.excess_risk) / risks[best.m] < 1 + 1e-6


@pytest.mark.parametrize("approx", ["2 * 12/(1000 m)", "max(1/5 - m/500, 1/10 - m/500)"])
def test_a_tie_has_no_best_model(approx):
    """The first is least at both 3 and 4, and the second is the same for all."""
    answer = schedule(M=10, deviation="(m + log(1/eta))/n").balance(approx, n=1000)
    assert answer.at.m is None and "best model is" not in answer.to_text()


def test_the_best_model_is_in_every_format():
    answer = schedule(M="n", K="2^m").balance("1/m", n=10**5)
    for page in (answer.to_text(), answer.to_markdown(), answer.to_latex(), json.dumps(answer.to_dict())):
        assert str(answer.at.m) in page and answer.at.excess_risk in page


@pytest.mark.parametrize(("M", "approx"), [("<= n", "1/m"), ("n", "m^-s"), ("n", "O(1/m)")])
def test_the_best_model_needs_values(M, approx):
    with pytest.raises(gc.InputError, match="value"):
        schedule(M=M, K="2^m").balance(approx, n=100)
