"""What is to be optimised or solved: formulas, with the letters that vary in them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Domain, Span
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import Formula
from growthcheck.formula.variables import SAMPLE_SIZE
from growthcheck.language import ranges
from growthcheck.language.letters import each
from growthcheck.language.names import Scope, bare_scope, read_variable, refuse_infinity, require_variable
from growthcheck.language.pieces import Piece, brief
from growthcheck.language.reader import naming, read_comparisons, read_items
from growthcheck.language.subscripts import parts

MOST_VARIABLES = 3
STATEMENT, UNKNOWN = "the statement", "the unknown"
_RELATIONS = ("<", "<=", "=", ">=", ">")


class Problem(NamedTuple):
    """Resolved formulas, the spans of the letters that vary, the inputs as typed, and the domain."""

    formulas: tuple[Formula, ...]
    spans: tuple[Span, ...]
    given: tuple[Given, ...]
    domain: Domain


def read_objective(
    f: object, over: object, let: object, assume: object, var: object, free: object
) -> Problem:
    """A formula, with the ranges over which it is optimised."""
    variable = read_variable(var)
    spans = ranges.read_ranges(over, "over", variable.name)
    keys = [parts(span.name)[0] for span in spans]
    if len(spans) > MOST_VARIABLES:
        raise InputError(f"over: at most {MOST_VARIABLES} letters can vary, and {len(spans)} are given")
    if len(set(keys)) < len(keys):
        raise InputError(f"over: {max(keys, key=keys.count)} is given twice; give each letter one range")
    if parts(variable.name)[0] in keys:
        raise InputError(
            f"over: {variable.name} is the variable, in which the answer is written, and cannot vary as "
            "well; rename it, or name another variable with var (--var)"
        )
    scope = bare_scope(let, assume, var, free, spans)
    scope.adopt(*each(over))
    typed = scope.read(f, "the formula")
    problem = _problem(scope, [typed], spans, "the formula", "over")
    require_variable(_besides(problem), problem.domain, "the formula holds")
    return problem._replace(given=(Given("f", "=", typed), *problem.given))


def read_equation(
    statement: object, unknown: object, let: object, assume: object, var: object, free: object
) -> tuple[Comparison, Problem]:
    """An equation or inequality as typed, and its two sides with the span of the unknown."""
    variable = read_variable(var)
    span = read_unknown(unknown, variable.name)
    if variable != SAMPLE_SIZE and parts(span.name)[0] == parts(variable.name)[0]:
        raise InputError(f"{UNKNOWN} {span.name} cannot be the variable as well; leave var out")
    scope = bare_scope(let, assume, var, free, [span])
    scope.adopt(unknown)
    typed = read_statement(statement, scope)
    problem = _problem(scope, typed.sides, [span], STATEMENT, UNKNOWN)
    letters = _besides(problem)
    if span.name != variable.name:
        require_variable(letters, problem.domain, f"{STATEMENT} holds")
    elif letters and letters.isdisjoint(problem.domain.free):
        listed = brief(", ".join(sorted(letters)))
        raise InputError(
            f"{STATEMENT} holds {listed}, held fixed, and so the solution would be a mere constant. Give "
            f"values with let, or free='{listed}' (--free) for its order in these letters"
        )
    return typed, problem


def read_unknown(unknown: object, variable: str = "n") -> Span:
    span, *others = ranges.read_ranges(unknown, UNKNOWN, variable)
    if others:
        raise InputError(f"solve takes one unknown, and {len(others) + 1} are given")
    return span


def read_statement(statement: object, scope: Scope) -> Comparison:
    """One equation or inequality, with its names unresolved."""
    if isinstance(statement, str):
        items = read_items(statement, STATEMENT, scope.lexicon)
        signs = [item.value for item in items if isinstance(item, Piece)]
        found = [Comparison(items[0], signs[0], items[2])] if len(items) == 3 and len(signs) == 1 else []
    else:
        with naming(STATEMENT):
            found = read_comparisons(statement)
            scope.adopt(statement)
    if len(found) != 1 or found[0].relation not in _RELATIONS:
        raise InputError(
            f"{STATEMENT} '{brief(str(statement))}' must be one equation or inequality: "
            f"two formulas, with one of {', '.join(_RELATIONS)} between them"
        )
    return found[0]


def _problem(scope: Scope, typed: Sequence[Formula], spans: Sequence[Span], name: str, label: str) -> Problem:
    formulas = tuple(scope.resolve(f, name, source=f"{name} {i}") for i, f in enumerate(typed))
    scope.resolve_lets()
    for f in formulas:
        refuse_infinity(f, name, scope.variable.name)
    letters = frozenset(span.name for span in spans)
    for letter in sorted(letters.difference(*(f.names for f in formulas))):
        raise InputError(f"{label}: {name} does not hold {letter}")
    spans = [ranges.resolved(span, partial(scope.resolve, label=label), letters, label) for span in spans]
    domain = scope.domain([*formulas, *(end for span in spans for end in (span.low, span.high))])
    narrowed = []
    for span in spans:
        if span.name != scope.variable.name:
            span, domain = ranges.taken_out(span, domain, span.name, label)
        narrowed.append(ranges.resolved(span, lambda end: end, letters, label))
    return Problem(formulas, tuple(narrowed), scope.lets, domain)


def _besides(problem: Problem) -> frozenset[str]:
    """The letters of a problem that do not vary."""
    ends = (end for span in problem.spans for end in (span.low, span.high))
    held = frozenset(name for f in (*problem.formulas, *ends) for name in f.names)
    return held - {span.name for span in problem.spans}
