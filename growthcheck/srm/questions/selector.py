"""Structural risk minimisation on observed losses."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, MutableSequence, Set
from dataclasses import replace
from functools import cache
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeGuard

from flint import arb

from growthcheck.certified.box import Box
from growthcheck.certified.intervals import ONE, around
from growthcheck.certified.values import Value, div, range_of, signum
from growthcheck.certified.work import LIMITS, Unable, Work
from growthcheck.errors import InputError
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import MODEL, NATURALS, Formula, symbol
from growthcheck.language.pieces import brief
from growthcheck.language.reader import read
from growthcheck.language.subscripts import parts
from growthcheck.srm.answers.selection import Row, Selection
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.questions.evaluation import FIRST_PRECISION, STEPS, at
from growthcheck.srm.reading import read_beside, read_inputs
from growthcheck.srm.validity.given_n import refuse_symbolic

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Weights that were normalised in floating point may sum to this much; they are scaled back.
ROUNDED_ONE = 1 + 1e-6
# Risks within this factor are tied: the same losses, summed in another order, may differ by as much.
TIE = 1 + 1e-14
TINY_ROW, SHORT_ROW, BLOCK = 3, 64, 2**16


def select(losses: object, delta: object, weights: object = None) -> Selection:
    """The predictor with the least empirical risk plus penalty. Ties go to the first.

    `losses` is a list, or a mapping from names, of one array a model, of shape (predictors, observations).
    `weights` is a list or mapping of numbers, one a model, or a formula in m, which counts from 1.
    A pandas Series is a mapping from its labels.
    """
    models = {name: _table(name, table) for name, table in _named(losses).items()}
    n = _observations(models)
    inputs = read_inputs(M=len(models), K=1, delta=delta)
    inputs.refuse_free("select", "give delta as a number, such as 0.05")
    _refuse_K("delta", next(given.formula for given in inputs.given if given.name == "delta"))
    at(inputs, n)  # It refuses a δ that has no value in (0, 1).
    charges = _penalties(inputs, n, {name: len(table) for name, table in models.items()}, weights)
    rows = tuple(_row(*model, charge) for model, charge in zip(models.items(), charges, strict=True))
    tied = min(row.risk_bound for row in rows) * TIE
    best = next(row for row in rows if row.risk_bound <= tied)
    return Selection(
        given=tuple(given for given in inputs.given if given.name != "K"),
        n=n,
        model=best.model,
        predictor=best.predictor,
        empirical_risk=best.empirical_risk,
        penalty=best.penalty,
        risk_bound=best.risk_bound,
        rows=rows,
    )


def _refuse_K(name: str, typed: Formula) -> None:
    """The K among the inputs only holds a place: each model has its own."""
    if any(parts(used)[0] == "K" for used in typed.names):
        raise InputError(f"{name}: K differs from model to model, so a formula cannot hold it; give numbers")


def _is_series(x: object) -> TypeGuard[Iterable[Any]]:
    """Whether x holds items in an order. A NumPy array of no dimension claims to, and does not."""
    return isinstance(x, Iterable) and not isinstance(x, str | bytes | Set) and getattr(x, "ndim", 1) > 0


def _by_label(name: str, series: Any) -> dict[Hashable, Any] | None:
    """The items of a mapping or a pandas Series. What has no labels gives None, and goes by position."""
    if not hasattr(series, "items"):
        return None
    if getattr(series, "ndim", 1) > 1:
        raise InputError(
            f"{name} is a data frame, which does not say where the models are; "
            "give a list, a mapping or a Series with one entry a model"
        )
    labelled = dict(series.items())
    if len(labelled) < len(series):
        raise InputError(f"{name}: a label occurs twice; give each model its own")
    return labelled


def _named(losses: object) -> dict[Hashable, Any]:
    if not _is_series(losses):
        raise InputError("losses must be a list, or a mapping from names, of one array a model")
    models = _by_label("losses", losses) or dict(enumerate(losses))
    if not models:
        raise InputError("losses is empty: give at least one model")
    return models


def _is_masked(losses: object, depth: int = 2) -> bool:
    """Whether a table, one of its rows or one of their entries is masked. NumPy drops the masks in a list."""
    import numpy as np

    if not (depth and isinstance(losses, MutableSequence | tuple)):
        return bool(np.ma.is_masked(losses))
    # The types alone clear a list of plain numbers, at a fraction of the cost.
    may_be = any(issubclass(kind, Iterable) for kind in set(map(type, losses)))
    return may_be and any(_is_masked(part, depth - 1) for part in losses)


def _table(name: Hashable, losses: Any) -> NDArray[Any]:
    import numpy as np

    if _is_masked(losses):
        raise InputError(
            f"losses: model {name!r} has masked entries; every predictor needs every observation"
        )
    try:
        table = np.asarray(losses)
        table = table.astype(float) if table.dtype.kind == "O" else table
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"losses: model {name!r} must be a table of numbers, with as many observations in every row"
        ) from None
    if table.size == 0:
        raise InputError(f"losses: model {name!r} is empty; it needs a predictor and an observation")
    if table.dtype.kind not in "biuf":
        raise InputError(f"losses: model {name!r} must hold real numbers, not {table.dtype}")
    if table.ndim != 2:
        raise InputError(
            f"losses: model {name!r} has shape {table.shape}, but needs (predictors, observations); "
            "for a single model, or a single predictor, add a pair of brackets"
        )
    return table


def _observations(models: dict[Hashable, NDArray[Any]]) -> int:
    (first, n), *others = ((name, table.shape[1]) for name, table in models.items())
    for name, count in others:
        if count != n:
            raise InputError(
                f"losses: model {name!r} has {count} observations and model {first!r} has {n}; all models "
                "must be scored on one sample, in arrays of shape (predictors, observations)"
            )
    return int(n)


def _row(name: Hashable, table: NDArray[Any], penalty: float) -> Row:
    best, risk = _best(name, table)
    return Row(name, len(table), best, risk, penalty, risk + penalty)


def _best(name: Hashable, table: NDArray[Any]) -> tuple[int, float]:
    """The first predictor with the least empirical risk, and that risk."""
    count, n = table.shape
    # Short rows go in blocks that stay in the cache, since their sums take as much room as they do.
    step = BLOCK // n if n <= SHORT_ROW else count
    best, least = 0, math.inf
    for start in range(0, count, step):
        block = table[start : start + step]
        if not _is_plainly_in_range(block):
            _require_in_range(name, block)
        totals = _totals(block)
        if (tied := totals.min() * TIE) < least:
            place = int((totals <= tied).argmax())
            best, least = start + place, float(totals[place])
    return best, least / n


def _totals(block: NDArray[Any]) -> NDArray[Any]:
    """The sum of each row. NumPy pays a toll for every row, so short ones are summed in other ways."""
    import numpy as np

    n = block.shape[1]
    if n > SHORT_ROW:
        return np.asarray(block.sum(axis=1, dtype=float))
    if n > TINY_ROW:
        return np.asarray(np.asarray(block, float) @ np.ones(n))
    return np.asarray(np.asarray(block, float, order="F").sum(axis=1))


def _is_plainly_in_range(table: NDArray[Any]) -> bool:
    """One pass in place of two: read as unsigned integers, NaN and all negative numbers lie above 1."""
    import numpy as np

    if table.itemsize > 8:
        return False
    unsigned = np.dtype(f"{table.dtype.byteorder}u{table.itemsize}")
    return bool(table.view(unsigned).max() <= np.ones(1, table.dtype).view(unsigned)[0])


def _require_in_range(name: Hashable, table: NDArray[Any]) -> None:
    for extreme in (table.min(), table.max()):
        if extreme != extreme:
            raise InputError(f"losses: model {name!r} holds NaN; every loss must lie in [0, 1]")
        if not 0 <= extreme <= 1:
            raise InputError(
                f"losses: model {name!r} holds {extreme}, outside [0, 1]; rescale or clip the loss"
            )


def _penalties(inputs: Inputs, n: int, sizes: dict[Hashable, int], weights: object) -> list[float]:
    formula = replace(
        inputs, complexity=symbol("K"), weights=None if weights is None else symbol("w")
    ).penalty
    with working_precision(FIRST_PRECISION):
        box = Box.at(n, Work(STEPS + 1000 * len(sizes)))

        @cache
        def penalty(K: int, w: Value) -> float:
            model = box.where("K", around(K), whole=True).where("w", w, whole=False)
            return float(range_of(model(formula)).hi)

        shares = [ONE] * len(sizes) if weights is None else _weights(inputs, box, list(sizes), weights)
        return [penalty(K, w) for K, w in zip(sizes.values(), shares, strict=True)]


def _weights(inputs: Inputs, box: Box, names: list[Hashable], weights: object) -> list[Value]:
    if _is_series(weights):
        shares = _listed_weights(names, weights)
    else:
        shares = _weights_by_formula(inputs, box, len(names), weights)
    for name, w in zip(names, shares, strict=True):
        if signum(w).sign <= 0:
            raise InputError(f"weights must be positive numbers, and that of model {name!r} is not")
    total = sum(map(range_of, shares[1:]), range_of(shares[0]))
    if total.hi > ROUNDED_ONE:
        raise InputError(f"weights must sum to at most 1, not {float(total.hi):g}; divide them by their sum")
    return [div(w, total.max(ONE)) for w in shares]


def _listed_weights(names: list[Hashable], weights: Iterable[Any]) -> list[Value]:
    if (labelled := _by_label("weights", weights)) is not None:
        if labelled.keys() != set(names):
            raise InputError("weights must name the same models as losses; to go by position, give a list")
        weights = [labelled[name] for name in names]
    listed = list(weights)
    if len(listed) != len(names):
        raise InputError(f"weights: there are {len(listed)} for {len(names)} models; give one a model")
    for name, w in zip(names, listed, strict=True):
        if not (isinstance(w, Real) and w <= ROUNDED_ONE):
            raise InputError(
                f"weights must be positive numbers that sum to at most 1, and that of model {name!r} is "
                f"{brief(repr(w))}"
            )
    return [around(arb(float(max(w, 0)))) for w in listed]


def _weights_by_formula(inputs: Inputs, box: Box, count: int, weights: object) -> list[Value]:
    _refuse_K("weights", read(weights, "weights"))
    w, domain = read_beside(inputs, weights, "weights", NATURALS)
    replace(inputs, domain=domain).refuse_free("select", "give the weights as a formula in m, or list them")
    refuse_symbolic(replace(inputs, weights=w))
    try:
        return [box.where(MODEL.value, around(m + 1), whole=True)(w) for m in range(count)]
    except (Unable, *LIMITS):
        raise InputError(f"weights could not be evaluated at every m from 1 to {count}; list them") from None
