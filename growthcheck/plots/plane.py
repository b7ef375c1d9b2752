"""Conditions on parameters, as sets of points on a grid."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from growthcheck.answers.floats import evaluated
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Condition
from growthcheck.formula.notation import text
from growthcheck.formula.tree import Formula

Values: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Grid: TypeAlias = Mapping[str, Values]

_FOLDS: dict[str, Callable[[Any, Any], Any]] = {
    "add": np.add,
    "mul": np.multiply,
    "pow": np.power,
    "min": np.minimum,
    "max": np.maximum,
}
_FUNCTIONS = ("exp", "log", "abs", "floor", "ceil", "sin", "cos")
_TESTS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal, "!=": np.not_equal}


def covered(condition: Condition, grid: Grid) -> Mask:
    """Where a condition holds. An equation holds at the points nearest to its curve."""
    nowhere = np.zeros(next(iter(grid.values())).shape, dtype=bool)
    with np.errstate(all="ignore"):
        parts = [reduce(np.logical_and, (_holds(c, grid) for c in r), ~nowhere) for r in condition.regions]
    return reduce(np.logical_or, parts, nowhere)


def _holds(comparison: Comparison, grid: Grid) -> Mask:
    gap = _values(comparison.left - comparison.right, grid)
    if comparison.relation != "=":
        return np.asarray(_TESTS[comparison.relation](gap, 0))
    return np.asarray(np.abs(gap) <= 0.55 * np.hypot(*np.gradient(gap)))


def _values(f: Formula, grid: Grid) -> Any:
    if f.op == "symbol":
        return grid[f.value]
    if not f.names and (constant := evaluated(f)) is not None:
        return constant
    if f.op not in (*_FOLDS, *_FUNCTIONS):
        raise InputError(f"a condition on {text(f)} cannot be drawn")
    args = [_values(arg, grid) for arg in f.args]
    return reduce(_FOLDS[f.op], args) if f.op in _FOLDS else getattr(np, f.op)(*args)


def innermost(mask: Mask) -> tuple[int, int]:
    """A point of a set that is as far as any from its edge, found by peeling."""
    while True:
        padded = np.pad(mask, 1)
        peeled = mask & padded[2:, 1:-1] & padded[:-2, 1:-1] & padded[1:-1, 2:] & padded[1:-1, :-2]
        peeled[:, 1:-1] &= peeled[:, 2:] & peeled[:, :-2]  # Labels are wider than they are high.
        if not peeled.any():
            points = np.argwhere(mask)
            row, column = points[np.abs(points - points.mean(axis=0)).sum(axis=1).argmin()]
            return int(row), int(column)
        mask = peeled
