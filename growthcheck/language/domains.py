"""Resolved assumptions, sorted into what restricts the parameters and what holds of the free letters."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Domain, GrowthCondition
from growthcheck.formula.shape import is_positive
from growthcheck.formula.tree import ZERO

_UPPER, _LOWER = ("O", "o"), ("Omega", "omega")


def assuming(
    domain: Domain, comparisons: Sequence[Comparison], orders: Sequence[Comparison], varying: Collection[str]
) -> Domain:
    """The domain with its assumptions. Those about a letter that is free or `varying` are its bounds."""
    bounds = [c for c in comparisons if not c.names.isdisjoint((*domain.free, *varying))]
    assumptions = tuple(c for c in comparisons if c not in bounds)
    _check(domain, assumptions, orders)
    bounds += [Comparison(c.left, ">", ZERO) for c in orders if _tells_sign(c, domain)]
    upper = tuple(condition for c in orders for condition in _upper_bounds(c))
    return replace(domain, assumptions=assumptions, bounds=tuple(dict.fromkeys(bounds)), orders=upper)


def _check(domain: Domain, assumptions: Sequence[Comparison], orders: Sequence[Comparison]) -> None:
    """Refuse what is said of large n without a free letter that could make it true."""
    n = domain.variable.name
    if any(n in c.names for c in assumptions) or any(c.names.isdisjoint(domain.free) for c in orders):
        raise InputError(
            f"assume: a condition may speak of parameters only, not of {n} or of growth, "
            "unless it holds a free letter; name those with free (--free)"
        )
    for name in sorted(domain.real.intersection(domain.free)):
        raise InputError(f"assume: {name} is a free letter, and those are positive; write {name} > 0")


def _tells_sign(order: Comparison, domain: Domain) -> bool:
    """Whether a lower bound on the order says more than the sizes do, as log p = Ω(n) does."""
    positive = domain.variable.letters.union(domain.free, domain.parameters) - domain.real
    return order.relation not in _UPPER and not is_positive(order.left, positive)


def _upper_bounds(order: Comparison) -> list[GrowthCondition]:
    """An O-statement in terms of O and o alone."""
    relation = "o" if order.relation in ("o", "omega") else "O"
    above = [] if order.relation in _LOWER else [GrowthCondition(order.left, relation, order.right)]
    below = [] if order.relation in _UPPER else [GrowthCondition(order.right, relation, order.left)]
    return above + below
