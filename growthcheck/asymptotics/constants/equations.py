"""Solving the equation of a boundary case for one of its parameters."""

from contextlib import suppress

from growthcheck.asymptotics.constants import atoms, ranges
from growthcheck.asymptotics.constants.oracle import Oracle
from growthcheck.asymptotics.ring import EMPTY, ZERO, Atom, Element, collect, term
from growthcheck.asymptotics.work import Undecided

_INVERTIBLE = ("parameter", "exp", "base")


def is_linear(form: Element) -> bool:
    return all(not monomial or atoms.is_parameter(monomial) for monomial in form.terms)


def _root(oracle: Oracle, form: Element, name: str) -> tuple[Atom, Element] | None:
    """The root of a form that is linear in the parameter or in its logarithm, or has two terms in it."""
    groups = collect(form, lambda atom: name in atom.parameters)
    variables = [variable for variable in groups if variable]
    atom = atoms.sole_atom(variables[0]) if len(variables) == 1 else None
    if atom is not None and atom.kind in ("parameter", "log"):
        value = -groups.get(EMPTY, ZERO) * ranges.power(oracle, groups[variables[0]], -1)
        return (
            (atom, value)
            if atom.kind == "parameter"
            else _root(oracle, atom.args[0] - atoms.exp(value), name)
        )
    if len(groups) == 2 and all(a.positive and a.kind in _INVERTIBLE for v in variables for a, _ in v):
        (x, p), (y, q) = groups.items()
        level = ranges.log(oracle, -q * ranges.power(oracle, p, -1))
        logs = atoms.positive_log(term(x)) - atoms.positive_log(term(y))
        return _root(oracle, logs - level, name)
    return None


def solve(oracle: Oracle, form: Element) -> tuple[Atom, Element] | None:
    """One of the oracle's parameters, and its value where the form is zero: the simplest such value."""
    roots = []
    for name in sorted(filter(oracle.owns, form.parameters), reverse=True):
        with suppress(Undecided), oracle.closing():
            roots.append(_root(oracle, form, name))
    return min(filter(None, roots), key=lambda root: not is_linear(root[1]), default=None)
