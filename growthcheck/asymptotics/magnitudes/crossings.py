"""How a term moves with one variable x, and where two magnitudes cross.

A power of x times logarithms is monotone up to a constant, and is inverted by one substitution, which is then
verified (de Bruijn's conjugate). Under an exponential, y = exp(c·x^b) takes the place of x, and x is a
logarithm.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import product as choices_of
from typing import NamedTuple

from growthcheck.asymptotics.magnitudes.algebra import least_of, logarithm, power, substituted
from growthcheck.asymptotics.magnitudes.ordering import Hypothesis, Ordering
from growthcheck.asymptotics.magnitudes.terms import (
    UNIT,
    Atom,
    Exp,
    Exponent,
    Letter,
    Log,
    Magnitude,
    Sum,
    Term,
    atoms_in,
    log_atom,
    may_vanish,
    product,
    total,
)
from growthcheck.asymptotics.work import Undecided
from growthcheck.formula.shape import Sign, common
from growthcheck.formula.tree import Formula, Unknown, symbol

SUBSTITUTIONS = 3
_Y = Letter(symbol(Unknown("y", "chart")))

Point = dict[Atom, Magnitude]
"""The orders, at some value of x, of the atoms that hold x."""


class Irregular(Undecided):
    def __init__(self, x: Letter) -> None:
        super().__init__("the terms are not like powers of ", x.formula)


def holds(part: Atom | Term, x: Letter) -> bool:
    return x.formula.value in (part.names if isinstance(part, Term) else part.formula.names)


def exponentials(terms: Iterable[Term], x: Letter) -> list[Exp]:
    return list(dict.fromkeys(atom for atom in atoms_in(terms) if isinstance(atom, Exp) and holds(atom, x)))


class Chart(NamedTuple):
    """The variable y = exp(c·x^b), which serves where c·x^b ≳ 1."""

    atom: Exp
    x: Letter
    c: Term
    b: Exponent

    @staticmethod
    def of(atom: Exp, x: Letter) -> Chart:
        size, *others = atom.size
        is_exact = atom.formula.op == "exp" and _is_power_of(atom.formula.args[0], x.formula)
        if others or not is_exact or holds(size.without(x), x):
            raise Irregular(x)
        return Chart(atom, x, size.without(x), size.exponent(x))

    def point(self, order: Ordering, y: Magnitude) -> Point:
        x = power(order, product([logarithm(order, y), (self.c**-1,)]), order.reciprocal(self.b))
        return {self.atom: y, self.x: x}

    def rewritten(self, order: Ordering, t: Term) -> tuple[Ordering, Magnitude]:
        return _in_y(order, t, self.x, self.point(_with_y(order), (_Y**1,)))


def _with_y(order: Ordering) -> Ordering:
    return replace(order, letters=order.letters | _Y.formula.names).assuming(Hypothesis((UNIT,), (_Y**1,)))


def _in_y(order: Ordering, t: Term, x: Letter, point: Point) -> tuple[Ordering, Magnitude]:
    inner = _with_y(order)
    terms = substituted(inner, (t,), point)
    if any(holds(t, x) for t in terms):
        raise Irregular(x)
    return inner, terms


def _is_power_of(g: Formula, x: Formula) -> bool:
    """Whether g is exactly c·x^b."""
    if g == x or not g.holds(x):
        return True
    is_product = g.op == "mul" or (g.op == "pow" and not g.args[1].holds(x))
    return is_product and all(_is_power_of(h, x) for h in g.args)


def trend(order: Ordering, t: Term, x: Letter) -> Sign:
    """1 if x ≤ x′ implies t(x) ≲ t(x′), −1 for the reverse, 0 if x is not in t, None if neither is shown."""
    moving = t.only(lambda atom: holds(atom, x))
    fast = exponentials([moving], x)
    if not fast and is_regular(moving, x) and (side := order.sign(t.exponent(x))):
        return side
    agreed = common(_trend_of_power(order, atom, k, x) for atom, k in moving)
    if agreed is not None or len(fast) != 1 or not order.is_below((UNIT,), fast[0].size):
        return agreed
    chart = Chart.of(fast[0], x)
    inner, terms = chart.rewritten(order, t)
    in_y = common(trend(inner, part, _Y) for part in terms)
    return in_y and in_y * order.sign(chart.b)


def _trend_of_power(order: Ordering, atom: Atom, k: Exponent, x: Letter) -> Sign:
    if isinstance(atom, Log | Sum):
        own = common(trend(order, part, x) for part in atom.parts)
    else:
        own = order.sign(Chart.of(atom, x).b) if isinstance(atom, Exp) else 1 if atom == x else None
    return own and own * order.sign(k)


def is_regular(t: Term, x: Letter) -> bool:
    """Whether t is a power of x times a slowly varying factor."""
    inside = [atom for atom in atoms_in([t]) if holds(atom, x)]
    is_slow = all(isinstance(atom, Log) for atom in t.without(x).powers if holds(atom, x))
    return is_slow and all(isinstance(atom, Letter | Log | Sum) for atom in inside)


def limit(order: Ordering, t: Term, x: Letter, toward: int) -> Magnitude | None:
    """The order of a monotone term as x tends to infinity (1) or to 0 (−1); None if that is infinite."""
    moving = t.only(lambda atom: holds(atom, x))
    if _may_stand_still(order, t, x):
        raise Irregular(x)
    leaders = [
        order.sign(k)
        for atom, k in moving
        if isinstance(atom, Exp) and order.sign(Chart.of(atom, x).b) == toward
    ]
    if side := next(iter(leaders), order.sign(t.exponent(x)) * toward):
        return None if side > 0 else ()
    factors: list[Magnitude] = [(t / moving,)]
    for atom, k in moving.only(lambda atom: isinstance(atom, Log | Sum)):
        ends = [limit(order, part, x, toward) for part in atom.parts]
        if None in ends:
            return None if order.sign(k) > 0 else ()
        inner = total(end for end in ends if end)
        factors.append(power(order, logarithm(order, inner) if isinstance(atom, Log) else inner, k))
    return product(factors)


def _may_stand_still(order: Ordering, t: Term, x: Letter) -> bool:
    """Whether a factor that may be 0 could keep x from moving the term, as c in exp(−c·x) and 1/(c·x)."""
    inside = total([*(atom.size for atom in exponentials([t], x)), *(a.parts for a, _ in t if holds(a, x))])
    return may_vanish(inside) or any(may_vanish([atom**1]) and order.sign(k) < 0 for atom, k in t)


def _inverse(order: Ordering, ratio: Term, x: Letter) -> Magnitude:
    """The order of x at which a regular term is of order 1."""
    if not (is_regular(ratio, x) and order.sign(ratio.exponent(x))):
        raise Irregular(x)
    k, rest = -order.reciprocal(ratio.exponent(x)), ratio.without(x)
    z = power(order, (rest.only(lambda atom: not holds(atom, x)),), k)
    for _ in range(SUBSTITUTIONS if holds(rest, x) else 0):
        z, last = order.pruned(power(order, substituted(order, (rest,), {x: z}), k)), z
        if order.is_level(z, last):
            return last
    if holds(rest, x):
        raise Irregular(x)
    return z


def root(order: Ordering, ratio: Term, x: Letter) -> Point:
    """A point at which a term is of order 1. If x is only under logarithms, it names only log x."""
    fast = exponentials([ratio], x)
    if not fast and order.sign(ratio.exponent(x)):
        return {x: _inverse(order, ratio, x)}
    chart = Chart.of(fast[0], x) if fast else None
    inner, terms = (
        chart.rewritten(order, ratio) if chart else _in_y(order, ratio, x, {log_atom(x**1): (_Y**1,)})
    )
    y = _inverse(inner, terms[0], _Y) if len(terms) == 1 else ()
    if not order.is_below((UNIT,), y):
        raise Irregular(x)
    return chart.point(order, y) if chart else {log_atom(x**1): y}


def alternatives(order: Ordering, t: Term, x: Letter) -> tuple[int, list[Term]]:
    """A term as the maximum (1) or minimum (−1) of those with one sum in x taken apart; 0 if it has none."""
    for atom, k in t:
        if isinstance(atom, Sum) and holds(atom, x):
            return order.sign(k), [t.without(atom) * part**k for part in atom.terms]
    return 0, [t]


def branches(order: Ordering, terms: Iterable[Term], x: Letter) -> list[Magnitude]:
    """Magnitudes without sums in x, of which the least is the sum of these terms."""

    def of_term(t: Term) -> list[Magnitude]:
        side, parts = alternatives(order, t, x)
        if side < 0:
            return [branch for part in parts for branch in of_term(part)]
        return branches(order, parts, x) if side else [(t,)]

    return [total(choice) for choice in choices_of(*map(of_term, terms))]


def threshold(
    order: Ordering, large: Magnitude, small: Magnitude, x: Letter, *, weakly: bool = False
) -> Magnitude | None:
    """The z such that `large` is o(small) for x = o(z), and `small` is o(large) for x = ω(z).

    That is 0 or None if one side always wins. `weakly`, small = O(large) will do beyond z.
    """

    def both(found: list[Magnitude | None]) -> Magnitude | None:
        return None if None in found else order.pruned(total(z for z in found if z))

    def either(found: list[Magnitude | None]) -> Magnitude | None:
        finite = [z for z in found if z is not None]
        return least_of(order, *finite) if finite else None

    def of_ratio(ratio: Term) -> Magnitude | None:
        side, parts = alternatives(order, ratio, x)
        if side:
            return (either if side > 0 else both)(list(map(of_ratio, parts)))
        direction = trend(order, ratio, x)
        if direction == 0 and order.is_below((UNIT,), (ratio,), strict=not weakly):
            return ()
        if direction == 0 and order.is_below((ratio,), (UNIT,), strict=True):
            return None
        point = order.once(root, ratio, x) if direction == 1 else {}
        # A bounded y would fix c·x^b only from above.
        fast = (point[atom] for atom in point if atom != x)
        if x not in point or not all(order.is_below((UNIT,), y, strict=True) for y in fast):
            raise Irregular(x)
        return point[x]

    return both([either([of_ratio(p / q) for p in large]) for q in small])
