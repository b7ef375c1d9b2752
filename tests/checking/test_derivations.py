"""Whole texts: how they are taken apart, and what each link comes to."""

import json
import re

import pytest
from click.testing import CliRunner

import growthcheck as gc
from growthcheck.cli import main

# The numerator is 8·log n + log 2, or with the bound, from 4·log n + log 2 up to that.
EXACT = gc.Schedule(M="n^3", K="n^4", delta="1/n")
BOUNDED = EXACT.replace(K="<= n^4")
# The numerator of model m is m·log 3 + 2·log n + log 2.
GROWING = gc.Schedule(M="n", K="3^m", delta="1/n")
# The numerator is n^b + log 20.
FAMILY = gc.Schedule(M="exp(n^b)", K=1, delta=0.1)


def outcomes(check):
    return " ".join(link.outcome for link in check.links)


def statements(check):
    return [link.statement for link in check.links]


@pytest.mark.parametrize(
    "text",
    [
        "n < n^2 = o(n^3)",
        "n < n^2\n   = o(n^3)",
        "n\n< n^2\n= o(n^3)",
        "n <\nn^2 =\no(n^3)",
        "n < n^2; n^2 = o(n^3).",
        "Since n is less than n^2, we get n^2 = o(n^3).",
        "n < n^2, which is o(n^3) as n → ∞",
        "n < n^2 => n^2 ≪ n^3",
        "n < n^2 for large n n^2 is eventually little-o of n^3",
        "1. n < n^2\r\n2. n^2 ∈ o(n^3)",
        "- n < n^2\n- n^2 grows more slowly than n^3",
        r"$n < n^2$ $n^2 = o(n^3)$",
        r"\[ n < n^2, \qquad n^2 = o(n^3) \]",
        r"\begin{align*} n &< n^2 && \text{by definition} \\[2pt] &= o(n^3) \end{align*}",
        r"For large \(n\), \(n < n^2\). Hence \(\boxed{n^2 = o(n^3)}\).",
    ],
)
def test_spellings_of_one_chain(text):
    assert statements(gc.check(text)) == ["n < n²", "n² = o(n³)"]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("n < n^2 since 1 < n\n< n^3", "n² < n³"),
        (r"n &< n^2 && 1 < n \\ &< n^3", "n² < n³"),
        ("n < n^2 and tends to infinity", "n → ∞"),
        ("1/n -> 0 because n -> oo. It is O(1/n)", "1/n = O(1/n)"),
        ("For all n >= 2:\nn < n^2\n< n^3", "n² < n³ for all n ≥ 2"),
        ("n < n^2 (n > 1)", "n < n² for all n ≥ 2"),
        ("n < n^2\nfor all n >= 2", "n < n² for all n ≥ 2"),
        ("n < 2.50 n^2", "n < 2.50n²"),
    ],
)
def test_what_a_link_goes_on_from(text, last):
    assert statements(gc.check(text))[-1] == last


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n <= n^2 for some n", "has a meaning"),
        ("n <= C + sin(C) n for some C", "must be a factor"),
        ("n <= C log(n) n for some C, for all n", "one inequality"),
        ("a n = O(n) uniformly in a", "held fixed"),
        ("2n in (0, 1)", "comma"),
        ("n <= 9 for all n <= 9", "no upper end"),
        ("n^2 > 0 for all n >= 0", "a range starts at"),
        ("1/n -> 0 as n -> 0", "the variable is n -> oo"),
        ("n^a = o(n) when a < 0", "never holds"),
        ("n is not less than 5", "opposite inequality"),
        ("n!=O(n^n)", "ambiguous"),
        ("n >= O(1)", "says nothing"),
        ("n > 0 when a < 1 or", "breaks off"),
        ("n = O(1) or n = O(n)", "conditions only"),
        ("let x = log n", "nothing defines"),
        ("x^2 >= 0", "var"),
        ("L = O(log n)", "schedule"),
        ("= n", "left side is missing"),
        ("log(-n) = log(-n)", "negative"),
        ("therefore", "states nothing"),
        (" < ".join(["n"] * 300), "200 links"),
        ("n < n +\n" * 2000, "1000 lines"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_not_understood_is_refused(text, cause):
    with pytest.raises(gc.InputError, match=re.escape(cause)):
        gc.check(text)


def test_an_unreadable_line_is_one_link_and_hides_nothing():
    found = gc.check("n = O(1)\nn < n^2 < (n^3\nn -> oo")
    assert (outcomes(found), found.outcome, found.first_bad) == ("wrong error right", "error", 1)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("log(1 - 1/n) = O(1/n)", "right"),
        ("1 - 1/n = exp(O(1/n))", "right"),
        ("exp(O(1/n)) = 1 + O(1/n)", "right"),
        ("Theta(n)^2 = Theta(n^2)", "right"),
        ("O(n) - O(n) = 0", "inconclusive"),
        ("Theta(n) ~ n", "inconclusive"),
        ("n^3 = O(n^2) + o(n^3)", "wrong"),
        ("n^2 = O(n) O(n)", "right"),
        ("n! <= 2^O(n)", "wrong"),
        ("3^-n <= 2^(-Omega(n))", "right"),
        ("1/n <= 2^(-Omega(n))", "wrong"),
        ("1/n <= 1/Omega(n^2)", "wrong"),
        ("n >= sqrt(n^3 + O(1))", "wrong"),
        ("n < n + o(1)", "right"),
        ("n^2 <= n^2 - Theta(n)", "wrong"),
        ("-n >= Theta(n)", "wrong"),
        ("-n -> oo", "wrong"),
        ("(-1)^n does not tend to 1", "right"),
        ("(-1)^n/n is summable", "unknown"),  # It is, though 1/n is not.
        ("-1/n is summable", "wrong"),
        (r"\sum_n 1/n^2 < \infty", "right"),
        ("lim (1 + 1/n)^n = lim e", "right"),
        ("n^2 is not O(n)", "right"),
        ("n^a = o(n) if we have a < 1", "right"),
        ("min(n^a, n^b) = o(n) iff a < 1 or b < 1", "right"),
        ("n^a + n^b = o(n) iff a < 1 or b < 1", "wrong"),
        ("n^a log(n)^b = O(n log n) iff (a = 1 and b <= 1) or a < 1", "right"),
        ("n is less than or equal to n^2", "right"),
        ("sum(floor(n/2), (n, 1, 3)) <= n for all n >= 2", "right"),
        ("9n + 1 <= C n for some constant C > 0", "right"),
        ("n log n <= C n for some C", "wrong"),
        ("O(n^a) = O(n) iff a <= 1", "right"),
        (r"\sum_n 1/n = \infty", "right"),
        (r"\sum_n -1/n = \infty", "wrong"),
        ("n^2 > 2n, n >= 2", "wrong"),
        ("log(ceil(exp(sqrt(n)))) = sqrt(n)", "wrong"),
        ("log(ceil(exp(log(n)))) = log(n)", "right"),
        ("1/8 ≈ 0.13", "right"),
        ("19/20 ≈ 0.9", "wrong"),
        ("12345 ≈ 12000", "right"),
        ("log(1 + 1/n) ≈ 1/n", "right"),
        ("pi ≈ 22/7", "unknown"),
    ],
)
def test_outcomes_without_a_schedule(text, outcome):
    assert gc.check(text).outcome == outcome


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("3^n >= n^3", 1),
        ("3^n > n^3 for all n >= 9", 4),
        ("log(3n) <= 2 log n", 3),
        ("log(3n) < 2 log n", 4),
        ("log log n <= n", 2),
        ("sqrt((n - 7)^2) = n - 7 for all n >= 7", 7),
        ("sum(k^2, (k, 1, n)) = n(n + 1)(2n + 1)/6 for all n", 1),
        ("sum(k, (k, 5, n)) = n(n + 1)/2 - 10 for all n >= 5", 4),
        ("n/(n + 1) = 1 - 1/(n + 1) for all n", 1),
        ("(n + 2)! = (n + 2)(n + 1) n! for all n", 1),
        ("binomial(2n, n) <= 4^n for all n", 1),
        ("floor(sqrt n) > sqrt(n) - 1 for all n", 1),
        ("(1 + 1/n)^n < e for all n", 1),
        ("n^a >= 1 for all n", 1),
    ],
)
def test_the_least_n_from_which_a_link_holds(text, first):
    found = gc.check(text)
    assert (found.outcome, found.holds_from) == ("right", first)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("3^n > n^3 for all n", 3),
        ("n <= 10^30 for all n", 10**30 + 1),
        ("floor(sqrt n) < sqrt n for all n >= 5", 9),
        ("abs(n - 7) = n - 7 for all n >= 2", 2),
        ("(n^2 - 9)/(n - 3) = n + 3 for all n", 3),
        ("log((n - 5)^2) = 2 log(n - 5) for all n >= 3", 3),
        ("sin(n) <= 0.999 for all n", 33),
    ],
)
def test_the_least_counterexample(text, first):
    found = gc.check(text)
    assert (found.outcome, found.counterexample) == ("wrong", first)


