"""Products, infinite series and integrals on a box.

Powers and exponentials have closed forms, which keep their growth on a range of n. Any other term is left
to quadrature, and an integral is also its length times a value of its integrand.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import reduce

from growthcheck.certified import values
from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.intervals import NOUGHT, ONE, ZERO, around
from growthcheck.certified.order import Order, sign, under
from growthcheck.certified.quadrature import by_quadrature
from growthcheck.certified.values import Value, range_of, signum
from growthcheck.certified.work import Unable, Undefined
from growthcheck.formula import tree
from growthcheck.formula.calculus import NotSmooth, logarithmic_derivative
from growthcheck.formula.closed_sums import separated
from growthcheck.formula.shape import ends_of
from growthcheck.formula.tree import INFINITY, NATURALS, Formula, call, symbol

MOST_FACTORS = 256


def product(box: Evaluator, f: Formula) -> Value:
    f = tree.with_own_index(f, NATURALS)
    term, *ends = f.args
    if not tree.is_endless(f):
        first, last = map(box.settled, ends_of(f, box.naturals))
        count = range_of(values.sub(last, first)) + ONE
        if count.hi <= NOUGHT:
            return ONE
        if count.is_point and count.hi <= MOST_FACTORS:
            box.work.spend(8 * (length := int(count.hi.fmpz())))
            indices = (values.add(first, around(k)) for k in range(length))
            return reduce(values.mul, (box.where(f.value, k, whole=True)(term) for k in indices))
    with suppress(Unable):
        side = sign(under(box, f), term).sign
        if side > 0:
            return values.exp(box(Formula("sum", (tree.log(term), *ends), f.value)))
        if side < 0 and not tree.is_endless(f):
            count_of_signs = call("max", call("floor", ends[1]) - call("ceil", ends[0]) + 1, 0)
            return box((-1) ** count_of_signs * Formula("product", (-term, *ends), f.value))
    return by_quadrature(box, f)


def series(box: Evaluator, f: Formula) -> Value:
    f = tree.with_own_index(f, NATURALS)
    first = ends_of(f, box.naturals)[0]
    is_positive = signum(box.settled(first)).sign > 0

    def closed(part: Formula) -> Formula | None:
        if is_positive and (degree := _degree(part, f.value)) is not None:
            return call("zeta", -degree, first) if sign(box, degree + 1).sign < 0 else None
        if (rate := _rate(part, f.value)) is not None and sign(box, rate).sign < 0:
            return part.at(symbol(f.value), first) / (1 - tree.exp(rate))
        return None

    return _in_parts(box, f, closed, is_positive=is_positive)


def integral(box: Evaluator, f: Formula) -> Value:
    f = tree.with_own_index(f, NATURALS)
    term, first, last = f.args
    x, known = symbol(f.value), Order(box)
    ends = [end for end in (first, last) if end not in (INFINITY, -INFINITY)]
    for end in ends:
        box(end)
    if len(ends) == 2 and known.signs(tree.difference(last, first)) == (0, 0):
        return ZERO
    is_positive = first != -INFINITY and all(known.signs(end)[0] >= 0 for end in ends)

    def closed(part: Formula) -> Formula | None:
        if not part.holds(x):
            return part * (last - first) if len(ends) == 2 else None
        if is_positive and (degree := _degree(part, f.value)) is not None:
            if known.signs(degree + 1) == (0, 0):
                return tree.log(last) - tree.log(first)
            vanishes = INFINITY if sign(box, degree + 1).sign < 0 else None
            return _across(x ** (degree + 1) / (degree + 1), f, vanishes)
        if (rate := _rate(part, f.value)) is not None:
            return _across(part / rate, f, {-1: INFINITY, 1: -INFINITY}.get(sign(box, rate).sign))
        return None

    try:
        return _in_parts(box, f, closed, is_positive=is_positive)
    except Undefined:
        raise
    except Unable:
        if tree.is_endless(f):
            raise
    try:
        return values.mul(box(last - first), under(box, f)(term))
    except Undefined:
        # The length may be 0.
        raise Unable from None


def _across(antiderivative: Formula, f: Formula, vanishes: Formula | None) -> Formula:
    """The change across the range of f. It has no value at an infinite end, unless it `vanishes` there."""
    at_first, at_last = (
        tree.ZERO if end == vanishes else antiderivative.at(symbol(f.value), end) for end in f.args[1:]
    )
    return at_last - at_first


def _in_parts(
    box: Evaluator, f: Formula, closed: Callable[[Formula], Formula | None], *, is_positive: bool
) -> Value:
    """By linearity, if every part has a value. Parts may diverge where the whole does not."""
    term, *ends = f.args
    positive = box.naturals | {f.value} if is_positive else box.naturals - {f.value}
    parts = separated(_with_roots_apart(box, f.value, term), f.value, positive)

    def closed_value(part: Formula) -> Value | None:
        with suppress(Unable):
            if found := closed(part):
                return box(found)
        return None

    with suppress(Unable):
        if f.op == "sum" and not is_positive:
            # Taking a term apart may remove a pole at the index 0.
            under(box, f)(term)
        known = [(box(c), part, closed_value(part)) for c, part in parts]
        if sum(value is None for *_, value in known) <= 1:
            each = (
                values.mul(c, value or by_quadrature(box, Formula(f.op, (part, *ends), f.value)))
                for c, part, value in known
            )
            return reduce(values.add, each)
    return by_quadrature(box, f)


def _with_roots_apart(box: Evaluator, x: str, f: Formula) -> Formula:
    """The term with each of its factors (c·g)^p as c^p·g^p, where c is positive and free of x."""
    if f.op in ("add", "mul"):
        return tree.rebuild(f, tuple([_with_roots_apart(box, x, g) for g in f.args]))
    if f.op != "pow" or f.args[0].op != "mul" or f.args[1].op != "number":
        return f
    base, p = f.args
    outer = [g for g in base.args if x not in g.names and Order(box).signs(g)[0] > 0]
    inner = [g for g in base.args if g not in outer]
    return tree.mul(*outer) ** p * tree.mul(*inner) ** p if outer and inner else f


def _degree(f: Formula, x: str) -> Formula | None:
    """p, if f is x^p for a positive x."""
    if f.op == "mul":
        degrees = [degree for g in f.args if (degree := _degree(g, x)) is not None]
        return tree.add(*degrees) if len(degrees) == len(f.args) else None
    base, k = f.args if f.op == "pow" else (f, tree.ONE)
    return k if base == symbol(x) and x not in k.names else None


def _rate(f: Formula, x: str) -> Formula | None:
    """a, if f is a multiple of exp(a·x)."""
    factors = f.factors
    if not all(g.op == "exp" or (g.op == "pow" and x not in g.args[0].names) for g in factors):
        return None
    try:
        rate = logarithmic_derivative(f, x)
    except NotSmooth:
        return None
    return None if x in rate.names else rate
