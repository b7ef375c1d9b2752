import pickle
import re

import pytest

from growthcheck.checking.rounding import exactly
from growthcheck.errors import InputError
from growthcheck.formula.tree import FREE, INFINITY, ONE, ZERO, N, nodes
from growthcheck.language.reader import read
from growthcheck.srm.reading import read_approximation_error, read_beside, read_inputs
from tests.checking.reading import read_claim


def inputs(**changes):
    return read_inputs(**{"M": "n", "K": "2^m", "delta": "1/n", **changes})


def tags(f):
    return {node.value for node in nodes(f) if node.op in FREE}


@pytest.mark.parametrize(
    ("name", "written", "relation"),
    [
        ("M", "M_n = n^3", "="),
        ("M", r"\(M(n) \geq n^3\).", ">="),
        ("K", r"$K_{n,m}\le n^3$", "<="),
        ("K", "Kₙ,ₘ ≤ n³", "<="),
        ("delta", "δₙ = n^3", "="),
        ("m", "m_n := n^3", "="),
        ("weights", "w(m) = n^3", "="),
    ],
)
def test_left_sides(name, written, relation):
    (given,) = (g for g in inputs(**{name: written}).given if g.name == name)
    assert (given.relation, given.formula) == (relation, N**3)


def test_the_equals_sign_of_a_sum_is_no_left_side():
    assert inputs(K=r"\sum_{k=0}^m 2^k").complexity.op == "sum"


def test_a_bound_has_the_range_of_its_input():
    got = inputs(M=">= n", K="<= n", delta=">= 1/n", weights="<= 2^-m")
    ends = [(f.op, f.args[1]) for f in (got.M, got.complexity, got.delta, got.weights)]
    assert ends == [("at_least", INFINITY), ("at_most", ONE), ("at_least", ONE), ("at_most", ZERO)]
    assert (
        pickle.loads(pickle.dumps(got))
        == got
        == inputs(M=">= n", K="<= n", delta=">= 1/n", weights="<= 2^-m")
    )


def test_inputs_name_one_another():
    got = inputs(M="poly(n)", m="M_n", K="m_n^m", delta="1/M")
    assert got.comparator == got.M
    assert got.complexity == got.M ** read("m")
    assert got.delta == 1 / got.M
    assert inputs(m="sqrt n", delta="1/K_{n,m_n}").delta == read("1/2^sqrt(n)")


def test_tags_differ_between_inputs_and_later_formulas():
    got = inputs(M="O(n)", K="O(n)", delta="fixed")
    later, _ = read_beside(got, "O(n)", "M", frozenset("n"))
    assert len(tags(got.M) | tags(got.complexity) | tags(got.delta) | tags(later)) == 4


def test_delta_alone_and_weights_alone():
    assert read_inputs(delta=0.25).kind is None
    assert inputs(M=None, weights="2^-m").M is None


def test_eps_and_eta_are_variables_only_where_they_belong():
    free = inputs(K=None, log_cover=r"m/\varepsilon")
    assert (free.complexity, free.eps, free.domain.parameters) == (read("m/eps"), None, ())
    assert inputs(K=None, log_cover="m/eps", let={"eps": "n^-a"}).eps == read("n^-a")
    assert inputs(K=None, deviation="m/(η n)").domain.parameters == ()
    assert inputs(M="n^eta", K="n^eps").domain.parameters == ("eps", "eta")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"K": None}, "K is missing"),
        ({"M": None}, "M is missing"),
        ({"delta": None}, "delta is missing"),
        ({"rademacher": "1/n"}, "exactly one"),
        ({"K": r"K = \infty"}, "vc="),
        ({"K": float("inf")}, "K is infinite"),
        ({"M": "2^inf"}, "infinite"),
        ({"K": "Pi_H(n)"}, "growth function"),
        ({"M": "d_m", "let": {"d": "m + 1"}}, "M cannot depend on m"),
        ({"delta": "1/K"}, "delta cannot depend on m"),
        ({"K": "2^m_n"}, "comparator"),
        ({"M": "1/delta", "delta": "1/M"}, "cycle"),
        ({"delta": "δ/2"}, "cycle"),
        ({"delta": "1 - delta = 0.9"}, "left side"),
        ({"K": "< 5"}, "<= or >="),
        ({"M": "fixed"}, "whole of delta"),
        ({"let": {"M": "n"}}, "names an input"),
        ({"K": None, "deviation": "m/n"}, "must depend on eta"),
        ({"K": None, "rademacher": "<= 3/sqrt(m)"}, "sample size"),
        ({"K": None, "rademacher": "r", "let": {"r": "O(1/m)"}}, "sample size"),
        ({"K": None, "deviation": "log(1/eta)/m"}, "sample size"),
        ({"K": None, "rademacher": "M sqrt(m/n)"}, "M_n for the number of models"),
        ({"K": None, "log_cover": "r/eps", "let": {"r": "2B", "B": "M"}}, "M_n for the number of models"),
        ({"K": None, "log_cover": "1/eps", "M": "1/eps"}, "M cannot depend on eps"),
    ],
)
def test_refusals(changes, words):
    with pytest.raises(InputError, match=re.escape(words)):
        inputs(**changes)


