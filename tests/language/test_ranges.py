"""The ranges of letters that vary, and the statements to solve."""

import re

import pytest
import sympy

import growthcheck as gc
from growthcheck.formula.notation import python
from growthcheck.language.problems import read_equation, read_objective

NO_NAMES = dict.fromkeys(("let", "assume", "var", "free"))


def objective(f, over, **names):
    return read_objective(f, over, **NO_NAMES | names)


def equation(statement, unknown, **names):
    return read_equation(statement, unknown, **NO_NAMES | names)


def spelled(span):
    ends = f"{'(['[span.has_low]}{python(span.low)}, {python(span.high)}{')]'[span.has_high]}"
    return f"{'whole ' * span.whole}{span.name} {ends}"


@pytest.mark.parametrize(
    ("over", "meant"),
    [
        ("h", "h (0, oo)"),
        (sympy.Symbol("h", positive=True), "h (0, oo)"),
        ("lambda", "lambda (0, oo)"),
        ("λ", "lambda (0, oo)"),
        ("width", "width (0, oo)"),
        ("N", "N (0, oo)"),
        ("0 < h <= n^(-a)", "h (0, n**(-a)]"),
        (r"1 > h \ge 1/n", "h [1/n, 1)"),
        ("h >= 1", "h [1, oo)"),
        ("1 < h", "h (1, oo)"),
        ("h <= n", "h (0, n]"),
        ("a <= h < oo", "h [a, oo)"),
        ("h in (0, 1]", "h (0, 1]"),
        ("h ∈ [1, ∞)", "h [1, oo)"),
        ("k in 1..n", "whole k [1, n]"),
        ("k = 0..max(n, 3)", "whole k [0, Max(n, 3)]"),
        ("k in 2..oo", "whole k [2, oo)"),
        (r"k \in \{1, \dots, n\}", "whole k [1, n]"),
        ("k = 1, ..., n", "whole k [1, n]"),
        ("m", "whole m [1, oo)"),
        ("M", "whole M [1, oo)"),
        ("K", "whole K [1, oo)"),
        ("0 < K <= 1", "K (0, 1]"),
        ("2 < m < n", "whole m [3, n - 1]"),
        ("m <= n", "whole m [1, n]"),
    ],
)
def test_a_range(over, meant):
    letter = meant.removeprefix("whole ").split()[0]
    assert spelled(objective(f"n/{letter} + {letter}", over).spans[0]) == meant


@pytest.mark.parametrize("over", [["x in 1..n", "y in (0, 1)"], "x in 1..n, y in (0, 1)"])
def test_several_ranges(over):
    assert list(map(spelled, objective("x/y", over).spans)) == ["whole x [1, n]", "y (0, 1)"]


def test_a_letter_that_varies_is_neither_a_parameter_nor_free():
    problem = objective("h^s + p_n/h", "0 < h <= q", let={"q": "n^-a"})
    assert (problem.domain.parameters, problem.domain.free) == (("a", "s"), ("p",))
    assert spelled(problem.spans[0]) == "h (0, n**(-a)]"


def test_an_assumption_narrows_the_range():
    problem = objective("h + 1/(n h)", "h <= 2", assume=["h < 1", "h >= 1/n", "h < 5"])
    assert spelled(problem.spans[0]) == "h [1/n, 1)"
    assert problem.domain.bounds == problem.domain.assumptions == problem.domain.parameters == ()


@pytest.mark.parametrize(
    ("f", "over", "names", "words"),
    [
        ("n/h", "k", {}, "does not hold k"),
        ("n w x y z", ["w", "x", "y", "z"], {}, "at most 3"),
        ("n h", ["h", "h >= 1"], {}, "twice"),
        ("n*x*y", ["x", "0 < y <= x"], {}, "holds x, which varies"),
        ("n h", "0 < h <= 2h", {}, "holds h, which varies"),
        ("n h", "n", {}, "is the variable"),
        ("k h", "k", {"var": "k"}, "is the variable"),
        ("n h", "2 < h < 1", {}, "empty"),
        ("n h", "1 < h <= 1", {}, "empty"),
        ("n h", "pi <= h <= e", {}, "empty"),
        ("n k", "k in 1.2..1.8", {}, "empty"),
        ("n h", "-1 < h < 1", {}, "positive"),
        ("n h", "-n < h < 1", {}, "positive"),
        ("n h", "h > oo", {}, "infinite"),
        ("n h", "h <= a", {}, "either letter"),
        ("n h", "h <= O(n)", {}, "O-terms"),
        ("n h", "h = 1", {}, "no range"),
        ("n h", "0 < h > 1", {}, "no range"),
        ("n h", "2h", {}, "no letter"),
        ("n h", [], {}, "write a letter"),
        ("n h", None, {}, "write a letter"),
        ("n h", "h", {"free": "h"}, "cannot be free"),
        ("n h", "h", {"let": {"h": "n"}}, "cannot have a value"),
        ("n h", "h", {"assume": "h^2 < 2"}, "give the range"),
        ("n h", "h", {"assume": "h real"}, "bounds only"),
        ("a/h + h", "h", {}, "free='a'"),
        ("n h", sympy.Symbol("h", integer=True), {}, "positive reals"),
    ],
)
def test_refused_objectives(f, over, names, words):
    with pytest.raises(gc.InputError, match=re.escape(words)):
        objective(f, over, **names)


def test_a_statement_may_be_sympys():
    x = sympy.Symbol("x")
    typed, problem = equation(sympy.Eq(x * sympy.log(x), gc.n), x)
    assert (typed.relation, *map(python, problem.formulas)) == ("=", "x*log(x)", "n")
    assert dict(problem.domain.symbols)["x"] is x


def test_the_unknown_may_be_n():
    _, problem = equation("d/n <= eps", "n", free="d, eps", assume="d <= n")
    assert (spelled(problem.spans[0]), len(problem.domain.bounds)) == ("whole n [1, oo)", 1)


@pytest.mark.parametrize(
    ("statement", "unknown", "names", "words"),
    [
        ("x^2", "x", {}, "one equation or inequality"),
        ("1 < x < n", "x", {}, "one equation or inequality"),
        ("x != n", "x", {}, "one equation or inequality"),
        ("x ~ n", "x", {}, "one equation or inequality"),
        ("x = n", "y", {}, "does not hold y"),
        ("x = y n", ["x", "y"], {}, "one unknown"),
        ("x = oo", "x", {}, "infinite"),
        ("1/n <= eps", "n", {}, "free='eps'"),
        ("x^2 = a", "x", {}, "not the variable"),
        ("eps = 2", "eps", {"var": "eps -> 0"}, "leave var out"),
    ],
)
def test_refused_equations(statement, unknown, names, words):
    with pytest.raises(gc.InputError, match=re.escape(words)):
        equation(statement, unknown, **names)
