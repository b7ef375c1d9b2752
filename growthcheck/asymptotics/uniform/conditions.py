"""Growth conditions, as short as a paper would state them.

A sum of terms that are never negative is O or o of something exactly when each term is. So there is one
condition for each term, and it may be replaced by any other that is equivalent to it beside the rest.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from growthcheck.asymptotics.magnitudes.algebra import Unbounded, power, unit_of
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.ordering import Hypothesis, Ordering, may_both_vanish
from growthcheck.asymptotics.magnitudes.terms import (
    UNIT,
    Log,
    Magnitude,
    Sum,
    Term,
    product,
)
from growthcheck.asymptotics.magnitudes.writing import written
from growthcheck.formula.conditions import GrowthCondition


class Margin(NamedTuple):
    """That a sum of ratios, large side over small, is ≳ 1; if `strict`, that it tends to infinity."""

    ratios: Magnitude
    strict: bool

    @property
    def hypothesis(self) -> Hypothesis:
        return Hypothesis((UNIT,), self.ratios, self.strict)

    def follows(self, order: Ordering, *given: Margin) -> bool:
        return assuming(order, given).is_below((UNIT,), self.ratios, strict=self.strict)


def assuming(order: Ordering, margins: Sequence[Margin]) -> Ordering:
    return order.assuming(*(margin.hypothesis for margin in margins)) if margins else order


def margins(order: Ordering, small: Magnitude, large: Magnitude, *, strict: bool) -> list[Margin]:
    """What small = O(large), or o if strict, asks beyond the hypotheses. One without ratios cannot be met.

    Raises `Unbounded` if a ratio could be 0/0.
    """
    if may_both_vanish(small, large):
        raise Unbounded
    found = []
    for t in small:
        ratios = order.pruned(product([large, power(order, (t,), -1)]), plainly=True)
        if not Margin(ratios, strict).follows(order):
            helpful = (r for r in ratios if not order.is_below((r,), (UNIT,), strict=not strict))
            found.append(Margin(tuple(helpful), strict))
    return found


def can_be_met(order: Ordering, needed: Sequence[Margin]) -> bool:
    """False if that is proved of no sequence."""
    return all(margin.ratios for margin in needed) and assuming(order, needed).is_consistent()


def shortest(order: Ordering, needed: Sequence[Margin]) -> list[Margin]:
    """Equivalent conditions: none that the others imply, and no factor that makes no difference."""
    kept = list(dict.fromkeys(needed))
    for margin in sorted(kept, key=lambda margin: -sum(r.formula.size for r in margin.ratios)):
        others = [other for other in kept if other != margin]
        if others and margin.follows(order, *others):
            kept.remove(margin)
    for i in range(len(kept)):
        kept[i] = _shortened(assuming(order, kept[:i] + kept[i + 1 :]), kept[i])
    return kept


def _shortened(order: Ordering, margin: Margin) -> Margin:
    for shorter in _simpler(order, margin):
        if shorter.follows(order, margin) and margin.follows(order, shorter):
            return _shortened(order, shorter)
    return margin


def _simpler(order: Ordering, margin: Margin) -> Iterator[Margin]:
    """The condition without one ratio, one logarithm of a quotient, or all but one branch of a minimum."""
    for i, r in enumerate(margin.ratios):
        before, after = margin.ratios[:i], margin.ratios[i + 1 :]
        if before or after:
            yield Margin(before + after, margin.strict)
        for atom, k in r:
            if isinstance(atom, Log) and r.powers.keys() & atom.of.powers.keys():
                yield Margin((*before, r.without(atom), *after), margin.strict)
            for part in atom.terms if isinstance(atom, Sum) else ():
                yield Margin((*before, r.without(atom) * part**k, *after), margin.strict)


def stated(e: Estimator, margin: Margin) -> GrowthCondition:
    """The condition without fractions or common roots, as in B²·log p = o(n)."""
    order = e.order
    free = [k for r in margin.ratios for atom, k in r if not order.is_spelled_out(atom**1)]
    unit = unit_of(order, free) if free else 1
    ratios = [r**unit for r in margin.ratios]
    first = ratios[0]
    below = first.only(lambda atom: order.leans_negative(first.exponent(atom)) and _is_shared(atom, ratios))
    small, large = (below**-1,), tuple(r / below for r in ratios)

    def is_as_strong(left: Magnitude, right: Magnitude) -> bool:
        """Whether the condition is met exactly if it is with these sides, which are no larger."""
        old, new = Hypothesis(small, large, margin.strict), Hypothesis(left, right, margin.strict)
        given, sought = (new, old) if right == large else (old, new)
        return order.assuming(given).is_below(sought.small, sought.large, strict=margin.strict)

    left = written(e, small, lambda smaller: is_as_strong(smaller, large))
    right = written(e, large, lambda smaller: is_as_strong(small, smaller))
    return GrowthCondition(left, "o" if margin.strict else "O", right)


def _is_shared(atom: object, ratios: Sequence[Term]) -> bool:
    return len({r.only(atom.__eq__) for r in ratios}) == 1