def test_a_range_is_that_of_its_whole_chain():
    assert outcomes(gc.check("3n <= n^2 <= n^3 for all n >= 2")) == "wrong right"


@pytest.mark.parametrize(
    ("schedule", "text", "expected"),
    [
        (BOUNDED, "log K <= 4 log n for all n", "right"),
        (BOUNDED, "L = log 2 + log M + log K + log(1/delta) for all n >= 2", "right"),
        (BOUNDED, "2t = sqrt(2L/n) <= sqrt(18 log(n)/n) for all n >= 2", "right right"),
        (BOUNDED, "t <= sqrt((8 log n + O(1))/(2n))", "right"),
        (BOUNDED, "t <= sqrt((7 log n + O(1))/(2n))", "inconclusive"),
        (BOUNDED, "L >= 9 log n + O(1)", "wrong"),
        (BOUNDED, "log K ≈ 1", "unknown"),
        (BOUNDED, "L = Theta(log n), and ~ 8 log n at the bounds", "right right"),
        (BOUNDED, "2 exp(-2 n t^2) = delta/(M K)", "right"),
        (BOUNDED, "t <= 1 with probability at least 0.9", "right right"),
        (GROWING, "log K = n log 3 for all n", "right"),
        (GROWING, "K_{n,m} = 3^m for all n", "right"),
        (GROWING, "m <= n/2", "inconclusive"),
        (GROWING.replace(K="binomial(n, m)"), "log K <= n log 2 for all n", "right"),
        (GROWING.replace(M="n^t", K=1), "t -> 0 and tau -> 0", "right right"),
        (FAMILY, "t vanishes iff b < 1", "right"),
        (FAMILY, "if b in (0, 1/2] then L = O(sqrt n)", "right"),
        (FAMILY, "t vanishes when b < 1 and does not vanish when b >= 1", "right right"),
        (FAMILY, "t vanishes iff b < 1/2", "wrong"),
        (FAMILY, "t vanishes for all b <= 1", "wrong"),
        (FAMILY, "the remainder vanishes exactly when L/n → 0", "right"),
    ],
)
def test_outcomes_with_a_schedule(schedule, text, expected):
    assert outcomes(schedule.check(text)) == expected


