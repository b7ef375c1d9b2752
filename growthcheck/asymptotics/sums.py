"""Finite sums, rewritten as formulas without them.

Short sums are written out. Powers, geometric terms and rational functions have closed forms, through ζ
where need be. Another term in the index alone is summed asymptotically, by the Stolz-Cesàro theorem.
What is left lies between its largest term and that term times the number of terms.
"""

from __future__ import annotations

from contextlib import suppress

from growthcheck.asymptotics.bounds import SLOW, between, varies
from growthcheck.asymptotics.closed_sums import closed_form, separated
from growthcheck.asymptotics.germs.field import Rule
from growthcheck.asymptotics.germs.leading import lead
from growthcheck.asymptotics.optimiser.optimum import maximum
from growthcheck.asymptotics.optimiser.problem import Range, box_over, whole_range
from growthcheck.asymptotics.properties import sizes
from growthcheck.asymptotics.spelling import spell
from growthcheck.asymptotics.study import Study
from growthcheck.asymptotics.work import Exhausted, Undecided, spend
from growthcheck.asymptotics.world import World
from growthcheck.errors import InputError
from growthcheck.formula.calculus import NotSmooth, is_integer, logarithmic_derivative
from growthcheck.formula.tree import (
    INFINITY,
    ONE,
    ZERO,
    E,
    Formula,
    N,
    add,
    call,
    exp,
    is_whole,
    log,
    mul,
    nodes,
    substitute,
    symbol,
    with_own_index,
)

MOST_WRITTEN_TERMS = 1000
FIRST_TERMS = 32
TERMS_OF_EXPANSION = 3
MOST_RESCALINGS = 6


def summation(world: World, f: Formula) -> Formula:
    """A formula with the value of the sum f."""
    world.field.rules.add(Rule.SUM)
    key = ("sum", f)
    if key not in world.field.memo:
        world.field.memo[key] = _summed(world, f)
    found = world.field.memo[key]
    assert isinstance(found, Formula)
    return found


def _summed(world: World, f: Formula) -> Formula:
    f = with_own_index(f)
    summand, k = f.args[0], whole_range(f.value, *f.args[1:])
    if k.high == call("floor", INFINITY):
        raise Undecided("an infinite series is not expanded")
    for factor in summand.args if summand.op == "mul" else (summand,):
        if (
            factor.op == "binomial"
            and factor.args[1] == symbol(k.name)
            and k.name not in factor.args[0].names
        ):
            top = factor.args[0]
            if is_integer(top) and world.signs(top)[0] >= 0 and world.signs(k.high - top)[1] > 0:
                k = k._replace(high=top if world.signs(k.high - top)[0] >= 0 else call("min", k.high, top))
    count = world.germ(k.high - k.low + 1).rational
    if count is not None and count <= MOST_WRITTEN_TERMS:
        spend(max(int(count), 0) * summand.size)
        return add(*(substitute(summand, {k.name: k.low + j}) for j in range(int(count))))
    least, most = world.signs(k.high - k.low + 1)
    if most <= 0:
        return ZERO
    if least < 0:
        k = k._replace(high=call("max", k.high, k.low - 1))
    if varies(summand):
        raise Undecided("a sum of terms that are only bounded is not expanded")
    study = Study(world.field.oracle, world.real, summation)
    return (
        _by_parts(study, summand, k)
        or _by_mean_value(study, summand, k)
        or _by_largest_term(study, summand, k)
    )


def _by_parts(study: Study, h: Formula, k: Range) -> Formula | None:
    """The sum, if h falls into parts that have closed forms or are in the index alone."""
    positive = frozenset(("n", k.name) if study.signs(k.low)[0] > 0 else "n")
    parts = [(c, part, closed_form(study, part, k)) for c, part in separated(h, k.name, positive)]
    if any(closed is None and "n" in part.names for _, part, closed in parts):
        return None
    return add(*(c * (closed or _in_index_alone(study, part, k)) for c, part, closed in parts))


def _by_mean_value(study: Study, h: Formula, k: Range) -> Formula | None:
    """Σ f·g is Σ f times a value of g, if f keeps its sign. That helps for a g that hardly varies."""
    box = box_over(study, k)
    factors = h.args if h.op == "mul" else ()
    for i, g in enumerate(factors):
        if {"n", k.name} <= g.names and box.trend(g, k.name, 1):
            first, last = (substitute(g, {k.name: end}) for end in (k.low, k.high))
            f = mul(*factors[:i], *factors[i + 1 :])
            if study.signs(first)[0] > 0 and study.sizes(last / first - 1) == {(-1, -1)} and box.sign(f, 1):
                return between(first, last, (h, k)) * Formula("sum", (f, k.low, k.high), k.name)
    return None


