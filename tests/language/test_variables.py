import pickle
import re

import pytest
import sympy

import growthcheck as gc


@pytest.mark.parametrize(
    ("f", "var", "leading"),
    [
        ("sum(j^2, (j, 1, k))", "k", "k**3/3"),
        ("sum(k n, (n, 1, k))", "k -> oo", "k**3/2"),
        ("klogk + n", r"$k \to +\infty$", "k*log(k)"),
        ("n m + sqrt(m)", "m → ∞", "n*m"),
        ("N^2 + N", sympy.Symbol("N"), "N**2"),
        ("x - sin(x)", "x -> 0", "x**3/6"),
        ("harmonic(1/ε)/ε", "eps → 0⁺", "log(1/eps)/eps"),
        ("delta^a + delta^(2a)", r"\delta \downarrow 0", "delta**a"),
        ("floor(n) + n^2", "n -> 0", "n**2"),
        ("exp(-1/h) cos(h)", "h->0^+", "exp(-1/h)"),
    ],
)
def test_the_answer_is_in_the_variable(f, var, leading):
    assert gc.order(f, var=var).to_dict()["leading"] == leading


def test_n_and_m_are_ordinary_parameters_beside_another_variable():
    n, m, k = sympy.symbols("n m k")
    found = gc.order("floor(n) k^m", var="k", assume=["m < 0", "n > 1"])
    assert (found.limit, found.leading) == (0, sympy.floor(n) * k**m)
    cases = gc.compare("k^2", "n^k", var="k").cases
    assert {case.when: case.relation for case in cases} == {n > 1: "o", n <= 1: "omega"}


def test_every_format_is_in_the_variable():
    found = pickle.loads(pickle.dumps(gc.order("log(1 + x) - x", var="x -> 0")))
    for page in (found.to_text, found.to_markdown, found.to_latex):
        assert "through the positive reals" in page()
        assert not re.search(r"\bn\b", page(steps=True))
    assert found.to_dict()["variable"] == "x -> 0"


def test_a_ranking_keeps_its_formulas_as_typed():
    ranked = gc.rank("(1/n)^2", "n", "m/n", var="n -> 0").to_dict()
    assert ranked["classes"] == [["n"], ["m/n"], ["(1/n)**2"]]


@pytest.mark.parametrize(
    ("f", "names", "words"),
    [
        ("j!", {}, "var='j'"),
        ("m^2", {}, "var='m'"),
        ("log(1/delta)", {}, "var='delta -> 0'"),
        ("n^2", {"var": "k"}, "not the variable k"),
        ("log(x - n)", {"var": "x -> 0"}, "in log(x − n)"),
        ("a_k", {"var": "k"}, "is a sequence"),
        ("f(k + 1)", {"var": "k"}, "not a function"),
        ("p(n)", {"var": "k", "let": {"p": "k"}}, "another argument"),
        ("zeta(k)", {"var": "k"}, "must be a constant"),
        ("O(k−1/2)", {"var": "k"}, "flattened"),
        ("k", {"var": "k", "let": {"k": 2}}, "has a meaning"),
        ("k", {"var": "k", "assume": "k > 2"}, "not of k"),
        ("x", {"var": "x -> 1"}, "var: expected"),
        ("x", {"var": "x -> 0-"}, "var: expected"),
        ("x", {"var": "e"}, "var: expected"),
        ("x", {"var": 0}, "var: expected"),
    ],
)
def test_refusals(f, names, words):
    with pytest.raises(gc.InputError, match=re.escape(words)):
        gc.order(f, **names)


def test_the_variable_is_needed_in_one_formula_and_only_beside_other_letters():
    assert gc.compare("c", "n").relation == "o"
    assert gc.order("2p", let={"p": 3}).limit == 6


@pytest.mark.parametrize("formulas", [(), ("n",)])
def test_a_ranking_needs_two_formulas(formulas):
    with pytest.raises(gc.InputError, match="two or more"):
        gc.rank(*formulas)
