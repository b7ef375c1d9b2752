import re

import pytest
import sympy

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison
from growthcheck.formula.tree import ONE, ZERO, nodes, symbol
from growthcheck.language.names import read_formulas, read_plain
from growthcheck.language.reader import read


def resolved(formula, **names):
    return read_formulas([formula], **names)[0][0]


def domain(formula, assume):
    return read_formulas([formula, "n"], assume=assume)[2]


@pytest.mark.parametrize(
    "use", ["p", "p_n", "p(n)", "pₙ", r"p\left(n\right)", sympy.Function("p")(sympy.Symbol("n"))]
)
@pytest.mark.parametrize("name", ["p", "p_n", "p(n)"])
def test_every_spelling_of_a_sequence_is_its_definition(name, use):
    assert resolved(use, let={name: "q^2", "q": "n + 1"}) == read("(n + 1)^2")


@pytest.mark.parametrize("name", ["width", "n_features", "d_model", "c1", "N", "gamma", "num_trees"])
def test_names_of_ones_own(name):
    assert resolved(f"log({name} + 1)", let={name: "n"}) == read("log(n + 1)")


@pytest.mark.parametrize("written", ["S(n)", "d_m", "a_{n+1}", "c (n)", "H_n", "C(n)", "x_{2n}", "M_n"])
def test_a_sequence_is_never_a_constant(written):
    with pytest.raises(InputError, match="is a sequence"):
        read_plain(written)


def test_parameters():
    assert domain("n_0 + c_min + C n^alpha + gamma", None).parameters == (
        "C",
        "alpha",
        "c_min",
        "gamma",
        "n_0",
    )
    assert domain("n^rate", "rate < 1").parameters == ("rate",)
    assert domain("eps + ε", None).parameters == ("eps",)


def test_the_index_of_a_sum_is_not_captured():
    f = resolved("sum(p k, (k, 1, n))", let={"p": "k"})
    assert f.names == {"k", "n"}


@pytest.mark.parametrize("names", [{"let": {"p": "n^2"}}, {"let": {"p": "O(1)"}}, {"free": "p"}])
def test_a_sequence_is_no_constant_in_a_sum_over_its_variable(names):
    # With p = n² the sum is 14, and not 3n².
    with pytest.raises(InputError, match="index of a sum"):
        resolved("sum(p_n, (n, 1, 3))", **names)


def test_givens_are_as_typed():
    _, givens, _ = read_formulas(["p", "2p"], let={"p": "p = n^2"})
    assert [(g.name, g.formula) for g in givens] == [("f", read("p")), ("g", read("2p")), ("p", read("n^2"))]


def test_each_occurrence_is_a_sequence_of_its_own_but_a_name_is_one():
    formulas, _, _ = read_formulas(["O(n) - O(n) + p", "p O(n)"], let={"p": "O(n)"})
    tags = [[node.value for node in nodes(f) if node.op.endswith("O")] for f in formulas]
    assert len({*tags[0], *tags[1]}) == 4
    assert tags[0][2] == tags[1][0]


@pytest.mark.parametrize(
    ("written", "op"),
    [("n + O(1)", "signed_O"), ("n - o(1)", "signed_o"), ("-O(1) + n", "signed_O"), ("n + 2 O(1)", "O")],
)
def test_only_a_term_of_a_sum_takes_either_sign(written, op):
    assert [node.op for node in nodes(resolved(written)) if node.value and node.args] == [op]


def test_chains_of_assumptions():
    a, b = symbol("a"), symbol("b")
    expected = (Comparison(ZERO, "<", a), Comparison(a, "<=", ONE), Comparison(b, "!=", a))
    for assume in (["0 < a <= 1", "b != a"], "0 < a ≤ 1 and b ≠ a", r"0 < a \le 1, b \neq a"):
        assert domain("a b", assume).assumptions == expected


@pytest.mark.parametrize(
    "assume",
    ["b real", "b is real", r"b \in \mathbb{R}", "b < 0", "b >= 0", "-1 < b < 1", "|b| < 1", "-oo < b < 1"],
)
def test_admitting_other_signs_makes_a_parameter_real(assume):
    assert domain("n^b", assume).real == {"b"}


