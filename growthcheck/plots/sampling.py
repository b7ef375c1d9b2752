"""The points of a curve: whole numbers evenly spread on a log scale, and the certified bound at each."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np

from growthcheck.errors import InputError
from growthcheck.srm.answers.bound import Bound

POINTS = 120
# Matplotlib's log axes overflow a little above this.
LARGEST = 1e200


def spread(first: int, last: int, count: int = POINTS) -> list[int]:
    """Whole numbers from first to last, in about equal ratios.

    >>> spread(1, 1000, 4)
    [1, 10, 100, 1000]
    """
    inner = (round(first * (last / first) ** (i / (count - 1))) for i in range(1, count - 1))
    return sorted({first, last, *(k for k in inner if first < k < last)})


def read_range(span: object) -> tuple[float, float] | None:
    """Two real numbers of any type as the ends of an axis, if they ascend and an axis can hold them."""
    with suppress(TypeError, ValueError, OverflowError):
        ends = np.asarray(span, dtype=float)
        if ends.shape == (2,) and -LARGEST <= ends[0] < ends[1] <= LARGEST:
            return float(ends[0]), float(ends[1])
    return None


def read_span(span: object) -> tuple[int, int]:
    ends = read_range(span)
    if ends is None or ends[0] < 1:
        raise InputError(f"n must be a range to draw, such as (10, 1e6), between 1 and {LARGEST:g}")
    return math.floor(ends[0]), math.ceil(ends[1])


def bounds(bound: Callable[[int], Bound], points: Iterable[int]) -> dict[int, Bound]:
    """The bound at those points where the schedule is valid. If there is none, the reason is raised."""
    found: dict[int, Bound] = {}
    refusal = InputError("there is nothing to draw")
    for point in points:
        try:
            found[point] = bound(point)
        except InputError as error:
            refusal = error
    if not found:
        raise refusal
    return found


def height(value: str | float | None) -> float:
    """A value as a point on a log axis, or a gap in the curve if it has no place there."""
    return float(value) if value is not None and 1 / LARGEST <= float(value) <= LARGEST else math.nan
