"""The rules that enclose a total: by its mean value, by an integral, by bounds on its terms."""

from contextlib import suppress

from growthcheck.asymptotics.monotony import Box
from growthcheck.asymptotics.optimiser.optimum import maximum
from growthcheck.asymptotics.optimiser.problem import Range
from growthcheck.asymptotics.totals.total import Total
from growthcheck.asymptotics.unknowns import SLOW, Choice, attained, choices, is_constant
from growthcheck.asymptotics.work import Undecided, attempt
from growthcheck.formula.calculus import NotSmooth, logarithmic_derivative
from growthcheck.formula.tree import (
    BINDERS,
    ONE,
    ZERO,
    Formula,
    Tag,
    call,
    exp,
    log,
    mul,
    nodes,
    replaced,
    substitute,
    symbol,
    transform,
)


def by_mean_value(total: Total) -> Formula | None:
    """Σ f·g is Σ f times a value of g, if f keeps its sign. That helps for a g that hardly varies."""
    k, prover = total.k, total.prover
    factors = total.h.args if total.h.op == "mul" else ()
    for i, g in enumerate(factors):
        if k.name in g.names and not is_constant(g) and total.box.trend(g, k.name, 1):
            first, last = (k.at(g, end) for end in (k.low, k.high))
            rest = [*factors[:i], *factors[i + 1 :]]
            if prover.signs(first)[0] <= 0 or prover.sizes(last / first - 1) != {(-1, -1)}:
                continue
            if total.box.sign(mul(*rest), 1):
                return total.between(first, last, g) * total.of(mul(*rest))
            if all(f.op in ("sin", "cos") for f in rest):
                error = (last - first) * total.length * total.between(-ONE, ONE, g)
                return first * total.of(mul(*rest)) + error
    return None


def by_integral(total: Total) -> Formula | None:
    """A sum of monotone terms exceeds their integral by something between the first and the last."""
    k = total.k
    if not total.is_sum or not (total.box.real.is_defined(total.h) and total.box.real.trend(total.h, k.name)):
        return None
    excess = total.between(total.at(k.low), total.at(k.high), "integral")
    return Formula("integral", (total.h, total.first, total.last), k.name) + excess


def over_choices(total: Total, h: Formula) -> Formula:
    """Between the totals at the two extreme settings of the choices in h, which may differ at each index."""
    names = choices(h)
    box = Box(total.prover, dict.fromkeys(names, (ZERO, ONE)) | dict(total.box.ranges), total.box.whole)
    trends = {name: box.trend(h, name) for name in names}
    if None in trends.values() or not box.is_defined(h):
        raise Undecided("the terms are only bounded, and not monotone in their bounds")
    for g in h.summands:
        _require_one_meaning(total, g)
    low, high = (
        total.of(substitute(h, {name: ONE if trend == side else ZERO for name, trend in trends.items()}))
        for side in (-1, 1)
    )
    return total.between(low, high, "choices")


def _require_one_meaning(total: Total, g: Formula) -> None:
    """o(f) may be meant as n grows or as the index does. It makes no difference if early terms do not."""
    if SLOW in nodes(g) and total.prover.sizes(total.first) != {(1, 1)}:
        scale = attained(replaced(g, SLOW, ONE))
        if not (is_constant(scale) and total.prover.sizes(total.of(scale)) == {(1, 1)}):
            raise Undecided("an o-term under a sum may be small in n or in the index, and here that matters")


def by_rough_terms(total: Total) -> Formula | None:
    """With each rounding and each wave in the index taken for anything within its bounds."""
    rough: dict[Formula, Formula] = {}

    def bounded(g: Formula) -> Formula:
        is_wave = g.op in ("sin", "cos") or (g.op == "pow" and g.args[0] == -ONE)
        if not g.holds(total.x) or not (is_wave or g.op in ("floor", "ceil")):
            return g
        theta = rough.setdefault(g, symbol(Choice("θ", Tag("term", len(rough), per_index=True))))
        return 2 * theta - 1 if is_wave else g.args[0] + (theta if g.op == "ceil" else -theta)

    if any(g.op in BINDERS and g.holds(total.x) for g in nodes(total.h)):
        return None
    h = transform(total.h, bounded)
    return over_choices(total, h) if rough else None


def by_largest_term(total: Total) -> Formula:
    prover, box, k = total.prover, total.box, total.k
    if box.sign(total.h, 0) == 0:
        return ZERO
    for end, inward in ((k.low, 1), (k.high, -1)) if total.is_sum and k.fewest > 1 else ():
        if prover.signs(total.at(end)) == (0, 0) != prover.signs(total.at(end + inward)):
            return total.of(total.h, first=end + 1) if inward > 0 else total.of(total.h, last=end - 1)
    side = box.sign(total.h)
    if not side:
        raise Undecided("the terms of a sum or an integral have no settled sign")
    h = total.h * side
    if found := _like_constant(total, h):
        return side * found
    largest = maximum(prover, h, Range(k.name, k.low, k.high, whole=total.is_sum)).value
    if not total.is_sum:
        return side * largest * total.length * total.between(ZERO, ONE, "largest")
    return side * largest * exp(total.between(ZERO, log(k.count), "largest"))


def like_geometric(total: Total) -> Formula | None:
    """Terms whose logarithm is concave fall away from an end at least as fast as they start to."""
    k, side = total.k, total.box.sign(total.h, 1) if total.is_sum and total.k.fewest > 1 else None
    with suppress(NotSmooth):
        if side and total.box.real.trend(logarithmic_derivative(total.h, k.name), k.name, 1) in (0, -1):
            for end, inward in ((k.high, -1), (k.low, 1)):
                with attempt():
                    ratio = exp(log(total.at(end + inward) * side) - log(total.at(end) * side))
                    if total.prover.sizes(1 - ratio) == {(0, 0)} and total.prover.sign(1 - ratio) == 1:
                        return total.at(end) * total.between(1 + ratio, 1 / (1 - ratio), "geometric")
    return None


def _like_constant(total: Total, h: Formula) -> Formula | None:
    """The better half of monotone terms are each at least the middle one."""
    k, centre = total.k, (total.k.low + total.k.high) / 2
    if not total.box.trend(h, k.name, 1):
        return None
    middle, *ends = (k.at(h, x) for x in (call("floor", centre) if total.is_sum else centre, k.low, k.high))
    if all(total.prover.signs(end) == (0, 0) for end in ends):
        return ZERO
    if total.prover.sizes(middle / call("max", *ends)) != {(0, 0)}:
        return None
    return total.length * total.between(middle / 2, call("max", *ends), "monotone")
