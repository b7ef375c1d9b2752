"""The functions of the language, each in one record."""

from growthcheck.formula.functions.defined import DEFINED
from growthcheck.formula.functions.primitive import ELEMENTARY, SPECIAL
from growthcheck.formula.functions.record import Function
from growthcheck.formula.tree import Formula, transform

FUNCTIONS: dict[str, Function] = {function.name: function for function in (*ELEMENTARY, *SPECIAL, *DEFINED)}


def definition(f: Formula) -> Formula | None:
    """The outermost function of f in terms of others, if it is defined by them."""
    function = FUNCTIONS.get(f.op)
    return function.definition(*f.args) if function and function.definition else None


def unfolded(f: Formula) -> Formula:
    """f in the functions that have no definition."""
    return transform(f, lambda g: unfolded(inner) if (inner := definition(g)) else g)


def opened(f: Formula) -> Formula:
    """f ready to be differentiated: unfolded, but for the functions that declare their slopes."""

    def rule(g: Formula) -> Formula:
        inner = definition(g)
        return opened(inner) if inner and not FUNCTIONS[g.op].slope else g

    return transform(f, rule)
