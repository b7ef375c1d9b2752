"""Sums and integrals of a function on balls, over finite ranges."""

from __future__ import annotations

import heapq
from collections.abc import Iterator

from flint import acb, arb, ctx

from growthcheck.formula.quadrature.balls import NAN, OnBalls
from growthcheck.formula.quadrature.effort import Effort, NotEnclosed, either_sign

SHORT = 64
SAMPLES = 8
INF = arb.pos_inf()
Block = tuple[int, int]


def finite(x: arb) -> arb:
    if not x.is_finite():
        raise NotEnclosed
    return x


def on_reals(f: OnBalls, x: arb | int) -> arb:
    """A real value is the real part of any enclosure of it."""
    value = f(acb(x), False)
    return value.real if value.is_finite() else arb.nan()


def integral(f: OnBalls, a: arb, b: arb, effort: Effort, tolerance: arb | None = None) -> arb:
    """By FLINT's Gauss-Legendre rule, which bounds its error by the size of f on ellipses, and bisects."""
    if tolerance is None:
        samples = (on_reals(f, a + (b - a) * j / SAMPLES) for j in range(1, SAMPLES))
        tolerance = effort.tolerance(min((y.abs_lower() for y in samples if abs(y) > 0), default=0) * (b - a))
    stops: list[BaseException] = []

    def guarded(z: acb, analytic: bool) -> acb:
        """An exception must not pass through FLINT. After one the result is dropped, so 0 ends it soonest."""
        try:
            return acb(0) if stops else f(z, analytic)
        except BaseException as stop:
            stops.append(stop)
            return NAN

    found = acb.integral(
        guarded, a, b, rel_tol=arb(2) ** -effort.bits, abs_tol=tolerance,
        deg_limit=effort.bits, eval_limit=max(effort.left, 1), depth_limit=4 * ctx.prec, use_heap=True,
    )  # fmt: skip
    if stops:
        raise stops[0]
    return finite(found.real if found.is_finite() else arb.nan())


def summed(f: OnBalls, first: int, last: int, effort: Effort, size: arb, *, is_smooth: bool) -> arb:
    """The sum over the integers from first to last, beside a number of this size.

    Blocks are halved, the largest first, until each is short, negligible, or has f holomorphic and moderate
    on a strip around it. Runs of the last kind are summed as integrals. Only an f that `is_smooth` is sharp
    off the real line.
    """
    height = effort.bits // 4
    total, strips = arb(0), []
    waiting = [(-INF, first, last)] if first <= last else []
    while waiting:
        minus_bound, a, b = heapq.heappop(waiting)
        if -minus_bound <= effort.tolerance(size):
            total += either_sign(minus_bound)
        elif b - a < SHORT:
            terms = [finite(on_reals(f, k)) for k in range(a, b + 1)]
            total, size = sum(terms, total), max(size, *(term.abs_lower() for term in terms))
        elif is_smooth and (error := _strip_error(f, a, b, height)) <= effort.tolerance(size):
            total += either_sign(error)
            strips.append((a, b))
        else:
            size = max(size, finite(on_reals(f, (a + b) // 2)).abs_lower())
            for low, high in _halves(a, b):
                rough = on_reals(f, arb(low).union(arb(high))) * (high - low + 1)
                size, bound = (
                    (max(size, rough.abs_lower()), rough.abs_upper()) if rough.is_finite() else (size, INF)
                )
                heapq.heappush(waiting, (-bound, low, high))
    return sum((_abel_plana(f, *run, height, effort, size) for run in _runs(strips)), total)


def _halves(a: int, b: int) -> tuple[Block, Block]:
    """Cut at the geometric mean if that is far from the middle."""
    is_wide = b > 4 * abs(a)
    middle = max(1 << (a.bit_length() + b.bit_length()) // 2 - 1, a) if is_wide else (a + b) // 2
    return (a, middle), (middle + 1, b)


def _runs(blocks: list[Block]) -> Iterator[Block]:
    """The blocks, with neighbours joined."""
    starts, ends = {a for a, _ in blocks}, {b for _, b in blocks}
    firsts = sorted(a for a in starts if a - 1 not in ends)
    return zip(firsts, sorted(b for b in ends if b + 1 not in starts), strict=True)


def _strip_error(f: OnBalls, a: int, b: int, height: int) -> arb:
    """What the edges of the strip add to `_abel_plana`; infinite unless f is holomorphic on it."""
    bound = f(acb((arb(a) - 0.5).union(arb(b) + 0.5), arb(0, height)), True)
    if not bound.is_finite():
        return INF
    return (2 * (b - a + 1) * bound.abs_upper() / (2 * arb.pi() * height).expm1()).upper()


def _abel_plana(f: OnBalls, a: int, b: int, height: int, effort: Effort, size: arb) -> arb:
    """The sum as the integral from a − ½ to b + ½, corrected by one along each upright side of the strip.

    This is the residue theorem for f(z)·π·cot(πz) on the strip, without its upper and lower edges.
    """
    tolerance = effort.tolerance(size)

    def side(x: arb) -> arb:
        def integrand(y: acb, analytic: bool) -> acb:
            up = acb(0, 1) * y
            return (f(x + up, True) - f(x - up, True)) / acb(0, 1) / ((2 * arb.pi() * y).exp() + 1)

        return integral(integrand, arb(0), arb(height), effort, tolerance)

    left, right = arb(a) - 0.5, arb(b) + 0.5
    return integral(f, left, right, effort, tolerance) + side(left) - side(right)
