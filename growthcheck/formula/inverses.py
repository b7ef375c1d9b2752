"""Undoing the operations around a letter, and taking logarithms apart. Neither checks a sign."""

from growthcheck.formula.tree import ONE, E, Formula, add, exp, is_whole, log, mul, nodes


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


def first_with(u: Formula, x: Formula, level: Formula) -> Formula | None:
    """The whole x at which u = log_b x or u = x^(1/q) reaches a whole level; None for any other u."""
    if (
        u.op == "pow"
        and u.args[0] == x
        and u.args[1].op == "number"
        and is_whole(q := 1 / u.args[1])
        and q.value > 1
    ):
        return level**q
    bases = (g.args[0] for g in nodes(u) if g.op == "log" and is_whole(g.args[0]) and g.args[0].value > 1)
    return next((b**level for b in bases if u == log(x) / log(b)), None)
