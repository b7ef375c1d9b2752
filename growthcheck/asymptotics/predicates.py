"""Statements about sequences, as `Prover.decide` takes them.

Each is True if it holds in the given world, False if it fails on every subsequence there, else None.
"""

from math import floor

from growthcheck.asymptotics.expander import Expander
from growthcheck.asymptotics.germs.envelope import ends, signs
from growthcheck.asymptotics.germs.field import is_smooth, iterate
from growthcheck.asymptotics.ring import EMPTY, Monomial, primitive, product
from growthcheck.asymptotics.work import Unsteady
from growthcheck.formula.tree import ONE, Formula, N, call, log


def sizes(expander: Expander, f: Formula, unit: Monomial = EMPTY) -> tuple[int, int]:
    """The least and greatest size that |f| may have: −1, 0 or 1 for below, of or above the unit's order."""
    field = expander.field
    low, high = ends(field, expander.germ(f))
    orders = [field.compare(end.monomial, unit) if end else -1 for end in (low, high)]
    one_sign = low and high and (low is high or field.sign(low.coefficient) == field.sign(high.coefficient))
    return min(orders) if one_sign else -1, max(orders)


def _below(least_and_most: tuple[int, int], level: int) -> bool | None:
    least, most = least_and_most
    return True if most < level else False if least >= level else None


def vanishes(expander: Expander, f: Formula) -> bool | None:
    return _below(sizes(expander, f), 0)


def is_summable(expander: Expander, f: Formula) -> bool | None:
    """For f ≥ 0, by Abel's scale: Σ f converges if f is o(1/(n·log n·…)), taken deeper than f goes."""
    field = expander.field
    monomials = [end.monomial for end in ends(field, expander.germ(f)) if end]
    ranks = [scale.rank for monomial in monomials for scale in field.exponents(monomial)]
    deepest = floor(min([0, *(rank for rank in ranks if is_smooth(rank))])) - 2
    (boundary,) = product(iterate(rank).atom ** -1 for rank in range(deepest, 1)).terms
    return _below(sizes(expander, f, boundary), 0)


def _gap(expander: Expander, f: Formula, g: Formula) -> tuple[int, int]:
    """The signs that f − g may take. Logarithms are tried first, as they are far cheaper to expand."""
    if expander.has_log(f) and expander.has_log(g):
        try:
            least, most = signs(expander.field, expander.germ(log(f)) - expander.germ(log(g)))
            if (least >= 0 or most <= 0) and (expander.is_positive(f) or expander.is_positive(g)):
                return least, most
        except Unsteady:
            pass
    return signs(expander.field, expander.germ(f) - expander.germ(g))


def _is_from_one(f: Formula) -> bool:
    """Whether f has a value of at least 1, for large n, by its shape alone."""
    match f.op, f.args:
        case "number", _:
            return bool(f.value >= 1)
        case (("mul" | "min" | "max" | "floor" | "factorial"), args):
            return all(map(_is_from_one, args))
        case "pow", (base, k):
            return _is_from_one(base) and _is_above_zero(k)
        case (("exp" | "ceil"), (u,)):
            return _is_above_zero(u)
    return f == N or (f.op == "log" and f.args[0] == N)


def _is_above_zero(f: Formula) -> bool:
    if f.op in ("mul", "add"):
        return all(map(_is_above_zero, f.args))
    if f.op == "pow" and f.args[1].op == "number":
        return _is_above_zero(f.args[0])
    return bool(f.value > 0) if f.op == "number" else _is_from_one(f)


def _counts_subsets(expander: Expander, f: Formula) -> bool:
    """Whether f is a binomial within Pascal's triangle, and so at least 1, though it may come near that."""
    return f.op == "binomial" and all(expander.signs(x)[0] >= 0 for x in (f.args[1], f.args[0] - f.args[1]))


def is_at_most(expander: Expander, f: Formula, g: Formula) -> bool | None:
    is_plain = f == ONE and (_is_from_one(g) or _counts_subsets(expander, g))
    return is_plain or _below(_gap(expander, f, g), 1)


def is_less(expander: Expander, f: Formula, g: Formula) -> bool | None:
    return _below(_gap(expander, f, g), 0)


def is_positive(expander: Expander, f: Formula) -> bool | None:
    if expander.has_log(f):
        return expander.is_positive(f) or None
    least, most = expander.signs(f)
    return _below((-most, -least), 0)


def _relative_sizes(expander: Expander, f: Formula, g: Formula) -> tuple[int, int]:
    """`sizes` of f/g, where either may be zero or come near it."""
    if expander.signs(f) == (0, 0):
        return -1, -1
    if expander.signs(g) == (0, 0):
        return (1, 1) if expander.signs(call("abs", f))[0] > 0 else (-1, 1)
    if expander.germ(g).wobbles and primitive(expander.germ(f))[1].key == primitive(expander.germ(g))[1].key:
        return (0 if expander.signs(call("abs", f))[0] > 0 else -1), 0
    least, most = sizes(expander, f / g)
    if least < most and expander.signs(call("abs", f))[0] > 0:
        inverse = sizes(expander, g / f)
        return max(least, -inverse[1]), min(most, -inverse[0])
    return least, most


def is_little_o(expander: Expander, f: Formula, g: Formula) -> bool | None:
    return _below(_relative_sizes(expander, f, g), 0)


def is_big_o(expander: Expander, f: Formula, g: Formula) -> bool | None:
    return _below(_relative_sizes(expander, f, g), 1)


def is_equivalent(expander: Expander, f: Formula, g: Formula) -> bool | None:
    if expander.signs(call("abs", g))[0] > 0 and (found := vanishes(expander, f / g - 1)) is not None:
        return found
    return is_little_o(expander, f - g, g)


def is_of_order(expander: Expander, f: Formula, g: Formula) -> bool | None:
    both = {is_big_o(expander, f, g), is_big_o(expander, g, f)}
    return False if False in both else True if both == {True} else None
