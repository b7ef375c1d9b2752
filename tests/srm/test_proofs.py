"""Explicit bounds, their proofs, and the steps of other answers."""

import math
import pickle
import re
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy as sp

import growthcheck as gc
from growthcheck.answers.base import data
from growthcheck.srm.questions.explicit import Disagreement, explicit_bound

# Each with its leading constant, worked out by hand.
KINDS = {
    "a comparator": ({"M": "n^3", "K": "5^m", "m": "ceil(n^(2/3))"}, math.sqrt(2 * math.log(5))),
    "a bound on K": ({"M": "n^4", "K": "<= n^m", "m": "floor(n^(1/3))"}, math.sqrt(2)),
    "a factorial": ({"M": "n", "K": "m!", "m": "floor(n^(3/4))"}, math.sqrt(3 / 2)),
    "no vanishing": ({"M": "binomial(2n, n)", "K": "3"}, math.sqrt(2 * math.log(4))),
    "the last model": ({"M": "floor(n^(2/3))", "K": "3^m"}, math.sqrt(2 * math.log(3))),
    "the first model": ({"M": "n", "K": "exp(sqrt(n)/m)"}, math.sqrt(2)),
    "a middle model": ({"M": "2n", "K": "binomial(2n, m)"}, math.sqrt(2 * math.log(4))),
    "subsets": ({"M": "ceil(n^(1/4))", "K": "sum(binomial(n, k), (k, 0, m))"}, math.sqrt(3 / 2)),
    "weights": ({"weights": "3^-m", "K": "3^m", "m": "floor(sqrt n)"}, math.sqrt(4 * math.log(3))),
    "all weights": ({"M": "floor(sqrt n)", "weights": "2^-m", "K": "4"}, math.sqrt(2 * math.log(2))),
    "VC": ({"M": "n", "vc": "2m", "m": "floor(n^(2/3))"}, 4 / math.sqrt(3)),
    "Rademacher": ({"M": "floor(sqrt n)", "rademacher": "3 sqrt(m/n)"}, 12),
    "a cover": ({"M": "7", "log_cover": "8/eps"}, 12 / 4 ** (1 / 3)),
    "a deviation": ({"M": "n", "deviation": "sqrt(m log(1/eta)/n)", "m": "9"}, 6 * math.sqrt(3)),
}


def chains(answer):
    return [step["chain"] for step in data(answer, steps=True)["steps"]]


def equals(text, expected):
    letters = {name: sp.Symbol(name, positive=True) for name in "nmhsa"}
    return sp.simplify(sp.sympify(text, letters) - sp.sympify(expected, letters)) == 0


@pytest.mark.parametrize(("keywords", "leading"), KINDS.values(), ids=KINDS)
def test_the_constants_are_near_the_leading_one_and_the_proof_is_accepted(keywords, leading):
    schedule = gc.Schedule(delta="n^-2", **keywords)
    report = schedule.analyze()
    bound = report.explicit
    assert leading < bound.most < 2.2 * leading
    assert bound.n0 <= 10**6
    if keywords.get("K", "").startswith("<="):
        assert bound.lower is None
    else:
        assert leading / 2 < bound.least < leading
    assert bound.upper == sp.Rational(bound.most) * report.remainder.order
    checked = schedule.check(report.proof).to_dict()
    assert checked["outcome"] == "right"
    assert len(checked["links"]) >= 6


def test_a_lower_bound_holds_for_the_least_sequence_allowed():
    bound = gc.analyze(M="n", K="<= n^7", delta="1/2").explicit
    assert bound.least < math.sqrt(2)
    assert bound.most > 4


def test_the_bound_starts_only_where_the_inputs_are_valid():
    assert gc.analyze(M="n^9", K="n^9", delta="5000/n").explicit.n0 > 5000


def test_a_late_bump_is_not_missed():
    """At n = 70000 the numerator is about 10⁴, and elsewhere about log n."""
    bound = gc.analyze(M="n", K="exp(10^4/(1 + (n - 70000)^2))", delta="1/2").explicit
    assert bound.n0 > 70000 or bound.most > math.sqrt(2 * 10**4 / math.log(70000))


@pytest.mark.parametrize(
    "changes",
    [{"M": "n^a"}, {"K": "O(n)"}, {"delta": "fixed"}, {"M": "free"}, {"M": ">= n"}, {"M": None, "K": None}],
)
def test_without_a_numerical_value_there_is_no_bound_and_no_proof(changes):
    report = gc.analyze(**{"M": "n", "K": "2", "delta": "1/n"} | changes)
    assert (report.to_dict()["explicit"], report.to_dict()["proof"]) == (None, None)
    assert report.steps


@pytest.mark.parametrize("factor", [Fraction(1, 2), 2])
def test_a_wrong_leading_constant_is_a_fault_and_no_answer(factor):
    report = gc.analyze(M="2^n", K="1", delta="1/2")
    wrong = replace(report.remainder, term=factor * report.remainder.term)
    with pytest.raises(Disagreement):
        explicit_bound(replace(report, remainder=wrong))


