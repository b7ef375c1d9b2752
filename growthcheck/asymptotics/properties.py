"""Statements about sequences, as `Study.decide` takes them.

Each is True if it holds in the given world, False if it fails on every subsequence there, else None.
"""

from math import floor

from growthcheck.asymptotics.germs.envelope import ends, signs
from growthcheck.asymptotics.germs.field import iterate
from growthcheck.asymptotics.ring import EMPTY, Monomial, primitive, product
from growthcheck.asymptotics.spelling import FAR
from growthcheck.asymptotics.work import Unsteady
from growthcheck.asymptotics.world import World
from growthcheck.formula.tree import ONE, Formula, call, log


def sizes(world: World, f: Formula, unit: Monomial = EMPTY) -> tuple[int, int]:
    """The least and greatest size that |f| may have: −1, 0 or 1 for below, of or above the unit's order."""
    field = world.field
    low, high = ends(field, world.germ(f))
    orders = [field.compare(end.monomial, unit) if end else -1 for end in (low, high)]
    one_sign = low and high and (low is high or field.sign(low.coefficient) == field.sign(high.coefficient))
    return min(orders) if one_sign else -1, max(orders)


def _below(least_and_most: tuple[int, int], level: int) -> bool | None:
    least, most = least_and_most
    return True if most < level else False if least >= level else None


def vanishes(world: World, f: Formula) -> bool | None:
    return _below(sizes(world, f), 0)


def is_summable(world: World, f: Formula) -> bool | None:
    """For f ≥ 0, by Abel's scale: Σ f converges if f is o(1/(n·log n·…)), taken deeper than f goes."""
    field = world.field
    monomials = [end.monomial for end in ends(field, world.germ(f)) if end]
    ranks = [scale.rank for monomial in monomials for scale in field.exponents(monomial)]
    deepest = floor(min([0, *(rank for rank in ranks if rank > -FAR // 2)])) - 2
    (boundary,) = product(iterate(rank).atom ** -1 for rank in range(deepest, 1)).terms
    return _below(sizes(world, f, boundary), 0)


def _gap(world: World, f: Formula, g: Formula) -> tuple[int, int]:
    """The signs that f − g may take. Logarithms are tried first, as they are far cheaper to expand."""
    if world.has_log(f) and world.has_log(g):
        try:
            least, most = signs(world.field, world.germ(log(f)) - world.germ(log(g)))
            if (least >= 0 or most <= 0) and (world.is_positive(f) or world.is_positive(g)):
                return least, most
        except Unsteady:
            pass
    return signs(world.field, world.germ(f) - world.germ(g))


def _counts_subsets(world: World, f: Formula) -> bool:
    """Whether f is a binomial within Pascal's triangle, and so at least 1, though it may come near that."""
    return f.op == "binomial" and all(world.signs(x)[0] >= 0 for x in (f.args[1], f.args[0] - f.args[1]))


def is_at_most(world: World, f: Formula, g: Formula) -> bool | None:
    return (f == ONE and _counts_subsets(world, g)) or _below(_gap(world, f, g), 1)


def is_less(world: World, f: Formula, g: Formula) -> bool | None:
    return _below(_gap(world, f, g), 0)


def is_positive(world: World, f: Formula) -> bool | None:
    if world.has_log(f):
        return world.is_positive(f) or None
    least, most = world.signs(f)
    return _below((-most, -least), 0)


def _relative_sizes(world: World, f: Formula, g: Formula) -> tuple[int, int]:
    """`sizes` of f/g, where either may be zero or come near it."""
    if world.signs(f) == (0, 0):
        return -1, -1
    if world.signs(g) == (0, 0):
        return (1, 1) if world.signs(call("abs", f))[0] > 0 else (-1, 1)
    if world.germ(g).wobbles and primitive(world.germ(f))[1].key == primitive(world.germ(g))[1].key:
        return (0 if world.signs(call("abs", f))[0] > 0 else -1), 0
    least, most = sizes(world, f / g)
    if least < most and world.signs(call("abs", f))[0] > 0:
        inverse = sizes(world, g / f)
        return max(least, -inverse[1]), min(most, -inverse[0])
    return least, most


def is_little_o(world: World, f: Formula, g: Formula) -> bool | None:
    return _below(_relative_sizes(world, f, g), 0)


def is_big_o(world: World, f: Formula, g: Formula) -> bool | None:
    return _below(_relative_sizes(world, f, g), 1)


def is_equivalent(world: World, f: Formula, g: Formula) -> bool | None:
    if world.signs(call("abs", g))[0] > 0 and (found := vanishes(world, f / g - 1)) is not None:
        return found
    return is_little_o(world, f - g, g)


def is_of_order(world: World, f: Formula, g: Formula) -> bool | None:
    both = {is_big_o(world, f, g), is_big_o(world, g, f)}
    return False if False in both else True if both == {True} else None
