"""Series and integrals up to infinity: a finite part, and the tail beyond a cut."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

from flint import arb

from growthcheck.formula.calculus import NotSmooth, derivative
from growthcheck.formula.quadrature import scales
from growthcheck.formula.quadrature.effort import Divergent, Effort, NotEnclosed, Spent, either_sign
from growthcheck.formula.quadrature.tails import Expansion, Tail
from growthcheck.formula.quadrature.terms import finite, on_reals
from growthcheck.formula.tree import Formula

CUTS = (4, 8, 12, 16, 24, 32, 40, 48, 64, 96, 128, 192, 256, 512, 1024)
"""A range may be cut at 2 to these powers past its start."""


def total(
    start: int, between: Callable[[int, int, arb], arb], beyond: Callable[[int], arb], effort: Effort
) -> arb:
    """The whole, from the parts `between` two cuts and `beyond` one. The first is told the size so far.

    The nearest cut whose tail has a bound shows the size, and so which cut is far enough. If none is, or the
    steps do not last that far, the result is the sharpest that they gave.
    """

    done, reached, best = arb(0), start, arb.nan()

    @cache
    def rest(cut: int) -> arb:
        try:
            return finite(beyond(cut))
        except (Spent, Divergent):
            raise
        except NotEnclosed:
            return arb.nan()

    def nearest(error: arb) -> int | None:
        later = (cut for bits in CUTS if (cut := max(start, 0) + 2**bits) > reached)
        return next((cut for cut in later if rest(cut).is_finite() and rest(cut).rad() <= error), None)

    def sharpen(cut: int) -> bool:
        """Go as far as this cut, and say whether that is enough."""
        nonlocal done, reached, best
        done, reached = done + between(reached, cut, done), cut
        best = best.intersection(done + rest(cut)) if best.is_finite() else done + rest(cut)
        return bool(rest(cut).rad() <= enough())

    def enough() -> arb:
        return max(effort.tolerance(best.abs_upper()), done.rad())

    if not (first := nearest(arb.pos_inf())):
        raise NotEnclosed
    is_sharp = sharpen(first)
    with suppress(NotEnclosed):
        while not is_sharp and (cut := nearest(enough())):
            is_sharp = sharpen(cut)
    with suppress(NotEnclosed), effort.on_half():
        while not is_sharp and (cut := nearest(rest(reached).rad() / 2)):
            is_sharp = sharpen(cut)
    return best


def integral(tail: Tail, f: Formula) -> arb:
    expansion = _unless_divergent(tail, f, "an integral")
    return sum((c * scales.integral(scale, tail.start) for c, scale in expansion), arb(0))


def series(tail: Tail, f: Formula) -> arb:
    """The sum of falling terms exceeds their integral by at most the first."""
    expansion = _unless_divergent(tail, f, "a series")
    sums = (c * (scales.integral(s, tail.start) + scales.range_of(s, tail.start)) for c, s in expansion)
    return sum(sums, arb(0))


def _unless_divergent(tail: Tail, f: Formula, what: str) -> Expansion:
    expansion = tail.expansion(f)
    if (side := tail.sign(expansion)) and scales.is_divergent(expansion[0].scale):
        raise Divergent(what, tail.start, side)
    return expansion


def paired_series(tail: Tail, even: Formula, odd: Formula, *, is_smooth: bool) -> arb:
    """even(k) + odd(k) + even(k + 1) + …, which is the series of the pairs if the terms vanish.

    It `is_smooth` if odd(k) is −even(k + ½). Two steps of Euler's transformation then leave a quarter of
    the second differences, which the integral of the second derivative bounds.
    """
    terms = tail.expansion(even)
    if tail.sign(terms) and scales.direction(terms[0].scale) in (0, 1):
        raise Divergent("a series", tail.start)
    if any(scales.direction(scale) != -1 for _, scale in terms):
        raise NotEnclosed
    with suppress(NotSmooth, NotEnclosed):
        if is_smooth:
            bend = tail.expansion(derivative(derivative(even, tail.name), tail.name))
            error = sum((abs(arb(c)) * scales.integral(scale, tail.start) for c, scale in bend), arb(0)) / 8
            return on_reals(tail.on_balls((3 * even + odd) / 4), tail.start) + either_sign(error)
    return series(tail, even + odd)
