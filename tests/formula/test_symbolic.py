import itertools
import math
import pickle
from fractions import Fraction

import pytest
import sympy

from growthcheck.errors import InputError
from growthcheck.formula import tree
from growthcheck.formula.conditions import ALWAYS, NEVER, Comparison, Condition
from growthcheck.formula.symbolic import from_sympy, m, n, to_sympy
from growthcheck.language.names import read_plain
from growthcheck.language.reader import read

a, k = sympy.symbols("a k")


@pytest.mark.parametrize(
    ("written", "expression"),
    [
        ("ceil(n^a)", sympy.ceiling(n**a)),
        ("e pi + |a|", sympy.E * sympy.pi + abs(a)),
        ("sum(C(n, k), (k, 0, m))", sympy.Sum(sympy.binomial(n, k), (k, 0, m))),
        ("min(n, m^2) + harmonic(n)", sympy.Min(n, m**2) + sympy.harmonic(n)),
        ("zeta(3) + EulerGamma", sympy.zeta(3) + sympy.EulerGamma),
        ("-inf", -sympy.oo),
    ],
)
def test_there_and_back(written, expression):
    assert to_sympy(read(written)) == expression
    assert to_sympy(from_sympy(expression)) == expression


def test_a_leading_term_is_what_sympy_would_build():
    constants = {
        "1": 1,
        "-3/2": sympy.Rational(-3, 2),
        "0": 0,
        "2 sqrt(6) pi": 2 * sympy.sqrt(6) * sympy.pi,
        "(1 + log 2)": 1 + sympy.log(2),
        "e sqrt(log 3)": sympy.E * sympy.sqrt(sympy.log(3)),
    }
    exponents = [sympy.Rational(q) for q in ("0", "1", "-1", "1/2", "-7/3", "2")]
    for (written, c), p, q in itertools.product(constants.items(), exponents, exponents):
        f = read(f"{written} * log(log(n))^({q}) * n^({p}) * log(n)^({q})")
        assert to_sympy(f) == c * n**p * sympy.log(n) ** q * sympy.log(sympy.log(n)) ** q
    assert to_sympy(read("2 n sqrt(n)")) == 2 * n ** sympy.Rational(3, 2)


def test_conditions():
    region = (Comparison(read("a"), "=", tree.ONE), Comparison(read("k"), "<", tree.TWO))
    assert to_sympy(Condition((region,))) == sympy.Eq(a, 1) & (k < 2)
    assert (to_sympy(ALWAYS), to_sympy(NEVER)) == (sympy.true, sympy.false)


@pytest.mark.parametrize(
    "written", ["3^(10^12)", "9^9^9^9", "(10^9)!", "binomial(10^30, 10^15)", "1e999999999", "exp(10^9 log 2)"]
)
def test_an_oversized_constant_is_never_expanded(written):
    f = read(written)
    x = to_sympy(f)
    assert from_sympy(x) == f
    assert pickle.loads(pickle.dumps(x)) == x
    assert len(str(sympy.log(2 * n * x).xreplace({n: 3}))) < 100
    assert len(sympy.latex(x)) < 100


@pytest.mark.parametrize("written", ["(2n)^(10^9)", "(2^n)^(10^9/n)", "exp(n + 10^9 log 2)", "n/1e-99999"])
def test_an_oversized_constant_never_arises(written):
    assert len(str(to_sympy(read(written)))) < 60


@pytest.mark.parametrize("written", ["min(1, sqrt(-1))", "n + log(0)", "(-1)!"])
def test_an_undefined_constant_is_refused(written):
    with pytest.raises(InputError, match=r"not a real number|undefined"):
        to_sympy(read(written))


def test_an_opaque_quotient_is_bracketed():
    assert str(n / to_sympy(read("1e-99999"))) == "n/(1/10**99999)"


def test_two_occurrences_of_a_class_do_not_cancel():
    x = to_sympy(read_plain("Theta(n) - Theta(n)"))
    assert x != 0
    assert len({node.value for node in tree.nodes(from_sympy(x)) if node.op == "Theta"}) == 2


@pytest.mark.parametrize(
    ("x", "exact"),
    [
        (sympy.Float(1 / 3), Fraction(1, 3)),
        (sympy.Float(0.1234567), Fraction(1234567, 10**7)),
        (sympy.Rational(2, 3).evalf(40), Fraction(2, 3)),
        (sympy.Float("1e-400"), Fraction(1, 10**400)),
    ],
)
def test_floats(x, exact):
    assert from_sympy(x) == tree.number(exact)


@pytest.mark.parametrize("first", ["1", "4", "1/2", "n/3", "-n", "2n"])
@pytest.mark.parametrize("last", ["n", "2", "n/2", "5 - n"])
def test_a_sum_runs_over_the_whole_numbers_between_its_ends(first, last):
    x = to_sympy(read(f"sum(|m| + 1, (m, {first}, {last}))"))
    again = to_sympy(read(x))
    for size in (1, 2, 3, 7):
        low, high = (to_sympy(read(end)).subs(n, size) for end in (first, last))
        total = sum(abs(j) + 1 for j in range(math.ceil(low), math.floor(high) + 1))
        assert x.subs(n, size).doit() == again.subs(n, size).doit() == total


@pytest.mark.parametrize("ends", [(1, n), (5, n), (6, 2), (2 * n, n), (n / 2, n / 2 + 3)])
def test_a_sum_from_sympy_keeps_its_value(ends):
    x = sympy.Sum(k**2, (k, *ends))
    assert all(to_sympy(read(x)).subs(n, size).doit() == x.subs(n, size).doit() for size in (1, 3, 8))


def test_ends_that_are_whole_and_in_order_stay_plain():
    j = sympy.Symbol("j")
    x = sympy.Sum(j, (j, 1, k), (k, 2, n))
    assert to_sympy(read("sum(sum(j, (j, 1, k)), (k, 2, n))")) == to_sympy(read(x)) == x


def test_a_sum_from_sympy_needs_a_whole_number_of_steps():
    with pytest.raises(InputError, match="floor"):
        read(sympy.Sum(k, (k, 1, sympy.sqrt(n))))


def test_symbols_are_matched_by_name():
    assert from_sympy(sympy.Symbol("n", negative=True)) == tree.N


@pytest.mark.parametrize(
    ("x", "word"),
    [
        (sympy.besselj(0, n), "besselj"),
        (sympy.erfi(n), "erfi"),
        (sympy.re(sympy.Symbol("z")), "re is not"),
        (sympy.hyper([1], [2], n), "hyper"),
        (sympy.LambertW(-1 / n, -1), "LambertW of 2 arguments"),
        (sympy.fibonacci(n, k), "fibonacci of 2 arguments"),
        (sympy.Catalan, "Catalan"),
        (sympy.I * n, "real"),
        (sympy.Function("f")(2 * n), "f is not"),
        (sympy.zoo, "zero"),
    ],
)
def test_what_is_outside_the_language_is_named(x, word):
    with pytest.raises(InputError, match=word):
        from_sympy(x)
