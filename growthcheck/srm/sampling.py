"""The points of a curve: whole numbers evenly spread on a log scale, and the certified bound at each."""

import math
from collections.abc import Callable, Iterable

from growthcheck.errors import InputError
from growthcheck.srm.answers.bound import Bound
from growthcheck.srm.answers.sample_size import SampleSize

POINTS = 120
# Matplotlib's log axes overflow a little above this.
LARGEST = 1e200
USUAL_SPAN = 10, 10**8


def spread(first: int, last: int, count: int = POINTS) -> list[int]:
    """Whole numbers from first to last, in about equal ratios.

    >>> spread(1, 1000, 4)
    [1, 10, 100, 1000]
    """
    inner = (round(first * (last / first) ** (i / (count - 1))) for i in range(1, count - 1))
    return sorted({first, last, *(k for k in inner if first < k < last)})


def span_around(sizes: Iterable[SampleSize | None]) -> tuple[int, int]:
    """The usual range of n, drawn out to well beyond each sample size."""
    first, last = USUAL_SPAN
    return first, min(max([last, *(100 * size.n0 for size in sizes if size and size.n0)]), int(LARGEST))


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
