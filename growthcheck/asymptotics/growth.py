"""The growth of a formula: the strongest relation that holds in every world, and its limit."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from growthcheck.answers.base import Verdict
from growthcheck.answers.formulas import Expansion, Growth
from growthcheck.asymptotics.expander import Expander, is_quotable
from growthcheck.asymptotics.germs.envelope import ends
from growthcheck.asymptotics.germs.field import Field, Subsequence, Term
from growthcheck.asymptotics.germs.leading import lead
from growthcheck.asymptotics.predicates import is_big_o, sizes, vanishes
from growthcheck.asymptotics.prover import Findings, Prover
from growthcheck.asymptotics.readback import FAR, spell, spell_constant
from growthcheck.asymptotics.ring import Atom, Role, term
from growthcheck.asymptotics.unknowns import attained, choices, is_hidden, varies
from growthcheck.asymptotics.work import (
    LONGEST_QUOTE,
    STEPS_PER_QUESTION,
    Undecided,
    Unsteady,
    allowance,
    attempt,
)
from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.functions import unfolded
from growthcheck.formula.inverses import first_with
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import (
    BINDERS,
    INFINITY,
    MINUS_ONE,
    ZERO,
    Formula,
    N,
    add,
    log,
    nodes,
    number,
    symbol,
)

MINUS_INFINITY = -INFINITY
_ROUGH = ("sin", "cos", "floor", "ceil", *BINDERS)


class End(NamedTuple):
    """One side of an enclosure: coefficient·scale, times a factor that cannot be shown to users.

    That factor holds hidden constants or unnamed functions; `tilt` is 1 if it tends to infinity, −1 if
    it tends to zero, and 0 if there is none.
    """

    sign: int
    coefficient: Formula
    scale: Formula
    tilt: int
    limit: Formula


NOUGHT = End(0, ZERO, ZERO, 0, ZERO)


class Shape(NamedTuple):
    """A sequence in one world. It is `erratic` if a bounded symbol stands in an exponent."""

    low: End
    high: End
    erratic: bool


def _is_veiled(atom: Atom) -> bool:
    scale = atom.scale
    if atom.parameters and any(map(is_hidden, atom.parameters)):
        return True
    if scale is not None and abs(scale.rank) > FAR // 2:
        return True
    inner = scale.log if atom.role is Role.POWER and scale else atom.args[0] if scale else None
    return inner is not None and any(map(_is_veiled, inner.atoms()))


def _end(field: Field, t: Term | None) -> End:
    if t is None:
        return NOUGHT
    veiled = frozenset([factor for factor in t.monomial if _is_veiled(factor[0])])
    sign, size, coefficient = (
        field.sign(t.coefficient),
        field.compare(t.monomial),
        spell_constant(t.coefficient),
    )
    limit = ZERO if size < 0 else coefficient if size == 0 else INFINITY if sign > 0 else MINUS_INFINITY
    try:
        return End(sign, coefficient, spell(term(t.monomial - veiled)), field.compare(veiled), limit)
    except Undecided:
        return End(sign, coefficient, number(1), size, limit)


def _shape(f: Formula, expander: Expander) -> Shape:
    germ = expander.germ(f)
    low, high = ends(expander.field, germ)
    erratic = bool(germ.wobbles) and any(atom.role is Role.POWER and atom.wobbles for atom in germ.atoms())
    first = _end(expander.field, low)
    return Shape(first, first if high is low else _end(expander.field, high), erratic)


def _witnessed_shape(
    is_witness: Callable[[Expander], bool], f: Formula, expander: Expander
) -> tuple[Shape, bool] | None:
    """The shape of f if the world holds an allowed sequence, and whether its limit varies in that world."""
    shape = _shape(f, expander)
    if not is_witness(expander):
        return None
    limit = shape.low.limit
    hidden = filter(is_hidden, limit.names) if limit == shape.high.limit else ()
    return shape, any(_moves_with(expander, limit, name) for name in hidden)


def _moves_with(expander: Expander, limit: Formula, name: str) -> bool:
    with suppress(NotSmooth, Undecided), expander.field.oracle.closing():
        is_free = all(
            fact.signs != {0} or name not in fact.form.parameters for fact in expander.field.oracle.path
        )
        return is_free and expander.signs(derivative(limit, name)) in ((1, 1), (-1, -1))
    return False


def _extreme(prover: Prover, bounds: list[End], side: int) -> tuple[Formula, bool] | None:
    """The greatest (side 1) or least (−1) scale among the ends, and whether all stay strictly inside it."""
    if not bounds or any(end.tilt == side for end in bounds):
        return None
    expander = next(prover.expanders())
    scale, strict = bounds[0].scale, True
    for end in bounds:
        order = 0 if end.scale == scale else side * sizes(expander, end.scale / scale)[0]
        if order > 0:
            scale, strict = end.scale, True
        if order >= 0:
            strict = strict and end.tilt != 0
    return scale, strict


def _limit(prover: Prover, values: Iterable[Formula]) -> Formula | str:
    first, *others = dict.fromkeys(values)
    return first if not varies(first) and all(_order(prover, first, x) == 0 for x in others) else "unknown"


def _order(prover: Prover, a: Formula, b: Formula) -> int | None:
    """The sign of a − b for two limits, if it has just one."""
    heights = [1 if x == INFINITY else -1 if x == MINUS_INFINITY else 0 for x in (a, b)]
    if any(heights):
        return (heights[0] > heights[1]) - (heights[0] < heights[1])
    least, most = prover.signs(a - b)
    return least if least == most else None


def _merged(prover: Prover, found: list[Shape | None]) -> Growth:
    shapes = [shape for shape in found if shape]
    if len(shapes) < len(found):
        return Growth(relation="unknown")
    both = list(dict.fromkeys(end for shape in shapes for end in (shape.low, shape.high)))
    first, limit = both[0], _limit(prover, [end.limit for end in both])
    if both == [NOUGHT]:
        return Growth(relation="zero", term=ZERO, tends_to=ZERO)
    if len(both) == 1 and not first.tilt and not varies(first.coefficient):
        return Growth(relation="~", scale=first.scale, term=first.coefficient * first.scale, tends_to=limit)
    upper = _extreme(prover, [end for end in both if end.sign], 1)
    one_sign = all(shape.low.sign == shape.high.sign != 0 for shape in shapes)
    lower = _extreme(prover, [s.low if s.low.sign > 0 else s.high for s in shapes], -1) if one_sign else None
    if upper and lower and not upper[1] and not lower[1] and _is_level(prover, upper[0], lower[0]):
        if not any(end.tilt or varies(end.coefficient) for end in both) and all(
            _is_equivalent(prover, end, first) for end in both[1:]
        ):
            return Growth(
                relation="~", scale=first.scale, term=first.coefficient * first.scale, tends_to=limit
            )
        return Growth(relation="Theta", scale=upper[0], tends_to=limit)
    if upper:
        return Growth(relation="o" if upper[1] else "O", scale=upper[0], tends_to=limit)
    if lower:
        return Growth(relation="omega" if lower[1] else "Omega", scale=lower[0], tends_to=limit)
    return Growth(relation="unknown", tends_to=limit)


def _is_equivalent(prover: Prover, a: End, b: End) -> bool:
    """Scales of one order may differ by a constant factor, so equal coefficients do not suffice."""
    ratio = a.coefficient * a.scale / (b.coefficient * b.scale)
    return all(prover.survey(lambda expander: vanishes(expander, ratio - 1)))


def _is_level(prover: Prover, a: Formula, b: Formula) -> bool:
    return a == b or sizes(next(prover.expanders()), a / b) == (0, 0)


def _enclosure(prover: Prover, f: Formula) -> tuple[Growth, bool, Undecided | None]:
    """The growth as far as covering worlds show it, whether f is erratic, and what stopped an expansion."""
    question = partial(_shape, f)
    shapes = prover.survey(question)
    prover.check_defined(question)
    found, stop = _merged(prover, shapes), shapes.stop
    if found.relation not in ("~", "zero"):
        classes, complete = prover.classes(question)
        finer = Findings.joined(classes.values())
        stop = finer.stop or stop
        if complete and prover.everywhere not in classes and all(finer):
            found, shapes = _merged(prover, finer), finer
    return found, any(shape and shape.erratic for shape in shapes), stop


def _describe(along: Subsequence) -> Sentence:
    residue = say(N, f" ≡ {along.residue} (mod {along.modulus})")
    residue = residue if 1 < along.modulus < 10**6 else say("a residue class")
    if along.phase is None:
        return residue
    within = say(residue, " with ") if along.modulus > 1 else say("the points with ")
    return say(within, "the fractional part of ", along.phase, " near ", number(along.angle))


Witness = tuple[Sentence, Formula, Formula]
"""A name, and two bounds on the limit points."""


def _parted(prover: Prover, witnesses: Iterable[Witness]) -> tuple[Witness, Witness] | None:
    """Two witnesses that have no limit point in common."""
    seen: dict[tuple[Formula, Formula], Witness] = {}
    for new in witnesses:
        for old in seen.values():
            if _order(prover, old[2], new[1]) == -1 or _order(prover, old[1], new[2]) == 1:
                return old, new
        seen.setdefault(new[1:], new)
    return None


def _behaviour(witness: Witness) -> Sentence:
    name, low, high = witness
    if varies(low) or varies(high):
        return say("along ", name, " it settles at a value that the bounds leave open")
    return say(
        "along ",
        name,
        *((" it tends to ", low) if low == high else (" it stays between ", low, " and ", high)),
    )


def _at_steps(prover: Prover, f: Formula) -> Iterator[Witness]:
    """The limit points at and beside the n where a rounded root or logarithm of n jumps."""
    levels = (unfolded(g.args[0]) for g in nodes(f) if g.op in ("floor", "ceil"))
    for step in dict.fromkeys(filter(None, (first_with(u, N, N) for u in levels))):
        for n in (step, step - 1, step + 1) if prover.whole and not varies(f) else ():
            shape, *others = prover.survey(partial(_shape, f.at(N, n)))
            if shape and not others:
                yield say(N, " = ", n.at(N, symbol("j"))), shape.low.limit, shape.high.limit


def _without_limit(prover: Prover, f: Formula, found: Growth) -> Growth:
    """Look for two subsequences with different limits, or else for two sequences allowed that have them."""
    along = prover.subsequences(partial(_shape, f))
    witnesses = ((_describe(s), x.low.limit, x.high.limit) for s, (x, *others) in along if x and not others)
    if pair := _parted(prover, witnesses) or _parted(prover, _at_steps(prover, f)):
        return replace(found, tends_to="none", reason=say(_behaviour(pair[0]), ", and ", _behaviour(pair[1])))
    instances = prover.instances(f) if varies(f) else ()
    witnessed = [
        shape
        for (g,), is_witness in instances
        for shape in prover.survey(partial(_witnessed_shape, is_witness, g))
        if shape
    ]
    limits = [(say(), s.low.limit, s.high.limit) for s, _ in witnessed]
    if any(moves for _, moves in witnessed) or (
        any(low == high for _, low, high in limits) and _parted(prover, limits)
    ):
        return replace(found, tends_to="inconclusive")
    return found


def _of_logarithm(prover: Prover, f: Formula, found: Growth) -> Growth:
    if not all(prover.survey(lambda expander: expander.is_positive(f))):
        return found
    inner = _merged(prover, prover.survey(partial(_shape, log(f))))
    if inner.relation != "~" or inner.tends_to not in (INFINITY, MINUS_INFINITY):
        return found
    return replace(inner, relation="log~", tends_to=INFINITY if inner.tends_to == INFINITY else ZERO)


def _with_bounds_attained(prover: Prover, f: Formula, found: Growth) -> Growth:
    """With the leading term at the bounds, if a valid sequence attains them all."""
    corner = attained(f)
    top = _merged(prover, prover.survey(partial(_shape, corner)))
    same = top.relation == "~" and top.scale and found.scale and _is_level(prover, top.scale, found.scale)
    witnessed = (any(prover.survey(is_witness)) for (g,), is_witness in prover.instances(f) if g == corner)
    return replace(found, term=top.term) if same and any(witnessed) else found


def growth(prover: Prover, f: Formula) -> Growth:
    """How an explicit formula grows.

    >>> from growthcheck.asymptotics import sole_prover
    >>> growth(sole_prover(), log(N + 1) - log(N)).term
    pow(n, -1)
    """
    found = Growth(relation="unknown")
    stop: Undecided | None = None
    try:
        with allowance(STEPS_PER_QUESTION):
            found, erratic, stop = _enclosure(prover, f)
            if found.relation in ("~", "zero"):
                return found
            bounded_above = found.relation in ("O", "o")
            if found.relation != "Theta" and (
                not bounded_above or (not varies(f) and (erratic or _is_loose(found)))
            ):
                found = _of_logarithm(prover, f, found)
            if found.relation in ("Theta", "O") and choices(f):
                found = _with_bounds_attained(prover, f, found)
            if found.tends_to == "unknown":
                found = _without_limit(prover, f, found)
    except Undecided as last:
        stop = last
    if found.reason is None and "unknown" in (found.relation, found.tends_to):
        return replace(found, reason=obstacle(stop, f))
    return found


def growth_of_term(prover: Prover, f: Formula) -> Growth:
    """`growth`, sooner, for a power or a multiple of a leading term. One world speaks for all of it."""
    with attempt():
        expander = next(prover.expanders())
        germ = expander.germ(f)
        if len(germ.terms) == 1 and not (germ.wobbles or germ.parameters):
            end = _end(expander.field, lead(expander.field, germ))
            return Growth(relation="~", scale=end.scale, term=end.coefficient * end.scale, tends_to=end.limit)
    return growth(prover, f)


def expansion(prover: Prover, f: Formula, count: int) -> Expansion | None:
    """Up to `count` terms of an explicit formula, each the leading one of what the others leave."""
    terms, rest = list[Formula](), growth(prover, f)
    while rest.relation == "~" and rest.term and len(terms) < count:
        terms.append(rest.term)
        last, rest = rest, growth(prover, f - add(*terms))
    if rest.relation == "zero":
        return Expansion(tuple(terms), ZERO)
    error = rest.scale if rest.relation in ("~", "Theta", "O", "o") else None
    if terms and (error is None or prover.decide(is_big_o, error, terms[-1]) is not Verdict.YES):
        error = last.scale
    return Expansion(tuple(terms), error) if error else None


def obstacle(stop: Undecided | None, *formulas: Formula) -> Sentence:
    """Why the formulas were not decided: where the engine stopped, or which terms it could only bound."""
    if stop is not None and not isinstance(stop, Unsteady):
        stop.place = stop.place or next(filter(is_quotable, formulas), None)
        return stop.reason
    parts = (
        g for f in formulas for g in nodes(f) if g.holds(N) and g.size <= LONGEST_QUOTE and is_quotable(g)
    )
    rough = dict.fromkeys(g for g in parts if g.op in _ROUGH or (g.op == "pow" and g.args[0] == MINUS_ONE))
    if not rough:
        return say("the bounds among the inputs could not be followed closely enough")
    listed = [part for g in list(rough)[:3] for part in (", ", g)][1:]
    return say(*listed, " could only be bounded, and not closely enough")


def order_only(found: Growth) -> Growth:
    """A growth without its constants."""
    limit = found.tends_to if found.tends_to in (ZERO, INFINITY, MINUS_INFINITY) else "unknown"
    if found.relation not in ("~", "Theta", "O"):
        return found
    return Growth(relation=found.relation.replace("~", "Theta"), scale=found.scale, tends_to=limit)


def exact_order(prover: Prover, f: Formula) -> Growth:
    """Θ of the scale of f, or of f itself if only a bound on it, or its logarithm, has a scale."""
    found = order_only(growth(prover, f))
    return found if found.relation == "Theta" else Growth(relation="Theta", scale=f, tends_to=found.tends_to)


def _is_loose(found: Growth) -> bool:
    """Whether a bound says no more than that the sequence tends to zero."""
    return found.relation == "o" and found.scale == number(1)


def dominant(prover: Prover, whole: Formula, parts: Sequence[Formula]) -> list[bool]:
    """For each part of an unbounded whole, whether it can be of the whole's order; all False if not known."""

    def in_world(expander: Expander) -> list[bool]:
        top, *tops = (ends(expander.field, expander.germ(f))[1] for f in (whole, *parts))
        size = top.monomial if top else None
        return [bool(size and part and expander.field.compare(part.monomial, size) >= 0) for part in tops]

    with suppress(Undecided):
        found = prover.survey(in_world)
        if None not in found:
            return [any(flags[i] for flags in found if flags) for i in range(len(parts))]
    return [False] * len(parts)
