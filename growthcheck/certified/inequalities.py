"""Inequalities that are too tight for enclosures, proved as by hand.

The difference of the sides is multiplied out and bounded lemma by lemma, until like terms have cancelled and
what is left has a plain sign. False always means "not shown".
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from growthcheck.certified.estimates import links
from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.lemmas import Lemma
from growthcheck.certified.order import Order
from growthcheck.certified.terms import multiplied_out
from growthcheck.certified.work import Unable
from growthcheck.formula.tree import HALF, Formula, nodes

MOST_MATCHED = 3


def follows_by_lemmas(box: Evaluator, a: Formula, b: Formula, more: Sequence[Lemma] = ()) -> bool:
    """Whether a ≤ b throughout the box, given that both have values there.

    >>> from flint import arb
    >>> from growthcheck.certified.intervals import INF, Interval
    >>> from growthcheck.certified.work import Work
    >>> from growthcheck.formula.tree import N, call, log, number
    >>> tail = Evaluator.over(Interval(arb(9), INF), Work(9999))
    >>> follows_by_lemmas(tail, log(call("ceil", 3 ** (N / 7))), N * log(number(3)) / 7 + 1)
    True
    """
    with suppress(Unable):
        excess = next(_bounds(box, a - b, more))
        return _is_outweighed(box, excess, more) or _root_by_root(box, excess, more)
    return False


def _bounds(box: Evaluator, f: Formula, more: Sequence[Lemma]) -> Iterator[Formula]:
    """Ever plainer bounds on f from above."""
    return (link.formula for link in links(box, f, 1, more) if link.is_multiplied_out)


def _is_outweighed(box: Evaluator, excess: Formula, more: Sequence[Lemma]) -> bool:
    """Whether a formula is at most 0."""
    return any(_is_plainly_at_most_zero(box, bound) for bound in _bounds(box, excess, more))


def _is_plainly_at_most_zero(box: Evaluator, f: Formula) -> bool:
    """By its enclosure, or by that of its quotient by a negative term, in which n^(log 2) can cancel."""
    order = Order(box)
    if order.signs(f)[1] <= 0:
        return True
    weights = islice((-term for term in f.summands if order.is_positive(-term)), MOST_MATCHED)
    return any(order.signs(multiplied_out(box, f / weight))[1] <= 0 for weight in weights)


def _root_by_root(box: Evaluator, excess: Formula, more: Sequence[Lemma]) -> bool:
    """Whether each positive term is outweighed by a negative one of its own, when both are squared."""
    signs = {term: Order(box).sign(term) for term in excess.summands}
    gains, losses = ([side * term for term in excess.summands if signs[term] == side] for side in (1, -1))
    has_roots = any(f.op == "pow" and f.args[1] == HALF for f in nodes(excess))
    if not has_roots or None in signs.values() or not len(gains) <= len(losses) <= MOST_MATCHED:
        return False
    for gain in gains:
        squares = ((loss, multiplied_out(box, gain**2 - loss**2)) for loss in losses)
        match = next((loss for loss, square in squares if _is_outweighed(box, square, more)), None)
        if match is None:
            return False
        losses.remove(match)
    return True
