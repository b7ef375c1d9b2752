"""Every record is walked through every call, and its declared facts are held against mpmath."""

from fractions import Fraction
from itertools import pairwise

import mpmath as mp
import pytest
import sympy as sp

import growthcheck as gc
from growthcheck.formula.calculus import derivative
from growthcheck.formula.functions import FUNCTIONS
from growthcheck.formula.functions.record import Whole
from growthcheck.formula.notation import latex, text
from growthcheck.formula.tree import call, number, symbol
from growthcheck.language.reader import read


def iterated(log, x):
    return 0 if x <= 1 else 1 + iterated(log, log(x))


TRUTH = {
    "abs": abs,
    "min": min,
    "max": max,
    "LambertW": mp.lambertw,
    "polygamma": lambda k, x: mp.polygamma(int(k), x),
    "logstar": lambda x: iterated(mp.log, x),
    "lgstar": lambda x: iterated(lambda y: mp.log(y, 2), x),
    "sauer": lambda d, n: d and min(d, n) * mp.log(mp.e * n / min(d, n)),
    "mod": lambda x, k: x % k,
    "exp2": lambda x: 2**x,
    "entropy": lambda p: -sum(q * mp.log(q) for q in (p, 1 - p) if q),
    "double_factorial": mp.fac2,
    "catalan": lambda x: mp.binomial(2 * x, x) / (x + 1),
}
BOUNDED_DOMAIN = {"asin", "acos", "atanh", "entropy", "tan", "cot"}
TYPED = [f for f in FUNCTIONS.values() if f.spellings or f.name in ("log", "zeta")]
GRID = [Fraction(k, 4) for k in range(-14, 30)]
by_name = {"ids": lambda f: f.name}


def real(q):
    return mp.mpf(q.numerator) / q.denominator


def arguments(function, x, other):
    """The moving argument, with a constant beside it if there are two."""
    return (x,) if function.arity[0] == 1 else (other, x) if function.orders else (x, other)


def truth(function, x):
    """The value, or None where there is no real one."""
    try:
        value = (TRUTH.get(function.name) or getattr(mp, function.name))(*arguments(function, x, mp.mpf(2)))
    except (ValueError, ZeroDivisionError):
        return None
    return mp.re(value) if mp.isfinite(value) and abs(mp.im(value)) < 1e-25 else None


def written(function, x):
    word = (function.spellings or function.name).split()[0]
    return f"{word}({', '.join(arguments(function, x, '2'))})"


def inner(function, letter):
    """An argument in the function's domain, as text and as a function of the letter."""
    if function.name in BOUNDED_DOMAIN:
        return f"1/(2 + {letter})", lambda k: 1 / (2 + mp.mpf(k))
    return f"2 + {letter}", lambda k: 2 + mp.mpf(k)


@pytest.fixture(autouse=True)
def digits():
    with mp.workdps(50):
        yield


@pytest.mark.parametrize("function", TYPED, **by_name)
def test_every_spelling_and_notation_reads_as_the_function(function):
    f = read(written(function, "n"))
    words = function.spellings.split()
    assert all(read(f"{word}({', '.join(arguments(function, 'n', '2'))})") == f for word in words)
    assert read(text(f)) == f or not function.sympy or function.name == "loggamma"
    assert latex(f).isascii()


@pytest.mark.parametrize("function", TYPED, **by_name)
def test_the_way_to_sympy_and_back_keeps_the_growth(function):
    f = f"n + abs({written(function, inner(function, 'n')[0])})"
    assert gc.compare(gc.parse(f), f).relation == "~"


@pytest.mark.parametrize("function", TYPED, **by_name)
def test_expansions_agree_with_mpmath(function):
    """At a finite point, to the second term."""
    centre = Fraction(2, 7) if function.name in BOUNDED_DOMAIN else Fraction(23, 7)
    f, there = written(function, f"{centre} + 1/n"), written(function, str(centre))
    slope = mp.diff(lambda x: truth(function, x), real(centre))
    assert abs(sp.N(gc.order(f).limit, 30) - truth(function, real(centre))) < 1e-20
    assert abs(sp.N(gc.order(f"n ({f} - {there})").limit, 30) - slope) < 1e-20