@pytest.mark.parametrize("assume", ["b < 1", "b > 0", "0 < b < oo", "b != 1", "b positive"])
def test_otherwise_it_stays_positive(assume):
    assert domain("n^b", assume).real == set()


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("a ∈ (0, 1)", "a > 0 and a < 1"),
        ("a in (0,1]", "a > 0 and a <= 1"),
        (r"a \in \left[\frac12, \infty\right)", "a >= 1/2"),
        ("a in (-oo, 1)", "a real and a < 1"),
        ("a, b in [1, 2)", "a >= 1 and a < 2 and b >= 1 and b < 2"),
        ("0 < a, b < 1", "0 < a < 1 and 0 < b < 1"),
        ("1<a,b<2", "1 < a < 2 and 1 < b < 2"),
        ("1 < a, b, c < 2", "1 < a < 2 and 1 < b < 2 and 1 < c < 2"),
        ("0 < a < 1, b < 1", "0 < a < 1 and b < 1"),
        ("1 < a and b < 2", ["1 < a", "b < 2"]),
        ("a is negative, b and c are non-negative", "a < 0 and b >= 0 and c >= 0"),
        ((sympy.Symbol("a") < 0.5) & sympy.Ne(sympy.Symbol("b"), 1), "a < 1/2 and b != 1"),
    ],
)
def test_assumptions_as_people_write_them(written, plain):
    found, expected = domain("a b c", written), domain("a b c", plain)
    assert (set(found.assumptions), found.real) == (set(expected.assumptions), expected.real)


def test_several_subjects():
    assert domain("a b", "a, b real").real == {"a", "b"}
    assert [c.left.value for c in domain("a b", "a, b < 1").assumptions] == ["a", "b"]


@pytest.mark.parametrize(
    ("formula", "names", "words"),
    [
        ("N", {}, "The sample size is n"),
        ("m", {}, "let m="),
        ("1/delta", {}, "input of a schedule"),
        ("n + oo", {}, "infinite"),
        ("p", {"let": {"p": "q", "q": "p"}}, "p → q → p"),
        ("n", {"let": {"n": "2"}}, "another name"),
        ("n", {"let": {"log": "2"}}, "not a name"),
        ("n", {"let": {"p": "2", "p_n": "3"}}, "same name"),
        ("n", {"let": {"p": "<= n"}}, "O("),
        ("n", {"let": {"p": "q = n"}}, "left side"),
        ("n", {"let": ["p"]}, "mapping"),
        ("p(m)", {"let": {"p": "n"}}, "another argument"),
        ("p(n + 1)", {"let": {"p": "n"}}, "not a function"),
        ("a", {"assume": "a < n"}, "parameters only"),
        ("a", {"assume": "a"}, "states nothing"),
        ("a", {"assume": "a < 1 or a > 2"}, "'and' only"),
        ("a", {"assume": "a > 1 integer"}, "'integer'"),
        ("a b", {"assume": "ab < 1"}, "product"),
        ("a b", {"assume": "1 < a, b < 2"}, "ambiguous"),
        ("a", {"assume": "a in (0,5, 1)"}, "two ends"),
        ("a", {"assume": "a in [0, oo]"}, "infinite"),
        ("a", {"assume": sympy.Symbol("a")}, "comparison"),
        ("a_50", {"let": {"a_0": "n"} | {f"a_{i + 1}": f"a_{i} + a_{i}" for i in range(50)}}, "too large"),
        ("a_50", {"let": {"a_0": "3"} | {f"a_{i + 1}": f"a_{i} + 1/a_{i}" for i in range(50)}}, "too large"),
        ("a_90", {"let": {"a_0": "n"} | {f"a_{i + 1}": f"log log log a_{i}" for i in range(90)}}, "deep"),
    ],
)
def test_refusals(formula, names, words):
    with pytest.raises(InputError, match=re.escape(words)):
        resolved(formula, **names)


def test_the_longest_chain_of_definitions_to_the_deepest_formula():
    let = {"a_0": "log(1 + " * 99 + "O(c)" + ")" * 99, "c": "n"} | {f"a_{i + 1}": f"a_{i}" for i in range(98)}
    assert resolved("a_98", let=let).names == {"n"}
