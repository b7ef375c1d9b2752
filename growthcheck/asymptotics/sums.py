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
from growthcheck.asymptotics.optimiser.monotony import Box
from growthcheck.asymptotics.optimiser.optimum import maximum
from growthcheck.asymptotics.optimiser.problem import Range, whole_range
from growthcheck.asymptotics.properties import sizes
from growthcheck.asymptotics.spelling import spell
from growthcheck.asymptotics.study import Study
from growthcheck.asymptotics.work import Exhausted, Undecided, Undefined, spend
from growthcheck.asymptotics.world import World
from growthcheck.formula.calculus import NotSmooth, is_integer, logarithmic_derivative
from growthcheck.formula.tree import (
    INFINITY,
    ONE,
    ZERO,
    Formula,
    N,
    add,
    call,
    exp,
    log,
    substitute,
)

MOST_WRITTEN_TERMS = 1000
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
    summand, k = f.args[0], whole_range(f.value, *f.args[1:])
    if k.high == call("floor", INFINITY):
        raise Undecided("an infinite series is not expanded")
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
    parts = separated(summand, k.name)
    closed = [closed_form(study, part, k) for _, part in parts]
    open_parts = [(c, part) for (c, part), found in zip(parts, closed, strict=True) if found is None]
    done = add(*(c * found for (c, _), found in zip(parts, closed, strict=True) if found is not None))
    if any("n" in part.names for _, part in open_parts):
        return _by_largest_term(study, summand, k)
    return add(done, *(c * _in_index_alone(study, part, k) for c, part in open_parts))


def _in_index_alone(study: Study, h: Formula, k: Range) -> Formula:
    if "n" not in k.low.names and all(x == (1, 1) for x in study.survey(lambda world: sizes(world, k.high))):
        return substitute(_partial_sums(study, h, k), {"n": k.high})
    return _by_largest_term(study, h, k)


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


def _partial_sums(study: Study, h: Formula, k: Range) -> Formula:
    """The sum up to n: if h ~ ΔT and T has one trend, the sum is ~ T, or a constant + T·(1 + o(1))."""
    world = next(study.worlds())
    rest, terms, error = substitute(h, {k.name: N}), list[Formula](), ZERO
    for _ in range(TERMS_OF_EXPANSION):
        try:
            first = _leading_term(world, rest)
            T = _antidifference(world, first) if first != ZERO else ZERO
        except Undecided as stop:
            if not terms or isinstance(stop, Exhausted):
                raise
            break
        if sizes(world, T)[1] < 0:
            if terms:
                return add(*terms, between(-SLOW, SLOW, (h, k)))
            positive = _is_positive_throughout(study, h, k)
            whole = Formula("series", (Formula("sum", (h, k.low, INFINITY), k.name),), positive)
            return whole + T * (1 + between(-1 / SLOW, 1 / SLOW, (h, k)))
        terms.append(T)
        rest, error = rest - _difference(T), T / SLOW
    return add(*terms, between(-error, error, (h, k)))


def _is_positive_throughout(study: Study, h: Formula, k: Range) -> bool:
    eventually = study.signs(substitute(h, {k.name: N}))[0] > 0
    return eventually and Box(study, {k.name: (k.low, N)}, frozenset([k.name])).sign(h) == 1


def _by_largest_term(study: Study, h: Formula, k: Range) -> Formula:
    for factor in h.args if h.op == "mul" else (h,):
        if factor.op == "binomial" and factor.args[1].value == k.name and is_integer(factor.args[0]):
            k = k._replace(high=call("min", k.high, factor.args[0]))
    box = Box(study, {k.name: (k.low, k.high)}, frozenset([k.name]))
    side = box.sign(h)
    if not side:
        raise Undecided("the terms of a sum have no settled sign")
    h = h * side
    with suppress(NotSmooth, Undefined):
        # Terms whose logarithm is concave fall away from the last at least as fast as they start to.
        if box.trend(logarithmic_derivative(h, k.name), k.name, 1) in (0, -1):
            last, before = (substitute(h, {k.name: k.high - j}) for j in (0, 1))
            ratio = exp(log(before) - log(last))
            if (
                all(x == (0, 0) for x in study.survey(lambda w: sizes(w, 1 - ratio)))
                and study.sign(1 - ratio) == 1
            ):
                return side * last * between(1 + ratio, 1 / (1 - ratio), (h, k))
    largest = maximum(study, log(h), k).value
    return side * exp(largest + between(ZERO, log(k.high - k.low + 1), (h, k)))
