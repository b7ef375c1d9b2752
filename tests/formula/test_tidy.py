"""Formulas are printed as papers write them, and what is printed is the same function."""

import os
import random
from fractions import Fraction

import mpmath
import pytest

import growthcheck as gc
from growthcheck.answers.base import symbolic
from growthcheck.formula import tree
from growthcheck.formula.conditions import Domain
from growthcheck.formula.notation import ascii_text, latex, python, text, within
from growthcheck.formula.tree import ONE, E, Formula, N, call, log, number, sqrt, symbol
from growthcheck.formula.variables import Variable
from growthcheck.language.reader import read

a, b, d, p, s, c, eps, delta, M = map(symbol, ("a", "b", "d", "p", "s", "c", "eps", "delta", "M"))
DOMAIN = Domain(parameters=("a", "b", "d", "s", "c"), real=frozenset("ab"), free=("p", "eps", "delta", "M"))
THIRD, QUARTER = Fraction(1, 3), Fraction(1, 4)
SPARSE = log(N) + s * log(E * p / s)


def root(k):
    return sqrt(number(k))


@pytest.mark.parametrize(
    ("f", "written"),
    [
        (N ** (-s / (2 * s + 1)) * log(N) ** (s / (2 * s + 1)), "(log n / n)^(s/(2s + 1))"),
        (N ** (-s / (d + 2 * s)) * log(N) ** (2 * s / (2 * s + d)), "(log² n / n)^(s/(2s + d))"),
        (N ** (1 - 2 / (d + 2)) * log(N) ** (-d / (d + 2)), "(n / log n)^(d/(d + 2))"),
        (c ** (2 * s / (2 * s + 1)) / N ** (s / (2 * s + 1)), "(c²/n)^(s/(2s + 1))"),
        (N**-s * log(N) ** -s, "(n·log n)^(−s)"),
        (root(6) * sqrt(log(N)) / sqrt(N), "√(6 log n / n)"),
        (root(30) * sqrt(log(N)) / 3, "√(10 log n / 3)"),
        (root(2) * sqrt(log(N)) / (2 * sqrt(N)), "√(log n / (2n))"),
        (2 * sqrt(log(N)) / sqrt(N), "2√(log n / n)"),
        (root(6) * sqrt(log(N)) / N**QUARTER, "√(6 log n) / n^(1/4)"),
        (N**THIRD * log(N) ** (2 * THIRD), "(n·log² n)^(1/3)"),
        (2 ** number(THIRD) * (log(N) ** (2 * THIRD) / N ** (2 * THIRD)), "2^(1/3)·(log n / n)^(2/3)"),
        (N ** (-(a - 1) / (2 * s + 1)), "n^((1 − a)/(2s + 1))"),
        (log(N) / sqrt(N), "log n / √n"),
        (log(20 * N * N), "log(20n²)"),
        (log(2 * N / (1 / N)), "log(2n²)"),
        (d * d ** (-2 / (d + 2)), "d^(d/(d + 2))"),
        (log(N) / (N * c**d), "log n / (c^d·n)"),
        (log(tree.TWO) * N, "n·log 2"),
        (SPARSE, "s·log(e·p/s) + log n"),
        (sqrt(SPARSE) / sqrt(N), "√((s·log(e·p/s) + log n) / n)"),
        ((log(1 / delta) + d * log(1 / eps)) / eps**2, "(d·log(1/ε) + log(1/δ))/ε²"),
        (log(M) + 1, "1 + log M"),
        (1 / N - N**-2 / 2 + N**-3 / 3, "1/n − 1/(2n²) + 1/(3n³)"),
        (2 * call("factorial", N), "2·n!"),
        (log(log(N) ** 2), "log(log² n)"),
        # A real letter, a sign, and a formula without a value keep their form.
        (a**N * N ** (N / 2), "a^n·n^(n/2)"),
        ((-1) ** N * N**N, "(−1)^n·n^n"),
        (sqrt(a**2), "√(a²)"),
        ((N - 5) / (N - 5), "(n − 5)/(n − 5)"),
        (sqrt(1 - N) * sqrt(2 - N), "√(1 − n)·√(2 − n)"),
    ],
)
def test_as_a_paper_writes_it(f, written):
    with within(DOMAIN):
        assert text(f) == written


def test_every_notation_is_tidied():
    f = N ** (-s / (2 * s + 1)) * log(N) ** (s / (2 * s + 1))
    assert ascii_text(f) == "(log(n)/n)^(s/(2*s + 1))"
    assert latex(f) == r"\left(\frac{\log n}{n}\right)^{s/(2 s + 1)}"
    assert python(log(20 * N * N)) == "log(20*n**2)"


