"""Derivatives, and what the shape of a formula shows of its values."""

from growthcheck.formula.tree import (
    MINUS_ONE,
    ONE,
    ZERO,
    Formula,
    Made,
    add,
    call,
    is_whole,
    log,
    mul,
    rebuild,
    substitute,
)


class NotSmooth(Exception):
    """The variable stands under a floor, a sum or the like."""


class Kink(Made):
    """(a, b, p, q): the slope p where a ≤ b, and q elsewhere. Its value is the direction of the jump."""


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
        case (("pow" | "exp" | "factorial" | "gamma" | "binomial"), _):
            return _times(f, logarithmic_derivative(f, x))
        case "log", (u,):
            return logarithmic_derivative(u, x)
        case "loggamma", (u,):
            return _times(call("polygamma", 0, u), derivative(u, x))
        case "harmonic", (u,):
            return _times(call("polygamma", 1, u + 1), derivative(u, x))
        case "polygamma", (k, u):
            return _times(call("polygamma", k + 1, u), derivative(u, x))
        case "sin", (u,):
            return _times(call("cos", u), derivative(u, x))
        case "cos", (u,):
            return _times(MINUS_ONE, call("sin", u), derivative(u, x))
        case "abs", (u,):
            return derivative(call("max", u, -u), x)
        case (("min" | "max"), (a, *others)):
            b = others[0] if len(others) == 1 else call(f.op, *others)
            slopes = derivative(a, x), derivative(b, x)
            return Kink("kink", (a, b, *slopes), -1) if f.op == "min" else Kink("kink", (b, a, *slopes), 1)
    raise NotSmooth


def logarithmic_derivative(f: Formula, x: str) -> Formula:
    """f′/f, in which products and powers have fallen apart."""
    if x not in f.names:
        return ZERO
    match f.op, f.args:
        case "mul", factors:
            return add(*(logarithmic_derivative(g, x) for g in factors))
        case "exp", (u,):
            return derivative(u, x)
        case "pow", (base, k):
            return _times(derivative(k, x), log(base)) + _times(k, logarithmic_derivative(base, x))
        case "gamma", (u,):
            return derivative(call("loggamma", u), x)
        case "factorial", (u,):
            return derivative(call("loggamma", u + 1), x)
        case "binomial", (top, k):
            above, *below = (call("loggamma", u + 1) for u in (top, k, top - k))
            return derivative(add(above, *(-g for g in below)), x)
    return _times(derivative(f, x), f**-1)


def smoothed(f: Formula, x: str) -> Formula:
    """A likeness of f to differentiate, for guessing only: no floors, and a sum's last term for the sum."""
    if x not in f.names:
        return f
    args = tuple(smoothed(arg, x) for arg in f.args)
    if f.op == "sum" and x in args[2].names:
        return substitute(args[0], {f.value: args[2]})
    return args[0] if f.op in ("floor", "ceil") else rebuild(f, args)


def is_positive(f: Formula, names: frozenset[str]) -> bool:
    """Whether the shape of f shows it to be positive when these names are."""
    match f.op:
        case "number":
            return bool(f.value.numerator > 0)
        case "symbol":
            return f.value in names
        case "exp" | "pi" | "euler" | "iterate":
            return True
        case "pow":
            return is_positive(f.args[0], names)
        case "add" | "mul" | "min" | "max" | "ceil" | "factorial" | "gamma" | "harmonic":
            return all(is_positive(arg, names) for arg in f.args)
    return False


def is_integer(f: Formula, names: frozenset[str]) -> bool:
    """Whether the shape of f shows it to be an integer when these names are positive integers."""
    match f.op:
        case "symbol":
            return f.value in names
        case "floor" | "ceil":
            return True
        case "pow":
            return all(is_integer(arg, names) for arg in f.args) and is_positive(f.args[1], names)
        case "add" | "mul" | "min" | "max" | "abs" | "factorial" | "binomial":
            return all(is_integer(arg, names) for arg in f.args)
    return is_whole(f)


def whole_ends(low: Formula, high: Formula, names: frozenset[str]) -> tuple[Formula, Formula]:
    """The first and the last integer from low to high, when these names are positive integers."""
    first, last = (x if is_integer(x, names) else call(op, x) for op, x in (("ceil", low), ("floor", high)))
    return first, last
