"""Solving the equation of a boundary case for one of its parameters."""

from collections.abc import Callable

from growthcheck.asymptotics.constants import atoms
from growthcheck.asymptotics.constants.balls import logarithmic
from growthcheck.asymptotics.ring import EMPTY, ZERO, Atom, Element, collect


def is_linear(form: Element) -> bool:
    return all(len(m) <= 1 and all(a.kind == "parameter" and k == 1 for a, k in m) for m in form.terms)


def _root(form: Element, name: str) -> tuple[Atom, Element] | None:
    """The root of a form that is linear in the parameter, or in its logarithm, with a slope of plain sign."""
    groups = collect(form, lambda atom: name in atom.parameters)
    rest = groups.pop(EMPTY, ZERO)
    if len(groups) != 1:
        return None
    ((variable, slope),) = groups.items()
    atom, side = atoms.sole_atom(variable), atoms.evident_sign(slope)
    if atom is None or not side:
        return None
    value = rest * atoms.positive_power(slope * side, -1) * -side
    if atom.kind == "log":
        return _root(atom.args[0] - atoms.exp(value), name)
    return (atom, value) if atom.kind == "parameter" else None


def solve(form: Element, allowed: Callable[[str], bool]) -> tuple[Atom, Element] | None:
    """A parameter and its value where the form is zero: the simplest value, of the last parameter."""
    forms = [f for f in (form, logarithmic(form)) if f is not None]
    names = sorted(filter(allowed, form.parameters), reverse=True)
    roots = [root for f in forms for name in names if (root := _root(f, name))]
    return min(roots, key=lambda root: not is_linear(root[1]), default=None)
