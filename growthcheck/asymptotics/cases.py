"""Running a computation for all values of the parameters, and putting the answers together."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import Field, dataclass, fields, is_dataclass, replace
from typing import Any, Generic, TypeVar

from growthcheck.answers.base import Answer, Verdict
from growthcheck.answers.formulas import Growth
from growthcheck.asymptotics.constants.oracle import Impossible, Oracle
from growthcheck.asymptotics.germs.field import Subsequence
from growthcheck.asymptotics.inhabited import is_inhabited
from growthcheck.asymptotics.predicates import is_equivalent
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.regions import Cell, condition, described
from growthcheck.asymptotics.totals.summing import SummingExpander
from growthcheck.asymptotics.work import (
    STEPS_PER_CALL,
    STEPS_PER_QUESTION,
    Exhausted,
    Undecided,
    Undefined,
    allowance,
    spend,
)
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Condition, Domain
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import INFINITY, Formula, nodes

A = TypeVar("A", bound=Answer)
Where = Callable[[Callable[[A], bool]], Condition]
"""Turns a property of answers into the condition under which it holds."""

NO_PARAMETERS = Domain()
MOST_REGIONS = 500
MOST_CASES = 64
_SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
_CONTRADICTION = InputError("the assumptions cannot all hold (a parameter is positive unless assumed real)")
_SHAPE = {"relation", "scale", "term"}
_NO_POINT = say("no such values of the parameters were found, nor was it shown that there are none")
_ASK_FOR_ASSUME = "narrow the parameters with `assume`, or give some of them values with `let`"


@dataclass(frozen=True)
class Leaf(Generic[A]):
    prover: Prover
    answer: A | InputError


Group = tuple[A, list[Leaf[A]]]


def _root(domain: Domain) -> Oracle:
    """The oracle of all fixed letters. No oracle owns a free one, so it cannot pass for a constant."""
    return Oracle(lambda name: name not in domain.free)


def _prover(oracle: Oracle, domain: Domain) -> Prover:
    return Prover(oracle, domain.real, SummingExpander, Subsequence(1 if domain.variable.is_whole else 0))


def _is_assumed(prover: Prover, domain: Domain) -> bool:
    """Enter the prover's region, and keep to the assumptions in it if that can be done."""
    spend(100)
    expander = prover.enter(prover.oracle)
    try:
        for c in domain.assumptions:
            prover.oracle.restrict(expander.germ(c.left - c.right), frozenset(_SIGNS[c.relation]))
    except Impossible:
        return False
    return True


def _leaves(domain: Domain, compute: Callable[[Prover], A], context: Cell) -> Iterator[Leaf[A]]:
    """The answer in each region. What the assumptions alone say is added to the context."""
    root = _root(domain)
    for oracle in root.queue:
        if len(root.queue) > MOST_REGIONS:
            raise Undecided(f"the parameters fall into more than {MOST_REGIONS} regions; {_ASK_FOR_ASSUME}")
        prover = _prover(oracle, domain)
        try:
            excluded = bool(domain.parameters) and not _is_assumed(prover, domain)
        except (Impossible, Undefined):
            continue
        finally:
            if oracle is root:
                context += root.facts[: root.facts.index(root.path[0])] if root.path else root.facts
        if excluded:
            yield Leaf(prover, _CONTRADICTION)
            continue
        try:
            yield Leaf(prover, compute(prover))
        except InputError as error:
            yield Leaf(prover, error)
        except Impossible:
            continue


def _witnessed(groups: list[Group[A]], give_up: Callable[[Sentence], A]) -> list[Group[A]]:
    """The leaves by answer. To list a case is to say that it occurs, so it needs a point, or is unknown."""
    if len(groups) == 1:
        return groups
    found: list[Group[A]] = []
    doubtful: list[Leaf[A]] = []
    for answer, group in groups:
        if any(is_inhabited(next(leaf.prover.under(leaf.prover.oracle).expanders())) for leaf in group):
            found.append((answer, group))
        else:
            doubtful += group
    unknown = replace(give_up(_NO_POINT), **_shared([answer for answer, _ in groups]))
    return found + [(unknown, doubtful)] * bool(doubtful)


