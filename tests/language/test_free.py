"""Free letters: how they are declared, and what may be assumed of them."""

import re

import pytest
import sympy

import growthcheck as gc
from growthcheck.formula.notation import python
from growthcheck.formula.tree import FREE_COMPARATOR
from growthcheck.language.names import read_formulas


def domain(formula="p s n", **names):
    return read_formulas([formula], **names)[2]


def spelled(statements):
    return [f"{python(c.left)} {c.relation} {python(c.right)}" for c in statements]


@pytest.mark.parametrize(
    "free", ["p, s", "s,p", "p; s", ["p", "s"], ("p, s",), "p_n, sₙ", sympy.symbols("p s", positive=True)]
)
def test_free_letters_are_no_parameters(free):
    found = domain("a p s n", free=free)
    assert (found.parameters, found.free) == (("a",), ("p", "s"))


@pytest.mark.parametrize("written", ["p_n", "pₙ", "p_{n}"])
def test_the_index_n_makes_a_letter_free(written):
    formulas, _, found = read_formulas([f"n {written}"])
    assert (python(formulas[0]), found.free, found.parameters) == ("n*p", ("p",), ())


def test_a_definition_goes_before_the_index():
    assert domain("p_n", let={"p": "n^2"}).free == ()


def test_a_letter_is_free_through_a_definition_or_an_assumption():
    assert domain("q n", let={"q": "2 p_n"}).free == ("p",)
    assert domain("p n", assume="p_n >= 2").free == ("p",)


def test_spellings_of_one_letter_agree():
    formulas, _, found = read_formulas(["ε + eps_n + epsilon"], free="eps")
    assert formulas[0].names == set(found.free) == {"eps"}


def test_a_longer_name_may_be_free():
    assert domain("dim/n", free="dim").free == ("dim",)


def test_a_free_m_is_not_the_index_of_the_models():
    formulas, _, found = read_formulas(["m/n"], free="m", assume="m <= n")
    assert formulas[0].holds(FREE_COMPARATOR)
    assert (found.free, spelled(found.bounds)) == (("m_n",), ["m_n <= n"])


def test_comparisons_are_parted_by_what_they_hold():
    found = domain("a p s n", free="p, s", assume=["a < 1", "2 <= s <= p/2", "p <= n^a"])
    assert spelled(found.assumptions) == ["a < 1"]
    assert spelled(found.bounds) == ["2 <= s", "s <= p/2", "p <= n**a"]


@pytest.mark.parametrize(
    ("assume", "orders"),
    [
        ("p = o(n)", ["p o n"]),
        ("p ∈ O(n)", ["p O n"]),
        ("p <= O(n)", ["p O n"]),
        ("p = Omega(n)", ["n O p"]),
        (r"p = \omega(s)", ["s o p"]),
        ("p = Θ(n)", ["p O n", "n O p"]),
        ("p ≍ n", ["p O n", "n O p"]),
        ("s ≲ p ≪ n", ["s O p", "p o n"]),
        (r"p \gg s \gtrsim 1", ["s o p", "1 O s"]),
        ("p -> oo", ["1 o p"]),
        ("p, s → 0", ["p o 1", "s o 1"]),
    ],
)
def test_o_statements_become_upper_bounds(assume, orders):
    found = domain(free="p, s", assume=assume)
    assert (spelled(found.orders), found.bounds) == (orders, ())


@pytest.mark.parametrize("assume", ["log p = Omega(n)", "n ≲ log p"])
def test_a_lower_bound_keeps_its_sign(assume):
    found = domain(free="p, s", assume=assume)
    assert (spelled(found.orders), spelled(found.bounds)) == (["n O log(p)"], ["log(p) > 0"])


def test_free_letters_follow_a_change_of_variable():
    found = domain("n/eps", var="eps -> 0", free="n", assume=["n <= 1/eps", "n = omega(1)"])
    inner = found.translated(found.variable.inward)
    assert inner.free != found.free
    assert inner.bounds[0].names == {"n", *inner.free}
    assert inner.translated(found.variable.outward).orders == found.orders


@pytest.mark.parametrize(
    ("formula", "names", "words"),
    [
        ("p n", {"free": "n"}, "is the variable"),
        ("p n", {"free": "p", "let": {"p": "n"}}, "cannot be free as well"),
        ("p n", {"free": "p >= 2"}, "put conditions in assume"),
        ("p n", {"free": "d_m"}, "in n alone"),
        ("p n", {"free": "pi"}, "has a meaning"),
        ("p n", {"free": "e_n"}, "has a meaning"),
        ("p n", {"free": 3}, "expected letters"),
        ("p n", {"free": "p", "assume": "p real"}, "positive"),
        ("p n", {"free": "p", "assume": "p < 0"}, "positive"),
        ("p n", {"free": "p", "assume": "p = n^O(1)"}, "whole right side"),
        ("p n", {"free": "p", "assume": "p >= O(n)"}, "whole right side"),
        ("p n", {"assume": "p <= n"}, "free"),
        ("p n", {"assume": "p = o(n)"}, "free"),
        ("a_n - a", {}, "both a_n and a"),
        ("H_n", {}, "harmonic"),
        ("S(n)", {}, "sequence"),
        ("d_m", {"free": "d"}, "sequence"),
        ("k p_n", {"var": "k"}, "sequence"),
        ("polygamma(p, n)", {"free": "p"}, "constant"),
        ("a + b", {}, "free='a, b'"),
        ("a + b", {"free": "p"}, "not the variable"),
        ("p n", {"free": sympy.Symbol("p", integer=True)}, "positive reals"),
    ],
)
def test_refusals(formula, names, words):
    with pytest.raises(gc.InputError, match=re.escape(words)):
        domain(formula, **names)


def test_parse_does_not_turn_a_sequence_into_a_symbol():
    with pytest.raises(gc.InputError, match="sequence"):
        gc.parse("p_n")
