from fractions import Fraction
from itertools import product

import mpmath
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from growthcheck.errors import InputError
from growthcheck.formula import tree
from growthcheck.formula.conditions import ALWAYS, NEVER, Comparison, Condition
from growthcheck.formula.notation import latex, python, text
from growthcheck.formula.tree import ONE, Formula, N, call, log, number, sqrt, symbol
from growthcheck.language.reader import read

a, b, k = map(symbol, "abk")
THIRD = Fraction(1, 3)


@pytest.mark.parametrize(
    ("f", "as_python", "as_text", "as_latex"),
    [
        (3 * sqrt(N) * log(N), "3*sqrt(n)*log(n)", "3√n·log n", r"3 \sqrt{n} \, \log n"),
        (N**-2, "n**(-2)", "n⁻²", "n^{-2}"),
        (N**THIRD, "n**(1/3)", "n^(1/3)", "n^{1/3}"),
        (1 - 1 / N, "1 - 1/n", "1 − 1/n", r"1 - \frac{1}{n}"),
        (
            sqrt(log(N)) / N**THIRD,
            "sqrt(log(n))/n**(1/3)",
            "√(log n) / n^(1/3)",
            r"\frac{\sqrt{\log n}}{n^{1/3}}",
        ),
        (log(log(N)), "log(log(n))", "log log n", r"\log \log n"),
        (log(N) / log(tree.TWO), "log(n)/log(2)", "log₂ n", r"\log_{2} n"),
        (log(tree.TWO) * N, "log(2)*n", "n·log 2", r"n \log 2"),
        (number(Fraction(1, 20)), "1/20", "0.05", "0.05"),
        (3 * 2**N, "3*2**n", "3·2^n", r"3 \cdot 2^{n}"),
        ((-1) ** N, "(-1)**n", "(−1)^n", r"\left(-1\right)^{n}"),
        (N / 10**9, "n/1000000000", "n/10⁹", r"\frac{n}{10^{9}}"),
        (call("floor", sqrt(N)), "floor(sqrt(n))", "⌊√n⌋", r"\left\lfloor \sqrt{n} \right\rfloor"),
        (call("factorial", N + 1), "factorial(n + 1)", "(n + 1)!", r"\left(n + 1\right)!"),
        (Formula("sum", (k, ONE, N), "k"), "Sum(k, (k, 1, n))", "sum(k, (k, 1, n))", r"\sum_{k=1}^{n} k"),
        (symbol("K_{n,m}"), "K_n_m", "Kₙ,ₘ", "K_{n,m}"),
        (symbol("a_{i+1}"), "a_i__plus_1", "a_{i+1}", "a_{i+1}"),
        (symbol("c_1_"), "c_1_", "c₁′", "c_{1}'"),
        (symbol("delta_n"), "delta_n", "δₙ", r"\delta_{n}"),
        (symbol("eps"), "eps", "ε", r"\varepsilon"),
        (
            symbol("my_long_name"),
            "my_long_name",
            "my_long_name",
            r"\mathrm{my}_{\mathrm{long}\_\mathrm{name}}",
        ),
    ],
)
def test_a_formula_in_each_notation(f, as_python, as_text, as_latex):
    assert (python(f), text(f), latex(f)) == (as_python, as_text, as_latex)


def test_distinct_letters_have_distinct_identifiers():
    pieces = ["i", "1", "plus", "+", "-", ",", "_"]
    subscripts = {"".join(row) for size in (1, 2, 3) for row in product(pieces, repeat=size)}
    stems = ["a", *(f"a_{{{subscript}}}" for subscript in subscripts)]
    letters = {read(stem + end) for stem in stems for end in ("", "'", "''", "(n)", "'(n)")}
    written = {python(letter) for letter in letters}
    assert len(written) == len(letters) > 1000
    assert all(name.isidentifier() for name in written)


@pytest.mark.parametrize("name", ["a_{i+1}", "a_{-}_", "c_1(n)", "lambda", "def"])
def test_sympy_reads_a_name_as_one_symbol(name):
    assert sympy.sympify(python(symbol(name))).is_Symbol


