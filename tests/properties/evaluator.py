"""Formulas in Python's syntax, evaluated on mpmath's intervals. Nothing here comes from the package."""

import ast
import math
import operator
from contextlib import contextmanager
from functools import cache

from mpmath import iv, mp

LARGEST_EXACT_BITS, MOST_TERMS = 6000, 2500
STIRLING_FROM, STIRLING_TERMS = 1000, 12

# For each summand f(k), an F with F(k) − F(k − 1) = f(k). `within(x)` is an error of size at most x.
ANTIDIFFERENCES = {
    "k": "k*(k + 1)/2",
    "k ** 3": "(k*(k + 1)/2)**2",
    "1 / k": "harmonic(k)",
    "log(k)": "loggamma(k + 1)",
    "2 ** k": "2**(k + 1)",
    "k * 3 ** k": "(2*k - 1)*3**(k + 1)/4",
    "k / 2 ** k": "-(k + 2)/2**k",
    "1 / (k * (k + 1))": "-1/(k + 1)",
    "k * factorial(k)": "factorial(k + 1)",
    "harmonic(k)": "(k + 1)*harmonic(k) - k",
    "log(1 + 1 / k)": "log(k + 1)",
    "(2 + (-1) ** k) * k": "k*(k + 1) + (-1)**k*(2*k + 1)/4",
    "sqrt(k)": "2*k**(3/2)/3 + sqrt(k)/2 + 1/(24*sqrt(k)) + within(k**(-5/2)/1000)",
    "1 / k ** 2": "-1/k + 1/(2*k**2) - 1/(6*k**3) + within(1/(30*k**5))",
}


class OutOfReach(Exception):
    """The value is too large to hold, or the working precision does not determine it."""


@contextmanager
def precision(bits):
    saved = iv.prec, mp.prec
    iv.prec = mp.prec = bits
    try:
        yield
    finally:
        iv.prec, mp.prec = saved


def ends(x):
    return tuple(map(mp.make_mpf, x._mpi_))


def size(x):
    return max(map(abs, ends(x)))


def within(x):
    return iv.mpf([-size(x), size(x)])


def positive(x):
    if ends(x)[0] <= 0:
        raise OutOfReach
    return x


def whole(x):
    """x as an int, if it is exactly one and of a moderate size."""
    low, high = ends(x)
    return int(low) if low == high and mp.mag(low) < LARGEST_EXACT_BITS and mp.isint(low) else None


def exp(x):
    (low, high), reach = ends(x), mp.ldexp(1, iv.prec)
    if high > reach:
        raise OutOfReach
    if low < -reach:
        return iv.mpf([0, ends(exp(iv.mpf(max(high, -reach))))[1]])
    return iv.mpf([ends(exp_at(low))[0], ends(exp_at(high))[1]]) if high - low > 1 else exp_at(x)


def exp_at(x):
    """exp of a narrow interval, reduced by a power of two: mpmath is slow on huge whole arguments."""
    x = iv.mpf(x)
    doublings = int(ends(x)[0] / mp.ln2) if size(x) > 100 else 0
    rest = x - doublings * iv.ln2
    if size(rest) > 1000:
        raise OutOfReach
    return iv.exp(rest) * iv.mpf(mp.ldexp(1, doublings))


def log(x):
    return iv.log(positive(x))


def divide(x, y):
    positive(abs(y))
    return x / y


def power(base, exponent):
    k = whole(exponent)
    if whole(base) == -1:
        return iv.mpf([-1, 1] if k is None else (-1) ** (k % 2))
    if k is not None and abs(k) < 10**4:
        return base**k if k >= 0 else divide(iv.mpf(1), base**-k)
    if ends(base) == (0, 0) and ends(exponent)[0] > 0:
        return base
    return exp(exponent * log(base))


def sqrt(x):
    return x if size(x) == 0 else iv.sqrt(positive(x))


def periodic(function):
    return lambda x: function(x) if mp.mag(size(x)) < iv.prec else iv.mpf([-1, 1])


def endwise(function):
    """A non-decreasing function of real numbers, as one of intervals."""
    return lambda *xs: iv.mpf([function(*side) for side in zip(*map(ends, xs), strict=True)])


def with_remainder(terms):
    """The sum of an enveloping series, whose error is less than the first term left out."""
    return sum(terms[:-1]) + within(terms[-1])


