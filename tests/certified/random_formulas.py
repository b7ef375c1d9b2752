"""Random formulas over every operation, and their values by mpmath."""

from fractions import Fraction

import mpmath as mp

from growthcheck.formula import tree
from growthcheck.formula.tree import MINUS_ONE, PI, Formula, N, call, number, symbol

NUMBERS = [1, 2, 3, 5, 20, -1, -2, *(Fraction(*pq) for pq in [(1, 2), (1, 3), (3, 2), (-1, 2), (1, 100)])]
UNARY = [
    "exp",
    "log",
    "log",
    "log",
    "floor",
    "ceil",
    "abs",
    "sin",
    "cos",
    "factorial",
    "harmonic",
    "loggamma",
]
K = symbol("k")


class NoReference(Exception):
    """The value is too large, or too near a jump, for floating point to be the judge."""


def formula(rng, depth, variables=(N,)):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(variables) if rng.random() < 0.7 else rng.choice([PI, *map(number, NUMBERS)])
    a, b = (formula(rng, depth - 1, variables) for _ in range(2))
    x = rng.choice(variables)
    shapes = [
        lambda: a + b,
        lambda: a - b,
        lambda: a * b,
        lambda: a * tree.power(x, MINUS_ONE),
        lambda: Formula("pow", (a, number(rng.choice(NUMBERS)))),
        lambda: Formula("pow", (a, b)),
        lambda: 1 + a * x ** rng.choice([-1, -2, Fraction(-1, 2)]),
        lambda: call(rng.choice(UNARY), a),
        lambda: call(rng.choice(UNARY), a),
        lambda: call(rng.choice(UNARY), a),
        lambda: call(rng.choice(["min", "max", "binomial"]), a, b),
        lambda: a * (2 + MINUS_ONE ** (N + rng.randrange(2))),
        lambda: random_sum(rng, x),
    ]
    return rng.choice(shapes)()


def random_sum(rng, x):
    powers = [
        K ** rng.choice([1, 3, -1, -2, Fraction(1, 2), Fraction(-1, 2)]),
        2**K,
        number(Fraction(1, 3)) ** K,
    ]
    term = rng.choice([*powers, call("binomial", N, K), K**K, call("log", K), 3 * K + N, (-2) ** K])
    last = rng.choice([x, tree.sqrt(x), x / 4, 3 * x / 4, number(5), call("log", x)])
    return Formula("sum", (term, number(rng.choice([1, 1, 3])), last), "k")


def _rounded(rounding, x):
    if abs(x) > 1e40 or 0 < abs(x - mp.nint(x)) < 1e-40:
        raise NoReference
    return rounding(x)


def _modest(function, limit):
    def guarded(x):
        if abs(x) > limit:
            raise NoReference
        return function(x)

    return guarded


def _power(x, y):
    if abs(y) > 1e30 or (x < 0 and 0 < abs(y - mp.nint(y)) < 1e-40):
        raise NoReference
    return x**y


def _add(*terms):
    total = mp.fsum(terms)
    if total and abs(total) < max(map(abs, terms)) * mp.mpf(10) ** -40:
        raise NoReference
    sizes = [abs(term) for term in terms if term]
    if sizes and min(sizes) < max(sizes) * mp.mpf(10) ** -60:
        raise NoReference
    return total


def _binomial(a, k):
    if max(abs(a), abs(k)) > 1e30:
        raise NoReference
    return mp.binomial(a, k)


FUNCTIONS = {
    "pi": lambda: +mp.pi,
    "add": _add,
    "mul": lambda *factors: mp.fprod(factors),
    "pow": _power,
    "min": min,
    "max": max,
    "abs": abs,
    "log": mp.log,
    "binomial": _binomial,
    "exp": _modest(mp.exp, 1e30),
    "sin": _modest(mp.sin, 1e30),
    "cos": _modest(mp.cos, 1e30),
    "factorial": _modest(mp.factorial, 1e30),
    "loggamma": _modest(mp.loggamma, 1e30),
    "harmonic": _modest(mp.harmonic, 1e30),
    "floor": lambda x: _rounded(mp.floor, x),
    "ceil": lambda x: _rounded(mp.ceil, x),
}


def value(f, **point):
    """The real value of f, or None where it has none."""
    with mp.workdps(120):
        try:
            return _value(f, point)
        except (ZeroDivisionError, ValueError):
            return None


def _value(f, point):
    if f.op == "number":
        return mp.mpf(f.value.numerator) / f.value.denominator
    if f.op == "symbol":
        return mp.mpf(point[f.value])
    if f.op == "sum":
        first, last = int(_value(f.args[1], point)), int(_rounded(mp.floor, _value(f.args[2], point)))
        if last > 400:
            raise NoReference
        return mp.fsum(_value(f.args[0], point | {f.value: k}) for k in range(first, last + 1))
    result = FUNCTIONS[f.op](*(_value(arg, point) for arg in f.args))
    if isinstance(result, mp.mpc) or not mp.isfinite(result):
        raise ValueError
    if result and not abs(result) > 1e-100 and f.op in ("log", "sin", "cos", "loggamma", "binomial"):
        raise NoReference
    return result


def to_mpf(x):
    if not x.is_finite():
        return mp.inf if x > 0 else -mp.inf
    mantissa, exponent = x.man_exp()
    with mp.workdps(120):
        return mp.ldexp(int(mantissa), int(exponent))