def _shared(answers: list[A]) -> dict[str, Any]:
    """The fields on which all agree. A growth's relation means nothing without its order."""
    first = answers[0]
    values = {f.name: getattr(first, f.name) for f in _compared(first)}
    same = {name for name, value in values.items() if all(getattr(other, name) == value for other in answers)}
    if isinstance(first, Growth) and not same >= _SHAPE:
        same -= _SHAPE
    return {name: values[name] for name in same if values[name] not in (None, ())}


def by_cases(
    domain: Domain,
    compute: Callable[[Prover], A],
    give_up: Callable[[Sentence], A],
    summarise: Callable[[A, Where[A]], A] = lambda answer, _: answer,
    coarse: Callable[[A], A] | None = None,
) -> A:
    """The answer for all parameters, in disjoint cases that are merged where they agree.

    `give_up` makes the answer `unknown` from a reason. `summarise` may add to the merged answer.
    `coarse` takes from an answer what is not worth a case of its own.

    >>> from growthcheck.asymptotics import growth, unknown_growth
    >>> from growthcheck.formula.tree import N, symbol
    >>> f = N ** (symbol("a") - 1)
    >>> [case.tends_to for case in by_cases(Domain(("a",)), lambda p: growth(p, f), unknown_growth).cases]
    [0, infinity(), 1]
    """
    context: Cell = []
    try:
        with allowance(STEPS_PER_CALL):
            leaves = list(_leaves(domain, compute, context))
        valid = [leaf for leaf in leaves if not isinstance(leaf.answer, InputError)]
        if not valid:
            raise _refusal(leaves)
        if not domain.parameters:
            assert not isinstance(valid[0].answer, InputError)
            return valid[0].answer
        with allowance(STEPS_PER_CALL):
            groups = _witnessed(_coarsely_grouped(valid, coarse) if coarse else _grouped(valid), give_up)
        with allowance(2 * STEPS_PER_QUESTION):
            cells = described([leaf.prover.oracle.path for leaf in leaves], context)

            def where(chosen: list[Leaf[A]]) -> Condition:
                ids = set(map(id, chosen))
                ours = [cell for leaf, cell in zip(leaves, cells, strict=True) if id(leaf) in ids]
                others = [cell for leaf, cell in zip(leaves, cells, strict=True) if id(leaf) not in ids]
                return condition(ours, others, context)

            cases = tuple(replace(answer, region=where(group), domain=domain) for answer, group in groups)
            merged = replace(
                _agreed(cases), cases=cases, region=None, valid_region=where(valid), domain=domain
            )
            return summarise(
                merged, lambda holds: where([x for a, group in groups if holds(a) for x in group])
            )
    except Undecided as stop:
        crowded = isinstance(stop, Exhausted) and domain.parameters
        return replace(give_up(say(stop.reason, f"; {_ASK_FOR_ASSUME}" if crowded else "")), domain=domain)


def _refusal(leaves: list[Leaf[A]]) -> InputError:
    return InputError(str(next((x.answer for x in leaves if x.answer is not _CONTRADICTION), _CONTRADICTION)))


def _grouped(leaves: list[Leaf[A]], view: Callable[[A], A] = lambda answer: answer) -> list[Group[A]]:
    """The leaves by answer. One on a boundary joins an answer that turns into its own there."""
    groups: dict[A, list[Leaf[A]]] = {}
    for leaf in sorted(leaves, key=lambda leaf: len(leaf.prover.oracle.values)):
        own = leaf.answer
        assert not isinstance(own, InputError)
        own, leaf.prover.oracle.closed = view(own), True
        if own not in groups and leaf.prover.oracle.values:
            own = next((answer for answer in groups if _same(leaf.prover, answer, own)), own)
        groups.setdefault(own, []).append(leaf)
        if len(groups) > MOST_CASES:
            raise Undecided(f"the answer has more than {MOST_CASES} cases; {_ASK_FOR_ASSUME}")
    return list(groups.items())


