"""Finite sums, rewritten as formulas without them.

Short sums are written out. Powers, geometric terms and rational functions have closed forms, through ζ
where need be. Another term in the index alone is summed asymptotically, by the Stolz-Cesàro theorem.
What is left lies between its largest term and that term times the number of terms.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from growthcheck.asymptotics.expander import Expander, SeriesConstant
from growthcheck.asymptotics.germs.field import Rule
from growthcheck.asymptotics.germs.leading import lead
from growthcheck.asymptotics.indices import box_of, checked
from growthcheck.asymptotics.optimiser.crossing import slack_beside
from growthcheck.asymptotics.optimiser.optimum import maximum
from growthcheck.asymptotics.optimiser.problem import Range
from growthcheck.asymptotics.predicates import sizes
from growthcheck.asymptotics.prover import Prover
from growthcheck.asymptotics.readback import spell
from growthcheck.asymptotics.ring import Element
from growthcheck.asymptotics.unknowns import SLOW, between, choices, is_constant, is_per_index
from growthcheck.asymptotics.work import Exhausted, Undecided, Undefined, derived, spend
from growthcheck.formula.calculus import NotSmooth, logarithmic_derivative
from growthcheck.formula.closed_sums import Indices, closed_form, separated
from growthcheck.formula.functions import unfolded
from growthcheck.formula.shape import whole_ends
from growthcheck.formula.tree import (
    BINDERS,
    INFINITY,
    ONE,
    ZERO,
    E,
    Formula,
    N,
    add,
    call,
    exp,
    log,
    mul,
    nodes,
    substitute,
    symbol,
    with_own_index,
)

MOST_WRITTEN_TERMS = 1000
TERMS_OF_EXPANSION = 3
MOST_RESCALINGS = 6


T = TypeVar("T")


class SummingExpander(Expander):
    """An expander that takes sums too, each through the formula that replaces it."""

    def _expanded(self, f: Formula) -> Element:
        if f.op == "log" and f.args[0].op == "sum":
            return self._of_sum(self.log, f.args[0])
        return self._of_sum(self.germ, f) if f.op == "sum" else super()._expanded(f)

    def is_positive(self, f: Formula) -> bool:
        return self._of_sum(self.is_positive, f) if f.op == "sum" else super().is_positive(f)

    def has_log(self, f: Formula) -> bool:
        return self._of_sum(self.has_log, f) if f.op == "sum" else super().has_log(f)

    def _of_sum(self, question: Callable[[Formula], T], f: Formula) -> T:
        self.field.rules.add(Rule.SUM)
        if f not in self.field.memo:
            try:
                self.field.memo[f] = _summed(self, f)
            except Undefined as error:
                error.affected += (f,)
                raise
        with derived():
            return question(self.field.memo[f])


def _summed(expander: Expander, f: Formula) -> Formula:
    f = with_own_index(f)
    h, name = unfolded(f.args[0]), f.value
    if f.args[2] == INFINITY:
        raise Undecided("an infinite series is not expanded")
    low, high = whole_ends(f.args[1], f.args[2], expander.whole)
    count = expander.germ(high - low + 1).rational
    if count is not None and count <= MOST_WRITTEN_TERMS:
        spend(max(int(count), 0) * h.size)
        terms = [_term(h, name, low + j) for j in range(int(count))]
        for term in terms:
            expander.germ(term)
        return add(*terms)
    if expander.signs(high - low)[1] < 0:
        return ZERO
    if choices(h):
        raise Undecided("a sum of terms that are only bounded is not expanded")
    prover = Prover.inside(expander)
    k = checked(expander, prover, h, name, low, high)
    if (last := _last_in_row(expander, h, k)) is not None:
        return Formula("sum", (h, low, last), name)
    with derived():
        return _by_parts(prover, h, k) or _by_mean_value(prover, h, k) or _by_largest_term(prover, h, k)


def _term(h: Formula, name: str, index: Formula) -> Formula:
    """One term, with sequences of its own for the O-terms that were written under the sum."""
    own = [choice for choice in choices(h) if is_per_index(choice)]
    if any(g.op in BINDERS and not g.names.isdisjoint(own) for g in nodes(h)):
        raise Undecided("nested sums of terms that are only bounded are not expanded")
    if own:
        # The choices in all terms are hidden from the search for witnesses, which would make them equal.
        h = substitute(h, {choice: between(ZERO, ONE, (choice, index)) for choice in own})
    return substitute(h, {name: index})


def _last_in_row(expander: Expander, h: Formula, k: Indices) -> Formula | None:
    """The last index at which a binomial factor of h is not zero, if the range may go past it."""
    for factor in h.args if h.op == "mul" else (h,):
        if factor.op == "binomial" and factor.args[1] == symbol(k.name):
            top = factor.args[0]
            if k.name in top.names or not expander.is_integer(top) or expander.signs(top)[0] < 0:
                continue
            least, most = expander.signs(k.high - top)
            if most > 0 and not (k.high.op == "min" and top in k.high.args):
                return top if least >= 0 else call("min", k.high, top)
    return None


def _by_parts(prover: Prover, h: Formula, k: Indices) -> Formula | None:
    """The sum, if h falls into parts that have closed forms or are in the index alone."""
    positive = N.names | {k.name} if prover.signs(k.low)[0] > 0 else N.names
    parts = [(c, part, closed_form(prover, part, k)) for c, part in separated(h, k.name, positive)]
    if any(closed is None and not is_constant(part) for _, part, closed in parts):
        return None
    return add(*(c * (closed or _in_index_alone(prover, part, k)) for c, part, closed in parts))


def _by_mean_value(prover: Prover, h: Formula, k: Indices) -> Formula | None:
    """Σ f·g is Σ f times a value of g, if f keeps its sign. That helps for a g that hardly varies."""
    box = box_of(prover, k)
    factors = h.args if h.op == "mul" else ()
    for i, g in enumerate(factors):
        if k.name in g.names and not is_constant(g) and box.trend(g, k.name, 1):
            first, last = (k.at(g, end) for end in (k.low, k.high))
            f = mul(*factors[:i], *factors[i + 1 :])
            if prover.signs(first)[0] > 0 and prover.sizes(last / first - 1) == {(-1, -1)} and box.sign(f, 1):
                return between(first, last, (h, k)) * Formula("sum", (f, k.low, k.high), k.name)
    return None


def _in_index_alone(prover: Prover, h: Formula, k: Indices) -> Formula:
    start = k.low if is_constant(k.low) else None
    moving_ends = [k.high] if start else [k.low, k.high]
    if any(prover.sizes(end) != {(1, 1)} or prover.sign(end) != 1 for end in moving_ends):
        return _by_largest_term(prover, h, k)
    terms, converges = _antidifferences(next(prover.expanders()), k.at(h, N))
    error = terms[-1] / slack_beside(k.low, k.high)

    def up_to(end: Formula) -> Formula:
        # An error that does not tend to zero holds the first terms too, and so depends on the start.
        identity = h, None if converges else start, end
        return add(*terms, between(-error, error, identity)).at(N, end)

    if start is None:
        return up_to(k.high) - up_to(k.low - 1)
    if not converges:
        return up_to(k.high)
    whole = Formula("sum", (h, k.low, INFINITY), k.name)
    if h == 1 / call("factorial", symbol(k.name)) and k.low in (ZERO, ONE):
        return up_to(k.high) + E - k.low
    if terms[1:]:
        return up_to(k.high) + between(-SLOW, SLOW, whole)
    return up_to(k.high) + SeriesConstant("series", (whole,), _is_positive_throughout(prover, h, k))


def _leading_term(expander: Expander, f: Formula) -> Formula:
    germ = expander.germ(f)
    first = lead(expander.field, germ)
    if first is not None and first.element.wobbles:
        raise Undecided("the terms of a sum oscillate")
    return spell(first.element) if first else ZERO


def _difference(f: Formula) -> Formula:
    return f - f.at(N, N - 1)


def _antidifference(expander: Expander, h: Formula) -> Formula:
    """A term T with T(n) − T(n − 1) ~ h(n), found by rescaling a first guess until it fits."""
    previous, guess = h, _leading_term(expander, h * N)
    for _ in range(MOST_RESCALINGS):
        if not guess.holds(N):
            guess = _leading_term(expander, log(call("abs", previous)))
        ratio = _leading_term(expander, h / _difference(guess))
        if ratio == ONE:
            return guess
        previous, guess = guess, _leading_term(expander, guess * ratio)
    raise Undecided("no antidifference was found for the terms of a sum")


def _antidifferences(expander: Expander, h: Formula) -> tuple[list[Formula], bool]:
    """Terms T₁ ≫ T₂ ≫ … whose differences expand h, and whether the last vanishes.

    If h ~ ΔT, then the sum of h up to n is ~ T where T diverges, and else a constant + T·(1 + o(1)).
    """
    terms: list[Formula] = []
    while len(terms) < TERMS_OF_EXPANSION and not (terms and sizes(expander, terms[-1])[1] < 0):
        try:
            first = _leading_term(expander, h)
            terms.append(_antidifference(expander, first) if first != ZERO else ZERO)
        except Undecided as stop:
            if not terms or isinstance(stop, Exhausted):
                raise
            break
        h = h - _difference(terms[-1])
    return terms, sizes(expander, terms[-1])[1] < 0


def _is_positive_throughout(prover: Prover, h: Formula, k: Indices) -> bool:
    eventually = prover.signs(k.at(h, N))[0] > 0
    return eventually and box_of(prover, replace(k, high=N)).sign(h) == 1


def _by_largest_term(prover: Prover, h: Formula, k: Indices) -> Formula:
    box = box_of(prover, k)
    if box.sign(h, 0) == 0:
        return ZERO
    for end, inward in ((k.low, 1), (k.high, -1)) if k.fewest > 1 else ():
        if prover.signs(k.at(h, end)) == (0, 0) != prover.signs(k.at(h, end + inward)):
            return Formula("sum", (h, k.low + (inward > 0), k.high - (inward < 0)), k.name)
    side = box.sign(h)
    if not side:
        raise Undecided("the terms of a sum have no settled sign")
    h = h * side
    with suppress(NotSmooth):
        # Terms whose logarithm is concave fall away from the last at least as fast as they start to.
        if k.fewest > 1 and box.real.trend(logarithmic_derivative(h, k.name), k.name, 1) in (0, -1):
            last, before = (k.at(h, k.high - j) for j in (0, 1))
            ratio = exp(log(before) - log(last))
            if prover.sizes(1 - ratio) == {(0, 0)} and prover.sign(1 - ratio) == 1:
                return side * last * between(1 + ratio, 1 / (1 - ratio), (h, k))
    count = k.count
    if box.trend(h, k.name, 1):
        # The better half of monotone terms are each at least the middle one.
        middle, *ends = (k.at(h, x) for x in (call("floor", (k.low + k.high) / 2), k.low, k.high))
        if all(prover.signs(end) == (0, 0) for end in ends):
            return ZERO
        if prover.sizes(middle / call("max", *ends)) == {(0, 0)}:
            return side * count * between(middle / 2, call("max", *ends), (h, k))
    largest = maximum(prover, h, Range(k.name, k.low, k.high, whole=True)).value
    return side * largest * exp(between(ZERO, log(count), (h, k)))
