"""The points of a curve: whole numbers evenly spread on a log scale, and the certified bound at each."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from growthcheck.certified.work import Work
from growthcheck.errors import InputError
from growthcheck.srm.answers.bound import Bound
from growthcheck.srm.answers.sample_size import SampleSize
from growthcheck.srm.questions.evaluation import Uncertified

POINTS = 120
STEPS_PER_POINT = 60_000
STEPS_PER_PLOT = 480_000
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


def stock(curves: int = 1) -> Work:
    """The share of one curve in the steps of a plot."""
    return Work(max(STEPS_PER_PLOT // curves, 4 * STEPS_PER_POINT))


def span_around(sizes: Iterable[SampleSize | None]) -> tuple[int, int]:
    """The usual range of n, drawn out to well beyond each sample size."""
    first, last = USUAL_SPAN
    return first, min(max([last, *(100 * size.n0 for size in sizes if size and size.n0)]), int(LARGEST))


class Evaluation(Protocol):
    def __call__(self, point: int, /, *, work: Work) -> Bound: ...


class Curve(NamedTuple):
    """The bounds in the order of their points. It `is_cut` if its last points were too hard to certify."""

    bounds: dict[int, Bound]
    is_cut: bool


def curve(bound: Evaluation, points: Sequence[int], steps: Work) -> Curve:
    """The bound where the schedule is valid and the steps suffice. If that is nowhere, raises the reason."""
    return deque(refinements(bound, points, steps), maxlen=1).pop()


def refinements(bound: Evaluation, points: Sequence[int], steps: Work) -> Iterator[Curve]:
    """The curve after each point. They are taken from coarse to fine, so fewer steps only make it rougher."""
    found: dict[int, Bound] = {}
    reach = math.inf
    refusal = InputError("there is nothing to draw")
    for point in coarse_to_fine(points):
        if point > reach or steps.left < STEPS_PER_POINT:
            continue
        work = Work(STEPS_PER_POINT)
        try:
            found[point] = bound(point, work=work)
        except InputError as error:
            refusal = error
            # The cost grows along a curve, so the points after this one would fail too.
            if isinstance(error, Uncertified) and point > max(found, default=0):
                reach = point
        steps.left -= STEPS_PER_POINT - max(work.left, 0)
        yield Curve(dict(sorted(found.items())), is_cut=reach < math.inf)
    if not found:
        raise refusal


def coarse_to_fine(points: Sequence[int]) -> list[int]:
    """The ends, and then the middle of each gap that is left.

    >>> coarse_to_fine(range(9))
    [8, 0, 4, 2, 6, 1, 3, 5, 7]
    """
    order, gaps = [len(points) - 1, 0], [(0, len(points) - 1)]
    for low, high in gaps:
        if low < (middle := (low + high) // 2):
            order.append(middle)
            gaps += [(low, middle), (middle, high)]
    return [points[place] for place in dict.fromkeys(order)]


def height(value: str | float | None) -> float:
    """A value as a point on a log axis, or a gap in the curve if it has no place there."""
    return float(value) if value is not None and 1 / LARGEST <= float(value) <= LARGEST else math.nan