def places(claim):
    return -claim.right.value if claim.right and claim.right.op == "decimal" else None


def test_a_later_formula_uses_the_names_and_extends_the_domain():
    schedule = inputs(let={"dim": "a m"}, K="2^dim", assume="a < 1")
    f, domain = read_beside(schedule, "dim^-s", "approx", frozenset("nm"))
    assert f == read("(a m)^-s")
    assert (domain.parameters, domain.assumptions) == (("a", "s"), schedule.domain.assumptions)
    with pytest.raises(InputError, match="eps cannot depend on n"):
        read_beside(schedule, "1/M", "eps", frozenset())


@pytest.mark.parametrize(
    ("written", "quantity", "kind", "right", "decimals"),
    [
        ("The penalty vanishes.", "penalty", "->", "0", None),
        ("2t does not vanish", "remainder", "->", "0", None),
        (r"t_{n,m}(\delta) \longrightarrow 0.250", "penalty", "->", "1/4", 3),
        ("1 − δ → 1 as n → ∞", "confidence", "->", "1", None),
        ("confidence tends to one", "confidence", "->", "1", None),
        ("ratio -> inf", "ratio", "->", "inf", None),
        (r"\log(2M_nK_{n,m}/\delta_n) \sim M", "numerator", "~", "n", None),
    ],
)
def test_claims(written, quantity, kind, right, decimals):
    claim = read_claim(inputs(), written)
    assert (claim.quantity, claim.relation, places(claim)) == (quantity, kind, decimals)
    assert exactly(claim.right) == read(right)
    assert claim.is_negated == ("not" in written)


