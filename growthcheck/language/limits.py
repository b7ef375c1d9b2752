"""How large an input may be. Each limit lies well above real use, and is refused by name."""

from collections.abc import Mapping

from growthcheck.errors import InputError
from growthcheck.formula.tree import ZERO, Formula, height_bits, is_whole, nodes

CHARACTERS = 50_000
DIGITS = 20_000
BRACKETS = 100
# Two operations a bracket, as in log(1 + log(1 + …)), and still inside Python's recursion limit.
DEPTH = 210
SIZE = 20_000
DEFINITIONS = 100
_BITS_A_NODE = 16


def check_size(size: int) -> None:
    if size > SIZE:
        raise InputError(f"too large: written out in full, it passes the limit of {SIZE:,} operations")


def check_digits(count: float) -> None:
    if count > DIGITS:
        raise InputError(f"a number is too long: the limit is {DIGITS:,} digits")


def weight(f: Formula) -> int:
    """The size of f, in which a long number counts as many nodes."""
    check_size(f.size)
    rationals = (node.value for node in nodes(f) if node.op == "number")
    return f.size + sum(height_bits(r) // _BITS_A_NODE for r in rationals)


def check_expansion(f: Formula, values: Mapping[str, Formula]) -> None:
    """Refuse a substitution that would be too large, before it is made."""
    weights = {name: weight(value) for name, value in values.items()}
    check_size(sum(weights.get(node.value, 1) if node.op == "symbol" else 1 for node in nodes(f)))


def checked(f: Formula) -> Formula:
    """f, if it is within the limits on size and depth, and does not plainly divide by zero."""
    check_size(f.size)
    if any(g.op == "pow" and g.args[0] == ZERO and is_whole(g.args[1]) for g in nodes(f)):
        raise InputError("division by zero")
    if f.size <= DEPTH:
        return f
    level = [f]
    for _ in range(DEPTH):
        level = [arg for node in level for arg in node.args]
    if level:
        raise InputError(f"operations are nested more than {DEPTH} deep, which is the limit")
    return f
