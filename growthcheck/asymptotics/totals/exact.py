"""The rules that lose nothing: rewriting the term, taking it apart, and splitting the range at a kink."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from growthcheck.asymptotics.monotony import Box
from growthcheck.asymptotics.totals.total import Total
from growthcheck.asymptotics.unknowns import is_constant
from growthcheck.asymptotics.work import attempt
from growthcheck.formula import closed_integrals
from growthcheck.formula.closed_integrals import power_apart
from growthcheck.formula.closed_sums import Indices, closed_form, closed_series, separated, slope_of
from growthcheck.formula.inverses import first_with, isolated
from growthcheck.formula.shape import is_integer, whole_ends
from growthcheck.formula.tree import (
    BINDERS,
    INFINITY,
    ONE,
    ZERO,
    Formula,
    N,
    add,
    call,
    exp,
    is_finite_sum,
    is_whole,
    log,
    mul,
    nodes,
    rebuild,
    replaced,
    with_own_index,
)


def opened_up(box: Box, h: Formula, x: str) -> Formula:
    """h with its powers, logarithms and exponentials taken apart, as far as signs in the box allow."""
    if x not in h.names or h.op == "symbol":
        return h
    if h.op in BINDERS:
        return _inner_sum(box, h) or h
    h = rebuild(h, tuple(opened_up(box, g, x) for g in h.args))
    apart = _apart(box, h, x)
    return h if apart is None else apart


def _apart(box: Box, h: Formula, x: str) -> Formula | None:
    again = partial(opened_up, box, x=x)
    match h.op, h.args:
        case "pow", (base, k) if base.op == "mul" and x not in k.names:
            if is_whole(k) or all(box.sign(g, 1) == 1 for g in base.args):
                return mul(*(again(g**k) for g in base.args))
            positive = [g for g in base.args if box.is_positive(g)]
            rest = mul(*(g for g in base.args if g not in positive))
            return mul(*(again(g**k) for g in positive), rest**k)
        case "pow", (base, k) if base.op == "pow":
            is_safe = (is_whole(k) and is_integer(base.args[1], box.whole)) or box.sign(base.args[0], 1) == 1
            return base.args[0] ** (base.args[1] * k) if is_safe else None
        case "pow", (base, k) if base.op == "exp":
            return again(exp(k * base.args[0]))
        case "pow", (base, k) if base.op in ("sin", "cos") and k == 2 * ONE:
            return (1 + call("cos", 2 * base.args[0]) * (1 if base.op == "cos" else -1)) / 2
        case "log", (u,) if u.op == "exp":
            return u.args[0]
        case "log", (u,) if u.op == "pow" and box.is_positive(u.args[0]):
            return u.args[1] * again(log(u.args[0]))
        case "log", (u,) if u.op == "mul" and all(map(box.is_positive, u.args)):
            return add(*(again(log(g)) for g in u.args))
        case "min" | "max" | "abs", _:
            return box.pruned(h)
    return None


@dataclass(frozen=True)
class _Throughout:
    """The signs of formulas that hold the outer index."""

    box: Box
    is_constant = staticmethod(is_constant)

    @property
    def whole(self) -> frozenset[str]:
        return self.box.prover.whole

    def signs(self, f: Formula) -> tuple[int, int]:
        if self.box.is_nonzero(f) and (side := self.box.sign(f)):
            return side, side
        return {1: (0, 1), -1: (-1, 0), 0: (0, 0), None: (-1, 1)}[self.box.sign(f)]


def _inner_sum(box: Box, f: Formula) -> Formula | None:
    """The closed form of a sum inside another."""
    if not is_finite_sum(f):
        return None
    f = with_own_index(f, frozenset(box.ranges))
    k = Indices(f.value, *whole_ends(f.args[1], f.args[2], box.whole), fewest=0)
    if box.sign(box.collected(k.count)) not in (0, 1):
        return None
    parts = [(c, closed_form(_Throughout(box), g, k)) for c, g in separated(f.args[0], k.name, N.names)]
    closed = add(*(c * g for c, g in parts if g))
    return closed if all(g for _, g in parts) and box.is_defined(closed) else None


def telescoped(total: Total) -> Formula | None:
    """Σ g(k + 1) − g(k)."""
    if not (total.is_sum and total.h.op == "add" and len(total.h.args) == 2):
        return None
    for later, earlier in (total.h.args, total.h.args[::-1]):
        if total.k.at(-earlier, total.x + 1) == later:
            return total.k.at(later, total.k.high) + total.k.at(earlier, total.k.low)
    return None


def parts_of(total: Total) -> list[tuple[Formula, Formula]]:
    """The term as a sum of products (free of the index) × (the rest)."""
    name = total.k.name
    positive = N.names | {name} if total.prover.signs(total.k.low)[0] > 0 else N.names
    return [(c * d, part) for c, g in separated(total.h, name, positive) for d, part in _fractions(total, g)]


def _fractions(total: Total, g: Formula) -> list[tuple[Formula, Formula]]:
    """1/(u·v) in partial fractions, for linear u and v."""
    if g.op == "mul" and len(g.args) == 2 and all(f.op == "pow" and f.args[1] == -ONE for f in g.args):
        u, v = (f.args[0] for f in g.args)
        a, b = (slope_of(f, total.k.name) for f in (u, v))
        if a and b:
            determinant = a * total.k.at(v, ZERO) - b * total.k.at(u, ZERO)
            if total.prover.signs(determinant) in ((1, 1), (-1, -1)):
                return [(a / determinant, 1 / u), (-b / determinant, 1 / v)]
    return [(ONE, g)]


def closed(total: Total, part: Formula) -> Formula | None:
    """The closed form for one of the parts. It may hold the horizon."""
    if not total.is_sum and total.prover.signs(total.k.low)[0] < 0:
        return None
    if not total.is_sum:
        return closed_integrals.integral(total.prover, part, total.k, partial(_exact_end, total))
    if total.last == INFINITY and (found := closed_series(part, total.k)):
        return found
    return closed_form(total.prover, part, total.k)


def _exact_end(total: Total, end: Formula) -> Formula:
    return (
        INFINITY if total.horizon.explodes(total.expander, end) else total.horizon.limit(total.expander, end)
    )


def by_parts(total: Total, *, any_parts: bool = False) -> Formula | None:
    """Part by part, if each has a closed form or is in the index alone, or there is only one."""
    parts = [(c, part, closed(total, part)) for c, part in parts_of(total)]
    left = [part for _, part, found in parts if found is None]
    if left == [total.h] and len(parts) == 1:
        return None
    if not (any_parts or len(parts) == 1 or all(map(is_constant, left))):
        return None
    return add(*(c * (found or total.of(part)) for c, part, found in parts))


def at_kink(total: Total) -> Formula | None:
    """In two, where a minimum, a maximum or an absolute value changes its branch."""
    name = total.k.name
    for point in _kinks(total):
        with attempt():
            if total.is_inside(point):
                ranges = (total.k.low, point), (point, total.k.high)
                left, right = (Box(total.prover, {name: ends}).pruned(total.h) for ends in ranges)
                if total.h not in (left, right):
                    return total.split(point, left, right)
    return None


def _kinks(total: Total) -> Iterator[Formula]:
    for g in nodes(total.h):
        if g.op in ("min", "max", "abs") and g.holds(total.x) and len(g.args) <= 2:
            a, b = (g.args[0], ZERO) if g.op == "abs" else g.args
            point = isolated(a - b, ZERO, total.x)
            if point is None and b != ZERO:
                p, rest = power_apart(opened_up(total.box, a / b, total.k.name), total.x)
                point = isolated(total.x**p * mul(*rest), ONE, total.x)
            if point and point.names <= total.of(total.h).names:
                yield point


def by_blocks(total: Total) -> Formula | None:
    """For a term in ⌊log_b k⌋ or ⌊k^(1/q)⌋ alone: each of its values, times the number of k that give it."""
    level = next((g for g in nodes(total.h) if g.op == "floor" and g.holds(total.x)), None)
    start = level and first_with(level.args[0], total.x, total.x)
    if not (total.is_sum and level and start) or replaced(total.h, level, ONE).holds(total.x):
        return None
    if total.prover.signs(total.k.low)[0] <= 0 or not total.k.fewest:
        return None
    at, g = total.k.at, replaced(total.h, level, total.x)
    lowest = at(level, total.first)
    size = (start.args[0] - 1) * start if start.args[1] == total.x else at(start, total.x + 1) - start
    before = (total.first - at(start, lowest)) * at(g, lowest)
    if total.last == INFINITY:
        return total.of(size * g, lowest, INFINITY) - before
    highest = at(level, total.last)
    after = (at(start, highest + 1) - 1 - total.last) * at(g, highest)
    return total.of(size * g, lowest, highest) - before - after


def reflected(total: Total) -> Formula | None:
    """An integral that reaches left of 0, as integrals right of it."""
    if total.is_sum or total.prover.signs(total.k.low)[1] >= 0:
        return None
    if total.prover.signs(total.k.high)[0] > 0:
        return total.split(ZERO)
    first = INFINITY if total.first == -INFINITY else -total.first
    return total.of(total.at(-total.x), -total.last, first)


def around_zero(total: Total) -> Formula | None:
    """A sum that starts at 0 or before: the term at 0, and sums over positive indices on either side."""
    signs = total.prover.signs
    if not total.is_sum or signs(total.k.low)[1] > 0 or signs(total.k.high)[0] < 0:
        return None
    return total.of(total.at(-total.x), ONE, -total.first) + total.at(ZERO) + total.of(total.h, first=ONE)


def within_row(total: Total) -> Formula | None:
    """A sum that ends where a binomial factor becomes zero, if it may go past that."""
    expander, k = total.expander, total.k
    for factor in total.h.factors:
        if total.is_sum and factor.op == "binomial" and factor.args[1] == total.x:
            top = factor.args[0]
            if k.name in top.names or not expander.is_integer(top) or expander.signs(top)[0] < 0:
                continue
            least, most = expander.signs(k.high - top)
            if most > 0 and not (k.high.op == "min" and top in k.high.args):
                return total.of(total.h, last=top if least >= 0 else call("min", k.high, top))
    return None