def test_a_claim_keeps_its_classes():
    claim = read_claim(inputs(), "confidence = 1 - O(n^-c)")
    assert {term.op for term in claim.right.args} == {"number", "signed_O"}
    assert (str(claim.reading), claim.domain.parameters) == ("confidence = 1 − O(n^(−c))", ("c",))
    assert read_claim(inputs(), "δ ∈ Θ(1/n)").right.op == "Theta"


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("variance vanishes", "'variance'"),
        ("penalty", "states nothing"),
        ("penalty >= O(1)", "says nothing"),
        ("penalty -> 1/n", "constant"),
        ("penalty ~ m", "m_n"),
        ("penalty ~ n +", "column 14"),
    ],
)
def test_claims_that_cannot_be_read(written, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read_claim(inputs(), written)


@pytest.mark.parametrize(
    ("written", "plain"),
    [("at most 7", "<= 7"), ("at least 7", ">= 7"), (r"K_{n,\max} &\le 7", "<= 7"), ("K ≍ n", "Theta(n)")],
)
def test_bounds_in_other_words(written, plain):
    assert inputs(K=written).complexity == inputs(K=plain).complexity


@pytest.mark.parametrize(
    ("written", "quantity", "kind", "decimals"),
    [
        (r"\max_m t_{n,m}(\delta_n) = O(1/n)", "penalty", "=", None),
        (r"\frac{\ln(2 M K_{n,\max}/\delta)}{n} \to 0", "ratio", "->", None),
        (r"the remainder $2t_n$ is at most $O(1/n)$", "remainder", "<=", None),
        ("the penalty vanishes uniformly", "penalty", "->", None),
        (r"\lim_{n \to \infty} t(0.1) = 0.25", "penalty", "->", 2),
        ("penalty -> 25.1%", "penalty", "->", 3),
        ("penalty -> 2.51e-2", "penalty", "->", 4),
    ],
)
def test_claims_in_textbook_notation(written, quantity, kind, decimals):
    claim = read_claim(read_inputs(M="n", K=1, delta=0.1), written)
    assert (claim.quantity, claim.relation, places(claim)) == (quantity, kind, decimals)


@pytest.mark.parametrize(
    ("written", "m", "words"),
    [
        ("t(0.2) -> 0", None, "not the schedule's"),
        ("t_{n,m_n} -> 0", None, "none is given"),
        (r"\max_m t_{n,m} \to 0", 1, "all models"),
        ("remainder vanishes uniformly", 1, "all models"),
    ],
)
def test_a_claim_is_never_taken_for_another(written, m, words):
    with pytest.raises(InputError, match=words):
        read_claim(read_inputs(M="n", K=1, delta=0.1, m=m), written)


@pytest.mark.parametrize("written", [r"\(0<\delta<1\)", "δ ∈ (0, 1)"])
def test_the_range_of_delta_is_no_value(written):
    with pytest.raises(InputError, match="fixed"):
        inputs(delta=written)


@pytest.mark.parametrize(
    ("name", "written", "plain"),
    [
        ("M", r"|\mathcal{M}_n| = n^2", "n^2"),
        ("M", r"\(n^2\) models.", "n^2"),
        ("K", r"\left|\mathcal H_{n,m}\right| \leq 4^m", "<= 4^m"),
        ("K", r"\|{\cal F}\| = 4^m", "4^m"),
        ("K", r"\lvert H \rvert = 4^m", "4^m"),
        ("K", r"\#\mathcal F_m \ge 4^m", ">= 4^m"),
        ("K", "|ℋₘ| ≲ 4^m", "O(4^m)"),
        ("K", r"\gtrsim n", "Omega(n)"),
        ("K", "at most 9 hypotheses per model", "<= 9"),
        ("K", "at most $n^2$ predictors", "<= n^2"),
        ("K", r"at most \(n^2\) predictors", "<= n^2"),
        ("vc", r"\operatorname{VCdim}(\mathcal H_m) \le 2m", "<= 2m"),
        ("vc", r"d_{\rm VC}(H) = 2m", "2m"),
        ("rademacher", r"\mathfrak R_n(\ell \circ \mathcal H_m) \lesssim m/n", "O(m/n)"),
        (
            "log_cover",
            r"\log \mathcal N(\epsilon, \mathcal F_m, \|\cdot\|_\infty) \le m/\epsilon",
            r"<= m/\epsilon",
        ),
        ("delta", r"a fixed $\delta$", "fixed"),
        ("delta", "δ fixed.", "fixed"),
    ],
)
def test_inputs_as_books_write_them(name, written, plain):
    others = {} if name in ("M", "K", "delta") else {"K": None}
    assert inputs(**others, **{name: written}) == inputs(**others, **{name: plain})


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("K", r"\log|\mathcal H| = m"),
        ("K", "VC(H) = m"),
        ("K", "7 models"),
        ("M", "|H_m| = n"),
        ("vc", "|H| = m"),
        ("rademacher", r"\hat{\mathfrak R}_n(H) = m/n"),
        ("log_cover", r"N(\epsilon, F) = m/\epsilon"),
        ("log_cover", r"\log N(\epsilon, F, L_2) = m/\epsilon"),
    ],
)
def test_words_that_do_not_fit_the_input(name, written):
    with pytest.raises(InputError, match=f"^{name}[:,] "):
        inputs(**{"K": "2" if name == "M" else None, name: written})


def test_orders_beside_a_schedule():
    schedule = inputs()
    for written, plain in [
        (r"A_m \lesssim 1/m", "O(1/m)"),
        ("≳ 1/m", "Omega(1/m)"),
        ("A(m) ≤ 1/m", "<= 1/m"),
    ]:
        assert read_approximation_error(schedule, written) == read_approximation_error(schedule, plain)
    assert read_claim(schedule, "2t ≲ 1/n").reading == read_claim(schedule, "2t = O(1/n)").reading
    with pytest.raises(InputError, match="upper bound"):
        read_approximation_error(schedule, ">= 1/m")
    with pytest.raises(InputError, match="assume"):
        inputs(M="n^a", assume="a ≲ 1")