def bernoulli_terms(x):
    """The pairs j, B(j)/x^j for even j."""
    return [(j, iv.mpf(p) / q / x**j) for j in range(2, 2 * STIRLING_TERMS, 2) for p, q in [mp.bernfrac(j)]]


def loggamma(x):
    low, high = ends(positive(x))
    if low < 1:
        return loggamma(x + 1) - log(x)
    if low < STIRLING_FROM:
        with precision(200):
            return iv.mpf(mp.loggamma(+low)) + within(log(x + 2) * (high - low) + iv.mpf(2) ** -170)
    series = with_remainder([x * term / (j * (j - 1)) for j, term in bernoulli_terms(x)])
    return (x - 0.5) * log(x) - x + log(2 * iv.pi) / 2 + series


def gamma(x):
    k = whole(x)
    return iv.mpf(math.factorial(k - 1)) if k and 0 < k < STIRLING_FROM else exp(loggamma(x))


def harmonic(x):
    if size(x) < 50:
        return harmonic(x + 50) - sum(1 / (x + j) for j in range(1, 51))
    return log(x) + iv.euler + 1 / (2 * x) - with_remainder([term / j for j, term in bernoulli_terms(x)])


def binomial(top, k):
    if whole(top) is not None and whole(k) is not None and whole(k) > whole(top) >= 0:
        return iv.mpf(0)
    return exp(loggamma(top + 1) - loggamma(k + 1) - loggamma(top - k + 1))


def zeta(s):
    with precision(200):
        return iv.mpf(mp.zeta(ends(s)[0])) + within(iv.mpf(2) ** -180)


FUNCTIONS = {
    "exp": exp,
    "log": log,
    "sqrt": sqrt,
    "sin": periodic(iv.sin),
    "cos": periodic(iv.cos),
    "abs": abs,
    "floor": endwise(mp.floor),
    "ceil": endwise(mp.ceil),
    "ceiling": endwise(mp.ceil),
    "min": endwise(min),
    "max": endwise(max),
    "gamma": gamma,
    "loggamma": loggamma,
    "factorial": lambda x: gamma(x + 1),
    "harmonic": harmonic,
    "binomial": binomial,
    "zeta": zeta,
    "within": within,
}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: divide,
    ast.Pow: power,
}
CONSTANTS = {"pi": iv.pi, "E": iv.e, "EulerGamma": iv.euler}


@cache
def parsed(text):
    return ast.parse(text, mode="eval").body


def evaluate(text, **values):
    """An interval that holds the formula's value, at the working precision."""
    return value_of(parsed(text), {name: iv.mpf(x) for name, x in values.items()})


def value_of(node, values):
    match node:
        case ast.Constant(value=number):
            return iv.mpf(number)
        case ast.Name(id=name):
            return values[name] if name in values else +CONSTANTS[name]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -value_of(operand, values)
        case ast.BinOp(left=left, op=op, right=right):
            return OPERATORS[type(op)](value_of(left, values), value_of(right, values))
        case ast.Call(func=ast.Name(id="sum" | "Sum"), args=[summand, ast.Tuple(elts=[index, *limits])]):
            return finite_sum(summand, index.id, *(value_of(end, values) for end in limits), values)
        case ast.Call(func=ast.Name(id=name), args=args):
            return FUNCTIONS[name.lower()](*(value_of(arg, values) for arg in args))
    raise NotImplementedError(ast.unparse(node))


def added_up(summand, index, first, last, values):
    if first is None or last is None or last - first > MOST_TERMS:
        raise OutOfReach
    return sum((value_of(summand, values | {index: iv.mpf(k)}) for k in range(first, last + 1)), iv.mpf(0))


def finite_sum(summand, index, first, last, values):
    """The first terms one by one, and the rest by the summand's antidifference if it has one."""
    antidifference = ANTIDIFFERENCES.get(ast.unparse(summand))
    if antidifference is None:
        return added_up(summand, index, whole(first), whole(last), values)
    if whole(first) is None or whole(first) > 20:
        return evaluate(antidifference, k=last) - evaluate(antidifference, k=first - 1)
    head = added_up(summand, index, whole(first), 21, values)
    return head + evaluate(antidifference, k=last) - evaluate(antidifference, k=21)