def _in_index_alone(study: Study, h: Formula, k: Range) -> Formula:
    from_afar = "n" in k.low.names
    if any(study.sizes(end) != {(1, 1)} or study.sign(end) != 1 for end in (k.high, k.low)[: 1 + from_afar]):
        return _by_largest_term(study, h, k)
    _check_terms(study, h, k)
    terms, error, converges = _antidifferences(next(study.worlds()), substitute(h, {k.name: N}))

    def up_to(end: Formula) -> Formula:
        return substitute(add(*terms, between(-error, error, (h, end))), {"n": end})

    if from_afar:
        return up_to(k.high) - up_to(k.low - 1)
    if not converges:
        return up_to(k.high)
    whole = Formula("sum", (h, k.low, INFINITY), k.name)
    if h == 1 / call("factorial", symbol(k.name)) and k.low in (ZERO, ONE):
        return up_to(k.high) + E - k.low
    if terms[1:]:
        return up_to(k.high) + between(-SLOW, SLOW, whole)
    return up_to(k.high) + Formula("series", (whole,), _is_positive_throughout(study, h, k))


def _check_terms(study: Study, h: Formula, k: Range) -> None:
    """The expansion looks at late terms only, so the others are shown here to have a value."""
    world = next(study.worlds())
    delicate = [
        g.args[0]
        for g in nodes(h)
        if k.name in g.names and g.op in ("log", "pow", "gamma", "loggamma", "factorial")
        if not (g.op == "pow" and is_whole(g.args[1]) and g.args[1].value >= 0)
    ]
    for head in (1, FIRST_TERMS):
        for j in range(head + 1):
            world.germ(substitute(h, {k.name: k.low + j}))
        box = box_over(study, k._replace(low=k.low + head))
        if all(k.name not in g.names or box.sign(g, 1) for g in delicate):
            return
    raise Undecided("the terms of a sum could not all be shown to have a value")


def _leading_term(world: World, f: Formula) -> Formula:
    germ = world.germ(f)
    first = lead(world.field, germ)
    if first is not None and first.element.wobbles:
        raise Undecided("the terms of a sum oscillate")
    return spell(first.element) if first else ZERO


def _difference(f: Formula) -> Formula:
    return f - substitute(f, {"n": N - 1})


def _antidifference(world: World, h: Formula) -> Formula:
    """A term T with T(n) − T(n − 1) ~ h(n), found by rescaling a first guess until it fits."""
    previous, guess = h, _leading_term(world, h * N)
    for _ in range(MOST_RESCALINGS):
        if "n" not in guess.names:
            guess = _leading_term(world, log(call("abs", previous)))
        ratio = _leading_term(world, h / _difference(guess))
        if ratio == ONE:
            return guess
        previous, guess = guess, _leading_term(world, guess * ratio)
    raise Undecided("no antidifference was found for the terms of a sum")


def _antidifferences(world: World, h: Formula) -> tuple[list[Formula], Formula, bool]:
    """Terms T₁ ≫ T₂ ≫ … whose differences expand h, a bound on the rest, and whether the last vanishes.

    If h ~ ΔT, then the sum of h up to n is ~ T where T diverges, and else a constant + T·(1 + o(1)).
    """
    terms: list[Formula] = []
    while len(terms) < TERMS_OF_EXPANSION and not (terms and sizes(world, terms[-1])[1] < 0):
        try:
            first = _leading_term(world, h)
            terms.append(_antidifference(world, first) if first != ZERO else ZERO)
        except Undecided as stop:
            if not terms or isinstance(stop, Exhausted):
                raise
            break
        h = h - _difference(terms[-1])
    return terms, terms[-1] / SLOW, sizes(world, terms[-1])[1] < 0


def _is_positive_throughout(study: Study, h: Formula, k: Range) -> bool:
    eventually = study.signs(substitute(h, {k.name: N}))[0] > 0
    return eventually and box_over(study, k._replace(high=N)).sign(h) == 1


def _by_largest_term(study: Study, h: Formula, k: Range) -> Formula:
    box = box_over(study, k)
    for end, inward in ((k.low, 1), (k.high, -1)):
        if (
            study.signs(substitute(h, {k.name: end}))
            == (0, 0)
            != study.signs(substitute(h, {k.name: end + inward}))
        ):
            return Formula("sum", (h, k.low + (inward > 0), k.high - (inward < 0)), k.name)
    side = box.sign(h)
    if not side:
        raise Undecided("the terms of a sum have no settled sign")
    h = h * side
    with suppress(NotSmooth, InputError):
        # Terms whose logarithm is concave fall away from the last at least as fast as they start to.
        if box.trend(logarithmic_derivative(h, k.name), k.name, 1) in (0, -1):
            last, before = (substitute(h, {k.name: k.high - j}) for j in (0, 1))
            ratio = exp(log(before) - log(last))
            if study.sizes(1 - ratio) == {(0, 0)} and study.sign(1 - ratio) == 1:
                return side * last * between(1 + ratio, 1 / (1 - ratio), (h, k))
    count = k.high - k.low + 1
    if box.trend(h, k.name, 1):
        # The better half of monotone terms are each at least the middle one.
        middle, *ends = (
            substitute(h, {k.name: x}) for x in (call("floor", (k.low + k.high) / 2), k.low, k.high)
        )
        if all(study.signs(end) == (0, 0) for end in ends):
            return ZERO
        if study.sizes(middle / call("max", *ends)) == {(0, 0)}:
            return side * count * between(middle / 2, call("max", *ends), (h, k))
    return side * maximum(study, h, k).value * exp(between(ZERO, log(count), (h, k)))