@pytest.mark.parametrize("function", TYPED, **by_name)
def test_every_call_takes_the_function(function):
    argument, value = inner(function, "n")
    term = f"abs({written(function, argument)})"
    schedule = gc.Schedule(M="n", K=f"2^m (2 + min(9, {term}))", delta=0.05, m="floor(sqrt n)")
    size = abs(truth(function, value(100)))
    numerator = mp.log(4000 * 2**10 * (2 + min(9, size)))
    assert 0 <= mp.mpf(schedule.at(100).numerator) - numerator < 1e-4
    assert schedule.analyze().vanishes
    assert schedule.check("numerator ~ sqrt(n) log(2)").outcome == "right"
    assert schedule.balance("1/m").excess_risk.order == gc.n ** sp.Rational(-1, 3)
    n0 = schedule.sample_size(0.5).n0
    assert float(schedule.at(n0).remainder) <= 0.5


@pytest.mark.parametrize("function", TYPED, **by_name)
def test_the_worst_model_agrees_with_a_scan(function):
    argument, value = inner(function, "m")
    bound = gc.Schedule(M=9, K=f"2 + abs({written(function, argument)})", delta=0.05).at(50)
    largest = max(abs(truth(function, value(m))) for m in range(1, 10))
    assert 0 <= mp.mpf(bound.numerator) - mp.log(360 * (2 + largest)) < 1e-4


def stretches_at(declared, function, x):
    def value(f):
        return sp.N(gc.parse(text(f)))

    return [
        (place, stretch.side)
        for place, stretch in enumerate(declared(*arguments(function, number(x), number(2))))
        if (x.denominator == 1 or not stretch.at_integers_only)
        and all(value(a) <= value(b) for a, b in stretch.ascending)
    ]


@pytest.mark.parametrize("function", FUNCTIONS.values(), **by_name)
def test_declared_facts_are_true(function):
    values = {x: y for x in GRID if (y := truth(function, real(x))) is not None}
    along = {}
    for x, y in values.items():
        assert all(side * y >= -1e-40 for _, side in stretches_at(function.signs, function, x)), x
        for stretch in stretches_at(function.trends, function, x):
            along.setdefault(stretch, []).append(y)
        if function.whole is Whole.ALWAYS or (
            function.whole is not Whole.NOWHERE and x.denominator == 1 and x > 0
        ):
            assert abs(y - mp.nint(y)) < 1e-30
    for (_, side), ys in along.items():
        assert all(side * (b - a) >= -1e-40 for a, b in pairwise(ys))


@pytest.mark.parametrize("function", [f for f in TYPED if f.slope or f.logarithm], **by_name)
def test_declared_slopes_are_true(function):
    x, point = symbol("x"), Fraction(2 if function.name in BOUNDED_DOMAIN else 23, 7)
    slope = derivative(call(function.name, *arguments(function, x, number(2))), "x")
    value = sp.N(gc.parse(text(slope.at(x, number(point)))), 30)
    assert abs(value - mp.diff(lambda y: truth(function, y), real(point))) < 1e-20


@pytest.mark.parametrize(
    ("f", "limit"),
    [
        ("n (pi/2 - atan(n))", 1),
        ("n^3 (atan(1/n) - 1/n)", sp.Rational(-1, 3)),
        ("acos(1/2 + 1/n)", sp.pi / 3),
        ("n^2 (n sqrt(pi) exp(n^2) erfc(n) - 1)", sp.Rational(-1, 2)),
        ("n^3 (erf(1/n) - 2/(sqrt(pi) n))", -2 / (3 * sp.sqrt(sp.pi))),
        ("n^3 (LambertW(1/n) - 1/n + 1/n^2)", sp.Rational(3, 2)),
        ("LambertW(e + 1/n)", 1),
        ("(LambertW(n) - log(n) + log(log(n))) log(n)/log(log(n))", 1),
        ("logstar(exp(exp(n))) - logstar(n)", 2),
        ("lgstar(16 + 1/n) - lgstar(16)", 1),
        ("entropy(0) + entropy(1) + 1/n", 0),
        ("factorial2(2n)/(2^n n!)", 1),
        ("fibonacci(n + 1) fibonacci(n - 1) - fibonacci(n)^2", "none"),
    ],
)
def test_limits(f, limit):
    assert gc.order(f).limit == limit


def test_the_iterated_logarithm_is_whole_and_not_smooth():
    assert gc.order("sin(pi logstar(n))").limit in (0, "unknown")
    assert gc.order("logstar(n) - 2 floor(logstar(n)/2)").limit in ("none", "unknown")
    assert gc.compare("exp(exp(logstar(n)))", "log(log(log(log(n))))").relation == "o"
    assert gc.analyze(delta="1/(n log(n) logstar(n)^2)").delta_summable.value == "no"
