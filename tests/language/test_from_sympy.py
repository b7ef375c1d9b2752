"""SymPy's functions that the language lacks, its O-terms, and its symbols as names."""

import contextlib
import itertools

import pytest
import sympy
from sympy import O, Rational, oo

import growthcheck as gc
from growthcheck.errors import InputError

n, p, x, y = sympy.symbols("n p x y")


@pytest.mark.parametrize(
    ("f", "limit"),
    [
        (sympy.ff(n, Rational(1, 2)) / sympy.sqrt(n), 1),
        (sympy.ff(n, 2 * n), 0),
        (sympy.ff(n, -n) * sympy.factorial(2 * n) / sympy.factorial(n), 1),
        (sympy.rf(Rational(1, 2), n) * sympy.sqrt(n) / sympy.factorial(n), 1 / sympy.sqrt(sympy.pi)),
        (sympy.lucas(n) / sympy.GoldenRatio**n, 1),
        (n**2 * (sympy.sec(1 / n) - 1), Rational(1, 2)),
        (sympy.coth(1 / n) / n, 1),
        (sympy.beta(n, Rational(1, 2)) * sympy.sqrt(n), sympy.sqrt(sympy.pi)),
        (sympy.frac(n + 1 / n) * n, 1),
        (sympy.trigamma(n) * n, 1),
    ],
    ids=str,
)
def test_limits_of_rewritten_functions(f, limit):
    assert sympy.simplify(gc.order(f).limit - limit) == 0


def _readings():
    for name, arguments in itertools.product(sympy.functions.__all__, [(x,), (x, y)]):
        with contextlib.suppress(TypeError, ValueError, AttributeError, InputError):
            if isinstance(function := getattr(sympy, name), sympy.FunctionClass):
                yield function(*arguments), gc.parse(function(*arguments))


def _real_value(f, point):
    with contextlib.suppress(TypeError, ValueError, ZeroDivisionError):
        value = complex(f.subs(point).evalf())
        return value.real if abs(value.imag) < 1e-12 and abs(value) < 1e100 else None
    return None


def test_a_rewriting_keeps_every_real_value():
    values = [Rational(-7, 3), Rational(-1, 3), Rational(2, 5), sympy.Integer(3), Rational(9, 2)]
    for f, reading in _readings():
        for point in ({x: a, y: b} for a in values for b in (1, 5) if f != reading):
            if (value := _real_value(f, point)) is not None:
                assert _real_value(reading, point) == pytest.approx(value), (f, point)


def test_a_rewriting_evaluates_no_large_number():
    assert gc.parse(sympy.beta(10**12, n)).has(sympy.gamma)


def test_an_order_is_read_at_the_limit_of_the_question():
    assert gc.compare(O(n, (n, oo)), n**2).relation == "o"
    assert gc.order(n + O(1, (n, oo))).leading == n
    assert gc.order((x + O(x**2)) / x, var="x -> 0").limit == 1
    assert gc.order(p + O(1, (p, oo)), var=p).leading == p


def test_an_order_inside_a_formula_takes_either_sign():
    assert gc.compare(sympy.exp(-O(n, (n, oo))), 1).relation == gc.compare("exp(0 + O(n))", 1).relation


@pytest.mark.parametrize(
    ("f", "var"),
    [(O(n), None), (n + O(x, (x, oo)), None), (O(x, (x, oo)), "x -> 0"), (O(x, (x, 1)), "x -> 0")],
)
def test_an_order_at_another_limit_is_refused(f, var):
    with pytest.raises(InputError, match="Order holds as"):
        gc.order(f, var=var)


def test_symbols_name_definitions():
    sequence = sympy.Function("s")(n)
    assert gc.order(p * sequence, let={p: n**2, sequence: "log n"}).leading == n**2 * sympy.log(n)


@pytest.mark.parametrize(
    ("let", "words"),
    [
        ({p: 1, "p": 2}, "the same name"),
        ({sympy.Symbol("p", negative=True): 2}, "contradicts"),
        ({p + 1: 2}, "mapping from names"),
        ({sympy.sin(n): 2}, "not a name"),
    ],
)
def test_a_key_is_checked(let, words):
    with pytest.raises(InputError, match=words):
        gc.order("p n", let=let)
