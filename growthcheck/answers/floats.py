"""Formulas as floating-point numbers, for a decimal beside a limit and for the points of a curve."""

from contextlib import suppress

from growthcheck.certified.box import Box
from growthcheck.certified.decimals import decimal, is_sure
from growthcheck.certified.intervals import around
from growthcheck.certified.work import OutOfWork, Unable, Work
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import BINDERS, MODEL, Formula, nodes

_BITS, _STEPS, _STEPS_WITH_BINDERS = 128, 20_000, 100_000


def evaluated(f: Formula, n: int = 1, m: int = 1) -> float | None:
    """f to seven digits, or None where it has no value that can be certified.

    >>> from growthcheck.formula.tree import N, sqrt
    >>> evaluated(sqrt(N), n=2)
    1.414214
    """
    with suppress(Unable, OutOfWork), working_precision(_BITS + n.bit_length()):
        steps = _STEPS_WITH_BINDERS if any(g.op in BINDERS for g in nodes(f)) else _STEPS
        value = Box.at(n, Work(steps)).where(MODEL.value, around(m), whole=True).settled(f)
        if is_sure(value):
            return float(decimal(value, up=True))
    return None
