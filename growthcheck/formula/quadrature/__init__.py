"""Rigorous values of constants that hold series, products and integrals. Both engines may ask for one.

`balls` evaluates a formula, `terms` sums and integrates it on finite ranges, `tails` and `scales` bound it
towards infinity, `endless` chooses where to cut, and `binders` puts these together.
"""

from collections.abc import Mapping

from flint import arb, ctx

from growthcheck.formula.precision import working_precision
from growthcheck.formula.quadrature.binders import GUARD_BITS, LONGEST_END, Point
from growthcheck.formula.quadrature.effort import Divergent, Effort, NotEnclosed, Number
from growthcheck.formula.tree import Formula

__all__ = ["Divergent", "Effort", "NotEnclosed", "Number", "ball", "enclosure"]

BITS, STEPS = 48, 100_000


def enclosure(f: Formula, values: Mapping[str, Number], effort: Effort) -> arb:
    """A ball that holds f at these values of its names. It may be wider than the effort aims at.

    Raises NotEnclosed if none is found, and in particular Divergent where that is proved.
    """
    with working_precision(max(min(ctx.prec, LONGEST_END), effort.bits + GUARD_BITS)):
        return arb(Point(values, effort).number(f))


def ball(f: Formula, bits: int = BITS, steps: int = STEPS) -> arb | None:
    """A ball that holds a formula without names, and so proves that it has a value; or None.

    >>> from growthcheck.formula.tree import INFINITY, ZERO, exp, symbol
    >>> gaussian = Formula("integral", (exp(-symbol("x") ** 2), ZERO, INFINITY), "x")
    >>> ball(gaussian).str(10, radius=False)
    '0.8862269255'
    """
    try:
        with working_precision(bits + GUARD_BITS):
            return enclosure(f, {}, Effort(bits, steps))
    except (NotEnclosed, RecursionError):
        return None
