"""Sums, products and integrals, against high-precision summation and quadrature."""

import mpmath as mp
import sympy

import growthcheck as gc
from tests.properties.generator import fill
from tests.properties.survey import outcome, survey

SIZES = (400, 6400)
LEAVES = {
    "c": ["1", "2", "1/2", "3"],
    "p": ["1", "2", "3", "3/2"],
    "q": ["2", "3", "5/2"],
    "scale": ["n", "sqrt(n)", "n/2"],
    "u": ["<c>*x/<scale>"],
    "falling": ["1/(1 + <u>**<q>)", "exp(-<u>**<p>)", "(1 + <u>)**-<q>", "min(1, <u>**-<q>)", "2**(-<u>)"],
    "weight": ["1", "1", "x", "sqrt(x)", "log(1 + x)", "(1 + 1/x)"],
    "alone": ["x**-<q>", "log(x)/x**<q>", "1/(x**2 + <c>)", "x**<p>*log(x)", "1/sqrt(x + <c>)", "x*2**-x"],
    "term": [
        *["<weight>*<falling>"] * 4,
        "<alone>",
        "<alone>",
        "1/(x + <c>*n)**<p>",
        "(x/n)**n",
        "cos(<c>*x/n)**2",
        "abs(x - n/3)**<p>",
        "1/sqrt(x*(2*n + 1 - x))",
    ],
    "peaked": [
        "binomial(n, x)**<p>*x**<c>",
        "n**x/factorial(x)",
        "x**n*exp(-x)",
        "binomial(n, x)*<c>**x/(x + 1)",
    ],
    "factor": ["1 + <c>/x", "1 + <c>*x/n**2", "1 - x/(3*n)", "1 + 1/x**2", "(2*x - 1)/(2*x)"],
}
n, x = sympy.symbols("n x")
MPMATH = [{"Min": min, "Max": max}, "mpmath"]


def numeric(text, *names):
    return sympy.lambdify(names, sympy.sympify(text, {"min": sympy.Min}), MPMATH)


def value(op, term, ends, size):
    h, (low, high) = numeric(term, n, x), (numeric(end, n)(mp.mpf(size)) for end in ends)
    if op == "integral":
        points = [low * (high / low) ** (mp.mpf(j) / 40) for j in range(41)]
        return mp.quad(lambda t: h(mp.mpf(size), t), points, maxdegree=3)
    terms = (h(mp.mpf(size), mp.mpf(k)) for k in range(int(mp.ceil(low)), int(mp.floor(high)) + 1))
    return mp.fsum(terms) if op == "sum" else mp.fprod(terms)


def stated(text, size):
    """A formula may hold a constant without a closed form."""
    f = sympy.sympify(text)
    constants = {g: g.evalf(12) for g in f.atoms(sympy.Sum, sympy.Integral)}
    return sympy.lambdify([n], f.xreplace(constants), MPMATH)(mp.mpf(size))


def check(case):
    op, term, ends = case
    found = gc.order(f"{op}({term}, (x, {ends[0]}, {ends[1]}))").to_dict()
    if found["relation"] not in ("~", "Theta"):
        return outcome(False)
    with mp.workdps(20):
        ratios = [
            value(op, term, ends, size) / stated(found["leading"] or found["order"], size) for size in SIZES
        ]
    near, far = (abs(mp.log(abs(ratio))) for ratio in ratios)
    if found["relation"] == "Theta":
        assert abs(far - near) < 1.5, (found, ratios)
        return outcome(True, False)
    # Some errors shrink only as 1/log n does, but all must shrink.
    assert ratios[1] > 0 and (far < 0.03 or far < 0.93 * near), (found, ratios)
    return outcome(True, far < 0.1)


def drawn(op, template, ranges):
    return lambda rng: (op, fill(rng, template, LEAVES), rng.choice(ranges))


def test_sums():
    draw = drawn("sum", "<term>", [("1", "n"), ("1", "n"), ("sqrt(n)", "n"), ("n/2", "2*n")])
    survey("sums with n", 14, draw, check, decided=0.7, confirmed=0.4)


def test_sums_with_a_peak():
    survey(
        "peaks", 4, drawn("sum", "<peaked>", [("1", "n"), ("n/2", "n")]), check, decided=0.5, confirmed=0.25
    )


def test_products():
    survey(
        "products",
        4,
        drawn("product", "<factor>", [("1", "n"), ("n", "2*n")]),
        check,
        decided=0.7,
        confirmed=0.4,
    )


def test_integrals():
    draw = drawn("integral", "<term>", [("1", "n"), ("1/n", "n"), ("sqrt(n)", "n"), ("n/2", "2*n")])
    survey("integrals", 14, draw, check, decided=0.7, confirmed=0.4)