def test_the_bound_is_found_on_first_use_and_survives_pickling():
    report = gc.analyze(M="n", K="2", delta="1/n")
    assert "explicit" not in vars(report)
    assert pickle.loads(pickle.dumps(report)).proof == report.proof


def test_the_report_has_the_bound_in_decimals():
    """The quotient falls from √(2·log(4·10⁴)/log 100) = 2.15, or from less, to 2."""
    text = gc.analyze(M="n", K="2", delta="1/n").to_text()
    assert re.search(r"^Bound +1\.9√\(log n / n\) ≤ 2t ≤ 2\.[1-4]√\(log n / n\) for all n ≥ 10+$", text, re.M)


def test_a_bounded_input_is_never_said_to_equal_its_bound():
    for M in ("n", "n^a"):
        signs = {chain[0]: chain[1] for chain in chains(gc.analyze(M=M, K="<= 2^sqrt(n)", delta="1/n"))}
        assert (signs["log(K)"], signs["log(M)"]) == ("≤", "=")


def test_an_upper_bound_is_never_said_to_tend_to_infinity():
    text = gc.analyze(M="2^(n log n)", K="<= 2^(n^2)", delta="fixed").to_text(steps=True)
    assert "2t → ∞" in text
    assert not re.search(r"= O\([^=\n,]*→ ∞", text)


def test_each_case_is_derived_under_its_own_condition():
    steps = data(gc.analyze(M="n", vc="m", m="floor(n^a)", delta="1/n"), steps=True)["steps"]
    penalties = {step["when"]: step["chain"][2] for step in steps if step["rule"] == "Substitute"}
    assert "Sauer" in steps[0]["rule"]
    assert "floor(n**a)" in penalties["a < 1"]
    assert "Min" not in "".join(penalties.values())


def test_a_balance_shows_its_equations():
    """1/m³ + √(2m·log 3/n) has the slope −3/m⁴ + √(log 3/(2mn))."""
    _, order, _, slope, *_ = chains(gc.Schedule(M="n", K="3^m", delta="1/n").balance("m^-3"))
    assert order[1] == "≍" and equals(order[0], "m**-3") and equals(order[2], "sqrt(m/n)")
    assert slope[1] == "~" and equals(slope[0], "3/m**4") and equals(slope[2], "sqrt(log(3)/(2*m*n))")


@pytest.mark.parametrize(
    ("approx", "inputs", "never"),
    [
        # The best radius is (2^m/n)^(1/3) up to a constant, of which m = Θ(log n) says nothing.
        ("1/m", {"log_cover": "2^m/eps"}, "Solve for ε"),
        # It is (m/32n)^(1/3), and the constant of m is not known.
        ("1/log(m + 1)", {"log_cover": "m/eps"}, "  ε ~"),
        # That holds at the best model, and at n/2 as well.
        ("1/log(m + 1)", {"vc": "m"}, "log m ≍ log n"),
    ],
)
def test_a_step_says_no_more_than_the_best_model_fixes(approx, inputs, never):
    text = gc.Schedule(M="n", delta="1/n", **inputs).balance(approx).to_text(steps=True)
    assert "The least value" in text
    assert never not in text


def test_an_optimum_at_an_end_is_not_said_to_balance():
    text = gc.minimize("h + 1/(n h)", "0 < h <= 1/n").to_text(steps=True)
    assert "falls with h on the whole range" in text
    assert "≍" not in text


def test_terms_of_different_orders_are_not_said_to_balance():
    """At the minimum exp(−h) is 1/n, and h/n is log n times as much."""
    assert "≍" not in gc.minimize("exp(-h) + h/n", "h").to_text(steps=True)


def test_steep_formulas_are_compared_by_their_logarithms():
    first, second, gap, *_, last = chains(gc.compare("3^sqrt(n)", "n^log(n)"))
    assert equals(first[-1], "sqrt(n)*log(3)") and equals(second[-1], "log(n)**2")
    assert gap[-2:] == ["→", "oo"]
    assert last == ["f", "=", "omega(g)"]


def test_the_latex_states_the_problem_before_the_answer_and_the_proof():
    page = gc.analyze(M="n", K="2", delta="1/n").to_latex(steps=True)
    assert re.findall(r"\\subsubsection\*\{(\w+)", page) == ["Problem", "Answer", "Proof"]


def test_a_variable_in_an_exponent_is_balanced_too():
    equation, *_ = chains(gc.minimize("3^(-s m) + 3^m/n", "m in 1..n"))
    assert equation[1] == "≍" and equals(equation[0], "3**(-s*m)") and equals(equation[2], "3**m/n")


def test_a_cover_whose_remainder_has_only_an_order_is_bounded_too():
    """With m = √n the best radius is near n^(−1/4), and the remainder tends to √(log n/2)/n^(1/4)."""
    bound = gc.analyze(M="n", log_cover="<= m log(2/eps)", m="floor(sqrt n)", delta="1/9").explicit
    assert math.sqrt(1 / 2) < bound.most < 2
    bound = gc.analyze(M="floor(sqrt n)", log_cover="m log(2/eps)", delta="1/9").explicit
    assert bound.least < math.sqrt(1 / 2) < bound.most < 2