def test_sympy_gets_each_base_once():
    assert str(symbolic(d * d ** (-2 / (d + 2)), DOMAIN)) == "d**(d/(d + 2))"


def test_only_what_is_known_to_be_positive_is_squared():
    assert text(c ** (2 * s) * N**s) == "c^(2s)·n^s"
    with within(DOMAIN):
        assert "c²" not in text(Formula("sum", (c ** (2 * s) * N**s, -N, N), "c"))
    with within(Domain(("n",), frozenset("n"), variable=Variable("k"))):
        assert "n²" not in text(N ** (2 * s) * symbol("k") ** s)


def test_the_user_s_formulas_are_repeated_as_typed():
    found = gc.order("n*n*sqrt(log n)/sqrt(n)")
    assert "n·n·√(log n) / √n" in str(found)
    assert found.inputs == {"f": "n*n*sqrt(log(n))/sqrt(n)"}
    ranking = gc.rank("n*n", "n^2")
    assert "n·n, n²" in str(ranking)
    assert ranking.to_dict()["classes"] == [["n*n", "n**2"]]


BASES = [N, log(N), log(log(N)), a, b, d, s, c, p, log(p), log(c), a + 1, 1 - s, SPARSE, 2 * a, a * b, N / c]
BASES += [
    *map(number, (2, 3, 6, 30, -1, -2, THIRD)),
    tree.PI,
    E,
    log(tree.TWO),
    (-1) ** N + 1,
    call("sin", N),
]
UNITS = [ONE, tree.HALF, tree.HALF, number(THIRD), number(QUARTER), s, a, N / 2, s / (2 * s + d), 1 - a]
UNITS += [1 - 2 / (d + 2), d / (d + 2), 1 / (1 - s), (a - b) / 2, s * s / (s * d + s)]
COEFFICIENTS = [1, 1, -1, 2, 10, tree.HALF, THIRD, Fraction(-3, 4), Fraction(3, 50)]
OPERATIONS = {"add": lambda *xs: mpmath.fsum(xs), "mul": lambda *xs: mpmath.fprod(xs), "pow": mpmath.power}


def drawn(rng, depth=2):
    units, bases = rng.sample(UNITS, 2), rng.sample(BASES, 3)
    if depth and rng.random() < 0.4:
        inner = drawn(rng, depth - 1)
        bases[0] = rng.choice([inner, inner, log(inner), inner + drawn(rng, 0)])
    f = tree.lift(rng.choice(COEFFICIENTS))
    for _ in range(rng.randint(1, 4)):
        factor = rng.choice(bases) ** (
            rng.choice(units[: rng.randint(1, 2)]) * rng.choice([1, 1, -1, 2, -2, 3])
        )
        f = f * factor if rng.random() < 0.7 else f / factor
    return f


def value(f, point):
    """The real value. A negative base has whole powers only, and rounding must not hide one of those."""
    if f.op == "number":
        return mpmath.mpf(f.value.numerator) / f.value.denominator
    if f.op == "symbol":
        return mpmath.mpf(point[f.value])
    args = [value(arg, point) for arg in f.args]
    found = +mpmath.pi if f.op == "pi" else (OPERATIONS.get(f.op) or getattr(mpmath, f.op))(*args)
    if isinstance(found, mpmath.mpc) or not mpmath.isfinite(found):
        raise ZeroDivisionError
    return mpmath.nint(found) if f.op in ("add", "mul") and is_nearly_whole(found, args) else found


def is_nearly_whole(found, args):
    return min(map(abs, args)) > 1e-9 and abs(found) > 1e-9 and abs(found - mpmath.nint(found)) < 1e-55


def test_what_is_printed_reads_back_as_the_same_function():
    rng, compared = random.Random(int(os.environ.get("GROWTHCHECK_SEED", 0))), 0
    draws = int(os.environ.get("GROWTHCHECK_DRAWS", 400))
    for _ in range(draws):
        f = drawn(rng)
        expected = []
        with mpmath.workdps(60):
            for _ in range(4):
                point = {name: rng.choice([0.25, 0.5, 0.5, 1, 1.5, 2, 3]) for name in "cdps"}
                point |= {name: rng.choice([-2, -1, -0.5, 0, 0.5, 1, 3]) for name in "ab"}
                point["n"] = rng.choice([17, 20])
                try:
                    expected.append((point, value(f, point)))
                except ZeroDivisionError:
                    continue
            with within(DOMAIN):
                printed = [text(f), ascii_text(f), latex(f), latex(f, flat=True), python(f)]
                printed.append(text(f, as_typed=True))
            for written in printed if expected else ():
                back = read(written)
                for point, wanted in expected:
                    assert mpmath.almosteq(value(back, point), wanted, 1e-30, 1e-45), (f, written, point)
            compared += bool(expected)
    assert compared > draws / 2
