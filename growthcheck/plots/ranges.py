"""The ranges that a caller asks to have drawn."""

import math
from contextlib import suppress

import numpy as np

from growthcheck.errors import InputError
from growthcheck.srm.sampling import LARGEST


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
