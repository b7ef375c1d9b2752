"""Whether a region of the parameters holds a point.

Fourier-Motzkin elimination is exact for linear facts. For the others a point is searched for: parameters
are given rational values until the rest is linear, or lies on a line, where balls find and confirm it.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise

from flint import arb, fmpq

from growthcheck.asymptotics.constants import atoms
from growthcheck.asymptotics.constants.balls import ball
from growthcheck.asymptotics.constants.linear import Fact, extent, related, solvable
from growthcheck.asymptotics.constants.oracle import ONLY, Impossible, Oracle
from growthcheck.asymptotics.expander import Expander
from growthcheck.asymptotics.germs.field import Subsequence
from growthcheck.asymptotics.readback import rational, spell
from growthcheck.asymptotics.ring import Element, term
from growthcheck.asymptotics.work import Exhausted, Undecided, allowance
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import Formula, nodes

STEPS_PER_SEARCH = 40_000
HALVINGS = 48
SHARES = tuple(fmpq(p, q) for p, q in ((1, 2), (1, 4), (3, 4), (1, 11), (10, 11), (1, 1000), (999, 1000)))
FINER_SHARES = sorted(
    {*(fmpq(k, 16) for k in range(1, 16)), *(fmpq(1, 1 + fmpq(4) ** k) for k in range(-12, 13))}
)


def is_inhabited(expander: Expander) -> bool:
    """Whether some values of the parameters are proved to meet all that the world's oracles know."""
    lineage = list(expander.field.oracle.lineage())
    facts = [fact for oracle in lineage for fact in oracle.facts]
    if all(_is_linear(fact.form) for fact in facts):
        return bool(solvable(facts))
    values = {name: value for oracle in lineage for name, value in oracle.values.items()}
    with suppress(Undecided, Impossible), allowance(STEPS_PER_SEARCH):
        return _has_point(expander, _given(expander, facts, values))
    return False


def _is_linear(form: Element) -> bool:
    """Whether each term is a rational multiple of a parameter, or a constant."""
    return all(atoms.is_parameter(monomial) or not term(monomial).parameters for monomial in form.terms)


def _given(expander: Expander, facts: list[Fact], values: Mapping[str, Formula]) -> list[Fact]:
    """What the facts say of the other parameters once some have these values."""
    oracle = Oracle(lambda _: True)
    oracle.closed, oracle.values = True, dict(values)
    there = Expander(oracle, Subsequence(), expander.real)
    for fact in facts:
        oracle.restrict(there.germ(spell(fact.form)), fact.signs)
    for name in values.keys() - expander.real:
        oracle.restrict(there.germ(values[name]), ONLY[1])
    return oracle.facts


def _has_point(expander: Expander, facts: list[Fact]) -> bool:
    bent = [fact.form for fact in facts if not _is_linear(fact.form)]
    if not bent:
        return bool(solvable(facts))
    group = related(facts, bent[0].parameters)
    if len(group) < len(facts):
        return _has_point(expander, group) and _has_point(expander, [f for f in facts if f not in group])
    names = sorted({name for fact in facts for name in fact.form.parameters})
    if len(names) == 1 and _has_point_on_line(
        facts, atoms.parameter(names[0], real=names[0] in expander.real)
    ):
        return True
    name = max(names, key=lambda name: sum(name in form.parameters for form in bent))
    for value in _spread(facts, atoms.parameter(name, real=name in expander.real), SHARES):
        try:
            if _has_point(expander, _given(expander, facts, {name: rational(value)})):
                return True
        except Exhausted:
            raise
        except (Undecided, Impossible):
            continue
    return False


def _spread(facts: list[Fact], x: Element, shares: tuple[fmpq, ...] | list[fmpq]) -> list[fmpq]:
    """Points of the interval that the facts, read as linear, leave to x; and then its ends."""
    low, high = extent(facts, x)

    def at(t: fmpq) -> fmpq:
        if low is not None and high is not None:
            return low + t * (high - low)
        rise = t / (1 - t)
        return low + rise if low is not None else high - 1 / rise if high is not None else rise - 1 / rise

    return list(dict.fromkeys([*map(at, shares), *(end for end in (low, high) if end is not None)]))


def _has_point_on_line(facts: list[Fact], x: Element) -> bool:
    """A point is tried on a grid, and beside and at each place where a form changes sign."""
    (atom,) = x.atoms()

    def holds(fact: Fact, place: arb) -> bool:
        value = ball(fact.form, {atom: place})
        return (value > 0 and 1 in fact.signs) or (value < 0 and -1 in fact.signs)

    def brackets(form: Element) -> Iterator[tuple[arb, arb]]:
        for left, right in pairwise(grid):
            side = ball(form, {atom: left})
            if side * ball(form, {atom: right}) < 0:
                for _ in range(HALVINGS):
                    middle = (left + (right - left) * arb(fmpq(5, 11))).mid()
                    left, right = (middle, right) if side * ball(form, {atom: middle}) > 0 else (left, middle)
                yield left, right

    def is_root(form: Element, left: arb, right: arb) -> bool:
        is_continuous = all(g.op != "floor" for g in nodes(spell(form)))
        sides = ball(form, {atom: left}) * ball(form, {atom: right})
        return is_continuous and sides < 0 and ball(form, {atom: left.union(right)}).is_finite()

    with working_precision(128):
        grid = [arb(q) for q in sorted(_spread(facts, x, FINER_SHARES)) if q > 0 or not atom.positive]
        equations = [fact for fact in facts if fact.signs == ONLY[0]]
        if not equations:
            beside = (end for fact in facts for bracket in brackets(fact.form) for end in bracket)
            return any(
                all(holds(fact, place) for fact in facts) for places in (grid, beside) for place in places
            )
        form = equations[0].form
        others = [fact for fact in facts if fact.form.key != form.key or 0 not in fact.signs]
        return any(
            is_root(form, left, right) and all(holds(fact, left.union(right)) for fact in others)
            for left, right in brackets(form)
        )