def test_sequences_known_by_bounds():
    assert text(N ** (1 + Formula("signed_o", (ONE,), "tag"))) == "n^(1 + o(1))"
    assert text(Formula("at_most", (N, ONE), "tag")) == "(≤ n)"
    for op in [*tree.FREE, "between"]:
        f = Formula(op, () if op == "fixed" else (N,) if op in tree.CLASSES else (N, ONE), "tag")
        assert all(written and "tag" not in written for written in (python(f), text(f), latex(f)))
        assert latex(f).isascii()


def test_conditions():
    region = (Comparison(a, ">", tree.ZERO), Comparison(b, "<=", tree.TWO), Comparison(a, "<", ONE))
    assert text(Condition((region,))) == "0 < a < 1 and b ≤ 2"
    assert latex(Condition((region,))) == r"0 < a < 1\text{ and }b \le 2"
    assert text(Condition(((Comparison(b, "<", ONE), Comparison(a, "<=", b)),))) == "a ≤ b < 1"
    either = Condition(((Comparison(a, "=", ONE), Comparison(b, "<", tree.TWO)), (Comparison(a, "!=", b),)))
    assert python(either) == "(Eq(a, 1) & (b < 2)) | Ne(a, b)"
    assert text(either) == "(a = 1 and b < 2) or a ≠ b"
    assert (python(ALWAYS), python(NEVER)) == ("True", "False")


def test_an_integer_too_long_for_str():
    assert text(number(10**5000 + 1)) == python(number(10**5000 + 1)) == "1" + "0" * 4999 + "1"


POINT = {"n": "7.3", "m": "2.9", "a": "0.61", "alpha": "1.7", "c_1": "3.2", "x": "1.3", "C": "2.2"}
EVALUATE = {
    "add": lambda *xs: mpmath.fsum(xs),
    "mul": lambda *xs: mpmath.fprod(xs),
    "pow": mpmath.power,
    "min": min,
    "max": max,
    "abs": abs,
    "pi": lambda: +mpmath.pi,
    "euler": lambda: +mpmath.euler,
}


def value(f):
    if f.op == "number":
        return mpmath.mpf(f.value.numerator) / f.value.denominator
    if f.op == "symbol":
        return mpmath.mpf(POINT[f.value])
    x = (EVALUATE.get(f.op) or getattr(mpmath, f.op))(*map(value, f.args))
    if isinstance(x, mpmath.mpc) or not (x == 0 or 1e-12 < abs(x) < 1e12):
        raise ValueError("out of range")
    return x


def built(constructor, *parts):
    def attempt(*args):
        try:
            return constructor(*args)
        except InputError:
            return ONE

    return st.builds(attempt, *parts)


UNARY = ["exp", "log", "floor", "ceil", "abs", "sin", "factorial", "gamma", "loggamma", "harmonic"]
LEAVES = st.sampled_from(
    [
        *map(symbol, POINT),
        *(
            number(Fraction(q))
            for q in ["1", "2", "3", "10", "-1", "-2", "1/2", "-1/2", "2/3", "0.05", "1.001"]
        ),
        *(tree.PI, tree.E, tree.EULER, log(tree.TWO)),
    ]
)
FORMULAS = st.recursive(
    LEAVES,
    lambda f: st.one_of(
        *(built(op, f, f) for op in (tree.add, tree.mul, tree.power, Formula.__sub__, Formula.__truediv__)),
        built(call, st.sampled_from(UNARY), f),
        built(call, st.sampled_from(["min", "binomial"]), f, f),
        built(sqrt, f),
    ),
    max_leaves=8,
)


def value_or_skip(f):
    try:
        return value(f)
    except (ValueError, ZeroDivisionError, OverflowError):
        assume(False)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(FORMULAS)
def test_text_reads_back_to_the_same_value(f):
    with mpmath.workdps(60):
        assert mpmath.almosteq(value_or_skip(f), value_or_skip(read(text(f))), 1e-20, 1e-20)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(FORMULAS)
def test_sympy_reads_the_python_notation_to_the_same_value(f):
    with mpmath.workdps(60):
        expected = value_or_skip(f)
    got = sympy.sympify(python(f), {name: sympy.Float(x, 60) for name, x in POINT.items()})
    assert complex(got.evalf(30)) == pytest.approx(float(expected), rel=1e-9, abs=1e-12)
