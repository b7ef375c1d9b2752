"""The plot behind the best comparator: both errors against m, at one sample size."""

import math
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from growthcheck.answers.floats import evaluated
from growthcheck.errors import InputError
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import NATURALS, N, number
from growthcheck.plots.canvas import COLOURS, axes, finished, label
from growthcheck.srm.answers.balance import Balance
from growthcheck.srm.questions.evaluation import at
from growthcheck.srm.sampling import LARGEST, bounds, height, spread
from growthcheck.srm.slots import APPROXIMATION

_ZOOM = 12


def tradeoff(answer: Balance, size: object, ax: Axes | None) -> Figure:
    approx, inputs = answer.approx, answer.source
    if approx.is_free or approx.names - NATURALS:
        raise InputError(
            "the approximation error has no value to draw: fix its parameters with let, and leave out O-terms"
        )
    n = at(inputs, size, 1).n

    def errors(models: list[int]) -> dict[int, tuple[float, float]]:
        found = bounds(partial(at, inputs, n), models).items()
        return {m: (_value(evaluated(approx, n, m)), float(bound.remainder)) for m, bound in found}

    count = evaluated(inputs.M, n) if inputs.M else None
    curve = errors(spread(1, int(min(count or n, n, LARGEST))))
    # Each round looks closer between the neighbours of the best model so far.
    while (finer := _around_best(curve)) - curve.keys():
        before = len(curve)
        curve = dict(sorted((curve | errors(sorted(finer))).items()))
        if len(curve) == before:
            break
    best = _best(curve)

    ax = axes(ax)
    models = list(map(float, curve))
    gaps, remainders = zip(*curve.values(), strict=True)
    ax.plot(models, list(map(height, gaps)), color=COLOURS[2], label=label("approximation ", approx))
    ax.plot(models, list(map(height, remainders)), color=COLOURS[1], label="remainder $2t$")
    ax.plot(models, [height(a + r) for a, r in curve.values()], color=COLOURS[0], lw=2.5, label="their sum")
    least = sum(curve[best])
    legend = f"minimum {least:.3g} at $m$ = {best:.7g}"
    ax.plot(float(best), height(least), "o", color=COLOURS[0], mec="white", ms=9, label=legend)
    ax.set(xscale="log", yscale="log", xlabel="model $m$", ylabel="excess risk", xmargin=0.02)
    if math.isfinite(height(least)):
        ax.set_ylim(least / 30, min(ax.get_ylim()[1], least * 1000))
    schedule = [given for given in answer.given if given.name != APPROXIMATION.keyword]
    return finished(ax, [*schedule, Given(N.value, "=", number(n))])


def _value(x: float | None) -> float:
    return math.inf if x is None else x


def _best(curve: dict[int, tuple[float, float]]) -> int:
    return min(curve, key=lambda m: sum(curve[m]))


def _around_best(curve: dict[int, tuple[float, float]]) -> set[int]:
    models = list(curve)
    place = models.index(_best(curve))
    return set(spread(models[max(place - 1, 0)], models[min(place + 1, len(models) - 1)], _ZOOM))
