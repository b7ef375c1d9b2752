"""Conditions on parameters, as sets of points on a grid."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray

from growthcheck.answers.floats import evaluated
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Condition
from growthcheck.formula.notation import text
from growthcheck.formula.tree import Formula

Values: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Grid: TypeAlias = Mapping[str, Values]

_NEAR, _FAR = 1e-6, 10.0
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


def depth(condition: Condition, inside: Mask, grid: Grid) -> Values:
    """About how many cells each point lies within a set, or minus how many without.

    The condition gives the distances and `inside` the signs. The level 0 is then the boundary, to a small
    part of a cell, and the seam between two regions of a union is none.
    """
    with np.errstate(all="ignore"):
        sides = ([_side(c, grid) for c in region if _has_edge(c, grid)] for region in condition.regions)
        far = np.full(inside.shape, _FAR)
        signed = reduce(np.fmax, (reduce(np.fmin, each, far) for each in sides), -far)
    size = np.where((signed > 0) == inside, np.abs(signed), _NEAR)
    return np.asarray(np.where(inside, 1, -1) * np.clip(size, _NEAR, _FAR))


def _has_edge(comparison: Comparison, grid: Grid) -> bool:
    return comparison.relation != "!=" and not _holds(comparison, grid).all()


def _side(comparison: Comparison, grid: Grid) -> Any:
    """The distance in cells from where the sides are equal, positive where an inequality holds."""
    gap = _gap(comparison, grid)
    distance = np.nan_to_num(gap / np.hypot(*np.gradient(gap)), nan=0.0)
    return distance if ">" in comparison.relation else -distance


def traced(region: Sequence[Comparison], grid: Grid, x: Values, y: Values) -> list[Values]:
    """The curve of a region with one equation, as rows of points, which are NaN where the rest fails."""
    equation, *others = sorted(region, key=lambda c: c.relation != "=")
    if any(c.relation == "=" for c in others):
        return []
    with np.errstate(all="ignore"):
        gap = np.ma.masked_invalid(_gap(equation, grid))
        found = []
        for points in map(np.asarray, contour_generator(x, y, gap).lines(0)):
            along = dict(zip(grid, points.T, strict=False))
            # The sign also changes at a pole, where the sides are far from equal.
            is_root = np.abs(_gap(equation, along)) <= np.median(abs(gap.compressed())) / 20
            holds = reduce(np.logical_and, (_holds(c, along) for c in others), is_root)
            if holds.sum() > 1:
                found.append(np.where(holds[:, None], points, np.nan))
    return found


def _gap(comparison: Comparison, grid: Grid) -> Any:
    return _values(comparison.left - comparison.right, grid) + np.zeros_like(next(iter(grid.values())))


def _holds(comparison: Comparison, grid: Grid) -> Mask:
    gap = _gap(comparison, grid)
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
