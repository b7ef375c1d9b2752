"""An equation or inequality about a schedule, read together with its unknown."""

from dataclasses import replace
from typing import NamedTuple

from growthcheck.checking.naming import PRINTED, QUANTITIES
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Domain, Span
from growthcheck.formula.tree import FREE_COMPARATOR, MODEL, NATURALS, N, symbol
from growthcheck.language import ranges
from growthcheck.language.names import Scope, refuse_infinity
from growthcheck.language.problems import STATEMENT, UNKNOWN, read_statement, read_unknown
from growthcheck.language.subscripts import COMPARATOR, INPUTS, parts
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.reading import extended, later_scope


class Equation(NamedTuple):
    """The statement as `typed` and resolved, the span of the unknown, and the domain without it.

    In the resolved sides the quantities, and the inputs M, K, delta and m, are symbols of those names.
    """

    typed: Comparison
    resolved: Comparison
    span: Span
    domain: Domain


def read_equation(inputs: Inputs, statement: object, unknown: object) -> Equation:
    span, scope = read_unknown(unknown), later_scope(inputs)
    span = _checked(span, inputs, scope)
    scope.lexicon = scope.lexicon._replace(known=scope.lexicon.known | {span.name, *QUANTITIES})
    scope.adopt(unknown)
    typed = read_statement(statement, scope)
    ends = ranges.resolved(span, lambda end: scope.resolve(end, UNKNOWN), frozenset({span.name}), UNKNOWN)
    standing = _leave_standing(inputs, scope, span.name)
    left, right = (
        scope.resolve(f, STATEMENT, f"{STATEMENT} {i}").at(FREE_COMPARATOR, MODEL)
        for i, f in enumerate(typed.sides)
    )
    for side in (left, right):
        refuse_infinity(side, STATEMENT)
    held = (left.names | right.names | ends.low.names | ends.high.names) - standing
    _require_unknown(span.name, left.names | right.names, standing, inputs)
    domain = extended(inputs, scope, held)
    if span.name != N.value:
        letter = FREE_COMPARATOR.value if span.name == MODEL.value else span.name
        ends, domain = ranges.taken_out(ends, domain, letter, UNKNOWN)
    return Equation(typed, Comparison(left, typed.relation, right), ends, domain)


def _checked(span: Span, inputs: Inputs, scope: Scope) -> Span:
    """The span under the schedule's spelling of its letter, if that letter can vary."""
    key = parts(span.name)[0]
    if key in INPUTS and scope.meanings.get(key) != symbol(key):
        raise InputError(f"{UNKNOWN} {key} is an input; to solve for it, give it as 'free'")
    if key in scope.lexicon.defined:
        raise InputError(f"{UNKNOWN} {span.name} has a value, given with let; drop that to solve for it")
    if key in inputs.variables - NATURALS or key in set(QUANTITIES) - INPUTS:
        raise InputError(
            f"{UNKNOWN} is n, m, a letter or an input given as 'free', and {key} is none of them"
        )
    if key in ranges.COUNTS and not span.whole:
        raise InputError(f"{UNKNOWN} {key} is a whole number; write its range as {key} in 1..100")
    scope.absent.pop(key, None)
    return replace(span, name=scope.spelled(span.name))


def _leave_standing(inputs: Inputs, scope: Scope, unknown: str) -> frozenset[str]:
    """Make the names of the quantities and of the inputs stand for themselves, and say which they are."""
    own = {*inputs.domain.parameters, *inputs.domain.free, *scope.lexicon.defined, unknown}
    names = {*QUANTITIES, *(INPUTS & scope.meanings.keys())} - scope.lexicon.defined - (own - INPUTS)
    scope.meanings.update({name: symbol(name) for name in names})
    scope.meanings.update({letter: symbol(name) for letter, name in PRINTED.items() if letter not in own})
    if COMPARATOR in scope.meanings or unknown == MODEL.value:
        scope.meanings[COMPARATOR] = FREE_COMPARATOR
    return frozenset(names)


def _require_unknown(unknown: str, held: frozenset[str], standing: frozenset[str], inputs: Inputs) -> None:
    in_inputs = NATURALS.union(*(f.names for f in inputs.filled.values()))
    if unknown not in held and not (held & standing and unknown in in_inputs):
        raise InputError(f"{UNKNOWN}: {STATEMENT} does not hold {unknown}, nor does anything that it names")
    for own in sorted(held & inputs.variables - NATURALS):
        raise InputError(
            f"{STATEMENT} cannot hold {own}, which is the penalty's own variable; use another letter"
        )
    if MODEL.value in held and unknown != MODEL.value and inputs.comparator is None:
        raise InputError(f"{STATEMENT} holds m, which has no value; give the comparator m, or solve for m")
