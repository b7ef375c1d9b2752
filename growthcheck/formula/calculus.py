"""Derivatives."""

from growthcheck.formula.functions import FUNCTIONS, definition
from growthcheck.formula.tree import (
    ONE,
    ZERO,
    Formula,
    Made,
    add,
    call,
    log,
    mul,
    rebuild,
    substitute,
    symbol,
)


class NotSmooth(Exception):
    """The variable stands under a floor, a sum or the like."""


class Kink(Made):
    """(a, b, p, q): the slope p where a ≤ b, and q elsewhere.

    Its value is the variable of that slope, and the way in which the slope jumps as that variable rises.
    """


def _times(*factors: Formula) -> Formula:
    return ZERO if ZERO in factors else mul(*factors)


def derivative(f: Formula, x: str) -> Formula:
    """df/dx.

    The derivative of a minimum or maximum is a `Kink`, which has no derivative itself.

    >>> from growthcheck.formula.tree import MODEL
    >>> derivative(log(MODEL**3), "m")
    mul(3, pow(m, -1))
    """
    if x not in f.names:
        return ZERO
    match f.op, f.args:
        case "symbol", _:
            return ONE
        case "add", terms:
            return add(*(derivative(t, x) for t in terms))
        case "mul", factors:
            return add(
                *(_times(derivative(g, x), *factors[:i], *factors[i + 1 :]) for i, g in enumerate(factors))
            )
        case "pow", (base, k) if k.op == "number":
            return _times(k, derivative(base, x), base ** (k - 1))
        case "pow", _:
            return _times(f, logarithmic_derivative(f, x))
        case "log", (u,):
            return logarithmic_derivative(u, x)
        case "abs", (u,):
            return derivative(call("max", u, -u), x)
        case (("min" | "max"), (a, *others)):
            b = others[0] if len(others) == 1 else call(f.op, *others)
            slopes = derivative(a, x), derivative(b, x)
            first, second, jump = (a, b, -1) if f.op == "min" else (b, a, 1)
            return Kink("kink", (first, second, *slopes), (symbol(x), jump))
    function = FUNCTIONS.get(f.op)
    if function and function.logarithm:
        return _times(f, logarithmic_derivative(f, x))
    if function and function.slope and not any(x in order.names for order in f.args[:-1]):
        return _times(function.slope(*f.args), derivative(f.args[-1], x))
    if inner := definition(f):
        return derivative(inner, x)
    raise NotSmooth


def logarithmic_derivative(f: Formula, x: str) -> Formula:
    """f′/f, in which products and powers have fallen apart."""
    if x not in f.names:
        return ZERO
    match f.op, f.args:
        case "mul", factors:
            return add(*(logarithmic_derivative(g, x) for g in factors))
        case "pow", (base, k):
            return _times(derivative(k, x), log(base)) + _times(k, logarithmic_derivative(base, x))
    function = FUNCTIONS.get(f.op)
    if function and function.logarithm:
        return derivative(function.logarithm(*f.args), x)
    if inner := definition(f):
        return logarithmic_derivative(inner, x)
    return _times(derivative(f, x), f**-1)


def smoothed(f: Formula, x: str) -> Formula:
    """A likeness of f to differentiate, for guessing only: no floors, and a sum's last term for the sum."""
    if x not in f.names:
        return f
    args = tuple(smoothed(arg, x) for arg in f.args)
    if f.op == "sum" and x in args[2].names:
        return substitute(args[0], {f.value: args[2]})
    return args[0] if f.op in ("floor", "ceil") else rebuild(f, args)
