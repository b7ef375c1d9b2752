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
    Point,
    branches,
    holds,
    is_regular,
    threshold,
    trend,
)
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.optima import (
    Bracket,
    Move,
    bracket,
    distributed,
    iterated,
    least,
    letter,
    optimum,
)
from growthcheck.asymptotics.magnitudes.ordering import Hypothesis, Ordering
from growthcheck.asymptotics.magnitudes.side_conditions import Signed
from growthcheck.asymptotics.magnitudes.terms import UNIT, Letter, Magnitude, Opaque, product, total
from growthcheck.asymptotics.unknowns import choices
from growthcheck.asymptotics.work import attempt
from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.conditions import Span
from growthcheck.formula.functions import opened
from growthcheck.formula.tree import INFINITY, Formula, add

_NO_SLOPE = Signed(None, ())


def place_order(e: Estimator, f: Formula, moves: Sequence[Move], span: Span) -> Magnitude | None:
    """The order of one variable at the optimum, if that is determined."""
    others = [move for move in moves if move[0] != span]
    sense = dict(moves)[span]
    f = _moved(f, moves)
    with attempt():
        ends = bracket(e, e.magnitude(f), [s for s, _ in moves])
        if not ends.is_tight:
            return None if others else _by_slope(e, f * sense, span)
        terms = power(e.order, iterated(e, ends.low, others), sense)
        value = e.order.settled(e.once(least, terms, span))
        found = _near_optimum(e, terms, value, span) or (None if others else _by_slope(e, f * sense, span))
        is_minimum = all(sense > 0 for _, sense in moves)
        return found or (_by_gain(e, f, value, span, others) if is_minimum else None)
    return None


def presses_on_the_top(e: Estimator, f: Formula, moves: Sequence[Move], span: Span) -> bool:
    """Whether a minimum that is of the order of the upper end is equivalent to it.

    It is if the cost there is negligible beside the gain, since any fixed share of the way is then worth it.
    """
    x, others = letter(span), [move for move in moves if move[0] != span]
    gain, (_, cost) = _gain_and_cost(e, _moved(f, moves), span, others)
    if not gain or cost is None or not all(is_regular(t, x) for t in gain):
        return False
    at_top = (substituted(e.order, terms, {x: e.magnitude(span.high)}) for terms in (cost, gain))
    return e.order.is_below(*at_top, strict=True)


def _moved(f: Formula, moves: Sequence[Move]) -> Formula:
    """Summands that no variable moves have no say in the place, though they may swamp the value."""
    return add(*(g for g in distributed(f) if any(span.name in g.names for span, _ in moves)))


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


def signed_slope(e: Estimator, g: Formula, span: Span) -> Signed:
    """The order of a derivative. A bound has none: it may be attained at one point and not at the next."""
    with suppress(NotSmooth), attempt():
        if not choices(g):
            sign, terms = e.signed(derivative(opened(g), span.name))
            factors = (atom for t in terms for atom, k in t if k == 1 and isinstance(atom, Opaque))
            plain: Point = {atom: atom.whole for atom in factors if _is_like_its_whole(e, atom, letter(span))}
            return Signed(sign, substituted(e.order, terms, plain) if plain else terms)
    return _NO_SLOPE


def _is_like_its_whole(e: Estimator, atom: Opaque, x: Letter) -> bool:
    """Whether a difference in x alone loses little once x is large.

    A bounded stretch of x ≥ 1, on which a slope may be smaller than that, does not move the order of a place.
    """
    far = Ordering(e.prover, e.letters).assuming(Hypothesis((UNIT,), (x**1,), strict=True))
    return (
        all(part.names <= x.formula.names for part in (atom**1, *atom.whole, *atom.rest))
        and e.is_at_least_one(x.formula)
        and atom.high == atom.whole
        and far.is_below(atom.rest, atom.whole, strict=True)
    )


def _by_slope(e: Estimator, f: Formula, span: Span) -> Magnitude | None:
    """Where the rising summands come to outweigh the falling ones in the derivative."""
    slopes = [signed_slope(e, g, span) for g in distributed(f)]
    up, down = (total(terms for sign, terms in slopes if sign == side) for side in (1, -1))
    with suppress(Irregular):
        return _named(e, _turn(e, up, down, span)) if all(sign for sign, _ in slopes) else None
    return None


def _gain_and_cost(e: Estimator, f: Formula, span: Span, others: Sequence[Move]) -> tuple[Magnitude, Bracket]:
    """For f = A + cost, with A the falling summands in x alone: the gain −x·A′(x), and the least cost."""
    inner = {s.name for s, _ in others}
    slopes = [
        (g, signed_slope(e, g, span) if inner.isdisjoint(g.names) else _NO_SLOPE) for g in distributed(f)
    ]
    gain = product([(letter(span) ** 1,), total(terms for _, (sign, terms) in slopes if sign == -1)])
    return gain, optimum(e, add(*(g for g, (sign, _) in slopes if sign != -1)), others, [span])


def _by_gain(
    e: Estimator, f: Formula, value: Magnitude, span: Span, others: Sequence[Move]
) -> Magnitude | None:
    """The z at which the cost overtakes the gain.

    If the gain falls, A moves by at most gain(z)·log(x/z) above z, and by at least that much below z. A cost
    that rises like a power soon exceeds the first, and cannot make up for the second. So it needs no slope.
    """
    x, (gain, ends) = letter(span), _gain_and_cost(e, f, span, others)
    falls = all(is_regular(t, x) and trend(e.order, t, x) in (0, -1) for t in gain)
    if not (gain and falls and ends.is_tight):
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
    within = z if span.high == INFINITY else least_of(e.order, z, e.magnitude(span.high))
    return within + e.magnitude(span.low)


def _named(e: Estimator, terms: Magnitude) -> Magnitude | None:
    found = bracket(e, terms)
    return e.order.settled(found.low) if terms and found.is_tight else None
