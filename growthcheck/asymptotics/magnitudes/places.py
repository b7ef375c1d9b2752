"""The order of a variable at an optimum.

The terms themselves fix it if moving the variable by an unbounded factor makes one of them too large. A term
that varies slowly, as 1/log x does, is too flat for that, and its derivative is looked at.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from growthcheck.asymptotics.magnitudes.algebra import least_of, power, substituted
from growthcheck.asymptotics.magnitudes.crossings import (
    Irregular,
    branches,
    holds,
    is_regular,
    threshold,
    trend,
)
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.optima import (
    Move,
    bracket,
    distributed,
    iterated,
    least,
    letter,
    optimum,
)
from growthcheck.asymptotics.magnitudes.side_conditions import Signed
from growthcheck.asymptotics.magnitudes.terms import Magnitude, product, total
from growthcheck.asymptotics.unknowns import choices
from growthcheck.asymptotics.work import attempt
from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.conditions import Span
from growthcheck.formula.functions import opened
from growthcheck.formula.tree import INFINITY, Formula, add


def place_order(e: Estimator, f: Formula, moves: Sequence[Move], span: Span) -> Magnitude | None:
    """The order of one variable at the optimum, if that is determined."""
    others = [move for move in moves if move[0] != span]
    sense = dict(moves)[span]
    # Summands that no variable moves have no say in the place, though they may swamp the value.
    f = add(*(g for g in distributed(f) if any(s.name in g.names for s, _ in moves)))
    with attempt():
        ends = bracket(e, e.magnitude(f), [s for s, _ in moves])
        if not ends.is_tight:
            return None if others else _by_slope(e, f * sense, span)
        terms = power(e.order, iterated(e, ends.low, others), sense)
        value = e.order.settled(least(e, terms, span))
        found = _near_optimum(e, terms, value, span) or (None if others else _by_slope(e, f * sense, span))
        is_minimum = all(sense > 0 for _, sense in moves)
        return found or (_by_gain(e, f, value, span, others) if is_minimum else None)
    return None


def _near_optimum(e: Estimator, terms: Magnitude, value: Magnitude, span: Span) -> Magnitude | None:
    """The order of x, if only one keeps all terms within a constant of the value, their least sum."""
    x = letter(span)
    above = [e.magnitude(span.high)] if span.high != INFINITY else []
    below = [e.magnitude(span.low)]
    for t in (t for t in terms if holds(t, x) and value):
        with suppress(Irregular):
            above += filter(None, [threshold(e.order, (t,), value, x)])
        with suppress(Irregular):
            below += filter(None, [threshold(e.order, value, (t,), x)])
    low = e.order.pruned(total(below))
    return _named(e, low) if any(e.order.is_below(high, low) for high in above) else None


def _slope(e: Estimator, g: Formula, span: Span) -> Signed:
    """A bound has no slope: it may be attained at one point and not at the next."""
    with suppress(NotSmooth), attempt():
        if not choices(g):
            return e.signed(derivative(opened(g), span.name))
    return Signed(None, ())


def _by_slope(e: Estimator, f: Formula, span: Span) -> Magnitude | None:
    """Where the rising summands come to outweigh the falling ones in the derivative."""
    slopes = [_slope(e, g, span) for g in distributed(f)]
    up, down = (total(terms for sign, terms in slopes if sign == side) for side in (1, -1))
    with suppress(Irregular):
        return _named(e, _turn(e, up, down, span)) if all(sign for sign, _ in slopes) else None
    return None


def _by_gain(
    e: Estimator, f: Formula, value: Magnitude, span: Span, others: Sequence[Move]
) -> Magnitude | None:
    """The z at which a cost overtakes the gain −x·A′(x), for f = A + cost with A the falling summands.

    If the gain falls, A moves by at most gain(z)·log(x/z) above z, and by at least that much below z. A cost
    that rises like a power soon exceeds the first, and cannot make up for the second. So it needs no slope.
    """
    x, inner = letter(span), {s.name for s, _ in others}
    slopes = [
        (g, _slope(e, g, span) if inner.isdisjoint(g.names) else Signed(None, ())) for g in distributed(f)
    ]
    gain = product([(x**1,), total(terms for _, (sign, terms) in slopes if sign == -1)])
    ends = optimum(e, add(*(g for g, (sign, _) in slopes if sign != -1)), others, [span])
    if not (
        gain and ends.is_tight and all(is_regular(t, x) and trend(e.order, t, x) in (0, -1) for t in gain)
    ):
        return None
    # Where the cost is a branch that stays far above the least value, there is no optimum.
    costs = [
        cost
        for cost in branches(e.order, ends.low, x)
        if not e.order.is_below(value, tuple(t for t in cost if not holds(t, x)), strict=True)
    ]
    rising = tuple(t for cost in costs for t in cost if holds(t, x))
    if len(costs) != 1 or not all(is_regular(t, x) and e.order.sign(t.exponent(x)) > 0 for t in rising):
        return None
    z = _turn(e, rising, gain, span)
    cost, variation = (substituted(e.order, terms, {x: z}) for terms in (costs[0], rising + gain))
    return _named(e, z) if z and e.order.is_below(cost, variation) else None


def _turn(e: Estimator, up: Magnitude, down: Magnitude, span: Span) -> Magnitude:
    """The point at which `up` overtakes `down`, or the nearest end of the span; 0 if there is none."""
    if not (z := threshold(e.order, up, down, letter(span))):
        return ()
    return (z if span.high == INFINITY else least_of(e.order, z, e.magnitude(span.high))) + e.magnitude(
        span.low
    )


def _named(e: Estimator, terms: Magnitude) -> Magnitude | None:
    found = bracket(e, terms)
    return e.order.settled(found.low) if terms and found.is_tight else None
