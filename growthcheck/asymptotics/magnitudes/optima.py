"""The order of an optimum, by Srinivasan's lemma.

Each term rises or falls in x, so the points where it is below some level form a half-line. Half-lines meet
if every two do. So the least of a sum is, up to a constant, the sum of the rising terms at the lower end, the
falling ones at the upper end, and the value at which each rising term crosses each falling one.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from growthcheck.asymptotics.magnitudes import crossings
from growthcheck.asymptotics.magnitudes.algebra import (
    Unbounded,
    bound,
    is_vague,
    least_of,
    power,
    sharpened,
    substituted,
)
from growthcheck.asymptotics.magnitudes.crossings import Chart, Irregular, exponentials, holds
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.terms import UNIT, Atom, Letter, Magnitude, Opaque, Term, total
from growthcheck.asymptotics.work import Open, Undecided
from growthcheck.formula.conditions import Comparison, Span
from growthcheck.formula.functions import opened
from growthcheck.formula.tree import INFINITY, ONE, ZERO, Formula, nodes, symbol

Move = tuple[Span, int]
"""A variable, and whether it makes the objective least (1) or greatest (−1)."""


class Bracket(NamedTuple):
    """Magnitudes below and above a quantity; `high` is None if there is none."""

    low: Magnitude
    high: Magnitude | None

    @property
    def is_tight(self) -> bool:
        return self.low == self.high


def letter(span: Span) -> Letter:
    return Letter(symbol(span.name))


def has_steps(f: Formula, span: Span) -> bool:
    return any(g.op in ("floor", "ceil", "sum", "product") and span.name in g.names for g in nodes(opened(f)))


def ranging(outer: Estimator, spans: Sequence[Span]) -> Estimator:
    """The estimator in which some variables are free within their spans."""
    bounds = [Comparison(s.low, "<=", symbol(s.name)) for s in spans if s.low != ZERO]
    bounds += [Comparison(symbol(s.name), "<=", s.high) for s in spans if s.high != INFINITY]
    inner = outer.within(*bounds, letters=[s.name for s in spans])
    for span in spans:
        if span.whole and not inner.is_at_least_one(span.low):
            raise Undecided("the range of ", symbol(span.name), " was not shown to start at 1 or later")
        outer.magnitude(span.low)
        if span.high != INFINITY and _may_be_only_zero(outer, span, is_alone=len(spans) == 1):
            raise Undecided("the range of ", symbol(span.name), " may be the single point 0")
    return inner


def _may_be_only_zero(e: Estimator, span: Span, *, is_alone: bool) -> bool:
    """A variable counts as positive. Alone, it may still have an upper end that is 0 at times."""
    if not e.magnitude(span.high):
        return True
    return not (is_alone or any(e.is_at_most(ZERO, end, strict=True) for end in (span.high, span.low)))


def bracket(e: Estimator, terms: Magnitude, spans: Sequence[Span] = ()) -> Bracket:
    """Bounds that can be named, and in which the variables are in no opaque atom."""

    def is_hidden(atom: Atom) -> bool:
        return is_vague(atom) or (isinstance(atom, Opaque) and any(holds(atom, letter(s)) for s in spans))

    terms = sharpened(e.order, terms, is_hidden)
    try:
        return Bracket(bound(e.order, terms, -1, is_hidden), bound(e.order, terms, 1, is_hidden))
    except Unbounded:
        return Bracket(bound(e.order, terms, -1, is_hidden), None)


def settled(e: Estimator, found: Bracket) -> Bracket:
    """The bracket without dominated terms, and tight if its ends are of one order."""
    high = found.high and e.order.settled(found.high)
    if high is not None and (found.is_tight or e.order.is_below(high, found.low)):
        return Bracket(high, high)
    return Bracket(e.order.settled(found.low), high)


def _at_end(e: Estimator, t: Term, span: Span, end: Formula) -> Magnitude:
    x = letter(span)
    if end in (ZERO, INFINITY):
        found = crossings.limit(e.order, t, x, 1 if end == INFINITY else -1)
        if found is None:
            raise Irregular(x)
        return found
    values = {atom: e.magnitude(atom.formula.at(x.formula, end)) for atom in (x, *exponentials([t], x))}
    return substituted(e.order, (t,), values)


def _crossing_value(e: Estimator, rising: Term, falling: Term, span: Span) -> Magnitude:
    """The value at which two terms cross, or 0 if that is beyond an end of the span."""
    x = letter(span)
    try:
        point = e.order.once(crossings.root, rising / falling, x)
        for t in sorted((rising, falling), key=lambda t: len(t.powers)):
            if not any(holds(part, x) for part in substituted(e.order, (t,), point)):
                return substituted(e.order, (t,), point)
        raise Irregular(x)
    except Irregular:
        for end, lower, upper in ((span.low, falling, rising), (span.high, rising, falling)):
            with suppress(Irregular):
                if e.order.is_below(_at_end(e, lower, span, end), _at_end(e, upper, span, end)):
                    return ()
        raise


def _cross_early(e: Estimator, rising: Term, falling: Term, span: Span) -> bool:
    """Whether two terms cross far below the upper end. That end may be too vast to evaluate them at."""
    x = letter(span)
    with suppress(Irregular, Open):
        point = e.order.once(crossings.root, rising / falling, x).get(x) if span.high != INFINITY else None
        with e.prover.oracle.closing():
            return bool(point and replace(e.order).is_below(point, e.magnitude(span.high), strict=True))
    return False


def _is_steep(e: Estimator, terms: Sequence[Term], x: Letter) -> bool:
    """Whether a step of 1 in x may change a term by an unbounded factor."""
    charts = [Chart.of(atom, x) for atom in exponentials(terms, x)]
    return not all(e.order.is_below((chart.c * x ** (chart.b - 1),), (UNIT,)) for chart in charts)


def _least_of_sum(e: Estimator, terms: Sequence[Term], span: Span) -> Magnitude:
    x = letter(span)
    trends = {t: e.order.once(crossings.trend, t, x) for t in terms}
    if None in trends.values():
        raise Irregular(x)
    falling, level, rising = ([t for t in terms if trends[t] == side] for side in (-1, 0, 1))
    # A whole x is rounded away from the steep terms, so only one side may have any.
    both_fast = span.whole and exponentials(rising, x) and exponentials(falling, x)
    if both_fast and _is_steep(e, rising, x) and _is_steep(e, falling, x):
        raise Irregular(x)
    return e.order.pruned(
        total(
            [
                *(_crossing_value(e, up, down, span) for up in rising for down in falling),
                *(_at_end(e, t, span, ONE) if holds(t, x) else (t,) for t in level),
                *(_at_end(e, t, span, span.low) for t in rising),
                *(
                    _at_end(e, t, span, span.high)
                    for t in falling
                    if not any(_cross_early(e, up, t, span) for up in rising)
                ),
            ]
        )
    )


def least(e: Estimator, terms: Magnitude, span: Span) -> Magnitude:
    """The order of the infimum over one variable. A minimum is tried as each of its branches."""
    options = crossings.branches(e.order, terms, letter(span))
    found = [_least_of_sum(e, e.order.pruned(option, plainly=True), span) for option in options]
    return least_of(e.order, *map(e.order.settled, found)) if found[1:] else found[0]


def iterated(e: Estimator, terms: Magnitude, moves: Sequence[Move]) -> Magnitude:
    """The optimum of a magnitude. The innermost variable comes first. Those of one sense may be swapped."""
    if not moves or not terms:
        return terms
    stop: Undecided | None = None
    for order in permutations(moves) if len({sense for _, sense in moves}) == 1 else [moves]:
        try:
            value = terms
            for span, sense in order:
                value = (
                    power(e.order, e.once(least, power(e.order, value, sense), span), sense) if value else ()
                )
            return value
        except Irregular as error:
            stop = error
    assert stop is not None
    raise stop


def optimum(e: Estimator, f: Formula, moves: Sequence[Move], others: Sequence[Span] = ()) -> Bracket:
    """The order of the optimum of f ≥ 0, for an estimator in which the variables are `ranging`.

    It is a function of the `others`, and holds none of them in an opaque atom.

    >>> from growthcheck.asymptotics import sole_prover
    >>> from growthcheck.formula.tree import N
    >>> e = ranging(Estimator(sole_prover(), frozenset()), [Span("h")])
    >>> optimum(e, symbol("h") ** 4 + 1 / (N * symbol("h")), [(Span("h"), 1)]).high
    (pow(n, -4/5),)
    """
    for span, _ in moves:
        # The lemmas take a variable to be positive, and only a continuous formula loses nothing by that.
        if span.has_low and has_steps(f, span) and not e.is_at_most(ZERO, span.low, strict=True):
            raise Undecided("a rounded variable has no order at 0; leave that end out of its range")
    ends = bracket(e, e.magnitude(f), [*(span for span, _ in moves), *others])
    if ends.is_tight:
        return settled(e, bracket(e, iterated(e, ends.low, moves)))
    low: Magnitude = ()
    high = None
    with suppress(Irregular, Unbounded):
        low = bracket(e, iterated(e, ends.low, moves)).low
    with suppress(Unbounded):
        high = ends.high and bracket(e, iterated(e, ends.high, moves)).high
    return settled(e, Bracket(low, high))


def distributed(f: Formula) -> list[Formula]:
    """The terms of a sum, with numerical factors multiplied in."""
    if f.op == "mul" and len(f.args) == 2 and f.args[0].op == "number":
        return [f.args[0] * g for g in distributed(f.args[1])]
    return [h for g in f.args for h in distributed(g)] if f.op == "add" else [f]