def test_a_link_that_does_not_follow_names_the_sequence_that_breaks_it():
    assert "when K = 1" in BOUNDED.check("L ~ 8 log n").reason
    # log 2 ≤ log(n)/10 from 2^10 on.
    found = BOUNDED.check("L <= 8.1 log n for all n >= 2")
    assert (found.outcome, found.counterexample, found.holds_from) == ("inconclusive", 2, 1024)
    assert "when K = n⁴" in found.reason


def test_a_sequence_that_is_no_schedule_breaks_nothing():
    assert gc.Schedule(M="sqrt(n)", K=1, m="<= n", delta=0.1).check("m <= M for all n").counterexample is None


@pytest.mark.parametrize(
    "text", ["n0(0.5) = {}", "n₀ = {} for 2t ≤ 0.5", "the sample size is {} for eps = 1/2"]
)
def test_the_sample_size(text):
    # The remainder √(2·log(20)/n) is at most 1/2 from 8·log 20 = 23.97 on.
    schedule = gc.Schedule(M=1, K=1, delta=0.1)
    assert [schedule.check(text.format(n)).outcome for n in (23, 24)] == ["wrong", "right"]


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("t = L/(2n)", "root was forgotten"),
        ("t ~ sqrt(8 log(n)/n)", "2 in 2n"),
        ("L ~ 7 log n", "δ was left out"),
        ("log(M K) = log M * log K", "multiplied"),
        ("log(M + K) = log M + log K", "logarithm of a sum"),
        ("L = log2(2 n^8)", "base 2"),
        ("L = 8 log n", "constant term"),
        ("remainder ~ sqrt(log(n)/n)", "constant factor"),
        ("L >= 9 log n", "turned round"),
        ("sqrt(2) = 1.41", "rounded"),
    ],
)
def test_slips(text, slip):
    assert slip in EXACT.check(text).slip


