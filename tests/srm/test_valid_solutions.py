"""With letters, an answer speaks only of valid inputs and allowed sequences, and says what it needs."""

import pytest
from sympy import exp, log, simplify, sqrt

import growthcheck as gc
from growthcheck import n


def schedule(**inputs):
    return gc.Schedule(**{"M": "n", "K": 2, "delta": "1/n"} | inputs)


@pytest.mark.parametrize(
    ("inputs", "statement", "unknown"),
    [
        # The sides cross at m ≍ n, beyond the last model.
        ({"M": "sqrt n", "K": "2^m", "m": "s"}, "remainder <= 1", "s"),
        ({"M": "sqrt n", "K": "2^m", "m": "s^2"}, "remainder <= 1", "s"),
        ({"M": "sqrt n", "K": "2^m"}, "remainder <= 1", "m in 1..n"),
        # They cross at M = 1/4, at K = 1/(2n), and at δ = 4·n^(3/2).
        ({"M": "p"}, "numerator <= log n", "p"),
        ({"K": "k"}, "numerator <= log n", "k"),
        ({"delta": "d/n"}, "numerator <= log(n)/2", "d"),
        ({"delta": "free"}, "numerator <= log(n)/2", "0 < delta < n^2"),
        # Model s exists only from n = s² on, whatever ε is.
        ({"M": "sqrt n", "m": "s", "free": "s, eps"}, "remainder <= eps", "n"),
    ],
)
def test_no_solution_is_given_where_the_inputs_are_invalid(inputs, statement, unknown):
    assert schedule(**inputs).solve(statement, unknown).solution is None


@pytest.mark.parametrize(
    ("inputs", "statement", "unknown", "solution"),
    [
        # log(4Mn) = n/200.
        ({"M": "free", "m": "floor(sqrt n)"}, "remainder <= 0.1", "M", exp(n / 200) / (4 * n)),
        ({"delta": "d/n"}, "confidence >= 1/2", "d", n / 2),
        # 2s²·log 2 / n = 1/√n.
        ({"K": "2^m", "m": "s^2"}, "remainder <= n^(-1/4)", "s", sqrt(sqrt(n) / (2 * log(2)))),
    ],
)
def test_a_valid_solution_is_found(inputs, statement, unknown, solution):
    found = schedule(**inputs).solve(statement, unknown).solution.leading
    assert float(simplify(found / solution).subs(n, 1000)) == pytest.approx(1)


def test_parameters_that_allow_no_sequence_make_no_case():
    # n^a ≤ p ≤ √n needs a ≤ 1/2, and then the remainder vanishes.
    report = gc.analyze(M="p", K="2^m", m="n^a", delta="1/n", free="p", assume="p <= sqrt n")
    assert report.vanishes == "yes"


@pytest.mark.parametrize(
    "assume", ["n^a <= p <= q <= n", "n^a = O(p), p = O(n), q = 1", "n^a <= p, 2p q <= n, q >= 1"]
)
def test_a_claim_is_not_wrong_where_no_sequence_is_allowed(assume):
    assert "wrong" not in gc.check("n^a p = O(n p)", free="p, q", assume=assume).to_text()


def test_equal_weights_need_a_last_model():
    with pytest.raises(gc.InputError, match="sum of the weights"):
        gc.analyze(weights="1/p", K=2, m="n", delta="1/n", free="p")


def test_a_binomial_under_a_sum_may_be_0():
    report = gc.analyze(M="p", K="sum(binomial(p, j), (j, 0, m))", m="s", delta="1/n", free="p, s")
    assert "j ≤ p" not in report.to_text()
    assert gc.analyze(M="2p", K="1 + binomial(p, m)", delta="1/n", free="p").vanishes != "yes"


def test_a_lemma_names_the_bounds_that_it_needs():
    # ⌊p/2⌋ is 0 at p = 1.
    steps = gc.analyze(M="p", K="binomial(p, m)", delta="1/n", free="p").to_text(steps=True, width=200)
    lines = steps.splitlines()
    assert "where p ≥ 2" in lines[[line.strip() for line in lines].index("⌊p/2⌋ = Θ(p)") - 1]


def test_cases_keep_the_note_that_the_sides_may_not_cross():
    assert "never cross" in gc.solve("Theta(x) = n^a", "1 <= x <= n").to_text()


def test_a_hidden_exponent_is_not_printed():
    assert schedule(delta="fixed").solve("x = n^delta", "x").is_unknown


def test_an_equation_that_may_read_0_equals_0_has_no_uniform_root():
    assert gc.solve("x log(a) = p log(a)", "x", free="p, a", assume="a >= 1").is_unknown


def test_a_claim_that_fails_by_its_sign_is_told_so():
    assert "negative" in gc.check("n (-1)^n = Theta(n)").to_text()
