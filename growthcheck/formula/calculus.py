"""Derivatives."""

from growthcheck.formula.functions import FUNCTIONS, definition
from growthcheck.formula.shape import is_never_negative, is_positive
from growthcheck.formula.tree import (
    ONE,
    ZERO,
    Formula,
    Made,
    Tag,
    Unknown,
    add,
    call,
    is_endless,
    is_whole,
    log,
    mul,
    nodes,
    rebuild,
    substitute,
    symbol,
    with_own_index,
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
        case "integral", _:
            return _by_leibniz(with_own_index(f, frozenset([x])), x)
    function = FUNCTIONS.get(f.op)
    if function and function.logarithm:
        return _times(f, logarithmic_derivative(f, x))
    if function and function.slope and not any(x in order.names for order in f.args[:-1]):
        return _times(function.slope(*f.args), derivative(f.args[-1], x))
    if inner := definition(f):
        return derivative(inner, x)
    raise NotSmooth


def _by_leibniz(f: Formula, x: str) -> Formula:
    """The integrand at the moving ends, and the integral of its own derivative.

    The first needs a continuous integrand. The second can fail at an infinite end or a singularity, as for
    the integral of x/(x² + t²) from t = 0, so it is taken only where the form rules both out.
    """
    (term, first, last), t = f.args, symbol(f.value)
    if term.is_free or any(map(_is_not_given, nodes(term))):
        raise NotSmooth
    slope = ZERO
    for end, side in ((last, ONE), (first, -ONE)):
        if x in end.names:
            derivative(term, f.value)
            slope += _times(side, term.at(t, end), derivative(end, x))
    if x not in term.names:
        return slope
    factors = term.factors
    if is_endless(f) or not all(_is_regular(g, f.value) for g in factors if x in g.names):
        raise NotSmooth
    return slope + Formula("integral", (derivative(term, x), first, last), f.value)


def _is_not_given(f: Formula) -> bool:
    """Whether a node may vary under an integral without showing the variable."""
    origin = f.value.origin if isinstance(f.value, Unknown) else None
    return isinstance(f, Made) or (isinstance(origin, Tag) and origin.per_index)


def _is_regular(f: Formula, t: str) -> bool:
    """Whether f is smooth at every real t, given that its parts without t have values."""
    if t not in f.names or f.op == "symbol":
        return True
    is_natural_power = f.op == "pow" and is_whole(f.args[1]) and f.args[1].value >= 0
    has_positive_base = f.op in ("pow", "log") and _is_above_zero(f.args[0])
    is_smooth = f.op in ("add", "mul", "exp", "sin", "cos", "atan", "erfc")
    return (is_smooth or is_natural_power or has_positive_base) and all(_is_regular(g, t) for g in f.args)


def _is_above_zero(f: Formula) -> bool:
    """Whether f is positive for all real values of its names, as 1 + t² is."""
    terms = f.summands
    return all(map(is_never_negative, terms)) and any(is_positive(term, frozenset()) for term in terms)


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