def _coarsely_grouped(leaves: list[Leaf[A]], coarse: Callable[[A], A]) -> list[Group[A]]:
    """The leaves by what `coarse` leaves of their answers. A group that agrees on more keeps that."""
    groups = [(answer, group, _grouped(group)) for answer, group in _grouped(leaves, coarse)]
    return [(answer, group) if finer[1:] else finer[0] for answer, group, finer in groups]


def _compared(answer: Any) -> list[Field[Any]]:
    return [f for f in fields(answer) if f.compare and f.name not in ("cases", "region", "valid_region")]


def _same(prover: Prover, a: Any, b: Any, *, to_leading_term: bool = False) -> bool:
    """Whether two answers, or parts of them, say the same in a prover's region."""
    if a == b or type(a) is not type(b):
        return bool(a == b)
    if isinstance(a, Formula):
        return _same_formula(prover, a, b, to_leading_term=to_leading_term)
    if isinstance(a, tuple):
        return len(a) == len(b) and all(_same(prover, x, y) for x, y in zip(a, b, strict=True))
    pairs = [(getattr(a, f.name), getattr(b, f.name)) for f in _compared(a)] if is_dataclass(a) else []
    words_first = sorted(pairs, key=lambda pair: not isinstance(pair[0], str))
    return bool(pairs) and all(
        _same(prover, *pair, to_leading_term=isinstance(a, Growth)) for pair in words_first
    )


def _same_formula(prover: Prover, a: Formula, b: Formula, *, to_leading_term: bool) -> bool:
    if INFINITY in (*nodes(a), *nodes(b)):
        return False
    expander = next(prover.expanders())
    with suppress(Undecided):
        return bool(is_equivalent(expander, a, b)) if to_leading_term else expander.signs(a - b) == (0, 0)
    return False


def _agreed(answers: tuple[A, ...]) -> A:
    """One answer with the fields on which all agree, and `depends` or nothing for the others."""
    first = answers[0]
    changes: dict[str, Any] = {}
    for name in (f.name for f in _compared(first)):
        values = tuple(getattr(answer, name) for answer in answers)
        if any(value != values[0] for value in values):
            changes[name] = _depends(name, values)
    if isinstance(first, Growth) and changes.keys() - {"tends_to", "reason"}:
        shapes = {
            (a.relation, a.scale, a.term)
            for a in answers
            if isinstance(a, Growth) and a.relation != "unknown"
        }
        changes |= {"relation": "depends" if len(shapes) > 1 else "unknown", "scale": None, "term": None}
    return replace(first, **changes)


def _depends(name: str, values: tuple[Any, ...]) -> Any:
    if all(isinstance(value, Growth) for value in values):
        return _agreed(values)
    if any(isinstance(value, Growth) for value in values):
        return Growth(relation="depends", tends_to="depends")
    if isinstance(values[0], str) or name in ("tends_to", "quotient"):
        # That an answer depends on the parameters takes two decided values to show.
        word = "depends" if len(set(values) - {"unknown"}) > 1 else "unknown"
        return Verdict(word) if isinstance(values[0], Verdict) else word
    return () if isinstance(values[0], tuple) else None


def sole_prover(domain: Domain = NO_PARAMETERS) -> Prover:
    """A prover that leaves undecided whatever would depend on a parameter."""
    oracle = _root(domain)
    oracle.closed = True
    return _prover(oracle, domain)


def prover_given(domain: Domain, known: Iterable[Comparison]) -> Prover:
    """A `sole_prover` that uses the assumptions and more comparisons, where that takes no case split."""
    prover = sole_prover(domain)
    for comparison in (*domain.assumptions, *known):
        with suppress(Undecided, Undefined):
            _is_assumed(prover, replace(domain, assumptions=(comparison,)))
    return prover.under(prover.oracle)
