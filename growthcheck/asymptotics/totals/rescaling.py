"""A total as a multiple of a limit integral: Riemann sums, effective dimensions and Laplace's method.

Near a centre c and on a width w, let h(c ± w·t) ~ H·g(t) for each t. By dominated convergence the total is
then w·H·(∫g + o(1)). A sum with w = 1 has the series Σg in its place, by Tannery's theorem. The centre and
the width are guesses: a wrong one has no such limit, no finite integral, or no dominating function.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from growthcheck.asymptotics.constants.oracle import ONLY, Impossible, Oracle
from growthcheck.asymptotics.germs.leading import lead, limit_of
from growthcheck.asymptotics.monotony import Box
from growthcheck.asymptotics.optimiser.crossing import locate, side_by_sign
from growthcheck.asymptotics.readback import spell, spell_constant
from growthcheck.asymptotics.ring import term
from growthcheck.asymptotics.totals.total import Total
from growthcheck.asymptotics.unknowns import is_constant, is_definite
from growthcheck.asymptotics.work import Undecided, allowance, attempt
from growthcheck.formula.calculus import NotSmooth, derivative, logarithmic_derivative
from growthcheck.formula.inverses import isolated
from growthcheck.formula.precision import cached_property
from growthcheck.formula.tree import (
    BINDERS,
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Formula,
    N,
    Unknown,
    add,
    call,
    mul,
    nodes,
    symbol,
    transform,
)

Ends = tuple[Formula, Formula]

MARGIN = ONE / 100
"""By how much the elasticity of a term is to miss −1, where that is not seen at an end."""
NEWTON_STEPS = 3
MOST_SKIPPED = 3
STEPS_PER_GUESS = 4_000


def rescaled(total: Total) -> Formula | None:
    if is_constant(total.h) or any(
        g.op in ("floor", "ceil", *BINDERS) and g.holds(total.x) for g in nodes(total.h)
    ):
        return None
    for view in _views(total):
        for width in view.widths():
            with suppress(Undecided, NotSmooth, Impossible), allowance(3 * STEPS_PER_GUESS):
                if found := view.on(width):
                    return found
    return None


def _views(total: Total) -> Iterator[_View]:
    origin = [(ZERO, 1)] if total.prover.signs(total.k.low)[0] >= 0 else []
    ends = [
        (_steady(end), way)
        for end, way in ((total.first, 1), (total.last, -1))
        if end not in (INFINITY, -INFINITY)
    ]
    rounded = [
        (end, way)
        for end, way in ((total.first, 1), (total.last, -1))
        if total.is_sum and end != _steady(end)
    ]
    for centre, way in dict.fromkeys(origin + ends + rounded):
        # A term at the centre may be singular, so those within half a step of it are added as they are.
        near = total.k.low if way > 0 else total.k.high
        gaps = (total.prover.signs((near - centre) * way + j - HALF)[0] for j in range(MOST_SKIPPED))
        skipped = next((j for j, gap in enumerate(gaps) if gap >= 0), None) if total.is_sum else 0
        if skipped is not None:
            yield _View(total, centre, way, skipped)


def _steady(end: Formula) -> Formula:
    """An end without its rounding. The whole number after a point stands for that point."""
    if end.op == "add" and end.args[0].op == "floor" and end.args[1:] == (ONE,):
        return _steady(end.args[0])
    return transform(end, lambda g: g.args[0] if g.op in ("floor", "ceil") else g)


def turning_points(total: Total) -> Iterator[Formula]:
    """Where a summand overtakes another, or an exponent reaches 1."""
    for g in (g for g in nodes(total.h) if g.holds(total.x)):
        equations = []
        if g.op == "add":
            fixed = add(*(t for t in g.args if not t.holds(total.x)))
            equations = [(t, fixed) for t in g.args if fixed != ZERO]
        elif g.op in ("exp", "pow") and g.args[-1].holds(total.x):
            equations = [(g.args[0] if g.op == "exp" else g.args[1] * call("log", g.args[0]), ONE)]
        if g.op == "pow" and g.args[0].op == "add" and not is_constant(g.args[1]):
            equations += [(t, 1 / g.args[1]) for t in g.args[0].args]
        for f, value in equations:
            yield from filter(None, (isolated(f, value * side, total.x) for side in (1, -1)))


@dataclass(frozen=True)
class _View:
    """The range as seen from a `centre` at or before one end, looking one `way`."""

    total: Total
    centre: Formula
    way: int
    skipped: int

    @cached_property
    def ends(self) -> tuple[Formula, Formula]:
        """The near one and the far one."""
        near, far = (self.total.k.low, self.total.k.high)[:: self.way]
        return near + self.skipped * self.way, far

    def distance(self, point: Formula) -> Formula:
        return (point - self.centre) * self.way

    def widths(self) -> Iterator[Formula]:
        seen = set()
        for guess in self._guesses() if self.centre == _steady(self.centre) else [ONE]:
            with attempt():
                first = lead(self.total.expander.field, self.total.expander.germ(guess))
                width = spell(term(first.monomial)) if first else None
                if width and is_definite(width) and width not in seen:
                    seen.add(width)
                    yield width

    def _guesses(self) -> Iterator[Formula]:
        total = self.total
        yield from map(self.distance, turning_points(total))
        with suppress(NotSmooth):
            slope = logarithmic_derivative(total.h, total.k.name)
            bends = [derivative(g, total.k.name) for g in slope.summands]
            smooth = add(*(g for g in bends if _has_value(total, total.k.at(g, self.centre))))
            yield call("abs", total.k.at(smooth, self.centre)) ** -HALF
            yield 1 / total.k.at(slope, self.centre)
        yield from map(self.distance, self.ends[::-1])

    def on(self, width: Formula) -> Formula | None:
        total, field = self.total, self.total.expander.field
        is_series = total.is_sum and width == ONE
        if total.is_sum and not is_series and total.prover.sizes(width) != {(1, 1)}:
            return None
        limits = (limit_of(field, total.expander.germ(self.distance(end) / width)) for end in self.ends)
        low, high = (INFINITY if limit is None else spell_constant(limit) for limit in limits)
        if low == INFINITY or (high != INFINITY and (is_series or total.prover.signs(high - low)[0] <= 0)):
            return None
        if is_series and not (total.expander.is_integer(self.centre) and is_constant(low)):
            return None
        with allowance(STEPS_PER_GUESS), total.prover.oracle.closing():
            g, height = self._profile(width, low, high)
        if is_series and total.prover.sizes(total.at(self.ends[0]) / height - g.at(_T, low)) != {(-1, -1)}:
            # The profile speaks of t > low only.
            return replace(self, skipped=self.skipped + 1).on(width) if self.skipped < MOST_SKIPPED else None
        limit = Formula("sum" if is_series else "integral", (g.at(_T, total.x), low, high), total.k.name)
        total.expander.germ(limit)
        rest = [total.at(self.ends[0] - j * self.way) for j in range(1, self.skipped + 1)]
        near, far = self.ends
        middle = call("floor", (near + far) / 2) if total.is_sum else (near + far) / 2
        reaches = [far, middle] if high == INFINITY and is_definite(far) else [far]
        tries = ((end, depth) for depth in (0, 2) for end in reaches)
        reach = next(
            (end for end, depth in tries if self._is_dominated((near, end), height, low, high, depth)), None
        )
        if reach is None:
            return None
        if reach != far:
            beyond = self._size_on((middle, far))
            rest.append(total.between(-beyond, beyond, (middle, far)))
        return add(width * height * (limit + total.small_error((self.centre, width))), *rest)

    def _box(self, ends: Ends) -> Box:
        return Box(self.total.prover, {self.total.k.name: ends if self.way > 0 else (ends[1], ends[0])})

    def _size_on(self, ends: Ends) -> Formula:
        """A bound on the total between two points, where each factor of the term is monotone."""
        total, box = self.total, self._box(ends)
        if any(box.trend(g, total.k.name, 1) is None for g in total.h.factors):
            raise Undecided("the terms far from the peak were not bounded")
        largest = (call("max", *(call("abs", total.k.at(g, end)) for end in ends)) for g in total.h.factors)
        return mul((ends[1] - ends[0]) * self.way, *largest)

    def _profile(self, width: Formula, low: Formula, high: Formula) -> tuple[Formula, Formula]:
        """g and H, such that h ~ H·g(t) for every t between two limits."""
        oracle = Oracle(_T.value.__eq__, self.total.prover.oracle, exact=False)
        oracle.closed = True
        expander = self.total.prover.enter(oracle)
        for gap in (_T - low, *([] if high == INFINITY else [high - _T])):
            if gap != _T:
                oracle.restrict(expander.germ(gap), ONLY[1])
        unit = ONE if self.centre == _steady(self.centre) else self.total.at(self.centre)
        first = lead(expander.field, expander.germ(self.total.at(self.centre + self.way * width * _T) / unit))
        if first is None or (height := spell(term(first.monomial))).holds(_T):
            raise Undecided("the terms have no limit on this scale")
        return spell(first.coefficient), height * unit

    def _is_dominated(self, ends: Ends, height: Formula, low: Formula, high: Formula, depth: int) -> bool:
        """Whether one integrable function of t bounds h/H, which converges locally uniformly.

        Concave functions that converge do so locally uniformly, and lie below their tangents. Monotone ones
        that have a continuous limit converge in the same way, and do no harm if they keep to one order.
        """
        total, name, box = self.total, self.total.k.name, self._box(ends)
        if not (box.is_defined(total.h) and box.sign(total.h)):
            return False

        def is_harmless(g: Formula) -> bool:
            ratio = total.k.at(g, ends[0]) / total.k.at(g, ends[1])
            return box.trend(g, name, 0) is not None and total.prover.sizes(ratio) == {(0, 0)}

        slope = logarithmic_derivative(total.h, name)
        if box.trend(slope, name, 0) is None and high == INFINITY:
            main = mul(*(g for g in total.h.factors if not is_harmless(g)))
            if box.trend(logarithmic_derivative(main, name), name, 0) in (0, -1):
                return True
        offset = total.x - self.centre
        elasticity = add(*(box.collected(offset * g) for g in slope.summands))
        if box.trend(slope, name, depth) in (0, -1) or box.trend(elasticity, name, depth) in (0, -self.way):
            return True
        if not depth:
            return False
        near, far = (total.prover.sizes(total.at(end) / height) <= {(0, 0), (-1, -1)} for end in ends)
        if high != INFINITY and far:
            return (near and box.trend(total.h, name) is not None) or self._keeps_off(box, elasticity + 1)
        return low != ZERO and near and self._keeps_off(box, -elasticity - 1)

    def _keeps_off(self, box: Box, f: Formula) -> bool:
        """Whether f stays above some positive constant."""
        total = self.total
        if box.trend(f, total.k.name, 2) is None:
            return box.sign(f - MARGIN) == 1
        values = [total.k.at(f, end) for end in box.ranges[total.k.name]]
        return all(total.prover.signs(v)[0] > 0 and total.prover.sizes(v) <= {(0, 0), (1, 1)} for v in values)


def riemann_sum(total: Total) -> Formula | None:
    """For a term that is exactly a power of n times a continuous function of x/n, of whatever sign."""
    degree, k = _degree(total.h, total.x), total.k
    if degree is None or is_constant(total.h):
        return None
    limits = [limit_of(total.expander.field, total.expander.germ(end / N)) for end in (k.low, k.high)]
    if limits[0] is None or limits[1] is None or not limits[1] - limits[0]:
        return None
    low, high = (spell_constant(limit) for limit in limits if limit is not None)
    is_inside = total.prover.signs(k.low - low * N)[0] >= 0 and total.prover.signs(high * N - k.high)[0] >= 0
    if not (is_inside and Box(total.prover, {k.name: (low * N, high * N)}).is_defined(total.h)):
        return None
    limit = Formula("integral", (total.h.at(N, ONE), low, high), k.name)
    return N ** (degree + 1) * (limit + total.small_error("Riemann"))


_T = symbol(Unknown("t", "scaled"))


def _has_value(total: Total, f: Formula) -> bool:
    with attempt():
        total.expander.germ(f)
        return True
    return False


def _degree(f: Formula, x: Formula) -> Formula | None:
    """The degree to which f is homogeneous in x and n together."""
    if not (f.holds(x) or f.holds(N)):
        return ZERO if is_constant(f) else None
    if f.op in ("symbol", "floor", "ceil", *BINDERS):
        return ONE if f.op == "symbol" else None
    degrees = [_degree(g, x) for g in f.args]
    known = [d for d in degrees if d]
    if len(known) < len(degrees) or any(d.op != "number" for d in known):
        return None
    if f.op == "mul":
        return add(*known)
    if f.op == "pow" and f.args[1].op == "number":
        return known[0] * f.args[1]
    return (
        known[0]
        if len(set(known)) == 1 and (f.op in ("add", "abs", "min", "max") or known[0] == ZERO)
        else None
    )


def at_peak(total: Total) -> Formula | None:
    """In two, near the peak: a guess, which Newton's method brings within the peak's width."""
    name, k, expander = total.k.name, total.k, total.expander
    with suppress(NotSmooth):
        slope = logarithmic_derivative(total.h, name)
        bend, side = derivative(slope, name), partial(side_by_sign, -slope, name, k.low, k.high)
        landmarks = [end for end in (k.low, k.high) if is_definite(end)]
        found = locate(total.prover, side, landmarks, total.slack)
        point = found.point if found and found.sharp else None
        for _ in range(NEWTON_STEPS):
            if point is None or total.prover.sizes(k.at(slope**2 / bend, point)) <= {(-1, -1), (0, 0)}:
                break
            step = lead(expander.field, expander.germ(k.at(slope / bend, point)))
            point = point - spell(step.element) if step else None
        if point and total.is_inside(point):
            return total.split(point)
    return None


def in_two(total: Total) -> Formula | None:
    """In two, where the term changes its regime, or else in the middle."""
    if is_constant(total.h):
        return None
    middle = [] if total.last == INFINITY else [_steady(total.first + total.last) / 2]
    for point in (*turning_points(total), *middle):
        with attempt():
            if is_definite(point) and point.names <= total.of(total.h).names and total.is_inside(point):
                return total.split(point)
    return None
