"""A quantity at the worst model and the best radius, compared with a formula in n by the lemmas.

Any radius gives a bound from above, and any model one from below. So a comparison is proved by naming a
good one of the first kind, and dealing with all of the other.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from growthcheck.certified.box import Box
from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.extremum import unit_range
from growthcheck.certified.inequalities import follows_by_lemmas
from growthcheck.certified.lemmas import Bound, Lemma
from growthcheck.certified.order import Order
from growthcheck.certified.terms import multiplied_out
from growthcheck.certified.trend import trend
from growthcheck.certified.work import Unable
from growthcheck.formula.prose import related
from growthcheck.formula.shape import whole_ends
from growthcheck.formula.tree import MODEL, ONE, ZERO, Formula, N, add, call, mul, nodes, symbol
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.validity.given_n import all_models

# The shares of a bound that the radius is given, in the order in which they are tried.
RADIUS_SHARES = tuple(map(Fraction, ("1", "1/3", "1/6", "1/2", "1/20", "2/3")))
RADIUS_PIECES = 8


def worst_model(box: Box, f: Formula, M: Formula) -> Formula | None:
    """The first or the last model, if f is shown to be monotone in m at every radius."""
    way = None if f.is_free else trend(unit_range(all_models(box, M), EPS.value), f, MODEL)
    return None if way is None else whole_ends(ONE, M, N.names)[way > 0]


def among_all_models(box: Box, M: Formula) -> tuple[Box, list[Lemma]]:
    """The box on which m is any model, and the lemma 1 ≤ m ≤ M."""

    def lemma(_: Evaluator, f: Formula, side: int) -> Bound | None:
        if f != MODEL:
            return None
        return Bound(M, related(f, "<=", symbol("M"))) if side > 0 else Bound(ONE, related(f, ">=", ONE))

    return all_models(box, M), [lemma]


def without_logarithms(f: Formula) -> Formula:
    return mul(*(g for g in f.factors if all(h.op != "log" for h in nodes(g))))


def on_all_radii(box: Box, f: Formula, widest: Formula) -> list[Formula]:
    """A lower bound on f for each piece of (0, 1], which is cut evenly up to a positive radius.

    On a piece, the terms that rise with the radius are taken at its start, and the others at its end.
    """
    radii, terms = unit_range(box, EPS.value), _terms(f)
    ways = [trend(radii, term, EPS) for term in terms]
    rising = add(*(term for term, way in zip(terms, ways, strict=True) if way == 1))
    others = add(*(term for term, way in zip(terms, ways, strict=True) if way != 1))
    if None in ways or not (Order(radii).is_at_most(ZERO, rising) and Order(box).is_positive(widest)):
        raise Unable
    cuts = [*(call("min", ONE, k * widest / RADIUS_PIECES) for k in range(1, RADIUS_PIECES + 1)), ONE]
    starts = [ZERO, *(rising.at(EPS, start) for start, _ in pairwise(cuts))]
    return [start + others.at(EPS, end) for start, end in zip(starts, cuts, strict=True)]


def _terms(f: Formula) -> tuple[Formula, ...]:
    """The summands, with a number in front multiplied in."""
    if f.op == "mul" and len(f.args) == 2 and f.args[0].op == "number":
        return tuple(f.args[0] * term for term in f.args[1].summands)
    return f.summands


def _price_of_radius(box: Box, f: Formula) -> Formula:
    """The c of the term c·ε."""
    for term in _terms(f):
        if (
            factor := multiplied_out(unit_range(box, EPS.value), term / EPS)
        ).op == "number" and factor.value > 0:
            return factor
    raise Unable


def stays_below(box: Box, f: Formula, bound: Formula, M: Formula) -> bool:
    """Whether f is shown to be at most the bound for every model, at some radius. For valid inputs."""
    model = worst_model(box, f, M) if f.holds(MODEL) else ONE
    wide, lemmas = (box, []) if model else among_all_models(box, M)
    if not f.holds(EPS):
        return _follows(wide, f.at(MODEL, model or MODEL), bound, lemmas)
    candidates = (g.at(MODEL, model or MODEL) for g in _at_good_radii(box, f, bound))
    return any(_has_value(wide, g) and _follows(wide, g, bound, lemmas) for g in candidates)


def _has_value(box: Box, f: Formula) -> bool:
    """Valid inputs give the penalty a value at some radius, but not at each."""
    try:
        box(f)
    except Unable:
        return False
    return True


def _at_good_radii(box: Box, f: Formula, bound: Formula) -> Iterator[Formula]:
    """f where the radius costs a share of one term of the bound, the shortest term first."""
    price, terms = _price_of_radius(box, f), sorted(bound.summands, key=lambda term: term.size)
    for cost in dict.fromkeys((*terms, *map(without_logarithms, terms))):
        for share in RADIUS_SHARES if len(terms) == 1 else RADIUS_SHARES[:1]:
            if Order(box).is_positive(cost):
                yield f.at(EPS, call("min", ONE, share * cost / price))


def stays_above(box: Box, f: Formula, bound: Formula) -> bool:
    """Whether f, which is for one model, is shown to be at least the bound at every radius."""
    pieces = on_all_radii(box, f, bound / _price_of_radius(box, f)) if f.holds(EPS) else [f]
    return all(_has_value(box, piece) and _follows(box, bound, piece) for piece in pieces)


def _follows(box: Box, a: Formula, b: Formula, more: Sequence[Lemma] = ()) -> bool:
    return Order(box).is_at_most(a, b) or follows_by_lemmas(box, a, b, more)