@pytest.mark.parametrize("text", ["L = 8 log(2n)", "L >= 9 log n + O(1)", "t -> 1", "n^2 <= 9 for all n"])
def test_no_slip_is_named_whose_undoing_leaves_the_link_wrong(text):
    found = EXACT.check(text)
    assert (found.outcome, found.slip) == ("wrong", None)


def test_no_slip_is_named_by_taking_the_last_model_for_all():
    # With K = 3^m the numerator of model 2 is far below n·(1 − 1/m).
    found = GROWING.replace(K="<= 3^m").check("L >= n (1 - 1/m)")
    assert (found.first_bad, found.slip) == (1, None)


def test_another_variable():
    assert gc.check("3^k > k^3 for all k", var="k").counterexample == 3
    found = gc.check("sin(x) >= x", var="x -> 0")
    assert (found.outcome, found.statement) == ("wrong", "sin(x) ≥ x")
    assert "small x" in found.reason


def test_a_free_letter_is_not_taken_for_a_constant():
    assert gc.check("p = O(1)", free="p").outcome not in ("right", "loose")


@pytest.mark.parametrize("schedule", [EXACT, BOUNDED, GROWING, gc.Schedule(M="exp(n/3)", K=1, delta=0.1)])
def test_what_a_report_prints_is_a_true_claim(schedule):
    subjects = {"Remainder": "remainder", "Confidence": "confidence"}
    for row in schedule.analyze().to_text(width=500).split("\n"):
        label, *cells = re.split(r"\s{2,}", row)
        if label in subjects:
            assert schedule.check(f"{subjects[label]} {cells[0]}").outcome == "right"
        if label in ("Remainder", "Numerator", "Ratio"):
            assert schedule.check(cells[-1]).outcome == "right", row


def test_unreadable_text_stays_text():
    found = gc.check("n -> oo\n\\input{x} <b>*y*</b>")
    assert "$2.5 n$" in gc.check("n < 2.5 n").to_latex()
    assert r"\input" not in found.to_latex()
    assert "<b>" not in found.to_markdown().replace(r"\<", "")


def verify(*arguments, **settings):
    return CliRunner().invoke(main, ["verify", *arguments, "--format", "json"], **settings)


def test_one_bad_claim_does_not_hide_the_others():
    result = verify("--claim", "it works", "--claim", "n = O(1)", "--claim", "n -> oo")
    assert [check["outcome"] for check in json.loads(result.stdout)] == ["error", "wrong", "right"]
    assert result.exit_code == 2


def test_a_derivation_comes_from_a_file_or_from_standard_input(tmp_path):
    text, options = "L ≤ 9 log n\r\n= O(1)\r\n", ["-M", "n^3", "-K", "n^4", "-d", "1/n"]
    (file := tmp_path / "answer.txt").write_text("\ufeff" + text, encoding="utf-8")
    for result in (
        verify(str(file), *options),
        verify("-", *options, input=text),
        verify(*options, input=text),
    ):
        assert (result.exit_code, json.loads(result.stdout)["first_bad"]) == (1, 2)


def test_an_exercise_needs_no_schedule(tmp_path):
    (file := tmp_path / "sheet.toml").write_text("[[exercise]]\nclaims = ['n < n^2 = o(n^3)', 'L -> oo']")
    assert [result.outcome for result in gc.verify(file).results] == ["right", "error"]
