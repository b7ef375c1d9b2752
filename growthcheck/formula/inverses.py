"""Undoing the operations around a letter, and taking logarithms apart. Neither checks a sign."""

from growthcheck.formula.tree import ONE, E, Formula, add, exp, log, mul


def isolated(f: Formula, value: Formula, x: Formula) -> Formula | None:
    """The x at which f has this value, if x stands in one place of f.

    >>> from growthcheck.formula.tree import N, symbol
    >>> isolated(log(2 * symbol("x")), N, symbol("x"))
    mul(1/2, exp(n))
    """
    if f == x:
        return value
    inner, others = [g for g in f.args if g.holds(x)], [g for g in f.args if not g.holds(x)]
    if len(inner) != 1:
        return None
    match f.op:
        case "add":
            undone = value - add(*others)
        case "mul":
            undone = value / mul(*others)
        case "pow":
            undone = value ** (1 / others[0]) if f.args[0].holds(x) else log(value) / log(others[0])
        case "log":
            undone = exp(value)
        case "exp":
            undone = log(value)
        case _:
            return None
    return isolated(inner[0], undone, x)


def log_parts(f: Formula) -> list[tuple[Formula, Formula]]:
    """Pairs (k, b) such that f is the product of the b^k."""
    if f.op == "mul":
        return [part for g in f.args for part in log_parts(g)]
    if f.op == "pow":
        return [(f.args[1], f.args[0])]
    return [(f.args[0], E)] if f.op == "exp" else [(ONE, f)]


def expanded_log(f: Formula) -> Formula:
    """log f as a sum, where the bases among its `log_parts` are positive."""
    return add(*(k if b == E else k * log(b) for k, b in log_parts(f)))
